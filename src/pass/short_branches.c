// Runs an arm's few cheap instructions whether or not it is taken, so that the branch around them can go:
//
//   br %c, %then, %join
//   then: %y = add %x, 1; br %join          %y = add %x, 1
//   join: %r = phi [%y, %then], [%x]   ->   %r = select %c, %y, %x
//
// An arm that ends in a test of its own, as in `a && b`, adds that to the first branch. No instruction that moves has
// an effect or waits for other invocations, and no edge into a loop's header changes, so invocations meet as they did.
#include "ir/builder.h"
#include "pass/peephole.h"
#include "pass/simplify.h"

enum {
  MOST_HOISTED = 4, // from one arm
  MOST_SELECTS = 4, // for one branch
  MOST_ENTRIES = 8, // in a phi that has to be searched
};

typedef struct Flattener {
  Module *m;
  uint32_t *edge_counts; // into each block, by id
  bool *is_header;       // likewise: an edge goes back to it
} Flattener;

// One instruction on most devices. That rules out pointers too, which Vulkan cannot choose between.
static bool is_cheap_type(const Type *type) {
  const Type *scalar = type->kind == TYPE_VECTOR ? type->element : type;
  return (scalar->kind == TYPE_INT || scalar->kind == TYPE_FLOAT) && !(type->traits & ~(uint32_t)TRAIT_BOOL);
}

// At worst it gives poison, which a select does not pass on from the choice that it does not take.
static bool can_hoist(const Value *inst) {
  const uint64_t cheap_ops = ops_in(OPS_WRAPPING | OPS_SHIFT | OPS_BITWISE | OPS_INT_RESIZE | OPS_COMPARISON) |
                             OP_BIT(OP_FNEG) | OP_BIT(OP_FADD) | OP_BIT(OP_FSUB) | OP_BIT(OP_FMUL) | OP_BIT(OP_SELECT) |
                             OP_BIT(OP_BITCAST) | ops_in(OPS_LANES);
  if (!(cheap_ops & OP_BIT(inst->op)) || is_annotated(inst) || !is_cheap_type(inst->type)) return false;
  return is_cheap_type(operand(inst, 0)->type) &&
         (!op_in(inst->op, OPS_LANES) || is_constant(operand(inst, inst->count - 1)));
}

// Whether only one branch leads to the block, which does little and ends in that operation. Metadata on a branch marks
// a loop, or asks for the branch to stay.
static bool is_short_arm(const Flattener *f, const Block *arm, Op ending) {
  if (f->edge_counts[arm->value.id] != 1 || arm->last->op != ending || value_attachments(arm->last)) return false;
  uint32_t count = 0;
  for (const Value *inst = arm->first; inst != arm->last; inst = inst->next)
    if (++count > MOST_HOISTED || !can_hoist(inst)) return false;
  return true;
}

static bool may_change_edges_to(const Flattener *f, const Block *block) {
  return !f->is_header[block->value.id] &&
         (block->first->op != OP_PHI || f->edge_counts[block->value.id] <= MOST_ENTRIES);
}

static uint32_t entry_from(const Value *phi, const Block *from) {
  uint32_t index = 0;
  while (phi_block(phi, index) != from) index++;
  return index;
}

static Value *value_from(const Value *phi, const Block *from) { return phi_value(phi, entry_from(phi, from)); }

static void remove_entry(Value *phi, const Block *from) {
  uint32_t index = entry_from(phi, from);
  phi->count -= 2;
  set_operand(phi, 2 * index, phi->slots[phi->count]);
  set_operand(phi, 2 * index + 1, phi->slots[phi->count + 1]);
}

// How many of the join's phis tell two edges apart, or UINT32_MAX if a select cannot do for one.
static uint32_t count_selects(const Block *join, const Block *first, const Block *second) {
  uint32_t count = 0;
  FOR_PHIS (phi, join) {
    if (value_from(phi, first) == value_from(phi, second)) continue;
    if (!is_cheap_type(phi->type) || is_annotated(phi)) return UINT32_MAX;
    count++;
  }
  return count;
}

// Moves all but its terminator before the head's, and removes the arm.
static void hoist(Block *head, Block *arm) {
  if (arm == head) return;
  FOR_INSTS (inst, arm) {
    inst_unlink(inst);
    if (!is_terminator(inst)) inst_insert(head, head->last, inst);
  }
  block_remove(arm);
}

// Each end is an arm, or the head where it goes straight to the join.
static bool choose_by_selects(Flattener *f, Block *head, Block *true_end, Block *false_end, Block *join) {
  if (!may_change_edges_to(f, join) || count_selects(join, true_end, false_end) > MOST_SELECTS) return false;
  hoist(head, true_end);
  hoist(head, false_end);
  Value *branch = head->last;
  Builder b = builder_before(f->m, branch);
  FOR_PHIS (phi, join) {
    Value *choice = build_select(&b, operand(branch, 0), value_from(phi, true_end), value_from(phi, false_end));
    remove_entry(phi, false_end);
    uint32_t kept = entry_from(phi, true_end);
    set_operand(phi, 2 * kept, choice);
    set_operand(phi, 2 * kept + 1, &head->value);
  }
  build_br(&b, join);
  value_remove(branch);
  f->edge_counts[join->value.id]--;
  return true;
}

// The arm on that side of the branch tests something more, and one outcome leads where the other side does.
static bool join_conditions(Flattener *f, Block *head, uint32_t side) {
  Value *branch = head->last;
  Block *arm = successor(branch, side), *shared = successor(branch, !side);
  if (!is_short_arm(f, arm, OP_COND_BR)) return false;
  const Value *test = arm->last;
  bool shares_true = successor(test, 0) == shared;
  Block *other = successor(test, shares_true);
  if (successor(test, !shares_true) != shared || other == shared || !may_change_edges_to(f, shared) ||
      !may_change_edges_to(f, other) || count_selects(shared, head, arm))
    return false;
  hoist(head, arm);
  Builder b = builder_before(f->m, branch);
  Value *second = operand(test, 0), *skipped = const_bool(f->m, shares_true);
  Value *condition = build_select(&b, operand(branch, 0), side ? skipped : second, side ? second : skipped);
  set_operands(f->m, branch, VALUES(condition, operand(test, 1), operand(test, 2)));
  FOR_PHIS (phi, shared) remove_entry(phi, arm);
  FOR_PHIS (phi, other) set_operand(phi, 2 * entry_from(phi, arm) + 1, &head->value);
  f->edge_counts[shared->value.id]--;
  return true;
}

static bool flatten_branch(Flattener *f, Block *head) {
  if (head->last->op != OP_COND_BR || value_attachments(head->last)) return false;
  Block *yes = successor(head->last, 0), *no = successor(head->last, 1);
  if (yes == no) return false;
  Block *after_yes = is_short_arm(f, yes, OP_BR) ? successor(yes->last, 0) : NULL;
  Block *after_no = is_short_arm(f, no, OP_BR) ? successor(no->last, 0) : NULL;
  if (after_yes == no) return choose_by_selects(f, head, yes, head, no);
  if (after_no == yes) return choose_by_selects(f, head, head, no, yes);
  if (after_yes && after_yes == after_no) return choose_by_selects(f, head, yes, no, after_yes);
  return join_conditions(f, head, 0) || join_conditions(f, head, 1);
}

bool flatten_short_branches(Module *m, Function *fn) {
  if (fn->first == fn->last) return false;
  ArenaMark mark = arena_mark(m->scratch);
  Flattener f = {m, ARENA_ARRAY(m->scratch, uint32_t, fn->block_count), ARENA_ARRAY(m->scratch, bool, fn->block_count)};
  bool *is_passed = ARENA_ARRAY(m->scratch, bool, fn->block_count), has_changed = false;
  FOR_BLOCKS (block, fn) {
    is_passed[block->value.id] = true;
    for (uint32_t i = 0; i < successor_count(block->last); i++) {
      uint32_t target = successor(block->last, i)->value.id;
      f.edge_counts[target]++;
      f.is_header[target] |= is_passed[target];
    }
  }
  FOR_BLOCKS (block, fn)
    while (flatten_branch(&f, block)) has_changed = true;
  arena_release(m->scratch, mark);
  return has_changed;
}
