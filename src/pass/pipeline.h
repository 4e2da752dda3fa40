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
  INLINED = 1 << 4,                 // calls are direct; none enters an entry point, or passes an export a pointer
  BUILTINS_LOWERED = 1 << 5,        // no call to a builtin is left
  NO_TRAPS = 1 << 6,
  OWN_INSTRUCTIONS = 1 << 7, // no instruction is of the other target's extended set
  EXPANDED = 1 << 8,         // the target has an instruction for each operation
  LEGAL_TYPES = 1 << 9,      // and the type of each value
  SELECTED = 1 << 10,        // intrinsics, atomics, fences and frem are SPIR-V instructions
  LINKED = 1 << 11,          // what another module defines is decorated as an import
  TYPED_POINTERS = 1 << 12,  // each pointer has the pointee that its uses demand
  STRUCTURED = 1 << 13,      // each loop and each choice has its merge instruction
  NO_DEBUG_RECORDS = 1 << 14,

  // Narrow rules of SPIR-V, each kept by one pass.
  GLOBALS_PLACED = 1 << 15,          // none is in the private or the generic space
  ALLOCAS_PLACED = 1 << 16,          // each is in the entry block, with a fixed size
  DISTINCT_TARGETS = 1 << 17,        // of each conditional branch, where the version demands it
  SAMPLED_IMAGES_CONFINED = 1 << 18, // to the image instructions of their own block
  IMAGE_TYPES = 1 << 19,             // have no 64-bit texels in a kernel, and no access qualifier in a shader
  STAGE_VARIABLES = 1 << 20,         // inputs and outputs are no bools, and are Flat where they must be
  STAGE_RULES = 1 << 21,             // entry points have the modes and the scopes that their stages demand
  ARGUMENTS_BOUND = 1 << 22,         // on Vulkan, entry points have no parameters

  // On the way back.
  LLVM_EXPRESSIONS = 1 << 23,      // instructions use only the constant expressions that every LLVM has
  LLVM_CONSTRUCTORS = 1 << 24,     // llvm.global_ctors and llvm.global_dtors list functions, and not casts of them
  NO_SPIRV_INSTRUCTIONS = 1 << 25, // in functions
  PLAIN_LLVM = 1 << 26,            // no decoration or module-level instruction is left either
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
