// `__spirv_*` functions: any SPIR-V instruction as a call, with the grammar to say which operands are literals.
//
//   __spirv_Name[_Rtype][_sat][_rte]    OpName; the result's type is named where the operands do not imply it
//   __spirv_ocl_name[_Rtype]            an instruction of OpenCL.std
//   __spirv_BuiltInName                 a builtin variable, or with an argument one lane of it
#include "base/limits.h"
#include "builtin/builtin.h"
#include "builtin/family.h"
#include "check/check.h"

// C has no vectors of bools, so these instructions take or give integers in their place.
static bool gives_bools(uint32_t op) {
  return op >= SpvOpAny && op <= SpvOpFUnordGreaterThanEqual && op != SpvOpSelect;
}

static bool takes_bools(uint32_t op, uint32_t index) {
  return op == SpvOpAny || op == SpvOpAll || (op >= SpvOpLogicalEqual && op <= SpvOpLogicalNot) ||
         (op == SpvOpSelect && index == 0);
}

static bool is_texel_access(uint32_t op) {
  return op == SpvOpImageRead || op == SpvOpImageSampleExplicitLod || op == SpvOpImageWrite;
}

// A call as the instruction sees it: without a hidden result, and with the values of what is passed in memory.
typedef struct Invocation {
  uint32_t operation;
  Type *type;
  Value **values;
  uint32_t count;
  uint32_t first; // the argument that the first value came from
} Invocation;

// SYCL wraps halves and their kin in a struct, which neither a group instruction nor a matrix can take.
static Type *unwrapped(const Call *c, Type *type) {
  uint32_t op = c->builtin->operation;
  bool takes_numbers = (op >= SpvOpGroupNonUniformElect && op <= SpvOpGroupNonUniformQuadSwap) ||
                       op == SpvOpGroupBroadcast || op == SpvOpVectorExtractDynamic || op == SpvOpVectorInsertDynamic ||
                       (op == SpvOpCompositeConstruct && c->type->kind == TYPE_TARGET);
  while (takes_numbers && type->kind == TYPE_STRUCT && type->member_count == 1) type = type->members[0];
  return type;
}

// SYCL's first loads and stores of matrices end in (i64 stride, layout, scope, memory operands), as its joint matrices'
// did. The instruction's layout comes first and is an i32, and its scope is in the matrix's type.
static void reorder_early_matrix_access(Invocation *call) {
  uint32_t at = call->operation == SpvOpCooperativeMatrixLoadKHR    ? 1
                : call->operation == SpvOpCooperativeMatrixStoreKHR ? 2
                                                                    : 0;
  if (!at || call->count != at + 4 || !type_is_int(call->values[at]->type, 64)) return;
  Value **v = call->values + at, *stride = v[0];
  v[0] = v[1];
  v[1] = stride;
  v[2] = v[3];
  call->count--;
}

// C++ gives a compare-exchange one order for both outcomes, or any two, and SYCL passes them on. The instruction's
// order for failure may neither release, as nothing is stored then, nor be stronger than that for success.
static void fit_exchange_orders(Module *m, Invocation *call) {
  enum {
    ACQUIRE = SpvMemorySemanticsAcquireMask,
    RELEASE = SpvMemorySemanticsReleaseMask,
    BOTH = SpvMemorySemanticsAcquireReleaseMask,
    ORDERS = ACQUIRE | RELEASE | BOTH | SpvMemorySemanticsSequentiallyConsistentMask,
  };
  uint64_t success = 0, failure = 0;
  if ((call->operation != SpvOpAtomicCompareExchange && call->operation != SpvOpAtomicCompareExchangeWeak) ||
      call->count < 4 || !const_as_int(call->values[3], &failure))
    return;
  failure = (failure & ~(uint64_t)(RELEASE | BOTH)) | (failure & BOTH ? ACQUIRE : 0);
  call->values[3] = const_int(m, call->values[3]->type, failure);
  if (!(failure & ORDERS) || !const_as_int(call->values[2], &success)) return;
  uint64_t order = (success & ORDERS) == RELEASE ? BOTH : success & ORDERS;
  if ((failure & ORDERS) > order) order = failure & ORDERS;
  call->values[2] = const_int(m, call->values[2]->type, ((success | failure) & ~(uint64_t)ORDERS) | order);
}

static Invocation invocation_of(Call *c) {
  Type *in_memory = struct_result_type(c);
  Invocation call = {c->builtin->operation, c->type, NULL, c->count - (in_memory != NULL), in_memory != NULL};
  if (in_memory) call.type = unwrapped(c, in_memory);
  call.values = ARENA_ARRAY(c->m->scratch, Value *, call.count + 1);
  for (uint32_t i = 0; i < call.count; i++) {
    Value *value = c->arguments[call.first + i];
    const AttrSet *attrs = attrs_of_parameter(called_function(c->inst)->attrs, call.first + i);
    if (attr_has(attrs, ATTR_BY_VAL) && attrs->type && value->type->kind == TYPE_POINTER) {
      Type *type = unwrapped(c, attrs->type);
      if (!type_is_aggregate(type) || call.operation == SpvOpCompositeConstruct || call.operation == SpvOpAbortKHR)
        value = build_load(&c->b, type, value, 0);
    }
    if (takes_bools(call.operation, i) && type_scalar(value->type)->kind == TYPE_INT &&
        type_scalar(value->type)->bits > 1)
      value = build_compare_int(&c->b, ICMP_NE, value, 0);
    call.values[i] = value;
  }
  reorder_early_matrix_access(&call);
  fit_exchange_orders(c->m, &call);
  return call;
}

// What the instruction's other operands say that a pointer must point to, or NULL.
static Type *dictated_pointee(Call *c, const Invocation *call, uint32_t index) {
  Module *m = c->m;
  uint32_t op = call->operation;
  Type *last = call->values[call->count - 1]->type, *declared = NULL;
  Type *opaque = pointers_are_untyped(m->target) ? NULL : m->i8; // for a pointer that is only passed on
  if (vector_memory_pointer(op))
    return vector_memory_pointee(m, op, call->type->kind == TYPE_VOID ? call->values[0]->type : call->type);
  if (op == SpvOpAtomicFlagTestAndSet || op == SpvOpAtomicFlagClear) return m->i32;
  if (spirv_op_is_atomic(op)) return index ? NULL : op == SpvOpAtomicStore ? last : call->type;
  switch (op) {
  case SpvOpLoad:
  case SpvOpPredicatedLoadINTEL: return index ? NULL : call->type;
  case SpvOpStore:
  case SpvOpPredicatedStoreINTEL: return index ? opaque : call->count < 2 ? NULL : call->values[1]->type;
  case SpvOpSubgroupBlockReadINTEL: return type_scalar(call->type);
  case SpvOpSubgroupBlockWriteINTEL: return type_scalar(last);
  case SpvOpGroupWaitEvents: return rule_type(m, EVENT, &(Generics){0});
  case SpvOpEnqueueMarker: return rule_type(m, DEVICE_EVENT, &(Generics){0});
  case SpvOpEnqueueKernel: return index == 4 || index == 5 ? rule_type(m, DEVICE_EVENT, &(Generics){0}) : NULL;
  case SpvOpGenericCastToPtrExplicit:
  case SpvOpSubgroupBlockPrefetchINTEL: return m->i8;
  case SpvOpCopyObject:
  case SpvOpCompositeConstruct:
  case SpvOpCompositeInsert: return opaque;
  // A pipe's packet cannot be behind an untyped pointer.
  case SpvOpReadPipe:
  case SpvOpWritePipe:
  case SpvOpReservedReadPipe:
  case SpvOpReservedWritePipe: return pointers_are_untyped(m->target) ? m->i8 : NULL;
  case SpvOpGroupAsyncCopy:
  case SpvOpCopyMemory:
  case SpvOpPtrEqual:
  case SpvOpPtrNotEqual:
  case SpvOpPtrDiff:
    declared = declared_pointee(c, call->first + (op == SpvOpGroupAsyncCopy));
    return declared ? declared : m->i8;
  default: return NULL;
  }
}

// What a getelementptr says that it points to, if that holds a matrix or another handle; else NULL.
static Type *addressed_type(const Value *gep) {
  Type *type = gep->source_type;
  for (uint32_t i = 2; i < gep->count; i++)
    type = type_part(type, type->kind == TYPE_STRUCT ? operand(gep, i)->bits : 0);
  return type->traits & TRAIT_HANDLE ? type : NULL;
}

// The type that a chain of indices starts from, which only the pointer's origin can tell.
static Type *chain_base_type(Call *c, Value *pointer) {
  const Value *origin = strip_pointer_casts(pointer);
  Type *type = origin->op == OP_ALLOCA   ? origin->source_type
               : origin->op == OP_GLOBAL ? as_global(origin)->value_type
               : origin->op == OP_GEP    ? addressed_type(origin)
                                         : NULL;
  if (!type) type = declared_pointee(c, 0);
  if (!type) fail_on(c->m, c->inst, "cannot tell what the base of this access chain points to");
  while (type->kind == TYPE_STRUCT && type->member_count == 1 && type->members[0]->kind == TYPE_TARGET)
    type = type->members[0];
  return type;
}

static Type *chain_result_pointee(Call *c, Type *type, uint32_t first_index) {
  for (uint32_t i = first_index; i < c->count; i++) {
    uint64_t index = 0;
    bool is_matrix = type->kind == TYPE_TARGET && type->member_count;
    require_signature(c, c->arguments[i]->type->kind == TYPE_INT && (is_matrix || type_part_count(type)));
    if (type->kind == TYPE_STRUCT)
      require_signature(c, const_as_int(c->arguments[i], &index) && index < type->member_count);
    type = is_matrix ? type->members[0] : type_part(type, index);
  }
  return type;
}

// The call leaves out the untyped form's first operand, which is the base's type.
static Value *lower_access_chain(Call *c) {
  Module *m = c->m;
  uint32_t op = c->builtin->operation, typed = typed_access_chain(op);
  require_signature(c, c->count && c->arguments[0]->type == c->type && c->type->kind == TYPE_POINTER);
  bool has_element = typed == SpvOpPtrAccessChain || typed == SpvOpInBoundsPtrAccessChain;
  require_signature(c, !has_element || (c->count > 1 && c->arguments[1]->type->kind == TYPE_INT));
  Type *base = chain_base_type(c, c->arguments[0]), *part = chain_result_pointee(c, base, 1 + has_element);
  Value **values = ARENA_ARRAY(m->scratch, Value *, c->count + 1);
  memcpy(values + 1, c->arguments, c->count * sizeof(Value *));
  if (op != typed && may_use(m->target, CAPABILITY(UntypedPointersKHR))) {
    values[0] = const_type(m, base);
    return build_operation(c, op, c->type, values, c->count + 1);
  }
  values[1] = pointer_argument(c, 0, base);
  return build_operation(c, typed, type_pointer_to(m, part, c->type->address_space), values + 1, c->count);
}

// A matrix's stride counts in pointees. SYCL's functions point to its elements, perhaps wrapped in a class.
static Type *matrix_pointee(const Call *c, const Invocation *call) {
  const Type *matrix = call->type;
  for (uint32_t i = 0; i < call->count && matrix->kind != TYPE_TARGET; i++) matrix = call->values[i]->type;
  bool is_mangled = c->builtin->signature.is_template || c->builtin->signature.parameters.count;
  bool is_transfer = str_contains(c->builtin->stem, "MatrixLoad") || str_contains(c->builtin->stem, "MatrixStore");
  return is_transfer && is_mangled && matrix->kind == TYPE_TARGET && matrix->member_count ? matrix->members[0] : NULL;
}

static Value *id_operand(Call *c, const Invocation *call, uint32_t index) {
  Value *value = call->values[index];
  if (call->operation == SpvOpCooperativeMatrixLengthKHR) return const_type(c->m, value->type);
  if (value->type->kind != TYPE_POINTER) return value;
  if (strip_pointer_casts(value)->op == OP_FUNCTION) return strip_pointer_casts(value);
  Type *pointee = dictated_pointee(c, call, index);
  if (!pointee) pointee = declared_pointee(c, call->first + index);
  if (!pointee) pointee = matrix_pointee(c, call);
  require_signature(c, !pointee || pointee->kind != TYPE_VOID);
  return pointee ? build_pointer_as(&c->b, value, pointee) : value;
}

static _Noreturn void fail_operands(const Call *c, const char *fault) {
  fail_on(c->m, c->inst, "the call to '%.*s' %s", STR_ARG(c->builtin->stem), fault);
}

static Value *string_operand(Call *c, Value *value) {
  const Value *origin = strip_pointer_casts(value->op == OP_GEP ? operand(value, 0) : value);
  Str text;
  if (origin->op != OP_GLOBAL || !origin->count || !const_as_text(c->m, operand(origin, 0), &text))
    fail_operands(c, "needs a constant string");
  return const_string(c->m, text);
}

static void check_scope_or_semantics(const Call *c, SpvKind kind, const Value *value) {
  if (kind != SpvKindIdScope && kind != SpvKindIdMemorySemantics) return;
  if (value->type != c->m->i32) fail_operands(c, "needs an i32 for each scope and memory semantics");
  uint64_t number = 0;
  if (kind == SpvKindIdScope && const_as_int(value, &number) && !spirv_enumerant(SpvKindScope, (uint32_t)number))
    fail_operands(c, "has an unknown scope");
}

// Turns the values into operands in place. The walk needs the words of enumerants, since they bring more operands.
static void match_operands(Call *c, Invocation *call, const GrammarEntry *entry) {
  uint32_t *words = ARENA_ARRAY(c->m->scratch, uint32_t, call->count + 1);
  uint32_t results = (entry->flags & ENTRY_HAS_TYPE ? 1 : 0) + (entry->flags & ENTRY_HAS_RESULT ? 1 : 0);
  OperandWalk walk = spirv_walk_operands(entry, call->operation & OPERATION_EXTENDED ? 0 : results, words, 0);
  for (uint32_t i = 0; i < call->count; i++) {
    const OperandForm *form = spirv_walk_peek(&walk);
    if (!form) fail_operands(c, walk.fault ? walk.fault : "has too many operands");
    uint64_t number = 0;
    if (spirv_kind_category((SpvKind)form->kind) == KIND_ID || form->kind == SpvKindPairIdRefIdRef ||
        form->kind == SpvKindPairIdRefLiteralInteger) {
      check_scope_or_semantics(c, (SpvKind)form->kind, call->values[i]);
      call->values[i] = id_operand(c, call, i);
    } else if (form->kind == SpvKindLiteralString) {
      call->values[i] = string_operand(c, call->values[i]);
    } else {
      if (!const_as_int(call->values[i], &number))
        fail_on(c->m, c->inst, "operand %u of '%.*s' must be an integer constant", (unsigned)i + 1,
                STR_ARG(c->builtin->stem));
      words[i] = (uint32_t)number;
      call->values[i] = const_literal(c->m, words[i]);
    }
    walk.count++;
    spirv_walk_next(&walk);
  }
  spirv_walk_next(&walk);
  if (walk.fault) fail_operands(c, walk.fault);
}

// The name or the signature says whether texels are unsigned, and from SPIR-V 1.4 on the instruction can too.
static void mark_unsigned_texels(Call *c, Invocation *call) {
  bool writes = call->operation == SpvOpImageWrite;
  const CType *texel = c->builtin->named_type ? c->builtin->named_type : c->builtin->signature.result;
  uint32_t at = writes ? 3 : 2;
  if (!(writes ? argument_is_unsigned(c, 2) : c_is_unsigned(texel)) || !may_use(c->m->target, as_shortcut(SPIRV_1(4))))
    return;
  uint32_t mask = at < call->count ? (uint32_t)call->values[at]->bits : 0;
  if (at == call->count) call->count++;
  if (!(mask & SpvImageOperandsSignExtendMask)) mask |= SpvImageOperandsZeroExtendMask;
  call->values[at] = const_literal(c->m, mask);
}

// Loads and stores are ordinary ones where they can be, so that later passes see through them.
static Value *build_plain_access(Call *c, const Invocation *call) {
  uint32_t at = call->operation == SpvOpStore ? 2 : 1;
  uint64_t mask = at < call->count ? call->values[at]->bits : 0;
  uint64_t alignment = mask & SpvMemoryAccessAlignedMask ? call->values[at + 1]->bits : 0;
  if ((mask & ~(uint64_t)(SpvMemoryAccessVolatileMask | SpvMemoryAccessAlignedMask)) || (alignment & (alignment - 1)))
    return NULL;
  Value *pointer = c->arguments[call->first];
  Value *inst = call->operation == SpvOpStore ? build_store(&c->b, pointer, c->arguments[call->first + 1], alignment)
                                              : build_load(&c->b, call->type, pointer, alignment);
  if (mask & SpvMemoryAccessVolatileMask) inst->flags |= FLAG_VOLATILE;
  return inst;
}

// NULL unless ordinary IR does the instruction's work better.
static Value *build_plain_operation(Call *c, const Invocation *call) {
  switch (call->operation) {
  case SpvOpLoad:
  case SpvOpStore: return build_plain_access(c, call);
  // What it may choose between depends on the version.
  case SpvOpSelect: return build(&c->b, OP_SELECT, call->type, call->values, call->count);
  // These must change the width.
  case SpvOpUConvert:
  case SpvOpSConvert:
  case SpvOpFConvert: return call->type == call->values[0]->type ? call->values[0] : NULL;
  default: return NULL;
  }
}

// vloadn and vstoren have no form for bfloat.
static void move_bfloats_as_bits(Call *c, Invocation *call) {
  if (is_bfloat(call->type)) call->type = int_like(c->m, call->type, 16);
  if (call->count && is_bfloat(call->values[0]->type)) call->values[0] = float_bits(&c->b, call->values[0]);
}

static Value *lower_spirv_call(Call *c) {
  Module *m = c->m;
  Invocation call = invocation_of(c);
  uint32_t op = call.operation;
  Type *result_type = call.type;
  if (op == IN_OPENCL(Vloadn) || op == IN_OPENCL(Vstoren)) move_bfloats_as_bits(c, &call);
  const GrammarEntry *entry =
      op & OPERATION_EXTENDED ? spirv_extended(SpvSetOpenCL, operation_number(op)) : spirv_op_entry(op);
  // A task gives what its function does, which may be nothing.
  if (!(op & OPERATION_EXTENDED) && op != SpvOpTaskSequenceGetINTEL)
    require_signature(c, spirv_op_has_type(op) == (call.type->kind != TYPE_VOID));
  if (gives_bools(op)) require_signature(c, type_scalar(call.type)->kind == TYPE_INT);
  Type *type = gives_bools(op) ? type_shaped_like(m, m->i1, call.type) : call.type;
  bool is_length = op == SpvOpCooperativeMatrixLengthKHR && type->kind == TYPE_INT; // which SYCL declares as a size_t
  if (is_length) type = m->i32;
  match_operands(c, &call, entry);
  check_call_types(m, c->inst, op, type, call.values, call.count);
  if (is_texel_access(op)) mark_unsigned_texels(c, &call);

  Value *result = build_plain_operation(c, &call);
  if (!result) {
    result = build_operation(c, op, type, call.values, call.count);
    decorate_conversion(c, result);
  }
  if (gives_bools(op)) result = build_truth_value(&c->b, result, call.type);
  if (call.type != result_type) result = bitcast(&c->b, result, result_type);
  if (is_length) result = resize(&c->b, result, call.type);
  return call.first ? build_store(&c->b, c->arguments[0], result, 0) : result;
}

// The storage class that some declarations take as well is in the result's type.
static Value *lower_generic_cast(Call *c) {
  require_signature(c, c->count && c->arguments[0]->type->kind == TYPE_POINTER && c->type->kind == TYPE_POINTER);
  if (c->builtin->operation != SpvOpGenericCastToPtrExplicit)
    return build_cast(&c->b, OP_ADDRSPACECAST, c->arguments[0], c->type);
  c->count = 1;
  return lower_pointer_cast(c);
}

static bool resolve_extended_call(Builtin *builtin, Str name) {
  Str stem = str_take(name, 0);
  while (stem.size < name.size && !str_starts_with(str_drop(name, stem.size), "_R")) stem.size++;
  str_eat_suffix(&stem, "_");
  const GrammarEntry *entry = spirv_extended_named(SpvSetOpenCL, stem);
  if (!entry) return false;
  builtin->operation = OPERATION_EXTENDED | entry->value;
  builtin->row = row_with_operation(builtin->operation, NULL);
  builtin->lower = !builtin->row ? lower_spirv_call : entry->value == OpenCLstd_Printf ? lower_printf : lower_pattern;
  return true;
}

// Declarations, control flow and the like cannot stand in the middle of a function.
static bool can_be_called(const GrammarEntry *entry) {
  uint32_t op = entry->value;
  Str name = str_of(spirv_entry_name(entry));
  if ((op <= SpvOpVariable && op != SpvOpNop) || (op >= SpvOpDecorate && op <= SpvOpGroupMemberDecorate) ||
      (op >= SpvOpPhi && op <= SpvOpUnreachable))
    return false;
  return !str_starts_with(name, "OpType") && !str_contains(name, "Decorate") && !str_contains(name, "ExecutionMode") &&
         op != SpvOpModuleProcessed && op != SpvOpNoLine && op != SpvOpTerminateInvocation;
}

static Value *lower_spirv_constant(Call *c) {
  Invocation call = invocation_of(c);
  require_signature(c, call.operation == SpvOpConstantSampler
                           ? c->type->handle == HANDLE_SAMPLER
                           : c->type->handle == HANDLE_OTHER && str_is(c->type->name, "spirv.PipeStorage"));
  match_operands(c, &call, spirv_op_entry(call.operation));
  return const_spirv(c->m, call.operation, c->type, call.values, call.count);
}

// The call leaves out the first operand, which is the message's type.
static Value *lower_abort(Call *c) {
  Invocation call = invocation_of(c);
  require_signature(c, call.count == 1 && call.type->kind == TYPE_VOID);
  return build_operation(c, SpvOpAbortKHR, call.type, call.values, 1);
}

static Value *lower_undefined(Call *c) {
  require_signature(c, !c->count && !(c->type->traits & TRAIT_UNSIZED));
  return c->builtin->operation == SpvOpUndef ? const_undef(c->m, c->type) : const_poison(c->m, c->type);
}

// The same parts under another type. OpCopyLogical cannot be used, as two types that differ here may be one in SPIR-V.
static Value *copy_logically(Call *c, Value *value, Type *type) {
  if (value->type == type) return value;
  uint64_t count = type_part_count(type);
  require_signature(c, type_is_aggregate(type) && type->kind == value->type->kind &&
                           count == type_part_count(value->type) && count <= LIMIT_EXPANDED_ELEMENTS);
  Value *copy = const_zero(c->m, type);
  for (uint32_t i = 0; i < count; i++)
    copy = build_insert(&c->b, copy, copy_logically(c, build_extract(&c->b, value, i), type_part(type, i)), i);
  return copy;
}

static Value *lower_logical_copy(Call *c) {
  require_signature(c, c->count == 1 && !(c->type->traits & TRAIT_UNSIZED) &&
                           type_size(c->m, c->type) <= LIMIT_EXPANDED_ELEMENTS);
  return copy_logically(c, c->arguments[0], c->type);
}

// (pointers, alignment, mask, fill) or (values, pointers, alignment, mask), as LLVM's intrinsics have them too.
static Value *lower_masked_access(Call *c) {
  Module *m = c->m;
  bool writes = c->builtin->operation == SpvOpMaskedScatterINTEL;
  require_signature(c, c->count == 4 && writes == (c->type->kind == TYPE_VOID));
  Type *data = writes ? c->arguments[0]->type : c->type, *pointers = c->arguments[writes]->type;
  Value *values[4] = {c->arguments[0], c->arguments[1], c->arguments[2], c->arguments[3]};
  Value *alignment = values[1 + writes];
  require_signature(c, data->kind == TYPE_VECTOR && data->element->kind != TYPE_TARGET &&
                           pointers->kind == TYPE_VECTOR && pointers->element->kind == TYPE_POINTER &&
                           pointers->length == data->length && values[2 + writes]->type == int_like(m, data, 1) &&
                           alignment->op == OP_CONST_INT && alignment->type == m->i32 &&
                           !(alignment->bits & (alignment->bits - 1)));
  if (!alignment->bits) values[1 + writes] = const_i32(m, (uint32_t)type_alignment(m, data->element));
  if (!writes && values[3]->type == data->element) values[3] = build_splat(&c->b, data, values[3]);
  require_signature(c, writes || values[3]->type == data);
  return build_intrinsic(&c->b, writes ? INTRINSIC_MASKED_SCATTER : INTRINSIC_MASKED_GATHER, c->type, values, 4);
}

static LowerCall *opcode_lowering(const GrammarEntry *entry) {
  switch (entry->value) {
  case SpvOpAbortKHR: return lower_abort;
  case SpvOpSpecConstant: return lower_spec_constant;
  case SpvOpSpecConstantComposite: return lower_spec_composite;
  case SpvOpConstantSampler:
  case SpvOpConstantPipeStorage: return lower_spirv_constant;
  case SpvOpAccessChain:
  case SpvOpInBoundsAccessChain:
  case SpvOpPtrAccessChain:
  case SpvOpInBoundsPtrAccessChain:
  case SpvOpUntypedAccessChainKHR:
  case SpvOpUntypedInBoundsAccessChainKHR:
  case SpvOpUntypedPtrAccessChainKHR:
  case SpvOpUntypedInBoundsPtrAccessChainKHR: return lower_access_chain;
  case SpvOpCopyLogical: return lower_logical_copy;
  case SpvOpUndef:
  case SpvOpPoisonKHR: return lower_undefined;
  case SpvOpMaskedGatherINTEL:
  case SpvOpMaskedScatterINTEL: return lower_masked_access;
  case SpvOpPtrCastToGeneric:
  case SpvOpGenericCastToPtr:
  case SpvOpGenericCastToPtrExplicit: return lower_generic_cast;
  default: return can_be_called(entry) ? lower_spirv_call : NULL;
  }
}

bool resolve_spirv_call(Module *m, Builtin *builtin) {
  Str name = str_drop(builtin->stem, strlen("__spirv_"));
  name = str_split(&name, '.');
  m->names_spirv |= !str_starts_with(name, "BuiltIn");
  if (str_eat(&name, "ocl_")) return resolve_extended_call(builtin, name);
  if (str_eat(&name, "BuiltIn")) {
    const GrammarEntry *built_in = spirv_enumerant_named(SpvKindBuiltIn, name);
    builtin->operation = built_in ? OPERATION_VARIABLE | built_in->value : 0;
    builtin->lower = lower_work_item;
    return built_in != NULL;
  }
  eat_conversion_suffixes(&name, builtin);
  if (!spirv_op_named(str_split(&name, '_'), &builtin->operation)) return false;
  if (str_eat(&name, "R")) builtin->named_type = c_arithmetic_named(m, name);
  // SPIR-V has dropped these two, and their successors serve in every version.
  if (builtin->operation == SpvOpAtomicCompareExchangeWeak) builtin->operation = SpvOpAtomicCompareExchange;
  if (builtin->operation == SpvOpLessOrGreater) builtin->operation = SpvOpFOrdNotEqual;
  builtin->lower = opcode_lowering(spirv_op_entry(builtin->operation));
  return builtin->lower != NULL;
}

static bool is_conversion(uint32_t op) {
  return (op >= SpvOpConvertFToU && op <= SpvOpConvertUToPtr && op != SpvOpQuantizeToF16) || op == SpvOpBitcast;
}

static bool names_its_result(const Raising *r, Str name) {
  uint32_t op = r->operation;
  if (r->type->kind == TYPE_VOID) return false;
  if (op & OPERATION_EXTENDED)
    return vector_memory_pointer(op) || (operation_number(op) == OpenCLstd_Nan && (r->type->traits & TRAIT_BFLOAT));
  return is_conversion(op) || is_texel_access(op) || is_integer_dot(op) || op == SpvOpImageQuerySize ||
         op == SpvOpImageQuerySizeLod || op == SpvOpReadClockKHR || op == SpvOpTaskSequenceCreateINTEL ||
         op == SpvOpConvertHandleToImageINTEL || op == SpvOpConvertHandleToSampledImageINTEL ||
         str_contains(name, "MatrixLoad") || str_contains(name, "BlockRead") || str_contains(name, "FToFINTEL");
}

static bool has_unsigned_result(const Raising *r) {
  switch (r->operation) {
  case SpvOpConvertFToU:
  case SpvOpUConvert:
  case SpvOpSatConvertSToU:
  case SpvOpUDot:
  case SpvOpUDotAccSat:
  case SpvOpReadClockKHR: return true;
  default: return is_texel_access(r->operation) && has_unsigned_texels(r);
  }
}

static bool has_unsigned_operand(const Raising *r, uint32_t index) {
  switch (r->operation) {
  case SpvOpConvertUToF:
  case SpvOpUConvert:
  case SpvOpSatConvertUToS:
  case SpvOpUDot:
  case SpvOpUDotAccSat:
  case SpvOpBitFieldUExtract:
  case SpvOpSubgroupBlockReadINTEL:
  case SpvOpSubgroupBlockWriteINTEL:
  case SpvOpSubgroupBlockPrefetchINTEL:
  case SpvOpConvertHandleToImageINTEL:
  case SpvOpConvertHandleToSamplerINTEL:
  case SpvOpConvertHandleToSampledImageINTEL: return true;
  case SpvOpSUDot:
  case SpvOpSUDotAccSat:
  case SpvOpEnqueueMarker: return index == 1;
  case SpvOpGroupAsyncCopy: return index == 3 || index == 4;
  case SpvOpAtomicUMin:
  case SpvOpAtomicUMax: return index == 0 || index == 3;
  case SpvOpGroupUMin:
  case SpvOpGroupUMax:
  case SpvOpGroupBroadcast:
  case SpvOpGroupNonUniformBroadcast:
  case SpvOpGroupNonUniformShuffle:
  case SpvOpGroupNonUniformShuffleXor:
  case SpvOpGroupNonUniformShuffleUp:
  case SpvOpGroupNonUniformShuffleDown:
  case SpvOpGroupNonUniformBallotBitCount:
  case SpvOpSubgroupShuffleUpINTEL:
  case SpvOpSubgroupShuffleDownINTEL:
  case SpvOpSubgroupImageBlockWriteINTEL: return index == 2;
  case SpvOpBitFieldInsert:
  case SpvOpGroupNonUniformRotateKHR:
  case SpvOpGroupNonUniformUMin:
  case SpvOpGroupNonUniformUMax: return index >= 2;
  case SpvOpBitFieldSExtract:
  case SpvOpGroupNonUniformInverseBallot:
  case SpvOpGroupNonUniformBallotBitExtract:
  case SpvOpGroupNonUniformBallotFindLSB:
  case SpvOpGroupNonUniformBallotFindMSB:
  case SpvOpSubgroupShuffleINTEL:
  case SpvOpSubgroupShuffleXorINTEL: return index >= 1;
  case SpvOpImageWrite: return index == 2 && has_unsigned_texels(r);
  default:
    if (is_motion_estimation(r->operation)) return !is_signed_motion_operand(r->operation, index);
    // Last before a vload's or a vstore's pointer is the offset; a group's arithmetic may end in a cluster size.
    return index + 1 == vector_memory_pointer(r->operation) ||
           (r->operation >= SpvOpGroupNonUniformIAdd && r->operation <= SpvOpGroupNonUniformLogicalXor && index == 3);
  }
}

static void pass_operand(Raising *r, uint32_t index) {
  Module *m = r->m;
  Value *value = r->operands[index];
  bool is_const = (vector_memory_pointer(r->operation) && r->type->kind != TYPE_VOID) ||
                  r->operation == SpvOpGenericPtrMemSemantics || r->operation == SpvOpSubgroupBlockReadINTEL ||
                  r->operation == SpvOpSubgroupBlockPrefetchINTEL ||
                  (r->operation == SpvOpGroupAsyncCopy && index == 2);
  // Among OpenCL C's names, llvm-spirv calls every operand signed.
  bool is_unsigned = m->options->builtin_dialect == DIALECT_SPIRV && has_unsigned_operand(r, index);
  if (value->op == OP_LITERAL) {
    value = const_i32(m, (uint32_t)value->bits);
  } else if (value->op == OP_TYPE) {
    value = const_poison(m, value->source_type);
  } else if (value->op == OP_STRING) {
    Value *text = const_bytes(m, (Str){arena_copy_str(m->scratch, *value->string).data, value->string->size + 1});
    Global *g = global_new(m, STR(""), text->type, SPACE_CONSTANT);
    g->linkage = LINKAGE_PRIVATE;
    g->is_constant = true;
    global_set_initializer(m, g, text);
    value = &g->value;
  } else if (value->type->kind == TYPE_VECTOR && value->type->element == m->i1 && takes_bools(r->operation, index)) {
    value = build_int_resize(&r->b, value, type_shaped_like(m, m->i8, value->type), true);
  }
  if (value->type->kind == TYPE_POINTER && is_const)
    pass_pointer(r, value, value->type->element ? value->type->element : m->i8, is_unsigned, QUALIFIER_CONST);
  else if (strip_pointer_casts(value)->op == OP_FUNCTION && r->operation == SpvOpTaskSequenceCreateINTEL)
    pass_as(
        r, value,
        c_pointer(m, c_type_of(m, as_function(strip_pointer_casts(value))->type->element, false), 0, SPACE_FUNCTION));
  else if (strip_pointer_casts(value)->op == OP_FUNCTION)
    pass_as(r, value, c_pointer(m, c_scalar(C_INT), 0, value->type->address_space));
  else
    pass(r, value, is_unsigned);
}

static void pass_operands(Raising *r) {
  bool names_base_type = typed_access_chain(r->operation) != r->operation && r->operands[0]->op == OP_TYPE &&
                         r->operands[1]->type->kind == TYPE_POINTER;
  if (names_base_type) pass_pointer(r, r->operands[1], r->operands[0]->source_type, false, 0);
  for (uint32_t i = names_base_type ? 2 : 0; i < r->count; i++) pass_operand(r, i);
}

static void write_result_suffix(Raising *r, Buffer *out) {
  const CType *type = c_type_of(r->m, r->type, has_unsigned_result(r));
  buffer_text(out, "_R");
  if (c_innermost(type)->kind < C_BFLOAT && type->kind != C_POINTER) {
    write_c_type(out, type);
    return;
  }
  // A type without a plain name is given mangled.
  CTypeVec one = {&type, 1, 1};
  buffer_str(out, str_drop(mangle(r->m, STR(""), one), strlen("_Z0")));
}

static void write_variant_suffix(Raising *r, Buffer *out) {
  static const char spaces[][12] = {"_ToPrivate", "_ToGlobal", "", "_ToLocal"};
  const Type *type = r->type;
  if (r->operation == SpvOpGenericCastToPtrExplicit && type->address_space < COUNT_OF(spaces))
    buffer_text(out, spaces[type->address_space]);
  if (r->operation == SpvOpCreatePipeFromPipeStorage)
    buffer_text(out, type->number_count && type->numbers[0] ? "_write" : "_read");
  if (r->operation == SpvOpBuildNDRange)
    buffer_format(out, "_%uD", r->operands[0]->type->kind == TYPE_ARRAY ? (unsigned)r->operands[0]->type->length : 1);
}

// Consumers know these instructions by the names that they had first.
static void write_instruction_name(const Raising *r, Buffer *out) {
  if (r->operation & OPERATION_EXTENDED) {
    buffer_text(out, "ocl_");
    buffer_text(out, spirv_entry_name(spirv_extended(SpvSetOpenCL, operation_number(r->operation))));
    return;
  }
  Str name = str_drop(str_of(spirv_op_name(r->operation)), strlen("Op"));
  bool was_intel = str_eat_suffix(&name, "ALTERA");
  buffer_str(out, name);
  buffer_text(out, was_intel ? "INTEL" : is_integer_dot(r->operation) ? "KHR" : "");
}

Value *raise_spirv_call(Raising *r) {
  Module *m = r->m;
  const Row *row = r->operation & OPERATION_EXTENDED ? row_with_operation(r->operation, NULL) : NULL;
  Value *result = row && row->family == FAMILY_PRINTF ? raise_printf(r, row) : NULL;
  if (result) return result;
  if (!row || !pass_row_operands(r, row)) pass_operands(r);

  Buffer name = {.arena = m->scratch};
  buffer_text(&name, "__spirv_");
  write_instruction_name(r, &name);
  if (names_its_result(r, (Str){name.data, name.size})) write_result_suffix(r, &name);
  write_variant_suffix(r, &name);
  if (r->inst->op == OP_SPIRV) write_conversion_suffixes(&name, r->inst, false);
  bool as_bytes = gives_bools(r->operation) && r->type->kind == TYPE_VECTOR && r->type->element == m->i1;
  result = call_builtin(r, buffer_finish(&name), as_bytes ? type_shaped_like(m, m->i8, r->type) : r->type);
  return as_bytes ? build_compare_int(&r->b, ICMP_NE, result, 0) : result;
}
