"""Takes every overload in clang's opencl-c.h to SPIR-V and back.

    every_overload.py calls CLANG OUT.ll SAMPLE.ll   writes a function that calls each overload, and a sample of those
    every_overload.py compare OUT.ll BACK.ll         checks what those functions call after the round trip

Each must call the same mangled name, or overloads that EQUIVALENTS allows. docs/reverse.md gives the reasons.
"""

from __future__ import annotations

import re
import subprocess
import sys
from pathlib import Path

FLAGS = ["-x", "cl", "-target", "spirv64", "-cl-std=CL3.0", "-cl-no-stdinc", "-Xclang", "-cl-ext=+all", "-w"]
# Vendors' functions that SPIR-V has no instruction for stay imports; so does one deprecated alias.
IMPORTED = re.compile(r"amd_|intel_sub_group_ime_")
# What may come back though the header lacks it. It declares block writes to read-only images only with "_ui".
UNLISTED = re.compile(r"__spirv_|intel_convert_as_bfloat16|block_write\d*ocl_image2d_ro")

# spirv-val knows neither the types of motion estimation nor cl_khr_mipmap_image_writes.
UNVALIDATED = re.compile(r"_avc_|write_image.*, i32 noundef %2,")

# (the function, what it may come back as). The second may use the first's groups, and "" allows plain instructions.
EQUIVALENTS = [
    # An integer that does not saturate has the same bits with either sign.
    (r"convert_u([a-z]+\d*)(_rt.)?", r"convert_u?\1(_rt.)?|"),
    (r"convert_(\w+?)(_sat)?(_rt.)?", r"convert_\1(_sat)?(_rt.)?|"),
    (r"(vload|vstore)a_half(_rt.)?", r"\1_half\2"),
    (r"is(equal|notequal|greater|greaterequal|less|lessequal|lessgreater)|any|all|dot", r"\0|"),
    (r"dot_(acc_sat_)?4x8packed_us_int", r"dot_\14x8packed_su_int"),
    (r"bit_reverse|bitfield_\w+|atomic_init", r""),
    (r"async_work_group_copy", r"async_work_group_strided_copy"),
    (r"barrier", r"work_group_barrier"),
    (r"(read_|write_)?mem_fence", r"atomic_work_item_fence"),
    (r"atom(ic)?_(add|sub|min|max|and|or|xor)", r"atomic_fetch_\2_explicit"),
    (r"atom(ic)?_inc", r"atomic_fetch_add_explicit"),
    (r"atom(ic)?_dec", r"atomic_fetch_sub_explicit"),
    (r"atom(ic)?_xchg", r"atomic_exchange_explicit"),
    (r"atom(ic)?_cmpxchg|atomic_compare_exchange_\w+", r"atomic_compare_exchange_strong_explicit"),
    (r"atomic_fetch_sub(_explicit)?", r"atomic_fetch_(sub|add)_explicit"),
    (r"(atomic_\w+)", r"\1(_explicit)?"),
    (r"get_image_(width|height|depth|dim|array_size)", r"get_image_(width|dim|array_size)"),
    (r"intel_(sub_group_(broadcast|reduce_\w+|scan_\w+))", r"\1"),
    (r"(intel_sub_group_block_(read|write))_ui(\d*)", r"\1\3"),
    (r"intel_sub_group_block_prefetch_\w+", r"__spirv_SubgroupBlockPrefetchINTEL"),
    (r"intel_sub_group_avc_(ime|ref|sic)_(\w+)", r"intel_sub_group_avc_(mce_\2|\1_\2|\w+_convert_to_\w+)"),
    # SPIR-V forgets signs that do not matter, and scalars are splatted, so the parameters' types may change.
    (r"\w+", r"\0"),
]


def stem(mangled: str) -> str:
    match = re.match(r"_Z(\d+)", mangled)
    return mangled[match.end() : match.end() + int(match[1])] if match else mangled


def write_calls(clang: str, out: Path, sample: Path) -> None:
    def run(arguments: list[str], source: str) -> str:
        command = [clang, *FLAGS, *arguments, "-o", "-", "-"]
        return subprocess.run(command, input=source, stdout=subprocess.PIPE, text=True, check=True).stdout

    header = run(["-E", "-P"], "#include <opencl-c.h>\n")
    # As definitions, the prototypes show their mangled names and IR types.
    header = re.sub(r"#pragma.*: (disable|begin|end)", "", header)
    header = re.sub(r"(?m)^u?intptr_t .*atomic_fetch_m.*", "", header)  # these repeat those of long
    header = re.sub(r"(overloadable[^;{}]*\));", r"\1 {}", header)
    module = run(["-S", "-emit-llvm", "-O0", "-Xclang", "-disable-llvm-passes"], header)
    preamble = re.findall(r"(?m)^(?:target .*|%.* = type .*)", module)
    tests: dict[str, list[str]] = {}
    for result, name, parameters in re.findall(r"(?m)^define (.*?) @(_Z\w+)\((.*)\) #", module):
        arguments = re.sub(r"%\d+$", "4", parameters) if "clustered" in name else parameters  # a size is constant
        call = f"call {result} @{name}({arguments})"
        result_type = re.sub(r"\b(spir_func|signext|zeroext|noundef) ", "", result)
        body = f"{call}\n  ret void" if result_type == "void" else f"%result = {call}\n  ret {result_type} %result"
        signature = f"{name}({parameters})"
        test = f"declare {result} @{signature}\ndefine {result} @test{signature} {{\n  {body}\n}}"
        tests.setdefault(stem(name), []).append(test)
    out.write_text("\n".join(preamble + [test for group in tests.values() for test in group]))
    # spirv-val takes time quadratic in the number of functions.
    some = [test for group in tests.values() for test in group[::-7] if not UNVALIDATED.search(test)]
    sample.write_text("\n".join(preamble + some))


def callees(path: Path) -> dict[str, list[str]]:
    bodies = re.findall(r"(?ms)^define [^@]*@test(\w+)\((.*?)^}", path.read_text())
    return {name: re.findall(r"call [^@\n]*@(_Z[\w.]+)", body) for name, body in bodies}


def fault(name: str, calls: list[str], known: set[str]) -> str | None:
    if calls == [name]:
        return None
    if IMPORTED.match(stem(name)):
        return "should have stayed an import"
    if unknown := [call for call in calls if call not in known and not UNLISTED.search(call)]:
        return f"came back as {unknown[0]}, which is no overload"
    # An atomic's order may have come to name both kinds of memory, which takes fences to say.
    if "U7_Atomic" in name:
        calls = [call for call in calls if stem(call) != "atomic_work_item_fence"]
    match, allowed = next(
        (m, allowed) for function, allowed in EQUIVALENTS if (m := re.fullmatch(function, stem(name)))
    )
    pattern = re.sub(r"\\(\d)", lambda group: match[int(group[1])] or "", allowed)
    return None if all(re.fullmatch(pattern, stem(call)) for call in calls or [""]) else f"came back as {calls}"


def compare(before: Path, after: Path) -> None:
    known = set(callees(before))
    returned = callees(after)
    faults = [f"{name} {found}" for name in sorted(known) if (found := fault(name, returned[name], known))]
    same = sum(returned[name] == [name] for name in known)
    print(*faults, f"{len(known)} overloads, {same} unchanged, {len(faults)} faults", sep="\n")


if __name__ == "__main__":
    if sys.argv[1] == "calls":
        write_calls(sys.argv[2], Path(sys.argv[3]), Path(sys.argv[4]))
    else:
        compare(Path(sys.argv[2]), Path(sys.argv[3]))
