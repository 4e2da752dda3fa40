#!/usr/bin/env python3
"""Compares the run time of SYCL kernels, as llspv and as Intel's own translator write them.

One object file is linked with each. The two programs take turns on one thread. Each kernel keeps its least CPU time.
"""

import argparse
import math
import os
import subprocess
import tempfile
from pathlib import Path

SOURCE = Path(__file__).parent / "programs/sycl.cpp"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="a build of llspv")
    parser.add_argument("tools", type=Path, help="the conda environments, with those of `make soak`")
    parser.add_argument("--turns", type=int, default=7)
    options = parser.parse_args()
    icpx = [options.tools / "sycl/bin/icpx", "-fsycl", "-O2"]
    environment = os.environ | {
        "OCL_ICD_VENDORS": str(options.tools / "intel/etc/OpenCL/vendors"),
        "LD_LIBRARY_PATH": str(options.tools / "sycl/lib"),
        "DPCPP_CPU_NUM_CUS": "1",
    }
    linkers = {"llspv": ["-B", options.build / "compat"], "own": []}
    times: dict[str, dict[str, float]] = {}
    sums: dict[str, float] = {}
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        subprocess.run([*icpx, "-c", SOURCE, "-o", work / "sycl.o"], check=True)
        for name, flags in linkers.items():
            subprocess.run([*icpx, *flags, work / "sycl.o", "-o", work / name], check=True)
        for name in [*linkers] * options.turns:
            for line in subprocess.check_output(work / name, env=environment, text=True).splitlines():
                kernel, time, total = line.split()
                if not math.isclose(sums.setdefault(kernel, float(total)), float(total), rel_tol=1e-3):
                    raise SystemExit(f"{kernel} gives {total}, and also {sums[kernel]}")
                least = times.setdefault(kernel, dict.fromkeys(linkers, math.inf))
                least[name] = min(least[name], float(time))
    print("| Kernel | llspv, ms | Its own translator, ms | Ratio |\n|---|---|---|---|")
    for kernel, least in times.items():
        print(f"| {kernel} | {least['llspv']:.1f} | {least['own']:.1f} | {least['llspv'] / least['own']:.2f} |")


if __name__ == "__main__":
    main()
