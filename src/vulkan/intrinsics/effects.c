// Barriers, interlocked operations and discard.
#include "vulkan/intrinsics/intrinsics.h"

Value *lower_shader_barrier(ShaderCall *call) {
  Module *m = call->b->m;
  uint32_t memory = call->row->second;
  Value *scope = const_i32(m, memory == MEMORY_GROUP ? SpvScopeWorkgroup : SpvScopeDevice);
  Value *semantics = const_i32(m, SpvMemorySemanticsAcquireReleaseMask | memory);
  if (call->row->number == SpvOpMemoryBarrier)
    return build_spirv(call->b, SpvOpMemoryBarrier, m->void_type, VALUES(scope, semantics));
  return build_spirv(call->b, SpvOpControlBarrier, m->void_type,
                     VALUES(const_i32(m, SpvScopeWorkgroup), scope, semantics));
}

// An ordinary atomicrmw, so that the passes for pointers need know no other kind. HLSL's are relaxed.
Value *lower_shader_interlocked(ShaderCall *call) {
  Value *atomic = build(call->b, OP_ATOMIC_RMW, call->type, call->arguments, 2);
  bool is_shared = call->arguments[0]->type->address_space == SPACE_WORKGROUP;
  atomic->atomic = (Atomic){.ordering = ORDER_MONOTONIC,
                            .scope = is_shared ? SCOPE_WORKGROUP : SCOPE_DEVICE,
                            .operation = (uint8_t)call->row->number};
  value_set_alignment(atomic, call->type->bits / 8);
  inst_note(atomic);
  return atomic;
}

// HLSL's discard keeps the invocation as a helper for its neighbours' derivatives. lower_helper_invocations sees to
// the targets that lack the instruction.
Value *lower_shader_discard(ShaderCall *call) {
  return build_spirv(call->b, SpvOpDemoteToHelperInvocation, call->b->m->void_type, NO_VALUES);
}
