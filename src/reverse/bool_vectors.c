// LLVM packs a vector of bools into bits, so its lanes have no addresses, whereas SPIR-V may point to one. In a module
// that does, such a vector is an array wherever it is in memory or in an aggregate, and is converted on the way in and
// out:
//
//   %flags = OpVariable %pointer_to_bool4 Function          %flags = alloca [4 x i1]
//   %all = OpLoad %bool4 %flags                       ->    %lanes = load [4 x i1], ptr %flags
//                                                           %all = <4 x i1> from each of %lanes
//
// Other modules keep LLVM's vectors, since IR that went through the Khronos translator may rely on their bits.
#include "reverse/reader.h"

static bool is_bool_type(const SpirvReader *r, uint32_t id) {
  return spirv_opcode(reader_definition(r, id)) == SpvOpTypeBool;
}

// Marks, by id, the types that hold a vector of bools. Returns whether a pointer can lead to one.
static bool find_holders(SpirvReader *r, bool *holds) {
  bool has_any = false, has_typed_pointer = false, has_untyped_pointer = false;
  for (r->inst = r->words + SPIRV_HEADER_WORDS; r->inst < r->words + r->preamble_size;
       r->inst += spirv_word_count(r->inst)) {
    const uint32_t *inst = r->inst;
    switch (spirv_opcode(inst)) {
    case SpvOpTypeVector:
    case SpvOpTypeVectorIdEXT: has_any |= holds[inst[1]] = is_bool_type(r, inst[2]); break;
    case SpvOpTypeArray:
    case SpvOpTypeRuntimeArray: holds[inst[1]] = inst[2] < r->id_bound && holds[inst[2]]; break;
    case SpvOpTypeStruct:
      for (uint32_t i = 2; i < spirv_word_count(inst); i++) holds[inst[1]] |= inst[i] < r->id_bound && holds[inst[i]];
      break;
    case SpvOpTypePointer: has_typed_pointer |= inst[3] < r->id_bound && holds[inst[3]]; break;
    case SpvOpTypeUntypedPointerKHR: has_untyped_pointer = true; break;
    default: break;
    }
  }
  return has_typed_pointer || (has_any && has_untyped_pointer);
}

// 0 for any type but a typed pointer.
static uint32_t pointee_id(const SpirvReader *r, uint32_t type_id) {
  const uint32_t *type = reader_definition(r, type_id);
  return spirv_opcode(type) == SpvOpTypePointer && type[3] < r->id_bound ? type[3] : 0;
}

// Whether the instruction may make a pointer to a lane of a vector of bools. It errs towards yes: the bool may only be
// in the same struct as such a vector.
static bool may_point_to_lane(const SpirvReader *r, const uint32_t *inst, const bool *holds) {
  switch (spirv_opcode(inst)) {
  case SpvOpAccessChain:
  case SpvOpInBoundsAccessChain:
  case SpvOpPtrAccessChain:
  case SpvOpInBoundsPtrAccessChain:
    return holds[pointee_id(r, reader_type_id_of(r, inst[3]))] && pointee_id(r, inst[1]) &&
           is_bool_type(r, pointee_id(r, inst[1]));
  case SpvOpUntypedAccessChainKHR:
  case SpvOpUntypedInBoundsAccessChainKHR:
  case SpvOpUntypedPtrAccessChainKHR:
  case SpvOpUntypedInBoundsPtrAccessChainKHR: return inst[3] < r->id_bound && holds[inst[3]];
  case SpvOpSpecConstantOp: return pointee_id(r, inst[1]) && is_bool_type(r, pointee_id(r, inst[1]));
  default: return false;
  }
}

void choose_bool_vector_form(SpirvReader *r) {
  ArenaMark mark = arena_mark(r->m->scratch);
  bool *holds = ARENA_ARRAY(r->m->scratch, bool, r->id_bound);
  const uint32_t *end = r->words + (find_holders(r, holds) ? r->word_count : 0);
  for (r->inst = r->words + SPIRV_HEADER_WORDS; r->inst < end && !r->stores_bools_as_arrays;
       r->inst += spirv_word_count(r->inst))
    r->stores_bools_as_arrays = may_point_to_lane(r, r->inst, holds);
  arena_release(r->m->scratch, mark);
}

Value *convert_bool_vector(SpirvReader *r, Value *value, Type *type) {
  bool is_packing = value->type == stored_type(r, type), is_unpacking = type == stored_type(r, value->type);
  if (value->type == type || !(is_packing || is_unpacking)) return value;
  uint32_t count = (uint32_t)type->length;
  bool is_known = const_part(r->m, value, 0) != NULL;
  Value **lanes = ARENA_ARRAY(r->m->scratch, Value *, count);
  for (uint32_t i = 0; i < count; i++)
    lanes[i] = is_known ? const_part(r->m, value, i) : build_extract(&r->b, value, i);
  return is_known ? const_aggregate(r->m, type, lanes, count) : build_composite(&r->b, type, lanes, count);
}

Value *stored_constant(SpirvReader *r, uint32_t id) {
  Value *constant = reader_constant(r, id);
  if (stored_type(r, constant->type) != constant->type && !const_part(r->m, constant, 0))
    reader_fail(r, "needs the lanes of %%%u, which cannot be worked out", id);
  return stored_value(r, constant);
}
