// OpenCL C has no type for an image that is paired with a sampler. Usually each pair is made right beside its use,
// which then takes the two parts. In a module that passes pairs to functions or stores them, a pair is a struct
// instead, and each instruction that needs one makes it again from the struct's members.
#include "reverse/reader.h"

static bool is_pair_type(const SpirvReader *r, uint32_t id) {
  return reader_is_defined(r, id) && spirv_opcode(reader_definition(r, id)) == SpvOpTypeSampledImage;
}

void choose_sampled_image_form(SpirvReader *r) {
  if (r->m->options->builtin_dialect == DIALECT_SPIRV) return;
  bool travels = false;
  for (const uint32_t *inst = r->words + SPIRV_HEADER_WORDS; inst < r->words + r->preamble_size;
       inst += spirv_word_count(inst)) {
    switch (spirv_opcode(inst)) {
    case SpvOpCapability:
      if (inst[1] == SpvCapabilityBindlessImagesINTEL) return; // its pairs have no parts
      break;
    case SpvOpTypePointer: travels |= is_pair_type(r, inst[3]); break;
    case SpvOpTypeArray:
    case SpvOpTypeStruct:
    case SpvOpTypeFunction:
      for (uint32_t i = 2; i < spirv_word_count(inst); i++) travels |= is_pair_type(r, inst[i]);
      break;
    default: break;
    }
  }
  r->has_pair_structs = travels;
}

Type *pair_struct_type(Module *m, Type *image) {
  return type_struct(m, (Type *[]){image, type_handle(m, HANDLE_SAMPLER, NULL, NULL, 0)}, 2, false);
}

Value *read_pair_struct(SpirvReader *r, const uint32_t *inst) {
  Value *image = reader_value(r, inst[3]), *sampler = reader_value(r, inst[4]);
  return build_composite(&r->b, reader_type(r, inst[1]), VALUES(image, sampler));
}

Value *pair_for_instruction(SpirvReader *r, uint32_t id, Value *value) {
  if (value->type->kind != TYPE_STRUCT || !is_pair_type(r, reader_type_id_of(r, id))) return value;
  Value *image = build_extract(&r->b, value, 0), *sampler = build_extract(&r->b, value, 1);
  const Type *type = image->type;
  Type *pair = type_handle_like(r->m, HANDLE_SAMPLED_IMAGE, type);
  return build_spirv(&r->b, SpvOpSampledImage, pair, VALUES(image, sampler));
}
