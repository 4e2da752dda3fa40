// The one language in which tables state the types of an intrinsic, a builtin or an instruction. A signature is a list
// of rules: the result's, then one for each operand. For example, llvm.ldexp has
//
//   GENERIC(FLOATS), T, LIKE_T(GENERIC(INTEGERS))
//
// signature.def has the rules, and the macros below qualify them.
#ifndef LLSPV_IR_SIGNATURE_H
#define LLSPV_IR_SIGNATURE_H

#include "ir/module.h"

typedef uint16_t TypeRule; // 0 ends a list that is shorter than its array

enum {
  NO_RULE,
  PAIR,     // see PAIR_OF
  AND_MORE, // ends a list that takes any further operands, unchecked
#define RULE(name, kinds, lanes, bits, words) name,
#define HANDLE(name, type_name, words) name,
#include "ir/signature.def"
  RULE_COUNT
};

enum {
  RULE_NAME_MASK = 0x7F,
  RULE_IS_GENERIC = 1 << 7,
  RULE_IS_LIKE_T = 1 << 8,
  RULE_IS_CONSTANT = 1 << 9,
  RULE_IS_POINTEE = 1 << 10,
  RULE_IS_IMPLIED = 1 << 11, // an operand that a table supplies itself, and that no call has
  RULE_FIRST_FREE_BIT = 12,  // a table may give the rest meanings of its own
  MAX_RULES = 10,
};

// Binds the next of T, U and a third type to whatever stands here. Any rule of the list may refer to them.
#define GENERIC(rule) ((rule) | RULE_IS_GENERIC)
// With as many lanes as T.
#define LIKE_T(rule) ((rule) | RULE_IS_LIKE_T)
// The operand must be an integer constant.
#define CONSTANT(rule) ((rule) | RULE_IS_CONSTANT)
// A pointer, whose pointee must fit the rule if it has one.
#define POINTER_TO(rule) ((rule) | RULE_IS_POINTEE)
// A result that is a struct of two.
#define PAIR_OF(first, second) PAIR, first, second

typedef struct Signature {
  TypeRule rules[MAX_RULES];
} Signature;

typedef struct Generics {
  Type *types[3];
  uint32_t count;
} Generics;

static inline uint32_t rule_name(TypeRule rule) { return rule & RULE_IS_IMPLIED ? NO_RULE : rule & RULE_NAME_MASK; }
static inline const TypeRule *operand_rules(const Signature *s) { return s->rules + (s->rules[0] == PAIR ? 3 : 1); }
// How many operands have a rule, implied ones included.
uint32_t operand_rule_count(const Signature *s);

// The one type that the rule allows, or NULL if there are several. For POINTER_TO, it is the pointee.
Type *rule_type(Module *m, TypeRule rule, const Generics *generics);
bool rule_fits(Module *m, TypeRule rule, Type *type, const Generics *generics);

// Whether a function of this type has the signature.
bool signature_fits(Module *m, const Signature *s, const Type *function, Generics *generics);
// Fails, at `subject`, unless the values and the result fit. The message calls the operation `name`.
void check_signature(Module *m, const Value *subject, Str name, const Signature *s, Type *result, Value *const *values,
                     uint32_t count);

#endif
