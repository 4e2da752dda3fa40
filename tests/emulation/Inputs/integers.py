"""integers.py arithmetic|groups WORK: runs emulated integer operations on a driver, and compares them with Python's.

Each invocation applies every operation to its own two 64-bit operands.
"""

from __future__ import annotations

import math
import random
import struct
import subprocess
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import reduce
from pathlib import Path

BUFFER = 'target("spirv.VulkanBuffer", [0 x i64], 12, 1)'
GROUP_SIZE = 64
# By type: its width, the letter that packs it, and the bits of its significand.
FLOATS = {"half": (16, "e", 11), "float": (32, "f", 24), "double": (64, "d", 53)}
SCANS = {"Reduce": 0, "InclusiveScan": 1, "ExclusiveScan": 2, "ClusteredReduce": 3}


@dataclass
class Invocation:
    x: int
    y: int
    lane: int = 0
    wave: tuple[Invocation, ...] = ()  # its active invocations


@dataclass
class Case:
    code: str  # from %x and %y to the i64 %r. Other names start with a dot
    expected: Callable[[Invocation], int | None]  # None if it is poison


def signed(n: int, bits: int) -> int:
    return (n + 2 ** (bits - 1)) % 2**bits - 2 ** (bits - 1)


def resized(name: str, value: str, old: int, new: int) -> str:
    return f"{name} = {'trunc' if new < old else 'zext' if new > old else 'bitcast'} i{old} {value} to i{new}\n"


def division(op: str, bits: int, constant: int | None = None) -> Case:
    def expected(i: Invocation) -> int:
        x, y = i.x % 2**bits, (i.y if constant is None else constant) % 2**bits
        y = 3 if y == 0 or (y == 2**bits - 1 and x == 2 ** (bits - 1)) else y
        x, y = (signed(x, bits), signed(y, bits)) if op[0] == "s" else (x, y)
        quotient = abs(x) // abs(y) * (-1 if (x < 0) != (y < 0) else 1)
        return (quotient if "div" in op else x - quotient * y) % 2**bits

    t = f"i{bits}"
    code = f"""{resized("%.x", "%x", 64, bits)}{resized("%.y", "%y", 64, bits)}\
        %.zero = icmp eq {t} %.y, 0
        %.minus.one = icmp eq {t} %.y, -1
        %.least = icmp eq {t} %.x, {2 ** (bits - 1)}
        %.overflows = and i1 %.minus.one, %.least
        %.undefined = or i1 %.zero, %.overflows
        %.divisor = select i1 %.undefined, {t} 3, {t} %.y
        %.r = {op} {t} %.x, {constant or "%.divisor"}
        {resized("%r", "%.r", bits, 64)}"""
    return Case(code, expected)


def to_float(op: str, name: str) -> Case:
    bits, letter, precision = FLOATS[name]

    def expected(i: Invocation) -> int:
        n = signed(i.x, 64) if op == "sitofp" else i.x
        unit = 2 ** max(abs(n).bit_length() - precision, 0)
        whole, rest = divmod(n, unit)
        rounded = (whole + (2 * rest + whole % 2 > unit and unit > 1)) * unit
        number = math.copysign(math.inf, n) if bits == 16 and abs(rounded) > 65504 else float(rounded)
        return int.from_bytes(struct.pack(f"<{letter}", number), "little")

    code = f"%.f = {op} i64 %x to {name}\n%.r = bitcast {name} %.f to i{bits}\n{resized('%r', '%.r', bits, 64)}"
    return Case(code, expected)


def from_float(op: str, name: str) -> Case:
    """The float is the second operand's bits, with an exponent that is mostly in range."""
    bits, letter, precision = FLOATS[name]
    kept = 2 ** (bits - 1) + 2 ** min(precision + 5, bits - 1) - 1
    fixed = 2 ** (bits - 2) if bits > 16 else 0

    def expected(i: Invocation) -> int | None:
        number = struct.unpack(f"<{letter}", (i.y & kept | fixed).to_bytes(bits // 8, "little"))[0]
        low = -(2**63) if op == "fptosi" else 0
        return int(number) % 2**64 if math.isfinite(number) and low <= int(number) < low + 2**64 else None

    code = f"""{resized("%.y", "%y", 64, bits)}\
        %.kept = and i{bits} %.y, {kept}
        %.bits = or i{bits} %.kept, {fixed}
        %.f = bitcast i{bits} %.bits to {name}
        %r = {op} {name} %.f to i64\n"""
    return Case(code, expected)


def arithmetic() -> Iterator[Case]:
    for op in ("udiv", "sdiv", "urem", "srem"):
        yield from (division(op, bits) for bits in (8, 16, 40, 64))
        yield from (division(op, 64, constant) for constant in (10, 4096, 2**40 + 1, -7))
    for name in FLOATS:
        yield from (to_float(op, name) for op in ("uitofp", "sitofp"))
        yield from (from_float(op, name) for op in ("fptoui", "fptosi"))


def group_call(name: str, bits: int, before: str, after: str) -> str:
    name, letter = f"__spirv_GroupNonUniform{name}", {8: "c", 16: "s", 64: "l"}[bits]
    callee = f"@_Z{len(name)}{name}i{'i' * bool(before)}{letter}{'j' * bool(after)}"
    return f"""{resized("%.x", "%x", 64, bits)}\
        %.r = call i{bits} {callee}(i32 3, {before}i{bits} %.x{after})
        {resized("%r", "%.r", bits, 64)}"""


def combination(name: str, kind: str, bits: int) -> Case:
    identity, combine = {
        "IAdd": (0, lambda a, b: a + b),
        "IMul": (1, lambda a, b: a * b),
        "UMin": (2**bits - 1, min),
        "UMax": (0, max),
        "SMin": (2 ** (bits - 1) - 1, min),
        "SMax": (-(2 ** (bits - 1)), max),
        "BitwiseAnd": (-1, lambda a, b: a & b),
        "BitwiseXor": (0, lambda a, b: a ^ b),
    }[name]

    def expected(i: Invocation) -> int:
        ends = {"InclusiveScan": (0, i.lane + 1), "ExclusiveScan": (0, i.lane)}
        first, end = (i.lane & -4, (i.lane & -4) + 4) if kind == "ClusteredReduce" else ends.get(kind, (0, GROUP_SIZE))
        values = [other.x % 2**bits for other in i.wave if first <= other.lane < end]
        return reduce(combine, [signed(x, bits) if name[0] == "S" else x for x in values], identity) % 2**bits

    return Case(group_call(name, bits, f"i32 {SCANS[kind]}, ", ", i32 4" * (kind == "ClusteredReduce")), expected)


def groups() -> Iterator[Case]:
    for name in ("IAdd", "IMul", "UMin", "UMax", "SMin", "SMax", "BitwiseAnd", "BitwiseXor"):
        yield from (combination(name, kind, 64) for kind in SCANS)
        yield combination(name, "ExclusiveScan", 8)
        yield combination(name, "Reduce", 16)
    for bits in (8, 64):
        yield Case(group_call("BroadcastFirst", bits, "", ""), lambda i, bits=bits: i.wave[0].x % 2**bits)
    code = "%.same = call i1 @llvm.spv.wave.all.equal.i64(i64 %x)\n%r = zext i1 %.same to i64\n"
    yield Case(code, lambda i: int(all(other.x == i.x for other in i.wave)))


def shader(cases: list[Case], skips_some: bool) -> str:
    """An invocation's row holds its operands, its lane, and its results."""
    declarations, body = set(), []
    for n, case in enumerate(cases):
        for line in case.code.splitlines():
            if "__spirv" in line:
                head, arguments = line.partition("call ")[2].rstrip(")").split("(")
                declarations.add(f"declare {head}({', '.join(a.split()[0] for a in arguments.split(','))}) convergent")
        body.append(case.code.replace("%.", f"%c{n}.").replace("%r ", f"%r{n} "))
        body.append(f"%at{n} = getelementptr i64, ptr addrspace(11) %row, i32 {n + 3}")
        body.append(f"store i64 %r{n}, ptr addrspace(11) %at{n}")
    newline = "\n"
    return f"""\
target triple = "spirv1.6-unknown-vulkan1.3-compute"
{newline.join(sorted(declarations))}
define void @main() convergent "hlsl.shader"="compute" "hlsl.numthreads"="{GROUP_SIZE},1,1" {{
  %id = call i32 @llvm.spv.thread.id.i32(i32 0)
  %buffer = call {BUFFER} @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %first = mul i32 %id, {len(cases) + 3}
  %row = call ptr addrspace(11) @llvm.spv.resource.getpointer({BUFFER} %buffer, i32 %first)
  %x = load i64, ptr addrspace(11) %row
  %y.at = getelementptr i64, ptr addrspace(11) %row, i32 1
  %y = load i64, ptr addrspace(11) %y.at
  %lane = call i32 @llvm.spv.subgroup.local.invocation.id()
  %lane.at = getelementptr i64, ptr addrspace(11) %row, i32 2
  store i32 %lane, ptr addrspace(11) %lane.at
  %skips = {"icmp eq i64 %y, 0" if skips_some else "or i1 false, false"}
  br i1 %skips, label %done, label %work
work:
{newline.join(body)}
  br label %done
done:
  ret void
}}
"""


def any_number(chance: random.Random) -> int:
    """Of any length, and often with 16-bit digits at their limits, where carries and corrections are."""
    digits = [chance.choice((0, 1, 0x7FFF, 0x8000, 0xFFFE, 0xFFFF, chance.getrandbits(16))) for _ in range(4)]
    n = chance.choice((chance.getrandbits(64), sum(digit << 16 * i for i, digit in enumerate(digits))))
    return chance.choice((1, 1, 1, -1)) * (n >> chance.choice((0, chance.randrange(64)))) % 2**64


def arithmetic_operands(chance: random.Random) -> Iterator[Invocation]:
    for _ in range(2048):
        x, y = any_number(chance), any_number(chance)
        near_multiple = (x - x % (y or 1) - chance.randrange(2)) % 2**64
        yield Invocation(chance.choice((x, near_multiple)), y)


def group_operands(chance: random.Random) -> Iterator[Invocation]:
    """Neighbours often share their upper digits. The second operand is 0 in those that take no part."""
    for _ in range(64):
        shared, most = any_number(chance), chance.choice((0, 16, 32, 64))
        for _ in range(8):
            low = any_number(chance) % 2 ** min(most, chance.choice((16, 32, 64)))
            yield Invocation(shared ^ low, chance.randrange(5))


def main() -> None:
    in_groups, work, chance = sys.argv[1] == "groups", Path(sys.argv[2]), random.Random(0)
    cases = list(groups() if in_groups else arithmetic())
    invocations = list((group_operands if in_groups else arithmetic_operands)(chance))
    source, binary, script = (work.with_suffix(suffix) for suffix in (".ll", ".spv", ".txt"))
    source.write_text(shader(cases, in_groups))
    subprocess.run(["llspv", "--avoid-capability=Int8,Int16,Int64", source, "-o", binary], check=True)
    subprocess.run(["spirv-val", "--target-env", "vulkan1.3", binary], check=True)
    data = ",".join(f"{i.x:x},{i.y:x},0*{len(cases) + 1}" for i in invocations)
    script.write_text(f"LAUNCH: entry=main groups={len(invocations) // GROUP_SIZE} 0=inout:x64:{data}\n")
    printed = subprocess.run(["run-vulkan", binary, f"script={script}"], stdout=subprocess.PIPE, check=True).stdout
    numbers, length = [int(word, 16) for word in printed.split()[1:]], len(cases) + 3

    lanes = numbers[2::length]
    for n, i in enumerate(invocations):
        i.lane, first = lanes[n], n - lanes[n]
        i.wave = tuple(other for other in invocations[first : first + max(lanes[:GROUP_SIZE]) + 1] if other.y)
    faults = 0
    for column, case in enumerate(cases):
        for i, found in zip(invocations, numbers[column + 3 :: length], strict=True):
            if (i.y or not in_groups) and (expected := case.expected(i)) not in (None, found):
                print(f"{case.code}gives {found:x} for {i.x:x} and {i.y:x}, not {expected:x}")
                faults += 1
                break
    print(f"{len(cases)} operations, {faults} faults")
    sys.exit(faults != 0)


main()
