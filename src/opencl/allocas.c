// An alloca gives new memory each time that it runs, and a SPIR-V variable is one place for the whole call. The two
// agree if the alloca runs at most once, or if its address cannot outlive the iteration that made it.
#include "ir/builder.h"
#include "ir/cfg.h"
#include "opencl/opencl.h"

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

// A constant count becomes the length of an array.
static void fold_count(Module *m, Value *alloca) {
  uint64_t count = 0;
  if (!alloca->count || !const_as_int(operand(alloca, 0), &count)) return;
  alloca->source_type = type_array(m, alloca->source_type, count ? count : 1);
  alloca->count = 0;
  inst_note(alloca);
}

// The emitter can make a variable of an array whose length is a specialisation constant.
static bool has_fixed_size(const Value *alloca) {
  return !alloca->count || (is_constant(operand(alloca, 0)) && operand(alloca, 0)->op == OP_SPIRV);
}

static void allocate_dynamically(Module *m, Value *alloca) {
  Builder b = builder_before(m, alloca);
  Value *count = alloca->count ? operand(alloca, 0) : const_i32(m, 1);
  Value *array = build_spirv(&b, SpvOpVariableLengthArrayINTEL, type_pointer_to(m, alloca->source_type, SPACE_FUNCTION),
                             &count, 1);
  if (alloca->align_code && value_alignment(alloca) <= UINT32_MAX)
    decorate_word(m, array, SpvDecorationAlignment, (uint32_t)value_alignment(alloca));
  value_replace(alloca, build(&b, OP_BITCAST, alloca->type, VALUES(array)));
}

static void place_late_allocas(Module *m, Function *fn) {
  ArenaMark mark = arena_mark(m->scratch);
  Cfg cfg = cfg_build(m, fn);
  const bool *in_cycle = find_cycles(m, &cfg), *escapes = find_escapes(m, fn, &cfg);
  for (uint32_t at = 1; at < cfg.reachable_count; at++)
    FOR_INSTS (inst, cfg.order[at]) {
      if (inst->op != OP_ALLOCA) continue;
      fold_count(m, inst);
      if (has_fixed_size(inst) && !(in_cycle[at] && escapes[inst->id])) {
        inst_unlink(inst);
        inst_insert(fn->first, fn->first->first, inst);
      } else {
        allocate_dynamically(m, inst);
      }
    }
  arena_release(m->scratch, mark);
}

void place_allocas(Module *m) {
  FOR_DEFINITIONS (fn, m) {
    if (!(fn->ops & OP_BIT(OP_ALLOCA))) continue;
    FOR_INSTS (inst, fn->first) {
      if (inst->op != OP_ALLOCA) continue;
      fold_count(m, inst);
      if (!has_fixed_size(inst)) allocate_dynamically(m, inst);
    }
    if (fn->traits & TRAIT_LATE_ALLOCA) place_late_allocas(m, fn);
  }
}
