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


def scattered(i: int) -> int:
    return (i * i * 7919 + 13 * i) % 65521


def lookups(n: int, element: str, value: Callable[[int], str], read: str, space: int = 2) -> Shape:
    """Reads a table at a place that %x picks and at both ends. `read` gives the i32 %e# from the pointer PTR."""
    body = [
        f"%i0 = urem i32 %x, {n}",
        "%zero = lshr i32 %x, 31",
        "%i1 = add i32 %zero, 0",
        f"%i2 = sub i32 {n - 1}, %i1",
    ]
    for k in range(3):
        body.append(f"%p{k} = getelementptr {element}, ptr addrspace({space}) @table, i32 %i{k}")
        body.append(read.replace("PTR", f"ptr addrspace({space}) %p#").replace("#", str(k)))
    body += ["%s = mul i32 %e0, 31", "%t = xor i32 %s, %e1", "%r = add i32 %t, %e2"]
    values = ", ".join(f"{element} {value(i)}" for i in range(n))
    kind = "constant" if space == 2 else "global"
    return Shape(body, [f"@table = internal addrspace({space}) {kind} [{n} x {element}] [{values}]"])


def static_space(is_vulkan: bool) -> int:
    return 10 if is_vulkan else 1


def table_of_bytes(n: int, _: bool) -> Shape:
    return lookups(n, "i8", lambda i: str(scattered(i) % 128), "%b# = load i8, PTR\n%e# = zext i8 %b# to i32")


def table_of_floats(n: int, _: bool) -> Shape:
    return lookups(n, "float", lambda i: f"{scattered(i)}.5", "%f# = load float, PTR\n%e# = fptoui float %f# to i32")


def table_of_structs(n: int, _: bool) -> Shape:
    read = "%q# = getelementptr i8, PTR, i32 4\n%b# = load i16, ptr addrspace(2) %q#\n%e# = zext i16 %b# to i32"
    return lookups(n, "{ i32, i16 }", lambda i: f"{{ i32 {i % 5}, i16 {scattered(i) % 999} }}", read)


def table_of_rows(n: int, _: bool) -> Shape:
    read = "%c# = and i32 %x, 3\n%q# = getelementptr i32, PTR, i32 %c#\n%e# = load i32, ptr addrspace(2) %q#"
    return lookups(n, "[4 x i32]", lambda i: f"[{', '.join(f'i32 {scattered(4 * i + j)}' for j in range(4))}]", read)


def written_table(n: int, is_vulkan: bool) -> Shape:
    read = "%e# = load i32, PTR\nstore i32 %x, PTR"
    return lookups(n, "i32", lambda i: str(scattered(i)), read, static_space(is_vulkan))


def pointer_walk(n: int, space: int, objects: list[str], step: str) -> Shape:
    """Takes n pointers from a table of those to each @o{i}. `step` gives the i32 %e# from the pointer PTR."""
    pointer = f"ptr addrspace({space})"

    def visit(i: int, x: str) -> str:
        return f"""%i{i} = urem i32 {x}, {n}
%q{i} = getelementptr {pointer}, ptr addrspace(2) @table, i32 %i{i}
%p{i} = load {pointer}, ptr addrspace(2) %q{i}
{step.replace("PTR", f"{pointer} %p#").replace("#", str(i))}
%m{i} = mul i32 {x}, 33
%v{i} = add i32 %m{i}, %e{i}"""

    entries = ", ".join(f"{pointer} @o{i}" for i in range(n))
    return Shape(chain(n, visit), [*objects, f"@table = internal addrspace(2) constant [{n} x {pointer}] [{entries}]"])


def table_of_strings(n: int, _: bool) -> Shape:
    texts = [str(scattered(i) + 10) for i in range(n)]
    objects = [f'@o{i} = internal addrspace(2) constant [{len(text)} x i8] c"{text}"' for i, text in enumerate(texts)]
    step = "%s# = getelementptr i8, PTR, i32 1\n%b# = load i8, ptr addrspace(2) %s#\n%e# = zext i8 %b# to i32"
    return pointer_walk(n, 2, objects, step)


def table_of_variables(n: int, is_vulkan: bool) -> Shape:
    space = static_space(is_vulkan)
    objects = [f"@o{i} = internal addrspace({space}) global i32 {scattered(i)}" for i in range(n)]
    return pointer_walk(n, space, objects, "%e# = load i32, PTR\nstore i32 %i#, PTR")


def linked_constants(n: int, _: bool) -> Shape:
    node = "{ ptr addrspace(2), i32 }"
    link = "@o{} = internal addrspace(2) constant {} {{ ptr addrspace(2) @o{}, i32 {} }}"
    objects = [link.format(i, node, i // 2 if i else "last", scattered(i)) for i in range(n)]
    step = f"""%n# = load ptr addrspace(2), PTR
%f# = getelementptr {node}, ptr addrspace(2) %n#, i32 0, i32 1
%e# = load i32, ptr addrspace(2) %f#"""
    return pointer_walk(n, 2, [f"@olast = internal addrspace(2) constant {node} zeroinitializer", *objects], step)


def pointer_choices(n: int, space: int, declare: Callable[[int], str]) -> list[str]:
    """Each pointer is the one before, or one to another object."""
    pointer = f"ptr addrspace({space})"

    def step(i: int, x: str) -> str:
        own = f"{pointer} {declare(i)}"
        return f"""store i32 {i}, {own}
%b{i} = and i32 {x}, 24
%c{i} = icmp eq i32 %b{i}, 0
%p{i} = select i1 %c{i}, {own}, {f"{pointer} %p{i - 1}" if i else own}
%t{i} = mul i32 {x}, 5
{through_memory(i, f"%t{i}", space, f"%p{i}")}"""

    return chain(n, step)


def chosen_allocas(n: int, _: bool) -> Shape:
    return Shape([*(f"%o{i} = alloca i32" for i in range(n)), *pointer_choices(n, 0, "%o{}".format)])


def chosen_variables(n: int, _: bool) -> Shape:
    declared = (f"@o{i} = internal addrspace(3) global i32 undef" for i in range(n))
    return Shape(pointer_choices(n, 3, "@o{}".format), declared)


def cast_pointers(n: int, passage: str) -> Shape:
    """Rounds the address of each of n arrays up. `passage` gives the i64 %k# from %n#."""

    def step(i: int, x: str) -> str:
        return f"""%n{i} = ptrtoint ptr %a{i} to i64
{passage.replace("#", str(i))}
%u{i} = or i64 %k{i}, 4
%p{i} = inttoptr i64 %u{i} to ptr
%q{i} = getelementptr i32, ptr %a{i}, i32 1
store i32 {x}, ptr %p{i}
%w{i} = load i32, ptr %q{i}
%v{i} = mul i32 %w{i}, 3"""

    return Shape(["%slot = alloca i64", *(f"%a{i} = alloca [2 x i32], align 8" for i in range(n)), *chain(n, step)])


def pointers_as_integers(n: int, _: bool) -> Shape:
    return cast_pointers(n, "%k# = and i64 %n#, -8")


def stored_addresses(n: int, _: bool) -> Shape:
    return cast_pointers(n, "store volatile i64 %n#, ptr %slot\n%k# = load volatile i64, ptr %slot")


def copied_elements(n: int, _: bool) -> Shape:
    """Moves a large value in and out of memory whose type differs, and then onto an overlapping part of itself."""
    value = f"{{ i32, [{n} x {{ i32, i16 }}] }}"
    return Shape(
        [
            f"%a = alloca [{2 * n + 3} x i32]\n%b = alloca {value}\nbr label %fill",
            "fill: %i = phi i32 [0, %entry], [%next, %fill]\n%p = getelementptr i32, ptr %a, i32 %i",
            "%e = mul i32 %i, %x\nstore i32 %e, ptr %p\n%next = add i32 %i, 1",
            f"%more = icmp ult i32 %next, {2 * n + 3}\nbr i1 %more, label %fill, label %move",
            f"move: %v = load {value}, ptr %a\nstore i32 7, ptr %a\nstore {value} %v, ptr %b",
            f"%w = load [{2 * n} x i32], ptr %a\n%on = getelementptr i32, ptr %a, i32 2",
            f"store [{2 * n} x i32] %w, ptr %on",
            f"%k = urem i32 %x, {n}\n%q = getelementptr {value}, ptr %b, i32 0, i32 1, i32 %k, i32 0",
            "%s = load i32, ptr %q\n%z = getelementptr i32, ptr %on, i32 %k\n%t = load i32, ptr %z",
            f"%u = extractvalue {value} %v, 1, {n - 1}, 0\n%first = load i32, ptr %b",
            "%m = mul i32 %s, 3\n%o = xor i32 %m, %t\n%y = add i32 %o, %first\n%r = add i32 %y, %u",
        ]
    )


def variables_in_cases(n: int, _: bool) -> Shape:
    """An unoptimised interpreter: each case of a switch in a loop has a variable."""

    def case(i: int) -> str:
        work = f"%l{i} = load i32, ptr %a{i // 2}\n%s{i} = add i32 %l{i}, %state\nstore i32 %s{i}, ptr %a{i}"
        return f"c{i}: {work}\nstore i32 %s{i}, ptr %last\nbr label %turn"

    return Shape(
        [
            *(f"%a{i} = alloca i32\nstore i32 {i}, ptr %a{i}" for i in range(n)),
            "%last = alloca i32\nstore i32 %x, ptr %last\nbr label %loop",
            "loop: %count = phi i32 [0, %entry], [%next, %turn]\n%old = load i32, ptr %last",
            f"%state = mul i32 %old, 69069\n%high = lshr i32 %state, 8\n%op = urem i32 %high, {n}",
            f"switch i32 %op, label %turn [{' '.join(f'i32 {i}, label %c{i}' for i in range(n))}]",
            *map(case, range(n)),
            "turn: %next = add i32 %count, 1\n%more = icmp ult i32 %next, 500\nbr i1 %more, label %loop, label %end",
            "end: %r = load i32, ptr %last",
        ]
    )


def ladder(n: int, keep: str, use: str, is_looped: bool = False) -> Shape:
    """Each step may fail, and then undoes those before it. `keep` may save %v#, and `use` gives it back as %u#."""

    def step(i: int) -> str:
        return f"""b{i}: %v{i} = mul i32 {f"%v{i - 1}" if i else "%x"}, 69069
{keep.replace("#", str(i))}
%h{i} = urem i32 %v{i}, {n // 2 + 1}
%c{i} = icmp eq i32 %h{i}, 1
br i1 %c{i}, label %f{i}, label %b{i + 1}"""

    def undo(i: int) -> str:
        work = f"%o{i} = load volatile i32, ptr %sum\n%s{i} = add i32 %o{i}, %u{i}\nstore volatile i32 %s{i}, ptr %sum"
        return f"f{i}: {use.replace('#', str(i))}\n{work}\nbr label %{f'f{i - 1}' if i else 'end'}"

    again = f"%again = icmp eq i32 %x, -1\nbr i1 %again, label %b0, label %f{n - 1}"
    variables = (f"%a{i} = alloca i32" for i in range(n if keep else 0))
    return Shape(
        [
            *variables,
            "%sum = alloca i32\nstore i32 0, ptr %sum\nbr label %b0",
            *map(step, range(n)),
            f"b{n}: {again if is_looped else f'br label %f{n - 1}'}",
            *map(undo, range(n)),
            "end: %r = load i32, ptr %sum",
        ]
    )


def cleanups(n: int, _: bool) -> Shape:
    return ladder(n, "", "%u# = lshr i32 %v#, 3")


def cleanups_of_variables(n: int, _: bool) -> Shape:
    return ladder(n, "store i32 %v#, ptr %a#", "%u# = load i32, ptr %a#")


def cleanups_after_a_loop(n: int, _: bool) -> Shape:
    return ladder(n, "", "%u# = lshr i32 %v#, 3", is_looped=True)


def results_of_one_exit(n: int, _: bool) -> Shape:
    """Of a loop's many exits, two lead to a block with many phis."""

    def step(i: int) -> str:
        test = f"%v{i} = mul i32 {f'%v{i - 1}' if i else '%s'}, 69069\n%h{i} = urem i32 %v{i}, {n if i > 1 else 7}"
        way_out = "join" if i < 2 else "end"
        return f"b{i}: {test}\n%c{i} = icmp eq i32 %h{i}, 1\nbr i1 %c{i}, label %{way_out}, label %b{i + 1}"

    return Shape(
        [
            f"br label %head\nhead: %s = phi i32 [%x, %entry], [%next, %b{n}]\nbr label %b0",
            *map(step, range(n)),
            f"b{n}: %next = add i32 %v{n - 1}, 1\nbr label %head\njoin:",
            *(f"%p{i} = phi i32 [{i}, %b0], [%v1, %b1]" for i in range(n)),
            *(f"%t{i} = add i32 %p{i}, {f'%t{i - 1}' if i else 1}" for i in range(n)),
            f"br label %end\nend: %e = phi i32 [%t{n - 1}, %join], {', '.join(f'[%v{i}, %b{i}]' for i in range(2, n))}",
            "%r = add i32 %e, 1",
        ]
    )


def entry_points(n: int, is_vulkan: bool) -> Shape:
    """Each enters a chain of calls at another depth, and the chain uses a few variables in turn."""
    kind = 'void @k{}() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1"' if is_vulkan else "spir_kernel void @k{}()"

    def pair(i: int) -> str:
        onward = f"call void @f{i + 1}()" if i + 1 < n else ""
        callee = f"define internal void @f{i}() {{\nstore i32 {i}, ptr addrspace(3) @g{i % 9}\n{onward}\nret void\n}}"
        return f"{callee}\ndefine {kind.format(i)} {{\ncall void @f{i}()\nret void\n}}"

    declared = (f"@g{i} = internal addrspace(3) global i32 {i}" for i in range(9))
    return Shape(["%r = add i32 %x, 1"], [*declared, *map(pair, range(n))])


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
    (table_of_bytes, 30000),
    (table_of_floats, 20000),
    (table_of_structs, 10000),
    (table_of_rows, 5000),
    (written_table, 20000),
    (table_of_strings, 1000),
    (table_of_variables, 1000),
    (linked_constants, 1000),
    (chosen_allocas, 1000),
    (chosen_variables, 1000),
    (pointers_as_integers, 1000),
    (stored_addresses, 1000),
    (copied_elements, 10000),
    (variables_in_cases, 1000),
    (cleanups, 2000),
    (cleanups_of_variables, 2000),
    (cleanups_after_a_loop, 2000),
    (results_of_one_exit, 2000),
    (entry_points, 2000),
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
