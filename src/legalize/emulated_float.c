// Arithmetic on halves and doubles, where the target lacks them. A double's is a call of library/soft for each lane:
//
//   %r = fadd double %x, %y   ->   %r = call i64 @__llspv_soft_add_f64(i64 %x, i64 %y)
//
// A half's is done in float. That has more than twice the precision and holds every half as a normal number, so the
// second rounding gives what a single one would, however the device rounds and whether or not it keeps subnormals.
//
//   %r = fadd half %x, %y     ->   %r = soft_float_to_half(fadd(soft_half_to_float(%x), soft_half_to_float(%y)))
#include "legalize/emulated_float.h"

#include "ir/call_graph.h"
#include "legalize/float_formula.h"
#include "legalize/library.h"
#include "spirv/device.h"

static bool is_double(Type *type) { return (type->traits & TRAIT_DOUBLE) != 0; }
static Type *floats_like(Builder *b, const Type *shape) { return type_shaped_like(b->m, b->m->f32, shape); }

Value *float_to_word(Builder *b, Value *x) {
  return resize(b, float_bits(b, x), int_like(b->m, x->type, scalar_bits(x->type) == 64 ? 64 : 32));
}

Value *float_from_word(Builder *b, Value *word, Type *type) {
  return bitcast(b, resize(b, word, int_like(b->m, type, scalar_bits(type))), type);
}

// Calls the routine for each lane. It takes a float as its bits, and gives an integer of that width.
static Value *call_routine(Builder *b, const char *name, uint32_t bits, Value *const *values, uint32_t count) {
  Module *m = b->m;
  Type *type = int_like(m, values[0]->type, bits);
  Value *words[3], *arguments[3], **lanes = ARENA_ARRAY(m->scratch, Value *, type_lanes(type));
  for (uint32_t i = 0; i < count; i++)
    words[i] = type_scalar(values[i]->type)->kind == TYPE_FLOAT ? float_to_word(b, values[i]) : values[i];
  for (uint32_t lane = 0; lane < type_lanes(type); lane++) {
    for (uint32_t i = 0; i < count; i++) arguments[i] = build_lane_range(b, words[i], lane, 1);
    lanes[lane] = build_library_call(b, name, type_scalar(type), arguments, count);
  }
  return build_composite(b, type, lanes, type_lanes(type));
}

// For a routine that gives the type of its first operand.
static Value *compute(Builder *b, const char *operation, Value *const *values, uint32_t count) {
  Type *type = values[0]->type;
  const char *name = str_format(b->m->scratch, "soft_%s_f%u", operation, scalar_bits(type)).data;
  return float_from_word(b, call_routine(b, name, is_double(type) ? 64 : 32, values, count), type);
}

static Value *widen(Builder *b, Value *x, Type *type) {
  if (x->type->traits & TRAIT_HALF)
    x = bitcast(b, call_routine(b, "soft_half_to_float", 32, &x, 1), floats_like(b, type));
  x = at_least_single(b, x);
  if (!is_emulated_float(b->m, type)) return convert(b, x, type);
  return bitcast(b, call_routine(b, "soft_from_float_f64", 64, &x, 1), type);
}

// Rounding to odd first makes the second rounding give what a single one would.
Value *build_narrowed_bits(Builder *b, Value *x, Type *type, Rounding rounding) {
  Value *mode = const_i32(b->m, rounding);
  if (scalar_bits(type) == 32) return call_routine(b, "soft_to_float_f64", 32, VALUES(x, mode));
  if (is_double(x->type)) x = build_narrowed_bits(b, x, floats_like(b, type), ROUND_TO_ODD);
  Value *word = rounding == ROUND_TO_EVEN ? call_routine(b, "soft_float_to_half", 32, &x, 1)
                                          : call_routine(b, "soft_float_to_half_directed", 32, VALUES(x, mode));
  return resize(b, word, int_like(b->m, type, 16));
}

static Value *narrow(Builder *b, Value *x, Type *type) {
  if (!is_bfloat(type)) return bitcast(b, build_narrowed_bits(b, x, type, ROUND_TO_EVEN), type);
  Type *single = floats_like(b, type);
  return convert(b, bitcast(b, build_narrowed_bits(b, x, single, ROUND_TO_ODD), single), type);
}

// To what an integer of that many bits holds.
static Value *saturate(Builder *b, Value *x, uint32_t bits, bool is_signed) {
  if (bits >= scalar_bits(x->type)) return x;
  Value *highest = const_low_ones(b->m, x->type, bits - is_signed);
  if (!is_signed) return call_binary(b, INTRINSIC_UMIN, x, highest);
  x = call_binary(b, INTRINSIC_SMIN, x, highest);
  return call_binary(b, INTRINSIC_SMAX, x, bit_xor(b, highest, const_signed(b->m, x->type, -1)));
}

static Value *from_integer(Builder *b, Value *x, Type *type, bool is_signed) {
  if (scalar_bits(x->type) > 64) return soft_int_to_float(b, x, type, is_signed);
  if (is_double(type)) {
    x = build_int_resize(b, x, int_like(b->m, type, 64), is_signed);
    return bitcast(b, call_routine(b, is_signed ? "soft_from_signed_f64" : "soft_from_unsigned_f64", 64, &x, 1), type);
  }
  // Whatever a float cannot hold exactly overflows a half.
  x = build_int_resize(b, saturate(b, x, float_precision(b->m->f32), is_signed), int_like(b->m, type, 32), is_signed);
  Builder exact = *b;
  exact.fast_math = FLAG_AFN;
  return narrow(b, build_cast(&exact, OP_SITOFP, x, floats_like(b, type)), type);
}

static Value *saturated_integer(Builder *b, Value *x, bool is_signed) {
  return call_routine(b, is_signed ? "soft_to_signed_f64" : "soft_to_unsigned_f64", 64, &x, 1);
}

const char *spell_missing_float(Module *m, uint32_t traits) {
  bool is_for_double = traits & emulated_float_traits(m) & TRAIT_DOUBLE;
  return spell_capability(m->arena, m->target->device, is_for_double ? SpvCapabilityFloat64 : SpvCapabilityFloat16);
}

_Noreturn void refuse_emulation(Module *m, const Value *subject, uint32_t traits, const char *what) {
  bool is_for_double = traits & emulated_float_traits(m) & TRAIT_DOUBLE;
  fail_on(m, subject, "%s cannot be emulated for %s: it needs %s", what, is_for_double ? "doubles" : "halves",
          spell_missing_float(m, traits));
}

void drop_float_decorations(Module *m, Value *inst) {
  if (!value_decorations(inst)) return;
  const Decoration *rounding = take_decoration(m, inst, SpvDecorationFPRoundingMode);
  if (rounding && decoration_word(rounding, 0) != SpvFPRoundingModeRTE)
    refuse_emulation(m, inst, inst->type->traits, "arithmetic with a rounding mode");
  take_decoration(m, inst, SpvDecorationFPFastMathMode);
  take_decoration(m, inst, SpvDecorationFPMaxErrorDecorationINTEL);
  take_decoration(m, inst, SpvDecorationNoContraction);
  take_decoration(m, inst, SpvDecorationRelaxedPrecision);
}

static Value *emulate_conversion(Builder *b, Value *inst) {
  Value *x = operand(inst, 0);
  Type *type = inst->type;
  const Decoration *decorations = value_decorations(inst);
  bool rounds = take_decoration(b->m, inst, SpvDecorationFPRoundingMode);
  bool saturates = take_decoration(b->m, inst, SpvDecorationSaturatedConversion);
  drop_float_decorations(b->m, inst);
  if (rounds || saturates) return build_decorated_cast(b, (Op)inst->op, x, type, decorations);
  switch (inst->op) {
  case OP_FPEXT: return widen(b, x, type);
  case OP_FPTRUNC: return narrow(b, x, type);
  case OP_UITOFP:
  case OP_SITOFP: return from_integer(b, x, type, inst->op == OP_SITOFP);
  default:
    if (!is_double(x->type)) return NULL;
    if (scalar_bits(type) > 64) return soft_float_to_int(b, x, type);
    return resize(b, saturated_integer(b, x, inst->op == OP_FPTOSI), type);
  }
}

Value *emulate_float_instruction(Builder *b, Value *inst) {
  static const char routines[OP_COUNT][10] = {
      [OP_FADD] = "add", [OP_FSUB] = "subtract", [OP_FMUL] = "multiply", [OP_FDIV] = "divide", [OP_FREM] = "remainder"};
  if (op_in(inst->op, OPS_CAST)) return emulate_conversion(b, inst);
  drop_float_decorations(b->m, inst);
  Value *x = operand(inst, 0);
  if (inst->op == OP_FNEG) {
    Value *word = float_to_word(b, x);
    return float_from_word(b, bit_xor(b, word, const_bit(b->m, word->type, scalar_bits(x->type) - 1)), x->type);
  }
  // A device's division may be inexact.
  bool needs_routine = is_double(x->type) || (inst->op == OP_FDIV && !(inst->flags & (FLAG_ARCP | FLAG_AFN)));
  if (!needs_routine) return NULL;
  if (inst->op != OP_FCMP) return compute(b, routines[inst->op], operands(inst), 2);
  Value *order = call_routine(b, "soft_compare_f64", 32, operands(inst), 2);
  return is_nonzero(b, build_binary_int(b, OP_AND, order, inst->predicate));
}

static Value *round_to_whole(Builder *b, Value *x, Rounding rounding) {
  return compute(b, "round", VALUES(x, const_i32(b->m, rounding)));
}

static Value *emulate_double_intrinsic(Builder *b, Value *call) {
  Value *x = operand(call, 0);
  switch (intrinsic_of(call)) {
  case INTRINSIC_MINNUM:
  case INTRINSIC_MINIMUMNUM: return compute(b, "min", operands(call), 2);
  case INTRINSIC_MAXNUM:
  case INTRINSIC_MAXIMUMNUM: return compute(b, "max", operands(call), 2);
  case INTRINSIC_FLOOR: return round_to_whole(b, x, ROUND_DOWN);
  case INTRINSIC_CEIL: return round_to_whole(b, x, ROUND_UP);
  case INTRINSIC_TRUNC: return round_to_whole(b, x, ROUND_TO_ZERO);
  case INTRINSIC_ROUND: return round_to_whole(b, x, ROUND_AWAY);
  case INTRINSIC_RINT:
  case INTRINSIC_NEARBYINT:
  case INTRINSIC_ROUNDEVEN: return round_to_whole(b, x, ROUND_TO_EVEN);
  case INTRINSIC_FPTOSI_SAT:
  case INTRINSIC_FPTOUI_SAT: {
    bool is_signed = intrinsic_of(call) == INTRINSIC_FPTOSI_SAT;
    if (scalar_bits(call->type) > 64) return NULL;
    return resize(b, saturate(b, saturated_integer(b, x, is_signed), scalar_bits(call->type), is_signed), call->type);
  }
  default: return NULL;
  }
}

Value *emulate_float_intrinsic(Builder *b, Value *call) {
  Value *x = operand(call, 0);
  drop_float_decorations(b->m, call);
  switch (intrinsic_of(call)) {
  case INTRINSIC_FMA: return compute(b, "fma", operands(call), 3);
  case INTRINSIC_SQRT: return is_double(x->type) || !(call->flags & FLAG_AFN) ? compute(b, "sqrt", &x, 1) : NULL;
  case INTRINSIC_ARITHMETIC_FENCE: return x;
  case INTRINSIC_SINH:
  case INTRINSIC_TANH: // a float's rough formula cancels near zero, by more than a half's last place
    b->fast_math &= ~FLAG_AFN;
    return NULL;
  default: return is_double(x->type) ? emulate_double_intrinsic(b, call) : NULL;
  }
}

// The trait of the type that a mode of float controls is for, or 0.
static uint32_t controlled_trait(const Decoration *mode) {
  if (mode->kind == SpvExecutionModeFPFastMathDefault)
    return mode->operands[0]->op == OP_TYPE ? mode->operands[0]->source_type->traits : 0;
  bool has_width =
      (mode->kind >= SpvExecutionModeDenormPreserve && mode->kind <= SpvExecutionModeRoundingModeRTZ) ||
      (mode->kind >= SpvExecutionModeRoundingModeRTPINTEL && mode->kind <= SpvExecutionModeFloatingPointModeIEEEINTEL);
  uint32_t width = has_width ? decoration_word(mode, 0) : 0;
  return width == 16 ? TRAIT_HALF : width == 64 ? TRAIT_DOUBLE : 0;
}

static bool is_how_emulation_works(uint32_t mode) {
  return mode == SpvExecutionModeDenormPreserve || mode == SpvExecutionModeSignedZeroInfNanPreserve ||
         mode == SpvExecutionModeRoundingModeRTE || mode == SpvExecutionModeFloatingPointModeIEEEINTEL ||
         mode == SpvExecutionModeFPFastMathDefault;
}

// Some front ends state a mode at every width, so it matters only if the entry point reaches a value of that type.
void drop_emulated_modes(Module *m) {
  uint32_t *traits = ARENA_ARRAY(m->scratch, uint32_t, m->constant_count);
  FOR_DEFINITIONS (fn, m) traits[fn->value.id] = fn->traits;
  CallGraph graph = call_graph_build(m);
  spread_to_callers(&graph, traits);
  FOR_DEFINITIONS (fn, m) {
    if (!fn->entry_point) continue;
    uint32_t count = 0;
    const Decoration **modes = decorations_in_order(m, fn->entry_point->modes, &count), *kept = NULL;
    for (uint32_t i = 0; i < count; i++) {
      const Decoration *mode = modes[i];
      uint32_t trait = controlled_trait(mode) & emulated_float_traits(m);
      if (!trait) kept = decoration_new(m, kept, mode->kind, mode->member, mode->operands, mode->count);
      if (!(trait & traits[fn->value.id]) || is_how_emulation_works(mode->kind)) continue;
      const char *name = spirv_enumerant_name(SpvKindExecutionMode, mode->kind);
      refuse_emulation(m, &fn->value, trait, str_format(m->arena, "the execution mode %s", name).data);
    }
    fn->entry_point->modes = kept;
  }
}
