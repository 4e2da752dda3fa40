// Which of Vulkan's rules in "Offset and Stride Assignment" a type obeys. Those are the relaxed rules of Vulkan 1.1,
// where a vector may start anywhere that keeps it inside 16 bytes.
#ifndef LLSPV_SPIRV_BLOCK_LAYOUT_H
#define LLSPV_SPIRV_BLOCK_LAYOUT_H

#include <stdbool.h>
#include <stdint.h>

// From the laxest rules for a block's layout to the strictest: each needs less of the device.
typedef enum LayoutRules { RULES_SCALAR, RULES_STORAGE, RULES_UNIFORM, RULES_COUNT } LayoutRules;

typedef struct TypeLayout {
  uint64_t size;                   // a runtime array adds nothing
  uint32_t alignment[RULES_COUNT]; // under RULES_SCALAR in a kernel, OpenCL C's
  uint16_t fits_at[RULES_COUNT];   // bit n: the type obeys the rules if it starts at 16k + n
  bool is_relaxed;                 // holds a vector that is aligned only as its lanes are, which Vulkan 1.0 forbids
} TypeLayout;

static inline uint32_t layout_alignment(const TypeLayout *layout, uint32_t rules) {
  return layout->alignment[rules] ? layout->alignment[rules] : 1;
}

TypeLayout scalar_layout(uint32_t bits);
TypeLayout vector_layout(const TypeLayout *lane, uint64_t lanes, bool is_kernel);
// A length of 0 is that of a runtime array.
TypeLayout array_layout(const TypeLayout *element, uint64_t length, uint64_t stride);

// A struct's layout, as far as its members have been added.
typedef struct StructLayout {
  TypeLayout whole;
  uint64_t previous_offset, free_from[RULES_COUNT];
  bool is_packed;
} StructLayout;

StructLayout struct_layout_begin(bool is_packed);
void struct_layout_add(StructLayout *layout, const TypeLayout *member, uint64_t offset, bool is_vector);

#endif
