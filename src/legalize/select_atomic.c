// Atomics and fences as SPIR-V instructions, with the scope and memory semantics that the profile and target call for.
#include "ir/storage.h"
#include "legalize/select.h"
#include "spirv/target.h"

static const uint16_t rmw_opcodes[RMW_COUNT] = {
    [RMW_XCHG] = SpvOpAtomicExchange, [RMW_ADD] = SpvOpAtomicIAdd,     [RMW_SUB] = SpvOpAtomicISub,
    [RMW_AND] = SpvOpAtomicAnd,       [RMW_OR] = SpvOpAtomicOr,        [RMW_XOR] = SpvOpAtomicXor,
    [RMW_MAX] = SpvOpAtomicSMax,      [RMW_MIN] = SpvOpAtomicSMin,     [RMW_UMAX] = SpvOpAtomicUMax,
    [RMW_UMIN] = SpvOpAtomicUMin,     [RMW_FADD] = SpvOpAtomicFAddEXT, [RMW_FSUB] = SpvOpAtomicFAddEXT,
    [RMW_FMAX] = SpvOpAtomicFMaxEXT,  [RMW_FMIN] = SpvOpAtomicFMinEXT,
};

// The kind of memory, as far as a device's features tell kinds apart. Generic stands for a buffer or workgroup memory.
static SpvStorageClass memory_behind(const Module *m, const Value *pointer) {
  uint32_t space = pointer->type->address_space;
  if (!m->target->device) return SpvStorageClassGeneric;
  while (pointer->op == OP_GEP || pointer->op == OP_ADDRSPACECAST) pointer = operand(pointer, 0);
  const Type *handle = pointer->op == OP_CALL && m->target->has_logical_pointers ? operand(pointer, 0)->type : NULL;
  if (handle && type_is_image(handle) && handle->members[0]->kind == TYPE_FLOAT) return SpvStorageClassImage;
  if (space == SPACE_GENERIC || space == SPACE_FUNCTION) space = pointer->type->address_space;
  return space == SPACE_FUNCTION ? SpvStorageClassGeneric : storage_class_of(space);
}

// A texel of floats cannot be reached as an integer, so its atomics have no other way.
bool has_atomic_float_access(Module *m, const Value *pointer) {
  SpvStorageClass memory = memory_behind(m, pointer);
  if (memory == SpvStorageClassImage || !m->target->has_logical_pointers) return true;
  bool in_buffers = may_use(m->target, as_last_resort(DEVICE_FEATURE("shaderBufferFloat32Atomics")));
  bool in_groups = may_use(m->target, as_last_resort(DEVICE_FEATURE("shaderSharedFloat32Atomics")));
  return memory == SpvStorageClassWorkgroup ? in_groups : in_buffers && (in_groups || memory != SpvStorageClassGeneric);
}

static SpvCapability float_atomic_capability(RmwOp operation, uint32_t bits) {
  if (operation <= RMW_FSUB)
    return bits == 16   ? SpvCapabilityAtomicFloat16AddEXT
           : bits == 32 ? SpvCapabilityAtomicFloat32AddEXT
                        : SpvCapabilityAtomicFloat64AddEXT;
  return bits == 16   ? SpvCapabilityAtomicFloat16MinMaxEXT
         : bits == 32 ? SpvCapabilityAtomicFloat32MinMaxEXT
                      : SpvCapabilityAtomicFloat64MinMaxEXT;
}

bool has_atomic_instruction(Module *m, RmwOp operation, Type *type, const Value *pointer) {
  const Target *target = m->target;
  if (!rmw_opcodes[operation] || (operation >= RMW_FADD && is_emulated_float(m, type))) return false;
  if (type->kind == TYPE_VECTOR)
    return operation >= RMW_FADD && type->element == m->f16 && (type->length == 2 || type->length == 4) &&
           may_use(target, CAPABILITY(AtomicFloat16VectorNV));
  if (is_bfloat(type))
    return m->target->has_bfloat &&
           may_use(target, ENUMERANT(Capability, operation == RMW_XCHG   ? SpvCapabilityAtomicBFloat16LoadStoreINTEL
                                                 : operation <= RMW_FSUB ? SpvCapabilityAtomicBFloat16AddINTEL
                                                                         : SpvCapabilityAtomicBFloat16MinMaxINTEL));
  if (operation < RMW_FADD) return true;
  SpvStorageClass memory = memory_behind(m, pointer);
  return memory == SpvStorageClassImage ||
         may_use(target, in_memory(ENUMERANT(Capability, float_atomic_capability(operation, type->bits)), memory));
}

static bool has_opencl_feature(const Module *m, const char *subject) {
  return m->target->memory_model == SpvMemoryModelOpenCL && may_use(m->target, as_last_resort(DEVICE_FEATURE(subject)));
}

// A wider scope is always right. So is the device's for all devices, where no other can share its atomics.
static SpvScope scope_of(Module *m, const Value *inst) {
  bool has_cross_device = has_opencl_feature(m, "__opencl_c_atomic_scope_all_devices");
  bool has_subgroups = m->target->memory_model != SpvMemoryModelOpenCL || has_opencl_feature(m, "cl_khr_subgroups");
  switch ((SyncScope)inst->atomic.scope) {
  // OpenCL has Invocation scope for no atomic, and for fences only on some devices.
  case SCOPE_SINGLE_THREAD:
    return m->target->memory_model != SpvMemoryModelOpenCL ? SpvScopeInvocation : SpvScopeWorkgroup;
  case SCOPE_SUBGROUP: return has_subgroups ? SpvScopeSubgroup : SpvScopeWorkgroup;
  case SCOPE_WORKGROUP: return SpvScopeWorkgroup;
  case SCOPE_DEVICE: return SpvScopeDevice;
  case SCOPE_DEFAULT: has_cross_device &= !m->options->profile.default_scope_is_device; break;
  case SCOPE_ALL_DEVICES: break;
  }
  return has_cross_device ? SpvScopeCrossDevice : SpvScopeDevice;
}

// Whether the module has pointers both to local memory and to memory that may be global.
static bool mixes_memories(const Module *m) {
  bool has_local = false, has_global = false;
  for (uint32_t i = 0; i < m->types.count && !(has_local && has_global); i++) {
    const Type *type = m->types.items[i];
    if (type->kind != TYPE_POINTER) continue;
    has_local |= type->address_space == SPACE_WORKGROUP;
    has_global |= type->address_space == SPACE_GLOBAL || type->address_space == SPACE_GENERIC;
  }
  return has_local && has_global;
}

static bool accesses_memory(const Module *m) {
  FOR_DEFINITIONS (fn, m)
    if (fn->ops & (OP_BIT(OP_LOAD) | OP_BIT(OP_STORE) | OP_BIT(OP_CALL))) return true;
  return false;
}

// LLVM's orderings cover all memory. llc names only the atomic's own, and llvm-spirv none. Their profiles do so
// just where the module has no other memory, or no other access to order.
static uint32_t opencl_storage_mask(const Module *m, const Value *inst) {
  const uint32_t local = SpvMemorySemanticsWorkgroupMemoryMask, global = SpvMemorySemanticsCrossWorkgroupMemoryMask;
  if (inst->op == OP_FENCE) return local | global;
  if (!m->options->profile.orders_only_own_memory || mixes_memories(m)) return local | global;
  if (m->options->profile.may_order_no_memory && !accesses_memory(m)) return 0;
  uint32_t space = operand(inst, 0)->type->address_space;
  return space == SPACE_WORKGROUP ? local : space == SPACE_GLOBAL ? global : local | global;
}

static Value *semantics_of(Module *m, const Value *inst, Ordering ordering, bool only_reads) {
  static const uint8_t order_masks[] = {
      [ORDER_ACQUIRE] = SpvMemorySemanticsAcquireMask,
      [ORDER_RELEASE] = SpvMemorySemanticsReleaseMask,
      [ORDER_ACQ_REL] = SpvMemorySemanticsAcquireReleaseMask,
      [ORDER_SEQ_CST] = SpvMemorySemanticsSequentiallyConsistentMask,
  };
  if (ordering <= ORDER_MONOTONIC) return const_i32(m, 0);
  if (m->target->memory_model == SpvMemoryModelOpenCL)
    return const_i32(m, order_masks[ordering] | opencl_storage_mask(m, inst));
  // Vulkan has no sequential consistency, and an invocation needs no order with itself.
  if (inst->atomic.scope == SCOPE_SINGLE_THREAD) return const_i32(m, 0);
  if (ordering == ORDER_SEQ_CST)
    ordering = only_reads ? ORDER_ACQUIRE : inst->op == OP_STORE ? ORDER_RELEASE : ORDER_ACQ_REL;
  return const_i32(m, order_masks[ordering] | SpvMemorySemanticsUniformMemoryMask |
                          SpvMemorySemanticsWorkgroupMemoryMask | SpvMemorySemanticsImageMemoryMask);
}

// SPIR-V wants the order on success to be at least that on failure.
static Ordering success_ordering(Atomic atomic) {
  if (atomic.failure_ordering == ORDER_ACQUIRE && atomic.ordering == ORDER_RELEASE) return ORDER_ACQ_REL;
  return atomic.ordering > atomic.failure_ordering ? atomic.ordering : atomic.failure_ordering;
}

static Value *build_access(Builder *b, Value *inst) {
  Module *m = b->m;
  Atomic atomic = inst->atomic;
  Value *scope = const_i32(m, scope_of(m, inst));
  Ordering ordering = inst->op == OP_CMPXCHG ? success_ordering(atomic) : atomic.ordering;
  Value *semantics = semantics_of(m, inst, ordering, inst->op == OP_LOAD);
  if (inst->op == OP_FENCE) return build_spirv(b, SpvOpMemoryBarrier, m->void_type, VALUES(scope, semantics));

  Type *type = inst->op == OP_LOAD ? inst->type : operand(inst, 1)->type;
  Value *pointer = m->target->has_logical_pointers ? operand(inst, 0) : build_pointer_as(b, operand(inst, 0), type);
  if (inst->op == OP_LOAD) return build_spirv(b, SpvOpAtomicLoad, type, VALUES(pointer, scope, semantics));
  Value *value = operand(inst, 1);
  if (inst->op == OP_STORE)
    return build_spirv(b, SpvOpAtomicStore, m->void_type, VALUES(pointer, scope, semantics, value));
  if (inst->op == OP_CMPXCHG) {
    Value *on_failure = semantics_of(m, inst, atomic.failure_ordering, true);
    return build_spirv(b, SpvOpAtomicCompareExchange, type,
                       VALUES(pointer, scope, semantics, on_failure, operand(inst, 2), value));
  }
  if (atomic.operation == RMW_FSUB) value = build(b, OP_FNEG, type, VALUES(value));
  return build_spirv(b, rmw_opcodes[atomic.operation], type, VALUES(pointer, scope, semantics, value));
}

Value *select_atomic(Module *m, Value *inst) {
  Builder b = builder_before(m, inst);
  if (m->target->memory_model != SpvMemoryModelOpenCL && inst->op == OP_FENCE &&
      inst->atomic.scope == SCOPE_SINGLE_THREAD)
    return inst;
  if (m->target->has_logical_pointers && inst->op != OP_FENCE) {
    uint32_t space = operand(inst, 0)->type->address_space;
    if (space == SPACE_FUNCTION || space == SPACE_PRIVATE) return build_unshared_access(&b, inst);
  }
  if (!m->target->has_logical_pointers && inst->op != OP_FENCE) {
    if (inst->op == OP_LOAD && operand(inst, 0)->type->address_space == SPACE_CONSTANT)
      return build_unshared_access(&b, inst);
    require_writable(m, inst, operand(inst, 0));
  }
  Value *access = build_access(&b, inst);
  value_set_decorations(m, access, value_decorations(inst));
  if (inst->op != OP_CMPXCHG) return inst->type->kind == TYPE_VOID ? inst : access;
  return build_composite(&b, inst->type, VALUES(access, build_compare(&b, ICMP_EQ, access, operand(inst, 1))));
}
