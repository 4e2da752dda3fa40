// Makes each entry point a spir_kernel function that nothing calls, as LLVM demands. One that is called gets a wrapper.
// The Khronos translator wraps every kernel so. Such a wrapper is removed again if nothing else calls the body, because
// some drivers look for a kernel's local variables only in the kernel itself:
//
//   define spir_func void @body() { WORK }
//   define void @k() entry_point Kernel "k" { call @body() }  ->  define spir_kernel void @k() { WORK }
#include "reverse/passes.h"

#include "ir/call_graph.h"
#include "pass/move_body.h"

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
  repeat_attributes(m, define_as_call(m, fn, callee));
  return fn;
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
  const ValueVec *calls = call_graph_build(m).calls;
  for (uint32_t i = 0, count = m->functions.count; i < count; i++) {
    Function *fn = m->functions.items[i];
    if (!function_is_kernel(fn) || fn->convention == CONVENTION_SPIR_KERNEL) continue;
    Function *kernel = fn, *wrapped = wrapped_function(fn);
    if (calls[fn->value.id].count) {
      kernel = forwarding_function_new(m, fn, STR(""));
      hand_over(m, fn, kernel);
    } else if (wrapped && calls[wrapped->value.id].count == 1) {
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
