// Calls the built-in library where the target has no instruction for a mathematical function, or one that may be less
// accurate than OpenCL demands. The flag `afn` waives that.
//
//   %s = call float @llvm.sin.f32(float %x)   ->   %s = call float @__llspv_sin_f32(float %x)
#include "base/buffer.h"
#include "legalize/float_formula.h"
#include "legalize/legality.h"
#include "legalize/library.h"
#include "legalize/plain.h"
#include "legalize/select.h"

// What GLSL.std.450 offers in place of a function.
typedef enum Offer {
  OFFER_ENOUGH,
  OFFER_NOTHING,
  OFFER_ROUGH,     // an instruction or a short formula, for halves and floats
  OFFER_ARITHMETIC // the same for doubles too. Software doubles have an exact one
} Offer;

static Offer glsl_offer(uint32_t code) {
  switch (code) {
  case IN_OPENCL(Acosh):
  case IN_OPENCL(Asinh):
  case IN_OPENCL(Atanh):
  case IN_OPENCL(Cbrt):
  case IN_OPENCL(Erf):
  case IN_OPENCL(Erfc):
  case IN_OPENCL(Expm1):
  case IN_OPENCL(Hypot):
  case IN_OPENCL(Lgamma):
  case IN_OPENCL(Lgamma_r):
  case IN_OPENCL(Log1p):
  case IN_OPENCL(Remainder):
  case IN_OPENCL(Remquo):
  case IN_OPENCL(Rootn):
  case IN_OPENCL(Tanpi):
  case IN_OPENCL(Tgamma): return OFFER_NOTHING;
  case IN_OPENCL(Acos):
  case IN_OPENCL(Acospi):
  case IN_OPENCL(Asin):
  case IN_OPENCL(Asinpi):
  case IN_OPENCL(Atan):
  case IN_OPENCL(Atanpi):
  case IN_OPENCL(Atan2):
  case IN_OPENCL(Atan2pi):
  case IN_OPENCL(Cos):
  case IN_OPENCL(Cosh):
  case IN_OPENCL(Cospi):
  case IN_OPENCL(Exp):
  case IN_OPENCL(Exp2):
  case IN_OPENCL(Exp10):
  case IN_OPENCL(Log):
  case IN_OPENCL(Log2):
  case IN_OPENCL(Log10):
  case IN_OPENCL(Pow):
  case IN_OPENCL(Pown):
  case IN_OPENCL(Powr):
  case IN_OPENCL(Sin):
  case IN_OPENCL(Sinh):
  case IN_OPENCL(Sinpi):
  case IN_OPENCL(Tan):
  case IN_OPENCL(Tanh): return OFFER_ROUGH;
  case SpvOpFDiv:
  case IN_OPENCL(Fma):
  case IN_OPENCL(Fmod):
  case IN_OPENCL(Rsqrt):
  case IN_OPENCL(Sqrt): return OFFER_ARITHMETIC;
  default: return OFFER_ENOUGH;
  }
}

static bool is_arithmetic_enough(const Builder *b, uint32_t code, uint32_t bits) {
  const Module *m = b->m;
  bool is_glsl = m->target->maths_set == SpvSetGLSL;
  uint32_t flags = b->fast_math;
  if (code == IN_OPENCL(Fma))
    return !is_glsl || flags & (FLAG_AFN | FLAG_REASSOC) || may_use(m->target, at_width(CAPABILITY(FMAKHR), bits));
  // Vulkan's OpFRem is only as good as x - y * trunc(x / y).
  if (code == IN_OPENCL(Fmod)) return !is_glsl || !(~flags & (FLAG_AFN | FLAGS_FINITE_MATH));
  if (flags & (code == SpvOpFDiv ? FLAG_AFN | FLAG_ARCP | FLAG_REASSOC : FLAG_AFN)) return true;
  if (is_library_function(b->block->function)) return true;
  // Vulkan bounds a double's error only as it does a float's, and OpenCL allows a half less than Vulkan does.
  if (bits != 32) return !is_glsl;
  if (code == IN_OPENCL(Rsqrt)) return true;
  return !m->options->rounds_division_and_root && (code == SpvOpFDiv || !is_glsl);
}

static bool is_enough(const Builder *b, uint32_t code, Type *scalar) {
  const Module *m = b->m;
  Offer offer = glsl_offer(code);
  // A bfloat is computed as a float, which then comes here.
  if (offer == OFFER_ENOUGH || scalar->kind != TYPE_FLOAT || is_bfloat(scalar)) return true;
  bool is_emulated = !is_legal_scalar(m, scalar);
  if (offer == OFFER_ARITHMETIC) return is_emulated || is_arithmetic_enough(b, code, scalar->bits);
  if (m->target->maths_set == SpvSetOpenCL) return !is_emulated;
  return offer == OFFER_ROUGH && b->fast_math & FLAG_AFN && scalar->bits <= 32;
}

static Value *call_on_each_lane(const Operation *o, const char *function, Type *result) {
  Builder *b = o->b;
  const char *name = str_format(b->m->scratch, "%s_f%u", function, scalar_bits(o->operands[0]->type)).data;
  Value **lanes = ARENA_ARRAY(b->m->scratch, Value *, type_lanes(result)), *arguments[3];
  for (uint32_t lane = 0; lane < type_lanes(result); lane++) {
    for (uint32_t i = 0; i < o->count; i++) {
      Value *x = o->operands[i];
      arguments[i] = x->type->kind == TYPE_VECTOR ? build_extract(b, x, lane) : x;
    }
    lanes[lane] = build_library_call(b, name, type_scalar(result), arguments, o->count);
  }
  return build_composite(b, result, lanes, type_lanes(result));
}

static Value *compute_halves_as_floats(const Operation *o) {
  Builder *b = o->b;
  Value *wide[3];
  for (uint32_t i = 0; i < o->count; i++)
    wide[i] = o->operands[i]->type == o->type ? at_least_single(b, o->operands[i]) : o->operands[i];
  Type *type = wide[0]->type;
  Value *result = build_accurate_maths(&(Operation){b, o->code, type, wide, o->count});
  if (result) return convert(b, result, o->type);
  // LLVM's own form, if there is one, since instructions may have been expanded already.
  Intrinsic intrinsic = o->code == SpvOpFDiv ? INTRINSIC_NONE : intrinsic_computed_by(operation_number(o->code));
  result = o->code == SpvOpFDiv ? fdiv(b, wide[0], wide[1])
           : intrinsic          ? build_intrinsic(b, intrinsic, type, wide, o->count)
                                : build_coded(b, o->code, type, wide, o->count);
  return convert(b, result, o->type);
}

// The last operand points to an integer, which a function of its own gives.
static Value *call_with_second_result(const Operation *o, const char *first, const char *second) {
  Operation on_values = *o;
  on_values.count--;
  Value *integer = call_on_each_lane(&on_values, second, int_like(o->b->m, o->type, 32));
  build_store(o->b, pointer_operand(o, on_values.count), integer, 0);
  return call_on_each_lane(&on_values, first, o->type);
}

Value *build_correctly_rounded(const Operation *o) {
  return call_on_each_lane(o, o->code == SpvOpFDiv ? "divide" : "sqrt", o->type);
}

Value *build_accurate_maths(const Operation *o) {
  uint32_t code = o->code;
  Type *scalar = type_scalar(o->type);
  if (is_enough(o->b, code, scalar)) return NULL;
  // By way of float, a fused sum would be rounded twice.
  if (scalar->bits == 16 && code != IN_OPENCL(Fma)) return compute_halves_as_floats(o);
  if (code == IN_OPENCL(Lgamma_r)) return call_with_second_result(o, "lgamma", "lgamma_sign");
  if (code == IN_OPENCL(Remquo)) return call_with_second_result(o, "remainder", "remquo_quotient");
  if (code == IN_OPENCL(Sqrt) && scalar->bits == 32 && !o->b->m->options->rounds_division_and_root)
    return call_on_each_lane(o, "near_sqrt", o->type);
  if (code == SpvOpFDiv) return build_correctly_rounded(o);
  return call_on_each_lane(o, spirv_entry_name(spirv_extended(SpvSetOpenCL, operation_number(code))), o->type);
}
