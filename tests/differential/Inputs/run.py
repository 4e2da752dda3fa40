#!/usr/bin/env python3
"""Runs random programs through llspv on a driver, as written and optimised, and compares them with LLVM's x86 code.

It needs llspv, run-opencl, run-vulkan, spirv-val, opt and lli on the path. Each failure is reduced to the one result
that differs, and left in the work folder with its launch line. The verdict "host" means that LLVM gave no answer: it
crashed, or its results changed with optimisation.
"""

from __future__ import annotations

import argparse
import os
import re
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import targets
from program import Program, generate
from targets import Target

PROGRAMS_PER_MODULE = 10
TOOL_SECONDS = 120
OPTIMISED, AS_WRITTEN = "default<O2>", "verify"

Output = dict[str, str]


class Failure(Exception):
    def __init__(self, kind: str, detail: str) -> None:
        super().__init__(f"{kind}: {detail}")
        self.kind = kind


def tool(kind: str, *command: str | Path) -> str:
    try:
        done = subprocess.run(
            command, capture_output=True, text=True, errors="replace", timeout=TOOL_SECONDS, check=False
        )
    except subprocess.TimeoutExpired:
        raise Failure(kind, "timed out") from None
    if done.returncode != 0:
        kind = "host" if kind == "generator" and done.returncode < 0 else kind  # LLVM crashed, rather than refused
        raise Failure(kind, " ".join((done.stderr + done.stdout).split())[-300:] or f"exit {done.returncode}")
    return done.stdout


def parse(text: str) -> Output:
    return dict(re.findall(r"^(\w+)\[0\]:(.*)$", text, re.MULTILINE))


@dataclass(frozen=True)
class Bench:
    target: Target
    folder: Path
    flags: Sequence[str]

    def on_host(self, programs: Sequence[Program], passes: str = AS_WRITTEN) -> Output:
        source = self.folder / "host.ll"
        source.write_text(targets.host_module(self.target, programs))
        bitcode = source.with_suffix(".bc")
        culprit = "generator" if passes == AS_WRITTEN else "host"
        # The full pass moves transposes across products, wrongly if they see one vector in two shapes.
        tool(culprit, "opt", f"-passes=function(lower-matrix-intrinsics<minimal>),{passes}", source, "-o", bitcode)
        # With these extensions, LLVM rounds to bfloat by an instruction that flushes subnormal numbers.
        return parse(tool("host", "lli", "-O0", "-mattr=-avx512bf16,-avxneconvert", bitcode))

    def compile(self, programs: Sequence[Program], passes: str, name: str) -> list[str | Path]:
        """Gives the words that run the result."""
        source, binary = self.folder / f"{name}.ll", self.folder / f"{name}.spv"
        text = targets.device_module(self.target, programs)
        source.write_text(text)
        if passes != AS_WRITTEN:
            text = tool("host", "opt", f"-passes={passes}", "-S", source)
        source.write_text(targets.launches(self.target, programs) + text)
        tool("refused", "llspv", *self.flags, source, "-o", binary)
        tool("invalid", "spirv-val", *self.target.validator_flags, binary)
        return [binary, f"script={source}"]

    def on_device(self, programs: Sequence[Program], passes: str, name: str = "module") -> Output:
        return parse(tool("driver", f"run-{self.target.name}", *self.compile(programs, passes, name)))

    def failure(self, program: Program, passes: str, name: str = "module") -> Failure | None:
        try:
            expected, found = self.on_host([program]), self.on_device([program], passes, name)
            if found == expected:
                return None
            if self.on_host([program], OPTIMISED) != expected:
                return Failure("host", "LLVM disagrees with itself")
        except Failure as failure:
            return failure
        pairs = zip(expected[program.name].split(), found[program.name].split(), strict=True)
        return Failure("wrong", next(f"word {i} is {b}, not {a}" for i, (a, b) in enumerate(pairs) if a != b))

    def reduce(self, seed: int, passes: str, failure: Failure) -> str:
        """Halves the results that count, while the failure stays."""
        passes = "function(adce)" if passes == AS_WRITTEN else passes
        kept = range(generate(seed, self.target.spaces).result_count)
        while len(kept) > 0:
            halves = [kept[: len(kept) // 2], kept[len(kept) // 2 :]] if len(kept) > 1 else [range(0)]
            for half in halves:
                smaller = self.failure(generate(seed, self.target.spaces, half), passes)
                if smaller and smaller.kind == failure.kind:
                    kept = half
                    break
            else:
                break
        name = f"{self.target.name}-{seed}-{'optimised' if passes == OPTIMISED else 'written'}"
        return f"{name}.ll: {self.failure(generate(seed, self.target.spaces, kept), passes, name) or failure}"

    def differences(self, programs: Sequence[Program], expected: Output, passes: str) -> list[Program]:
        try:
            found = self.on_device(programs, passes)
        except Failure:
            if len(programs) == 1:
                return list(programs)
            half = len(programs) // 2
            return [p for part in (programs[:half], programs[half:]) for p in self.differences(part, expected, passes)]
        return [p for p in programs if found.get(p.name) != expected[p.name]]

    def expected(self, programs: Sequence[Program]) -> Output:
        """Leaves out the programs that LLVM's back end fails on."""
        try:
            return self.on_host(programs)
        except Failure as failure:
            if failure.kind != "host":
                raise
            half = len(programs) // 2
            return self.expected(programs[:half]) | self.expected(programs[half:]) if half else {}

    def verdicts(self, programs: Sequence[Program]) -> Iterable[str]:
        expected = self.expected(programs)
        verdicts = {p.name: "right" if p.name in expected else "host" for p in programs}
        for passes in (AS_WRITTEN, OPTIMISED):
            left = [p for p in programs if verdicts[p.name] == "right"]
            for program in self.differences(left, expected, passes) if left else []:
                failure = self.failure(program, passes) or Failure("wrong", "only in a module with others")
                verdicts[program.name] = failure.kind
                if failure.kind != "host":
                    print(self.reduce(int(program.name[1:]), passes, failure), flush=True)
        return verdicts.values()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target", choices=["opencl", "vulkan"])
    parser.add_argument("--work", type=Path, required=True, help="the folder for modules and reduced failures")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=10_000)
    parser.add_argument("--seconds", type=float, default=float("inf"), help="start no module after this long")
    parser.add_argument("--flag", action="append", default=[], help="an option for llspv")
    options = parser.parse_args()
    # Intel's vectoriser crashes on about one of these programs in ten, which all run correctly without it.
    os.environ.setdefault("CL_CONFIG_USE_VECTORIZER", "False")
    # Lavapipe compiles three times as fast with these.
    os.environ.setdefault("GALLIVM_PERF", "nopt")
    os.environ.setdefault("LP_NATIVE_VECTOR_WIDTH", "128")
    os.environ.setdefault("LLVM_DISABLE_SYMBOLIZATION", "1")  # lli crashes often, and its backtraces are slow
    options.work.mkdir(parents=True, exist_ok=True)
    bench = Bench(targets.OPENCL if options.target == "opencl" else targets.VULKAN, options.work, options.flag)

    deadline = time.monotonic() + options.seconds
    seeds = range(options.first, options.first + options.count)
    verdicts: Counter[str] = Counter()
    for start in range(0, len(seeds), PROGRAMS_PER_MODULE):
        if time.monotonic() > deadline:
            break
        programs = [generate(seed, bench.target.spaces) for seed in seeds[start : start + PROGRAMS_PER_MODULE]]
        verdicts.update(bench.verdicts(programs))
    print(f"{verdicts.total()} programs:", ", ".join(f"{count} {kind}" for kind, count in sorted(verdicts.items())))
    return int(verdicts.keys() - {"host"} != {"right"})


if __name__ == "__main__":
    sys.exit(main())
