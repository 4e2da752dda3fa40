// String attributes: those of Intel's vector compute front ends, and "referenced-indirectly". Each is lowered only
// if its extension is enabled, as a module that is meant for another consumer may carry them too.
#include "extension/parts.h"

enum Site { ON_FUNCTION = 1, ON_RESULT = 2, ON_PARAMETER = 4, ON_GLOBAL = 8, AS_MODE = 16 };
typedef enum Operand { NO_OPERAND, ONE_OPERAND, OPERAND_UNLESS_ZERO } Operand;

typedef struct AttributeRow {
  char key[24];
  uint32_t sites;  // enum Site
  uint32_t number; // a decoration, or with AS_MODE an execution mode
  Operand operand;
} AttributeRow;

static const AttributeRow rows[] = {
    {"referenced-indirectly", ON_FUNCTION, SpvDecorationReferencedIndirectlyINTEL, NO_OPERAND},
    {"VCFunction", ON_FUNCTION, SpvDecorationVectorComputeFunctionINTEL, NO_OPERAND},
    {"VCStackCall", ON_FUNCTION, SpvDecorationStackCallINTEL, NO_OPERAND},
    {"VCCallable", ON_FUNCTION, SpvDecorationVectorComputeCallableFunctionINTEL, NO_OPERAND},
    {"VCSIMTCall", ON_FUNCTION, SpvDecorationSIMTCallINTEL, ONE_OPERAND},
    {"VCSLMSize", ON_FUNCTION | AS_MODE, SpvExecutionModeSharedLocalMemorySizeINTEL, ONE_OPERAND},
    {"VCNamedBarrierCount", ON_FUNCTION | AS_MODE, SpvExecutionModeNamedBarrierCountINTEL, ONE_OPERAND},
    {"VCArgumentIOKind", ON_PARAMETER, SpvDecorationFuncParamIOKindINTEL, ONE_OPERAND},
    {"VCMediaBlockIO", ON_PARAMETER, SpvDecorationMediaBlockIOINTEL, NO_OPERAND},
    {"VCSingleElementVector", ON_RESULT | ON_PARAMETER | ON_GLOBAL, SpvDecorationSingleElementVectorINTEL,
     OPERAND_UNLESS_ZERO},
    {"VCByteOffset", ON_GLOBAL, SpvDecorationGlobalVariableOffsetINTEL, ONE_OPERAND},
    {"VCGlobalVariable", ON_GLOBAL, SpvDecorationVectorComputeVariableINTEL, NO_OPERAND},
};

// "VCFloatControl" is a number with these fields. Each choice is an execution mode for a kernel, and the operand of a
// decoration for any other function.
typedef struct FloatChoice {
  uint32_t width; // of the floats that it is for, or 0 for all
  uint32_t field, value;
  uint32_t mode, decoration, operand;
} FloatChoice;

// The bits of the number that hold each field.
enum { OPERATION = 0x1, ROUNDING = 0x30, DENORMALS_64 = 0x40, DENORMALS_32 = 0x80, DENORMALS_16 = 0x400 };

#define CHOICE(width, field, value, mode, decoration, operand) \
  { width, field, value, SpvExecutionMode##mode, SpvDecorationFunction##decoration##INTEL, SpvFP##operand }

static const FloatChoice float_choices[] = {
    CHOICE(0, ROUNDING, 0x00, RoundingModeRTE, RoundingMode, RoundingModeRTE),
    CHOICE(0, ROUNDING, 0x10, RoundingModeRTPINTEL, RoundingMode, RoundingModeRTP),
    CHOICE(0, ROUNDING, 0x20, RoundingModeRTNINTEL, RoundingMode, RoundingModeRTN),
    CHOICE(0, ROUNDING, 0x30, RoundingModeRTZ, RoundingMode, RoundingModeRTZ),
    CHOICE(16, DENORMALS_16, 0, DenormFlushToZero, DenormMode, DenormModeFlushToZero),
    CHOICE(16, DENORMALS_16, DENORMALS_16, DenormPreserve, DenormMode, DenormModePreserve),
    CHOICE(32, DENORMALS_32, 0, DenormFlushToZero, DenormMode, DenormModeFlushToZero),
    CHOICE(32, DENORMALS_32, DENORMALS_32, DenormPreserve, DenormMode, DenormModePreserve),
    CHOICE(64, DENORMALS_64, 0, DenormFlushToZero, DenormMode, DenormModeFlushToZero),
    CHOICE(64, DENORMALS_64, DENORMALS_64, DenormPreserve, DenormMode, DenormModePreserve),
    CHOICE(0, OPERATION, 0, FloatingPointModeIEEEINTEL, FloatingPointMode, OperationModeIEEE),
    CHOICE(0, OPERATION, 1, FloatingPointModeALTINTEL, FloatingPointMode, OperationModeALT),
};

// An attribute with no value counts as 0.
static uint32_t number_in(Module *m, const Value *subject, const char *key, Str text) {
  uint64_t number = 0;
  if (text.size && (!str_eat_number(&text, &number) || text.size || number > UINT32_MAX))
    fail_on(m, subject, "the attribute \"%s\" needs a 32-bit number", key);
  return (uint32_t)number;
}

static void lower_set(Module *m, Value *v, const AttrSet *set, uint32_t site) {
  for (const AttributeRow *row = rows; set->string_count && row < rows + COUNT_OF(rows); row++) {
    const Str *text = row->sites & site ? attr_string(set, row->key) : NULL;
    if (!text) continue;
    uint32_t number = row->operand == NO_OPERAND ? 0 : number_in(m, v, row->key, *text);
    Value *literal = const_literal(m, number);
    uint32_t count = row->operand == ONE_OPERAND || number;
    if (!(row->sites & AS_MODE)) {
      if (may_use(m->target, ENUMERANT(Decoration, row->number))) set_decoration(m, v, row->number, &literal, count);
    } else if (as_function(v)->entry_point && may_use(m->target, ENUMERANT(ExecutionMode, row->number))) {
      set_mode(m, as_function(v)->entry_point, row->number, &literal, count);
    }
  }
}

static void lower_float_control(Module *m, Function *fn, uint32_t control) {
  for (const FloatChoice *c = float_choices; c < float_choices + COUNT_OF(float_choices); c++) {
    for (uint32_t width = 16; width <= 64 && (control & c->field) == c->value; width *= 2) {
      if (c->width && c->width != width) continue;
      if (fn->entry_point)
        set_mode(m, fn->entry_point, c->mode, VALUES(const_literal(m, width)));
      else
        set_decoration(m, &fn->value, c->decoration, VALUES(const_literal(m, width), const_literal(m, c->operand)));
    }
  }
}

void lower_string_attributes(Module *m, Value *symbol) {
  bool has_vector_compute = may_use(m->target, CAPABILITY(VectorComputeINTEL));
  if (!has_vector_compute && !may_use(m->target, CAPABILITY(FunctionPointersINTEL))) return;
  if (symbol->op != OP_FUNCTION) {
    const AttrSet *set = &as_global(symbol)->attrs;
    lower_set(m, symbol, set, ON_GLOBAL);
    if (has_vector_compute && attr_string(set, "VCVolatile")) decorate(m, symbol, SpvDecorationVolatile, NO_VALUES);
    return;
  }
  Function *fn = as_function(symbol);
  lower_set(m, symbol, &fn->attrs->function, ON_FUNCTION);
  lower_set(m, symbol, &fn->attrs->result, ON_RESULT);
  for (uint32_t i = 0; i < fn->type->member_count; i++)
    lower_set(m, fn->arguments[i], attrs_of_parameter(fn->attrs, i), ON_PARAMETER);
  const Str *control = attr_string(&fn->attrs->function, "VCFloatControl");
  if (control && has_vector_compute) lower_float_control(m, fn, number_in(m, symbol, "VCFloatControl", *control));
}

// The set to add to, which for a function is made its own first.
static AttrSet *attribute_set(Module *m, Value *v, uint32_t site) {
  switch (site) {
  case ON_GLOBAL: return &as_global(v)->attrs;
  case ON_FUNCTION: return &own_attributes(m, as_function(v))->function;
  case ON_RESULT: return &own_attributes(m, as_function(v))->result;
  default: return &((AttrList *)v->argument->function->attrs)->parameters[v->argument->index];
  }
}

static Str number_text(Module *m, uint32_t number) { return str_format(m->arena, "%u", number); }

static void raise_set(Module *m, Value *v, uint32_t site) {
  bool is_decorated = value_decorations(v) != NULL;
  for (const AttributeRow *row = rows; row < rows + COUNT_OF(rows); row++) {
    if (!(row->sites & site) || (!is_decorated && !(row->sites & AS_MODE))) continue;
    const Decoration *d =
        row->sites & AS_MODE ? take_mode(m, as_function(v), row->number) : take_decoration(m, v, row->number);
    if (!d) continue;
    Str text = row->operand == NO_OPERAND ? STR("") : number_text(m, decoration_word(d, 0));
    attr_add_string(m, attribute_set(m, v, site), str_of(row->key), text);
  }
}

static bool is_chosen(const FloatChoice *c, const Decoration *d, bool is_mode) {
  if (c->width && decoration_word(d, 0) != c->width) return false;
  return is_mode ? d->kind == c->mode : d->kind == c->decoration && decoration_word(d, 1) == c->operand;
}

static void raise_float_control(Module *m, Function *fn) {
  const Decoration *list = fn->entry_point ? fn->entry_point->modes : value_decorations(&fn->value);
  uint32_t control = 0;
  bool has_control = false;
  for (const Decoration *d = list; d; d = d->next) {
    for (const FloatChoice *c = float_choices; c < float_choices + COUNT_OF(float_choices); c++) {
      if (!is_chosen(c, d, fn->entry_point != NULL)) continue;
      control |= c->value;
      has_control = true;
    }
  }
  if (!has_control) return;
  attr_add_string(m, attribute_set(m, &fn->value, ON_FUNCTION), STR("VCFloatControl"), number_text(m, control));
  for (size_t i = 0; i < COUNT_OF(float_choices); i++) take_decoration(m, &fn->value, float_choices[i].decoration);
}

static bool has_string_attribute(const Value *argument) {
  for (const AttributeRow *row = rows; value_decorations(argument) && row < rows + COUNT_OF(rows); row++)
    if ((row->sites & ON_PARAMETER) && find_decoration(argument, row->number)) return true;
  return false;
}

void raise_string_attributes(Module *m, Value *symbol) {
  if (symbol->op != OP_FUNCTION) {
    AttrSet *set = &as_global(symbol)->attrs;
    raise_set(m, symbol, ON_GLOBAL);
    if (attr_string(set, "VCGlobalVariable") && take_decoration(m, symbol, SpvDecorationVolatile))
      attr_add_string(m, set, STR("VCVolatile"), STR(""));
    return;
  }
  Function *fn = as_function(symbol);
  raise_set(m, symbol, ON_FUNCTION);
  raise_set(m, symbol, ON_RESULT);
  if (attr_string(&fn->attrs->function, "VCFunction")) raise_float_control(m, fn);
  bool is_owned = false;
  for (uint32_t i = 0; i < fn->type->member_count; i++) {
    if (!has_string_attribute(fn->arguments[i])) continue;
    if (!is_owned) own_attributes(m, fn);
    is_owned = true;
    raise_set(m, fn->arguments[i], ON_PARAMETER);
  }
}
