// Turns fully lowered IR into SPIR-V words. It makes no decisions: each value is one instruction, and it reports
// anything that a pass should have lowered.
//
// Types     Each is emitted as it is, with its decorations. An opaque pointer is i8*. A target type
//           "spirv.X" is OpTypeX, whose id operands come from its members and then, as i32 constants, from its
//           numbers; SignedImage, SampledImage and spirv.Type are understood. [0 x T] has length 1.
// i1        Only in and, or, xor, icmp eq and ne, select, phi, branches, calls and composites; loads and stores of
//           it are emitted as they are.
// Pointers  Every use has the exact pointee that SPIR-V demands. A GEP is Op[InBounds]PtrAccessChain. A symbol or
//           an alloca has the typed pointer as its type. Allocas in the entry block become its variables.
// Absent    Intrinsics, atomics and fences, freeze, frem, debug records, fcmp true and false (and on Vulkan ord and
//           uno), constant expressions as operands of instructions, and a select that the version lacks.
// Flags     Those in the module's stated_flags become decorations, and the others are dropped.
//           Alignment, volatile and !nontemporal become memory operands.
// Symbols   All are emitted but the llvm.* ones, with the decorations, entry points and control that passes gave them.
// Blocks    In list order. Merge instructions are SPIR-V instructions before the terminator.
#ifndef LLSPV_EMIT_EMIT_H
#define LLSPV_EMIT_EMIT_H

#include "ir/module.h"
#include "spirv/requirements.h"

// The IR that a run of words came from, from `word` until the next origin.
typedef struct Origin {
  size_t word; // in the finished module
  const Value *value;
} Origin;

typedef struct Emitted {
  WordVec words;
  Solution solution;
  VEC(Origin) origins; // only on request
} Emitted;

// Fails, at the instruction that causes it, if the target cannot meet a need.
Emitted emit_module(Module *m, bool with_origins);
// NULL if the word has none.
const Value *emitted_origin(const Emitted *emitted, size_t word);

#endif
