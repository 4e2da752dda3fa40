"""Compiles a module of programs with llspv, validates it and runs it. Nothing here needs LLVM."""

from __future__ import annotations

import os
import re
import subprocess
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from program import FINISHED_WORD, SCRATCH_START, WORDS
from targets import Target

TOOL_SECONDS = 600

Output = dict[str, str]


class Failure(Exception):
    def __init__(self, kind: str, detail: str) -> None:
        super().__init__(f"{kind}: {detail[-300:]}")
        self.kind = kind
        named = re.search(r"function '@?(p\d+)", detail)
        self.program = named[1] if named else None  # the one that the tool blames


def tool(kind: str, *command: str | Path, text: str | None = None) -> str:
    try:
        done = subprocess.run(
            command, input=text, capture_output=True, text=True, errors="replace", timeout=TOOL_SECONDS, check=False
        )
    except subprocess.TimeoutExpired:
        raise Failure(kind, "timed out") from None
    if done.returncode != 0:
        kind = "host" if kind == "generator" and done.returncode < 0 else kind  # LLVM crashed, rather than refused
        raise Failure(kind, " ".join((done.stderr + done.stdout).split()) or f"exit {done.returncode}")
    return done.stdout


def parse(text: str) -> Output:
    """Each launch's name and words. The optimiser may drop the last stores before a trap, so those do not count."""
    launches = {}
    for name, line in re.findall(r"^(\w+)\[@?0\]:(.*)$", text, re.MULTILINE):
        words = line.split()
        for start in range(0, len(words), WORDS):
            if int(words[start + FINISHED_WORD], 16) == 0:
                words[start + SCRATCH_START : start + WORDS] = "-" * (WORDS - SCRATCH_START)
        launches[name] = " ".join(words)
    return launches


def difference(expected: str, found: str) -> Failure:
    pairs = zip(expected.split(), found.split(), strict=True)
    return Failure("wrong", next(f"word {i} is {b}, not {a}" for i, (a, b) in enumerate(pairs) if a != b))


def set_up_drivers() -> None:
    # Intel's vectoriser crashes on about one of these programs in ten, which all run correctly without it.
    os.environ.setdefault("CL_CONFIG_USE_VECTORIZER", "False")
    # Lavapipe compiles three times as fast with these. At lit's width of 256, it also rounds a double's ties wrongly.
    os.environ.setdefault("GALLIVM_PERF", "nopt")
    os.environ["LP_NATIVE_VECTOR_WIDTH"] = "128"


def device_flags(target: Target, folder: Path) -> list[str]:
    """What llspv is told of the device."""
    if not target.asks_device:
        return []
    features = folder / "features.txt"
    features.write_text(tool("driver", "vulkaninfo"))
    return [f"--device-features=@{features}"]


@dataclass(frozen=True)
class Device:
    target: Target
    extra_flags: Sequence[str]
    validates: bool = True  # with spirv-val
    has_layer: bool = True

    def flags(self, module: int) -> list[str]:
        return [*self.target.flags(module), *self.extra_flags]

    def write(self, source: Path, module: int, launches: str, text: str) -> None:
        source.write_text(f"; FLAGS: {' '.join(self.flags(module))}\n{launches}{text}")

    def compile(self, inputs: Sequence[str | Path], module: int, binary: Path) -> None:
        tool("refused", "llspv", *self.flags(module), *inputs, "-o", binary)

    def validate(self, binary: Path) -> None:
        if self.validates:
            tool("invalid", "spirv-val", *self.target.validator_flags, binary)

    def runner(self) -> list[str]:
        skips_layer = self.target.runner == "run-vulkan" and not self.has_layer
        return [self.target.runner, *(["--no-validation"] if skips_layer else [])]

    def run(self, binary: Path, script: Path) -> Output:
        return parse(tool("driver", *self.runner(), binary, f"script={script}"))

    def run_together(self, modules: Sequence[tuple[Path, Path]]) -> list[Output] | None:
        """Runs each binary with its script, in one process. None if the driver fails on any."""
        words = [word for binary, script in modules for word in (binary, f"script={script}", "clock")]
        try:
            printed = tool("driver", *self.runner(), *words)
        except Failure:
            return None
        return [parse(part) for part in re.split(r"(?m)^clock.*$", printed)[:-1]]


def summarise(verdicts: dict[str, Counter[str]]) -> int:
    """Prints each target's counts, and gives the exit code."""
    for name, counts in verdicts.items():
        print(f"{name}: {counts.total()} programs:", ", ".join(f"{n} {kind}" for kind, n in sorted(counts.items())))
    return int(not verdicts or any(counts.keys() - {"host"} != {"right"} for counts in verdicts.values()))
