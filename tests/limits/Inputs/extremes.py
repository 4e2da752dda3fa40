"""Compiles extreme modules for both targets. Each must give valid SPIR-V, or an error that names a limit.

They run under the stack and memory that docs/limits.md says are enough, unless the argument is "unlimited": the
sanitizers need more of both.
"""

import resource
import subprocess
import sys
from pathlib import Path

CAPS = {resource.RLIMIT_STACK: 512 << 10, resource.RLIMIT_DATA: 1 << 30}
TARGETS = {"opencl": ("spirv64", 1, "spv1.4"), "vulkan": ("spirv1.6-vulkan1.3-library", 3, "spv1.6")}


def function(body, outside=""):
    """The body may use %x and the global @g, whose pointer type is written PTR, and leaves %r."""
    shared = "@g = internal addrspace(SPACE) global [64 x i32] undef"
    return f"{shared}\n{outside}\ndefine i32 @f(i32 %x) {{\nentry:\n{body}\nret i32 %r\n}}\n"


def copy(kind, outside=""):
    body = f"%v = load {kind}, PTR @a\nstore {kind} %v, PTR @b\n%r = add i32 %x, 1"
    return function(
        body, outside + "".join(f"\n@{name} = internal addrspace(SPACE) global {kind} undef" for name in "ab")
    )


def nested_types(depth):
    return copy("[1 x " * depth + "i32" + "]" * depth)


def named_types(depth):
    return copy(
        "%t0", "\n".join(f"%t{i} = type {{ %t{i + 1} }}" for i in range(depth)) + f"\n%t{depth} = type {{ i32 }}"
    )


def doubling_types(depth):
    levels = "\n".join(f"%t{i} = type {{ %t{i + 1}, %t{i + 1} }}" for i in range(depth))
    return copy("%t0", f"{levels}\n%t{depth} = type {{ i1 }}")


def nested_constants(depth):
    return function("%r = load i32, PTR " + "getelementptr (i8, PTR " * depth + "@g" + ", i32 0)" * depth)


def nested_metadata(depth):
    return function("%r = add i32 %x, 1, !note !0", "!0 = " + "!{" * depth + "}" * depth)


def chained_metadata(length):
    chain = "\n".join(f"!{i} = !{{!{i + 1}}}" for i in range(length))
    return function("%r = add i32 %x, 1", f"!named = !{{!0}}\n{chain}\n!{length} = !{{}}")


def chained_aliases(length):
    chain = "\n".join(f"@a{i + 1} = internal alias i32, PTR @{f'a{i}' if i else 'g'}" for i in range(length))
    return function(f"%r = load i32, PTR @a{length}", chain)


def chained_pointers(length):
    steps = "\n".join(f"%p{i + 1} = getelementptr i32, PTR {f'%p{i}' if i else '@g'}, i32 %x" for i in range(length))
    return function(f"{steps}\n%r = load i32, PTR %p{length}")


def wide_integer(bits):
    return function(
        f"%w = sext i32 %x to i{bits}\n%m = mul i{bits} %w, %w\n%q = sdiv i{bits} %m, %w\n%r = trunc i{bits} %q to i32"
    )


def long_vector(lanes):
    kind = f"<{lanes} x i32>"
    return function(
        f"%v = insertelement {kind} zeroinitializer, i32 %x, i32 %x\n%r = call i32 @llvm.vector.reduce.add({kind} %v)"
    )


def huge_array(length):
    kind = f"[{length} x i32]"
    choice = f"%c = icmp eq i32 %x, 0\n%v = select i1 %c, {kind} zeroinitializer, {kind} undef"
    return function(f"{choice}\n%r = extractvalue {kind} %v, 1")


def huge_fill(size):
    variable = f"@a = internal addrspace(SPACE) global [{size} x i8] undef"
    return function(f"call void @llvm.memset(PTR @a, i8 1, i64 {size}, i1 false)\n%r = load i32, PTR @a", variable)


def many_cases(count):
    cases = " ".join(f"i32 {i}, label %some" for i in range(count))
    return function(
        f"switch i32 %x, label %end [{cases}]\nsome: br label %end\nend: %r = phi i32 [1, %some], [2, %entry]"
    )


def many_members(count):
    return copy("{" + ", ".join(["i32"] * count) + "}")


def many_parameters(count):
    callee = f"define i32 @h({', '.join(['i32'] * count)}) noinline {{\nret i32 %0\n}}"
    return function(f"%r = call i32 @h({', '.join(['i32 %x'] * count)})", callee)


def nested_loops(depth):
    heads = "\n".join(f"h{i}: br label %h{i + 1}" for i in range(depth))
    latches = "\n".join(
        f"l{i + 1}: %v{i} = load volatile i1, PTR @g\nbr i1 %v{i}, label %h{i}, label %l{i}" for i in range(depth)
    )
    return function(f"br label %h0\n{heads}\nh{depth}: br label %l{depth}\n{latches}\nl0: %r = add i32 %x, 1")


def doubling_calls(depth):
    level = "define internal void @c{0}(ptr %p) {{\ncall void @c{1}(ptr %p)\ncall void @c{1}(ptr %p)\nret void\n}}\n"
    leaf = f"define internal void @c{depth}(ptr %p) {{\nstore i32 1, ptr %p\nret void\n}}"
    callees = "".join(level.format(i, i + 1) for i in range(depth)) + leaf
    return function("%p = alloca i32\ncall void @c0(ptr %p)\n%r = load i32, ptr %p", callees)


def long_name(length):
    return function("%r = add i32 %x, 1", f"define void @{'n' * length}() {{\nret void\n}}")


CASES = [
    (nested_types, 250, 100000),
    (named_types, 250, 20000),
    (doubling_types, 8, 200),
    (nested_constants, 250, 100000),
    (nested_metadata, 250, 100000),
    (chained_metadata, 50000),
    (chained_aliases, 250, 20000),
    (chained_pointers, 20000),
    (wide_integer, 4096, 4097),
    (long_vector, 4096, 4097),
    (huge_array, 1 << 31, 1 << 62),
    (huge_fill, 1 << 30),
    (many_cases, 16383, 40000),
    (many_members, 16000, 70000),
    (many_parameters, 255, 256),
    (nested_loops, 60, 2000),
    (doubling_calls, 60),
    (long_name, 300000),
]


def apply_caps():
    resource.setrlimit(resource.RLIMIT_CPU, (120, 120))  # only so that a hang ends
    for kind, size in CAPS.items() if sys.argv[1] != "unlimited" else ():
        resource.setrlimit(kind, (size, size))


def outcome(text, triple, space, environment):
    Path("in.ll").write_text(text.replace("PTR", "ptr addrspace(SPACE)").replace("SPACE", str(space)))
    command = ["llspv", f"--target={triple}", "in.ll", "-o", "out.spv"]
    ran = subprocess.run(command, capture_output=True, text=True, preexec_fn=apply_caps)
    if ran.returncode == 1 and "limit" in ran.stderr.splitlines()[0]:
        return "limit"
    if ran.returncode == 0:
        ran = subprocess.run(["spirv-val", "--target-env", environment, "out.spv"], capture_output=True, text=True)
    return "valid" if ran.returncode == 0 else f"FAULT({ran.returncode}: {ran.stderr[:200]!r})"


for make, *sizes in CASES:
    for size in sizes:
        print(make.__name__, size, *(outcome(make(size), *target) for target in TARGETS.values()), flush=True)
