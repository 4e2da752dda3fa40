"""Writes a kernel of random 64-bit arithmetic on extended words and on counters, with its launch and its results.

The numbers stay near the ends of a word, where 32-bit arithmetic would differ.
"""

import random
import sys

EDGES = [0, 1, 2, 3, 7, 255, 2**31 - 1, 2**31, 2**31 + 1, 2**32 - 2, 2**32 - 1]
CONSTANTS = [*EDGES, 2**32, 3 * 2**32, 2**64 - 1, 2**64 - 2**31, 2**64 - 2**32]
STATEMENTS, INPUTS = 400, 12


def signed(x, bits=64):
    return x - (x >> (bits - 1) << bits)


def quotient(x, y):
    return abs(x) // abs(y) * (1 if (x < 0) == (y < 0) else -1)


BINARY = {
    "add": lambda x, y: x + y,
    "sub": lambda x, y: x - y,
    "mul": lambda x, y: x * y,
    "and": lambda x, y: x & y,
    "or": lambda x, y: x | y,
    "xor": lambda x, y: x ^ y,
    "shl": lambda x, y: x << y,
    "lshr": lambda x, y: x >> y,
    "ashr": lambda x, y: signed(x) >> y,
    "udiv": lambda x, y: x // y,
    "urem": lambda x, y: x % y,
    "sdiv": lambda x, y: quotient(signed(x), signed(y)),
    "srem": lambda x, y: signed(x) - quotient(signed(x), signed(y)) * signed(y),
}
PREDICATES = {
    "ne": lambda x, y: x != y,
    "ult": lambda x, y: x < y,
    "uge": lambda x, y: x >= y,
    "slt": lambda x, y: signed(x) < signed(y),
    "sgt": lambda x, y: signed(x) > signed(y),
}


class Kernel:
    """A value is its name and its number."""

    def __init__(self, seed):
        self.random, self.lines, self.results, self.block = random.Random(seed), [], [], "entry"
        self.inputs = [self.random.choice(EDGES) for _ in range(INPUTS)]
        for i in range(INPUTS):
            self.emit(f"load i32, ptr addrspace(1) {self.place('%in', i)}", 0, f"%in{i}")

    def emit(self, text, number, name=None):
        name = name or f"%v{len(self.lines)}"
        self.lines.append(f"{name} = {text}")
        return name, number % 2**64

    def place(self, buffer, index):
        return self.emit(f"getelementptr i32, ptr addrspace(1) {buffer}, i32 {index}", 0)[0]

    def extended(self):
        i, is_signed = self.random.randrange(INPUTS), self.random.random() < 0.4
        number = signed(self.inputs[i], 32) if is_signed else self.inputs[i]
        return self.emit(f"{'sext' if is_signed else 'zext'} i32 %in{i} to i64", number)

    def binary(self, op, x, y):
        return self.emit(f"{op} i64 {x[0]}, {y[0]}", BINARY[op](x[1], y[1]))

    def constant(self, numbers):
        number = self.random.choice(numbers)
        return signed(number), number

    def comparison(self, depth):
        predicate, x, y = self.random.choice(list(PREDICATES)), self.value(depth), self.value(depth)
        return self.emit(f"icmp {predicate} i64 {x[0]}, {y[0]}", PREDICATES[predicate](x[1], y[1]))

    def counter(self):
        """The last value of a loop's counter, or the one after it."""
        while True:
            start, limit, step = self.extended(), self.extended(), self.random.choice([1, 1, 2, 2**24])
            predicate, tests_next = self.random.choice(["ne", "ult", "slt"]), self.random.random() < 0.5
            values = [(start[1] + turn * step) % 2**64 for turn in range(301)]
            turns = [turn for turn in range(300) if not PREDICATES[predicate](values[turn + tests_next], limit[1])]
            if turns:
                break
        n, last = len(self.lines), values[turns[0]]
        flags = "nsw nuw" if start[1] <= values[turns[0] + 1] else "nsw"
        self.lines += [
            f"br label %loop{n}\nloop{n}:\n%i{n} = phi i64 [{start[0]}, %{self.block}], [%next{n}, %loop{n}]",
            f"%next{n} = add {flags} i64 %i{n}, {step}",
            f"%again{n} = icmp {predicate} i64 %{'next' if tests_next else 'i'}{n}, {limit[0]}",
            f"br i1 %again{n}, label %loop{n}, label %end{n}\nend{n}:",
        ]
        self.block = f"end{n}"
        return self.random.choice([(f"%i{n}", last), (f"%next{n}", (last + step) % 2**64)])

    def value(self, depth):
        kind = self.random.choice([*BINARY, "select", "shifts", "word", "word"]) if depth else "word"
        if kind == "word":
            return self.counter() if self.random.random() < 0.04 else self.extended()
        x = self.value(depth - 1)
        if kind == "select":
            condition, y = self.comparison(depth - 1), self.value(depth - 1)
            return self.emit(f"select i1 {condition[0]}, i64 {x[0]}, i64 {y[0]}", x[1] if condition[1] else y[1])
        if kind == "shifts":
            x = self.binary("shl", x, self.constant([31, 32, 32, 34]))
            x = self.binary(self.random.choice(["add", "sub", "mul"]), x, self.constant(CONSTANTS[-6:]))
            return self.binary("ashr", x, self.constant([1, 30, 32, 33, 63]))
        if kind in ("shl", "lshr", "ashr"):
            return self.binary(kind, x, self.constant([0, 1, 2, 24, 31, 32, 33]))
        y = self.value(depth - 1) if self.random.random() < 0.5 else self.constant(CONSTANTS)
        may_be_undefined = kind[1:] in ("div", "rem") and signed(y[1]) in (0, -1)
        return self.binary("add" if may_be_undefined else kind, x, y)

    def statement(self):
        depth, kind = self.random.randrange(4), self.random.choice(["low", "high", "comparison"])
        x = self.comparison(min(depth, 2)) if kind == "comparison" else self.value(depth)
        if kind == "high":
            x = self.binary("lshr", x, (32, 32))
        word, _ = self.emit(f"zext i1 {x[0]} to i32" if kind == "comparison" else f"trunc i64 {x[0]} to i32", 0)
        self.lines.append(f"store i32 {word}, ptr addrspace(1) {self.place('%out', len(self.results))}")
        self.results.append(x[1] % 2**32)


kernel = Kernel(int(sys.argv[1]))
for _ in range(STATEMENTS):
    kernel.statement()
print(f"; LAUNCH: entry=k 0=in:u32:{','.join(map(str, kernel.inputs))} 1=out:u32:{STATEMENTS}")
print("; CHECK: k[1]:", *kernel.results)
print('target triple = "spirv64-unknown-unknown"')
print("define spir_kernel void @k(ptr addrspace(1) %in, ptr addrspace(1) %out) {\nentry:")
print(*kernel.lines, "ret void\n}", sep="\n")
