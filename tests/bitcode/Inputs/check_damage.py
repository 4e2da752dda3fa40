"""Builds a bitcode file from each "CASE:" line of a table, and expects the message on the line that follows it.

A case is a list of these, where a NAME is a constant of src/llvm/bitcode/codes.h or a number:

    NAME{ ... }     a block
    NAME(1 2 3)     a record and its fields
    5:3             a number in so many bits; 5:v4 is one in chunks of 4 bits
    $name           the text of an earlier line "LET name = ..."
"""

import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

CODES = Path(__file__).resolve().parents[3] / "src/llvm/bitcode/codes.h"
NAMES = dict(re.findall(r"(\w+) = (\d+),", CODES.read_text(encoding="utf-8")))
END_BLOCK, START_BLOCK, PLAIN_RECORD = 0, 1, 3
ENTRY_WIDTH = 4


def number(word: str) -> int:
    return int(NAMES.get(word, word), 0)


def fixed(value: int, width: int) -> str:
    """Bits are text here, in the order of the stream."""
    return f"{value:0{width}b}"[::-1]


def chunks(value: int, width: int) -> str:
    more, low = divmod(value, 1 << width - 1)
    return fixed(low, width - 1) + ("1" + chunks(more, width) if more else "0")


def aligned(bits: str) -> str:
    return bits + "0" * (-len(bits) % 32)


def entries(tokens: Iterator[str], entry_width: int) -> str:
    bits = ""
    for token in tokens:
        if token == "}":
            break
        if token.endswith("{"):
            contents = aligned(entries(tokens, ENTRY_WIDTH) + fixed(END_BLOCK, ENTRY_WIDTH))
            bits += fixed(START_BLOCK, entry_width) + chunks(number(token[:-1]), 8) + chunks(ENTRY_WIDTH, 4)
            bits = aligned(bits) + fixed(len(contents) // 32, 32) + contents
        elif token.endswith(")"):
            code, *fields = map(number, re.findall(r"\w+", token))
            bits += fixed(PLAIN_RECORD, entry_width) + "".join(chunks(n, 6) for n in (code, len(fields), *fields))
        else:
            value, width = token.split(":")
            bits += chunks(number(value), int(width[1:])) if width[0] == "v" else fixed(number(value), int(width))
    return bits


def bitcode(case: str) -> bytes:
    bits = aligned(entries(iter(re.findall(r"\w+\(.*?\)|\S+", case)), 2))
    return b"BC\xc0\xde" + int(bits[::-1], 2).to_bytes(len(bits) // 8, "little")


def main(compiler: str, table: str) -> int:
    lines = Path(table).read_text(encoding="utf-8").splitlines()
    texts: dict[str, str] = {}
    cases = failures = 0
    for n, written in enumerate(lines):
        line = re.sub(r"\$(\w+)", lambda name: texts[name[1]], written)
        if let := re.fullmatch(r"LET (\w+) = (.*)", line):
            texts[let[1]] = let[2]
        elif line.startswith("CASE: "):
            cases += 1
            command = [compiler, "--emit=ll", "-", "-o", "-"]
            ran = subprocess.run(command, input=bitcode(line[6:]), capture_output=True, check=False)
            if ran.returncode != 1 or lines[n + 1].strip() not in ran.stderr.decode():
                print(f"{written}\n  expected:{lines[n + 1]}\n  exit {ran.returncode}: {ran.stderr.decode()}")
                failures += 1
    return 1 if failures or not cases else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
