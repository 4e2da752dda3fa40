// The rules that tie an instruction's operands to each other, which no signature can state.
#include "check/parts.h"

#include "base/bits.h"
#include "ir/typing.h"

// Types

// Once pointees are chosen, they count too.
static bool is_same_type(Module *m, Type *a, Type *b, bool is_final) {
  if (!is_final || a->kind != TYPE_POINTER || b->kind != TYPE_POINTER) return types_match(m, a, b);
  if (a->address_space != b->address_space || (pointers_are_untyped(m->target) && !a->element != !b->element))
    return false;
  return is_same_type(m, a->element ? a->element : m->i8, b->element ? b->element : m->i8, true);
}

static Type *pointee_of(Module *m, const Value *pointer) {
  return pointer->type->element ? pointer->type->element : m->i8;
}

// What the indices from operand `first` on lead to, or NULL.
static Type *indexed_part(const Candidate *o, Type *whole, uint32_t first) {
  for (uint32_t i = first; i < o->count; i++) {
    const Value *index = o->values[i];
    bool is_literal = index->op == OP_LITERAL;
    if (is_matrix(whole)) return i + 1 == o->count ? whole->members[0] : NULL;
    if (!is_literal && (index->type->kind != TYPE_INT || index->type->bits == 1)) return NULL;
    if (!is_literal && whole->kind == TYPE_STRUCT && (index->op != OP_CONST_INT || index->type->bits != 32))
      return NULL;
    if ((is_literal || whole->kind == TYPE_STRUCT) ? index->bits >= type_part_count(whole)
                                                   : whole->kind != TYPE_ARRAY && whole->kind != TYPE_VECTOR)
      return NULL;
    whole = type_part(whole, index->bits);
  }
  return whole;
}

static void check_part(const Candidate *o, Type *part, Type *whole, uint32_t first, bool is_final) {
  Type *found = indexed_part(o, whole, first);
  require_of(o, found && is_same_type(o->m, part, found, is_final), "indices that lead to a part of that type");
}

static bool are_all_parts(const Candidate *o, bool is_final) {
  Type *whole = o->type;
  if (is_matrix(whole)) return o->count == 1 && o->values[0]->type == whole->members[0];
  bool replicates = o->code == SpvOpCompositeConstructReplicateEXT;
  bool takes_runs = whole->kind == TYPE_VECTOR && !replicates;
  uint64_t parts = 0, count = !replicates ? o->count : whole->kind == TYPE_STRUCT ? whole->member_count : 1;
  for (uint32_t i = 0; i < count; i++) {
    Type *type = o->values[replicates ? 0 : i]->type;
    if (parts >= type_part_count(whole) ||
        !is_same_type(o->m, takes_runs ? type_scalar(type) : type, type_part(whole, parts), is_final))
      return false;
    parts += takes_runs ? type_lanes(type) : 1;
  }
  if (replicates) return parts > 0;
  return type_is_aggregate(whole) ? parts == type_part_count(whole) : o->count > 1 && parts == type_lanes(whole);
}

static bool is_shuffle(const Candidate *o) {
  uint64_t lanes = o->values[0]->type->length + o->values[1]->type->length;
  for (uint32_t i = 2; i < o->count; i++)
    if (o->values[i]->bits >= lanes && o->values[i]->bits != UINT32_MAX) return false;
  return o->type->length == o->count - 2;
}

// In bits, or 0 if it is not made of numbers or pointers.
static uint64_t plain_size(Module *m, Type *type) {
  if (is_matrix(type)) return plain_size(m, type->members[0]);
  if (type->handle == HANDLE_ENCODED_FLOAT) return type->numbers[0];
  if (type->handle == HANDLE_ENCODED_VECTOR) return type->numbers[0] * plain_size(m, type->members[0]);
  TypeKind kind = type_scalar(type)->kind;
  return (kind == TYPE_INT || kind == TYPE_FLOAT || kind == TYPE_POINTER) && !(type->traits & TRAIT_BOOL)
             ? type_bits(m, type)
             : 0;
}

static bool is_reinterpretation(Module *m, Type *from, Type *to) {
  const Type *a = type_scalar(from), *b = type_scalar(to);
  if (a->kind == TYPE_POINTER && b->kind == TYPE_POINTER && a->address_space != b->address_space) return false;
  if (a->kind == TYPE_POINTER || b->kind == TYPE_POINTER) {
    const Type *other = a->kind == TYPE_POINTER ? to : from;
    bool is_pair = other->kind == TYPE_VECTOR && other->element == m->i32 && m->target->version_is_exact &&
                   m->target->version >= SPIRV_VERSION(1, 5);
    if (is_shader(m) || (a->kind != b->kind && other->kind != TYPE_INT && !is_pair)) return false;
  }
  return plain_size(m, from) && plain_size(m, from) == plain_size(m, to);
}

static bool is_copy_between_local_and_global(const Value *to, const Value *from) {
  uint32_t a = whole_space(to->type->address_space), b = whole_space(from->type->address_space);
  return (a == SPACE_WORKGROUP && b == SPACE_GLOBAL) || (a == SPACE_GLOBAL && b == SPACE_WORKGROUP);
}

static void check_integer_dot(const Candidate *o) {
  Type *input = o->values[0]->type;
  bool is_packed = o->values[o->count - 1]->op == OP_LITERAL;
  require_of(o, is_packed ? input == o->m->i32 : input->kind == TYPE_VECTOR, "vectors, or i32s and a packed format");
  require_of(o, o->type->bits >= (is_packed ? 8 : input->element->bits), "a result at least as wide as a lane");
}

// A matrix's numbers are its scope, rows, columns and use.
static void check_matrix_product(const Candidate *o) {
  if (o->m->options->profile.trusts_matrix_parameters) return;
  const uint32_t *a = o->values[0]->type->numbers, *b = o->values[1]->type->numbers, *c = o->values[2]->type->numbers;
  const uint32_t *result = o->type->numbers;
  require_of(o,
             a[0] == b[0] && a[0] == c[0] && a[1] == c[1] && a[2] == b[1] && b[2] == c[2] &&
                 memcmp(c, result, 4 * sizeof *c) == 0 && a[3] == SpvCooperativeMatrixUseMatrixAKHR &&
                 b[3] == SpvCooperativeMatrixUseMatrixBKHR && c[3] == SpvCooperativeMatrixUseMatrixAccumulatorKHR,
             "an M x K matrix A, a K x N matrix B and M x N accumulators, all of one scope");
}

static bool is_transform(Module *m, const Type *t) {
  return t->handle == HANDLE_INLINE_TYPE && t->numbers[0] == SpvOpTypeMatrix && t->member_count == 2 &&
         t->members[0] == type_vector(m, m->f32, 3) && t->members[1]->handle == HANDLE_INLINE_LITERAL &&
         t->members[1]->numbers[0] == 4;
}

static bool is_surface(const Type *t) {
  return type_is_image(t) || (t->kind == TYPE_TARGET && str_is(t->name, "spirv.BufferSurfaceINTEL"));
}

void check_matrix_shapes(const Candidate *o) {
  const Type *first = o->values[0]->type;
  if (o->code == SpvOpVectorExtractDynamic || o->code == SpvOpVectorInsertDynamic) {
    bool takes_matrices =
        o->m->options->profile.trusts_matrix_parameters || may_use(o->m->target, CAPABILITY(JointMatrixINTEL));
    require_of(o, first->kind == TYPE_VECTOR || (is_matrix(first) && takes_matrices), "a vector");
    return;
  }
  require_of(o, is_matrix(first) || o->code != SpvOpMatrixTimesScalar, "a cooperative matrix");
  const Type *second = o->count > 1 && o->code != SpvOpMatrixTimesScalar ? o->values[1]->type : first;
  bool agree = is_matrix(first)
                   ? second == first && is_matrix(o->type) && o->type->number_count == first->number_count &&
                         memcmp(o->type->numbers, first->numbers, first->number_count * sizeof(uint32_t)) == 0
                   : !is_matrix(second) && !is_matrix(o->type);
  require_of(o, agree && (o->code != SpvOpMatrixTimesScalar || !is_matrix(o->values[1]->type)),
             "matrices of one scope, size and use");
}

void check_related_types(const Candidate *o, bool is_final) {
  Module *m = o->m;
  Value *const *v = o->values;
  Type *first = o->count ? v[0]->type : m->void_type;
  switch (o->code) {
  case SpvOpCompositeConstruct:
  case SpvOpCompositeConstructReplicateEXT:
    require_of(o, are_all_parts(o, is_final), "a value for each part of its result");
    break;
  case SpvOpCompositeExtract:
  case SpvOpCompositeInsert: {
    bool inserts = o->code == SpvOpCompositeInsert;
    require_of(o, o->count > 1U + inserts, "an index");
    check_part(o, inserts ? first : o->type, inserts ? o->type : first, 1 + inserts, is_final);
    break;
  }
  case SpvOpAccessChain:
  case SpvOpInBoundsAccessChain: check_part(o, pointee_of(m, o->subject), pointee_of(m, v[0]), 1, is_final); break;
  case SpvOpPtrAccessChain:
  case SpvOpInBoundsPtrAccessChain: check_part(o, pointee_of(m, o->subject), pointee_of(m, v[0]), 2, is_final); break;
  case SpvOpVectorShuffle: require_of(o, is_shuffle(o), "the number of a lane for each lane of its result"); break;
  case SpvOpSelect:
    require_of(o, first->kind != TYPE_VECTOR || (o->type->kind == TYPE_VECTOR && first->length == o->type->length),
               "one condition, or one for each lane");
    break;
  case SpvOpBitcast: require_of(o, is_reinterpretation(m, first, o->type), "numbers or pointers of one size"); break;
  case SpvOpConvertPtrToU: // ESIMD takes a surface's index this way
    require_of(o,
               first->kind == TYPE_POINTER || (is_surface(first) && may_use(m->target, CAPABILITY(VectorComputeINTEL))),
               "a pointer, or with SPV_INTEL_vector_compute a surface or an image");
    break;
  case SpvOpCopyObject:
  case SpvOpFreezeKHR:
    require_of(o, is_same_type(m, first, o->type, is_final), "a result of its operand's type");
    break;
  case SpvOpPtrEqual:
  case SpvOpPtrNotEqual:
  case SpvOpPtrDiff: require_of(o, is_same_type(m, first, v[1]->type, is_final), "pointers of one type"); break;
  case SpvOpCopyMemory:
    require_of(o, !is_final || is_same_type(m, pointee_of(m, v[0]), pointee_of(m, v[1]), true), "pointers to one type");
    break;
  case SpvOpGroupAsyncCopy:
  case SpvOpUntypedGroupAsyncCopyKHR:
    require_of(o, is_copy_between_local_and_global(v[1], v[2]) && v[1]->type->element == v[2]->type->element,
               "a local pointer and a global one, to one type");
    break;
  case SpvOpSDot:
  case SpvOpUDot:
  case SpvOpSUDot:
  case SpvOpSDotAccSat:
  case SpvOpUDotAccSat:
  case SpvOpSUDotAccSat: check_integer_dot(o); break;
  case SpvOpReadClockKHR:
  case SpvOpConvertUToAccelerationStructureKHR: {
    Type *number = o->code == SpvOpReadClockKHR ? o->type : first;
    require_of(o, number == m->i64 || number == type_vector(m, m->i32, 2), "i64 or <2 x i32>");
    break;
  }
  case SpvOpAtomicFAddEXT:
  case SpvOpAtomicFMinEXT:
  case SpvOpAtomicFMaxEXT:
    require_of(o,
               o->type->kind != TYPE_VECTOR ||
                   (o->type->element == m->f16 && o->type->length % 2 == 0 && o->type->length <= 4),
               "a float, or two or four halves");
    break;
  case SpvOpRayQueryGetIntersectionTriangleVertexPositionsKHR:
    require_of(o, o->type == type_array(m, type_vector(m, m->f32, 3), 3), "the result [3 x <3 x float>]");
    break;
  case SpvOpRayQueryGetIntersectionObjectToWorldKHR:
  case SpvOpRayQueryGetIntersectionWorldToObjectKHR:
    require_of(o, is_transform(m, o->type), "a matrix of four <3 x float> as its result");
    break;
  case SpvOpCooperativeMatrixMulAddKHR: check_matrix_product(o); break;
  case SpvOpCooperativeMatrixLengthKHR: require_of(o, is_matrix(v[0]->source_type), "a cooperative matrix"); break;
  case IN_OPENCL(Vloadn):
  case IN_OPENCL(Vload_halfn):
  case IN_OPENCL(Vloada_halfn): require_of(o, v[2]->bits == o->type->length, "its result's length"); break;
  default:
    if (o->code >= IN_OPENCL(Vstore_half)) require_of(o, type_scalar(first)->bits >= 32, "floats or doubles to store");
  }
}

static bool is_shuffled_length(const Type *type) {
  return type->kind == TYPE_VECTOR && is_power_of_two(type->length) && type->length >= 2 && type->length <= 16;
}

bool fits_further_rules(Module *m, uint32_t operation, Type *result, Value *const *values, uint32_t count) {
  Type *first = count ? values[0]->type : m->void_type;
  switch (operation) {
  case SpvOpGroupAsyncCopy: return is_copy_between_local_and_global(values[1], values[2]);
  case IN_OPENCL(Prefetch): return whole_space(first->address_space) == SPACE_GLOBAL;
  case IN_OPENCL(Shuffle):
  case IN_OPENCL(Shuffle2):
    return is_shuffled_length(first) && is_shuffled_length(result) && (count == 2 || values[1]->type == first);
  case IN_OPENCL(Cross): return type_lanes(first) == 3 || type_lanes(first) == 4;
  case IN_OPENCL(Distance):
  case IN_OPENCL(Length):
  case IN_OPENCL(Normalize):
  case IN_OPENCL(Fast_distance):
  case IN_OPENCL(Fast_length):
  case IN_OPENCL(Fast_normalize): return type_lanes(first) <= 4;
  case IN_OPENCL(SMad24):
  case IN_OPENCL(UMad24):
  case IN_OPENCL(SMul24):
  case IN_OPENCL(UMul24): return type_scalar(first) == m->i32;
  default: return true;
  }
}

// Values

static void check_cluster_size(const Candidate *o, bool is_required) {
  uint64_t size = 1;
  const Value *v = o->count > 3 ? o->values[3] : NULL;
  require_of(o,
             v ? is_fixed(v) && rule_fits(o->m, INT, v->type, &(Generics){0}) &&
                     (!const_as_int(v, &size) || is_power_of_two(size))
               : !is_required,
             "a constant power of two as the size of a cluster");
}

static void check_group_operation(const Candidate *o) {
  uint64_t operation = o->values[1]->bits;
  if (operation <= SpvGroupOperationClusteredReduce)
    check_cluster_size(o, operation == SpvGroupOperationClusteredReduce);
  else
    require_of(o, o->count > 3 && o->values[3]->type == type_vector(o->m, o->m->i32, 4), "a ballot for its partition");
}

// They come last. Each mask is followed by its bits' operands, of which the alignment is the first.
static void check_memory_operands(const Candidate *o) {
  const GrammarEntry *entry = spirv_op_entry(o->code);
  if (!entry) return;
  const OperandForm *forms = spirv_entry_operands(entry);
  uint32_t results = entry->flags & ENTRY_HAS_TYPE ? 2 : 0, at = results;
  while (at < entry->operand_count && forms[at].kind != SpvKindMemoryAccess) at++;
  if (at == entry->operand_count) return;
  for (at -= results; at < o->count; at++) {
    const Value *v = o->values[at];
    if (v->op != OP_LITERAL)
      require_of(o, is_spirv(v, SpvOpAliasScopeListDeclINTEL), "memory operands that are literals");
    else if (v->bits & SpvMemoryAccessAlignedMask)
      require_of(o, is_power_of_two(o->values[++at]->bits), "an alignment that is a power of two");
  }
}

void check_operand_values(const Candidate *o) {
  uint64_t number = 1;
  check_memory_operands(o);
  bool takes_pair = o->code == SpvOpCopyObject || str_starts_with(str_of(o->name), "OpImage");
  for (uint32_t i = 0; i < o->count && !takes_pair; i++)
    require_of(o, !is_spirv(o->values[i], SpvOpSampledImage), "another operand than the result of OpSampledImage");
  if (o->code >= SpvOpGroupNonUniformIAdd && o->code <= SpvOpGroupNonUniformLogicalXor) check_group_operation(o);
  if (o->code == SpvOpGroupNonUniformRotateKHR) check_cluster_size(o, false);
  if (o->code == SpvOpCopyMemorySized) require_of(o, !const_as_int(o->values[2], &number) || number, "a size above 0");
  if (o->code == SpvOpCooperativeMatrixLoadKHR || o->code == SpvOpCooperativeMatrixStoreKHR) {
    uint32_t layout = o->code == SpvOpCooperativeMatrixLoadKHR ? 1 : 2;
    const_as_int(o->values[layout], &number);
    require_of(o, number > SpvCooperativeMatrixLayoutColumnMajorKHR || o->count > layout + 1, "a stride");
  }
}
