// Checks that each stage can run its instructions, and adds the modes that they need. Code that only exports reach has
// no stage, and is not checked.
//
//   store float %z, ptr @FragDepth  ->  modes(DepthReplacing)
#include "check/check.h"
#include "ir/reach.h"
#include "spirv/grammar.h"
#include "spirv/target.h"
#include "vulkan/passes.h"
#include "vulkan/stages.h"

enum Fact {
  FACT_DERIVATIVES = 1,
  FACT_WRITES_DEPTH = 2,
  FACT_WRITES_STENCIL = 4,
  FACT_INTERLOCKS = 8,
  FACT_MAY_MIX_PUSH_CONSTANTS = 16, // it uses two blocks, or uses one and is no entry point
};

static bool is_scope(const Value *scope, SpvScope which) {
  uint64_t number = 0;
  return const_as_int(scope, &number) && number == which;
}

// Only a compute shader has the Workgroup scope, and Subgroup would ask the device for wave operations in this stage.
// A wider scope orders all that a narrower one does.
static void widen_memory_scope(Module *m, Value *inst, uint32_t stages, bool has_waves) {
  uint32_t index = memory_scope_operand(inst);
  bool lacks_subgroup = !has_waves && is_scope(operand(inst, index), SpvScopeSubgroup);
  bool lacks_workgroup = (stages & ~STAGE_COMPUTE) && is_scope(operand(inst, index), SpvScopeWorkgroup);
  if (lacks_subgroup || lacks_workgroup)
    set_operand(inst, index, const_i32(m, stages == STAGE_COMPUTE ? SpvScopeWorkgroup : SpvScopeDevice));
}

static uint32_t facts_of_variable(Module *m, const Value *inst, const Value *variable, uint32_t stages) {
  uint32_t space = variable->type->address_space;
  if (space == SPACE_WORKGROUP && (stages & ~STAGE_COMPUTE))
    fail_on(m, inst, "a %s shader has no groupshared memory", stage_name(stages));
  const Decoration *builtin = find_decoration(variable, SpvDecorationBuiltIn);
  if (!builtin) return 0;
  if (decoration_word(builtin, 0) == SpvBuiltInFragDepth) return FACT_WRITES_DEPTH;
  return decoration_word(builtin, 0) == SpvBuiltInFragStencilRefEXT ? FACT_WRITES_STENCIL : 0;
}

// An extension gives a block that names its bank a place of its own.
static bool is_plain_push_constant(const Global *g) {
  return g->value.type->address_space == SPACE_PUSH_CONSTANT && !find_decoration(&g->value, SpvDecorationBankNV);
}

static uint32_t check_function(Module *m, Function *fn, uint32_t stages) {
  uint32_t facts = 0;
  ValueVec scoped = {0};
  const Value *push_constants = NULL;
  bool has_core_waves = false; // which declare GroupNonUniform
  FOR_BODY (inst, fn) {
    bool is_kill = inst->op == OP_UNREACHABLE && inst->count;
    uint32_t lacking = stages & ~(inst->op == OP_SPIRV ? stages_that_run(m, inst) : is_kill ? STAGE_PIXEL : STAGE_ANY);
    if (lacking)
      fail_on(m, inst, "a %s shader cannot run %s", stage_name(lacking),
              spirv_op_name(inst->op == OP_SPIRV ? inst->spirv.opcode : (uint32_t)operand(inst, 0)->bits));
    if (inst->op == OP_SPIRV) {
      uint32_t opcode = inst->spirv.opcode;
      if (opcode_takes_derivatives(opcode)) facts |= FACT_DERIVATIVES;
      if (opcode == SpvOpBeginInvocationInterlockEXT || opcode == SpvOpEndInvocationInterlockEXT)
        facts |= FACT_INTERLOCKS;
      has_core_waves |= opcode >= SpvOpGroupNonUniformElect && opcode <= SpvOpGroupNonUniformQuadSwap;
      if (memory_scope_operand(inst) < inst->count) VEC_PUSH(m->scratch, &scoped, inst);
    }
    for (uint32_t i = 0; i < inst->count; i++) {
      const Value *v = operand(inst, i);
      if (v->op != OP_GLOBAL || v == push_constants) continue;
      facts |= facts_of_variable(m, inst, v, stages);
      if (!is_plain_push_constant(as_global(v))) continue;
      if (push_constants || !fn->entry_point) facts |= FACT_MAY_MIX_PUSH_CONSTANTS;
      push_constants = v;
    }
  }
  for (uint32_t i = 0; i < scoped.count; i++) widen_memory_scope(m, scoped.items[i], stages, has_core_waves);
  return facts;
}

// Checks the workgroup size against the mode. A specialisation constant's value is unknown here, so it passes.
static void check_derivative_groups(Module *m, Function *fn, bool has_quads, bool has_lines) {
  const Decoration *mode = find_mode(fn->entry_point, SpvExecutionModeLocalSize);
  if (!mode) mode = find_mode(fn->entry_point, SpvExecutionModeLocalSizeId);
  uint64_t size[3] = {4, 4, 4};
  for (uint32_t i = 0; i < 3 && i < mode->count; i++)
    if (mode->operands[i]->op != OP_SPIRV) size[i] = mode->operands[i]->bits;
  if (has_quads && (size[0] % 2 || size[1] % 2))
    fail_on(m, &fn->value, "DerivativeGroupQuadsKHR needs an even number of threads in both x and y");
  if (has_lines && size[0] * size[1] * size[2] % 4)
    fail_on(m, &fn->value, "DerivativeGroupLinearKHR needs a number of threads that is a multiple of 4");
}

// Picks the threads that share derivatives, by HLSL's rule: squares of 2 by 2, or in a 1D workgroup runs of 4.
static void choose_derivative_groups(Module *m, Function *fn) {
  EntryPoint *entry = fn->entry_point;
  uint32_t size[3] = {1, 1, 1};
  entry_point_local_size(entry, size);
  if (size[0] % 2 == 0 && size[1] % 2 == 0)
    set_mode(m, entry, SpvExecutionModeDerivativeGroupQuadsKHR, NO_VALUES);
  else if (size[0] % 4 == 0 && size[1] == 1 && size[2] == 1)
    set_mode(m, entry, SpvExecutionModeDerivativeGroupLinearKHR, NO_VALUES);
  else
    fail_on(m, &fn->value,
            "a compute shader that takes derivatives, or samples with no explicit level, needs numthreads(4n, 1, 1) "
            "or an even number of threads in both x and y");
}

static void settle_workgroup_modes(Module *m, Function *fn, uint32_t facts) {
  const EntryPoint *entry = fn->entry_point;
  if (!find_mode(entry, SpvExecutionModeLocalSize) && !find_mode(entry, SpvExecutionModeLocalSizeId))
    fail_on(m, &fn->value, "a compute shader needs a workgroup size, such as \"hlsl.numthreads\"=\"8,8,1\"");
  bool has_quads = find_mode(entry, SpvExecutionModeDerivativeGroupQuadsKHR);
  bool has_lines = find_mode(entry, SpvExecutionModeDerivativeGroupLinearKHR);
  if (has_quads || has_lines)
    check_derivative_groups(m, fn, has_quads, has_lines);
  else if (facts & FACT_DERIVATIVES)
    choose_derivative_groups(m, fn);
}

static bool has_interlock_mode(const EntryPoint *entry) {
  for (const Decoration *d = entry->modes; d; d = d->next)
    if (d->kind >= SpvExecutionModePixelInterlockOrderedEXT &&
        d->kind <= SpvExecutionModeShadingRateInterlockUnorderedEXT)
      return true;
  return false;
}

static void settle_modes(Module *m, Function *fn, uint32_t facts) {
  EntryPoint *entry = fn->entry_point;
  if (facts & FACT_INTERLOCKS && !has_interlock_mode(entry))
    fail_on(m, &fn->value, "a shader that uses an interlock needs an execution mode that says which");
  if (facts & FACT_WRITES_DEPTH) set_mode(m, entry, SpvExecutionModeDepthReplacing, NO_VALUES);
  if (facts & FACT_WRITES_STENCIL) set_mode(m, entry, SpvExecutionModeStencilRefReplacingEXT, NO_VALUES);
  if (stage_of(entry) == STAGE_COMPUTE) settle_workgroup_modes(m, fn, facts);
}

static void check_push_constants(Module *m) {
  uint32_t count = 0;
  FOR_GLOBALS (g, m) count += is_plain_push_constant(g);
  if (count < 2) return;
  const ValueVec *used = globals_of_entry_points(m, is_plain_push_constant);
  FOR_DEFINITIONS (fn, m) {
    const ValueVec *blocks = &used[fn->value.id];
    if (blocks->count > 1)
      fail_on(m, &fn->value, "a shader can use only one block of push constants, not both '%.*s' and '%.*s'",
              STR_ARG(value_name(blocks->items[0])), STR_ARG(value_name(blocks->items[1])));
  }
}

void apply_stage_rules(Module *m) {
  const uint32_t *stages = stages_of_functions(m);
  uint32_t *facts = ARENA_ARRAY(m->scratch, uint32_t, m->constant_count), any = 0;
  FOR_DEFINITIONS (fn, m) any |= facts[fn->value.id] = check_function(m, fn, stages[fn->value.id]);
  if (any & FACT_MAY_MIX_PUSH_CONSTANTS) check_push_constants(m);
  if (any & ~FACT_MAY_MIX_PUSH_CONSTANTS) {
    CallGraph graph = call_graph_build(m);
    spread_to_callers(&graph, facts);
  }
  FOR_DEFINITIONS (fn, m)
    if (fn->entry_point) settle_modes(m, fn, facts[fn->value.id]);
}
