// One forward walk folds and shares instructions. It is repeated only if it decided a branch. A quick walk shares them
// within a block, and a thorough one along the dominators.
//
//   %is_less = icmp ult i32 2, 3
//   br i1 %is_less, label %yes, label %no  ->  the instructions of %yes
#include "pass/simplify.h"

#include "base/bits.h"
#include "gen/spirv_enums.h"
#include "ir/rewrite.h"
#include "ir/ssa.h"
#include "pass/known_memory.h"
#include "pass/passes.h"
#include "pass/peephole.h"

enum { MOST_ROUNDS = 8, RECENT_COUNT = 256, MOST_PROBES = 4 };

typedef struct Simplifier {
  Module *m;
  Value **recent; // pure instructions, by hash; a clash just forgets the older one
  uint32_t recent_mask;

  // Only a thorough walk has these.
  const Cfg *cfg;
  KnownMemory *memory;
  const Value **tests; // by a condition's id: the last branch on it
  uint8_t *states;     // by block id: BlockState
} Simplifier;

typedef enum BlockState { BLOCK_AHEAD, BLOCK_REACHED, BLOCK_DEAD } BlockState;

// What builtins become, if they compute from their operands alone.
static bool is_pure_builtin(const Value *inst) {
  if (inst->op == OP_EXT_INST) return !inst_has_effects(inst);
  uint32_t opcode = inst->spirv.opcode;
  return inst->type->kind != TYPE_POINTER && opcode != SpvOpImageQueryLod && opcode >= SpvOpImageQueryFormat &&
         opcode <= SpvOpBitCount && !inst_has_effects(inst);
}

static bool can_share(const Simplifier *s, const Value *inst) {
  if (inst->op == OP_CALL) return intrinsic_is_lanewise(intrinsic_of(inst));
  if (is_spirv(inst, SpvOpAccessChain) || is_spirv(inst, SpvOpInBoundsAccessChain)) return true;
  if (op_in(inst->op, OPS_SELECTED)) return s->cfg && is_pure_builtin(inst);
  return op_in(inst->op, OPS_EXPRESSION) || (s->cfg && inst->op == OP_PHI);
}

static bool is_same_computation(const Value *a, const Value *b, uint16_t ignored_flags) {
  if (a->op != b->op || a->type != b->type || a->count != b->count || ((a->flags ^ b->flags) & ~ignored_flags) ||
      a->detail != b->detail || (a->op != OP_PHI && a->bits != b->bits))
    return false;
  for (uint32_t i = 0; i < a->count; i++)
    if (operand(a, i) != operand(b, i)) return false;
  return true;
}

// A twin in another block may have to give up promises that only it makes.
static Value *dominating_twin(Simplifier *s, Value *inst, uint64_t hash) {
  const uint16_t promises = FLAG_NUW | FLAG_NSW | FLAG_EXACT | FLAG_INBOUNDS;
  Value **slot = NULL;
  for (uint32_t probe = 0; probe < MOST_PROBES; probe++) {
    slot = &s->recent[(hash + probe) & s->recent_mask];
    Value *twin = *slot;
    if (!twin) break;
    if (!is_same_computation(twin, inst, promises)) continue;
    if (inst->op == OP_PHI ? twin->block != inst->block : !cfg_dominates(s->cfg, twin->block, inst->block)) break;
    twin->flags &= inst->flags;
    return twin;
  }
  *slot = inst;
  return NULL;
}

static Value *earlier_twin(Simplifier *s, Value *inst) {
  uint64_t hash = hash_mix((uint64_t)inst->op << 8 | inst->detail, inst->type->id);
  for (uint32_t i = 0; i < inst->count; i++) hash = hash_mix(hash, operand(inst, i)->id);
  if (s->cfg) return dominating_twin(s, inst, op_in(inst->op, OPS_SELECTED) ? hash + inst->spirv.opcode : hash);
  Value **slot = &s->recent[hash & s->recent_mask];
  if (*slot && (*slot)->block == inst->block && is_same_computation(*slot, inst, 0)) return *slot;
  *slot = inst;
  return NULL;
}

static Block *known_successor(const Value *branch) {
  const Value *condition = operand(branch, 0);
  if (branch->op == OP_SWITCH && successor_count(branch) == 1) return successor(branch, 0);
  if (branch->op == OP_COND_BR && successor(branch, 0) == successor(branch, 1)) return successor(branch, 0);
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

// Of an edge that there was when the walk began.
static bool has_lost_edge(const Block *from, const Block *to) {
  return from->last->op == OP_BR && successor(from->last, 0) != to;
}

static bool may_be_taken(const Simplifier *s, const Block *from, const Block *to) {
  return s->states[from->value.id] != BLOCK_DEAD && !has_lost_edge(from, to);
}

// Whether the branches that the walk has decided leave a way to the block. Knowing it at once lets one walk follow a
// constant through any number of joins.
static bool is_reached(const Simplifier *s, const Block *block) {
  const CfgNode *node = cfg_node(s->cfg, block);
  if (!node->dominator) return !block->previous;
  if (s->states[node->dominator->value.id] != BLOCK_REACHED) return false;
  for (uint32_t i = 0; i < node->predecessor_count; i++)
    if (may_be_taken(s, node->predecessors[i], block) && !cfg_dominates(s->cfg, block, node->predecessors[i]))
      return true;
  return false;
}

static Value *only_value_taken(const Simplifier *s, const Value *phi) {
  Value *only = NULL;
  for (uint32_t i = 0; i < phi_count(phi); i++) {
    if (!may_be_taken(s, phi_block(phi, i), phi->block)) continue;
    if (s->states[phi_block(phi, i)->value.id] == BLOCK_AHEAD || (only && only != phi_value(phi, i))) return NULL;
    only = phi_value(phi, i);
  }
  return only;
}

// Makes a constant of a condition, where an earlier branch on it leads here by only one of its edges.
static void use_earlier_test(Simplifier *s, Value *inst) {
  const Value *condition = operand(inst, 0);
  if (!is_local(condition)) return;
  const Value *test = s->tests[condition->id];
  for (uint32_t i = 0; test && i < 2; i++) {
    const Block *arm = successor(test, i);
    if (cfg_node(s->cfg, arm)->predecessor_count != 1 || !cfg_dominates(s->cfg, arm, inst->block)) continue;
    set_operand(inst, 0, const_bool(s->m, i == 0));
    return;
  }
  if (inst->op == OP_COND_BR && successor(inst, 0) != successor(inst, 1)) s->tests[condition->id] = inst;
}

static Value *thorough_result(Simplifier *s, Value *inst) {
  Value *same = inst->op == OP_PHI ? only_value_taken(s, inst) : combine_instruction(s->m, inst);
  if (!same && (inst->op == OP_COND_BR || inst->op == OP_SELECT)) use_earlier_test(s, inst);
  return same && same->type == inst->type ? same : NULL;
}

static Value *equal_value(Simplifier *s, Value *inst) {
  if (has_extra(inst) && is_annotated(inst)) return NULL;
  Value *same = s->cfg ? thorough_result(s, inst) : NULL;
  if (!same) same = known_result(s->m, inst);
  if (same || !can_share(s, inst)) return same;
  same = earlier_twin(s, inst);
  if (same) keep_common_metadata(same, inst);
  return same;
}

// Says whether it decided the block's branch, which leaves phis with entries for edges that are gone.
static bool fold_block(Simplifier *s, Block *block) {
  FOR_INSTS (inst, block) {
    Value *same = equal_value(s, inst);
    if (same)
      value_replace(inst, same);
    else if (stores_nothing(inst))
      value_remove(inst);
    else if (s->memory)
      known_memory_visit(s->memory, inst);
  }
  Block *target = block->last->op == OP_COND_BR || block->last->op == OP_SWITCH ? known_successor(block->last) : NULL;
  if (target) inst_become(block->last, OP_BR, VALUES(&target->value));
  return target != NULL;
}

static bool fold_quickly(Module *m, Function *fn) {
  Value *recent[RECENT_COUNT] = {0};
  Simplifier s = {m, recent, RECENT_COUNT - 1};
  bool has_decided = false;
  FOR_BLOCKS (block, fn) has_decided |= fold_block(&s, block);
  return has_decided;
}

static bool fold_thoroughly(Module *m, Function *fn) {
  ArenaMark mark = arena_mark(m->scratch);
  Cfg cfg = cfg_build(m, fn);
  uint32_t slot_count = (uint32_t)power_of_two_at_least(fn->value_count + MOST_PROBES);
  Simplifier s = {m, ARENA_ARRAY(m->scratch, Value *, slot_count), slot_count - 1, &cfg};
  s.memory = known_memory_new(m, &cfg);
  s.tests = ARENA_ARRAY(m->scratch, const Value *, fn->value_count);
  s.states = ARENA_ARRAY(m->scratch, uint8_t, fn->block_count);
  bool has_decided = false;
  FOR_BLOCKS (block, fn) {
    bool is_live = is_reached(&s, block);
    if (is_live) {
      known_memory_enter(s.memory, block);
      has_decided |= fold_block(&s, block);
    }
    s.states[block->value.id] = is_live ? BLOCK_REACHED : BLOCK_DEAD;
  }
  if (!has_decided && (fn->ops & OP_BIT(OP_PHI))) remove_trivial_phis(m, fn, &cfg);
  arena_release(m->scratch, mark);
  return has_decided;
}

static void remove_dead_edges(Module *m, Function *fn) {
  FOR_BLOCKS (block, fn)
    FOR_PHIS (phi, block) {
      uint32_t kept = 0;
      for (uint32_t i = 0; i < phi_count(phi); i++) {
        if (has_lost_edge(phi_block(phi, i), block)) continue;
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

void merge_blocks(Module *m, Function *fn) {
  if (fn->first == fn->last) return;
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

bool simplify_function(Module *m, Function *fn, Effort effort) {
  if (fn->traits & TRAIT_INEXPRESSIBLE) return false; // the rules take a vector's length as fixed
  for (uint32_t round = 0; round < MOST_ROUNDS; round++) {
    merge_blocks(m, fn);
    if (!(effort == EFFORT_THOROUGH ? fold_thoroughly(m, fn) : fold_quickly(m, fn))) return round > 0;
    remove_dead_edges(m, fn);
  }
  return true;
}

void simplify(Module *m) {
  FOR_DEFINITIONS (fn, m) simplify_function(m, fn, EFFORT_QUICK);
}

void remove_leftovers(Module *m) {
  if (m->options->profile.keeps_unused_instructions) return;
  bool has_decided = false;
  FOR_DEFINITIONS (fn, m) {
    if (!fn->has_leftovers) continue;
    has_decided |= simplify_function(m, fn, EFFORT_QUICK);
    remove_dead_instructions(m, fn);
  }
  if (has_decided) remove_dead_code(m); // for what only the other arms called
}
