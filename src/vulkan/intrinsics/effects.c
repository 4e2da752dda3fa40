// Barriers, interlocked operations and discard.
#include "ir/cfg.h"
#include "spirv/target.h"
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

// HLSL's discard keeps the invocation as a helper for its neighbours' derivatives. Older targets can only kill it.
Value *lower_shader_discard(ShaderCall *call) {
  Module *m = call->b->m;
  if (target_has_opcode(m->target, SpvOpDemoteToHelperInvocation))
    return build_spirv(call->b, SpvOpDemoteToHelperInvocation, m->void_type, NO_VALUES);
  VEC_PUSH(m->scratch, &call->intrinsics->discards, call->inst);
  return call->inst;
}

void end_blocks_at_discards(Module *m, Function *fn, ValueVec *discards) {
  if (discards->count == 0) return;
  while (discards->count) {
    Value *discard = VEC_POP(discards);
    block_split(m, discard->next);
    Builder b = builder_after(m, discard);
    build(&b, OP_UNREACHABLE, m->void_type, VALUES(const_literal(m, SpvOpKill)));
    value_remove(discard);
  }
  order_blocks(m, fn);
}
