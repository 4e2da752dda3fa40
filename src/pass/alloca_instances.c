#include "pass/alloca_instances.h"

// By reverse postorder: whether a backward edge spans the position, as some edge of a cycle through it must.
static bool *find_cycles(Module *m, const Cfg *cfg) {
  bool *in_cycle = ARENA_ARRAY(m->scratch, bool, cfg->reachable_count);
  uint32_t earliest_target = UINT32_MAX;
  for (uint32_t at = cfg->reachable_count; at-- > 0;) {
    const Value *last = cfg->order[at]->last;
    for (uint32_t i = 0; i < successor_count(last); i++) {
      uint32_t target = cfg_node(cfg, successor(last, i))->order;
      if (target < earliest_target) earliest_target = target;
    }
    in_cycle[at] = earliest_target <= at;
  }
  return in_cycle;
}

static bool keeps_no_copy(const Value *user, uint32_t index) {
  const Function *callee = called_function(user);
  if (callee) return attr_has(attrs_of_parameter(callee->attrs, index), ATTR_NO_CAPTURE);
  return user->op == OP_LOAD || (user->op == OP_STORE && index == 0) || user->op == OP_EXT_INST ||
         (user->op == OP_SPIRV && user->type->kind != TYPE_POINTER);
}

static bool *find_escapes(Module *m, Function *fn, const Cfg *cfg) {
  bool *escapes = ARENA_ARRAY(m->scratch, bool, fn->value_count);
  for (uint32_t at = 0; at < cfg->reachable_count; at++)
    FOR_PHIS (phi, cfg->order[at])
      for (uint32_t i = 0; i < phi_count(phi); i++)
        if (is_local(phi_value(phi, i))) escapes[phi_value(phi, i)->id] = true;
  for (uint32_t at = cfg->reachable_count; at-- > 0;)
    FOR_INSTS_BACKWARDS (inst, cfg->order[at]) {
      bool derives =
          inst->op == OP_GEP || inst->op == OP_BITCAST || inst->op == OP_ADDRSPACECAST || inst->op == OP_SELECT;
      for (uint32_t i = 0; i < inst->count; i++)
        if (is_local(operand(inst, i)) && (derives ? escapes[inst->id] : !keeps_no_copy(inst, i)))
          escapes[operand(inst, i)->id] = true;
    }
  return escapes;
}

bool *find_overlapping_allocas(Module *m, Function *fn, const Cfg *cfg) {
  const bool *in_cycle = find_cycles(m, cfg);
  bool *overlaps = find_escapes(m, fn, cfg);
  for (uint32_t at = 0; at < cfg->reachable_count; at++)
    FOR_INSTS (inst, cfg->order[at]) overlaps[inst->id] &= inst->op == OP_ALLOCA && in_cycle[at];
  return overlaps;
}
