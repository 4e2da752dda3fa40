// A signature is a letter for the result, a colon, and a letter for each argument.
//
// A call has one overloaded type, T. The letters F, I, J, N, A and 3 all stand for T and say what it may be, and e, b
// and w are derived from it. Each other letter stands alone. `describe` says what each means.
#include "vulkan/intrinsics/intrinsics.h"
#include "vulkan/memory/model.h"

static const char overloaded_letters[] = "FIJNA3";

static bool is_float(const Type *t) { return t->kind == TYPE_FLOAT && t->bits <= 64 && t->format != FLOAT_BFLOAT; }
static bool is_integer(const Type *t) { return t->kind == TYPE_INT && t->bits > 1 && !(t->traits & TRAIT_ODD_INT); }

static bool fits(Module *m, char letter, Type *type, Type *overload) {
  Type *scalar = type_scalar(type);
  uint32_t lanes = type_lanes(type);
  if (strchr(overloaded_letters, letter) && type != overload) return false;
  switch (letter) {
  case 'F': return is_float(scalar);
  case 'I': return is_integer(scalar);
  case 'J':
  case 'n': return is_integer(type);
  case 'N': return is_float(scalar) || is_integer(scalar);
  case 'A': return is_float(scalar) || is_integer(scalar) || scalar == m->i1;
  case '3': return is_float(scalar) && lanes == 3;
  case 'e': return type == type_scalar(overload);
  case 'b': return type == type_shaped_like(m, m->i1, overload);
  case 'w': return type == type_shaped_like(m, m->i32, overload);
  case '1': return type == m->i1;
  case 'i': return type == m->i32;
  case 'f': return type == m->f32;
  case 's': return is_float(type);
  case '2': return scalar == m->f32 && lanes == 2;
  case '4': return scalar == m->i32 && lanes == 4;
  case 'c': return scalar == m->f32 && lanes <= SHADER_LANE_LIMIT;
  case 'o': return scalar == m->i32 && lanes <= SHADER_LANE_LIMIT;
  case 't': return (is_float(scalar) || is_integer(scalar)) && lanes <= SHADER_LANE_LIMIT;
  case 'p': return type->kind == TYPE_POINTER;
  case 'm': return type->kind == TYPE_METADATA;
  case 'M': return type_is_image(type);
  case 'S': return type->handle == HANDLE_SAMPLER;
  default: return type == m->void_type;
  }
}

static const char *describe(char letter) {
  switch (letter) {
  case 'F': return "half, float or double, or a vector of them";
  case 'I': return "i8, i16, i32 or i64, or a vector of them";
  case 'J':
  case 'n': return "i8, i16, i32 or i64";
  case 'N': return "a number or a vector of numbers";
  case 'A': return "a number, an i1, or a vector of them";
  case '3': return "a vector of three floats";
  case 'e': return "the argument's element type";
  case 'b': return "an i1 for each lane of the argument";
  case 'w': return "an i32 for each lane of the argument";
  case '1': return "i1";
  case 'i': return "i32";
  case 'f': return "float";
  case 's': return "half, float or double";
  case '2': return "<2 x float>";
  case '4': return "<4 x i32>";
  case 'c': return "one to four floats";
  case 'o': return "one to four i32s";
  case 't': return "one to four numbers";
  case 'p': return "a pointer";
  case 'm': return "metadata";
  case 'M': return "an image";
  case 'S': return "a sampler";
  default: return "void";
  }
}

static const char *expectation(Module *m, char letter, Type *type, Type *overload) {
  return strchr(overloaded_letters, letter) && type != overload ? type_text(m, overload) : describe(letter);
}

void check_shader_signature(Module *m, const Value *call, const ShaderIntrinsic *row) {
  const char *letters = row->signature + 2;
  uint32_t count = (uint32_t)strlen(letters);
  if (call_argument_count(call) != count)
    fail_on(m, call, "llvm.spv.%s takes %u argument%s, not %u", row->name, count, count == 1 ? "" : "s",
            call_argument_count(call));
  uint32_t first = (uint32_t)strcspn(letters, overloaded_letters);
  Type *overload = first < count ? operand(call, first)->type : m->void_type;
  for (uint32_t i = 0; i < count; i++) {
    Type *type = operand(call, i)->type;
    if (!fits(m, letters[i], type, overload))
      fail_on(m, call, "argument %u of llvm.spv.%s must be %s, not %s", i + 1, row->name,
              expectation(m, letters[i], type, overload), type_text(m, type));
  }
  if (!fits(m, row->signature[0], call->type, overload))
    fail_on(m, call, "the result of llvm.spv.%s must be %s, not %s", row->name,
            expectation(m, row->signature[0], call->type, overload), type_text(m, call->type));
}
