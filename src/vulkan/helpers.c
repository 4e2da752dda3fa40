// A pixel shader also runs helper invocations, only so that their neighbours have derivatives. A helper's stores do
// nothing and its atomics give undefined values, and `discard` makes an invocation one. That takes two lowerings, which
// share a private flag that says "this is a helper":
//
// - A compare-exchange is skipped in a helper, and seems to succeed, so that a loop around it ends.
// - A target without OpDemoteToHelperInvocation has only OpKill, which may end the invocation and so leave its
//   neighbours' derivatives undefined. If one can follow, the invocation only sets the flag. It then skips its stores
//   and atomics, and is killed where it would return.
#include "ir/cfg.h"
#include "ir/rewrite.h"
#include "spirv/target.h"
#include "vulkan/passes.h"
#include "vulkan/stages.h"

enum Fact { FACT_NEEDS_NEIGHBOURS = 1, FACT_DISCARDS = 2, FACT_EXCHANGES = 4, FACT_ASKS_IF_HELPER = 8 };

typedef struct Helpers {
  Module *m;
  StageGraph graph;
  uint32_t *facts; // by function id, its callees' included
  Value *flag;
  bool defers_discards;
} Helpers;

static uint32_t facts_of(const Value *inst) {
  const Function *callee = called_function(inst);
  if (callee) return function_is_declaration(callee) && !callee->intrinsic ? FACT_NEEDS_NEIGHBOURS : 0;
  if (inst->op != OP_SPIRV) return 0;
  switch (inst->spirv.opcode) {
  case SpvOpDemoteToHelperInvocation: return FACT_DISCARDS;
  case SpvOpAtomicCompareExchange: return FACT_EXCHANGES;
  case SpvOpIsHelperInvocationEXT: return FACT_ASKS_IF_HELPER;
  default: return opcode_needs_neighbours(inst->spirv.opcode) ? FACT_NEEDS_NEIGHBOURS : 0;
  }
}

static bool is_discard(const Value *inst) { return is_spirv(inst, SpvOpDemoteToHelperInvocation); }

static bool needs_neighbours_from(const Helpers *h, const Value *inst) {
  for (; inst; inst = inst->next) {
    const Function *callee = called_function(inst);
    if ((facts_of(inst) | (callee ? h->facts[callee->value.id] : 0)) & FACT_NEEDS_NEIGHBOURS) return true;
  }
  return false;
}

// Whether a path leads from a discard in the function's own body to an instruction that needs its neighbours.
static bool needs_neighbours_after_discard(const Helpers *h, Function *fn) {
  bool *is_reached = ARENA_ARRAY(h->m->scratch, bool, fn->block_count);
  ValueVec starts = {0};
  FOR_BLOCKS (block, fn) {
    Value *inst = block->first;
    while (inst && !is_discard(inst)) inst = inst->next;
    if (inst) VEC_PUSH(h->m->scratch, &starts, inst);
  }
  if (starts.count && !fn->entry_point) return true;
  while (starts.count) {
    const Value *start = VEC_POP(&starts), *branch = start->block->last;
    if (needs_neighbours_from(h, start)) return true;
    for (uint32_t i = 0; i < successor_count(branch); i++) {
      Block *next = successor(branch, i);
      if (!is_reached[next->value.id]) VEC_PUSH(h->m->scratch, &starts, next->first);
      is_reached[next->value.id] = true;
    }
  }
  return false;
}

static void end_block_at(Module *m, Value *discard) {
  block_split(m, discard->next);
  Builder b = builder_after(m, discard);
  build(&b, OP_UNREACHABLE, m->void_type, VALUES(const_literal(m, SpvOpKill)));
  value_remove(discard);
}

static void kill_at_discards(Module *m, Function *fn) {
  for (Block *block = fn->last; block; block = block->previous)
    FOR_INSTS_BACKWARDS (inst, block)
      if (is_discard(inst)) end_block_at(m, inst);
  order_blocks(m, fn);
  FOR_BLOCKS (block, fn)
    FOR_PHIS (phi, block)
      if (phi_count(phi) == 1) value_replace(phi, phi_value(phi, 0));
}

static bool writes_shared_memory(const Value *inst) {
  if (inst->op == OP_STORE) return operand(inst, 0)->type->address_space == SPACE_STORAGE_BUFFER;
  uint32_t opcode = inst->spirv.opcode;
  return (spirv_op_is_atomic(opcode) && opcode != SpvOpAtomicLoad) || opcode == SpvOpImageWrite;
}

static Value *build_is_helper(const Helpers *h, Builder *b) { return build(b, OP_LOAD, h->m->i1, VALUES(h->flag)); }

static void skip_in_helper(const Helpers *h, Value *inst) {
  enum { COMPARATOR = 5 };
  Module *m = h->m;
  Builder b = builder_before(m, inst);
  Branch branch = branch_begin(&b, build_not(&b, build_is_helper(h, &b)));
  Value *copy = inst_clone(m, inst->block->function, inst);
  inst_insert(b.block, b.before, copy);
  if (inst->type->kind == TYPE_VOID) {
    branch_end(&b, &branch, NULL, NULL);
    value_remove(inst);
    return;
  }
  Value *skipped = is_spirv(inst, SpvOpAtomicCompareExchange) ? operand(inst, COMPARATOR) : const_zero(m, inst->type);
  value_drop_extra(inst);
  value_replace(inst, branch_end(&b, &branch, copy, skipped));
}

static void kill_before(const Helpers *h, Value *ret) {
  Builder b = builder_before(h->m, ret);
  branch_begin(&b, build_is_helper(h, &b));
  build(&b, OP_UNREACHABLE, h->m->void_type, VALUES(const_literal(h->m, SpvOpKill)));
  value_remove(b.before);
}

static void set_flag(const Helpers *h, Builder b, Value *value) {
  build(&b, OP_STORE, h->m->void_type, VALUES(h->flag, value));
}

static void follow_flag(const Helpers *h, Function *fn) {
  Module *m = h->m;
  bool kills = h->defers_discards && fn->entry_point && h->facts[fn->value.id] & FACT_DISCARDS;
  ValueVec work = {0};
  FOR_BLOCKS (block, fn)
    FOR_INSTS (inst, block)
      if (inst->op == OP_STORE || inst->op == OP_SPIRV || (kills && inst->op == OP_RET))
        VEC_PUSH(m->scratch, &work, inst);
  while (work.count) { // backwards, so that each split moves an instruction once
    Value *inst = VEC_POP(&work);
    if (inst->op == OP_RET) {
      kill_before(h, inst);
    } else if (is_discard(inst)) {
      set_flag(h, builder_before(m, inst), const_bool(m, true));
      if (h->defers_discards) value_remove(inst);
    } else if (h->defers_discards ? writes_shared_memory(inst) : is_spirv(inst, SpvOpAtomicCompareExchange)) {
      skip_in_helper(h, inst);
    }
  }
  if (!fn->entry_point || !(h->facts[fn->value.id] & FACT_EXCHANGES)) return;
  Builder b = builder_at_entry(m, fn);
  set_flag(h, b, build_builtin_load(&b, SpvBuiltInHelperInvocation, m->i1));
}

// A library may be linked with anything, and a shader that asks whether it is a helper must get the driver's answer,
// so those two keep the instruction, and need its extension.
static void choose_discards(Helpers *h, uint32_t all_facts) {
  Module *m = h->m;
  if (may_use(m->target, OPCODE(DemoteToHelperInvocation)) || all_facts & FACT_ASKS_IF_HELPER) return;
  bool is_library = is_shader_library(m), has_hazard = false, only_in_pixels = true;
  FOR_DEFINITIONS (fn, m) {
    if (!(h->facts[fn->value.id] & FACT_DISCARDS)) continue;
    has_hazard |= (is_library || all_facts & FACT_NEEDS_NEIGHBOURS) && needs_neighbours_after_discard(h, fn);
    only_in_pixels &= !(h->graph.stages[fn->value.id] & ~STAGE_PIXEL);
  }
  h->defers_discards = has_hazard && only_in_pixels && !is_library;
  FOR_DEFINITIONS (fn, m)
    if (!has_hazard && h->facts[fn->value.id] & FACT_DISCARDS) kill_at_discards(m, fn);
}

void lower_helper_invocations(Module *m) {
  Helpers h = {m, stage_graph_build(m), ARENA_ARRAY(m->scratch, uint32_t, m->constant_count)};
  uint32_t all_facts = 0, pixel_facts = 0;
  FOR_DEFINITIONS (fn, m) {
    FOR_BLOCKS (block, fn)
      FOR_INSTS (inst, block) h.facts[fn->value.id] |= facts_of(inst);
    all_facts |= h.facts[fn->value.id];
    if (h.graph.stages[fn->value.id] & STAGE_PIXEL) pixel_facts |= h.facts[fn->value.id];
  }
  stage_graph_gather(&h.graph, h.facts);
  if (all_facts & FACT_DISCARDS) choose_discards(&h, all_facts);
  if (!h.defers_discards && !(pixel_facts & FACT_EXCHANGES)) return;
  Global *flag = global_new(m, STR("is_helper"), m->i1, SPACE_PRIVATE);
  flag->linkage = LINKAGE_INTERNAL;
  flag->value.type = type_pointer_to(m, m->i1, SPACE_PRIVATE);
  global_set_initializer(m, flag, const_bool(m, false));
  h.flag = &flag->value;
  FOR_DEFINITIONS (fn, m)
    if (h.graph.stages[fn->value.id] & STAGE_PIXEL) follow_flag(&h, fn);
}
