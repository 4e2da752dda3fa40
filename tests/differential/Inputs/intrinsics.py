"""Statements that call the less common intrinsics, on types that the x86 back end takes for them."""

from __future__ import annotations

from collections.abc import Callable

import memory
from arithmetic import FALSE, any_floats, float_result, quarters, small_float, without_sign_of_zero
from builder import USUAL_WIDTHS, Builder, Value, constant
from llvm_types import (
    I1,
    I8,
    I32,
    I64,
    METADATA,
    Float,
    Int,
    Pointer,
    Struct,
    Type,
    Vector,
    scalar,
    shaped,
    size,
    width,
)
from memory import Place


def text(words: str) -> Value:
    return Value(METADATA, f'!"{words}"')


def any_vector(b: Builder, lengths: tuple[int, ...] = (2, 3, 4, 6, 8)) -> Vector:
    return Vector(b.rng.choice(lengths), Int(b.any_width(*USUAL_WIDTHS)))


def mask_for(b: Builder, t: Type) -> Value:
    return b.value(shaped(I1, t))


def fixed_point(b: Builder) -> None:
    t = Int(b.any_width(4, 8, 13, 16, 32, 48, 64))
    name = b.rng.choice("su") + b.rng.choice(["mul.fix.sat", "div.fix.sat", "mul.fix", "div.fix"])
    left, right = b.variable(t), b.binary("or", b.value(t), 1)
    scale = b.rng.randrange(t.bits // 2 if name.endswith("div.fix") else t.bits)
    if name.endswith("fix"):  # which must not overflow
        left, right = (b.binary("lshr", value, t.bits // 2 + 1) for value in (left, right))
        right = b.binary("or", right, 1)
    b.result(b.intrinsic(name, t, left, right, constant(I32, scale)))


def carryless(b: Builder) -> None:
    t = Int(b.any_width(8, 16))
    b.result(b.intrinsic("clmul", t, b.variable(t), b.value(t)))


def rearrangement(b: Builder) -> None:
    t, kind = any_vector(b, (2, 4, 6, 8)), b.rng.randrange(6)
    vector, half = b.variable(t), Vector(t.length // 2, t.element)
    start = constant(I64, b.rng.choice([0, half.length]))
    if kind == 0:
        b.result(b.intrinsic("vector.reverse", t, vector))
    elif kind == 1:
        b.result(b.intrinsic("vector.extract", half, vector, start, overloads=[half, t]))
    elif kind == 2:
        b.result(b.intrinsic("vector.insert", t, vector, b.value(half), start, overloads=[t, half]))
    elif kind == 3:
        side = b.rng.choice(["left", "right"])
        b.result(
            b.intrinsic(f"vector.splice.{side}", t, vector, b.value(t), constant(I32, b.rng.randrange(1, t.length)))
        )
    elif kind == 4:
        b.result(b.intrinsic("vector.interleave2", t, b.variable(half), b.value(half), overloads=[t]))
    else:
        b.result(b.intrinsic("vector.deinterleave2", Struct((half, half)), vector))


def lane_search(b: Builder) -> None:
    t, kind = any_vector(b, (2, 4, 8)), b.rng.randrange(7)
    truths = shaped(I1, t)
    if kind == 0:
        b.result(b.intrinsic("experimental.vector.compress", t, b.variable(t), mask_for(b, t), b.value(t)))
    elif kind == 1:
        name = "experimental.vector.extract.last.active"
        mask = b.compare("ult", b.variable(t), b.value(t))  # x86 takes the high bits of a truncated lane for true
        b.result(b.intrinsic(name, t.element, b.variable(t), mask, b.value(t.element)))
    elif kind == 2:
        b.result(b.intrinsic("experimental.cttz.elts", I32, b.variable(truths), FALSE, overloads=[I32, truths]))
    elif kind == 3:
        b.result(
            b.intrinsic(
                "get.active.lane.mask", truths, b.index(8), b.binary("add", b.index(8), 1), overloads=[truths, I32]
            )
        )
    elif kind == 4:
        b.result(b.binary("add", b.intrinsic("stepvector", t, overloads=[t]), b.variable(t)))
    elif kind == 5:
        needles = Vector(2, t.element)
        arguments = b.variable(t), b.value(needles), mask_for(b, t)
        b.result(b.intrinsic("experimental.vector.match", truths, *arguments, overloads=[t, needles]))
    else:
        sums = Vector(2, t.element)  # which lane takes what is not defined
        partial = b.intrinsic("vector.partial.reduce.add", sums, b.value(sums), b.variable(t), overloads=[sums, t])
        b.result(b.intrinsic("vector.reduce.add", t.element, partial))


def predicated(b: Builder) -> None:
    t, kind = any_vector(b), b.rng.randrange(4)
    active = mask_for(b, t), b.index(t.length + 1)
    if kind == 0:
        op = b.rng.choice(["add", "mul", "and", "xor", "smin", "smax", "umin", "umax"])
        b.result(b.intrinsic(f"vp.reduce.{op}", t.element, b.value(t.element), b.variable(t), *active, overloads=[t]))
        return
    if kind == 2:
        arguments = b.variable(t), b.value(t), text(b.rng.choice(["eq", "ult", "sge"]))
        value = b.cast("sext", b.intrinsic("vp.icmp", shaped(I1, t), *arguments, *active), t)
    elif kind == 1:
        narrow = shaped(Int(width(t) // 2), t)
        value = b.intrinsic(f"vp.{b.rng.choice('sz')}ext", t, b.variable(narrow), *active, overloads=[t, narrow])
    else:
        op = b.rng.choice(["add", "mul", "xor", "smax", "umin"])
        value = b.intrinsic(f"vp.{op}", t, b.variable(t), b.value(t), *active)
    b.result(b.intrinsic("vp.merge", t, active[0], value, b.value(t), active[1], overloads=[t]))


def matrix(b: Builder) -> None:
    rows, inner, columns = (b.rng.randint(1, 3) for _ in range(3))
    left, right, product = (Vector(n, I32) for n in (rows * inner, inner * columns, rows * columns))
    shape = [constant(I32, n) for n in (rows, inner, columns)]
    flipped = b.intrinsic("matrix.transpose", left, b.variable(left), shape[1], shape[0])
    b.result(b.intrinsic("matrix.multiply", product, flipped, b.value(right), *shape, overloads=[product, left, right]))


def float_parts(b: Builder) -> None:
    t, kind = any_floats(b), b.rng.randrange(7)
    t = t if kind < 3 else Float(b.any_width(32, 64))
    if kind == 0:
        name = b.rng.choice(["fma", "fmuladd"])
        float_result(b, b.intrinsic(name, t, small_float(b, t), small_float(b, t), small_float(b, t)))
    elif kind == 1:
        name = b.rng.choice(["minimumnum", "maximumnum"])
        float_result(b, b.intrinsic(name, t, small_float(b, t), small_float(b, t)))
    elif kind == 2 and isinstance(t, Vector):
        start = small_float(b, t.element)
        float_result(b, b.intrinsic("vector.reduce.fadd", t.element, start, small_float(b, t), overloads=[t]))
        float_result(b, without_sign_of_zero(b, b.intrinsic("vector.reduce.fmax", t.element, small_float(b, t))))
    elif kind == 3:
        exponent = b.binary("sub", b.index(60), 30)
        float_result(b, b.intrinsic("ldexp", t, small_float(b, t), exponent, overloads=[t, I32]))
    elif kind == 4:
        b.result(b.intrinsic("frexp", Struct((t, I32)), small_float(b, t, specials=False), overloads=[t, I32]))
    elif kind == 5:
        b.result(b.intrinsic("modf", Struct((t, t)), small_float(b, t, specials=False)))
    elif kind == 6:
        name = b.rng.choice(["lround", "lrint", "llround", "llrint"])
        b.result(b.intrinsic(name, I64, small_float(b, t, specials=False), overloads=[I64, t]))


def strict_float(b: Builder) -> None:
    t, kind = Float(b.any_width(32, 64)), b.rng.randrange(5)
    x, y, manner = small_float(b, t), small_float(b, t), (text("round.tonearest"), text("fpexcept.ignore"))
    name = "experimental.constrained."
    if kind == 0:
        float_result(b, b.intrinsic(name + b.rng.choice(["fadd", "fsub", "fmul"]), t, x, y, *manner))
    elif kind == 1:
        b.result(b.intrinsic(name + "fcmp", I1, x, y, text(b.rng.choice(["oeq", "ult", "uno", "oge"])), manner[1]))
    elif kind == 2:
        b.result(b.intrinsic(name + "sitofp", t, b.variable(I32), *manner, overloads=[t, I32]))
    else:
        float_result(b, b.intrinsic("canonicalize" if kind == 3 else "arithmetic.fence", t, x))


def approximation(b: Builder) -> None:
    """No result lies near the middle between two 64ths, so rounding to them hides the target's error."""
    t, kind = Float(32), b.rng.randrange(3)
    x = quarters(b, t, 3)
    if kind == 0:
        value = b.intrinsic("pow", t, x, b.cast("uitofp", b.index(4), t))
    elif kind == 1:
        value = b.intrinsic("powi", t, x, b.index(4), overloads=[t, I32])
    else:
        value = b.extract(b.intrinsic("sincos", Struct((t, t)), x), b.rng.randrange(2))
    b.result(b.intrinsic("lround", I32, b.binary("fmul", value, Value(t, "64.0")), overloads=[I32, t]))


def hint(b: Builder) -> None:
    t = b.any_int(wide=False)
    if b.chance(0.5):
        value = b.intrinsic("expect", t, b.variable(t), b.constant(t))
    else:
        value = b.intrinsic("expect.with.probability", t, b.variable(t), b.constant(t), Value(Float(64), "0.5"))
    b.procedure(b.rng.choice(["donothing", "sideeffect"]), [])
    b.intrinsic("is.constant", I1, value)
    b.procedure("assume", [], b.compare("uge", b.binary("or", value, 1), value))
    b.result(value)


def masked_access(b: Builder, places: list[Place]) -> None:
    stores = b.chance(0.5)
    place, t = memory.any_place(b, places, writable=stores), any_vector(b, (2, 3, 4))
    pointer, mask, value = place.pointer, mask_for(b, t), b.value(t)
    assert isinstance(pointer.type, Pointer)
    if place.room < t.length * size(t.element) or place.align < size(t.element):
        return
    name = b.rng.choice([("load", "store"), ("gather", "scatter"), ("expandload", "compressstore")])[stores]
    overloads: list[Type] = [t, pointer.type]
    if name in ("gather", "scatter"):
        steps = b.binary("urem", b.variable(shaped(I32, t)), place.room // size(t.element))
        pointer = b.emit(Vector(t.length, pointer.type), f"getelementptr {scalar(t)}, {pointer}, {steps}")
        overloads = [t, pointer.type]
    elif name not in ("load", "store"):
        overloads = [t]
        if pointer.type != Pointer(0):
            return
    pointer = Value(pointer.type, f"align {size(t.element)} {pointer.name}")
    if stores:
        b.procedure(f"masked.{name}", overloads, value, pointer, mask)
    else:
        b.result(b.intrinsic(f"masked.{name}", t, pointer, mask, value, overloads=overloads))


def strided_access(b: Builder, places: list[Place]) -> None:
    """A matrix, a pattern, or the first lanes of a vector."""
    place, t, kind = memory.any_place(b, places, writable=True), Vector(4, I32), b.rng.randrange(5)
    if place.room < 5 * size(I32) or place.align < size(I32) or (kind < 2 and place.pointer.type != Pointer(0)):
        return
    pointer = Value(place.pointer.type, f"align {size(I32)} {place.pointer.name}")
    shape = constant(I64, b.rng.choice([2, 3])), FALSE, constant(I32, 2), constant(I32, 2)
    active = mask_for(b, t), b.index(t.length + 1)
    if kind == 0:
        b.result(b.intrinsic("matrix.column.major.load", t, pointer, *shape, overloads=[t, I64]))
    elif kind == 1:
        b.procedure("matrix.column.major.store", [t, I64], b.value(t), pointer, *shape)
    elif kind == 2:
        b.procedure(
            "experimental.memset.pattern",
            [pointer.type, I32, I64],
            pointer,
            b.value(I32),
            b.index(6, 64),
            FALSE,
        )
    elif kind == 3:
        b.procedure("vp.store", [t, pointer.type], b.value(t), pointer, *active)
    else:
        loaded = b.intrinsic("vp.load", t, pointer, *active, overloads=[t, pointer.type])
        b.result(b.intrinsic("vp.merge", t, active[0], loaded, b.value(t), active[1], overloads=[t]))


def guarded_access(b: Builder, places: list[Place]) -> None:
    """A pointer that may be null, and a trap that is never reached."""
    real = memory.any_place(b, places).pointer
    is_there, kept = b.condition(), b.value(I8)
    pointer = b.select(is_there, real, Value(real.type, "null"))
    is_null = b.compare("eq", pointer, Value(real.type, "null"))
    checked, trap, read, join = (b.label() for _ in range(4))
    b.do(f"br {b.compare('eq', is_null, is_there)}, label %{trap}, label %{checked}")
    b.start(trap)
    b.procedure("trap", [])
    b.do("unreachable")
    b.start(checked)
    b.do(f"br {is_null}, label %{join}, label %{read}")
    b.start(read)
    loaded = b.emit(I8, f"load i8, {pointer}")
    b.do(f"br label %{join}")
    b.start(join)
    b.result(b.phi(I8, [(kept, checked), (loaded, read)]))


STATEMENTS: dict[Callable[[Builder], None], int] = {
    fixed_point: 1,
    carryless: 1,
    strict_float: 1,
    approximation: 1,
    rearrangement: 1,
    lane_search: 1,
    predicated: 1,
    matrix: 1,
    float_parts: 2,
    hint: 1,
}
MEMORY_STATEMENTS: dict[Callable[[Builder, list[Place]], None], int] = {
    masked_access: 2,
    strided_access: 2,
    guarded_access: 1,
}
