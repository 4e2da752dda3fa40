// Finds each operation that the target lacks, and has its family rewrite it in plain IR. Hints are dropped here.
//
//   call i16 @llvm.bswap.i16(i16 %x)  ->  (%x << 8) | (%x >> 8)
#include "legalize/expand.h"

#include "base/limits.h"
#include "legalize/emulated_float.h"
#include "legalize/legalize.h"
#include "legalize/library.h"
#include "legalize/plain.h"
#include "legalize/select.h"
#include "spirv/target.h"

Value *scalarize(Builder *b, Value *inst) {
  Module *m = b->m;
  bool is_call = inst->op == OP_CALL, is_pair = inst->type->kind == TYPE_STRUCT;
  uint32_t count = is_call ? call_argument_count(inst) : inst->count;
  Type *first = is_pair ? inst->type->members[0] : inst->type, *second = is_pair ? inst->type->members[1] : first;
  Type *scalar = type_scalar(first);
  if (is_pair) scalar = type_struct(m, (Type *[]){scalar, type_scalar(second)}, 2, false);

  uint32_t lanes = type_lanes(first);
  Value **inputs = ARENA_ARRAY(m->scratch, Value *, count);
  Value **firsts = ARENA_ARRAY(m->scratch, Value *, lanes), **seconds = ARENA_ARRAY(m->scratch, Value *, lanes);
  for (uint32_t lane = 0; lane < lanes; lane++) {
    for (uint32_t i = 0; i < count; i++) {
      Value *input = operand(inst, i);
      inputs[i] = input->type->kind == TYPE_VECTOR ? build_extract(b, input, lane) : input;
    }
    Value *result = is_call ? build_intrinsic(b, intrinsic_of(inst), scalar, inputs, count)
                            : build(b, (Op)inst->op, scalar, inputs, count);
    result->flags = inst->flags;
    firsts[lane] = is_pair ? build_extract(b, result, 0) : result;
    if (is_pair) seconds[lane] = build_extract(b, result, 1);
  }
  Value *result = build_composite(b, first, firsts, lanes);
  return is_pair ? build_composite(b, inst->type, VALUES(result, build_composite(b, second, seconds, lanes))) : result;
}

static bool may_import(const Module *m, Str name) {
  for (Str prefixes = m->options->unknown_intrinsics; prefixes.size;) {
    Str prefix = str_split(&prefixes, ',');
    if (prefix.size && str_equal(str_take(name, prefix.size), prefix)) return true;
  }
  return false;
}

typedef struct Expansion {
  Module *m;
  bool private_may_be_shared; // a pointer in space 0 may come from another space
} Expansion;

static bool import_if_allowed(Module *m, Function *callee) {
  if (m->target->entry_kind == ENTRY_KIND_SHADER && str_starts_with(function_name(callee), "llvm.spv.")) return false;
  if (!may_import(m, function_name(callee))) return false;
  for (uint32_t i = 0; i < callee->type->member_count; i++)
    if (callee->type->members[i]->kind == TYPE_METADATA)
      fail_on(m, &callee->value, "the intrinsic takes metadata, so it cannot be imported");
  callee->intrinsic = INTRINSIC_NONE;
  return true;
}

// LLVM gives 0 on a target without a counter.
static Value *expand_counter(Builder *b, Value *call) {
  if (import_if_allowed(b->m, called_function(call))) return NULL;
  SpvScope scope = intrinsic_of(call) == INTRINSIC_READ_CYCLE_COUNTER ? SpvScopeSubgroup : SpvScopeDevice;
  Feature clock = DEVICE_FEATURE(scope == SpvScopeDevice ? "shaderDeviceClock" : "shaderSubgroupClock");
  if (b->m->target->has_kernel_operations)
    clock.name =
        scope == SpvScopeDevice ? "__opencl_c_kernel_clock_scope_device" : "__opencl_c_kernel_clock_scope_sub_group";
  if (!may_use(b->m->target, CAPABILITY(ShaderClockKHR)) || !may_use(b->m->target, as_last_resort(clock)))
    return zero_like(b, call);
  return build_spirv(b, SpvOpReadClockKHR, call->type, VALUES(const_i32(b->m, scope)));
}

// Without the extension there is no dynamic alloca, and so nothing to give back.
static Value *expand_stack_marker(Builder *b, Value *call) {
  bool saves = intrinsic_of(call) == INTRINSIC_STACKSAVE;
  if (!may_use(b->m->target, CAPABILITY(VariableLengthArrayINTEL))) return saves ? zero_like(b, call) : call;
  if (saves) return build_spirv(b, SpvOpSaveMemoryINTEL, call->type, NO_VALUES);
  build_spirv(b, SpvOpRestoreMemoryINTEL, call->type, VALUES(build_pointer_as(b, operand(call, 0), b->m->i8)));
  return call;
}

static Value *expand_hint(Builder *b, Value *call) {
  Module *m = b->m;
  if (intrinsic_is_hint(intrinsic_of(call))) return call->type->kind == TYPE_VOID ? call : operand(call, 0);
  switch (intrinsic_of(call)) {
  case INTRINSIC_ASSUME: return may_use(m->target, CAPABILITY(ExpectAssumeKHR)) ? NULL : call;
  case INTRINSIC_EXPECT_WITH_PROBABILITY: return call_binary(b, INTRINSIC_EXPECT, operand(call, 0), operand(call, 1));
  case INTRINSIC_EXPECT: return operand(call, 0);
  case INTRINSIC_IS_CONSTANT:
    return const_bool(m, is_constant(operand(call, 0)) && !is_symbol(operand(call, 0)) &&
                             !(operand(call, 0)->flags & FLAG_COMPUTED));
  case INTRINSIC_OBJECT_SIZE: return const_signed(m, call->type, const_is_zero(operand(call, 1)) ? -1 : 0);
  case INTRINSIC_ALLOW_RUNTIME_CHECK:
  case INTRINSIC_ALLOW_UBSAN_CHECK:
  case INTRINSIC_WIDENABLE_CONDITION: return const_bool(m, true);
  case INTRINSIC_GET_ROUNDING: return const_i32(m, 1); // to nearest
  case INTRINSIC_INVARIANT_START: return zero_like(b, call);
  case INTRINSIC_STACKSAVE:
  case INTRINSIC_STACKRESTORE: return expand_stack_marker(b, call);
  case INTRINSIC_READ_CYCLE_COUNTER:
  case INTRINSIC_READ_STEADY_COUNTER: return expand_counter(b, call);
  case INTRINSIC_LIFETIME_START:
  case INTRINSIC_LIFETIME_END: return m->target->has_kernel_operations ? NULL : call;
  default: return NULL;
  }
}

// llvm.powi promises no accuracy, and so is not OpenCL's pown. A stated rounding mode or error is the driver's to keep.
static Value *expand_maths(Module *m, Value *inst) {
  Intrinsic intrinsic = intrinsic_of(inst);
  uint32_t code = inst->op == OP_FDIV           ? SpvOpFDiv
                  : inst->op == OP_FREM         ? IN_OPENCL(Fmod)
                  : inst->op == OP_EXT_INST     ? operation_code(inst)
                  : intrinsic == INTRINSIC_POWI ? 0
                                                : opencl_code_of(intrinsic);
  if (!code || find_decoration(inst, SpvDecorationFPRoundingMode) ||
      find_decoration(inst, SpvDecorationFPMaxErrorDecorationINTEL))
    return NULL;
  Builder b = builder_before(m, inst);
  uint32_t count = inst->count - (inst->op == OP_CALL);
  Value *result = build_accurate_maths(&(Operation){&b, code, inst->type, operands(inst), count});
  if (!result) return NULL;
  take_decoration(m, inst, SpvDecorationFPFastMathMode); // or the call would inherit them
  take_decoration(m, inst, SpvDecorationNoContraction);
  return result;
}

static Value *expand_call(const Expansion *expansion, Value *call) {
  Module *m = expansion->m;
  Intrinsic intrinsic = intrinsic_of(call);
  if (intrinsic == INTRINSIC_NONE) return NULL;
  if (intrinsic == INTRINSIC_UNKNOWN) {
    import_if_allowed(m, called_function(call));
    return NULL;
  }
  bool has_instruction = intrinsic_is_lanewise(intrinsic) && has_lanewise_instruction(m, call);
  if (has_instruction && (!m->target->has_any_length || fits_extended_set(m, call->type))) return NULL;
  Builder b = builder_before(m, call);
  if (has_instruction) return scalarize(&b, call);
  if (intrinsic == INTRINSIC_CONSTRAINED) return expand_constrained(&b, call);
  if (intrinsic == INTRINSIC_PREDICATED) return expand_predicated(&b, call);
  Value *result = expand_hint(&b, call);
  if (!result) result = expand_memory_intrinsic(&b, call, expansion->private_may_be_shared);
  if (!result) result = expand_integer_intrinsic(&b, call);
  if (!result) result = expand_vector_intrinsic(&b, call);
  if (!result) result = expand_float_intrinsic(&b, call);
  return result;
}

// OpPtrEqual needs SPIR-V 1.4 and pointers of one type, and has no ordered form.
static Value *expand_pointer_comparison(Module *m, Value *inst) {
  Type *type = operand(inst, 0)->type;
  if (type_scalar(type)->kind != TYPE_POINTER) return NULL;
  Builder b = builder_before(m, inst);
  Type *address = type_shaped_like(m, type_address_int(m, type_scalar(type)->address_space), type);
  for (uint32_t i = 0; i < 2; i++) {
    Value *pointer = operand(inst, i);
    set_operand(inst, i, build(&b, OP_PTRTOINT, address, VALUES(pointer)));
  }
  return NULL;
}

static Value *expand_instruction(void *state, Value *inst) {
  const Expansion *expansion = state;
  Module *m = expansion->m;
  bool may_be_maths = inst->op == OP_CALL || inst->op == OP_FDIV || inst->op == OP_FREM || inst->op == OP_EXT_INST;
  Value *accurate = may_be_maths ? expand_maths(m, inst) : NULL;
  if (accurate) return accurate;
  switch (inst->op) {
  case OP_EXT_INST: return NULL;
  case OP_CALL: return expand_call(expansion, inst);
  case OP_ICMP: return expand_pointer_comparison(m, inst);
  case OP_UDIV:
  case OP_SDIV:
  case OP_UREM:
  case OP_SREM: {
    if (!is_wide_int(m, inst->type)) return NULL;
    Builder b = builder_before(m, inst);
    return expand_wide_division(&b, inst);
  }
  case OP_LOAD:
  case OP_STORE:
  case OP_ATOMIC_RMW:
  case OP_CMPXCHG: {
    if (inst->atomic.ordering == ORDER_NOT_ATOMIC) return NULL;
    Builder b = builder_before(m, inst);
    return expand_atomic(&b, inst, expansion->private_may_be_shared);
  }
  default: return expand_float_instruction(m, inst);
  }
}

// A long expansion may build what its users take apart again, or never look at. A dropped assumption leaves its
// condition.
static Value *expand_and_note(void *state, Value *inst) {
  enum { LONGEST_TIDY_EXPANSION = 3 };
  Function *fn = inst->block->function;
  uint32_t value_count = fn->value_count;
  Value *result = expand_instruction(state, inst);
  fn->has_leftovers |= fn->value_count > value_count + LONGEST_TIDY_EXPANSION ||
                       (result == inst && intrinsic_of(inst) == INTRINSIC_ASSUME);
  return result;
}

static void refuse_if_inexpressible(Module *m, const Value *inst, Type *type) {
  if (type->traits & TRAIT_INEXPRESSIBLE) fail_on(m, inst, "SPIR-V has no type like %s", type_text(m, type));
}

static void refuse_inexpressible_types(Module *m, Function *fn) {
  FOR_BODY (inst, fn) {
    refuse_if_inexpressible(m, inst, inst->type);
    for (uint32_t i = 0; i < inst->count; i++) refuse_if_inexpressible(m, inst, operand(inst, i)->type);
  }
}

// The first instruction that gives or takes the scalar type, or NULL.
static const Value *first_use_of_type(Module *m, const Type *scalar) {
  FOR_DEFINITIONS (fn, m)
    FOR_BODY (inst, fn)
      for (uint32_t i = 0; i <= inst->count; i++)
        if (type_scalar(i < inst->count ? operand(inst, i)->type : inst->type) == scalar) return inst;
  return NULL;
}

// A product of split integers takes instructions by the square of their width.
static void refuse_overlong_integers(Module *m) {
  for (uint32_t i = 0; i < m->types.count && !m->target->has_any_width; i++) {
    const Type *type = m->types.items[i];
    if (type->kind == TYPE_INT && type->bits > LIMIT_SPLIT_INTEGER_BITS)
      fail_on(m, first_use_of_type(m, type),
              "an integer type has %u bits, and the limit is %d without SPV_INTEL_arbitrary_precision_integers",
              (unsigned)type->bits, LIMIT_SPLIT_INTEGER_BITS);
  }
}

static bool casts_shared_memory_to_private(const Function *fn) {
  if (!(fn->ops & OP_BIT(OP_ADDRSPACECAST))) return false;
  FOR_BODY (inst, fn)
    if (inst->op == OP_ADDRSPACECAST && type_scalar(inst->type)->address_space == SPACE_FUNCTION &&
        type_scalar(operand(inst, 0)->type)->address_space != SPACE_GENERIC)
      return true;
  return false;
}

static void expand_function(Expansion *expansion, Function *fn) {
  Module *m = expansion->m;
  const uint32_t own_traits =
      TRAIT_INTRINSIC | TRAIT_ATOMIC | TRAIT_ODD_INT | TRAIT_BFLOAT | TRAIT_ODD_COMPARISON | emulated_float_traits(m);
  // An expansion may build any of these, whatever the function held before.
  const uint64_t ops = OP_BIT(OP_FCMP) | (m->target->has_logical_pointers ? 0 : OP_BIT(OP_ICMP)) | OP_BIT(OP_CALL) |
                       OP_BIT(OP_UDIV) | OP_BIT(OP_SDIV) | OP_BIT(OP_UREM) | OP_BIT(OP_SREM) | OP_BIT(OP_FPTOUI) |
                       OP_BIT(OP_FPTOSI) | OP_BIT(OP_UITOFP) | OP_BIT(OP_SITOFP) | OP_BIT(OP_LOAD) | OP_BIT(OP_STORE) |
                       OP_BIT(OP_ATOMIC_RMW) | OP_BIT(OP_CMPXCHG);
  const uint64_t soft_ops = OP_BIT(OP_FNEG) | OP_BIT(OP_FADD) | OP_BIT(OP_FSUB) | OP_BIT(OP_FMUL) | OP_BIT(OP_FDIV) |
                            OP_BIT(OP_FPEXT) | OP_BIT(OP_FPTRUNC);
  // These may be less exact than they have to be.
  uint64_t rough_ops = OP_BIT(OP_FREM);
  if (!m->target->rounds_to_nearest) rough_ops |= OP_BIT(OP_FPTRUNC) | OP_BIT(OP_UITOFP) | OP_BIT(OP_SITOFP);
  if (m->target->maths_set == SpvSetGLSL) rough_ops |= OP_BIT(OP_FDIV);
  if (m->options->rounds_division_and_root) rough_ops |= OP_BIT(OP_FDIV) | OP_BIT(OP_EXT_INST);

  if (m->options->unknown_intrinsics.size) fn->traits |= TRAIT_EXTERNAL_CALL; // if an intrinsic is imported
  if (fn->traits & TRAIT_INEXPRESSIBLE) refuse_inexpressible_types(m, fn);
  bool has_soft_floats = fn->traits & TRAIT_BFLOAT || m->target->missing_floats;
  if (fn->ops & rough_ops || fn->traits & own_traits || m->target->missing_widths & 64)
    rewrite_function(m, fn, ops | rough_ops | (has_soft_floats ? soft_ops : 0), expand_and_note, expansion);
}

void expand_operations(Module *m) {
  refuse_overlong_integers(m);
  Expansion expansion = {.m = m};
  if (m->target->missing_floats) drop_emulated_modes(m);
  FOR_DEFINITIONS (fn, m) expansion.private_may_be_shared |= casts_shared_memory_to_private(fn);
  FOR_DEFINITIONS (fn, m) expand_function(&expansion, fn);
  for (ValueVec linked = link_library(m); linked.count; linked = link_library(m))
    for (uint32_t i = 0; i < linked.count; i++) expand_function(&expansion, as_function(linked.items[i]));
  if (!may_use(m->target, CAPABILITY(PoisonFreezeKHR))) remove_freezes(m);
}
