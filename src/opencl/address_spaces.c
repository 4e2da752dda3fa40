// Removes the uses of address spaces that SPIR-V lacks. SPIR-V has variables only in some spaces, and casts only to
// or from the generic one. A variable that is elsewhere moves, and leaves a cast in its place. A cast that SPIR-V
// lacks is then pushed down to the accesses that it feeds, which do not need it:
//
//   %q = addrspacecast ptr addrspace(2) %p to ptr addrspace(4)
//   %x = load i32, ptr addrspace(4) %q  ->  %x = load i32, ptr addrspace(2) %p
//
// If the cast reaches anything else, its two sides move to spaces that have a cast. If they cannot, the emitter fails.
#include "ir/const_map.h"
#include "ir/rewrite.h"
#include "ir/storage.h"
#include "legalize/legalize.h"
#include "opencl/opencl.h"

static bool has_global_variables(const Module *m) {
  return may_use(m->target, as_last_resort(DEVICE_FEATURE("__opencl_c_program_scope_global_variables")));
}

// The space that a private or generic global moves to. A constant prefers constant memory, the only place that OpenCL
// 1.2 has for it. But no generic pointer can reach that, so a module with casts uses global memory.
static uint32_t home_of(const Module *m, const Global *g, bool module_has_casts) {
  if (g->is_constant && g->value.count && !has_global_variables(m)) return SPACE_CONSTANT;
  if (g->value.type->address_space == SPACE_GENERIC) return SPACE_GLOBAL;
  if (may_use(m->target, CAPABILITY(VectorComputeINTEL))) return SPACE_PRIVATE;
  return g->is_constant && !module_has_casts ? SPACE_CONSTANT : SPACE_GLOBAL;
}

static void move_global(Module *m, Global *old, uint32_t space) {
  Str name = value_name(&old->value);
  symbol_set_name(m, &old->value, STR(""));
  Global *g = global_new(m, name, old->value_type, space);
  Value address = g->value;
  *g = *old;
  g->value = address;
  g->value.align_code = old->value.align_code;
  value_set_position(&g->value, value_position(&old->value));
  *value_extra(m, &g->value) = *value_extra(m, &old->value);
  extra_of(&g->value)->name = name;
  global_set_initializer(m, g, global_initializer(old));
  value_replace(&old->value, const_cast(m, OP_ADDRSPACECAST, &g->value, old->value.type));
}

// Makes later passes look for constant expressions again: each use of a moved global is now a cast.
static void note_moved_globals(Module *m) {
  FOR_DEFINITIONS (fn, m) fn->traits |= TRAIT_CONSTANT_EXPRESSION;
}

// Lists what an initialiser is computed from, each part once.
static void list_parts(Module *m, Value *constant, Map *seen, ValueVec *parts) {
  if ((!is_symbol(constant) && !(constant->flags & FLAG_COMPUTED)) || map_get(seen, constant->id)) return;
  map_put(m->scratch, seen, constant->id, constant);
  VEC_PUSH(m->scratch, parts, constant);
  for (uint32_t i = 0; i < constant->count && !is_symbol(constant); i++)
    list_parts(m, operand(constant, i), seen, parts);
}

static ValueVec initializer_parts(Module *m, const Global *g) {
  ValueVec parts = {0};
  if (global_initializer(g) && !is_llvm_own(g)) list_parts(m, global_initializer(g), &(Map){0}, &parts);
  return parts;
}

// Whether it is a constant table of addresses in local memory, as optimisers make from a switch. Those addresses differ
// for each work-group, so the table must be in local memory too.
static bool is_table_of_local_addresses(Module *m, const Global *g) {
  if (!g->is_constant || !linkage_is_local(g->linkage) || g->value.type->address_space == SPACE_WORKGROUP) return false;
  ValueVec parts = initializer_parts(m, g);
  for (uint32_t i = 0; i < parts.count; i++)
    if (parts.items[i]->op == OP_GLOBAL && parts.items[i]->type->address_space == SPACE_WORKGROUP) return true;
  return false;
}

// A list such as llvm.used only names its members, so its type can follow them to where they have moved.
static void follow_members(Module *m, Global *list) {
  Value *entries = global_initializer(list);
  if (!entries || entries->op != OP_CONST_AGGREGATE || entries->type->kind != TYPE_ARRAY) return;
  Value **members = ARENA_ARRAY(m->scratch, Value *, entries->count);
  for (uint32_t i = 0; i < entries->count; i++) {
    members[i] = operand(entries, i);
    while (members[i]->op == OP_ADDRSPACECAST) members[i] = operand(members[i], 0);
    if (members[i]->type != members[0]->type) return;
  }
  list->value_type = type_array(m, members[0]->type, entries->count);
  global_set_initializer(m, list, const_aggregate(m, list->value_type, members, entries->count));
}

void move_globals(Module *m) {
  bool has_casts = false;
  uint32_t old_count = m->globals.count;
  FOR_DEFINITIONS (fn, m) has_casts |= (fn->ops & OP_BIT(OP_ADDRSPACECAST)) != 0;
  FOR_GLOBALS (g, m) {
    uint32_t space = g->value.type->address_space;
    if (is_table_of_local_addresses(m, g))
      move_global(m, g, SPACE_WORKGROUP);
    else if ((space == SPACE_FUNCTION || space == SPACE_GENERIC) && !is_llvm_own(g))
      move_global(m, g, home_of(m, g, has_casts));
    else if (space == SPACE_GLOBAL && g->is_constant && linkage_is_local(g->linkage) && !has_global_variables(m))
      move_global(m, g, SPACE_CONSTANT);
  }
  if (m->globals.count == old_count) return;
  note_moved_globals(m);
  FOR_GLOBALS (g, m)
    if (g->linkage == LINKAGE_APPENDING && !is_llvm_own(g)) follow_members(m, g);
}

static bool is_missing_cast(const Module *m, const Value *v) {
  return v->op == OP_ADDRSPACECAST && v->type->kind == TYPE_POINTER &&
         address_space_cast_opcode(m->target, operand(v, 0)->type->address_space, v->type->address_space) == SpvOpNop;
}

Value *redo_in_space(Module *m, Value *inst, uint32_t space) {
  Value *copy = inst_clone(m, inst->block->function, inst);
  copy->type = type_pointer_to(m, inst->type->element, space);
  inst_insert(inst->block, inst, copy);
  Builder b = builder_before(m, inst);
  Value *cast = build(&b, OP_ADDRSPACECAST, inst->type, VALUES(copy));
  value_drop_extra(inst);
  value_replace(inst, cast);
  return cast;
}

// As redo_in_space, but notes the cast if SPIR-V lacks it, and returns the copy.
static Value *redo_in(Module *m, Value *inst, uint32_t space, ValueVec *casts) {
  Value *cast = redo_in_space(m, inst, space);
  if (is_missing_cast(m, cast)) VEC_PUSH(m->scratch, casts, cast);
  return operand(cast, 0);
}

static bool takes_any_space(const Value *user, uint32_t index) {
  switch (user->op) {
  case OP_LOAD:
  case OP_STORE:
  case OP_ADDRSPACECAST: return index == 0;
  case OP_EXT_INST: return user->spirv.opcode >= OpenCLstd_Vloadn && user->spirv.opcode <= OpenCLstd_Printf;
  default:
    return is_spirv(user, SpvOpCopyMemory) || is_spirv(user, SpvOpCopyMemorySized) ||
           is_spirv(user, SpvOpLifetimeStart) || is_spirv(user, SpvOpLifetimeStop);
  }
}

void call_overload(Module *m, Value *call, uint32_t index, Value *pointer) {
  Function *callee = called_function(call);
  Type *type = callee->type;
  Type **parameters = arena_copy(m->scratch, type->members, type->member_count * sizeof(Type *));
  parameters[index] = pointer->type;
  type = type_function(m, type->element, parameters, type->member_count, false);
  Str name = str_format(m->arena, "%.*s.p%u", STR_ARG(function_name(callee)), (unsigned)pointer->type->address_space);
  Value *known = module_find_symbol(m, name);
  bool is_known = known && known->op == OP_FUNCTION && as_function(known)->type == type;
  Function *overload = is_known ? as_function(known) : function_new(m, name, type);
  overload->intrinsic = callee->intrinsic;
  overload->attrs = callee->attrs;
  call->source_type = type;
  set_operand(call, index, pointer);
  set_operand(call, call->count - 1, &overload->value);
}

static bool calls_imported_intrinsic(const Value *inst, uint32_t index) {
  const Function *callee = called_function(inst);
  return callee && function_is_declaration(callee) && str_starts_with(function_name(callee), "llvm.") &&
         index < callee->type->member_count;
}

static void bypass_casts(Module *m, Value *inst, ValueVec *casts) {
  for (uint32_t i = 0; i < inst->count; i++) {
    if (!is_missing_cast(m, operand(inst, i))) continue;
    Value *source = operand(operand(inst, i), 0);
    if ((inst->op == OP_GEP || inst->op == OP_BITCAST) && inst->type->kind == TYPE_POINTER) {
      set_operand(redo_in(m, inst, source->type->address_space, casts), 0, source);
      return;
    }
    if (takes_any_space(inst, i)) set_operand(inst, i, source);
    if (calls_imported_intrinsic(inst, i)) call_overload(m, inst, i, source);
  }
}

static void visit_cast(Module *m, Value *cast, ValueVec *casts) {
  Value *source = operand(cast, 0);
  if (source->type == cast->type)
    value_replace(cast, source);
  else if (is_missing_cast(m, cast) && (source->op == OP_CONST_NULL || is_undefined(source)))
    value_replace(cast, const_intern(m, &(Value){.op = source->op, .type = cast->type}));
  else if (is_missing_cast(m, cast))
    VEC_PUSH(m->scratch, casts, cast);
}

static void remove_unused(Module *m, Function *fn, ValueVec casts, ValueVec *remaining) {
  const bool *is_used = find_used_instructions(m, fn);
  for (uint32_t i = 0; i < casts.count; i++) {
    if (is_used[casts.items[i]->id])
      VEC_PUSH(m->arena, remaining, casts.items[i]);
    else
      value_remove(casts.items[i]);
  }
}

// Returns the missing casts that remain.
static ValueVec push_casts_down(Module *m) {
  ValueVec remaining = {0};
  FOR_DEFINITIONS (fn, m) {
    if (!(fn->ops & (OP_BIT(OP_ADDRSPACECAST) | OP_BIT(OP_ALLOCA)))) continue;
    ArenaMark mark = arena_mark(m->scratch);
    ValueVec casts = {0};
    FOR_BLOCKS (block, fn) {
      FOR_INSTS (inst, block) {
        if (casts.count) bypass_casts(m, inst, &casts);
        if (inst->op == OP_ADDRSPACECAST) visit_cast(m, inst, &casts);
        if (inst->op == OP_ALLOCA && inst->type->address_space != SPACE_FUNCTION)
          redo_in(m, inst, SPACE_FUNCTION, &casts);
      }
      if (!(fn->ops & OP_BIT(OP_ADDRSPACECAST)) && !(fn->traits & TRAIT_LATE_ALLOCA)) break;
    }
    if (casts.count) remove_unused(m, fn, casts, &remaining);
    arena_release(m->scratch, mark);
  }
  return remaining;
}

// Moves the variable behind the pointer to global memory, because constant memory cannot be cast to the generic space.
static void move_out_of_constant_memory(Module *m, Value *pointer) {
  while (pointer->op == OP_GEP || pointer->op == OP_BITCAST) pointer = operand(pointer, 0);
  if (pointer->op == OP_GLOBAL && pointer->type->address_space == SPACE_CONSTANT && pointer->count)
    move_global(m, as_global(pointer), SPACE_GLOBAL);
}

// Does for a constant what bypass_casts does for an instruction.
static Value *with_casts_pushed_down(ConstMap *map, Value *constant) {
  Module *m = map->m;
  if (is_symbol(constant) || !(constant->flags & FLAG_COMPUTED)) return constant;
  Value shape = const_map_operands(map, constant);
  if (is_missing_cast(m, &shape) && shape.slots[0]->op == OP_CONST_NULL) return const_zero(m, shape.type);
  bool bypasses = (shape.op == OP_GEP || shape.op == OP_ADDRSPACECAST) && shape.type->kind == TYPE_POINTER &&
                  is_missing_cast(m, shape.slots[0]);
  if (bypasses) shape.slots[0] = operand(shape.slots[0], 0);
  if (bypasses && shape.op == OP_GEP) shape.type = shape.slots[0]->type;
  Value *result = bypasses && shape.op == OP_ADDRSPACECAST ? shape.slots[0] : const_intern(m, &shape);
  return result->type == constant->type ? result : const_cast(m, OP_ADDRSPACECAST, result, constant->type);
}

// Flattening cannot change the types of inline assembly or of function pointers.
static const Value *find_call_of_fixed_type(Module *m) {
  FOR_DEFINITIONS (fn, m)
    for (Block *block = fn->traits & TRAIT_INDIRECT_CALL ? fn->first : NULL; block; block = block->next)
      FOR_INSTS (inst, block)
        if ((inst->op == OP_CALL && !called_function(inst)) || is_spirv(inst, SpvOpAsmCallINTEL)) return inst;
  return NULL;
}

static bool has_usm_pointers(const Module *m) {
  for (uint32_t i = 0; i < m->types.count; i++)
    if (is_usm_space(m->types.items[i]->address_space)) return true;
  return false;
}

static Value *as_global_memory(Module *m, Value *user, Value *pointer) {
  Builder b = builder_before(m, user);
  Type *lane = type_pointer_to(m, type_scalar(pointer->type)->element, SPACE_GLOBAL);
  return build(&b, OP_ADDRSPACECAST, type_shaped_like(m, lane, pointer->type), VALUES(pointer));
}

// The two spaces of unified shared memory are parts of global memory, but generic casts and atomics name only that.
static void pass_through_global_memory(Module *m, Function *fn) {
  FOR_BODY (inst, fn) {
    bool is_cast = inst->op == OP_ADDRSPACECAST;
    bool is_access = inst->op == OP_EXT_INST || (inst->op == OP_SPIRV && inst->type->kind != TYPE_POINTER);
    for (uint32_t i = 0; (is_cast || is_access) && i < inst->count; i++) {
      uint32_t from = type_scalar(operand(inst, i)->type)->address_space;
      uint32_t to = is_cast ? type_scalar(inst->type)->address_space : SPACE_GENERIC;
      if ((is_usm_space(from) && to == SPACE_GENERIC) || (from == SPACE_GENERIC && is_usm_space(to)))
        set_operand(inst, i, as_global_memory(m, inst, operand(inst, i)));
    }
  }
}

void resolve_address_spaces(Module *m) {
  if (may_use(m->target, CAPABILITY(USMStorageClassesINTEL)) && has_usm_pointers(m))
    FOR_DEFINITIONS (fn, m) pass_through_global_memory(m, fn);
  ValueVec casts = push_casts_down(m);
  FOR_GLOBALS (g, m) {
    ValueVec parts = initializer_parts(m, g);
    for (uint32_t i = 0; i < parts.count; i++)
      if (is_missing_cast(m, parts.items[i])) VEC_PUSH(m->arena, &casts, parts.items[i]);
  }
  if (!casts.count) return;
  bool is_flat = false;
  for (uint32_t i = 0; i < casts.count; i++) {
    Value *source = operand(casts.items[i], 0);
    is_flat |= source->type->address_space == SPACE_FUNCTION || casts.items[i]->type->address_space == SPACE_FUNCTION;
    move_out_of_constant_memory(m, source);
  }
  is_flat &= type_address_int(m, SPACE_FUNCTION) == type_address_int(m, SPACE_GENERIC);
  const Value *obstacle = is_flat ? find_call_of_fixed_type(m) : NULL;
  if (is_flat && !obstacle) flatten_private_space(m);
  ConstMap pushed_down = {m, with_casts_pushed_down};
  FOR_GLOBALS (g, m)
    if (global_initializer(g)) global_set_initializer(m, g, const_map(&pushed_down, global_initializer(g)));
  note_moved_globals(m);
  expand_constant_expressions(m);
  if (push_casts_down(m).count && obstacle)
    fail_on(m, obstacle, "%s cannot be compiled in a module that uses address space 0 for more than private memory",
            obstacle->op == OP_CALL && call_callee(obstacle)->op != OP_INLINE_ASM ? "a call through a function pointer"
                                                                                  : "inline assembly");
}
