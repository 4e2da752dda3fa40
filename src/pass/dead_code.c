// Marks from the roots and sweeps, so that cycles of phis and of functions go too. A function's body is swept when
// the function is found live, so a symbol that only dead code uses goes with it.
//
//   @unused = internal global i32 0
//   %x = load i32, ptr @unused
//   ret void  ->  ret void
#include "pass/passes.h"

typedef enum State { STATE_UNSEEN, STATE_LIVE, STATE_PASSED } State;

typedef struct Marker {
  Module *m;
  bool *is_live;      // by constant id
  ValueVec constants; // live, with operands yet to be marked

  VEC(uint8_t) states; // by value id, in the current function
  ValueVec passed;     // passed over as dead
  ValueVec revived;    // and then found live
} Marker;

static inline void mark(Marker *marker, Value *v) {
  if (is_instruction(v)) {
    if (marker->states.items[v->id] == STATE_PASSED) VEC_PUSH(marker->m->scratch, &marker->revived, v);
    marker->states.items[v->id] = STATE_LIVE;
  } else if (is_constant(v) && !marker->is_live[v->id]) {
    marker->is_live[v->id] = true;
    VEC_PUSH(marker->m->scratch, &marker->constants, v);
  }
}

static inline void mark_all(Marker *marker, Value *const *values, uint32_t count) {
  for (uint32_t i = 0; i < count; i++) mark(marker, value_current(values[i]));
}

static void mark_decorations(Marker *marker, const Decoration *list) {
  for (; list; list = list->next) mark_all(marker, list->operands, list->count);
}

static inline void mark_uses(Marker *marker, const Value *user) {
  mark_all(marker, user->slots, user->count);
  if (!has_extra(user)) return;
  mark_decorations(marker, extra_of(user)->decorations);
  Value *token = value_token(user);
  if (token && is_instruction(token) && token->block->function == user->block->function) mark(marker, token);
}

// Going backwards, only a phi can use an instruction that was already passed over.
static void sweep_body(Marker *marker, const Function *fn) {
  VEC_RESERVE(marker->m->scratch, &marker->states, fn->value_count + 1);
  uint8_t *states = memset(marker->states.items, STATE_UNSEEN, fn->value_count);
  for (Block *block = fn->last; block; block = block->previous)
    FOR_INSTS_BACKWARDS (inst, block) {
      if (states[inst->id] != STATE_LIVE && !inst_has_effects(inst)) {
        states[inst->id] = STATE_PASSED;
        VEC_PUSH(marker->m->scratch, &marker->passed, inst);
        continue;
      }
      states[inst->id] = STATE_LIVE;
      mark_uses(marker, inst);
      while (marker->revived.count) mark_uses(marker, VEC_POP(&marker->revived));
    }
  while (marker->passed.count) {
    Value *inst = VEC_POP(&marker->passed);
    if (states[inst->id] != STATE_LIVE) value_remove(inst);
  }
}

static void mark_function(Marker *marker, const Function *fn) {
  sweep_body(marker, fn);
  if (!fn->entry_point) return;
  mark_all(marker, fn->entry_point->interface.items, fn->entry_point->interface.count);
  mark_decorations(marker, fn->entry_point->modes);
}

// An intrinsic stays because the module keeps it for reuse.
static bool is_root(const Function *fn) {
  return fn->entry_point || fn->intrinsic || (!linkage_is_local(fn->linkage) && !function_is_declaration(fn));
}

void remove_dead_code(Module *m) {
  ArenaMark start = arena_mark(m->scratch);
  Marker marker = {m, ARENA_ARRAY(m->scratch, bool, m->constant_count)};
  mark_all(&marker, m->roots.items, m->roots.count);
  FOR_FUNCTIONS (fn, m)
    if (is_root(fn)) mark(&marker, &fn->value);
  FOR_GLOBALS (g, m)
    if (!linkage_is_local(g->linkage)) mark(&marker, &g->value);
  while (marker.constants.count) {
    const Value *v = VEC_POP(&marker.constants);
    mark_uses(&marker, v);
    if (v->op == OP_FUNCTION) mark_function(&marker, as_function(v));
  }
  FOR_FUNCTIONS (fn, m)
    if (!marker.is_live[fn->value.id]) value_remove(&fn->value);
  FOR_GLOBALS (g, m)
    if (!marker.is_live[g->value.id]) value_remove(&g->value);
  arena_release(m->scratch, start);
}
