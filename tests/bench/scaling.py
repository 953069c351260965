"""Ten times the input may cost at most twelve times the time and the memory."""

from functools import partial

import peer_worlds
import rule_files
import servers
import terrains
import worlds
from measure import Bench
from subjects import Measure, Subject, instead, process
from table import MISSED, Cells, duration, megabytes, print_table

GREATEST_RATIO = 12
BRIDGE_LENGTHS = {"Causeway": 20_000, "StoneViaduct": 10_000, "Truss": 10_000, "Trestle": 2000}
COLUMNS = ["What grows", "From", "Time", "At ten times", "Ratio", "Peak", "At ten times", "Ratio"]


def tenfold(name: str, small: int, unit: str, measure: Measure) -> Subject:
    return Subject(name, unit, small, 10 * small, measure)


def language() -> list[Subject]:
    return [
        tenfold("A rule file", 10_000, "lines", process(rule_files.many_lines)),
        tenfold("A list on one line", 10_000, "points", process(rule_files.long_list)),
        tenfold("Rules", 300, "rules", process(rule_files.many_rules)),
        tenfold("One rule", 5000, "params", process(rule_files.many_params)),
        tenfold("Mistakes", 1000, "mistakes", process(rule_files.many_mistakes, status=1)),
        tenfold("Imports", 1000, "files", process(rule_files.many_imports)),
        tenfold("Inheritance", 19, "levels", process(rule_files.deep_inheritance)),
        tenfold("A loop", 500_000, "turns", process(rule_files.long_loop)),
        tenfold("`fmt`", 3000, "rules", instead(rule_files.many_rules, "fmt", worlds.WORLD)),
        *(
            tenfold(f"`lsp`: {name}", 300, "rules", partial(servers.language_server, name))
            for name in ("didChange", "completion", "hover")
        ),
    ]


def land() -> list[Subject]:
    samples = 2 * terrains.HGT_SIDE**2
    return [
        *(
            tenfold(
                f"Terrain: {form}", samples, "samples", process(partial(worlds.read_terrain, form))
            )
            for form in terrains.WRITERS
        ),
        tenfold("Terrain: a mesh", 1_000_000, "samples", process(worlds.meshed_terrain)),
        tenfold("Terrain: a formula", 1_000_000, "samples", process(worlds.formula_terrain)),
    ]


def things() -> list[Subject]:
    return [
        tenfold("One road", 100, "km", process(worlds.long_road)),
        tenfold("Separate roads", 1000, "roads", process(worlds.separate_roads)),
        tenfold("Junctions in a grid", 900, "junctions", process(worlds.crossing_roads)),
        tenfold("Junctions on one road", 500, "junctions", process(worlds.side_roads)),
        tenfold("A path search", 1000, "ha", process(worlds.found_path)),
        tenfold("A town", 400, "ha", process(worlds.town)),
        tenfold("OpenStreetMap", 500, "ways", process(partial(worlds.read_city, ".osm.pbf"))),
        tenfold("Bridges", 100, "bridges", process(peer_worlds.bridges)),
        *(
            tenfold(
                f"One bridge: `{style}`", metres, "m", process(partial(worlds.long_bridge, style))
            )
            for style, metres in BRIDGE_LENGTHS.items()
        ),
        tenfold("Flowers", 2000, "flowers", process(peer_worlds.flowers)),
        tenfold("A scatter's density", 200_000, "flowers", process(peer_worlds.meadow)),
        tenfold("A scatter's area", 10, "ha", process(worlds.wide_meadow)),
    ]


def growth(small: float, large: float) -> str:
    return f"{large / small:.1f}" + (f" {MISSED}" if large > GREATEST_RATIO * small else "")


def cells(bench: Bench, subject: Subject) -> Cells:
    small, large = subject.cost(bench, subject.small), subject.cost(bench, subject.large)
    times, peaks = (small.seconds, large.seconds), (small.peak_bytes, large.peak_bytes)
    size = f"{subject.small:,} {subject.unit}"
    return [size, *map(duration, times), growth(*times), *map(megabytes, peaks), growth(*peaks)]


def print_tables(bench: Bench) -> bool:
    start_up = tenfold("start-up", 0, "", process(rule_files.many_rules)).cost(bench, 0)
    note = (
        f"Ten times the input may cost {GREATEST_RATIO} times the time and the peak memory. "
        f"Checking an empty file takes {duration(start_up.seconds)} and "
        f"{megabytes(start_up.peak_bytes)}, which is not subtracted."
    )
    subjects = [*language(), *land(), *things()]
    rows = [(subject.name, partial(cells, bench, subject)) for subject in subjects]
    return print_table(bench, "Scaling", note, COLUMNS, rows)
