"""Times processes, and finds their peak memory."""

import re
import shlex
import shutil
import statistics
import subprocess
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
OUTPUT = "out"  # Whatever a timed command writes goes into this folder.
LONGEST_RUN = 60  # seconds

Command = Sequence[str | Path]
Timer = Callable[[], float]


class RunError(Exception):
    """A program failed, or did not do the work that it was timed on."""


@dataclass(frozen=True)
class Cost:
    seconds: float
    peak_bytes: int
    written_bytes: int = 0


@dataclass(frozen=True)
class Bench:
    """What the command line chose."""

    program: Path
    library_program: Path
    scratch: Path
    runs: int
    only: re.Pattern[str]
    city: Path | None
    keeps_inputs: bool

    def wants(self, row: str) -> bool:
        return self.only.search(row) is not None

    def folder(self, name: str, size: int) -> Path:
        folder = self.scratch / re.sub(r"\W+", "-", f"{name} {size}".lower()).strip("-")
        folder.mkdir(parents=True, exist_ok=True)
        return folder

    def clear(self, folder: Path) -> None:
        """Frees the page cache of what a row wrote, so that the disk is idle for the next."""
        shutil.rmtree(folder / OUTPUT if self.keeps_inputs else folder, ignore_errors=True)


def run(command: Command, folder: Path) -> str:
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    require_success(done.returncode, done.stderr)
    return done.stdout


def require_success(status: int, messages: str) -> None:
    if status == 124:
        raise RunError(f"took over {LONGEST_RUN} s")
    if status != 0:
        errors = [line for line in messages.splitlines() if "error" in line.lower()]
        raise RunError((errors[0] if errors else f"status {status}: {messages.strip()}")[:200])


def fresh_output(folder: Path) -> Path:
    shutil.rmtree(folder / OUTPUT, ignore_errors=True)
    (folder / OUTPUT).mkdir()
    return folder / OUTPUT


def written_files(folder: Path) -> list[Path]:
    return [file for file in (folder / OUTPUT).rglob("*") if file.is_file()]


def wall_time(command: Command, folder: Path, status: int = 0) -> float:
    """Seconds for the whole process, which must end with that status."""
    fresh_output(folder)
    start = time.perf_counter()
    done = subprocess.run(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    seconds = time.perf_counter() - start
    if done.returncode != status:
        require_success(done.returncode, done.stderr.decode(errors="replace"))
        raise RunError(f"succeeded, but should end with status {status}")
    return seconds


def in_turn(timers: Sequence[Timer], runs: int, patience: float) -> list[float]:
    """The median of each. One that has taken `patience` seconds in all is not run again."""
    times: list[list[float]] = [[] for _ in timers]
    for _ in range(runs):
        for timer, taken in zip(timers, times, strict=True):
            if sum(taken) < patience:
                taken.append(timer())
    return [statistics.median(taken) for taken in times]


def note_command(command: Command, folder: Path) -> None:
    """For whoever profiles a row after `--keep`."""
    (folder / "command").write_text(shlex.join(map(str, command)) + "\n")


def cost_of(command: Command, folder: Path, runs: int, status: int = 0) -> Cost:
    note_command(command, folder)
    # A child of this process would count our memory as its own, so a small parent measures it.
    # That parent takes time to start, so its run stands for the others only if it is long.
    watched: Command = ["time", "-qf%M", "-opeak", "timeout", str(LONGEST_RUN), *command]
    seconds = wall_time(watched, folder, status)
    if seconds < 2:
        [seconds] = in_turn([lambda: wall_time(command, folder, status)], runs, patience=1)
    peak = int((folder / "peak").read_text()) * 1024
    return Cost(seconds, peak, sum(file.stat().st_size for file in written_files(folder)))


def plain_write(folder: Path) -> float:
    """Seconds to write the last output's files again from memory: one thread, and no sync."""
    contents = [file.read_bytes() for file in written_files(folder)]
    output = fresh_output(folder)
    start = time.perf_counter()
    for number, content in enumerate(contents):
        (output / str(number)).write_bytes(content)
    return time.perf_counter() - start
