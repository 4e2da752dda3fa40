// Gives each pointer a pointee. One forward walk takes the one that its definition suggests. A use that needs another
// gets a cast, which sits right after the definition and serves all such uses. A bad guess costs a cast, nothing more:
//
//   %v = alloca float      ->  %v = alloca float as float*
//   %x = load i32, ptr %v      %cast = bitcast float* %v to i32*
//                              %x = load i32, i32* %cast
#include "opencl/pointees.h"

#include "ir/builder.h"
#include "ir/const_map.h"
#include "ir/typing.h"
#include "spirv/operation.h"

typedef struct Chooser {
  Module *m;
  Function *fn;
  Map casts;          // by value and type, in the current function
  ConstMap constants; // to their typed forms
  bool *is_chosen;    // by block id
} Chooser;

static Type *pointer_like(Module *m, const Value *pointer, Type *pointee) {
  return pointer_with(m, pointers_are_untyped(m->target) ? NULL : pointee, pointer->type->address_space);
}

static Type *canonical(Module *m, Type *type) {
  return type->kind == TYPE_POINTER && type->element == m->i8 ? pointer_with(m, m->i8, type->address_space) : type;
}

static bool is_blank(const Value *v) { return v->op == OP_CONST_NULL || is_undefined(v); }

static Value *retype_constant(Module *m, Value *constant, Type *type) {
  if (constant->type == type || type->kind != TYPE_POINTER) return constant;
  if (is_blank(constant)) return const_intern(m, &(Value){.op = constant->op, .type = type});
  return const_cast(m, OP_BITCAST, constant, type);
}

// Gives a part of a constant composite its type. SPIR-V takes no variable there, only a cast of one. A cast must change
// the type, so a variable that already has the right one is cast to i32* and back.
static Value *type_part_constant(Module *m, Value *part, Type *type) {
  if (m->target && part->op == OP_GLOBAL && part->type == type)
    part = const_cast(m, OP_BITCAST, part, pointer_with(m, m->i32, type->address_space));
  return retype_constant(m, part, type);
}

static Value *typed_form(ConstMap *map, Value *constant) {
  if (!(constant->flags & FLAG_COMPUTED)) return constant;
  Module *m = map->m;
  Value shape = const_map_operands(map, constant);
  for (uint32_t i = 0; i < shape.count; i++) {
    if (shape.op == OP_CONST_AGGREGATE)
      shape.slots[i] = type_part_constant(m, shape.slots[i], type_part(shape.type, i));
    if (shape.op == OP_SELECT || shape.op == OP_ICMP)
      shape.slots[i] = retype_constant(m, shape.slots[i], type_plain(m, shape.slots[i]->type));
  }
  Value *first = shape.slots[0];
  if (shape.type->kind == TYPE_POINTER && first->type->kind == TYPE_POINTER) {
    // A constant has no untyped access chain.
    if (shape.op == OP_GEP) {
      shape.slots[0] = retype_constant(m, first, pointer_with(m, shape.source_type, first->type->address_space));
      shape.type = pointer_with(m, gep_target_type(&shape), first->type->address_space);
    }
    if (shape.op == OP_ADDRSPACECAST) shape.type = pointer_with(m, first->type->element, constant->type->address_space);
    if (shape.op == OP_BITCAST || (shape.op == OP_GEP && shape.count == 1)) return first;
  }
  return const_intern(m, &shape);
}

static uint64_t cast_key(const Value *pointer, const Type *type) {
  return (uint64_t)type->id << 33 | (uint64_t)is_constant(pointer) << 32 | pointer->id;
}

static Value *cast_to(Chooser *c, Value *pointer, Type *type) {
  if (pointer->type == type || type->kind != TYPE_POINTER) return pointer;
  if (is_blank(pointer)) return retype_constant(c->m, pointer, type);
  uint64_t key = cast_key(pointer, type);
  Value *cast = map_get(&c->casts, key);
  if (cast) return cast;
  Builder b = is_instruction(pointer) ? builder_after(c->m, pointer) : builder_at_entry(c->m, c->fn);
  cast = build(&b, OP_BITCAST, type, VALUES(pointer));
  map_put(c->m->scratch, &c->casts, key, cast);
  return cast;
}

OUT_OF_LINE static void cast_operand(Chooser *c, Value *user, uint32_t index, Type *type) {
  Value *cast = cast_to(c, operand(user, index), type);
  if (is_instruction(cast) && !is_instruction(operand(user, index)))
    value_set_position(cast, value_position(user)); // rather than the function's
  set_operand(user, index, cast);
}

static inline void want_type(Chooser *c, Value *user, uint32_t index, Type *type) {
  if (type->kind == TYPE_POINTER && operand(user, index)->type != type) cast_operand(c, user, index, type);
}

static void want_pointee(Chooser *c, Value *user, uint32_t index, Type *pointee) {
  want_type(c, user, index, pointer_like(c->m, operand(user, index), pointee));
}

// The type in which a value is loaded or stored. A pointer takes the type that the address already points to, which
// saves a cast.
static Type *stored_type(Module *m, Type *type, const Value *address) {
  if (type->kind != TYPE_POINTER) return type;
  Type *held = address->type->element;
  return held && held->kind == TYPE_POINTER && held->address_space == type->address_space ? canonical(m, held)
                                                                                          : type_plain(m, type);
}

static void choose_for_access(Chooser *c, Value *inst) {
  Type *type = stored_type(c->m, inst->op == OP_LOAD ? inst->type : operand(inst, 1)->type, operand(inst, 0));
  if (inst->op == OP_CMPXCHG) type = inst->type->members[0];
  if (inst->op == OP_LOAD || inst->op == OP_ATOMIC_RMW) inst->type = type;
  want_pointee(c, inst, 0, type);
  for (uint32_t i = 1; i < inst->count; i++) want_type(c, inst, i, type);
}

// In SPIR-V, vectors of pointers are cast by way of their addresses.
static Value *cast_pointer_vector(Builder *b, Value *pointers, Type *type) {
  Module *m = b->m;
  if (pointers->type == type) return pointers;
  if (!m->target) return build(b, OP_BITCAST, type, VALUES(pointers));
  Type *addresses = type_shaped_like(m, type_address_int(m, type->element->address_space), type);
  return build(b, OP_INTTOPTR, type, VALUES(build(b, OP_PTRTOINT, addresses, VALUES(pointers))));
}

static Type *pointers_like(Module *m, Type *shape, Type *pointee) {
  return type_shaped_like(m, pointer_with(m, pointee, type_scalar(shape)->address_space), shape);
}

// Vectors of pointers hold i8*, but the pointee gives a getelementptr its stride.
static void choose_for_vector_gep(Chooser *c, Value *gep) {
  Module *m = c->m;
  Builder b = builder_before(m, gep);
  Value *base = operand(gep, 0);
  if (base->type->kind == TYPE_POINTER)
    want_pointee(c, gep, 0, gep->source_type);
  else
    set_operand(gep, 0, cast_pointer_vector(&b, base, pointers_like(m, base->type, gep->source_type)));
  Type *type = pointers_like(m, gep->type, gep_target_type(gep));
  if (gep->type == type) return;
  Value *typed = inst_clone(m, c->fn, gep);
  typed->type = type;
  inst_insert(b.block, b.before, typed);
  value_replace(gep, cast_pointer_vector(&b, typed, gep->type));
}

// A function that is called through a cast may have another type than the call.
static void choose_for_call(Chooser *c, Value *call) {
  const Function *callee = called_function(call);
  if (callee)
    call->source_type = callee->type;
  else if (call_callee(call)->op != OP_INLINE_ASM)
    want_type(c, call, call->count - 1,
              type_pointer_to(c->m, call->source_type, call_callee(call)->type->address_space));
  call->type = canonical(c->m, call->source_type->element);
  for (uint32_t i = 0; i < call->source_type->member_count; i++) {
    Type *type = call->source_type->members[i];
    want_type(c, call, i, canonical(c->m, type));
    if (type->kind != TYPE_VECTOR || type->element->kind != TYPE_POINTER) continue;
    Builder b = builder_before(c->m, call);
    set_operand(call, i, cast_pointer_vector(&b, operand(call, i), type));
  }
}

static Type *first_chosen_input(const Chooser *c, const Value *phi) {
  for (uint32_t i = 0; i < phi_count(phi); i++) {
    const Value *input = phi_value(phi, i);
    if (!is_blank(input) && (!is_instruction(input) || c->is_chosen[input->block->value.id])) return input->type;
  }
  return phi->type;
}

static void choose_for_cast(Chooser *c, Value *cast) {
  Value *source = operand(cast, 0);
  if (cast->type->kind != TYPE_POINTER || source->type->kind != TYPE_POINTER) return;
  if (cast->op == OP_ADDRSPACECAST) {
    cast->type = pointer_with(c->m, source->type->element, cast->type->address_space);
  } else if (map_get(&c->casts, cast_key(source, cast->type)) != cast && source->op != OP_FUNCTION) {
    value_replace(cast, cast->type->element ? cast_to(c, source, canonical(c->m, cast->type)) : source);
  }
}

// With untyped pointers, makes i8* of the opaque operands and result of a SPIR-V instruction that gives a pointer. It
// may need their pointees to match, and it was built as if an opaque pointer were an i8*.
static void choose_for_spirv(Chooser *c, Value *inst) {
  if (inst->op == OP_SPIRV && typed_access_chain(inst->spirv.opcode) != inst->spirv.opcode) return;
  if (!inst->type->element) inst->type = pointer_with(c->m, c->m->i8, inst->type->address_space);
  for (uint32_t i = 0; i < inst->count; i++) {
    const Type *type = operand(inst, i)->type;
    if (type->kind == TYPE_POINTER && !type->element)
      want_type(c, inst, i, pointer_with(c->m, c->m->i8, type->address_space));
  }
}

// Gives a lifetime mark the typed pointer that it needs. If there is no pointee to take, the mark goes: it is only a
// hint.
static void type_lifetime(Chooser *c, Value *inst) {
  const Value *pointer = operand(inst, 0);
  if (pointer->op == OP_ALLOCA)
    want_type(c, inst, 0, pointer_with(c->m, pointer->source_type, SPACE_FUNCTION));
  else if (!pointer->type->element)
    value_remove(inst);
}

static Type *inserted_type(const Value *insert) {
  Type *type = insert->type;
  if (insert->op == OP_INSERT_ELEMENT) return type->element;
  for (uint32_t i = 2; i < insert->count; i++) type = type_part(type, operand(insert, i)->bits);
  return type;
}

static void choose_for_instruction(Chooser *c, Value *inst) {
  Module *m = c->m;
  bool gives_pointer = inst->type->kind == TYPE_POINTER;
  switch (inst->op) {
  case OP_ALLOCA: inst->type = pointer_like(m, inst, inst->source_type); break;
  case OP_GEP:
    if (inst->count == 1) {
      value_replace(inst, operand(inst, 0));
    } else if (gives_pointer) {
      // An untyped chain cannot step over pointers.
      if (inst->source_type->kind == TYPE_POINTER && pointers_are_untyped(m->target))
        inst->source_type = type_address_int(m, inst->source_type->address_space);
      want_pointee(c, inst, 0, inst->source_type);
      inst->type = pointer_like(m, inst, gep_target_type(inst));
    } else if (!pointers_are_untyped(m->target)) {
      choose_for_vector_gep(c, inst);
    }
    break;
  case OP_LOAD:
  case OP_STORE:
  case OP_ATOMIC_RMW:
  case OP_CMPXCHG: choose_for_access(c, inst); break;
  case OP_BITCAST:
  case OP_ADDRSPACECAST: choose_for_cast(c, inst); break;
  case OP_PHI:
    if (gives_pointer) inst->type = first_chosen_input(c, inst);
    break;
  case OP_SELECT:
    if (!gives_pointer) break;
    inst->type = operand(inst, is_blank(operand(inst, 1)) ? 2 : 1)->type;
    want_type(c, inst, 1, inst->type);
    want_type(c, inst, 2, inst->type);
    break;
  case OP_ICMP: want_type(c, inst, 1, operand(inst, 0)->type); break;
  case OP_INSERT_ELEMENT:
  case OP_INSERT_VALUE: want_type(c, inst, 1, inserted_type(inst)); break;
  case OP_CALL: choose_for_call(c, inst); break;
  case OP_RET:
    if (inst->count) want_type(c, inst, 0, c->fn->type->element);
    break;
  default:
    if (gives_pointer) inst->type = canonical(m, inst->type);
    if (inst->op != OP_SPIRV || !pointers_are_untyped(m->target)) break;
    if (gives_pointer) choose_for_spirv(c, inst);
    if (is_spirv(inst, SpvOpLifetimeStart) || is_spirv(inst, SpvOpLifetimeStop)) type_lifetime(c, inst);
  }
}

static void choose_for_body(Chooser *c, Function *fn) {
  Module *m = c->m;
  ArenaMark mark = arena_mark(m->scratch);
  c->fn = fn;
  c->casts = (Map){0};
  c->is_chosen = ARENA_ARRAY(m->scratch, bool, fn->block_count);
  ValueVec phis = {0};
  // Any other instruction matters only if its result holds a pointer.
  uint64_t may_take_pointers = ops_in(OPS_ACCESS) | OP_BIT(OP_ICMP) | OP_BIT(OP_CALL) | OP_BIT(OP_RET) |
                               (pointers_are_untyped(m->target) ? OP_BIT(OP_SPIRV) : 0);
  bool has_constants = (fn->traits & TRAIT_CONSTANT_EXPRESSION) != 0;
  FOR_BLOCKS (block, fn) {
    FOR_INSTS (inst, block) {
      for (uint32_t i = 0; has_constants && i < inst->count; i++)
        set_operand(inst, i, const_map(&c->constants, operand(inst, i)));
      if (!((inst->type->traits & TRAIT_POINTER) | (OP_BIT(inst->op) & may_take_pointers))) continue;
      choose_for_instruction(c, inst);
      if (inst->op == OP_PHI && inst->type->kind == TYPE_POINTER) VEC_PUSH(m->scratch, &phis, inst);
    }
    c->is_chosen[block->value.id] = true;
  }
  for (uint32_t i = 0; i < phis.count; i++)
    for (uint32_t slot = 0; slot < phis.items[i]->count; slot += 2)
      want_type(c, phis.items[i], slot, phis.items[i]->type);
  arena_release(m->scratch, mark);
}

void choose_pointees(Module *m) {
  Chooser c = {.m = m, .constants = {m, typed_form, .arena = m->arena}};
  FOR_GLOBALS (g, m) g->value.type = pointer_like(m, &g->value, g->value_type);
  FOR_FUNCTIONS (fn, m) choose_signature(m, fn);
  FOR_GLOBALS (g, m) {
    Type *type = g->value.op == OP_GLOBAL ? g->value_type : g->value.type;
    if (global_initializer(g))
      global_set_initializer(m, g, retype_constant(m, const_map(&c.constants, global_initializer(g)), type));
  }
  FOR_DEFINITIONS (fn, m)
    if (fn->traits & TRAIT_POINTER) choose_for_body(&c, fn);
}
