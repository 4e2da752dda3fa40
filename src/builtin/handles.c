// Before LLVM 17 an image, a sampler or an event may be a bare pointer. Mangled names, builtins and kernel metadata
// say which pointers those are, and union-find spreads that through calls, phis, selects and private variables.
// Where a handle must still be a pointer, or the reverse, it passes through memory, which keeps its bits.
#include "builtin/builtin.h"
#include "builtin/family.h"

#include "llvm/handle_names.h"

// A set of values that have one type.
typedef struct Node {
  struct Node *parent;
  Type *handle;
} Node;

typedef struct FunctionNodes {
  Node *values;   // by value id
  Node *contents; // of each alloca that holds only pointers, by its id
  Value **roots;  // the alloca that a pointer leads into, by value id
  uint32_t count;
  Node result;
  bool is_builtin;
  Builtin builtin;
} FunctionNodes;

typedef struct Recovery {
  Module *m;
  FunctionNodes **functions; // by constant id
  FunctionNodes *current;
  ValueVec sampled_images;
  Map declarations; // made here, by their model's id and their type's
} Recovery;

static Node *find(Node *node) {
  while (node->parent) {
    if (node->parent->parent) node->parent = node->parent->parent;
    node = node->parent;
  }
  return node;
}

// Either may be NULL, here and in `seed`. Different handles stay apart.
static void unite(Node *a, Node *b) {
  if (!a || !b) return;
  a = find(a);
  b = find(b);
  if (a == b || (a->handle && b->handle && a->handle != b->handle)) return;
  if (!a->handle) a->handle = b->handle;
  b->parent = a;
}

static void seed(Node *node, Type *handle) {
  if (node && handle && handle->kind == TYPE_TARGET && !find(node)->handle) find(node)->handle = handle;
}

static bool is_pointer(const Type *type) { return type->kind == TYPE_POINTER; }

// The kernel_arg_* lists. Any may be NULL.
typedef struct KernelArguments {
  const Md *types, *qualifiers, *accesses;
} KernelArguments;

static KernelArguments kernel_arguments(const Function *fn) {
  if (fn->convention != CONVENTION_SPIR_KERNEL) return (KernelArguments){0};
  const Md *types = md_attached(&fn->value, "kernel_arg_base_type");
  return (KernelArguments){types ? types : md_attached(&fn->value, "kernel_arg_type"),
                           md_attached(&fn->value, "kernel_arg_type_qual"),
                           md_attached(&fn->value, "kernel_arg_access_qual")};
}

static Type *kernel_handle(Module *m, const KernelArguments *lists, uint32_t index, const Type *type) {
  if (!lists->types) return NULL;
  Str name = md_string(md_item(lists->types, index));
  if (is_pointer(type) && str_is(md_string(md_item(lists->qualifiers, index)), "pipe")) name = STR("pipe_t");
  if (!str_ends_with(name, "_t")) return NULL;
  name.size -= strlen("_t");
  Str access = md_string(md_item(lists->accesses, index));
  const char *suffix = str_is(access, "write_only") ? "_wo" : str_is(access, "read_write") ? "_rw" : NULL;
  if (!suffix) return type->kind == TYPE_TARGET ? NULL : handle_from_opencl_name(m, name);
  Type *handle = handle_from_opencl_name(m, str_format(m->scratch, "%.*s%s", STR_ARG(name), suffix));
  return handle ? handle : handle_from_opencl_name(m, name);
}

static Type *handle_of_rule(Module *m, TypeRule rule) {
  return rule_name(rule) > ANY_HANDLE && !(rule & RULE_IS_POINTEE) ? rule_type(m, rule, &(Generics){0}) : NULL;
}

// The handle that a builtin's row or a mangled name gives a parameter; with `index` past them, the result.
static Type *declared_handle(Module *m, const Function *fn, const Builtin *builtin, uint32_t index) {
  const Signature *s = builtin->row ? &builtin->row->signature : &(Signature){0};
  if (index >= fn->type->member_count) return handle_of_rule(m, s->rules[0]);
  for (uint32_t i = 0, at = 0; i < operand_rule_count(s); i++) {
    TypeRule rule = operand_rules(s)[i];
    if (!(rule & RULE_IS_IMPLIED) && at++ == index && handle_of_rule(m, rule)) return handle_of_rule(m, rule);
  }
  uint32_t hidden = attr_has(attrs_of_parameter(fn->attrs, 0), ATTR_STRUCT_RET);
  Type *type = c_type_to_ir(m, signature_parameter(&builtin->signature, index - hidden));
  return type && type->kind == TYPE_TARGET ? type : NULL;
}

static bool describe(Module *m, const Function *fn, Builtin *builtin) {
  if (resolve_builtin(m, fn, builtin)) return true;
  *builtin = (Builtin){.signature = demangle(m, function_name(fn))};
  if (builtin->signature.parameters.count > fn->type->member_count) builtin->signature = (CSignature){0};
  return false;
}

static bool is_read_only_image(const Type *type) {
  return type->handle == HANDLE_IMAGE && type->number_count == IMAGE_FIELD_COUNT &&
         type->numbers[IMAGE_ACCESS] == SpvAccessQualifierReadOnly;
}

// In SPIR 1.2 a sampler is an int, and an image's type leaves out its access, so that it reads as read-only.
static bool may_hide_handle(const Type *type) {
  return is_pointer(type) || type_is_int(type, 32) || is_read_only_image(type);
}

static bool hides(const Type *type, const Type *handle) {
  if (!handle || is_pointer(type)) return handle != NULL;
  if (type_is_int(type, 32)) return handle->handle == HANDLE_SAMPLER;
  return is_read_only_image(type) && handle->handle == HANDLE_IMAGE && !is_read_only_image(handle) &&
         handle->number_count == IMAGE_FIELD_COUNT &&
         memcmp(type->numbers, handle->numbers, IMAGE_ACCESS * sizeof(uint32_t)) == 0;
}

static bool may_name_handle(const Function *fn) {
  Str name = function_name(fn);
  if (fn->intrinsic) return false;
  if (!mangled_stem(name).size) return function_is_declaration(fn) && str_starts_with(name, "__");
  return is_pointer(fn->type->element) || str_contains(name, "ocl_") || str_contains(name, "__spirv_");
}

// Most modules have none, so this looks only at signatures, and at few of those.
static bool declares_bare_handle(Module *m, const Function *fn) {
  const Type *type = fn->type;
  KernelArguments lists = kernel_arguments(fn);
  bool has_candidates = is_pointer(type->element);
  for (uint32_t i = 0; i < type->member_count; i++) {
    if (!may_hide_handle(type->members[i])) continue;
    has_candidates = has_candidates || type->members[i]->kind != TYPE_TARGET;
    if (hides(type->members[i], kernel_handle(m, &lists, i, type->members[i]))) return true;
  }
  if (!has_candidates || !may_name_handle(fn)) return false;
  Builtin builtin;
  describe(m, fn, &builtin);
  for (uint32_t i = 0; i <= type->member_count; i++) {
    const Type *part = i < type->member_count ? type->members[i] : type->element;
    if (part->kind != TYPE_TARGET && may_hide_handle(part) && hides(part, declared_handle(m, fn, &builtin, i)))
      return true;
  }
  return builtin.operation == SpvOpSampledImage && is_pointer(type->element);
}

// An int that is loaded from a global is a sampler's initialiser, never the sampler.
static Node *node_of(const Recovery *r, const Value *v) {
  if (!is_local(v) || v->id >= r->current->count || !may_hide_handle(v->type)) return NULL;
  if (v->op == OP_LOAD && v->type->kind == TYPE_INT && operand(v, 0)->op == OP_GLOBAL) return NULL;
  return &r->current->values[v->id];
}

static Value *root_of(const Recovery *r, const Value *pointer) {
  return is_instruction(pointer) && pointer->id < r->current->count ? r->current->roots[pointer->id] : NULL;
}

static Node *content_of(const Recovery *r, const Value *pointer) {
  const Value *root = root_of(r, pointer);
  return root ? &r->current->contents[root->id] : NULL;
}

static Type *innermost_element(Type *type) {
  while (type->kind == TYPE_ARRAY) type = type->element;
  return type;
}

static FunctionNodes *nodes_of(const Recovery *r, const Function *fn) { return fn ? r->functions[fn->value.id] : NULL; }

static void link_call(Recovery *r, Value *call) {
  const Function *callee = called_function(call);
  FunctionNodes *nodes = nodes_of(r, callee);
  if (!nodes || callee->intrinsic || call->source_type != callee->type) return;
  for (uint32_t i = 0; i < callee->type->member_count; i++) {
    Node *argument = node_of(r, operand(call, i));
    if (!nodes->is_builtin)
      unite(argument, &nodes->values[callee->arguments[i]->id]);
    else
      seed(argument, nodes->values[callee->arguments[i]->id].handle);
  }
  if (!nodes->is_builtin) unite(node_of(r, call), &nodes->result);
  if (nodes->is_builtin) seed(node_of(r, call), nodes->result.handle);
  if (nodes->is_builtin && nodes->builtin.operation == SpvOpSampledImage && call->count > 1)
    VEC_PUSH(r->m->scratch, &r->sampled_images, call);
}

static void link_instruction(Recovery *r, Value *inst) {
  Node *node = node_of(r, inst);
  Value **roots = r->current->roots;
  switch (inst->op) {
  case OP_ALLOCA:
    if (may_hide_handle(innermost_element(inst->source_type))) roots[inst->id] = inst;
    break;
  case OP_GEP: roots[inst->id] = root_of(r, operand(inst, 0)); break;
  case OP_BITCAST:
  case OP_ADDRSPACECAST:
    roots[inst->id] = root_of(r, operand(inst, 0));
    if (is_pointer(inst->type) && !roots[inst->id]) unite(node, node_of(r, operand(inst, 0)));
    break;
  case OP_LOAD: unite(node, content_of(r, operand(inst, 0))); break;
  case OP_STORE: unite(node_of(r, operand(inst, 1)), content_of(r, operand(inst, 0))); break;
  case OP_SELECT:
  case OP_PHI:
    for (uint32_t i = 0; i < inst->count; i++) unite(node, node_of(r, operand(inst, i)));
    break;
  case OP_RET:
    if (inst->count) unite(node_of(r, operand(inst, 0)), &r->current->result);
    break;
  case OP_CALL: link_call(r, inst); break;
  default: break;
  }
}

static void make_nodes(Recovery *r, Function *fn) {
  Module *m = r->m;
  FunctionNodes *nodes = r->functions[fn->value.id] = ARENA_NEW(m->scratch, FunctionNodes);
  nodes->count = fn->value_count;
  nodes->values = ARENA_ARRAY(m->scratch, Node, nodes->count);
  nodes->contents = ARENA_ARRAY(m->scratch, Node, nodes->count);
  nodes->roots = ARENA_ARRAY(m->scratch, Value *, nodes->count);
  KernelArguments lists = kernel_arguments(fn);
  nodes->is_builtin = describe(m, fn, &nodes->builtin);
  for (uint32_t i = 0; i < fn->type->member_count; i++) {
    Type *handle = declared_handle(m, fn, &nodes->builtin, i);
    if (!handle) handle = kernel_handle(m, &lists, i, fn->type->members[i]);
    if (hides(fn->type->members[i], handle)) seed(&nodes->values[fn->arguments[i]->id], handle);
  }
  if (is_pointer(fn->type->element))
    seed(&nodes->result, declared_handle(m, fn, &nodes->builtin, fn->type->member_count));
}

static Type *handle_or(Node *node, Type *type) { return node && find(node)->handle ? find(node)->handle : type; }

// __spirv_SampledImage gives what its image implies.
static void seed_sampled_images(Recovery *r) {
  for (uint32_t i = 0; i < r->sampled_images.count; i++) {
    const Value *call = r->sampled_images.items[i], *image = operand(call, 0);
    r->current = nodes_of(r, call->block->function);
    const Type *type = handle_or(node_of(r, image), image->type);
    if (is_pointer(call->type) && type->handle == HANDLE_IMAGE)
      seed(node_of(r, call), type_handle_like(r->m, HANDLE_SAMPLED_IMAGE, type));
  }
}

static void retype_signature(Recovery *r, Function *fn) {
  Module *m = r->m;
  FunctionNodes *nodes = nodes_of(r, fn);
  uint32_t count = fn->type->member_count;
  if (nodes->is_builtin) return;
  Type **parameters = ARENA_ARRAY(m->scratch, Type *, count);
  AttrList *attrs = NULL;
  for (uint32_t i = 0; i < count; i++) {
    parameters[i] = handle_or(&nodes->values[fn->arguments[i]->id], fn->type->members[i]);
    if (parameters[i] == fn->type->members[i]) continue;
    if (!attrs) fn->attrs = attrs = attrs_copy(m, fn->attrs, count);
    attrs->parameters[i] = (AttrSet){0};
  }
  Type *result = handle_or(&nodes->result, fn->type->element);
  if (attrs || result != fn->type->element)
    function_set_type(m, fn, type_function(m, result, parameters, count, fn->type->flags & TYPE_VARIADIC));
}

static Type *with_element(Module *m, Type *type, Type *element) {
  if (type->kind == TYPE_ARRAY) return type_array(m, with_element(m, type->element, element), type->length);
  return element;
}

static void retype_instruction(Recovery *r, Value *inst) {
  Type *content = handle_or(content_of(r, inst), NULL);
  if (content &&
      (inst->op == OP_ALLOCA || (inst->op == OP_GEP && may_hide_handle(innermost_element(inst->source_type)))))
    inst->source_type = with_element(r->m, inst->source_type, content);
  bool follows_its_set = inst->op == OP_LOAD || inst->op == OP_PHI || inst->op == OP_SELECT || inst->op == OP_CALL;
  if (follows_its_set) inst->type = handle_or(node_of(r, inst), inst->type);
}

// Each type that a builtin is called with gets a declaration of its own, which `model` may describe.
static Function *redeclare(Recovery *r, Str name, const Function *model, Type *type) {
  Module *m = r->m;
  uint64_t key = (uint64_t)(model ? model->value.id + 1 : 0) << 32 | type->id;
  Function *fn = map_get(&r->declarations, key);
  if (fn) return fn;
  fn = function_new(m, name, type);
  map_put(m->scratch, &r->declarations, key, fn);
  if (!model) return fn;
  fn->attrs = model->attrs;
  for (uint32_t i = 0; i < type->member_count; i++)
    if (is_pointer(type->members[i]))
      fn->arguments[i]->argument->pointee_hint = model->arguments[i]->argument->pointee_hint;
  return fn;
}

static Value *reinterpret(Recovery *r, Builder *b, Value *value, Type *type) {
  Module *m = r->m;
  if (is_undefined(value)) return const_undef(m, type);
  if (value->type == m->i32) {
    Type *signature = type_function(m, type, &m->i32, 1, false);
    return build_call(b, redeclare(r, STR("__translate_sampler_initializer"), NULL, signature), &value, 1);
  }
  return const_is_zero(value) ? const_zero(m, type) : build_load(b, type, build_private_copy(b, value), 0);
}

// The type that an operand must have now. `old` is the one that it had.
static Type *wanted_type(const Recovery *r, const Value *inst, uint32_t index, Type *old) {
  const Value *value = operand(inst, index);
  const Function *callee = called_function(inst);
  const FunctionNodes *nodes = nodes_of(r, callee);
  switch (inst->op) {
  case OP_PHI: return index % 2 ? old : inst->type;
  case OP_SELECT: return index ? inst->type : old;
  case OP_RET: return inst->block->function->type->element;
  case OP_STORE:
    return index == 0                                    ? old
           : value->type != old || !may_hide_handle(old) ? value->type
                                                         : handle_or(content_of(r, operand(inst, 0)), old);
  case OP_CALL:
    if (!nodes || index >= callee->type->member_count || index >= call_argument_count(inst)) return old;
    if (!nodes->is_builtin)
      return callee->type->members[index]->kind == TYPE_TARGET ? callee->type->members[index] : old;
    return value->type != old ? value->type : handle_or(&nodes->values[callee->arguments[index]->id], old);
  default: return old;
  }
}

static void mend_operands(Recovery *r, Value *inst, Type *const *old_types) {
  Module *m = r->m;
  Type *handle = handle_or(node_of(r, inst), NULL);
  if (handle && (inst->op == OP_BITCAST || inst->op == OP_ADDRSPACECAST) && operand(inst, 0)->type == handle) {
    value_replace(inst, operand(inst, 0));
    return;
  }
  for (uint32_t i = 0; i < inst->count; i++) {
    Value *value = operand(inst, i);
    bool is_old = is_local(value) && value->id < r->current->count && old_types[value->id];
    Type *old = is_old ? old_types[value->id] : value->type, *wanted = wanted_type(r, inst, i, old);
    if (wanted == value->type) continue;
    Builder b = builder_before(m, inst->op == OP_PHI ? phi_block(inst, i / 2)->last : inst);
    set_operand(inst, i, reinterpret(r, &b, value, wanted));
  }
  if (inst->op == OP_CALL) {
    const Type *old = inst->source_type;
    Type **parameters = ARENA_ARRAY(m->scratch, Type *, old->member_count);
    for (uint32_t i = 0; i < old->member_count; i++) parameters[i] = operand(inst, i)->type;
    inst->source_type = type_function(m, inst->type, parameters, old->member_count, old->flags & TYPE_VARIADIC);
    const Function *callee = called_function(inst);
    if (callee && nodes_of(r, callee)->is_builtin && old == callee->type && inst->source_type != old)
      set_operand(inst, inst->count - 1, &redeclare(r, function_name(callee), callee, inst->source_type)->value);
  }
  inst_note(inst);
}

static Type **note_types(Module *m, const Function *fn) {
  Type **types = ARENA_ARRAY(m->scratch, Type *, fn->value_count);
  for (uint32_t i = 0; i < fn->type->member_count; i++) types[fn->arguments[i]->id] = fn->type->members[i];
  FOR_BODY (inst, fn) types[inst->id] = inst->type;
  return types;
}

void recover_handles(Module *m) {
  bool is_needed = false;
  FOR_FUNCTIONS (fn, m) is_needed = is_needed || declares_bare_handle(m, fn);
  if (!is_needed) return;

  uint32_t id_bound = m->constant_count;
  Recovery r = {m, ARENA_ARRAY(m->scratch, FunctionNodes *, id_bound)};
  Type ***old_types = ARENA_ARRAY(m->scratch, Type **, id_bound);
  FOR_FUNCTIONS (fn, m) make_nodes(&r, fn);
  FOR_DEFINITIONS (fn, m) {
    r.current = nodes_of(&r, fn);
    old_types[fn->value.id] = note_types(m, fn);
    FOR_BODY (inst, fn) link_instruction(&r, inst);
  }
  seed_sampled_images(&r);
  FOR_FUNCTIONS (fn, m) retype_signature(&r, fn);
  FOR_DEFINITIONS (fn, m) {
    r.current = nodes_of(&r, fn);
    FOR_BODY (inst, fn) retype_instruction(&r, inst);
    FOR_BODY (inst, fn) {
      if (inst->id < r.current->count) mend_operands(&r, inst, old_types[fn->value.id]);
    }
  }
}
