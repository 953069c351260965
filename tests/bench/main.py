"""Prints the tables of docs/performance.md.

The status is 1 if a row fails, misses its floor, or grows faster than its input may.
"""

import argparse
import re
import sys
import tempfile
from pathlib import Path

import edits
import features
import peers
import scaling
from measure import ROOT, Bench

TABLES = {
    "peers": peers.print_tables,
    "features": features.print_tables,
    "scaling": scaling.print_tables,
    "edits": edits.print_tables,
}


def existing_file(name: str) -> Path:
    if not Path(name).is_file():
        raise argparse.ArgumentTypeError(f"there is no file {name}")
    return Path(name).resolve()


def pattern(text: str) -> re.Pattern[str]:
    try:
        return re.compile(text)
    except re.error as error:
        raise argparse.ArgumentTypeError(str(error)) from error


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser("scripts/bench", description=__doc__, allow_abbrev=False)
    add = parser.add_argument
    add("tables", nargs="*", metavar="TABLE", help=f"{', '.join(TABLES)}; by default all")
    add("--program", type=existing_file, metavar="PATH", help="time this, and compile nothing")
    add("--city", type=existing_file, metavar="FILE", help="OpenStreetMap for the netconvert row")
    add("--only", type=pattern, default="", metavar="REGEX", help="sought in 'title: row'")
    add("--runs", type=int, default=5, metavar="N", help="at most so many for a median; 5")
    add("--keep", type=Path, metavar="DIR", help="work here, and leave inputs and commands")
    options = parser.parse_intermixed_args()
    if unknown := set(options.tables) - set(TABLES):
        parser.error(f"there is no table {unknown.pop()}; choose from {', '.join(TABLES)}")
    if options.runs < 1:
        parser.error("--runs must be at least 1")
    return options


def main() -> int:
    options = parse_options()
    program = options.program or ROOT / "build/wayside"
    with tempfile.TemporaryDirectory(prefix="wayside-bench-") as scratch:
        bench = Bench(
            program=program,
            library_program=program.with_name("wayside_bench_library"),
            scratch=(options.keep or Path(scratch)).resolve(),
            runs=options.runs,
            only=options.only,
            city=options.city,
            keeps_inputs=options.keep is not None,
        )
        results = [TABLES[name](bench) for name in options.tables or TABLES]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
