"""A folder of modules with their answers: one compressed JSON file for each module, in all its forms."""

from __future__ import annotations

import json
import lzma
from dataclasses import asdict, dataclass
from pathlib import Path

SUFFIX = ".json.xz"


@dataclass(frozen=True)
class Case:
    target: str
    form: str  # "written" or "optimised"
    launches: str  # a line for each program
    text: str


@dataclass(frozen=True)
class Entry:
    module: int
    expected: dict[str, str]  # each program's words
    cases: list[Case]


def save(folder: Path, entry: Entry) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / f"{entry.module:06}{SUFFIX}").write_bytes(lzma.compress(json.dumps(asdict(entry)).encode(), preset=1))


def load(path: Path) -> Entry:
    fields = json.loads(lzma.decompress(path.read_bytes()))
    return Entry(fields["module"], fields["expected"], [Case(**case) for case in fields["cases"]])


def files_in(path: Path) -> list[Path]:
    return sorted(path.glob(f"*{SUFFIX}")) if path.is_dir() else [path]
