// Marks from the roots and sweeps, so that cycles of phis and of functions go too.
#include "pass/dead_code.h"

#include "pass/passes.h"

typedef enum State { STATE_UNSEEN, STATE_LIVE, STATE_PASSED } State;

typedef struct Sweep {
  Module *m;
  uint8_t *states;  // by value id
  ValueVec revived; // passed over, and then found live
} Sweep;

static inline void keep(Sweep *sweep, Value *used) {
  if (!is_instruction(used)) return;
  if (sweep->states[used->id] == STATE_PASSED) VEC_PUSH(sweep->m->scratch, &sweep->revived, used);
  sweep->states[used->id] = STATE_LIVE;
}

// Going backwards, only a phi can use an instruction that was already passed over as dead.
void remove_dead_instructions(Module *m, Function *fn) {
  ArenaMark mark = arena_mark(m->scratch);
  Sweep sweep = {m, ARENA_ARRAY(m->scratch, uint8_t, fn->value_count)};
  ValueVec passed = {0};
  for (Block *block = fn->last; block; block = block->previous)
    FOR_INSTS_BACKWARDS (inst, block) {
      if (sweep.states[inst->id] != STATE_LIVE && !inst_has_effects(inst)) {
        sweep.states[inst->id] = STATE_PASSED;
        VEC_PUSH(m->scratch, &passed, inst);
        continue;
      }
      sweep.states[inst->id] = STATE_LIVE;
      for (const Value *user = inst; user; user = sweep.revived.count ? VEC_POP(&sweep.revived) : NULL) {
        for (uint32_t i = 0; i < user->count; i++) keep(&sweep, operand(user, i));
        Value *token = value_token(user);
        if (token && is_instruction(token) && token->block->function == fn) keep(&sweep, token);
      }
    }
  for (uint32_t i = 0; i < passed.count; i++)
    if (sweep.states[passed.items[i]->id] != STATE_LIVE) value_remove(passed.items[i]);
  arena_release(m->scratch, mark);
}

typedef struct Marker {
  Module *m;
  bool *is_live; // by constant id
  ValueVec stack;
} Marker;

static void mark(Marker *marker, Value *v) {
  if (!is_constant(v) || marker->is_live[v->id]) return;
  marker->is_live[v->id] = true;
  VEC_PUSH(marker->m->scratch, &marker->stack, v);
}

static void mark_all(Marker *marker, Value *const *values, uint32_t count) {
  for (uint32_t i = 0; i < count; i++) mark(marker, value_current(values[i]));
}

static void mark_decorations(Marker *marker, const Decoration *list) {
  for (; list; list = list->next) mark_all(marker, list->operands, list->count);
}

static void mark_uses(Marker *marker, const Value *user) {
  mark_all(marker, user->slots, user->count);
  mark_decorations(marker, value_decorations(user));
}

static void mark_body(Marker *marker, const Function *fn) {
  if (fn->entry_point) {
    mark_all(marker, fn->entry_point->interface.items, fn->entry_point->interface.count);
    mark_decorations(marker, fn->entry_point->modes);
  }
  FOR_BLOCKS (block, fn)
    FOR_INSTS (inst, block) mark_uses(marker, inst);
}

// An intrinsic stays because the module keeps it for reuse.
static bool is_root(const Function *fn) {
  return fn->entry_point || fn->intrinsic || (!linkage_is_local(fn->linkage) && !function_is_declaration(fn));
}

void remove_dead_symbols(Module *m) {
  ArenaMark start = arena_mark(m->scratch);
  Marker marker = {m, ARENA_ARRAY(m->scratch, bool, m->constant_count)};
  mark_all(&marker, m->roots.items, m->roots.count);
  FOR_FUNCTIONS (fn, m)
    if (is_root(fn)) mark(&marker, &fn->value);
  FOR_GLOBALS (g, m)
    if (!linkage_is_local(g->linkage)) mark(&marker, &g->value);
  while (marker.stack.count) {
    const Value *v = VEC_POP(&marker.stack);
    mark_uses(&marker, v);
    if (v->op == OP_FUNCTION) mark_body(&marker, as_function(v));
  }
  FOR_FUNCTIONS (fn, m)
    if (!marker.is_live[fn->value.id]) value_remove(&fn->value);
  FOR_GLOBALS (g, m)
    if (!marker.is_live[g->value.id]) value_remove(&g->value);
  arena_release(m->scratch, start);
}

void remove_dead_code(Module *m) {
  FOR_DEFINITIONS (fn, m) remove_dead_instructions(m, fn);
  remove_dead_symbols(m);
}
