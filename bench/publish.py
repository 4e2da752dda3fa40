#!/usr/bin/env python3
"""Puts the tables that run.py has kept into the docs, and draws the chart again.

A table's place is under a line `<!-- bench: PART -->`. A part that has not been run keeps its figures.
"""

import argparse
import re
from pathlib import Path

import chart
from setting import ROOT

TABLE = re.compile(r"^(<!-- bench: (\S+) -->\n)((?:\|.*\n)*)", re.MULTILINE)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the build that run.py was given")
    build: Path = parser.parse_args().build
    tables = {file.stem: file.read_text() for file in (build / "bench/tables").glob("*.md")}
    for page in sorted((ROOT / "docs").glob("*.md")):
        old = page.read_text()
        if (new := TABLE.sub(lambda place: place[1] + tables.get(place[2], place[3]), old)) != old:
            page.write_text(new)
            print(f"updated {page.relative_to(ROOT)}")
    if "peers" in tables:
        (ROOT / "docs/performance.svg").write_text(chart.draw(tables["peers"]))


if __name__ == "__main__":
    main()
