"""What the parts of the benchmark share: the folders, the peers' commands, and the real inputs."""

import hashlib
import re
import shutil
import subprocess
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from measure import LIMITS, Command

ROOT = Path(__file__).resolve().parent.parent
OPENCL = "spirv64-unknown-unknown"
VULKAN = "spirv1.6-unknown-vulkan1.3-compute"

Lines = Iterator[str]


@dataclass(frozen=True)
class Bench:
    llspv: Path
    runners: Path  # the folder of the tests' programs that call drivers
    tools: Path
    work: Path
    turns: int | None = None  # in place of each part's own number

    @property
    def output(self) -> Path:
        return self.work / "output"


def run(*command: str | Path, folder: Path | None = None) -> None:
    subprocess.run(command, check=True, cwd=folder)


def row(*cells: object) -> str:
    return f"| {' | '.join(map(str, cells))} |"


def heading(*titles: str) -> Lines:
    yield row(*titles)
    yield "|---" * len(titles) + "|"


def compile_kernel(source: Path, bitcode: Path, flags: Sequence[str] = ("-O2",)) -> Path:
    """LLVM 19's bitcode, which every peer reads. Two of them refuse what the SLP vectoriser makes."""
    if not bitcode.exists():
        fixed = ["-fno-slp-vectorize", "-w", "-cl-std=CL1.2", "-c", "-emit-llvm"]
        run("clang-19", f"--target={OPENCL}", *flags, *fixed, f"-I{source.parent}", source, "-o", bitcode)
    return bitcode


def darktable(bench: Bench, level: str = "O2") -> list[Path]:
    """The OpenCL programs of Debian's darktable, an image editor.

    At -O0 nothing is inlined, and by C99's rules an `inline` function would then have no body.
    """
    kernels, folder = bench.tools / "darktable/usr/share/darktable/kernels", bench.work / f"darktable-{level}"
    flags = ["-O0", "-fgnu89-inline", "-Xclang", "-disable-O0-optnone"] if level == "O0" else [f"-{level}"]
    folder.mkdir(exist_ok=True)
    names = re.findall(r"^(\S+)\.cl\s", (kernels / "programs.conf").read_text(), re.MULTILINE)
    return [compile_kernel(kernels / f"{name}.cl", folder / f"{name}.bc", flags) for name in names]


def link(parts: list[Path], linked: Path) -> Path:
    """Joins the modules. Their own symbols get a suffix, since several define the same."""
    if linked.exists():
        return linked
    copies = [linked.with_suffix(f".{i}.ll") for i in range(len(parts))]
    for i, (part, copy) in enumerate(zip(parts, copies, strict=True)):
        text = subprocess.check_output(["llvm-dis-19", part, "-o", "-"], text=True)
        own = "|".join(map(re.escape, re.findall(r"^(?:define [^@]*)?@([\w.]+)", text, re.MULTILINE)))
        copy.write_text(re.sub(rf"@({own})(?![\w.])", rf"@\1_{i}", text))
    run("llvm-link-19", *copies, "-o", linked)
    for copy in copies:
        copy.unlink()
    return linked


def peers(bench: Bench, source: Path, triple: str, level: str = "-O0") -> dict[str, Command]:
    """Those that are installed. Each writes bench.output. They are fastest at -O0, and -O2 is llc's default."""
    translator, out = bench.tools / "translator/bin/llvm-spirv-19", bench.output
    clang: Command = [bench.tools / "clang23/bin/clang-23", "-cc1", "-triple", triple, "-disable-llvm-passes"]
    commands: dict[str, Command] = {
        "llc 22": ["llc-22", level, f"-mtriple={triple}", "-filetype=obj", source, "-o", out],
        "LLVM 23": [*clang, level, "-emit-obj", "-x", "ir", source, "-o", out],
    }
    if source.suffix == ".bc" and triple == OPENCL:
        commands["llvm-spirv 19"] = [translator, source, "-o", out]
    if source.suffix == ".spv":
        commands = {"llvm-spirv 19": [translator, "-r", source, "-o", out]}
    return {peer: command for peer, command in commands.items() if shutil.which(command[0])}


def peer_modules(bench: Bench, source: Path, triple: str) -> dict[str, Path]:
    """The valid modules that the peers make of it, at each level. They are kept, by the source's contents."""
    folder = bench.work / "peers" / digest(source)
    commands = {
        f"{peer} {level}" if level in command else peer: command
        for level in ("-O0", "-O2")
        for peer, command in peers(bench, source, triple, level).items()
    }
    validator: Command = [bench.tools / "spirv/bin/spirv-val", bench.output]
    if triple == VULKAN:
        validator = [*validator, "--target-env", "vulkan1.3", "--scalar-block-layout"]
    folder.mkdir(parents=True, exist_ok=True)
    modules = {peer: folder / f"{peer.replace(' ', '-')}.spv" for peer in commands}
    for peer, module in modules.items():
        if not module.exists():
            steps = ([*LIMITS, *commands[peer]], validator)
            fails = any(subprocess.run(step, capture_output=True).returncode for step in steps)
            module.write_bytes(b"" if fails else bench.output.read_bytes())
    return {peer: module for peer, module in modules.items() if module.stat().st_size}


def digest(file: Path) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest()[:24]
