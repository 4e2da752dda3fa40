"""Makes a random program with no undefined behaviour from a seed: its variables, control flow and calls."""

from __future__ import annotations

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace

import arithmetic
import floats
import intrinsics
import memory
import resources
import traps
from builder import Builder, Dialect, Value, constant
from llvm_types import I8, I32, I64, Array, Int, Pointer, align_up, is_dense, size, store_size
from memory import ROOT_ALIGNMENT, Place

INVOCATIONS = 4
INPUT_WORDS = 4
SCRATCH_WORDS = 12
# An invocation's part of the buffer: the checksum, two words for traps, a word that says that no trap ended it, and
# then aligned memory to play with, which starts with the input.
FINISHED_WORD = 3
SCRATCH_START = ROOT_ALIGNMENT // 4
WORDS = SCRATCH_START + SCRATCH_WORDS
WORKGROUP_SPACE = 3
BUDGET = 14  # of statements
VALUE_STATEMENTS = (
    arithmetic.STATEMENTS | intrinsics.STATEMENTS | floats.STATEMENTS | resources.STATEMENTS | traps.STATEMENTS
)
MEMORY_STATEMENTS = memory.STATEMENTS | intrinsics.MEMORY_STATEMENTS
DESCRIPTOR_STATEMENTS = (resources.resource_read, resources.resource_write)
KINDS = [statement.__name__ for statement in VALUE_STATEMENTS | MEMORY_STATEMENTS]


@dataclass(frozen=True)
class Program:
    """The body expects %id, the invocation's number, and %part, the address of its part of the buffer."""

    name: str
    definitions: list[str]
    declarations: set[str]
    allocas: list[str]
    body: list[str]
    buffer: list[int]
    launch_words: set[str]
    result_count: int


def suits(statement: Callable[..., None], dialect: Dialect) -> bool:
    return dialect.has_descriptors or statement not in resources.STATEMENTS


class Generator:
    def __init__(self, seed: int, dialect: Dialect, kinds: Collection[str], kept: range | None) -> None:
        self.b = Builder(seed, dialect, kept)
        statements = VALUE_STATEMENTS | MEMORY_STATEMENTS
        self.weights = {s: weight for s, weight in statements.items() if s.__name__ in kinds and suits(s, dialect)}
        self.places: list[Place] = []
        self.budget = BUDGET
        self.has_trap = False

    def add_buffer(self) -> None:
        b, pointer = self.b, Pointer(self.b.dialect.buffer_space)
        scratch = b.emit(pointer, f"getelementptr i32, {pointer} %part, i32 {SCRATCH_START}")
        finished = b.emit(pointer, f"getelementptr i32, {pointer} %part, i32 {FINISHED_WORD}")
        b.do(f"{b.hidden_zero.name} = load i32, {finished}")
        for i in range(INPUT_WORDS):
            b.pool.append(b.emit(I32, f"load i32, {b.emit(pointer, f'getelementptr i32, {scratch}, i32 {i}')}"))
        self.places.append(Place(scratch, 4 * SCRATCH_WORDS, ROOT_ALIGNMENT, Array(SCRATCH_WORDS, I32), is_shared=True))

    def add_arguments(self) -> None:
        b, table, pushed = self.b, Array(len(resources.TABLE), I32), Array(len(resources.PUSHED), I32)
        if b.chance(0.4):
            pointer = Value(Pointer(b.dialect.constant_space), "%table")
            self.places.append(Place(pointer, size(table), ROOT_ALIGNMENT, table, is_constant=True))
        if b.chance(0.4):
            is_constant = b.dialect.is_swiftshader or b.chance(0.5)  # its loops need numbers that stay uniform
            self.places.append(Place(Value(Pointer(0), "%pushed"), size(pushed), 4, pushed, is_constant))

    def add_variable(self) -> None:
        b, t, kind = self.b, memory.root_type(self.b), self.b.rng.randrange(4)
        symbol = b.symbol()
        if kind == 0 and is_dense(t):
            space = self.b.dialect.constant_space
            b.definitions.append(
                f"{symbol} = internal addrspace({space}) constant {b.constant(t)}, align {ROOT_ALIGNMENT}"
            )
            self.places.append(Place(Value(Pointer(space), symbol), store_size(t), ROOT_ALIGNMENT, t, is_constant=True))
            return
        if kind == 1:
            pointer, whole = Pointer(WORKGROUP_SPACE), Array(INVOCATIONS, t)
            b.definitions.append(
                f"{symbol} = internal addrspace({WORKGROUP_SPACE}) global {whole} poison, align {ROOT_ALIGNMENT}"
            )
            own = b.emit(pointer, f"getelementptr {whole}, {pointer} {symbol}, i32 0, i32 %id")
            place = Place(own, size(t), min(ROOT_ALIGNMENT, size(t) & -size(t)), t, is_shared=True)
        else:
            place = Place(Value(Pointer(0), b.alloca(t, ROOT_ALIGNMENT)), size(t), ROOT_ALIGNMENT, t)
        memory.memory_intrinsic(b, "memset", place, b.constant(I8), constant(I64, size(t)))
        memory.store_to(b, memory.walk(b, place))
        self.places.append(place)

    def statements(self, count: int, depth: int) -> None:
        b = self.b
        for _ in range(count):
            if self.budget <= 0:
                return
            self.budget -= 1
            if depth < 3 and b.chance(0.2):
                b.rng.choice([self.branches, self.branches, self.loop, self.loop, self.call, self.table])(depth + 1)
            else:
                self.plain_statement(depth)

    def plain_statement(self, depth: int) -> None:
        b = self.b
        [statement] = b.rng.choices(list(self.weights), list(self.weights.values()))
        # SwiftShader looks up descriptors for the invocations that are not running too, and crashes on their indices.
        if b.dialect.is_swiftshader and statement in DESCRIPTOR_STATEMENTS and (depth > 0 or self.has_trap):
            return
        self.has_trap |= statement in traps.STATEMENTS
        statement(b, *([self.places] if statement in MEMORY_STATEMENTS else []))

    def branches(self, depth: int) -> None:
        """A branch or a switch, whose arms may fall through, and which ends in phis of a value and a pointer."""
        b, t, root = self.b, self.b.any_type(), self.b.rng.choice(self.places)
        arms, join = [b.label() for _ in range(b.rng.choice([2, 2, 3, 4]))], b.label()
        values: list[tuple[Value, str]] = []
        places: list[tuple[Place, str]] = []
        if len(arms) == 2:
            b.do(f"br {b.condition()}, label %{arms[0]}, label %{arms[1]}")
        else:
            key = Int(max(b.any_int().bits, 3))
            scale = b.rng.randrange(key.bits - 2)
            selector, direct = b.binary("shl", b.index(8, key.bits), scale), b.value(t)
            numbers, targets = b.rng.sample(range(8), len(arms) + 1), [*arms[1:], join, join]
            cases = " ".join(
                f"{constant(key, n << scale)}, label %{to}" for n, to in zip(numbers, targets, strict=True)
            )
            b.do(f"switch {selector}, label %{arms[0]} [{cases}]")
            values += [(direct, b.block)] * 2
            places += [(root, b.block)] * 2
        pool = b.pool
        for index, arm in enumerate(arms):
            b.pool = list(pool)
            b.start(arm)
            self.statements(b.rng.randrange(3), depth)
            if index + 1 < len(arms) and b.chance(0.2):
                b.do(f"br label %{arms[index + 1]}")
                continue
            value = b.value(t)
            place = memory.walk(b, b.rng.choice([p for p in self.places if p.pointer.type == root.pointer.type]))
            values.append((value, b.block))
            places.append((place, b.block))
            b.do(f"br label %{join}")
        b.pool = pool
        b.start(join)
        value, pointer = b.phi(t, values), b.phi(root.pointer.type, [(p.pointer, block) for p, block in places])
        merged = replace(places[0][0], pointer=pointer)
        for place, _ in places:
            merged = memory.either(merged, place, pointer)
        b.result(value)
        memory.load_from(b, merged)

    def loop_number(self, limit: int) -> Value:
        """SwiftShader loses the values of an invocation that leaves a loop before the others."""
        b = self.b
        return b.binary("urem", resources.uniform_number(b), limit) if b.dialect.is_swiftshader else b.index(limit)

    def loop_condition(self) -> Value:
        return self.b.resize(self.loop_number(2), 1)

    def loop(self, depth: int) -> None:
        """It carries a value and a moving pointer, and may have an early exit or a second entry."""
        b, t, root = self.b, self.b.any_type(), self.b.rng.choice(self.places)
        head, body, latch, done = (b.label() for _ in range(4))
        turns = b.rng.randint(2, 4)
        stride = b.rng.choice([n for n in (0, 1, 2, 4, 8, 12) if n * turns < root.room][-3:])
        limit, start, before, pool = self.loop_number(turns), b.value(t), b.block, list(b.pool)
        first = [constant(I32, 0), start, root.pointer]
        following = [Value(value.type, f"%{b.label()}") for value in first]
        has_side_entry = b.chance(0.25)
        b.do(f"br {self.loop_condition()}, label %{head}, label %{body}" if has_side_entry else f"br label %{head}")

        b.start(head)
        state = [b.phi(x.type, [(x, before), (y, latch)]) for x, y in zip(first, following, strict=True)]
        self.statements(b.rng.randrange(2), depth)
        b.do(f"br label %{body}")
        entered = b.block
        b.start(body)
        if has_side_entry:
            b.pool = pool
            state = [b.phi(x.type, [(x, before), (y, entered)]) for x, y in zip(first, state, strict=True)]
        count, carried, pointer = state
        b.pool += [count, carried]
        place = memory.moved(root, pointer, stride * (turns - 1), stride)
        (memory.load_from if place.is_constant or b.chance(0.5) else memory.store_to)(b, place)
        self.statements(b.rng.randrange(3), depth)
        exits = [(following[1], latch)]
        if b.chance(0.4):
            b.do(f"br {self.loop_condition()}, label %{done}, label %{latch}")
            exits.append((carried, b.block))
        else:
            b.do(f"br label %{latch}")

        pool = list(b.pool)
        b.start(latch)
        b.do(f"{following[0].name} = add {count}, 1")
        b.do(f"{following[1].name} = select {b.condition()}, {carried}, {b.value(t)}")
        b.do(f"{following[2].name} = getelementptr i8, {pointer}, i32 {stride}")
        b.do(f"br {b.compare('ult', count, limit)}, label %{head}, label %{done}")
        b.start(done)
        b.pool = pool
        b.result(b.phi(t, exits))

    def call(self, _: int) -> None:
        """The callee returns one of two values, and may swap a byte through a pointer or into its own copy."""
        b, t = self.b, self.b.any_type()
        callee = b.symbol()
        arguments = [str(b.condition()), str(b.value(t)), str(b.value(t))]
        parameters, effect = f"i1 %c, {t} %a, {t} %b", ""
        if b.chance(0.5):
            place = memory.any_place(b, self.places, writable=True)
            is_copied = place.pointer.type == Pointer(0) and b.chance(0.5)
            copy = f" byval({Array(place.room, I8)}) align 1"
            kind = f"{place.pointer.type}{copy if is_copied else ''}"
            arguments.append(f"{kind} {place.pointer.name}")
            parameters += f", {kind} %p"
            effect = f"  store i8 90, {place.pointer.type} %p\n"
        b.definitions.append(
            f"define internal spir_func {t} {callee}({parameters}) noinline {{\n"
            f"  br i1 %c, label %yes, label %no\nyes:\n{effect}  ret {t} %a\nno:\n  ret {t} %b\n}}"
        )
        b.result(b.emit(t, f"call spir_func {t} {callee}({', '.join(arguments)})"))

    def table(self, _: int) -> None:
        """Constants of any type, picked at run time: by index, through an alias, or through a table of pointers."""
        b, t, pointer = self.b, self.b.any_type(), Pointer(self.b.dialect.constant_space)
        symbol, whole = b.symbol(), Array(3, t)
        kind = f"internal addrspace({pointer.space}) constant"
        b.definitions.append(f"{symbol} = {kind} {b.constant(whole)}")
        if b.chance(0.3):
            entries = ", ".join(f"{pointer} getelementptr ({t}, {pointer} {symbol}, i32 {i})" for i in (2, 0, 1))
            # If it were internal, opt would make it relative, and get that wrong outside address space 0.
            kind = kind.replace("internal", "hidden")
            b.definitions.append(f"{symbol}.pointers = {kind} [3 x {pointer}] [{entries}]")
            holder = b.emit(pointer, f"getelementptr {pointer}, {pointer} {symbol}.pointers, {b.index(3)}")
            entry = b.emit(pointer, f"load {pointer}, {holder}")
        else:
            b.definitions.append(f"{symbol}.alias = internal alias {whole}, {pointer} {symbol}")
            entry = b.emit(
                pointer, f"getelementptr {t}, {pointer} {symbol}{b.rng.choice(['', '.alias'])}, {b.index(3)}"
            )
        b.result(b.emit(t, f"load {t}, {entry}"))

    def read_back(self, place: Place) -> None:
        b = self.b
        word = I32 if place.align >= 4 and place.room % 4 == 0 else I8
        t = Array(align_up(place.room, size(word)) // size(word), word)
        b.result(b.emit(t, f"load {t}, {place.pointer}, align {place.align}"))


def generate(seed: int, dialect: Dialect, kinds: Collection[str] = KINDS, kept: range | None = None) -> Program:
    """With `kept`, only those results count; nothing else changes."""
    g = Generator(seed, dialect, kinds, kept)
    b = g.b
    buffer = []
    for _ in range(INVOCATIONS):
        buffer += [0] * SCRATCH_START
        buffer += [b.edge_number(32) if b.chance(0.2) else b.rng.getrandbits(32) for _ in range(SCRATCH_WORDS)]
    b.allocas.append("  %checksum = alloca i32")
    b.do("store i32 0, ptr %checksum")
    g.add_buffer()
    if dialect.has_arguments:
        g.add_arguments()
    for _ in range(b.rng.randint(1, 2)):
        g.add_variable()
    g.statements(BUDGET, 0)
    for place in g.places[1:]:
        if not place.is_constant and b.chance(0.7):
            g.read_back(place)
    pointer = Pointer(dialect.buffer_space)
    b.do(f"store {b.emit(I32, 'load i32, ptr %checksum')}, {pointer} %part")
    b.do(f"store i32 1, {b.emit(pointer, f'getelementptr i32, {pointer} %part, i32 {FINISHED_WORD}')}")
    return Program(b.name, b.definitions, b.declarations, b.allocas, b.lines, buffer, b.launch_words, b.result_count)
