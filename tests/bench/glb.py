"""Reads from a build's .glb files how much work it did."""

import json
import struct
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from measure import RunError

COMPONENTS = {5121: "u1", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
WIDTHS = {"SCALAR": 1, "VEC3": 3}

Json = dict[str, Any]


class Document:
    def __init__(self, path: Path) -> None:
        data = path.read_bytes()
        (length,) = struct.unpack_from("<I", data, 12)
        self.json = json.loads(data[20 : 20 + length])
        self.binary = memoryview(data)[28 + length :]

    def count(self, accessor: int) -> int:
        return int(self.json["accessors"][accessor]["count"])

    def values(self, number: int) -> NDArray[Any]:
        accessor = self.json["accessors"][number]
        view = self.json["bufferViews"][accessor["bufferView"]]
        kind, width = np.dtype(COMPONENTS[accessor["componentType"]]), WIDTHS[accessor["type"]]
        offset = view.get("byteOffset", 0) + accessor.get("byteOffset", 0)
        strides = (view.get("byteStride", kind.itemsize * width), kind.itemsize)
        return np.ndarray((accessor["count"], width), kind, self.binary, offset, strides)

    def copies(self, node: Json) -> int:
        instancing = node.get("extensions", {}).get("EXT_mesh_gpu_instancing")
        return self.count(next(iter(instancing["attributes"].values()))) if instancing else 1


def primitives(folder: Path, roles: Collection[str]) -> Iterator[tuple[Document, Json, Json]]:
    """Each with its file and its node."""
    for document in map(Document, folder.glob("*.glb")):
        for node in document.json.get("nodes", []):
            if "mesh" in node and node["extras"]["role"] in roles:
                for primitive in document.json["meshes"][node["mesh"]]["primitives"]:
                    yield document, node, primitive


def triangle_count(folder: Path, roles: Collection[str]) -> int:
    """As drawn, with instances multiplied out."""
    return sum(
        document.count(primitive["indices"]) // 3 * document.copies(node)
        for document, node, primitive in primitives(folder, roles)
    )


def paved_area(folder: Path) -> float:
    """In square metres, seen from above."""
    area = 0.0
    for document, node, primitive in primitives(folder, {"road", "junction", "deck"}):
        if node.keys() & {"matrix", "scale"}:
            raise RunError("paving is scaled by its node, so its area is not known")
        plan = document.values(primitive["attributes"]["POSITION"])[:, ::2].astype(float)
        a, b, c = plan[document.values(primitive["indices"]).reshape(-1, 3).T]
        (east_1, south_1), (east_2, south_2) = (b - a).T, (c - a).T
        area += np.abs(east_1 * south_2 - east_2 * south_1).sum() / 2
    return area
