"""Statements on floats that drivers like to simplify: conversions there and back, special values, and `contract`."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from arithmetic import (
    FLOAT_PREDICATES,
    INFINITY,
    MINUS_INFINITY,
    NAN,
    any_floats,
    float_constant,
    float_result,
    small_float,
    without_sign_of_zero,
)
from builder import Builder, Value, constant
from intrinsics import text
from llvm_types import (
    BFLOAT,
    DOUBLE,
    FLOAT,
    HALF,
    I1,
    I32,
    Float,
    Int,
    Type,
    Vector,
    fraction_bits,
    scalar,
    shaped,
    width,
)

SPECIAL = (NAN, INFINITY, MINUS_INFINITY, "0.0", "-0.0")
ORDINARY = ("1.0", "-1.0", "2.0", "-2.0", "0.5", "-0.5", "3.0", "-3.0")
LARGE = ("200.0", "-200.0")  # their exponentials overflow a float, or vanish
NARROWINGS = ((FLOAT, HALF), (FLOAT, BFLOAT), (DOUBLE, FLOAT), (DOUBLE, HALF), (DOUBLE, BFLOAT))


def any_shape(b: Builder, element: Float) -> Type:
    return element if b.chance(0.7) else Vector(b.rng.randint(2, 4), element)


def one_of(b: Builder, t: Type, numbers: Sequence[str]) -> Value:
    """Chosen at run time, and hidden from the driver, which has to compute with it."""
    value, *others = (float_constant(t, number) for number in b.rng.sample(numbers, 3))
    for other in others:
        value = b.select(b.variable(shaped(I1, t)), other, value)
    ints = shaped(Int(width(t)), t)
    zero = b.resize(b.hidden_zero, width(t), "sext")
    if isinstance(ints, Vector):
        first = b.emit(ints, f"insertelement {ints} zeroinitializer, {zero}, i32 0")
        zero = b.emit(ints, f"shufflevector {first}, {first}, {Vector(ints.length, I32)} zeroinitializer")
    return b.cast("bitcast", b.binary("xor", b.cast("bitcast", value, ints), zero), t)


def one_of_or_constant(b: Builder, t: Type, numbers: Sequence[str]) -> Value:
    return float_constant(t, b.rng.choice(numbers)) if b.chance(0.4) else one_of(b, t, numbers)


def integer_and_back(b: Builder) -> None:
    """The float has too few bits for the integer, or the integer drops the float's fraction."""
    t, sign = any_floats(b), b.rng.choice("su")
    ints = shaped(Int(b.any_width(16, 32, 32, 64)), t)
    if b.chance(0.3):
        value = small_float(b, t, specials=False)
        whole = b.cast(f"fpto{sign}i", b.intrinsic("fabs", t, value) if sign == "u" else value, ints)
        b.result(b.cast(f"{sign}itofp", whole, t))
        return
    spare_bits = width(ints) - 15 if scalar(t) == HALF else 1  # so that the rounded number fits both types
    number = b.binary("ashr" if sign == "s" else "lshr", b.variable(ints), spare_bits)
    b.result(b.cast(f"fpto{sign}i", b.cast(f"{sign}itofp", number, t), ints))


def hard_to_round(b: Builder, t: Type, dropped_bits: int) -> Value:
    """The bits of a number that is normal in every type. It is often at a tie, or one last bit above."""
    fraction, ints = fraction_bits(t), shaped(Int(width(t)), t)
    mask = (1 << (width(t) - 1)) | ((1 << fraction) - 1)
    if b.chance(0.6):
        mask &= -(1 << (dropped_bits - 1)) | b.rng.randrange(2)
    bias = (1 << (width(t) - fraction - 2)) - 1
    return b.binary("or", b.binary("and", b.variable(ints), mask), (bias + b.rng.randint(-12, 12)) << fraction)


def narrow_and_back(b: Builder) -> None:
    wide, narrow = b.rng.choice(NARROWINGS)
    t = any_shape(b, wide)
    value = b.cast("bitcast", hard_to_round(b, t, fraction_bits(wide) - fraction_bits(narrow)), t)
    rounded = b.cast("fptrunc", value, shaped(narrow, t))
    b.result(b.cast("fpext", rounded, t) if b.chance(0.7) else rounded)


def directed_rounding(b: Builder) -> None:
    """x86 lacks fptrunc.round, so the host rounds the bits, and converts what is then exact."""
    wide, narrow = b.rng.choice(NARROWINGS)
    t, dropped_bits = any_shape(b, wide), fraction_bits(wide) - fraction_bits(narrow)
    bits, to = hard_to_round(b, t, dropped_bits), shaped(narrow, t)
    mode = b.rng.choice(["upward", "downward", "towardzero", "tonearest"])
    value = for_host = b.cast("bitcast", bits, t)
    if mode != "tonearest":
        zero, dropped = constant(bits.type, 0), (1 << dropped_bits) - 1
        if mode != "towardzero":
            grows = b.compare("sgt" if mode == "upward" else "slt", bits, zero)
            bits = b.binary("add", bits, b.select(grows, constant(bits.type, dropped), zero))
        for_host = b.cast("bitcast", b.binary("and", bits, ~dropped), t)
    rounded = b.intrinsic("fptrunc.round", to, value, text(f"round.{mode}"), overloads=[to, t])
    b.on_host(f"{rounded.name} = fptrunc {for_host} to {to}")
    b.result(b.cast("fpext", rounded, t) if b.chance(0.5) else rounded)


def special_arithmetic(b: Builder) -> None:
    """Forms such as x * 0, x - x and a < b ? a : b, which are simpler only if no value is special."""
    t, kind, numbers = any_floats(b), b.rng.randrange(5), (*SPECIAL, *SPECIAL, "1.0", "-1.0")
    left = one_of(b, t, numbers)
    right = left if b.chance(0.2) else one_of_or_constant(b, t, numbers)
    left, right = b.rng.sample([left, right], 2)
    if kind == 0:
        value = b.binary(b.rng.choice(["fadd", "fsub", "fmul"]), left, right)
        float_result(b, b.emit(t, f"fneg {value}") if b.chance(0.3) else value)
    elif kind == 1:
        truth = b.compare(b.rng.choice(FLOAT_PREDICATES), left, right)
        b.result(b.binary("xor", truth, 1) if b.chance(0.5) else truth)
    elif kind == 2:
        truth = b.compare(b.rng.choice(FLOAT_PREDICATES), left, right)
        float_result(b, b.select(truth, *b.rng.sample([left, right], 2)))
    elif kind == 3:
        float_result(b, b.intrinsic(b.rng.choice(["minimum", "maximum", "minimumnum", "maximumnum"]), t, left, right))
    else:
        float_result(b, without_sign_of_zero(b, b.intrinsic(b.rng.choice(["minnum", "maxnum"]), t, left, right)))


def special_function(b: Builder) -> None:
    """Rounding to eighths keeps zeros, infinities and NaNs, and hides the error of the rest: none is near a tie."""
    name = b.rng.choice(["pow", "pow", "atan2", "tanh", "exp", "exp2", "log", "log2", "sqrt", "fdiv", "inverses"])
    t = any_shape(b, Float(b.any_width(32, 64)) if name in ("sqrt", "fdiv") else FLOAT)
    numbers = SPECIAL + ORDINARY + (LARGE if name in ("tanh", "exp", "exp2", "inverses") else ())
    x = one_of(b, t, numbers)
    if name in ("pow", "atan2", "fdiv"):
        x, y = b.rng.sample([x, one_of_or_constant(b, t, numbers)], 2)
        value = b.binary(name, x, y) if name == "fdiv" else b.intrinsic(name, t, x, y)
    elif name == "inverses":
        inner, outer = b.rng.sample(b.rng.choice([("exp", "log"), ("exp2", "log2")]), 2)
        value = b.intrinsic(outer, t, b.intrinsic(inner, t, x))
    else:
        value = b.intrinsic(name, t, x)
    eighths = b.intrinsic("roundeven", t, b.binary("fmul", value, float_constant(t, "8.0")))
    # A logarithm's error near 1 is absolute, so its zero may have either sign.
    float_result(b, without_sign_of_zero(b, eighths) if name in ("log", "log2", "inverses") else eighths)


def contraction(b: Builder) -> None:
    """`contract` lets a driver fuse, which changes nothing as the products are exact. It must not reorder the sums."""
    t = any_shape(b, Float(b.any_width(16, 32, 32, 64)))
    # Added to this, any of the small numbers is lost, whether the sum rounds to nearest or towards zero.
    large = one_of(b, t, [f"{n << (fraction_bits(t) + 2)}.0" for n in (4, 5, 6, 7)])
    small = b.intrinsic("fabs", t, one_of(b, t, ORDINARY))
    if b.chance(0.5):
        small = b.binary("fmul contract", small, one_of(b, t, ["0.5", "1.0", "2.0"]))
    total = b.binary("fadd contract", *b.rng.sample([large, small], 2))
    added = b.binary("fsub contract", total, large)
    b.result(b.binary("fsub contract", added, small) if b.chance(0.5) else added)


STATEMENTS: dict[Callable[[Builder], None], int] = {
    integer_and_back: 1,
    narrow_and_back: 1,
    directed_rounding: 1,
    special_arithmetic: 2,
    special_function: 2,
    contraction: 1,
}
