// Computes in 32 bits what needs no more. A kernel's ids and sizes have 64 bits, and LLVM widens loop counters to
// match, but on Vulkan they come from words and end as indices of 32 bits. GPUs work on words, and some have no Int64.
//
//   %i = phi i64 [0, %entry], [%next, %loop]           %i = phi i32 [0, %entry], [%next, %loop]
//   %index = trunc i64 %i to i32                 ->    %next = add i32 %i, 1
//   %next = add nuw i64 %i, 1                          %again = icmp ult i32 %next, %n
//   %again = icmp ult i64 %next, (zext i32 %n)
//
// The low word of a sum or a product depends only on its operands' low words. That of a quotient does if their ranges
// fit in a word, and so does a comparison. One walk finds the ranges, a worklist spreads backwards how much of each
// value is needed, and a second walk builds the words. The wide instructions are left as dead code.
#include "ir/rewrite.h"
#include "vulkan/passes.h"
#include "vulkan/ranges.h"

typedef enum Demand { DEMAND_NOTHING, DEMAND_LOW_WORD, DEMAND_ALL } Demand;

typedef struct Narrower {
  Module *m;
  Ranges ranges;
  uint8_t *demands; // by value id
  Value **words;    // likewise
  ValueVec listed;  // what may be narrowed, and the users that need only words, in the function's order
  ValueVec changed; // their demand has grown, and their operands' may have to
} Narrower;

static Range operand_range(const Narrower *n, const Value *inst, uint32_t index) {
  return range_of(&n->ranges, operand(inst, index));
}

static Range both_ranges(const Narrower *n, const Value *inst) {
  return range_union(operand_range(n, inst, 0), operand_range(n, inst, 1));
}

static bool is_division(Op op) { return op == OP_UDIV || op == OP_UREM || op == OP_SDIV || op == OP_SREM; }

// Whether the low words of its operands give that of its result.
static bool has_word_form(const Narrower *n, const Value *inst) {
  uint64_t amount = 0;
  if (inst->type != n->m->i64 || value_decorations(inst)) return false;
  if (is_division(inst->op)) return is_unsigned_word(both_ranges(n, inst));
  if (!op_in(inst->op, OPS_SHIFT))
    return op_in(inst->op, OPS_INT_BINARY | OPS_INT_RESIZE) || inst->op == OP_SELECT || inst->op == OP_PHI;
  if (!const_as_int(operand(inst, 1), &amount) || amount >= 32) return false;
  return inst->op == OP_SHL || is_unsigned_word(operand_range(n, inst, 0)) ||
         (inst->op == OP_ASHR && is_signed_word(operand_range(n, inst, 0)));
}

static bool fits_word(Range r) { return is_unsigned_word(r) || is_signed_word(r); }

// Whether it is no i64 itself, and needs only the low words of its i64 operands.
static bool takes_words(const Narrower *n, const Value *inst) {
  if (!op_in(inst->op, OPS_CAST | OPS_COMPARISON) || operand(inst, 0)->type != n->m->i64 || value_decorations(inst))
    return false;
  switch (inst->op) {
  case OP_TRUNC: return true;
  case OP_ICMP: return fits_word(both_ranges(n, inst));
  case OP_UITOFP: return is_unsigned_word(operand_range(n, inst, 0));
  case OP_SITOFP: return fits_word(operand_range(n, inst, 0));
  default: return false;
  }
}

// A counter or a quotient gains even if its users then extend it.
static bool is_narrowed(const Narrower *n, const Value *inst) {
  if (n->demands[inst->id] != DEMAND_ALL) return n->demands[inst->id] == DEMAND_LOW_WORD;
  return (inst->op == OP_PHI || is_division(inst->op)) && fits_word(range_of(&n->ranges, inst));
}

static void demand_operands(Narrower *n, const Value *user, Demand demand) {
  for (uint32_t i = 0; i < user->count; i++) {
    Value *v = operand(user, i);
    if (v->type != n->m->i64 || !is_instruction(v) || n->demands[v->id] >= demand) continue;
    n->demands[v->id] = (uint8_t)demand;
    VEC_PUSH(n->m->scratch, &n->changed, v);
  }
}

static void find_demands(Narrower *n, Function *fn) {
  FOR_BODY (inst, fn) {
    if (inst->type == n->m->i64) ranges_add(&n->ranges, inst);
    bool may_narrow = has_word_form(n, inst), wants_words = takes_words(n, inst);
    if (may_narrow || wants_words) VEC_PUSH(n->m->scratch, &n->listed, inst);
    if (!may_narrow) demand_operands(n, inst, wants_words ? DEMAND_LOW_WORD : DEMAND_ALL);
  }
  while (n->changed.count) {
    const Value *inst = VEC_POP(&n->changed);
    if (has_word_form(n, inst)) demand_operands(n, inst, is_narrowed(n, inst) ? DEMAND_LOW_WORD : DEMAND_ALL);
  }
}

static Value *low_word(const Narrower *n, Builder *b, Value *v) {
  if (is_undefined(v)) return const_undef(n->m, n->m->i32);
  if (!is_instruction(v)) return resize(b, v, n->m->i32);
  if (n->words[v->id]) return n->words[v->id];
  return v->op == OP_ZEXT || v->op == OP_SEXT ? build_int_resize(b, operand(v, 0), n->m->i32, v->op == OP_SEXT)
                                              : resize(b, v, n->m->i32);
}

static Op word_op(const Narrower *n, const Value *inst) {
  switch (inst->op) {
  case OP_SDIV: return OP_UDIV;
  case OP_SREM: return OP_UREM;
  case OP_ASHR: return is_unsigned_word(operand_range(n, inst, 0)) ? OP_LSHR : OP_ASHR;
  case OP_SITOFP: return is_unsigned_word(operand_range(n, inst, 0)) ? OP_UITOFP : OP_SITOFP;
  default: return inst->op;
  }
}

// The low word of an i64, or the very result of one of their users.
static Value *build_on_words(const Narrower *n, Value *inst) {
  Builder b = builder_before(n->m, inst);
  if (inst->op == OP_PHI) return build_phi(&b, n->m->i32);
  if (inst->op == OP_ZEXT || inst->op == OP_SEXT) return low_word(n, &b, inst);
  uint32_t first = inst->op == OP_SELECT;
  Value *x = low_word(n, &b, operand(inst, first));
  if (inst->op == OP_TRUNC) return resize(&b, x, inst->type);
  if (inst->count == 1) return build_cast(&b, word_op(n, inst), x, inst->type);
  Value *y = low_word(n, &b, operand(inst, first + 1));
  if (inst->op == OP_SELECT) return build_select(&b, operand(inst, 0), x, y);
  if (inst->op != OP_ICMP) return build_binary(&b, word_op(n, inst), x, y);
  bool loses_sign = inst->predicate >= ICMP_SGT && !is_signed_word(both_ranges(n, inst));
  return build_compare(&b, inst->predicate - (loses_sign ? ICMP_SGT - ICMP_UGT : 0), x, y);
}

static void fill_phi(const Narrower *n, const Value *phi) {
  for (uint32_t i = 0; i < phi_count(phi); i++) {
    Builder b = builder_before(n->m, phi_block(phi, i)->last);
    phi_add(n->m, n->words[phi->id], low_word(n, &b, phi_value(phi, i)), phi_block(phi, i));
  }
}

// Nothing is replaced until all words are built, since the side arrays know only the old values.
static void narrow_function(Module *m, Function *fn) {
  Narrower n = {m, ranges_begin(m, fn), ARENA_ARRAY(m->scratch, uint8_t, fn->value_count),
                ARENA_ARRAY(m->scratch, Value *, fn->value_count)};
  find_demands(&n, fn);
  uint32_t count = 0;
  for (uint32_t i = 0; i < n.listed.count; i++) {
    Value *inst = n.listed.items[i];
    if (inst->type == m->i64 && !is_narrowed(&n, inst)) continue;
    n.words[inst->id] = build_on_words(&n, inst);
    n.listed.items[count++] = inst;
  }
  for (uint32_t i = 0; i < count; i++)
    if (n.listed.items[i]->op == OP_PHI) fill_phi(&n, n.listed.items[i]);
  for (uint32_t i = 0; i < count; i++) {
    Value *inst = n.listed.items[i], *word = value_current(n.words[inst->id]);
    if (inst->type != m->i64) {
      value_replace(inst, word);
    } else if (n.demands[inst->id] == DEMAND_ALL) {
      Builder b = builder_after(m, inst);
      value_replace(inst, build_int_resize(&b, word, m->i64, !is_unsigned_word(range_of(&n.ranges, inst))));
    }
  }
}

// A walk that only looks at types is much cheaper than the analysis.
static bool has_wide_arithmetic(const Module *m, const Function *fn) {
  if (!(fn->ops & ops_in(OPS_INT_RESIZE))) return false;
  FOR_BODY (inst, fn)
    if (inst->type == m->i64) return true;
  return false;
}

void narrow_integers(Module *m) {
  FOR_DEFINITIONS (fn, m) {
    if (!has_wide_arithmetic(m, fn)) continue;
    ArenaMark mark = arena_mark(m->scratch);
    narrow_function(m, fn);
    arena_release(m->scratch, mark);
  }
}
