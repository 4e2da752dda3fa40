// Takes i8, i16 and i64 out of a module whose target lacks them. It comes late, so that the passes before it may use
// those types freely, and can still follow an address through a 64-bit number.
//
//   %sum = add i64 %x, %y  ->  %low = add i32 %x.low, %y.low
//                              %carry = icmp ult i32 %low, %x.low
//                              %high = add i32 (add i32 %x.high, %y.high), (select i1 %carry, i32 1, i32 0)
//
// Earlier passes have done their part: the expansions have left only plain instructions on these types, and
// lower_memory has declared a shader's variables as words. This file sees to the SPIR-V instructions that remain, and
// the splitter does the rest.
#include "legalize/legalize.h"
#include "legalize/plain.h"
#include "legalize/split.h"
#include "pass/passes.h"
#include "spirv/device.h"

static const char *spell_width(const Module *m, Type *type) {
  uint32_t bits = scalar_bits(type);
  return spell_capability(m->arena, m->target->device,
                          bits == 8    ? SpvCapabilityInt8
                          : bits == 16 ? SpvCapabilityInt16
                                       : SpvCapabilityInt64);
}

void refuse_wide_atomic(Module *m, const Value *inst) {
  fail_on(m, inst, "a 64-bit atomic cannot be emulated: it needs %s",
          m->target->device ? spell_width(m, m->i64) : "the capabilities Int64 and Int64Atomics");
}

static _Noreturn void refuse(Module *m, const Value *inst, const char *what, Type *type) {
  fail_on(m, inst, "%s of %s cannot be emulated: it needs %s", what, type_text(m, type), spell_width(m, type));
}

// Whether its integers are only indices, sizes and counts, which a word holds.
static bool only_counts(const Module *m, const Value *inst) {
  static const uint16_t ranges[][2] = {
      {SpvOpCopyMemorySized, SpvOpPtrAccessChain},
      {SpvOpInBoundsPtrAccessChain, SpvOpInBoundsPtrAccessChain},
      {SpvOpImageQueryFormat, SpvOpImageQuerySamples},
      {SpvOpGroupNonUniformBallotBitExtract, SpvOpGroupNonUniformBallotFindMSB},
      {SpvOpPtrDiff, SpvOpPtrDiff},
      {SpvOpUntypedPrefetchKHR, SpvOpUntypedPrefetchKHR},
      {SpvOpVariableLengthArrayINTEL, SpvOpVariableLengthArrayINTEL},
  };
  uint32_t code = operation_code(inst), value_index = group_value_index(code);
  for (size_t i = 0; i < COUNT_OF(ranges); i++)
    if (code >= ranges[i][0] && code <= ranges[i][1]) return true;
  return value_index && !is_emulated_int(m, operand(inst, value_index)->type);
}

static Value *copy_with_type(Builder *b, const Value *inst, Type *type) {
  Value *copy = inst_clone(b->m, b->block->function, inst);
  copy->type = type;
  inst_insert(b->block, b->before, copy);
  return copy;
}

static Value *count_in_words(Builder *b, Value *inst) {
  Module *m = b->m;
  uint32_t code = operation_code(inst);
  bool is_signed = (code >= SpvOpAccessChain && code <= SpvOpInBoundsPtrAccessChain) || code == SpvOpPtrDiff;
  for (uint32_t i = 0; i < inst->count; i++) {
    Value *x = operand(inst, i);
    if (is_emulated_int(m, x->type)) set_operand(inst, i, build_int_resize(b, x, int_like(m, x->type, 32), is_signed));
  }
  if (!is_emulated_int(m, inst->type)) return NULL;
  return build_int_resize(b, copy_with_type(b, inst, int_like(m, inst->type, 32)), inst->type, is_signed);
}

static Value *adapt_spirv(Module *m, Value *inst, Type *missing) {
  Builder b = builder_before(m, inst);
  uint32_t code = operation_code(inst);
  if (code == SpvOpFreezeKHR) return NULL;
  if (only_counts(m, inst)) return count_in_words(&b, inst);
  if (code == SpvOpBitcast && !((inst->type->traits | operand(inst, 0)->type->traits) & TRAIT_POINTER))
    return bitcast(&b, operand(inst, 0), inst->type);
  if (code == SpvOpReadClockKHR && inst->type == m->i64)
    return bitcast(&b, copy_with_type(&b, inst, type_vector(m, m->i32, 2)), m->i64);
  if (inst->op == OP_SPIRV && spirv_op_is_atomic(code) && scalar_bits(missing) == 64) refuse_wide_atomic(m, inst);
  if (code >= SpvOpImageSampleImplicitLod && code <= SpvOpImageWrite)
    refuse(m, inst, "a texel or a coordinate", missing);
  const GrammarEntry *entry =
      inst->op == OP_SPIRV ? spirv_op_entry(code) : spirv_extended(inst->spirv.set, inst->spirv.opcode);
  refuse(m, inst, entry ? spirv_entry_name(entry) : "this operation", missing);
}

// A kernel's cast states the pointee that an instruction needs. An asynchronous copy only goes by its size.
static void point_to_words(Module *m, Value *cast) {
  Type *pointee = cast->type->element;
  if (!pointee || !is_emulated_int(m, pointee)) return;
  uint64_t words = type_size(m, pointee) / 4;
  if (is_legal_length(m, words))
    cast->type = type_pointer_to(m, type_vector(m, m->i32, words), cast->type->address_space);
}

// A shader's variable still has a missing type if something outside the module dictates it, or if it is a buffer's
// array of narrow elements.
static void check_access(Module *m, const Value *inst) {
  Type *type = inst->op == OP_LOAD ? inst->type : operand(inst, 1)->type;
  Type *missing = emulated_int_within(m, type);
  if (!missing || (missing == type && scalar_bits(type) < 32)) return;
  fail_on(m, inst, "this object cannot change its type, so %s cannot be emulated in it: it needs %s",
          type_text(m, missing), spell_width(m, missing));
}

static Value *adapt_instruction(void *state, Value *inst) {
  Module *m = state;
  if (op_in(inst->op, OPS_SELECTED)) {
    Type *missing = emulated_int_in(m, inst);
    return missing ? adapt_spirv(m, inst, missing) : NULL;
  }
  if (inst->op != OP_BITCAST)
    check_access(m, inst);
  else if (inst->type->kind == TYPE_POINTER)
    point_to_words(m, inst);
  return NULL;
}

void emulate_integers(Module *m) {
  if (!m->target->missing_widths) return;
  bool is_shader = m->target->has_logical_pointers;
  uint64_t ops = ops_in(OPS_SELECTED) | (is_shader ? OP_BIT(OP_LOAD) | OP_BIT(OP_STORE) : OP_BIT(OP_BITCAST));
  FOR_DEFINITIONS (fn, m) rewrite_function(m, fn, ops, adapt_instruction, m);
  split_types(m, m->target->missing_widths);
  if (!is_shader) return;
  simplify(m);
  remove_dead_code(m);
}
