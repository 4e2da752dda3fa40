// convert_T, and Intel's conversions between floats and bfloat16 bits.
#include "builtin/family.h"

// By SpvFPRoundingMode.
static const char rounding_suffixes[][5] = {"_rte", "_rtz", "_rtp", "_rtn"};

void eat_conversion_suffixes(Str *name, Builtin *builtin) {
  for (int32_t mode = 0; mode < (int32_t)COUNT_OF(rounding_suffixes) && builtin->rounding == NO_ROUNDING; mode++)
    if (str_eat_suffix(name, rounding_suffixes[mode])) builtin->rounding = mode;
  builtin->saturates = str_eat_suffix(name, "_sat");
}

void decorate_conversion(Call *c, Value *inst) {
  const Builtin *builtin = c->builtin;
  if (builtin->saturates) decorate(c->m, inst, SpvDecorationSaturatedConversion, NO_VALUES);
  if (builtin->rounding != NO_ROUNDING)
    decorate_word(c->m, inst, SpvDecorationFPRoundingMode, (uint32_t)builtin->rounding);
}

void write_rounding_suffix(Buffer *name, uint32_t mode) {
  if (mode < COUNT_OF(rounding_suffixes)) buffer_text(name, rounding_suffixes[mode]);
}

void write_conversion_suffixes(Buffer *name, const Value *inst, bool saturates) {
  const Decoration *rounding = find_decoration(inst, SpvDecorationFPRoundingMode);
  if (saturates || find_decoration(inst, SpvDecorationSaturatedConversion)) buffer_text(name, "_sat");
  if (rounding && rounding->count) write_rounding_suffix(name, (uint32_t)rounding->operands[0]->bits);
}

// Rounding means nothing here, and saturation only if the result's range lacks some of the source's.
static Value *convert_integer(Call *c, Value *value, bool from_unsigned, bool to_unsigned) {
  uint32_t from_bits = type_scalar(value->type)->bits, to_bits = type_scalar(c->type)->bits;
  bool always_fits = from_unsigned == to_unsigned ? to_bits >= from_bits : from_unsigned && to_bits > from_bits;
  bool keeps_details = c->m->options->profile.keeps_conversion_details && to_bits != from_bits;
  if (keeps_details && !c->builtin->saturates && !from_unsigned && to_bits < from_bits)
    return build_operation(c, SpvOpSConvert, c->type, &value, 1);
  if (!c->builtin->saturates || (always_fits && !keeps_details))
    return build_int_resize(&c->b, value, c->type, !from_unsigned);
  if (from_unsigned != to_unsigned)
    return build_operation(c, from_unsigned ? SpvOpSatConvertUToS : SpvOpSatConvertSToU, c->type, &value, 1);
  Value *result = build_operation(c, to_unsigned ? SpvOpUConvert : SpvOpSConvert, c->type, &value, 1);
  decorate(c->m, result, SpvDecorationSaturatedConversion, NO_VALUES);
  return result;
}

static Value *convert_with_float(Call *c, Op op, SpvOp opcode) {
  if (!c->builtin->saturates && c->builtin->rounding == NO_ROUNDING)
    return build_cast(&c->b, op, c->arguments[0], c->type);
  Value *result = build_operation(c, opcode, c->type, c->arguments, 1);
  decorate_conversion(c, result);
  return result;
}

static Value *lower_conversion(Call *c) {
  require_signature(c, c->count == 1 && c->type == c_type_to_ir(c->m, c->builtin->named_type));
  Value *value = c->arguments[0];
  const Type *from = type_scalar(value->type), *to = type_scalar(c->type);
  bool from_unsigned = argument_is_unsigned(c, 0), to_unsigned = c_is_unsigned(c->builtin->named_type);
  require_signature(c, type_lanes(value->type) == type_lanes(c->type) &&
                           (from->kind == TYPE_FLOAT || (from->kind == TYPE_INT && from->bits > 1)));
  if (from->kind == TYPE_INT && to->kind == TYPE_INT) return convert_integer(c, value, from_unsigned, to_unsigned);
  if (from->kind == TYPE_INT)
    return from_unsigned ? convert_with_float(c, OP_UITOFP, SpvOpConvertUToF)
                         : convert_with_float(c, OP_SITOFP, SpvOpConvertSToF);
  if (to->kind == TYPE_INT)
    return to_unsigned ? convert_with_float(c, OP_FPTOUI, SpvOpConvertFToU)
                       : convert_with_float(c, OP_FPTOSI, SpvOpConvertFToS);
  if (from == to) return value;
  require_signature(c, from->bits != to->bits);
  if (from->bits < to->bits && !c->m->options->profile.keeps_conversion_details)
    return build_cast(&c->b, OP_FPEXT, value, c->type);
  return convert_with_float(c, from->bits < to->bits ? OP_FPEXT : OP_FPTRUNC, SpvOpFConvert);
}

// The element of a vector or of a cooperative matrix.
static const Type *element_of(Type *type) {
  return type->kind == TYPE_TARGET && type->member_count ? type->members[0] : type_scalar(type);
}

static Value *lower_bfloat_conversion(Call *c) {
  require_signature(c, c->count == 1);
  bool narrows = c->builtin->operation == SpvOpConvertFToBF16INTEL;
  Type *floats = narrows ? c->arguments[0]->type : c->type, *bits = narrows ? c->type : c->arguments[0]->type;
  uint32_t lanes = c->builtin->named_type->kind == C_VECTOR ? c->builtin->named_type->number : 1;
  require_signature(c, element_of(floats) == c->m->f32 && element_of(bits) == c->m->i16 &&
                           type_lanes(floats) == lanes && type_lanes(bits) == lanes);
  return become_operation(c, c->builtin->operation);
}

// intel_convert_bfloat16N_as_ushortN and intel_convert_as_bfloat16N_floatN.
static bool resolve_bfloat_conversion(Module *m, Builtin *builtin) {
  Str name = builtin->stem;
  bool narrows = str_eat(&name, "intel_convert_bfloat16");
  if (!narrows && !str_eat(&name, "intel_convert_as_bfloat16")) return false;
  str_split(&name, '_');
  if (narrows && !str_eat(&name, "as_")) return false;
  builtin->named_type = c_arithmetic_named(m, name);
  builtin->operation = narrows ? SpvOpConvertFToBF16INTEL : SpvOpConvertBF16ToFINTEL;
  builtin->lower = lower_bfloat_conversion;
  return builtin->named_type != NULL;
}

bool resolve_conversion(Module *m, Builtin *builtin) {
  Str name = builtin->stem;
  if (!str_eat(&name, "convert_")) return resolve_bfloat_conversion(m, builtin);
  eat_conversion_suffixes(&name, builtin);
  builtin->named_type = c_arithmetic_named(m, name);
  builtin->lower = lower_conversion;
  return builtin->named_type && !(builtin->saturates && c_innermost(builtin->named_type)->kind >= C_FLOAT);
}

static Value *raise_bfloat_conversion(Raising *r) {
  Str lanes = r->type->kind == TYPE_VECTOR ? str_format(r->m->scratch, "%u", (unsigned)r->type->length) : STR("");
  bool narrows = r->operation == SpvOpConvertFToBF16INTEL;
  pass(r, r->operands[0], false);
  return call_builtin(r,
                      str_format(r->m->scratch, "intel_convert_%sbfloat16%.*s_%s%.*s", narrows ? "" : "as_",
                                 STR_ARG(lanes), narrows ? "as_ushort" : "float", STR_ARG(lanes)),
                      r->type);
}

static bool is_opencl_number(Type *type) {
  return (type_scalar(type)->kind == TYPE_INT || type_scalar(type)->kind == TYPE_FLOAT) &&
         !(type->traits & (TRAIT_BOOL | TRAIT_ODD_INT | TRAIT_BFLOAT));
}

Value *raise_conversion(Raising *r) {
  uint32_t op = r->operation;
  if (op == SpvOpConvertFToBF16INTEL || op == SpvOpConvertBF16ToFINTEL) return raise_bfloat_conversion(r);
  bool saturates = op == SpvOpSatConvertSToU || op == SpvOpSatConvertUToS;
  if (!saturates && (op < SpvOpConvertFToU || op > SpvOpFConvert)) return NULL;
  if (!is_opencl_number(r->type) || !is_opencl_number(r->operands[0]->type)) return NULL;
  Buffer name = {.arena = r->m->scratch};
  buffer_text(&name, "convert_");
  // An integer that only changes its width has the same bits with either sign, and llvm-spirv calls it signed, except
  // for the operand that is widened with zeros.
  bool only_resizes = op == SpvOpUConvert && !value_decorations(r->inst);
  bool to_unsigned = op == SpvOpConvertFToU || op == SpvOpSatConvertSToU || (op == SpvOpUConvert && !only_resizes);
  bool from_unsigned =
      op == SpvOpConvertUToF || op == SpvOpSatConvertUToS ||
      (op == SpvOpUConvert && (!only_resizes || scalar_bits(r->operands[0]->type) < scalar_bits(r->type)));
  write_c_type(&name, c_type_of(r->m, r->type, to_unsigned));
  write_conversion_suffixes(&name, r->inst, saturates);
  pass(r, r->operands[0], from_unsigned);
  r->is_pure = true;
  return call_builtin(r, buffer_finish(&name), r->type);
}
