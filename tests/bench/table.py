"""Prints Markdown tables, a row as soon as it is measured."""

import textwrap
from collections.abc import Callable, Sequence

from measure import Bench, RunError

Cells = Sequence[str]
Row = tuple[str, Callable[[], Cells]]
MISSED = "**missed**"


def duration(seconds: float) -> str:
    return f"{figure(seconds * 1000)} ms" if seconds < 1 else f"{seconds:.2f} s"


def megabytes(count: float) -> str:
    return f"{figure(count / 1e6)} MB"


def figure(number: float) -> str:
    if number >= 10:
        return f"{number:,.0f}"
    return f"{number:.1f}" if number >= 1 else f"{number:.2g}"


def print_cells(cells: Cells) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def print_table(bench: Bench, title: str, note: str, columns: Cells, rows: Sequence[Row]) -> bool:
    """Says whether every row ran, and none is marked as missed."""
    rows = [(name, measure) for name, measure in rows if bench.wants(f"{title}: {name}")]
    if not rows:
        return True
    print(f"## {title}\n\n{textwrap.fill(note, 100, break_on_hyphens=False)}\n")
    print_cells(columns)
    print("|---" * len(columns) + "|")
    is_met = True
    for name, measure in rows:
        try:
            cells = measure()
        except RunError as error:
            reason = " ".join(str(error).replace("|", "/").split())
            cells = [f"{MISSED}: {reason}", *[""] * (len(columns) - 2)]
        is_met &= not any(MISSED in cell for cell in cells)
        print_cells([name, *cells])
    print()
    return is_met
