"""Statements in which the invocations of one wave choose different descriptors or push constants. Vulkan only.

On the host a handle is a pointer into its binding's global, which has a row of words for each descriptor.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from builder import Builder, Value, constant
from llvm_types import I32, Named, Pointer, Vector

ELEMENTS = 3  # of an array of descriptors
ROW = 4  # words in a descriptor: one for each invocation
BUFFER_POINTER, PUSH_POINTER = Pointer(11), Pointer(13)
PUSH_TYPE = "{[3 x i32], i32, [2 x i32], i32}"
PUSHED = (2, 0, 1, 0x51, 0x62, 0x73, 0x84)  # it starts with uniform indices of descriptors
TABLE = [0x9E3779B9 * i % 2**32 for i in range(1, 13)]
PUSH_PATHS = ("0, i32 0", "0, i32 1", "0, i32 2", "1", "2, i32 0", "2, i32 1", "3")


@dataclass(frozen=True)
class Binding:
    number: int
    handle: Named
    launch: str  # what comes before a descriptor's values in a launch
    count: int = ELEMENTS

    def words(self, element: int) -> list[int]:
        return [0x1000 * self.number + 0x10 * element + i for i in range(ROW)]


INPUT, OUTPUT, TEXELS, IMAGE = Named("%Input"), Named("%Output"), Named("%Texels"), Named("%Image")
HANDLES = {
    INPUT: 'target("spirv.VulkanBuffer", [0 x i32], 12, 0)',
    OUTPUT: 'target("spirv.VulkanBuffer", [0 x i32], 12, 1)',
    TEXELS: 'target("spirv.Image", i32, 5, 2, 0, 0, 1, 0)',
    IMAGE: 'target("spirv.Image", i32, 1, 2, 0, 0, 1, 0)',
}
BINDINGS = (
    Binding(1, INPUT, "in:x32"),
    Binding(2, INPUT, "in:x32", count=1),
    Binding(3, INPUT, "in:x32", count=1),
    Binding(4, OUTPUT, "in:x32"),
    Binding(5, OUTPUT, "in:x32", count=1),
    Binding(6, TEXELS, "texels:r:in:x32"),
    Binding(7, TEXELS, "texels:r:in:x32", count=1),
    Binding(8, IMAGE, f"image:2d:{ROW},1:r:in:x32"),
)


def _array(words: list[int]) -> str:
    return f"[{len(words)} x i32] [{', '.join(f'i32 {word}' for word in words)}]"


def _hexadecimal(words: list[int]) -> str:
    return ",".join(f"{word:x}" for word in words)


PUSHED_DATA, TABLE_DATA = f"x32:{_hexadecimal(list(PUSHED))}", f"x32:{_hexadecimal(TABLE)}"
HOST_ARGUMENTS = f"""\
  %table = getelementptr i8, ptr addrspace(2) @table, i32 0
  %pushed = alloca {PUSH_TYPE}
  store {_array(list(PUSHED))}, ptr %pushed"""
DEVICE_HEAD = "\n".join(
    [
        *(f"{name} = type {handle}" for name, handle in HANDLES.items()),
        f"@pushed = external hidden addrspace(13) externally_initialized global {PUSH_TYPE}",
        f"declare i32 @llvm.spv.resource.load.level.i32({IMAGE}, <2 x i32>, i32, <2 x i32>) memory(read)",
    ]
)
HOST_HEAD = "\n".join(
    [
        *(f"{name} = type {BUFFER_POINTER}" for name in HANDLES),
        f"@pushed = addrspace(13) constant {_array(list(PUSHED))}",
        f"@table = addrspace(2) constant {_array(TABLE)}, align 16",
        *(
            f"@binding{x.number} = addrspace(11) global {_array([w for i in range(x.count) for w in x.words(i)])}"
            for x in BINDINGS
        ),
    ]
)


def pushed_word(b: Builder, index: int) -> Value:
    if b.dialect.has_arguments:
        return b.emit(Pointer(0), f"getelementptr i32, ptr %pushed, i32 {index}")
    b.launch_words.add(f"push={PUSHED_DATA}")
    return b.emit(PUSH_POINTER, f"getelementptr {PUSH_TYPE}, {PUSH_POINTER} @pushed, i32 0, i32 {PUSH_PATHS[index]}")


def load(b: Builder, pointer: Value) -> Value:
    return b.emit(I32, f"load i32, {pointer}")


def uniform_number(b: Builder) -> Value:
    """0, 1 or 2, and the same for all invocations."""
    return load(b, pushed_word(b, b.rng.randrange(ELEMENTS)))


def uniform_index(b: Builder, binding: Binding) -> Value:
    if binding.count > 1 and b.chance(0.5):
        return uniform_number(b)
    return constant(I32, b.rng.randrange(binding.count))


def handle(b: Builder, binding: Binding, index: Value) -> Value:
    descriptors = (f"{binding.number}={binding.launch}:{_hexadecimal(binding.words(i))}" for i in range(binding.count))
    b.launch_words.add(" ".join(descriptors))
    arguments = f"i32 0, i32 {binding.number}, i32 {binding.count}, {index}, ptr @name"
    value = b.emit(binding.handle, f"call {binding.handle} @llvm.spv.resource.handlefrombinding({arguments})")
    b.on_host(f"{value.name} = getelementptr [{ROW} x i32], {BUFFER_POINTER} @binding{binding.number}, {index}")
    return value


def own_word(b: Builder, buffer: Value) -> Value:
    pointer = b.emit(BUFFER_POINTER, f"call {BUFFER_POINTER} @llvm.spv.resource.getpointer({buffer}, i32 %id)")
    b.on_host(f"{pointer.name} = getelementptr i32, {buffer}, i32 %id")
    return pointer


def read(b: Builder, resource: Value) -> Value:
    if resource.type != IMAGE:
        return load(b, own_word(b, resource))
    place = b.emit(Vector(2, I32), "insertelement <2 x i32> zeroinitializer, i32 %id, i32 0")
    arguments = f"{resource}, {place}, i32 0, <2 x i32> zeroinitializer"
    texel = b.emit(I32, f"call i32 @llvm.spv.resource.load.level.i32({arguments})")
    word = f"{texel.name}.word"
    b.on_host(f"{word} = getelementptr i32, {resource}, i32 %id  {texel.name} = load i32, {BUFFER_POINTER} {word}")
    return texel


def either(b: Builder, make: Callable[[], Value]) -> Value:
    """One of two values, by a select or by a branch. The optimiser merges what the branch's arms have in common."""
    condition = b.condition()
    if b.chance(0.4):
        return b.select(condition, make(), make())
    arms, join, pool, entries = [b.label(), b.label()], b.label(), b.pool, []
    b.do(f"br {condition}, label %{arms[0]}, label %{arms[1]}")
    for arm in arms:
        b.pool = list(pool)
        b.start(arm)
        entries.append((make(), b.block))
        b.do(f"br label %{join}")
    b.pool = pool
    b.start(join)
    return b.phi(entries[0][0].type, entries)


def divergent_handle(b: Builder, bindings: list[Binding]) -> Value:
    kind, array = b.rng.randrange(4), bindings[0]
    if kind == 0:
        marked = b.emit(I32, f"call i32 @llvm.spv.resource.nonuniformindex({(index := b.index(ELEMENTS))})")
        b.on_host(f"{marked.name} = freeze {index}")
        return handle(b, array, marked)
    if kind == 1:
        return handle(b, array, either(b, lambda: uniform_index(b, array)))
    return either(b, lambda: uniform_handle(b, bindings))


def uniform_handle(b: Builder, bindings: list[Binding]) -> Value:
    binding = bindings[0] if b.chance(0.5) else b.rng.choice(bindings)
    return handle(b, binding, uniform_index(b, binding))


def bindings_of(kind: Named) -> list[Binding]:
    """The array comes first."""
    return [binding for binding in BINDINGS if binding.handle == kind]


def resource_read(b: Builder) -> None:
    kind = b.rng.choice([INPUT, TEXELS, IMAGE])
    bindings = bindings_of(kind)
    if b.chance(0.4):
        b.result(either(b, lambda: read(b, uniform_handle(b, bindings))))
    elif kind == INPUT and b.chance(0.3):
        b.result(load(b, either(b, lambda: own_word(b, uniform_handle(b, bindings)))))
    else:
        b.result(read(b, divergent_handle(b, bindings)))


def resource_write(b: Builder) -> None:
    """It sets the invocation's word of each buffer, changes one of them, and reads them all."""
    bindings = bindings_of(OUTPUT)
    words = [own_word(b, handle(b, x, constant(I32, i))) for x in bindings for i in range(x.count)]
    for number, word in enumerate(words):
        b.do(f"store i32 {number}, {word}")
    value, chosen = b.variable(I32), own_word(b, divergent_handle(b, bindings))
    b.do(f"store {value}, {chosen}" if b.chance(0.7) else f"%{b.label()} = atomicrmw add {chosen}, {value} monotonic")
    for word in words:
        b.result(load(b, word))


def push_constant_read(b: Builder) -> None:
    def any_word() -> Value:
        return pushed_word(b, b.rng.randrange(len(PUSHED)))

    kind = b.rng.randrange(3)
    if kind == 0:
        b.result(either(b, lambda: load(b, any_word())))
    elif kind == 1:
        b.result(load(b, either(b, any_word)))
    else:
        b.result(load(b, b.emit(PUSH_POINTER, f"getelementptr i32, {pushed_word(b, 0)}, {b.index(len(PUSHED))}")))


STATEMENTS: dict[Callable[[Builder], None], int] = {resource_read: 2, resource_write: 1, push_constant_read: 1}
