// Without MaximallyReconvergesKHR, SPIR-V brings invocations together again only at a merge block: not after a call,
// and not at a loop's continue target. So where that matters, a function's returns and a loop's back edges first
// meet in one block, which the structurizer then makes a merge block.
//
//   a: ret i32 1          a:    br label %exit
//   b: ret i32 2    =>    b:    br label %exit
//                         exit: %result = phi i32 [1, %a], [2, %b]
//                               ret i32 %result
#include "vulkan/structurizer/convergence.h"

#include "ir/builder.h"
#include "vulkan/memory/shape.h"
#include "vulkan/stages.h"
#include "vulkan/structurizer/hub.h"

static bool is_convergent(const Convergence *functions, const Value *inst) {
  if (inst->op == OP_SPIRV) return opcode_is_convergent(inst->spirv.opcode);
  const Function *callee = called_function(inst);
  if (!callee || callee->intrinsic) return false;
  return function_is_declaration(callee) || functions[callee->value.id].is_convergent;
}

static bool block_is_convergent(const Convergence *functions, const Block *block) {
  FOR_INSTS (inst, block)
    if (is_convergent(functions, inst)) return true;
  return false;
}

static void follow_calls(Module *m, Convergence *functions) {
  CallGraph graph = call_graph_build(m);
  for (uint32_t i = graph.order.count; i-- > 0;) {
    const Function *fn = graph.order.items[i];
    if (fn->entry_point && !graph.callees[fn->value.id].count) continue; // no caller or callee will ask
    Convergence *facts = &functions[fn->value.id];
    for (const Block *block = fn->first; block && !facts->is_convergent; block = block->next)
      facts->is_convergent = block_is_convergent(functions, block);
  }
  for (uint32_t i = 0; i < graph.order.count; i++) {
    uint32_t id = graph.order.items[i]->value.id;
    const Convergence *caller = &functions[id];
    for (uint32_t c = 0; c < graph.callees[id].count; c++) {
      Convergence *callee = &functions[graph.callees[id].items[c]->id];
      callee->lacks_maximal |= caller->lacks_maximal;
      callee->needs_one_exit |= caller->needs_one_exit || (caller->lacks_maximal && caller->is_convergent);
    }
  }
}

const Convergence *find_convergence(Module *m) {
  Convergence *functions = ARENA_ARRAY(m->scratch, Convergence, m->constant_count);
  bool has_callees = false;
  FOR_DEFINITIONS (fn, m) {
    Convergence *facts = &functions[fn->value.id];
    has_callees |= !fn->entry_point;
    if (fn->entry_point)
      facts->lacks_maximal = !find_mode(fn->entry_point, SpvExecutionModeMaximallyReconvergesKHR);
    else if (fn->linkage == LINKAGE_EXTERNAL) // an export, whose callers may do anything
      facts->lacks_maximal = facts->needs_one_exit = true;
  }
  if (has_callees) follow_calls(m, functions);
  return functions;
}

const bool *find_convergent_regions(Module *m, const Convergence *functions, const Function *fn, const Cfg *cfg) {
  bool *regions = ARENA_ARRAY(m->scratch, bool, fn->block_count);
  for (uint32_t n = cfg->reachable_count; n-- > 1;) {
    const Block *block = cfg->order[n];
    if (regions[block->value.id] || block_is_convergent(functions, block))
      regions[block->value.id] = regions[cfg_node(cfg, block)->dominator->value.id] = true;
  }
  return regions;
}

bool join_returns(Module *m, Function *fn) {
  Type *type = fn->type->element;
  if (type_is_reference(type)) return false; // no phi may hold one
  ValueVec returns = {0};
  FOR_BLOCKS (block, fn)
    if (block->last->op == OP_RET) VEC_PUSH(m->scratch, &returns, block->last);
  if (returns.count < 2) return false;

  Block *exit = block_append_new(m, fn);
  Builder b = builder_at_end(m, exit);
  Value *result = type == m->void_type ? NULL : build_phi(&b, type);
  build_ret(&b, result);
  for (uint32_t i = 0; i < returns.count; i++) {
    Value *old = returns.items[i];
    if (result) phi_add(m, result, operand(old, 0), old->block);
    b = builder_before(m, old);
    build_br(&b, exit);
    value_remove(old);
  }
  return true;
}

static uint32_t count_latches(const Cfg *cfg, const Block *header) {
  const CfgNode *node = cfg_node(cfg, header);
  uint32_t count = 0;
  for (uint32_t i = 0; i < node->predecessor_count; i++) count += is_back_edge(cfg, node->predecessors[i], header);
  return count;
}

static void add_latch(Module *m, Hubs *hubs, const Cfg *cfg, Block *header) {
  Hub *hub = hub_new(hubs);
  Block *latch = hub_block(hub);
  block_place_after(latch, header->function->last);
  Builder b = builder_at_end(m, latch);
  Value *back_edge = build_br(&b, header);
  const CfgNode *node = cfg_node(cfg, header);
  for (uint32_t p = 0; p < node->predecessor_count; p++) {
    Block *from = node->predecessors[p];
    if (!is_back_edge(cfg, from, header)) continue;
    Md *properties = md_attached(from->last, "llvm.loop");
    if (properties && !value_attachments(back_edge)) md_attach(m, back_edge, STR("llvm.loop"), properties);
    for (uint32_t i = 0; i < successor_count(from->last); i++)
      if (successor(from->last, i) == header)
        set_successor(from->last, i, hub_divert(hubs, from, header, hub, 0, false));
  }
  hub_deliver(hubs, hub, latch, header);
}

bool join_back_edges(Module *m, const Convergence *functions, Function *fn, const Cfg *cfg) {
  const bool *regions = NULL;
  Hubs *hubs = NULL;
  for (uint32_t n = 1; n < cfg->reachable_count; n++) {
    Block *header = cfg->order[n];
    if (count_latches(cfg, header) < 2) continue;
    if (!regions) regions = find_convergent_regions(m, functions, fn, cfg);
    if (!regions[header->value.id]) continue;
    if (!hubs) hubs = hubs_new(m, fn);
    add_latch(m, hubs, cfg, header);
  }
  if (hubs) hubs_finish(hubs);
  return hubs != NULL;
}
