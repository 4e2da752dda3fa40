// A value differs between invocations for one of three reasons:
//
//   data   It is an id, an input or an atomic's result, or is computed from something that differs.
//   join   It is a phi, and a branch that differs lies between the block's immediate dominator and the block.
//   time   It is used after its loop, which has a branch that differs, so that they may have left in different turns.
//
// A branch further up does not matter. After `if (id < n)`, the invocations that go on still count a loop together.
#include "vulkan/uniformity.h"

#include "base/bits.h"
#include "spirv/grammar.h"
#include "vulkan/stages.h"

// Each round carries a difference along one more back edge. Past this many, every loop's phis are taken to differ.
enum { MOST_ROUNDS = 8 };

typedef struct BlockFacts {
  const Block *loop;  // the header of the innermost loop that holds it
  const Block *merge; // of a loop's header
  bool may_part;      // likewise: the loop, or one in it, has a branch that differs
  uint32_t depth;     // in the dominator tree, from 1
  // The deepest point on the tree's path to it where invocations may have parted: twice a block's depth for the way
  // into that block, and one more for its terminator. 0 if there is none.
  uint32_t parting;
} BlockFacts;

struct FunctionUniformity {
  Cfg cfg;
  bool *differs;      // by value id
  BlockFacts *blocks; // by block id
};

bool is_nonuniform_marker(const Value *v) {
  return is_spirv(v, SpvOpCopyObject) && find_decoration(v, SpvDecorationNonUniform);
}

static const Block *outer_loop(const FunctionUniformity *f, const Block *loop) {
  return f->blocks[cfg_node(&f->cfg, loop)->dominator->value.id].loop;
}

static bool may_differ(const FunctionUniformity *f, const Value *v, const Block *where) {
  if (!is_local(v)) return false;
  if (f->differs[v->id] || v->op == OP_ARGUMENT) return f->differs[v->id];
  const Block *loop = f->blocks[v->block->value.id].loop;
  for (; loop && cfg_dominates(&f->cfg, f->blocks[loop->value.id].merge, where); loop = outer_loop(f, loop))
    if (f->blocks[loop->value.id].may_part) return true;
  return false;
}

bool operand_may_differ(const Uniformity *uniformity, const Value *user, uint32_t index) {
  return may_differ(uniformity->functions[user->block->function->value.id], operand(user, index), user->block);
}

static bool is_uniform_input(const Value *variable) {
  const Decoration *d = find_decoration(variable, SpvDecorationBuiltIn);
  uint64_t builtin = d && d->count ? d->operands[0]->bits : SpvBuiltInPosition;
  return builtin == SpvBuiltInWorkgroupId || builtin == SpvBuiltInNumWorkgroups || builtin == SpvBuiltInWorkgroupSize ||
         builtin == SpvBuiltInNumSubgroups || builtin == SpvBuiltInDrawIndex;
}

static const Value *variable_of(const Value *pointer) {
  while (is_spirv(pointer, SpvOpAccessChain)) pointer = operand(pointer, 0);
  return pointer;
}

// A resource is Coherent if the shader orders accesses to it. Any other could change while it is read only by a race.
static bool is_coherent(const Value *variable) { return find_decoration(variable, SpvDecorationCoherent) != NULL; }

// Whether all invocations that read one place in the variable find the same.
static bool holds_uniform_data(const Value *variable) {
  if (variable->op != OP_GLOBAL) return false;
  switch (variable->type->address_space) {
  case SPACE_CONSTANT:
  case SPACE_UNIFORM:
  case SPACE_PUSH_CONSTANT: return true;
  case SPACE_STORAGE_BUFFER: return !is_coherent(variable);
  case SPACE_INPUT: return is_uniform_input(variable);
  case SPACE_PRIVATE: return as_global(variable)->is_constant;
  default: return false;
  }
}

static bool depends_on_operands_alone(const Value *inst) {
  uint32_t opcode = inst->spirv.opcode;
  switch (inst->op) {
  case OP_ALLOCA:
  case OP_CALL: return false;
  case OP_LOAD: return !(inst->flags & FLAG_VOLATILE) && holds_uniform_data(variable_of(operand(inst, 0)));
  case OP_SPIRV:
    if (opcode == SpvOpImageRead) // of a storage image, whose handle is a load of its descriptor
      return operand(inst, 0)->op == OP_LOAD && !is_coherent(variable_of(operand(operand(inst, 0), 0)));
    return spirv_op_is_pure(opcode) && !is_nonuniform_marker(inst) && !opcode_is_convergent(opcode) &&
           opcode != SpvOpIsHelperInvocationEXT && opcode != SpvOpReadClockKHR;
  default: return true;
  }
}

static void find_loops(FunctionUniformity *f) {
  for (uint32_t n = 0; n < f->cfg.reachable_count; n++) {
    const Block *block = f->cfg.order[n], *dominator = cfg_node(&f->cfg, block)->dominator;
    BlockFacts *facts = &f->blocks[block->value.id];
    *facts = dominator ? f->blocks[dominator->value.id] : (BlockFacts){0};
    facts->depth++;
    if (facts->loop && f->blocks[facts->loop->value.id].merge == block) facts->loop = outer_loop(f, facts->loop);
    const Value *merge = block->last->previous;
    if (!merge || !is_spirv(merge, SpvOpLoopMerge)) continue;
    facts->loop = block;
    facts->merge = as_block(operand(merge, 0));
  }
}

// Says whether invocations may come into the block by different edges, and notes where they last parted before it.
static bool enter_block(FunctionUniformity *f, const Block *block) {
  const CfgNode *node = cfg_node(&f->cfg, block);
  if (!node->dominator) return false;
  const BlockFacts *above = &f->blocks[node->dominator->value.id];
  uint32_t edges = 0, parting = 0;
  for (uint32_t i = 0; i < node->predecessor_count; i++) {
    if (cfg_node(&f->cfg, node->predecessors[i])->order >= node->order) continue;
    edges++;
    parting = (uint32_t)max_u64(parting, f->blocks[node->predecessors[i]->value.id].parting);
  }
  BlockFacts *facts = &f->blocks[block->value.id];
  bool has_parted = parting > 2 * above->depth;
  facts->parting = has_parted && edges > 1 ? 2 * facts->depth : above->parting;
  return has_parted && edges > 1;
}

// Says whether it found anything new.
static bool run_round(FunctionUniformity *f, bool distrusts_loops) {
  bool changed = false;
  for (uint32_t n = 0; n < f->cfg.reachable_count; n++) {
    Block *block = f->cfg.order[n];
    BlockFacts *facts = &f->blocks[block->value.id];
    bool phis_differ = enter_block(f, block) || (distrusts_loops && facts->loop == block);
    FOR_INSTS (inst, block) {
      if (f->differs[inst->id]) continue;
      bool differs = inst->op == OP_PHI ? phis_differ : !depends_on_operands_alone(inst);
      for (uint32_t i = 0; i < inst->count && !differs; i++) differs = may_differ(f, operand(inst, i), block);
      changed |= f->differs[inst->id] = differs;
    }
    if (successor_count(block->last) < 2 || !f->differs[block->last->id]) continue;
    facts->parting = 2 * facts->depth + 1;
    for (const Block *loop = facts->loop; loop && !f->blocks[loop->value.id].may_part; loop = outer_loop(f, loop))
      f->blocks[loop->value.id].may_part = true;
  }
  return changed;
}

static void pass_to_callees(const Uniformity *uniformity, Function *fn) {
  FOR_BODY (inst, fn) {
    const Function *callee = called_function(inst);
    for (uint32_t i = 0; callee && callee->first && i < callee->type->member_count; i++)
      uniformity->functions[callee->value.id]->differs[callee->arguments[i]->id] |=
          operand_may_differ(uniformity, inst, i);
  }
}

Uniformity uniformity_of(Module *m) {
  Uniformity uniformity = {ARENA_ARRAY(m->scratch, FunctionUniformity *, m->constant_count)};
  FOR_DEFINITIONS (fn, m) {
    FunctionUniformity *f = uniformity.functions[fn->value.id] = ARENA_NEW(m->scratch, FunctionUniformity);
    *f = (FunctionUniformity){cfg_build(m, fn), ARENA_ARRAY(m->scratch, bool, fn->value_count),
                              ARENA_ARRAY(m->scratch, BlockFacts, fn->block_count)};
    for (uint32_t i = 0; i < fn->type->member_count; i++)
      f->differs[fn->arguments[i]->id] = !linkage_is_local(fn->linkage);
  }
  CallGraph graph = call_graph_build(m);
  for (uint32_t i = 0; i < graph.order.count; i++) {
    Function *fn = graph.order.items[i];
    FunctionUniformity *f = uniformity.functions[fn->value.id];
    find_loops(f);
    for (uint32_t round = 0; run_round(f, round >= MOST_ROUNDS);) round++;
    if (graph.callees[fn->value.id].count) pass_to_callees(&uniformity, fn);
  }
  return uniformity;
}
