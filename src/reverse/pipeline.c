// From the IR that read_spirv leaves to IR that LLVM accepts.
#include "pass/pipeline.h"

#include "builtin/builtin.h"
#include "debug/debug.h"
#include "extension/extension.h"
#include "extension/helpers.h"
#include "ir/intrinsic.h"
#include "opencl/pointees.h"
#include "reverse/kernels.h"

enum { FIRST_WITHOUT_TYPED_POINTERS = 17 };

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

// LLVM wants each entry to hold a pointer to the function itself: in its address space, and with its type.
static void retype_structor_list(Module *m, const char *name) {
  Value *list = module_find_symbol(m, str_of(name));
  Value *old = list && list->op == OP_GLOBAL ? global_initializer(as_global(list)) : NULL;
  if (!old || old->op != OP_CONST_AGGREGATE) return;
  Value **entries = ARENA_ARRAY(m->scratch, Value *, old->count);
  for (uint32_t i = 0; i < old->count; i++) {
    const Value *entry = operand(old, i);
    if (entry->op != OP_CONST_AGGREGATE || entry->count != 3) return;
    Value *callee = operand(entry, 1);
    while (callee->op == OP_ADDRSPACECAST || callee->op == OP_BITCAST) callee = operand(callee, 0);
    if (callee->op != OP_FUNCTION) return;
    Type *pointer = callee->type;
    if (m->options->llvm_version < FIRST_WITHOUT_TYPED_POINTERS)
      pointer = type_pointer_to(m, as_function(callee)->type, pointer->address_space);
    Type *type = type_struct(m, (Type *[]){operand(entry, 0)->type, pointer, operand(entry, 2)->type}, 3, false);
    entries[i] = const_aggregate(m, type, VALUES(operand(entry, 0), callee, operand(entry, 2)));
  }
  as_global(list)->value_type = type_array(m, entries[0]->type, old->count);
  global_set_initializer(m, as_global(list), const_aggregate(m, as_global(list)->value_type, entries, old->count));
}

static void retype_structors(Module *m) {
  retype_structor_list(m, "llvm.global_ctors");
  retype_structor_list(m, "llvm.global_dtors");
}

static void type_pointers(Module *m) {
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
      PASS(retype_structors),   PASS(use_old_intrinsic_names), PASS(type_pointers),
  };
  return (Pipeline){passes, COUNT_OF(passes)};
}
