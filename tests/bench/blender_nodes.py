"""Short names for wiring Geometry Nodes. Python only wires; native nodes make all geometry."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import bpy


class Socket:
    """A node output. Arithmetic on it adds Math nodes."""

    def __init__(self, raw: bpy.types.NodeSocket) -> None:
        self.raw = raw

    def __add__(self, other: Value) -> Socket:
        return calc("ADD", self, other)

    def __sub__(self, other: Value) -> Socket:
        return calc("SUBTRACT", self, other)

    def __mul__(self, other: Value) -> Socket:
        return calc("MULTIPLY", self, other)

    def __truediv__(self, other: Value) -> Socket:
        return calc("DIVIDE", self, other)

    def __mod__(self, other: Value) -> Socket:
        return calc("MODULO", self, other)

    def __floordiv__(self, other: Value) -> Socket:
        return calc("FLOOR", (self + 0.5) / other)


Value = Socket | float
tree: bpy.types.GeometryNodeTree  # the graph being built; set by node_object()


def node(kind: str, *inputs: Any, **properties: Any) -> list[Socket]:
    """Add a node. Inputs fill its visible sockets in order; None keeps the default."""
    new = tree.nodes.new(kind if "Node" in kind else "GeometryNode" + kind)
    for name, value in properties.items():
        setattr(new, name, value)
    for socket, value in zip([s for s in new.inputs if s.enabled], inputs, strict=False):
        for item in value if isinstance(value, list) else [value]:
            if isinstance(item, Socket):
                tree.links.new(item.raw, socket)
            elif item is not None:
                socket.default_value = item
    return [Socket(s) for s in new.outputs if s.enabled]


def one(kind: str, *inputs: Any, **properties: Any) -> Socket:
    return node(kind, *inputs, **properties)[0]


def calc(operation: str, *inputs: Value) -> Socket:
    return one("ShaderNodeMath", *inputs, operation=operation)


def lerp(a: Socket, b: Socket, t: Value) -> Socket:
    return calc("MULTIPLY_ADD", b - a, t, a)


def vec(x: Value, y: Value, z: Value) -> Socket:
    return one("ShaderNodeCombineXYZ", x, y, z)


def xyz(vector: Socket | None = None) -> list[Socket]:
    return node("ShaderNodeSeparateXYZ", vector or one("InputPosition"))


def rand(low: float, high: float, seed: int) -> Socket:
    return one("FunctionNodeRandomValue", low, high, one("InputIndex"), seed)


def points(count: int, position: Any = None) -> Socket:
    return one("RemoveAttribute", one("Points", count, position), "radius")


def copies(where: Socket, what: Socket, rotation: Any = None, scale: Any = None) -> Socket:
    return one("InstanceOnPoints", where, None, what, None, None, rotation, scale)


def realise(*parts: Socket) -> Socket:
    return one("RealizeInstances", one("JoinGeometry", list(parts)))


def move(geometry: Socket, position: Any = None, offset: Any = None, only: Any = None) -> Socket:
    return one("SetPosition", geometry, only, position, offset)


def capture(geometry: Socket, value: Socket, kind: str = "FLOAT") -> list[Socket]:
    return node("CaptureAttribute", geometry, value, data_type=kind)


def lookup(source: Socket, value: Socket, index: Socket, kind: str = "FLOAT") -> Socket:
    """Evaluate `value` once per point of `source`, then read it by index."""
    return one("SampleIndex", source, value, index, data_type=kind)


def with_uv(mesh: Socket, u: Value, v: Value) -> Socket:
    mesh = one("RemoveAttribute", mesh, "uv_map")  # primitives' own UVs would be dead weight
    return one("StoreNamedAttribute", mesh, "uv", vec(u, v, 0), data_type="FLOAT_VECTOR")


def with_colour(geometry: Socket, colour: Any) -> Socket:
    return one("StoreNamedAttribute", geometry, "colour", colour, data_type="BYTE_COLOR")


def smooth(mesh: Socket) -> Socket:
    return one("SetShadeSmooth", mesh)


def lines(count: int, points_each: int) -> Socket:
    line = one("ResampleCurve", one("CurvePrimitiveLine"), None, points_each)
    return realise(copies(points(count), line))


def sweep(path: Socket, profile: Socket) -> Socket:
    """Sweep with u across the profile and v along the path, one repeat each 8 m."""
    factor, length, _ = node("SplineParameter")
    path, v = capture(one("SetCurveNormal", path, mode="Z_UP"), length / 8)
    profile, u = capture(profile, factor)
    return with_uv(one("CurveToMesh", path, profile), u, v)


def node_object(name: str, build: Callable[[], Socket]) -> bpy.types.Object:
    """A scene object whose geometry is the output of the graph that `build` wires."""
    global tree
    tree = bpy.data.node_groups.new(name, "GeometryNodeTree")
    tree.outputs.new("NodeSocketGeometry", "Geometry")
    node("NodeGroupOutput", build())
    obj = bpy.data.objects.new(name, bpy.data.meshes.new(name))
    obj.modifiers.new(name, "NODES").node_group = tree
    bpy.context.scene.collection.objects.link(obj)
    return obj
