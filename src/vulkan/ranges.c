// One forward walk of interval arithmetic. It starts from constants and extensions, and knows one kind of phi: a
// counter that goes up to a limit.
#include "vulkan/ranges.h"

#include "base/bits.h"

enum { SEARCH_DEPTH = 3, MOST_LOOP_BLOCKS = 64, MOST_STEP = 1 << 24 };

// A range that goes past this is of no use, so it is widened to all values, and no arithmetic here can overflow.
#define USEFUL_LIMIT ((int64_t)1 << 34)

static Range all_values(const Type *type) {
  int64_t high = (int64_t)low_bits_mask(type->bits - 1);
  return (Range){-high - 1, high};
}

static bool is_useful(Range r) { return r.low >= -USEFUL_LIMIT && r.high <= USEFUL_LIMIT; }

static Range scaled(Range r, uint64_t factor, Range otherwise) {
  if (factor > MOST_STEP) return otherwise;
  return (Range){r.low * (int64_t)factor, r.high * (int64_t)factor};
}

static Range search(const Ranges *ranges, const Value *v, uint32_t depth);

static Range binary_range(const Ranges *ranges, const Value *inst, uint32_t depth) {
  Range x = search(ranges, operand(inst, 0), depth), y = search(ranges, operand(inst, 1), depth);
  Range any = all_values(inst->type);
  uint32_t bits = inst->type->bits, shift = y.low == y.high && y.low >= 0 && y.low < bits ? (uint32_t)y.low : 0;
  if (inst->op == OP_AND && (x.low >= 0 || y.low >= 0))
    return (Range){0, x.low < 0 || (y.low >= 0 && y.high < x.high) ? y.high : x.high};
  if (inst->op == OP_UREM && y.low >= 0 && y.high > 0) return (Range){0, y.high - 1};
  if (inst->op == OP_LSHR && shift) return (Range){0, x.low >= 0 ? x.high >> shift : any.high >> (shift - 1)};
  if (!is_useful(x) || !is_useful(y)) return any;
  bool are_natural = x.low >= 0 && y.low >= 0;
  switch (inst->op) {
  case OP_ADD: return (Range){x.low + y.low, x.high + y.high};
  case OP_SUB: return (Range){x.low - y.high, x.high - y.low};
  case OP_MUL: return y.low == y.high ? scaled(x, (uint64_t)y.low, any) : any;
  case OP_SHL: return shift ? scaled(x, (uint64_t)1 << shift, any) : any;
  case OP_OR:
  case OP_XOR:
    return are_natural ? (Range){0, (int64_t)power_of_two_at_least((uint64_t)(x.high | y.high) + 1) - 1} : any;
  case OP_ASHR:
  case OP_UDIV:
  case OP_SDIV:
  case OP_SREM: return are_natural ? (Range){0, x.high} : any;
  default: return any;
  }
}

static Range computed_range(const Ranges *ranges, const Value *inst, uint32_t depth) {
  Range any = all_values(inst->type), r = any;
  if (op_in(inst->op, OPS_INT_BINARY)) {
    r = binary_range(ranges, inst, depth);
  } else if (inst->op == OP_SELECT) {
    r = range_union(search(ranges, operand(inst, 1), depth), search(ranges, operand(inst, 2), depth));
  } else if (inst->op == OP_ZEXT || inst->op == OP_SEXT) {
    r = search(ranges, operand(inst, 0), depth);
    if (inst->op == OP_ZEXT && r.low < 0) r = (Range){0, (int64_t)low_bits_mask(operand(inst, 0)->type->bits)};
  }
  return is_useful(r) && r.low >= any.low && r.high <= any.high ? r : any;
}

// Narrower integers are not in the table, so their definitions are followed a short way.
static Range search(const Ranges *ranges, const Value *v, uint32_t depth) {
  if (v->op == OP_CONST_INT) return (Range){sign_extend(v->bits, v->type->bits), sign_extend(v->bits, v->type->bits)};
  if (!is_instruction(v)) return all_values(v->type);
  if (v->type->bits == 64) return ranges->by_id[v->id];
  return depth ? computed_range(ranges, v, depth - 1) : all_values(v->type);
}

Range range_of(const Ranges *ranges, const Value *v) { return search(ranges, v, 0); }

// Counters.

typedef struct Counter {
  Value *phi, *next;
  Range start;
  int64_t step;
  uint32_t exit_count; // of its loop's edges
} Counter;

static bool is_in_loop(const Ranges *ranges, const Counter *c, const Block *block) {
  return ranges->loop_seen[block->value.id] == c->phi;
}

// Marks the blocks that lead from the counter's to the latch. False if there are too many.
static bool find_loop(Ranges *ranges, Counter *c, Block *latch) {
  if (!ranges->loop_seen) {
    ranges->cfg = cfg_build(ranges->m, ranges->fn);
    ranges->loop_seen = ARENA_ARRAY(ranges->m->scratch, Value *, ranges->fn->block_count);
  }
  Block *blocks[MOST_LOOP_BLOCKS] = {c->phi->block, latch};
  uint32_t count = 1 + (latch != blocks[0]);
  ranges->loop_seen[latch->value.id] = ranges->loop_seen[blocks[0]->value.id] = c->phi;
  for (uint32_t i = 1; i < count; i++) {
    const CfgNode *node = cfg_node(&ranges->cfg, blocks[i]);
    for (uint32_t k = 0; k < node->predecessor_count; k++) {
      Block *from = node->predecessors[k];
      if (is_in_loop(ranges, c, from)) continue;
      if (count == MOST_LOOP_BLOCKS) return false;
      ranges->loop_seen[from->value.id] = c->phi;
      blocks[count++] = from;
    }
  }
  for (uint32_t i = 0; i < count; i++)
    for (uint32_t k = 0; k < successor_count(blocks[i]->last); k++)
      c->exit_count += !is_in_loop(ranges, c, successor(blocks[i]->last, k));
  return true;
}

// A counter that is only compared for equality could start past its limit. But with no other way out of the loop it
// would then wrap, and its flags promise that it does not.
static bool must_meet_limit(const Counter *c, Range limit) {
  bool cannot_wrap = c->next->flags & FLAG_NSW || (c->next->flags & FLAG_NUW && c->start.low >= 0 && limit.low >= 0);
  return c->step == 1 && c->exit_count == 1 && cannot_wrap;
}

// What a branch that every turn of the loop takes proves about the counter.
static Range range_by_branch(const Ranges *ranges, const Counter *c, const Value *branch) {
  Range any = all_values(c->phi->type);
  const Value *test = branch->op == OP_COND_BR ? operand(branch, 0) : NULL;
  if (!test || test->op != OP_ICMP || (operand(test, 0) != c->phi && operand(test, 0) != c->next)) return any;
  bool stays_if_true = is_in_loop(ranges, c, successor(branch, 0));
  const Value *bound = operand(test, 1);
  if (stays_if_true == is_in_loop(ranges, c, successor(branch, 1)) ||
      (is_instruction(bound) && is_in_loop(ranges, c, bound->block)))
    return any;
  Range limit = range_of(ranges, bound);
  Predicate p = test->predicate;
  bool stays_below = p == (stays_if_true ? ICMP_SLT : ICMP_SGE) ||
                     (p == (stays_if_true ? ICMP_ULT : ICMP_UGE) && limit.low >= 0) ||
                     (p == (stays_if_true ? ICMP_NE : ICMP_EQ) && must_meet_limit(c, limit));
  if (!stays_below || !is_useful(limit)) return any;
  int64_t high = limit.high - 1 + (operand(test, 0) == c->phi ? c->step : 0);
  bool is_equality = p == ICMP_EQ || p == ICMP_NE; // then the start is below the limit too
  return (Range){c->start.low, high > c->start.high || (is_equality && high >= c->start.low) ? high : c->start.high};
}

static Range counter_range(Ranges *ranges, Value *phi) {
  Range any = all_values(phi->type);
  for (uint32_t back = 0; phi_count(phi) == 2 && back < 2; back++) {
    Counter c = {phi, phi_value(phi, back)};
    uint64_t step = 0;
    if (c.next->op != OP_ADD || operand(c.next, 0) != phi || !const_as_int(operand(c.next, 1), &step) ||
        step > MOST_STEP || !find_loop(ranges, &c, phi_block(phi, back)))
      continue;
    c.step = (int64_t)step;
    c.start = range_of(ranges, phi_value(phi, !back));
    Range r = range_by_branch(ranges, &c, phi_block(phi, back)->last);
    if (!is_useful(r)) r = range_by_branch(ranges, &c, phi->block->last);
    return is_useful(r) ? r : any;
  }
  return any;
}

Ranges ranges_begin(Module *m, Function *fn) {
  return (Ranges){m, fn, ARENA_ARRAY(m->scratch, Range, fn->value_count)};
}

void ranges_add(Ranges *ranges, Value *inst) {
  ranges->by_id[inst->id] =
      inst->op == OP_PHI ? counter_range(ranges, inst) : computed_range(ranges, inst, SEARCH_DEPTH);
}
