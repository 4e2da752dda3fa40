// Every path that can really be taken still passes a definition before its use, so the use wants the definition's
// latest value, and on the other paths any value will do.
#include "vulkan/structurizer/hub.h"

#include "ir/builder.h"

typedef struct Use {
  Value *user;
  uint32_t index;
  struct Use *next;
} Use;

typedef struct Repair {
  Module *m;
  Function *fn;
  Cfg cfg;
  Map stranded;         // from a definition's id to the uses that it does not dominate
  ValueVec definitions; // those in `stranded`
  Map copies;           // from the ids of a block and a pointer or handle to its copy there
  ValueVec unchecked;
} Repair;

static Block *block_of_use(const Value *user, uint32_t index) {
  return user->op == OP_PHI ? phi_block(user, index / 2) : user->block;
}

// Logical addressing has no phi of these, and they do not depend on memory that can change.
static bool is_recomputed(const Value *v) {
  bool is_logical = v->type->kind == TYPE_TARGET || (v->type->kind == TYPE_POINTER && v->op != OP_LOAD);
  return is_logical && v->op != OP_PHI && !inst_has_effects(v);
}

static Value *place_of_use(Value *user, uint32_t index) {
  return user->op == OP_PHI ? end_of_body(block_of_use(user, index)) : user;
}

// The copy goes before its first user. It is shared only with later users that were in the block to begin with.
static Value *copy_for(Repair *r, Value *definition, Value *user, uint32_t index, bool may_share) {
  Block *block = block_of_use(user, index);
  uint64_t key = (uint64_t)block->value.id << 32 | definition->id;
  Value *copy = may_share ? map_get(&r->copies, key) : NULL;
  if (copy) return copy;
  copy = inst_clone(r->m, r->fn, definition);
  inst_insert(block, place_of_use(user, index), copy);
  if (may_share) map_put(r->m->scratch, &r->copies, key, copy);
  VEC_PUSH(r->m->scratch, &r->unchecked, copy);
  return copy;
}

static void check_operands(Repair *r, Value *user, bool may_share) {
  for (uint32_t i = 0; i < user->count; i++) {
    Value *definition = operand(user, i);
    if (!is_instruction(definition) || cfg_dominates(&r->cfg, definition->block, block_of_use(user, i))) continue;
    if (is_recomputed(definition)) {
      set_operand(user, i, copy_for(r, definition, user, i, may_share));
      continue;
    }
    Use *use = ARENA_NEW(r->m->scratch, Use);
    *use = (Use){user, i, map_get(&r->stranded, definition->id)};
    if (!use->next) VEC_PUSH(r->m->scratch, &r->definitions, definition);
    map_put(r->m->scratch, &r->stranded, definition->id, use);
  }
}

static void carry_in_variable(Module *m, Value *definition, const Use *uses) {
  Builder b = builder_after(m, definition);
  Value *variable = new_carrier(m, definition->block->function, definition->type);
  build_store(&b, variable, definition, 0);
  for (const Use *use = uses; use; use = use->next) {
    b = builder_before(m, place_of_use(use->user, use->index));
    set_operand(use->user, use->index, build_load(&b, definition->type, variable, 0));
  }
}

static void carry_to_uses(Repair *r, Ssa *ssa, SsaFlow flow, Value *definition) {
  const Use *uses = map_get(&r->stranded, definition->id);
  const Block *last = r->cfg.order[0];
  uint32_t access_count = 1;
  for (const Use *use = uses; use; use = use->next, access_count++) {
    const Block *block = block_of_use(use->user, use->index);
    if (cfg_node(&r->cfg, block)->order > cfg_node(&r->cfg, last)->order) last = block;
  }
  ssa_begin(ssa, definition->type, value_name(definition));
  ssa_define(ssa, definition->block, definition);
  if (flow == SSA_FORWARD_EDGES) ssa_look_no_further(ssa, last);
  if (!ssa_is_affordable(ssa, access_count) && can_be_carried(definition->type)) {
    carry_in_variable(r->m, definition, uses);
    return;
  }
  for (const Use *use = uses; use; use = use->next)
    set_operand(use->user, use->index, ssa_value_at_end(ssa, block_of_use(use->user, use->index)));
}

void repair_dominance(Module *m, Function *fn, SsaFlow flow) {
  ArenaMark mark = arena_mark(m->scratch);
  Repair r = {.m = m, .fn = fn, .cfg = cfg_build(m, fn)};
  FOR_BODY (inst, fn) {
    check_operands(&r, inst, inst->op != OP_PHI);
    while (r.unchecked.count) check_operands(&r, VEC_POP(&r.unchecked), false);
  }

  Ssa *ssa = ssa_new(m, &r.cfg, flow);
  for (uint32_t i = 0; i < r.definitions.count; i++) carry_to_uses(&r, ssa, flow, r.definitions.items[i]);
  remove_trivial_phis(m, fn, &r.cfg);
  arena_release(m->scratch, mark);
}
