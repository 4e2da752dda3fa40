#!/usr/bin/env python3
"""Generates src/gen/ from Khronos's SPIR-V grammar, Vulkan's registry and tools/grammar_overlay.json.

The overlay holds what consumers know and Khronos has not published, and corrects the grammar where it contradicts an
extension's text. Its rows are the grammar's, but for operands, which are written as in "IdResult IdRef? IdRef*".
A row for a known number amends it, and adds its name as an alias.
"""

import argparse
import json
import re
import sys
import textwrap
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

Json = dict[str, Any]

ROOT = Path(__file__).resolve().parent.parent
NO_VERSION = 255
NAME_ROW = 112  # C limits the length of a string, so the names are packed in rows

# An extended instruction set's enumerator, the name that imports it, and its grammar.
SETS = [
    ("OpenCL", "OpenCL.std", "opencl.std.100"),
    ("GLSL", "GLSL.std.450", "glsl.std.450"),
    ("OpenCLDebug", "OpenCL.DebugInfo.100", "opencl.debuginfo.100"),
    ("ShaderDebug100", "NonSemantic.Shader.DebugInfo.100", "nonsemantic.shader.debuginfo.100"),
    ("ShaderDebug200", "NonSemantic.Shader.DebugInfo.200", "nonsemantic.shader.debuginfo.100"),
    ("LegacyDebug", "SPIRV.debug", "opencl.debuginfo.100"),
    ("AuxData", "NonSemantic.AuxData", None),
    ("DebugPrintf", "NonSemantic.DebugPrintf", "nonsemantic.debugprintf"),
    ("Clspv", "NonSemantic.ClspvReflection.7", "nonsemantic.clspvreflection"),
]
CATEGORIES = {
    "Id": "KIND_ID",
    "Literal": "KIND_LITERAL",
    "Composite": "KIND_PAIR",
    "ValueEnum": "KIND_ENUM",
    "BitEnum": "KIND_MASK",
}
QUANTIFIERS = {None: 0, "?": 1, "*": 2}
HAS_TYPE, HAS_RESULT, IS_PURE, HAS_NEEDS, HAS_NEEDY_OPERANDS, IN_VULKAN, HAS_ONLY_WORDS = (1 << bit for bit in range(7))
PURE_CLASSES = {"Arithmetic", "Bit", "Composite", "Conversion", "Derivative", "Relational_and_Logical"}
PURE_OPCODES = re.compile(
    r"Op(Undef|SizeOf|Load|\w*AccessChain\w*|\w*ArrayLength\w*|Ptr(Equal|NotEqual|Diff)|GenericPtrMemSemantics"
    r"|SampledImage|Image(?!Write)\w*|BuildNDRange|ExpectKHR|ArithmeticFence\w*)"
)
# Whether a load may go depends on its operands.
IMPURE_OPCODES = re.compile(r"OpLoad|OpImage(Sparse)?Read|OpImage\w+QCOM")


@dataclass
class Entry:
    """An instruction or an enumerant."""

    names: list[str]
    value: int
    source: Json

    @property
    def operands(self) -> list[Json]:
        operands: list[Json] | str = self.source.get("operands", self.source.get("parameters", []))
        if isinstance(operands, str):
            return [{"kind": kind, "quantifier": mark or None} for kind, mark in re.findall(r"(\w+)([?*]?)", operands)]
        return operands

    @property
    def version(self) -> int:
        """The minor version whose core has it, or NO_VERSION."""
        version = self.source.get("version", "None" if "extensions" in self.source else "1.0")
        return NO_VERSION if version == "None" else int(version[2:])

    @property
    def has_needs(self) -> bool:
        return bool(self.version or self.source.get("capabilities") or "lastVersion" in self.source)


@dataclass
class Table:
    """An operand kind, the opcodes, or an extended instruction set."""

    name: str
    category: str = "ValueEnum"
    entries: dict[int, Entry] = field(default_factory=dict)
    bases: list[str] = field(default_factory=list)

    def add(self, rows: list[Json]) -> None:
        for row in rows:
            value = int(str(row.get("opcode", row.get("value"))), 0)
            entry = self.entries.setdefault(value, Entry([], value, {}))
            names = [row.get("opname", row.get("enumerant")), *row.get("aliases", [])]
            entry.names += [name for name in names if name not in entry.names]
            entry.source = entry.source | row

    def in_order(self) -> list[Entry]:
        return [self.entries[value] for value in sorted(self.entries)]


class Grammar:
    def __init__(self, folder: Path, registry: Path) -> None:
        core = json.loads((folder / "spirv.core.grammar.json").read_text())
        overlay = json.loads((ROOT / "tools/grammar_overlay.json").read_text())
        self.notice: list[str] = core["copyright"]
        self.kinds: dict[str, Table] = {}
        self.opcodes = Table("Op")
        self.sets = {name: Table(name) for name, _, _ in SETS}
        self.add(core, self.opcodes)
        for name, _, file in SETS:
            if file:
                self.add(json.loads((folder / f"extinst.{file}.grammar.json").read_text()), self.sets[name])
        self.add(overlay, self.opcodes)
        for name, rows in overlay["enumerants"].items():
            self.kinds[name].add(rows)
        for name, rows in overlay["sets"].items():
            self.sets[name].add(rows)
        # A non-semantic set has only ids, and a later version may add any number of them.
        for name, imported, _ in SETS:
            for entry in self.sets[name].entries.values() if imported.startswith("NonSemantic.") else []:
                entry.source["operands"] = "IdRef*"
        named = {e for t in self.tables() for entry in t.entries.values() for e in entry.source.get("extensions", [])}
        self.extensions = sorted(named | set(overlay["extensions"]))
        self.capabilities = {name: e for e in self.kinds["Capability"].entries.values() for name in e.names}
        vulkan = ElementTree.parse(registry)
        self.in_vulkan = {e.get("name") for tag in ("spirvextension", "spirvcapability") for e in vulkan.iter(tag)}
        # The C names of OpenCL.std follow no rule, so they come from its header.
        header = (folder / "OpenCL.std.h").read_text()
        self.opencl_names = [(name, int(value)) for name, value in re.findall(r"(OpenCLstd_\w+) = (\d+)", header)]

    def add(self, grammar: Json, instructions: Table) -> None:
        instructions.add(grammar["instructions"])
        for kind in grammar.get("operand_kinds", []):
            if kind["kind"] not in self.kinds:
                self.kinds[kind["kind"]] = Table(kind["kind"], kind["category"], bases=kind.get("bases", []))
            rows = kind.get("enumerants", [])
            table = self.kinds[kind["kind"]]
            if instructions is not self.opcodes:  # the debug sets share kinds: the first to define a value wins
                rows = [row for row in rows if int(str(row["value"]), 0) not in table.entries]
            table.add(rows)

    def tables(self) -> list[Table]:
        return [*self.kinds.values(), self.opcodes, *self.sets.values()]

    def banner(self) -> list[str]:
        lines = ["Generated by tools/generate_tables.py from Khronos's SPIR-V grammar. Do not edit.", "", *self.notice]
        return [f"// {line}".rstrip() for line in lines] + ["// clang-format off"]


def c_enum(name: str, members: list[tuple[str, int | str]]) -> list[str]:
    return [f"typedef enum {name} {{", *(f"  {member} = {value}," for member, value in members), f"}} {name};", ""]


def counted_enum(name: str, members: list[str]) -> list[str]:
    return c_enum(name, [(name + member, i) for i, member in enumerate([*members, "Count"])])


def members_of(table: Table, prefix: str) -> list[tuple[str, int | str]]:
    return [(prefix + name, entry.value) for entry in table.in_order() for name in entry.names]


def enums_header(grammar: Grammar) -> list[str]:
    lines = [*grammar.banner(), "#ifndef LLSPV_GEN_SPIRV_ENUMS_H", "#define LLSPV_GEN_SPIRV_ENUMS_H", ""]
    lines += ["enum { SpvMagicNumber = 0x07230203, SpvOpCodeMask = 0xffff, SpvWordCountShift = 16 };", ""]
    lines += c_enum("SpvOp", members_of(grammar.opcodes, "Spv"))
    for kind in grammar.kinds.values():
        prefix = "Spv" + kind.name
        if kind.category == "ValueEnum":
            lines += c_enum(prefix.replace("SpvDebug", "SpvDebugKind"), members_of(kind, prefix))
        elif kind.category == "BitEnum":
            masks: list[tuple[str, int | str]] = [
                (f"{prefix}MaskNone" if name == "None" else f"{prefix}{name}Mask", hex(entry.value))
                for entry in kind.in_order()
                for name in entry.names
            ]
            lines += c_enum(prefix + "Mask", masks)
    lines += counted_enum("SpvKind", list(grammar.kinds))
    lines += counted_enum("SpvExtension", [name.removeprefix("SPV_") for name in grammar.extensions])
    lines += counted_enum("SpvSet", list(grammar.sets))
    lines += c_enum("OpenCLstd", list(grammar.opencl_names))
    lines += c_enum("GLSLstd450", members_of(grammar.sets["GLSL"], "GLSLstd450"))
    debug = {
        m for name, table in grammar.sets.items() if re.search(r"Debug\d*$", name) for m in members_of(table, "Spv")
    }
    lines += ["// The debug sets number their instructions alike."]
    lines += c_enum("SpvDebug", sorted(debug, key=lambda member: (member[1], member[0])))
    lines += c_enum("SpvAuxData", members_of(grammar.sets["AuxData"], "SpvAuxData"))
    lines += c_enum("SpvClspv", members_of(grammar.sets["Clspv"], "SpvClspv"))
    return [*lines, "#endif"]


class Pool:
    """Runs of items, each stored once."""

    def __init__(self) -> None:
        self.items: list[str] = []
        self.starts: dict[tuple[str, ...], int] = {}

    def add(self, run: list[str]) -> int:
        if tuple(run) not in self.starts:
            self.starts[tuple(run)] = len(self.items)
            self.items += run
        return self.starts[tuple(run)]


class Names:
    def __init__(self) -> None:
        self.rows = [""]
        self.offsets: dict[str, int] = {}

    def add(self, name: str) -> int:
        if name not in self.offsets:
            if len(self.rows[-1]) + len(name) + 1 >= NAME_ROW:
                self.rows.append("")
            self.offsets[name] = (len(self.rows) - 1) * NAME_ROW + len(self.rows[-1])
            self.rows[-1] += name + "\0"
        return self.offsets[name]

    def literals(self) -> list[str]:
        return ['"' + re.sub("\0(?=[0-9])", r"\\000", row).replace("\0", r"\0") + '"' for row in self.rows]


def c_array(declaration: str, items: list[str]) -> list[str]:
    text = " ".join(item.replace(" ", "") + "," for item in items)
    body = textwrap.wrap(text, 120, break_long_words=False, break_on_hyphens=False)
    return ["", f"static const {declaration} = {{", *body, "};"]


def braces(*fields: int) -> str:
    return "{" + ",".join(map(str, fields)) + "}"


def flags_of(grammar: Grammar, entry: Entry) -> int:
    kinds = [operand["kind"] for operand in entry.operands]
    name = entry.names[0]
    pure = entry.source.get("class") in PURE_CLASSES or PURE_OPCODES.fullmatch(name)
    needy = any(e.has_needs for kind in kinds for e in grammar.kinds[kind].entries.values())
    return (
        HAS_TYPE * ("IdResultType" in kinds)
        | HAS_RESULT * ("IdResult" in kinds)
        | IS_PURE * bool(pure and "IdResult" in kinds and not IMPURE_OPCODES.fullmatch(name))
        | HAS_NEEDS * entry.has_needs
        | HAS_NEEDY_OPERANDS * needy
        | HAS_ONLY_WORDS * all(kind.startswith("Id") or kind == "LiteralInteger" for kind in kinds)
    )


def first_minor(grammar: Grammar, table: Table, entry: Entry) -> int:
    """0 where the entry is no newer than its capabilities, or than the instructions that take it."""
    if table.name == "Capability" or entry.source.get("extensions"):
        return entry.version
    enabling = [grammar.capabilities[name].version for name in entry.source.get("capabilities", [])]
    return 0 if entry.version == NO_VERSION or (enabling and min(enabling) >= entry.version) else entry.version


def extension_rank(name: str) -> int:
    """Khronos's come first. Altera's come last, since consumers know them by the names that they had at Intel."""
    return {"KHR": 0, "EXT": 1, "ALTERA": 3}.get(name.split("_")[1], 2)


def tables_source(grammar: Grammar) -> list[str]:
    """The rows are those of the structs in src/spirv/grammar.h and grammar.c."""
    names, operands, needs = Names(), Pool(), Pool()
    kind_numbers = {name: i for i, name in enumerate(grammar.kinds)}

    def add_operands(rows: list[Json]) -> int:
        return operands.add([braces(kind_numbers[row["kind"]], QUANTIFIERS[row.get("quantifier")]) for row in rows])

    entries = ["{0}"]  # so that an index of 0 means none
    tables: list[str] = []
    spellings: list[str] = []
    opcode_entries: list[str] = []
    for table in grammar.tables():
        first, spelled = len(entries), []
        for entry in table.in_order():
            if table is grammar.opcodes:
                opcode_entries.append(f"[{entry.value}]={len(entries)}")
            spelled += [(name, len(entries)) for name in entry.names]
            any_capability = [str(grammar.capabilities[name].value) for name in entry.source.get("capabilities", [])]
            preferred = sorted(entry.source.get("extensions", []), key=extension_rank)
            any_extension = [str(grammar.extensions.index(name)) for name in preferred]
            offsets = names.add(entry.names[0]), add_operands(entry.operands), needs.add(any_capability + any_extension)
            counts = len(entry.operands), len(any_capability), len(any_extension)
            versions = first_minor(grammar, table, entry), int(entry.source.get("lastVersion", "1.255")[2:])
            in_vulkan = table.name == "Capability" and not grammar.in_vulkan.isdisjoint(entry.names)
            flags = flags_of(grammar, entry) | IN_VULKAN * in_vulkan
            entries.append(braces(entry.value, *offsets, *counts, *versions, flags))
        pair = add_operands([{"kind": base} for base in table.bases])
        fields = braces(names.add(table.name), first, len(entries) - first, len(spellings), len(spelled), pair)
        tables.append(f"{fields[:-1]},{CATEGORIES[table.category]}}}")
        spellings += [braces(names.add(name), index) for name, index in sorted(spelled)]

    lines = grammar.banner()
    lines += c_array("uint32_t extension_names[]", [str(names.add(name)) for name in grammar.extensions])
    lines += c_array("bool vulkan_extensions[]", [str(int(name in grammar.in_vulkan)) for name in grammar.extensions])
    lines += c_array("uint32_t set_names[]", [str(names.add(name)) for _, name, _ in SETS])
    lines += c_array(f"char names[][{NAME_ROW}]", names.literals())
    lines += c_array("OperandForm operand_forms[]", operands.items)
    lines += c_array("uint16_t needs[]", needs.items)
    lines += c_array("GrammarEntry entries[]", entries)
    lines += c_array("uint16_t opcode_entries[]", opcode_entries)
    lines += c_array("EntryName entry_names[]", spellings)
    return lines + c_array("EntryTable tables[]", tables)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("grammar", type=Path, help="include/spirv/unified1 of SPIRV-Headers")
    parser.add_argument("registry", type=Path, help="vk.xml of Vulkan-Headers")
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if src/gen/ is out of date")
    arguments = parser.parse_args()
    grammar = Grammar(arguments.grammar, arguments.registry)
    status = 0
    for name, lines in (("spirv_enums.h", enums_header(grammar)), ("spirv_tables.inc", tables_source(grammar))):
        path, text = ROOT / "src/gen" / name, "\n".join(lines) + "\n"
        if not arguments.check:
            path.write_text(text)
        elif not path.exists() or path.read_text() != text:
            print(f"src/gen/{name} differs from what the grammar gives", file=sys.stderr)
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
