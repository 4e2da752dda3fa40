"""The project's own test inputs, as modules for tests that try every pass on each."""

import re
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

TESTS = Path(__file__).resolve().parents[2]


@dataclass
class Module:
    name: str
    data: bytes
    flags: list[str]
    pipeline: str  # opencl, vulkan or reverse

    def run(self, *flags: str) -> subprocess.CompletedProcess[bytes]:
        return llspv(self.data, *self.flags, *flags)

    def stages(self) -> list[tuple[str, bytes]]:
        """Each pass's name, and the IR after it."""
        printed = re.sub(rb"(?m)^<stdin>: warning: .*\n", b"", self.run("--print-after=all").stderr)
        parts = re.split(rb"(?m)^; after (\S+)\n", printed)
        return [(name.decode(), text) for name, text in zip(parts[1::2], parts[2::2], strict=True)]


def llspv(data: bytes, *flags: str) -> subprocess.CompletedProcess[bytes]:
    return subprocess.run(["llspv", "-", "-o", "-", *flags], input=data, capture_output=True, check=False)


def texts() -> Iterator[tuple[str, str]]:
    """Each .ll file, and each such part of a file that split-file takes apart."""
    for path in sorted(TESTS.rglob("*")):
        if path.suffix not in (".ll", ".test") or "limits" in path.parts:
            continue
        parts = re.split(r"(?m)^(?:;|//|#)--- (\S+)\n", path.read_text(errors="replace"))
        for name, text in zip(parts[1::2], parts[2::2], strict=True) if parts[1:] else [(path.name, parts[0])]:
            if name.endswith(".ll"):
                yield f"{path.relative_to(TESTS)}:{name}", text


def modules() -> Iterator[Module]:
    """Those that compile, and for each kernel the way back."""
    for name, text in texts():
        flags = ["--ext=+all"] if name.startswith("extension") else []
        flags += ["-g"] if "DICompileUnit" in text else []
        is_shader = re.search(r'triple = ".*vulkan', text)
        module = Module(name, text.encode(), flags, "vulkan" if is_shader else "opencl")
        compiled = module.run()
        if compiled.returncode:
            continue
        yield module
        back = Module(f"{name}, back", compiled.stdout, ["--emit=ll", "--llvm-version=14"], "reverse")
        if not is_shader and not back.run().returncode:
            yield back
