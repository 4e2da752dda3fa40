#include "ir/reach.h"

#include "ir/call_graph.h"

enum { STEPS_FOR_A_NAME = 16, MOST_TAKEN_OVER = 64 };

Reach reach_begin(Module *m) { return (Reach){m, .takers = ARENA_ARRAY(m->scratch, uint32_t, m->constant_count)}; }

// Appends the symbols and computed constants among `values` that the list lacks.
static void take_new(Reach *r, ValueVec *list, Value *const *values, uint32_t count) {
  for (uint32_t i = 0; i < count; i++) {
    Value *v = value_current(values[i]);
    if ((!is_symbol(v) && !(v->flags & FLAG_COMPUTED)) || r->takers[v->id] == r->taker) continue;
    r->takers[v->id] = r->taker;
    VEC_PUSH(r->m->scratch, list, v);
  }
}

static ValueVec *names_of(Reach *r, const Value *fn) { return MAP_ENSURE(r->m->scratch, &r->named, fn->id, ValueVec); }

void reach_note_names(Reach *r, const Function *fn, Value *const *values, uint32_t count) {
  r->taker++;
  take_new(r, names_of(r, &fn->value), values, count);
  r->spare_steps += (int64_t)STEPS_FOR_A_NAME * count;
}

// Many entry points would each walk the same calls. So, from the callees up, a function that names little gives way
// in each list to what it names.
static void shorten_paths(Reach *r) {
  CallGraph graph = call_graph_build(r->m);
  for (uint32_t n = graph.order.count; n-- > 0;) {
    const Value *fn = &graph.order.items[n]->value;
    ValueVec names = *names_of(r, fn), shortened = {0};
    r->taker++;
    for (uint32_t i = 0; i < names.count; i++) {
      const ValueVec *theirs = names.items[i]->op == OP_FUNCTION ? names_of(r, names.items[i]) : NULL;
      if (theirs && theirs->count <= MOST_TAKEN_OVER && !names.items[i]->count)
        take_new(r, &shortened, theirs->items, theirs->count);
      else
        take_new(r, &shortened, &names.items[i], 1);
    }
    *names_of(r, fn) = shortened;
  }
  r->spare_steps = INT64_MAX;
}

const ValueVec *reach_from(Reach *r, Function *fn) {
  if (r->spare_steps < 0) shorten_paths(r);
  r->reached.count = 0;
  r->taker++;
  take_new(r, &r->reached, VALUES(&fn->value));
  for (uint32_t next = 0; next < r->reached.count; next++) {
    const Value *v = r->reached.items[next];
    const ValueVec *names = v->op == OP_FUNCTION ? map_get(&r->named, v->id) : NULL;
    if (names) take_new(r, &r->reached, names->items, names->count);
    take_new(r, &r->reached, v->slots, v->count);
  }
  r->spare_steps -= r->reached.count - 1;
  return &r->reached;
}

ValueVec *globals_of_entry_points(Module *m, GlobalTest *is_wanted) {
  Reach r = reach_begin(m);
  FOR_DEFINITIONS (fn, m) {
    ValueVec *names = names_of(&r, &fn->value);
    r.taker++;
    FOR_BODY (inst, fn) take_new(&r, names, inst->slots, inst->count);
    r.spare_steps += (int64_t)STEPS_FOR_A_NAME * names->count;
  }
  ValueVec *globals = ARENA_ARRAY(m->scratch, ValueVec, m->constant_count);
  FOR_DEFINITIONS (fn, m) {
    const ValueVec *reached = fn->entry_point ? reach_from(&r, fn) : NULL;
    for (uint32_t i = 0; reached && i < reached->count; i++)
      if (reached->items[i]->op == OP_GLOBAL && is_wanted(as_global(reached->items[i])))
        VEC_PUSH(m->scratch, &globals[fn->value.id], reached->items[i]);
  }
  return globals;
}
