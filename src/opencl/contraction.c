// Drivers fuse a multiplication with an addition unless the entry point forbids it, and LLVM does so only by leave.
#include "opencl/opencl.h"
#include "spirv/target.h"

typedef struct Caller {
  struct Caller *next;
  Function *function;
} Caller;

typedef struct Facts {
  Caller *callers;
  bool is_exact;
} Facts;

// Whether the function itself has arithmetic that must not be fused. If not, it notes its calls instead.
static bool scan(Module *m, Function *fn, Facts *facts) {
  if (function_is_declaration(fn)) return !fn->intrinsic;
  if (!(fn->ops & (OP_BIT(OP_FMUL) | OP_BIT(OP_FADD) | OP_BIT(OP_FSUB) | OP_BIT(OP_CALL)))) return false;
  FOR_BLOCKS (block, fn)
    FOR_INSTS (inst, block) {
      if ((inst->op == OP_FMUL || inst->op == OP_FADD || inst->op == OP_FSUB) &&
          !(inst->flags & (FLAG_CONTRACT | FLAG_REASSOC)))
        return true;
      if (inst->op != OP_CALL) continue;
      const Function *callee = called_function(inst);
      if (!callee) return true;
      Caller *caller = ARENA_NEW(m->scratch, Caller);
      *caller = (Caller){facts[callee->value.id].callers, fn};
      facts[callee->value.id].callers = caller;
    }
  return false;
}

void restrict_contraction(Module *m) {
  if (m->options->fp_contract == FP_CONTRACT_FAST) return;
  Facts *facts = ARENA_ARRAY(m->scratch, Facts, m->constant_count);
  VEC(Function *) exact = {0};
  FOR_FUNCTIONS (fn, m)
    if (m->options->fp_contract == FP_CONTRACT_OFF || scan(m, fn, facts)) VEC_PUSH(m->scratch, &exact, fn);
  while (exact.count) {
    Function *fn = VEC_POP(&exact);
    if (facts[fn->value.id].is_exact) continue;
    facts[fn->value.id].is_exact = true;
    for (const Caller *c = facts[fn->value.id].callers; c; c = c->next) VEC_PUSH(m->scratch, &exact, c->function);
    EntryPoint *entry = fn->entry_point;
    if (entry && !find_mode(entry, SpvExecutionModeContractionOff))
      entry->modes = decoration_new(m, entry->modes, SpvExecutionModeContractionOff, NO_MEMBER, NO_VALUES);
  }
}
