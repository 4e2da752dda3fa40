#!/usr/bin/env python3
"""Compiles a set of inputs with llspv, and has a GPU's compiler build each: Intel's takes kernels, and AMD's shaders.

It needs llspv, build-pipeline, clang and opt on the path. What fails is left in the work folder.
"""

from __future__ import annotations

import argparse
import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
sys.path += [str(ROOT / "tests/differential/Inputs"), str(ROOT / "bench")]

import drivers  # noqa: E402
import program  # noqa: E402
import targets  # noqa: E402
from gpu_compilers import Failure, build_for_amd, build_for_intel, run  # noqa: E402

OPENCL, VULKAN = "spirv64-unknown-unknown", "spirv1.6-unknown-vulkan1.3-compute"

# Valid inputs that a compiler fails on.
KNOWN_FAILURES = {
    "blendop.bc": "Intel's crashes on one of its switches, also in LLVM's output",
    "opencl-variables.ll": "Intel's cannot link a variable's address in an initialiser, also in LLVM's output",
    "intel-1082.ll": "Intel's crashes on the reversed bits of a sign extension",
    "intel-1218.ll": "Intel's crashes on two nested selects of vectors with one condition",
    "intel-1283.ll": "Intel's crashes on the `or` of a vector of bools with itself",
    "intel-1302.ll": "Intel's crashes on two nested selects of vectors with one condition",
    "memory-unusual.ll": "RADV runs out of memory on loops that copy between two private arrays of 156 bytes",
}


def from_source(options: argparse.Namespace, source: Path, name: str, *flags: str) -> Path:
    bitcode = options.work / f"{name}.bc"
    if source.suffix == ".hlsl":
        clang = [options.tools / "clang23/bin/clang-23", f"--target={VULKAN}", f"-I{ROOT / 'examples'}"]
    else:
        clang = ["clang", f"--target={OPENCL}", "-cl-std=CL1.2", f"-I{source.parent}"]
    run(*clang, *flags, "-w", "-O2", "-c", "-emit-llvm", source, "-o", bitcode)
    return bitcode


def darktable(options: argparse.Namespace) -> Iterator[Path]:
    kernels = options.tools / "darktable/usr/share/darktable/kernels"
    for name in re.findall(r"^(\S+)\.cl\s", (kernels / "programs.conf").read_text(), re.MULTILINE):
        yield from_source(options, kernels / f"{name}.cl", name)


def own(options: argparse.Namespace) -> Iterator[Path]:
    """The examples, the benchmark's programs, and each test's IR that runs on a driver with llspv's defaults."""
    suffix, runner = (".cl", "run-opencl") if options.vendor == "intel" else (".hlsl", "run-vulkan")
    for source in sorted((ROOT / "examples").rglob(f"*{suffix}")):
        yield from_source(options, source, source.stem)
    source = ROOT / "bench/programs" / ("kernel.cl" if options.vendor == "intel" else "shader.hlsl")
    for name in drivers.PROGRAMS:
        yield from_source(options, source, name, f"-DWORK={name}", f"-DSIZE={drivers.SIZE}")
    for test in sorted((ROOT / "tests").rglob("*.ll")):
        text = test.read_text(errors="replace")
        if re.search(rf"(?s)RUN: llspv %s -o (%t\S*)\s.*\b{runner} \1", text):
            copy = options.work / f"{test.parent.name}-{test.name}"
            copy.write_text(text)
            yield copy


def generated(options: argparse.Namespace) -> Iterator[Path]:
    """The differential tests' programs. Every other one is optimised.

    Intel's compiler crashes on a call that returns an array, and on a switch with two edges to one phi. So its
    programs are given neither calls nor switches.
    """
    target = targets.OPENCL if options.vendor == "intel" else targets.VULKAN
    for seed in range(options.first, options.first + options.count):
        source = options.work / f"{options.vendor}-{seed}.ll"
        text = targets.device_module(target, [program.generate(seed, target.dialect)])
        passes = "default<O2>" if seed % 2 else "verify"
        if options.vendor == "intel":
            text, passes = (
                text.replace(" noinline ", " alwaysinline "),
                f"{passes},always-inline,function(lower-switch)",
            )
        source.write_text(text)
        run("opt", f"-passes={passes}", "-S", source, "-o", source)
        yield source


def main() -> int:
    sets = {inputs.__name__: inputs for inputs in (darktable, own, generated)}
    builders = {"intel": build_for_intel, "amd": build_for_amd}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("vendor", choices=builders)
    parser.add_argument("inputs", choices=sets)
    parser.add_argument("--tools", type=Path, required=True, help="the folder that install-test-tools filled")
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument("--first", type=int, default=0, help="the first seed of the generated programs")
    parser.add_argument("--count", type=int, default=20)
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)

    sizes, failures = [], 0
    for source in sets[options.inputs](options):
        if source.name in KNOWN_FAILURES:
            print(f"{source.name} is left out: {KNOWN_FAILURES[source.name]}")
            continue
        module = source.with_suffix(".spv")
        try:
            run("llspv", source, "-o", module)
            [built] = builders[options.vendor](options.tools, [module])
            if isinstance(built, Failure):
                raise built
            sizes.append(sum(code.instructions for code in built.values()))
        except Failure as failure:
            failures += 1
            print(f"{source.name}: {failure}", flush=True)
            continue
        for file in options.work.glob(f"{source.stem}.*"):
            file.unlink()
    print(f"{len(sizes)} of {len(sizes) + failures} modules built, to {sum(sizes):,} instructions")
    return int(failures > 0 or not sizes)


if __name__ == "__main__":
    sys.exit(main())
