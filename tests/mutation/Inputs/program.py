"""A small program around one `__spirv_*` call and some `spirv.*` metadata, and its LLVM IR."""

import re
from dataclasses import dataclass
from typing import NamedTuple

SCALARS = {"bool": "i1", "f16": "half", "bf16": "bfloat", "f32": "float", "f64": "double"}
STAGES = ("compute", "vertex", "pixel")


class Type(NamedTuple):
    """`name` is a scalar's, a handle's, or one of: vector, array, struct, pointer. A pointer's number is its space."""

    name: str
    members: tuple = ()
    numbers: tuple = ()

    @property
    def is_handle(self):
        return self.name[0].isupper()

    def __str__(self):
        name, members, numbers = self
        if self.is_handle:
            return "target(" + ", ".join([f'"spirv.{name}"', *map(str, members + numbers)]) + ")"
        match name:
            case "vector":
                return f"<{numbers[0]} x {members[0]}>"
            case "array":
                return f"[{numbers[0]} x {members[0]}]"
            case "struct":
                return "{" + ", ".join(map(str, members)) + "}"
            case "pointer":
                return f"ptr addrspace({numbers[0]})"
        return SCALARS.get(name, name)


VOID, I32 = Type("void"), Type("i32")


class Value(NamedTuple):
    """A constant, the result of a call, or else a value that is known only at run time."""

    type: Type
    constant: int | None = None
    callee: str = ""
    operands: tuple = ()


class Statement(NamedTuple):
    """A decoration or an execution mode. Its operands are LLVM's metadata."""

    site: str
    number: int
    operands: tuple


@dataclass
class Program:
    call: Value
    stage: str  # or "kernel"
    triple: str = ""
    has_untyped_pointers: bool = False
    statements: tuple = ()
    capabilities: tuple = ()
    extensions: tuple = ()


def parse_type(tokens):
    name = tokens.pop()
    if vector := re.fullmatch(r"(\w+)x(\d+)", name):
        return Type("vector", (Type(vector[1]),), (int(vector[2]),))
    members, numbers = [], []
    if tokens and tokens[-1] == "<":
        tokens.pop()
        while tokens[-1] != ">":
            numbers.append(int(tokens.pop())) if tokens[-1].isdigit() else members.append(parse_type(tokens))
        tokens.pop()
    return Type(name, tuple(members), tuple(numbers))


def parse_value(tokens):
    if tokens[-1].isdigit():
        return Value(I32, int(tokens.pop()))
    type_ = parse_type(tokens)
    if not tokens or tokens[-1] not in "=@":
        return Value(type_)
    if tokens.pop() == "=":
        return Value(type_, int(tokens.pop()))
    callee, _, operands = tokens.pop(), tokens.pop(), []
    while tokens[-1] != ")":
        operands.append(parse_value(tokens))
    tokens.pop()
    return Value(type_, None, callee, tuple(operands))


def parse(text):
    """A value in the notation of the seeds."""
    return parse_value(re.findall(r"\w+|[<>=@()]", text)[::-1])


def constant_text(type_, number):
    if type_.name == "vector":
        return f"splat ({type_.members[0]} {constant_text(type_.members[0], number)})"
    if type_.name == "bool":
        return "true" if number else "false"
    if re.fullmatch(r"i\d+", type_.name):
        return str(number % 2 ** int(type_.name[1:]))
    return f"{number % 8}.0" if type_.name in SCALARS else "poison" if number else "zeroinitializer"


# What a decoration may be attached to: the type and the text of an instruction on %i, %f and %p.
INSTRUCTION_SITES = {
    "add": ("i32", "add i32 %i, %i"),
    "and": ("i32", "and i32 %i, 5"),
    "fadd": ("f32", "fadd float %f, %f"),
    "fast": ("f32", "fmul fast float %f, %f"),
    "fdiv": ("f32", "fdiv float 1.0, %f"),
    "fcmp": ("bool", "fcmp olt float %f, 1.0"),
    "fptosi": ("i32", "fptosi float %f to i32"),
    "sitofp": ("f32", "sitofp i32 %i to float"),
    "fptrunc": ("f16", "fptrunc float %f to half"),
    "trunc": ("i16", "trunc i32 %i to i16"),
    "sqrt": ("f32", "call float @llvm.sqrt.f32(float %f)"),
    "load": ("i32", "load i32, ptr addrspace(SPACE) %p"),
}
VARIABLE_SITES = {
    "kernel": ("space1", "space2", "space3"),
    "shader": ("space10", "space3", "space7", "space8", "space7", "space8", "space11", "space12", "space13"),
}
OTHER_SITES = ("call", "alloca", "gep", "main", "helper", "import", "number", "pointer")


class Writer:
    def __init__(self, program):
        self.program = program
        self.is_kernel = program.stage == "kernel"
        self.space = 1 if self.is_kernel else 10
        self.top, self.body, self.parameters = [], [], []
        self.count = 0

    def name(self, sigil):
        self.count += 1
        return f"{sigil}v{self.count}"

    def define(self, text):
        name = self.name("%")
        self.body.append(f"{name} = {text}")
        return name

    def node(self, items):
        name = "!" + self.name("")[1:]
        self.top.append(f"{name} = !{{{', '.join(items)}}}")
        return name

    def stated(self, site, *first):
        chosen = [s for s in self.program.statements if s.site == site]
        return [self.node([*first, f"i32 {s.number}", *s.operands]) for s in chosen]

    def attachment(self, site, *own):
        nodes = [*own, *self.stated(site)]
        return f", !spirv.Decorations {self.node(nodes)}" if nodes else ""

    def call(self, type_, callee, operands, attachment=""):
        """`operands` holds a type and a value for each."""
        callee += "." + self.name("")
        self.top.append(f"declare spir_func {type_} @{callee}({', '.join(str(t) for t, _ in operands)})")
        text = f"call spir_func {type_} @{callee}({', '.join(f'{t} {v}' for t, v in operands)}){attachment}"
        return self.body.append(text) if type_ == VOID else self.define(text)

    def variable(self, type_, space, site=""):
        name = self.name("@")
        own = [self.node(["i32 30", f"i32 {self.count}"])] if space in (7, 8) else []
        is_built_in = any(s.site == site and s.number == 11 for s in self.program.statements)
        start = "undef" if space in (3, 7, 8) or type_.is_handle else "zeroinitializer"
        attachment = self.attachment(site, *([] if is_built_in else own))
        self.top.append(f"{name} = internal addrspace({space}) global {type_} {start}{attachment}")
        return name

    def handle(self, type_):
        if self.is_kernel:
            self.parameters.append(f"{type_} {self.name('%')}")
            return self.parameters[-1].split()[-1]
        numbers = [(I32, n) for n in (0, self.count, 1, 0)]
        return self.call(type_, "llvm.spv.resource.handlefrombinding", [*numbers, ("ptr", "null")])

    def pointer(self, type_):
        pointee, space = type_.members[0], type_.numbers[0]
        if space == 0:
            return self.define(f"alloca {pointee}")
        if space == 4:
            return self.define(f"addrspacecast ptr {self.define(f'alloca {pointee}')} to {type_}")
        if space == 11 and not self.is_kernel:
            buffer = Type("VulkanBuffer", (Type("array", (pointee,), (0,)),), (12, 1))
            return self.call(type_, "llvm.spv.resource.getpointer", [(buffer, self.handle(buffer)), (I32, 1)])
        return self.variable(pointee, space)

    def value(self, value, attachment=""):
        type_ = value.type
        if value.callee:
            operands = [(v.type, self.value(v)) for v in value.operands]
            return self.call(type_, "__spirv_" + value.callee, operands, attachment)
        if value.constant is not None:
            return constant_text(type_, value.constant)
        if type_.name == "pointer":
            return self.pointer(type_)
        if type_.is_handle:
            return self.handle(type_)
        return self.define(f"load volatile {type_}, ptr addrspace({self.space}) {self.variable(type_, self.space)}")

    def use(self, type_, name):
        """Keeps the value from being removed as unused."""
        if type_.name == "pointer":
            self.define(f"load volatile {type_.members[0]}, {type_} {name}")
        elif type_.is_handle:
            self.body.append(f"store {type_} {name}, ptr {self.define(f'alloca {type_}')}")
        elif type_ != VOID:
            place = self.variable(type_, self.space)
            self.body.append(f"store volatile {type_} {name}, ptr addrspace({self.space}) {place}")

    def function(self, site):
        """Calls a function of a number and a pointer, to which `site` belongs."""
        name, pointer = self.name("@"), f"ptr addrspace({self.space})"
        attachments = self.attachment(site)[1:] if site in ("helper", "import") else ""
        lists = [self.node(self.stated(site) if site == parameter else []) for parameter in ("number", "pointer")]
        attachments += f" !spirv.ParameterDecorations {self.node(lists)}"
        if site == "import":
            self.top.append(f"declare {attachments} spir_func i32 {name}(i32, {pointer})")
        else:
            head = f"define internal spir_func i32 {name}(i32 %n, {pointer} %p) noinline {attachments}"
            self.top.append(f"{head} {{\n  store volatile i32 %n, {pointer} %p\n  ret i32 %n\n}}")
        operands = f"i32 {self.value(Value(I32))}, {pointer} {self.variable(I32, self.space)}"
        self.use(I32, self.define(f"call spir_func i32 {name}({operands})"))

    def site(self, site):
        if site in INSTRUCTION_SITES:
            type_, text = INSTRUCTION_SITES[site]
            names = {"%i": self.value(Value(I32)), "%f": self.value(parse("f32")), "%p": self.variable(I32, self.space)}
            text = re.sub(r"%[ifp]", lambda m: names[m[0]], text.replace("SPACE", str(self.space)))
            self.use(Type(type_), self.define(text + self.attachment(site)))
        elif site.startswith("space"):
            space, type_ = int(site[5:]), parse(("i32", "f32x4", "f32")[len(self.program.call.callee) % 3]).type
            self.use(Type("pointer", (type_,), (space,)), self.variable(type_, space, site))
        elif site == "alloca":
            self.use(Type("pointer", (I32,), (0,)), self.define("alloca i32" + self.attachment(site)))
        elif site == "gep":
            array = parse("pointer<array<i32 4>, 0>").type._replace(numbers=(self.space,))
            text = f"getelementptr i32, {array} {self.pointer(array)}, i32 {self.value(Value(I32))}"
            self.use(array._replace(members=(I32,)), self.define(text + self.attachment(site)))
        elif site in ("helper", "import", "number", "pointer"):
            self.function(site)

    def named(self, name, nodes):
        if nodes:
            self.top.append(f"!spirv.{name} = !{{{', '.join(nodes)}}}")

    def text(self):
        program = self.program
        self.use(program.call.type, self.value(program.call, self.attachment("call")))
        for site in dict.fromkeys(s.site for s in program.statements):
            self.site(site)
        self.named("ExecutionMode", self.stated("mode", "ptr @main"))
        self.named("Capability", [self.node([f"i32 {number}"]) for number in program.capabilities])
        self.named("Extension", [self.node([f'!"{name}"']) for name in program.extensions])
        head = f"define spir_kernel void @main({', '.join(self.parameters)})"
        if not self.is_kernel:
            head = f'define void @main() "hlsl.shader"="{program.stage}" "hlsl.numthreads"="4,2,1"'
        head += self.attachment("main")[1:]
        lines = [f'target triple = "{program.triple}"', head + " {", *("  " + line for line in self.body)]
        return "\n".join([*lines, "  ret void", "}", "declare float @llvm.sqrt.f32(float)", *self.top, ""])
