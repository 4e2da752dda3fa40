// The llvm.spv.resource.* calls that name a descriptor, its variable, and its binding.
#include "vulkan/memory/model.h"

#include "base/bits.h"
#include "gen/spirv_enums.h"
#include "ir/intrinsic.h"

#include <stdlib.h>

ResourceCall resource_call_of(Module *m, const Value *inst) {
  const Row *row = called_intrinsic_row(inst);
  if (!row) return RESOURCE_NONE;
  check_intrinsic_call(m, inst, row);
  if (row->family != FAMILY_SIZE || !type_is_buffer(operand(inst, 0)->type))
    return row->family == FAMILY_RESOURCE ? (ResourceCall)row->detail : RESOURCE_NONE;
  if (inst->type->kind != TYPE_INT) fail_on(m, inst, "a buffer has one size, which is no vector");
  return RESOURCE_LENGTH;
}

void root_set_handle(Root *root, Type *handle) {
  root->handle = handle;
  root->space = SPACE_CONSTANT;
  if (type_is_image(handle)) root->is_read_only = image_is_sampled(handle);
  if (!type_is_buffer(handle)) return;
  root->type = handle->members[0];
  root->space = handle->numbers[0] == SpvStorageClassUniform ? SPACE_UNIFORM : SPACE_STORAGE_BUFFER;
  root->is_read_only = root->space == SPACE_UNIFORM || !handle->numbers[1];
}

static uint32_t binding_operand(Module *m, const Value *call, uint32_t index) {
  uint64_t number;
  if (!const_as_int(operand(call, index), &number))
    fail_on(m, call, "a resource's set, binding and array size must be constants");
  return (uint32_t)number;
}

static Binding binding_of(Module *m, const Value *call, ResourceCall kind) {
  bool is_counter = kind == RESOURCE_COUNTER || kind == RESOURCE_IMPLICIT_COUNTER;
  Binding binding = {.is_implicit = kind == RESOURCE_IMPLICIT_HANDLE || kind == RESOURCE_IMPLICIT_COUNTER, .count = 1};
  if (m->host_interface) binding.kernel = call->block->function->value.id + 1;
  binding.set = binding_operand(m, call, is_counter + binding.is_implicit);
  binding.number = binding_operand(m, call, is_counter + !binding.is_implicit);
  if (is_counter) return binding; // the rest follows its buffer
  binding.count = binding_operand(m, call, 2);
  if (binding.count > INT32_MAX) binding.count = 0;
  return binding;
}

static uint64_t binding_slot(const Binding *binding) { return (uint64_t)binding->set << 32 | binding->number; }

Root *root_for_descriptor(Memory *memory, const Value *call, ResourceCall kind) {
  Module *m = memory->m;
  Binding binding = binding_of(m, call, kind);
  uint64_t hash = hash_mix(hash_mix(call->type->id, binding_slot(&binding)), binding.count + binding.kernel);
  Root *root;
  for (Probe p = table_probe(&memory->descriptors, hash); (root = table_next(&memory->descriptors, &p));)
    if (root->handle == call->type && binding_slot(&root->binding) == binding_slot(&binding) &&
        root->binding.kernel == binding.kernel && root->binding.is_implicit == binding.is_implicit &&
        root->binding.count == binding.count)
      return root;
  root = root_new(memory, type_is_buffer(call->type) ? ROOT_BUFFER : ROOT_OPAQUE, NULL);
  check_bound_handle(m, call);
  root_set_handle(root, call->type);
  root->binding = binding;
  root->is_aliased = find_decoration(call, SpvDecorationAliased);
  // A front end passes the name as a string. The call that binds a kernel's argument bears it itself.
  const Value *name = operand(call, call_argument_count(call) - 1);
  if (name->op == OP_GLOBAL && name->count)
    const_as_text(m, operand(name, 0), &root->binding.name);
  else if (m->host_interface)
    root->binding.name = value_name(call);
  table_add(m->scratch, &memory->descriptors, hash, root);
  return root;
}

uint32_t root_key_count(const Root *root) {
  enum { MOST_KEYS = 1 << 22 };
  return root->binding.count ? (uint32_t)min_u64(root->binding.count, MOST_KEYS) : MOST_KEYS;
}

Value *declare_descriptor(Memory *memory, const Root *root, Type *type) {
  Module *m = memory->m;
  uint32_t count = root->binding.count;
  if (count != 1)
    type = type_intern(
        m, &(Type){.kind = TYPE_ARRAY, .element = type, .length = count, .flags = count ? 0 : TYPE_RUNTIME});
  Global *variable = global_new(m, root->binding.name, type, root->space);
  variable->linkage = LINKAGE_INTERNAL;
  variable->value.type = type_pointer_to(m, type, root->space);
  return &variable->value;
}

static uint32_t variable_count(const Root *root) {
  uint32_t count = 0;
  for (const View *view = root->views; view; view = view->next) count += view->variable != NULL;
  return count;
}

// Explicit bindings come first, and then each set's implicit ones in the order of declaration.
static int compare_bindings(const void *left, const void *right) {
  const Root *a = *(const Root *const *)left, *b = *(const Root *const *)right;
  if (a->binding.is_implicit != b->binding.is_implicit) return a->binding.is_implicit ? 1 : -1;
  if (a->binding.kernel != b->binding.kernel) return a->binding.kernel < b->binding.kernel ? -1 : 1;
  uint64_t first = binding_slot(&a->binding), second = binding_slot(&b->binding);
  return first != second ? (first < second ? -1 : 1) : a->id < b->id ? -1 : a->id > b->id;
}

static void decorate_binding(Module *m, const Root *root, const Binding *binding) {
  for (const View *view = root->views; view; view = view->next) {
    if (!view->variable) continue;
    decorate_word(m, view->variable, SpvDecorationDescriptorSet, binding->set);
    decorate_word(m, view->variable, SpvDecorationBinding, binding->number);
  }
}

// An implicit binding takes the lowest free number in its set. A resource that is never used holds no number, so that
// numbers do not depend on whether the optimiser has removed it. A use of its counter is a use of a buffer.
void assign_bindings(Memory *memory) {
  Module *m = memory->m;
  Root **roots = ARENA_ARRAY(m->scratch, Root *, memory->roots.count);
  uint32_t count = 0;
  for (uint32_t i = 0; i < memory->roots.count; i++) {
    Root *root = memory->roots.items[i];
    if (root->kind == ROOT_BUFFER || root->kind == ROOT_OPAQUE) roots[count++] = root;
  }
  qsort((void *)roots, count, sizeof *roots, compare_bindings);
  Map taken = {0};
  Binding next_free = {0};
  for (uint32_t first = 0, end = 0; first < count; first = end) {
    Binding binding = roots[first]->binding;
    uint32_t variables = 0, counters = 0;
    bool is_writable = false;
    while (end < count && roots[end]->binding.is_implicit == binding.is_implicit &&
           roots[end]->binding.kernel == binding.kernel &&
           binding_slot(&roots[end]->binding) == binding_slot(&binding)) {
      variables += variable_count(roots[end]);
      is_writable |= variable_count(roots[end]) && !roots[end]->is_read_only &&
                     (roots[end]->type || type_is_image(roots[end]->handle));
      if (roots[end]->counter) counters += variable_count(roots[end]->counter);
      end++;
    }
    if (variables + counters == 0) continue;
    if (binding.is_implicit) {
      if (next_free.set != binding.set) next_free = (Binding){.set = binding.set};
      while (map_get(&taken, binding_slot(&next_free))) next_free.number++;
      binding = next_free;
    }
    map_put(m->scratch, &taken, binding_slot(&binding), roots[first]);
    for (uint32_t i = first; i < end; i++) {
      roots[i]->is_aliased |= variables > 1 && is_writable;
      decorate_binding(m, roots[i], &binding);
    }
  }
}
