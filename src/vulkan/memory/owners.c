// Only a pointer to a variable of the program outlives its launch, so a kernel has no other to what it cannot name.
// The solver would not see that where pointers travel as integers. It matters, since a host binds only the resources
// of the kernel that it launches.
#include "vulkan/memory/model.h"

#include "ir/call_graph.h"
#include "ir/host_interface.h"
#include "ir/reach.h"
#include "spirv/target.h"

static bool is_any_global(const Global *g) { return g != NULL; }

const ValueVec *reached_globals(Memory *memory) {
  if (!memory->reached_globals) memory->reached_globals = globals_of_entry_points(memory->m, is_any_global);
  return memory->reached_globals;
}

void find_owners(Memory *memory) {
  Module *m = memory->m;
  if (!m->host_interface || m->host_interface->kernels.count < 2 || m->target->is_library) return;
  CallGraph graph = call_graph_build(m);
  memory->owners = find_owning_entry_points(&graph);
  const ValueVec *reached = reached_globals(memory);
  FOR_DEFINITIONS (fn, m)
    for (uint32_t i = 0; i < reached[fn->value.id].count; i++)
      add_owner(&memory->owners[reached[fn->value.id].items[i]->id], memory->owners[fn->value.id]);
}

static uint32_t owner_of_instruction(const Memory *memory, const Value *inst) {
  return memory->owners[inst->block->function->value.id];
}

bool outlives_launch(const Root *root) {
  return root->kind == ROOT_VARIABLE && root->value && root->value->op == OP_GLOBAL &&
         !as_global(root->value)->is_thread_local &&
         (root->space == SPACE_STORAGE_BUFFER || root->space == SPACE_PRIVATE);
}

static uint32_t owner_of_root(const Memory *memory, const Root *root) {
  if (root->binding.kernel) return memory->owners[root->binding.kernel - 1];
  if (root->kind != ROOT_VARIABLE || !root->value || outlives_launch(root)) return SEVERAL_OWNERS;
  if (root->pooled_count && root->space != SPACE_WORKGROUP) return SEVERAL_OWNERS; // only those have members alike
  return root->value->op == OP_ALLOCA ? owner_of_instruction(memory, root->value) : memory->owners[root->value->id];
}

bool is_foreign(const Memory *memory, const Root *root, const Value *inst) {
  if (!memory->owners) return false;
  uint32_t runner = owner_of_instruction(memory, inst), owner = owner_of_root(memory, root);
  return runner != SEVERAL_OWNERS && owner != SEVERAL_OWNERS && runner != owner;
}

void check_owner(const Memory *memory, const Site *site, const Root *root) {
  bool is_argument = root->kind == ROOT_BUFFER || root->space == SPACE_PUSH_CONSTANT;
  if (memory->owners && is_argument && owner_of_instruction(memory, site->inst) == SEVERAL_OWNERS &&
      owner_of_root(memory, root) != SEVERAL_OWNERS)
    fail_on(memory->m, site->inst,
            "this pointer may lead to one kernel's argument, in a function that others call too; "
            "compile each kernel by itself, with --entry");
}
