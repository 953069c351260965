"""Every command, reader, target and shipped style, on a small and a large input."""

import re
from dataclasses import replace
from functools import partial
from pathlib import Path

import cities
import rule_files
import servers
import terrains
import worlds
from measure import OUTPUT, ROOT, Bench, Cost, RunError, cost_of, note_command, run
from subjects import Subject, instead, process
from table import Cells, duration, figure, megabytes, print_table
from worlds import WORLD, Arguments

COLUMNS = [
    "Small",
    "Time",
    "Peak",
    "Large",
    "Time",
    "Peak",
    "Large, each second",
    "Written each second",
]
SPECIMENS = {"road": 400, "bridge": 50, "flower": 200}
TARGETS = ["any", "unity", "unreal", "godot", "web"]
REQUESTS = ["didChange", "completion", "hover", "definition", "formatting", "documentColor"]


def joined(bench: Bench, folder: Path, hectares: int) -> Cost:
    worlds.county(folder, hectares)
    shards = [f"shard_{number}" for number in range(1, 5)]
    for number, shard in enumerate(shards, 1):
        run([bench.program, "build", WORLD, "--shard", f"{number}/4", "-o", shard], folder)
    return cost_of([bench.program, "join", *shards, "-o", OUTPUT], folder, bench.runs)


def cached(bench: Bench, folder: Path, hectares: int) -> Cost:
    command: list[str | Path] = [
        bench.program,
        *worlds.county(folder, hectares),
        "--cache",
        "cache",
    ]
    run(command, folder)
    return cost_of(command, folder, bench.runs)


def changed_library(folder: Path, rule_count: int) -> Arguments:
    rules = rule_files.library(rule_count)
    (folder / "old.way").write_text(rules)
    (folder / "new.way").write_text(rules.replace("petals = 5", "petals = 6"))
    return ["diff", "old.way", "new.way"]


def changed_world(folder: Path, hectares: int) -> Arguments:
    worlds.county(folder, hectares)
    (folder / "new.way").write_text((folder / WORLD).read_text().replace("Poppy", "Daisy"))
    return ["diff", WORLD, "new.way"]


def fixed(*arguments: str) -> Subject:
    """A command with no input."""
    return Subject(f"`{arguments[0]}`", "", 1, 1, process(lambda _folder, _size: list(arguments)))


def commands() -> list[Subject]:
    on_county = partial(instead, worlds.county)
    on_library = partial(instead, rule_files.many_rules)
    picture = f"{OUTPUT}/picture.png"
    of_worlds = {
        "`build` to a folder": process(worlds.county),
        "`build` to a `.glb`": on_county("build", WORLD, "-o", f"{OUTPUT}/world.glb"),
        "`build --lods 4`": process(worlds.county, "--lods", "4"),
        "`build --cache`, with nothing changed": cached,
        "`build --shard 1/4`": process(worlds.county, "--shard", "1/4"),
        "`join` of four shards": joined,
        "`render --size 480x300`": on_county("render", WORLD, "-o", picture, "--size", "480x300"),
        "`diff` of worlds": process(changed_world),
        "`preview`, until it lists the chunks": servers.preview_start,
    }
    of_rules = {
        "`check`": process(rule_files.many_rules),
        "`fmt --check`": on_library("fmt", "--check", WORLD),
        "`describe`": on_library("describe", WORLD, "Style2"),
        "`graph`": on_library("graph", WORLD, "Style2"),
        "`graph --format json`": on_library("graph", WORLD, "Style2", "--format", "json"),
        "`diff` of libraries": process(changed_library),
    }
    return [
        *(Subject(name, "ha", 25, 900, measure) for name, measure in of_worlds.items()),
        *(Subject(name, "rules", 10, 1000, measure) for name, measure in of_rules.items()),
        fixed("new", OUTPUT),
        *map(fixed, ["reference", "man", "completion", "--version"]),
    ]


def readers() -> list[Subject]:
    tile = terrains.HGT_SIDE**2
    return [
        *(
            Subject(
                form,
                "samples",
                tile if form == ".hgt" else 257**2,
                4 * tile,
                process(partial(worlds.read_terrain, form)),
            )
            for form in terrains.WRITERS
        ),
        *(
            Subject(form, "ways", 20, 2000, process(partial(worlds.read_city, form)))
            for form in cities.WRITERS
        ),
    ]


def targets() -> list[Subject]:
    return [
        Subject(f"`--target {name}`", "ha", 25, 900, process(worlds.county, "--target", name))
        for name in TARGETS
    ]


def styles(kind: str) -> list[Subject]:
    files = sorted([*ROOT.glob("rules/**/*.way"), *ROOT.glob("stdlib/**/*.way")])
    names = re.findall(rf"^{kind} (\w+)", "\n".join(map(Path.read_text, files)), re.MULTILINE)
    return [
        Subject(
            f"`{name}`", f"{kind}s", 1, SPECIMENS[kind], process(partial(worlds.specimens, name))
        )
        for name in names
    ]


def requests() -> list[Subject]:
    return [
        Subject(f"`{name}`", "rules", 10, 1000, partial(servers.language_server, name))
        for name in REQUESTS
    ]


def library_call(
    call: str, workload: worlds.Workload, bench: Bench, folder: Path, size: int
) -> Cost:
    """The time is that of one call among several in a process, and the peak that of them all."""
    if not bench.library_program.exists():
        raise RunError(f"{bench.library_program.name} is not compiled")
    workload(folder, size)
    command: list[str | Path] = [bench.library_program, call, WORLD, OUTPUT, str(bench.runs)]
    note_command(command, folder)
    seconds = float(run(command, folder))
    return replace(cost_of(command, folder, runs=1), seconds=seconds)


def libraries() -> list[Subject]:
    return [
        Subject(
            "`compile()`",
            "rules",
            10,
            1000,
            partial(library_call, "compile", rule_files.many_rules),
        ),
        Subject("`build()`", "ha", 25, 900, partial(library_call, "build", worlds.county)),
    ]


def cells(bench: Bench, subject: Subject) -> Cells:
    def cost_cells(size: int, cost: Cost) -> Cells:
        amount = f"{size:,} {subject.unit.removesuffix('s' * (size == 1))}" if subject.unit else ""
        return [amount, duration(cost.seconds), megabytes(cost.peak_bytes)]

    small = cost_cells(subject.small, subject.cost(bench, subject.small))
    if subject.large == subject.small:
        return [*small, *[""] * (len(COLUMNS) - len(small))]
    large = subject.cost(bench, subject.large)
    rate = f"{figure(subject.large / large.seconds)} {subject.unit}"
    written = megabytes(large.written_bytes / large.seconds) if large.written_bytes else ""
    return [*small, *cost_cells(subject.large, large), rate, written]


def print_tables(bench: Bench) -> bool:
    tables = [
        ("Commands", "The world is a town on hills, with flowers along its streets.", commands()),
        ("Readers", "Terrains are built with no mesh, and ways into a whole city.", readers()),
        ("Targets", "The world is the town with flowers.", targets()),
        *(
            (f"Shipped {kind}s", "Each is built alone, with `--count`.", styles(kind))
            for kind in SPECIMENS
        ),
        ("The language server", "From a message to its answer, or to the diagnostics.", requests()),
        (
            "The libraries",
            "Repeated calls in one process, with the system's allocator.",
            libraries(),
        ),
    ]
    results = [
        print_table(
            bench,
            title,
            note,
            ["Feature", *COLUMNS],
            [(subject.name, partial(cells, bench, subject)) for subject in subjects],
        )
        for title, note, subjects in tables
    ]
    return all(results)
