#!/usr/bin/env python3
"""Runs the benchmark, or some of its parts. Each part prints a table, and keeps it in BUILD/bench/tables."""

import argparse
import os
import sys
import time
from collections.abc import Callable
from pathlib import Path

import compile_time
import drivers
import gpu
import maths
from setting import Bench, Lines

PARTS: dict[str, Callable[[Bench], Lines]] = {
    "peers": compile_time.beside_peers,
    "in-process": compile_time.in_process,
    "linking": compile_time.linking,
    "optimising": compile_time.optimising,
    "targets": compile_time.targets,
    "growth": compile_time.growth,
    "drivers": drivers.beside_peers,
    "vulkan-kernels": drivers.kernels_beside_shaders,
    "gpu": gpu.beside_peers,
    "gpu-worst": gpu.worst_kernels,
    "maths": maths.beside_libclc,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the optimised build's folder")
    parser.add_argument("tools", type=Path, help="the folder that install-test-tools filled")
    parser.add_argument("parts", nargs="*", metavar="part", help=f"one of {', '.join(PARTS)}; all by default")
    parser.add_argument("--test-build", type=Path, help="the build that has the tests' runners; BUILD/test by default")
    parser.add_argument("--turns", type=int, help="in place of each part's own number")
    options = parser.parse_intermixed_args()
    if unknown := set(options.parts) - PARTS.keys():
        parser.error(f"no such part: {', '.join(sorted(unknown))}")
    build = options.build.resolve()
    runners = (options.test_build or build / "test").resolve() / "tests/bin"
    bench = Bench(build / "llspv", runners, options.tools.resolve(), build / "bench", options.turns)
    os.environ["PATH"] = os.pathsep.join([str(build), str(runners), os.environ["PATH"]])  # for gpu_compilers.py
    tables = bench.work / "tables"
    tables.mkdir(parents=True, exist_ok=True)
    for name in options.parts or PARTS:
        start, table = time.monotonic(), ""
        for line in PARTS[name](bench):
            print(line, flush=True)
            table += f"{line}\n"
        (tables / f"{name}.md").write_text(table)
        print(f"{name} took {time.monotonic() - start:.0f} s\n", file=sys.stderr)


if __name__ == "__main__":
    main()
