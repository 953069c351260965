"""Runs inside Blender 3.4, with `-- WORKLOAD SIZE` after Blender's own options.

It answers each line of input with a line `answer NUMBER`, so that the two sides can take turns:

    triangles   as drawn, with instances multiplied out
    evaluate    seconds for a forced evaluation; normals and triangulation are left to the export
    export      seconds to write peer.glb with normals, UVs and colours; this ends the graph

Start-up, the first evaluation and the inputs (the terrain, the meadow's variants) are not timed.
"""

import os
import sys
import time
from collections import Counter
from collections.abc import Callable
from functools import partial

import bpy
import numpy

sys.path.insert(0, os.path.dirname(__file__))  # Blender does not look beside a script.

from blender_graphs import bridges, flowers, heightfield, meadow, roads
from blender_nodes import Socket, node, node_object


def bake(obj: bpy.types.Object, uv_map: bool) -> bpy.types.Object:
    """Swap the graph for its result. 3.4 exports only true UV maps, which nodes cannot write."""
    obj.data = bpy.data.meshes.new_from_object(
        obj.evaluated_get(bpy.context.evaluated_depsgraph_get())
    )
    obj.modifiers.clear()
    if uv_map:
        bpy.context.view_layer.objects.active = obj
        obj.data.attributes.active = obj.data.attributes["uv"]
        bpy.ops.geometry.attribute_convert(mode="UV_MAP")
    if "colour" in obj.data.attributes:
        obj.data.color_attributes.render_color_index = 0
    return obj


def make_input(name: str, build: Callable[[], Socket], uv_map: bool) -> bpy.types.Object:
    obj = bake(node_object(name, build), uv_map)
    bpy.context.scene.collection.objects.unlink(obj)
    return obj


def set_up(workload: str, size: int) -> bpy.types.Object:
    if workload == "flowers":
        return node_object(workload, lambda: flowers(size))
    terrain = make_input("terrain", heightfield, uv_map=False)
    if workload == "meadow":
        variants = bpy.data.collections.new("variants")
        for seed in range(16):
            variant = make_input(f"flower{seed}", partial(flowers, 1, seed), uv_map=True)
            variants.objects.link(variant)
        return node_object(workload, lambda: meadow(size, node("ObjectInfo", terrain)[3], variants))
    build = roads if workload == "roads" else bridges
    return node_object(workload, lambda: build(size, node("ObjectInfo", terrain)[3]))


def seconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def evaluate(obj: bpy.types.Object) -> float:
    obj.update_tag()
    return seconds(bpy.context.view_layer.update)


def triangles() -> float:
    instances = bpy.context.evaluated_depsgraph_get().object_instances
    drawn = Counter(instance.object.data for instance in instances)
    return sum(n * (len(mesh.loops) - 2 * len(mesh.polygons)) for mesh, n in drawn.items())


def export(obj: bpy.types.Object, path: str) -> None:
    vars(numpy)["bool"] = bool  # the 3.4 exporter uses this alias, which NumPy 1.24 removed
    if obj.name == "meadow":  # one glTF node per instance, sharing 16 meshes
        obj.select_set(True)
        bpy.ops.object.duplicates_make_real()
        bpy.data.objects.remove(obj)
    else:
        bake(obj, uv_map=True)
    bpy.ops.export_scene.gltf(
        filepath=os.path.abspath(path),
        export_format="GLB",
        export_normals=True,
        export_texcoords=True,
        export_materials="NONE",
        export_animations=False,
    )


def main() -> None:
    workload, size = sys.argv[sys.argv.index("--") + 1 :]
    bpy.data.batch_remove(list(bpy.data.objects))
    obj = set_up(workload, int(size))
    evaluate(obj)  # The first also copies the inputs into the dependency graph.
    answers: dict[str, Callable[[], float]] = {
        "triangles": triangles,
        "evaluate": lambda: evaluate(obj),
        "export": lambda: seconds(lambda: export(obj, "peer.glb")),
    }
    for question in sys.stdin:
        print(f"\nanswer {answers[question.strip()]()}", flush=True)


if __name__ == "__main__":
    main()
