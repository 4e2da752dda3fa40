// A host can pass a kernel no bool, and no generic or private pointer. So the kernel takes a byte or a buffer, and
// converts it.
//
//   define spir_kernel void @k(i1 %on, ptr addrspace(4) %p)
//
//   define spir_kernel void @k(i8 %byte, ptr addrspace(1) %buffer) {
//     %on = trunc i8 %byte to i1
//     %p = addrspacecast ptr addrspace(1) %buffer to ptr addrspace(4)
#include "opencl/opencl.h"

static void receive_argument_as(Module *m, Function *kernel, uint32_t index, Type *parameter, Op conversion) {
  Value *argument = kernel->arguments[index];
  Builder b = builder_at_entry(m, kernel);
  Value *cast = build(&b, conversion, argument->type, VALUES(argument));
  FOR_BODY (inst, kernel)
    for (uint32_t i = 0; i < inst->count && inst != cast; i++)
      if (operand(inst, i) == argument) set_operand(inst, i, cast);
  const Type *type = kernel->type;
  Type **parameters = arena_copy(m->scratch, type->members, type->member_count * sizeof(Type *));
  parameters[index] = parameter;
  function_set_type(m, kernel, type_function(m, type->element, parameters, type->member_count, false));
}

void receive_argument_in(Module *m, Function *kernel, uint32_t index, uint32_t space) {
  Type *pointee = kernel->arguments[index]->type->element;
  receive_argument_as(m, kernel, index, type_pointer_to(m, pointee, space), OP_ADDRSPACECAST);
}

static bool lacks_a_host_form(const Function *kernel, uint32_t index) {
  const Type *type = kernel->type->members[index];
  if (type->kind != TYPE_POINTER) return type_is_int(type, 1);
  return (type->address_space == SPACE_GENERIC || type->address_space == SPACE_FUNCTION) &&
         !attr_has(attrs_of_parameter(kernel->attrs, index), ATTR_BY_VAL);
}

// By constant id. enqueue_kernel passes its block as a generic pointer.
static const bool *find_enqueued_kernels(Module *m) {
  bool *is_enqueued = ARENA_ARRAY(m->scratch, bool, m->constant_count);
  FOR_DEFINITIONS (fn, m)
    FOR_BODY (inst, fn)
      for (uint32_t i = 0; inst->op == OP_SPIRV && i < inst->count; i++)
        if (operand(inst, i)->op == OP_FUNCTION) is_enqueued[operand(inst, i)->id] = true;
  return is_enqueued;
}

void adapt_host_arguments(Module *m) {
  // llvm-spirv's output is also read back as IR, by tools that expect the signatures to be their own.
  if (m->options->profile.keeps_kernel_signatures) return;
  const bool *is_enqueued = NULL;
  FOR_DEFINITIONS (fn, m)
    for (uint32_t i = 0; fn->entry_point && i < fn->type->member_count; i++) {
      if (!lacks_a_host_form(fn, i)) continue;
      if (!is_enqueued) is_enqueued = find_enqueued_kernels(m);
      if (is_enqueued[fn->value.id]) break;
      if (fn->type->members[i]->kind == TYPE_POINTER)
        receive_argument_in(m, fn, i, SPACE_GLOBAL);
      else
        receive_argument_as(m, fn, i, m->i8, OP_TRUNC);
    }
}
