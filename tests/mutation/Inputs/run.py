"""Compiles mutants of `__spirv_*` calls and `spirv.*` metadata. Fails if llspv crashes on one, accepts one that
spirv-val rejects, refuses a seed, or accepts too few."""

import argparse
import ctypes
import random
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

from mutate import Grammar, Mutator
from program import Program, Writer

LEAST_ACCEPTED = 0.2


class Diagnostic(ctypes.Structure):
    _fields_ = (("position", ctypes.c_size_t * 3), ("error", ctypes.c_char_p))


class Validator:
    """The library behind spirv-val, which spares a process for each module."""

    def __init__(self, tools):
        self.library = ctypes.CDLL(str(tools / "spirv/lib/libSPIRV-Tools-shared.so"))
        self.library.spvContextCreate.restype = ctypes.c_void_p
        self.contexts = {}

    def complaint(self, triple, module):
        name = found[0] if (found := re.search(r"vulkan1\.\d", triple)) else "spv1.6"
        if name not in self.contexts:
            environment = ctypes.c_int()
            self.library.spvParseTargetEnv(name.encode(), ctypes.byref(environment))
            self.contexts[name] = ctypes.c_void_p(self.library.spvContextCreate(environment))
        diagnostic, size = ctypes.POINTER(Diagnostic)(), ctypes.c_size_t(len(module) // 4)
        if self.library.spvValidateBinary(self.contexts[name], module, size, ctypes.byref(diagnostic)) == 0:
            return None
        return diagnostic.contents.error.decode(errors="replace") if diagnostic else "invalid"


class Compiler:
    def __init__(self, command, extensions):
        self.command, self.process = command, None
        self.extensions = ",".join(name for name in extensions if name != "SPV_KHR_untyped_pointers")

    def compile(self, program, text):
        """Gives a verdict (accepted, refused or crashed), and the module or the error."""
        pipe = subprocess.PIPE
        self.process = self.process or subprocess.Popen([self.command], stdin=pipe, stdout=pipe, stderr=pipe)
        extensions = self.extensions + ",SPV_KHR_untyped_pointers" * program.has_untyped_pointers
        self.process.stdin.write(f"{program.triple} {extensions} {len(text)}\n{text}".encode())
        self.process.stdin.flush()
        if answer := self.process.stdout.readline().split():
            return "accepted" if answer[0] == b"0" else "refused", self.process.stdout.read(int(answer[1]))
        error, self.process = self.process.communicate()[1], None
        return "crashed", error


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target", choices=("kernel", "shader"))
    parser.add_argument("--tools", type=Path, required=True, help="where install-test-tools put them")
    parser.add_argument("--output", type=Path, required=True, help="a folder for the mutants that fail")
    parser.add_argument("--compiler", default="unit-compile-stream")
    parser.add_argument("--first", type=int, default=0, help="each mutant follows from its number")
    parser.add_argument("--count", type=int, default=500)
    return parser.parse_args()


def main():
    arguments = parse_arguments()
    arguments.output.mkdir(parents=True, exist_ok=True)
    grammar = Grammar(arguments.tools / "spirv/include/spirv/unified1")
    mutator = Mutator(grammar, arguments.target, random.Random())
    compiler, validator = Compiler(arguments.compiler, grammar.extensions), Validator(arguments.tools)

    def judge(name, program, may_be_refused):
        text = Writer(program).text()
        verdict, output = compiler.compile(program, text)
        if verdict == "accepted":  # if the validator crashes, it takes this script with it
            (arguments.output / "last.ll").write_text(text)
        why = validator.complaint(program.triple, output) if verdict == "accepted" else output.decode(errors="replace")
        if verdict == "accepted" and why:
            verdict = "invalid"
        if verdict in ("invalid", "crashed") or (verdict == "refused" and not may_be_refused):
            path = arguments.output / f"{name}.ll"
            path.write_text(text)
            print(f"{verdict} {path} ({program.call.callee}):", " ".join(why.split()), flush=True)
        return verdict

    seeds = Counter(
        judge(f"seed-{number}", Program(call, stage, mutator.triple(stage, is_newest=True)), False)
        for number, (stage, call) in enumerate(mutator.seeds)
    )
    verdicts = Counter()
    for number in range(arguments.first, arguments.first + arguments.count):
        mutator.rng.seed(number)
        verdicts[judge(number, mutator.mutant(), True)] += 1
    print(
        f"{arguments.target}: {seeds['accepted']} of {seeds.total()} seeds accepted; of {arguments.count} mutants,",
        end=" ",
    )
    print(", ".join(f"{verdicts[name]} {name}" for name in ("accepted", "refused", "invalid", "crashed")))
    is_sound = verdicts["invalid"] + verdicts["crashed"] == 0 and seeds["accepted"] == seeds.total()
    sys.exit(not (is_sound and verdicts["accepted"] >= LEAST_ACCEPTED * arguments.count))


if __name__ == "__main__":
    main()
