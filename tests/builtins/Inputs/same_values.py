"""same_values.py TABLES WORK [--all] [--only NAMES] [--types TYPES] [--TARGET-flag=FLAG]

Runs pure builtins on both targets.
The two must agree wherever the function is defined: exactly, or within the bounds that are listed here. Each function
runs on one of its types, or with --all on each of them and on more arguments.
"""

from __future__ import annotations

import argparse
import math
import random
import re
import struct
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate
from pathlib import Path

from table_calls import (
    FEW_TYPES,
    GROUP_SIZE,
    KERNEL,
    MOST_ARGUMENTS,
    MOST_LANES,
    SCALARS,
    SHADER,
    Call,
    Target,
    Type,
    every_call,
    input_row,
    module,
)

CALLS_IN_AN_ENTRY_POINT, CALLS_IN_A_MODULE = 12, 240
# By width: the letter that packs it, the bits of its fraction, and its greatest exponent.
FORMATS = {16: ("e", 10, 15), 32: ("f", 23, 127), 64: ("d", 52, 1023)}
REFUSED = re.compile(
    r"(erfc?|[lt]gamma(_r)?|rootn|tanpi) |(a?(sin|cos|tan)(h|2?pi|2)?|sincos|(exp|log)\w*(?<!b)|powr?|cbrt) double"
)
# Intel's runtime gives an infinite length to some short vectors of halves, cannot shuffle halves, and saturates
# vectors of uint at the wrong point.
BROKEN_IN_DRIVER = re.compile(r"(spv\.)?(distance|length|normalize|shuffle2?) half|mad_sat uint\d")
GEOMETRY = re.compile(r"(fast_|spv\.)?(cross|distance|length|normalize|f?dot|faceforward|reflect|refract)")

# (functions, the error in units of the last place, an absolute error in units of a float's last place at 1).
# Where Vulkan's own bound is looser than OpenCL's, it is the one that counts.
TOLERANCES = [
    (r"a(sin|cos|tan)h|log1p|cbrt", 8, 0),
    (r"(half_|native_|fast_)\w+", 8192, 8192),
    (r"a?(sin|cos|tan|tan2)(pi)?|sincos", 4096, 4096),
    (r"log(2|10)?", 8, 4),
    (r"sinh|tanh", 512, 8),
    (r"exp\w*|cosh|pow[nr]?", 512, 0),
    (r"(spv\.)?(r?sqrt|degrees|radians|hypot|length|distance|normalize)", 8, 0),
    (r"(spv\.)?(mad|mix|lerp|smoothstep|cross|f?dot|reflect|refract)", 16, 2048),
]
# These may give either zero.
ANY_ZERO = re.compile(r"f?m(in|ax)|m(in|ax)mag|clamp|pown|(sin|cos)pi|spv\.(nclamp|saturate|frac)")


def is_modest(*numbers: float) -> bool:
    return all(x == 0 or 1 / 64 < abs(x) < 16 for x in numbers)


def has_inverse(t: Type, x: float, n: int) -> bool:
    """Whether it is safe to find a power by inverting its inverse, which may be subnormal."""
    return abs(n * math.log2(abs(x)) - FORMATS[t.bits][2]) > 1


def fits(t: Type, x: float, bits: int) -> bool:
    return 0 <= x < 2**bits if t.is_unsigned else -(2 ** (bits - 1)) <= x < 2 ** (bits - 1)


# Where a function is defined, from the type of its result and one lane of each argument. The first match counts.
DOMAINS: list[tuple[str, Callable[..., bool]]] = [
    (r"convert_\w+_sat\w*", lambda t, x: True),
    (
        r"convert_\w+",
        lambda t, x: t.is_float or isinstance(x, int) or fits(t, x - 1, t.bits) and fits(t, x + 1, t.bits),
    ),
    (r"m(ul|ad)24", lambda t, x, y, *_: fits(t, x, 24) and fits(t, y, 24)),
    (r"bitfield_\w+", lambda t, *a: a[-2] + a[-1] <= t.bits),
    (r"clamp", lambda t, x, low, high: low <= high),
    (r"min|max", lambda t, x, y: math.isfinite(x) and math.isfinite(y)),
    (r"mix", lambda t, x, y, a: is_modest(x, y) and 0 <= a <= 1),
    (r"(spv\.)?smoothstep", lambda t, low, high, x: is_modest(low, high, x) and low + 0.25 < high),
    (r"(half_|native_)?(sin|cos|sincos)", lambda t, x: not math.pi < abs(x) < math.inf),
    (r"(half_|native_)?tan", lambda t, x: not 1.25 < abs(x) < math.inf),
    (r"(half|native)_\w+", lambda t, *a: is_modest(*a) and min(a) > 0),
    (r"mad|spv\.lerp", lambda t, *a: is_modest(*a)),
    (r"pown", lambda t, x, n: x in (0, 1, -1) or not math.isfinite(x) or abs(n) < 256 and has_inverse(t, x, n)),
    (r"remquo", lambda t, x, y: math.isfinite(x) and abs(y) > 0),
    (r"frexp|spv\.(frac|sign|step|rsqrt)", lambda t, *a: all(map(math.isfinite, a)) and (len(a) > 1 or a[0] != 0)),
    # These are given every lane.
    (r"length|normalize", lambda t, *a: True),
    (r"distance", lambda t, *a: not any(0 < abs(x) < 2.0 ** (24 - FORMATS[t.bits][2]) for x in a)),  # may be flushed
    (r"spv\.ref(le|ra)ct", lambda t, *a: is_modest(*a) and max(map(abs, a)) < 2),
    (GEOMETRY.pattern, lambda t, *a: is_modest(*a) and any(a)),
    (r".*", lambda t, *a: True),
]


# Where a driver gets a single instruction wrong, by the function with its first argument's type, and the arguments.
ROUNDS_DOUBLE = r"(floor|ceil|trunc|rint|round|modf|fract|spv\.frac|convert_u?[csil]\w+_rt.) double"
DRIVER_FAULTS: list[tuple[str, Callable[..., bool]]] = [
    # lavapipe, with waves of eight
    (ROUNDS_DOUBLE, lambda x: 2**24 < abs(x) < 2**52),
    (r"(rint|convert_u?[csil]\w+_rte) double", lambda x: x % 1 == 0.5),
    (r"(convert_half\w*|vstore) double", lambda x: 2**127 < abs(x) < math.inf),
    # Intel's runtime
    (r"fract half", lambda x: x == 0 or not math.isfinite(x)),
    (r"normalize \w+\d", lambda *a: not all(map(math.isfinite, a))),
    (r"step \w+\d|convert_uint\d*_sat", lambda *a: any(map(math.isnan, a))),
    (r"mad_sat long$", lambda x, y, _: abs(x * y) >= 2**63),
]


def field(x: int, offset: int, count: int) -> int:
    return x >> offset & 2**count - 1


# Both targets may use one expansion for these, so agreeing is not enough. Each is first given its operand's width.
REFERENCES: dict[str, Callable[..., int]] = {
    "bit_reverse": lambda bits, x: int(f"{x % 2**bits:0{bits}b}"[::-1], 2),
    "bitfield_insert": lambda bits, x, y, at, count: x ^ (field(x, at, count) ^ field(y, 0, count)) << at,
    "bitfield_extract_unsigned": lambda bits, *a: field(*a),
    "bitfield_extract_signed": lambda bits, x, at, n: n and field(x, at, n) - (field(x, at + n - 1, 1) << n),
    "spv.firstbitlow": lambda bits, x: (x & -x).bit_length() - 1,
    "spv.firstbituhigh": lambda bits, x: (x % 2**bits).bit_length() - 1,
    "spv.firstbitshigh": lambda bits, x: min(x % 2**bits, ~x % 2**bits).bit_length() - 1,
}


def encode(t: Type, x: float) -> int:
    return int.from_bytes(struct.pack("<" + FORMATS[t.bits][0], x), "little") if t.is_float else int(x) % 2**t.bits


def decode(t: Type, bits: int) -> float:
    if t.is_float:
        return struct.unpack("<" + FORMATS[t.bits][0], bits.to_bytes(t.bits // 8, "little"))[0]
    return bits if fits(t, bits, t.bits) else bits - 2**t.bits


def sample(t: Type, column: int, chance: random.Random) -> int:
    """Columns take turns: small numbers, edges among ordinary numbers, numbers of any size, and of a like size."""
    kind, sign = column % 4, chance.choice((1, -1))
    if not t.is_float:
        edge = sign * 2 ** chance.choice((0, 7, 8, 15, 16, 24, 31, 32, 53, t.bits - 1)) - chance.randrange(-1, 2)
        any_size = sign * chance.getrandbits(chance.randint(1, t.bits))
        return encode(t, (chance.randrange(9), edge, any_size, chance.getrandbits(t.bits))[kind])
    _, fraction, top = FORMATS[t.bits]
    least, step = 2.0 ** (1 - top), 2.0**-fraction
    edges = (0, 0, 0.5, 1, 1, 1.5, 2, 2.5, 3, 1 + step, 1 - step, least, (2 - step) * 2.0**top, math.inf, math.nan)
    small = chance.uniform(0.02, chance.choice((1, 4)))
    exponent = chance.choice((chance.randrange(1 - top, top), chance.randrange(-12, min(top, 66))))
    shared = random.Random(column).randrange(1 - top, top)
    sizes = (small, chance.choice(edges), *(chance.uniform(1, 2) * 2.0**e for e in (exponent, shared)))
    return encode(t, sign * float(sizes[kind]))


def make_inputs(columns: int) -> list[int]:
    chance, words = random.Random(0), []
    for scalar in SCALARS:
        for _ in range(MOST_ARGUMENTS * MOST_LANES):
            row = [sample(Type(scalar), column, chance) for column in range(columns)]
            words += [bits % 2**32 for bits in row] + [bits >> 32 for bits in row]
    return words


def is_close(name: str, t: Type, x: float, y: float) -> bool:
    if not t.is_float:
        return x == y or (name == "remquo" and (x - y) % 128 == 0 and x * y >= 0)
    if math.isnan(x) or math.isnan(y):
        return math.isnan(x) and math.isnan(y)
    _, fraction, top = FORMATS[t.bits]
    units, absolute = next(((u, a) for names, u, a in TOLERANCES if re.fullmatch(names, name)), (0, 0))
    if x == y:
        return bool(absolute or ANY_ZERO.fullmatch(name)) or math.copysign(1, x) == math.copysign(1, y)
    if 0 in (x, y) and abs(x + y) <= 2.0 ** (1 - top):  # a device may flush a subnormal number
        return True
    if t.bits == 16:
        units, absolute = min(units, 32), min(absolute * 1024, 2**18)
    if units:  # a result at the end of the range may overflow
        x, y = (max(-(2.0**top), min(z / 2, 2.0**top)) for z in (x, y))
    last_place = max(abs(x), 2.0 ** (1 - top)) * 2.0**-fraction
    return math.isfinite(x - y) and abs(x - y) <= units * last_place + absolute * 2.0**-24


def form_of(call: Call) -> str:
    return f"{call.meaning} {call.arguments and call.arguments[0]}"


def rows_of(call: Call) -> int:
    return sum(t.lanes * t.words for t in call.outputs)


def run(
    target: Target, calls: Sequence[Call], inputs: list[int], columns: int, options: argparse.Namespace
) -> list[int]:
    groups = [calls[i : i + CALLS_IN_AN_ENTRY_POINT] for i in range(0, len(calls), CALLS_IN_AN_ENTRY_POINT)]
    source, binary, script = (options.work / f"{target.name}.{suffix}" for suffix in ("ll", "spv", "txt"))
    source.write_text(module(target, groups, columns))
    # Intel's runtime reads no later version. A kernel's bit instructions and integer dot products are then expanded.
    flags = ["--spirv-version=1.4", *options.kernel_flag] if target is KERNEL else options.shader_flag
    subprocess.run(["llspv", *flags, str(source), "-o", str(binary)], check=True)
    data = "in:x32:" + ",".join(f"{word:x}" for word in inputs)
    with script.open("w") as launches:
        for index, group in enumerate(groups):
            out = f"out:x32:{columns * sum(map(rows_of, group))}"
            if target is KERNEL:
                print(f"LAUNCH: kernel=e{index} global={columns} {data} {out}", file=launches)
            else:
                print(f"LAUNCH: entry=e{index} groups={columns // GROUP_SIZE} 0={data} 1={out}", file=launches)
    runner = ["run-opencl"] if target is KERNEL else ["run-vulkan", "--no-validation"]
    ran = subprocess.run([*runner, str(binary), f"script={script}"], stdout=subprocess.PIPE, text=True, check=True)
    return [int(word, 16) for line in ran.stdout.splitlines() for word in line.split()[1:]]


def differences(call: Call, inputs: list[int], results: Sequence[list[int]], columns: int) -> Iterator[str]:
    def read(words: list[int], t: Type, row: int, column: int) -> float:
        return decode(t, sum(words[(row + i) * columns + column] << 32 * i for i in range(t.words)) % 2**t.bits)

    is_defined = next(domain for names, domain in DOMAINS if re.fullmatch(names, call.meaning))
    driver_faults = [is_faulty for forms, is_faulty in DRIVER_FAULTS if re.match(forms, form_of(call))]
    lanes = [(t, lane) for t in call.outputs for lane in range(t.lanes)]
    for row, (t, lane) in zip(accumulate((t.words for t, _ in lanes), initial=0), lanes, strict=False):
        for column in range(columns):
            x, y = (read(words, t, row, column) for words in results)
            agree = (x == y != 0) or is_close(call.meaning, t, x, y)
            if agree and call.meaning not in REFERENCES:
                continue
            arguments = [
                read(inputs, a, input_row(a.scalar, position, at), column)
                for position, a in enumerate(call.inputs)
                for at in (range(a.lanes) if GEOMETRY.fullmatch(call.meaning) else [lane % a.lanes])
            ]
            if not is_defined(t, *arguments) or any(is_faulty(*arguments) for is_faulty in driver_faults):
                continue
            if not agree or encode(t, x) != encode(t, REFERENCES[call.meaning](call.inputs[0].bits, *arguments)):
                yield f"{call} of {arguments} is {x} in a kernel and {y} in a shader"


def chosen_calls(tables: Path, takes_all: bool, only: str, types: str) -> list[Call]:
    forms: dict[str, list[Call]] = {}
    for call in every_call(tables, FEW_TYPES):
        form = form_of(call)
        if not re.search(types, str(call)):
            continue
        if call.meaning and not REFUSED.match(form) and not BROKEN_IN_DRIVER.match(form) and re.match(only, call.name):
            forms.setdefault(re.sub(r"(?<=convert_)u?(char|short|int|long)|\d+(?=_|$)", "", call.meaning), []).append(
                call
            )
    if takes_all:
        return [call for calls in forms.values() for call in calls if not call.name.startswith("__spirv_ocl")]
    return [random.Random(name).choice(calls) for name, calls in forms.items()]


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("tables", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--all", action="store_true")
    parser.add_argument("--only", default="")
    parser.add_argument("--types", default="")
    parser.add_argument("--kernel-flag", action="append", default=[])
    parser.add_argument("--shader-flag", action="append", default=[])
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    columns = 256 if options.all else 64
    inputs, calls = make_inputs(columns), chosen_calls(options.tables, options.all, options.only, options.types)
    faults = 0
    for start in range(0, len(calls), CALLS_IN_A_MODULE):
        some, first = calls[start : start + CALLS_IN_A_MODULE], 0
        results = [run(target, some, inputs, columns, options) for target in (KERNEL, SHADER)]
        for call in some:
            end = first + rows_of(call) * columns
            if found := list(differences(call, inputs, [words[first:end] for words in results], columns)):
                print(f"{found[0]}, and {len(found) - 1} more", flush=True)
            first, faults = end, faults + bool(found)
    print(f"{len(calls)} calls, {faults} faults")
    sys.exit(faults != 0 or not calls)


if __name__ == "__main__":
    main()
