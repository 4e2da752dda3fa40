// The families of llvm_spv.def. Each is given a call whose types fit its row.
#include "builtin/family.h"

#include "legalize/float_formula.h"

Value *lower_instruction(Call *c) {
  const Row *row = c->builtin->row;
  uint32_t operation = row->operations[type_scalar(c->type)->kind == TYPE_FLOAT ? NUMBER_FLOAT : NUMBER_SIGNED];
  uint32_t count = operand_rule_count(&row->signature);
  if (count == c->count) return become_operation(c, operation);
  Value *values[MAX_RULES];
  for (uint32_t i = 0, taken = 0; i < count; i++) {
    TypeRule rule = operand_rules(&row->signature)[i];
    values[i] = rule & RULE_IS_IMPLIED ? implied_operand(c->m, rule) : c->arguments[taken++];
  }
  return build_operation(c, operation, c->type, values, count);
}

// A number that sorts as the constant does.
static uint64_t sort_key(const Value *constant, bool is_signed) {
  uint64_t sign_bit = (uint64_t)1 << (constant->type->bits - 1), bits = constant->bits;
  if (constant->op == OP_CONST_FLOAT && (bits & sign_bit)) return ~bits & (sign_bit - 1);
  return is_signed ? bits ^ sign_bit : bits;
}

static bool is_number(const Value *v) { return v && (v->op == OP_CONST_INT || v->op == OP_CONST_FLOAT); }

static bool are_ordered_constants(Module *m, Value *low, Value *high, bool is_signed) {
  for (uint32_t i = 0; i < type_lanes(low->type); i++) {
    const Value *first = low->type->kind == TYPE_VECTOR ? const_part(m, low, i) : low;
    const Value *second = low->type->kind == TYPE_VECTOR ? const_part(m, high, i) : high;
    if (!is_number(first) || !is_number(second) || sort_key(first, is_signed) > sort_key(second, is_signed))
      return false;
  }
  return true;
}

// HLSL's clamp is min(max(x, low), high) for any bounds. The one instruction is undefined if low is above high.
Value *lower_clamp(Call *c) {
  uint32_t operation = row_operation(c->builtin->row);
  Value *x = c->arguments[0], *low = c->count > 1 ? c->arguments[1] : const_zero(c->m, c->type);
  Value *high = c->count > 1 ? c->arguments[2] : const_float(c->m, c->type, 1);
  bool is_float = operation == IN_GLSL(NClamp), is_signed = operation != IN_GLSL(UClamp);
  if (are_ordered_constants(c->m, low, high, is_signed))
    return build_operation(c, operation, c->type, VALUES(x, low, high));
  x = call_binary(&c->b, is_float ? INTRINSIC_MAXNUM : is_signed ? INTRINSIC_SMAX : INTRINSIC_UMAX, x, low);
  return call_binary(&c->b, is_float ? INTRINSIC_MINNUM : is_signed ? INTRINSIC_SMIN : INTRINSIC_UMIN, x, high);
}

Value *lower_sign(Call *c) {
  Builder *b = &c->b;
  Type *type = c->arguments[0]->type;
  b->fast_math = FLAGS_FAST_MATH; // the result is an integer, so the call cannot have flags
  if (type_scalar(type)->kind == TYPE_FLOAT)
    return build_cast(b, OP_FPTOSI, build_coded(b, IN_GLSL(FSign), type, c->arguments, 1), c->type);
  return build_int_resize(b, build_coded(b, IN_GLSL(SSign), type, c->arguments, 1), c->type, true);
}

Value *lower_refract(Call *c) {
  Value *ratio = convert(&c->b, c->arguments[2], type_scalar(c->type));
  return build_operation(c, IN_GLSL(Refract), c->type, VALUES(c->arguments[0], c->arguments[1], ratio));
}

// (x, y), or (sum, x, y) with four bytes packed in each factor.
Value *lower_lane_dot(Call *c) {
  uint32_t opcode = row_operation(c->builtin->row);
  Value *x = c->arguments[c->count - 2], *y = c->arguments[c->count - 1];
  if (c->count == 3) {
    Value *format = const_literal(c->m, SpvPackedVectorFormatPackedVectorFormat4x8Bit);
    return add(&c->b, c->arguments[0], build_integer_dot(c, opcode, VALUES(x, y, format)));
  }
  if (opcode == SpvOpDot) return build_float_dot(&c->b, x, y);
  return x->type->kind == TYPE_VECTOR ? build_integer_dot(c, opcode, c->arguments, 2) : mul(&c->b, x, y);
}

// Whether all or any lanes are other than zero.
Value *lower_test_lanes(Call *c) {
  Value *x = c->arguments[0];
  Type *scalar = type_scalar(x->type);
  if (scalar != c->m->i1)
    x = build_compare(&c->b, scalar->kind == TYPE_FLOAT ? FCMP_UNE : ICMP_NE, x, zero_like(&c->b, x));
  return x->type->kind == TYPE_VECTOR ? build_operation(c, row_operation(c->builtin->row), c->type, &x, 1) : x;
}

// The instruction gives one answer for a whole vector, and the intrinsic one for each lane.
Value *lower_all_equal(Call *c) {
  Value *values[] = {const_i32(c->m, SpvScopeSubgroup), c->arguments[0]};
  return build_in_pieces(&(Operation){&c->b, SpvOpGroupNonUniformAllEqual, c->type, values, 2}, 1);
}

Value *lower_count_votes(Call *c) {
  Module *m = c->m;
  Value *scope = const_i32(m, SpvScopeSubgroup), *how = const_literal(m, c->builtin->row->detail);
  Value *ballot =
      build_spirv(&c->b, SpvOpGroupNonUniformBallot, type_vector(m, m->i32, 4), VALUES(scope, c->arguments[0]));
  return build_operation(c, SpvOpGroupNonUniformBallotBitCount, c->type, VALUES(scope, how, ballot));
}

// The instructions take 32-bit floats only.
Value *lower_derivative(Call *c) {
  if (scalar_bits(c->type) == 64 && c->m->target->entry_kind == ENTRY_KIND_SHADER)
    fail_on(c->m, c->inst, "Vulkan has no derivatives of doubles");
  Value *x = at_least_single(&c->b, c->arguments[0]);
  return convert(&c->b, build_operation(c, row_operation(c->builtin->row), x->type, &x, 1), c->type);
}

// HLSL's are relaxed.
Value *lower_interlocked(Call *c) {
  Value *relaxed = const_i32(c->m, 0), *values[] = {c->arguments[0], NULL, relaxed, c->arguments[1]};
  return build_plain_atomic(&(Operation){&c->b, row_operation(c->builtin->row), c->type, values, COUNT_OF(values)},
                            values[0]->type->address_space == SPACE_WORKGROUP ? SCOPE_WORKGROUP : SCOPE_DEVICE);
}

// In a kernel each is as strong as OpenCL C's barrier over local and global memory, which Clang's builtin stands for.
Value *lower_shader_barrier(Call *c) {
  Module *m = c->m;
  uint32_t memory = c->builtin->row->detail, opcode = row_operation(c->builtin->row);
  Value *group = const_i32(m, SpvScopeWorkgroup);
  Value *scope = memory == SpvMemorySemanticsWorkgroupMemoryMask ? group : const_i32(m, SpvScopeDevice);
  uint32_t semantics = SpvMemorySemanticsAcquireReleaseMask | memory;
  if (m->target->entry_kind == ENTRY_KIND_KERNEL)
    semantics = SpvMemorySemanticsSequentiallyConsistentMask | SpvMemorySemanticsWorkgroupMemoryMask |
                SpvMemorySemanticsCrossWorkgroupMemoryMask | (memory & SpvMemorySemanticsImageMemoryMask);
  Value *values[] = {group, scope, const_i32(m, semantics)};
  uint32_t first = opcode == SpvOpMemoryBarrier;
  return build_operation(c, opcode, c->type, values + first, COUNT_OF(values) - first);
}
