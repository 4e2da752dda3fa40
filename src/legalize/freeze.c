// Removes each freeze, which core SPIR-V lacks. A driver may give an undefined value differently to each use, so all
// that a freeze depends on is first made defined: through arithmetic, calls, parameters and memory.
//
//   freeze (add nsw %x, undef)  ->  add %x, 0
#include "base/bits.h"
#include "ir/const_map.h"
#include "legalize/expand.h"

#include <math.h>

typedef struct Freezer {
  Module *m;
  Map seen; // instructions and arguments, by local_key
  ValueVec work;
  ConstMap constants;

  // Each is a map to ValueVecs, which `index_module` fills when one is first needed.
  Map indexed; // the functions whose instructions are in the lists
  bool has_indexed_callers;
  Map calls;   // by the callee's id
  Map returns; // by the function's id
  Map stores;  // by the place_key of their address
} Freezer;

static uint64_t local_key(const Function *fn, const Value *v) { return (uint64_t)fn->value.id << 32 | v->id; }

// Equal for the accesses of one function to one variable or buffer, between which a driver may forward a value.
static uint64_t place_key(const Value *access) {
  const Value *root = pointer_root(operand(access, 0));
  return local_key(access->block->function, root) << 1 | is_constant(root);
}

static void add_to_list(Freezer *f, Map *lists, uint64_t key, Value *inst) {
  ValueVec *list = map_get(lists, key);
  if (!list) map_put(f->m->scratch, lists, key, list = ARENA_NEW(f->m->scratch, ValueVec));
  VEC_PUSH(f->m->scratch, list, inst);
}

static void index_function(Freezer *f, const Function *fn) {
  if (!map_add_key(f->m->scratch, &f->indexed, fn->value.id)) return;
  FOR_BODY (inst, fn) {
    if (inst->op == OP_STORE) add_to_list(f, &f->stores, place_key(inst), inst);
    if (inst->op == OP_RET && inst->count) add_to_list(f, &f->returns, fn->value.id, inst);
    if (called_function(inst)) add_to_list(f, &f->calls, call_callee(inst)->id, inst);
  }
}

// The list must be of instructions in `home`, or of calls anywhere if that is NULL.
static ValueVec *find_list(Freezer *f, const Map *lists, uint64_t key, const Function *home) {
  if (home) {
    index_function(f, home);
  } else if (!f->has_indexed_callers) {
    FOR_DEFINITIONS (fn, f->m)
      if (fn->ops & OP_BIT(OP_CALL)) index_function(f, fn);
    f->has_indexed_callers = true;
  }
  return map_get(lists, key);
}

static Value *defined_constant(ConstMap *map, Value *constant) {
  if (is_undefined(constant))
    return constant->type->traits & TRAIT_HANDLE ? constant : const_zero(map->m, constant->type);
  if (constant->op != OP_CONST_AGGREGATE) return constant;
  return const_aggregate(map->m, constant->type, const_map_operands(map, constant).slots, constant->count);
}

static void define_operand(Freezer *f, Value *user, uint32_t index) {
  Value *input = operand(user, index);
  if (is_constant(input)) set_operand(user, index, const_map(&f->constants, input));
  if (!is_local(input) || map_get(&f->seen, local_key(user->block->function, input))) return;
  map_put(f->m->scratch, &f->seen, local_key(user->block->function, input), input);
  VEC_PUSH(f->m->scratch, &f->work, input);
}

// Empties the list, so that it is walked once.
static void define_operand_of_all(Freezer *f, ValueVec *users, uint32_t index) {
  while (users && users->count) define_operand(f, VEC_POP(users), index);
}

// Brings a shift's amount or a lane's index below its bound.
static void bound_operand(Module *m, Value *inst, uint32_t index, uint32_t bound) {
  Value *value = operand(inst, index);
  uint64_t constant = 0;
  if ((const_as_int(value, &constant) && constant < bound) || low_bits_mask(scalar_bits(value->type)) < bound) return;
  Builder b = builder_before(m, inst);
  Value *in_range = build_compare_int(&b, ICMP_ULT, value, bound);
  set_operand(inst, index, build_select(&b, in_range, value, zero_like(&b, value)));
}

// Converts the least integer in place of a float that is out of range. That is also right for one just below it.
static void bound_conversion(Module *m, Value *inst) {
  Value *x = operand(inst, 0);
  bool is_signed = inst->op == OP_FPTOSI;
  double limit = 1;
  for (uint32_t i = is_signed; i < scalar_bits(inst->type); i++) limit *= 2;
  Builder b = builder_before(m, inst);
  b.fast_math = 0;
  Value *least = const_float(m, x->type, is_signed ? -limit : 0);
  bool has_limit = least != const_float(m, x->type, -HUGE_VAL); // a half has no -2^31
  Value *is_below_limit = build_compare(&b, FCMP_OLT, x, const_float(m, x->type, limit));
  Value *in_range = bit_and(&b, is_below_limit, build_compare(&b, FCMP_OGT, x, least));
  set_operand(inst, 0, build_select(&b, in_range, x, has_limit ? least : zero_like(&b, x)));
}

// Private and local memory may be uninitialised, and a driver must assume nothing about a volatile load. Other memory
// holds an undefined value only if one was stored.
static void define_load(Freezer *f, Value *load) {
  uint32_t space = type_scalar(pointer_root(operand(load, 0))->type)->address_space;
  if (space == SPACE_FUNCTION || space == SPACE_WORKGROUP) load->flags |= FLAG_VOLATILE;
  if (space != SPACE_CONSTANT)
    define_operand_of_all(f, find_list(f, &f->stores, place_key(load), load->block->function), 1);
}

static void define_argument(Freezer *f, const Argument *argument) {
  if (argument->function->entry_point) return;
  const ValueVec *calls = find_list(f, &f->calls, argument->function->value.id, NULL);
  for (uint32_t i = 0; calls && i < calls->count; i++)
    if (calls->items[i]->op == OP_CALL && argument->index < call_argument_count(calls->items[i]))
      define_operand(f, calls->items[i], argument->index);
}

static void define_instruction(Freezer *f, Value *inst) {
  inst->flags &= ~(FLAG_NUW | FLAG_NSW | FLAG_EXACT | FLAG_INBOUNDS | FLAG_NNAN | FLAG_NINF);
  if (inst->op == OP_LOAD) {
    define_load(f, inst);
    return;
  }
  if (inst->op == OP_CALL && !intrinsic_is_lanewise(intrinsic_of(inst))) {
    if (called_function(inst))
      define_operand_of_all(f, find_list(f, &f->returns, call_callee(inst)->id, called_function(inst)), 0);
    return;
  }
  for (uint32_t i = 0; i < inst->count; i++) define_operand(f, inst, i);
  if (op_in(inst->op, OPS_SHIFT)) bound_operand(f->m, inst, 1, scalar_bits(inst->type));
  if (inst->op == OP_EXTRACT_ELEMENT || inst->op == OP_INSERT_ELEMENT)
    bound_operand(f->m, inst, inst->count - 1, type_lanes(operand(inst, 0)->type));
  if (inst->op == OP_FPTOSI || inst->op == OP_FPTOUI) bound_conversion(f->m, inst);
}

void remove_freezes(Module *m) {
  ArenaMark mark = arena_mark(m->scratch);
  Freezer f = {.m = m, .constants = {m, defined_constant}};
  FOR_DEFINITIONS (fn, m) {
    if (!(fn->ops & OP_BIT(OP_FREEZE))) continue;
    FOR_BODY (inst, fn) {
      if (inst->op != OP_FREEZE) continue;
      define_operand(&f, inst, 0);
      value_replace(inst, operand(inst, 0));
    }
    fn->ops &= ~OP_BIT(OP_FREEZE);
  }
  while (f.work.count) {
    Value *v = VEC_POP(&f.work);
    if (v->op == OP_ARGUMENT)
      define_argument(&f, v->argument);
    else if (v->op != OP_REPLACED)
      define_instruction(&f, v);
  }
  arena_release(m->scratch, mark);
}
