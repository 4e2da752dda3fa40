// The layout of each SPIR-V type. A shader's type with no offsets or strides of its own is laid out as in std430.
#include "base/bits.h"
#include "report/index.h"

// A matrix takes its layout from the member that holds it.
static TypeLayout member_layout(const SpirvIndex *index, const IdFacts *type, uint32_t at) {
  IdFacts *part = id_at(index, type->inst, 2 + at);
  Member member = id_member(type, at);
  if (id_opcode(part) != SpvOpTypeMatrix || !member.matrix_stride) return part->layout;
  IdFacts *column = id_at(index, part->inst, 2);
  if (!member.is_row_major) return array_layout(&column->layout, spirv_word(part->inst, 3), member.matrix_stride);
  TypeLayout row = vector_layout(&id_at(index, column->inst, 2)->layout, spirv_word(part->inst, 3), index->is_kernel);
  return array_layout(&row, spirv_word(column->inst, 3), member.matrix_stride);
}

uint64_t member_size(const SpirvIndex *index, const IdFacts *type, uint32_t member) {
  return member_layout(index, type, member).size;
}

static TypeLayout struct_layout(const SpirvIndex *index, const IdFacts *type) {
  StructLayout layout = struct_layout_begin(id_decoration(type, SpvDecorationCPacked) != NULL);
  for (uint32_t i = 0; i < member_count(type); i++) {
    TypeLayout part = member_layout(index, type, i);
    Member member = id_member(type, i);
    uint32_t alignment = layout.is_packed ? 1 : layout_alignment(&part, RULES_STORAGE);
    uint64_t offset = member.has_offset ? member.offset : align_up(layout.free_from[RULES_STORAGE], alignment);
    struct_layout_add(&layout, &part, offset, id_opcode(id_at(index, type->inst, 2 + i)) == SpvOpTypeVector);
  }
  if (index->is_kernel) layout.whole.size = align_up(layout.whole.size, layout.whole.alignment[RULES_SCALAR]);
  return layout.whole;
}

static uint32_t pointer_bits(const SpirvIndex *index) {
  return index->addressing == SpvAddressingModelPhysical32 ? 32 : 64;
}

void lay_out_spirv_type(const SpirvIndex *index, IdFacts *type) {
  const uint32_t *inst = type->inst, *stride = id_decoration(type, SpvDecorationArrayStride);
  const TypeLayout *part = &id_at(index, inst, 2)->layout;
  uint64_t step = stride ? spirv_word(stride, 3) : align_up(part->size, layout_alignment(part, RULES_STORAGE));
  switch (spirv_opcode(inst)) {
  case SpvOpTypeBool: type->layout = scalar_layout(index->is_kernel ? 8 : 32); break;
  case SpvOpTypeInt:
  case SpvOpTypeFloat: type->layout = scalar_layout(spirv_word(inst, 2)); break;
  case SpvOpTypePointer:
  case SpvOpTypeUntypedPointerKHR: type->layout = scalar_layout(pointer_bits(index)); break;
  case SpvOpTypeVector: type->layout = vector_layout(part, spirv_word(inst, 3), index->is_kernel); break;
  case SpvOpTypeMatrix:
    type->layout = array_layout(part, spirv_word(inst, 3), layout_alignment(part, RULES_STORAGE));
    break;
  case SpvOpTypeArray: type->layout = array_layout(part, id_number(id_at(index, inst, 3)), step); break;
  case SpvOpTypeRuntimeArray: type->layout = array_layout(part, 0, step); break;
  case SpvOpTypeStruct: type->layout = struct_layout(index, type); break;
  default: break;
  }
}
