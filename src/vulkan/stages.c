#include "vulkan/stages.h"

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

static void note_callees(Module *m, Function *fn, ValueVec *callees, uint32_t *caller_counts) {
  if (!(fn->ops & OP_BIT(OP_CALL))) return;
  FOR_BLOCKS (block, fn) {
    FOR_INSTS (inst, block) {
      Function *callee = called_function(inst);
      if (!callee || function_is_declaration(callee)) continue;
      VEC_PUSH(m->scratch, callees, &callee->value);
      caller_counts[callee->value.id]++;
    }
  }
}

StageGraph stage_graph_build(Module *m) {
  StageGraph graph = {.callees = ARENA_ARRAY(m->scratch, ValueVec, m->constant_count),
                      .stages = ARENA_ARRAY(m->scratch, uint8_t, m->constant_count)};
  uint32_t *caller_counts = ARENA_ARRAY(m->scratch, uint32_t, m->constant_count);
  FOR_DEFINITIONS (fn, m) note_callees(m, fn, &graph.callees[fn->value.id], caller_counts);
  FOR_DEFINITIONS (fn, m) {
    if (fn->entry_point) graph.stages[fn->value.id] = (uint8_t)stage_of(fn->entry_point);
    if (caller_counts[fn->value.id] == 0) VEC_PUSH(m->scratch, &graph.order, fn);
  }
  for (uint32_t i = 0; i < graph.order.count; i++) {
    uint32_t caller = graph.order.items[i]->value.id;
    for (uint32_t c = 0; c < graph.callees[caller].count; c++) {
      Value *callee = graph.callees[caller].items[c];
      graph.stages[callee->id] |= graph.stages[caller];
      if (--caller_counts[callee->id] == 0) VEC_PUSH(m->scratch, &graph.order, as_function(callee));
    }
  }
  return graph;
}

void stage_graph_gather(const StageGraph *graph, uint32_t *facts) {
  for (uint32_t i = graph->order.count; i-- > 0;) {
    uint32_t caller = graph->order.items[i]->value.id;
    for (uint32_t c = 0; c < graph->callees[caller].count; c++)
      facts[caller] |= facts[graph->callees[caller].items[c]->id];
  }
}

// Appends those of `from` that `owner`, a function, has not yet taken. `owners` is by constant id.
static void take_new(Module *m, ValueVec *to, const ValueVec *from, const Function **owners, const Function *owner) {
  for (uint32_t i = 0; i < from->count; i++) {
    if (owners[from->items[i]->id] != owner) VEC_PUSH(m->scratch, to, from->items[i]);
    owners[from->items[i]->id] = owner;
  }
}

ValueVec *stage_graph_globals(Module *m, const StageGraph *graph, GlobalTest *is_wanted) {
  ValueVec *named = ARENA_ARRAY(m->scratch, ValueVec, m->constant_count);
  FOR_DEFINITIONS (fn, m)
    FOR_BLOCKS (block, fn)
      FOR_INSTS (inst, block)
        for (uint32_t i = 0; i < inst->count; i++) {
          Value *v = operand(inst, i);
          if (v->op == OP_GLOBAL && is_wanted(as_global(v))) VEC_PUSH(m->scratch, &named[fn->value.id], v);
        }

  ValueVec *globals = ARENA_ARRAY(m->scratch, ValueVec, m->constant_count), reached = {0};
  const Function **owners = ARENA_ARRAY(m->scratch, const Function *, m->constant_count);
  FOR_DEFINITIONS (fn, m) {
    if (!fn->entry_point) continue;
    VEC_PUSH(m->scratch, &reached, &fn->value);
    while (reached.count) {
      uint32_t id = VEC_POP(&reached)->id;
      take_new(m, &globals[fn->value.id], &named[id], owners, fn);
      take_new(m, &reached, &graph->callees[id], owners, fn);
    }
  }
  return globals;
}
