"""Tries each row of the option table on each route, through the flag that sets it.

Where the row says that a route obeys the option, the flag must change the result. Elsewhere llspv must refuse it, and
llvm-spirv, which is not strict, must do so too unless the row calls it harmless.

Usage: every_option.py ROOT, in a folder with module.ll, shader.ll and module.spv.
"""

import re
import subprocess
import sys
from pathlib import Path

ROUTES = {
    "IR_TO_SPIRV": (["module.ll", "--emit=spvasm"], ["module.ll"]),
    "IR_TO_IR": (["module.ll", "--emit=ll"], None),
    "SPIRV_TO_IR": (["module.spv", "--emit=ll"], ["-r", "module.spv"]),
    "SPIRV_TO_SPIRV": (["module.spv", "--emit=spvasm"], ["-to-text", "module.spv"]),
    "SPIRV_TO_REPORT": (["module.spv", "--explain"], ["--spec-const-info", "module.spv"]),
}
SETS = {"NONE": set(), "ANY_ROUTE": set(ROUTES), "WITH_SPIRV": set(ROUTES) - {"IR_TO_IR"}}

# For each option that takes one, a value that makes a difference to the modules.
VALUES = {
    "TARGET": "spirv32",
    "ARCHITECTURE": "spirv32",
    "SPIRV_VERSION": "1.2",
    "MAX_SPIRV_VERSION": "1.2",
    "EXTENSIONS": "-all,+SPV_KHR_fma",
    "AVOID_CAPABILITIES": "Float64",
    "DEVICE_FEATURES": "SPIR-V_1.2",
    "ENTRIES": "absent",
    "DEBUG_INFO": "lines",
    "FP_CONTRACT": "off",
    "OPTIMIZATION_LEVEL": "1",
    "PRINT_AFTER": "all",
    "PASSES": "none",
    "LLVM_VERSION": "14",
    "BUILTIN_NAMES": "SPV-IR",
    "BUILTIN_FORM": "global",
    "SPECIALIZATIONS": "1:i32:9",
    "PUSH_CONSTANT_BYTES": "0",
    "PRINTF_BUFFER_BYTES": "64",
    "KERNEL_VALUES": "uniform",
    "FLUSH_DENORMALS": "32,64",
}
# Where the option shows only on another input, or beside another flag.
FOR_VULKAN = ["module.ll", "--emit=spvasm", "--target=spirv-vulkan1.3"]
SETUPS = {
    "NON_UNIFORM_GROUPS": FOR_VULKAN,
    "PUSH_CONSTANT_BYTES": FOR_VULKAN,
    "KERNEL_VALUES": FOR_VULKAN,
    "CLSPV_REFLECTION": FOR_VULKAN,
    "PRINTF_BUFFER_BYTES": ["printing.ll", *FOR_VULKAN[1:], "--clspv-reflection"],
    "FLUSH_DENORMALS": FOR_VULKAN,
    "DEVICE_ADDRESSES": FOR_VULKAN,
    "FORCE_WORD_ACCESS": ["shader.ll", "--emit=spvasm"],
    "UNKNOWN_INTRINSICS": ["unknown.ll", "--emit=spvasm"],
    "EXTRA_DEBUG_EXPRESSIONS": ["module.ll", "--emit=spvasm", "-g"],
}
# These choose the route, or follow from the command's name.
NOT_TRIED = {"INPUT", "OUTPUT", "PROFILE", "STRICT"}
# Only clspv has flags for these, and its tests try them.
NOT_TRIED |= {"AVOID_EXTENDED_PRODUCTS", "SWAP_BGRA_TEXEL_BUFFERS"}
# The way back always reads the strings, if the module has them.
ALWAYS_MET = {("ARGUMENT_TYPE_STRINGS", "SPIRV_TO_IR")}


def routes_in(expression):
    return set().union(*(SETS.get(word, {word}) for word in expression.split(" | ")))


def run(tool, arguments):
    done = subprocess.run([tool, *arguments, "-o", "-"], capture_output=True, check=False)
    return done.returncode, done.stdout, done.stderr


def spelling(flags, option, command):
    """The last of the command's flags that sets the option, with its value; or None."""
    for commands, name, value, _ in reversed([flag for flag in flags if flag[3] == option]):
        if (commands == "ALL" or command in commands) and (value.startswith("=") or option not in VALUES):
            return f"--{name}={VALUES[option]}" if value.startswith("=") else f"--{name}"
    return None


def judge(tool, arguments, flag, expected):
    code, output, errors = run(tool, [*arguments, flag])
    if b"does nothing" in errors:
        found = "refused" if code == 1 else "warned of"
    else:
        found = "without effect" if (code, output, errors) == run(tool, arguments) else "obeyed"
    if found != expected:
        print(f"{tool} {' '.join(arguments)} {flag}: {found}, but should be {expected}")


def field(row, name):
    found = re.search(rf'\.{name} = "?([^",)]*)', row)
    return found[1] if found else "NONE"


def main():
    root = Path(sys.argv[1])
    flags = re.findall(
        r'^FLAG\(([^,]+), "(.*?)", "(.*?)", .*", \w+\((\w+)\)', (root / "src/cli/flag.def").read_text(), re.M
    )
    table = (root / "src/base/option.def").read_text()
    rows = [
        (option, field(row, "obeyed"), field(row, "refused"), field(row, "neutral"))
        for option, row in re.findall(r"^[A-Z]+\((\w+),(.*?\))$", table, re.M | re.S)
    ]
    public = re.findall(r"LLSPV_OPTION_(\w+) = ", (root / "include/llspv.h").read_text())
    if sorted(public) != sorted(row[0] for row in rows):
        print("the table and the header list different options")
    for option, obeyed, refused, neutral in rows:
        if option in NOT_TRIED:
            continue
        native, translator = spelling(flags, option, "NATIVE"), spelling(flags, option, "LLVM_SPIRV")
        for route, (arguments, translator_arguments) in ROUTES.items():
            if route not in routes_in(obeyed):
                if native:
                    judge(
                        "llspv",
                        arguments,
                        native,
                        "without effect" if neutral == "on" and "=" not in native else "refused",
                    )
                if translator and translator_arguments:
                    expected = "refused" if route in routes_in(refused) else "without effect"
                    judge("llvm-spirv", translator_arguments, translator, expected)
            elif native:
                expected = "without effect" if (option, route) in ALWAYS_MET else "obeyed"
                judge("llspv", SETUPS.get(option, arguments), native, expected)
            else:
                judge("llvm-spirv", translator_arguments, translator, "obeyed")
    print(f"tried {len(rows)} options")


main()
