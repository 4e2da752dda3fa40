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


def texts(suffix: str) -> Iterator[tuple[str, str]]:
    """Each such file, and each such part of a file that split-file takes apart. This folder's come first."""
    for path in sorted(TESTS.rglob("*"), key=lambda path: (not path.is_relative_to(TESTS / "passes"), path)):
        if path.suffix not in (suffix, ".test") or path.parent.name in ("limits", "soak"):
            continue
        parts = re.split(r"(?m)^(?:;|//|#)--- (\S+)\n", path.read_text(errors="replace"))
        for name, text in zip(parts[1::2], parts[2::2], strict=True) if parts[1:] else [(path.name, parts[0])]:
            if name.endswith(suffix):
                yield f"{path.relative_to(TESTS)}:{name}", text


def forward_modules() -> Iterator[Module]:
    for name, text in texts(".ll"):
        stated = re.search(r"RUN: llspv --passes=\S+ (.*?)%s|FLAGS: (.*)", text)
        flags = (stated[1] or stated[2] or "").split() if stated else []
        flags += ["--ext=+all"] if name.startswith("extension") else []
        flags += ["-g"] if "DICompileUnit" in text else []
        is_shader = re.search(r'triple = ".*vulkan', text)
        yield Module(name, text.encode(), flags, "vulkan" if is_shader else "opencl")
        if name.startswith("passes") and not is_shader:
            yield Module(f"{name}, as a shader", text.encode(), [*flags, "--target=spirv-vulkan1.3-library"], "vulkan")


def modules() -> Iterator[Module]:
    """Those that compile, the way back from each kernel among them, and that from each module in assembly."""
    binaries = []
    for module in forward_modules():
        compiled = module.run()
        if not compiled.returncode:
            yield module
            binaries += [(module.name, compiled.stdout)] if module.pipeline == "opencl" else []
    for name, text in texts(".spvasm"):
        if name.startswith("reverse"):
            assembled = subprocess.run(
                ["spirv-as", "-", "-o", "-"], input=text.encode(), capture_output=True, check=False
            )
            binaries.append((name, assembled.stdout))
    for name, binary in binaries:
        back = Module(f"{name}, back", binary, ["--emit=ll", "--llvm-version=14"], "reverse")
        if not back.run().returncode:
            yield back
