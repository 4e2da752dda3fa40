// Roots, and the variables that declare them. An alloca, a global or a parameter is retyped in place.
#include "vulkan/memory/model.h"

#include "base/bits.h"
#include "gen/spirv_enums.h"

Root *root_new(Memory *memory, RootKind kind, Value *value) {
  Root *root = ARENA_NEW(memory->m->scratch, Root);
  *root = (Root){.kind = kind, .id = memory->roots.count, .value = value, .binding.count = 1};
  VEC_PUSH(memory->m->scratch, &memory->roots, root);
  return root;
}

static bool space_is_read_only(uint32_t space) {
  return space == SPACE_INPUT || space == SPACE_UNIFORM || space == SPACE_PUSH_CONSTANT;
}

// OpenCL's address spaces have no storage of their own on Vulkan.
static uint32_t global_space(const Value *global) {
  uint32_t space = global->type->address_space;
  if (space == SPACE_CONSTANT && find_decoration(global, SpvDecorationBinding)) return space;
  return space == SPACE_WORKGROUP || space_is_laid_out(space) || space_is_interface(space) ? space : SPACE_PRIVATE;
}

Root *root_for_variable(Memory *memory, Value *variable) {
  Module *m = memory->m;
  Root *root = root_new(memory, ROOT_VARIABLE, variable);
  if (variable->op == OP_GLOBAL) {
    root->type = as_global(variable)->value_type;
    if (root->type->handle == HANDLE_PUSH_CONSTANT) root->type = root->type->members[0];
    root->space = global_space(variable);
    root->is_fixed = space_is_interface(root->space);
    root->is_read_only = space_is_read_only(root->space);
    return root;
  }
  uint64_t count = 1;
  if (variable->count && !const_as_int(operand(variable, 0), &count))
    fail_on(m, variable, "Vulkan has no alloca whose size is not a constant");
  root->type = count == 1 ? variable->source_type : type_array(m, variable->source_type, count);
  return root;
}

Root *root_for_given(Memory *memory, Value *given) {
  Module *m = memory->m;
  Type *type = given->type;
  Root *root = root_new(memory, ROOT_GIVEN, given);
  bool is_parameter = given->op == OP_ARGUMENT;
  if (!type_is_reference(type) ||
      (!is_parameter && (type_is_buffer(type) || (type->kind == TYPE_POINTER && !type->element))))
    fail_on(m, given, "on Vulkan %s cannot come from outside the module in this way", type_text(m, type));
  root->is_fixed = !type_is_buffer(type);
  if (type_is_descriptor(type)) {
    root_set_handle(root, type);
    return root;
  }
  root->space = type->address_space;
  root->is_read_only = space_is_read_only(root->space);
  root->type = type->element;
  if (!is_parameter) return root;
  const AttrSet *attrs = attrs_of_parameter(given->argument->function->attrs, given->argument->index);
  Type *stated = attrs->type ? attrs->type : given->argument->pointee_hint;
  root->type = stated && !(stated->traits & TRAIT_UNSIZED) ? type_plain(m, stated) : NULL;
  root->extent = attrs->dereferenceable;
  root->is_sized = attrs->type || attrs->dereferenceable;
  root->is_open = true;
  root->is_fixed = false;
  return root;
}

// A long table has rows, since one constant may not list all its words. Equal rows are then spelled out only once.
static Type *word_array(Memory *memory, Root *root, Type *word) {
  enum { ROW_WORDS = 256 };
  Module *m = memory->m;
  if (root->handle && root->space == SPACE_STORAGE_BUFFER) return type_array(m, word, 0);
  // An array in a uniform buffer has a stride of at least 16.
  if (root->space == SPACE_UNIFORM) word = type_vector(m, word, 4);
  uint64_t size =
      root->type->kind == TYPE_TARGET ? root_view(memory, root, NULL)->shape->size : type_size(m, root->type);
  uint64_t word_size = type_size(m, word);
  uint64_t count = max_u64((size + word_size - 1) / word_size, 1);
  if (count <= 2 * ROW_WORDS || !has_initial_data(root)) return type_array(m, word, count);
  return type_array(m, type_array(m, word, ROW_WORDS), (count + ROW_WORDS - 1) / ROW_WORDS);
}

static const Shape *view_shape(Memory *memory, Root *root, Type *word) {
  if (root_is_opaque(root)) {
    Shape *shape = ARENA_NEW(memory->m->scratch, Shape);
    shape->type = declared_handle_type(memory, root);
    return shape;
  }
  Type *type = word ? word_array(memory, root, word) : root->type;
  if (!space_is_laid_out(root->space))
    return shape_of_type(&memory->shapes, type, root->is_flat && !word ? FORM_FLAT : FORM_PLAIN);
  if (root->kind == ROOT_GIVEN && !root->handle) return shape_of_type(&memory->shapes, type, FORM_LAID_OUT);
  return shape_of_block(&memory->shapes, type, root->space, root->is_read_only && root->space == SPACE_STORAGE_BUFFER);
}

View *root_view(Memory *memory, Root *root, Type *word) {
  for (View *view = root->views; view; view = view->next)
    if (view->word == word) return view;
  const Shape *shape = view_shape(memory, root, word);
  View *view = ARENA_NEW(memory->m->scratch, View);
  *view = (View){root->views, word, shape};
  return root->views = view;
}

View *root_main_view(Memory *memory, Root *root) {
  Module *m = memory->m;
  return root_view(memory, root, !root->is_punned ? NULL : root->has_wide_atomics ? m->i64 : m->i32);
}

static Value *declare_local(Module *m, const Root *root, Type *type) {
  Value *variable = root->value;
  if (root->space == SPACE_PRIVATE) {
    Global *global = global_new(m, value_name(variable), type, SPACE_PRIVATE);
    global->linkage = LINKAGE_INTERNAL;
    return &global->value;
  }
  // The alloca goes first, so that no later split can move it out of the entry block.
  Block *entry = variable->block->function->first;
  if (variable->block != entry || variable->previous) {
    inst_unlink(variable);
    inst_insert(entry, entry->first, variable);
  }
  variable->source_type = type;
  variable->count = 0;
  inst_note(variable);
  return variable;
}

static void declare_global(Memory *memory, const Root *root, const Shape *shape) {
  Module *m = memory->m;
  Global *global = as_global(root->value);
  bool is_descriptor = root->space == SPACE_UNIFORM || root->space == SPACE_STORAGE_BUFFER;
  if (is_descriptor && !find_decoration(root->value, SpvDecorationBinding))
    fail_on(m, root->value, "this global is in a buffer's address space, but no buffer holds it");
  if (!global_initializer(global) && !root->is_fixed && !is_descriptor && type_size(m, root->type) == 0 &&
      root->is_read)
    fail_on(m, root->value, "on Vulkan a variable cannot have its size set from outside the module");
  global_set_initializer(m, global, initializer_in_shape(memory, root, shape));
  global->value_type = shape->type;
  global->is_constant |= root->space == SPACE_PRIVATE && !root->is_written; // so all invocations find the same in it
}

Value *view_variable(Memory *memory, Root *root, View *view) {
  Module *m = memory->m;
  if (view->variable) return view->variable;
  Type *type = view->shape->type;
  if (root->kind == ROOT_BUFFER && root->space == SPACE_UNIFORM &&
      root_view(memory, root, NULL)->shape->size > UINT32_MAX)
    fail(m->ctx, "the uniform buffer %.*s ends in an array of unknown length", STR_ARG(root->binding.name));
  if (!root->value) return view->variable = declare_descriptor(memory, root, type);
  if (root->kind == ROOT_GIVEN && root->value->op != OP_ARGUMENT) return value_current(root->value);
  view->variable = root->value->op == OP_ALLOCA ? declare_local(m, root, type) : root->value;
  if (root->value->op == OP_GLOBAL) declare_global(memory, root, view->shape);
  view->variable->type = type_pointer_to(m, type, root->space);
  view->variable->align_code = 0;
  return view->variable;
}

static bool is_needed_unused(const Root *root) {
  if (root->value->op != OP_GLOBAL) return root->value->op == OP_ARGUMENT;
  const Global *global = as_global(root->value);
  if (root->is_fixed) return true;
  return !linkage_is_local(global->linkage) && global->visibility == VISIBILITY_DEFAULT && global_initializer(global) &&
         !(root->type->traits & TRAIT_HANDLE) && !space_is_laid_out(root->space);
}

static void finish_root(Memory *memory, Root *root) {
  if (!root->value || !root->type || root->pool) return;
  View *view = root_main_view(memory, root);
  if (is_needed_unused(root)) view_variable(memory, root, view);
  if (root->kind == ROOT_VARIABLE && view->variable != root->value) value_remove(root->value);
  for (uint32_t i = 0; i < root->members.count; i++) value_remove(root->members.items[i]->value);
}

static void update_signature(Module *m, Function *fn) {
  Type **types = ARENA_ARRAY(m->scratch, Type *, fn->type->member_count);
  for (uint32_t i = 0; i < fn->type->member_count; i++) types[i] = fn->arguments[i]->type;
  function_set_type(
      m, fn, type_function(m, fn->type->element, types, fn->type->member_count, fn->type->flags & TYPE_VARIADIC));
}

void finish_roots(Memory *memory) {
  Module *m = memory->m;
  for (uint32_t i = 0; i < memory->roots.count; i++) finish_root(memory, memory->roots.items[i]);
  FOR_DEFINITIONS (fn, m)
    if (fn->type->member_count) update_signature(m, fn);
  assign_bindings(memory);
  for (uint32_t i = 0; i < memory->roots.count; i++) qualify_root(memory, memory->roots.items[i]);
  store_workgroup_initializers(m);
}
