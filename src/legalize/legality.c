#include "legalize/legality.h"

#include "ir/known_bits.h"
#include "legalize/soft_float.h"

bool must_round_to_nearest(const Value *inst) {
  if (inst->flags & (FLAG_AFN | FLAG_REASSOC)) return false;
  if (inst->op != OP_SITOFP && inst->op != OP_UITOFP) return inst->op == OP_FPTRUNC;
  const Value *x = operand(inst, 0);
  bool is_widened = x->op == OP_ZEXT || (x->op == OP_SEXT && inst->op == OP_SITOFP);
  uint32_t precision = float_precision(inst->type), bits = scalar_bits((is_widened ? operand(x, 0) : x)->type);
  uint64_t bound = known_upper_bound(x);
  return bits > precision && (bound == UNBOUNDED || bound >> precision);
}

bool is_legal_scalar(const Module *m, const Type *scalar) {
  if (scalar->traits & TRAIT_ODD_INT && scalar->kind == TYPE_INT)
    return m->target->has_any_width || (scalar->bits == 4 && m->target->has_int4);
  if (scalar->kind != TYPE_FLOAT) return true;
  return scalar->format == FLOAT_BFLOAT ? m->target->has_bfloat : !is_emulated_float(m, scalar);
}

bool is_legal_length(const Module *m, uint64_t lanes) {
  if (m->target->has_any_length || (lanes >= 2 && lanes <= 4)) return true;
  return lanes <= m->target->most_lanes && (lanes == 8 || lanes == 16);
}

bool is_legal_type(const Module *m, Type *type) {
  if (!is_legal_scalar(m, type_scalar(type))) return false;
  if (type->kind != TYPE_VECTOR) return true;
  if (type->element->kind == TYPE_POINTER && !m->target->has_pointer_vectors) return false;
  return is_legal_length(m, type->length);
}

// An integer of an odd width is only extended before it becomes a float, which loses nothing.
bool is_one_conversion(const Module *m, Type *from, Type *to) {
  bool is_only_extended = type_scalar(from)->kind == TYPE_INT && type_scalar(to)->kind == TYPE_FLOAT;
  return m->target->has_kernel_operations && is_legal_scalar(m, type_scalar(to)) && scalar_bits(to) > 1 &&
         !is_wide_int(m, to) && !is_wide_int(m, from) && (is_only_extended || is_legal_scalar(m, type_scalar(from)));
}

bool fits_extended_set(const Module *m, Type *type) {
  uint32_t foreign = suspect_traits(m) & ~(uint32_t)(has_bfloat_maths(m) ? TRAIT_BFLOAT : 0);
  return is_legal_type(m, type) && !is_emulated_int(m, type) &&
         (m->target->maths_set == SpvSetGLSL || !(type->traits & foreign));
}

bool is_wide_int(const Module *m, Type *type) {
  Type *scalar = type_scalar(type);
  return scalar->kind == TYPE_INT && scalar->bits > (m->target->missing_widths & 64 ? 32 : 64) &&
         !m->target->has_any_width;
}

Type *emulated_int_within(const Module *m, Type *type) {
  if (!m->target->missing_widths) return NULL;
  if (type->kind == TYPE_ARRAY) return emulated_int_within(m, type->element);
  Type *found = is_emulated_int(m, type) ? type : NULL;
  for (uint32_t i = 0; !found && type->kind == TYPE_STRUCT && i < type->member_count; i++)
    found = emulated_int_within(m, type->members[i]);
  return found;
}

Type *emulated_int_in(const Module *m, const Value *inst) {
  if (!m->target->missing_widths) return NULL;
  if (is_emulated_int(m, inst->type)) return inst->type;
  for (uint32_t i = 0; i < inst->count; i++)
    if (is_emulated_int(m, operand(inst, i)->type)) return operand(inst, i)->type;
  return NULL;
}
