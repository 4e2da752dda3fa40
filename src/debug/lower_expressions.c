// Lowers DIExpression, and the constants that debug information mentions.
#include "debug/lowering.h"

#include "base/bits.h"
#include "spirv/target.h"

enum { FRAGMENT_SIZE = 3, MAX_OPERATIONS = 1 << 15 };

bool has_extra_operations(const DebugLowering *l) {
  return l->set == SpvSetShaderDebug200 || l->m->options->allow_extra_debug_expressions;
}

// The operation at `fields`, with its arguments. False if the set cannot hold it.
static bool encode_operation(DebugLowering *l, const MdField *fields, uint32_t size, Value **values) {
  uint32_t number;
  if (!debug_word_to_spirv(TABLE_OPERATION, fields[0].number, &number)) return false;
  if (number > SpvDebugOperationFragment && !has_extra_operations(l)) return false;
  values[0] = debug_number(l, number);
  for (uint32_t i = 1; i < size; i++) {
    uint64_t argument = fields[i].number;
    bool fits =
        fields[0].number == DW_OP_consts ? sign_extend(argument, 32) == (int64_t)argument : argument <= UINT32_MAX;
    if (!fits || (fields[0].number == DW_OP_LLVM_arg && argument != 0)) return false;
    values[i] = debug_number(l, (uint32_t)argument);
  }
  return true;
}

static Value *lower_operations(DebugLowering *l, const MdField *fields, uint32_t count, bool dereference) {
  Arena *scratch = l->m->scratch;
  ValueVec operations = {0};
  if (count > MAX_OPERATIONS) return NULL;
  for (uint32_t at = 0, size = 0; at < count || dereference; at += size) {
    Value *values[FRAGMENT_SIZE];
    size = 0;
    if (dereference && (at == count || fields[at].number == DW_OP_LLVM_fragment)) {
      dereference = false;
      values[0] = debug_number(l, SpvDebugOperationDeref);
    } else {
      size = 1 + di_operation_argument_count(fields[at].number);
      if (size > count - at || !encode_operation(l, fields + at, size, values)) return NULL;
    }
    Value *operation = debug_shared(l, SpvDebugOperation, values, size ? size : 1);
    VEC_PUSH(scratch, &operations, operation);
  }
  return debug_shared(l, SpvDebugExpression, operations.items, operations.count);
}

Value *lower_expression(DebugLowering *l, const Md *expression, bool dereference) {
  if (!di_is(expression, MD_EXPRESSION)) return NULL;
  const MdField *fields = expression->fields;
  // The one operand is on the stack from the start, so there is no need to push it.
  bool skips_argument =
      !has_extra_operations(l) && expression->count >= 2 && fields[0].number == DW_OP_LLVM_arg && fields[1].number == 0;
  if (skips_argument) return lower_operations(l, fields + 2, expression->count - 2, dereference);
  return lower_operations(l, fields, expression->count, dereference);
}

Value *lower_fragment(DebugLowering *l, const Md *expression) {
  uint32_t count = di_is(expression, MD_EXPRESSION) ? expression->count : 0, at = 0;
  while (at < count && expression->fields[at].number != DW_OP_LLVM_fragment)
    at += 1 + di_operation_argument_count(expression->fields[at].number);
  Value *fragment = at < count ? lower_operations(l, expression->fields + at, count - at, false) : NULL;
  return fragment ? fragment : lower_operations(l, NULL, 0, false);
}

Value *lower_debug_constant(DebugLowering *l, const Value *constant) {
  Module *m = l->m;
  if (!constant) return NULL;
  if (constant->op == OP_CONST_NULL && constant->type->kind == TYPE_POINTER) return const_i32(m, 0);
  if ((constant->op != OP_CONST_INT && constant->op != OP_CONST_FLOAT) || constant->type->bits > 64) return NULL;
  if (constant->type == m->f32) return const_float_bits(m, m->f32, constant->bits);
  if (constant->type->bits > 32 && m->target->pointer_bits == 64) return const_int(m, m->i64, constant->bits);
  return constant->bits <= UINT32_MAX ? const_i32(m, (uint32_t)constant->bits) : NULL;
}
