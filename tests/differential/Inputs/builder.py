"""Writes a function's text, makes random values of any type, and folds results into a checksum."""

from __future__ import annotations

import random
from collections.abc import Sequence
from dataclasses import dataclass

from llvm_types import (
    I1,
    I32,
    Array,
    Float,
    Int,
    Struct,
    Type,
    Vector,
    lanes,
    parts,
    scalar,
    shaped,
    suffix,
    width,
)

USUAL_WIDTHS = (8, 16, 32, 32, 64)
ODD_WIDTHS = (1, 1, 2, 3, 4, 7, 9, 12, 17, 24, 31, 33, 40, 48, 63)
WIDE_WIDTHS = (65, 72, 96, 127, 128, 128, 129, 200, 256)
LENGTHS = (1, 2, 2, 3, 3, 4, 4, 5, 6, 7, 8, 9, 16)
HOST_MARK = " ; host: "  # the host runs the rest of such a line in place of its start


@dataclass(frozen=True)
class Dialect:
    """What a target's programs may use."""

    buffer_space: int
    constant_space: int
    has_descriptors: bool = False
    has_arguments: bool = False  # a kernel's: %table, a constant buffer, and %pushed, a struct by value
    has_generic_pointers: bool = False
    has_wide_atomics: bool = True
    stores_pointers: bool = True
    is_swiftshader: bool = False  # which lacks more, and has the bugs that ../soak shows


@dataclass(frozen=True)
class Value:
    type: Type
    name: str

    def __str__(self) -> str:
        return f"{self.type} {self.name}"


def constant(t: Type, n: int) -> Value:
    """An integer, or a vector of equal ones."""
    n %= 1 << width(t)
    return Value(t, f"splat ({t.element} {n})" if isinstance(t, Vector) else str(n))


class Builder:
    def __init__(self, seed: int, dialect: Dialect, kept: range | None) -> None:
        self.name = f"p{seed}"
        self.rng = random.Random(seed)
        self.dialect = dialect
        self.pool: list[Value] = []  # what dominates the cursor; no float in it is fit for arithmetic
        self.lines: list[str] = []
        self.allocas: list[str] = []
        self.declarations: set[str] = set()
        self.definitions: list[str] = []
        self.launch_words: set[str] = set()  # for the descriptors and push constants in use
        self.block = "entry"
        self.hidden_zero = Value(I32, "%zero")  # no optimiser knows its value
        self.kept = kept  # the results that count, if not all
        self.result_count = 0
        self._names = 0

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def label(self) -> str:
        self._names += 1
        return f"v{self._names}"

    def symbol(self) -> str:
        return f"@{self.name}.{self.label()}"

    def on_host(self, text: str) -> None:
        """Gives the host something else to do for the last instruction."""
        self.lines[-1] += HOST_MARK + text

    def do(self, text: str) -> None:
        self.lines.append(f"  {text}")

    def emit(self, t: Type, text: str) -> Value:
        value = Value(t, f"%{self.label()}")
        self.do(f"{value.name} = {text}")
        return value

    def start(self, label: str) -> None:
        self.lines.append(f"{label}:")
        self.block = label

    def alloca(self, t: Type, align: int) -> str:
        name = f"%{self.label()}"
        self.allocas.append(f"  {name} = alloca {t}, align {align}")
        return name

    def binary(self, op: str, left: Value, right: Value | int) -> Value:
        right = constant(left.type, right) if isinstance(right, int) else right
        return self.emit(left.type, f"{op} {left}, {right.name}")

    def compare(self, predicate: str, left: Value, right: Value) -> Value:
        op = "fcmp" if isinstance(scalar(left.type), Float) else "icmp"
        return self.emit(shaped(I1, left.type), f"{op} {predicate} {left}, {right.name}")

    def select(self, condition: Value, if_true: Value, if_false: Value) -> Value:
        return self.emit(if_true.type, f"select {condition}, {if_true}, {if_false}")

    def phi(self, t: Type, entries: list[tuple[Value, str]]) -> Value:
        return self.emit(t, f"phi {t} " + ", ".join(f"[{value.name}, %{block}]" for value, block in entries))

    def cast(self, op: str, value: Value, to: Type) -> Value:
        return value if value.type == to else self.emit(to, f"{op} {value} to {to}")

    def resize(self, value: Value, bits: int, extension: str = "zext") -> Value:
        return self.cast("trunc" if bits < width(value.type) else extension, value, shaped(Int(bits), value.type))

    def _call(self, name: str, result: Type | str, overloads: Sequence[Type], arguments: Sequence[Value]) -> str:
        callee = f"{result} @llvm.{'.'.join([name, *map(suffix, overloads)])}"
        self.declarations.add(f"declare {callee}({', '.join(str(a.type) for a in arguments)})")
        return f"call {callee}({', '.join(map(str, arguments))})"

    def intrinsic(self, name: str, result: Type, *arguments: Value, overloads: Sequence[Type] = ()) -> Value:
        return self.emit(result, self._call(name, result, overloads or [arguments[0].type], arguments))

    def procedure(self, name: str, overloads: Sequence[Type], *arguments: Value) -> None:
        self.do(self._call(name, "void", overloads, arguments))

    def extract(self, whole: Value, index: int) -> Value:
        if isinstance(whole.type, Array | Struct):
            return self.emit(parts(whole.type)[index], f"extractvalue {whole}, {index}")
        return self.emit(scalar(whole.type), f"extractelement {whole}, i32 {index}")

    def any_width(self, *widths: int) -> int:
        return self.rng.choice(widths)

    def any_int(self, wide: bool = True) -> Int:
        return Int(self.rng.choice(self.rng.choices([USUAL_WIDTHS, ODD_WIDTHS, WIDE_WIDTHS], [5, 4, 2 * wide])[0]))

    def any_ints(self) -> Type:
        """An integer or a vector of them, of a size that the drivers compile quickly."""
        element = self.any_int()
        if self.chance(0.6):
            return element
        if element.bits in (1, 8) and self.chance(0.15):
            return Vector(self.any_width(32, 64), element)
        # x86 loads the lanes of a <6 x i12> from the wrong bits.
        lengths = [n for n in LENGTHS if n * element.bits <= 512 and (n, element.bits) != (6, 12)]
        return Vector(self.rng.choice(lengths), element)

    def any_type(self, depth: int = 2) -> Type:
        if depth == 0 or self.chance(0.65):
            return Float(self.any_width(32, 64)) if self.chance(0.1) else self.any_ints()
        if self.chance(0.4):
            return Array(self.rng.randrange(4), self.any_type(0))
        return Struct(tuple(self.any_type(depth - 1) for _ in range(self.rng.randrange(4))), self.chance(0.3))

    def edge_number(self, bits: int) -> int:
        power = 1 << self.rng.randrange(bits)
        top = 1 << (bits - 1)
        return self.rng.choice([0, 1, -1, top, top - 1, power, power - 1, self.rng.getrandbits(bits)]) % (1 << bits)

    def constant(self, t: Type, avoids_zero: bool = False) -> Value:
        # SwiftShader crashes on a constant that is inserted into an array of zeros.
        avoids_zero |= self.dialect.is_swiftshader and isinstance(t, Array | Struct)
        if isinstance(t, Int):
            return constant(t, self.edge_number(t.bits) or int(avoids_zero))
        if isinstance(t, Float):
            return Value(t, f"{(self.rng.randrange(-64, 64) or int(avoids_zero)) / 4}")
        if self.chance(0.1) and not avoids_zero:
            return Value(t, "zeroinitializer")
        if isinstance(t, Vector):
            return Value(t, f"<{', '.join(str(self.constant(t.element, avoids_zero)) for _ in range(t.length))}>")
        assert isinstance(t, Array | Struct)
        body = ", ".join(str(self.constant(part, avoids_zero)) for part in parts(t))
        return Value(t, f"[{body}]" if isinstance(t, Array) else f"<{{{body}}}>" if t.packed else f"{{{body}}}")

    def value(self, t: Type) -> Value:
        return self.constant(t) if self.chance(0.15) else self.variable(t)

    def variable(self, t: Type) -> Value:
        known = [value for value in self.pool if value.type == t]
        if known and self.chance(len(known) / (len(known) + 1)):
            return self.rng.choice(known)
        self.pool.append(self._derive(t))
        return self.pool[-1]

    def _derive(self, t: Type) -> Value:
        if isinstance(t, Int):
            source = self.rng.choice([value for value in self.pool if isinstance(value.type, Int)])
            value = self.resize(source, t.bits, self.rng.choice(["zext", "sext"]))
            spreads = t.bits > width(source.type) and self.chance(0.7)
            return self.binary("mul", value, self.rng.getrandbits(t.bits) | 1) if spreads else value
        if isinstance(t, Float) or (isinstance(t, Vector) and width(t) * t.length <= 256 and self.chance(0.5)):
            return self.cast("bitcast", self.variable(Int(width(t) * lanes(t))), t)
        whole = self.constant(t)
        if isinstance(t, Vector):
            for index in self.rng.sample(range(t.length), min(t.length, 4)):
                whole = self.emit(t, f"insertelement {whole}, {self.variable(t.element)}, i32 {index}")
            return whole
        assert isinstance(t, Array | Struct)
        for index, part in enumerate(parts(t)):
            whole = self.emit(t, f"insertvalue {whole}, {self.value(part)}, {index}")
        return whole

    def small_int(self, t: Type, bits: int, extension: str = "sext") -> Value:
        """A number of so many bits, in the type `t`."""
        return self.resize(self.variable(shaped(Int(bits), t)), width(t), extension)

    def condition(self) -> Value:
        bit = self.binary("lshr", self.variable(I32), self.rng.randrange(32))
        return self.resize(bit, 1)

    def index(self, limit: int, bits: int = 32) -> Value:
        return self.resize(self.binary("urem", self.variable(I32), limit), bits)

    def words(self, value: Value) -> list[Value]:
        t = value.type
        if isinstance(t, Array | Struct):
            return [word for i in range(len(parts(t))) for word in self.words(self.extract(value, i))]
        if isinstance(t, Vector) and t.length > 16:
            return self.words(self.cast("bitcast", value, Int(width(t) * t.length)))
        if isinstance(t, Vector):
            return [word for i in range(t.length) for word in self.words(self.extract(value, i))]
        value = self.cast("bitcast", value, Int(width(t)))
        return [self.resize(self.binary("lshr", value, at) if at else value, 32) for at in range(0, width(t), 32)]

    def result(self, value: Value) -> None:
        """Makes the value count towards the checksum, and offers it to later statements."""
        self.pool.append(value)
        number = self.result_count
        self.result_count += 1
        if self.kept is not None and number not in self.kept:
            return
        # These names are apart from the rest, so that dropping a result changes nothing else.
        names, self._names = self._names, 1_000_000 + 1000 * number
        total = self.emit(I32, "load i32, ptr %checksum")
        for word in self.words(value):
            total = self.binary("add", self.binary("mul", total, 31), word)
        self.do(f"store {total}, ptr %checksum")
        self._names = names
