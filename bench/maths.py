"""Times the built-in sin, exp, log and pow on lavapipe, beside libclc's."""

import re
import subprocess
from pathlib import Path

import drivers
from setting import Bench, Lines, heading, row

# Each function's name in OpenCL C, and its arguments. %x runs from 0 to 64, and %y from -8 to 8.
CALLS = {
    "sin": ("_Z3sinf", "float %x"),
    "exp": ("_Z3expf", "float %y"),
    "log": ("_Z3logf", "float %x"),
    "pow": ("_Z3powff", "float %x, float %y"),
}
# Debian's last build for SPIR-V, and its newest for any GPU.
LIBCLC = {
    "libclc 15": "libclc-15/usr/lib/clc/spirv64-mesa3d-.spv",
    "libclc 22": "libclc-22/usr/lib/clc/nvptx64--.bc",
}
ROUNDS, TURNS = 1000, 3
BUFFER = 'target("spirv.VulkanBuffer", [0 x i32], 12, 1)'


def pointer(name: str, binding: int, index: str) -> str:
    return f"""\
  %{name}.buffer = call {BUFFER} @llvm.spv.resource.handlefrombinding(i32 0, i32 {binding}, i32 1, i32 0, ptr null)
  %{name} = call ptr addrspace(11) @llvm.spv.resource.getpointer({BUFFER} %{name}.buffer, i32 {index})"""


def shader(callee: str, arguments: str) -> str:
    """Sums the function over scattered arguments, with the buffers of drivers.py."""
    return f"""\
target triple = "spirv1.6-unknown-vulkan1.3-compute"
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="64,1,1" {{
start:
  %id = call i32 @llvm.spv.thread.id.i32(i32 0)
{pointer("result", 1, "%id")}
{pointer("count", 2, "0")}
  %rounds = load i32, ptr addrspace(11) %count
  br label %loop
loop:
  %i = phi i32 [0, %start], [%next, %loop]
  %seed = phi i32 [%id, %start], [%random, %loop]
  %sum = phi float [0.0, %start], [%new_sum, %loop]
  %product = mul i32 %seed, 1664525
  %random = add i32 %product, 1013904223
  %fraction = lshr i32 %random, 9
  %bits = or i32 %fraction, u0x42800000
  %from_64 = bitcast i32 %bits to float
  %x = fsub float %from_64, 64.0
  %quarter = fmul float %x, 0.25
  %y = fsub float 8.0, %quarter
  %value = call float @{callee}({arguments})
  %new_sum = fadd float %sum, %value
  %next = add i32 %i, 1
  %again = icmp ult i32 %i, %rounds
  br i1 %again, label %loop, label %end
end:
  store float %new_sum, ptr addrspace(11) %result
  ret void
}}
"""


def libclc_function(llspv: Path, library: Path, callee: str) -> str:
    """The function and what it reaches, as text that a shader can hold. It gets the driver's own Fma, the fastest."""
    bitcode = library.read_bytes()
    if library.suffix == ".spv":
        bitcode = subprocess.check_output([llspv, library, "--emit=bc", "-o", "-"])
    keep = ["-passes=internalize,globaldce", f"-internalize-public-api-list={callee}"]
    text = subprocess.check_output(["opt-22", "-mtriple=spirv64", *keep, "-S"], input=bitcode).decode()
    text = re.sub(r"^(target |source_filename|!|attributes).*|,? ![\w.]+ !\d+| #\d+|spir_func ", "", text, flags=re.M)
    text = re.sub(r"addrspace\([24]\)", "addrspace(10)", text)
    text = re.sub(r"(@_Z\w+)\.\d+", r"\1", text)
    return re.sub(r"call (?:\w+ )*float @(_Z3fma|llvm\.fma)", r"call afn float @\1", text)


def beside_libclc(bench: Bench) -> Lines:
    yield from heading("Nanoseconds", "llspv", *LIBCLC)
    for name, (callee, arguments) in CALLS.items():
        bodies = [f"declare float @{callee}({arguments})"]
        bodies += [libclc_function(bench.llspv, bench.tools / path, callee) for path in LIBCLC.values()]
        sources = [bench.work / f"{name}-{i}.ll" for i in range(len(bodies))]
        for body, source in zip(bodies, sources, strict=True):
            source.write_text(shader(callee, arguments) + body)
        modules = [(drivers.as_shader, drivers.own_module(bench, source)) for source in sources]
        costs = drivers.measure_on_driver(bench, modules, ROUNDS, TURNS)
        yield row(f"`{name}`", *(f"{cost.run * 1e6 / ROUNDS / drivers.SIZE:.1f}" for cost in costs))
