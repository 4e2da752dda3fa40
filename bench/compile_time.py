"""Measures llspv's own time and memory: beside its peers', with a library, with -O1, as inputs grow, and in process."""

import subprocess
from collections.abc import Callable, Sequence
from pathlib import Path

import shapes
from measure import Command, Cost, measure
from setting import OPENCL, ROOT, VULKAN, Bench, Lines, compile_kernel, darktable, heading, link, peers, row, run

Make = Callable[[int, bool], shapes.Shape]
GROWTH_TURNS = 3
OP_LABEL, OP_FUNCTION = 248, 54


def small_kernel(bench: Bench) -> Path:
    return compile_kernel(ROOT / "examples/opencl/squares.cl", bench.work / "squares.bc")


def generated(work: Path, make: Make, size: int, is_vulkan: bool) -> Path:
    path = work / f"{make.__name__}-{size}-{'vulkan' if is_vulkan else 'opencl'}.ll"
    path.write_text(shapes.module(make(size, is_vulkan), is_vulkan))
    return path


def total(measured: Sequence[Cost | None]) -> Cost | None:
    costs = [cost for cost in measured if cost]
    if len(costs) < len(measured):
        return None
    return Cost(sum(cost.milliseconds for cost in costs), max(cost.mebibytes for cost in costs))


def compare(bench: Bench, name: str, sources: list[Path], triple: str = OPENCL) -> str:
    own: Command = [bench.llspv, "--emit=bc" if sources[0].suffix == ".spv" else "--emit=spv", "-o", bench.output]
    each = (measure([[*own, source], *peers(bench, source, triple).values()], bench.turns) for source in sources)
    ours, *others = map(total, zip(*each, strict=True))
    theirs = {peer: cost for peer, cost in zip(peers(bench, sources[0], triple), others, strict=True) if cost}
    if not ours or not theirs:
        return row(name, "no peer compiles it" if ours else "FAILED")
    fastest = min(theirs, key=lambda peer: theirs[peer].milliseconds)
    time, memory = theirs[fastest].milliseconds, min(cost.mebibytes for cost in theirs.values())
    times = f"{ours.milliseconds:.1f}", f"{time:.0f} ({fastest})", f"{ours.milliseconds / time:.3f}"
    return row(name, *times, f"{ours.mebibytes:.1f}", f"{memory:.0f}", f"{ours.mebibytes / memory:.3f}")


def beside_peers(bench: Bench) -> Lines:
    programs = darktable(bench)
    large = link(programs, bench.work / "large.bc")
    run("llvm-dis-19", large, "-o", large.with_suffix(".ll"))
    run(bench.llspv, large, "-o", large.with_suffix(".spv"))
    yield from heading("Input", "CPU ms", "Fastest peer", "Ratio", "Peak MiB", "Leanest peer", "Ratio")
    yield compare(bench, "A small kernel", [small_kernel(bench)])
    yield compare(bench, f"darktable's {len(programs)} files", programs)
    yield compare(bench, "The same in one module", [large])
    yield compare(bench, "That as text", [large.with_suffix(".ll")])
    yield compare(bench, "That from SPIR-V to bitcode", [large.with_suffix(".spv")])
    yield compare(bench, "A shader of 2,100 blocks", [generated(bench.work, shapes.blocks, 700, True)], VULKAN)


def linking(bench: Bench) -> Lines:
    """llvm-link cannot read SPIR-V, so the peers get that library as bitcode, made beforehand."""
    translator, folder = bench.tools / "translator/bin/llvm-spirv-19", bench.tools / "libclc-15/usr/lib/clc"
    kernel = compile_kernel(ROOT / "bench/programs/maths.cl", bench.work / "maths.bc")
    linked, spirv, raised = bench.work / "linked.bc", folder / "spirv64-mesa3d-.spv", bench.work / "libclc.bc"
    run(translator, "-r", spirv, "-o", raised)
    yield from heading("libclc as a library", "CPU ms", "`llvm-link`", "`llvm-spirv`", "Ratio")
    for name, ours, theirs in (
        ("Bitcode for SPIR-V", raised, raised),
        ("Bitcode for NVPTX", folder / "nvptx64--.bc", folder / "nvptx64--.bc"),
        ("SPIR-V", spirv, raised),
    ):
        commands: list[Command] = [
            [bench.llspv, kernel, f"--library={ours}", "-o", bench.output],
            ["llvm-link-19", "--only-needed", kernel, theirs, "-o", linked],
            [translator, linked, "-o", bench.output],
        ]
        own, link_step, translation = measure(commands, bench.turns)
        if not own or not link_step or not translation:
            yield row(name, "FAILED")
            continue
        time, first, second = own.milliseconds, link_step.milliseconds, translation.milliseconds
        title = f"{name}, {ours.stat().st_size / 1e6:.1f} MB"
        yield row(title, f"{time:.1f}", f"{first:.0f}", f"{second:.0f}", f"{time / (first + second):.3f}")


def instruction_count(module: Path) -> int:
    """Of the functions, without their labels."""
    words, at, count = memoryview(module.read_bytes()).cast("I"), 5, 0
    while at < len(words):
        opcode = words[at] & 0xFFFF
        count += opcode == OP_FUNCTION or (count > 0 and opcode != OP_LABEL)
        at += words[at] >> 16
    return count


def optimising(bench: Bench) -> Lines:
    """From darktable at clang's -O0, in one module."""
    plain, by_opt = link(darktable(bench, "O0"), bench.work / "large-O0.bc"), bench.work / "large-opt.bc"
    by_clang = link(darktable(bench), bench.work / "large.bc")
    translators = peers(bench, by_opt, OPENCL)
    own: dict[str, Command] = {
        "llspv": [bench.llspv, plain, "-o", bench.output],
        "`llspv -O1`": [bench.llspv, "-O1", plain, "-o", bench.output],
    }
    opt: Command = ["opt-19", "-O1", plain, "-o", by_opt]
    costs = measure([*own.values(), opt, *translators.values()], bench.turns)
    times = dict(zip([*own, "opt", *translators], (c.milliseconds if c else float("inf") for c in costs), strict=True))
    fastest = min(translators, key=times.__getitem__)
    both = times["opt"] + times[fastest]

    def size(command: Command) -> str:
        subprocess.run(command, check=True, capture_output=True)
        return f"{instruction_count(bench.output):,}"

    yield from heading("Route", "CPU ms", "Ratio", "SPIR-V instructions")
    for name, command in own.items():
        yield row(name, f"{times[name]:.1f}", f"{times[name] / both:.3f}", size(command))
    yield row(f"`opt -O1`, then {fastest}", f"{times['opt']:.0f} + {times[fastest]:.0f}", 1, size(translators[fastest]))
    yield row("From clang's `-O2` instead, through llspv", "", "", size([bench.llspv, by_clang, "-o", bench.output]))


def targets(bench: Bench) -> Lines:
    """darktable's kernels for Vulkan, beside the same for OpenCL."""
    routes: dict[str, list[str]] = {
        "OpenCL": [],
        "Vulkan, with buffers": [f"--target={VULKAN}"],
        "Vulkan, with device addresses": [f"--target={VULKAN}", "--device-addresses"],
    }
    each = (
        measure([[bench.llspv, *flags, source, "-o", bench.output] for flags in routes.values()], bench.turns)
        for source in darktable(bench)
    )
    costs = [total(route) for route in zip(*each, strict=True)]
    yield from heading("darktable's files, for", "CPU ms", "Ratio", "Peak MiB")
    for name, cost in zip(routes, costs, strict=True):
        if not cost or not costs[0]:
            yield row(name, "FAILED")
            continue
        ratio = cost.milliseconds / costs[0].milliseconds
        yield row(name, f"{cost.milliseconds:.1f}", f"{ratio:.1f}", f"{cost.mebibytes:.1f}")


def growth_of(bench: Bench, make: Make, size: int, is_vulkan: bool) -> str:
    sources = [generated(bench.work, make, n, is_vulkan) for n in (size, 10 * size)]
    commands: list[Command] = [[bench.llspv, "-g", source, "-o", bench.output] for source in sources]
    small, large = measure(commands, bench.turns or GROWTH_TURNS)
    for source in sources:
        source.unlink()
    if not small or not large:
        return "FAILED"
    return f"{large.milliseconds / small.milliseconds:.1f}, {large.mebibytes / small.mebibytes:.1f}"


def growth(bench: Bench) -> Lines:
    yield from heading("Ten times the", "From", "OpenCL: time, memory", "Vulkan: time, memory")
    for make, size in shapes.SHAPES:
        factors = (growth_of(bench, make, size, is_vulkan) for is_vulkan in (False, True))
        yield row(make.__name__.replace("_", " "), f"{size:,}", *factors)


def in_process(bench: Bench) -> Lines:
    program = bench.work / "in-process"
    sources = [ROOT / "bench/in_process.c", bench.llspv.with_name("libllspv.a")]
    run("cc", "-O2", "-pthread", f"-I{ROOT / 'include'}", *sources, "-o", program)
    microseconds, gain = subprocess.check_output([program, small_kernel(bench)], text=True).split()
    yield from heading("Through the API", "µs a module", "Two threads' rate, over one's")
    yield row("A small kernel", microseconds, gain)
