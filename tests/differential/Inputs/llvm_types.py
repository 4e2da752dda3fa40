"""The LLVM types that generated programs use."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Int:
    bits: int

    def __str__(self) -> str:
        return f"i{self.bits}"


@dataclass(frozen=True)
class Float:
    bits: int
    is_brain: bool = False

    def __str__(self) -> str:
        return "bfloat" if self.is_brain else {16: "half", 32: "float", 64: "double"}[self.bits]


@dataclass(frozen=True)
class Pointer:
    space: int

    def __str__(self) -> str:
        return f"ptr addrspace({self.space})"


@dataclass(frozen=True)
class Vector:
    length: int
    element: Int | Float | Pointer

    def __str__(self) -> str:
        return f"<{self.length} x {self.element}>"


@dataclass(frozen=True)
class Array:
    length: int
    element: Type

    def __str__(self) -> str:
        return f"[{self.length} x {self.element}]"


@dataclass(frozen=True)
class Struct:
    members: tuple[Type, ...]
    packed: bool = False

    def __str__(self) -> str:
        body = "{" + ", ".join(map(str, self.members)) + "}"
        return f"<{body}>" if self.packed else body


@dataclass(frozen=True)
class Named:
    """A type that is only passed along."""

    name: str

    def __str__(self) -> str:
        return self.name


Type = Int | Float | Pointer | Vector | Array | Struct | Named
METADATA = Named("metadata")
I1, I8, I32, I64 = Int(1), Int(8), Int(32), Int(64)
HALF, BFLOAT, FLOAT, DOUBLE = Float(16), Float(16, is_brain=True), Float(32), Float(64)


def scalar(t: Type) -> Type:
    return t.element if isinstance(t, Vector) else t


def lanes(t: Type) -> int:
    return t.length if isinstance(t, Vector) else 1


def shaped(element: Int | Float, like: Type) -> Type:
    return Vector(like.length, element) if isinstance(like, Vector) else element


def width(t: Type) -> int:
    """The bits of a number, or of one lane."""
    element = scalar(t)
    assert isinstance(element, Int | Float)
    return element.bits


def fraction_bits(t: Type) -> int:
    return {HALF: 10, BFLOAT: 7, FLOAT: 23, DOUBLE: 52}[scalar(t)]


def parts(t: Array | Struct) -> tuple[Type, ...]:
    return t.members if isinstance(t, Struct) else (t.element,) * t.length


def suffix(t: Type) -> str:
    """As in the name of an intrinsic."""
    if isinstance(t, Vector):
        return f"v{t.length}{suffix(t.element)}"
    if isinstance(t, Float):
        return f"{'bf' if t.is_brain else 'f'}{t.bits}"
    return f"p{t.space}" if isinstance(t, Pointer) else str(t)


def align_up(n: int, multiple: int) -> int:
    return -(-n // multiple) * multiple


# The layout of numbers up to 64 bits, and of what is made of them, is the same on x86-64 and SPIR-V.
def store_size(t: Type) -> int:
    return size(t) if isinstance(t, Array | Struct) else align_up(width(t) * lanes(t), 8) // 8


def alignment(t: Type) -> int:
    if isinstance(t, Struct):
        return 1 if t.packed else max(map(alignment, t.members), default=1)
    return alignment(t.element) if isinstance(t, Array) else 1 << (store_size(t) - 1).bit_length()


def offsets(t: Array | Struct) -> list[int]:
    """Of each part, and then of the end."""
    found, end = [], 0
    for part in parts(t):
        found.append(end if isinstance(t, Struct) and t.packed else align_up(end, alignment(part)))
        end = found[-1] + size(part)
    return [*found, align_up(end, alignment(t))]


def size(t: Type) -> int:
    return offsets(t)[-1] if isinstance(t, Array | Struct) else align_up(store_size(t), alignment(t))


def is_dense(t: Type) -> bool:
    """Whether storing it defines each of its bytes."""
    if isinstance(t, Array | Struct):
        return all(map(is_dense, parts(t))) and sum(map(store_size, parts(t))) == size(t)
    return width(t) * lanes(t) % 8 == 0
