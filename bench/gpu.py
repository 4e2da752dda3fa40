"""Compares the code that a GPU's compiler makes of our modules with what it makes of each peer's.

Intel's compiler takes the kernels, and AMD's the shaders. Both are slow, so their figures are kept by module.
"""

import json
import subprocess
from collections.abc import Callable, Sequence
from dataclasses import astuple
from pathlib import Path

import drivers
from gpu_compilers import Built, Code, Failure, build_for_amd, build_for_intel
from setting import OPENCL, VULKAN, Bench, Lines, darktable, digest, heading, peer_modules, row

Builder = Callable[[Path, Sequence[Path]], list[Built]]
Kernels = dict[str, Code]  # by the input's name and the kernel's


def figures(bench: Bench, builder: Builder, modules: dict[str, Path]) -> Kernels:
    """Leaves out the modules that the compiler fails on."""
    folder = bench.work / builder.__name__
    folder.mkdir(exist_ok=True)
    records = {name: folder / f"{digest(module)}.json" for name, module in modules.items()}
    missing = [name for name, record in records.items() if not record.exists()]
    for name, built in zip(missing, builder(bench.tools, [modules[name] for name in missing]), strict=True):
        codes = {} if isinstance(built, Failure) else built
        records[name].write_text(json.dumps({kernel: astuple(code) for kernel, code in codes.items()}))
    return {
        f"{name}: {kernel}": Code(*numbers)
        for name, record in records.items()
        for kernel, numbers in json.loads(record.read_text()).items()
    }


def own_modules(bench: Bench, sources: Sequence[Path]) -> dict[str, Path]:
    folder = bench.work / "own"
    folder.mkdir(exist_ok=True)
    modules = {source: folder / f"{source.stem}.spv" for source in sources}
    return {
        source.stem: module
        for source, module in modules.items()
        if not subprocess.run([bench.llspv, source, "-o", module], capture_output=True).returncode
    }


def triple_of(source: Path) -> str:
    """Bitcode holds its triple in whole bytes, in its symbol table, and so does text."""
    return VULKAN if b"-vulkan" in source.read_bytes() else OPENCL


def compare(bench: Bench, sources: Sequence[Path]) -> tuple[Kernels, dict[str, Kernels]]:
    """Gives our kernels and each peer's. The sources must all be kernels, or all compute shaders."""
    triple = triple_of(sources[0])
    builder = build_for_amd if triple == VULKAN else build_for_intel
    theirs: dict[str, dict[str, Path]] = {}
    for source in sources:
        for peer, module in peer_modules(bench, source, triple).items():
            theirs.setdefault(peer, {})[source.stem] = module
    ours = figures(bench, builder, own_modules(bench, sources))
    return ours, {peer: figures(bench, builder, modules) for peer, modules in theirs.items()}


def totals_heading() -> Lines:
    yield from heading(
        "Inputs", "Peer", "Kernels", "Instructions", "Peer's", "Ratio", "Registers", "Peer's", "Spill", "Peer's"
    )


def totals(title: str, ours: Kernels, peers: dict[str, Kernels]) -> Lines:
    """A row for each peer, of the kernels that are built from both modules."""
    for peer, theirs in peers.items():
        if not (both := ours.keys() & theirs.keys()):
            continue
        sides = [[side[name] for name in both] for side in (ours, theirs)]
        own, other = (sum(code.instructions for code in side) for side in sides)
        registers = (f"{sum(code.registers for code in side) / len(both):.1f}" for side in sides)
        spilling = (sum(code.spills > 0 for code in side) for side in sides)
        yield row(title, peer, len(both), f"{own:,}", f"{other:,}", f"{own / other:.3f}", *registers, *spilling)


def worst(ours: Kernels, peers: dict[str, Kernels]) -> Lines:
    """The kernels that only a peer's module gives, those that spill more, and the tenth with most to lose."""
    best: dict[str, tuple[str, Code]] = {}
    for peer, theirs in peers.items():
        for name, code in theirs.items():
            if name not in best or code.instructions < best[name][1].instructions:
                best[name] = peer, code
    names = sorted(
        ours.keys() & best.keys(), key=lambda name: (best[name][1].instructions / ours[name].instructions, name)
    )
    yield from heading("Kernel", "Best peer", "Instructions", "Peer's", "Registers", "Peer's", "Spills", "Peer's")
    for rank, name in enumerate(names):
        own, (peer, other) = ours[name], best[name]
        if own.spills > other.spills or (rank <= len(names) // 10 and own.instructions > other.instructions):
            yield row(
                name, peer, *(figure for pair in zip(astuple(own), astuple(other), strict=True) for figure in pair)
            )
    for name in sorted(best.keys() - ours.keys()):
        yield row(name, best[name][0], "FAILED")


def comparisons(bench: Bench) -> dict[str, tuple[Kernels, dict[str, Kernels]]]:
    shaders = [drivers.compile_program(bench, name, VULKAN, 23) for name in drivers.PROGRAMS]
    return {
        "darktable, on Intel's": compare(bench, darktable(bench)),
        "The five shaders, on AMD's": compare(bench, shaders),
    }


def beside_peers(bench: Bench) -> Lines:
    yield from totals_heading()
    for title, (ours, peers) in comparisons(bench).items():
        yield from totals(title, ours, peers)


def worst_kernels(bench: Bench) -> Lines:
    for ours, peers in comparisons(bench).values():
        yield from worst(ours, peers)
