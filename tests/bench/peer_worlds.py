"""Wayside's side of the workloads in blender_graphs.py. Change both or neither."""

import json
import math
from pathlib import Path

import numpy as np

import terrains
from terrains import Floats
from worlds import Arguments, build

SIDE = 1025  # samples
FLOWER = """flower Bloom {
  petals = 8
  segments = [6, 10]
  stem = none
  width = random(30cm .. 70cm)
  length = random(60cm .. 110cm)
  outline = curve([0.2, 0.74, 1, 0.88, 0.43])
  tip_factor = random(-0.4 .. 0.8)
  convexity = random(-0.4 .. 0.5)
  depth = random(0cm .. 80cm)
  depth_curve = curve([0, 0.16, 0.5, 0.84, 1])
  palette = golden_palette()
}
"""


def write_land(folder: Path) -> str:
    return f"terrain Land {{ {terrains.write_raw(folder, SIDE**2)} }}\n"


def write_network(folder: Path, lines: list[Floats]) -> str:
    """Takes lines whose origin is the terrain's centre, as Blender's is."""
    shift = np.array([2048, 2048, 0])[: lines[0].shape[1]]
    roads = [
        {"id": f"r{number}", "preset": "Way", "points": (line + shift).round(3).tolist()}
        for number, line in enumerate(lines)
    ]
    (folder / "roads.json").write_text(json.dumps({"roads": roads}))
    return 'roads = [network { source = "roads.json" }]'


def flowers(folder: Path, count: int) -> Arguments:
    return build(folder, FLOWER, "--count", str(count))


def meadow(folder: Path, count: int) -> Arguments:
    slopes = np.hypot(*np.gradient(terrains.hills(SIDE), terrains.CELL))
    gentle_area = (slopes < math.tan(math.radians(12))).mean() * 4096**2
    spacing = math.sqrt(0.55 * gentle_area / count)
    world = f"""world Meadow {{
  terrain = Land
  scatter = [scatter {{
    species = [Bloom], variants = 16, spacing = {spacing:.3f}m
    density = if ground.slope < 12deg then 1 else 0
  }}]
}}
"""
    return build(folder, write_land(folder) + FLOWER + world, "--target", "web")


def roads_each_way(kilometres: int) -> int:
    return max(1, round(kilometres / 8))


def roads(folder: Path, kilometres: int) -> Arguments:
    """A wavy grid of roads, each 4 km long."""
    each_way, along = roads_each_way(kilometres), np.arange(201) * 20.0 - 2000
    lines = []
    for number in range(2 * each_way):
        across = (number // 2 + 0.5) * 4000 / each_way - 2000 + np.sin(along / 70 + number) * 12
        lines.append(np.stack([across, along] if number % 2 else [along, across], axis=1))
    rules = f"""road Way {{ lanes = 2, lane_width = 3.5m, max_grade = 45% }}
world Grid {{ terrain = Land, {write_network(folder, lines)} }}
"""
    return build(folder, write_land(folder) + rules)


def bridges(folder: Path, count: int) -> Arguments:
    """Straight, 200 m long, and 20 m above the highest of four piers' feet."""
    lines = []
    for site in range(count):
        x, y = site % 16 * 250 - 2000.0, (site // 16 + 0.5) * 4000 / math.ceil(count / 16) - 2000
        level = terrains.height(x + np.linspace(0, 200, 4), np.full(4, y)).max() + 20
        lines.append(np.array([[x, y, level], [x + 200, y, level]]))
    rules = f"""road Way {{
  lanes = 2, lane_width = 3.5m
  bridge = Arch {{ arches = 3, pillar_frequency = 1 / 5m, thickness = 1m }}
}}
world Spans {{ terrain = Land {{ mesh = false }}, {write_network(folder, lines)} }}
"""
    return build(folder, write_land(folder) + rules)
