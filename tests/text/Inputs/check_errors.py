"""Compiles each "CASE:" line of a file as a module, and expects it to be refused with the message on the next line."""

import subprocess
import sys
from pathlib import Path


def main(compiler: str, table: str, *flags: str) -> int:
    lines = Path(table).read_text(encoding="utf-8").splitlines()
    cases = [
        (line.removeprefix("CASE: "), lines[n + 1].strip()) for n, line in enumerate(lines) if line[:6] == "CASE: "
    ]
    failures = 0
    for module, message in cases:
        command = [compiler, *flags, "-", "-o", "-"]
        ran = subprocess.run(
            command, input=module, capture_output=True, encoding="utf-8", errors="replace", check=False
        )
        if ran.returncode != 1 or message not in ran.stderr:
            print(f"{module}\n  expected: {message}\n  exit {ran.returncode}: {ran.stderr}")
            failures += 1
    return 1 if failures or not cases else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
