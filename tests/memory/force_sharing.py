"""Prints a module of shaders so that its callees are shared rather than inlined.

Each internal function grows by some stores, and an entry point that is never run is too deep to inline.
"""

import re
import sys
from pathlib import Path

DEEP_LEVELS = 30
PADDING = 40  # instructions


def deep_entry_point(head: str) -> list[str]:
    lines = ["define internal void @deep0(ptr %p) { store volatile i32 0, ptr %p ret void }"]
    for i in range(DEEP_LEVELS):
        call = f"call void @deep{i}(ptr %p)"
        lines.append(f"define internal void @deep{i + 1}(ptr %p) {{ {call} {call} ret void }}")
    return [*lines, f"define {head} {{ %p = alloca i32 call void @deep{DEEP_LEVELS}(ptr %p) ret void }}"]


def main() -> None:
    stores = "  store volatile i32 0, ptr addrspace(10) @padding\n" * PADDING
    print(re.sub(r"(?m)^define internal .*\{\n", lambda head: head[0] + stores, Path(sys.argv[1]).read_text()))
    print("@padding = internal addrspace(10) global i32 0")
    print("\n".join(deep_entry_point('void @deep() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1"')))


if __name__ == "__main__":
    main()
