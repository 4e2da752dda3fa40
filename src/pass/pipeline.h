// A pipeline is a list of passes, run in order. Each says what it needs of the IR and what it promises:
//
//   PASS(select_operations, .needs = LEGAL_TYPES | EXPANDED, .gives = SELECTED),
//
// A property holds from the pass that gives it until one that undoes it. Debug builds check that on the IR after every
// pass, and --passes checks a pass's needs in every build. api/properties.c has the checks.
#ifndef LLSPV_PASS_PIPELINE_H
#define LLSPV_PASS_PIPELINE_H

#include "ir/module.h"

enum Property {
  BLOCKS_ORDERED = 1 << 0,          // each block comes after its dominators. The input starts so
  NO_ALIASES = 1 << 1,              // every symbol is a variable or a function
  ENTRY_POINTS = 1 << 2,            // kernels and shaders are entry points, and nothing calls a kernel
  NO_CONSTANT_EXPRESSIONS = 1 << 3, // among the operands of instructions
  INLINED = 1 << 4,                 // no pointer or handle passes to a function with a body
  BUILTINS_LOWERED = 1 << 5,        // no call to a builtin is left
  NO_TRAPS = 1 << 6,
  EXPANDED = 1 << 7,        // the target has an instruction for each operation
  LEGAL_TYPES = 1 << 8,     // and the type of each value
  SELECTED = 1 << 9,        // intrinsics, atomics, fences and frem are SPIR-V instructions
  LINKED = 1 << 10,         // what another module defines is decorated as an import
  TYPED_POINTERS = 1 << 11, // each pointer has the pointee that its uses demand
  STRUCTURED = 1 << 12,     // each loop and each choice has its merge instruction
  NO_DEBUG_RECORDS = 1 << 13,
  NO_SPIRV_INSTRUCTIONS = 1 << 14, // in functions, on the way back
  NO_DECORATIONS = 1 << 15,        // likewise
  OWN_INSTRUCTIONS = 1 << 16,      // no instruction is of the other target's extended set
};

typedef struct Pass {
  const char *name; // the function's own, which has "-" for "_" on the command line
  void (*run)(Module *m);
  uint32_t needs, gives, undoes; // sets of properties
} Pass;

#define PASS(...) PASS_ROW(__VA_ARGS__, )
#define PASS_ROW(function, ...) \
  { #function, function, __VA_ARGS__ }

typedef struct Pipeline {
  const Pass *passes;
  size_t count;
} Pipeline;

Pipeline opencl_pipeline(void);
Pipeline vulkan_pipeline(void);
Pipeline reverse_pipeline(void);

#endif
