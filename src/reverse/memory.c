// Reads the instructions that make addresses and those that use them.
#include "base/bits.h"
#include "base/limits.h"
#include "ir/intrinsic.h"
#include "reverse/passes.h"
#include "reverse/reader.h"

static inline Value *pointer_operand(SpirvReader *r, uint32_t id) {
  Value *pointer = reader_value(r, id);
  if (type_scalar(pointer->type)->kind != TYPE_POINTER) reader_fail(r, "needs %%%u to be a pointer", id);
  return pointer;
}

// The pointee of a pointer or of a vector of them. The id may also be a pointer type, which some producers give
// OpSizeOf.
static Type *pointee_of(SpirvReader *r, uint32_t pointer_id) {
  uint32_t type_id = reader_id(r, pointer_id)->is_type ? pointer_id : reader_type_id_of(r, pointer_id);
  const uint32_t *type = reader_definition(r, type_id);
  return reader_pointee(r, spirv_opcode(type) == SpvOpTypeVector ? type[2] : type_id);
}

// Addresses.

// Any access chain becomes a GEP. An untyped chain names its source type. A chain without an Element operand starts
// inside the object that the base points to, so the GEP gets a first index of 0.
static Value *read_access_chain(SpirvReader *r, const uint32_t *inst, bool is_untyped, bool has_element,
                                bool in_bounds) {
  Module *m = r->m;
  uint32_t at = is_untyped ? 4 : 3, count = spirv_word_count(inst);
  Value *base = pointer_operand(r, inst[at]);
  Type *source_type = is_untyped ? stored_type(r, reader_type(r, inst[3])) : pointee_of(r, inst[at]);
  if (!source_type) reader_fail(r, "needs a typed pointer");
  uint32_t first = r->operands.count;
  reader_push(r, base);
  if (!has_element) reader_push(r, const_i32(m, 0));
  const Type *indexed = has_element ? NULL : source_type;
  while (++at < count) {
    Value *index = reader_value(r, inst[at]);
    uint64_t member = 0;
    if (indexed && indexed->kind == TYPE_TARGET) { // an element of a cooperative matrix
      r->operands.count = first;
      return NULL;
    }
    if (indexed && indexed->kind == TYPE_STRUCT) {
      if (!const_as_int(index, &member) || member >= indexed->member_count)
        reader_fail(r, "names no member of a struct");
      index = const_i32(m, (uint32_t)member);
    } else if (indexed && indexed->kind != TYPE_ARRAY && indexed->kind != TYPE_VECTOR) {
      reader_fail(r, "has too many indices");
    } else if (indexed && indexed->kind == TYPE_VECTOR && (indexed->traits & (TRAIT_ODD_INT | TRAIT_BOOL))) {
      reader_fail(r, "points to a lane of %s, which LLVM packs into bits", type_text(m, (Type *)indexed));
    }
    indexed = indexed ? type_part(indexed, member) : source_type;
    reader_push(r, index);
  }
  Value *gep = reader_append_pushed(r, OP_GEP, reader_type(r, inst[1]), first);
  gep->source_type = source_type;
  if (in_bounds) gep->flags |= FLAG_INBOUNDS;
  return gep;
}

static Type *address_type(Module *m, Type *pointers) {
  return type_shaped_like(m, type_address_int(m, type_scalar(pointers)->address_space), pointers);
}

// With opaque pointers many casts do nothing, and only a decorated one needs an instruction.
static Value *read_reinterpretation(SpirvReader *r, const uint32_t *inst) {
  Value *value = reader_value(r, inst[3]);
  Type *type = reader_type(r, inst[1]);
  if (value->type == type && (!reader_is_decorated(r, inst[2]) || type_is_aggregate(type) || type->kind == TYPE_TARGET))
    return value;
  if (value->type->kind == TYPE_TARGET || type->kind == TYPE_TARGET) return NULL;
  bool from_pointer = type_scalar(value->type)->kind == TYPE_POINTER,
       to_pointer = type_scalar(type)->kind == TYPE_POINTER;
  if (from_pointer == to_pointer)
    return build(&r->b, from_pointer && value->type != type ? OP_ADDRSPACECAST : OP_BITCAST, type, &value, 1);
  if (from_pointer) value = build(&r->b, OP_PTRTOINT, address_type(r->m, value->type), &value, 1);
  Type *number = to_pointer ? address_type(r->m, type) : type;
  if (value->type != number) value = build(&r->b, OP_BITCAST, number, &value, 1);
  return to_pointer ? build(&r->b, OP_INTTOPTR, type, &value, 1) : value;
}

static Type *integer_result(SpirvReader *r, const uint32_t *inst) {
  Type *type = reader_type(r, inst[1]);
  if (type->kind != TYPE_INT) reader_fail(r, "needs an integer type");
  return type;
}

static uint64_t pointee_size(SpirvReader *r, uint32_t pointer_id) {
  Type *pointee = pointee_of(r, pointer_id);
  return pointee ? type_size(r->m, pointee) : 1;
}

static Value *read_pointer_difference(SpirvReader *r, const uint32_t *inst) {
  Value *left = pointer_operand(r, inst[3]), *right = pointer_operand(r, inst[4]);
  if (left->type != right->type || left->type->kind != TYPE_POINTER) reader_fail(r, "needs two pointers of one type");
  Type *address = address_type(r->m, left->type);
  left = build_cast(&r->b, OP_PTRTOINT, left, address);
  Value *bytes = build_binary(&r->b, OP_SUB, left, build_cast(&r->b, OP_PTRTOINT, right, address));
  Value *elements = build_binary_int(&r->b, OP_SDIV, bytes, pointee_size(r, inst[3]));
  return build_int_resize(&r->b, elements, integer_result(r, inst), true);
}

Value *read_address_operation(SpirvReader *r, const uint32_t *inst) {
  switch (spirv_opcode(inst)) {
  case SpvOpAccessChain: return read_access_chain(r, inst, false, false, false);
  case SpvOpInBoundsAccessChain: return read_access_chain(r, inst, false, false, true);
  case SpvOpPtrAccessChain: return read_access_chain(r, inst, false, true, false);
  case SpvOpInBoundsPtrAccessChain: return read_access_chain(r, inst, false, true, true);
  case SpvOpUntypedAccessChainKHR: return read_access_chain(r, inst, true, false, false);
  case SpvOpUntypedInBoundsAccessChainKHR: return read_access_chain(r, inst, true, false, true);
  case SpvOpUntypedPtrAccessChainKHR: return read_access_chain(r, inst, true, true, false);
  case SpvOpUntypedInBoundsPtrAccessChainKHR: return read_access_chain(r, inst, true, true, true);
  case SpvOpBitcast:
  case SpvOpCopyObject:
  case SpvOpPtrCastToGeneric:
  case SpvOpGenericCastToPtr:
  case SpvOpPtrCastToCrossWorkgroupINTEL:
  case SpvOpCrossWorkgroupCastToPtrINTEL: return read_reinterpretation(r, inst);
  case SpvOpPtrDiff: return read_pointer_difference(r, inst);
  case SpvOpSizeOf: return const_int(r->m, integer_result(r, inst), pointee_size(r, inst[3]));
  default: return NULL;
  }
}

// Accesses.

typedef struct MemoryOperands {
  uint32_t mask, alignment;
  uint32_t scopes, unaliased_scopes; // ids
} MemoryOperands;

// Reads a set of memory operands, if the instruction has one at `*at`.
static inline MemoryOperands take_access(const SpirvReader *r, const uint32_t *inst, uint32_t *at) {
  MemoryOperands access = {0};
  if (*at >= spirv_word_count(inst)) return access;
  access.mask = inst[(*at)++];
  uint32_t known = SpvMemoryAccessVolatileMask | SpvMemoryAccessAlignedMask | SpvMemoryAccessNontemporalMask |
                   SpvMemoryAccessAliasScopeINTELMaskMask | SpvMemoryAccessNoAliasINTELMaskMask;
  if (access.mask & ~known) reader_fail(r, "has a memory operand that kernels cannot have");
  if (access.mask & SpvMemoryAccessAlignedMask) access.alignment = inst[(*at)++];
  if (access.mask & SpvMemoryAccessAliasScopeINTELMaskMask) access.scopes = inst[(*at)++];
  if (access.mask & SpvMemoryAccessNoAliasINTELMaskMask) access.unaliased_scopes = inst[(*at)++];
  if (access.alignment & (access.alignment - 1)) reader_fail(r, "has an alignment that is not a power of two");
  return access;
}

static void apply_hints(SpirvReader *r, Value *inst, MemoryOperands access) {
  Module *m = r->m;
  if (access.mask & SpvMemoryAccessNontemporalMask)
    md_attach(m, inst, STR("nontemporal"), md_new_tuple(m, (Md *[]){md_new_value(m, const_i32(m, 1))}, 1));
  if (access.scopes) decorate(m, inst, SpvDecorationAliasScopeINTEL, VALUES(reader_constant(r, access.scopes)));
  if (access.unaliased_scopes)
    decorate(m, inst, SpvDecorationNoAliasINTEL, VALUES(reader_constant(r, access.unaliased_scopes)));
}

static bool enters_packed_struct(const Value *gep) {
  const Type *type = gep->source_type;
  for (uint32_t i = 2; i < gep->count; i++) {
    if (type->flags & TYPE_PACKED) return true;
    type = type_part(type, type->kind == TYPE_STRUCT ? operand(gep, i)->bits : 0);
  }
  return false;
}

// An access that states no alignment has its type's, unless its pointer is seen to have less.
static uint64_t implied_alignment(Module *m, const Value *pointer, Type *type) {
  for (uint32_t i = 0; i < LIMIT_NESTING && derives_address(pointer); i++, pointer = operand(pointer, 0))
    if (pointer->op == OP_GEP && enters_packed_struct(pointer)) return 1;
  uint64_t stated = pointer->op == OP_ALLOCA || pointer->op == OP_GLOBAL ? value_alignment(pointer) : 0;
  return stated ? min_u64(stated, type_alignment(m, type)) : type_alignment(m, type);
}

static Value *finish_access(SpirvReader *r, Value *inst, Type *type, MemoryOperands access) {
  // The stated alignment is that of a vector, so it does not hold where vectors of bools are stored as arrays.
  bool is_stated = access.alignment && !(r->stores_bools_as_arrays && (type->traits & TRAIT_BOOL));
  value_set_alignment(inst, is_stated ? access.alignment : implied_alignment(r->m, operand(inst, 0), type));
  if (access.mask & SpvMemoryAccessVolatileMask) inst->flags |= FLAG_VOLATILE;
  if (access.mask > SpvMemoryAccessAlignedMask) apply_hints(r, inst, access);
  return inst;
}

static Value *read_load(SpirvReader *r, const uint32_t *inst) {
  Type *type = reader_type(r, inst[1]);
  const uint32_t *variable = type->kind == TYPE_TARGET ? reader_definition(r, inst[3]) : NULL;
  if (variable && spirv_opcode(variable) == SpvOpVariable && variable[3] == SpvStorageClassUniformConstant &&
      variable_initializer(variable))
    return reader_constant(r, variable_initializer(variable));
  Value *load = reader_append(r, OP_LOAD, stored_type(r, type), VALUES(pointer_operand(r, inst[3])));
  finish_access(r, load, load->type, take_access(r, inst, &(uint32_t){4}));
  return load->type == type ? load : convert_bool_vector(r, load, type);
}

static Value *store(SpirvReader *r, Value *pointer, Value *value, MemoryOperands access) {
  value = stored_value(r, value);
  return finish_access(r, reader_append(r, OP_STORE, r->m->void_type, VALUES(pointer, value)), value->type, access);
}

static bool keeps_address(const Value *v) {
  for (uint32_t i = 1; v->op == OP_GEP && i < v->count; i++)
    if (!const_is_zero(operand(v, i))) return false;
  return derives_address(v);
}

// The IR is not verified yet, so casts may form a cycle.
static Value *without_casts(Value *pointer) {
  for (uint32_t i = 0; i < LIMIT_NESTING && keeps_address(pointer); i++) pointer = operand(pointer, 0);
  return pointer;
}

// Whether a copy is really a memset. SPIR-V has none, so producers copy from a constant that holds only zeros.
static bool is_zero_source(Value *source, const Value *size, Module *m) {
  source = without_casts(source);
  if (source->op != OP_GLOBAL) return false;
  const Global *g = as_global(source);
  uint64_t bytes;
  return g->is_constant && linkage_is_local(g->linkage) && global_initializer(g) &&
         const_is_zero(global_initializer(g)) && const_as_int(size, &bytes) && bytes <= type_size(m, g->value_type);
}

static Value *read_copy(SpirvReader *r, const uint32_t *inst) {
  Module *m = r->m;
  Value *target = pointer_operand(r, inst[1]), *source = pointer_operand(r, inst[2]), *size;
  uint32_t at = 3;
  uint64_t target_alignment = 0, source_alignment = 0;
  if (spirv_opcode(inst) == SpvOpCopyMemorySized) {
    size = reader_value(r, inst[at++]);
  } else {
    Type *type = pointee_of(r, inst[1]) ? pointee_of(r, inst[1]) : pointee_of(r, inst[2]);
    if (!type) reader_fail(r, "needs a typed pointer");
    size = const_int(m, m->i64, type_size(m, type));
    target_alignment = implied_alignment(m, target, type);
    source_alignment = implied_alignment(m, source, type);
  }
  if (size->type->kind != TYPE_INT || target->type->kind != TYPE_POINTER || source->type->kind != TYPE_POINTER)
    reader_fail(r, "has an operand of the wrong type");
  MemoryOperands written = take_access(r, inst, &at),
                 read = at < spirv_word_count(inst) ? take_access(r, inst, &at) : written;
  Value *is_volatile = const_bool(m, (written.mask | read.mask) & SpvMemoryAccessVolatileMask);
  bool is_fill = is_zero_source(source, size, m);
  Value *call = build_intrinsic(&r->b, is_fill ? INTRINSIC_MEMSET : INTRINSIC_MEMCPY, m->void_type,
                                VALUES(target, is_fill ? const_zero(m, m->i8) : source, size, is_volatile));
  AttrList *attrs = attrs_copy(m, NULL, 2);
  attrs->parameters[0].alignment = written.alignment ? written.alignment : target_alignment;
  if (!is_fill) attrs->parameters[1].alignment = read.alignment ? read.alignment : source_alignment;
  value_extra(m, call)->attrs = attrs;
  apply_hints(r, call, written);
  return call;
}

// Variables.

static Value *allocate(SpirvReader *r, const uint32_t *inst, Type *type, Value *count) {
  Value *slot = build(&r->b, OP_ALLOCA, reader_type(r, inst[1]), &count, count ? 1 : 0);
  slot->source_type = type;
  uint64_t alignment = decorated_alignment(r, inst[2]);
  value_set_alignment(slot, alignment ? alignment : type_alignment(r->m, type));
  return slot;
}

static Value *read_variable(SpirvReader *r, const uint32_t *inst) {
  if (inst[3] != SpvStorageClassFunction) reader_fail(r, "is in a function, but not in Function storage");
  Value *slot = allocate(r, inst, variable_type(r, inst), NULL);
  if (variable_initializer(inst))
    store(r, slot, reader_value(r, variable_initializer(inst)),
          (MemoryOperands){.alignment = (uint32_t)value_alignment(slot)});
  return slot;
}

static Value *read_variable_length_array(SpirvReader *r, const uint32_t *inst) {
  bool is_untyped = spirv_opcode(inst) == SpvOpUntypedVariableLengthArrayINTEL;
  Type *element = is_untyped ? stored_type(r, reader_type(r, inst[3])) : reader_pointee(r, inst[1]);
  if (!element) reader_fail(r, "needs a typed pointer");
  return allocate(r, inst, element, reader_value(r, inst[is_untyped ? 4 : 3]));
}

// Keeps a lifetime mark only if it covers a whole alloca, as LLVM demands. Dropping the others is safe, since it only
// makes a lifetime longer.
static Value *read_lifetime(SpirvReader *r, const uint32_t *inst, Intrinsic mark) {
  Value *pointer = without_casts(pointer_operand(r, inst[1]));
  if (pointer->op != OP_ALLOCA) return pointer;
  uint64_t size = pointer->count ? UINT64_MAX : type_size(r->m, pointer->source_type);
  if (!pointer->count && (inst[2] ? inst[2] : pointee_size(r, inst[1])) < size) return pointer;
  return build_intrinsic(&r->b, mark, r->m->void_type, VALUES(const_int(r->m, r->m->i64, size), pointer));
}

Value *read_memory_operation(SpirvReader *r, const uint32_t *inst) {
  switch (spirv_opcode(inst)) {
  case SpvOpLoad: return read_load(r, inst);
  case SpvOpStore: {
    Value *pointer = pointer_operand(r, inst[1]), *value = reader_value(r, inst[2]);
    return store(r, pointer, value, take_access(r, inst, &(uint32_t){3}));
  }
  case SpvOpCopyMemory:
  case SpvOpCopyMemorySized: return read_copy(r, inst);
  case SpvOpVariable:
  case SpvOpUntypedVariableKHR: return read_variable(r, inst);
  case SpvOpVariableLengthArrayINTEL:
  case SpvOpUntypedVariableLengthArrayINTEL: return read_variable_length_array(r, inst);
  case SpvOpSaveMemoryINTEL: return build_intrinsic(&r->b, INTRINSIC_STACKSAVE, type_pointer(r->m, 0), NO_VALUES);
  case SpvOpRestoreMemoryINTEL:
    return build_intrinsic(&r->b, INTRINSIC_STACKRESTORE, r->m->void_type, VALUES(pointer_operand(r, inst[1])));
  case SpvOpLifetimeStart: return read_lifetime(r, inst, INTRINSIC_LIFETIME_START);
  case SpvOpLifetimeStop: return read_lifetime(r, inst, INTRINSIC_LIFETIME_END);
  default: return NULL;
  }
}
