#include "pass/peephole.h"

#include "ir/builder.h"
#include "ir/fold.h"

enum { LONGEST_SEARCH = 64, MOST_FOLDED_LANES = 16 };

bool is_annotated(const Value *v) {
  if (v->op == OP_GLOBAL && as_global(v)->attrs.string_count) return true;
  if (!has_extra(v)) return false;
  for (const Attachment *a = value_attachments(v); a; a = a->next)
    if (str_starts_with(a->kind, "spirv.") || str_starts_with(a->kind, "fpbuiltin-")) return true;
  return value_decorations(v) || (call_attrs(v) && attr_string(&call_attrs(v)->function, "fpbuiltin-max-error"));
}

static bool has_attachment(const Value *v, const Attachment *wanted) {
  for (const Attachment *a = value_attachments(v); a; a = a->next)
    if (a->node == wanted->node && str_equal(a->kind, wanted->kind)) return true;
  return false;
}

void keep_common_metadata(Value *kept, const Value *gone) {
  if (!has_extra(kept)) return;
  for (Attachment **link = &extra_of(kept)->attachments; *link;)
    if (has_attachment(gone, *link))
      link = &(*link)->next;
    else
      *link = (*link)->next;
}

static Value *known_lane(Module *m, Value *vector, uint64_t lane) {
  for (uint32_t step = 0; step < LONGEST_SEARCH && lane < vector->type->length; step++) {
    uint64_t index;
    if (is_plain_constant(vector)) return const_part(m, vector, lane);
    if (vector->op == OP_INSERT_ELEMENT && const_as_int(operand(vector, 2), &index)) {
      if (index == lane) return operand(vector, 1);
      vector = operand(vector, 0);
    } else if (vector->op == OP_SHUFFLE) {
      int32_t picked = shuffle_lane(vector, (uint32_t)lane);
      if (picked < 0) return const_poison(m, vector->type->element);
      uint64_t length = operand(vector, 0)->type->length;
      vector = operand(vector, (uint64_t)picked >= length);
      lane = (uint64_t)picked % length;
    } else {
      break;
    }
  }
  return NULL;
}

// A vector whose lanes are all constants, or are those of another vector in order.
static Value *known_vector(Module *m, Value *inst) {
  uint32_t length = (uint32_t)inst->type->length;
  if (inst->type->length > MOST_FOLDED_LANES) return NULL;
  Value *lanes[MOST_FOLDED_LANES], *source = NULL;
  uint32_t constants = 0, copies = 0;
  for (uint32_t i = 0; i < length; i++) {
    uint64_t index;
    Value *lane = lanes[i] = known_lane(m, inst, i), *from = NULL;
    if (lane && lane->op == OP_EXTRACT_ELEMENT && const_as_int(operand(lane, 1), &index) && index == i)
      from = operand(lane, 0);
    else if (inst->op == OP_SHUFFLE && shuffle_lane(inst, i) == (int32_t)i)
      from = operand(inst, 0);
    if (i == 0) source = from;
    constants += lane && is_plain_constant(lane);
    copies += from && from == source;
    if (constants <= i && copies <= i) return NULL;
  }
  return constants == length ? const_aggregate(m, inst->type, lanes, length) : source;
}

static Value *known_part(Module *m, const Value *extract) {
  Value *whole = operand(extract, 0);
  uint32_t next = 1; // the first of the extract's indices that `whole` still has to take
  for (uint32_t step = 0; step < LONGEST_SEARCH && next < extract->count; step++) {
    if (is_plain_constant(whole)) {
      whole = const_part(m, whole, operand(extract, next++)->bits);
      if (!whole) return NULL;
      continue;
    }
    if (whole->op != OP_INSERT_VALUE) return NULL;
    uint32_t length = whole->count - 2, same = 0;
    while (same < length && next + same < extract->count && operand(whole, 2 + same) == operand(extract, next + same))
      same++;
    if (same < length && next + same == extract->count) return NULL;
    if (same == length) next += same;
    whole = operand(whole, same == length);
  }
  return next == extract->count ? whole : NULL;
}

static Value *known_cast(Module *m, const Value *inst) {
  Value *value = operand(inst, 0);
  if (inst->type->traits & TRAIT_POINTER) return NULL;
  if (inst->op == OP_BITCAST && value->type == inst->type) return value;
  bool is_undone = inst->op == OP_BITCAST ? value->op == OP_BITCAST
                                          : inst->op == OP_TRUNC && (value->op == OP_ZEXT || value->op == OP_SEXT);
  if (is_undone && operand(value, 0)->type == inst->type) return operand(value, 0);
  return is_constant(value) ? fold_cast(m, inst->op, value, inst->type) : NULL;
}

// Unoptimised code widens a truth value to store it, and tests it again when it is loaded.
static Value *known_comparison(Module *m, const Value *inst) {
  Value *left = operand(inst, 0), *right = operand(inst, 1);
  if (!is_constant(right)) return NULL;
  bool is_widened = (left->op == OP_ZEXT || left->op == OP_SEXT) && operand(left, 0)->type == inst->type;
  if (is_widened && inst->predicate == ICMP_NE && const_is_zero(right)) return operand(left, 0);
  if (inst->predicate == ICMP_ULT && const_is_zero(right)) return const_zero(m, inst->type);
  return fold_compare(m, inst->predicate, left, right);
}

static Value *known_choice(const Value *inst) {
  uint64_t condition;
  if (const_as_int(operand(inst, 0), &condition)) return operand(inst, condition ? 1 : 2);
  return operand(inst, 1) == operand(inst, 2) ? operand(inst, 1) : NULL;
}

static Value *known_phi(const Value *phi) {
  for (uint32_t i = 1; i < phi_count(phi); i++)
    if (phi_value(phi, i) != phi_value(phi, 0)) return NULL;
  return phi_value(phi, 0);
}

bool has_final_value(const Value *v) {
  const Global *g = v->op == OP_GLOBAL ? as_global(v) : NULL;
  return g && g->is_constant && v->count && !g->externally_initialized && !is_annotated(v) &&
         (linkage_is_local(g->linkage) || g->linkage == LINKAGE_EXTERNAL || g->linkage == LINKAGE_LINKONCE_ODR ||
          g->linkage == LINKAGE_WEAK_ODR);
}

// A library is often set up by a constant that another input defines.
static Value *known_load(const Value *load) {
  if (!has_final_value(operand(load, 0)) || inst_has_effects(load)) return NULL;
  Value *value = operand(operand(load, 0), 0);
  return value->op == OP_CONST_INT || value->op == OP_CONST_FLOAT ? value : NULL;
}

static Value *rewrite(Module *m, Value *inst) {
  uint64_t lane;
  switch (inst->op) {
  case OP_ICMP: return known_comparison(m, inst);
  case OP_SELECT: return known_choice(inst);
  case OP_PHI: return known_phi(inst);
  case OP_LOAD: return known_load(inst);
  case OP_EXTRACT_ELEMENT: return const_as_int(operand(inst, 1), &lane) ? known_lane(m, operand(inst, 0), lane) : NULL;
  case OP_INSERT_ELEMENT:
  case OP_SHUFFLE: return known_vector(m, inst);
  case OP_EXTRACT_VALUE: return known_part(m, inst);
  default:
    if (op_in(inst->op, OPS_INT_BINARY)) return fold_binary(m, inst->op, operand(inst, 0), operand(inst, 1));
    return op_in(inst->op, OPS_CAST) && inst->op != OP_ADDRSPACECAST ? known_cast(m, inst) : NULL;
  }
}

Value *known_result(Module *m, Value *inst) {
  Value *result = rewrite(m, inst);
  return result && result->type == inst->type ? result : NULL;
}
