"""Makes calls of every builtin in src/builtin's tables, and wraps them as kernels or as compute shaders.

An invocation takes its arguments from one buffer and stores its results in another. Both are arrays of words, in rows
with a column for each invocation.
"""

from __future__ import annotations

import re
import subprocess
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

# The name in C: the type in IR, the bits, and the mangled name.
SCALARS = {
    "bool": ("i1", 1, "b"),
    "char": ("i8", 8, "c"),
    "uchar": ("i8", 8, "h"),
    "short": ("i16", 16, "s"),
    "ushort": ("i16", 16, "t"),
    "int": ("i32", 32, "i"),
    "uint": ("i32", 32, "j"),
    "long": ("i64", 64, "l"),
    "ulong": ("i64", 64, "m"),
    "half": ("half", 16, "Dh"),
    "float": ("float", 32, "f"),
    "double": ("double", 64, "d"),
}
SIGNED = {8: "char", 16: "short", 32: "int", 64: "long"}
MOST_LANES, MOST_ARGUMENTS = 16, 4


@dataclass(frozen=True)
class Type:
    scalar: str
    lanes: int = 1

    def __str__(self) -> str:
        return self.scalar + (str(self.lanes) if self.lanes > 1 else "")

    @property
    def bits(self) -> int:
        return SCALARS[self.scalar][1]

    @property
    def words(self) -> int:
        """Of one lane."""
        return 2 if self.bits == 64 else 1

    @property
    def is_float(self) -> bool:
        return self.scalar in ("half", "float", "double")

    @property
    def is_unsigned(self) -> bool:
        return self.scalar[0] in "ub"

    def shaped(self, element: str) -> str:
        return f"<{self.lanes} x {element}>" if self.lanes > 1 else element

    @property
    def ir(self) -> str:
        return self.shaped(SCALARS[self.scalar][0])

    @property
    def mangled(self) -> str:
        return (f"Dv{self.lanes}_" if self.lanes > 1 else "") + SCALARS[self.scalar][2]

    def of(self, scalar: str) -> Type:
        return replace(self, scalar=scalar)


@dataclass(frozen=True)
class Constant:
    ir: str
    mangled: str = "i"

    def __str__(self) -> str:
        return self.ir.split()[1]


@dataclass(frozen=True)
class Pointer:
    """To the input buffer, to shared memory, or to a variable in which the call leaves a result."""

    place: str
    pointee: Type
    is_atomic: bool = False

    def __str__(self) -> str:
        return f"{self.place} {self.pointee}*"


Argument = Type | Constant | Pointer


@dataclass(frozen=True)
class Call:
    name: str
    result: Type | str  # a string is a type in IR, whose value is not kept
    arguments: tuple[Argument, ...]
    meaning: str = ""  # for a pure function, its name in OpenCL C or after "llvm."

    def __str__(self) -> str:
        return f"{self.name}({', '.join(map(str, self.arguments))})"

    @property
    def inputs(self) -> list[Type]:
        return [a for a in self.arguments if isinstance(a, Type)]

    @property
    def outputs(self) -> list[Type]:
        left = [a.pointee for a in self.arguments if isinstance(a, Pointer) and a.place == "variable"]
        return [self.result, *left] if isinstance(self.result, Type) else left


def types_named(names: str) -> list[Type]:
    return [Type(scalar, int(lanes or 1)) for scalar, lanes in re.findall(r"([a-z]+)(\d*)", names)]


def word(number: int) -> Constant:
    return Constant(f"i32 {number}")


FEW_TYPES = types_named("float float3 float8 half4 double double3 int uint4 char3 uchar short8 ushort4 long ulong3")
ALL_TYPES = [Type(scalar, lanes) for scalar in list(SCALARS)[1:] for lanes in (1, 2, 3, 4, 8, 16)]
INT, UINT, ULONG, BOOL = types_named("int uint ulong bool")
ROUNDINGS = ("", "_rte", "_rtz", "_rtp", "_rtn")
FIXED_RULES: dict[str, Type | str] = {
    **dict(zip(["I32", "UINT", "I64", "SIZE_T", "BOOL"], types_named("int uint long long bool"), strict=True)),
    **dict(zip(["I32X2", "I32X4", "F32X2"], types_named("int2 int4 float2"), strict=True)),
    "VOID": "void",
    "ANYTHING": INT,
    "PLAIN_INT": INT,
    "PLAIN_FLOAT": Type("float"),
}
NUMBERS = {"Device": 1, "Workgroup": 2, "Subgroup": 3, "Reduce": 0, "InclusiveScan": 1, "ExclusiveScan": 2}
# These take handles or blocks, which only one target has.
LEFT_OUT = re.compile(
    r"IMAGE|EVENT|PIPE|QUEUE|RESERVE|SAMPLER|KERNEL\b|NDRANGE|RESOURCE|POINTER_CAST|GET_FENCE|METADATA"
)
# What a result depends on beside the arguments.
IMPURE = re.compile(
    r"Abort|Group|Subgroup|Clock|Atomic|Barrier|VARIABLE|DERIVATIVE|ALL_EQUAL|COUNT_VOTES|Demote|Pr(intf|efetch)"
)
# Rows do not say which types OpenCL C has a function for.
ONLY_FOR = [
    (r"(half|native)_\w+", r"float\d*"),
    (r"fast_\w+", r"float[234]?"),
    (r"cross", r"\D+[34]"),
    (r"distance|length|normalize", r"\D+[234]?"),
    (r"dot(_acc_sat)?", r"(half|float|double)[234]?|u?char4"),
    (r"arm_dot(_acc_sat)?", r"u?char4"),
    (r"arm_dot_acc", r"u?(char4|short2)"),
    (r"m(ad|ul)24", r"u?int\d*"),
    (r"upsample", r"u?(char|short|int)\d*"),
    (r"shuffle2?", r"\D+(2|4|8|16)"),
    (r"any|all", r"(char|short|int|long)\d*"),
    (r"atomic_flag\w+", r"int"),
    (r"atom\w+", r"u?int|u?long|float"),
    (r"\w+_group_\w+", r"\D+"),
]
GENERIC_RULES = {
    "PLAIN_FLOATS": r"(half|float|double)\d*",
    "FEW_FLOATS": r"(half|float|double)[234]?",
    "THREE_FLOATS": r"(half|float|double)3",
    "PLAIN_INTS": r"u?(char|short|int|long)\d*",
    "PLAIN_INT": r"u?(int|long)",
    "PLAIN_NUMBERS": r"(?!bool).*",
    "PLAIN_DATA": r".*",
}


@dataclass(frozen=True)
class Row:
    name: str
    family: str
    operations: list[str]  # for floats, signed integers and unsigned ones
    rules: list[str]
    is_pure: bool

    def operation(self, generic: Type) -> str:
        is_unsigned = generic.is_unsigned and not self.name.startswith("llvm.")
        return self.operations[0 if generic.is_float else 1 + is_unsigned]


def read_rows(tables: Path) -> Iterator[Row]:
    source = '#define ROW(...) @ __VA_ARGS__\n#include "opencl_c.def"\n#include "llvm_spv.def"\n'
    command = ["clang", "-E", "-P", "-I", str(tables), "-"]
    text = subprocess.run(command, input=source, stdout=subprocess.PIPE, text=True, check=True).stdout
    for line in text.split("@")[1:]:
        name, family, *fields = re.sub(r'[\s"]', "", line).split(",")
        if not LEFT_OUT.search(line):
            yield Row(name, family, fields[:3], fields[4:], not IMPURE.search(line))


def argument_for(rule: str, generic: Type, is_c: bool) -> Argument | str:
    wrapper, _, inner = rule.removesuffix(")").partition("(")
    ints = generic.of(SIGNED.get(generic.bits, "bool"))
    if wrapper in ("SCOPE", "GROUP", "WORD", "LITERAL"):
        return word(int(inner) if inner.isdigit() else NUMBERS.get(inner, 3 if wrapper == "GROUP" else 0))
    if wrapper == "CONSTANT":
        return word(4)
    if wrapper == "GENERIC" or rule == "PLAIN_DATA":
        return generic
    if wrapper == "C_TRUTH" and is_c:
        return ints if generic.lanes > 1 and inner != "BOOL" else INT
    if inner:
        found = argument_for(inner, generic, is_c)
        assert isinstance(found, Type)
        if wrapper == "UNSIGNED" and inner != "T":
            return found.of("u" + found.scalar)
        return Pointer("buffer" if "CONST" in wrapper else "variable", found) if "POINTER" in wrapper else found
    return {
        "T": generic,
        "VECTOR_OF_T": generic,
        "LANE_OF_T": Type(generic.scalar),
        "INTS_LIKE_T": ints,
        "INTS_TWICE_T": generic.of(SIGNED.get(2 * generic.bits, "long")),
        "I32S_LIKE_T": generic.of("int"),
        "BOOLS_LIKE_T": generic.of("bool"),
        "POINTER": Pointer("buffer", generic),
        **FIXED_RULES,
    }[rule]


def instruction_name(operation: str) -> str | None:
    if match := re.fullmatch(r"IN_OPENCL\((\w+)\)", operation):
        return "__spirv_ocl_" + re.sub(r"^([SU])_?(?=[A-Z])", r"\1_", match[1]).lower()
    return "__spirv_" + operation.removeprefix("SpvOp") if operation.startswith("SpvOp") else None


def atomic_calls(row: Row, generic: Type, result: Type | str, values: list[Argument]) -> Iterator[Call]:
    compares = "Compare" in row.operation(generic)
    orders = [word(5), *[word(2)] * compares, word(2)] if row.name.endswith("_explicit") else []
    for place in ("buffer", "shared"):
        yield Call(row.name, result, (Pointer(place, generic, row.family != "OLD_ATOMIC"), *values, *orders))
        if orders and not (compares and generic.is_float):
            arguments = (Pointer(place, generic), word(1), word(0x308 * compares), *[word(0)] * compares)
            name = str(instruction_name(row.operation(generic)))
            yield Call(name, generic if compares else result, (*arguments, *[generic] * len(values)))


def calls_with(row: Row, generic: Type) -> Iterator[Call]:
    """The row's call, and that of its instruction by the name that starts with __spirv_."""
    meaning = row.name.removeprefix("llvm.") if row.is_pure else ""

    def signature(is_c: bool) -> tuple[Type | str, list[Argument]]:
        implied = ("SCOPE", "GROUP", "WORD", "LITERAL") if is_c else ()
        result, *arguments = (argument_for(rule, generic, is_c) for rule in row.rules if not rule.startswith(implied))
        assert isinstance(result, Type | str)
        return result, [a for a in arguments if not isinstance(a, str)]

    if row.family == "WORK_ITEM" and row.rules == ["NO_RULE"]:
        is_indexed = not re.search(r"sub_group|linear|dim", row.name)
        result = Type("uint", 4) if "mask" in row.name else UINT if re.search("sub_|dim", row.name) else ULONG
        for name in (row.name, "__spirv_BuiltIn" + row.operations[0].partition("SpvBuiltIn")[2]):
            yield Call(name, result, (UINT,) * is_indexed)
    elif row.family == "ANY_ALL":
        yield Call(row.name, INT, (generic,), meaning)
        if generic.lanes > 1:
            yield Call("__spirv_" + row.name.title(), BOOL, (generic.of("bool"),), meaning)
    elif row.family in ("BARRIER", "FENCE"):
        for flags in (word(0), word(1), word(3), UINT):
            yield Call(row.name, "void", (flags, *[word(4), word(1)] * (row.name == "atomic_work_item_fence")))
        for semantics in (word(0), word(0x110), word(0x202), UINT):
            scopes = [word(2)] * (1 + (row.family == "BARRIER"))
            yield Call(str(instruction_name(row.operations[0])), "void", (*scopes, semantics))
    elif row.family == "ATOMIC_INIT":
        yield Call(row.name, "void", (Pointer("buffer", generic, True), generic))
    elif row.family == "BROADCAST":
        yield Call(row.name, generic, (generic, ULONG))
    elif "ATOMIC" in row.family:
        yield from atomic_calls(row, generic, *signature(True))
    elif row.family != "PRINTF":
        result, arguments = signature(True)
        yield Call(row.name, result, tuple(arguments), meaning)
        name = instruction_name(row.operation(generic))
        if name and row.family in ("PATTERN", "DOT") and (name != "__spirv_Dot" or generic.lanes > 1):
            result, arguments = signature(False)
            yield Call(name, result, tuple(arguments), meaning)


def generic_types(row: Row, types: Sequence[Type]) -> list[Type]:
    rules = " ".join(row.rules)
    if row.family == "WORK_ITEM":
        return [INT]
    if match := re.search(r"GENERIC\((\w+)\)|(PLAIN_DATA)", rules):
        pattern = GENERIC_RULES[match[1] or match[2]]
        return [t for t in [*types, BOOL, Type("bool", 3)] if re.fullmatch(pattern, str(t)) and t.scalar != "uchar"]
    if not re.search(r"\bT\b|NO_RULE", rules):
        return [INT]
    pattern = next((allowed for name, allowed in ONLY_FOR if re.fullmatch(name, row.name)), ".*")
    candidates = [*types, *types_named("char4 uchar4")] if row.family.startswith("DOT") else types
    has_form = [t for t in candidates if row.operation(t) != "0" or row.family == "ATOMIC_INIT"]
    return [t for t in has_form if re.fullmatch(pattern, str(t))]


def conversions(types: Sequence[Type]) -> Iterator[Call]:
    for source in types:
        for scalar in dict.fromkeys(t.scalar for t in types):
            result = source.of(scalar)
            for saturation in ("",) if result.is_float else ("", "_sat"):
                for rounding in ROUNDINGS if source.is_float or result.is_float else ("",):
                    name = f"convert_{result}{saturation}{rounding}"
                    yield Call(name, result, (source,), name)


def loads_and_stores(types: Sequence[Type]) -> Iterator[Call]:
    for t in types:
        lanes, first, half = str(t).removeprefix(t.scalar), Constant("i64 0", "m"), Type("half")
        index = Constant("i64 %wide", "m")
        if t.lanes > 1:
            yield Call(f"vload{lanes}", t, (index, Pointer("buffer", Type(t.scalar))), "vload")
            yield Call(f"vstore{lanes}", "void", (t, first, Pointer("variable", t)), "vstore")
        for form in ("_half", "a_half")[: 1 + (t.lanes > 1)]:
            if t.scalar == "float":
                yield Call(f"vload{form}{lanes}", t, (index, Pointer("buffer", half)), "vload")
            for rounding in ROUNDINGS if t.scalar in ("float", "double") else ():
                arguments = (t, first, Pointer("variable", t.of("half")))
                yield Call(f"vstore{form}{lanes}{rounding}", "void", arguments, "vstore")


def every_call(tables: Path, types: Sequence[Type]) -> list[Call]:
    calls = [c for row in read_rows(tables) for t in generic_types(row, types) for c in calls_with(row, t)]
    return list(dict.fromkeys([*calls, *conversions(types), *loads_and_stores(types)]))


BUFFER = 'target("spirv.VulkanBuffer", [0 x i32], 12, 1)'
GROUP_SIZE = 16


@dataclass(frozen=True)
class Target:
    name: str
    space: int  # of the buffers
    head: str
    start: str  # of an entry point, with {} for its name. It defines %in, %out, and the id as %id and %wide
    validator_flags: tuple[str, ...]


KERNEL = Target(
    "kernel",
    1,
    'target triple = "spirv64v1.6"\ndeclare i64 @_Z13get_global_idj(i32)',
    """define spir_kernel void @{}(ptr addrspace(1) %in, ptr addrspace(1) %out) {{
  %wide = call i64 @_Z13get_global_idj(i32 0)
  %id = trunc i64 %wide to i32""",
    (),
)
KERNEL_ON_VULKAN = Target(
    "kernel on Vulkan",
    1,
    KERNEL.head.replace("spirv64v1.6", "spirv1.6-unknown-vulkan1.3-compute"),
    KERNEL.start,
    ("--target-env", "vulkan1.3"),
)
SHADER = Target(
    "shader",
    11,
    f"""target triple = "spirv1.6-unknown-vulkan1.3-compute"
@name = private constant [2 x i8] c"b\\00"
declare i64 @_Z13get_global_idj(i32)
declare {BUFFER} @llvm.spv.resource.handlefrombinding(i32, i32, i32, i32, ptr)
declare ptr addrspace(11) @llvm.spv.resource.getpointer({BUFFER}, i32)""",
    f"""define void @{{}}() "hlsl.shader"="compute" "hlsl.numthreads"="{GROUP_SIZE},1,1" {{{{
  %wide = call i64 @_Z13get_global_idj(i32 0)
  %id = trunc i64 %wide to i32"""
    + "".join(
        f"""
  %{name}.buffer = call {BUFFER} @llvm.spv.resource.handlefrombinding(i32 0, i32 {binding}, i32 1, i32 0, ptr @name)
  %{name} = call ptr addrspace(11) @llvm.spv.resource.getpointer({BUFFER} %{name}.buffer, i32 0)"""
        for binding, name in enumerate(("in", "out"))
    ),
    ("--target-env", "vulkan1.3", "--scalar-block-layout"),
)


def input_row(scalar: str, position: int, lane: int) -> int:
    """Each lane of each argument has two rows, of which a narrower number than 64 bits uses the first."""
    return 2 * ((list(SCALARS).index(scalar) * MOST_ARGUMENTS + position) * MOST_LANES + lane)


class EntryPoint:
    def __init__(self, target: Target, columns: int, declarations: dict[str, str]) -> None:
        self.target, self.columns, self.declarations = target, columns, declarations
        self.lines: list[str] = []
        self.inputs: dict[tuple[Type, int], str] = {}
        self.rows = 0
        self.pointer = f"ptr addrspace({target.space})"
        self.columns_of = {b: self.add(f"getelementptr i32, {self.pointer} %{b}, i32 %id") for b in ("in", "out")}

    def add(self, instruction: str) -> str:
        self.lines.append(f"  %v{len(self.lines)} = {instruction}")
        return f"%v{len(self.lines) - 1}"

    def cell(self, buffer: str, row: int) -> str:
        address = self.add(f"getelementptr i32, {self.pointer} {self.columns_of[buffer]}, i32 {row * self.columns}")
        return f"{self.pointer} {address}"

    def input(self, t: Type, position: int) -> str:
        if (t, position) not in self.inputs:
            words, value = f"<{t.lanes * t.words} x i32>", "poison"
            for i in range(t.lanes * t.words):
                cell = self.cell("in", input_row(t.scalar, position, i // t.words) + i % t.words)
                value = self.add(f"insertelement {words} {value}, i32 {self.add(f'load i32, {cell}')}, i32 {i}")
            if t.bits < 32:
                narrow = f"<{t.lanes} x i{t.bits}>"
                value, words = self.add(f"trunc {words} {value} to {narrow}"), narrow
            self.inputs[t, position] = self.add(f"bitcast {words} {value} to {t.ir}")
        return self.inputs[t, position]

    def output(self, t: Type, value: str) -> None:
        bits = f"<{t.lanes * t.words} x i{min(t.bits, 32)}>"
        value = self.add(f"bitcast {t.ir} {value} to {bits}")
        for i in range(t.lanes * t.words):
            part = self.add(f"extractelement {bits} {value}, i32 {i}")
            part = self.add(f"zext i{t.bits} {part} to i32") if t.bits < 32 else part
            self.lines.append(f"  store i32 {part}, {self.cell('out', self.rows)}")
            self.rows += 1

    def call(self, call: Call) -> None:
        arguments, mangled, variables, position = [], "", [], 0
        for a in call.arguments:
            if isinstance(a, Pointer):
                space = {"buffer": self.target.space, "shared": 3, "variable": 0}[a.place]
                pointee = Type(a.pointee.scalar) if call.meaning == "vstore" else a.pointee
                mangled += f"PU{len(str(space)) + 2}AS{space}{'U7_Atomic' * a.is_atomic}{pointee.mangled}"
                address = {"buffer": "%in", "shared": f"@shared.{a.pointee.scalar}"}.get(a.place)
                if not address:
                    address = self.add(f"alloca {a.pointee.ir}")
                    self.lines.append(f"  store {a.pointee.ir} zeroinitializer, ptr {address}")
                    variables.append((a.pointee, address))
                arguments.append((f"ptr addrspace({space})", address))
                continue
            mangled += a.mangled
            arguments.append(tuple(a.ir.split()) if isinstance(a, Constant) else (a.ir, self.input(a, position)))
            position += isinstance(a, Type)
        result = call.result.ir if isinstance(call.result, Type) else call.result
        is_plain = call.name.startswith(("llvm.", "__hlsl"))
        name = f"{call.name}_R{call.result}" if call.name == "__spirv_ReadClockKHR" else call.name
        symbol = f"{name}.{mangled}" if is_plain else f"_Z{len(name)}{name}{mangled or 'v'}"
        symbol = call.name if is_plain and not mangled else symbol
        self.declarations[symbol] = f"declare {result} @{symbol}({', '.join(t for t, _ in arguments)})"
        text = f"call {result} @{symbol}({', '.join(map(' '.join, arguments))})"
        if isinstance(call.result, Type):
            self.output(call.result, self.add(text))
        else:
            self.lines.append(f"  {text}")
        for t, address in variables:
            self.output(t, self.add(f"load {t.ir}, ptr {address}"))


def module(target: Target, groups: Sequence[Sequence[Call]], columns: int = GROUP_SIZE) -> str:
    """Each group of calls is an entry point: e0, e1 and so on."""
    declarations: dict[str, str] = {}
    lines = [target.head]
    lines += [f"@shared.{scalar} = internal addrspace(3) global {ir} poison" for scalar, (ir, _, _) in SCALARS.items()]
    for index, group in enumerate(groups):
        entry = EntryPoint(target, columns, declarations)
        for call in group:
            entry.call(call)
        lines += [target.start.format(f"e{index}"), *entry.lines, "  ret void\n}"]
    declarations.pop("_Z13get_global_idj", None)
    return "\n".join([*lines, *declarations.values(), ""])
