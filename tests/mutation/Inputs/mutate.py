"""Makes mutants from the seeds and from Khronos's grammar."""

import json
import re
from pathlib import Path

from program import I32, INSTRUCTION_SITES, OTHER_SITES, STAGES, VARIABLE_SITES, VOID, Program, Statement, Type, Value
from program import parse as parse_value

# Mutants leave out only what spirv-val does not know: whatever its grammar lacks, and these, which it lists but cannot
# parse or place, and so rejects however they are used.
UNKNOWN_TO_VALIDATOR = re.compile(
    r"""HostAccessINTEL | InitModeALTERA          # its parser lacks their kinds of operand
      | TypeAvc | TypeVmeImage | TypeTaskSequence | TypeBufferSurface | ConstantPipeStorage  # "must appear in a block"
      | PipeBlocking | FuseLoopsInFunction          # its grammar has other operands than their extensions
      | SPV_INTEL_vector_compute                    # it does not know that this allows any length of vector
    """,
    re.VERBOSE,
)

NUMBERS = [parse_value(name).type for name in "bool i8 i16 i32 i32 i32 i64 i24 f16 bf16 f32 f32 f32 f64".split()]
LANES = (2, 2, 3, 4, 4, 5, 8, 16)
SPACES = {"kernel": (0, 0, 1, 1, 2, 3, 4, 4, 5, 7, 10), "shader": (0, 0, 1, 2, 3, 3, 4, 7, 8, 10, 10, 11, 11, 12, 13)}
SUFFIXES = ("_rte", "_rtn", "_sat", "_Ruint", "_Ruint4")


def read_seeds():
    """Gives the stages and the call of each."""
    stages, macros = [], {}
    for line in (Path(__file__).parent / "seeds.txt").read_text().splitlines():
        if line.startswith("["):
            stages = line[1:-1].split()
        elif ":=" in line and not line.startswith("#"):
            macros.update([line.split(" := ")])
        elif line and not line.startswith("#"):
            yield stages, parse_value(re.sub(r"\$(\w+)", lambda m: macros[m[1]], line))


class Grammar:
    def __init__(self, folder):
        def known(entries, key):
            return [entry for entry in entries if not UNKNOWN_TO_VALIDATOR.search(entry[key])]

        core = json.loads((folder / "spirv.core.grammar.json").read_text())
        opencl = json.loads((folder / "extinst.opencl.std.100.grammar.json").read_text())
        self.kinds = {kind["kind"]: kind for kind in core["operand_kinds"]}
        self.enumerants = {name: known(kind.get("enumerants", []), "enumerant") for name, kind in self.kinds.items()}
        self.instructions = {entry["opname"][2:]: entry for entry in known(core["instructions"], "opname")}
        self.instructions |= {"ocl_" + entry["opname"]: entry for entry in opencl["instructions"]}
        self.names = list(self.instructions)
        self.names += ["BuiltIn" + entry["enumerant"] for entry in self.enumerants["BuiltIn"]]
        self.handles = [name[4:] for name in self.names if name.startswith("Type")]
        entries = [*core["instructions"], *(entry for entries in self.enumerants.values() for entry in entries)]
        extensions = {name for entry in entries for name in entry.get("extensions", [])}
        self.extensions = sorted(name for name in extensions if not UNKNOWN_TO_VALIDATOR.search(name))


class Mutator:
    def __init__(self, grammar, target, rng):
        self.grammar, self.target, self.rng = grammar, target, rng
        self.stages = ("kernel",) if target == "kernel" else STAGES
        every_seed = list(read_seeds())
        self.seeds = [(stage, call) for stages, call in every_seed for stage in stages if stage in self.stages]
        self.all_calls = [call for _, call in every_seed]
        self.seed_operands = [value for _, call in self.seeds for value in call.operands]
        self.sites = (*INSTRUCTION_SITES, *OTHER_SITES, *VARIABLE_SITES[target] * 3)

    def chance(self, probability):
        return self.rng.random() < probability

    def triple(self, stage, is_newest=False):
        if stage == "kernel":
            old = ("spirv64", "spirv32", "spirv64v1.0", "spirv64v1.2", "spirv64v1.4")
            return ("spirv64v1.6" if is_newest or self.chance(0.3) else self.rng.choice(old)) + "-unknown-unknown"
        old = ("spirv1.0-vulkan1.0", "spirv1.3-vulkan1.1", "spirv1.5-vulkan1.2")
        return ("spirv1.6-vulkan1.3" if is_newest or self.chance(0.6) else self.rng.choice(old)) + "-" + stage

    def number(self, old=0):
        rng = self.rng
        return rng.choice(
            (rng.randrange(8), rng.randrange(4), old ^ 1 << rng.randrange(17), old ^ 1 << rng.randrange(9))
        )

    def enumerant(self, kind):
        """The first entries are the core's, which have the most rules."""
        entries = self.grammar.enumerants[kind]
        return self.rng.choice(entries[:50] if self.chance(0.5) else entries)

    def new_type(self):
        rng = self.rng
        scalar = rng.choice(NUMBERS)
        match rng.randrange(12):
            case 0 | 1 | 2:
                return Type("vector", (scalar,), (rng.choice(LANES),))
            case 3:
                return Type("pointer", (self.new_type(),), (rng.choice(SPACES[self.target]),))
            case 4:
                return rng.choice(self.seed_operands).type
            case 5 if self.chance(0.5):
                return rng.choice((Type("struct", (scalar, self.new_type())), Type("array", (scalar,), (2,))))
            case 5:
                numbers = tuple(self.number() for _ in range(rng.choice((0, 0, 0, 1, 4))))
                return Type(rng.choice(self.grammar.handles), (scalar,) * self.chance(0.3), numbers)
        return scalar

    def change_type(self, type_):
        rng = self.rng
        name, members, numbers = type_
        if self.chance(0.15) or not members + numbers:
            return self.new_type()
        if type_.is_handle and self.chance(0.1):
            renamed = type_._replace(name=rng.choice(("Image", "SignedImage", "SampledImage")))
            return rng.choice((renamed, type_._replace(numbers=numbers[:-1]), type_._replace(numbers=(*numbers, 1))))
        at = rng.randrange(len(members) + len(numbers))
        if at < len(members):
            member = rng.choice(NUMBERS) if name == "vector" or type_.is_handle else self.change_type(members[at])
            return type_._replace(members=replaced(members, at, member))
        at -= len(members)
        choices = {"vector": LANES, "pointer": SPACES[self.target]}.get(
            name, (0, 1, 2, self.number(), rng.randrange(42))
        )
        return type_._replace(numbers=replaced(numbers, at, rng.choice(choices)))

    def new_value(self, common):
        if self.chance(0.2):
            return self.rng.choice(self.seed_operands)
        return Value(common if self.chance(0.6) else self.new_type(), self.number() if self.chance(0.25) else None)

    def operands_of(self, forms, new_id):
        """Values that fit the grammar's operands, with the parameters of each enumerant."""
        for form in forms:
            kind = form["kind"]
            for _ in range({"?": self.rng.randrange(2), "*": self.rng.randrange(3)}.get(form.get("quantifier"), 1)):
                if kind == "IdScope":
                    yield Value(I32, self.rng.choice((3, 3, 3, 2, 2, 1, self.number())))
                elif self.grammar.enumerants[kind]:
                    entry = self.enumerant(kind)
                    yield Value(I32, int(str(entry["value"]), 0))
                    yield from self.operands_of(entry.get("parameters", []), new_id)
                elif kind == "IdRef":
                    yield new_id()
                elif kind == "LiteralString":
                    yield Value(Type("string"))
                elif not kind.startswith("IdResult"):
                    yield Value(I32, self.rng.choice((16, 32, 64, self.number(), self.number(), self.number())))

    def new_call(self):
        names = self.grammar.names
        name, common = self.rng.choice(names[:340] if self.chance(0.4) else names), self.new_type()
        forms = self.grammar.instructions.get(name, {"operands": [{"kind": "IdScope", "quantifier": "?"}]})
        forms = forms.get("operands", [])
        operands = [v for v in self.operands_of(forms, lambda: self.new_value(common)) if v.type.name != "string"]
        has_result = name.startswith(("ocl_", "BuiltIn")) or any(form["kind"] == "IdResultType" for form in forms)
        return Value(self.new_value(common).type if has_result else VOID, None, name, tuple(operands))

    def change_value(self, value):
        if value.callee and self.chance(0.8):
            return self.change_call(value)
        if value.constant is not None and self.chance(0.75):
            return value._replace(constant=self.number(value.constant))
        if self.chance(0.25):
            return Value(value.type, self.rng.randrange(2) if value.constant is None else None)
        return value._replace(type=self.change_type(value.type)) if self.chance(0.8) else self.new_value(value.type)

    def change_call(self, call):
        rng, names, operands = self.rng, self.grammar.names, call.operands
        match rng.randrange(12):
            case 0 | 1 if call.callee in names:
                return call._replace(callee=names[(names.index(call.callee) + rng.randint(-8, 8)) % len(names)])
            case 2 | 3 | 4:  # a type changes wherever it stands, which keeps more mutants near to valid
                old = rng.choice([call.type, *(value.type for value in operands)])
                return with_type_replaced(call, old, self.change_type(old)) if old != VOID else call
            case 5:
                return call._replace(type=self.change_type(call.type))
            case 6:
                last = self.grammar.instructions.get(call.callee, {}).get("operands", [])[-1:]
                more = self.operands_of(last, lambda: self.new_value(rng.choice((I32, Type("f32")))))
                return call._replace(operands=operands[: len(operands) - rng.randrange(3)] + tuple(more))
            case 7 if self.chance(0.3):
                return call._replace(callee=call.callee + rng.choice(SUFFIXES))
        if not operands:
            return call
        at = rng.randrange(len(operands))
        return call._replace(operands=replaced(operands, at, self.change_value(operands[at])))

    def new_statement(self, site):
        def new_id():
            return Value(I32 if self.chance(0.7) else self.rng.choice(NUMBERS), self.number())

        entry = self.enumerant("ExecutionMode" if site == "mode" else "Decoration")
        operands = [
            metadata_of(value, self.chance(0.1)) for value in self.operands_of(entry.get("parameters", []), new_id)
        ]
        if entry["enumerant"] == "FPFastMathDefault" and self.chance(0.8):
            operands[0] = "float poison"
        return Statement(site, entry["value"], tuple(operands))

    def mutant(self):
        rng = self.rng
        stage, call = rng.choice(self.seeds)
        program = Program(call, stage, has_untyped_pointers=self.chance(0.1))
        kind = rng.randrange(20)
        if kind < 3:
            program.call = self.new_call()
        elif kind == 3:
            program.stage, program.call = rng.choice(self.stages), rng.choice(self.all_calls)
        elif kind < 14:
            for _ in range(rng.choice((1, 1, 2))):
                program.call = self.change_call(program.call)
        elif kind < 19:
            site = rng.choice(self.sites) if kind < 17 else "mode"
            statements = [self.new_statement(site) for _ in range(rng.choice((1, 1, 2)))]
            # Intel's extensions let some decorations repeat, which spirv-val does not know.
            program.statements = tuple({statement.number: statement for statement in statements}.values())
        elif self.chance(0.7):
            program.capabilities = (self.enumerant("Capability")["value"],)
        else:
            program.extensions = (rng.choice(self.grammar.extensions),)
        program.triple = self.triple(program.stage)
        return program


def replaced(items, at, item):
    return (*items[:at], item, *items[at + 1 :])


def with_type_replaced(value, old, new):
    """An image and the sampled image that holds it change together."""
    type_ = value.type
    if type_ == old:
        type_ = new
    elif type_.is_handle and new.is_handle and type_.numbers and type_[1:] == old[1:]:
        type_ = new._replace(name=type_.name)
    elif not type_.is_handle and type_.name != "vector":
        type_ = type_._replace(members=tuple(new if member == old else member for member in type_.members))
    return value._replace(type=type_, operands=tuple(with_type_replaced(v, old, new) for v in value.operands))


def metadata_of(value, is_undefined):
    if value.type.name == "string":
        return '!"text"'
    return (
        f"i32 {value.constant}"
        if value.type == I32
        else f"{value.type} {'poison' if is_undefined else 'zeroinitializer'}"
    )
