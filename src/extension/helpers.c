// Moves intrinsics into the translator's helper functions, and back. helpers.h says why.
//
//   call i32 @llvm.bswap.i32(i32 %x)  ->  call i32 @spirv.llvm_bswap_i32(i32 %x)
#include "extension/helpers.h"

#include "ir/intrinsic.h"
#include "ir/signature.h"

#define HELPER_PREFIX "spirv."

enum { MEMSET_IS_VOLATILE = 3 };

// The intrinsics that the convention covers, with the signatures of them that SPIR-V can hold.
static const struct {
  Intrinsic intrinsic;
  Signature signature;
} rows[] = {
    {INTRINSIC_FSHL, {{GENERIC(PLAIN_INTS), T, T, T}}},
    {INTRINSIC_FSHR, {{GENERIC(PLAIN_INTS), T, T, T}}},
    {INTRINSIC_BSWAP, {{GENERIC(PLAIN_INTS), T}}},
    {INTRINSIC_UMUL_OVERFLOW, {{PAIR_OF(GENERIC(PLAIN_INTS), BOOLS_LIKE_T), T, T}}},
    {INTRINSIC_MEMSET, {{VOID, POINTER, I8, I32, BOOL}}},
    {INTRINSIC_MEMSET, {{VOID, POINTER, I8, I64, BOOL}}},
};

static bool has_helper(Module *m, Intrinsic intrinsic, const Type *type) {
  if (type->element->traits & (TRAIT_ODD_VECTOR | TRAIT_INEXPRESSIBLE)) return false;
  if (intrinsic == INTRINSIC_BSWAP && scalar_bits(type->element) == 8) return false;
  for (size_t i = 0; i < COUNT_OF(rows); i++)
    if (rows[i].intrinsic == intrinsic && signature_fits(m, &rows[i].signature, type, &(Generics){0})) return true;
  return false;
}

static Str with_separator(Module *m, const char *prefix, Str name, char from, char to) {
  Buffer out = {.arena = m->arena};
  buffer_text(&out, prefix);
  for (size_t i = 0; i < name.size; i++) buffer_char(&out, name.data[i] == from ? to : name.data[i]);
  return buffer_finish(&out);
}

static void build_fill(Builder *b, const Function *helper, bool is_volatile) {
  Value *const *arguments = helper->arguments;
  build_intrinsic(b, INTRINSIC_MEMSET, b->m->void_type,
                  VALUES(arguments[0], arguments[1], arguments[2], const_bool(b->m, is_volatile)));
  build_ret(b, NULL);
}

// Returns what the intrinsic gives. A struct is rebuilt, because one read from SPIR-V is named and the intrinsic's is
// not.
static void build_result(Builder *b, const Function *helper, Intrinsic intrinsic) {
  Type *wanted = helper->type->element;
  Type *type = wanted->kind == TYPE_STRUCT ? type_struct(b->m, wanted->members, 2, false) : wanted;
  Value *result = build_intrinsic(b, intrinsic, type, helper->arguments, helper->type->member_count);
  if (type != wanted) {
    Value *product = build_extract(b, result, 0), *overflow = build_extract(b, result, 1);
    result = build_composite(b, wanted, VALUES(product, overflow));
  }
  build_ret(b, result);
}

// To SPIR-V.

static Function *helper_for(Module *m, Map *helpers, const Function *intrinsic) {
  Function *helper = map_get(helpers, intrinsic->value.id);
  if (helper) return helper;
  helper = function_new(m, with_separator(m, HELPER_PREFIX, function_name(intrinsic), '.', '_'), intrinsic->type);
  helper->linkage = LINKAGE_EXTERNAL; // a driver that is given an internal one fails to link the intrinsic
  helper->convention = CONVENTION_SPIR_FUNC;
  Builder b = builder_at_end(m, block_append_new(m, helper));
  if (intrinsic->intrinsic == INTRINSIC_MEMSET)
    build_fill(&b, helper, false);
  else
    build_result(&b, helper, (Intrinsic)intrinsic->intrinsic);
  map_put(m->scratch, helpers, intrinsic->value.id, helper);
  return helper;
}

// A memset stays where it is if it is volatile, which its helper is not, or if it is all constant and so can be a copy.
static bool is_worth_a_call(const Value *call) {
  if (intrinsic_of(call) != INTRINSIC_MEMSET) return true;
  return const_is_zero(operand(call, MEMSET_IS_VOLATILE)) &&
         !(is_constant(operand(call, 1)) && is_constant(operand(call, 2)));
}

void outline_intrinsics(Module *m) {
  if (!m->options->profile.outlines_intrinsics) return;
  Map helpers = {0};
  for (uint32_t i = 0, count = m->functions.count; i < count; i++) {
    Function *fn = m->functions.items[i];
    if (fn->value.op != OP_FUNCTION || !(fn->traits & TRAIT_INTRINSIC) ||
        str_starts_with(function_name(fn), HELPER_PREFIX))
      continue;
    FOR_BODY (inst, fn) {
      if (!intrinsic_of(inst) || !has_helper(m, intrinsic_of(inst), inst->source_type) || !is_worth_a_call(inst))
        continue;
      set_operand(inst, inst->count - 1, &helper_for(m, &helpers, called_function(inst))->value);
      inst->convention = CONVENTION_SPIR_FUNC;
    }
  }
}

// From SPIR-V.

static void restore(Module *m, Function *helper, Intrinsic intrinsic) {
  // It is an ordinary function now, and must not be taken for a helper if it goes to SPIR-V again.
  symbol_set_name(m, &helper->value, str_drop(function_name(helper), strlen(HELPER_PREFIX)));
  helper->linkage = LINKAGE_INTERNAL;
  while (helper->first) block_remove(helper->first);
  Builder b = builder_at_end(m, block_append_new(m, helper));
  if (intrinsic != INTRINSIC_MEMSET) {
    build_result(&b, helper, intrinsic);
    return;
  }
  // The intrinsic needs a constant where the helper has a parameter.
  Block *if_volatile = block_append_new(m, helper), *otherwise = block_append_new(m, helper);
  build_cond_br(&b, helper->arguments[MEMSET_IS_VOLATILE], if_volatile, otherwise);
  builder_move_to_end(&b, if_volatile);
  build_fill(&b, helper, true);
  builder_move_to_end(&b, otherwise);
  build_fill(&b, helper, false);
}

void restore_intrinsics(Module *m) {
  FOR_DEFINITIONS (fn, m) {
    Str name = function_name(fn);
    if (!str_eat(&name, HELPER_PREFIX)) continue;
    Intrinsic intrinsic = intrinsic_named(with_separator(m, "", name, '_', '.'));
    if (has_helper(m, intrinsic, fn->type)) restore(m, fn, intrinsic);
  }
}
