#!/usr/bin/env python3
"""Runs random programs through llspv on a driver, as written and optimised, and compares them with LLVM's x86 code.

It needs llspv, run-opencl, run-vulkan, spirv-val, opt and lli on the path. Each failure is reduced to the one result
that differs, and left in the work folder with its launch line. The verdict "host" means that LLVM gave no answer: it
crashed, or its results changed with optimisation. The target "swiftshader" keeps clear of that driver's bugs, and
compiles for what vulkaninfo lists: VK_DRIVER_FILES chooses the driver.
"""

from __future__ import annotations

import argparse
import os
import random
import re
import subprocess
import sys
import threading
import time
from collections import Counter
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import chain, groupby
from pathlib import Path

import targets
from program import FINISHED_WORD, KINDS, SCRATCH_START, WORDS, Program, generate
from targets import Target

PROGRAMS_PER_MODULE = 10
TOOL_SECONDS = 120
OPTIMISED, AS_WRITTEN = "default<O2>", "verify"

Output = dict[str, str]


class Failure(Exception):
    def __init__(self, kind: str, detail: str) -> None:
        super().__init__(f"{kind}: {detail[-300:]}")
        self.kind = kind
        named = re.search(r"function '@?(p\d+)", detail)
        self.program = named[1] if named else None  # the one that the tool blames


def tool(kind: str, *command: str | Path) -> str:
    try:
        done = subprocess.run(
            command, capture_output=True, text=True, errors="replace", timeout=TOOL_SECONDS, check=False
        )
    except subprocess.TimeoutExpired:
        raise Failure(kind, "timed out") from None
    if done.returncode != 0:
        kind = "host" if kind == "generator" and done.returncode < 0 else kind  # LLVM crashed, rather than refused
        raise Failure(kind, " ".join((done.stderr + done.stdout).split()) or f"exit {done.returncode}")
    return done.stdout


def module_of(seed: int) -> int:
    return seed // PROGRAMS_PER_MODULE


def parse(text: str) -> Output:
    """Each launch's name and words. The optimiser may drop the last stores before a trap, so those do not count."""
    launches = {}
    for name, line in re.findall(r"^(\w+)\[0\]:(.*)$", text, re.MULTILINE):
        words = line.split()
        for start in range(0, len(words), WORDS):
            if int(words[start + FINISHED_WORD], 16) == 0:
                words[start + SCRATCH_START : start + WORDS] = "-" * (WORDS - SCRATCH_START)
        launches[name] = " ".join(words)
    return launches


@dataclass(frozen=True)
class Bench:
    target: Target
    folder: Path
    flags: Sequence[str]
    kinds: Sequence[str]
    is_split: bool = False

    def generate(self, seed: int, kept: range | None = None) -> Program:
        return generate(seed, self.target.dialect, self.kinds, kept)

    def path(self, name: str | None, suffix: str) -> Path:
        """With no name, it is the running job's own file."""
        return self.folder / f"{name or threading.current_thread().name}{suffix}"

    def on_host(self, programs: Sequence[Program], passes: str = AS_WRITTEN) -> Output:
        source = self.path(None, "-host.ll")
        source.write_text(targets.host_module(self.target, programs))
        bitcode = source.with_suffix(".bc")
        culprit = "generator" if passes == AS_WRITTEN else "host"
        # The full pass moves transposes across products, wrongly if they see one vector in two shapes.
        tool(culprit, "opt", f"-passes=function(lower-matrix-intrinsics<minimal>),{passes}", source, "-o", bitcode)
        # With these extensions, LLVM rounds to bfloat by an instruction that flushes subnormal numbers.
        return parse(tool("host", "lli", "-O0", "-mattr=-avx512bf16,-avxneconvert", bitcode))

    def pieces(self, source: Path) -> list[str | Path]:
        """Splits a module into inputs of several forms, and checks that llspv links them as llvm-link does."""
        rng = random.Random(source.read_text())
        count, stem = rng.randint(2, 6), source.with_suffix(".piece")
        tool("generator", "llvm-split", f"-j={count}", *rng.choice([[], ["--round-robin"]]), source, "-o", stem)
        bitcodes = [Path(f"{stem}{i}") for i in rng.sample(range(count), count)]
        inputs: list[str | Path] = []
        for bitcode in bitcodes:
            text = tool("generator", "llvm-dis", bitcode, "-o", "-")
            piece = bitcode
            if rng.random() < 0.5:
                (piece := Path(f"{bitcode}.ll")).write_text(text)
            has_entry_point = re.search(r"^define .*@p\d+\(", text, re.MULTILINE)
            inputs.append(piece if has_entry_point or rng.random() < 0.5 else f"--library={piece}")
        ours, theirs = source.with_suffix(".ours"), source.with_suffix(".theirs")
        tool("refused", "llspv", *bitcodes, "--emit=bc", "--llvm-version=22", "-o", ours)
        tool("generator", "llvm-link", *bitcodes, "-o", theirs)
        tool("refused", "llspv", theirs, "--emit=bc", "--llvm-version=22", "-o", theirs)  # drops the same hints
        tool("unlike llvm-link", "llvm-diff", ours, theirs)
        return inputs

    def on_device(self, programs: Sequence[Program], passes: str, name: str | None = None) -> Output:
        source, binary = self.path(name, ".ll"), self.path(name, ".spv")
        text = targets.device_module(self.target, programs)
        if passes != AS_WRITTEN:
            source.write_text(text)
            text = tool("generator", "opt", f"-passes={passes}", "-S", source)
        flags = [*self.target.flags(module_of(int(programs[0].name[1:]))), *self.flags]
        source.write_text(f"; FLAGS: {' '.join(flags)}\n{targets.launches(self.target, programs)}{text}")
        tool("refused", "llspv", *flags, *(self.pieces(source) if self.is_split else [source]), "-o", binary)
        tool("invalid", "spirv-val", *self.target.validator_flags, binary)
        return parse(tool("driver", self.target.runner, binary, f"script={source}"))

    def failure(self, program: Program, passes: str, name: str | None = None) -> Failure | None:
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
        kept = range(self.generate(seed).result_count)
        while len(kept) > 0:
            halves = [kept[: len(kept) // 2], kept[len(kept) // 2 :]] if len(kept) > 1 else [range(0)]
            for half in halves:
                smaller = self.failure(self.generate(seed, half), passes)
                if smaller and smaller.kind == failure.kind:
                    kept = half
                    break
            else:
                break
        name = f"{self.target.name}-{seed}-{'optimised' if passes == OPTIMISED else 'written'}"
        return f"{name}.ll: {self.failure(self.generate(seed, kept), passes, name) or failure}"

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
            if len(others := [p for p in programs if p.name != failure.program]) < len(programs):
                return self.expected(others) if others else {}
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
    parser.add_argument("target", choices=targets.TARGETS)
    parser.add_argument("--work", type=Path, required=True, help="the folder for modules and reduced failures")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=10_000)
    parser.add_argument("--seconds", type=float, default=float("inf"), help="start no module after this long")
    parser.add_argument("--jobs", type=int, default=1, help="how many modules to judge at once")
    parser.add_argument("--flag", action="append", default=[], help="an option for llspv")
    parser.add_argument("--only", nargs="+", choices=KINDS, default=KINDS, help="the kinds of statement to use")
    parser.add_argument("--split", action="store_true", help="split each module in pieces, for llspv to link")
    options = parser.parse_args()
    # Intel's vectoriser crashes on about one of these programs in ten, which all run correctly without it.
    os.environ.setdefault("CL_CONFIG_USE_VECTORIZER", "False")
    # Lavapipe compiles three times as fast with these. At lit's width of 256, it also rounds a double's ties wrongly.
    os.environ.setdefault("GALLIVM_PERF", "nopt")
    os.environ["LP_NATIVE_VECTOR_WIDTH"] = "128"
    os.environ.setdefault("LLVM_DISABLE_SYMBOLIZATION", "1")  # lli crashes often, and its backtraces are slow
    options.work.mkdir(parents=True, exist_ok=True)
    target = targets.TARGETS[options.target]
    if target.asks_device:
        features = options.work / "features.txt"
        features.write_text(tool("driver", "vulkaninfo"))
        options.flag.append(f"--device-features=@{features}")
    bench = Bench(target, options.work, options.flag, options.only, options.split)

    deadline = time.monotonic() + options.seconds
    seeds = range(options.first, options.first + options.count)
    modules = [list(group) for _, group in groupby(seeds, module_of)]

    def judge_module(module: Sequence[int]) -> Iterable[str]:
        if time.monotonic() > deadline:
            return []
        return bench.verdicts([bench.generate(seed) for seed in module])

    with ThreadPoolExecutor(options.jobs, thread_name_prefix="job") as pool:
        verdicts = Counter(chain.from_iterable(pool.map(judge_module, modules)))
    print(f"{verdicts.total()} programs:", ", ".join(f"{count} {kind}" for kind, count in sorted(verdicts.items())))
    return int(verdicts.keys() - {"host"} != {"right"})


if __name__ == "__main__":
    sys.exit(main())
