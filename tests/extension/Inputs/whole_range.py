"""Takes each instruction, decoration, mode and built-in that a kernel may use to SPIR-V, back, and there again.

The grammar says what there is: the core, and each extension that docs/extensions.md names. An instruction is a
`__spirv_*` call, with the types that whole_range.txt gives it, unless plain_forms.ll makes it from LLVM's own forms.
Those that llspv never writes start from other_producers.spvasm.
"""

import argparse
import json
import re
import struct
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[2]
sys.path[:0] = [str(ROOT / "tools"), str(ROOT / "tests/mutation/Inputs")]

from generate_tables import Table  # noqa: E402
from mutate import UNKNOWN_TO_VALIDATOR  # noqa: E402
from program import VOID, Program, Statement, Value, Writer, parse  # noqa: E402
from run import Validator  # noqa: E402

TRIPLE = "spirv64-unknown-unknown"
SHADERS_ONLY = ("Shader", "Matrix")
# For each instruction that annotates: the kind of enumerant that it holds, and in which word.
ANNOTATIONS = {
    "Decorate": ("Decoration", 2),
    "MemberDecorate": ("Decoration", 3),
    "ExecutionMode": ("ExecutionMode", 2),
}


class Grammar:
    def __init__(self, folder):
        core = json.loads((folder / "spirv.core.grammar.json").read_text())
        overlay = json.loads((ROOT / "tools/grammar_overlay.json").read_text())
        self.tables = {kind["kind"]: Table(kind["kind"]) for kind in core["operand_kinds"]} | {"Op": Table("Op")}
        self.add(core["instructions"], {kind["kind"]: kind.get("enumerants", []) for kind in core["operand_kinds"]})
        self.published = {(table.name, value) for table in self.tables.values() for value in table.entries}
        self.add(overlay["instructions"], overlay["enumerants"])
        self.capabilities = {name: entry for entry in self.tables["Capability"].in_order() for name in entry.names}

    def add(self, instructions, enumerants):
        for kind, rows in (enumerants | {"Op": instructions}).items():
            self.tables[kind].add(rows)

    def needs_shader(self, capability):
        implied = self.capabilities[capability].source.get("capabilities", [])
        return capability in SHADERS_ONLY or any(map(self.needs_shader, implied))

    def extensions(self, entry):
        """Those that give a kernel the entry. An empty name stands for the core."""
        own = set(entry.source.get("extensions", [""] * (entry.version < 7)))
        if not (capabilities := entry.source.get("capabilities")):
            return own
        usable = [self.capabilities[name] for name in capabilities if not self.needs_shader(name)]
        given = {name for c in usable for name in c.source.get("extensions", [""])}
        return given if given - {""} else own if usable else set()

    def contents(self, module):
        """The kind and the number of each opcode and annotation in a module."""
        words, at, found = struct.unpack(f"<{len(module) // 4}I", module), 5, set()
        while at < len(words):
            found.add(("Op", opcode := words[at] & 0xFFFF))
            name = re.sub("^Op|Id$|String$", "", self.tables["Op"].entries[opcode].names[0])
            if name in ANNOTATIONS:
                kind, index = ANNOTATIONS[name]
                found.add((kind, words[at + index]))
                if kind == "Decoration" and self.tables[kind].entries[words[at + index]].names[0] == "BuiltIn":
                    found.add(("BuiltIn", words[at + index + 1]))
            at += words[at] >> 16
        return found


class Recipes:
    """The sections of whole_range.txt. A row is a pattern of names, and what to do with them."""

    def __init__(self):
        self.sections, macros = {}, {}
        for line in (HERE / "whole_range.txt").read_text().splitlines():
            line = re.sub(r"\$(\w+)", lambda found: macros[found[1]], line.partition("#")[0].strip())
            if line.startswith("["):
                rows = self.sections[line[1:-1]] = []
            elif " := " in line:
                macros.update([line.split(" := ")])
            elif line:
                rows.append([*line.split(None, 1), ""][:2])

    def find(self, section, name):
        return next((text for pattern, text in self.sections[section] if re.fullmatch(pattern, name)), None)


def literal(grammar, kind):
    entries = grammar.tables[kind].in_order()
    return entries[0].value if entries else {"IdScope": 3, "IdMemorySemantics": 0}.get(kind, 1)


def call_of(grammar, entry, name, recipe):
    result, *given = map(parse, recipe.split(", "))
    kinds = [operand["kind"] for operand in entry.operands]
    operands, used = [], 0
    for operand in entry.operands:
        if operand.get("quantifier"):
            break
        if operand["kind"] == "IdRef":
            operands.append(given[min(used, len(given) - 1)])
            used += 1
        elif not operand["kind"].startswith("IdResult"):
            operands.append(parse(str(literal(grammar, operand["kind"]))))
    takes_more = len(operands) < sum(not kind.startswith("IdResult") for kind in kinds)
    operands += given[max(used, 1) :] if takes_more else []
    return Value(result.type if "IdResultType" in kinds else VOID, None, name, tuple(operands))


def statement_of(grammar, entry, recipe):
    site, *operands = recipe.split(", ")
    kinds = [operand["kind"] for operand in entry.operands]
    made = ['!"text"' if kind == "LiteralString" else f"i32 {literal(grammar, kind)}" for kind in kinds]
    return Statement(site, entry.value, tuple(operands or made))


def program_text(grammar, recipes, kind, entry, name):
    recipe, call, statements = recipes.find(kind, name), parse("void @Nop()"), ()
    if kind == "Op" and name.startswith("OpType"):
        call = parse("{0} @CopyObject({0})".format(recipes.find("types", name) or name.removeprefix("OpType")))
    elif kind == "Op":
        call = parse(recipe) if "@" in recipe.split(",")[0] else call_of(grammar, entry, name[2:], recipe)
    elif kind == "BuiltIn":
        call = parse(f"{recipe} @BuiltIn{name}()")
    else:
        statements = (statement_of(grammar, entry, recipe),)
    return Writer(Program(call, "kernel", TRIPLE, statements=statements)).text()


class FailureError(Exception):
    pass


def translate(data, *flags):
    ran = subprocess.run(["llvm-spirv", *flags, "-", "-o", "-"], input=data, capture_output=True, check=False)
    if ran.returncode:
        raise FailureError(ran.stderr.decode(errors="replace").partition("\n")[0] or f"exit code {ran.returncode}")
    return ran.stdout


def there_and_back(source, extensions):
    """Gives the module, and the one that is made of its IR. The way back to OpenCL C must work too."""
    allowed = "--spirv-ext=" + ",".join(["+all", "-SPV_INTEL_vector_compute", *("+" + name for name in extensions)])
    first = translate(source, allowed)
    translate(first, "-r", "--spirv-target-env=CL2.0")
    return first, translate(translate(first, "-r", "--spirv-target-env=SPV-IR"), allowed)


def plain_forms(grammar):
    """What the first module of each part of plain_forms.ll has, and what the second still has."""
    there, back = set(), set()
    parts = re.split(r"(?m)^;--- ?(.*)\n", (HERE / "plain_forms.ll").read_text().replace("LONG", "x" * 66000))
    for extensions, text in zip(parts[1::2], parts[2::2], strict=True):
        first, second = map(
            grammar.contents, there_and_back(f'target triple = "{TRIPLE}"\n{text}'.encode(), extensions.split())
        )
        there, back = there | first, back | (first & second)
    return there, back


def other_producers(grammar):
    """What other_producers.spvasm has, once it has come back and has compiled again."""
    command = ["spirv-as", "--target-env", "spv1.6", HERE / "other_producers.spvasm", "-o", "-"]
    module = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout
    there_and_back(translate(module, "-r", "--spirv-target-env=SPV-IR"), [])
    return grammar.contents(module)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tools", type=Path, help="where install-test-tools put them")
    parser.add_argument("output", type=Path, help="a folder for the IR of what fails")
    parser.add_argument("--only", help="an extension to try in place of the core and the listed ones")
    arguments = parser.parse_args()
    arguments.output.mkdir(parents=True, exist_ok=True)
    grammar, recipes = Grammar(arguments.tools / "spirv/include/spirv/unified1"), Recipes()
    validator = Validator(arguments.tools)
    listed = {"", *re.findall(r"SPV_\w+", (ROOT / "docs/extensions.md").read_text())}
    listed = {arguments.only} if arguments.only else listed
    (plain_there, plain_back), read = plain_forms(grammar), other_producers(grammar)

    def try_entry(kind, entry, name, extensions):
        key, changes_form = (kind, entry.value), recipes.find("comes back in another form", name) is not None
        if recipes.find("only read", name) is not None:
            there = back = read
        elif recipes.find("plain", name) is not None:
            there, back = plain_there, plain_back
        else:
            text = program_text(grammar, recipes, kind, entry, name)
            try:
                modules = there_and_back(text.encode(), sorted(extensions - {""})[:1])
                is_known = key in grammar.published and not UNKNOWN_TO_VALIDATOR.search(name + text)
                for module in modules if is_known and recipes.find("unknown to spirv-val", name) is None else ():
                    if complaint := validator.complaint(TRIPLE, module):
                        raise FailureError(" ".join(complaint.split()))
            except FailureError:
                (arguments.output / f"{name}.ll").write_text(text)
                raise
            there, back = map(grammar.contents, modules)
        if key not in there or (key not in back and not changes_form):
            raise FailureError("is lost on the way " + ("back" if key in there else "to SPIR-V"))

    tried = failed = 0
    for kind in ("Op", "Decoration", "ExecutionMode", "BuiltIn"):
        for entry in grammar.tables[kind].in_order():
            name, extensions = entry.names[0], grammar.extensions(entry) & listed
            if not extensions or recipes.find("left out", name) is not None:
                continue
            tried += 1
            try:
                try_entry(kind, entry, name, extensions)
            except FailureError as failure:
                failed += 1
                print(f"{name}: {failure}")
    print(f"{tried - failed} of {tried} went there and back")
    sys.exit(failed > 0 or not tried)


if __name__ == "__main__":
    main()
