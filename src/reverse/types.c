// SPIR-V's types as LLVM's. Pointers are opaque, so no type is recursive; what SPIR-V says that one points to is
// looked up when an instruction needs it.
#include "ir/storage.h"
#include "reverse/reader.h"

bool reader_defines_type(uint32_t opcode) { return str_starts_with(str_of(spirv_op_name(opcode)), "OpType"); }

static uint64_t constant_number(SpirvReader *r, uint32_t id) {
  uint64_t number;
  if (!const_as_int(reader_constant(r, id), &number)) reader_fail(r, "needs %%%u to be an integer constant", id);
  return number;
}

static Type *read_float(SpirvReader *r, const uint32_t *inst) {
  if (spirv_word_count(inst) > 3) {
    if (inst[3] == SpvFPEncodingBFloat16KHR && inst[2] == 16) return type_float(r->m, FLOAT_BFLOAT);
    return type_handle(r->m, HANDLE_ENCODED_FLOAT, NULL, inst + 2, 2);
  }
  switch (inst[2]) {
  case 16: return r->m->f16;
  case 32: return r->m->f32;
  case 64: return r->m->f64;
  default: reader_fail(r, "has %u bits, which no LLVM float has", inst[2]);
  }
}

static Type *read_pointer(SpirvReader *r, uint32_t storage_class) {
  bool is_plain_code = storage_class == SpvStorageClassCodeSectionINTEL && !r->m->options->function_pointer_space;
  return type_pointer(r->m, is_plain_code ? SPACE_FUNCTION : address_space_of((SpvStorageClass)storage_class));
}

static Type **read_types(SpirvReader *r, const uint32_t *ids, uint32_t count) {
  Type **types = ARENA_ARRAY(r->m->scratch, Type *, count);
  for (uint32_t i = 0; i < count; i++) types[i] = reader_type(r, ids[i]);
  return types;
}

// Fails if an Offset or an ArrayStride differs from the natural layout, which is the only one that LLVM's types have.
static void require_layout(SpirvReader *r, uint32_t id, Type *type) {
  FOR_NOTES (note, r, id, NOTE_DECORATION) {
    const uint32_t *words = r->words + note->at;
    bool is_member = type->kind == TYPE_STRUCT && (uint32_t)note->member < type->member_count, differs = false;
    if (words[0] == SpvDecorationOffset && is_member)
      differs = words[1] != type_part_offset(r->m, type, (uint32_t)note->member);
    else if (words[0] == SpvDecorationArrayStride && type->kind == TYPE_ARRAY)
      differs = words[1] != type_size(r->m, type->element);
    if (differs)
      reader_fail(r, "has an %s that differs from OpenCL's layout", spirv_enumerant_name(SpvKindDecoration, words[0]));
  }
}

static Type *read_struct(SpirvReader *r, const uint32_t *inst) {
  uint32_t count, id = inst[1];
  const uint32_t *words = reader_joined(r, inst, SpvOpTypeStructContinuedINTEL, &count);
  Type **members = read_types(r, words + 2, count - 2);
  for (uint32_t i = 0; i < count - 2; i++) members[i] = stored_type(r, members[i]);
  Str name = reader_name(r, id);
  Type *type = type_named_struct(r->m, name.size ? name : STR("structtype"));
  type_set_body(r->m, type, members, count - 2, reader_decoration(r, id, SpvDecorationCPacked) != NULL);
  type->decorations = reader_notes(r, id, NOTE_DECORATION);
  return type;
}

// OpTypeX becomes target("spirv.X"), with its type operands and then its numbers.
static Type *read_handle(SpirvReader *r, const uint32_t *inst) {
  Module *m = r->m;
  TypeVec members = {0};
  WordVec numbers = {0};
  OperandWalk walk = spirv_walk(inst);
  while (spirv_walk_next(&walk)) {
    uint32_t word = inst[walk.at];
    if (walk.kind == SpvKindIdResult) continue;
    if (spirv_kind_category(walk.kind) != KIND_ID)
      VEC_PUSH(m->scratch, &numbers, word);
    else if (reader_id(r, word)->is_type)
      VEC_PUSH(m->scratch, &members, reader_type(r, word));
    else
      VEC_PUSH(m->scratch, &numbers, (uint32_t)constant_number(r, word));
  }
  if (walk.fault) reader_fail(r, "%s", walk.fault);
  SpvOp opcode = spirv_opcode(inst);
  if (opcode == SpvOpTypeImage && spirv_word_count(inst) == 9)
    VEC_PUSH(m->scratch, &numbers, SpvAccessQualifierReadOnly);
  Str stem = str_drop(str_of(spirv_op_name(opcode)), strlen("OpType"));
  bool was_intel = str_eat_suffix(&stem, "ALTERA"); // consumers know it by its first name
  Str name = str_format(m->arena, "spirv.%.*s%s", STR_ARG(stem), was_intel ? "INTEL" : "");
  if (opcode != SpvOpTypeSampledImage && opcode != SpvOpTypeVmeImageINTEL)
    return type_target(m, name, members.items, members.count, numbers.items, numbers.count);
  Type *image = reader_type(r, inst[2]);
  if (image->handle != HANDLE_IMAGE) reader_fail(r, "needs an image type");
  if (opcode == SpvOpTypeSampledImage && r->has_pair_structs) return pair_struct_type(m, image);
  return type_handle_like(m, opcode == SpvOpTypeSampledImage ? HANDLE_SAMPLED_IMAGE : HANDLE_VME_IMAGE, image);
}

static Type *read_type(SpirvReader *r, const uint32_t *inst) {
  Module *m = r->m;
  switch (spirv_opcode(inst)) {
  case SpvOpTypeVoid: return m->void_type;
  case SpvOpTypeBool: return m->i1;
  case SpvOpTypeInt: return type_int(m, inst[2]);
  case SpvOpTypeFloat: return read_float(r, inst);
  case SpvOpTypeVector: {
    Type *element = reader_type(r, inst[2]);
    if (element->kind == TYPE_TARGET) return type_handle(m, HANDLE_ENCODED_VECTOR, element, inst + 3, 1);
    return type_vector(m, element, inst[3]);
  }
  case SpvOpTypeMatrix: return type_array(m, reader_type(r, inst[2]), inst[3]);
  case SpvOpTypeRuntimeArray: return type_array(m, stored_type(r, reader_type(r, inst[2])), 0);
  case SpvOpTypeVectorIdEXT:
  case SpvOpTypeArray: {
    Type *element = reader_type(r, inst[2]);
    uint64_t length = constant_number(r, inst[3]);
    return spirv_opcode(inst) == SpvOpTypeArray ? type_array(m, stored_type(r, element), length)
                                                : type_vector(m, element, length);
  }
  case SpvOpTypeStruct: return read_struct(r, inst);
  case SpvOpTypeOpaque: return type_named_struct(m, reader_string(r, inst, 2));
  case SpvOpTypePointer:
  case SpvOpTypeUntypedPointerKHR: return read_pointer(r, inst[2]);
  case SpvOpTypeFunction: {
    Type **types = read_types(r, inst + 2, spirv_word_count(inst) - 2);
    return type_function(m, types[0], types + 1, spirv_word_count(inst) - 3, false);
  }
  default: return read_handle(r, inst);
  }
}

Type *reader_build_type(SpirvReader *r, uint32_t id) {
  if (!reader_id(r, id)->is_type) reader_fail(r, "needs %%%u to be a type", id);
  const uint32_t *user = r->inst;
  reader_enter(r);
  r->inst = reader_definition(r, id);
  Type *type = read_type(r, r->inst);
  if (reader_is_decorated(r, id)) require_layout(r, id, type);
  r->inst = user;
  r->depth--;
  return reader_built(r, id)->type = type;
}

Type *reader_pointee(SpirvReader *r, uint32_t type_id) {
  const uint32_t *inst = reader_definition(r, type_id);
  if (spirv_opcode(inst) != SpvOpTypePointer) return NULL;
  Type *pointee = reader_type(r, inst[3]);
  return pointee->kind == TYPE_VOID ? r->m->i8 : stored_type(r, pointee);
}

Type *reader_typed_pointee(SpirvReader *r, uint32_t type_id) {
  Type *pointee = reader_pointee(r, type_id);
  if (!pointee || pointee->kind != TYPE_POINTER) return pointee;
  reader_enter(r);
  Type *inner = reader_typed_pointee(r, reader_definition(r, type_id)[3]);
  r->depth--;
  return inner ? type_pointer_to(r->m, inner, pointee->address_space) : pointee;
}

uint32_t reader_type_id_of(const SpirvReader *r, uint32_t value_id) {
  const uint32_t *inst = reader_definition(r, value_id);
  if (!reader_is_operation(r, spirv_opcode(inst)) && !spirv_op_has_type(spirv_opcode(inst)))
    reader_fail(r, "needs %%%u to be a value", value_id);
  return inst[1];
}
