// Writes the names and the typed pointers that an old LLVM needs. For LLVM 14:
//
//   call ptr @llvm.stacksave.p0()  ->  call i8* @llvm.stacksave()
#include "ir/intrinsic.h"
#include "ir/rewrite.h"
#include "opencl/pointees.h"
#include "pass/constructor_list.h"
#include "reverse/passes.h"
#include "reverse/reverse.h"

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

// LLVM 22 dropped the size of a lifetime, and moved the alignment of a masked access to an attribute. This gives the
// place that the operand had, or -1 if the function has it or never did.
static int32_t dropped_operand(const Function *fn) {
  uint32_t count = fn->type->member_count;
  switch (fn->intrinsic) {
  case INTRINSIC_LIFETIME_START:
  case INTRINSIC_LIFETIME_END: return count == 1 ? 0 : -1;
  case INTRINSIC_MASKED_LOAD:
  case INTRINSIC_MASKED_GATHER: return count == 3 ? 1 : -1;
  case INTRINSIC_MASKED_STORE:
  case INTRINSIC_MASKED_SCATTER: return count == 3 ? 2 : -1;
  default: return -1;
  }
}

static Value *restore_operand(void *state, Value *call) {
  Module *m = state;
  const Function *callee = called_function(call);
  int32_t dropped = callee ? dropped_operand(callee) : -1;
  if (dropped < 0) return NULL;
  uint32_t place = (uint32_t)dropped, count = call_argument_count(call);
  Value *arguments[4];
  for (uint32_t i = 0; i < count; i++) arguments[i + (i >= place)] = operand(call, i);
  uint64_t alignment = place ? attrs_of_parameter(call_attrs(call), place - 1)->alignment : 0;
  arguments[place] =
      place ? const_int(m, m->i32, alignment && alignment <= INT32_MAX ? alignment : 1) : const_signed(m, m->i64, -1);
  Builder b = builder_before(m, call);
  Value *older = build_intrinsic(&b, (Intrinsic)callee->intrinsic, call->type, arguments, count + 1);
  return call->type->kind == TYPE_VOID ? call : older;
}

static void restore_dropped_operands(Module *m) {
  ValueVec newer = {0};
  FOR_FUNCTIONS (fn, m) {
    if (dropped_operand(fn) < 0) continue;
    VEC_PUSH(m->scratch, &newer, &fn->value);
    symbol_set_name(m, &fn->value, STR("")); // for the older form to take
  }
  FOR_DEFINITIONS (fn, m)
    if (newer.count) rewrite_function(m, fn, OP_BIT(OP_CALL), restore_operand, m);
  while (newer.count) value_remove(VEC_POP(&newer));
}

// With typed pointers, a masked access goes through a pointer to its vector.
static void type_masked_pointer(Module *m, Function *fn) {
  bool stores = fn->intrinsic == INTRINSIC_MASKED_STORE;
  if (!stores && fn->intrinsic != INTRINSIC_MASKED_LOAD) return;
  const Type *old = fn->type;
  Type **parameters = arena_copy(m->scratch, old->members, old->member_count * sizeof *parameters);
  parameters[stores] = type_pointer_to(m, stores ? parameters[0] : old->element, parameters[stores]->address_space);
  function_set_type(m, fn, type_function(m, old->element, parameters, old->member_count, false));
}

// Other vectors of pointers hold i8*, but those of a gather or a scatter must point to its elements.
static void type_gathered_pointers(Module *m, Function *fn) {
  bool stores = fn->intrinsic == INTRINSIC_MASKED_SCATTER;
  if (!stores && fn->intrinsic != INTRINSIC_MASKED_GATHER) return;
  const Type *old = fn->type;
  Type **parameters = arena_copy(m->scratch, old->members, old->member_count * sizeof *parameters);
  Type *element = type_scalar(stores ? parameters[0] : old->element), *pointers = parameters[stores];
  parameters[stores] = type_shaped_like(m, pointer_with(m, element, pointers->element->address_space), pointers);
  function_set_type(m, fn, type_function(m, old->element, parameters, old->member_count, false));
}

void type_pointers(Module *m) {
  if (m->options->llvm_version >= FIRST_OPAQUE_LLVM) return;
  FOR_FUNCTIONS (fn, m) type_gathered_pointers(m, fn);
  choose_pointees(m);
}

void fit_llvm_version(Module *m) {
  enum { FIRST_WITHOUT_THOSE_OPERANDS = 22 };
  FOR_FUNCTIONS (fn, m)
    if (fn->intrinsic == INTRINSIC_VA_ARG)
      fail(m->ctx, "va_arg can be compiled to SPIR-V, but not written as LLVM IR again");
  if (m->options->llvm_version < FIRST_WITHOUT_THOSE_OPERANDS) restore_dropped_operands(m);
  if (m->options->llvm_version >= FIRST_OPAQUE_LLVM) {
    keep_pointee_hints(m);
    return;
  }
  FOR_FUNCTIONS (fn, m) type_masked_pointer(m, fn);
  retype_structors(m);
  use_old_intrinsic_names(m);
  type_pointers(m);
}
