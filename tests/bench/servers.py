"""Times the two commands that keep running: the language server and the preview."""

import json
import re
import shutil
import subprocess
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path
from typing import IO, Any
from urllib.parse import urlsplit

import rule_files
import worlds
from measure import LONGEST_RUN, Bench, Command, Cost, RunError, in_turn, note_command


class Server:
    def __init__(self, process: "subprocess.Popen[bytes]") -> None:
        assert process.stdin and process.stdout
        self.input: IO[bytes] = process.stdin
        self.output: IO[bytes] = process.stdout
        self.status_file = Path(f"/proc/{process.pid}/status")

    def send(self, data: bytes) -> None:
        self.input.write(data)
        self.input.flush()

    def line(self) -> str:
        if line := self.output.readline():
            return line.decode(errors="replace").strip()
        raise RunError("ended, or took too long, before it answered")

    def peak_bytes(self) -> int:
        return int(re.findall(r"VmHWM:\s*(\d+)", self.status_file.read_text())[0]) * 1024


@contextmanager
def serving(command: Command, folder: Path, longest: float = LONGEST_RUN) -> Iterator[Server]:
    pipe, quiet = subprocess.PIPE, subprocess.DEVNULL
    with subprocess.Popen(command, cwd=folder, stdin=pipe, stdout=pipe, stderr=quiet) as process:
        deadline = threading.Timer(longest, process.kill)
        deadline.start()
        try:
            yield Server(process)
        finally:
            deadline.cancel()
            process.kill()


def exchange(server: Server, message: dict[str, Any]) -> tuple[float, Any]:
    """Seconds until the next message is here, and that message. Our own JSON work is not timed."""
    body = json.dumps({"jsonrpc": "2.0", **message}).encode()
    start = time.perf_counter()
    server.send(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
    headers = dict(header.split(": ") for header in iter(server.line, ""))
    answer = server.output.read(int(headers["Content-Length"]))
    return time.perf_counter() - start, json.loads(answer)


def language_server(method: str, bench: Bench, folder: Path, rule_count: int) -> Cost:
    """One message about the last rule of an open file. `didChange` is answered by diagnostics."""
    text = rule_files.library(rule_count) + "flower Last : Style0 {\n  width = length\n}\n"
    (folder / worlds.WORLD).write_text(text)
    document = {"uri": (folder / worlds.WORLD).as_uri()}
    position = {"line": text.count("\n") - 2, "character": len("  width = len")}

    def notify(notice: str, **params: object) -> float:
        seconds, answer = exchange(server, {"method": f"textDocument/{notice}", "params": params})
        if mistakes := answer["params"]["diagnostics"]:
            raise RunError(mistakes[0]["message"])
        return seconds

    def ask() -> float:
        if method == "didChange":
            edited = text.replace("width = length", f"width = length * 0.{time.monotonic_ns()}")
            return notify(method, textDocument=document, contentChanges=[{"text": edited}])
        params = {"textDocument": document, "position": position}
        request = {"id": 2, "method": f"textDocument/{method}", "params": params}
        seconds, answer = exchange(server, request)
        if answer.get("result") is None:
            raise RunError(f"{method} found nothing")
        return seconds

    with serving([bench.program, "lsp"], folder) as server:
        exchange(server, {"id": 1, "method": "initialize", "params": {"capabilities": {}}})
        notify("didOpen", textDocument=document | {"text": text})
        [seconds] = in_turn([ask], bench.runs, patience=1)
        return Cost(seconds, server.peak_bytes())


def preview_start(bench: Bench, folder: Path, hectares: int) -> Cost:
    """From the command, with an empty cache, until it lists the chunks."""
    worlds.county(folder, hectares)
    command: Command = [bench.program, "preview", worlds.WORLD, "--cache", "cache"]
    note_command(command, folder)
    peaks = []

    def start() -> float:
        shutil.rmtree(folder / "cache", ignore_errors=True)
        began = time.perf_counter()
        with serving(command, folder) as server:
            address = urlsplit(server.line())
            connection = HTTPConnection(address.netloc)
            connection.request("GET", f"{address.path}state?0")
            state = json.load(connection.getresponse())
            seconds = time.perf_counter() - began
            if not state["chunks"]:
                raise RunError(f"the preview built nothing: {state['errors']}")
            peaks.append(server.peak_bytes())
        return seconds

    [seconds] = in_turn([start], bench.runs, patience=1)
    return Cost(seconds, max(peaks))
