"""Something to time at a small and a large size."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from measure import Bench, Cost, cost_of
from worlds import Workload

Measure = Callable[[Bench, Path, int], Cost]


@dataclass(frozen=True)
class Subject:
    name: str
    unit: str
    small: int
    large: int
    measure: Measure

    def cost(self, bench: Bench, size: int) -> Cost:
        folder = bench.folder(self.name, size)
        try:
            return self.measure(bench, folder, size)
        finally:
            bench.clear(folder)


def process(workload: Workload, *options: str, status: int = 0) -> Measure:
    """Times the whole of the command that a workload gives."""

    def measure(bench: Bench, folder: Path, size: int) -> Cost:
        command: list[str | Path] = [bench.program, *workload(folder, size), *options]
        return cost_of(command, folder, bench.runs, status)

    return measure


def instead(workload: Workload, *arguments: str) -> Measure:
    """Times another command on a workload's files."""

    def replaced(folder: Path, size: int) -> list[str]:
        workload(folder, size)
        return list(arguments)

    return process(replaced)
