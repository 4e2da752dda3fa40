// Builtins of every dialect become SPIR-V instructions, whether the target has them or not. This pass rewrites those
// that it lacks, so that each builtin works wherever it can be expressed. In a shader, for example:
//
//   %n = OpAtomicIAdd %p, Device, Relaxed, %x   ->   %n = atomicrmw add ptr %p, i32 %x syncscope("device") monotonic
//   %h = OpenCL.std s_hadd %x, %y               ->   (%x & %y) + ((%x ^ %y) >> 1)
//
// A core instruction with no other form stays, and the final check or the requirements solver says what it needs.
#include "legalize/emulated_float.h"
#include "legalize/float_formula.h"
#include "legalize/legality.h"
#include "legalize/legalize.h"
#include "legalize/plain.h"
#include "legalize/select.h"

enum {
  ORDER_BITS = SpvMemorySemanticsAcquireMask | SpvMemorySemanticsReleaseMask | SpvMemorySemanticsAcquireReleaseMask |
               SpvMemorySemanticsSequentiallyConsistentMask,
  SHADER_MEMORIES =
      SpvMemorySemanticsUniformMemoryMask | SpvMemorySemanticsWorkgroupMemoryMask | SpvMemorySemanticsImageMemoryMask,
  // From this bit on, semantics say what only the Vulkan memory model and its instructions can.
  MEMORY_MODEL_BITS = SpvMemorySemanticsOutputMemoryMask,
  LONGEST_FLOAT_DOT = 4, // drivers call OpenCL C's dot, which has no longer form
};

static bool is_number(const Value *v, uint64_t wanted) { return v->op == OP_CONST_INT && v->bits == wanted; }

// An unknown scope is taken for the widest.
static SyncScope sync_scope_of(const Value *scope) {
  return is_number(scope, SpvScopeInvocation)  ? SCOPE_SINGLE_THREAD
         : is_number(scope, SpvScopeSubgroup)  ? SCOPE_SUBGROUP
         : is_number(scope, SpvScopeWorkgroup) ? SCOPE_WORKGROUP
         : is_number(scope, SpvScopeDevice)    ? SCOPE_DEVICE
                                               : SCOPE_ALL_DEVICES;
}

// The passes for logical pointers know only LLVM's atomics.
static Value *expand_atomic(const Operation *o) {
  Value *values[6], *semantics = o->operands[2];
  memcpy(values, o->operands, o->count * sizeof(Value *));
  if (values[0]->op == OP_BITCAST && values[0]->type->element) values[0] = operand(values[0], 0);
  if (values[0]->op == OP_SPIRV || (semantics->op == OP_CONST_INT && semantics->bits >= MEMORY_MODEL_BITS)) return NULL;
  return build_plain_atomic(&(Operation){o->b, o->code, o->type, values, o->count}, sync_scope_of(values[1]));
}

// Vulkan has no sequential consistency and no scope beyond the device. It calls global memory Uniform, and wants an
// order and a memory named together or not at all. Where that leaves a choice, the stronger barrier is taken.
static Value *adapt_barrier(Module *m, Value *inst) {
  Value *scope = operand(inst, inst->count - 2), *given = operand(inst, inst->count - 1);
  uint64_t bits = ORDER_BITS;
  if (const_as_int(given, &bits) && bits >= MEMORY_MODEL_BITS) return NULL;
  uint32_t memory = (bits & SHADER_MEMORIES) |
                    (bits & SpvMemorySemanticsCrossWorkgroupMemoryMask ? SpvMemorySemanticsUniformMemoryMask : 0);
  uint32_t order = bits & ORDER_BITS;
  if (order != SpvMemorySemanticsAcquireMask && order != SpvMemorySemanticsReleaseMask)
    order = SpvMemorySemanticsAcquireReleaseMask;
  bool orders_nothing = !(memory | (bits & ORDER_BITS)) || is_number(scope, SpvScopeInvocation);
  if (orders_nothing && inst->spirv.opcode == SpvOpMemoryBarrier) return inst;
  set_operand(inst, inst->count - 1, const_i32(m, orders_nothing ? 0 : order | (memory ? memory : SHADER_MEMORIES)));
  if (scope->op != OP_CONST_INT || scope->bits == SpvScopeCrossDevice)
    set_operand(inst, inst->count - 2, const_i32(m, SpvScopeDevice));
  return NULL;
}

// A shader has a sub-group's operations only in their non-uniform forms, whose broadcast may need a constant id.
static Value *as_non_uniform(const Operation *o) {
  if (!is_number(o->operands[0], SpvScopeSubgroup)) return NULL;
  const Target *target = o->b->m->target;
  if (o->code == SpvOpGroupNonUniformBroadcast &&
      (is_constant(o->operands[2]) ||
       (may_use(target, SPIRV_1(5)) && may_use(target, as_last_resort(DEVICE_FEATURE("subgroupBroadcastDynamicId"))))))
    return NULL;
  uint32_t opcode = o->code == SpvOpGroupNonUniformBroadcast ? SpvOpGroupNonUniformShuffle : non_uniform_form(o->code);
  return opcode && !is_amd_group_operation(o->code) ? build_spirv(o->b, opcode, o->type, o->operands, o->count) : NULL;
}

static bool has_integer_dot(const Operation *o) {
  const Target *target = o->b->m->target;
  Type *factor = o->operands[0]->type;
  if (!may_use(target, CAPABILITY(DotProduct))) return false;
  if (factor->kind != TYPE_VECTOR) return may_use(target, CAPABILITY(DotProductInput4x8BitPacked));
  bool has_bytes = factor->length == 4 && scalar_bits(factor) == 8;
  return may_use(target, has_bytes ? CAPABILITY(DotProductInput4x8Bit) : CAPABILITY(DotProductInputAll)) &&
         is_legal_length(o->b->m, factor->length);
}

// Whether the target lacks an instruction that build_plain_arithmetic knows.
static bool lacks_arithmetic(const Operation *o) {
  const Module *m = o->b->m;
  Type *type = o->operands[0]->type;
  bool has_lanes = type->kind != TYPE_VECTOR || is_legal_length(m, type->length);
  bool has_width = !m->target->has_only_32_bit_counts || scalar_bits(type) == 32;
  switch (o->code) {
  case SpvOpBitCount: return !has_width;
  case SpvOpBitReverse:
  case SpvOpBitFieldInsert:
  case SpvOpBitFieldSExtract:
  case SpvOpBitFieldUExtract:
    return !has_width || !has_lanes ||
           (m->target->has_kernel_operations && !may_use(m->target, CAPABILITY(BitInstructions)));
  case SpvOpDot: return !has_lanes || type->length > LONGEST_FLOAT_DOT;
  case SpvOpUMulExtended:
  case SpvOpSMulExtended: return !has_lanes || m->options->avoids_extended_products;
  case SpvOpIAddCarry:
  case SpvOpISubBorrow:
  case SpvOpAny:
  case SpvOpAll: return !has_lanes;
  case SpvOpIsFinite:
  case SpvOpIsNormal:
  case SpvOpSignBitSet:
  case SpvOpOrdered:
  case SpvOpUnordered: return !m->target->has_kernel_operations;
  default: return is_integer_dot(o->code) && !has_integer_dot(o);
  }
}

// Whether it is a float atomic whose extension is allowed and whose capability is not, or that the device lacks. It
// then becomes a loop.
static bool is_avoided_float_atomic(const Operation *o) {
  if (o->code != SpvOpAtomicFAddEXT && o->code != SpvOpAtomicFMinEXT && o->code != SpvOpAtomicFMaxEXT) return false;
  Feature extension = o->code == SpvOpAtomicFAddEXT ? EXTENSION(EXT_shader_atomic_float_add)
                                                    : EXTENSION(EXT_shader_atomic_float_min_max);
  return o->type->kind == TYPE_FLOAT && o->type->bits >= 32 &&
         (o->b->m->target->device || may_use(o->b->m->target, extension)) &&
         !has_atomic_instruction(o->b->m, atomic_update_of(o->code), o->type, o->operands[0]);
}

static bool is_emulated_float_atomic(const Operation *o) {
  return spirv_op_is_atomic(o->code) &&
         is_emulated_float(o->b->m, o->code == SpvOpAtomicStore ? o->operands[o->count - 1]->type : o->type);
}

// NULL if it has no such form. emulate_integers then has a few more, and refuses the rest.
static Value *expand_for_emulated_ints(const Operation *o, Value *inst) {
  Module *m = o->b->m;
  if (o->code & OPERATION_GLSL) return build_plain_glsl(o);
  if (o->code & OPERATION_EXTENDED) return build_plain_opencl(o);
  Value *result = build_plain_conversion(o);
  if (!result) result = build_plain_arithmetic(o);
  if (!result) result = build_plain_integer(o);
  if (!result && !m->target->has_kernel_operations) result = as_non_uniform(o);
  if (!result) result = build_group_in_words(o);
  if (result && has_extra(inst)) extra_of(inst)->decorations = NULL; // or the result would inherit them
  return result;
}

// Only LLVM's own casts can have an operand that the target lacks.
static bool keeps_conversion(const Operation *o) {
  Type *from = o->operands[0]->type;
  return is_one_conversion(o->b->m, from, o->type) && is_legal_scalar(o->b->m, type_scalar(from));
}

static Value *expand_conversion(const Operation *o, Value *inst) {
  Value *result = build_plain_conversion(o);
  if (!result) return NULL;
  take_decoration(o->b->m, inst, SpvDecorationFPRoundingMode); // or the result would inherit them
  take_decoration(o->b->m, inst, SpvDecorationSaturatedConversion);
  return result;
}

static Value *expand_core(const Operation *o, Value *inst) {
  Module *m = o->b->m;
  if (o->type->kind == TYPE_TARGET) return NULL;
  if (lacks_arithmetic(o)) return build_plain_arithmetic(o);
  if (is_avoided_float_atomic(o) || is_emulated_float_atomic(o)) return expand_atomic(o);
  bool converts = (o->code >= SpvOpConvertFToU && o->code <= SpvOpFConvert) || o->code == SpvOpSatConvertSToU ||
                  o->code == SpvOpSatConvertUToS;
  if (converts && o->operands[0]->type->kind != TYPE_TARGET && !keeps_conversion(o)) return expand_conversion(o, inst);
  if (m->target->has_kernel_operations) return build_plain_group_operation(o);
  if (spirv_op_is_atomic(o->code)) return expand_atomic(o);
  if (o->code == SpvOpControlBarrier || o->code == SpvOpMemoryBarrier) return adapt_barrier(m, inst);
  // Vulkan has no workgroup's clock, but the device's is also one that a workgroup shares.
  if (o->code == SpvOpReadClockKHR && is_number(o->operands[0], SpvScopeWorkgroup))
    set_operand(inst, 0, const_i32(m, SpvScopeDevice));
  Value *result = as_non_uniform(o);
  return result || !m->target->device ? result : build_group_in_words(o);
}

static bool lacks_extended(const Operation *o) {
  uint32_t bits = scalar_bits(o->operands[0]->type);
  if (operation_set(o->code) != o->b->m->target->maths_set) return true;
  if (o->code >= IN_GLSL(FindILsb) && o->code <= IN_GLSL(FindUMsb)) return bits != 32;
  return (o->code == IN_GLSL(Degrees) || o->code == IN_GLSL(Radians)) && bits == 64;
}

static Value *expand_extended(const Operation *o, Value *inst) {
  const Type *first = o->operands[0]->type;
  if (o->code & OPERATION_GLSL && first->kind == TYPE_VECTOR && first->length == 1) return build_in_pieces(o, 1);
  if (!lacks_extended(o)) return NULL;
  Value *result = o->code & OPERATION_GLSL ? build_plain_glsl(o) : build_plain_opencl(o);
  if (!result)
    fail_on(o->b->m, inst, "the builtin '%s' has no form in a shader",
            spirv_entry_name(spirv_extended(operation_set(o->code), operation_number(o->code))));
  return result;
}

// NULL if the lanes are fine as they are.
static Value *fit_lanes(const Operation *o) {
  Module *m = o->b->m;
  if (o->type->kind != TYPE_VECTOR || is_legal_length(m, o->type->length) || !is_lanewise_operation(o->code))
    return NULL;
  return build_in_pieces(o, 4);
}

bool is_plainly_fine(const Module *m, const Value *inst) {
  uint32_t code = operation_code(inst);
  if (!code || !inst->count) return true;
  if (m->target->missing_floats && involves_emulated_float(m, inst)) return false;
  if (code >= SpvOpSampledImage && code <= SpvOpImageQuerySamples) return true;
  uint32_t traits = inst->type->traits | operand(inst, 0)->type->traits;
  return code & OPERATION_EXTENDED && m->target->maths_set == SpvSetOpenCL && !m->target->missing_widths &&
         !(traits & (TRAIT_ODD_VECTOR | TRAIT_BFLOAT));
}

static Value *expand_instruction(void *state, Value *inst) {
  Module *m = state;
  if (is_plainly_fine(m, inst)) return NULL;
  uint32_t code = operation_code(inst), traits = inst->type->traits | operand(inst, 0)->type->traits;
  Builder b = builder_before(m, inst);
  Operation o = {&b, code, inst->type, operands(inst), inst->count, value_decorations(inst)};
  Value *result = NULL;
  if (traits & TRAIT_BFLOAT && !has_bfloat_maths(m)) {
    m->names_spirv = true; // so that the final check refuses what has no other form
    result = build_without_bfloat(&o);
  }
  if (!result && involves_emulated_float(m, inst)) result = emulate_float_builtin(&o, inst);
  if (!result && emulated_int_in(m, inst)) result = expand_for_emulated_ints(&o, inst);
  if (!result) result = is_in_extended_set(code) ? expand_extended(&o, inst) : expand_core(&o, inst);
  if (!result) result = fit_lanes(&o);
  return result && inst->type->kind == TYPE_VOID ? inst : result;
}

void expand_instructions(Module *m) {
  const uint64_t ops = OP_BIT(OP_SPIRV) | OP_BIT(OP_EXT_INST);
  FOR_DEFINITIONS (fn, m)
    if (fn->ops & ops && !fn->needs_no_expansion) rewrite_function(m, fn, ops, expand_instruction, m);
}
