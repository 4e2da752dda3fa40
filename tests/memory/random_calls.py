"""Runs random trees of calls that pass pointers on Vulkan, and compares the results with a model.

Each function takes two pointers, and has a local of its own. It mixes what they point to, chooses between them,
compares them, keeps them in memory, passes them on and returns one. A kernel that is never run is too deep to inline,
so the callees are shared.
"""

from __future__ import annotations

import argparse
import random
import re
import shlex
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from force_sharing import deep_entry_point

WORDS = 8  # of each object
SPAN = 4  # the words that are left behind any pointer
MASK = 0xFFFFFFFF
GENERIC = "ptr addrspace(4)"


@dataclass(frozen=True)
class Pointer:
    object: Object
    index: int


class Object:
    def __init__(self, words: list[int]) -> None:
        self.words = words


@dataclass
class Frame:
    """The state of one call in the model."""

    x: int
    pointers: dict[str, Pointer]


@dataclass
class Function:
    name: str
    is_by_value: bool  # its second parameter
    lines: list[str] = field(default_factory=list)
    steps: list[Callable[[Frame], None]] = field(default_factory=list)
    result: str = "%p"

    @property
    def second(self) -> str:
        return f"ptr byval([{SPAN} x i32])" if self.is_by_value else GENERIC

    def run(self, p: Pointer, q: Pointer, x: int, shared: dict[str, Pointer]) -> Pointer:
        if self.is_by_value:
            q = Pointer(Object(q.object.words[q.index : q.index + SPAN]), 0)
        frame = Frame(x, {**shared, "%p": p, "%q": q, "%own": Pointer(Object([x] * WORDS), 0)})
        for step in self.steps:
            step(frame)
        return frame.pointers[self.result]


class Writer:
    """Adds statements to a function, each as IR and as a step of the model."""

    def __init__(self, rng: random.Random, function: Function, wholes: list[str]) -> None:
        self.rng, self.function, self.count, self.x = rng, function, 0, "%x"
        self.wholes = ["%own", *wholes]
        self.pointers = ["%p", "%q", "%p", "%q", *self.wholes]
        self.lasting = ["%p", *wholes] + ["%q"] * (not function.is_by_value)  # that may be returned

    def emit(self, text: str) -> str:
        self.count += 1
        self.function.lines.append(f"%t{self.count} = {text}")
        return f"%t{self.count}"

    def pick(self) -> str:
        return self.rng.choice(self.pointers)

    def add(self, name: str, sources: list[str], find: Callable[[Frame], Pointer]) -> None:
        self.pointers += [name] * 2
        self.lasting += [name] * all(source in self.lasting for source in sources)
        self.function.steps.append(lambda frame: frame.pointers.update({name: find(frame)}))

    def mix(self) -> None:
        source, target, i, j = self.pick(), self.pick(), self.rng.randrange(SPAN), self.rng.randrange(SPAN)
        loaded = self.emit(f"load i32, {GENERIC} " + self.emit(f"getelementptr i32, {GENERIC} {source}, i32 {i}"))
        self.x = self.emit(f"add i32 {self.emit(f'mul i32 {self.x}, 31')}, {loaded}")
        place = self.emit(f"getelementptr i32, {GENERIC} {target}, i32 {j}")
        self.function.lines.append(f"store i32 {self.x}, {GENERIC} {place}")

        def step(frame: Frame) -> None:
            a, b = frame.pointers[source], frame.pointers[target]
            frame.x = b.object.words[b.index + j] = (frame.x * 31 + a.object.words[a.index + i]) & MASK

        self.function.steps.append(step)

    def offset(self) -> None:
        whole, bits = self.rng.choice(self.wholes), self.rng.choice([2, 3, 4])
        name = self.emit(f"getelementptr i32, {GENERIC} {whole}, i32 {self.emit(f'and i32 {self.x}, {bits}')}")
        self.add(name, [whole], lambda frame: Pointer(frame.pointers[whole].object, frame.x & bits))

    def choose(self) -> None:
        a, b = self.pick(), self.pick()
        name = self.emit(f"select i1 {self.emit(f'trunc i32 {self.x} to i1')}, {GENERIC} {a}, {GENERIC} {b}")
        self.add(name, [a, b], lambda frame: frame.pointers[a if frame.x & 1 else b])

    def compare(self) -> None:
        a, b = self.pick(), self.pick()
        is_same = self.emit(f"zext i1 {self.emit(f'icmp eq {GENERIC} {a}, {b}')} to i32")
        self.x = self.emit(f"xor i32 {self.x}, {is_same}")

        def step(frame: Frame) -> None:
            frame.x ^= frame.pointers[a] == frame.pointers[b]

        self.function.steps.append(step)

    def spill(self) -> None:
        kept = self.pick()
        self.function.lines.append(f"store volatile {GENERIC} {kept}, ptr %slot")
        self.add(self.emit(f"load volatile {GENERIC}, ptr %slot"), [kept], lambda frame: frame.pointers[kept])

    def call(self, callee: Function) -> None:
        p, q = self.pick(), "%own" if callee.is_by_value else self.pick()
        second = f"{callee.second} {'%own.private' if callee.is_by_value else q}"
        name = self.emit(f"call {GENERIC} @{callee.name}({GENERIC} {p}, {second}, i32 {self.x})")

        def find(frame: Frame) -> Pointer:
            shared = {key: value for key, value in frame.pointers.items() if key.startswith("%g")}
            return callee.run(frame.pointers[p], frame.pointers[q], frame.x, shared)

        self.add(name, [p, q], find)


def define(function: Function) -> str:
    given = "%copy" if function.is_by_value else "%q"
    lines = [f"%own.private = alloca [{WORDS} x i32]", f"%slot = alloca {GENERIC}"]
    lines += [f"%q = addrspacecast ptr %copy to {GENERIC}"] * function.is_by_value
    lines += [f"%own = addrspacecast ptr %own.private to {GENERIC}"]
    lines += [f"%group = addrspacecast ptr addrspace(3) @group to {GENERIC}"]
    for i in range(WORDS):
        lines += [f"%own{i} = getelementptr i32, ptr %own.private, i32 {i}", f"store i32 %x, ptr %own{i}"]
    lines += [*function.lines, f"ret {GENERIC} {function.result}"]
    head = f"define internal {GENERIC} @{function.name}({GENERIC} %p, {function.second} {given}, i32 %x)"
    return head + " {\n  " + "\n  ".join(lines) + "\n}"


def make_functions(rng: random.Random, levels: int) -> list[Function]:
    """The last is the root of the tree."""
    functions: list[Function] = []
    for level in range(levels):
        function = Function(f"f{level}", level + 1 < levels and rng.random() < 0.2)
        writer = Writer(rng, function, ["%group"])
        rare = rng.sample([writer.offset, writer.choose, writer.compare, writer.spill], rng.randint(0, 4))
        for position in range(9):
            if functions and position % 4 == 2:
                writer.call(rng.choice(functions[-2:] + functions[-1:] * 3))
            else:
                rng.choice([writer.mix, writer.mix, *rare])()
        writer.mix()
        function.result = rng.choice(writer.lasting)
        functions.append(function)
    return functions


def kernel(name: str, root: Function) -> str:
    return f"""\
define spir_kernel void @{name}(ptr addrspace(1) %a, ptr addrspace(1) %b) {{
  store [{WORDS} x i32] zeroinitializer, ptr addrspace(3) @group
  %p = addrspacecast ptr addrspace(1) %a to {GENERIC}
  %q = addrspacecast ptr addrspace(1) %b to {GENERIC}
  %x = load i32, ptr addrspace(1) %a
  %result = call {GENERIC} @{root.name}({GENERIC} %p, {GENERIC} %q, i32 %x)
  %last = load i32, {GENERIC} %result
  %end = getelementptr i32, ptr addrspace(1) %b, i32 {WORDS - 1}
  store i32 %last, ptr addrspace(1) %end
  ret void
}}"""


def run(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def is_right(seed: int, levels: int, stem: Path, runner: list[str]) -> bool:
    rng = random.Random(seed)
    functions = make_functions(rng, levels)
    root = functions[-1]
    lines = [
        'target triple = "spirv64-unknown-unknown"',
        f"@group = internal addrspace(3) global [{WORDS} x i32] undef",
    ]
    lines += [
        *map(define, functions),
        kernel("k", root),
        kernel("twin", root),
        *deep_entry_point("spir_kernel void @deep()"),
    ]
    source, module = stem.with_suffix(".ll"), stem.with_suffix(".spv")
    source.write_text("\n".join(lines) + "\n")

    a, b = (Object([rng.getrandbits(32) for _ in range(WORDS)]) for _ in range(2))
    data = ["inout:u32:" + ",".join(map(str, buffer.words)) for buffer in (a, b)]
    result = root.run(Pointer(a, 0), Pointer(b, 0), a.words[0], {"%group": Pointer(Object([0] * WORDS), 0)})
    b.words[-1] = result.object.words[result.index]
    expected = [" ".join(map(str, buffer.words)) for buffer in (a, b)]

    for flags, places in (([], "01"), (["--device-addresses"], ["address"] * 2)):
        run("llspv", "--target=spirv1.6-vulkan1.3-compute", *flags, source, "-o", module)
        run("spirv-val", "--target-env", "vulkan1.3", module)
        found = run(*runner, module, "entry=k", *(f"{place}={d}" for place, d in zip(places, data, strict=True)))
        if re.findall(r"\]: (.*)", found) != expected:
            print(f"seed {seed} {flags}: expected {expected}, found\n{found}")
            return False
    return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stem", type=Path, help="of the files to write; those that fail stay")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--levels", type=int, default=4)
    parser.add_argument("--runner", default="run-vulkan")
    options = parser.parse_args()
    seeds = range(options.first, options.first + options.count)
    return int(not all(is_right(seed, options.levels, options.stem, shlex.split(options.runner)) for seed in seeds))


if __name__ == "__main__":
    sys.exit(main())
