#!/usr/bin/env python3
"""Runs Csmith's random C programs as kernels and as shaders, and compares their checksums with the host's.

It needs llspv, run-opencl, run-vulkan, SPIRV-Tools, clang and lli on the path. A program follows from its seed, which
also chooses clang's target and optimisation level. The host and both devices run the same IR. What fails is left in the
work folder, as SEED.c and SEED.ll.
"""

from __future__ import annotations

import argparse
import os
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count, islice
from pathlib import Path

HERE = Path(__file__).parent
PROGRAMS_PER_DRIVER_START = 10
TOOL_SECONDS = 600

MODERATE_SIZE = "--max-funcs 6 --max-array-len-per-dim 8"
SOURCE_BYTES = range(10_000, 125_000)  # a smaller program does next to nothing, and a larger one keeps the drivers busy
# The cost models find little in these programs that is worth vectorising.
VECTORISED = "-fno-unroll-loops -mllvm -force-vector-width={} -mllvm -slp-threshold=-10"
FRONT_ENDS = (
    "--target=spirv64 -O0",
    "--target=spirv64 -O1",
    "--target=spirv64 -O2",
    "--target=spirv64 -Os",
    "--target=x86_64-linux-gnu -O0",
    "--target=x86_64-linux-gnu -O2 -march=x86-64-v4 " + VECTORISED.format(8),
    "--target=x86_64-linux-gnu -O3 -march=x86-64-v3",
    "--target=aarch64-linux-gnu -O3 " + VECTORISED.format(4),
)

# These say nothing against llspv.
RECURSIVE, CUT_SHORT, UNROLLED = "recursive", "cut short by lavapipe", "unrolled wrongly by lavapipe"
ACCEPTED = {"right", RECURSIVE, CUT_SHORT, UNROLLED}


@dataclass(frozen=True)
class Target:
    name: str
    triple: str
    validator_flags: str
    runner: str
    launch: str


TARGETS = (
    Target("kernel", "spirv64", "", "run-opencl", "kernel=run inout:u32:0,0"),
    Target(
        "shader",
        "spirv1.6-unknown-vulkan1.3-compute",
        "--target-env vulkan1.3",
        "run-vulkan --no-validation",
        "entry=run 0=inout:u32:0,3",
    ),
)


@dataclass(frozen=True)
class Program:
    ir: Path
    checksum: str

    def module(self, target: Target) -> Path:
        return self.ir.with_suffix(f".{target.name}.spv")


def tool(*command: str | Path, text: str = "", folder: Path | None = None) -> subprocess.CompletedProcess[str]:
    try:
        return subprocess.run(
            command, input=text, cwd=folder, capture_output=True, text=True, timeout=TOOL_SECONDS, check=False
        )
    except subprocess.TimeoutExpired:
        return subprocess.CompletedProcess(command, -1, "", "timed out")


def generate(seed: int, csmith: Path, work: Path) -> Program | None:
    """Gives nothing if the program has the wrong size, or does not end on the host."""
    source, ir = work / f"{seed}.c", work / f"{seed}.ll"
    options = f"--seed {seed} --no-argc --concise {MODERATE_SIZE} -o {source.name}"
    tool(csmith / "bin/csmith", *options.split(), folder=work).check_returncode()
    if source.stat().st_size not in SOURCE_BYTES:
        source.unlink()
        return None
    flags = FRONT_ENDS[seed % len(FRONT_ENDS)] + " -ffreestanding -fbuiltin -fvisibility=hidden -w -S -emit-llvm -o -"
    compiled = tool("clang", *flags.split(), "-I", HERE, "-I", csmith / "include/csmith", source)
    compiled.check_returncode()
    # The entry points call `program` by the default convention, and the host has no other.
    text = re.sub(r"(?m)^(define .*)spir_func (.*@program\()", r"\1\2", compiled.stdout)
    ir.write_text(text)
    for_any_processor = re.sub(r'(?m)spir_func|"(target|tune)-(cpu|features)"="[^"]*"|^target .*', "", text)
    host = tool("lli", "--jit-kind=mcjit", "-O0", text=for_any_processor + (HERE / "host.ll").read_text())
    if host.returncode == 0:
        return Program(ir, host.stdout.strip())
    source.unlink()
    ir.unlink()
    return None


def compile_for(target: Target, program: Program, flags: Sequence[str]) -> str | None:
    """Gives a verdict if there is no valid module to run."""
    text = program.ir.read_text() + (HERE / f"{target.name}.ll").read_text()
    done = tool("llspv", "-", f"--target={target.triple}", *flags, "-o", program.module(target), text=text)
    if done.returncode != 0:
        if target.name == "shader" and "recursi" in done.stderr:
            return RECURSIVE
        return f"{'refused' if done.returncode == 1 else 'crash'}: {done.stderr}"
    done = tool("spirv-val", *target.validator_flags.split(), program.module(target))
    return f"invalid: {done.stderr}" if done.returncode != 0 else None


def run_on(target: Target, programs: Sequence[Program]) -> list[str]:
    """Gives each one's verdict. After a driver has died on one, it starts again for the rest."""
    if not programs:
        return []
    launches = [word for program in programs for word in (program.module(target), *target.launch.split())]
    done = tool(*target.runner.split(), *launches)
    results = re.findall(r"(?m)^run\[0\]: (\d+) (\d+)$", done.stdout)
    verdicts = [
        "right"
        if checksum == p.checksum
        else CUT_SHORT
        if rounds_left != "0"
        else f"wrong: {checksum}, not {p.checksum}"
        for p, (checksum, rounds_left) in zip(programs, results, strict=False)
    ]
    rest = programs[len(verdicts) :]
    if len(rest) == 1 and not verdicts:
        return [f"driver: exit {done.returncode} {done.stderr}"]
    return verdicts + run_on(target, rest[:1]) + run_on(target, rest[1:])


def is_right_without_unrolling(target: Target, program: Program) -> bool:
    """For the bug that differential/soak/lavapipe-wrapping-counter.spvasm shows."""
    module = program.module(target)
    original = module.read_bytes()
    text = re.sub(r"(OpLoopMerge \S+ \S+) .*", r"\1 DontUnroll", tool("spirv-dis", module).stdout)
    tool("spirv-as", *target.validator_flags.split(), "-", "-o", module, text=text).check_returncode()
    verdicts = run_on(target, [program])
    module.write_bytes(original)
    return verdicts == ["right"]


def judge(target: Target, programs: Sequence[Program], flags: Sequence[str]) -> dict[Program, str]:
    faults = {program: fault for program in programs if (fault := compile_for(target, program, flags))}
    valid = [program for program in programs if program not in faults]
    verdicts = dict(zip(valid, run_on(target, valid), strict=True))
    for program, verdict in verdicts.items():
        if target.name == "shader" and verdict.startswith("wrong") and is_right_without_unrolling(target, program):
            verdicts[program] = UNROLLED
    return faults | verdicts


def batches(programs: Iterator[Program]) -> Iterator[list[Program]]:
    while batch := list(islice(programs, PROGRAMS_PER_DRIVER_START)):
        yield batch


def tune_drivers() -> None:
    """Both then compile several times as fast."""
    os.environ.setdefault("CL_CONFIG_USE_VECTORIZER", "False")
    os.environ.setdefault("GALLIVM_PERF", "nopt")
    os.environ["LP_NATIVE_VECTOR_WIDTH"] = "128"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--csmith", type=Path, required=True, help="the folder with bin/csmith and include/csmith")
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=100, help="how many programs that end on the host")
    parser.add_argument("--flag", action="append", default=[], help="an option for llspv")
    parser.add_argument("--keep", action="store_true", help="keep and list the programs that pass too")
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    tune_drivers()

    programs = filter(None, (generate(seed, options.csmith, options.work) for seed in count(options.first)))
    totals = {target: Counter[str]() for target in TARGETS}
    for batch in batches(islice(programs, options.count)):
        kept = set()
        for target in TARGETS:
            for program, verdict in judge(target, batch, options.flag).items():
                totals[target][verdict.partition(":")[0]] += 1
                if options.keep or verdict not in ACCEPTED:
                    kept.add(program)
                    print(program.ir.name, program.checksum, target.name, *verdict.split()[:60], flush=True)
        for program in set(batch) - kept:
            for file in options.work.glob(f"{program.ir.stem}.*"):
                file.unlink()
    for target, total in totals.items():
        print(f"{total.total()} {target.name}s:", ", ".join(f"{n} {kind}" for kind, n in sorted(total.items())))
    return int(any(total.keys() - ACCEPTED or 2 * total["right"] < total.total() for total in totals.values()))


if __name__ == "__main__":
    sys.exit(main())
