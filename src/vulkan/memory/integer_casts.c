// Follows integers from ptrtoint to inttoptr, so that casts which have nothing to do with each other stay apart.
//
//   %n = ptrtoint ptr %a to i64
//   %m = and i64 %n, -16
//   %p = inttoptr i64 %m to ptr      points into %a, whatever else the module casts
//
// An integer that goes where this cannot follow, as into memory or a call, *exposes* its pointer. An inttoptr of an
// integer that comes from such a place may give any exposed pointer.
#include "vulkan/memory/model.h"

#include "ir/rewrite.h"

enum { MOST_STEPS = 64 }; // back from one inttoptr

typedef struct CastTracer {
  Module *m;
  Site **casts;     // by value id: the site of a ptrtoint
  uint32_t *visits; // by value id: the last search that met it
  uint32_t search;
  bool *is_exposed; // by value id
  ValueVec stack;
} CastTracer;

static bool is_arithmetic(const Value *v) {
  return v->type->kind == TYPE_INT &&
         (op_in(v->op, OPS_INT_BINARY | OPS_INT_RESIZE) || v->op == OP_PHI || v->op == OP_SELECT || v->op == OP_FREEZE);
}

// A condition carries no address.
static void push_operands(CastTracer *t, const Value *inst) {
  for (uint32_t i = 0; i < inst->count; i++) {
    Value *v = operand(inst, i);
    if (is_local(v) && v->type->kind == TYPE_INT && v->op != OP_ICMP && !(inst->op == OP_SELECT && i == 0))
      VEC_PUSH(t->m->scratch, &t->stack, v);
  }
}

static void expose_operands(CastTracer *t, const Value *inst) {
  t->stack.count = 0;
  push_operands(t, inst);
  while (t->stack.count) {
    const Value *v = VEC_POP(&t->stack);
    if (t->is_exposed[v->id]) continue;
    t->is_exposed[v->id] = true;
    if (t->casts[v->id]) t->casts[v->id]->is_hidden = false;
    if (is_arithmetic(v)) push_operands(t, v);
  }
}

static void find_origins(CastTracer *t, Source *merge) {
  bool has_others = false;
  uint32_t steps = 0;
  t->search++;
  t->stack.count = 0;
  push_operands(t, merge->value);
  while (t->stack.count && steps + t->stack.count <= MOST_STEPS) {
    const Value *v = VEC_POP(&t->stack);
    if (t->visits[v->id] == t->search) continue;
    t->visits[v->id] = t->search;
    steps++;
    if (t->casts[v->id]) {
      VEC_PUSH(t->m->scratch, &merge->cast_from, t->casts[v->id]->inputs[0]);
      has_others |= starts_from_number(operand(v, 0)); // its index may be any integer
    } else if (is_arithmetic(v) && v->count <= MOST_STEPS) {
      push_operands(t, v);
    } else {
      has_others = true;
      if (is_arithmetic(v)) steps = MOST_STEPS + 1;
    }
  }
  bool is_cut_short = t->stack.count || steps > MOST_STEPS;
  merge->has_only_casts = !has_others && !is_cut_short;
  if (is_cut_short) expose_operands(t, merge->value);
}

static CastTracer *tracer_of(Module *m, Map *tracers, const Function *fn) {
  CastTracer *t = MAP_ENSURE(m->scratch, tracers, fn->value.id, CastTracer);
  if (t->m) return t;
  t->m = m;
  t->casts = ARENA_ARRAY(m->scratch, Site *, fn->value_count);
  t->visits = ARENA_ARRAY(m->scratch, uint32_t, fn->value_count);
  t->is_exposed = ARENA_ARRAY(m->scratch, bool, fn->value_count);
  return t;
}

void trace_integer_casts(Memory *memory) {
  Module *m = memory->m;
  Map tracers = {0};
  for (uint32_t i = 0; i < memory->sites.count; i++) {
    Site *site = &memory->sites.items[i];
    if (site->inst->op != OP_PTRTOINT) continue;
    site->is_hidden = true;
    tracer_of(m, &tracers, site->inst->block->function)->casts[site->inst->id] = site;
  }
  for (uint32_t i = 0; i < memory->merges.count; i++) {
    Source *merge = memory->merges.items[i];
    if (merge->value->op != OP_INTTOPTR) continue;
    CastTracer *t = map_get(&tracers, merge->value->block->function->value.id);
    const Value *base = far_pointer_base(memory, merge->value);
    if (base) {
      VEC_PUSH(m->scratch, &merge->cast_from, t->casts[base->id]->inputs[0]);
      merge->has_only_casts = true;
    } else if (t) {
      find_origins(t, merge);
    }
  }
  FOR_DEFINITIONS (fn, m) {
    CastTracer *t = map_get(&tracers, fn->value.id);
    if (!t) continue;
    FOR_BODY (inst, fn)
      if (!is_arithmetic(inst) && inst->op != OP_ICMP && inst->op != OP_SWITCH && inst->op != OP_INTTOPTR)
        expose_operands(t, inst);
  }
}
