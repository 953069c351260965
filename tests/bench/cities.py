"""Makes up a city, writes it in each format that roads are read from, and measures real ones."""

import json
import math
import random
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import pairwise, product
from pathlib import Path
from xml.etree import ElementTree

from measure import run

Point = tuple[float, float]
BLOCK = 100  # metres
BLOCKS_IN_A_WAY = 3
METRES_IN_A_DEGREE = 111_195
DRIVABLE = (
    "motorway,trunk,primary,secondary,tertiary,unclassified,residential,living_street,service,"
    "motorway_link,trunk_link,primary_link,secondary_link,tertiary_link"
)


@dataclass(frozen=True)
class Way:
    points: list[Point]  # in metres
    tags: dict[str, str]


def street_tags(street: int) -> dict[str, str]:
    if street % 12 == 0:
        return {"highway": "primary", "lanes": "4"}
    if street % 4 == 0:
        return {"highway": "tertiary"}
    return {"highway": "residential"} | ({"oneway": "yes"} if street % 5 == 0 else {})


def city(way_count: int) -> list[Way]:
    """A warped grid with gaps. A way is 300 m long, with a node at each half block."""
    streets = math.ceil(math.sqrt(way_count * BLOCKS_IN_A_WAY / 2 / 0.9)) + 2
    dice = random.Random(1)

    def place(column: float, row: float) -> Point:
        east = column * BLOCK + 45 * math.sin(row / 3.1) + 9 * math.sin(row * 1.7 + column)
        north = row * BLOCK + 45 * math.sin(column / 4.3) + 9 * math.sin(column * 1.3 + row)
        return round(east + BLOCK, 2), round(north + BLOCK, 2)

    ways = []
    for street, is_turned in product(range(streets), (False, True)):
        tags = street_tags(street)
        for first in range(0, streets - BLOCKS_IN_A_WAY, BLOCKS_IN_A_WAY):
            steps = [first + half / 2 for half in range(2 * BLOCKS_IN_A_WAY + 1)]
            points = [place(street, step) if is_turned else place(step, street) for step in steps]
            ways.append(Way(points, tags))
    # Main roads sort first, so the gaps are in side streets.
    kept = sorted(ways, key=lambda way: (way.tags["highway"] == "residential") * dice.random())
    return kept[:way_count]


def degrees(point: Point) -> Point:
    """Near the equator, where a degree is as long each way."""
    return round(10 + point[0] / METRES_IN_A_DEGREE, 7), round(1 + point[1] / METRES_IN_A_DEGREE, 7)


def write_road_json(folder: Path, way_count: int) -> str:
    roads = [
        {"id": f"w{number}", "preset": way.tags["highway"].title(), "points": way.points}
        for number, way in enumerate(city(way_count))
    ]
    (folder / "city.json").write_text(json.dumps({"roads": roads}))
    return "city.json"


def write_geojson(folder: Path, way_count: int) -> str:
    features = [
        {
            "type": "Feature",
            "properties": way.tags,
            "geometry": {"type": "LineString", "coordinates": list(map(degrees, way.points))},
        }
        for way in city(way_count)
    ]
    collection = {"type": "FeatureCollection", "features": features}
    (folder / "city.geojson").write_text(json.dumps(collection))
    return "city.geojson"


def write_osm(folder: Path, way_count: int, suffix: str = "") -> str:
    ways = city(way_count)
    places = dict.fromkeys(point for way in ways for point in way.points)
    nodes = {point: number for number, point in enumerate(places, 1)}
    lines = ['<?xml version="1.0" encoding="UTF-8"?>', '<osm version="0.6">']
    for point, number in nodes.items():
        longitude, latitude = degrees(point)
        lines.append(f'<node id="{number}" lon="{longitude}" lat="{latitude}"/>')
    for number, way in enumerate(ways, 1):
        lines.append(f'<way id="{number}">')
        lines += [f'  <nd ref="{nodes[point]}"/>' for point in way.points]
        lines += [f'  <tag k="{key}" v="{value}"/>' for key, value in way.tags.items()]
        lines.append("</way>")
    (folder / "city.osm").write_text("\n".join([*lines, "</osm>\n"]))
    if suffix:
        run(["osmium", "cat", "city.osm", "-o", f"city.osm{suffix}", "--overwrite"], folder)
    return f"city.osm{suffix}"


# Each takes a folder and a number of ways, and gives the name of the file.
WRITERS: dict[str, Callable[[Path, int], str]] = {
    "road JSON": write_road_json,
    "GeoJSON": write_geojson,
    **{f".osm{end}": partial(write_osm, suffix=end) for end in ("", ".gz", ".bz2", ".pbf")},
}


def copy_drivable(source: Path, folder: Path) -> str:
    """As XML, which is all that netconvert reads."""
    ways = f"w/highway={DRIVABLE}"
    run(["osmium", "tags-filter", source, ways, "-o", "city.osm", "--overwrite"], folder)
    return "city.osm"


def length_to_pave(osm_file: Path) -> float:
    """Metres of way, less tunnels and the pieces whose nodes the file lacks."""
    root = ElementTree.parse(osm_file).getroot()
    nodes = {
        node.attrib["id"]: (float(node.attrib["lon"]), float(node.attrib["lat"]))
        for node in root.iter("node")
    }
    length = 0.0
    for way in root.iter("way"):
        tags = {tag.attrib["k"]: tag.attrib["v"] for tag in way.iter("tag")}
        if tags.get("tunnel", "no") != "no":
            continue
        for a, b in pairwise(nodes.get(member.attrib["ref"]) for member in way.iter("nd")):
            if a and b:
                length += math.hypot((b[0] - a[0]) * math.cos(math.radians(a[1])), b[1] - a[1])
    return length * METRES_IN_A_DEGREE
