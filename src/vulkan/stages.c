#include "vulkan/stages.h"

uint32_t stage_of(const EntryPoint *entry) {
  if (entry->model == SpvExecutionModelVertex) return STAGE_VERTEX;
  return entry->model == SpvExecutionModelFragment ? STAGE_PIXEL : STAGE_COMPUTE;
}

const char *stage_name(uint32_t stages) {
  if (stages & STAGE_VERTEX) return "vertex";
  return stages & STAGE_PIXEL ? "pixel" : "compute";
}

bool entry_point_local_size(const EntryPoint *entry, uint32_t size[3]) {
  const Decoration *mode = decoration_find(entry->modes, SpvExecutionModeLocalSize, NO_MEMBER);
  if (!mode || mode->count != 3) return false;
  for (uint32_t i = 0; i < 3; i++) size[i] = (uint32_t)mode->operands[i]->bits;
  return true;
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
