"""lit's settings: where the tools are, and which tests need one that is absent."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import lit.formats

config, lit_config = globals()["config"], globals()["lit_config"]
source = Path(__file__).parent
build, tools, llvm = (Path(lit_config.params[name]) for name in ("build", "tools", "llvm"))

config.name = "llspv"
config.test_format = lit.formats.ShTest(execute_external=False)
config.suffixes = [".ll", ".cl", ".clcpp", ".hlsl", ".spvasm", ".spt", ".test"]
config.excludes = ["Inputs", *([] if "soak" in lit_config.params else ["clients", "gpu", "soak"])]
config.test_source_root = str(source)
config.test_exec_root = str(build / "tests")

programs = build / "tests/bin"
path = [build, build / "compat", programs, tools / "spirv/bin", llvm]
config.environment["PATH"] = os.pathsep.join([*map(str, path), os.environ["PATH"]])
config.environment |= {
    "OCL_ICD_VENDORS": str(tools / "intel/etc/OpenCL/vendors"),
    "VK_DRIVER_FILES": os.pathsep.join(map(str, (tools / "vulkan/share/vulkan/icd.d").glob("lvp_icd*.json"))),
    "VK_LAYER_PATH": str(tools / "vulkan/share/vulkan/explicit_layer.d"),
    "VK_LOADER_LAYERS_DISABLE": "~implicit~",
    "VK_LAYER_CHECK_SHADERS_CACHING": "false",
    "MESA_SHADER_CACHE_DISABLE": "true",
    "LP_NATIVE_VECTOR_WIDTH": "256",  # waves of 8 lanes on any processor
    "PYTHONDONTWRITEBYTECODE": "1",
    # A sanitizer's report must not pass for the refusal that `not` expects.
    "ASAN_OPTIONS": "abort_on_error=1",
    "UBSAN_OPTIONS": "abort_on_error=1",
}


def quoted(path):
    return shlex.quote(str(path))


clang_23 = tools / "clang23/bin/clang-23"
with_layer = f"env LD_LIBRARY_PATH={quoted(tools / 'vulkan/lib')}"
swiftshader = tools / "swiftshader/usr/lib/chromium/vk_swiftshader_icd.json"
config.substitutions += [
    ("%swiftshader", f"env VK_DRIVER_FILES={quoted(swiftshader)}"),
    ("%python", quoted(sys.executable)),
    ("%clang-cl", "clang --target=spir64 -c -emit-llvm -Xclang -finclude-default-header"),
    ("%clang-23", quoted(clang_23)),
    ("%examples", quoted(source.parent / "examples")),
    ("%caps", "unlimited" if "sanitized" in lit_config.params else "capped"),
    ("%root", quoted(source.parent)),
    ("%tools", quoted(tools)),
    *((rf"(?<![\w/.-]){name}(?![\w.-])", f"{with_layer} {name}") for name in ("run-vulkan", "build-pipeline")),
]

has_vulkan = (programs / "run-vulkan").exists() and (tools / "vulkan/lib").exists()
available = {
    "spirv-tools": (tools / "spirv/bin/spirv-val").exists(),
    "opencl": (programs / "run-opencl").exists() and (tools / "intel/etc").exists(),
    "vulkan": has_vulkan,
    "clang-23": clang_23.exists(),
    **{f"llvm-{n}": shutil.which(f"llvm-as-{n}") and shutil.which(f"clang-{n}") for n in (14, 15, 19)},
}
config.available_features |= {name for name, is_there in available.items() if is_there}

# Only a debug build checks what passes promise, and only it can leave one out.
skipping = [build / "llspv", "-", "--target=spirv64", "--passes=-none"]
if subprocess.run(skipping, input=b"; empty", capture_output=True, check=False).returncode == 0:
    config.available_features.add("promises")

if missing := [name for name, is_there in available.items() if not is_there]:
    advice = f"missing: {', '.join(missing)}. With micromamba, mamba or conda on PATH, `make test` installs them."
    if os.environ.get("CI"):
        lit_config.fatal(advice)
    lit_config.warning(advice + " The tests that need them are skipped.")

    # Tests name their tools in their commands, so none has to repeat that in a REQUIRES line.
    uses = {
        "spirv-tools": r"\bspirv-(val|as|dis|link)\b|%tools",
        "opencl": r"\brun-opencl\b",
        "vulkan": r"\b(run-vulkan|build-pipeline)\b",
        "clang-23": r"%clang-23",
    }
    needs_missing = re.compile("|".join(uses.get(name, rf"\w-{name[-2:]}\b") for name in missing))
    for test in source.rglob("*"):
        if test.suffix in config.suffixes and needs_missing.search(test.read_text(errors="replace")):
            lit_config.note(f"skipping {test.relative_to(source)}")
            config.excludes.append(test.name)
