"""Prints the error for each case in a test. A case is a line such as

    CASE: pixel i32 @IAdd(i32 i32); add 4469; mode 17 1 1 0

with a stage, a call in the notation of the seeds, and any decorations, modes, capabilities or extensions.
"""

import re
import sys
from pathlib import Path

from program import Program, Statement, Writer, parse
from run import Compiler


def metadata(word):
    return f"i32 {word}" if word.isdigit() else f'!"{word}"' if word.isalpha() else word.replace("=", " ")


def program_of(case):
    head, *rest = case.split("; ")
    stage, call = head.split(" ", 1)
    stage, _, triple = stage.partition(":")
    triple = triple or ("spirv64v1.6-unknown-unknown" if stage == "kernel" else f"spirv1.6-vulkan1.3-{stage}")
    program = Program(parse(call), stage, triple)
    for site, first, *operands in map(str.split, rest):
        if site == "capability":
            program.capabilities += (first,)
        elif site == "extension":
            program.extensions += (first,)
        else:
            program.statements += (Statement(site, int(first), tuple(map(metadata, operands))),)
    return program


if __name__ == "__main__":
    compiler = Compiler("unit-compile-stream", ["all", "-SPV_KHR_untyped_pointers", "-SPV_INTEL_bfloat16_arithmetic"])
    for case in re.findall(r"^CASE: (.*)", Path(sys.argv[1]).read_text(), re.MULTILINE):
        program = program_of(case)
        verdict, output = compiler.compile(program, Writer(program).text())
        print(output.decode().splitlines()[0] if verdict == "refused" else f"{verdict}: {case}")
