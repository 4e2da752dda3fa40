// From the IR that read_spirv leaves to IR that LLVM accepts.
#include "pass/pipeline.h"

#include "builtin/builtin.h"
#include "debug/debug.h"
#include "extension/extension.h"
#include "extension/helpers.h"
#include "ir/intrinsic.h"
#include "opencl/pointees.h"
#include "reverse/kernels.h"

// Old versions do not know these intrinsics by names with type suffixes.
static void use_old_intrinsic_names(Module *m) {
  FOR_FUNCTIONS (fn, m) {
    bool is_stack = fn->intrinsic == INTRINSIC_STACKSAVE || fn->intrinsic == INTRINSIC_STACKRESTORE;
    uint32_t first_with_suffix = is_stack ? 18 : fn->intrinsic == INTRINSIC_VAR_ANNOTATION ? 16 : 0;
    if (m->options->llvm_version >= first_with_suffix) continue;
    Str name = str_format(m->arena, "llvm.%s", intrinsic_spelling((Intrinsic)fn->intrinsic));
    if (!module_find_symbol(m, name)) symbol_set_name(m, &fn->value, name);
  }
}

static void type_pointers(Module *m) {
  enum { FIRST_WITHOUT_TYPED_POINTERS = 17 };
  if (m->options->llvm_version < FIRST_WITHOUT_TYPED_POINTERS) choose_pointees(m);
}

Pipeline reverse_pipeline(void) {
  static const Pass passes[] = {
      PASS(describe_module),  // before debug information takes the strings and OpSource away
      PASS(raise_debug_info), // while every instruction is still where its line put it
      PASS(separate_kernels), // before anything is attached to a wrapper that may go
      PASS(restore_intrinsics),
      PASS(raise_extensions), // before the instructions that have an LLVM form become calls
      PASS(raise_builtins),
      PASS(raise_accuracy),     // once there are calls to hold it
      PASS(describe_kernels),   // once extensions have taken their execution modes
      PASS(remove_spirv_forms), // once every pass has taken its decorations
      PASS(use_old_intrinsic_names), PASS(type_pointers),
  };
  return (Pipeline){passes, COUNT_OF(passes)};
}
