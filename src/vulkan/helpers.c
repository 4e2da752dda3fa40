// A pixel shader also runs helper invocations, only so that their neighbours have derivatives. A helper's stores do
// nothing and its atomics give undefined values, and `discard` makes an invocation one. That takes two lowerings, which
// share a private flag that says "this is a helper":
//
// - A compare-exchange is skipped in a helper, and seems to succeed, so that a loop around it ends.
// - A target without OpDemoteToHelperInvocation has only OpKill, which may end the invocation and so leave its
//   neighbours' derivatives undefined. If one can follow, the invocation only sets the flag. It then skips its stores
//   and atomics, and is killed as soon as none can follow.
//
//   discard; store %x, @buffer; ddx(%y)  ->  is_helper = true; if (!is_helper) store; ddx(%y); if (is_helper) OpKill
#include "ir/cfg.h"
#include "ir/rewrite.h"
#include "ir/storage.h"
#include "spirv/target.h"
#include "vulkan/passes.h"
#include "vulkan/stages.h"

enum Fact {
  FACT_NEEDS_NEIGHBOURS = 1,
  FACT_DISCARDS = 2,
  FACT_EXCHANGES = 4,
  FACT_ASKS_IF_HELPER = 8,
  FACT_JOINS_WAVE = 16,
  FACT_UPDATES = 32, // any read-modify-write but a compare-exchange
  FACT_LOOPS = 64,
};

// What holds just before an instruction. A function has MARK_NEEDED if the point after a call to it has, and
// MARK_DISCARDED if a call to it has both marks.
enum Mark {
  MARK_NEEDED = 1,   // something that needs its neighbours can follow
  MARK_DISCARDED = 2 // an invocation that has only set the flag can come here
};

typedef struct Helpers {
  Module *m;
  CallGraph graph;
  const uint32_t *stages; // by function id
  uint32_t *facts;        // by function id, its callees' included
  uint8_t *function_marks;
  uint8_t **marks;       // by function id, and then by instruction id
  uint32_t helper_facts; // of the code that has both marks
  Value *flag;
  bool defers_discards;
} Helpers;

static bool writes_shared_memory(const Value *inst) {
  uint32_t space = inst->op == OP_STORE ? operand(inst, 0)->type->address_space : SPACE_FUNCTION;
  if (space == SPACE_STORAGE_BUFFER || space == SPACE_DEVICE_ADDRESS) return true;
  uint32_t opcode = inst->op == OP_SPIRV ? inst->spirv.opcode : SpvOpNop;
  return (spirv_op_is_atomic(opcode) && opcode != SpvOpAtomicLoad) || opcode == SpvOpImageWrite;
}

static uint32_t facts_of(const Value *inst) {
  const Function *callee = called_function(inst);
  if (callee) return is_shader_import(callee) ? FACT_NEEDS_NEIGHBOURS : 0;
  if (inst->op != OP_SPIRV) return 0;
  switch (inst->spirv.opcode) {
  case SpvOpDemoteToHelperInvocation: return FACT_DISCARDS;
  case SpvOpAtomicCompareExchange: return FACT_EXCHANGES;
  case SpvOpIsHelperInvocationEXT: return FACT_ASKS_IF_HELPER;
  default: break;
  }
  if (opcode_needs_neighbours(inst->spirv.opcode)) return FACT_NEEDS_NEIGHBOURS;
  if (opcode_is_wave_operation(inst->spirv.opcode)) return FACT_JOINS_WAVE;
  return writes_shared_memory(inst) && inst->type->kind != TYPE_VOID ? FACT_UPDATES : 0;
}

static bool is_discard(const Value *inst) { return is_spirv(inst, SpvOpDemoteToHelperInvocation); }

static bool has_fact(const Helpers *h, const Value *inst, enum Fact fact) {
  const Function *callee = called_function(inst);
  return (facts_of(inst) | (callee ? h->facts[callee->value.id] : 0)) & fact;
}

static void mark_needed(const Helpers *h, Function *fn, const Cfg *cfg, uint8_t *marks) {
  Arena *scratch = h->m->scratch;
  bool cannot_kill = is_shader_export(fn) || h->stages[fn->value.id] & ~STAGE_PIXEL;
  bool is_needed_after = cannot_kill || h->function_marks[fn->value.id] & MARK_NEEDED;
  ValueVec work = {0};
  FOR_BODY (inst, fn)
    if (!inst->next && !successor_count(inst) ? is_needed_after : has_fact(h, inst, FACT_NEEDS_NEIGHBOURS))
      VEC_PUSH(scratch, &work, inst);
  while (work.count) {
    const Value *inst = VEC_POP(&work);
    if (marks[inst->id]) continue;
    marks[inst->id] = MARK_NEEDED;
    const Function *callee = inst->previous ? called_function(inst->previous) : NULL;
    if (callee) h->function_marks[callee->value.id] |= MARK_NEEDED;
    if (inst->previous) VEC_PUSH(scratch, &work, inst->previous);
    const CfgNode *node = cfg_node(cfg, inst->block);
    for (uint32_t i = 0; !inst->previous && i < node->predecessor_count; i++)
      VEC_PUSH(scratch, &work, node->predecessors[i]->last);
  }
}

// Each path ends at its first point that is not needed, where the invocation will be killed.
static void mark_discarded(Helpers *h, Function *fn, const Cfg *cfg, uint8_t *marks) {
  Arena *scratch = h->m->scratch;
  ValueVec work = {0};
  if (h->function_marks[fn->value.id] & MARK_DISCARDED) VEC_PUSH(scratch, &work, fn->first->first);
  FOR_BODY (inst, fn)
    if (has_fact(h, inst, FACT_DISCARDS)) VEC_PUSH(scratch, &work, inst->next);
  while (work.count) {
    const Value *inst = VEC_POP(&work);
    while (inst->op == OP_PHI || inst->op == OP_ALLOCA) inst = inst->next;
    bool goes_on = marks[inst->id] == MARK_NEEDED;
    marks[inst->id] |= MARK_DISCARDED;
    if (!goes_on) continue;
    h->helper_facts |= FACT_NEEDS_NEIGHBOURS | facts_of(inst);
    if (called_function(inst)) h->function_marks[call_callee(inst)->id] |= MARK_DISCARDED;
    if (inst->next) VEC_PUSH(scratch, &work, inst->next);
    for (uint32_t i = 0; !inst->next && i < successor_count(inst); i++) {
      Block *next = successor(inst, i);
      if (cfg_node(cfg, next)->order <= cfg_node(cfg, inst->block)->order) h->helper_facts |= FACT_LOOPS;
      VEC_PUSH(scratch, &work, next->first);
    }
  }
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

static void kill_before(const Helpers *h, Value *inst) {
  Builder b = builder_before(h->m, inst);
  branch_begin(&b, build_is_helper(h, &b));
  build(&b, OP_UNREACHABLE, h->m->void_type, VALUES(const_literal(h->m, SpvOpKill)));
  value_remove(b.before);
}

static void set_flag(const Helpers *h, Builder b, Value *value) {
  build(&b, OP_STORE, h->m->void_type, VALUES(h->flag, value));
}

static void follow_flag(const Helpers *h, Function *fn) {
  Module *m = h->m;
  ValueVec work = {0};
  FOR_BODY (inst, fn) VEC_PUSH(m->scratch, &work, inst);
  while (work.count) { // backwards, so that each split moves an instruction once
    Value *inst = VEC_POP(&work);
    uint32_t marks = h->defers_discards ? h->marks[fn->value.id][inst->id] : 0;
    if (marks == MARK_DISCARDED) kill_before(h, inst);
    if (is_discard(inst)) {
      set_flag(h, builder_before(m, inst), const_bool(m, true));
      if (h->defers_discards) value_remove(inst);
    } else if (marks == (MARK_NEEDED | MARK_DISCARDED) ? writes_shared_memory(inst)
                                                       : is_spirv(inst, SpvOpAtomicCompareExchange)) {
      skip_in_helper(h, inst);
    }
  }
  if (!fn->entry_point || !(h->facts[fn->value.id] & FACT_EXCHANGES)) return;
  Builder b = builder_at_entry(m, fn);
  set_flag(h, b, build_builtin_load(&b, SpvBuiltInHelperInvocation, m->i1));
}

// Chooses between OpKill, the flag and OpDemoteToHelperInvocation. That last, and so its extension, is needed by a
// library, which may be linked with anything; by a shader that asks whether it is a helper; and where a helper could
// reach a wave operation, or loop on what a skipped atomic gave.
static void choose_discards(Helpers *h, uint32_t all_facts) {
  Module *m = h->m;
  if (may_use(m->target, OPCODE(DemoteToHelperInvocation)) || all_facts & FACT_ASKS_IF_HELPER) return;
  h->function_marks = ARENA_ARRAY(m->scratch, uint8_t, m->constant_count);
  h->marks = ARENA_ARRAY(m->scratch, uint8_t *, m->constant_count);
  bool can_defer = !is_shader_library(m);
  for (uint32_t i = 0; i < h->graph.order.count; i++) {
    Function *fn = h->graph.order.items[i];
    Cfg cfg = cfg_build(m, fn);
    uint8_t *marks = h->marks[fn->value.id] = ARENA_ARRAY(m->scratch, uint8_t, fn->value_count);
    mark_needed(h, fn, &cfg, marks);
    mark_discarded(h, fn, &cfg, marks);
    if (h->facts[fn->value.id] & FACT_DISCARDS) can_defer &= !(h->stages[fn->value.id] & ~STAGE_PIXEL);
  }
  uint32_t facts = h->helper_facts;
  h->defers_discards =
      facts && can_defer && !(facts & FACT_JOINS_WAVE) && !(facts & FACT_UPDATES && facts & FACT_LOOPS);
  FOR_DEFINITIONS (fn, m)
    if (!facts && h->facts[fn->value.id] & FACT_DISCARDS) kill_at_discards(m, fn);
}

static bool may_run_in_pixel_shader(const Module *m) {
  FOR_DEFINITIONS (fn, m)
    if (fn->entry_point ? stage_of(fn->entry_point) == STAGE_PIXEL : !linkage_is_local(fn->linkage)) return true;
  return false;
}

void lower_helper_invocations(Module *m) {
  if (!may_run_in_pixel_shader(m)) return;
  Helpers h = {m, call_graph_build(m), stages_of_functions(m), ARENA_ARRAY(m->scratch, uint32_t, m->constant_count)};
  uint32_t all_facts = 0, pixel_facts = 0;
  FOR_DEFINITIONS (fn, m) {
    FOR_BODY (inst, fn) h.facts[fn->value.id] |= facts_of(inst);
    all_facts |= h.facts[fn->value.id];
    if (h.stages[fn->value.id] & STAGE_PIXEL) pixel_facts |= h.facts[fn->value.id];
  }
  spread_to_callers(&h.graph, h.facts);
  if (all_facts & FACT_DISCARDS) choose_discards(&h, all_facts);
  if (!h.defers_discards && !(pixel_facts & FACT_EXCHANGES)) return;
  Global *flag = global_new(m, STR("is_helper"), m->i1, SPACE_PRIVATE);
  flag->linkage = LINKAGE_INTERNAL;
  flag->value.type = type_pointer_to(m, m->i1, SPACE_PRIVATE);
  global_set_initializer(m, flag, const_bool(m, false));
  h.flag = &flag->value;
  FOR_DEFINITIONS (fn, m)
    if (h.stages[fn->value.id] & STAGE_PIXEL) follow_flag(&h, fn);
}
