// The rows of builtin.def, by name and by operation.
#ifndef LLSPV_BUILTIN_ROWS_H
#define LLSPV_BUILTIN_ROWS_H

#include "builtin/c_type.h"
#include "spirv/grammar.h"

// FAMILY(name, how a call is lowered, how an instruction is raised)
#define ROW_FAMILIES(FAMILY)                                      \
  FAMILY(PATTERN, lower_pattern, raise_pattern)                   \
  FAMILY(WORK_ITEM, lower_work_item, raise_nothing)               \
  FAMILY(DOT, lower_dot, raise_dot)                               \
  FAMILY(BIT_FIELD, lower_bit_field, raise_nothing)               \
  FAMILY(ANY_ALL, lower_any_all, raise_any_all)                   \
  FAMILY(GET_FENCE, lower_get_fence, raise_get_fence)             \
  FAMILY(POINTER_CAST, lower_pointer_cast, raise_pointer_cast)    \
  FAMILY(PRINTF, lower_printf, raise_printf)                      \
  FAMILY(BARRIER, lower_barrier, raise_barrier)                   \
  FAMILY(FENCE, lower_memory_fence, raise_memory_fence)           \
  FAMILY(ATOMIC, lower_atomic_call, raise_atomic)                 \
  FAMILY(OLD_ATOMIC, lower_old_atomic_call, raise_atomic)         \
  FAMILY(ATOMIC_INIT, lower_atomic_init, raise_nothing)           \
  FAMILY(IMAGE_READ, lower_image_read, raise_image_read)          \
  FAMILY(IMAGE_WRITE, lower_image_write, raise_image_write)       \
  FAMILY(IMAGE_SIZE, lower_image_size, raise_image_size)          \
  FAMILY(IMAGE_CHANNEL, lower_image_channel, raise_image_channel) \
  FAMILY(SAMPLER, lower_sampler, raise_nothing)                   \
  FAMILY(BROADCAST, lower_broadcast, raise_broadcast)             \
  FAMILY(NDRANGE, lower_ndrange, raise_ndrange)                   \
  FAMILY(KERNEL, lower_kernel_call, raise_kernel_call)

typedef enum Family {
#define FAMILY(name, lower, raise) FAMILY_##name,
  ROW_FAMILIES(FAMILY)
#undef FAMILY
} Family;

// An operation is an opcode, or with one of these bits an OpenCL.std number or a BuiltIn. Zero is none.
enum { OPERATION_EXTENDED = 1 << 15, OPERATION_VARIABLE = 1 << 14 };
static inline uint32_t operation_number(uint32_t operation) { return operation & (OPERATION_VARIABLE - 1); }

typedef enum NumberClass { NUMBER_FLOAT, NUMBER_SIGNED, NUMBER_UNSIGNED, NUMBER_CLASS_COUNT } NumberClass;

typedef struct Row {
  char name[53];
  char pattern[12];
  uint8_t family; // Family
  uint16_t operations[NUMBER_CLASS_COUNT];
} Row;

const Row *row_named(Str name);
// The next row after `previous`, or the first if that is NULL, that has the operation; or NULL.
const Row *row_with_operation(uint32_t operation, const Row *previous);
// Clang itself emits some calls, under plain names.
bool is_unmangled_builtin(Str name);
static inline uint32_t row_operation(const Row *row) { return row->operations[NUMBER_SIGNED]; }

// One letter of a pattern.
typedef struct Slot {
  char letter;
  bool is_pointer, is_const;
} Slot;

enum { MAX_PATTERN_OPERANDS = 8 };

typedef struct Pattern {
  Slot result, operands[MAX_PATTERN_OPERANDS];
  uint32_t count;
} Pattern;

// Empty, with no result letter, for a row whose family gives the text another meaning.
Pattern row_pattern(const Row *row);
// Whether it is an operand of the instruction alone.
bool slot_is_implied(Slot slot);
// The handle that a letter stands for, or NULL.
Type *letter_handle(Module *m, char letter);

#endif
