// Names, checks and declares intrinsics, from the rows of intrinsic.def.
#include "ir/intrinsic.h"

#include "ir/signature.h"

typedef enum Kind { KIND_EFFECT, KIND_HINT, KIND_PURE_HINT, KIND_PURE, KIND_LANEWISE } Kind;

typedef struct IntrinsicRow {
  char spelling[33];
  uint8_t kind;
  Signature signature;
} IntrinsicRow;

static const IntrinsicRow rows[INTRINSIC_COUNT] = {
#define INTRINSIC(name, spelling, kind, ...) [INTRINSIC_##name] = {spelling, KIND_##kind, {{__VA_ARGS__}}},
#define OTHER_FORM(...)
#include "ir/intrinsic.def"
};

static const struct {
  uint16_t intrinsic;
  Signature signature;
} other_forms[] = {
#define INTRINSIC(...)
#define OTHER_FORM(name, ...) {INTRINSIC_##name, {{__VA_ARGS__}}},
#include "ir/intrinsic.def"
};

static bool ends_in_count(Intrinsic intrinsic) {
  return intrinsic == INTRINSIC_VECTOR_INTERLEAVE || intrinsic == INTRINSIC_VECTOR_DEINTERLEAVE;
}

Intrinsic intrinsic_named(Str name) {
  if (!str_eat(&name, "llvm.")) return INTRINSIC_NONE;
  str_eat(&name, "experimental.");
  Intrinsic best = INTRINSIC_UNKNOWN;
  for (Intrinsic i = INTRINSIC_UNKNOWN + 1; name.size && i < INTRINSIC_COUNT; i++) {
    Str rest = name;
    uint64_t count = 0;
    if (name.data[0] != rows[i].spelling[0] || !str_eat(&rest, rows[i].spelling)) continue;
    if (ends_in_count(i)) str_eat_number(&rest, &count);
    if ((!rest.size || rest.data[0] == '.') && strlen(rows[i].spelling) > strlen(rows[best].spelling)) best = i;
  }
  return best;
}

const char *intrinsic_spelling(Intrinsic intrinsic) { return rows[intrinsic].spelling; }
bool intrinsic_is_pure(Intrinsic intrinsic) { return rows[intrinsic].kind >= KIND_PURE_HINT; }
bool intrinsic_is_hint(Intrinsic intrinsic) {
  return rows[intrinsic].kind == KIND_HINT || rows[intrinsic].kind == KIND_PURE_HINT;
}
bool intrinsic_is_lanewise(Intrinsic intrinsic) { return rows[intrinsic].kind == KIND_LANEWISE; }

// The form that a function of this type has, or NULL.
static const Signature *find_form(Module *m, Intrinsic intrinsic, const Type *function, Generics *generics) {
  if (signature_fits(m, &rows[intrinsic].signature, function, generics)) return &rows[intrinsic].signature;
  for (size_t i = 0; i < COUNT_OF(other_forms); i++)
    if (other_forms[i].intrinsic == intrinsic && signature_fits(m, &other_forms[i].signature, function, generics))
      return &other_forms[i].signature;
  return NULL;
}

void intrinsic_check(Module *m, Function *fn) {
  Generics generics;
  if (fn->intrinsic <= INTRINSIC_UNKNOWN) return;
  if (!function_is_declaration(fn)) fail_on(m, &fn->value, "an intrinsic cannot have a body");
  const Signature *form = find_form(m, (Intrinsic)fn->intrinsic, fn->type, &generics);
  if (!form) fn->intrinsic = INTRINSIC_MISTYPED;
  for (uint32_t i = 0; form && i < operand_rule_count(form); i++)
    if (operand_rules(form)[i] & RULE_IS_CONSTANT) fn->constant_parameters |= (uint8_t)(1U << i);
}

uint32_t intrinsic_variable_argument(const Value *call) {
  uint32_t constants = called_function(call)->constant_parameters;
  for (uint32_t i = 0; constants >> i; i++)
    if (constants >> i & 1 && operand(call, i)->op != OP_CONST_INT) return i + 1;
  return 0;
}

void intrinsic_check_call(Module *m, Value *call) {
  Function *fn = called_function(call);
  if (!fn || fn->intrinsic == INTRINSIC_NONE || fn->intrinsic == INTRINSIC_UNKNOWN) return;
  if (fn->intrinsic == INTRINSIC_MISTYPED) {
    const IntrinsicRow *row = &rows[intrinsic_named(function_name(fn))];
    check_signature(m, call, str_format(m->arena, "llvm.%s", row->spelling), &row->signature, fn->type->element,
                    fn->arguments, fn->type->member_count);
    fail_on(m, call, "llvm.%s takes a fixed number of arguments", row->spelling);
  }
  if (call->source_type != fn->type) fail_on(m, call, "the call's type differs from the intrinsic's");
  uint32_t variable = intrinsic_variable_argument(call);
  if (variable) fail_on(m, call, "argument %u of llvm.%s must be a constant", variable, rows[fn->intrinsic].spelling);
}

// LLVM 15 to 23 accept these suffixes. Older readers rename the intrinsics whose pointers they type.
static void append_suffix(Buffer *name, Type *type) {
  if (type->kind == TYPE_VECTOR) buffer_format(name, "v%u", type_lanes(type));
  type = type_scalar(type);
  if (type->kind == TYPE_POINTER)
    buffer_format(name, "p%u", type->address_space);
  else
    buffer_format(name, "%s%u", type->kind == TYPE_INT ? "i" : type->format == FLOAT_BFLOAT ? "bf" : "f", type->bits);
}

static bool is_experimental(Intrinsic intrinsic) {
  return (intrinsic >= INTRINSIC_CONVERGENCE_ENTRY && intrinsic <= INTRINSIC_CONVERGENCE_LOOP) ||
         intrinsic == INTRINSIC_NOALIAS_SCOPE;
}

static Function *declare(Builder *b, Intrinsic intrinsic, Type *type) {
  Module *m = b->m;
  Generics generics;
  if (!find_form(m, intrinsic, type, &generics))
    fail_at(m->ctx, b->position, "llvm.%s cannot have the type %s", rows[intrinsic].spelling, type_text(m, type));
  Buffer text = {.arena = m->arena};
  buffer_format(&text, "llvm.%s%s", is_experimental(intrinsic) ? "experimental." : "", rows[intrinsic].spelling);
  for (uint32_t i = 0; i < generics.count; i++) {
    buffer_char(&text, '.');
    append_suffix(&text, generics.types[i]);
  }
  Str name = buffer_finish(&text);
  Value *existing = module_find_symbol(m, name);
  if (existing && existing->op == OP_FUNCTION && as_function(existing)->type == type) return as_function(existing);
  Function *fn = function_new(m, name, type);
  intrinsic_check(m, fn);
  return fn;
}

Value *build_intrinsic(Builder *b, Intrinsic intrinsic, Type *result, Value *const *arguments, uint32_t count) {
  Module *m = b->m;
  Type *few[8];
  Type **parameters = count <= COUNT_OF(few) ? few : ARENA_ARRAY(m->arena, Type *, count);
  for (uint32_t i = 0; i < count; i++) parameters[i] = type_plain(m, value_current(arguments[i])->type);
  Type *type = type_function(m, type_plain(m, result), parameters, count, false);
  uint64_t key = (uint64_t)type->id * INTRINSIC_COUNT + intrinsic;
  Function *fn = map_get(&m->intrinsic_declarations, key);
  if (!fn || fn->value.op != OP_FUNCTION || fn->type != type) {
    fn = declare(b, intrinsic, type);
    map_put(m->arena, &m->intrinsic_declarations, key, fn);
  }
  return build_call(b, fn, arguments, count);
}
