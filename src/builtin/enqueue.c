// Enqueuing kernels from the device, and the blocks that it takes.
//
// The specification passes the range and the local sizes by value. Every producer and every driver passes pointers,
// so lowering does too, and raising takes either.
#include "builtin/family.h"

#include "base/bits.h"
#include "base/limits.h"

// Clang calls a block's function directly, but also puts its address in the block, which SPIR-V cannot.
static bool is_block_invoker(Value *v) {
  v = strip_pointer_casts(v);
  Str name = v->op == OP_FUNCTION ? value_name(v) : STR("");
  return str_contains(name, "_block_invoke") && !str_ends_with(name, "_kernel");
}

static void forget_invoker_in_global(Module *m, Global *g) {
  Value *literal = global_initializer(g);
  if (!literal || literal->op != OP_CONST_AGGREGATE || literal->type->kind != TYPE_STRUCT) return;
  Value **parts = arena_copy(m->scratch, operands(literal), literal->count * sizeof(Value *));
  for (uint32_t i = 0; i < literal->count; i++)
    if (is_block_invoker(parts[i])) parts[i] = const_zero(m, parts[i]->type);
  global_set_initializer(m, g, const_aggregate(m, literal->type, parts, literal->count));
}

void forget_block_invokers(Module *m) {
  bool has_blocks = false;
  FOR_DEFINITIONS (fn, m) has_blocks = has_blocks || (linkage_is_local(fn->linkage) && is_block_invoker(&fn->value));
  if (!has_blocks) return;
  FOR_GLOBALS (g, m) forget_invoker_in_global(m, g);
  FOR_DEFINITIONS (fn, m)
    FOR_BODY (inst, fn) {
      if (inst->op == OP_STORE && is_block_invoker(operand(inst, 1)))
        set_operand(inst, 1, const_zero(m, operand(inst, 1)->type));
    }
}

static Type *range_part_type(Module *m, const Row *row) {
  return row->detail == 1 ? size_type(m) : type_array(m, size_type(m), row->detail);
}

// C takes (global), (global, local) or (offset, global, local); SPIR-V takes (global, local, offset).
Value *lower_ndrange(Call *c) {
  Type *in_memory = struct_result_type(c), *range = in_memory ? in_memory : c->type;
  Type *part = range_part_type(c->m, c->builtin->row);
  uint32_t first = in_memory != NULL, count = c->count - first;
  require_signature(c, range->kind == TYPE_STRUCT && count >= 1 && count <= 3);
  Value *zero = const_zero(c->m, part), *values[3] = {zero, zero, zero};
  for (uint32_t i = 0; i < count; i++) {
    values[count == 3 ? (i + 2) % 3 : i] = part->kind == TYPE_INT
                                               ? integer_argument(c, first + i, part)
                                               : build_load(&c->b, part, pointer_argument(c, first + i, part), 0);
  }
  Value *result = build_operation(c, SpvOpBuildNDRange, range, values, 3);
  return in_memory ? build_store(&c->b, c->arguments[0], result, 0) : result;
}

Value *raise_ndrange(Raising *r, const Row *row) {
  const Type *type = r->operands[0]->type;
  if (type->kind == TYPE_INT ? row->detail != 1 : type->kind != TYPE_ARRAY || type->length != row->detail) return NULL;
  for (uint32_t i = 0; i < 3; i++) {
    Value *part = r->operands[(i + 2) % 3];
    if (type->kind == TYPE_INT)
      pass(r, part, true);
    else
      pass_pointer(r, build_private_copy(&r->b, part), type->element, true, QUALIFIER_CONST);
  }
  return call_builtin(r, str_of(row->name), r->type);
}

// Makes casts of a function constant, so that none is left to take its address once the call has gone.
static void fold_function_casts(Module *m, Value *pointer, Value *function) {
  while (is_instruction(pointer)) {
    Value *source = operand(pointer, 0);
    value_replace(pointer, pointer->type == function->type ? function
                                                           : const_cast(m, OP_ADDRSPACECAST, function, pointer->type));
    pointer = source;
  }
}

// The operands for a block: its kernel, its address, its size and its alignment. A block starts with the last two.
static void push_block(Call *c, ValueVec *values, uint32_t index) {
  Module *m = c->m;
  require_signature(c, index + 2 <= c->count);
  Value *kernel = strip_pointer_casts(c->arguments[index]), *block = c->arguments[index + 1];
  if (kernel->op != OP_FUNCTION) fail_on(m, c->inst, "the block's function must be known when compiling");
  fold_function_casts(m, c->arguments[index], kernel);
  VEC_PUSH(m->scratch, values, kernel);
  VEC_PUSH(m->scratch, values, pointer_argument(c, index + 1, m->i8));
  const Value *origin = strip_pointer_casts(block);
  Type *type = origin->op == OP_ALLOCA   ? origin->source_type
               : origin->op == OP_GLOBAL ? as_global(origin)->value_type
                                         : NULL;
  for (uint32_t field = 0; field < 2; field++) {
    uint64_t known = !type ? 0 : field ? max_u64(value_alignment(origin), type_alignment(m, type)) : type_size(m, type);
    Value *value = type ? const_i32(m, (uint32_t)known)
                        : build_load(&c->b, m->i32, build_gep(&c->b, m->i32, block, VALUES(const_i32(m, field))), 0);
    VEC_PUSH(m->scratch, values, value);
  }
}

static void push_local_sizes(Call *c, ValueVec *values, uint32_t index) {
  Module *m = c->m;
  uint64_t count = 0;
  require_signature(c, c->count == index + 2 && const_as_int(c->arguments[index], &count) &&
                           count < LIMIT_INSTRUCTION_WORDS && c->arguments[index + 1]->type->kind == TYPE_POINTER);
  Type *sizes = type_array(m, size_type(m), count);
  for (uint32_t i = 0; i < count; i++) {
    Value *size = build(&c->b, OP_GEP, c->arguments[index + 1]->type,
                        VALUES(c->arguments[index + 1], const_i32(m, 0), const_i32(m, i)));
    size->source_type = sizes;
    VEC_PUSH(m->scratch, values, size);
  }
}

enum { ENQUEUE_EVENT_COUNT = 3, ENQUEUE_RESULT_EVENT = 5, ENQUEUE_KERNEL = 6, BLOCK_OPERANDS = 4 };

Value *lower_kernel_call(Call *c) {
  Module *m = c->m;
  const Signature *s = &c->builtin->row->signature;
  uint32_t opcode = row_operation(c->builtin->row);
  require_signature(c, c->type == m->i32);
  ValueVec values = {0};
  VEC_RESERVE(m->scratch, &values, MAX_RULES);
  uint32_t next = values.count = lower_pattern_operands(c, s, m->i32, values.items);
  if (opcode == SpvOpEnqueueKernel && next < ENQUEUE_KERNEL) {
    Value *no_events = const_zero(m, type_pointer_to(m, rule_type(m, DEVICE_EVENT, &(Generics){0}), SPACE_GENERIC));
    values.items[values.count++] = const_i32(m, 0);
    values.items[values.count++] = no_events;
    values.items[values.count++] = no_events;
  }
  push_block(c, &values, next);
  if (c->count > next + 2) {
    require_signature(c, opcode == SpvOpEnqueueKernel);
    push_local_sizes(c, &values, next + 2);
  }
  return build_operation(c, opcode, c->type, values.items, values.count);
}

static void pass_local_sizes(Raising *r, uint32_t first) {
  Module *m = r->m;
  Builder *b = &r->b;
  Value *sizes = build_alloca(b, type_array(m, size_type(m), r->count - first));
  for (uint32_t i = first; i < r->count; i++) {
    Value *size = r->operands[i];
    if (size->type->kind == TYPE_POINTER) size = build_load(b, size_type(m), size, 0);
    build_store(b, build_gep(b, size_type(m), sizes, VALUES(const_i32(m, i - first))),
                build_int_resize(b, size, size_type(m), false), 0);
  }
  pass(r, const_i32(m, r->count - first), true);
  pass_pointer(r, sizes, size_type(m), true, 0);
}

static void pass_generic(Raising *r, Value *pointer) {
  if (pointer->type->address_space != SPACE_GENERIC)
    pointer = build_cast(&r->b, OP_ADDRSPACECAST, pointer, type_pointer(r->m, SPACE_GENERIC));
  pass_pointer(r, pointer, r->m->void_type, false, 0);
}

Value *raise_kernel_call(Raising *r, const Row *row) {
  const Signature *s = &row->signature;
  uint32_t kernel = r->operation == SpvOpEnqueueKernel ? ENQUEUE_KERNEL : operand_rule_count(s);
  bool has_sizes = r->count > kernel + BLOCK_OPERANDS;
  if (r->operation == SpvOpEnqueueKernel) {
    bool has_events = !operand_is(r, ENQUEUE_EVENT_COUNT, 0) ||
                      !const_is_zero(strip_pointer_casts(r->operands[ENQUEUE_RESULT_EVENT]));
    if (has_events != (operand_rule_count(s) == ENQUEUE_KERNEL) ||
        has_sizes != str_ends_with(str_of(row->name), "varargs"))
      return NULL;
  }
  Value *function = strip_pointer_casts(r->operands[kernel]);
  if (!pattern_operands_fit(r, s, r->m->i32) || function->op != OP_FUNCTION ||
      r->operands[kernel + 1]->type->kind != TYPE_POINTER)
    return NULL;
  for (uint32_t i = kernel + BLOCK_OPERANDS; i < r->count; i++)
    if (r->operands[i]->type->kind != TYPE_POINTER && r->operands[i]->type->kind != TYPE_INT) return NULL;
  as_function(function)->convention = CONVENTION_SPIR_KERNEL;
  pass_pattern_operands(r, s, r->m->i32, false);
  pass_generic(r, function);
  pass_generic(r, r->operands[kernel + 1]);
  if (has_sizes) pass_local_sizes(r, kernel + BLOCK_OPERANDS);
  return call_builtin(r, str_of(row->name), r->type);
}
