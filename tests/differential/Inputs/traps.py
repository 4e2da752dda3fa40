"""Statements that end some invocations by a trap, in the entry point or in the functions that it calls."""

from __future__ import annotations

from collections.abc import Callable

from builder import HOST_MARK, Builder, Value, constant
from llvm_types import I32, Pointer

# In an invocation's part of the buffer. The optimiser may drop a plain store before a trap, so these are volatile.
BEFORE_WORD, AFTER_WORD = 1, 2


def stop(b: Builder) -> str:
    """The host's @stop jumps to the next invocation."""
    call = "@llvm.trap()" if b.chance(0.7) else "@llvm.ubsantrap(i8 7)"
    return f"call void {call}{HOST_MARK}call void @stop()"


def define(b: Builder, result: str, parameters: str, body: list[str]) -> str:
    name = b.symbol()
    lines = [f"define internal spir_func {result} {name}({parameters}) noinline {{", *body, "}"]
    b.definitions.append("\n".join(lines))
    return f"call spir_func {result} {name}"


def failure(b: Builder) -> list[str]:
    """The end of a block that never returns. Nothing need mark the trap, or the function that holds it, as the end."""
    line = stop(b)
    if b.chance(0.4):
        line = define(b, "void", "", [line, b.rng.choice(["unreachable", "ret void"])]) + "()"
    return [line, b.rng.choice(["unreachable", "unreachable", "br label %{passed}"])]


def trap(b: Builder) -> None:
    pointer = Pointer(b.dialect.buffer_space)
    before, after = (b.emit(pointer, f"getelementptr i32, {pointer} %part, i32 {i}") for i in (BEFORE_WORD, AFTER_WORD))
    b.do(f"store volatile {b.emit(I32, 'load i32, ptr %checksum')}, {before}")
    fails, value = b.compare("eq", b.index(5), constant(I32, 0)), b.variable(I32)
    failed, passed = b.label(), b.label()
    call, ending = failure(b)
    check = [f"br {fails}, label %{failed}, label %{passed}", f"{failed}:", call, ending.format(passed=passed)]
    if b.chance(0.3):
        b.lines += check
        b.start(passed)
    else:
        value = checked_call(b, [*check, f"{passed}:"], fails, value, after)
    b.do(f"store volatile {b.binary('or', value, 1)}, {after}")
    b.result(value)


def checked_call(b: Builder, check: list[str], fails: Value, value: Value, after: Value) -> Value:
    """Puts the check up to three calls deep, with a store behind it at each depth."""
    operands = f"{fails}, {value}, {after}"  # the parameters take the names of the arguments
    call = define(b, "i32", operands, [*check, f"store volatile i32 2, {after}", f"ret {value}"])
    for _ in range(b.rng.randrange(3)):
        body = [f"%inner = {call}({operands})", f"store volatile i32 4, {after}", "%sum = add i32 %inner, 3"]
        call = define(b, "i32", operands, [*body, "ret i32 %sum"])
    return b.emit(I32, f"{call}({operands})")


STATEMENTS: dict[Callable[[Builder], None], int] = {trap: 2}
