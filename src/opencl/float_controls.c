// With SPV_KHR_float_controls2, gives each kernel an FPFastMathDefault that allows nothing, as LLVM's default does.
// Each operation then states its own flags. The extension forbids two older modes beside that one, so they go:
//
//   modes(ContractionOff)  ->  modes(FPFastMathDefault float None)
#include "opencl/opencl.h"

static bool has_default(const EntryPoint *entry, const Type *type) {
  for (const Decoration *d = entry->modes; d; d = d->next)
    if (d->kind == SpvExecutionModeFPFastMathDefault && d->operands[0]->op == OP_TYPE &&
        d->operands[0]->source_type == type)
      return true;
  return false;
}

// A bit for each FloatFormat that some operation works on.
static uint32_t formats_in_use(Module *m) {
  uint32_t formats = 0;
  FOR_DEFINITIONS (fn, m)
    FOR_BODY (inst, fn) {
      const Type *type = type_scalar(inst->op == OP_FCMP ? operand(inst, 0)->type : inst->type);
      if (type->kind == TYPE_FLOAT) formats |= 1U << type->format;
    }
  return formats;
}

void set_float_defaults(Module *m) {
  if (!states_float_flags(m->target)) return;
  Type *const types[] = {m->f16, m->f32, m->f64};
  uint32_t formats = m->options->fp_contract == FP_CONTRACT_FAST ? 0 : formats_in_use(m);
  FOR_DEFINITIONS (fn, m) {
    EntryPoint *entry = fn->entry_point;
    if (!entry) continue;
    for (size_t i = 0; i < COUNT_OF(types); i++)
      if (formats >> types[i]->format & 1 && !has_default(entry, types[i]))
        set_mode(m, entry, SpvExecutionModeFPFastMathDefault, VALUES(const_type(m, types[i]), const_i32(m, 0)));
    if (!find_mode(entry, SpvExecutionModeFPFastMathDefault)) continue;
    take_mode(m, fn, SpvExecutionModeContractionOff);
    take_mode(m, fn, SpvExecutionModeSignedZeroInfNanPreserve);
  }
}
