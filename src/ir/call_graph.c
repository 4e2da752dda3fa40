#include "ir/call_graph.h"

CallGraph call_graph_empty(Module *m) {
  return (CallGraph){m, ARENA_ARRAY(m->scratch, ValueVec, m->constant_count),
                     ARENA_ARRAY(m->scratch, ValueVec, m->constant_count)};
}

void call_graph_add(CallGraph *graph, Value *call) {
  Function *callee = called_function(call);
  if (!callee || callee->intrinsic) return;
  VEC_PUSH(graph->m->scratch, &graph->calls[callee->value.id], call);
  VEC_PUSH(graph->m->scratch, &graph->callees[call->block->function->value.id], &callee->value);
}

CallGraph call_graph_build(Module *m) {
  CallGraph graph = call_graph_empty(m);
  FOR_DEFINITIONS (fn, m) {
    if (!(fn->ops & OP_BIT(OP_CALL))) continue;
    FOR_BODY (inst, fn)
      if (inst->op == OP_CALL) call_graph_add(&graph, inst);
  }
  FOR_DEFINITIONS (fn, m)
    if (!graph.calls[fn->value.id].count) VEC_PUSH(m->scratch, &graph.order, fn);
  uint32_t *calls_passed = ARENA_ARRAY(m->scratch, uint32_t, m->constant_count);
  for (uint32_t next = 0; next < graph.order.count; next++) {
    const ValueVec *callees = &graph.callees[graph.order.items[next]->value.id];
    for (uint32_t i = 0; i < callees->count; i++) {
      Function *callee = as_function(callees->items[i]);
      if (++calls_passed[callee->value.id] == graph.calls[callee->value.id].count && !function_is_declaration(callee))
        VEC_PUSH(m->scratch, &graph.order, callee);
    }
  }
  return graph;
}

// Each edge is a function, or a call that stands for the function that holds it.
static void spread(Module *m, const ValueVec *edges, uint32_t *facts) {
  WordVec grown = {0};
  FOR_FUNCTIONS (fn, m)
    if (facts[fn->value.id]) VEC_PUSH(m->scratch, &grown, fn->value.id);
  while (grown.count) {
    uint32_t from = VEC_POP(&grown);
    for (uint32_t i = 0; i < edges[from].count; i++) {
      const Value *edge = edges[from].items[i];
      uint32_t to = edge->op == OP_FUNCTION ? edge->id : edge->block->function->value.id;
      if (facts[from] & ~facts[to]) VEC_PUSH(m->scratch, &grown, to);
      facts[to] |= facts[from];
    }
  }
}

void spread_to_callers(const CallGraph *graph, uint32_t *facts) { spread(graph->m, graph->calls, facts); }
void spread_to_callees(const CallGraph *graph, uint32_t *facts) { spread(graph->m, graph->callees, facts); }

uint32_t *find_owning_entry_points(const CallGraph *graph) {
  uint32_t *owners = ARENA_ARRAY(graph->m->scratch, uint32_t, graph->m->constant_count);
  for (uint32_t i = 0; i < graph->order.count; i++) {
    const Function *fn = graph->order.items[i];
    const ValueVec *callees = &graph->callees[fn->value.id];
    if (fn->entry_point) add_owner(&owners[fn->value.id], fn->value.id + 1);
    for (uint32_t j = 0; j < callees->count; j++) add_owner(&owners[callees->items[j]->id], owners[fn->value.id]);
  }
  return owners;
}
