// One forward walk folds and shares instructions. It is repeated only if it decided a branch.
//
//   %is_less = icmp ult i32 2, 3
//   br i1 %is_less, label %yes, label %no  ->  the instructions of %yes
#include "base/bits.h"
#include "gen/spirv_enums.h"
#include "ir/cfg.h"
#include "ir/intrinsic.h"
#include "ir/rewrite.h"
#include "pass/passes.h"
#include "pass/peephole.h"

enum { MOST_ROUNDS = 8, RECENT_COUNT = 256 };

typedef struct Simplifier {
  Module *m;
  Value *recent[RECENT_COUNT]; // pure instructions, by hash; a clash just forgets the older one
} Simplifier;

static bool can_share(const Value *inst) {
  if (value_decorations(inst)) return false;
  if (inst->op == OP_CALL) return intrinsic_is_lanewise(intrinsic_of(inst));
  if (inst->op == OP_SPIRV) return is_spirv(inst, SpvOpAccessChain) || is_spirv(inst, SpvOpInBoundsAccessChain);
  return op_in(inst->op, OPS_EXPRESSION);
}

static bool is_same_computation(const Value *a, const Value *b) {
  if (a->op != b->op || a->block != b->block || a->type != b->type || a->count != b->count || a->flags != b->flags ||
      a->detail != b->detail || a->bits != b->bits)
    return false;
  for (uint32_t i = 0; i < a->count; i++)
    if (operand(a, i) != operand(b, i)) return false;
  return true;
}

static Value *earlier_twin(Simplifier *s, Value *inst) {
  uint64_t hash = hash_mix((uint64_t)inst->op << 8 | inst->detail, inst->type->id);
  for (uint32_t i = 0; i < inst->count; i++) hash = hash_mix(hash, operand(inst, i)->id);
  Value **slot = &s->recent[hash % RECENT_COUNT];
  if (*slot && is_same_computation(*slot, inst)) return *slot;
  *slot = inst;
  return NULL;
}

static Block *known_successor(const Value *branch) {
  const Value *condition = operand(branch, 0);
  if (branch->op == OP_SWITCH && successor_count(branch) == 1) return successor(branch, 0);
  if (condition->op != OP_CONST_INT) return NULL;
  if (branch->op == OP_COND_BR) return successor(branch, condition->bits ? 0 : 1);
  for (uint32_t i = 1; i < successor_count(branch); i++)
    if (operand(branch, 2 * i) == condition) return successor(branch, i);
  return successor(branch, 0);
}

static bool stores_nothing(const Value *inst) {
  return inst->op == OP_STORE && is_undefined(operand(inst, 1)) && !(inst->flags & FLAG_VOLATILE) &&
         !inst->atomic.ordering;
}

// Says whether it decided a branch, which leaves phis with entries for edges that are gone.
static bool fold_instructions(Simplifier *s, Function *fn) {
  bool has_decided = false;
  memset(s->recent, 0, sizeof s->recent);
  FOR_BLOCKS (block, fn) {
    FOR_INSTS (inst, block) {
      Value *same = value_decorations(inst) ? NULL : known_result(s->m, inst);
      if (!same && can_share(inst)) same = earlier_twin(s, inst);
      if (same)
        value_replace(inst, same);
      else if (stores_nothing(inst))
        value_remove(inst);
    }
    Block *target = block->last->op == OP_COND_BR || block->last->op == OP_SWITCH ? known_successor(block->last) : NULL;
    if (!target) continue;
    inst_become(block->last, OP_BR, VALUES(&target->value));
    has_decided = true;
  }
  return has_decided;
}

static void remove_dead_edges(Module *m, Function *fn) {
  FOR_BLOCKS (block, fn)
    FOR_PHIS (phi, block) {
      uint32_t kept = 0;
      for (uint32_t i = 0; i < phi_count(phi); i++) {
        const Value *branch = phi_block(phi, i)->last;
        if (branch->op == OP_BR && successor(branch, 0) != block) continue;
        phi->slots[kept++] = phi->slots[2 * i];
        phi->slots[kept++] = phi->slots[2 * i + 1];
      }
      phi->count = kept;
    }
  order_blocks(m, fn);
}

typedef struct Merger {
  Module *m;
  uint32_t *edge_counts; // into each block, by id
  Block **absorbed_by;   // likewise, once any is
} Merger;

static void remove_into(Merger *merger, Block *gone, Block *block) {
  if (!merger->absorbed_by)
    merger->absorbed_by = ARENA_ARRAY(merger->m->scratch, Block *, block->function->block_count);
  merger->absorbed_by[gone->value.id] = block;
  block_remove(gone);
}

static void absorb_successors(Merger *merger, Block *block) {
  while (block->last->op == OP_BR && merger->edge_counts[successor(block->last, 0)->value.id] == 1) {
    Block *next = successor(block->last, 0);
    value_remove(block->last);
    FOR_PHIS (phi, next) value_replace(phi, phi_value(phi, 0));
    FOR_INSTS (inst, next) {
      inst_unlink(inst);
      inst_insert(block, NULL, inst);
    }
    remove_into(merger, next, block);
  }
}

// An arm stays if phis need it to tell the edges apart, or if its branch has a loop's metadata.
static void bypass_empty_arms(Merger *merger, Block *block) {
  Value *branch = block->last;
  for (uint32_t i = 0; branch->op == OP_COND_BR && i < 2; i++) {
    Block *arm = successor(branch, i);
    Value *only = arm->first;
    if (only->op != OP_BR || merger->edge_counts[arm->value.id] != 1 || value_attachments(only)) continue;
    Block *goal = successor(only, 0);
    if (goal == successor(branch, 1 - i) || merger->edge_counts[goal->value.id] == 1) continue;
    set_successor(branch, i, goal);
    value_remove(only);
    remove_into(merger, arm, block);
  }
}

static void merge_blocks(Module *m, Function *fn) {
  ArenaMark mark = arena_mark(m->scratch);
  Merger merger = {m, ARENA_ARRAY(m->scratch, uint32_t, fn->block_count)};
  FOR_BLOCKS (block, fn)
    for (uint32_t i = 0; i < successor_count(block->last); i++)
      merger.edge_counts[successor(block->last, i)->value.id]++;
  FOR_BLOCKS (block, fn) {
    absorb_successors(&merger, block);
    bypass_empty_arms(&merger, block);
  }
  for (Block *block = fn->first; merger.absorbed_by && block; block = block->next)
    FOR_PHIS (phi, block)
      for (uint32_t i = 0; i < phi_count(phi); i++) {
        Block *from = merger.absorbed_by[phi_block(phi, i)->value.id];
        if (from) set_operand(phi, 2 * i + 1, &from->value);
      }
  arena_release(m->scratch, mark);
}

void simplify(Module *m) {
  Simplifier s = {.m = m};
  FOR_DEFINITIONS (fn, m)
    for (uint32_t round = 0; round < MOST_ROUNDS; round++) {
      merge_blocks(m, fn);
      if (!fold_instructions(&s, fn)) break;
      remove_dead_edges(m, fn);
    }
}
