// Blocks, and the phis and edges that join them.
#include "ir/module.h"

Block *block_new(Module *m, Function *fn) {
  Block *block = ARENA_NEW(&m->ctx->code, Block);
  block->value.op = OP_BLOCK;
  block->value.id = fn->block_count++;
  block->value.type = m->label_type;
  block->function = fn;
  return block;
}

void block_remove(Block *block) {
  Function *fn = block->function;
  if ((block->previous ? block->previous->next : fn->first) != block) return;
  *(block->previous ? &block->previous->next : &fn->first) = block->next;
  *(block->next ? &block->next->previous : &fn->last) = block->previous;
  // `next` stays, so that a loop over the blocks can go on.
  block->previous = NULL;
}

void block_place_after(Block *block, Block *previous) {
  if (block == previous) return;
  Function *fn = block->function;
  block_remove(block);
  Block **link = previous ? &previous->next : &fn->first;
  block->previous = previous;
  block->next = *link;
  *(block->next ? &block->next->previous : &fn->last) = block;
  *link = block;
}

Block *block_append_new(Module *m, Function *fn) {
  Block *block = block_new(m, fn);
  block_place_after(block, fn->last);
  return block;
}

// Searches outwards from `near`, where the last entry was found. Passes mostly ask for a phi's entries in order, so
// this keeps a pass over many predecessors linear.
static uint32_t find_entry(const Value *phi, const Block *from, uint32_t near) {
  uint32_t count = phi_count(phi);
  if (near >= count) near = 0;
  for (uint32_t distance = 0; distance < count; distance++) {
    if (near + distance < count && phi_block(phi, near + distance) == from) return near + distance;
    if (distance < near && phi_block(phi, near - distance - 1) == from) return near - distance - 1;
  }
  return count;
}

// In the phis of `block`, entries from `old` come from `replacement` instead.
static void phis_retarget(Block *block, const Block *old, Block *replacement) {
  FOR_PHIS (phi, block) {
    uint32_t index = find_entry(phi, old, (uint32_t)block->value.bits);
    if (index == phi_count(phi)) continue;
    block->value.bits = index; // a block has no other use for its payload
    phi->slots[2 * index + 1] = &replacement->value;
  }
}

Block *block_split(Module *m, Value *first) {
  Block *head = first->block, *tail = block_new(m, head->function);
  block_place_after(tail, head);
  tail->first = first;
  tail->last = head->last;
  head->last = first->previous;
  *(head->last ? &head->last->next : &head->first) = NULL;
  first->previous = NULL;
  for (Value *inst = first; inst; inst = inst->next) {
    inst->block = tail;
    if (inst->op == OP_ALLOCA) head->function->traits |= TRAIT_LATE_ALLOCA;
  }
  for (uint32_t i = 0; i < successor_count(tail->last); i++) phis_retarget(successor(tail->last, i), head, tail);
  return tail;
}

Value *block_first_after_phis(const Block *block) {
  Value *inst = block->first;
  while (inst && inst->op == OP_PHI) inst = inst->next;
  return inst;
}

void phi_add(Module *m, Value *phi, Value *value, Block *from) {
  if (phi->count + 2 > phi->phi_capacity) {
    phi->phi_capacity = phi->count ? 2 * phi->count : 4;
    Value **slots = ARENA_ARRAY(m->arena, Value *, phi->phi_capacity);
    if (phi->count) memcpy(slots, phi->slots, phi->count * sizeof *slots);
    phi->slots = slots;
  }
  phi->slots[phi->count++] = value;
  phi->slots[phi->count++] = &from->value;
  if (value && (value->flags & FLAG_COMPUTED)) from->function->traits |= TRAIT_CONSTANT_EXPRESSION;
}
