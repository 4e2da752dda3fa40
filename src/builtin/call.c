#include "builtin/call.h"

#include "builtin/builtin.h"
#include "ir/storage.h"

_Noreturn void fail_signature(const Call *c) {
  Str name = demangled_name(c->m, value_name(call_callee(c->inst)));
  fail_on(c->m, c->inst, "the builtin '%.*s' has no form of type '%s'", STR_ARG(name),
          type_text(c->m, c->inst->source_type));
}

Value *build_operation(Call *c, uint32_t operation, Type *type, Value *const *values, uint32_t count) {
  Value *inst = build_coded(&c->b, operation, type, values, count);
  Extra *from = extra_of(c->inst);
  inst->flags |= c->inst->flags & FLAGS_FAST_MATH;
  if (from && (from->attachments || from->decorations)) {
    Extra *to = value_extra(c->m, inst);
    to->attachments = from->attachments;
    value_set_decorations(c->m, inst, from->decorations);
    from->decorations = NULL;
  }
  return inst;
}

void turn_into_operation(Value *call, uint32_t operation) {
  call->op = is_in_extended_set(operation) ? OP_EXT_INST : OP_SPIRV;
  call->detail = 0;
  call->count--;
  call->bits = 0;
  call->spirv.opcode = operation_number(operation);
  if (call->op == OP_EXT_INST) call->spirv.set = operation_set(operation);
  if (has_extra(call)) extra_of(call)->attrs = NULL;
  call->block->function->ops |= OP_BIT(call->op);
}

Value *become_operation(Call *c, uint32_t operation) {
  c->builtin->direct_type = c->inst->source_type;
  c->builtin->direct_operation = operation;
  turn_into_operation(c->inst, operation);
  return c->inst;
}

Value *integer_argument(Call *c, uint32_t index, Type *type) {
  require_signature(c, index < c->count && c->arguments[index]->type->kind == TYPE_INT);
  return build_int_resize(&c->b, c->arguments[index], type, false);
}

Value *pointer_argument(Call *c, uint32_t index, Type *pointee) {
  require_signature(c, index < c->count && c->arguments[index]->type->kind == TYPE_POINTER);
  return build_pointer_as(&c->b, c->arguments[index], pointee);
}

Value *output_argument(Call *c, uint32_t index, Type *pointee) {
  Value *pointer = pointer_argument(c, index, pointee);
  require_signature(c, address_space_is_writable(pointer->type->address_space));
  return pointer;
}

Type *struct_result_type(const Call *c) {
  const AttrSet *attrs = attrs_of_parameter(call_attrs(c->inst), 0);
  if (!attr_has(attrs, ATTR_STRUCT_RET)) attrs = attrs_of_parameter(called_function(c->inst)->attrs, 0);
  bool is_there = c->count && c->arguments[0]->type->kind == TYPE_POINTER && attr_has(attrs, ATTR_STRUCT_RET);
  return is_there ? attrs->type : NULL;
}

static const CType *argument_c_type(const Call *c, uint32_t index) {
  return signature_parameter(&c->builtin->signature, index - (struct_result_type(c) != NULL));
}

Type *declared_pointee(const Call *c, uint32_t index) {
  const Function *fn = called_function(c->inst);
  Type *hint = index < fn->type->member_count ? fn->arguments[index]->argument->pointee_hint : NULL;
  if (hint) return hint;
  Type *pointer = c_type_to_ir(c->m, argument_c_type(c, index));
  return pointer && pointer->kind == TYPE_POINTER ? pointer->element : NULL;
}

bool argument_is_unsigned(const Call *c, uint32_t index) { return c_is_unsigned(argument_c_type(c, index)); }

Value *build_truth_value(Builder *b, Value *condition, Type *type) {
  if (type == condition->type) return condition;
  return build_select(b, condition, const_signed(b->m, type, type->kind == TYPE_VECTOR ? -1 : 1),
                      const_zero(b->m, type));
}

void replace_instruction(Value *inst, Value *result, uint32_t first_new_id) {
  if (inst->type->kind == TYPE_VOID)
    value_remove(inst);
  else if (!inst_absorb(inst, result, first_new_id))
    value_replace(inst, result);
}
