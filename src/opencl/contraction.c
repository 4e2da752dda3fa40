// Adds ContractionOff to each kernel that reaches an fmul, fadd or fsub without `contract` or `reassoc`, or a function
// that we cannot see. Drivers fuse these into an FMA by default; LLVM allows that only with the flag.
//
//   entry_point Kernel "k" { fmul float %a, %b }  ->  entry_point Kernel "k" modes(ContractionOff)
#include "ir/call_graph.h"
#include "opencl/opencl.h"

// Goes by the function's own instructions, and stops at the first that must not be fused. Lists the calls on the way.
static bool is_exact_itself(Module *m, const Function *fn, ValueVec *calls) {
  if (function_is_declaration(fn)) return true;
  if (!(fn->ops & (OP_BIT(OP_FMUL) | OP_BIT(OP_FADD) | OP_BIT(OP_FSUB) | OP_BIT(OP_CALL)))) return false;
  FOR_BODY (inst, fn) {
    bool may_fuse = inst->op == OP_FMUL || inst->op == OP_FADD || inst->op == OP_FSUB;
    if (may_fuse && !(inst->flags & (FLAG_CONTRACT | FLAG_REASSOC))) return true;
    if (inst->op == OP_CALL && !called_function(inst)) return true;
    if (inst->op == OP_CALL) VEC_PUSH(m->scratch, calls, inst);
  }
  return false;
}

void restrict_contraction(Module *m) {
  if (m->options->fp_contract == FP_CONTRACT_FAST) return;
  uint32_t *is_exact = ARENA_ARRAY(m->scratch, uint32_t, m->constant_count);
  ValueVec calls = {0};
  FOR_FUNCTIONS (fn, m)
    is_exact[fn->value.id] = m->options->fp_contract == FP_CONTRACT_OFF || is_exact_itself(m, fn, &calls);
  if (calls.count) {
    CallGraph graph = call_graph_empty(m);
    for (uint32_t i = 0; i < calls.count; i++) call_graph_add(&graph, calls.items[i]);
    spread_to_callers(&graph, is_exact);
  }
  FOR_DEFINITIONS (fn, m)
    if (fn->entry_point && is_exact[fn->value.id] && !find_mode(fn->entry_point, SpvExecutionModeContractionOff))
      set_mode(m, fn->entry_point, SpvExecutionModeContractionOff, NO_VALUES);
}
