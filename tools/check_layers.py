#!/usr/bin/env python3
"""Checks that includes in src/ point one way: a folder may use only itself and those before it."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

SOURCE = Path(__file__).resolve().parent.parent / "src"
LAYERS = "base gen spirv ir llvm pass legalize builtin debug extension opencl vulkan emit reverse report api".split()
# The command is a client of the public header, like any other program.
COMMAND_MAY_USE = ("cli/", "base/str.h")


def is_allowed(folder: str, header: str) -> bool:
    if header == "llspv.h":
        return folder in ("api", "cli")
    if folder == "cli":
        return header.startswith(COMMAND_MAY_USE)
    return folder in LAYERS and header.split("/")[0] in LAYERS[: LAYERS.index(folder) + 1]


def faults() -> Iterator[str]:
    for path in sorted(SOURCE.rglob("*.[ch]")):
        folder = path.relative_to(SOURCE).parts[0]
        for header in re.findall(r'^#include "(.*)"', path.read_text(encoding="utf-8"), re.MULTILINE):
            if not is_allowed(folder, header):
                yield f"{path.relative_to(SOURCE.parent)}: {folder}/ may not include {header}"


if __name__ == "__main__":
    sys.exit("\n".join(faults()) or 0)
