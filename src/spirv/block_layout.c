#include "spirv/block_layout.h"

#include "base/bits.h"

enum { ROW = 16, EVERYWHERE = 0xFFFF };

// `starts` has a bit for each position, modulo 16, at which a part may start. Returns the positions at which the whole
// may start, if the part is `offset` bytes into it.
static uint16_t shift_starts(uint16_t starts, uint64_t offset) {
  return (uint16_t)(((uint32_t)starts << ROW | starts) >> offset % ROW);
}

static uint32_t aggregate_alignment(uint32_t of_parts, uint32_t rules) {
  return rules == RULES_UNIFORM && of_parts < ROW ? ROW : of_parts;
}

TypeLayout scalar_layout(uint32_t bits) {
  uint32_t size = (uint32_t)power_of_two_at_least(min_u64((bits + 7ULL) / 8, 1024));
  return (TypeLayout){size, {size, size, size}, {EVERYWHERE, EVERYWHERE, EVERYWHERE}, false};
}

TypeLayout vector_layout(const TypeLayout *lane, uint64_t lanes, bool is_kernel) {
  uint32_t scalar = layout_alignment(lane, RULES_SCALAR);
  uint32_t whole = scalar * (uint32_t)power_of_two_at_least(min_u64(lanes, 4096));
  if (is_kernel) return (TypeLayout){whole, {whole, whole, whole}, {EVERYWHERE, EVERYWHERE, EVERYWHERE}, false};
  uint64_t size = lane->size * lanes;
  uint16_t starts = size >= ROW ? 1 : (uint16_t)low_bits_mask((uint32_t)(ROW + 1 - size));
  return (TypeLayout){size, {scalar, whole, whole}, {EVERYWHERE, starts, starts}, false};
}

TypeLayout array_layout(const TypeLayout *element, uint64_t length, uint64_t stride) {
  TypeLayout layout = {.size = length ? (length - 1) * stride + element->size : 0, .is_relaxed = element->is_relaxed};
  for (uint32_t rules = 0; rules < RULES_COUNT; rules++) {
    layout.alignment[rules] = aggregate_alignment(layout_alignment(element, rules), rules);
    layout.fits_at[rules] = stride % layout.alignment[rules] ? 0 : EVERYWHERE;
    for (uint64_t i = 0; i < ROW && (i < length || length == 0); i++)
      layout.fits_at[rules] &= shift_starts(element->fits_at[rules], i * stride);
  }
  return layout;
}

StructLayout struct_layout_begin(bool is_packed) {
  StructLayout layout = {.whole = scalar_layout(8), .is_packed = is_packed};
  layout.whole.size = 0;
  return layout;
}

void struct_layout_add(StructLayout *layout, const TypeLayout *member, uint64_t offset, bool is_vector) {
  TypeLayout *whole = &layout->whole;
  whole->is_relaxed |= member->is_relaxed || (is_vector && offset % layout_alignment(member, RULES_STORAGE));
  for (uint32_t rules = 0; rules < RULES_COUNT; rules++) {
    uint32_t alignment = layout->is_packed ? 1 : layout_alignment(member, rules);
    whole->alignment[rules] = aggregate_alignment((uint32_t)max_u64(whole->alignment[rules], alignment), rules);
    if (is_vector) alignment = layout_alignment(member, RULES_SCALAR);
    // Nothing may lie in the padding that rounds an aggregate up to its alignment.
    bool fits = offset % alignment == 0 && (offset >= layout->free_from[rules] || offset < layout->previous_offset);
    whole->fits_at[rules] &= fits ? shift_starts(member->fits_at[rules], offset) : 0;
    layout->free_from[rules] = align_up(offset + member->size, alignment);
  }
  layout->previous_offset = offset;
  whole->size = max_u64(whole->size, offset + member->size);
}
