#include "ir/signature.h"

#include "base/bits.h"
#include "ir/typing.h"

enum Kinds {
  IS_BOOL = 1 << 0,
  IS_INT = 1 << 1,
  IS_FLOAT = 1 << 2,
  IS_POINTER = 1 << 3,
  IS_HANDLE = 1 << 4,
  IS_STRUCT = 1 << 5,
  IS_VOID = 1 << 6,
  IS_TOKEN = 1 << 7,
  IS_METADATA = 1 << 8,
  IS_OTHER = 1 << 9,
  IS_ANY = (1 << 10) - 1,
  IS_LANE_OF_T = 1 << 10,
  IS_U = 1 << 11,
};

// Smaller numbers stand for themselves.
enum { LANES_ANY = 100, LANES_SCALAR, LANES_VECTOR, LANES_UP_TO_4, LANES_OF_T };
enum { BITS_ANY = 100, BITS_PLAIN, BITS_OF_T, BITS_TWICE_T, BITS_OF_ADDRESS };

typedef struct Rule {
  uint16_t kinds;
  uint8_t lanes, bits;
  char words[44];
  uint8_t handle; // HandleKind
} Rule;

static const Rule rules[RULE_COUNT] = {
#define RULE(name, kinds, lanes, bits, words) [name] = {kinds, lanes, bits, words},
#define HANDLE(name, kind, words) [name] = {IS_HANDLE, LANES_SCALAR, BITS_ANY, words, kind},
#include "ir/signature.def"
};

enum { ALL_FIT = -1, RESULT_MISFITS = -2, COUNT_MISFITS = -3 };

uint32_t operand_rule_count(const Signature *s) {
  const TypeRule *first = operand_rules(s), *at = first;
  while (at < s->rules + MAX_RULES && *at && *at != AND_MORE) at++;
  return (uint32_t)(at - first);
}

static uint32_t kind_of(const Type *scalar) {
  static const uint16_t kinds[TYPE_TOKEN + 1] = {
      [TYPE_VOID] = IS_VOID,     [TYPE_INT] = IS_INT,       [TYPE_FLOAT] = IS_FLOAT,       [TYPE_POINTER] = IS_POINTER,
      [TYPE_STRUCT] = IS_STRUCT, [TYPE_TARGET] = IS_HANDLE, [TYPE_METADATA] = IS_METADATA, [TYPE_TOKEN] = IS_TOKEN};
  return type_is_int(scalar, 1) ? IS_BOOL : kinds[scalar->kind] ? kinds[scalar->kind] : IS_OTHER;
}

// 0 if the rule leaves them open.
static uint32_t exact_bits(Module *m, const Rule *rule, Type *generic) {
  uint32_t of_generic = generic ? type_scalar(generic)->bits : 0;
  if (rule->bits == BITS_OF_ADDRESS) return type_address_int(m, SPACE_GLOBAL)->bits;
  return rule->bits == BITS_OF_T      ? of_generic
         : rule->bits == BITS_TWICE_T ? 2 * of_generic
         : rule->bits < BITS_ANY      ? rule->bits
                                      : 0;
}

static bool has_open_parameters(uint32_t name) { return name >= IMAGE && name <= BUFFER; }

static Type *handle_type(Module *m, uint32_t name) {
  if (has_open_parameters(name)) return NULL;
  uint32_t access = name == WRITE_PIPE;
  return type_handle(m, rules[name].handle, NULL, &access, name == READ_PIPE || name == WRITE_PIPE);
}

Type *rule_type(Module *m, TypeRule rule, const Generics *generics) {
  const Rule *r = &rules[rule_name(rule)];
  Type *generic = generics->types[0];
  if (rule_name(rule) == T || rule & RULE_IS_GENERIC)
    return rule_name(rule) == T || generics->count == 1 ? generic : NULL;
  if (r->handle) return handle_type(m, rule_name(rule));
  if (r->kinds == IS_U || r->kinds == IS_VOID) return r->kinds == IS_U ? generics->types[1] : m->void_type;
  uint32_t bits = exact_bits(m, r, generic);
  if (r->words[0] || (r->lanes == LANES_OF_T && !generic)) return NULL;
  Type *lane = r->kinds == IS_LANE_OF_T ? (generic ? type_scalar(generic) : NULL)
               : r->kinds == IS_FLOAT   ? (bits == 16 ? m->f16 : m->f32)
                                        : (bits ? type_int(m, bits) : NULL);
  if (!lane || r->lanes == LANES_SCALAR) return lane;
  return r->lanes == LANES_OF_T ? type_shaped_like(m, lane, generic) : type_vector(m, lane, r->lanes);
}

static bool has_same_lanes(const Type *a, const Type *b) {
  return b && (a->kind == TYPE_VECTOR) == (b->kind == TYPE_VECTOR) && type_lanes(a) == type_lanes(b);
}

static bool lanes_fit(uint32_t lanes, const Type *type) {
  if (lanes == LANES_SCALAR || lanes == LANES_VECTOR) return (type->kind == TYPE_VECTOR) == (lanes == LANES_VECTOR);
  return lanes == LANES_UP_TO_4 ? type_lanes(type) <= 4 : lanes == LANES_ANY || type_lanes(type) == lanes;
}

static bool bits_fit(uint32_t bits, const Type *scalar) {
  if (bits == BITS_ANY) return true;
  bool is_plain = !(scalar->traits & (TRAIT_ODD_INT | TRAIT_BFLOAT | TRAIT_INEXPRESSIBLE));
  return is_plain && (bits == BITS_PLAIN || scalar->bits == bits);
}

bool rule_fits(Module *m, TypeRule rule, Type *type, const Generics *generics) {
  if (rule & RULE_IS_POINTEE)
    return type->kind == TYPE_POINTER && (!type->element || rule_name(rule) == VOID ||
                                          rule_fits(m, rule & ~RULE_IS_POINTEE, type->element, generics));
  const Rule *r = &rules[rule_name(rule)];
  Type *scalar = type_scalar(type), *generic = generics->types[0];
  if (rule & RULE_IS_LIKE_T && !has_same_lanes(type, generic)) return false;
  if (rule_name(rule) == IMAGE) return type_is_image(type);
  if (rule_name(rule) == IMAGE_OR_BUFFER) return type_is_image(type) || type->handle == HANDLE_BUFFER;
  if (has_open_parameters(rule_name(rule))) return type->handle == r->handle;
  if (!r->words[0] || r->handle) {
    Type *exact = rule_type(m, (TypeRule)rule_name(rule), generics);
    return exact && types_match(m, type, exact);
  }
  if (r->kinds == IS_LANE_OF_T) return generic && scalar == type_scalar(generic) && lanes_fit(r->lanes, type);
  return r->kinds & kind_of(scalar) && lanes_fit(r->lanes, type) && bits_fit(r->bits, scalar);
}

// The types that stand for a signature's rules, in their order, and the operand that each belongs to.
typedef struct Pairing {
  Type *types[MAX_RULES];
  int32_t owners[MAX_RULES];
} Pairing;

// Gives the rule that does not fit, or ALL_FIT or COUNT_MISFITS. Operands go first, since they mostly decide T.
static int32_t find_misfit(Module *m, const Signature *s, Type *result, Type *const *types, uint32_t count,
                           Pairing *pairing, Generics *generics) {
  *pairing = (Pairing){{result}, {RESULT_MISFITS, RESULT_MISFITS, RESULT_MISFITS}};
  *generics = (Generics){0};
  uint32_t first = (uint32_t)(operand_rules(s) - s->rules), end = first + operand_rule_count(s), taken = 0;
  if (s->rules[0] == PAIR) {
    if (result->kind != TYPE_STRUCT || result->member_count != 2) return 0;
    *pairing =
        (Pairing){{NULL, result->members[0], result->members[1]}, {RESULT_MISFITS, RESULT_MISFITS, RESULT_MISFITS}};
  }
  for (uint32_t i = first; i < end; i++) {
    if (s->rules[i] & RULE_IS_IMPLIED) continue;
    if (taken == count) return COUNT_MISFITS;
    pairing->owners[i] = (int32_t)taken;
    pairing->types[i] = types[taken++];
  }
  if (taken < count && (end == MAX_RULES || s->rules[end] != AND_MORE)) return COUNT_MISFITS;
  for (uint32_t i = 0; i < end; i++) {
    Type *type = pairing->types[i];
    if (type && s->rules[i] & RULE_IS_GENERIC)
      generics->types[generics->count++] = s->rules[i] & RULE_IS_POINTEE ? type->element : type;
  }
  for (uint32_t n = 0; n < end; n++) {
    uint32_t i = (first + n) % end;
    if (pairing->types[i] && !rule_fits(m, s->rules[i], pairing->types[i], generics)) return (int32_t)i;
  }
  return ALL_FIT;
}

bool signature_fits(Module *m, const Signature *s, const Type *function, Generics *generics) {
  Pairing pairing;
  const TypeRule *end = operand_rules(s) + operand_rule_count(s);
  bool is_open = end < s->rules + MAX_RULES && *end == AND_MORE;
  return (is_open || !(function->flags & TYPE_VARIADIC)) &&
         find_misfit(m, s, function->element, function->members, function->member_count, &pairing, generics) == ALL_FIT;
}

static const char *rule_text(Module *m, TypeRule rule, const Generics *generics) {
  if (rule == PAIR) return "a struct of two";
  Type *exact = rule_type(m, (TypeRule)rule_name(rule), generics);
  const char *words = rules[rule_name(rule)].words;
  if (!words[0]) words = exact ? type_text(m, exact) : "of the operands' type";
  return str_format(m->arena, "%s%s%s", rule & RULE_IS_POINTEE ? "a pointer to " : "", words,
                    rule & RULE_IS_LIKE_T ? ", with a lane for each of the other's" : "")
      .data;
}

void check_signature(Module *m, const Value *subject, Str name, const Signature *s, Type *result, Value *const *values,
                     uint32_t count) {
  Type *types[MAX_RULES];
  for (uint32_t i = 0; i < min_u64(count, MAX_RULES); i++) types[i] = value_current(values[i])->type;
  Pairing pairing;
  Generics generics;
  int32_t at = find_misfit(m, s, result, types, count, &pairing, &generics);
  uint32_t wanted = 0;
  for (uint32_t i = 0; i < operand_rule_count(s); i++) {
    TypeRule rule = operand_rules(s)[i];
    if (at == ALL_FIT && rule & RULE_IS_CONSTANT && value_current(values[wanted])->op != OP_CONST_INT)
      fail_on(m, subject, "argument %u of %.*s must be a constant", (unsigned)wanted + 1, STR_ARG(name));
    wanted += !(rule & RULE_IS_IMPLIED);
  }
  if (at == ALL_FIT) return;
  if (at == COUNT_MISFITS)
    fail_on(m, subject, "%.*s takes %u argument%s, not %u", STR_ARG(name), (unsigned)wanted, wanted == 1 ? "" : "s",
            (unsigned)count);
  const char *wanted_type = rule_text(m, s->rules[at], &generics);
  const char *given_type = type_text(m, type_plain(m, pairing.types[at]));
  if (pairing.owners[at] >= 0)
    fail_on(m, subject, "argument %d of %.*s must be %s, not %s", (int)pairing.owners[at] + 1, STR_ARG(name),
            wanted_type, given_type);
  fail_on(m, subject, "the result of %.*s must be %s, not %s", STR_ARG(name), wanted_type, given_type);
}
