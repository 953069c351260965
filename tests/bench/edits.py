"""Chooses the edits that edits.js times."""

import json
import shutil
from functools import partial
from pathlib import Path

import peer_worlds
from measure import ROOT, Bench, run
from table import Cells, Row, duration, print_table
from worlds import WORLD

COLUMNS = ["Edit", "Chunks that change", "Clean", "With `--cache`", "Save to mesh"]


def time_edit(bench: Bench, folder: Path, *edit: str) -> Cells:
    script = Path(__file__).with_name("edits.js")
    options = [f"--program={bench.program}", f"--runs={bench.runs}"]
    figures = json.loads(run(["node", script, *options, *edit], folder))
    bench.clear(folder)
    times = [duration(figures[name]) for name in ("clean", "cached", "preview")]
    return [f"{figures['changed']} of {figures['chunks']}", *times]


def move_a_point(bench: Bench, point: int) -> Cells:
    folder = bench.folder(f"edit point {point}", 400)
    peer_worlds.roads(folder, 400)
    east, north = json.loads((folder / "roads.json").read_text())["roads"][37]["points"][point]
    old, new = json.dumps([east, north]), json.dumps([east + 3, north + 4])
    return time_edit(bench, folder, WORLD, old, new, "roads.json")


def edit_example(bench: Bench, name: str, old: str, new: str) -> Cells:
    folder = bench.folder(f"edit {name}", 1)
    shutil.copy(ROOT / "examples" / name, folder)
    return time_edit(bench, folder, name, old, new)


def print_tables(bench: Bench) -> bool:
    gorge = partial(edit_example, bench, "gorge.way", "arches = 3", "arches = 4")
    town = partial(edit_example, bench, "town.way", "angle = ", "angle = 5deg + ")
    rows: list[Row] = [
        ("The last point of one road of the 400 km grid, by 5 m", partial(move_a_point, bench, -1)),
        ("The same, of its first point", partial(move_a_point, bench, 0)),
        ("The arches of `examples/gorge.way`", gorge),
        ("The angle of the grid in `examples/town.way`", town),
    ]
    note = "The last column is the preview, from the save until a client has all changed chunks."
    return print_table(bench, "After an edit", note, COLUMNS, rows)
