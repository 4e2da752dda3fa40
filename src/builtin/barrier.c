// Barriers and fences, and the scopes and memory orders that atomics share with them. Any of these may be a variable,
// so they are translated by arithmetic, which folds for constants.
#include "builtin/family.h"

enum { LOCAL_FENCE = 1, GLOBAL_FENCE = 2, IMAGE_FENCE = 4 };
enum { BOTH_MEMORIES = SpvMemorySemanticsWorkgroupMemoryMask | SpvMemorySemanticsCrossWorkgroupMemoryMask };

#define NIBBLE(index, value) ((uint32_t)(value) << 4 * (index))

static Value *look_up_nibble(Builder *b, uint32_t table, Value *index) {
  if (index->op == OP_CONST_INT) return const_i32(b->m, table >> 4 * (index->bits & 7) & 15);
  Value *shift = build_binary_int(b, OP_SHL, build_binary_int(b, OP_AND, index, 7), 2);
  return build_binary_int(b, OP_AND, build_binary(b, OP_LSHR, const_i32(b->m, table), shift), 15);
}

Value *build_spirv_scope(Builder *b, Value *memory_scope) {
  return look_up_nibble(b,
                        NIBBLE(MEMORY_WORK_ITEM, SpvScopeInvocation) | NIBBLE(MEMORY_WORK_GROUP, SpvScopeWorkgroup) |
                            NIBBLE(MEMORY_DEVICE, SpvScopeDevice) | NIBBLE(MEMORY_ALL_DEVICES, SpvScopeCrossDevice) |
                            NIBBLE(MEMORY_SUB_GROUP, SpvScopeSubgroup),
                        memory_scope);
}

static Value *build_memory_scope(Builder *b, Value *scope) {
  return look_up_nibble(b,
                        NIBBLE(SpvScopeInvocation, MEMORY_WORK_ITEM) | NIBBLE(SpvScopeWorkgroup, MEMORY_WORK_GROUP) |
                            NIBBLE(SpvScopeDevice, MEMORY_DEVICE) | NIBBLE(SpvScopeCrossDevice, MEMORY_ALL_DEVICES) |
                            NIBBLE(SpvScopeSubgroup, MEMORY_SUB_GROUP) | NIBBLE(SpvScopeQueueFamily, MEMORY_DEVICE),
                        build_int_resize(b, scope, b->m->i32, false));
}

// The masks of the four orders are 2, 4, 8 and 16, so their halves fit in nibbles.
Value *build_spirv_order(Builder *b, Value *memory_order) {
  uint32_t halves = NIBBLE(MEMORY_ACQUIRE, SpvMemorySemanticsAcquireMask / 2) |
                    NIBBLE(MEMORY_RELEASE, SpvMemorySemanticsReleaseMask / 2) |
                    NIBBLE(MEMORY_ACQ_REL, SpvMemorySemanticsAcquireReleaseMask / 2) |
                    NIBBLE(MEMORY_SEQ_CST, SpvMemorySemanticsSequentiallyConsistentMask / 2);
  return build_binary_int(b, OP_SHL, look_up_nibble(b, halves, memory_order), 1);
}

static Value *build_memory_order(Builder *b, Value *semantics) {
  // By the bits for acquire, release and both.
  uint32_t orders = NIBBLE(1, MEMORY_ACQUIRE) | NIBBLE(2, MEMORY_RELEASE);
  for (uint32_t bits = 3; bits < 8; bits++) orders |= NIBBLE(bits, MEMORY_ACQ_REL);
  semantics = build_int_resize(b, semantics, b->m->i32, false);
  Value *sequential = build_binary_int(b, OP_AND, semantics, SpvMemorySemanticsSequentiallyConsistentMask);
  return build_select(b, build_compare_int(b, ICMP_NE, sequential, 0), const_i32(b->m, MEMORY_SEQ_CST),
                      look_up_nibble(b, orders, build_binary_int(b, OP_LSHR, semantics, 1)));
}

void pass_memory_scope(Raising *r, Value *scope) {
  pass_as(r, build_memory_scope(&r->b, scope), c_named(r->m, STR("memory_scope")));
}

void pass_memory_order(Raising *r, Value *semantics) {
  pass_as(r, build_memory_order(&r->b, semantics), c_named(r->m, STR("memory_order")));
}

bool scope_is_within(const Value *scope, SpvScope widest) {
  uint64_t number = 0;
  if (!const_as_int(scope, &number)) return false;
  if (number == SpvScopeQueueFamily) number = SpvScopeDevice;
  return number >= widest && number <= SpvScopeInvocation; // narrower scopes have higher numbers
}

// mem_fence reaches only the work-group. Beyond that LLVM's own fence serves, with no syncscope: back ends do not
// share their names for scopes, and x86 emits nothing for one that it does not know.
void build_old_fence(Raising *r, const Value *scope, Ordering ordering) {
  if (ordering == ORDER_MONOTONIC) return;
  if (!scope_is_within(scope, SpvScopeWorkgroup)) {
    build(&r->b, OP_FENCE, r->m->void_type, NO_VALUES)->atomic = (Atomic){.ordering = (uint8_t)ordering};
    return;
  }
  Raising fence = {r->m, r->b};
  pass(&fence, const_i32(r->m, LOCAL_FENCE | GLOBAL_FENCE), true);
  call_builtin(&fence, STR("mem_fence"), r->m->void_type);
}

// The local and global flags move up by 8 bits to WorkgroupMemory and CrossWorkgroupMemory, and the image flag by 9.
static Value *build_spirv_fences(Builder *b, Value *flags) {
  Value *buffers = build_binary_int(b, OP_SHL, build_binary_int(b, OP_AND, flags, LOCAL_FENCE | GLOBAL_FENCE), 8);
  return build_binary(b, OP_OR, buffers,
                      build_binary_int(b, OP_SHL, build_binary_int(b, OP_AND, flags, IMAGE_FENCE), 9));
}

static void pass_fence_flags(Raising *r, Value *semantics) {
  Builder *b = &r->b;
  semantics = build_int_resize(b, semantics, r->m->i32, false);
  Value *buffers = build_binary_int(b, OP_AND, build_binary_int(b, OP_LSHR, semantics, 8), LOCAL_FENCE | GLOBAL_FENCE);
  Value *images = build_binary_int(b, OP_AND, build_binary_int(b, OP_LSHR, semantics, 9), IMAGE_FENCE);
  pass(r, build_binary(b, OP_OR, buffers, images), true);
}

static bool operands_are_integers(const Raising *r) {
  for (uint32_t i = 0; i < r->count; i++)
    if (r->operands[i]->type->kind != TYPE_INT) return false;
  return r->type->kind == TYPE_VOID;
}

static SpvScope execution_scope(const Row *row) { return (SpvScope)implied_number(operand_rules(&row->signature)[0]); }

Value *lower_barrier(Call *c) {
  Module *m = c->m;
  Builder *b = &c->b;
  const Row *row = c->builtin->row;
  require_signature(c, c->count <= 2 && c->type->kind == TYPE_VOID);
  Value *execution = const_i32(m, execution_scope(row));
  Value *flags = integer_argument(c, 0, m->i32);
  Value *scope = c->count == 2 ? build_spirv_scope(b, integer_argument(c, 1, m->i32)) : execution;
  Value *order = build_spirv_order(b, const_i32(m, row->detail));
  // With no memory to order, a barrier is relaxed.
  if (const_is_zero(flags)) order = flags;
  Value *semantics = build_binary(b, OP_OR, build_spirv_fences(b, flags), order);
  return build_operation(c, row_operation(row), c->type, VALUES(execution, scope, semantics));
}

// The bits that may be set. A variable order is usually masked and shifted into place, and then given its memory.
static uint64_t possible_bits(const Value *v, uint32_t depth) {
  uint64_t bits = 0;
  if (const_as_int(v, &bits)) return bits;
  if (!depth || (v->op != OP_OR && v->op != OP_AND && v->op != OP_SHL)) return UINT64_MAX;
  uint64_t left = possible_bits(operand(v, 0), depth - 1), right = possible_bits(operand(v, 1), depth - 1);
  if (v->op == OP_SHL) return const_as_int(operand(v, 1), &bits) && bits < 64 ? left << bits : UINT64_MAX;
  return v->op == OP_OR ? left | right : left & right;
}

bool orders_other_memory(const Value *semantics, uint32_t address_space) {
  enum { SEARCH_DEPTH = 4 };
  uint64_t bits = possible_bits(semantics, SEARCH_DEPTH);
  return (bits & SpvMemorySemanticsImageMemoryMask) ||
         ((bits & SpvMemorySemanticsWorkgroupMemoryMask) && address_space != SPACE_WORKGROUP) ||
         ((bits & SpvMemorySemanticsCrossWorkgroupMemoryMask) && address_space != SPACE_GLOBAL);
}

// It has both flags, since only such fences carry an order from one kind of memory to the other.
void build_new_fence(Raising *r, Value *scope, Value *semantics, Ordering ordering) {
  static const uint8_t orders[] = {
      [ORDER_ACQUIRE] = MEMORY_ACQUIRE, [ORDER_RELEASE] = MEMORY_RELEASE, [ORDER_SEQ_CST] = MEMORY_SEQ_CST};
  if (ordering == ORDER_MONOTONIC) return;
  Raising fence = {r->m, r->b};
  pass_fence_flags(&fence, build_binary_int(&fence.b, OP_OR, semantics, BOTH_MEMORIES));
  pass_as(&fence, const_i32(r->m, orders[ordering]), c_named(r->m, STR("memory_order")));
  pass_memory_scope(&fence, scope);
  call_builtin(&fence, STR("atomic_work_item_fence"), r->m->void_type);
}

// Whether a function that orders memory only among the work-items of `group` would say less than these operands.
static bool reaches_beyond(SpvScope group, const Value *scope, const Value *semantics) {
  uint64_t bits = 0, shared = SpvMemorySemanticsCrossWorkgroupMemoryMask | SpvMemorySemanticsImageMemoryMask;
  if (group == SpvScopeSubgroup) shared |= SpvMemorySemanticsWorkgroupMemoryMask;
  return !scope_is_within(scope, group) && (!const_as_int(semantics, &bits) || (bits & shared));
}

// OpenCL 1.2's barriers take no scope, so fences on both sides stand for a wider one.
static Value *call_old_barrier(Raising *r, const Row *row) {
  Value *scope = r->operands[1], *semantics = r->operands[2];
  Ordering ordering = ordering_of(semantics) == ORDER_SEQ_CST ? ORDER_SEQ_CST : ORDER_ACQ_REL;
  if (!reaches_beyond(execution_scope(row), scope, semantics)) ordering = ORDER_MONOTONIC;
  if (r->operation != SpvOpControlBarrierWaitINTEL) build_old_fence(r, scope, releasing_part(ordering));
  pass_fence_flags(r, semantics);
  Value *call = call_builtin(r, str_of(row->name), r->type);
  if (r->operation != SpvOpControlBarrierArriveINTEL) build_old_fence(r, scope, acquiring_part(ordering));
  return call;
}

Value *raise_barrier(Raising *r, const Row *row) {
  if (!operands_are_integers(r) || !operand_is(r, 0, execution_scope(row))) return NULL;
  if (r->m->options->builtin_dialect == DIALECT_OPENCL_1_2)
    return str_is(str_of(row->name), "work_group_barrier") ? NULL : call_old_barrier(r, row);
  pass_fence_flags(r, r->operands[2]);
  pass_memory_scope(r, r->operands[1]);
  return call_builtin(r, str_of(row->name), r->type);
}

Value *lower_memory_fence(Call *c) {
  Module *m = c->m;
  Builder *b = &c->b;
  uint32_t fixed_order = c->builtin->row->detail;
  require_signature(c, c->count == (fixed_order ? 1 : 3) && c->type->kind == TYPE_VOID);
  Value *fences = build_spirv_fences(b, integer_argument(c, 0, m->i32));
  Value *order = fixed_order ? const_i32(m, fixed_order) : integer_argument(c, 1, m->i32);
  Value *scope = build_spirv_scope(b, fixed_order ? const_i32(m, MEMORY_WORK_GROUP) : integer_argument(c, 2, m->i32));
  Value *semantics = build_binary(b, OP_OR, fences, build_spirv_order(b, order));
  return build_operation(c, SpvOpMemoryBarrier, c->type, VALUES(scope, semantics));
}

// Producers write LLVM's `fence` as an order that names no memory. To OpenCL C that would be no fence at all.
static Value *fence_semantics(Module *m, Value *semantics) {
  uint64_t bits = 0;
  bool is_bare = const_as_int(semantics, &bits) && bits < SpvMemorySemanticsUniformMemoryMask;
  if (!is_bare || ordering_of(semantics) == ORDER_MONOTONIC) return semantics;
  return const_int(m, m->i32, bits | BOTH_MEMORIES);
}

Value *raise_memory_fence(Raising *r, const Row *row) {
  bool has_scopes = r->m->options->builtin_dialect != DIALECT_OPENCL_1_2;
  if (!operands_are_integers(r) || has_scopes != !row->detail) return NULL;
  Value *scope = r->operands[0], *semantics = fence_semantics(r->m, r->operands[1]);
  pass_fence_flags(r, semantics);
  if (has_scopes) {
    pass_memory_order(r, semantics);
    pass_memory_scope(r, scope);
  } else if (reaches_beyond(SpvScopeWorkgroup, scope, semantics)) {
    build_old_fence(r, scope, ordering_of(semantics));
  }
  return call_builtin(r, str_of(row->name), r->type);
}
