"""Statements that use memory. Each pointer carries the number of defined bytes behind it, so none can stray."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

from arithmetic import FALSE, float_result, small_float
from builder import USUAL_WIDTHS, Builder, Value, constant
from llvm_types import (
    I1,
    I8,
    I32,
    I64,
    Array,
    Float,
    Int,
    Pointer,
    Struct,
    Type,
    Vector,
    alignment,
    is_dense,
    offsets,
    parts,
    size,
    store_size,
)

ROOT_ALIGNMENT = 16
GENERIC = Pointer(4)
INTEGER_ATOMICS = (
    *("xchg", "add", "sub", "and", "nand", "or", "xor", "max", "min", "umax", "umin"),
    *("uinc_wrap", "udec_wrap", "usub_cond", "usub_sat"),
)


@dataclass(frozen=True)
class Place:
    pointer: Value
    room: int
    align: int
    declared: Type | None = None  # what it points to, if that is known
    is_constant: bool = False
    is_shared: bool = False  # so that atomics are allowed


def plain_type(b: Builder, depth: int = 2) -> Type:
    """A type with the same layout on every target."""
    if depth > 0 and b.chance(0.6):
        if b.chance(0.5):
            return Array(b.rng.randint(1, 4), plain_type(b, depth - 1))
        return Struct(tuple(plain_type(b, depth - 1) for _ in range(b.rng.randint(1, 3))), b.chance(0.15))
    element: Int | Float = Float(b.any_width(32, 64)) if b.chance(0.25) else Int(b.any_width(*USUAL_WIDTHS))
    return element if b.chance(0.7) else Vector(b.rng.choice([2, 3, 4]), element)


def root_type(b: Builder) -> Type:
    while True:
        t = plain_type(b, 3)
        if 8 <= size(t) <= 96 and alignment(t) <= ROOT_ALIGNMENT:
            return t


def memory_intrinsic(b: Builder, name: str, to: Place, source: Place | Value, length: Value) -> None:
    operands = [
        Value(x.pointer.type, f"align {x.align} {x.pointer.name}") if isinstance(x, Place) else x for x in (to, source)
    ]
    overloads = [x.type for x in operands if isinstance(x.type, Pointer)]
    b.procedure(name, [*overloads, length.type], *operands, length, FALSE)


def moved(place: Place, pointer: Value, farthest: int, step: int, declared: Type | None = None) -> Place:
    align = min(place.align, step & -step) if step else place.align
    return replace(place, pointer=pointer, room=place.room - farthest, align=align, declared=declared)


def step_by_type(b: Builder, place: Place, t: Array | Struct) -> Place:
    index = b.rng.randrange(len(parts(t)))
    is_variable = isinstance(t, Array) and b.chance(0.6)
    operand = b.index(index + 1, b.any_width(32, 64)) if is_variable else constant(I32, index)
    pointer = b.emit(place.pointer.type, f"getelementptr inbounds {t}, {place.pointer}, i32 0, {operand}")
    offset = offsets(t)[index]
    return moved(place, pointer, offset, offsets(t)[1] if is_variable else offset, parts(t)[index])


def step_by_bytes(b: Builder, place: Place) -> Place:
    stride = b.rng.choice([1, 2, 4, 4, 8, 12, 16])
    count = b.rng.randint(0, (place.room - 1) // stride)
    index = b.index(count + 1, b.any_width(8, 32, 64)) if b.chance(0.5) else constant(I64, count)
    if count > 1 and b.chance(0.3):  # as a loop's strength reduction leaves it
        scale, start = b.rng.choice([1, 2, 4]), b.rng.randint(1, count)
        index = b.binary("add nsw", b.binary("mul nsw", b.index((count - start) // scale + 1), scale), start)
    pointer = b.emit(place.pointer.type, f"getelementptr {Array(stride, I8)}, {place.pointer}, {index}")
    if b.chance(0.2):
        pointer = b.emit(pointer.type, f"getelementptr i8, {pointer}, i32 {stride}")
        pointer = b.emit(pointer.type, f"getelementptr i8, {pointer}, i32 {-stride}")
    return moved(place, pointer, count * stride, stride)


def either(first: Place, second: Place, pointer: Value) -> Place:
    return Place(
        pointer,
        min(first.room, second.room),
        min(first.align, second.align),
        first.declared if first.declared == second.declared else None,
        first.is_constant or second.is_constant,
        first.is_shared,
    )


def walk(b: Builder, place: Place) -> Place:
    while isinstance(place.declared, Array | Struct) and b.chance(0.7):
        place = step_by_type(b, place, place.declared)
    return step_by_bytes(b, place) if b.chance(0.4) else place


def generic(b: Builder, place: Place) -> Place:
    return replace(place, pointer=b.cast("addrspacecast", place.pointer, GENERIC))


def any_place(b: Builder, places: list[Place], writable: bool = False) -> Place:
    usable = [place for place in places if not (writable and place.is_constant)]
    if b.dialect.has_generic_pointers and b.chance(0.2):
        usable = [generic(b, p) for p in usable if p.pointer.type != Pointer(b.dialect.constant_space)]
    place = walk(b, b.rng.choice(usable))
    if b.chance(0.7 if place.pointer.type == GENERIC else 0.2):
        other = walk(b, b.rng.choice([p for p in usable if p.pointer.type == place.pointer.type]))
        place = either(place, other, b.select(b.condition(), place.pointer, other.pointer))
    if b.chance(0.1) and b.dialect.stores_pointers:
        holder = b.alloca(place.pointer.type, 8)
        b.do(f"store {place.pointer}, ptr {holder}")
        place = replace(place, pointer=b.emit(place.pointer.type, f"load {place.pointer.type}, ptr {holder}"))
    return place


def accessed_type(b: Builder, place: Place) -> Type:
    t = place.declared if place.declared and b.chance(0.6) else None
    while t is None or not is_dense(t) or store_size(t) > place.room:
        t = b.any_ints() if b.chance(0.4) else plain_type(b, 1)
    return t


def load_from(b: Builder, place: Place) -> None:
    t = accessed_type(b, place)
    b.result(b.emit(t, f"load {t}, {place.pointer}, align {place.align}"))


def load(b: Builder, places: list[Place]) -> None:
    load_from(b, any_place(b, places))


def store_to(b: Builder, place: Place) -> None:
    b.do(f"store {b.value(accessed_type(b, place))}, {place.pointer}, align {place.align}")


def store(b: Builder, places: list[Place]) -> None:
    store_to(b, any_place(b, places, writable=True))


def round_trip(b: Builder, _: list[Place]) -> None:
    """Any type, however odd, through an array that cannot be promoted."""
    t = b.any_type(1)
    array = b.alloca(Array(2, t), ROOT_ALIGNMENT)
    b.procedure("lifetime.start", [Pointer(0)], Value(Pointer(0), array))
    for index in (constant(I32, 0), constant(I32, 1), b.index(2)):
        pointer = b.emit(Pointer(0), f"getelementptr {t}, ptr {array}, {index}")
        b.do(f"store {b.value(t)}, {pointer}, align 1")
    pointer = b.emit(Pointer(0), f"getelementptr {t}, ptr {array}, {b.index(2)}")
    b.result(b.emit(t, f"load {t}, {pointer}, align 1"))
    b.procedure("lifetime.end", [Pointer(0)], Value(Pointer(0), array))


def bulk(b: Builder, places: list[Place]) -> None:
    to, source = any_place(b, places, writable=True), any_place(b, places)
    most = min(to.room, source.room)
    bits = b.any_width(32, 64)
    length = constant(Int(bits), b.rng.choice([most, b.rng.randint(0, most)]))
    if b.chance(0.3):
        length = b.index(most + 1, bits)
    if b.chance(0.3):
        memory_intrinsic(b, "memset", to, b.value(I8), length)
    else:
        may_overlap = to.pointer.type == source.pointer.type or GENERIC in (to.pointer.type, source.pointer.type)
        memory_intrinsic(b, "memmove" if may_overlap else "memcpy", to, source, length)


def atomic(b: Builder, places: list[Place]) -> None:
    root = b.rng.choice([place for place in places if place.is_shared])
    most = min(root.room, root.align, 8 if b.dialect.has_wide_atomics else 4)
    t = Int(b.any_width(*(bits for bits in (8, 16, 32, 32, 32, 64) if bits // 8 <= most)))
    pointer = b.emit(root.pointer.type, f"getelementptr {t}, {root.pointer}, {b.index(root.room // size(t))}")
    scope = b.rng.choice(["", 'syncscope("workgroup") ', 'syncscope("device") '])
    ordering, kind = scope + b.rng.choice(["monotonic", "seq_cst"]), b.rng.randrange(6)
    align = f"align {size(t)}"
    if kind == 0:
        b.do(f"store atomic {b.value(t)}, {pointer} {ordering}, {align}")
    elif kind == 1:
        expected = b.select(b.condition(), b.emit(t, f"load atomic {t}, {pointer} {ordering}, {align}"), b.value(t))
        b.result(b.emit(Struct((t, I1)), f"cmpxchg {pointer}, {expected}, {b.value(t)} {ordering} monotonic, {align}"))
    elif kind == 2 and t.bits >= 16:
        real = Float(t.bits)
        b.do(f"store {small_float(b, real, specials=False)}, {pointer}, {align}")
        op = b.rng.choice(["fadd", "fsub", "fmax", "fmin", *([] if b.dialect.is_swiftshader else ["xchg"])])
        operand = small_float(b, real, specials=False)
        float_result(b, b.emit(real, f"atomicrmw {op} {pointer}, {operand} {ordering}, {align}"))
    else:
        b.result(b.emit(t, f"atomicrmw {b.rng.choice(INTEGER_ATOMICS)} {pointer}, {b.value(t)} {ordering}, {align}"))


def distance(b: Builder, places: list[Place]) -> None:
    root = b.rng.choice(places)
    first, second = walk(b, root).pointer, walk(b, root).pointer
    if b.chance(0.5):
        b.result(b.compare(b.rng.choice(["eq", "ne", "ult", "uge"]), first, second))
    else:
        b.result(b.binary("sub", b.cast("ptrtoint", first, I64), b.cast("ptrtoint", second, I64)))


def pointer_vector(b: Builder, places: list[Place]) -> None:
    root = b.rng.choice(places)
    assert isinstance(root.pointer.type, Pointer)
    length = b.rng.choice([2, 3, 5])
    steps = b.binary("urem", b.variable(Vector(length, I32)), root.room)
    pointers = b.emit(Vector(length, root.pointer.type), f"getelementptr i8, {root.pointer}, {steps}")
    picked = b.emit(root.pointer.type, f"extractelement {pointers}, {b.index(length)}")
    b.result(b.emit(I8, f"load i8, {picked}"))


STATEMENTS: dict[Callable[[Builder, list[Place]], None], int] = {
    load: 6,
    store: 6,
    round_trip: 2,
    bulk: 3,
    atomic: 3,
    distance: 1,
    pointer_vector: 1,
}
