"""Runs random memory accesses on the driver, and compares the results with a byte-level model.

Each shader has a buffer, a local, a private and a workgroup variable of random types, and reaches them in random
ways. The module is compiled twice: as usual, and with every access forced through word arrays.
"""

from __future__ import annotations

import argparse
import itertools
import random
import shlex
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

Bytes = list[int | None]  # None is undefined
UNWRITTEN = 0xCD
WORDS = 'target("spirv.VulkanBuffer", [0 x i32], 12, 1)'


@dataclass(frozen=True)
class Type:
    """Laid out with "ve": a vector is aligned as its lanes are."""

    text: str
    size: int
    alignment: int
    parts: tuple[tuple[int, Type], ...] = ()

    @property
    def is_aggregate(self) -> bool:
        return self.text[0] in "[{" or self.text.startswith("<{")

    def leaves(self, base: int = 0) -> Iterator[tuple[int, Type]]:
        if not self.parts:
            yield base, self
        for offset, part in self.parts:
            yield from part.leaves(base + offset)

    def constant(self, data: Bytes) -> str:
        if not self.parts:
            number = int.from_bytes(bytes(b or 0 for b in data[: self.size]), "little")
            return str(number) if self.text[0] == "i" else f"bitcast (i{8 * self.size} {number} to {self.text})"
        inner = ", ".join(f"{part.text} {part.constant(data[offset:])}" for offset, part in self.parts)
        width = 2 if self.text.startswith("<{") else 1
        return self.text[:width] + inner + self.text[-width:]


I32 = Type("i32", 4, 4)
SCALARS = [Type("i8", 1, 1), Type("i16", 2, 2), Type("half", 2, 2), Type("i64", 8, 8), Type("double", 8, 8)]
SCALARS += [I32, Type("float", 4, 4)] * 3


def sequence(brackets: str, element: Type, count: int) -> Type:
    parts = tuple((i * element.size, element) for i in range(count))
    return Type(f"{brackets[0]}{count} x {element.text}{brackets[1]}", count * element.size, element.alignment, parts)


def struct(members: list[Type], packed: bool) -> Type:
    parts, end = [], 0
    for member in members:
        end += 0 if packed else -end % member.alignment
        parts.append((end, member))
        end += member.size
    alignment = 1 if packed else max(member.alignment for member in members)
    text = "{" + ", ".join(member.text for member in members) + "}"
    return Type(f"<{text}>" if packed else text, end + -end % alignment, alignment, tuple(parts))


def random_type(rng: random.Random, depth: int) -> Type:
    kind = rng.randrange(4) if depth else rng.randrange(2)
    if kind == 0:
        return rng.choice(SCALARS)
    if kind == 1:
        return sequence("<>", rng.choice(SCALARS), rng.choice([1, 2, 2, 3, 4, 4, 6]))
    if kind == 2:
        return sequence("[]", random_type(rng, depth - 1), rng.randint(1, 4))
    return struct([random_type(rng, depth - 1) for _ in range(rng.randint(1, 4))], rng.random() < 0.1)


@dataclass
class Root:
    name: str
    space: int
    type: Type
    data: Bytes


@dataclass
class Pointer:
    name: str
    root: Root
    offset: int
    type: Type

    @property
    def kind(self) -> str:
        return f"ptr addrspace({self.root.space})"

    @property
    def text(self) -> str:
        return f"{self.kind} {self.name}"

    @property
    def alignment(self) -> int:
        return min(self.offset & -self.offset or 8, 8)

    def read(self, size: int) -> Bytes:
        return self.root.data[self.offset : self.offset + size]

    def write(self, data: Bytes) -> None:
        self.root.data[self.offset : self.offset + len(data)] = data


@dataclass
class Shader:
    name: str
    rng: random.Random
    punning: float
    lines: list[str] = field(default_factory=list)
    globals: list[str] = field(default_factory=list)
    roots: list[Root] = field(default_factory=list)
    inputs: list[int] = field(default_factory=lambda: [0])
    outputs: Bytes = field(default_factory=list)
    initial: Bytes = field(default_factory=list)

    def value(self, text: str) -> str:
        name = f"%v{len(self.lines)}"
        self.lines.append(f"{name} = {text}")
        return name

    def noise(self, size: int) -> Bytes:
        """No float made of these bytes is a NaN or a denormal."""
        return [self.rng.randrange(0x10, 0x70) for _ in range(size)]

    def word(self, buffer: str, index: int) -> str:
        return self.value(f"call ptr addrspace(11) @llvm.spv.resource.getpointer.w({WORDS} {buffer}, i32 {index})")

    def hidden(self, number: int) -> str:
        """The number, where the compiler cannot see it."""
        self.inputs.append(number % 2**32)
        return self.value(f"load i32, ptr addrspace(11) {self.word('%in', len(self.inputs) - 1)}")

    def computed(self, number: int, type: str, depth: int) -> str:
        """An expression for a number that is not negative, of the kinds that an index's bounds are proved from."""
        factor = self.rng.choice([2, 3, 4])
        mask = 2 ** number.bit_length() - 1
        forms = [("and", number + mask + 1, mask), ("urem", 2 * number + 1, number + 1), ("lshr", 2 * number + 1, 1)]
        forms += [("udiv", 3 * number + 2, 3), ("add nsw", number // 2, number - number // 2), ("sub", number + 1, 1)]
        if number % factor == 0:
            forms += [(self.rng.choice(["mul", "mul nsw"]), number // factor, factor)] * 3
        if number % 4 == 0:
            forms += [(self.rng.choice(["shl", "shl nsw"]), number // 4, 2)] * 3
        if depth and self.rng.random() < 0.6:
            operation, left, right = self.rng.choice(forms)
            return self.value(f"{operation} {type} {self.computed(left, type, depth - 1)}, {right}")
        if type == "i64":
            return self.value(f"{self.rng.choice(['zext', 'sext'])} i32 {self.computed(number, 'i32', depth)} to i64")
        return self.hidden(number)

    def index(self, number: int) -> str:
        type = self.rng.choice(["i32", "i64"])
        return f"{type} {number if self.rng.random() < 0.3 else self.computed(number, type, 3)}"

    def output(self, value: str, type: Type, data: Bytes) -> None:
        for i, (offset, part) in enumerate(type.parts):
            how = (
                f"extractvalue {type.text} {value},"
                if type.is_aggregate
                else f"extractelement {type.text} {value}, i32"
            )
            self.output(self.value(f"{how} {i}"), part, data[offset : offset + part.size])
        if type.parts or None in data:
            return
        bits = self.value(f"bitcast {type.text} {value} to i{8 * type.size}")
        if type.size < 4:
            bits = self.value(f"zext i{8 * type.size} {bits} to i32")
        size = max(type.size, 4)
        self.lines.append(
            f"store i{8 * size} {bits}, ptr addrspace(11) {self.word('%out', len(self.outputs) // 4)}, align 4"
        )
        self.outputs += data + [0] * (size - type.size)

    def add_root(self, space: int) -> None:
        type = random_type(self.rng, 3)
        name = f"@{self.name}.{len(self.roots)}"
        root = Root(name, space, type, [None] * type.size)
        if space == 11:
            root.type = sequence("[]", type, 4)
            root.data = self.noise(root.type.size)
            self.initial = root.data.copy()
            buffer = f'target("spirv.VulkanBuffer", [0 x {type.text}], 12, 1)'
            handle = self.value(
                f"call {buffer} @llvm.spv.resource.handlefrombinding.{self.name}(i32 0, i32 2, i32 1, i32 0, ptr null)"
            )
            root.name = self.value(
                f"call ptr addrspace(11) @llvm.spv.resource.getpointer.{self.name}({buffer} {handle}, i32 0)"
            )
            self.globals.append(
                f"declare {buffer} @llvm.spv.resource.handlefrombinding.{self.name}(i32, i32, i32, i32, ptr)"
            )
            self.globals.append(f"declare ptr addrspace(11) @llvm.spv.resource.getpointer.{self.name}({buffer}, i32)")
        else:
            for offset, leaf in type.leaves():
                root.data[offset : offset + leaf.size] = self.noise(leaf.size)
            if space == 0:
                root.name = self.value(f"alloca {type.text}, align 8")
                self.lines.append(f"store {type.text} {type.constant(root.data)}, ptr {root.name}")
            else:
                self.globals.append(
                    f"{name} = internal addrspace({space}) global {type.text} {type.constant(root.data)}, align 8"
                )
        self.roots.append(root)

    def typed_pointer(self, root: Root) -> Pointer:
        pointer = Pointer(root.name, root, 0, root.type)
        while pointer.type.parts and self.rng.random() < 0.85:
            i = self.rng.randrange(len(pointer.type.parts))
            offset, part = pointer.type.parts[i]
            is_struct = "{" in pointer.type.text[:2] and pointer.type.text[0] != "["
            if self.rng.random() < 0.5 and pointer.type.is_aggregate:
                steps = f"{pointer.type.text}, {pointer.text}, i32 0, {f'i32 {i}' if is_struct else self.index(i)}"
            elif is_struct:
                steps = f"i8, {pointer.text}, i64 {offset}"
            else:
                steps = f"[{part.size} x i8], {pointer.text}, {self.index(i)}"
            pointer = Pointer(self.value(f"getelementptr inbounds {steps}"), root, pointer.offset + offset, part)
        return pointer

    def punned_pointer(self, root: Root) -> Pointer:
        type = random_type(self.rng, 1)
        if type.size > root.type.size:
            type = SCALARS[0]
        offset = self.rng.randint(0, root.type.size - type.size)
        offset -= offset % self.rng.choice([1, type.alignment, type.alignment])
        name, rest = root.name, offset
        for _ in range(self.rng.choice([1, 1, 2, 5])):
            stride = self.rng.choice([1, 2, 4, 8, 12])
            count = self.rng.randint(0, max(rest, 0) // stride + 1)
            name = self.value(f"getelementptr [{stride} x i8], ptr addrspace({root.space}) {name}, {self.index(count)}")
            rest -= count * stride
        name = self.value(f"getelementptr i8, ptr addrspace({root.space}) {name}, i32 {rest}")
        return Pointer(name, root, offset, type)

    def pointer(self, space: int | None = None) -> Pointer:
        root = self.rng.choice([root for root in self.roots if space in (None, root.space)])
        pointer = self.punned_pointer(root) if self.rng.random() < self.punning else self.typed_pointer(root)
        while self.rng.random() < 0.2:
            pointer.name = self.disguise(pointer)
        return pointer

    def disguise(self, pointer: Pointer) -> str:
        """The same pointer, by a way that hides which it is."""
        other = self.typed_pointer(self.rng.choice([root for root in self.roots if root.space == pointer.root.space]))
        way = self.rng.randrange(5)
        if way == 0:
            slots = self.value(f"alloca [2 x {pointer.kind}]")
            second = self.value(f"getelementptr {pointer.kind}, ptr {slots}, i32 1")
            self.lines += [f"store {other.text}, ptr {slots}", f"store {pointer.text}, ptr {second}"]
            slot = self.value(f"getelementptr {pointer.kind}, ptr {slots}, i32 {self.hidden(1)}")
            return self.value(f"load {pointer.kind}, ptr {slot}")
        if way == 1 and self.punning:
            number = self.value(f"ptrtoint {pointer.text} to i64")
            zero = self.value(f"zext i32 {self.hidden(0)} to i64")
            return self.value(f"inttoptr i64 {self.value(f'add i64 {number}, {zero}')} to {pointer.kind}")
        condition = self.value(f"icmp eq i32 {self.hidden(0)}, 0")
        if way == 2:
            label = f"b{len(self.lines)}"
            self.lines += [
                f"br i1 {condition}, label %{label}.a, label %{label}.b",
                f"{label}.a: br label %{label}",
                f"{label}.b: br label %{label}",
                f"{label}:",
            ]
            return self.value(f"phi {pointer.kind} [{pointer.name}, %{label}.a], [{other.name}, %{label}.b]")
        return self.value(f"select i1 {condition}, {pointer.text}, {other.text}")

    def load(self, pointer: Pointer) -> None:
        value = self.value(f"load {pointer.type.text}, {pointer.text}, align {pointer.alignment}")
        self.output(value, pointer.type, pointer.read(pointer.type.size))

    def store(self, pointer: Pointer) -> None:
        data: Bytes = [None] * pointer.type.size
        for offset, leaf in pointer.type.leaves():
            data[offset : offset + leaf.size] = self.noise(leaf.size)
        self.lines.append(
            f"store {pointer.type.text} {pointer.type.constant(data)}, {pointer.text}, align {pointer.alignment}"
        )
        pointer.write(data)

    def copy(self, to: Pointer) -> None:
        source = self.pointer()
        size = min(to.type.size, source.type.size)
        if self.rng.random() < self.punning:
            size = self.rng.randint(0, min(len(p.root.data) - p.offset for p in (to, source)))
        length = self.hidden(size) if self.rng.random() < self.punning / 2 else size
        target = f"{to.kind} align {to.alignment} {to.name}"
        if self.rng.random() < 0.3:
            byte = self.rng.choice([0, 0x33])
            self.lines.append(
                f"call void @llvm.memset.p{to.root.space}.i32({target}, i8 {byte}, i32 {length}, i1 false)"
            )
            to.write([byte] * size)
            return
        overlaps = to.root is source.root and abs(to.offset - source.offset) < size
        name = f"{'memmove' if overlaps or self.rng.random() < 0.2 else 'memcpy'}.p{to.root.space}.p{source.root.space}"
        self.lines.append(f"call void @llvm.{name}.i32({target}, {source.text}, i32 {length}, i1 false)")
        to.write(source.read(size))

    def atomic(self, pointer: Pointer) -> None:
        type = pointer.type
        old = pointer.read(type.size)
        if type.text[0] != "i" or pointer.alignment < type.size or None in old:
            return
        new = self.noise(type.size)
        if self.rng.random() < 0.5:
            result = self.value(f"atomicrmw umax {pointer.text}, {type.text} {type.constant(new)} monotonic")
            pointer.write(max(old, new, key=lambda data: int(type.constant(data))))
        else:
            expected = self.rng.choice([old, new])
            pair = self.value(
                f"cmpxchg {pointer.text}, {type.text} {type.constant(expected)}, "
                f"{type.text} {type.constant(new)} seq_cst monotonic"
            )
            result = self.value(f"extractvalue {{{type.text}, i1}} {pair}, 0")
            pointer.write(new if expected == old else old)
        self.output(result, type, old)

    def compare(self, left: Pointer) -> None:
        right = self.pointer(left.root.space)
        is_same = left.root is right.root
        predicate = self.rng.choice(["eq", "ult"]) if is_same else "eq"
        truth = is_same and (left.offset == right.offset if predicate == "eq" else left.offset < right.offset)
        result = self.value(f"icmp {predicate} {left.text}, {right.name}")
        self.output(self.value(f"zext i1 {result} to i32"), I32, [int(truth), 0, 0, 0])

    def generate(self) -> str:
        for name, binding in ("in", 0), ("out", 1):
            arguments = f"i32 0, i32 {binding}, i32 1, i32 0, ptr null"
            self.lines.append(f"%{name} = call {WORDS} @llvm.spv.resource.handlefrombinding.w({arguments})")
        for space in 11, 0, 0, 10, 10, 3:
            self.add_root(space)
        for _ in range(12):
            self.rng.choice([self.load, self.load, self.store, self.store, self.copy, self.atomic, self.compare])(
                self.pointer()
            )
        for root in self.roots[1:]:
            self.load(Pointer(root.name, root, 0, root.type))
        return "\n".join([*self.globals, f"define void @{self.name}() #0 {{", *self.lines, "ret void", "}", ""])

    def launch(self) -> list[str]:
        initial = ",".join(f"{byte:x}" for byte in self.initial)
        return [
            f"entry={self.name}",
            f"0=in:u32:{','.join(map(str, self.inputs))}",
            f"1=out:x8:{len(self.outputs) + 4}",
            f"2=inout:x8:{initial}",
        ]

    def expectations(self) -> list[Bytes]:
        return [self.outputs + [UNWRITTEN] * 4, self.roots[0].data]


def module(shaders: list[Shader]) -> str:
    lines = [
        'target datalayout = "e-ve-i64:64-n8:16:32:64-G10"',
        'target triple = "spirv1.6-unknown-vulkan1.3-compute"',
        f"declare {WORDS} @llvm.spv.resource.handlefrombinding.w(i32, i32, i32, i32, ptr)",
        f"declare ptr addrspace(11) @llvm.spv.resource.getpointer.w({WORDS}, i32)",
        'attributes #0 = { "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }',
    ]
    return "\n".join(lines + [shader.generate() for shader in shaders])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--llspv", default="llspv")
    parser.add_argument("--runner", default="run-vulkan")
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--count", type=int, default=12)
    parser.add_argument("prefix", help="of the files to write")
    arguments = parser.parse_args()

    seeds = range(arguments.first_seed, arguments.first_seed + arguments.count)
    shaders = [Shader(f"seed{seed}", random.Random(seed), [0, 0.15, 0.6][seed % 3]) for seed in seeds]
    source, binary = Path(f"{arguments.prefix}.ll"), f"{arguments.prefix}.spv"
    source.write_text(module(shaders))
    failures = 0
    modes: list[list[str]] = [[], ["--force-word-access"]]
    for flags in modes:
        subprocess.run([arguments.llspv, *flags, source, "-o", binary], check=True)
        launches = itertools.chain.from_iterable(shader.launch() for shader in shaders)
        printed = subprocess.run(
            [*shlex.split(arguments.runner), binary, *launches], check=True, stdout=subprocess.PIPE, text=True
        )
        expectations = [data for shader in shaders for data in shader.expectations()]
        for line, expected in zip(printed.stdout.splitlines(), expectations, strict=True):
            name, *words = line.split()
            pairs = enumerate(zip(words, expected, strict=True))
            wrong = [i for i, (word, byte) in pairs if byte not in (None, int(word, 16))]
            if wrong:
                print(f"{name} {' '.join(flags)} differs at bytes {wrong}")
                failures += 1
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
