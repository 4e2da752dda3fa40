// Keeps LLVM's poison from becoming undefined behaviour. LLVM gives poison for an `nsw` addition that wraps, or for a
// lane out of range, and so may hoist either above the test that guards it. In SPIR-V both are undefined behaviour at
// once, even if nothing uses the result.
//
// So `nsw` and `nuw` stay only where poison would be undefined behaviour to LLVM too: where the block goes on to use it
// as an address or to branch on it. That covers loop counters and indices, for which drivers want the flags. Any other
// lane index is brought into range.
//
//   %sum = add nsw i32 %x, 1            ->  %sum = add i32 %x, 1
//   %r = select i1 %c, i32 %sum, i32 0      %r = select i1 %c, i32 %sum, i32 0
#include "ir/rewrite.h"
#include "opencl/opencl.h"

// Whether its result is poison if any operand is.
static bool passes_poison_on(const Value *inst) {
  return OP_BIT(inst->op) &
         (ops_in(OPS_INT_BINARY | OPS_INT_RESIZE) | OP_BIT(OP_ICMP) | OP_BIT(OP_GEP) | OP_BIT(OP_ADDRSPACECAST));
}

// Whether poison in its first operand is undefined behaviour.
static bool relies_on_first_operand(const Value *inst) {
  return OP_BIT(inst->op) & (OP_BIT(OP_COND_BR) | OP_BIT(OP_SWITCH) | ops_in(OPS_ACCESS));
}

static bool is_sure_to_return(const Value *call) {
  const Function *callee = called_function(call);
  if (!callee) return false;
  if (callee->intrinsic) return callee->intrinsic != INTRINSIC_TRAP && callee->intrinsic != INTRINSIC_UBSAN_TRAP;
  return attr_has(&callee->attrs->function, ATTR_WILL_RETURN);
}

// A stretch is a part of a block that is sure to run to its end. `relied_on_in` has, for each value, the number of the
// last stretch that was found to rely on it.
static void confine_in_function(Module *m, Function *fn, uint16_t wrap_flags, uint32_t *relied_on_in) {
  uint32_t stretch = 0;
  for (Block *block = fn->last; block; block = block->previous) {
    stretch++;
    FOR_INSTS_BACKWARDS (inst, block) {
      if (OP_BIT(inst->op) & (ops_in(OPS_FLOAT_BINARY) | OP_BIT(OP_PHI))) continue; // common, and with no bearing
      uint32_t relied_on = relies_on_first_operand(inst);
      if (relied_on_in[inst->id] == stretch && passes_poison_on(inst))
        relied_on = inst->count;
      else if (inst->flags & wrap_flags)
        inst->flags &= ~wrap_flags;
      else if ((inst->op == OP_EXTRACT_ELEMENT || inst->op == OP_INSERT_ELEMENT) && !has_fixed_lane(inst))
        bound_lane_index(m, inst);
      else if (inst->op == OP_CALL && !is_sure_to_return(inst))
        stretch++;
      for (uint32_t i = 0; i < relied_on; i++)
        if (is_instruction(operand(inst, i))) relied_on_in[operand(inst, i)->id] = stretch;
    }
  }
}

void confine_poison(Module *m) {
  const uint64_t ops = OP_BIT(OP_ADD) | OP_BIT(OP_SUB) | OP_BIT(OP_MUL) | OP_BIT(OP_SHL) | OP_BIT(OP_EXTRACT_ELEMENT) |
                       OP_BIT(OP_INSERT_ELEMENT);
  // Older versions have the flags only for a user who asks for their extension, and so for its meaning.
  uint16_t wrap_flags = may_use(m->target, SPIRV_1(4)) ? FLAG_NSW | FLAG_NUW : 0;
  // All is walked from its end, so that memory is read in one direction.
  for (uint32_t i = m->functions.count; i--;) {
    Function *fn = m->functions.items[i];
    if (fn->value.op != OP_FUNCTION || !(fn->ops & ops)) continue;
    ArenaMark mark = arena_mark(m->scratch);
    confine_in_function(m, fn, wrap_flags, ARENA_ARRAY(m->scratch, uint32_t, fn->value_count));
    arena_release(m->scratch, mark);
  }
}
