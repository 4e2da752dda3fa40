"""every_builtin.py TABLES: each builtin that compiles with 8-, 16- or 64-bit integers also compiles without them.

--all-types tries more types.
"""

import re
import subprocess
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

sys.path.append(str(Path(__file__).parents[2] / "builtins/Inputs"))
from table_calls import ALL_TYPES, FEW_TYPES, KERNEL, SHADER, Call, Target, every_call, module

BATCH = 100
# These cannot be emulated on 64 bits, or do not compile at all.
REFUSED = re.compile(r"(.*([Aa]tom|interlocked).*long|.*(INTEL|intel_|GroupIMulKHR|work_group_\w+_mul))")
NOT_IN_SHADERS = re.compile(r"work_group_|__spirv_Group(?!NonUniform)\w+\(2|.*prefetch")


def complaint(target: Target, calls: Sequence[Call], *flags: str) -> str:
    text = module(target, [calls])
    if target is KERNEL:
        text = text.replace("spirv64", "spirv32").replace("i64 @_Z13get_global", "i32 @_Z13get_global")
        text = text.replace("trunc i64 %wide", "bitcast i32 %wide")
    command = ["llspv", "--ext=+all", *flags, "-", "-o", "-"]
    done = subprocess.run(command, input=text.encode(), capture_output=True, check=False)
    if flags and not done.returncode:
        command = ["spirv-val", *target.validator_flags, "-"]
        done = subprocess.run(command, input=done.stdout, capture_output=True, check=False)
    return done.stderr.decode().partition("\n")[0] or "crashed" if done.returncode else ""


def failures(target: Target, calls: Sequence[Call]) -> Iterator[str]:
    if not (found := complaint(target, calls, "--avoid-capability=" + "Int8,Int16," * (target is SHADER) + "Int64")):
        return
    if len(calls) > 1:
        yield from failures(target, calls[: len(calls) // 2])
        yield from failures(target, calls[len(calls) // 2 :])
    elif not complaint(target, calls):
        yield f"{target.name} {calls[0].name}: {found.split(': ', 3)[-1]}"


def main() -> None:
    every = every_call(Path(sys.argv[1]), ALL_TYPES if "--all-types" in sys.argv else FEW_TYPES)
    for target, types in ((KERNEL, r"long"), (SHADER, r"char|short|long")):
        calls = [call for call in every if re.search(rf"\(.*({types})|^convert_u?({types})", str(call))]
        calls = [
            c for c in calls if not REFUSED.match(str(c)) and not (target is SHADER and NOT_IN_SHADERS.match(str(c)))
        ]
        found = [line for i in range(0, len(calls), BATCH) for line in failures(target, calls[i : i + BATCH])]
        print(*found, f"{len(calls)} calls in a {target.name}, {len(found)} faults", sep="\n")
        if found or not calls:
            sys.exit(1)


main()
