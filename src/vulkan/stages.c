#include "vulkan/stages.h"

#include "base/bits.h"
#include "builtin/builtin.h"
#include "spirv/target.h"

bool entry_point_local_size(const EntryPoint *entry, uint32_t size[3]) {
  const Decoration *mode = find_mode(entry, SpvExecutionModeLocalSize);
  if (!mode || mode->count != 3) return false;
  for (uint32_t i = 0; i < 3; i++) size[i] = (uint32_t)mode->operands[i]->bits;
  return true;
}

bool opcode_takes_derivatives(uint32_t opcode) {
  switch (opcode) {
  case SpvOpImageSampleImplicitLod:
  case SpvOpImageSampleDrefImplicitLod:
  case SpvOpImageSampleProjImplicitLod:
  case SpvOpImageSampleProjDrefImplicitLod:
  case SpvOpImageSparseSampleImplicitLod:
  case SpvOpImageSparseSampleDrefImplicitLod:
  case SpvOpImageQueryLod: return true;
  default: return opcode >= SpvOpDPdx && opcode <= SpvOpFwidthCoarse;
  }
}

bool opcode_is_wave_operation(uint32_t opcode) {
  if (opcode < SpvOpGroupAll) return false;
  // The grammar's names cover every extension's instructions.
  const char *name = spirv_op_name(opcode);
  return strstr(name, "OpGroup") || strstr(name, "OpSubgroup") || strstr(name, "OpCooperativeMatrix");
}

bool opcode_is_convergent(uint32_t opcode) {
  return opcode == SpvOpControlBarrier || opcode == SpvOpControlBarrierArriveINTEL ||
         opcode == SpvOpControlBarrierWaitINTEL || opcode_takes_derivatives(opcode) || opcode_is_wave_operation(opcode);
}

bool opcode_needs_neighbours(uint32_t opcode) {
  return opcode_takes_derivatives(opcode) || opcode == SpvOpGroupNonUniformQuadBroadcast ||
         opcode == SpvOpGroupNonUniformQuadSwap;
}

uint32_t memory_scope_operand(const Value *inst) {
  uint32_t opcode = inst->spirv.opcode;
  if (opcode == SpvOpMemoryBarrier) return 0;
  return opcode == SpvOpControlBarrier || spirv_op_is_atomic(opcode) ? 1 : inst->count;
}

static Global *builtin_variable(Module *m, SpvBuiltIn builtin, Type *type) {
  FOR_GLOBALS (g, m) {
    const Decoration *d = find_decoration(&g->value, SpvDecorationBuiltIn);
    if (d && d->operands[0]->bits == builtin) return g;
  }
  Global *g = builtin_input(m, builtin, type);
  g->linkage = LINKAGE_INTERNAL;
  if (builtin == SpvBuiltInHelperInvocation && may_use(m->target, OPCODE(DemoteToHelperInvocation)))
    decorate(m, &g->value, SpvDecorationVolatile, NO_VALUES);
  return g;
}

Value *build_builtin_load(Builder *b, SpvBuiltIn builtin, Type *type) {
  Global *variable = builtin_variable(b->m, builtin, type);
  variable->value.type = type_pointer_to(b->m, type, SPACE_INPUT);
  return build(b, OP_LOAD, type, VALUES(&variable->value));
}

const uint32_t *stages_of_functions(Module *m) {
  uint32_t *stages = ARENA_ARRAY(m->scratch, uint32_t, m->constant_count), all = 0;
  bool has_exports = false;
  FOR_DEFINITIONS (fn, m) {
    if (fn->entry_point) all |= stages[fn->value.id] = stage_of(fn->entry_point);
    has_exports |= !fn->entry_point && !linkage_is_local(fn->linkage);
  }
  // Dead functions are gone by now, so with one stage and no export the calls do not matter.
  if (!has_exports && is_power_of_two(all)) {
    FOR_DEFINITIONS (fn, m) stages[fn->value.id] = all;
    return stages;
  }
  CallGraph graph = call_graph_build(m);
  spread_to_callees(&graph, stages);
  return stages;
}
