#include "ir/rewrite.h"

#include "base/bits.h"
#include "base/limits.h"
#include "ir/known_bits.h"

void rewrite_function(Module *m, Function *fn, uint64_t ops, Rewrite *rewrite, void *state) {
  ArenaMark mark = arena_mark(m->scratch);
  for (intptr_t distance = 0; fn->last && distance < WALK_LOOKAHEAD; distance += 2 * (intptr_t)CACHE_LINE)
    prefetch_at(fn->last->last, -distance);
  for (Block *block = fn->last; block; block = block->previous) {
    for (Value *inst = block->last, *previous = NULL; inst; inst = previous) {
      Value *result = ops & OP_BIT(inst->op) ? rewrite(state, inst) : NULL;
      block = inst->block;
      previous = inst_before(inst);
      if (result == inst)
        value_remove(inst);
      else if (result)
        value_replace(inst, result);
    }
  }
  arena_release(m->scratch, mark);
}

const bool *find_used_instructions(Module *m, const Function *fn) {
  bool *is_used = ARENA_ARRAY(m->scratch, bool, fn->value_count);
  FOR_BODY (inst, fn)
    for (uint32_t i = 0; i < inst->count; i++)
      if (is_instruction(operand(inst, i))) is_used[operand(inst, i)->id] = true;
  return is_used;
}

void inst_become(Value *inst, Op op, Value *const *values, uint32_t count) {
  if (!op_in(inst->op, OPS_ACCESS) || !op_in(op, OPS_ACCESS)) inst->detail = 0;
  inst->op = (uint8_t)op;
  set_operands(inst->block->function->module, inst, values, count);
  inst_note(inst);
}

Builder define_procedure(Module *m, Str name) {
  Function *fn = function_new(m, name, type_function(m, m->void_type, NULL, 0, false));
  fn->linkage = LINKAGE_INTERNAL;
  Builder b = builder_at_end(m, block_append_new(m, fn));
  return builder_before(m, build_ret(&b, NULL));
}

// Puts a new block, which only jumps on, between the code before the cursor and the code after it, and moves the
// cursor there. The first part is left without a terminator. Gives the last part.
static Block *open_gap(Builder *b) {
  Block *entry = b->block, *exit = block_split(b->m, b->before);
  if (entry == entry->function->first) {
    FOR_INSTS (inst, exit) {
      if (inst->op != OP_ALLOCA || (inst->count && !is_constant(operand(inst, 0)))) continue;
      inst_unlink(inst);
      inst_insert(entry, entry->first, inst);
    }
  }
  Block *gap = block_new(b->m, entry->function);
  block_place_after(gap, entry);
  builder_move_to_end(b, gap);
  b->before = build_br(b, exit);
  return exit;
}

static void move_before(Builder *b, Value *inst) {
  b->block = inst->block;
  b->before = inst;
}

static Builder builder_at_end_of(const Builder *like, Block *block) {
  Builder b = *like;
  builder_move_to_end(&b, block);
  return b;
}

Loop loop_begin(Builder *b) {
  Loop loop = {.entry = b->block, .resume = b->before};
  loop.exit = open_gap(b);
  loop.head = b->block;
  Builder entry = builder_at_end_of(b, loop.entry);
  build_br(&entry, loop.head);
  return loop;
}

Value *loop_variable(Builder *b, const Loop *loop, Value *initial) {
  Builder head = builder_at_end_of(b, loop->head);
  Value *phi = build_phi(&head, initial->type);
  phi_add(b->m, phi, initial, loop->entry);
  return phi;
}

void loop_continue_with(Builder *b, Value *variable, Value *next) { phi_add(b->m, variable, next, b->block); }

void loop_end(Builder *b, const Loop *loop, Value *again) {
  build_cond_br(b, again, loop->head, loop->exit);
  value_remove(b->before);
  move_before(b, loop->resume);
}

Branch branch_begin(Builder *b, Value *condition) {
  Branch branch = {.entry = b->block, .resume = b->before};
  branch.exit = open_gap(b);
  Builder entry = builder_at_end_of(b, branch.entry);
  build_cond_br(&entry, condition, b->block, branch.exit);
  return branch;
}

void branch_else(Builder *b, Branch *branch) {
  branch->first_arm_end = b->before->block;
  Block *arm = block_new(b->m, branch->exit->function);
  block_place_after(arm, branch->exit->previous);
  set_successor(branch->entry->last, 1, arm);
  builder_move_to_end(b, arm);
  b->before = build_br(b, branch->exit);
}

Value *branch_end(Builder *b, const Branch *branch, Value *if_taken, Value *if_skipped) {
  Block *arm_end = b->before->block;
  move_before(b, branch->resume);
  if (!if_taken) return NULL;
  Value *phi = build_phi(b, if_taken->type);
  phi_add(b->m, phi, if_taken, branch->first_arm_end ? branch->first_arm_end : arm_end);
  phi_add(b->m, phi, if_skipped, branch->first_arm_end ? arm_end : branch->entry);
  return phi;
}

static Value *const_bit_range(Module *m, Type *type, uint32_t first, uint32_t end) {
  uint64_t words[LIMIT_INTEGER_BITS / 64];
  uint32_t count = (scalar_bits(type) + 63) / 64;
  for (uint32_t i = 0, base = 0; i < count; i++, base += 64)
    words[i] = low_bits_mask(end > base ? end - base : 0) & ~low_bits_mask(first > base ? first - base : 0);
  return const_words(m, type, words, count);
}

Value *const_bit(Module *m, Type *type, uint32_t position) { return const_bit_range(m, type, position, position + 1); }
Value *const_low_ones(Module *m, Type *type, uint32_t count) { return const_bit_range(m, type, 0, count); }

Value *build_atomic_access(Builder *b, Op op, Type *type, Atomic atomic, Value *const *values, uint32_t count) {
  Module *m = b->m;
  Type *result = op == OP_STORE     ? m->void_type
                 : op == OP_CMPXCHG ? type_struct(m, (Type *[]){type, m->i1}, 2, false)
                                    : type;
  Value *access = build(b, op, result, values, count);
  access->atomic = atomic;
  value_set_alignment(access, type_size(m, type));
  inst_note(access);
  return access;
}

Type *int_like(Module *m, Type *shape, uint32_t bits) { return type_shaped_like(m, type_int(m, bits), shape); }

uint64_t alignment_at(uint64_t alignment, uint64_t offset) {
  return offset ? min_u64(alignment, offset & (~offset + 1)) : alignment;
}

Value *build_gep_offset(Builder *b, const Value *gep, Value *offset) {
  Module *m = b->m;
  Type *type = gep->source_type;
  for (uint32_t i = 1; i < gep->count; i++) {
    Value *index = operand(gep, i);
    if (i > 1 && type->kind == TYPE_STRUCT) {
      offset = build_binary_int(b, OP_ADD, offset, type_part_offset(m, type, index->bits));
      type = type->members[index->bits];
      continue;
    }
    if (i > 1) type = type->element;
    Value *step = build_binary_int(b, OP_MUL, build_int_resize(b, index, offset->type, true), type_size(m, type));
    offset = build_binary(b, OP_ADD, offset, step);
  }
  return offset;
}

Value *build_offset(Builder *b, Value *pointer, uint64_t offset) {
  if (!offset) return pointer;
  return build_byte_offset(b, pointer, const_int(b->m, offset <= INT32_MAX ? b->m->i32 : b->m->i64, offset));
}

Value *strip_pointer_casts(Value *pointer) {
  while ((pointer->op == OP_BITCAST || pointer->op == OP_ADDRSPACECAST) &&
         operand(pointer, 0)->type->kind == TYPE_POINTER)
    pointer = operand(pointer, 0);
  return pointer;
}

const Value *pointer_root(const Value *pointer) {
  for (uint32_t step = 0; step < LIMIT_NESTING; step++) {
    if (pointer->op != OP_GEP && pointer->op != OP_BITCAST && pointer->op != OP_ADDRSPACECAST) break;
    pointer = operand(pointer, 0);
  }
  return pointer;
}

Value **build_lanes(Builder *b, Value *vector) {
  uint32_t count = type_lanes(vector->type);
  Value **lanes = ARENA_ARRAY(b->m->scratch, Value *, count);
  for (uint32_t i = 0; i < count; i++)
    lanes[i] = vector->type->kind == TYPE_VECTOR ? build_extract(b, vector, i) : vector;
  return lanes;
}

// A lane that is out of range only gives poison in LLVM, so its optimiser moves the access past the check that guards
// it. In SPIR-V it is undefined behaviour, and a driver that keeps the vector in memory would write past it.
void bound_lane_index(Module *m, Value *inst) {
  Value *index = operand(inst, inst->count - 1);
  uint64_t lanes = operand(inst, 0)->type->length;
  if (has_fixed_lane(inst) || known_upper_bound(index) < lanes) return;
  Builder b = builder_before(m, inst);
  Value *last = const_int(m, index->type, lanes - 1);
  set_operand(inst, inst->count - 1,
              is_power_of_two(lanes) ? bit_and(&b, index, last) : call_binary(&b, INTRINSIC_UMIN, index, last));
}
