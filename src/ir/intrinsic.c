// Names, checks and declares intrinsics, from the rows of intrinsic.def.
#include "ir/intrinsic.h"

typedef enum Kind { KIND_EFFECT, KIND_PURE, KIND_LANEWISE } Kind;

typedef struct Row {
  char spelling[33];
  uint8_t kind;
  char signature[22];
} Row;

static const Row rows[INTRINSIC_COUNT] = {
#define INTRINSIC(name, spelling, kind, signature) [INTRINSIC_##name] = {spelling, KIND_##kind, signature},
#include "ir/intrinsic.def"
};

enum { MAX_OVERLOADS = 3 };

// One form of a signature, being compared with a function type.
typedef struct Match {
  const char *next;
  bool is_binding; // the first of two walks, which only finds the overloaded types
  Type *overloads[MAX_OVERLOADS];
  uint32_t overload_count;
  uint32_t constant_parameters; // a bit for each
} Match;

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
bool intrinsic_is_pure(Intrinsic intrinsic) { return rows[intrinsic].kind != KIND_EFFECT; }
bool intrinsic_is_lanewise(Intrinsic intrinsic) { return rows[intrinsic].kind == KIND_LANEWISE; }

static bool fits_overload(char code, Type *type) {
  TypeKind scalar = type_scalar(type)->kind;
  bool is_vector = type->kind == TYPE_VECTOR;
  switch (code) {
  case 'I': return scalar == TYPE_INT;
  case 'N': return scalar == TYPE_INT && !is_vector;
  case 'J': return scalar == TYPE_INT && is_vector;
  case 'F': return scalar == TYPE_FLOAT;
  case 'G': return scalar == TYPE_FLOAT && is_vector;
  case 'R': return scalar == TYPE_POINTER;
  case 'P': return scalar == TYPE_POINTER && !is_vector;
  case 'Q': return scalar == TYPE_POINTER && is_vector;
  case 'V': return is_vector;
  default: return type->kind != TYPE_VOID;
  }
}

static bool same_lanes(const Type *a, const Type *b) {
  return (a->kind == TYPE_VECTOR) == (b->kind == TYPE_VECTOR) && type_lanes(a) == type_lanes(b);
}

static bool fits_fixed(const Match *match, char code, Type *type) {
  switch (code) {
  case '0': return type == match->overloads[0];
  case '1': return type == match->overloads[1];
  case 'e': return type == type_scalar(match->overloads[0]);
  case 'm': return type_is_int(type_scalar(type), 1) && same_lanes(type, match->overloads[0]);
  case 'v': return type->kind == TYPE_VOID;
  case 'b': return type_is_int(type, 1);
  case 'c': return type_is_int(type, 8);
  case 'h': return type_is_int(type, 16);
  case 'i': return type_is_int(type, 32);
  case 'l': return type_is_int(type, 64);
  case 'p': return type->kind == TYPE_POINTER;
  case 't': return type->kind == TYPE_TOKEN;
  case 'd': return type->kind == TYPE_METADATA;
  default: return true;
  }
}

static bool match_type(Match *match, Type *type) {
  char code = *match->next++;
  if (code == '=') return match_type(match, type) && same_lanes(type, match->overloads[0]);
  if (code == '{') {
    bool fits = type->kind == TYPE_STRUCT && type->member_count == 2 && match_type(match, type->members[0]) &&
                match_type(match, type->members[1]);
    match->next++;
    return fits;
  }
  if (code < 'A' || code > 'Z') return match->is_binding || fits_fixed(match, code, type);
  if (match->is_binding) match->overloads[match->overload_count++] = type;
  return fits_overload(code, type);
}

static bool match_form(Match *match, const char *form, Type *function) {
  match->next = form;
  if (!match_type(match, function->element)) return false;
  match->next++;
  for (uint32_t i = 0;; i++) {
    char code = *match->next;
    if (code == '*') return true;
    if (code == '\0' || code == '|') return i == function->member_count && !(function->flags & TYPE_VARIADIC);
    if (code == '#') {
      match->constant_parameters |= 1U << i;
      match->next++;
    }
    if (i == function->member_count || !match_type(match, function->members[i])) return false;
  }
}

static bool match_signature(Match *match, Intrinsic intrinsic, Type *function) {
  for (const char *form = rows[intrinsic].signature;; form++) {
    *match = (Match){.is_binding = true};
    if (match_form(match, form, function)) {
      match->is_binding = false;
      if (match_form(match, form, function)) return true;
    }
    form = strchr(form, '|');
    if (!form) return false;
  }
}

void intrinsic_check(Module *m, Function *fn) {
  Match match;
  if (fn->intrinsic <= INTRINSIC_UNKNOWN) return;
  if (!function_is_declaration(fn)) fail_on(m, &fn->value, "an intrinsic cannot have a body");
  if (!match_signature(&match, (Intrinsic)fn->intrinsic, fn->type)) fn->intrinsic = INTRINSIC_MISTYPED;
}

void intrinsic_check_call(Module *m, Value *call) {
  Function *fn = called_function(call);
  if (fn && fn->intrinsic == INTRINSIC_MISTYPED)
    fail_on(m, call, "llvm.%s cannot have the type %s", rows[intrinsic_named(function_name(fn))].spelling,
            type_text(m, fn->type));
  if (!fn || fn->intrinsic <= INTRINSIC_UNKNOWN) return;
  if (call->source_type != fn->type) fail_on(m, call, "the call's type differs from the intrinsic's");
  Match match;
  if (!strchr(rows[fn->intrinsic].signature, '#') || !match_signature(&match, (Intrinsic)fn->intrinsic, fn->type))
    return;
  for (uint32_t i = 0; match.constant_parameters >> i; i++)
    if (match.constant_parameters >> i & 1 && operand(call, i)->op != OP_CONST_INT)
      fail_on(m, call, "argument %u of llvm.%s must be a constant", i + 1, rows[fn->intrinsic].spelling);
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
  Match match;
  if (!match_signature(&match, intrinsic, type))
    fail_at(m->ctx, b->position, "llvm.%s cannot have the type %s", rows[intrinsic].spelling, type_text(m, type));
  Buffer text = {.arena = m->arena};
  buffer_format(&text, "llvm.%s%s", is_experimental(intrinsic) ? "experimental." : "", rows[intrinsic].spelling);
  for (uint32_t i = 0; i < match.overload_count; i++) {
    buffer_char(&text, '.');
    append_suffix(&text, match.overloads[i]);
  }
  Str name = buffer_finish(&text);
  Value *existing = module_find_symbol(m, name);
  if (existing && existing->op == OP_FUNCTION && as_function(existing)->type == type) return as_function(existing);
  return function_new(m, name, type);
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
