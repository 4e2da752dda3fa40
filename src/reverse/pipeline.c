// From the IR that read_spirv leaves to IR that LLVM accepts.
#include "pass/pipeline.h"

#include "builtin/builtin.h"
#include "debug/debug.h"
#include "extension/extension.h"
#include "extension/helpers.h"
#include "reverse/passes.h"

static const Pass passes[] = {
    PASS(describe_module),  // before debug information takes the strings and OpSource away
    PASS(raise_debug_info), // while every instruction is still where its line put it
    PASS(separate_kernels), // before anything is attached to a wrapper that may go
    PASS(restore_intrinsics),
    PASS(raise_extensions), // before the instructions that have an LLVM form become calls
    // Before the builtins in a constant expression are looked for:
    PASS(expand_address_arithmetic, .gives = LLVM_EXPRESSIONS),
    PASS(raise_builtins, .gives = NO_SPIRV_INSTRUCTIONS),
    PASS(mark_volatile_accesses),                         // once builtin variables are no longer loaded
    PASS(raise_accuracy, .needs = NO_SPIRV_INSTRUCTIONS), // once there are calls to hold it
    PASS(describe_kernels),                               // once extensions have taken their execution modes
    // Once every pass has taken its decorations:
    PASS(remove_spirv_forms, .needs = NO_SPIRV_INSTRUCTIONS, .gives = PLAIN_LLVM),

    PASS(retype_structors, .gives = LLVM_CONSTRUCTORS), // while the lists' pointers are still opaque
    PASS(use_old_intrinsic_names),
    // Last, since every other pass works on opaque pointers:
    PASS(type_pointers, .needs = BLOCKS_ORDERED | NO_SPIRV_INSTRUCTIONS, .gives = TYPED_POINTERS),
};

Pipeline reverse_pipeline(void) { return (Pipeline){passes, COUNT_OF(passes)}; }
