"""Copies run-vulkan's output, but prints the records in printf's buffer as a host would. It takes the reflection."""

import json
import re
import struct
import sys
from pathlib import Path

CONVERSION = re.compile(r"%%|(%[-+ #.\d]*)(hh|h|ll|)([a-zA-Z])")


def text_of(entry: dict) -> str:
    return bytes.fromhex(entry["bytes"]).decode(errors="backslashreplace")


def convert(match: re.Match, arguments: list[bytes], formats: list[dict]) -> str:
    if match[0] == "%%":
        return "%"
    layout, length, letter = match.groups()
    data = arguments.pop(0)
    if letter in "feg":
        return (layout + letter) % struct.unpack("<f" if len(data) == 4 else "<d", data)
    number = int.from_bytes(data[: {"hh": 1, "h": 2, "": 4, "ll": 8}[length]], "little", signed=letter in "di")
    return (layout + letter) % (text_of(formats[number]) if letter == "s" else number)


def print_records(words: list[int], formats: list[dict]) -> None:
    data = b"".join(word.to_bytes(4, "little") for word in words[1 : 1 + words[0]])
    while data:
        entry, data = formats[int.from_bytes(data[:4], "little")], data[4:]
        if sum(entry["sizes"]) > len(data):
            print("(cut short)")
            return
        arguments = []
        for size in entry["sizes"]:
            arguments.append(data[:size])
            data = data[size:]
        print(CONVERSION.sub(lambda match, taken=arguments: convert(match, taken, formats), text_of(entry)), end="")


def main() -> None:
    buffers = {}
    for entry in json.loads(Path(sys.argv[1]).read_text())["entry_points"]:
        buffer = entry["kernel"]["printf"]
        buffers[f"{entry['name']}[{buffer['set']}.{buffer['binding']}]"] = buffer["formats"]
    for line in sys.stdin:
        name, _, words = line.partition(":")
        if name in buffers:
            print_records([int(word) for word in words.split()], buffers[name])
        else:
            print(line, end="")


main()
