"""Measures whole processes: CPU time with hyperfine, and peak memory with GNU time."""

import json
import shlex
import statistics
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

Command = Sequence[str | Path]
TURNS = 11
LIMITS = ["timeout", "120", "prlimit", f"--data={4 << 30}"]


@dataclass(frozen=True)
class Cost:
    milliseconds: float
    mebibytes: float


def peak_mebibytes(command: Command) -> float | None:
    with tempfile.NamedTemporaryFile("r") as report:
        ran = subprocess.run([*LIMITS, "time", "-f", "%M", "-o", report.name, *command], capture_output=True)
        return None if ran.returncode else int(report.read()) / 1024


def milliseconds_once(commands: Sequence[Command]) -> list[float]:
    with tempfile.NamedTemporaryFile("r") as report:
        hyperfine = ["hyperfine", "--shell=none", "--style=none", "--runs=1", "--export-json", report.name]
        subprocess.run([*hyperfine, *(shlex.join(map(str, c)) for c in commands)], check=True, capture_output=True)
        return [1000 * (r["user"] + r["system"]) for r in json.loads(Path(report.name).read_text())["results"]]


def measure(commands: Sequence[Command], turn_count: int | None = None) -> list[Cost | None]:
    """The commands take turns, so that a change in the host's load falls on all. None for one that fails."""
    peaks = {i: peak for i, command in enumerate(commands) if (peak := peak_mebibytes(command))}
    turns = [milliseconds_once([commands[i] for i in peaks]) for _ in range(turn_count or TURNS) if peaks]
    times = {i: statistics.median(turn[column] for turn in turns) for column, i in enumerate(peaks)}
    return [Cost(times[i], peaks[i]) if i in peaks else None for i in range(len(commands))]
