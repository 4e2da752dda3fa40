// The work-items of a group share an asynchronous copy out, and make it at once. To wait is then to meet, and an event
// says nothing:
//
//   %e = OpGroupAsyncCopy %to, %from, %n   ->   for (i = get_local_linear_id(); i < n; i += size) to[i] = from[i];
//   OpGroupWaitEvents 1, %events                barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
#include "vulkan/kernels/groups.h"

enum { TO_OPERAND = 1, FROM_OPERAND, COUNT_OPERAND, STRIDE_OPERAND };

// NULL if the operands do not fit the instruction. A vector of three is copied as one of four.
static Type *copied_type(const Operation *o) {
  const Type *to = o->operands[TO_OPERAND]->type, *from = o->operands[FROM_OPERAND]->type;
  if (to->kind != TYPE_POINTER || from->kind != TYPE_POINTER || o->operands[COUNT_OPERAND]->type->kind != TYPE_INT ||
      o->operands[STRIDE_OPERAND]->type->kind != TYPE_INT || !to->element || o->type->handle != HANDLE_EVENT)
    return NULL;
  if ((to->address_space == SPACE_WORKGROUP) == (from->address_space == SPACE_WORKGROUP)) return NULL;
  Type *scalar = type_scalar(to->element);
  if (scalar->kind != TYPE_INT && scalar->kind != TYPE_FLOAT) return NULL;
  return type_lanes(to->element) == 3 ? type_vector(o->b->m, scalar, 4) : to->element;
}

// The stride is that of the side in global memory.
static Value *element_at(const Operation *o, uint32_t side, Type *type, Value *index) {
  Value *start = pointer_operand(o, side);
  if (start->type->address_space != SPACE_WORKGROUP) {
    Type *size = type_address_int(o->b->m, start->type->address_space);
    index = resize(o->b, index, size);
    index = mul(o->b, index, resize(o->b, o->operands[STRIDE_OPERAND], size));
  }
  return build_gep(o->b, type, start, &index, 1);
}

Value *lower_async_copy(const Operation *o) {
  Builder *b = o->b;
  SpvScope scope = group_scope(o);
  Type *type = copied_type(o);
  if (!type || scope == SpvScopeInvocation) return NULL;
  Value *first = build_place_in_group(b, scope), *step = build_group_count(b, scope);
  Value *count = resize(b, o->operands[COUNT_OPERAND], b->m->i32); // it fits in local memory

  Branch has_share = branch_begin(b, build_compare(b, ICMP_ULT, first, count));
  Loop loop = loop_begin(b);
  Value *index = loop_variable(b, &loop, first), *next = add(b, index, step);
  Value *element = build_load(b, type, element_at(o, FROM_OPERAND, type, index), 0);
  build_store(b, element_at(o, TO_OPERAND, type, index), element, 0);
  loop_continue_with(b, index, next);
  loop_end(b, &loop, build_compare(b, ICMP_ULT, next, count));
  branch_end(b, &has_share, NULL, NULL);
  return const_zero(b->m, o->type);
}

Value *lower_event_wait(const Operation *o) {
  if (group_scope(o) == SpvScopeInvocation) return NULL;
  build_meeting(o->b, group_scope(o),
                SpvMemorySemanticsWorkgroupMemoryMask | SpvMemorySemanticsCrossWorkgroupMemoryMask);
  return o->b->before;
}

// The same layout, with numbers in the place of events.
static Type *without_events(Module *m, Type *type) {
  if (type->handle == HANDLE_EVENT) return type_int(m, 8 * (uint32_t)type_size(m, type));
  if (!(type->traits & TRAIT_HANDLE) || !type_is_aggregate(type)) return type;
  if (type->kind == TYPE_ARRAY) return type_array(m, without_events(m, type->element), type->length);
  Type **members = ARENA_ARRAY(m->scratch, Type *, type->member_count);
  bool has_event = false;
  for (uint32_t i = 0; i < type->member_count; i++) {
    members[i] = without_events(m, type->members[i]);
    has_event |= members[i] != type->members[i];
  }
  return has_event ? type_struct(m, members, type->member_count, type->flags & TYPE_PACKED) : type;
}

void remove_events(Module *m, Function *fn) {
  FOR_BODY (inst, fn) {
    bool only_moves = inst->op == OP_LOAD || inst->op == OP_PHI || inst->op == OP_SELECT;
    if (inst->op == OP_ALLOCA || inst->op == OP_GEP)
      inst->source_type = without_events(m, inst->source_type);
    else if (inst->op == OP_STORE && operand(inst, 1)->type->handle == HANDLE_EVENT)
      value_remove(inst);
    else if (only_moves && inst->type->handle == HANDLE_EVENT)
      value_replace(inst, const_zero(m, inst->type));
  }
}
