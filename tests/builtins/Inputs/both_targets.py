"""both_targets.py TABLES TEST [--all-types]: compiles every builtin as a kernel, as a shader and as a kernel on Vulkan.

Each call must give a valid module, unless a line of TEST says that it is refused:

    REFUSED in TARGET: CALLS => MESSAGE

CALLS must match the start of a call as this prints it, and MESSAGE a part of its error.
"""

from __future__ import annotations

import re
import subprocess
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from table_calls import ALL_TYPES, FEW_TYPES, KERNEL, KERNEL_ON_VULKAN, SHADER, Call, Target, every_call, module

BATCH = 100


def complaint(target: Target, calls: Sequence[Call]) -> str:
    """The compiler's or the validator's, if there is one."""
    text = module(target, [calls]).encode()
    compiled = subprocess.run(["llspv", "--ext=+all", "-", "-o", "-"], input=text, capture_output=True, check=False)
    if compiled.returncode:
        return ("" if compiled.returncode == 1 else "crashed: ") + compiled.stderr.decode().partition("\n")[0]
    command = ["spirv-val", *target.validator_flags, "-"]
    validated = subprocess.run(command, input=compiled.stdout, capture_output=True, check=False)
    return "invalid: " + validated.stderr.decode().partition("\n")[0] if validated.returncode else ""


def failures(target: Target, calls: Sequence[Call]) -> Iterator[str]:
    if not (found := complaint(target, calls)):
        return
    halves = [calls[: len(calls) // 2], calls[len(calls) // 2 :]] if len(calls) > 1 else []
    alone = [failure for half in halves for failure in failures(target, half)]
    yield from alone or [f"{' '.join(map(str, calls))}: {found}"]


def faults(target: Target, calls: Sequence[Call], test: str, tries_all: bool) -> Iterator[str]:
    for pattern, message in re.findall(rf"(?m)^REFUSED in {target.name}: (.*?) +=> (.*)", test):
        refused = [call for call in calls if re.match(pattern, str(call))]
        calls = [call for call in calls if not re.match(pattern, str(call))]
        if not refused:
            yield f"no call matches {pattern}"
        # A refusal takes a process of its own, so one for each name will usually do.
        for call in refused if tries_all else {call.name: call for call in refused}.values():
            if not re.match(rf"<stdin>:\d+:\d+: error: .*(?:{message})", found := complaint(target, [call])):
                yield f"{call}: {found or 'was not refused'}"
    for first in range(0, len(calls), BATCH):
        yield from failures(target, calls[first : first + BATCH])


def main() -> None:
    all_types = "--all-types" in sys.argv
    calls = every_call(Path(sys.argv[1]), ALL_TYPES if all_types else FEW_TYPES)
    count = 0
    for target in (KERNEL, SHADER, KERNEL_ON_VULKAN):
        for fault in faults(target, calls, Path(sys.argv[2]).read_text(), all_types):
            print(f"{target.name}: {fault}", flush=True)
            count += 1
    print(f"{len(calls)} calls, {count} faults")
    sys.exit(count != 0)


if __name__ == "__main__":
    main()
