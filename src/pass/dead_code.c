// Marks from the roots and sweeps, so that cycles of phis and of functions go too. A function's body is swept when
// the function is found live, so a symbol that only dead code uses goes with it.
//
//   @unused = internal global i32 0
//   %x = load i32, ptr @unused
//   ret void  ->  ret void
#include "ir/intrinsic.h"
#include "pass/passes.h"
#include "pass/peephole.h"
#include "pass/simplify.h"

typedef enum State { STATE_UNSEEN, STATE_LIVE, STATE_PASSED } State;

typedef struct Marker {
  Module *m;
  bool *is_live;      // by constant id; NULL if symbols are to stay
  ValueVec constants; // live, with operands yet to be marked

  VEC(uint8_t) states; // by value id, in the current function
  ValueVec passed;     // passed over as dead
  ValueVec revived;    // and then found live
} Marker;

static inline void mark(Marker *marker, Value *v) {
  if (is_instruction(v)) {
    if (marker->states.items[v->id] == STATE_PASSED) VEC_PUSH(marker->m->scratch, &marker->revived, v);
    marker->states.items[v->id] = STATE_LIVE;
  } else if (is_constant(v) && marker->is_live && !marker->is_live[v->id]) {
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

// Going backwards, only a phi can use an instruction that was already passed over. The function's `ops` become exact,
// which spares later passes their walks.
static void sweep_body(Marker *marker, Function *fn) {
  uint64_t ops = 0;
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
      ops |= OP_BIT(inst->op);
      mark_uses(marker, inst);
      while (marker->revived.count) mark_uses(marker, VEC_POP(&marker->revived));
    }
  while (marker->passed.count) {
    Value *inst = VEC_POP(&marker->passed);
    if (states[inst->id] == STATE_LIVE)
      ops |= OP_BIT(inst->op);
    else
      value_remove(inst);
  }
  fn->ops = ops;
}

static void mark_function(Marker *marker, Function *fn) {
  sweep_body(marker, fn);
  if (!fn->entry_point) return;
  mark_all(marker, fn->entry_point->interface.items, fn->entry_point->interface.count);
  mark_decorations(marker, fn->entry_point->modes);
}

// An intrinsic stays because the module keeps it for reuse. -O1 leaves other modules to their own copies of a function.
static bool is_root(const Function *fn) {
  if (fn->module->options->optimizes && linkage_is_discardable(fn->linkage) && !fn->entry_point) return false;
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

void remove_dead_instructions(Module *m, Function *fn) {
  ArenaMark start = arena_mark(m->scratch);
  sweep_body(&(Marker){.m = m}, fn);
  arena_release(m->scratch, start);
}

// Whether it only writes to the memory at its first operand, and nothing else can tell.
static bool is_plain_write(const Value *inst) {
  if (inst->op == OP_STORE) return !(inst->flags & FLAG_VOLATILE) && !inst->atomic.ordering && !is_annotated(inst);
  Intrinsic intrinsic = intrinsic_of(inst);
  return intrinsic >= INTRINSIC_MEMCPY && intrinsic <= INTRINSIC_MEMSET_INLINE && const_is_zero(operand(inst, 3));
}

static const Value *variable_under(const Value *const *variables, const Value *address) {
  return is_instruction(address) ? variables[address->id] : NULL;
}

void remove_unread_stores(Module *m, Function *fn) {
  if (!(fn->ops & OP_BIT(OP_ALLOCA))) return;
  ArenaMark start = arena_mark(m->scratch);
  const Value **variables = ARENA_ARRAY(m->scratch, const Value *, fn->value_count); // that each address is in
  bool *is_read = ARENA_ARRAY(m->scratch, bool, fn->value_count), has_variables = false;
  FOR_BODY (inst, fn) {
    if (inst->op == OP_ALLOCA && !is_annotated(inst)) variables[inst->id] = inst;
    if (inst->op == OP_GEP || inst->op == OP_BITCAST || inst->op == OP_ADDRSPACECAST)
      variables[inst->id] = variable_under(variables, operand(inst, 0));
    has_variables |= inst->op == OP_ALLOCA;
  }
  ValueVec writes = {0};
  for (const Block *block = fn->first; has_variables && block; block = block->next)
    FOR_INSTS (inst, block)
      for (uint32_t i = 0; i < inst->count && !variables[inst->id]; i++) {
        const Value *variable = variable_under(variables, operand(inst, i));
        if (!variable) continue;
        if (is_lifetime_marker(inst) || (i == 0 && is_plain_write(inst)))
          VEC_PUSH(m->scratch, &writes, inst);
        else
          is_read[variable->id] = true;
      }
  for (uint32_t i = 0; i < writes.count; i++) {
    Value *write = writes.items[i];
    const Value *address = operand(write, is_lifetime_marker(write) ? call_argument_count(write) - 1 : 0);
    if (!is_read[variable_under(variables, address)->id]) value_remove(write);
  }
  if (!has_variables) fn->ops &= ~OP_BIT(OP_ALLOCA);
  arena_release(m->scratch, start);
}
