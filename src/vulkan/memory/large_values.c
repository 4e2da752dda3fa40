// Between types that differ, a value is loaded and stored scalar by scalar. So a large one that is only stored, or has
// parts taken from it, stays in a variable, and loops move it.
//
//   %v = load [9000 x i32], ptr %from   ->   memcpy(%copy, %from, 36000)
//   %e = extractvalue %v, 7                  %e = load i32, ptr (%copy + 28)
//   store [9000 x i32] %v, ptr %to           memcpy(%to, %copy, 36000)
#include "vulkan/memory/model.h"

#include "ir/rewrite.h"

enum { MOST_SMALL_BYTES = 4096 };

static bool is_large(Module *m, Type *type) {
  return type_is_aggregate(type) && !(type->traits & (TRAIT_HANDLE | TRAIT_UNSIZED)) &&
         type_size(m, type) > MOST_SMALL_BYTES && type_size(m, type) <= INT32_MAX;
}

static bool is_large_access(Module *m, const Value *inst) {
  return (inst->op == OP_LOAD && is_large(m, inst->type)) ||
         (inst->op == OP_STORE && is_large(m, operand(inst, 1)->type));
}

// A part that is large itself is then loaded whole.
static void load_part(Module *m, Value *extract, Value *variable) {
  Type *type = variable->source_type;
  uint64_t offset = 0;
  for (uint32_t i = 1; i < extract->count; i++) {
    offset += type_part_offset(m, type, operand(extract, i)->bits);
    type = type_part(type, operand(extract, i)->bits);
  }
  Builder b = builder_before(m, extract);
  uint64_t alignment = alignment_at(value_alignment(variable), offset);
  value_replace(extract, build_load(&b, type, build_offset(&b, variable, offset), alignment));
}

// Adds a variable for each of the loads that need not be a value, by its id.
static void add_variables(Module *m, Function *fn, const ValueVec *accesses, Map *variables) {
  bool *is_needed_whole = ARENA_ARRAY(m->scratch, bool, fn->value_count);
  FOR_BODY (inst, fn)
    for (uint32_t i = 0; inst->op != OP_STORE && inst->op != OP_EXTRACT_VALUE && i < inst->count; i++)
      if (operand(inst, i)->op == OP_LOAD) is_needed_whole[operand(inst, i)->id] = true;
  for (uint32_t i = 0; i < accesses->count; i++) {
    Value *load = accesses->items[i];
    Builder b = builder_before(m, load);
    if (load->op == OP_LOAD && !is_needed_whole[load->id])
      map_put(m->scratch, variables, load->id, build_alloca(&b, load->type));
  }
}

static Value *variable_of(const Map *variables, const Value *v) {
  return v->op == OP_LOAD ? map_get(variables, v->id) : NULL;
}

static Value *constant_variable(Module *m, Value *constant) {
  Global *g = global_new(m, STR("constant"), constant->type, SPACE_PRIVATE);
  g->linkage = LINKAGE_INTERNAL;
  g->is_constant = true;
  global_set_initializer(m, g, constant);
  value_set_alignment(&g->value, type_alignment(m, constant->type));
  return &g->value;
}

static void move_large_values(Memory *memory, Function *fn) {
  Module *m = memory->m;
  ValueVec accesses = {0}, moved = {0};
  FOR_BODY (inst, fn)
    if (is_large_access(m, inst)) VEC_PUSH(m->scratch, &accesses, inst);
  if (!accesses.count) return;
  Map variables = {0};
  add_variables(m, fn, &accesses, &variables);
  FOR_BODY (inst, fn) {
    Value *variable = inst->op == OP_EXTRACT_VALUE ? variable_of(&variables, operand(inst, 0)) : NULL;
    if (variable) load_part(m, inst, variable);
  }
  // Backwards, so that splitting a block moves each instruction once.
  for (uint32_t i = accesses.count; i-- > 0;) {
    Value *access = accesses.items[i], *value = access->op == OP_LOAD ? access : operand(access, 1);
    bool is_table = value->op == OP_CONST_AGGREGATE && !const_is_zero(value);
    Value *variable = is_table ? constant_variable(m, value) : variable_of(&variables, value);
    if (!variable && !const_is_zero(value)) continue;
    copy_for_access(memory, access, variable);
    VEC_PUSH(m->scratch, &moved, access);
  }
  for (uint32_t i = 0; i < moved.count; i++) value_remove(moved.items[i]);
}

void keep_large_values_in_memory(Memory *memory) {
  FOR_DEFINITIONS (fn, memory->m)
    if (fn->traits & TRAIT_AGGREGATE) move_large_values(memory, fn);
}
