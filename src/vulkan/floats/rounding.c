// LLVM rounds conversions to nearest even. Vulkan does so only under RoundingModeRTE, which some devices lack, so an
// entry point asks for it only where a conversion may be inexact and something can tell the difference. A device
// that lists the mode, or DenormPreserve, gives it to all strict arithmetic.
//
//   sitofp i32 %i to float  ->  modes(RoundingModeRTE 32), unless every use has `reassoc`
#include "legalize/legality.h"
#include "legalize/library.h"
#include "spirv/target.h"
#include "vulkan/floats/floats.h"
#include "vulkan/passes.h"
#include "vulkan/stages.h"

static const uint64_t from_integer_ops = OP_BIT(OP_UITOFP) | OP_BIT(OP_SITOFP);

static void mark_operands(const Value *inst, bool *is_seen_exactly) {
  for (uint32_t i = 0; i < inst->count; i++)
    if (is_instruction(operand(inst, i))) is_seen_exactly[operand(inst, i)->id] = true;
}

// Infers the flags of conversions from their uses. Only the latest LLVM has such flags, and its optimiser drops them.
static void relax_function(Module *m, Function *fn) {
  ArenaMark mark = arena_mark(m->scratch);
  bool *is_seen_exactly = ARENA_ARRAY(m->scratch, bool, fn->value_count);
  FOR_BLOCKS (block, fn)
    FOR_PHIS (phi, block) mark_operands(phi, is_seen_exactly);
  for (Block *block = fn->last; block; block = block->previous)
    FOR_INSTS_BACKWARDS (inst, block) {
      if (from_integer_ops & OP_BIT(inst->op) && !is_seen_exactly[inst->id]) inst->flags |= FLAG_AFN | FLAG_REASSOC;
      bool passes_on = op_in(inst->op, OPS_LANES) || inst->op == OP_SELECT;
      if (passes_on ? is_seen_exactly[inst->id] : !(inst->flags & FLAG_REASSOC) || inst->op == OP_FCMP)
        mark_operands(inst, is_seen_exactly);
    }
  arena_release(m->scratch, mark);
}

void relax_conversions(Module *m) {
  FOR_DEFINITIONS (fn, m)
    if (fn->ops & from_integer_ops) relax_function(m, fn);
}

enum { ROUNDS = 1, IMPORTS = 2, IS_STRICT = 4 }; // facts about a function, beside the bits of its widths

static uint32_t flushed_widths(Module *m) {
  uint32_t widths = 0;
  for (Str list = m->options->flushed_widths; list.size;) {
    Str width = str_split(&list, ',');
    if (!str_is_one_of(width, "16 32 64"))
      fail_option(m->ctx, "denormals can be flushed at 16, 32 or 64 bits, not at '%.*s'", STR_ARG(width));
    widths |= str_is(width, "16") ? 16 : str_is(width, "32") ? 32 : 64;
  }
  return widths;
}

// An import may need any mode, and only an entry point has modes.
static void request_modes(Module *m, EntryPoint *entry, uint32_t facts, uint32_t flushed) {
  const Target *t = m->target;
  if (find_mode(entry, SpvExecutionModeDenormPreserve)) flushed = 0; // the program's own word counts more
  if (facts & IMPORTS && may_use(t, as_last_resort(CAPABILITY(SignedZeroInfNanPreserve))))
    request_at_widths(m, entry, facts & preservable_widths(m), SpvExecutionModeSignedZeroInfNanPreserve,
                      SpvExecutionModeFPFastMathDefault);
  if (facts & (IS_STRICT | IMPORTS))
    request_at_widths(m, entry, facts & t->denormal_widths & ~flushed, SpvExecutionModeDenormPreserve,
                      SpvExecutionModeDenormFlushToZero);
  for (uint32_t width = 16; width <= 64; width *= 2)
    if (facts & flushed & width) set_mode(m, entry, SpvExecutionModeDenormFlushToZero, VALUES(const_literal(m, width)));
  if (facts & (IS_STRICT | ROUNDS) || (facts & IMPORTS && (t->device || t->rounds_to_nearest)))
    request_at_widths(m, entry, t->device ? facts & t->nearest_widths : facts, SpvExecutionModeRoundingModeRTE,
                      SpvExecutionModeRoundingModeRTZ);
}

static bool compares_strictly(const Value *inst) { return inst->op == OP_FCMP && !(inst->flags & FLAG_REASSOC); }

// Some devices, Intel's among them, take one rounding mode for all widths, so it is asked for at each that is in use.
void request_rounding(Module *m) {
  bool is_offered = m->target->nearest_widths || m->target->denormal_widths;
  uint32_t *facts = ARENA_ARRAY(m->scratch, uint32_t, m->constant_count), any = 0;
  FOR_DEFINITIONS (fn, m) {
    // The library's maths counts on it for sums and products too.
    if (is_library_function(fn) && fn->ops & OP_BIT(OP_FMUL) && m->target->rounds_to_nearest)
      facts[fn->value.id] |= ROUNDS;
    FOR_BODY (inst, fn) {
      if (op_in(inst->op, OPS_CAST) && must_round_to_nearest(inst)) facts[fn->value.id] |= ROUNDS;
      if (is_offered && (is_strict_float(inst) || compares_strictly(inst))) facts[fn->value.id] |= IS_STRICT;
      if (called_function(inst) && is_shader_import(called_function(inst))) facts[fn->value.id] |= IMPORTS | 32;
      if (!(inst->type->traits & TRAIT_BFLOAT)) facts[fn->value.id] |= float_width(inst->type);
    }
    any |= facts[fn->value.id];
  }
  uint32_t flushed = flushed_widths(m);
  if (!(any & (ROUNDS | IMPORTS | IS_STRICT | flushed))) return;
  CallGraph graph = call_graph_build(m);
  spread_to_callers(&graph, facts);
  FOR_DEFINITIONS (fn, m)
    if (fn->entry_point) request_modes(m, fn->entry_point, facts[fn->value.id], flushed);
}
