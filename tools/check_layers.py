#!/usr/bin/env python3
"""Checks the includes in src/.

A folder may use only itself and the public headers of those before it. No files may include each other in a circle,
where a source file and the header of the same name count as one.
"""

import graphlib
import re
import sys
from collections.abc import Iterator
from fnmatch import fnmatch
from pathlib import Path

SOURCE = Path(__file__).resolve().parent.parent / "src"
# The layers from the lowest, each with its public headers.
LAYERS = {
    "base": "*",
    "gen": "*",
    "spirv": "admission.h block_layout.h device.h formats.h grammar.h operation.h requirements.h stage.h target.h",
    "ir": "*",
    "llvm": "handle_names.h lazy.h llvm.h reading.h",
    "pass": "alloca_instances.h constructor_list.h evaluate.h inline.h move_body.h passes.h peephole.h pipeline.h "
    "workgroup_initializers.h",
    "link": "link.h spirv_library.h",
    "check": "check.h",
    "legalize": "float_formula.h legality.h legalize.h library.h plain.h select.h soft_float.h",
    "builtin": "builtin.h mangle.h rows.h",
    "debug": "debug.h",
    "extension": "extension.h helpers.h loop_control.def",
    "opencl": "opencl.h pointees.h",
    "vulkan": "stages.h",
    "emit": "emit.h",
    "reverse": "reverse.h",
    "report": "report.h",
    "api": "",
}
# The command is a client of the public header, like any other program.
COMMAND_MAY_USE = ("cli/", "base/str.h")
# Each of these groups defines one structure, whose parts refer to each other, and so counts as one file.
CORES = {
    "base/context": "base/arena base/buffer base/vec",
    "ir/module": "ir/attribute ir/constant ir/metadata ir/type ir/value",
}
# The one include that may close a circle: a function learns which intrinsic it is when it gets its name.
BACK_REFERENCE = ("ir/module", "ir/intrinsic")


def is_allowed(folder: str, header: str) -> bool:
    if header == "llspv.h":
        return folder in ("api", "cli")
    if folder == "cli":
        return header.startswith(COMMAND_MAY_USE)
    owner, _, name = header.partition("/")
    order = list(LAYERS)
    if folder not in order or owner not in order[: order.index(folder) + 1]:
        return False
    return owner == folder or any(fnmatch(name, public) for public in LAYERS[owner].split())


def unit_of(name: str) -> str:
    stem = re.sub(r"\.[ch]$", "", name)
    return next((core for core, parts in CORES.items() if stem in parts.split()), stem)


def faults() -> Iterator[str]:
    uses: dict[str, set[str]] = {}
    for path in sorted(SOURCE.rglob("*.[ch]")):
        name = path.relative_to(SOURCE).as_posix()
        folder = name.partition("/")[0]
        headers = re.findall(r'^#include "(.*)"', path.read_text(encoding="utf-8"), re.MULTILINE)
        yield from (f"src/{name}: {folder}/ may not include {h}" for h in headers if not is_allowed(folder, h))
        uses.setdefault(unit_of(name), set()).update({unit_of(h) for h in headers} - {unit_of(name)})
    uses[BACK_REFERENCE[0]].discard(BACK_REFERENCE[1])
    while True:
        try:
            graphlib.TopologicalSorter({unit: sorted(used) for unit, used in uses.items()}).prepare()
            return
        except graphlib.CycleError as error:
            circle = error.args[1][::-1]
            yield "these include each other in a circle: " + " -> ".join(circle)
            uses[circle[0]].remove(circle[1])


if __name__ == "__main__":
    sys.exit("\n".join(faults()) or 0)
