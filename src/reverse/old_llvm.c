// Writes the names and the typed pointers that an old LLVM needs. For LLVM 14:
//
//   call ptr @llvm.stacksave.p0()  ->  call i8* @llvm.stacksave()
#include "ir/intrinsic.h"
#include "opencl/pointees.h"
#include "pass/constructor_list.h"
#include "reverse/passes.h"

// Old versions do not know these intrinsics by names with type suffixes.
void use_old_intrinsic_names(Module *m) {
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
  Global *list = find_constructor_list(m, name);
  Value *old = list ? global_initializer(list) : NULL;
  if (!old || old->op != OP_CONST_AGGREGATE) return;
  Value **entries = ARENA_ARRAY(m->scratch, Value *, old->count);
  for (uint32_t i = 0; i < old->count; i++) {
    const Value *entry = operand(old, i);
    if (entry->op != OP_CONST_AGGREGATE || entry->count != 3) return;
    Value *callee = operand(entry, 1);
    while (callee->op == OP_ADDRSPACECAST || callee->op == OP_BITCAST) callee = operand(callee, 0);
    if (callee->op != OP_FUNCTION) return;
    Type *pointer = callee->type;
    if (m->options->llvm_version < FIRST_OPAQUE_LLVM)
      pointer = type_pointer_to(m, as_function(callee)->type, pointer->address_space);
    Type *type = type_struct(m, (Type *[]){operand(entry, 0)->type, pointer, operand(entry, 2)->type}, 3, false);
    entries[i] = const_aggregate(m, type, VALUES(operand(entry, 0), callee, operand(entry, 2)));
  }
  list->value_type = type_array(m, entries[0]->type, old->count);
  global_set_initializer(m, list, const_aggregate(m, list->value_type, entries, old->count));
}

void retype_structors(Module *m) {
  retype_structor_list(m, "llvm.global_ctors");
  retype_structor_list(m, "llvm.global_dtors");
}

void type_pointers(Module *m) {
  if (m->options->llvm_version < FIRST_OPAQUE_LLVM) choose_pointees(m);
}
