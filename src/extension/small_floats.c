// Floats of 4 and 8 bits, which LLVM lacks. IR keeps them in integers, perhaps packed, and converts them by calls named
// __builtin_spirv_{operation}{from}To{to}{EXT or INTEL}. SPIR-V has types for them, which are target("spirv.Float",
// bits, encoding) and target("spirv.Vector", element, lanes) here.
#include "extension/parts.h"

#include "builtin/mangle.h"

#define PREFIX "__builtin_spirv_"

enum { NOT_ENCODED = -1 };

typedef struct SmallFormat {
  char name[5];
  uint32_t bits;
  int32_t encoding;
  bool is_intel; // a name with it ends in INTEL
} SmallFormat;

static const SmallFormat formats[] = {
    {"FP16", 16, NOT_ENCODED},
    {"BF16", 16, NOT_ENCODED},
    {"Int4", 4, NOT_ENCODED, true},
    {"Int8", 8, NOT_ENCODED, true},
    {"E4M3", 8, SpvFPEncodingFloat8E4M3EXT},
    {"E5M2", 8, SpvFPEncodingFloat8E5M2EXT},
    {"E2M1", 4, SpvFPEncodingFloat4E2M1EXT},
    {"E2M1", 4, SpvFPEncodingFloat4E2M1INTEL, true},
};
static const SmallFormat *const half = &formats[0], *const bfloat = &formats[1], *const int4 = &formats[2],
                                *const int8 = &formats[3];

typedef struct SmallFloatOperation {
  char name[24];
  uint32_t to_float, to_integer; // opcodes
  uint32_t most_operands;
} SmallFloatOperation;

// Clamping to an 8-bit float is also an OpFConvert with a decoration, which is what is written.
static const SmallFloatOperation operations[] = {
    {"Convert", SpvOpFConvert, SpvOpConvertFToS, 1},
    {"ClampConvert", SpvOpClampConvertFToFINTEL, SpvOpClampConvertFToSINTEL, 1},
    {"StochasticRound", SpvOpStochasticRoundFToFINTEL, SpvOpNop, 3},
    {"ClampStochasticRound", SpvOpClampStochasticRoundFToFINTEL, SpvOpClampStochasticRoundFToSINTEL, 3},
};
static const SmallFloatOperation *const convert = &operations[0], *const clamp = &operations[1];

typedef struct Conversion {
  const SmallFloatOperation *operation;
  const SmallFormat *from, *to;
} Conversion;

static Type *matrix_of(Module *m, const Type *matrix, Type *element) {
  return type_target(m, matrix->name, &element, 1, matrix->numbers, matrix->number_count);
}

static Type *element_type(Module *m, const SmallFormat *format) {
  if (format == half || format == bfloat) return type_float(m, format == half ? FLOAT_HALF : FLOAT_BFLOAT);
  if (format == int4 || format == int8) return type_int(m, format->bits);
  return type_handle(m, HANDLE_ENCODED_FLOAT, NULL, (uint32_t[]){format->bits, (uint32_t)format->encoding}, 2);
}

// Removes a format's name from the start of `name`. E2M1 has two encodings, of which Intel's is the second.
static const SmallFormat *eat_format(Str *name, bool is_intel) {
  const SmallFormat *found = NULL;
  for (const SmallFormat *f = formats; f < formats + COUNT_OF(formats); f++)
    if (str_starts_with(*name, f->name) && (!found || is_intel)) found = f;
  if (found) str_eat(name, found->name);
  return found;
}

static bool parse_conversion(const Module *m, Str name, Conversion *c) {
  if (str_starts_with(name, "_Z")) name = mangled_stem(name);
  if (!str_eat(&name, PREFIX)) return false;
  bool is_intel = str_eat_suffix(&name, "INTEL");
  if (!is_intel && !str_eat_suffix(&name, "EXT")) return false;
  c->operation = NULL;
  for (size_t i = 0; i < COUNT_OF(operations) && !c->operation; i++)
    if (str_eat(&name, operations[i].name)) c->operation = &operations[i];
  // Only Convert comes with both endings. For the others, INTEL is the operation's, and either encoding will do.
  if (c->operation != convert)
    is_intel = may_use(m->target, CAPABILITY(Float4E2M1INTEL)) || !may_use(m->target, CAPABILITY(Float4EXT));
  c->from = eat_format(&name, is_intel);
  c->to = str_eat(&name, "To") ? eat_format(&name, is_intel) : NULL;
  return c->operation && c->from && c->to && !name.size;
}

// How many values of the format the IR type holds, or 0 if it cannot hold them.
static uint32_t lanes_in(Module *m, Type *type, const SmallFormat *format) {
  Type *scalar = type->handle == HANDLE_MATRIX ? type->members[0] : type_scalar(type);
  if (format->bits == 16 ? scalar != element_type(m, format) : scalar->kind != TYPE_INT || scalar->bits % format->bits)
    return 0;
  return type_lanes(type) * scalar->bits / format->bits;
}

static Type *spirv_type(Module *m, Type *ir_type, const SmallFormat *format, uint32_t lanes) {
  Type *element = element_type(m, format);
  if (ir_type->handle == HANDLE_MATRIX) return matrix_of(m, ir_type, element);
  if (lanes == 1) return element;
  return element->kind == TYPE_TARGET ? type_handle(m, HANDLE_ENCODED_VECTOR, element, &lanes, 1)
                                      : type_vector(m, element, lanes);
}

static Value *reinterpret(Builder *b, Value *v, Type *type) {
  return v->type == type ? v : build_spirv(b, SpvOpBitcast, type, VALUES(v));
}

static void lower_conversion(Module *m, Value *call, Conversion c) {
  uint32_t count = call_argument_count(call);
  uint32_t lanes = count ? lanes_in(m, operand(call, 0)->type, c.from) : 0;
  bool is_saturated = c.operation == clamp && c.to->bits == 8;
  uint32_t opcode = is_saturated ? SpvOpFConvert : c.to == int4 ? c.operation->to_integer : c.operation->to_float;
  if (c.from == int4) opcode = c.operation != convert ? SpvOpNop : c.to == int8 ? SpvOpSConvert : SpvOpConvertSToF;
  if (opcode == SpvOpNop || c.from == c.to || c.from == int8 || (c.to == int8 && c.from != int4))
    fail_on(m, call, "SPIR-V has no such conversion");
  if (!lanes || lanes != lanes_in(m, call->type, c.to) ||
      (call->type->handle == HANDLE_MATRIX) != (operand(call, 0)->type->handle == HANDLE_MATRIX) ||
      count > c.operation->most_operands || count + 1 < c.operation->most_operands)
    fail_on(m, call, "the types of the call do not hold %s and %s values; 4-bit ones need SPV_INTEL_int4", c.from->name,
            c.to->name);

  Builder b = builder_before(m, call);
  Value *values[3] = {reinterpret(&b, operand(call, 0), spirv_type(m, operand(call, 0)->type, c.from, lanes))};
  for (uint32_t i = 1; i < count; i++) {
    Value *seed = operand(call, i);
    values[i] = seed->type->kind == TYPE_POINTER ? build_pointer_as(&b, seed, m->i32) : seed;
  }
  Value *result = build_spirv(&b, opcode, spirv_type(m, call->type, c.to, lanes), values, count);
  if (is_saturated) decorate(m, result, SpvDecorationSaturatedToLargestFloat8NormalConversionEXT, NO_VALUES);
  value_replace(call, reinterpret(&b, result, call->type));
}

void lower_small_floats(Module *m) {
  Conversion c;
  bool has_any = false;
  FOR_FUNCTIONS (fn, m) {
    if (!function_is_declaration(fn) || !parse_conversion(m, function_name(fn), &c)) continue;
    has_any = true;
    fn->linkage = LINKAGE_INTERNAL; // no module defines it, so it is not to be imported
  }
  if (!has_any) return;
  FOR_DEFINITIONS (fn, m)
    FOR_BODY (inst, fn) {
      const Function *callee = called_function(inst);
      if (callee && function_is_declaration(callee) && parse_conversion(m, function_name(callee), &c))
        lower_conversion(m, inst, c);
    }
}

static const SmallFormat *format_of(Module *m, Type *type) {
  bool has_element = type->handle == HANDLE_MATRIX || type->handle == HANDLE_ENCODED_VECTOR;
  Type *element = has_element ? type->members[0] : type_scalar(type);
  for (const SmallFormat *f = formats; f < formats + COUNT_OF(formats); f++)
    if (element == element_type(m, f)) return f;
  return NULL;
}

// With integers in place of small floats.
static Type *storage_type(Module *m, Type *type) {
  const SmallFormat *format = type->kind == TYPE_TARGET ? format_of(m, type) : NULL;
  if (!format || format->encoding == NOT_ENCODED) return type;
  Type *integer = type_int(m, format->bits);
  if (type->handle == HANDLE_MATRIX) return matrix_of(m, type, integer);
  return type->member_count ? type_vector(m, integer, type->numbers[0]) : integer;
}

static const SmallFloatOperation *operation_of(const Value *inst) {
  if (inst->op == OP_FPTOSI || inst->op == OP_SITOFP || is_spirv(inst, SpvOpConvertSToF)) return convert;
  if (inst->op != OP_SPIRV || inst->spirv.opcode == SpvOpNop) return NULL;
  if (find_decoration(inst, SpvDecorationSaturatedToLargestFloat8NormalConversionEXT))
    return inst->spirv.opcode == SpvOpStochasticRoundFToFINTEL ? &operations[3] : clamp;
  for (const SmallFloatOperation *o = operations; o < operations + COUNT_OF(operations); o++)
    if (inst->spirv.opcode == o->to_float || inst->spirv.opcode == o->to_integer) return o;
  return NULL;
}

// The call keeps SPIR-V's types for now, since later conversions need them.
static void raise_conversion(Module *m, Value *inst, const SmallFloatOperation *operation) {
  const SmallFormat *from = format_of(m, operand(inst, 0)->type);
  const SmallFormat *to = format_of(m, inst->type);
  if (!from || !to || from == int8 || to == int8 || (from->bits == 16 && to->bits == 16) ||
      inst->count > operation->most_operands)
    return;
  Type *parameters[3];
  CTypeVec c_types = {0};
  Value **arguments = operands(inst);
  for (uint32_t i = 0; i < inst->count; i++) {
    VEC_PUSH(m->scratch, &c_types, c_type_of(m, storage_type(m, arguments[i]->type), false));
    parameters[i] = type_plain(m, storage_type(m, arguments[i]->type));
  }
  const char *suffix = operation != convert || from->is_intel || to->is_intel ? "INTEL" : "EXT";
  Str name =
      mangle(m, str_format(m->scratch, PREFIX "%s%sTo%s%s", operation->name, from->name, to->name, suffix), c_types);
  Type *type = type_function(m, storage_type(m, inst->type), parameters, inst->count, false);
  Value *known = module_find_symbol(m, name);
  bool is_known = known && known->op == OP_FUNCTION && as_function(known)->type == type;
  Function *callee = is_known ? as_function(known) : function_new(m, arena_copy_str(m->arena, name), type);
  callee->convention = CONVENTION_SPIR_FUNC;
  Builder b = builder_before(m, inst);
  Value *call = build_call(&b, callee, arguments, inst->count);
  call->type = inst->type;
  take_decoration(m, inst, SpvDecorationSaturatedToLargestFloat8NormalConversionEXT);
  value_replace(inst, call);
}

void raise_small_floats(Module *m, Function *fn) {
  FOR_BODY (inst, fn) {
    const SmallFloatOperation *operation = operation_of(inst);
    if (operation) raise_conversion(m, inst, operation);
  }
  FOR_BODY (inst, fn) {
    inst->type = storage_type(m, inst->type);
    if (!is_spirv(inst, SpvOpBitcast)) continue;
    Builder b = builder_before(m, inst);
    Value *source = operand(inst, 0);
    if (source->type == inst->type || !((source->type->traits | inst->type->traits) & TRAIT_HANDLE))
      value_replace(inst, build_cast(&b, OP_BITCAST, source, inst->type));
  }
}
