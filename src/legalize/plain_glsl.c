// Plain forms of the GLSL.std.450 instructions that llvm.spv.* intrinsics become: for a target that has only
// OpenCL.std, and for the types that GLSL.std.450 does not take or that are emulated.
#include "legalize/float_formula.h"
#include "legalize/legality.h"
#include "legalize/plain.h"
#include "spirv/target.h"

static const double degrees_in_a_radian = 57.295779513082320877;

// The instructions that OpenCL.std has too, wherever GLSL's result is defined.
static const uint16_t twins[][2] = {
    {IN_GLSL(InverseSqrt), IN_OPENCL(Rsqrt)},   {IN_GLSL(Degrees), IN_OPENCL(Degrees)},
    {IN_GLSL(Radians), IN_OPENCL(Radians)},     {IN_GLSL(FSign), IN_OPENCL(Sign)},
    {IN_GLSL(Step), IN_OPENCL(Step)},           {IN_GLSL(SmoothStep), IN_OPENCL(Smoothstep)},
    {IN_GLSL(NClamp), IN_OPENCL(FClamp)},       {IN_GLSL(SClamp), IN_OPENCL(SClamp)},
    {IN_GLSL(UClamp), IN_OPENCL(UClamp)},       {IN_GLSL(Cross), IN_OPENCL(Cross)},
    {IN_GLSL(Length), IN_OPENCL(Length)},       {IN_GLSL(Distance), IN_OPENCL(Distance)},
    {IN_GLSL(Normalize), IN_OPENCL(Normalize)},
};

static Value *build_twin(const Operation *o) {
  for (size_t i = 0; i < COUNT_OF(twins); i++)
    if (twins[i][0] == o->code) return build_coded(o->b, twins[i][1], o->type, o->operands, o->count);
  return NULL;
}

// Each gives -1 if there is no such bit. The highest bit of a negative number is its highest zero.
static Value *find_bit(const Operation *o) {
  Builder *b = o->b;
  Value *x = o->operands[0];
  uint32_t bits = scalar_bits(x->type);
  if (bits < 32)
    return build_coded(b, o->code, o->type, VALUES(build_int_resize(b, x, o->type, o->code == IN_GLSL(FindSMsb))));
  if (o->code == IN_GLSL(FindILsb)) {
    Value *lowest = resize(b, call_binary(b, INTRINSIC_CTTZ, x, const_bool(b->m, false)), o->type);
    return build_select(b, is_zero(b, x), const_signed(b->m, o->type, -1), lowest);
  }
  if (o->code == IN_GLSL(FindSMsb)) x = bit_xor(b, x, ashr_by(b, x, bits - 1));
  return sub(b, const_int(b->m, o->type, bits - 1), resize(b, leading_zeros(b, x), o->type));
}

static Value *scaled(Builder *b, Value *vector, Value *factor) {
  return fmul(b, vector, build_splat(b, vector->type, factor));
}

// k = 1 - eta^2 * (1 - cos^2). Below zero the reflection is total, and the result is 0.
static Value *refract(Builder *b, Value *incident, Value *normal, Value *eta) {
  Value *cosine = build_float_dot(b, normal, incident), *one = number_like(b, eta, 1), *square = fmul(b, eta, eta);
  Value *k = fsub(b, one, fmul(b, square, fsub(b, one, fmul(b, cosine, cosine))));
  Value *root = call_unary(b, INTRINSIC_SQRT, k), *bend = scaled(b, normal, fadd(b, fmul(b, eta, cosine), root));
  Value *refracted = fsub(b, scaled(b, incident, eta), bend);
  return build_select(b, compare_with(b, FCMP_OLT, k, 0), zero_like(b, incident), refracted);
}

// t * t * (3 - 2 * t), where t says how far x is between the edges.
static Value *smooth_step(Builder *b, Value *low, Value *high, Value *x) {
  Value *way = fsub(b, x, low), *t = fdiv(b, way, fsub(b, high, low));
  t = call_binary(b, INTRINSIC_MINNUM, call_binary(b, INTRINSIC_MAXNUM, t, zero_like(b, t)), number_like(b, t, 1));
  Value *square = fmul(b, t, t);
  return fmul(b, square, fadd_number(b, fmul_by(b, t, -2), 3));
}

static Value *rotate_lanes(Builder *b, Value *x) { return build_shuffle(b, x, NULL, (int32_t[]){1, 2, 0}, 3); }

static Value *cross(Builder *b, Value *x, Value *y) {
  Value *first = fmul(b, x, rotate_lanes(b, y));
  return rotate_lanes(b, fsub(b, first, fmul(b, y, rotate_lanes(b, x))));
}

Value *build_plain_glsl(const Operation *o) {
  Builder *b = o->b;
  Module *m = b->m;
  Value *x = o->operands[0], *y = o->operands[o->count > 1], *last = o->operands[o->count - 1];
  // The plain form of a twin may be this instruction again, so an emulated type takes the formulas here first.
  bool emulates = is_emulated_float(m, x->type);
  bool prefers_twin = m->target->maths_set == SpvSetOpenCL || is_emulated_int(m, o->type);
  Value *twin = prefers_twin && !emulates ? build_twin(o) : NULL;
  if (twin) return twin;
  switch (operation_number(o->code)) {
  case GLSLstd450InverseSqrt: return fdiv(b, number_like(b, x, 1), call_unary(b, INTRINSIC_SQRT, x));
  case GLSLstd450SmoothStep: return smooth_step(b, x, y, last);
  case GLSLstd450Cross: return cross(b, x, y);
  case GLSLstd450Degrees: return fmul_by(b, x, degrees_in_a_radian);
  case GLSLstd450Radians: return fmul_by(b, x, 1 / degrees_in_a_radian);
  case GLSLstd450Fract: return fsub(b, x, call_unary(b, INTRINSIC_FLOOR, x));
  case GLSLstd450FMix: { // OpenCL's mix is undefined outside 0 to 1
    Value *from_x = fmul(b, x, fsub(b, number_like(b, x, 1), last));
    return fadd(b, from_x, fmul(b, y, last));
  }
  case GLSLstd450SAbs: return call_binary(b, INTRINSIC_ABS, x, const_bool(m, false));
  case GLSLstd450SMin: return call_binary(b, INTRINSIC_SMIN, x, y);
  case GLSLstd450SMax: return call_binary(b, INTRINSIC_SMAX, x, y);
  case GLSLstd450UMin: return call_binary(b, INTRINSIC_UMIN, x, y);
  case GLSLstd450UMax: return call_binary(b, INTRINSIC_UMAX, x, y);
  case GLSLstd450SSign: return build_intrinsic(b, INTRINSIC_SCMP, o->type, VALUES(x, zero_like(b, x)));
  case GLSLstd450FindILsb:
  case GLSLstd450FindSMsb:
  case GLSLstd450FindUMsb: return find_bit(o);
  case GLSLstd450FaceForward: {
    Value *faces = compare_with(b, FCMP_OLT, build_float_dot(b, last, y), 0);
    return build_select(b, faces, x, build_fneg(b, x));
  }
  case GLSLstd450Reflect: return fsub(b, x, scaled(b, y, fmul_by(b, build_float_dot(b, y, x), 2)));
  case GLSLstd450Refract: return refract(b, x, y, last);
  case GLSLstd450PackHalf2x16: return bitcast(b, convert(b, x, type_vector(m, m->f16, 2)), o->type);
  case GLSLstd450UnpackHalf2x16: return convert(b, bitcast(b, x, type_vector(m, m->f16, 2)), o->type);
  default: return emulates ? build_twin(o) : NULL;
  }
}
