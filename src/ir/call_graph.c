#include "ir/call_graph.h"

static void note_calls(CallGraph *graph, Function *fn) {
  if (!(fn->ops & OP_BIT(OP_CALL))) return;
  FOR_BODY (inst, fn) {
    Function *callee = called_function(inst);
    if (!callee || callee->intrinsic) continue;
    VEC_PUSH(graph->m->scratch, &graph->calls[callee->value.id], inst);
    VEC_PUSH(graph->m->scratch, &graph->callees[fn->value.id], &callee->value);
  }
}

CallGraph call_graph_build(Module *m) {
  CallGraph graph = {m, ARENA_ARRAY(m->scratch, ValueVec, m->constant_count),
                     ARENA_ARRAY(m->scratch, ValueVec, m->constant_count)};
  FOR_DEFINITIONS (fn, m) note_calls(&graph, fn);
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

// Appends the symbols and computed constants among `values` that the list of `owner` lacks. `owners` is by constant id.
static void take_new(Module *m, ValueVec *list, Value *const *values, uint32_t count, uint32_t *owners,
                     uint32_t owner) {
  for (uint32_t i = 0; i < count; i++) {
    Value *v = value_current(values[i]);
    if ((!is_symbol(v) && !(v->flags & FLAG_COMPUTED)) || owners[v->id] == owner) continue;
    owners[v->id] = owner;
    VEC_PUSH(m->scratch, list, v);
  }
}

ValueVec *globals_of_entry_points(Module *m, GlobalTest *is_wanted) {
  ValueVec *named = ARENA_ARRAY(m->scratch, ValueVec, m->constant_count);
  uint32_t *owners = ARENA_ARRAY(m->scratch, uint32_t, m->constant_count), owner = 0;
  FOR_DEFINITIONS (fn, m) {
    owner++;
    FOR_BODY (inst, fn) take_new(m, &named[fn->value.id], inst->slots, inst->count, owners, owner);
  }

  ValueVec *globals = ARENA_ARRAY(m->scratch, ValueVec, m->constant_count), reached = {0};
  FOR_DEFINITIONS (fn, m) {
    if (!fn->entry_point) continue;
    reached.count = 0;
    take_new(m, &reached, VALUES(&fn->value), owners, ++owner);
    for (uint32_t next = 0; next < reached.count; next++) {
      Value *v = reached.items[next];
      if (v->op == OP_GLOBAL && is_wanted(as_global(v))) VEC_PUSH(m->scratch, &globals[fn->value.id], v);
      take_new(m, &reached, v->slots, v->count, owners, owner);
      take_new(m, &reached, named[v->id].items, named[v->id].count, owners, owner);
    }
  }
  return globals;
}
