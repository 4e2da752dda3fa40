// SPV_INTEL_fp_max_error. !fpmath only loosens the default accuracy, so it is a hint; a call of llvm.fpbuiltin.* with
// "fpbuiltin-max-error" needs the extension if it asks for more than OpenCL promises anyway, or the built-in library
// gives.
#include "extension/extension.h"
#include "extension/parts.h"

#include "base/floats.h"
#include "legalize/plain.h"

#include <math.h>

enum { FLOAT_EXPONENT_BITS = 8, FLOAT_FRACTION_BITS = 23 };

static const char max_error_key[] = "fpbuiltin-max-error";

void lower_accuracy_hint(Module *m, Value *inst) {
  if (!may_use(m->target, CAPABILITY(FPMaxErrorINTEL))) return;
  const Value *error = md_value(md_item(md_attached(inst, "fpmath"), 0));
  if (error && error->op == OP_CONST_FLOAT && error->type == m->f32 && type_scalar(inst->type)->kind == TYPE_FLOAT)
    set_decoration(m, inst, SpvDecorationFPMaxErrorDecorationINTEL, VALUES(const_literal(m, (uint32_t)error->bits)));
}

static bool has_float_arguments(const Value *call, Type *type, uint32_t count) {
  for (uint32_t i = 0; i < count; i++)
    if (operand(call, i)->type != type) return false;
  return type_scalar(type)->kind == TYPE_FLOAT;
}

// NULL if there is no such operation on these types.
static Value *build_operation(Builder *b, Str name, Value *call) {
  Module *m = b->m;
  uint32_t count = call_argument_count(call);
  Value **arguments = operands(call);
  for (Op op = 0; op < OP_COUNT; op++)
    if (op_in(op, OPS_FLOAT_BINARY) && str_is(name, op_spelling(op)) && count == 2 &&
        has_float_arguments(call, call->type, 2))
      return build(b, op, call->type, arguments, 2);
  if (str_is(name, "sincos") && count == 3 && has_float_arguments(call, arguments[0]->type, 1) &&
      arguments[1]->type->kind == TYPE_POINTER && arguments[2]->type->kind == TYPE_POINTER) {
    Type *type = arguments[0]->type;
    Value *sine = build_ext_inst(b, SpvSetOpenCL, OpenCLstd_Sincos, type,
                                 VALUES(arguments[0], build_pointer_as(b, arguments[2], type)));
    build_store(b, arguments[1], sine, 0);
    return sine;
  }
  const GrammarEntry *entry = spirv_extended_named(SpvSetOpenCL, name);
  if (!entry || entry->value > OpenCLstd_Trunc || entry->operand_count != count) return NULL;
  bool is_ldexp = entry->value == OpenCLstd_Ldexp;
  if (is_ldexp && arguments[1]->type != type_shaped_like(m, m->i32, call->type)) return NULL;
  if (!has_float_arguments(call, call->type, is_ldexp ? 1 : count)) return NULL;
  return build_ext_inst(b, SpvSetOpenCL, entry->value, call->type, arguments, count);
}

// The error in ulps that OpenCL's full profile allows the operation on a float. Halves and doubles are allowed no more.
static double promised_error(Str name, Type *type) {
  static const struct {
    char names[72];
    float ulps;
  } bounds[] = {
      {"fadd fsub fmul frem fmod ldexp", 0.5F},
      {"cbrt log1p rsqrt", 2},
      {"fdiv", 2.5F},
      {"exp exp2 exp10 expm1 log log2 log10 sqrt", 3},
      {"acos acosh asin asinh cos cosh cospi hypot sin sincos sinh sinpi", 4},
      {"acospi asinpi atan atanh atanpi tan tanh", 5},
      {"atan2 atan2pi tanpi", 6},
      {"erf erfc pow powr tgamma", 16},
  };
  if (scalar_bits(type) == 64 && (str_is(name, "fdiv") || str_is(name, "sqrt"))) return 0.5;
  for (size_t i = 0; i < COUNT_OF(bounds); i++)
    for (Str rest = str_of(bounds[i].names); rest.size;)
      if (str_equal(str_split(&rest, ' '), name)) return bounds[i].ulps;
  return INFINITY;
}

void lower_accurate_builtin(Module *m, Value *call) {
  Str name = str_drop(function_name(called_function(call)), strlen("llvm.fpbuiltin."));
  name = str_split(&name, '.');
  Builder b = builder_before(m, call);
  Value *result = build_operation(&b, name, call);
  if (!result) fail_on(m, call, "the target has no llvm.fpbuiltin.%.*s of these types", STR_ARG(name));
  const Str *text = call_attrs(call) ? attr_string(&call_attrs(call)->function, max_error_key) : NULL;
  uint64_t bits = 0;
  if (text && !float_parse(*text, FLOAT_EXPONENT_BITS, FLOAT_FRACTION_BITS, &bits))
    fail_on(m, call, "the attribute \"%s\" needs a number", max_error_key);
  double allowed = float_bits_to_double(bits, FLOAT_EXPONENT_BITS, FLOAT_FRACTION_BITS);
  bool has_extension = may_use(m->target, CAPABILITY(FPMaxErrorINTEL));
  if (text && (has_extension || allowed < promised_error(name, result->type))) {
    if (!has_extension && allowed >= 0.5 && str_is_one_of(name, "fdiv sqrt") && type_scalar(result->type) == m->f32) {
      uint32_t code = result->op == OP_FDIV ? SpvOpFDiv : IN_OPENCL(Sqrt);
      value_remove(result);
      result = build_correctly_rounded(&(Operation){&b, code, call->type, operands(call), call_argument_count(call)});
    } else {
      decorate_word(m, result, SpvDecorationFPMaxErrorDecorationINTEL, (uint32_t)bits);
    }
  }
  value_set_name(m, result, value_name(call));
  if (call->type == m->void_type)
    value_remove(call);
  else
    value_replace(call, result);
}

// An attribute on a call, and metadata on any other instruction.
static void raise_instruction(Module *m, Value *inst) {
  const Decoration *d = take_decoration(m, inst, SpvDecorationFPMaxErrorDecorationINTEL);
  if (!d) return;
  Buffer text = {.arena = m->arena};
  float_print_general(&text, float_bits_to_double(decoration_word(d, 0), FLOAT_EXPONENT_BITS, FLOAT_FRACTION_BITS), 9);
  if (inst->op == OP_CALL) {
    AttrList *attrs = attrs_copy(m, call_attrs(inst), call_argument_count(inst));
    attr_add_string(m, &attrs->function, str_of(max_error_key), buffer_finish(&text));
    extra_of(inst)->attrs = attrs;
  } else {
    Md *number = md_new_string(m, buffer_finish(&text));
    md_attach(m, inst, str_of(max_error_key), md_new_tuple(m, &number, 1));
  }
}

void raise_accuracy(Module *m) {
  if (!declares_capability(m, SpvCapabilityFPMaxErrorINTEL)) return;
  FOR_DEFINITIONS (fn, m)
    FOR_BODY (inst, fn) raise_instruction(m, inst);
}
