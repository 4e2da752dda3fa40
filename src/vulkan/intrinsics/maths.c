// Arithmetic. Most rows are one instruction of GLSL.std.450; the rest are built here.
#include "base/bits.h"
#include "ir/intrinsic.h"
#include "spirv/target.h"
#include "vulkan/intrinsics/intrinsics.h"

static const double degrees_in_a_radian = 57.295779513082320877;

// llvm.is.fpclass's masks.
enum { CLASSES_NORMAL = 0x108, CLASSES_FINITE = 0x1F8 };

static Value *glsl(Builder *b, uint32_t number, Type *type, Value *const *values, uint32_t count) {
  return build_ext_inst(b, SpvSetGLSL, number, type, values, count);
}

static Value *sign(Builder *b, Value *x, Type *type) {
  b->fast_math = FLAGS_FAST_MATH; // the result is an integer, so the call cannot have flags
  if (type_scalar(x->type)->kind == TYPE_FLOAT)
    return build_cast(b, OP_FPTOSI, glsl(b, GLSLstd450FSign, x->type, VALUES(x)), type);
  return build_int_resize(b, glsl(b, GLSLstd450SSign, x->type, VALUES(x)), type, true);
}

static bool has_integer_dot(const Module *m) { return may_use(m->target, CAPABILITY(DotProduct)); }

static Value *short_dot(Builder *b, SpvOp opcode, Value *x, Value *y) {
  if (x->type->kind != TYPE_VECTOR) return build_binary(b, opcode == SpvOpDot ? OP_FMUL : OP_MUL, x, y);
  if (opcode == SpvOpDot || has_integer_dot(b->m)) return build_spirv(b, opcode, x->type->element, VALUES(x, y));
  Value *products = build_binary(b, OP_MUL, x, y), *sum = build_extract(b, products, 0);
  for (uint32_t i = 1; i < type_lanes(x->type); i++) sum = build_binary(b, OP_ADD, sum, build_extract(b, products, i));
  return sum;
}

static Value *dot(Builder *b, SpvOp opcode, Value *x, Value *y) {
  Value *sum = NULL;
  for (uint32_t first = 0, lanes = type_lanes(x->type); first < lanes; first += SHADER_LANE_LIMIT) {
    uint32_t count = (uint32_t)min_u64(SHADER_LANE_LIMIT, lanes - first);
    Value *left = build_lane_range(b, x, first, count), *right = build_lane_range(b, y, first, count);
    Value *part = short_dot(b, opcode, left, right);
    sum = sum ? build_binary(b, opcode == SpvOpDot ? OP_FADD : OP_ADD, sum, part) : part;
  }
  return sum;
}

static Value *packed_byte(Builder *b, Value *word, uint32_t index, bool is_signed) {
  return build_binary_int(b, is_signed ? OP_ASHR : OP_LSHR, build_binary_int(b, OP_SHL, word, 24 - 8 * index), 24);
}

static Value *packed_dot(Builder *b, Value *const arguments[3], bool is_signed) {
  Value *sum = arguments[0], *x = arguments[1], *y = arguments[2];
  if (has_integer_dot(b->m)) {
    Value *format = const_literal(b->m, SpvPackedVectorFormatPackedVectorFormat4x8Bit);
    Value *product = build_spirv(b, is_signed ? SpvOpSDot : SpvOpUDot, b->m->i32, VALUES(x, y, format));
    return build_binary(b, OP_ADD, sum, product);
  }
  for (uint32_t i = 0; i < 4; i++) {
    Value *left = packed_byte(b, x, i, is_signed), *right = packed_byte(b, y, i, is_signed);
    sum = build_binary(b, OP_ADD, sum, build_binary(b, OP_MUL, left, right));
  }
  return sum;
}

// Whether all or any lanes are other than zero.
static Value *test_lanes(Builder *b, SpvOp opcode, Value *x) {
  Value *result = NULL;
  for (uint32_t first = 0, lanes = type_lanes(x->type); first < lanes; first += SHADER_LANE_LIMIT) {
    Value *part = build_lane_range(b, x, first, (uint32_t)min_u64(SHADER_LANE_LIMIT, lanes - first));
    Type *scalar = type_scalar(part->type);
    if (scalar != b->m->i1)
      part = build_compare(b, scalar->kind == TYPE_FLOAT ? FCMP_UNE : ICMP_NE, part, const_zero(b->m, part->type));
    if (part->type->kind == TYPE_VECTOR) part = build_spirv(b, opcode, b->m->i1, VALUES(part));
    result = result ? build_binary(b, opcode == SpvOpAll ? OP_AND : OP_OR, result, part) : part;
  }
  return result;
}

// The instructions take 32 bits only, and give -1 if there is no such bit.
static Value *find_bit(Builder *b, uint32_t number, Value *x, Type *words) {
  if (type_scalar(x->type)->bits <= 32)
    return glsl(b, number, words, VALUES(build_int_resize(b, x, words, number == GLSLstd450FindSMsb)));
  if (number == GLSLstd450FindSMsb) {
    x = build_binary(b, OP_XOR, x, build_binary_int(b, OP_ASHR, x, 63));
    number = GLSLstd450FindUMsb;
  }
  Value *low = find_bit(b, number, build_cast(b, OP_TRUNC, x, words), words);
  Value *high = find_bit(b, number, build_cast(b, OP_TRUNC, build_binary_int(b, OP_LSHR, x, 32), words), words);
  // This adds 32 and leaves -1 alone, and -1 loses both comparisons.
  high = build_binary_int(b, OP_OR, high, 32);
  return glsl(b, number == GLSLstd450FindILsb ? GLSLstd450UMin : GLSLstd450SMax, words, VALUES(low, high));
}

// A number that sorts as the constant does.
static uint64_t sort_key(const Value *constant, bool is_signed) {
  uint64_t sign_bit = (uint64_t)1 << (constant->type->bits - 1), bits = constant->bits;
  if (constant->op == OP_CONST_FLOAT && (bits & sign_bit)) return ~bits & (sign_bit - 1);
  return is_signed ? bits ^ sign_bit : bits;
}

static bool is_number(const Value *v) { return v && (v->op == OP_CONST_INT || v->op == OP_CONST_FLOAT); }

static bool are_ordered_constants(Module *m, Value *low, Value *high, bool is_signed) {
  for (uint32_t i = 0; i < type_lanes(low->type); i++) {
    const Value *first = low->type->kind == TYPE_VECTOR ? const_part(m, low, i) : low;
    const Value *second = low->type->kind == TYPE_VECTOR ? const_part(m, high, i) : high;
    if (!is_number(first) || !is_number(second) || sort_key(first, is_signed) > sort_key(second, is_signed))
      return false;
  }
  return true;
}

// HLSL's clamp is min(max(x, low), high) for any bounds. The one instruction is undefined if low is above high.
static Value *clamp(const ShaderCall *call, uint32_t max, uint32_t min) {
  Builder *b = call->b;
  Value *x = call->arguments[0], *low = call->arguments[1], *high = call->arguments[2];
  bool is_signed = call->row->id != SHADER_UCLAMP;
  if (are_ordered_constants(b->m, low, high, is_signed))
    return glsl(b, call->row->number, x->type, VALUES(x, low, high));
  return glsl(b, min, x->type, VALUES(glsl(b, max, x->type, VALUES(x, low)), high));
}

Value *lower_shader_maths(ShaderCall *call) {
  Builder *b = call->b;
  Module *m = b->m;
  Value **arguments = call->arguments, *x = arguments[0];
  Type *type = call->type;
  switch (call->row->id) {
  case SHADER_DEGREES:
  case SHADER_RADIANS:
    if (type_scalar(type) != m->f64) break; // the instructions take no doubles
    return build_binary(
        b, OP_FMUL, x,
        const_float(m, type, call->row->id == SHADER_DEGREES ? degrees_in_a_radian : 1 / degrees_in_a_radian));
  case SHADER_REFRACT: arguments[2] = build_float_resize(b, arguments[2], type_scalar(type)); break;
  case SHADER_SATURATE: return glsl(b, GLSLstd450NClamp, type, VALUES(x, const_zero(m, type), const_float(m, type, 1)));
  case SHADER_NCLAMP: return clamp(call, GLSLstd450NMax, GLSLstd450NMin);
  case SHADER_SCLAMP: return clamp(call, GLSLstd450SMax, GLSLstd450SMin);
  case SHADER_UCLAMP: return clamp(call, GLSLstd450UMax, GLSLstd450UMin);
  case SHADER_SIGN: return sign(b, x, type);
  case SHADER_FDOT: return dot(b, SpvOpDot, x, arguments[1]);
  case SHADER_SDOT: return dot(b, SpvOpSDot, x, arguments[1]);
  case SHADER_UDOT: return dot(b, SpvOpUDot, x, arguments[1]);
  case SHADER_DOT4_SIGNED: return packed_dot(b, arguments, true);
  case SHADER_DOT4_UNSIGNED: return packed_dot(b, arguments, false);
  case SHADER_ALL: return test_lanes(b, SpvOpAll, x);
  case SHADER_ANY: return test_lanes(b, SpvOpAny, x);
  case SHADER_FIRST_BIT_LOW: return find_bit(b, GLSLstd450FindILsb, x, type);
  case SHADER_FIRST_BIT_SHIGH: return find_bit(b, GLSLstd450FindSMsb, x, type);
  case SHADER_FIRST_BIT_UHIGH: return find_bit(b, GLSLstd450FindUMsb, x, type);
  default: break;
  }
  return glsl(b, call->row->number, type, arguments, call->count);
}

Value *lower_shader_classification(ShaderCall *call) {
  if (call->row->number) return build_spirv(call->b, call->row->number, call->type, call->arguments, 1);
  // Only kernels have instructions for the other two.
  Value *classes = const_i32(call->b->m, call->row->id == SHADER_IS_FINITE ? CLASSES_FINITE : CLASSES_NORMAL);
  return build_intrinsic(call->b, INTRINSIC_IS_FPCLASS, call->type, VALUES(call->arguments[0], classes));
}
