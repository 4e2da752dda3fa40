// What an instruction asks of the stage that runs it. Code that only exports reach has no stage, and is let be.
#include "extension/parts.h"
#include "spirv/grammar.h"
#include "vulkan/passes.h"
#include "vulkan/stages.h"

enum Fact { FACT_DERIVATIVES = 1, FACT_WRITES_DEPTH = 2, FACT_WRITES_STENCIL = 4 };

static bool takes_derivatives(uint32_t opcode) {
  switch (opcode) {
  case SpvOpImageSampleImplicitLod:
  case SpvOpImageSampleDrefImplicitLod:
  case SpvOpImageSampleProjImplicitLod:
  case SpvOpImageSampleProjDrefImplicitLod:
  case SpvOpImageQueryLod: return true;
  default: return opcode >= SpvOpDPdx && opcode <= SpvOpFwidthCoarse;
  }
}

static bool is_workgroup_scope(const Value *scope) {
  uint64_t number = 0;
  return const_as_int(scope, &number) && number == SpvScopeWorkgroup;
}

static uint32_t stages_that_run(const Value *inst) {
  if (inst->op == OP_UNREACHABLE) return inst->count ? STAGE_PIXEL : STAGE_ANY;
  if (inst->op != OP_SPIRV) return STAGE_ANY;
  if (takes_derivatives(inst->spirv.opcode)) return STAGE_PIXEL | STAGE_COMPUTE;
  switch (inst->spirv.opcode) {
  case SpvOpDemoteToHelperInvocation:
  case SpvOpIsHelperInvocationEXT: return STAGE_PIXEL;
  case SpvOpControlBarrier:
  case SpvOpMemoryBarrier: return inst->count && is_workgroup_scope(operand(inst, 0)) ? STAGE_COMPUTE : STAGE_ANY;
  default: return STAGE_ANY;
  }
}

static uint32_t facts_of_variable(Module *m, const Value *inst, const Value *variable, uint32_t stages) {
  uint32_t space = variable->type->address_space;
  if (space == SPACE_WORKGROUP && (stages & ~STAGE_COMPUTE))
    fail_on(m, inst, "a %s shader has no groupshared memory", stage_name(stages));
  const Decoration *builtin = decoration_find(value_decorations(variable), SpvDecorationBuiltIn, NO_MEMBER);
  if (!builtin) return 0;
  if (decoration_word(builtin, 0) == SpvBuiltInFragDepth) return FACT_WRITES_DEPTH;
  return decoration_word(builtin, 0) == SpvBuiltInFragStencilRefEXT ? FACT_WRITES_STENCIL : 0;
}

static uint32_t check_function(Module *m, Function *fn, uint32_t stages) {
  uint32_t facts = 0;
  FOR_BLOCKS (block, fn) {
    FOR_INSTS (inst, block) {
      uint32_t lacking = stages & ~stages_that_run(inst);
      if (lacking)
        fail_on(m, inst, "a %s shader cannot run %s", stage_name(lacking),
                spirv_op_name(inst->op == OP_SPIRV ? inst->spirv.opcode : (uint32_t)operand(inst, 0)->bits));
      if (inst->op == OP_SPIRV && takes_derivatives(inst->spirv.opcode)) facts |= FACT_DERIVATIVES;
      for (uint32_t i = 0; i < inst->count; i++)
        if (operand(inst, i)->op == OP_GLOBAL) facts |= facts_of_variable(m, inst, operand(inst, i), stages);
    }
  }
  return facts;
}

static bool has_mode(const EntryPoint *entry, SpvExecutionMode mode) {
  return decoration_find(entry->modes, mode, NO_MEMBER) != NULL;
}

// HLSL's rule: a line of threads is cut into fours, and a plane into squares.
static void choose_derivative_groups(Module *m, Function *fn) {
  EntryPoint *entry = fn->entry_point;
  if (has_mode(entry, SpvExecutionModeDerivativeGroupQuadsKHR) ||
      has_mode(entry, SpvExecutionModeDerivativeGroupLinearKHR))
    return;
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

void apply_stage_rules(Module *m) {
  StageGraph graph = stage_graph_build(m);
  uint32_t *facts = ARENA_ARRAY(m->scratch, uint32_t, m->constant_count);
  FOR_DEFINITIONS (fn, m) facts[fn->value.id] = check_function(m, fn, graph.stages[fn->value.id]);
  stage_graph_gather(&graph, facts);
  FOR_DEFINITIONS (fn, m) {
    EntryPoint *entry = fn->entry_point;
    if (!entry) continue;
    if (facts[fn->value.id] & FACT_WRITES_DEPTH) set_mode(m, entry, SpvExecutionModeDepthReplacing, NO_VALUES);
    if (facts[fn->value.id] & FACT_WRITES_STENCIL)
      set_mode(m, entry, SpvExecutionModeStencilRefReplacingEXT, NO_VALUES);
    if (stage_of(entry) != STAGE_COMPUTE) continue;
    if (!has_mode(entry, SpvExecutionModeLocalSize) && !has_mode(entry, SpvExecutionModeLocalSizeId))
      fail_on(m, &fn->value, "a compute shader needs a workgroup size, such as \"hlsl.numthreads\"=\"8,8,1\"");
    if (facts[fn->value.id] & FACT_DERIVATIVES) choose_derivative_groups(m, fn);
  }
}
