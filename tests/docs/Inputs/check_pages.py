#!/usr/bin/env python3
"""Runs the commands in Markdown pages, and checks their links and flags. tests/README.md says how to write a page.

Each page gets one shell, in a new folder that looks like a built checkout. It needs llspv on the path.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
BUILD = Path(shutil.which("llspv") or sys.exit("llspv is not on the path")).parent
FENCE = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
SOAK_SECTION = re.compile(r"^<!-- make soak -->$.*?(?=^##|\Z)", re.MULTILINE | re.DOTALL)
FILE_NAME = re.compile(r"(?:;|//|#) ([\w/-]+\.\w+)\n")
END = "@end of a command, with exit code"


@dataclass
class Command:
    text: str
    output: str = ""  # what the page shows; if empty, it may print anything


def significant_lines(text: str) -> list[str]:
    """Blank lines, indents and the numbers of unnamed values and blocks do not count."""
    return [re.sub(r"%\d+|^\d+:", "%N", line.strip()) for line in text.splitlines() if line.strip()]


def matches(shown: str, actual: str) -> bool:
    """A line of "..." stands for any lines, and "..." in a line for any text."""
    pattern = "".join(
        r"(?:.*\n)*?" if line == "..." else ".*".join(map(re.escape, line.split("..."))) + r"\n"
        for line in significant_lines(shown)
    )
    return bool(re.fullmatch(pattern, "".join(f"{line}\n" for line in significant_lines(actual))))


def anchors(page: Path) -> set[str]:
    headings = re.findall(r"^#+ (.*)", FENCE.sub("", page.read_text()), re.MULTILINE)
    return {re.sub(r"\]\(.*\)|[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def flags_of(command: str) -> set[str]:
    """The command is named as in the table: NATIVE, LLC or LLVM_SPIRV."""
    rows = re.findall(r'^[A-Z]+\(([^,]*), "([^"]*)"', (ROOT / "src/cli/flag.def").read_text(), re.MULTILINE)
    return {flag for commands, flag in rows if commands == "ALL" or command in commands}


def check_prose(page: Path, flags: dict[str, set[str]]) -> Iterator[str]:
    prose = FENCE.sub("", page.read_text())
    for link in re.findall(r"\]\((?!https:)([^)]+)\)", prose):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            yield f"the link '{link}' leads nowhere"
    for path in re.findall(r"`((?:src|tests|tools|examples|bench)/[\w/.-]*)`", prose):
        if not (ROOT / path).exists():
            yield f"there is no {path}"
    # A flag of another of the command's names counts only in a paragraph or a table that names that one.
    for paragraph in prose.split("\n\n"):
        names = [name for name in flags if name == "llspv" or name in paragraph or page.name == "compatibility.md"]
        for flag in re.findall(r"`--([\w-]+)", paragraph):
            if not any(flag in flags[name] for name in names):
                yield f"llspv has no flag '--{flag}'"
    for line in re.findall(r"^ {4}((?:\$|llspv|llc|llvm-spirv|clang|make|build/).*)", prose, re.MULTILINE):
        yield f"a command outside a fenced block is not run: {line}"


def commands_in(language: str, block: str) -> list[Command]:
    commands: list[Command] = []
    for line in block.replace("\\\n", "").splitlines():
        if language == "sh" or line.startswith("$ "):
            commands.append(Command(line.removeprefix("$ ")))
        else:
            commands[-1].output += line + "\n"
    return commands


def lay_out_checkout(folder: Path, tools: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    (folder / "build").mkdir(parents=True)
    links = {name: ROOT / name for name in ("examples", "src", "tests", "tools")}
    links |= {"build/llspv": BUILD / "llspv", "build/compat": BUILD / "compat", "build/test": BUILD}
    for name, target in {**links, "build/tools": tools}.items():
        (folder / name).symlink_to(target)


def check_blocks(page: Path, folder: Path, clang: Path, is_soak: bool) -> Iterator[str]:
    commands: list[Command] = []
    for language, block in FENCE.findall(page.read_text() if is_soak else SOAK_SECTION.sub("", page.read_text())):
        if language in ("sh", "console"):
            commands += commands_in(language, block)
        elif named := FILE_NAME.match(block):
            if "/" not in named[1]:
                (folder / named[1]).write_text(block)
            elif not matches(f"...\n{block[named.end() :]}\n...", (ROOT / named[1]).read_text()):
                yield f"{named[1]} does not hold what is quoted from it"
    commands += [Command(text) for text in re.findall(r"`(make [^`]+)`", page.read_text())]

    script = "".join(f'{command.text}\necho "{END} $?"\n' for command in commands)
    environment = os.environ | {"ROOT": str(ROOT), "BUILD": str(BUILD)}
    environment |= {"BASH_ENV": str(Path(__file__).with_name("stand_ins.bash"))}
    environment["PATH"] += f"{os.pathsep}{clang.parent}"
    shell = ["bash", "-o", "pipefail", "-c", f"unset BASH_ENV; exec 2>&1 </dev/null\n{script}"]
    printed = subprocess.run(shell, cwd=folder, env=environment, stdout=subprocess.PIPE, text=True, errors="replace")
    results = re.findall(rf"(?s)(.*?){END} (\d+)\n", printed.stdout)
    if len(results) != len(commands):
        yield f"its shell stopped early:\n{printed.stdout}"
    for command, (output, code) in zip(commands, results, strict=False):
        if (code != "0") != ("error: " in command.output):
            yield f"`{command.text}` gave exit code {code}\n{output}"
        elif command.output and not matches(command.output, output):
            yield f"`{command.text}` printed something else\n{output}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tools", type=Path, required=True, help="the conda environments")
    parser.add_argument("--clang", type=Path, required=True, help="clang-23")
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument("--soak", action="store_true", help="also run the sections that need the tools of `make soak`")
    parser.add_argument("pages", type=Path, nargs="+")
    options = parser.parse_args()

    flags = {"llspv": flags_of("NATIVE"), "llc": flags_of("LLC"), "llvm-spirv": flags_of("LLVM_SPIRV")}
    flags["clspv"] = flags_of("CLSPV")
    status = 0
    for page in (page.resolve() for page in options.pages):
        name = page.relative_to(ROOT)
        folder = options.work / name.with_suffix("")
        lay_out_checkout(folder, options.tools)
        for fault in [*check_prose(page, flags), *check_blocks(page, folder, options.clang, options.soak)]:
            print(f"{name}: {fault}")
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
