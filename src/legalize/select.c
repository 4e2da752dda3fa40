// Turns what expand_operations and legalize_types left into SPIR-V's instructions, in place where it can.
//
//   %old = atomicrmw add ptr %p, i32 1 syncscope("workgroup") monotonic  ->  %old = OpAtomicIAdd %p, Workgroup, None, 1
#include "legalize/select.h"

#include "base/bits.h"
#include "ir/storage.h"
#include "legalize/legalize.h"
#include "spirv/operation.h"
#include "spirv/target.h"

enum { GLSLstd450None = 0, MAX_SELECTED_PARTS = 16 };

typedef struct Instruction {
  bool exists;
  uint8_t opencl, glsl, glsl_bits;
} Instruction;

static const Instruction instructions[INTRINSIC_COUNT] = {
#define INSTRUCTION(intrinsic, opencl, glsl, bits) \
  [INTRINSIC_##intrinsic] = {true, OpenCLstd_##opencl, GLSLstd450##glsl, bits},
#include "legalize/instructions.def"
};

typedef struct Selector {
  Module *m;
  bool selects_composites;
  ValueVec lifetime_markers; // of one function
} Selector;

Intrinsic intrinsic_computed_by(uint32_t opencl_number) {
#define INSTRUCTION(intrinsic, opencl, glsl, bits) \
  if (opencl_number == OpenCLstd_##opencl) return INTRINSIC_##intrinsic;
#include "legalize/instructions.def"
  return INTRINSIC_NONE;
}

uint32_t opencl_code_of(Intrinsic intrinsic) {
  return instructions[intrinsic].exists ? OPERATION_EXTENDED | instructions[intrinsic].opencl : 0;
}

bool has_lanewise_instruction(Module *m, Value *call) {
  const Target *target = m->target;
  Intrinsic intrinsic = intrinsic_of(call);
  Type *type = call->type;
  uint32_t bits = scalar_bits(type);
  if (is_emulated_int(m, type)) return false;
  if (intrinsic == INTRINSIC_EXPECT)
    return is_legal_scalar(m, type_scalar(type)) && may_use(target, CAPABILITY(ExpectAssumeKHR));
  if (!is_machine_int(type) || (is_bfloat(type) && !has_bfloat_maths(m)) || is_emulated_float(m, type)) return false;
  switch (intrinsic) {
  case INTRINSIC_BITREVERSE:
    return m->target->has_only_32_bit_counts ? bits == 32 : may_use(target, CAPABILITY(BitInstructions));
  case INTRINSIC_CTPOP:
  case INTRINSIC_CTLZ:
  case INTRINSIC_CTTZ: return !m->target->has_only_32_bit_counts || bits == 32;

  case INTRINSIC_ARITHMETIC_FENCE: return may_use(target, CAPABILITY(ArithmeticFenceEXT));
  case INTRINSIC_POWI:
  case INTRINSIC_LDEXP: return m->target->maths_set == SpvSetOpenCL && operand(call, 1)->type == int_like(m, type, 32);
  default: break;
  }
  return instructions[intrinsic].exists &&
         (m->target->maths_set == SpvSetOpenCL || bits <= instructions[intrinsic].glsl_bits);
}

// The instruction keeps its first `count` operands, its flags, its name and its decorations.
static Value *become(Value *inst, Op op, uint32_t set, uint32_t opcode, uint32_t count) {
  inst_become(inst, op, inst->slots, count);
  inst->spirv.set = set;
  inst->spirv.opcode = opcode;
  return NULL;
}

static Value *become_spirv(Value *call, SpvOp opcode) {
  return become(call, OP_SPIRV, 0, opcode, call_argument_count(call));
}

// FindUMsb and FindILsb give -1 for zero.
static Value *select_vulkan_zero_count(Module *m, Value *call) {
  Builder b = builder_before(m, call);
  Type *type = call->type;
  if (intrinsic_of(call) == INTRINSIC_CTLZ)
    return sub(&b, const_int(m, type, 31), build_ext_inst(&b, SpvSetGLSL, GLSLstd450FindUMsb, type, operands(call), 1));
  Value *lowest = build_ext_inst(&b, SpvSetGLSL, GLSLstd450FindILsb, type, operands(call), 1);
  return build_ext_inst(&b, SpvSetGLSL, GLSLstd450UMin, type, VALUES(lowest, const_int(m, type, 32)));
}

static Value *select_copy(Module *m, Value *call) {
  if (const_is_zero(operand(call, 2))) return call;
  require_writable(m, call, operand(call, 0));
  const AttrList *attrs = call_attrs(call);
  // One memory operand serves both pointers: a second would need SPIR-V 1.4.
  uint64_t alignment = min_u64(attrs_of_parameter(attrs, 0)->alignment, attrs_of_parameter(attrs, 1)->alignment);
  uint32_t mask = SpvMemoryAccessAlignedMask | (const_is_zero(operand(call, 3)) ? 0 : SpvMemoryAccessVolatileMask);
  Value *bytes = const_literal(m, (uint32_t)min_u64(max_u64(alignment, 1), 1U << 31));
  set_operands(m, call, VALUES(operand(call, 0), operand(call, 1), operand(call, 2), const_literal(m, mask), bytes));
  return become(call, OP_SPIRV, 0, SpvOpCopyMemorySized, call->count);
}

static Value *marked_variable(const Value *marker) {
  Value *pointer = operand(marker, call_argument_count(marker) - 1);
  while (is_instruction(pointer) && (pointer->op == OP_BITCAST || pointer->op == OP_ADDRSPACECAST))
    pointer = operand(pointer, 0);
  return pointer->op == OP_ALLOCA && pointer->type->address_space == SPACE_FUNCTION ? pointer : NULL;
}

// A start that is lost while its end stays would kill a variable, so all markers go if one is not understood.
static void select_lifetime_markers(Selector *s) {
  bool understood = true;
  for (uint32_t i = 0; i < s->lifetime_markers.count; i++)
    understood &= !!marked_variable(s->lifetime_markers.items[i]);
  for (uint32_t i = 0; i < s->lifetime_markers.count; i++) {
    Value *marker = s->lifetime_markers.items[i];
    if (!understood) {
      value_remove(marker);
      continue;
    }
    SpvOp opcode = intrinsic_of(marker) == INTRINSIC_LIFETIME_START ? SpvOpLifetimeStart : SpvOpLifetimeStop;
    set_operands(s->m, marker, VALUES(marked_variable(marker), const_literal(s->m, 0)));
    become(marker, OP_SPIRV, 0, opcode, 2);
  }
  s->lifetime_markers.count = 0;
}

static _Noreturn void refuse_intrinsic(Module *m, Value *call) {
  fail_on(m, call, "the intrinsic %.*s has no meaning in SPIR-V; %s makes it an imported function",
          STR_ARG(function_name(called_function(call))), m->options->profile.unknown_intrinsics_flag);
}

static uint32_t opencl_number(const Module *m, const Value *call, uint32_t exact) {
  static const uint8_t natives[][2] = {
      {OpenCLstd_Cos, OpenCLstd_Native_cos},     {OpenCLstd_Exp, OpenCLstd_Native_exp},
      {OpenCLstd_Exp2, OpenCLstd_Native_exp2},   {OpenCLstd_Exp10, OpenCLstd_Native_exp10},
      {OpenCLstd_Log, OpenCLstd_Native_log},     {OpenCLstd_Log2, OpenCLstd_Native_log2},
      {OpenCLstd_Log10, OpenCLstd_Native_log10}, {OpenCLstd_Sin, OpenCLstd_Native_sin},
      {OpenCLstd_Sqrt, OpenCLstd_Native_sqrt},   {OpenCLstd_Tan, OpenCLstd_Native_tan},
  };
  if (!m->options->profile.uses_native_functions || !(call->flags & FLAG_AFN) || type_scalar(call->type) != m->f32)
    return exact;
  for (size_t i = 0; i < COUNT_OF(natives); i++)
    if (natives[i][0] == exact) return natives[i][1];
  return exact;
}

static Value *select_call(Selector *s, Value *call) {
  Module *m = s->m;
  bool is_glsl = m->target->maths_set == SpvSetGLSL;
  Intrinsic intrinsic = intrinsic_of(call);
  uint32_t count = call_argument_count(call);
  switch (intrinsic) {
  case INTRINSIC_NONE: return NULL;
  case INTRINSIC_UNKNOWN:
    if (m->target->entry_kind == ENTRY_KIND_SHADER &&
        str_starts_with(function_name(called_function(call)), "llvm.spv."))
      return NULL;
    break;
  case INTRINSIC_CONVERGENCE_ENTRY:
  case INTRINSIC_CONVERGENCE_ANCHOR:
  case INTRINSIC_CONVERGENCE_LOOP:
    return m->target->entry_kind == ENTRY_KIND_SHADER ? NULL : const_undef(m, call->type);
  case INTRINSIC_LIFETIME_START:
  case INTRINSIC_LIFETIME_END: VEC_PUSH(m->arena, &s->lifetime_markers, call); return NULL;
  case INTRINSIC_MEMCPY: return select_copy(m, call);
  case INTRINSIC_CTPOP: return become_spirv(call, SpvOpBitCount);
  case INTRINSIC_BITREVERSE: return become_spirv(call, SpvOpBitReverse);
  case INTRINSIC_ASSUME: return become_spirv(call, SpvOpAssumeTrueKHR);
  case INTRINSIC_EXPECT: return become_spirv(call, SpvOpExpectKHR);
  case INTRINSIC_ARITHMETIC_FENCE: return become_spirv(call, SpvOpArithmeticFenceEXT);
  case INTRINSIC_FMA:
    if (may_use(m->target, at_width(CAPABILITY(FMAKHR), scalar_bits(call->type))))
      return become_spirv(call, SpvOpFmaKHR);
    break;
  case INTRINSIC_CTLZ:
  case INTRINSIC_CTTZ:
    if (is_glsl) return select_vulkan_zero_count(m, call);
    count = 1;
    break;
  case INTRINSIC_ABS: count = 1; break;
  default: break;
  }
  const Instruction *row = &instructions[intrinsic];
  if (!row->exists) refuse_intrinsic(m, call);
  return become(call, OP_EXT_INST, m->target->maths_set, is_glsl ? row->glsl : opencl_number(m, call, row->opencl),
                count);
}

bool select_plain_intrinsic(Module *m, Value *call) {
  Intrinsic intrinsic = intrinsic_of(call);
  if (!instructions[intrinsic].exists || (call->type->traits & (suspect_traits(m) | TRAIT_INEXPRESSIBLE)) ||
      !has_lanewise_instruction(m, call))
    return false;
  select_call(&(Selector){.m = m}, call);
  return true;
}

static bool has_few_plain_parts(const Type *type) {
  return type_is_aggregate(type) && type->depth <= 2 && type_part_count(type) <= MAX_SELECTED_PARTS;
}

// Before SPIR-V 1.4, OpSelect takes no aggregate, and needs a condition for each lane. It never takes a handle.
static Value *select_select(Selector *s, Value *inst) {
  Module *m = s->m;
  Type *type = inst->type;
  if (type->kind == TYPE_INT || type->kind == TYPE_FLOAT || type->kind == TYPE_POINTER) return NULL;
  Value *condition = operand(inst, 0);
  if (condition->type->kind == TYPE_VECTOR || (s->selects_composites && !(type->traits & TRAIT_HANDLE))) return NULL;
  Builder b = builder_before(m, inst);
  if (type->kind == TYPE_VECTOR) {
    set_operand(inst, 0, build_splat(&b, int_like(m, type, 1), condition));
    return NULL;
  }
  if (!has_few_plain_parts(type)) {
    Branch branch = branch_begin(&b, condition);
    return branch_end(&b, &branch, operand(inst, 1), operand(inst, 2));
  }
  Value *parts[MAX_SELECTED_PARTS];
  uint32_t count = (uint32_t)type_part_count(type);
  for (uint32_t i = 0; i < count; i++) {
    Value *if_true = build_extract(&b, operand(inst, 1), i);
    parts[i] = build_select(&b, condition, if_true, build_extract(&b, operand(inst, 2), i));
  }
  return count ? build_composite(&b, type, parts, count) : const_zero(m, type);
}

// Intel's GPU compiler fails on OpLogicalEqual, OpLogicalNotEqual and OpLogicalNot of vectors.
static Value *select_mask_comparison(Module *m, Value *inst) {
  Builder b = builder_before(m, inst);
  Value *same = operand(inst, 1);
  Value *other = build_select(&b, same, const_zero(m, inst->type), const_int(m, inst->type, 1));
  bool wants_equal = inst->op == OP_ICMP && inst->predicate == ICMP_EQ;
  return build_select(&b, operand(inst, 0), wants_equal ? same : other, wants_equal ? other : same);
}

static Value *select_instruction(void *state, Value *inst) {
  Selector *s = state;
  switch (inst->op) {
  case OP_CALL: return select_call(s, inst);
  case OP_SELECT: return select_select(s, inst);
  case OP_XOR:
  case OP_ICMP: return compares_masks(inst) ? select_mask_comparison(s->m, inst) : NULL;
  case OP_FREM:
    // Some OpenCL drivers cannot link OpFRem, which is inexact besides.
    return s->m->target->maths_set == SpvSetGLSL ? become(inst, OP_SPIRV, 0, SpvOpFRem, 2)
                                                 : become(inst, OP_EXT_INST, SpvSetOpenCL, OpenCLstd_Fmod, 2);
  case OP_FREEZE: return become(inst, OP_SPIRV, 0, SpvOpFreezeKHR, 1);
  case OP_LOAD:
  case OP_STORE: return inst->atomic.ordering == ORDER_NOT_ATOMIC ? NULL : select_atomic(s->m, inst);
  default: return select_atomic(s->m, inst);
  }
}

void select_operations(Module *m) {
  // Where the version is open, a select is no reason to raise it.
  Selector s = {.m = m, .selects_composites = m->target->version_is_exact && may_use(m->target, SPIRV_1(4))};
  const uint64_t own_ops =
      OP_BIT(OP_FREM) | OP_BIT(OP_FREEZE) | OP_BIT(OP_FENCE) | OP_BIT(OP_ATOMIC_RMW) | OP_BIT(OP_CMPXCHG);
  uint32_t own_traits = TRAIT_INTRINSIC | TRAIT_ATOMIC | TRAIT_COMPOSITE_SELECT;
  if (m->target->entry_kind != ENTRY_KIND_SHADER && !m->options->profile.keeps_mask_comparisons)
    own_traits |= TRAIT_COMPARED_MASKS;
  FOR_DEFINITIONS (fn, m) {
    uint32_t traits = fn->traits & own_traits;
    if (!(fn->ops & own_ops) && !traits) continue;
    uint64_t ops = own_ops | OP_BIT(OP_CALL) | OP_BIT(OP_SELECT);
    if (traits & TRAIT_ATOMIC) ops |= OP_BIT(OP_LOAD) | OP_BIT(OP_STORE);
    if (traits & TRAIT_COMPARED_MASKS) ops |= OP_BIT(OP_XOR) | OP_BIT(OP_ICMP);
    rewrite_function(m, fn, ops, select_instruction, &s);
    select_lifetime_markers(&s);
  }
}
