#include "pass/workgroup_initializers.h"

bool runs_in_workgroups(const Function *fn) {
  const EntryPoint *entry = fn->entry_point;
  return entry && (entry->model == SpvExecutionModelKernel || entry->model == SpvExecutionModelGLCompute);
}

static bool has_initial_value(const Global *g) {
  return g->value.type->address_space == SPACE_WORKGROUP && global_initializer(g) &&
         !is_undefined(global_initializer(g));
}

static void store_at_entry(Module *m, Function *fn, const WorkgroupStores *stores, const ValueVec *reached) {
  Builder b = builder_at_entry(m, fn);
  while (b.before->op == OP_ALLOCA) b.before = b.before->next;
  Branch first = {0};
  for (uint32_t i = 0; i < reached->count; i++) {
    if (!stores->is_needed(as_global(reached->items[i]))) continue;
    if (!first.entry) first = branch_begin(&b, is_zero(&b, stores->build_index(&b)));
    stores->build_store(&b, as_global(reached->items[i]), stores->state);
  }
  if (!first.entry) return;
  branch_end(&b, &first, NULL, NULL);
  Value *scope = const_i32(m, SpvScopeWorkgroup);
  Value *semantics = const_i32(m, stores->barrier_order | SpvMemorySemanticsWorkgroupMemoryMask);
  build_spirv(&b, SpvOpControlBarrier, m->void_type, VALUES(scope, scope, semantics));
}

ValueVec store_at_entry_points(Module *m, const WorkgroupStores *stores) {
  ValueVec variables = {0};
  FOR_GLOBALS (g, m)
    if (has_initial_value(g) && stores->is_needed(g)) VEC_PUSH(m->scratch, &variables, &g->value);
  if (!variables.count) return variables;
  const ValueVec *reached = globals_of_entry_points(m, has_initial_value);
  FOR_DEFINITIONS (fn, m)
    if (runs_in_workgroups(fn)) store_at_entry(m, fn, stores, &reached[fn->value.id]);
  return variables;
}
