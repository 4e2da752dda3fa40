#!/usr/bin/env python3
"""Prints llspv's time and memory beside its peers', how they grow, its speed in process, and the drivers' work."""

import argparse
import math
import re
import shutil
import subprocess
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import drivers
import maths
import shapes
from measure import Command, Cost, measure

ROOT = Path(__file__).resolve().parent.parent
OPENCL = "spirv64-unknown-unknown"
VULKAN = "spirv1.6-unknown-vulkan1.3-compute"


@dataclass(frozen=True)
class Bench:
    build: Path
    tools: Path
    work: Path

    @property
    def output(self) -> Path:
        return self.work / "output"


def run(*command: str | Path, folder: Path | None = None) -> None:
    subprocess.run(command, check=True, cwd=folder)


def compile_kernel(source: Path, bitcode: Path) -> Path:
    """LLVM 19's bitcode, which every peer reads. Two of them refuse what the SLP vectoriser makes."""
    if not bitcode.exists():
        flags = ["-O2", "-fno-slp-vectorize", "-w", "-cl-std=CL1.2", "-c", "-emit-llvm"]
        run("clang-19", f"--target={OPENCL}", *flags, f"-I{source.parent}", source, "-o", bitcode)
    return bitcode


def darktable(work: Path) -> list[Path]:
    """The OpenCL programs of Debian's darktable, an image editor."""
    kernels = work / "darktable/usr/share/darktable/kernels"
    if not kernels.exists():
        run("apt-get", "download", "-qq", "darktable", folder=work)
        run("dpkg-deb", "--extract", next(work.glob("darktable_*.deb")), work / "darktable")
    names = re.findall(r"^(\S+)\.cl\s", (kernels / "programs.conf").read_text(), re.MULTILINE)
    return [compile_kernel(kernels / f"{name}.cl", work / f"{name}.bc") for name in names]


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
    return linked


def generated(work: Path, make: Callable[[int, bool], shapes.Shape], size: int, is_vulkan: bool) -> Path:
    path = work / f"{make.__name__}-{size}-{'vulkan' if is_vulkan else 'opencl'}.ll"
    path.write_text(shapes.module(make(size, is_vulkan), is_vulkan))
    return path


def peers(bench: Bench, source: Path, triple: str) -> dict[str, Command]:
    translator, out = bench.tools / "translator/bin/llvm-spirv-19", bench.output
    if source.suffix == ".spv":
        return {"llvm-spirv 19": [translator, "-r", source, "-o", out]}
    clang: Command = [
        bench.tools / "clang23/bin/clang-23",
        "-cc1",
        "-triple",
        triple,
        "-emit-obj",
        "-disable-llvm-passes",
    ]
    commands: dict[str, Command] = {
        "llc 22": ["llc-22", "-O0", f"-mtriple={triple}", "-filetype=obj", source, "-o", out],
        "LLVM 23": [*clang, "-x", "ir", source, "-o", out],
    }
    if source.suffix == ".bc" and triple == OPENCL:
        commands["llvm-spirv 19"] = [translator, source, "-o", out]
    return commands


def total(measured: Sequence[Cost | None]) -> Cost | None:
    costs = [cost for cost in measured if cost]
    if len(costs) < len(measured):
        return None
    return Cost(sum(cost.milliseconds for cost in costs), max(cost.mebibytes for cost in costs))


def compare(bench: Bench, name: str, sources: list[Path], triple: str = OPENCL) -> None:
    form = "--emit=bc" if sources[0].suffix == ".spv" else "--emit=spv"
    installed = [peer for peer, command in peers(bench, sources[0], triple).items() if shutil.which(command[0])]

    def measure_all(source: Path) -> list[Cost | None]:
        commands = [command for peer, command in peers(bench, source, triple).items() if peer in installed]
        return measure([[bench.build / "llspv", form, source, "-o", bench.output], *commands])

    ours, *others = map(total, zip(*map(measure_all, sources), strict=True))
    theirs = {peer: cost for peer, cost in zip(installed, others, strict=True) if cost}
    if not ours or not theirs:
        print(f"| {name} | {'no peer compiles it' if ours else 'FAILED'} |")
        return
    fastest = min(theirs, key=lambda peer: theirs[peer].milliseconds)
    time, memory = theirs[fastest].milliseconds, min(cost.mebibytes for cost in theirs.values())
    print(
        f"| {name} | {ours.milliseconds:.1f} | {time:.0f} ({fastest}) | {ours.milliseconds / time:.3f} "
        f"| {ours.mebibytes:.1f} | {memory:.0f} | {ours.mebibytes / memory:.3f} |"
    )


def print_peers(bench: Bench) -> None:
    programs = darktable(bench.work)
    large = link(programs, bench.work / "large.bc")
    run("llvm-dis-19", large, "-o", large.with_suffix(".ll"))
    run(bench.build / "llspv", large, "-o", large.with_suffix(".spv"))
    shader = generated(bench.work, shapes.blocks, 700, True)
    print("| Input | CPU ms | Fastest peer | Ratio | Peak MiB | Leanest peer | Ratio |\n|---|---|---|---|---|---|---|")
    compare(bench, "A small kernel", [compile_kernel(ROOT / "examples/opencl/squares.cl", bench.work / "squares.bc")])
    compare(bench, f"darktable's {len(programs)} files", programs)
    compare(bench, "The same in one module", [large])
    compare(bench, "That as text", [large.with_suffix(".ll")])
    compare(bench, "That from SPIR-V to bitcode", [large.with_suffix(".spv")])
    compare(bench, "A shader of 2,100 blocks", [shader], VULKAN)


def libclc(work: Path) -> Path:
    """The folder of Debian's libclc 15, which has the library both as bitcode and as SPIR-V."""
    folder = work / "libclc/usr/lib/clc"
    if not folder.exists():
        run("apt-get", "download", "-qq", "libclc-15", folder=work)
        run("dpkg-deb", "--extract", next(work.glob("libclc-15_*.deb")), work / "libclc")
    return folder


def print_linking(bench: Bench) -> None:
    """llvm-link cannot read SPIR-V, so the peers get that library as bitcode, made beforehand."""
    translator, folder = bench.tools / "translator/bin/llvm-spirv-19", libclc(bench.work)
    kernel = compile_kernel(ROOT / "bench/programs/maths.cl", bench.work / "maths.bc")
    linked, spirv, raised = bench.work / "linked.bc", folder / "spirv64-mesa3d-.spv", bench.work / "libclc.bc"
    run(translator, "-r", spirv, "-o", raised)
    print("| libclc as a library | CPU ms | `llvm-link` | `llvm-spirv` | Ratio |\n|---|---|---|---|---|")
    for name, ours, theirs in (
        ("Bitcode for SPIR-V", raised, raised),
        ("Bitcode for NVPTX", folder / "nvptx64--.bc", folder / "nvptx64--.bc"),
        ("SPIR-V", spirv, raised),
    ):
        own, link_step, translation = measure(
            [
                [bench.build / "llspv", kernel, f"--library={ours}", "-o", bench.output],
                ["llvm-link-19", "--only-needed", kernel, theirs, "-o", linked],
                [translator, linked, "-o", bench.output],
            ]
        )
        if not own or not link_step or not translation:
            print(f"| {name} | FAILED |")
            continue
        first, second = link_step.milliseconds, translation.milliseconds
        print(
            f"| {name}, {ours.stat().st_size / 1e6:.1f} MB | {own.milliseconds:.1f} | {first:.0f} | {second:.0f} "
            f"| {own.milliseconds / (first + second):.3f} |"
        )


def growth(bench: Bench, make: Callable[[int, bool], shapes.Shape], size: int, is_vulkan: bool) -> str:
    sources = [generated(bench.work, make, n, is_vulkan) for n in (size, 10 * size)]
    small, large = measure([[bench.build / "llspv", "-g", source, "-o", bench.output] for source in sources])
    if not small or not large:
        return "FAILED"
    return f"{large.milliseconds / small.milliseconds:.1f}, {large.mebibytes / small.mebibytes:.1f}"


def print_growth(bench: Bench) -> None:
    print("| Ten times the | From | OpenCL: time, memory | Vulkan: time, memory |\n|---|---|---|---|")
    for make, size in shapes.SHAPES:
        kernel, shader = (growth(bench, make, size, is_vulkan) for is_vulkan in (False, True))
        print(f"| {make.__name__.replace('_', ' ')} | {size:,} | {kernel} | {shader} |", flush=True)


def print_in_process(bench: Bench) -> None:
    program = bench.work / "in-process"
    sources = [ROOT / "bench/in_process.c", bench.build / "libllspv.a"]
    run("cc", "-O2", "-pthread", f"-I{ROOT / 'include'}", *sources, "-o", program)
    run(program, compile_kernel(ROOT / "examples/opencl/squares.cl", bench.work / "squares.bc"))


def compile_program(bench: Bench, name: str, is_vulkan: bool) -> Path:
    bitcode = bench.work / f"{name}-{'shader' if is_vulkan else 'kernel'}.bc"
    flags: Command = [f"-DWORK={name}", f"-DSIZE={drivers.SIZE}", "-O2", "-c", "-emit-llvm", "-o", bitcode]
    if is_vulkan:
        clang = bench.tools / "clang23/bin/clang-23"
        run(clang, f"--target={VULKAN}", f"-I{ROOT / 'examples'}", *flags, ROOT / "bench/programs/shader.hlsl")
    else:
        run("clang-19", f"--target={OPENCL}", *flags, ROOT / "bench/programs/kernel.cl")
    return bitcode


def valid_modules(bench: Bench, source: Path, is_vulkan: bool) -> list[Path]:
    """Ours comes first."""
    commands = peers(bench, source, VULKAN if is_vulkan else OPENCL)
    validator: Command = [bench.tools / "spirv/bin/spirv-val", *(["--target-env", "vulkan1.3"] if is_vulkan else [])]
    modules = [source.with_suffix(".spv")]
    run(bench.build / "llspv", source, "-o", modules[0])
    for i, command in enumerate(commands.values()):
        steps = (command, [*validator, bench.output])
        if shutil.which(command[0]) and not any(subprocess.run(s, capture_output=True).returncode for s in steps):
            modules.append(bench.output.rename(source.with_suffix(f".{i}.spv")))
    return modules


def print_drivers(bench: Bench) -> None:
    print("| Program | Peers | Build ms | Best peer's | Run ms | Best peer's |\n|---|---|---|---|---|---|")
    for is_vulkan in (False, True):
        for name in drivers.PROGRAMS:
            modules = valid_modules(bench, compile_program(bench, name, is_vulkan), is_vulkan)
            ours, *theirs = drivers.measure_on_driver(bench.build / "test/tests/bin", bench.tools, is_vulkan, modules)
            build, work = (min((getattr(cost, part) for cost in theirs), default=math.nan) for part in ("build", "run"))
            title = f"{name.replace('_', ' ')}, {'shader' if is_vulkan else 'kernel'}"
            print(f"| {title} | {len(theirs)} | {ours.build:.1f} | {build:.1f} | {ours.run:.1f} | {work:.1f} |")


def print_maths(bench: Bench) -> None:
    maths.print_times(bench.build, bench.tools, bench.work)


def main() -> None:
    parts = {
        "peers": print_peers,
        "linking": print_linking,
        "growth": print_growth,
        "in-process": print_in_process,
        "drivers": print_drivers,
        "maths": print_maths,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the optimised build's folder")
    parser.add_argument("tools", type=Path, help="the folder of conda environments")
    parser.add_argument("--only", choices=parts)
    arguments = parser.parse_args()
    build = arguments.build.resolve()
    bench = Bench(build, arguments.tools.resolve(), build / "bench")
    bench.work.mkdir(exist_ok=True)
    for name, part in parts.items():
        if arguments.only in (None, name):
            part(bench)
            print(flush=True)


if __name__ == "__main__":
    main()
