#!/usr/bin/env python3
"""Compiles hashcat's kernels with clang and llspv, and validates each module.

It needs llspv, spirv-val and clang on the path. The bitcode of what fails is left in the work folder.
"""

from __future__ import annotations

import argparse
import re
import subprocess
import sys
from functools import cache
from pathlib import Path

# What hashcat 6.2 defines for a GPU with an Intel driver. The numbers of the last two lines are each hash's own.
DEFINITIONS = """
    KERNEL_STATIC INCLUDE_PATH=. XM2S(x)=#x M2S(x)=XM2S(x) LOCAL_MEM_TYPE=1 VENDOR_ID=8 DEVICE_TYPE=4 CUDA_ARCH=0
    VECT_SIZE=4 ATTACK_EXEC=11 ATTACK_KERN=0 ATTACK_MODE=0 KERN_TYPE=0
    DGST_R0=0 DGST_R1=1 DGST_R2=2 DGST_R3=3 DGST_ELEM=64 FIXED_LOCAL_SIZE=8 FIXED_LOCAL_SIZE_COMP=8 DESCRYPT_SALT=1
    SCRYPT_N=1024 SCRYPT_R=1 SCRYPT_P=1 SCRYPT_TMTO=1 SCRYPT_TMP_ELEM=8
"""

# Every kernel starts with these 2.5 MB, so they are precompiled. With static functions, clang emits only what is used.
COMMON_INCLUDE = re.compile(r"(?m)^#include .*inc_(vendor\.h|types\.h|platform\.cl|common\.cl).*")
COMMON_HEADER = """
#include "inc_vendor.h"
#undef DECLSPEC
#define DECLSPEC static
#include "inc_types.h"
#include "inc_platform.cl"
#include "inc_common.cl"
"""


@cache
def clang_command(sources: Path, work: Path, level: str, has_vectors: bool) -> list[str]:
    command = ["clang", "--target=spir64", "-x", "cl", "-cl-std=CL1.2", f"-O{level}", "-w", "-c", f"-I{sources}"]
    command += ["-Wno-incompatible-pointer-types", *(f"-D{definition}" for definition in DEFINITIONS.split())]
    header = work / f"common-O{level}-{'vectors' if has_vectors else 'scalars'}.h"
    header.write_text("#define NEW_SIMD_CODE\n" * has_vectors + COMMON_HEADER)
    subprocess.run([*command, "-Xclang", "-emit-pch", header, "-o", f"{header}.pch"], check=True)
    return [*command, "-include-pch", f"{header}.pch", "-emit-llvm"]


def find_fault(source: Path, level: str, bitcode: Path) -> str | None:
    text = source.read_text(encoding="latin-1")
    clang = clang_command(source.parent, bitcode.parent, level, "\n#define NEW_SIMD_CODE" in text)
    module = bitcode.with_suffix(".spv")
    for command in ([*clang, "-", "-o", bitcode], ["llspv", bitcode, "-o", module], ["spirv-val", module]):
        done = subprocess.run(command, input=COMMON_INCLUDE.sub("", text), capture_output=True, text=True, check=False)
        if done.returncode != 0:
            return f"{command[0]} gave {done.returncode}: {done.stderr[:400]}"
    return None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", type=Path, help="hashcat's folder OpenCL")
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument("--level", default="2", help="clang's optimisation level")
    parser.add_argument("--every", type=int, default=1, help="take one file in so many")
    parser.add_argument("--keep", action="store_true", help="keep the modules that pass too")
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)

    sources = sorted(file for file in options.sources.glob("*.cl") if not file.name.startswith("inc_"))
    chosen, valid = sources[:: options.every], 0
    for source in chosen:
        bitcode = options.work / f"{source.stem}-O{options.level}.bc"
        if fault := find_fault(source, options.level, bitcode):
            print(f"{source.name}: {fault}", flush=True)
            continue
        valid += 1
        if not options.keep:
            bitcode.unlink()
            bitcode.with_suffix(".spv").unlink()
    print(f"{valid} valid, of {len(chosen)} chosen from {len(sources)}")
    return int(not chosen or valid != len(chosen))


if __name__ == "__main__":
    sys.exit(main())
