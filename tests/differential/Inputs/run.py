#!/usr/bin/env python3
"""Runs random programs through llspv on a driver, as written and optimised, and compares them with LLVM's x86 code.

It needs llspv, run-opencl, run-vulkan, spirv-val, opt and lli on the path. Each failure is reduced to the one result
that differs, and left in the work folder with its launch line. The verdict "host" means that LLVM gave no answer: it
crashed, or its results changed with optimisation. The "swiftshader" targets keep clear of that driver's bugs, and
compile for what vulkaninfo lists: VK_DRIVER_FILES chooses the driver.

Several targets share their programs and LLVM's work on them, so they must have one dialect. With --save, the modules
and their answers go in a folder for replay.py, and no driver runs.
"""

from __future__ import annotations

import argparse
import os
import random
import re
import sys
import threading
import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from pathlib import Path

import corpus
import targets
from device import Device, Failure, Output, device_flags, difference, parse, set_up_drivers, summarise, tool
from program import KINDS, Program, generate

PROGRAMS_PER_MODULE = 10
OPTIMISED, AS_WRITTEN = "default<O2>", "verify"
FORMS = {AS_WRITTEN: "written", OPTIMISED: "optimised"}


def module_of(seed: int) -> int:
    return seed // PROGRAMS_PER_MODULE


@lru_cache(maxsize=16)
def after_passes(text: str, passes: str) -> str:
    return text if passes == AS_WRITTEN else tool("generator", "opt", f"-passes={passes}", "-S", text=text)


@dataclass(frozen=True)
class Bench:
    device: Device
    folder: Path
    kinds: Sequence[str]
    is_split: bool = False

    def generate(self, seed: int, kept: range | None = None) -> Program:
        return generate(seed, self.device.target.dialect, self.kinds, kept)

    def path(self, name: str | None, suffix: str) -> Path:
        """With no name, it is the running job's own file."""
        return self.folder / f"{name or threading.current_thread().name}{suffix}"

    def on_host(self, programs: Sequence[Program], passes: str = AS_WRITTEN) -> Output:
        source = self.path(None, "-host.ll")
        source.write_text(targets.host_module(self.device.target.dialect, programs))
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
        target, module = self.device.target, module_of(int(programs[0].name[1:]))
        text = after_passes(targets.device_module(target, programs), passes)
        self.device.write(source, module, targets.launches(target, programs), text)
        self.device.compile(self.pieces(source) if self.is_split else [source], module, binary)
        self.device.validate(binary)
        return self.device.run(binary, source)

    def failure(self, program: Program, passes: str, name: str | None = None) -> Failure | None:
        try:
            expected, found = self.on_host([program]), self.on_device([program], passes, name)
            if found == expected:
                return None
            if self.on_host([program], OPTIMISED) != expected:
                return Failure("host", "LLVM disagrees with itself")
        except Failure as failure:
            return failure
        return difference(expected[program.name], found[program.name])

    def reduce(self, seed: int, passes: str, failure: Failure) -> str:
        """Halves the results that count, while the failure stays."""
        form, passes = FORMS[passes], "function(adce)" if passes == AS_WRITTEN else passes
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
        name = f"{self.device.target.name}-{seed}-{form}"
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

    def verdicts(self, programs: Sequence[Program], expected: Output) -> Iterable[str]:
        verdicts = {p.name: "right" if p.name in expected else "host" for p in programs}
        for passes in FORMS:
            left = [p for p in programs if verdicts[p.name] == "right"]
            for program in self.differences(left, expected, passes) if left else []:
                failure = self.failure(program, passes) or Failure("wrong", "only in a module with others")
                verdicts[program.name] = failure.kind
                if failure.kind != "host":
                    print(self.reduce(int(program.name[1:]), passes, failure), flush=True)
        return verdicts.values()

    def cases(self, programs: Sequence[Program]) -> list[corpus.Case]:
        target = self.device.target
        launches, text = targets.launches(target, programs), targets.device_module(target, programs)
        return [corpus.Case(target.name, form, launches, after_passes(text, passes)) for passes, form in FORMS.items()]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="+", choices=targets.TARGETS)
    parser.add_argument("--work", type=Path, required=True, help="the folder for modules and reduced failures")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=10_000)
    parser.add_argument("--seconds", type=float, default=float("inf"), help="start no module after this long")
    parser.add_argument("--jobs", type=int, default=1, help="how many modules to judge at once")
    parser.add_argument("--flag", action="append", default=[], help="an option for llspv")
    parser.add_argument("--only", nargs="+", choices=KINDS, default=KINDS, help="the kinds of statement to use")
    parser.add_argument("--split", action="store_true", help="split each module in pieces, for llspv to link")
    parser.add_argument("--save", type=Path, help="a folder for the modules and their answers")
    options = parser.parse_args()
    chosen = [targets.TARGETS[name] for name in options.targets]
    if len({target.dialect for target in chosen}) > 1:
        parser.error("these targets run different programs")
    set_up_drivers()
    os.environ.setdefault("LLVM_DISABLE_SYMBOLIZATION", "1")  # lli crashes often, and its backtraces are slow
    options.work.mkdir(parents=True, exist_ok=True)
    flags = options.flag + ([] if options.save else device_flags(chosen[0], options.work))
    benches = [Bench(Device(target, flags), options.work, options.only, options.split) for target in chosen]

    deadline = time.monotonic() + options.seconds
    seeds = range(options.first, options.first + options.count)
    modules = [list(group) for _, group in groupby(seeds, module_of)]

    def judge_module(module: Sequence[int]) -> dict[str, Iterable[str]]:
        if time.monotonic() > deadline:
            return {}
        programs = [benches[0].generate(seed) for seed in module]
        expected = benches[0].expected(programs)
        if not options.save:
            return {bench.device.target.name: bench.verdicts(programs, expected) for bench in benches}
        if known := [p for p in programs if p.name in expected]:
            cases = [case for bench in benches for case in bench.cases(known)]
            corpus.save(options.save, corpus.Entry(module_of(module[0]), expected, cases))
        return {}

    verdicts: dict[str, Counter[str]] = defaultdict(Counter)
    with ThreadPoolExecutor(options.jobs, thread_name_prefix="job") as pool:
        for by_target in pool.map(judge_module, modules):
            for name, found in by_target.items():
                verdicts[name].update(found)
    return 0 if options.save else summarise(verdicts)


if __name__ == "__main__":
    sys.exit(main())
