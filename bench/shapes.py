"""Modules that grow in one dimension each, to show that no cost is quadratic. Each is valid for both targets."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

BUFFER = 'target("spirv.VulkanBuffer", [0 x i32], 12, 1)'


@dataclass
class Shape:
    """The body continues the entry block, which defines the i32 %x, and ends in a block that defines the i32 %r."""

    body: Iterable[str]
    outside: Iterable[str] = field(default_factory=list)


def chain(n: int, step: Callable[[int, str], str]) -> list[str]:
    """Steps that each define %v{i} from the one before."""
    return [*(step(i, f"%v{i - 1}" if i else "%x") for i in range(n)), f"%r = add i32 %v{n - 1}, 1"]


def instructions(n: int, _: bool) -> Shape:
    return Shape(chain(n, lambda i, x: f"%v{i} = mul i32 {x}, %x"))


def constants(n: int, _: bool) -> Shape:
    return Shape(chain(n, lambda i, x: f"%v{i} = {'xor' if i % 2 else 'mul'} i32 {x}, {2 * i + 3}"))


def functions(n: int, _: bool) -> Shape:
    callees = (f"define internal i32 @f{i}(i32 %a) {{\n%b = mul i32 %a, %a\nret i32 %b\n}}" for i in range(n))
    return Shape(chain(n, lambda i, x: f"%v{i} = call i32 @f{i}(i32 {x})"), callees)


def call_depth(n: int, _: bool) -> Shape:
    def callee(i: int) -> str:
        onward = f"call void @f{i + 1}(ptr %p)" if i + 1 < n else ""
        work = "%a = load i32, ptr %p\n%b = mul i32 %a, %a\nstore i32 %b, ptr %p"
        return f"define internal void @f{i}(ptr %p) {{\n{work}\n{onward}\nret void\n}}"

    body = ["%p = alloca i32", "store i32 %x, ptr %p", "call void @f0(ptr %p)", "%r = load i32, ptr %p"]
    return Shape(body, map(callee, range(n)))


def blocks(n: int, _: bool) -> Shape:
    def diamond(i: int, x: str) -> str:
        return f"""%c{i} = icmp ult i32 {x}, 77
br i1 %c{i}, label %a{i}, label %b{i}
a{i}: %t{i} = mul i32 {x}, %x
br label %j{i}
b{i}: br label %j{i}
j{i}: %v{i} = phi i32 [%t{i}, %a{i}], [{x}, %b{i}]"""

    return Shape(chain(n, diamond))


def phi_operands(n: int, _: bool) -> Shape:
    exits = (f"b{i}: %c{i} = icmp eq i32 %x, {i}\nbr i1 %c{i}, label %end, label %b{i + 1}" for i in range(n))
    entries = ", ".join(f"[{3 * i}, %b{i}]" for i in range(n + 1))
    return Shape(["br label %b0", *exits, f"b{n}: br label %end", f"end: %r = phi i32 {entries}"])


def switch_cases(n: int, _: bool) -> Shape:
    cases = " ".join(f"i32 {i}, label %b{i}" for i in range(1, n))
    arms = (f"b{i}: %v{i} = mul i32 %x, {i + 2}\nbr label %end" for i in range(n))
    entries = ", ".join(f"[%v{i}, %b{i}]" for i in range(n))
    return Shape([f"switch i32 %x, label %b0 [{cases}]", *arms, f"end: %r = phi i32 {entries}"])


def loop_depth(n: int, _: bool) -> Shape:
    def head(i: int) -> str:
        return f"h{i}: %i{i} = phi i32 [0, %{f'h{i - 1}' if i else 'entry'}], [%n{i}, %l{i}]\nbr label %h{i + 1}"

    def latch(i: int) -> str:
        test = f"%n{i} = add i32 %i{i}, 1\n%c{i} = icmp ult i32 %n{i}, %x"
        return f"l{i}: {test}\nbr i1 %c{i}, label %h{i}, label %{f'l{i - 1}' if i else 'end'}"

    inner = f"h{n}: br label %l{n - 1}"
    return Shape(["br label %h0", *map(head, range(n)), inner, *map(latch, range(n)[::-1]), "end: %r = add i32 %n0, 1"])


def through_memory(i: int, x: str, space: int, place: str) -> str:
    pointer = f"ptr addrspace({space}) {place}"
    return f"%w{i} = load i32, {pointer}\nstore i32 {x}, {pointer}\n%v{i} = add i32 %w{i}, {x}"


def variables(n: int, _: bool) -> Shape:
    declared = (f"@g{i} = internal addrspace(3) global i32 undef" for i in range(n))
    return Shape(chain(n, lambda i, x: through_memory(i, x, 3, f"@g{i}")), declared)


def types(n: int, _: bool) -> Shape:
    declared = (
        f"%s{i} = type {{ [{i + 1} x i32] }}\n@g{i} = internal addrspace(3) global %s{i} undef" for i in range(n)
    )
    return Shape(chain(n, lambda i, x: through_memory(i, x, 3, f"@g{i}")), declared)


def struct_members(n: int, _: bool) -> Shape:
    def step(i: int, x: str) -> str:
        return f"%p{i} = getelementptr %s, ptr addrspace(3) @g, i32 0, i32 {i}\n" + through_memory(i, x, 3, f"%p{i}")

    return Shape(
        chain(n, step), [f"%s = type {{ {', '.join(['i32'] * n)} }}", "@g = internal addrspace(3) global %s undef"]
    )


def allocas(n: int, _: bool) -> Shape:
    def step(i: int, x: str) -> str:
        return f"store i32 {x}, ptr %p{i}\nbr label %b{i}\nb{i}: %w{i} = load i32, ptr %p{i}\n%v{i} = mul i32 %w{i}, %x"

    return Shape([*(f"%p{i} = alloca i32" for i in range(n)), *chain(n, step)])


def emulated_atomics(n: int, _: bool) -> Shape:
    body = chain(n, lambda i, x: f"%v{i} = atomicrmw nand ptr addrspace(3) @g, i32 {x} monotonic")
    return Shape(body, ["@g = internal addrspace(3) global i32 undef"])


def wide_integers(n: int, _: bool) -> Shape:
    def step(i: int, x: str) -> str:
        return f"%w{i} = zext i32 {x} to i96\n%m{i} = mul i96 %w{i}, %w{i}\n%v{i} = trunc i96 %m{i} to i32"

    return Shape(chain(n, step))


def bind(name: str, binding: int) -> str:
    where = f"i32 0, i32 {binding}, i32 1, i32 0, ptr @name"
    return f"""{name}.h = call {BUFFER} @llvm.spv.resource.handlefrombinding({where})
{name} = call ptr addrspace(11) @llvm.spv.resource.getpointer({BUFFER} {name}.h, i32 0)"""


def resources(n: int, is_vulkan: bool) -> Shape:
    if is_vulkan:
        return Shape(chain(n, lambda i, x: bind(f"%b{i}", i + 1) + "\n" + through_memory(i, x, 11, f"%b{i}")))
    kernel = "define spir_kernel void @k{}(ptr addrspace(1) %p) {{\nstore i32 1, ptr addrspace(1) %p\nret void\n}}"
    return Shape(["%r = add i32 %x, 1"], map(kernel.format, range(n)))


def debug_metadata(n: int, _: bool) -> Shape:
    def step(i: int, x: str) -> str:
        record = f"#dbg_value(i32 %v{i}, !{3 * i + 11}, !DIExpression(), !{3 * i + 10})"
        return f"%v{i} = mul i32 {x}, %x, !dbg !{3 * i + 10}\n{record}"

    def nodes(i: int) -> str:
        return f"""!{3 * i + 10} = !DILocation(line: {i + 1}, scope: !2)
!{3 * i + 11} = !DILocalVariable(name: "v{i}", scope: !2, file: !1, type: !{3 * i + 12})
!{3 * i + 12} = !DIDerivedType(tag: DW_TAG_typedef, name: "t{i}", file: !1, baseType: !{3 * i + 9 if i else 4})"""

    unit = """!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!3}
!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "f.c", directory: "")
!2 = distinct !DISubprogram(name: "f", file: !1, type: !5, spFlags: DISPFlagDefinition, unit: !0)
!3 = !{i32 2, !"Debug Info Version", i32 3}
!4 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!5 = !DISubroutineType(types: !{})"""
    function = ["define internal i32 @f(i32 %x) !dbg !2 {", *chain(n, step), "ret i32 %r", "}"]
    return Shape(["%r = call i32 @f(i32 %x)"], [*function, unit, *map(nodes, range(n))])


# Each with its smaller size. Ten times that stays within SPIR-V's limits.
SHAPES: list[tuple[Callable[[int, bool], Shape], int]] = [
    (instructions, 20000),
    (constants, 10000),
    (functions, 3000),
    (call_depth, 3000),
    (blocks, 3000),
    (phi_operands, 3000),
    (switch_cases, 1500),
    (loop_depth, 100),
    (variables, 3000),
    (types, 3000),
    (struct_members, 1500),
    (allocas, 3000),
    (emulated_atomics, 2000),
    (wide_integers, 2000),
    (resources, 2000),
    (debug_metadata, 3000),
]


def module(shape: Shape, is_vulkan: bool) -> str:
    if is_vulkan:
        head = f"""target triple = "spirv1.6-unknown-vulkan1.3-compute"
@name = private constant [2 x i8] c"b\\00"
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {{
entry: {bind("%io", 0)}"""
    else:
        head = (
            'target triple = "spirv64-unknown-unknown"\ndefine spir_kernel void @main(ptr addrspace(1) %io) {\nentry:'
        )
    io = f"ptr addrspace({11 if is_vulkan else 1}) %io"
    return "\n".join(
        [head, f"%x = load i32, {io}", *shape.body, f"store i32 %r, {io}", "ret void", "}", *shape.outside, ""]
    )
