"""Blender's side of each workload, as Geometry Nodes."""

import math
from typing import Any

import bpy

from blender_nodes import (
    Socket,
    Value,
    calc,
    capture,
    copies,
    lerp,
    lines,
    lookup,
    move,
    node,
    one,
    points,
    rand,
    realise,
    smooth,
    sweep,
    vec,
    with_colour,
    with_uv,
    xyz,
)

TERRAIN_VERTS = 1025
TERRAIN_SIZE = 4096.0  # metres, so 4 m cells


def ground(terrain: Socket, x: Socket, y: Socket) -> Socket:
    """The terrain point at (x, y), by grid look-up, which is faster than casting a ray."""
    grid, height = one("MeshToPoints", terrain), xyz()[2]
    u, v = ((c / TERRAIN_SIZE + 0.5) * (TERRAIN_VERTS - 1) for c in (x, y))
    corner = calc("FLOOR", u) * TERRAIN_VERTS + calc("FLOOR", v)
    a, b, c, d = (
        lookup(grid, height, corner + i) for i in (0, 1, TERRAIN_VERTS, TERRAIN_VERTS + 1)
    )
    return vec(x, y, lerp(lerp(a, b, v % 1), lerp(c, d, v % 1), u % 1))


def heightfield() -> Socket:
    """A closed formula, so that the other side of the benchmark can use the same terrain."""
    x, y, _ = xyz()
    z = calc("SINE", x / 310) * calc("COSINE", y / 270) * 60 + calc("SINE", x / 83 + y / 97) * 12
    grid = one("MeshGrid", TERRAIN_SIZE, TERRAIN_SIZE, TERRAIN_VERTS, TERRAIN_VERTS)
    return smooth(with_uv(move(grid, vec(x, y, z)), x / 64, y / 64))


def flowers(count: int, seed: int = 0) -> Socket:
    """Unique flowers. One petal per flower is shaped, then the whole batch is copied 8 times."""
    index = one("InputIndex")
    columns = math.ceil(math.sqrt(count))
    home = vec(index % columns * 2.5, index // columns * 2.5, 0)
    genes = points(count, home)

    # The terms that are the same for every flower are computed once, on the template.
    x, y, _ = xyz()
    along = y + 0.5
    template = smooth(with_uv(one("MeshGrid", 1, 1, 7, 11), x + 0.5, along))  # 6 x 10 quads
    width_curve = calc("SINE", along * 2.5 + 0.2)
    shape = vec(x * width_curve, along, along * along * (along * -2 + 3))  # z: the depth curve
    petals = realise(copies(points(count), move(template, shape)))

    flower = index // 77
    ranges = [(0.3, 0.7), (0.6, 1.1), (-0.8, 0.4), (-1.5, 2.0), (0.0, 0.8), (0.0, 1.0)]
    width, length, tip, convexity, depth, hue = (
        lookup(genes, rand(low, high, seed * 8 + i), flower) for i, (low, high) in enumerate(ranges)
    )
    x, along, depth_curve = xyz()
    petals = with_colour(
        petals, one("FunctionNodeCombineColor", hue, along * 0.7 + 0.3, 1, mode="HSV")
    )
    x = x * width
    x2 = x * x
    y = along * length + x2 * tip * along * 10  # the tip formula
    petals = move(petals, vec(x, y, x2 * convexity + depth_curve * depth))
    petals, home_of = capture(petals, lookup(genes, home, flower, "FLOAT_VECTOR"), "FLOAT_VECTOR")
    corollas = copies(points(8), petals, vec(0, 0, index * (math.tau / 8)))

    x, y, _ = xyz()
    core = with_uv(one("MeshUVSphere", 8, 4, 0.12), x * 4 + 0.5, y * 4 + 0.5)
    cores = copies(genes, smooth(with_colour(core, (1.0, 0.7, 0.05, 1.0))))
    return move(realise(corollas, cores), offset=home_of)  # cores read a zero offset


def meadow(count: int, terrain: Socket, variants: bpy.types.Collection) -> Socket:
    """About `count` instances on slopes under 12 degrees, with Poisson-disk spacing."""
    area = TERRAIN_SIZE**2
    gentle = calc("GREATER_THAN", xyz(one("InputNormal"))[2], math.cos(math.radians(12)))
    spacing = 0.5 * math.sqrt(area / count)
    density = 3.0 * count / area  # calibrated so that about `count` candidates survive
    spots = one(
        "DistributePointsOnFaces", terrain, gentle, spacing, density, distribute_method="POISSON"
    )
    kinds = one("CollectionInfo", variants, True, True)
    return one(
        "InstanceOnPoints",
        spots,
        None,
        kinds,
        True,
        calc("FLOOR", rand(0, 16, 1)),
        vec(0, 0, rand(0, math.tau, 2)),
        rand(0.7, 1.3, 3),
    )


def roads(km: int, terrain: Socket) -> Socket:
    """A wavy grid of 4 km roads plus the flattened terrain. No junctions: roads just overlap."""
    per_axis = max(1, round(km / 8))
    index = one("InputIndex")
    line, along = index // 201, index % 201 * 20 - 2000
    across = (line // 2 + 0.5) * (4000 / per_axis) - 2000 + calc("SINE", along / 70 + line) * 12
    turn = (across - along) * (line % 2)  # odd lines swap x and y
    centre = move(lines(2 * per_axis, 201), vec(along + turn, across - turn, 0))
    centre = one("ResampleCurve", centre, None, 2.0, mode="LENGTH")
    x, y, _ = xyz()
    centre = move(centre, ground(terrain, x, y))

    # Verge, kerb and a crowned carriageway, mirrored. A profile's -y is up.
    side = calc("ABSOLUTE", index - 3.5)
    height = calc("MINIMUM", side * -0.03 + 0.35, side * -0.4 + 1.3)
    profile = move(lines(1, 8), vec((index - 3.5) * 1.4, height * -1, 0))

    nearest, distance = node("Proximity", one("CurveToMesh", centre), target_element="POINTS")
    weight = one("ShaderNodeMapRange", distance, 6, 20, 1, 0, interpolation_type="SMOOTHSTEP")
    flattened = move(terrain, offset=vec(0, 0, (xyz(nearest)[2] - xyz()[2]) * weight))
    return one("JoinGeometry", [flattened, sweep(centre, profile)])


def bridges(count: int, terrain: Socket) -> Socket:
    """Straight 200 m three-arch bridges, each fitted to the ground under its four piers."""
    span = 200 / 3
    index = one("InputIndex")
    site, row_gap = index // 4, 4000 / math.ceil(count / 16)
    feet = points(
        count * 4,
        ground(
            terrain, site % 16 * 250 + index % 4 * span - 2000, (site // 16 + 0.5) * row_gap - 2000
        ),
    )
    x, y, z = xyz()
    z0, z1, z2, z3 = (lookup(feet, z, index * 4 + i) for i in range(4))
    level = calc("MAXIMUM", calc("MAXIMUM", z0, z1), calc("MAXIMUM", z2, z3)) + 20
    starts = points(count, vec(lookup(feet, x, index * 4), lookup(feet, y, index * 4), level))

    def station(per_bridge: int, along: Value, across: Value) -> tuple[Socket, ...]:
        """World x, y, deck height and rib height at a place on the current element's bridge."""
        bridge = index // per_bridge
        start_x, start_y, deck = xyz(lookup(starts, one("InputPosition"), bridge, "FLOAT_VECTOR"))
        spans = calc("DIVIDE", along, span)
        arch = calc("MINIMUM", calc("FLOOR", spans), 2)
        t = spans - arch
        left, right = (lookup(feet, z, bridge * 4 + arch + i) for i in range(2))
        base = lerp(left, right, t)
        return start_x + along, start_y + across, deck, base + (deck - base - 1.5) * (t - t * t) * 4

    cube = with_uv(move(one("MeshCube"), offset=(0, 0, 0.5)), x + y, z)  # stands on its origin
    parts: list[Socket] = []

    def boxes(per_bridge: int, bottom: Socket, size: Any) -> None:
        parts.append(copies(points(count * per_bridge, bottom), cube, scale=size))

    side = index % 2 * 8 - 4
    px, py, deck, _ = station(1, 100, 0)  # deck
    boxes(1, vec(px, py, deck - 0.6), (200, 9, 0.6))
    px, py, deck, rib = station(4, index % 4 * span, 0)  # piers, sunk 2 m
    boxes(4, vec(px, py, rib - 2), vec(3, 9, deck - rib + 1.5))
    px, py, deck, rib = station(82, index % 82 // 2 * 5, side)  # spandrel pillars
    boxes(82, vec(px, py, rib), vec(0.6, 0.6, deck - rib - 0.5))
    px, py, deck, _ = station(202, index % 202 // 2 * 2, side)  # railing posts
    boxes(202, vec(px, py, deck), (0.15, 0.15, 1.2))
    px, py, deck, _ = station(4, 100, side)  # two rails a side
    boxes(4, vec(px, py, deck + index % 4 // 2 * 0.5 + 0.6), (200, 0.08, 0.08))

    curve = index // 17  # six ribs of 16 segments per bridge
    px, py, _, rib = station(102, (curve % 3 + index % 17 / 16) * span, curve // 3 % 2 * 8 - 4)
    ribs = sweep(
        move(lines(count * 6, 17), vec(px, py, rib)), one("CurvePrimitiveQuadrilateral", 1, 1)
    )
    return realise(one("SetShadeSmooth", ribs, None, False), *parts)
