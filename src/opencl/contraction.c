// Adds ContractionOff to each kernel that reaches an fmul, fadd or fsub without `contract` or `reassoc`, or a function
// that we cannot see. Drivers fuse these into an FMA by default; LLVM allows that only with the flag.
//
//   entry_point Kernel "k" { fmul float %a, %b }  ->  entry_point Kernel "k" modes(ContractionOff)
#include "ir/call_graph.h"
#include "opencl/opencl.h"

enum { IS_EXACT = 1, MAKES_CALLS = 2 };

// Goes by the function's own instructions, and stops at the first that must not be fused.
static uint32_t scan(const Function *fn) {
  if (function_is_declaration(fn)) return IS_EXACT;
  if (!(fn->ops & (OP_BIT(OP_FMUL) | OP_BIT(OP_FADD) | OP_BIT(OP_FSUB) | OP_BIT(OP_CALL)))) return 0;
  uint32_t facts = 0;
  FOR_BODY (inst, fn) {
    bool may_fuse = inst->op == OP_FMUL || inst->op == OP_FADD || inst->op == OP_FSUB;
    if (may_fuse && !(inst->flags & (FLAG_CONTRACT | FLAG_REASSOC))) return IS_EXACT;
    if (inst->op == OP_CALL && !called_function(inst)) return IS_EXACT;
    if (inst->op == OP_CALL) facts = MAKES_CALLS;
  }
  return facts;
}

void restrict_contraction(Module *m) {
  if (m->options->fp_contract == FP_CONTRACT_FAST) return;
  uint32_t *facts = ARENA_ARRAY(m->scratch, uint32_t, m->constant_count);
  bool depends_on_callees = false;
  FOR_FUNCTIONS (fn, m) {
    facts[fn->value.id] = m->options->fp_contract == FP_CONTRACT_OFF ? IS_EXACT : scan(fn);
    depends_on_callees |= fn->entry_point && facts[fn->value.id] == MAKES_CALLS;
  }
  if (depends_on_callees) {
    CallGraph graph = call_graph_build(m);
    spread_to_callers(&graph, facts);
  }
  FOR_DEFINITIONS (fn, m)
    if (fn->entry_point && (facts[fn->value.id] & IS_EXACT) &&
        !find_mode(fn->entry_point, SpvExecutionModeContractionOff))
      set_mode(m, fn->entry_point, SpvExecutionModeContractionOff, NO_VALUES);
}
