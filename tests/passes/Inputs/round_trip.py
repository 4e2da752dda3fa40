"""Checks that the IR after each pass parses, and prints as the same text."""

import difflib

from corpus import llspv, modules

seen = set()
for module in modules():
    for name, text in module.stages():
        if text in seen:
            continue
        seen.add(text)
        again = llspv(text, "--passes=none")
        if again.stdout != text:
            lines = (x.decode(errors="replace").splitlines() for x in (text, again.stdout))
            why = again.stderr.decode(errors="replace").splitlines() or list(difflib.unified_diff(*lines, n=0))[3:]
            print(f"{module.name} after {name}:", *why[:3], sep="\n  ")
            break
print(f"read back {len(seen)} texts")
