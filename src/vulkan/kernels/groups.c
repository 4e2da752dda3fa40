// Replaces the instructions that the work-items of a group run together, and that only OpenCL has.
#include "vulkan/kernels/groups.h"

#include "builtin/builtin.h"
#include "vulkan/kernels/kernels.h"

Value *build_group_input(Builder *b, SpvBuiltIn built_in, uint32_t lanes) {
  Module *m = b->m;
  Type *type = lanes > 1 ? type_vector(m, m->i32, lanes) : m->i32;
  Global *input = builtin_input(m, built_in, type);
  if (type_scalar(input->value_type)->kind != TYPE_INT || int_like(m, input->value_type, 32) != type)
    fail_on(m, b->before, "the built-in %s has the type %s, not %s", spirv_enumerant_name(SpvKindBuiltIn, built_in),
            type_text(m, type), type_text(m, input->value_type));
  return resize(b, build_load(b, input->value_type, &input->value, 0), type);
}

Value *build_place_in_group(Builder *b, SpvScope scope) {
  return build_group_input(
      b, scope == SpvScopeSubgroup ? SpvBuiltInSubgroupLocalInvocationId : SpvBuiltInLocalInvocationIndex, 1);
}

Value *build_group_count(Builder *b, SpvScope scope) {
  return scope == SpvScopeSubgroup ? build_group_input(b, SpvBuiltInSubgroupSize, 1)
                                   : build_lane_reduction(b, OP_MUL, build_group_input(b, SpvBuiltInWorkgroupSize, 3));
}

SpvScope group_scope(const Operation *o) {
  uint64_t scope = 0;
  bool is_known = o->count && const_as_int(o->operands[0], &scope);
  return is_known && (scope == SpvScopeWorkgroup || scope == SpvScopeSubgroup) ? (SpvScope)scope : SpvScopeInvocation;
}

void build_meeting(Builder *b, SpvScope scope, uint32_t memories) {
  Value *group = const_i32(b->m, scope), *semantics = const_i32(b->m, SpvMemorySemanticsAcquireReleaseMask | memories);
  build_spirv(b, SpvOpControlBarrier, b->m->void_type, VALUES(group, group, semantics));
}

// A split barrier may as well do all its work in its second half. That must then cover what the first half releases.
static Value *lower_barrier_half(const Operation *o) {
  Module *m = o->b->m;
  if (group_scope(o) == SpvScopeInvocation) return NULL;
  uint32_t semantics = SpvMemorySemanticsAcquireReleaseMask | SpvMemorySemanticsWorkgroupMemoryMask |
                       SpvMemorySemanticsCrossWorkgroupMemoryMask | SpvMemorySemanticsImageMemoryMask;
  if (o->code == SpvOpControlBarrierWaitINTEL)
    build_spirv(o->b, SpvOpControlBarrier, m->void_type,
                VALUES(o->operands[0], const_i32(m, SpvScopeDevice), const_i32(m, semantics)));
  return o->b->before;
}

static Value *lower_group_instruction(void *shared, Value *inst) {
  Builder b = builder_before(inst->block->function->module, inst);
  Operation o = {&b, inst->spirv.opcode, inst->type, operands(inst), inst->count};
  switch (o.code) {
  case SpvOpGroupAsyncCopy: return lower_async_copy(&o);
  case SpvOpGroupWaitEvents: return lower_event_wait(&o);
  case SpvOpControlBarrierArriveINTEL:
  case SpvOpControlBarrierWaitINTEL: return lower_barrier_half(&o);
  default: {
    Value *result = lower_work_group_function(&o, shared);
    return result ? result : lower_sub_group_function(&o);
  }
  }
}

static bool has_events(const Module *m) {
  for (uint32_t i = 0; i < m->types.count; i++)
    if (m->types.items[i]->handle == HANDLE_EVENT) return true;
  return false;
}

void lower_group_functions(Module *m) {
  if (!m->host_interface) return;
  SharedWords shared = {0};
  bool may_hold_events = has_events(m);
  FOR_DEFINITIONS (fn, m) {
    if (fn->ops & OP_BIT(OP_SPIRV)) rewrite_function(m, fn, OP_BIT(OP_SPIRV), lower_group_instruction, &shared);
    if (may_hold_events && fn->traits & TRAIT_HANDLE) remove_events(m, fn);
  }
}
