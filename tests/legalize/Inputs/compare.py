#!/usr/bin/env python3
"""Calls each function of a test file on edge values, on a driver and on the host, and compares the results.

usage: compare.py opencl|vulkan FILE WORK_PREFIX [LLSPV_FLAG...]

A function whose name starts with "helper" is not called. The others take and return integers, floats and vectors of
them, and may return a struct of those. A last parameter %row gets the number of the call, which is below 256.
Comment lines just before a function say more:
  ; FOR T: i8, <3 x i24>   makes a copy for each word, in place of $T. Of a type, $Te is the element, $Tm the mask,
                           $Tb the element's bits, and $Ti the integers of its shape
  ; ON: opencl             leaves it out on the other target
  ; WITHIN: 0.001          allows floats this error, relative above 1 and absolute below
$G is the address space of global variables. All NaNs count as equal.
Vulkan may flush subnormal numbers, so it is given none, and may give zero for one, unless the file has the line
"; KEEPS SUBNORMALS".
"""

from __future__ import annotations

import itertools
import math
import random
import re
import struct
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

EDGES = 14
ROWS = 256
TOOL_SECONDS = 120
LAYOUT = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64"
BUFFER = 'target("spirv.VulkanBuffer", [0 x i32], 12, 1)'
FRACTION_BITS = {"half": 10, "bfloat": 7, "float": 23, "double": 52}
FLOAT_BITS = {"half": 16, "bfloat": 16, "float": 32, "double": 64}
TYPE = r"<\d+ x \w+>|\w+"


@dataclass(frozen=True)
class Type:
    text: str

    @property
    def element(self) -> str:
        return self.text.strip("<>").split()[-1]

    @property
    def lanes(self) -> int:
        return int(self.text[1:].split()[0]) if self.text.startswith("<") else 1

    @property
    def bits(self) -> int:
        return FLOAT_BITS.get(self.element) or int(self.element[1:])

    @property
    def words(self) -> int:
        return (self.bits * self.lanes + 63) // 64 * 2

    def shaped(self, element: str) -> str:
        return f"<{self.lanes} x {element}>" if self.text.startswith("<") else element

    def as_float(self, bits: int) -> float:
        if self.element == "bfloat":
            return Type("float").as_float(bits << 16)
        code = {16: "<e", 32: "<f", 64: "<d"}[self.bits]
        return float(struct.unpack(code, bits.to_bytes(self.bits // 8, "little"))[0])


@dataclass(frozen=True)
class Case:
    name: str
    parameters: list[Type]
    takes_row: bool
    result: str
    tolerance: float

    @property
    def results(self) -> list[Type]:
        return [Type(text) for text in re.findall(TYPE, self.result)]


def form(word: str, suffix: str) -> str:
    if not suffix:
        return word
    t = Type(word)
    return {"e": t.element, "m": t.shaped("i1"), "b": str(t.bits), "i": t.shaped(f"i{t.bits}")}[suffix]


def instances(block: str) -> Iterator[str]:
    loops = re.findall(r"^; FOR (\w): (.*)$", block, re.MULTILINE)
    for choice in itertools.product(*(words.split(", ") for _, words in loops)):
        text = block
        for (letter, _), word in zip(loops, choice, strict=True):
            for suffix in ("e", "m", "b", "i", ""):
                if f"${letter}{suffix}" in text:
                    text = text.replace(f"${letter}{suffix}", form(word, suffix))
        tag = "".join("." + re.sub(r"\W", "", word) for word in choice)
        yield re.sub(r"^(define [^@]*@\w+)", rf"\g<1>{tag}", text, flags=re.MULTILINE)


def read_cases(text: str, target: str) -> tuple[str, list[Case]]:
    blocks, cases = [], []
    for block in re.split(r"\n\n+(?![\w.]+:)", text):
        if (only := re.search(r"^; ON: (\w+)", block, re.MULTILINE)) and only[1] != target:
            continue
        within = re.search(r"^; WITHIN: (\S+)", block, re.MULTILINE)
        for instance in instances(block):
            blocks.append(re.sub(r"^define ", "define internal ", instance, flags=re.MULTILINE))
            for result, name, parameters in re.findall(r"^define (.*) @(?!helper)([\w.]+)\((.*)\)", instance, re.M):
                types = [Type(t) for t in re.findall(rf"({TYPE}) %(?!row)", parameters)]
                cases.append(Case(name, types, "%row" in parameters, result, float(within[1]) if within else 0))
    return "\n".join(blocks), cases


def sample(t: Type, edge: int, chance: random.Random, with_subnormals: bool) -> int:
    """One of the edge values, or a random one if `edge` is past them."""
    sign = 1 << t.bits - 1
    if t.element not in FRACTION_BITS:
        middle = 1 << t.bits // 2
        edges = [0, 1, 2, 7, -1, -2, sign, sign - 1, sign + 1, t.bits - 1, t.bits, middle, middle - 1, -middle]
        bits = edges[edge] if edge < EDGES else chance.getrandbits(chance.randint(1, t.bits)) * chance.choice([1, -1])
        return bits % (2 * sign)
    unit = 1 << FRACTION_BITS[t.element]
    infinity = sign - unit
    one, least = (infinity >> 1) & infinity, 3 if with_subnormals else unit
    edges = [
        0,
        sign,
        one,
        one + sign,
        one - unit,
        one + unit + unit // 4 + sign,
        one + unit + unit // 2,
        one - unit - 1,
    ]
    edges += [infinity, infinity + sign, infinity + unit // 2, infinity - 1, least, unit + sign]
    if edge < EDGES:
        return edges[edge]
    exponent = one + chance.choice([chance.randint(-4, 4), chance.randint(-4, 140)]) * unit
    return min(exponent, infinity - unit) + chance.randrange(unit) + chance.choice([0, sign])


def argument_column(t: Type, position: int, with_subnormals: bool) -> list[int]:
    """The first two arguments meet in every pair of edge values."""
    chance = random.Random(f"{t.text} {position}")
    column = []
    for row in range(ROWS):
        value = 0
        for lane in range(t.lanes):
            turn = (row + 37 * lane) % ROWS
            edge = [turn % EDGES, turn // EDGES][position] if position < 2 else chance.randrange(2 * EDGES)
            value |= sample(t, edge if turn < EDGES**2 else EDGES, chance, with_subnormals) << lane * t.bits
        column.append(value)
    return column


def to_words(column: list[int], t: Type) -> list[int]:
    return [value >> 32 * i & 0xFFFFFFFF for value in column for i in range(t.words)]


def calls(cases: list[Case], columns: dict[tuple[Type, int], int], space: int) -> tuple[str, int]:
    """The code for one %row, between the buffers %in and %out, and the number of words that all rows write."""
    lines, end = [], 0
    pointer = f"ptr addrspace({space})"

    def address(name: str, buffer: str, start: int, t: Type) -> None:
        lines.append(f"{name}.column = getelementptr i32, {pointer} {buffer}, i32 {start}")
        lines.append(f"{name}.place = getelementptr [{t.words} x i32], {pointer} {name}.column, i32 %row")

    for (t, _), start in columns.items():
        address(f"%a{start}", "%in", start, t)
        lines.append(f"%a{start} = load {t.text}, {pointer} %a{start}.place, align 8")
    for number, case in enumerate(cases):
        arguments = ", ".join(f"{t.text} %a{columns[t, i]}" for i, t in enumerate(case.parameters))
        arguments += ", i32 %row" if case.takes_row else ""
        lines.append(f"%r{number} = call {case.result} @{case.name}({arguments})")
        for i, t in enumerate(case.results):
            value = f"%r{number}"
            if case.result.startswith("{"):
                lines.append(f"{value}.{i} = extractvalue {case.result} {value}, {i}")
                value += f".{i}"
            address(value, "%out", end, t)
            lines.append(f"store {t.text} {value}, {pointer} {value}.place, align 8")
            end += ROWS * t.words
    return "\n".join(lines), end


def device_module(target: str, body: str) -> str:
    if target == "opencl":
        return f"""target triple = "spirv64-unknown-unknown"
declare i64 @_Z13get_global_idj(i32)
define spir_kernel void @main_kernel(ptr addrspace(1) %in, ptr addrspace(1) %out) {{
  %id = call i64 @_Z13get_global_idj(i32 0)
  %row = trunc i64 %id to i32
  {body}
  ret void
}}"""
    buffers = "".join(
        f"""%{name}.handle = call {BUFFER} @llvm.spv.resource.handlefrombinding(i32 0, i32 {i}, i32 1, i32 0, ptr @name)
  %{name} = call ptr addrspace(11) @llvm.spv.resource.getpointer({BUFFER} %{name}.handle, i32 0)\n"""
        for i, name in enumerate(["in", "out"])
    )
    return f"""target triple = "spirv1.6-unknown-vulkan1.3-compute"
@name = private constant [2 x i8] c"b\\00"
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="{ROWS},1,1" {{
  %row = call i32 @llvm.spv.thread.id.i32(i32 0)
  {buffers}{body}
  ret void
}}"""


def host_module(body: str, inputs: list[int], output_count: int) -> str:
    return f"""declare i64 @write(i32, ptr, i64)
define bfloat @__truncsfbf2(float %x) {{ ; older run-time libraries lack it
  %bits = bitcast float %x to i32
  %upper = lshr i32 %bits, 16
  %odd = and i32 %upper, 1
  %half = add i32 %odd, 32767
  %sum = add i32 %bits, %half
  %nan = fcmp uno float %x, %x
  %rounded = select i1 %nan, i32 -1, i32 %sum
  %pair = bitcast i32 %rounded to <2 x bfloat>
  %r = extractelement <2 x bfloat> %pair, i32 1
  ret bfloat %r
}}
@in = constant [{len(inputs)} x i32] [{", ".join(f"i32 {word}" for word in inputs)}], align 8
@out = global [{output_count} x i32] zeroinitializer, align 8
define i32 @main() {{
entry:
  %in = getelementptr i8, ptr @in, i32 0
  %out = getelementptr i8, ptr @out, i32 0
  br label %next
next:
  %row = phi i32 [0, %entry], [%following, %next]
  {body}
  %following = add i32 %row, 1
  %more = icmp ult i32 %following, {ROWS}
  br i1 %more, label %next, label %done
done:
  call i64 @write(i32 1, ptr @out, i64 {4 * output_count})
  ret i32 0
}}"""


def run(*command: str) -> bytes:
    done = subprocess.run(command, stdout=subprocess.PIPE, timeout=TOOL_SECONDS, check=False)
    if done.returncode:
        sys.exit(f"{' '.join(command)} ended with {done.returncode}")
    return done.stdout


def agree(t: Type, found: int, expected: int, tolerance: float, may_flush: bool) -> bool:
    if found == expected or t.element not in FRACTION_BITS:
        return found == expected
    x, y = t.as_float(found), t.as_float(expected)
    if may_flush and x == 0 and 0 < expected % (1 << t.bits - 1) < 1 << FRACTION_BITS[t.element]:
        return True
    return (math.isnan(x) and math.isnan(y)) or abs(x - y) < tolerance * max(1, abs(y))


def first_difference(case: Case, t: Type, found: bytes, expected: bytes, may_flush: bool) -> tuple[int, str] | None:
    size = 4 * t.words
    for row in range(ROWS):
        x, y = (int.from_bytes(data[row * size : (row + 1) * size], "little") for data in (found, expected))
        for lane in range(t.lanes):
            a, b = (value >> lane * t.bits & (1 << t.bits) - 1 for value in (x, y))
            if not agree(t, a, b, case.tolerance, may_flush):
                return row, f"lane {lane} is {a:#x}, not {b:#x}"
    return None


def main() -> int:
    target, source, work, *flags = sys.argv[1:]
    is_vulkan = target == "vulkan"
    may_flush = is_vulkan and "; KEEPS SUBNORMALS" not in Path(source).read_text()
    functions, cases = read_cases(Path(source).read_text(), target)
    head = f'target datalayout = "{LAYOUT}"\n'
    inputs: list[int] = []
    columns: dict[tuple[Type, int], int] = {}
    for key in dict.fromkeys((t, i) for case in cases for i, t in enumerate(case.parameters)):
        columns[key] = len(inputs)
        inputs += to_words(argument_column(*key, not may_flush), key[0])

    body, count = calls(cases, columns, 0)
    Path(f"{work}.host.ll").write_text(head + host_module(body, inputs, count) + functions.replace("$G", "0"))
    run("opt", "-passes=lower-atomic", f"{work}.host.ll", "-o", f"{work}.host.bc")
    # With these extensions, LLVM rounds to bfloat by an instruction that flushes subnormal numbers.
    expected = run("lli", "-O0", "-mattr=-avx512bf16,-avxneconvert", f"{work}.host.bc")

    module = device_module(target, calls(cases, columns, 11 if is_vulkan else 1)[0])
    Path(f"{work}.ll").write_text(head + module + functions.replace("$G", "10" if is_vulkan else "1"))
    run("opt", f"{work}.ll", "-o", f"{work}.bc")  # declares the intrinsics
    run("llspv", *flags, f"{work}.bc", "-o", f"{work}.spv")
    run("spirv-val", *(["--target-env", "vulkan1.3"] if is_vulkan else []), f"{work}.spv")
    data = ",".join(f"{word:x}" for word in inputs)
    launch = f"entry=main 0=in:x32:{data} 1=" if is_vulkan else f"kernel=main_kernel global={ROWS} in:x32:{data} "
    Path(f"{work}.launch").write_text(f"LAUNCH: {launch}out:x32:{count}\n")
    words = run(f"run-{target}", f"{work}.spv", f"script={work}.launch").split()[1:]
    found = struct.pack(f"<{count}I", *(int(word, 16) for word in words))

    start = failures = 0
    for case in cases:
        for t in case.results:
            end = start + 4 * ROWS * t.words
            if difference := first_difference(case, t, found[start:end], expected[start:end], may_flush):
                row, detail = difference
                arguments = [hex(argument_column(p, i, not may_flush)[row]) for i, p in enumerate(case.parameters)]
                print(f"{case.name}({', '.join(arguments)}): {detail}")
                failures += 1
            start = end
    print(f"{len(cases)} functions, {failures} wrong results")
    return int(failures > 0 or not cases)


if __name__ == "__main__":
    sys.exit(main())
