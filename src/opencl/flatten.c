// Turns each pointer in space 0 into a generic one, in every type, constant and instruction. A front end with one
// address space, such as C's or Rust's, points at any memory from space 0, but in SPIR-V that is private memory alone.
// It runs only if casts to or from space 0 are left that could not be removed:
//
//   %p = select i1 %c, ptr %a, ptr %b    ->    %p = select i1 %c, ptr addrspace(4) %a, ptr addrspace(4) %b
#include "ir/const_map.h"
#include "opencl/opencl.h"

typedef struct Flattener {
  Module *m;
  Map types; // by id
  ConstMap constants;
} Flattener;

static Type *flat_type(Flattener *f, Type *type) {
  if (!type || (!(type->traits & TRAIT_POINTER) && type->kind != TYPE_FUNCTION)) return type;
  Type *flat = map_get(&f->types, type->id);
  if (flat) return flat;
  Module *m = f->m;
  Type shape = *type;
  shape.element = flat_type(f, type->element);
  shape.members = ARENA_ARRAY(m->scratch, Type *, type->member_count);
  if (type->kind == TYPE_POINTER && type->address_space == SPACE_FUNCTION) shape.address_space = SPACE_GENERIC;
  bool changes = shape.element != type->element || shape.address_space != type->address_space;
  for (uint32_t i = 0; i < type->member_count; i++) {
    shape.members[i] = flat_type(f, type->members[i]);
    changes |= shape.members[i] != type->members[i];
  }
  flat = changes ? type_intern(m, &shape) : type;
  map_put(m->scratch, &f->types, type->id, flat);
  return flat;
}

static bool has_source_type(const Value *v) { return v->op == OP_GEP || v->op == OP_ALLOCA || v->op == OP_CALL; }

static void retype(Flattener *f, Value *v) {
  v->type = flat_type(f, v->type);
  if (has_source_type(v)) v->source_type = flat_type(f, v->source_type);
  if (v->op == OP_ADDRSPACECAST &&
      type_scalar(v->type)->address_space == type_scalar(flat_type(f, operand(v, 0)->type))->address_space)
    v->op = OP_BITCAST;
}

static Value *flat_constant(ConstMap *map, Value *constant) {
  Module *m = map->m;
  Flattener *f = map->state;
  Type *type = flat_type(f, constant->type);
  if (is_symbol(constant) || constant->op == OP_SPIRV)
    return type == constant->type ? constant : const_cast(m, OP_ADDRSPACECAST, constant, type);
  if (type == constant->type && !(constant->flags & FLAG_COMPUTED)) return constant;
  Value shape = const_map_operands(map, constant);
  retype(f, &shape);
  return const_intern(m, &shape);
}

static void flatten_instruction(Flattener *f, Value *inst) {
  // Lifetime marks take no generic pointer. They are only hints, so they can go.
  if (is_spirv(inst, SpvOpLifetimeStart) || is_spirv(inst, SpvOpLifetimeStop)) {
    value_remove(inst);
    return;
  }
  bool takes_functions = inst->op == OP_SPIRV;
  for (uint32_t i = 0; i < inst->count - (inst->op == OP_CALL); i++) {
    Value *input = operand(inst, i);
    if (is_constant(input) && !(takes_functions && input->op == OP_FUNCTION))
      set_operand(inst, i, const_map(&f->constants, input));
  }
  const Type *old = inst->type;
  retype(f, inst);
  inst_note(inst);
  if (is_spirv(inst, SpvOpGenericCastToPtrExplicit) && old != inst->type) redo_in_space(f->m, inst, old->address_space);
}

static void flatten_function(Flattener *f, Function *fn) {
  Module *m = f->m;
  const Type *old = fn->type;
  AttrList *attrs = attrs_copy(m, fn->attrs, old->member_count);
  fn->attrs = attrs;
  function_set_type(m, fn, flat_type(f, fn->type));
  fn->result_pointee_hint = flat_type(f, fn->result_pointee_hint);
  FOR_BODY (inst, fn) flatten_instruction(f, inst);
  for (uint32_t i = 0; i < old->member_count; i++) {
    Argument *argument = fn->arguments[i]->argument;
    argument->pointee_hint = flat_type(f, argument->pointee_hint);
    attrs->parameters[i].type = flat_type(f, attrs->parameters[i].type);
    if (fn->entry_point && old->members[i]->kind == TYPE_POINTER && old->members[i]->address_space == SPACE_FUNCTION)
      receive_argument_in(m, fn, i, attr_has(&attrs->parameters[i], ATTR_BY_VAL) ? SPACE_FUNCTION : SPACE_GLOBAL);
  }
}

void flatten_private_space(Module *m) {
  Flattener f = {.m = m, .constants = {m, flat_constant, &f}};
  FOR_GLOBALS (g, m) {
    if (is_llvm_own(g)) continue;
    g->value_type = flat_type(&f, g->value_type);
    if (global_initializer(g)) global_set_initializer(m, g, const_map(&f.constants, global_initializer(g)));
  }
  FOR_FUNCTIONS (fn, m)
    if (!fn->intrinsic) flatten_function(&f, fn);
}
