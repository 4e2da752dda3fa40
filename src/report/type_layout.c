// The size of each SPIR-V type, and which of Vulkan's rules in "Offset and Stride Assignment" it obeys. Those are the
// relaxed rules of Vulkan 1.1, where a vector may start anywhere that keeps it inside 16 bytes. A shader's type
// with no offsets or strides of its own is laid out as in std430.
#include "base/bits.h"
#include "report/index.h"

enum { ROW = 16, EVERYWHERE = 0xFFFF };

// `starts` has a bit for each position, modulo 16, at which a part may start. Returns the positions at which the whole
// may start, if the part is `offset` bytes into it.
static uint16_t shift_starts(uint16_t starts, uint64_t offset) {
  return (uint16_t)(((uint32_t)starts << ROW | starts) >> offset % ROW);
}

static uint32_t alignment_of(const TypeLayout *layout, uint32_t rules) {
  return layout->alignment[rules] ? layout->alignment[rules] : 1;
}

static uint32_t aggregate_alignment(uint32_t of_parts, uint32_t rules) {
  return rules == RULES_UNIFORM && of_parts < ROW ? ROW : of_parts;
}

static TypeLayout scalar_layout(uint32_t bits) {
  uint32_t size = (uint32_t)power_of_two_at_least(min_u64((bits + 7ULL) / 8, 1024));
  return (TypeLayout){size, {size, size, size}, {EVERYWHERE, EVERYWHERE, EVERYWHERE}, false};
}

static TypeLayout vector_layout(const SpirvIndex *index, const TypeLayout *lane, uint64_t lanes) {
  uint32_t scalar = alignment_of(lane, RULES_SCALAR);
  uint32_t whole = scalar * (uint32_t)power_of_two_at_least(min_u64(lanes, 4096));
  if (index->is_kernel) return (TypeLayout){whole, {whole, whole, whole}, {EVERYWHERE, EVERYWHERE, EVERYWHERE}, false};
  uint64_t size = lane->size * lanes;
  uint16_t starts = size >= ROW ? 1 : (uint16_t)low_bits_mask((uint32_t)(ROW + 1 - size));
  return (TypeLayout){size, {scalar, whole, whole}, {EVERYWHERE, starts, starts}, false};
}

// A length of 0 is that of a runtime array.
static TypeLayout array_layout(const TypeLayout *element, uint64_t length, uint64_t stride) {
  TypeLayout layout = {.size = length ? (length - 1) * stride + element->size : 0, .is_relaxed = element->is_relaxed};
  for (uint32_t rules = 0; rules < RULES_COUNT; rules++) {
    layout.alignment[rules] = aggregate_alignment(alignment_of(element, rules), rules);
    layout.fits_at[rules] = stride % layout.alignment[rules] ? 0 : EVERYWHERE;
    for (uint64_t i = 0; i < ROW && (i < length || length == 0); i++)
      layout.fits_at[rules] &= shift_starts(element->fits_at[rules], i * stride);
  }
  return layout;
}

// A matrix takes its layout from the member that holds it.
static TypeLayout member_layout(const SpirvIndex *index, const IdFacts *type, uint32_t at) {
  IdFacts *part = id_at(index, type->inst, 2 + at);
  Member member = id_member(type, at);
  if (id_opcode(part) != SpvOpTypeMatrix || !member.matrix_stride) return part->layout;
  IdFacts *column = id_at(index, part->inst, 2);
  if (!member.is_row_major) return array_layout(&column->layout, spirv_word(part->inst, 3), member.matrix_stride);
  TypeLayout row = vector_layout(index, &id_at(index, column->inst, 2)->layout, spirv_word(part->inst, 3));
  return array_layout(&row, spirv_word(column->inst, 3), member.matrix_stride);
}

uint64_t member_size(const SpirvIndex *index, const IdFacts *type, uint32_t member) {
  return member_layout(index, type, member).size;
}

static TypeLayout struct_layout(const SpirvIndex *index, const IdFacts *type) {
  TypeLayout layout = scalar_layout(8);
  layout.size = 0;
  bool is_packed = id_decoration(type, SpvDecorationCPacked) != NULL;
  uint64_t previous_offset = 0, free_from[RULES_COUNT] = {0};
  for (uint32_t i = 0; i < member_count(type); i++) {
    TypeLayout part = member_layout(index, type, i);
    Member member = id_member(type, i);
    bool is_vector = id_opcode(id_at(index, type->inst, 2 + i)) == SpvOpTypeVector;
    uint64_t offset = member.has_offset
                          ? member.offset
                          : align_up(free_from[RULES_STORAGE], is_packed ? 1 : alignment_of(&part, RULES_STORAGE));
    layout.is_relaxed |= part.is_relaxed || (is_vector && offset % alignment_of(&part, RULES_STORAGE));
    for (uint32_t rules = 0; rules < RULES_COUNT; rules++) {
      uint32_t alignment = is_packed ? 1 : alignment_of(&part, rules);
      layout.alignment[rules] = aggregate_alignment((uint32_t)max_u64(layout.alignment[rules], alignment), rules);
      if (is_vector) alignment = alignment_of(&part, RULES_SCALAR);
      // Nothing may lie in the padding that rounds an aggregate up to its alignment.
      bool fits = offset % alignment == 0 && (offset >= free_from[rules] || offset < previous_offset);
      layout.fits_at[rules] &= fits ? shift_starts(part.fits_at[rules], offset) : 0;
      free_from[rules] = align_up(offset + part.size, alignment);
    }
    previous_offset = offset;
    layout.size = max_u64(layout.size, offset + part.size);
  }
  if (index->is_kernel) layout.size = align_up(layout.size, layout.alignment[RULES_SCALAR]);
  return layout;
}

static uint32_t pointer_bits(const SpirvIndex *index) {
  return index->addressing == SpvAddressingModelPhysical32 ? 32 : 64;
}

void lay_out_spirv_type(const SpirvIndex *index, IdFacts *type) {
  const uint32_t *inst = type->inst, *stride = id_decoration(type, SpvDecorationArrayStride);
  const TypeLayout *part = &id_at(index, inst, 2)->layout;
  uint64_t step = stride ? spirv_word(stride, 3) : align_up(part->size, alignment_of(part, RULES_STORAGE));
  switch (spirv_opcode(inst)) {
  case SpvOpTypeBool: type->layout = scalar_layout(index->is_kernel ? 8 : 32); break;
  case SpvOpTypeInt:
  case SpvOpTypeFloat: type->layout = scalar_layout(spirv_word(inst, 2)); break;
  case SpvOpTypePointer:
  case SpvOpTypeUntypedPointerKHR: type->layout = scalar_layout(pointer_bits(index)); break;
  case SpvOpTypeVector: type->layout = vector_layout(index, part, spirv_word(inst, 3)); break;
  case SpvOpTypeMatrix:
    type->layout = array_layout(part, spirv_word(inst, 3), alignment_of(part, RULES_STORAGE));
    break;
  case SpvOpTypeArray: type->layout = array_layout(part, id_number(id_at(index, inst, 3)), step); break;
  case SpvOpTypeRuntimeArray: type->layout = array_layout(part, 0, step); break;
  case SpvOpTypeStruct: type->layout = struct_layout(index, type); break;
  default: break;
  }
}
