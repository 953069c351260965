"""Worlds of any size. Each function writes one into a folder, and gives the build's arguments."""

import json
import math
from collections.abc import Callable
from pathlib import Path

import cities
import terrains
from measure import OUTPUT

Arguments = list[str]
Workload = Callable[[Path, int], Arguments]
WORLD = "world.way"
IMPORTS = 'import "roads"\nimport "bridges"\nimport "flowers"\n'


def build(folder: Path, rules: str, *options: str) -> Arguments:
    (folder / WORLD).write_text(rules)
    return ["build", WORLD, "-o", OUTPUT, *options]


def network(folder: Path, source: str) -> Arguments:
    return build(folder, f'world City {{ roads = [network {{ source = "{source}" }}] }}\n')


def drawn(folder: Path, lines: list[list[list[float]]], preset: str) -> Arguments:
    roads = [{"points": points} for points in lines]
    (folder / "roads.json").write_text(json.dumps({"roads": roads}))
    world = f'world Drawn {{ roads = [network {{ source = "roads.json", preset = {preset} }}] }}\n'
    return build(folder, IMPORTS + world)


def read_terrain(form: str, folder: Path, samples: int) -> Arguments:
    """With no mesh, which would hide the reader."""
    properties = terrains.WRITERS[form](folder, samples)
    return build(folder, f"terrain Land {{ {properties}, mesh = false }}\n")


def read_city(form: str, folder: Path, ways: int) -> Arguments:
    return network(folder, cities.WRITERS[form](folder, ways))


def meshed_terrain(folder: Path, samples: int) -> Arguments:
    return build(folder, f"terrain Land {{ {terrains.write_raw(folder, samples)} }}\n")


def formula_terrain(folder: Path, samples: int) -> Arguments:
    side = (math.isqrt(samples) - 1) * 2
    height = "30m * noise(scale: 300m) + 3m * noise(scale: 40m)"
    return build(folder, f"terrain Land {{ size = [{side}m, {side}m], height = {height} }}\n")


def long_road(folder: Path, kilometres: int) -> Arguments:
    points = [[step * 50.0, round(80 * math.sin(step / 7), 2)] for step in range(kilometres * 20)]
    return drawn(folder, [points], "Rural")


def separate_roads(folder: Path, count: int) -> Arguments:
    columns = math.isqrt(count)
    corners = [(number % columns * 100.0, number // columns * 40.0) for number in range(count)]
    return drawn(folder, [[[x, y], [x + 40, y + 6], [x + 80, y]] for x, y in corners], "Rural")


def crossing_roads(folder: Path, junctions: int) -> Arguments:
    places = [number * 60.0 for number in range(round(math.sqrt(junctions)))]
    end = places[-1] + 30
    lines = [[[-30, place], [end, place]] for place in places]
    return drawn(folder, lines + [[point[::-1] for point in line] for line in lines], "Street")


def side_roads(folder: Path, junctions: int) -> Arguments:
    """All on one road, so that any cost in the square of a road's junctions shows."""
    sides = [[[number * 60.0, 0], [number * 60.0, 40]] for number in range(junctions)]
    return drawn(folder, [[[-30, 0], [junctions * 60, 0]], *sides], "Street")


def long_bridge(style: str, folder: Path, metres: int) -> Arguments:
    return drawn(folder, [[[0, 0, 40], [metres, 0, 40]]], f"Rural {{ bridge = {style} }}")


def found_path(folder: Path, hectares: int) -> Arguments:
    side = round(100 * math.sqrt(hectares))
    ends = f"[[50m, 50m], [{side - 50}m, {side - 50}m]]"
    rules = f"""world Hills {{
  terrain = terrain {{ size = [{side}m, {side}m], cell = 8m, height = 50m * noise(scale: 700m) }}
  roads = [route {{ preset = Rural, find_path = true, points = {ends} }}]
}}
"""
    return build(folder, IMPORTS + rules)


def town_rules(hectares: int, scatter: str = "") -> str:
    side = round(100 * math.sqrt(hectares))
    return f"""{IMPORTS}
streets Town {{
  area = [[30m, 30m], [{side - 30}m, {side - 30}m]]
  tiers = [tier {{ preset = Avenue, spacing = 400m }}, tier {{ preset = Street, spacing = 90m }}]
}}
world County {{
  terrain = terrain {{ size = [{side}m, {side}m], cell = 4m, height = 30m * noise(scale: 950m) }}
  roads = [Town]
  scatter = [{scatter}]
}}
"""


def town(folder: Path, hectares: int) -> Arguments:
    return build(folder, town_rules(hectares))


def county(folder: Path, hectares: int) -> Arguments:
    """A town with flowers along its streets."""
    density = "if ground.road_distance < 5m then 1 else 0"
    scatter = f"scatter {{ species = [Poppy], spacing = 6m, density = {density} }}"
    return build(folder, town_rules(hectares, scatter))


def wide_meadow(folder: Path, hectares: int) -> Arguments:
    side = round(100 * math.sqrt(hectares))
    rules = f"""world Meadow {{
  terrain = terrain {{ size = [{side}m, {side}m], height = 8m * noise(scale: 200m) }}
  scatter = [scatter {{ species = [Poppy, Daisy], spacing = 1m, clump = 12m }}]
}}
"""
    return build(folder, IMPORTS + rules)


def specimens(style: str, folder: Path, count: int) -> Arguments:
    return build(folder, IMPORTS, style, "--count", str(count))
