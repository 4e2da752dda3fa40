// The integer instructions that Vulkan defines for fewer operands than LLVM does.
//
//   srem %x, %y                          ->   %x - (%x sdiv %y) * %y
//   extractelement <4 x float> %v, %i    ->   extractelement <4 x float> %v, (%i & 3)
//   fptoui float %f to i8                ->   fptoui float (NClamp %f, 0, 255.99998) to i8
#include "gen/spirv_enums.h"
#include "ir/known_bits.h"
#include "legalize/legality.h"
#include "legalize/soft_float.h"
#include "vulkan/passes.h"

// OpSRem of a negative operand is poison without the maintenance8 feature: NVIDIA gives -1 % 768 = 255.
static void replace_signed_remainder(Module *m, Value *inst) {
  Value *x = operand(inst, 0), *y = operand(inst, 1);
  Builder b = builder_before(m, inst);
  bool is_unsigned = is_known_non_negative(x) && is_known_non_negative(y);
  value_replace(inst, is_unsigned ? build_binary(&b, OP_UREM, x, y)
                                  : sub(&b, x, mul(&b, build_binary(&b, OP_SDIV, x, y), y)));
}

static double power_of_two(uint32_t exponent) { return exponent ? 2 * (double)((uint64_t)1 << (exponent - 1)) : 1; }

static void bound_conversion(Module *m, Value *inst) {
  enum { LARGEST_HALF = 65504 };
  Value *x = operand(inst, 0);
  bool is_sign = x->op == OP_EXT_INST && x->spirv.opcode == GLSLstd450FSign;
  if (is_sign || is_bfloat(x->type) || !is_machine_int(inst->type)) return;
  double end = power_of_two(scalar_bits(inst->type) - (inst->op == OP_FPTOSI));
  double highest = end - end / power_of_two(float_precision(x->type)), lowest = inst->op == OP_FPTOSI ? -end : 0;
  if (scalar_bits(x->type) == 16 && highest > LARGEST_HALF) {
    highest = LARGEST_HALF;
    lowest = lowest < 0 ? -highest : 0;
  }
  Builder b = builder_before(m, inst);
  b.fast_math = FLAGS_FAST_MATH; // a NaN or an infinity gives poison anyway
  Value *low = const_float(m, x->type, lowest), *high = const_float(m, x->type, highest);
  set_operand(inst, 0, build_ext_inst(&b, SpvSetGLSL, GLSLstd450NClamp, x->type, VALUES(x, low, high)));
}

static void mark_operands(const Value *inst, bool all, bool *may_be_unused) {
  for (uint32_t i = 0; i < inst->count; i++) {
    const Value *v = operand(inst, i);
    if (is_instruction(v) && (all || v->block != inst->block)) may_be_unused[v->id] = true;
  }
}

// Whether it hands its operands to code that may ignore them.
static bool only_offers_operands(const Value *inst) {
  if (inst->op != OP_STORE) return inst->op == OP_SELECT || inst->op == OP_RET || called_function(inst);
  uint32_t space = operand(inst, 0)->type->address_space;
  return space == SPACE_FUNCTION || space == SPACE_PRIVATE || space == SPACE_WORKGROUP;
}

// Clamps the floats that become integers. One that is out of range only gives poison in LLVM, but is undefined
// behaviour in SPIR-V. That matters only if the result may go unused, so one that its block surely uses is left alone.
static void bound_speculated_conversions(Module *m, Function *fn) {
  ArenaMark mark = arena_mark(m->scratch);
  bool *may_be_unused = ARENA_ARRAY(m->scratch, bool, fn->value_count);
  FOR_BLOCKS (block, fn)
    FOR_PHIS (phi, block) mark_operands(phi, true, may_be_unused);
  for (Block *block = fn->last; block; block = block->previous)
    FOR_INSTS_BACKWARDS (inst, block) {
      bool is_marked = may_be_unused[inst->id];
      mark_operands(inst, (is_marked && !inst_has_effects(inst)) || only_offers_operands(inst), may_be_unused);
      if (is_marked && (inst->op == OP_FPTOUI || inst->op == OP_FPTOSI)) bound_conversion(m, inst);
    }
  arena_release(m->scratch, mark);
}

// An emulated integer has no instruction for its minimum, so it first becomes a word.
static void guard_lane_index(Module *m, Value *inst) {
  Value *index = operand(inst, inst->count - 1);
  if (is_emulated_int(m, index->type)) {
    Builder b = builder_before(m, inst);
    set_operand(inst, inst->count - 1, resize(&b, index, m->i32));
  }
  bound_lane_index(m, inst);
}

void guard_integer_domains(Module *m) {
  FOR_DEFINITIONS (fn, m) {
    if (fn->ops & (OP_BIT(OP_FPTOUI) | OP_BIT(OP_FPTOSI))) bound_speculated_conversions(m, fn);
    if (!(fn->ops & (OP_BIT(OP_SREM) | OP_BIT(OP_EXTRACT_ELEMENT) | OP_BIT(OP_INSERT_ELEMENT)))) continue;
    FOR_BODY (inst, fn) {
      if (inst->op == OP_EXTRACT_ELEMENT || inst->op == OP_INSERT_ELEMENT) guard_lane_index(m, inst);
      if (inst->op == OP_SREM) replace_signed_remainder(m, inst);
    }
  }
}
