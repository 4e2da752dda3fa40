"""Statements that compute. None can be undefined, and every float result is exact."""

from __future__ import annotations

from collections.abc import Callable

from builder import Builder, Value, constant
from llvm_types import (
    BFLOAT,
    DOUBLE,
    FLOAT,
    HALF,
    I1,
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
    width,
)

INT_PREDICATES = ("eq", "ne", "ugt", "uge", "ult", "ule", "sgt", "sge", "slt", "sle")
FLOAT_PREDICATES = (
    *("false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord"),
    *("ueq", "ugt", "uge", "ult", "ule", "une", "uno", "true"),
)
NAN, INFINITY, MINUS_INFINITY = "0x7FF8000000000000", "0x7FF0000000000000", "0xFFF0000000000000"
FALSE = constant(I1, 0)


def wrapping(b: Builder) -> None:
    t = b.any_ints()
    b.result(b.binary(b.rng.choice(["add", "sub", "mul", "and", "or", "xor"]), b.variable(t), b.value(t)))


def shift(b: Builder) -> None:
    t = b.any_ints()
    value, amount = b.variable(t), b.binary("urem", b.variable(t), width(t))
    op = b.rng.choice(["shl", "lshr", "ashr", "ushl.sat", "sshl.sat"])
    amount = constant(t, b.rng.randrange(width(t))) if b.chance(0.3) else amount
    b.result(b.intrinsic(op, t, value, amount) if op.endswith("sat") else b.binary(op, value, amount))


def division(b: Builder) -> None:
    t = b.any_ints()
    t = t if width(t) <= 64 else scalar(t)
    op = b.rng.choice(["udiv", "urem", "sdiv", "srem"] if width(t) > 1 else ["udiv", "urem"])
    divisor = b.binary("lshr", b.value(t), b.rng.randrange(width(t))) if b.chance(0.5) else b.value(t)
    is_unsafe = b.compare("ule", b.binary("add", divisor, 1), constant(t, 1))
    b.result(b.binary(op, b.variable(t), b.select(is_unsafe, constant(t, 1), divisor)))


def negative_remainder(b: Builder) -> None:
    """The result has the dividend's sign. SPIR-V's instruction is undefined on Vulkan if an operand is negative."""
    element = Int(b.any_width(8, 16, 32, 32, 64))
    t = element if b.chance(0.7) else Vector(b.rng.randint(2, 4), element)
    first, second = (constant(t, b.rng.choice([1, -1]) * b.rng.choice([2, 3, 7, 16, 96, 100])) for _ in range(2))
    divisor = first if b.chance(0.5) else b.select(b.condition(), first, second)
    b.result(b.binary("srem", b.binary("ashr", b.variable(t), b.rng.randrange(element.bits)), divisor))


def comparison(b: Builder) -> None:
    t = b.any_ints()
    truth = b.compare(b.rng.choice(INT_PREDICATES), b.variable(t), b.value(t))
    other = shaped(b.any_int(wide=False), t)
    b.result(b.select(truth, b.value(other), b.value(other)) if b.chance(0.5) else truth)


def choice(b: Builder) -> None:
    t = b.any_type()
    value = b.select(b.condition(), b.value(t), b.value(t))
    b.result(b.emit(t, f"freeze {value}") if b.chance(0.3) else value)


def conversion(b: Builder) -> None:
    t = b.any_ints()
    b.result(b.resize(b.variable(t), b.any_int(wide=lanes(t) <= 4).bits, b.rng.choice(["zext", "sext"])))


def reinterpretation(b: Builder) -> None:
    t = b.any_ints()
    total = width(t) * lanes(t)
    lengths = [n for n in range(1, 65) if total % n == 0]
    length = b.rng.choice(lengths)
    bits = total // length
    element: Int | Float = Float(bits) if bits in (16, 32, 64) and b.chance(0.3) else Int(bits)
    b.result(b.cast("bitcast", b.variable(t), element if length == 1 and b.chance(0.7) else Vector(length, element)))


def bit_intrinsic(b: Builder) -> None:
    t = b.any_ints()
    name = b.rng.choice(["ctpop", "bitreverse", "ctlz", "cttz", "abs", "fshl", "fshr", "bswap"])
    name = "bitreverse" if name == "bswap" and width(t) % 16 else name
    more = [b.value(t), b.value(t)] if name.startswith("fsh") else [FALSE] if name in ("ctlz", "cttz", "abs") else []
    first = b.variable(t)
    if name.startswith("fsh") and isinstance(t, Vector) and width(t) > 1:
        b.result(vector_funnel_shift(b, name, first, *more))
    else:
        b.result(b.intrinsic(name, t, first, *more))


def vector_funnel_shift(b: Builder, name: str, high: Value, low: Value, amount: Value) -> Value:
    """x86 gets some of these wrong for odd lengths, so the host joins two plain shifts."""
    t = high.type
    places = b.binary("urem", amount, width(t))
    rest = b.binary("sub", constant(t, width(t) - 1), places)
    if name == "fshl":
        upper, lower = b.binary("shl", high, places), b.binary("lshr", b.binary("lshr", low, 1), rest)
    else:
        upper, lower = b.binary("shl", b.binary("shl", high, 1), rest), b.binary("lshr", low, places)
    value = b.intrinsic(name, t, high, low, amount)
    b.on_host(f"{value.name} = or {upper}, {lower.name}")
    return value


def checked_arithmetic(b: Builder) -> None:
    t = b.any_ints()
    sign, left, right = b.rng.choice("su"), b.variable(t), b.value(t)
    name = b.rng.choice(
        ["add.sat", "sub.sat", "min", "max", "cmp", *(f"{op}.with.overflow" for op in ("add", "sub", "mul"))]
    )
    if name == "cmp":
        order = shaped(Int(b.any_width(2, 8, 32)), t)
        b.result(b.intrinsic(sign + name, order, left, right, overloads=[order, t]))
    else:
        b.result(b.intrinsic(sign + name, Struct((t, shaped(I1, t))) if "overflow" in name else t, left, right))


def vector_operation(b: Builder) -> None:
    t = b.any_ints()
    t = t if isinstance(t, Vector) else Vector(b.rng.randint(1, 5), b.any_int(wide=False))
    vector, kind = b.variable(t), b.rng.randrange(4)
    if kind == 0:
        b.result(b.emit(t.element, f"extractelement {vector}, {b.index(t.length, b.any_width(8, 32, 64))}"))
    elif kind == 1:
        b.result(b.emit(t, f"insertelement {vector}, {b.value(t.element)}, {b.index(t.length)}"))
    elif kind == 2:
        picks = [f"i32 {b.rng.randrange(2 * t.length)}" for _ in range(b.rng.randint(1, 9))]
        mask = f"<{len(picks)} x i32> <{', '.join(picks)}>"
        b.result(b.emit(Vector(len(picks), t.element), f"shufflevector {vector}, {b.value(t)}, {mask}"))
    else:
        op = b.rng.choice(["add", "mul", "and", "or", "xor", "smin", "smax", "umin", "umax"])
        b.result(b.intrinsic(f"vector.reduce.{op}", t.element, vector))


def aggregate_operation(b: Builder) -> None:
    t: Type = Struct((b.any_type(), b.any_type(1)))
    whole = b.value(t)
    path: list[int] = []
    while isinstance(t, Array | Struct) and parts(t) and (not path or b.chance(0.7)):
        path.append(b.rng.randrange(len(parts(t))))
        t = parts(t)[path[-1]]
    indices = ", ".join(map(str, path))
    if b.chance(0.5):
        b.result(b.emit(t, f"extractvalue {whole}, {indices}"))
    else:
        b.result(b.emit(whole.type, f"insertvalue {whole}, {b.value(t)}, {indices}"))


def any_floats(b: Builder) -> Type:
    element = b.rng.choice([HALF, BFLOAT, FLOAT, FLOAT, DOUBLE])
    return element if b.chance(0.6) else Vector(b.rng.choice([1, 2, 3, 4, 5, 8]), element)


def float_constant(t: Type, text: str) -> Value:
    return Value(t, f"splat ({t.element} {text})" if isinstance(t, Vector) else text)


def quarters(b: Builder, t: Type, bits: int) -> Value:
    count = b.small_int(shaped(Int(bits), t), bits)
    return b.binary("fmul", b.cast("sitofp", count, t), float_constant(t, "0.25"))


def small_float(b: Builder, t: Type, specials: bool = True) -> Value:
    """A few quarters, or one of the values that need care."""
    value = quarters(b, t, b.rng.choice([3, 8]))
    if specials and b.chance(0.5):
        special = float_constant(t, b.rng.choice([NAN, NAN, INFINITY, MINUS_INFINITY, "0.0", "-0.0"]))
        return b.select(b.variable(shaped(I1, t)), special, value)
    return value


def float_result(b: Builder, value: Value) -> None:
    """Which NaN an operation gives is not defined."""
    b.result(b.select(b.compare("uno", value, value), float_constant(value.type, "77.0"), value))


def without_sign_of_zero(b: Builder, value: Value) -> Value:
    return b.binary("fadd", value, float_constant(value.type, "0.0"))


def float_arithmetic(b: Builder) -> None:
    t = any_floats(b)
    op = b.rng.choice(["fadd", "fsub", "fmul", "frem", "minimum", "maximum", "copysign", "minnum", "maxnum", "fcmp"])
    left, right = small_float(b, t), small_float(b, t, specials=op != "copysign")
    if op == "fcmp":
        b.result(b.compare(b.rng.choice(FLOAT_PREDICATES), left, right))
    elif op.startswith("f"):
        float_result(b, b.binary(op, left, right))
    else:
        value = b.intrinsic(op, t, left, right)
        float_result(b, without_sign_of_zero(b, value) if op.endswith("num") else value)


def float_function(b: Builder) -> None:
    t = any_floats(b)
    value = small_float(b, t)
    name = b.rng.choice(
        ["fabs", "floor", "ceil", "trunc", "rint", "round", "roundeven", "fneg", "is.fpclass", "reduce"]
    )
    if name == "fneg":
        float_result(b, b.emit(t, f"fneg {value}"))
    elif name == "is.fpclass":
        b.result(b.intrinsic(name, shaped(I1, t), value, constant(Int(32), b.rng.getrandbits(10) | 3)))
    elif name != "reduce":
        float_result(b, b.intrinsic(name, t, value))
    elif isinstance(t, Vector):
        float_result(b, b.intrinsic(f"vector.reduce.f{b.rng.choice(['minimum', 'maximum'])}", t.element, value))


def float_conversion(b: Builder) -> None:
    t = any_floats(b)
    ints, sign, kind = shaped(b.any_int(wide=lanes(t) == 1), t), b.rng.choice("su"), b.rng.randrange(4)
    if kind == 0:
        b.result(
            b.intrinsic(
                f"fpto{sign}i.sat", ints, b.binary("fmul", small_float(b, t), small_float(b, t)), overloads=[ints, t]
            )
        )
    elif kind == 1 and width(ints) >= 8:
        value = small_float(b, t, specials=False)
        b.result(b.cast(f"fpto{sign}i", b.intrinsic("fabs", t, value) if sign == "u" else value, ints))
    elif kind == 2:
        exact = b.small_int(ints, min(width(ints), 8), "sext" if sign == "s" else "zext")
        b.result(b.cast(f"{sign}itofp", exact, t))
    else:
        other = shaped(Float(b.rng.choice([bits for bits in (16, 32, 64) if bits != width(t)])), t)
        float_result(b, b.cast("fpext" if width(other) > width(t) else "fptrunc", small_float(b, t), other))


STATEMENTS: dict[Callable[[Builder], None], int] = {
    wrapping: 3,
    shift: 2,
    division: 1,
    negative_remainder: 1,
    comparison: 2,
    choice: 2,
    conversion: 2,
    reinterpretation: 2,
    bit_intrinsic: 3,
    checked_arithmetic: 3,
    vector_operation: 3,
    aggregate_operation: 1,
    float_arithmetic: 2,
    float_function: 1,
    float_conversion: 2,
}
