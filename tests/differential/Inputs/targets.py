"""Wraps programs as OpenCL kernels, as Vulkan shaders, or for the host, and says how to launch them."""

from __future__ import annotations

import random
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import resources
from builder import HOST_MARK, Dialect
from program import INVOCATIONS, WORDS, Program

LAYOUT = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64"
BUFFER = 'target("spirv.VulkanBuffer", [0 x i32], 12, 1)'
BINDING = f"{BUFFER} @llvm.spv.resource.handlefrombinding.tspirv.VulkanBuffer_a0i32_12_1t"
ELEMENT = "ptr addrspace(11) @llvm.spv.resource.getpointer.p11.tspirv.VulkanBuffer_a0i32_12_1t"


@dataclass(frozen=True)
class Target:
    name: str
    runner: str
    dialect: Dialect
    head: str
    signature: str  # with {} for the name
    prologue: str
    launch: str  # with {} for the name and the buffer's words
    validator_flags: tuple[str, ...] = ()
    compiler_flags: tuple[str, ...] = ()
    asks_device: bool = False  # for its features, and compiles for those
    may_lack: tuple[str, ...] = ()  # capabilities, of which each module avoids a random choice

    def flags(self, module: int) -> list[str]:
        if not self.may_lack:
            return list(self.compiler_flags)
        rng = random.Random(module)
        avoided = ",".join(name for name in self.may_lack if rng.random() < 0.5)
        # These promise narrow storage even without the type.
        extensions = rng.choice([[], ["--ext=+SPV_KHR_8bit_storage,+SPV_KHR_16bit_storage"]])
        return [*self.compiler_flags, f"--avoid-capability={avoided}", *extensions]


OPENCL = Target(
    "opencl",
    "run-opencl",
    Dialect(buffer_space=1, constant_space=2),
    f"""\
target datalayout = "{LAYOUT}-G1"
target triple = "spirv64-unknown-unknown"
declare spir_func i64 @_Z13get_global_idj(i32)""",
    "spir_kernel void @{}(ptr addrspace(1) %buffer)",
    f"""\
  %wide = call spir_func i64 @_Z13get_global_idj(i32 0)
  %id = trunc i64 %wide to i32
  %part = getelementptr [{WORDS} x i32], ptr addrspace(1) %buffer, i32 %id""",
    f"kernel={{}} global={INVOCATIONS} local={INVOCATIONS} inout:x32:{{}}",
)


def with_32_bits(kernels: Target, name: str) -> Target:
    return replace(
        kernels,
        name=name,
        head=kernels.head.replace("spirv64", "spirv32").replace('"e-', '"e-p:32:32-').replace("i64 @", "i32 @"),
        prologue=kernels.prologue.replace("trunc i64", "bitcast i32").replace("i64 @", "i32 @"),
    )


EMBEDDED = replace(
    with_32_bits(OPENCL, "embedded"),
    dialect=replace(OPENCL.dialect, has_wide_atomics=False, stores_pointers=False),
    compiler_flags=("--avoid-capability=Int64",),
)

VULKAN = Target(
    "vulkan",
    "run-vulkan",
    Dialect(buffer_space=11, constant_space=10, has_descriptors=True),
    f"""\
target datalayout = "{LAYOUT}-G10"
target triple = "spirv1.6-unknown-vulkan1.3-compute"
{resources.DEVICE_HEAD}
@name = private constant [2 x i8] c"b\\00"
declare i32 @llvm.spv.thread.id.i32(i32)
declare {BINDING}(i32, i32, i32, i32, ptr)
declare {ELEMENT}({BUFFER}, i32)""",
    f'void @{{}}() "hlsl.shader"="compute" "hlsl.numthreads"="{INVOCATIONS},1,1"',
    f"""\
  %id = call i32 @llvm.spv.thread.id.i32(i32 0)
  %buffer = call {BINDING}(i32 0, i32 0, i32 1, i32 0, ptr @name)
  %first = mul i32 %id, {WORDS}
  %part = call {ELEMENT}({BUFFER} %buffer, i32 %first)""",
    "entry={} 0=inout:x32:{}",
    ("--target-env", "vulkan1.3", "--scalar-block-layout"),
)

EMULATED = replace(
    VULKAN,
    name="emulated",
    dialect=replace(VULKAN.dialect, has_wide_atomics=False),
    may_lack=(
        *("Int8", "Int16", "Int64", "Float16", "Float64", "RoundingModeRTE"),
        *("StorageBuffer8BitAccess", "UniformAndStorageBuffer8BitAccess", "StoragePushConstant8"),
        *("StorageBuffer16BitAccess", "UniformAndStorageBuffer16BitAccess", "StoragePushConstant16"),
    ),
)

# Kernels on Vulkan, in each way of addressing. The specialisation constant 0 is the workgroup's width.
BUFFERS = replace(
    OPENCL,
    name="buffers",
    runner=VULKAN.runner,
    dialect=replace(OPENCL.dialect, has_arguments=True, has_generic_pointers=True),
    signature="spir_kernel void @{}(ptr addrspace(1) %buffer, ptr addrspace(2) %table, "
    f"ptr byval([{len(resources.PUSHED)} x i32]) align 4 %pushed)",
    launch=f"entry={{}} spec=0:u32:{INVOCATIONS} 0=inout:x32:{{}} 1=in:{resources.TABLE_DATA} "
    f"push={resources.PUSHED_DATA}",
    validator_flags=("--target-env", "vulkan1.3"),
    compiler_flags=("--target=spirv1.6-vulkan1.3-compute",),
)
ADDRESSES = replace(
    BUFFERS,
    name="addresses",
    launch=re.sub(r" \d=", " address=", BUFFERS.launch),
    compiler_flags=(*BUFFERS.compiler_flags, "--device-addresses"),
)
KERNELS_ON_VULKAN = (BUFFERS, ADDRESSES, with_32_bits(BUFFERS, "buffers32"))


def on_swiftshader(target: Target, name: str) -> Target:
    dialect = replace(target.dialect, has_wide_atomics=False, is_swiftshader=True)
    return replace(target, name=name, dialect=dialect, asks_device=True)


SWIFTSHADER = (
    on_swiftshader(VULKAN, "swiftshader"),
    *(on_swiftshader(target, f"swiftshader-{target.name}") for target in KERNELS_ON_VULKAN),
)
TARGETS = {target.name: target for target in (OPENCL, EMBEDDED, VULKAN, EMULATED, *KERNELS_ON_VULKAN, *SWIFTSHADER)}


def _module(head: str, programs: Sequence[Program], signature: Callable[[str], str], prologue: str) -> str:
    lines = [head, *sorted(set().union(*(p.declarations for p in programs)))]
    for p in programs:
        lines += [*p.definitions, f"define {signature(p.name)} {{", "entry:", *p.allocas, prologue, *p.body]
        lines += ["  ret void", "}"]
    return "\n".join(lines) + "\n"


def device_module(target: Target, programs: Sequence[Program]) -> str:
    return _module(target.head, programs, target.signature.format, target.prologue)


def launches(target: Target, programs: Sequence[Program]) -> str:
    lines = []
    for p in programs:
        start = target.launch.format(p.name, ",".join(f"{word:x}" for word in p.buffer))
        lines.append(" ".join(["; LAUNCH:", start, *sorted(p.launch_words)]) + "\n")
    return "".join(lines)


def host_module(dialect: Dialect, programs: Sequence[Program]) -> str:
    """It prints what the runners do. The host ignores address spaces."""
    pointer = f"ptr addrspace({dialect.buffer_space})"
    count = INVOCATIONS * WORDS
    head = [
        f"""\
target triple = "x86_64-unknown-linux-gnu"
declare i32 @printf(ptr, ...)
declare i32 @_setjmp(ptr) returns_twice
declare void @longjmp(ptr, i32) noreturn
{resources.HOST_HEAD}
@after.invocation = global [64 x i64] zeroinitializer, align 16
define void @stop() noinline {{
  call void @longjmp(ptr @after.invocation, i32 1)
  unreachable
}}
define void @invoke(ptr %program, {pointer} %buffer, i32 %id) noinline optnone {{
  %jumped = call i32 @_setjmp(ptr @after.invocation) returns_twice
  %stopped = icmp ne i32 %jumped, 0
  br i1 %stopped, label %done, label %start
start:
  call void %program({pointer} %buffer, i32 %id)
  br label %done
done:
  ret void
}}
; Older C runtimes lack these two. The second first rounds to an odd float, so that rounding twice does no harm.
define bfloat @__truncsfbf2(float %x) noinline optnone {{
  %bits = bitcast float %x to i32
  %high = lshr i32 %bits, 16
  %odd = and i32 %high, 1
  %bias = add i32 %odd, 32767
  %rounded = add i32 %bits, %bias
  %nan = fcmp uno float %x, %x
  %chosen = select i1 %nan, i32 -1, i32 %rounded
  %top = lshr i32 %chosen, 16
  %narrow = trunc i32 %top to i16
  %result = bitcast i16 %narrow to bfloat
  ret bfloat %result
}}
define bfloat @__truncdfbf2(double %x) noinline optnone {{
  %bits = bitcast double %x to i64
  %low = and i64 %bits, 536870911
  %high = xor i64 %bits, %low
  %inexact = icmp ne i64 %low, 0
  %last = select i1 %inexact, i64 536870912, i64 0
  %odd = or i64 %high, %last
  %exact = bitcast i64 %odd to double
  %single = fptrunc double %exact to float
  %result = call bfloat @__truncsfbf2(float %single)
  ret bfloat %result
}}
@label = constant [9 x i8] c"\\0Ap%d[0]:\\00"
@word = constant [6 x i8] c" %08x\\00"
define void @run(i32 %seed, ptr %program, {pointer} %buffer) {{
entry:
  call i32 (ptr, ...) @printf(ptr @label, i32 %seed)
  br label %invoke
invoke:
  %id = phi i32 [0, %entry], [%next.id, %invoke]
  call void @invoke(ptr %program, {pointer} %buffer, i32 %id)
  %next.id = add i32 %id, 1
  %more.ids = icmp ult i32 %next.id, {INVOCATIONS}
  br i1 %more.ids, label %invoke, label %print
print:
  %i = phi i32 [0, %invoke], [%next, %print]
  %place = getelementptr i32, {pointer} %buffer, i32 %i
  %value = load i32, {pointer} %place
  call i32 (ptr, ...) @printf(ptr @word, i32 %value)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, {count}
  br i1 %more, label %print, label %done
done:
  ret void
}}"""
    ]
    for p in programs:
        words = ", ".join(f"i32 {word}" for word in p.buffer)
        head.append(f"@{p.name}.buffer = addrspace({dialect.buffer_space}) global [{count} x i32] [{words}], align 16")
    head.append("define i32 @main() {")
    head += [f"  call void @run(i32 {p.name[1:]}, ptr @{p.name}, {pointer} @{p.name}.buffer)" for p in programs]
    head.append("  ret i32 0\n}")
    prologue = f"  %part = getelementptr [{WORDS} x i32], {pointer} %buffer, i32 %id"
    if dialect.has_arguments:
        prologue = f"{resources.HOST_ARGUMENTS}\n{prologue}"
    text = _module("\n".join(head), programs, lambda name: f"void @{name}({pointer} %buffer, i32 %id)", prologue)
    return re.sub(f"(?m)^.*{HOST_MARK}", "  ", text.replace("spir_func ", ""))
