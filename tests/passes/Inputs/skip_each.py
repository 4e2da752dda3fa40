"""Leaves out each pass in turn, on each test input that the pass changes.

A required pass must be missed by a named promise. Without an optional one, the module is still valid, or is refused
with an ordinary error. Nothing may crash, and no invalid module may come with exit code 0.
"""

import re
import subprocess
from collections import Counter, defaultdict

from corpus import TESTS, Module, modules

# Why a module can do without each of these. The pass's own test shows that it does its work.
OPTIONAL = {
    "it changes nothing, but refuses bad input, which tests/mutation gives it": "check-spirv",
    "it only obeys an option": """apply-contraction-mode promote-allocas-on-request outline-intrinsics
        use-old-intrinsic-names add-clspv-reflection optimize optimize-builtins""",
    "it only makes the code smaller, faster or less demanding": """evaluate-constructors lower-loop-controls
        choose-stated-flags promote-allocas simplify remove-dead-code relax-conversions narrow-lane-indices
        recover-extensions narrow-integers fuse-products restore-intrinsics remove-leftovers""",
    "it keeps the program's meaning, which only a run can show, and tests on drivers do": """confine-poison
        initialize-local-memory restrict-contraction set-float-defaults keep-stage-outputs preserve-special-values
        guard-integer-domains guard-float-domains lower-helper-invocations request-rounding state-float-freedom
        settle-divergent-indices mark-volatile-accesses raise-accuracy""",
    "it gives drivers what they expect beyond validity": """declare-source assume-source rename-builtin-namesakes
        adapt-host-arguments adapt-to-amd-runtime describe-module separate-kernels describe-kernels
        widen-vector-results""",
    "it makes more input compile, and without it that input is refused": """lower-extensions recover-handles
        construct-at-first-launch divide-long-arrays resolve-address-spaces select-extension-instructions
        bind-constant-buffers call-constructors lower-static-objects derive-inputs unwrap-texture-operands
        expose-generic-pointers resolve-generic-pointers
        raise-debug-info raise-extensions lower-variadic-functions adapt-calls number-functions
        break-circular-initializers widen-stage-variables emulate-integers lower-runtime-calls
        adopt-kernels recover-kernel-handles size-local-arguments
        lower-group-functions lower-printf-calls bind-program-buffers evaluate-kernel-constructors
        shorten-fatal-paths share-callees""",
}
IS_OPTIONAL = set(" ".join(OPTIONAL.values()).split())
IDLE = {"expand-operations:2"}  # it has a promise, but no input gives it work
MOST_VALIDATED = 8  # for each optional pass, as validation is slow
VALIDATORS = {
    "opencl": ["spirv-val", "-"],
    "vulkan": ["spirv-val", "--target-env", "vulkan1.3", "-"],
    "reverse": ["llvm-as-14", "--disable-output"],
}


def is_valid(module: Module, output: bytes) -> bool:
    return not subprocess.run(VALIDATORS[module.pipeline], input=output, capture_output=True, check=False).returncode


def outcome(module: Module, name: str, expected: bytes) -> str:
    done = module.run(f"--passes=-{name}")
    if promise := re.search(rb"the promise ('.*') is broken", done.stderr):
        return f"breaks {promise[1].decode()}"
    if done.returncode:
        return "refused" if done.returncode == 1 and b"internal error" not in done.stderr else "FAULT: a crash"
    if done.stdout == expected:
        return "same"
    return "valid" if is_valid(module, done.stdout) or not is_valid(module, expected) else "FAULT: an invalid module"


def main() -> None:
    outcomes: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for module in modules():
        before, expected = module.run("--passes=none").stdout, module.run().stdout
        for name, after in module.stages():
            seen = outcomes[module.pipeline, name]
            if after != before and (seen["valid"] < MOST_VALIDATED or name not in IS_OPTIONAL):
                result = outcome(module, name, expected)
                seen[result] += 1
                if result.startswith("FAULT"):
                    print(f"{result} from {module.name} without {name}")
            before = after
    for (pipeline, name), seen in outcomes.items():
        function = name.partition(":")[0]
        is_optional = function in IS_OPTIONAL or (name in IDLE and not seen)
        promises = sorted(result for result in seen if result.startswith("breaks"))
        verdict = ", ".join(promises) or ("optional" if is_optional else "FAULT: breaks no promise")
        print(f"{pipeline} {name}: {verdict}")
        if not (TESTS / f"passes/{function}.ll").exists():
            print(f"FAULT: {function} has no test of its own")


main()
