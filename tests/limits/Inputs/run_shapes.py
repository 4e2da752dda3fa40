"""Runs shapes of bench/shapes.py on Vulkan, and compares their results with those of LLVM's interpreter.

    run_shapes.py --runner=COMMAND [--forms=FORM,...] [--only-validate] NAME=SIZE...

The forms are a shader, and a kernel in both ways of addressing. Each must also take at most twice the bytes for each
step that it takes at a third of the size, so its code is not quadratic.
"""

import argparse
import json
import shlex
import subprocess
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[3] / "bench"))
import shapes

INPUTS = [5, 70001, 123456789]
VULKAN = "--target=spirv1.6-vulkan1.3-compute"
FORMS = {"shader": [], "buffers": [VULKAN], "addresses": [VULKAN, "--device-addresses"]}
HOST = """
@format = constant [4 x i8] c"%u\\0a\\00"
declare i32 @printf(ptr, ...)
define i32 @main() {
  %io = alloca i32
  store i32 INPUT, ptr %io
  %shared = addrspacecast ptr %io to ptr addrspace(1)
  call void @kernel(ptr addrspace(1) %shared)
  %result = load i32, ptr %io
  call i32 (ptr, ...) @printf(ptr @format, i32 %result)
  ret i32 0
}
"""


def run(*command, text=None):
    return subprocess.run(command, input=text, stdout=subprocess.PIPE, text=True, check=True).stdout


def expected_results(make, size):
    kernel = shapes.module(make(size, False), False).partition("\n")[2]
    kernel = kernel.replace("spir_kernel void @main", "void @kernel").replace("spir_kernel ", "")
    return [run("lli", "-O0", text=kernel + HOST.replace("INPUT", str(x))).strip() for x in INPUTS]


def compile_shape(make, size, form):
    Path("shape.ll").write_text(shapes.module(make(size, form == "shader"), form == "shader"))
    run("llspv", "shape.ll", *FORMS[form], "-o", "shape.spv")
    return Path("shape.spv").stat().st_size


def variables_word(form):
    """The buffer of a kernel's variables, if it has one."""
    entries = json.loads(run("llspv", "shape.ll", *FORMS[form], "--reflect"))["entry_points"]
    variables = entries[0].get("kernel", {}).get("variables")
    if not variables:
        return ""
    data = bytes.fromhex(variables["initial_bytes"]).ljust(variables["size"], b"\0")
    return f"{variables['set']}.{variables['binding']}=in:u8:{','.join(map(str, data))}"


def results(runner, form):
    buffer, variables = "address" if form == "addresses" else "0", variables_word(form)
    Path("script").write_text("".join(f"LAUNCH: entry=main {buffer}=inout:u32:{x} {variables}\n" for x in INPUTS))
    return [line.split()[-1] for line in run(*shlex.split(runner), "shape.spv", "script=script").splitlines()]


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--runner", required=True)
    parser.add_argument("--only-validate", action="store_true")
    parser.add_argument("--forms", default=",".join(FORMS))
    parser.add_argument("shapes", nargs="+")
    options = parser.parse_args()
    for word in options.shapes:
        name, _, digits = word.partition("=")
        make, size = getattr(shapes, name), int(digits)
        for form in options.forms.split(","):
            small, large = (compile_shape(make, n, form) for n in (size // 3, size))
            if large > 6 * small:
                sys.exit(f"{name}, {form}: {small} bytes grow to {large}")
            if options.only_validate:
                run("spirv-val", "--target-env", "vulkan1.3", "shape.spv")
            elif (found := results(options.runner, form)) != (expected := expected_results(make, size)):
                sys.exit(f"{name}, {form}: {found}, not {expected}")


main()
