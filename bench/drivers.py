"""Measures what a module costs the driver: the CPU time to build it, and to run it."""

import math
import os
import re
import subprocess
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from setting import OPENCL, ROOT, VULKAN, Bench, Lines, digest, heading, peer_modules, row, run

PROGRAMS = ("mandelbrot", "matrix_product", "gravity", "histogram", "bisection")
SIZE, GROUP_SIZE = 4096, 64
TURNS, RUNS_IN_A_TURN = 15, 4
OPENCL_ROUNDS, VULKAN_ROUNDS = 100, 40

Launch = Callable[[Path, Sequence[str]], list[str]]  # from a module and its buffers to a runner's words


@dataclass(frozen=True)
class DriverCost:
    build: float
    run: float


def on_opencl(module: Path, buffers: Sequence[str]) -> list[str]:
    return [str(module), "kernel=run", f"global={SIZE}", f"local={GROUP_SIZE}", *buffers]


def as_shader(module: Path, buffers: Sequence[str]) -> list[str]:
    return [str(module), "entry=main", f"groups={SIZE // GROUP_SIZE}", *(f"{i}={b}" for i, b in enumerate(buffers))]


def with_buffers(module: Path, buffers: Sequence[str]) -> list[str]:
    return [*with_addresses(module, []), *(f"{i}={b}" for i, b in enumerate(buffers))]


def with_addresses(module: Path, buffers: Sequence[str]) -> list[str]:
    sizes = [f"groups={SIZE // GROUP_SIZE}", f"spec=0:u32:{GROUP_SIZE}"]
    return [str(module), "entry=run", *sizes, *(f"address={b}" for b in buffers)]


def call_runner(bench: Bench, is_vulkan: bool, words: Sequence[str]) -> str:
    environment = os.environ | {
        "OCL_ICD_VENDORS": str(bench.tools / "intel/etc/OpenCL/vendors"),
        "VK_DRIVER_FILES": str(next((bench.tools / "vulkan/share/vulkan/icd.d").glob("lvp_icd*.json"))),
        "MESA_SHADER_CACHE_DISABLE": "true",
        "LP_NUM_THREADS": "1",
        "DPCPP_CPU_NUM_CUS": "1",
    }
    runner = (
        [str(bench.runners / "run-vulkan"), "--no-validation"] if is_vulkan else [str(bench.runners / "run-opencl")]
    )
    return subprocess.check_output([*runner, *words], env=environment, text=True)


def buffers_for(rounds: int, results: str = "in") -> list[str]:
    return [f"in:f32:1..{SIZE}", f"{results}:f32:0*{SIZE}", f"in:u32:{rounds}"]


def like_the_first(bench: Bench, modules: Sequence[tuple[Launch, Path]], rounds: int) -> list[tuple[Launch, Path]]:
    """The modules that give the first one's results. One that does less work than it should would win."""
    words = [word for launch, module in modules for word in launch(module, buffers_for(rounds, "inout"))]
    lines = call_runner(bench, modules[0][0] is not on_opencl, words).splitlines()
    sums = [sum(abs(float(number)) for number in line.split()[1:]) for line in lines]
    return [module for module, total in zip(modules, sums, strict=True) if math.isclose(total, sums[0], rel_tol=1e-4)]


def measure_on_driver(
    bench: Bench, modules: Sequence[tuple[Launch, Path]], rounds: int, turn_count: int = TURNS
) -> list[DriverCost]:
    """The modules take turns in one process, and each keeps its least times.

    A turn is a launch with no work, which costs the build, and then several with work, all but the first of which
    cost only the run. Many short runs are likelier than one long one to include one that nothing disturbed.
    """
    turn: list[str] = []
    for launch, module in modules:
        turn += [*launch(module, buffers_for(0)), "clock"]
        turn += [*launch(module, buffers_for(rounds))[1:], f"timed={1 + RUNS_IN_A_TURN}", "clock"]
    printed = call_runner(bench, modules[0][0] is not on_opencl, turn * (bench.turns or turn_count))
    times = [float(time) for time in re.findall(r"^clock: (\S+)", printed, re.MULTILINE)]
    length = RUNS_IN_A_TURN + 3
    turns = [times[i : i + length] for i in range(0, len(times), length)]
    by_module = [turns[i :: len(modules)] for i in range(len(modules))]
    return [DriverCost(min(t[0] for t in own), min(min(t[2:-1]) for t in own)) for own in by_module]


def compile_program(bench: Bench, name: str, triple: str, clang: int, *more_flags: str) -> Path:
    bitcode = bench.work / f"{name}-{'shader' if triple == VULKAN else 'kernel'}-{clang}{''.join(more_flags)}.bc"
    flags = [
        f"--target={triple}",
        f"-DWORK={name}",
        f"-DSIZE={SIZE}",
        "-O2",
        *more_flags,
        "-c",
        "-emit-llvm",
        "-o",
        str(bitcode),
    ]
    program = "shader.hlsl" if triple == VULKAN else "kernel.cl"
    compiler = str(bench.tools / "clang23/bin/clang-23") if clang == 23 else f"clang-{clang}"
    run(compiler, f"-I{ROOT / 'examples'}", *flags, ROOT / "bench/programs" / program)
    return bitcode


def own_module(bench: Bench, source: Path, *flags: str) -> Path:
    module = source.with_name(f"{source.stem}{''.join(flags)}.spv")
    run(bench.llspv, source, *flags, "-o", module)
    return module


def beside_peers(bench: Bench) -> Lines:
    yield from heading("Program", "Peers' modules", "Build ms", "Best peer's", "Run ms", "Best peer's")
    for triple, kind, launch, rounds in (
        (OPENCL, "kernel", on_opencl, OPENCL_ROUNDS),
        (VULKAN, "shader", as_shader, VULKAN_ROUNDS),
    ):
        for name in PROGRAMS:
            source = compile_program(bench, name, triple, 23 if triple == VULKAN else 19)  # every peer reads 19's
            distinct = {digest(module): module for module in peer_modules(bench, source, triple).values()}
            modules = [(launch, module) for module in (own_module(bench, source), *distinct.values())]
            ours, *theirs = measure_on_driver(bench, like_the_first(bench, modules, rounds), rounds)
            build, work = (min((getattr(cost, part) for cost in theirs), default=math.nan) for part in ("build", "run"))
            times = (f"{time:.1f}" for time in (ours.build, build, ours.run, work))
            yield row(f"{name.replace('_', ' ')}, {kind}", len(theirs), *times)


def kernels_beside_shaders(bench: Bench) -> Lines:
    """One release of clang compiles both. HLSL's floats are relaxed by default, and OpenCL C's are strict."""
    yield from heading(
        "Program", "HLSL, ms", "Relaxed: buffers", "Relaxed: addresses", "Strict: buffers", "Strict: addresses"
    )
    for name in PROGRAMS:
        modules: list[tuple[Launch, Path]] = [(as_shader, own_module(bench, compile_program(bench, name, VULKAN, 23)))]
        for flags in [("-cl-fast-relaxed-math",), ()]:
            kernel = compile_program(bench, name, OPENCL, 23, *flags)
            modules.append((with_buffers, own_module(bench, kernel, f"--target={VULKAN}")))
            modules.append((with_addresses, own_module(bench, kernel, f"--target={VULKAN}", "--device-addresses")))
        if like_the_first(bench, modules, VULKAN_ROUNDS) != modules:
            raise SystemExit(f"{name} gives other results as a kernel than as a shader")
        shader, *kernels = measure_on_driver(bench, modules, VULKAN_ROUNDS)
        yield row(name.replace("_", " "), f"{shader.run:.1f}", *(f"{cost.run / shader.run:.2f}" for cost in kernels))
