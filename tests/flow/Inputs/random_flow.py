#!/usr/bin/env python3
"""Writes shaders with random control flow, with launch lines, and FileCheck lines from an interpreter.

Each invocation hashes the path that it takes. Blocks also use values and pointers of their dominators, and variables
that become phis. Reducible graphs have convergence tokens, and there the hash takes in which invocations ran each
block together, as LLVM defines that.
"""

from __future__ import annotations

import argparse
import random
from collections import Counter
from dataclasses import dataclass, field

LANES = 4  # no subgroup is smaller
GROUPS = 4
FUEL = 40  # after this many blocks, each takes its first edge, which leads forwards
VARIABLES = 3
MASK = 0xFFFFFFFF
BUFFER = 'target("spirv.VulkanBuffer", [0 x i32], 12, 1)'
BINDING = f"{BUFFER} @llvm.spv.resource.handlefrombinding.tspirv.VulkanBuffer_a0i32_12_1t"
ELEMENT = "ptr addrspace(11) @llvm.spv.resource.getpointer.p11.tspirv.VulkanBuffer_a0i32_12_1t"
TABLE = range(100, 108)
HEAD = f"""\
target triple = "spirv1.6-unknown-vulkan1.3-compute"
@name = private constant [2 x i8] c"b\\00"
declare i32 @llvm.umax.i32(i32, i32)
declare i32 @llvm.spv.thread.id.i32(i32)
declare i32 @llvm.spv.wave.reduce.sum.i32(i32) convergent
declare token @llvm.experimental.convergence.entry() convergent willreturn memory(none)
declare token @llvm.experimental.convergence.loop() convergent willreturn memory(none)
declare {BINDING}(i32, i32, i32, i32, ptr)
declare {ELEMENT}({BUFFER}, i32)"""

Token = tuple[int, ...]


@dataclass
class Block:
    targets: list[int]
    variable: int
    dominator: int = 0  # any that dominates it
    is_header: bool = False
    tokens: list[int] = field(default_factory=list)  # the blocks that define those in force, outermost first
    votes: bool = False


def find_dominators(blocks: list[Block]) -> list[set[int]]:
    found = [{0}] + [set(range(len(blocks))) for _ in blocks[1:]]
    has_changed = True
    while has_changed:
        has_changed = False
        for source, block in enumerate(blocks):
            for target in block.targets:
                narrower = found[target] & (found[source] | {target})
                has_changed |= narrower != found[target]
                found[target] = narrower
    return found


def predecessors(blocks: list[Block], target: int) -> list[int]:
    return [source for source, block in enumerate(blocks) if target in block.targets]


def natural_loop(blocks: list[Block], header: int) -> set[int]:
    body, stack = {header}, [source for source in predecessors(blocks, header) if source >= header]
    while stack:
        if (member := stack.pop()) not in body:
            body.add(member)
            stack += predecessors(blocks, member)
    return body


def give_tokens(rng: random.Random, blocks: list[Block]) -> None:
    """A block must use the token of each loop that it is in, and may go on using those of loops that it has left."""
    loops = {n: natural_loop(blocks, n) for n in range(1, len(blocks)) if max(predecessors(blocks, n)) >= n}
    blocks[0].tokens = [0]
    for n, block in enumerate(blocks[1:], 1):
        stacks = [blocks[source].tokens for source in predecessors(blocks, n) if source < n]
        tokens = [column[0] for column in zip(*stacks, strict=False) if len(set(column)) == 1]
        while len(tokens) > 1 and n not in loops[tokens[-1]] and rng.random() < 0.6:
            tokens.pop()
        block.is_header = n in loops
        block.tokens = [*tokens, n] if block.is_header else tokens
        block.votes = rng.random() < 0.5


def make_graph(rng: random.Random, size: int) -> list[Block]:
    """Edges go to higher numbers, apart from those that close cycles."""
    reach, is_reducible = rng.choice([2, 3, 6, size]), rng.random() < 0.65
    blocks = [Block([], rng.randrange(VARIABLES)) for _ in range(size)]
    for n in range(1, size):
        blocks[rng.randrange(max(0, n - reach), n)].targets.append(n)
    for n, block in enumerate(blocks[:-1]):
        wanted = rng.choices([0, 1, 2, 5], [1, 6, 8, 2])[0]
        block.targets += [rng.randint(n + 1, min(size - 1, n + reach)) for _ in range(wanted - len(block.targets))]
        rng.shuffle(block.targets)
    dominators = find_dominators(blocks)
    for n, block in enumerate(blocks[1:-1], 1):
        if block.targets and rng.random() < 0.3:
            block.targets.append(rng.choice(sorted(dominators[n] - {0})) if is_reducible else rng.randint(1, n))
    for n, above in enumerate(find_dominators(blocks)):
        blocks[n].dominator = rng.choice(sorted(above))
    if is_reducible:
        give_tokens(rng, blocks)
    return blocks


def make_shape(name: str, n: int) -> list[Block]:
    """Graphs that would nest n deep if each follower or each branch had a construct of its own."""
    shapes: dict[str, list[list[int]]] = {
        "ladder": [[2 * n - 1 - i, i + 1] for i in range(n)] + [[n + i + 1] for i in range(n - 1)],
        "fall-through": [list(range(n, 0, -1))] + [[i + 1] for i in range(1, n)],
        "else-if": [[n + i, i + 1] for i in range(n)] + [[2 * n]] * n,
        "exits": [[1]] + [[n + i, i % n + 1] for i in range(1, n + 1)] + [[n + i + 1] for i in range(1, n + 1)],
        "loops": [[i + 1] for i in range(n + 1)] + [[n + i + 2, n - i] for i in range(n)],
    }
    return [Block(targets, i % VARIABLES) for i, targets in enumerate(shapes[name])] + [Block([], 0)]


def bundle(definer: int) -> str:
    return f'["convergencectrl"(token %token{definer})]'


def terminator(n: int, targets: list[int]) -> list[str]:
    if len(targets) < 2:
        return [f"br label %b{targets[0]}" if targets else "br label %done"]
    lines = [
        f"%bits{n} = lshr i32 %hash{n}, 16",
        f"%pick{n} = urem i32 %bits{n}, {len(targets)}",
        f"%lives{n} = icmp ult i32 %steps{n}, %fuel",
        f"%edge{n} = select i1 %lives{n}, i32 %pick{n}, i32 0",
    ]
    if len(targets) == 2:
        return [
            *lines,
            f"%first{n} = icmp eq i32 %edge{n}, 0",
            f"br i1 %first{n}, label %b{targets[0]}, label %b{targets[1]}",
        ]
    cases = " ".join(f"i32 {i}, label %b{target}" for i, target in enumerate(targets) if i)
    return [*lines, f"switch i32 %edge{n}, label %b{targets[0]} [{cases}]"]


def block_lines(n: int, block: Block) -> list[str]:
    lines = []
    if block.is_header:
        lines.append(f"%token{n} = call token @llvm.experimental.convergence.loop() {bundle(block.tokens[-2])}")
    lines += [
        f"%path{n} = load i32, ptr %path",
        f"%steps{n} = load i32, ptr %steps",
        f"%old{n} = load i32, ptr %variable{block.variable}",
        f"%index{n} = urem i32 %path{n}, {len(TABLE)}",
        f"%pointer{n} = call {ELEMENT}({BUFFER} %table, i32 %index{n})",
        f"%entry{n} = load i32, ptr addrspace(11) %pointer{block.dominator}",
        f"%a{n} = add i32 %path{n}, %entry{n}",
        f"%c{n} = add i32 %a{n}, %old{n}",
        f"%d{n} = add i32 %c{n}, %steps{block.dominator}",
        f"%mixed{n} = xor i32 %d{n}, {n}",
        f"%hash{n} = mul i32 %mixed{n}, 2654435761",
        f"%next{n} = add i32 %steps{n}, 1",
        f"store i32 %hash{n}, ptr %path",
        f"store i32 %next{n}, ptr %steps",
        f"store i32 %path{n}, ptr %variable{block.variable}",
    ]
    if block.votes:
        lines += [
            f"%lanes{n} = call i32 @llvm.spv.wave.reduce.sum.i32(i32 %lane) {bundle(block.tokens[-1])}",
            f"%votes{n} = load i32, ptr %votes",
            f"%scaled{n} = mul i32 %votes{n}, 17",
            f"%voted{n} = add i32 %scaled{n}, %lanes{n}",
            f"store i32 %voted{n}, ptr %votes",
        ]
    return lines + terminator(n, block.targets)


def shader(name: str, blocks: list[Block]) -> str:
    variables = ["path", "steps", "votes", *(f"variable{i}" for i in range(VARIABLES))]
    start = [
        "%token0 = call token @llvm.experimental.convergence.entry()",
        *(f"%{variable} = alloca i32" for variable in variables),
        "%id = call i32 @llvm.spv.thread.id.i32(i32 0)",
        # Opaque, so that no branch folds.
        f"%fuel = call i32 @llvm.umax.i32(i32 %id, i32 {FUEL})",
        f"%number = urem i32 %id, {LANES}",
        "%lane = shl i32 1, %number",
        *(f"store i32 {'%id' if variable == 'path' else 0}, ptr %{variable}" for variable in variables),
        f"%table = call {BINDING}(i32 0, i32 0, i32 1, i32 0, ptr @name)",
        f"%out = call {BINDING}(i32 0, i32 1, i32 1, i32 0, ptr @name)",
    ]
    end = [
        "%last.path = load i32, ptr %path",
        "%last.votes = load i32, ptr %votes",
        "%result = xor i32 %last.path, %last.votes",
        f"%place = call {ELEMENT}({BUFFER} %out, i32 %id)",
        "store i32 %result, ptr addrspace(11) %place",
        "ret void",
    ]
    body = [(f"b{n}", (start if n == 0 else []) + block_lines(n, block)) for n, block in enumerate(blocks)]
    text = "".join(f"{label}:\n" + "".join(f"  {line}\n" for line in lines) for label, lines in [*body, ("done", end)])
    return f'define void @{name}() convergent "hlsl.shader"="compute" "hlsl.numthreads"="{LANES},1,1" {{\n{text}}}'


def interpret(blocks: list[Block], invocation: int) -> tuple[int, list[Token]]:
    """The path's hash, and what identifies each dynamic instance of a vote."""
    n, path, steps, variables = 0, invocation, 0, [0] * VARIABLES
    seen: dict[int, int] = {}
    tokens: dict[int, Token] = {0: ()}
    turns: Counter[Token] = Counter()
    votes = []
    while True:
        block = blocks[n]
        if block.is_header:
            heart = (*tokens[block.tokens[-2]], n)
            turns[heart] += 1
            tokens[n] = (*heart, turns[heart])
        if block.votes:
            votes.append((*tokens[block.tokens[-1]], n))
        seen[n] = TABLE[path % len(TABLE)] + steps
        mixed = (path + seen[block.dominator] + variables[block.variable]) ^ n
        variables[block.variable], path = path, mixed * 2654435761 & MASK
        if not block.targets:
            return path, votes
        n = block.targets[(path >> 16) % len(block.targets) if steps < FUEL else 0]
        steps += 1


def expected_words(blocks: list[Block]) -> list[int]:
    words = []
    for group in range(GROUPS):
        runs = [interpret(blocks, group * LANES + lane) for lane in range(LANES)]
        for path, votes in runs:
            total = 0
            for vote in votes:
                total = total * 17 + sum(1 << lane for lane, (_, others) in enumerate(runs) if vote in others)
            words.append((path ^ total) & MASK)
    return words


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=20)
    parser.add_argument("--blocks", type=int, default=24, help="the most in one shader")
    parser.add_argument("--shape", action="append", help="this shape, with --blocks steps, in place of random graphs")
    options = parser.parse_args()
    if options.shape:
        graphs = [make_shape(shape, options.blocks) for shape in options.shape]
    else:
        rngs = map(random.Random, range(options.first, options.first + options.count))
        graphs = [make_graph(rng, rng.randint(4, options.blocks)) for rng in rngs]
    print(HEAD)
    for n, blocks in enumerate(graphs, options.first):
        print(f"; LAUNCH: entry=s{n} groups={GROUPS} 0=in:u32:{TABLE[0]}..{TABLE[-1]} 1=out:u32:{GROUPS * LANES}")
        print(f"; CHECK: s{n}[1]: {' '.join(map(str, expected_words(blocks)))}")
        print(shader(f"s{n}", blocks))


if __name__ == "__main__":
    main()
