"""Wayside beside Blender, beside netconvert, and beside itself on one thread."""

import statistics
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import cities
import glb
import peer_worlds
import worlds
from measure import (
    OUTPUT,
    Bench,
    Command,
    RunError,
    Timer,
    in_turn,
    note_command,
    plain_write,
    wall_time,
    written_files,
)
from servers import Server, serving
from table import MISSED, Cells, Row, duration, megabytes, print_table
from worlds import Arguments, Workload

PATIENCE = 10  # seconds, after which a side is not run again
CITY_WAYS = 4800  # about 1,450 km
BLENDER = ["blender", "-b", "--factory-startup"]
NETCONVERT = [
    *("netconvert", "--xml-validation", "never", "--xml-validation.net", "never"),
    *("--geometry.remove", "--junctions.join", "--no-turnarounds", "--no-internal-links"),
    *("--osm-files", "city.osm", "-o", f"{OUTPUT}/city.net.xml"),
]
BRIDGE_ROLES = {"pier", "arch", "pillar", "railing", "structure", "deck"}
VERDICT_COLUMNS = ["Ratio", "Floor", "Goal", "Meets"]
WRITE_COLUMNS = ["Written", "Plain writes"]


@dataclass(frozen=True)
class Bar:
    floor: float
    goal: float

    def judge(self, ratio: float) -> Cells:
        verdict = "goal" if ratio >= self.goal else "floor" if ratio >= self.floor else MISSED
        shown = f"{ratio:.2f}" if ratio < 10 else f"{ratio:.1f}"
        return [shown, f"{self.floor:g}", f"{self.goal:g}", verdict]


@dataclass(frozen=True)
class Race:
    title: str  # with a place for the size
    workload: Workload
    bar: Bar
    sizes: list[int]
    export_size: int


RACES = {
    "flowers": Race("{:,} flowers, all different", peer_worlds.flowers, Bar(3, 4), [10_000], 1000),
    "meadow": Race("A meadow of {:,}", peer_worlds.meadow, Bar(4, 8), [100_000, 1_000_000], 10_000),
    "roads": Race("A grid of {:,} km of road", peer_worlds.roads, Bar(2, 4), [400, 40], 40),
    "bridges": Race("{:,} three-arch bridges", peer_worlds.bridges, Bar(2, 4), [1000], 1000),
}
EXPORT_BAR, CITY_BAR, THREADS_BAR, START_BAR = Bar(50, 100), Bar(2, 4), Bar(1.6, 1.8), Bar(100, 200)
LARGE_BUILDS: list[tuple[str, Workload, int]] = [
    ("20,000 flowers", peer_worlds.flowers, 20_000),
    ("A meadow of 1,000,000", peer_worlds.meadow, 1_000_000),
    ("A grid of 400 km of road", peer_worlds.roads, 400),
    ("1,000 bridges", peer_worlds.bridges, 1000),
    ("A town of 40 km²", worlds.town, 4000),
    ("A made-up city of 1,450 km", partial(worlds.read_city, ".osm"), CITY_WAYS),
    ("A terrain of 4,097 x 4,097 samples", worlds.meshed_terrain, 4097**2),
]


class Build:
    """One command of Wayside's, with a plain write of its output after each timed run."""

    def __init__(self, bench: Bench, folder: Path, arguments: Arguments) -> None:
        self.bench, self.folder = bench, folder
        self.command: Command = [bench.program, *arguments]
        self.plain_writes: list[float] = []
        note_command(self.command, folder)
        wall_time(self.command, folder)
        self.written = sum(file.stat().st_size for file in written_files(folder))

    def time(self) -> float:
        seconds = wall_time(self.command, self.folder)
        self.plain_writes.append(plain_write(self.folder))
        return seconds

    def against(self, peer: Timer) -> list[float]:
        return in_turn([self.time, peer], self.bench.runs, PATIENCE)

    def cells(self, ours: float, theirs: float, bar: Bar, share: float = 1) -> Cells:
        self.bench.clear(self.folder)
        writes = f"{ours / statistics.median(self.plain_writes):.1f}"
        times = [duration(ours), duration(theirs)]
        return [*times, *bar.judge(theirs * share / ours), megabytes(self.written), writes]


def ask(blender: Server, question: str) -> float:
    blender.send(f"{question}\n".encode())
    while not (line := blender.line()).startswith("answer "):
        pass
    return float(line.split()[1])


def share_of(done: float, needed: float) -> float:
    if done < needed / 2:
        raise RunError(f"Wayside did {done / needed:.0%} of the peer's work")
    return min(1.0, done / needed)


def share_of_blender(name: str, size: int, output: Path, triangles: float) -> float:
    if name == "roads":  # Blender's have no junctions, so their triangles do not compare.
        return share_of(glb.paved_area(output), peer_worlds.roads_each_way(size) * 8000 * 6.0)
    roles = BRIDGE_ROLES if name == "bridges" else {"flower"}
    return share_of(glb.triangle_count(output, roles), triangles)


def against_blender(bench: Bench, name: str, size: int, exports: bool) -> Cells:
    folder, race = bench.folder(f"peer {name}", size), RACES[name]
    build = Build(bench, folder, race.workload(folder, size))
    script = Path(__file__).with_name("blender_peer.py")
    command: Command = [*BLENDER, "--python", script, "--", name, str(size)]
    with serving(command, folder, longest=600) as blender:
        share = share_of_blender(name, size, folder / OUTPUT, ask(blender, "triangles"))
        ours, theirs = build.against(lambda: ask(blender, "evaluate"))
        if exports:
            theirs += ask(blender, "export")
    return [f"{share:.0%}", *build.cells(ours, theirs, EXPORT_BAR if exports else race.bar, share)]


def against_netconvert(bench: Bench) -> Cells:
    folder = bench.folder("peer city", 1)
    city = bench.city
    source = cities.copy_drivable(city, folder) if city else cities.write_osm(folder, CITY_WAYS)
    build = Build(bench, folder, worlds.network(folder, source))
    length = cities.length_to_pave(folder / source)
    share = share_of(glb.paved_area(folder / OUTPUT), length * 3.0)
    ours, theirs = build.against(lambda: wall_time(NETCONVERT, folder))
    return [f"{length / 1000:,.0f} km", f"{share:.0%}", *build.cells(ours, theirs, CITY_BAR, share)]


def against_one_thread(bench: Bench, name: str, workload: Workload, size: int) -> Cells:
    folder = bench.folder(f"threads {name}", size)
    arguments = workload(folder, size)
    build = Build(bench, folder, [*arguments, "-j", "2"])
    two, one = build.against(lambda: wall_time([bench.program, *arguments, "-j", "1"], folder))
    return build.cells(two, one, THREADS_BAR)


def against_start_up(bench: Bench) -> Cells:
    folder = bench.folder("peer start-up", 1)
    build = Build(bench, folder, peer_worlds.flowers(folder, 1))
    ours, theirs = build.against(lambda: wall_time([*BLENDER, "--python-expr", "pass"], folder))
    return build.cells(ours, theirs, START_BAR)


def print_tables(bench: Bench) -> bool:
    def table(title: str, note: str, columns: Cells, rows: list[Row]) -> bool:
        columns = ["Work", *columns, *VERDICT_COLUMNS, *WRITE_COLUMNS]
        return print_table(bench, title, note, columns, rows)

    def blender_row(name: str, size: int, exports: bool) -> Row:
        return RACES[name].title.format(size), partial(against_blender, bench, name, size, exports)

    results = [
        table(
            "Against Blender's evaluation",
            f"Medians of up to {bench.runs} runs, with the sides in turn. Wayside is timed as a "
            "whole process, and Geometry Nodes with no start-up and no export. The ratio is "
            "multiplied by the share of the peer's work that Wayside did: of its triangles, or for "
            "roads of the least area that they must pave. The last column is Wayside's time over "
            "that of writing the same files from memory on one thread.",
            ["Share", "Wayside", "Blender"],
            [blender_row(name, size, False) for name, race in RACES.items() for size in race.sizes],
        ),
        table(
            "Against Blender's evaluation and export",
            "The export runs once. Each size is that of the table above, divided by ten until "
            "Blender exports it in under a minute. Its meadow is exported with no terrain.",
            ["Share", "Wayside", "Blender"],
            [blender_row(name, race.export_size, True) for name, race in RACES.items()],
        ),
        table(
            "Against netconvert",
            "Both are whole processes that read the same `.osm` file. SUMO's netconvert makes 2D "
            "junction outlines only. Wayside must pave a width of 3 m along every way.",
            ["Length", "Share", "Wayside", "netconvert"],
            [
                (
                    bench.city.name if bench.city else "A made-up city",
                    partial(against_netconvert, bench),
                )
            ],
        ),
        table(
            "Two threads against one",
            "The same build with `-j 2` and `-j 1`, in turn.",
            ["Two", "One"],
            [(build[0], partial(against_one_thread, bench, *build)) for build in LARGE_BUILDS],
        ),
        table(
            "Against Blender's start-up",
            f"Blender runs `{' '.join(BLENDER)} --python-expr pass`.",
            ["Wayside", "Blender"],
            [("One flower", partial(against_start_up, bench))],
        ),
    ]
    return all(results)
