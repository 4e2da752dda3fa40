// LLVM writes the sign extension of a number's low word as two shifts, and folds additions and an index's scale into
// them. So `int i = get_global_id(0); a[i + 1]` hides that its index has 32 bits, and is a multiple of four bytes.
//
//   %high = shl i64 %id, 32                       %low = trunc i64 %id to i32
//   %sum = add i64 %high, 4294967296        ->    %sum = add i32 %low, 1
//   %offset = ashr i64 %sum, 30                   %offset = shl nsw i64 (sext %sum), 2
#include "ir/rewrite.h"
#include "vulkan/passes.h"

enum { SEARCH_DEPTH = 3 };

// Whether it is a number whose low word is zero, in a form that build_high_word takes.
static bool is_only_high_word(const Value *v, uint32_t depth) {
  uint64_t number = 0;
  if (const_as_int(v, &number)) return (uint32_t)number == 0;
  if (!depth || !is_instruction(v)) return false;
  switch (v->op) {
  case OP_SHL: return const_as_int(operand(v, 1), &number) && number >= 32 && number < 64;
  case OP_MUL: return is_only_high_word(operand(v, 1), depth - 1);
  case OP_ADD:
  case OP_SUB: return is_only_high_word(operand(v, 0), depth - 1) && is_only_high_word(operand(v, 1), depth - 1);
  default: return false;
  }
}

static Value *build_high_word(Builder *b, const Value *v) {
  uint64_t number = 0;
  if (const_as_int(v, &number)) return const_i32(b->m, (uint32_t)(number >> 32));
  bool scales = v->op == OP_SHL || v->op == OP_MUL;
  Value *left = scales ? resize(b, operand(v, 0), b->m->i32) : build_high_word(b, operand(v, 0));
  if (v->op != OP_SHL) return build_binary(b, v->op, left, build_high_word(b, operand(v, 1)));
  const_as_int(operand(v, 1), &number);
  return shl_by(b, left, (uint32_t)number - 32);
}

static void recover_extension(Module *m, Value *shift) {
  uint64_t amount = 0;
  if (!const_as_int(operand(shift, 1), &amount) || !amount || amount >= 64 || is_constant(operand(shift, 0)) ||
      !is_only_high_word(operand(shift, 0), SEARCH_DEPTH))
    return;
  Builder b = builder_before(m, shift);
  Value *word = build_high_word(&b, operand(shift, 0));
  Value *result = build_int_resize(&b, ashr_by(&b, word, amount > 32 ? (uint32_t)amount - 32 : 0), m->i64, true);
  if (amount < 32) {
    result = build(&b, OP_SHL, m->i64, VALUES(result, const_int(m, m->i64, 32 - amount)));
    result->flags |= FLAG_NSW;
  }
  value_replace(shift, result);
}

void recover_extensions(Module *m) {
  FOR_DEFINITIONS (fn, m) {
    if (!(fn->ops & OP_BIT(OP_ASHR))) continue;
    FOR_BODY (inst, fn)
      if (inst->op == OP_ASHR && inst->type == m->i64) recover_extension(m, inst);
  }
}
