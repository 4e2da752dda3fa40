"""Measures whole processes: CPU time with hyperfine, and peak memory with GNU time."""

import json
import shlex
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

Command = Sequence[str | Path]
LIMITS = ["timeout", "120", "prlimit", f"--data={4 << 30}"]


@dataclass(frozen=True)
class Cost:
    milliseconds: float
    mebibytes: float


def measure(command: Command, runs: int) -> Cost | None:
    """None if the command fails, or passes the limits."""
    words = [str(word) for word in command]
    with tempfile.NamedTemporaryFile("r") as report:
        if subprocess.run([*LIMITS, "time", "-f", "%M", "-o", report.name, *words], capture_output=True).returncode:
            return None
        peak = int(report.read()) / 1024
        hyperfine = ["hyperfine", "--shell=none", "--style=none", f"--runs={runs}", "--export-json", report.name]
        subprocess.run([*hyperfine, shlex.join(words)], check=True, capture_output=True)
        result = json.loads(Path(report.name).read_text())["results"][0]
    return Cost(1000 * (result["user"] + result["system"]), peak)
