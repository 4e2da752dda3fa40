"""Writes one kernel in the ways that editors save it, and modules that are nested too deeply."""

import sys
from pathlib import Path

KERNEL = """; A comment.
target triple = "spirv64-unknown-unknown"
define spir_kernel void @"größe"(ptr addrspace(1) %out) {
  store <2 x i32> <i32 1, i32 2>, ptr addrspace(1) %out ; Another.
  ret void
}
"""
DEPTH = 10_000
FILES = {
    "plain": KERNEL,
    "crlf": KERNEL.replace("\n", "\r\n"),
    "cr": KERNEL.replace("\n", "\r"),
    "marked": "\ufeff" + KERNEL,
    "unended": KERNEL.rstrip(),
    "tabs": KERNEL.replace(" ", "\t"),
    "types": "@a = external global " + "{" * DEPTH,
    "constants": "@a = global i8 " + "add (i8 " * DEPTH,
    "metadata": "!0 = " + "!{" * DEPTH,
}

folder = Path(sys.argv[1])
folder.mkdir(parents=True)
for name, text in FILES.items():
    (folder / f"{name}.ll").write_bytes(text.encode())
