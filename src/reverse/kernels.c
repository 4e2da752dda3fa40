// LLVM forbids a call to a kernel, so a kernel that is called needs a wrapper. The Khronos translator gives every
// kernel one, and drivers expect it to go again: some look for a kernel's local variables in its own body.
//
//   define spir_func void @body() { WORK }
//   define void @k() entry_point Kernel "k" { call @body() }  ->  define spir_kernel void @k() { WORK }
#include "reverse/passes.h"

#include "gen/spirv_enums.h"
#include "ir/builder.h"

void repeat_attributes(Module *m, Value *call) {
  const Function *callee = called_function(call);
  if (!callee->intrinsic && (callee->attrs->parameter_count || callee->attrs->result.kinds))
    value_extra(m, call)->attrs = callee->attrs;
}

Function *forwarding_function_new(Module *m, Function *callee, Str name) {
  Function *fn = function_new(m, name, callee->type);
  fn->value.type = callee->value.type;
  fn->convention = callee->convention;
  fn->attrs = callee->attrs;
  for (uint32_t i = 0; i < fn->type->member_count; i++) {
    fn->arguments[i]->argument->pointee_hint = callee->arguments[i]->argument->pointee_hint;
    if (has_extra(callee->arguments[i])) *value_extra(m, fn->arguments[i]) = *extra_of(callee->arguments[i]);
  }
  Builder b = builder_at_end(m, block_append_new(m, fn));
  repeat_attributes(m, build_call(&b, callee, fn->arguments, fn->type->member_count));
  build_ret(&b, NULL);
  return fn;
}

// By the callee's id.
static uint32_t *count_calls(Module *m) {
  uint32_t *counts = ARENA_ARRAY(m->scratch, uint32_t, m->constant_count);
  FOR_DEFINITIONS (fn, m) {
    if (!(fn->ops & OP_BIT(OP_CALL))) continue;
    FOR_BLOCKS (block, fn) {
      FOR_INSTS (inst, block) {
        if (called_function(inst)) counts[call_callee(inst)->id]++;
      }
    }
  }
  return counts;
}

// The function that a kernel passes its arguments to, if that is all it does and the two were given one name.
static Function *wrapped_function(const Function *kernel) {
  const Value *call = kernel->first->first;
  Function *callee = called_function(call);
  if (!callee || call->next->op != OP_RET || callee->type != kernel->type || function_is_declaration(callee) ||
      function_is_kernel(callee))
    return NULL;
  for (uint32_t i = 0; i < call_argument_count(call); i++)
    if (operand(call, i) != kernel->arguments[i]) return NULL;
  const Decoration *link = find_decoration(&callee->value, SpvDecorationLinkageAttributes);
  return link && str_equal(*link->operands[0]->string, kernel->entry_point->name) ? callee : NULL;
}

// `to` takes over the name, the entry point and the attachments that describe the kernel.
static void hand_over(Module *m, Function *from, Function *to) {
  to->entry_point = from->entry_point;
  from->entry_point = NULL;
  for (const Attachment *a = value_attachments(&from->value); a; a = a->next)
    if (str_starts_with(a->kind, "kernel_arg_")) md_attach(m, &to->value, a->kind, a->node);
  symbol_set_name(m, &from->value, str_format(m->arena, "%.*s.body", STR_ARG(to->entry_point->name)));
  symbol_set_name(m, &to->value, to->entry_point->name);
  from->linkage = LINKAGE_INTERNAL;
}

void separate_kernels(Module *m) {
  const uint32_t *calls = count_calls(m);
  for (uint32_t i = 0, count = m->functions.count; i < count; i++) {
    Function *fn = m->functions.items[i];
    if (!function_is_kernel(fn) || fn->convention == CONVENTION_SPIR_KERNEL) continue;
    Function *kernel = fn, *wrapped = wrapped_function(fn);
    if (calls[fn->value.id]) {
      kernel = forwarding_function_new(m, fn, STR(""));
      hand_over(m, fn, kernel);
    } else if (wrapped && calls[wrapped->value.id] == 1) {
      kernel = wrapped;
      hand_over(m, fn, kernel);
      value_replace(&fn->value, &kernel->value);
    } else if (wrapped) {
      wrapped->linkage = LINKAGE_INTERNAL;
    }
    kernel->convention = CONVENTION_SPIR_KERNEL;
    if (linkage_is_local(kernel->linkage)) kernel->linkage = LINKAGE_EXTERNAL;
  }
}
