// The builtins whose names are fixed: OpenCL C's in opencl_c.def, and the llvm.spv.* intrinsics in llvm_spv.def.
#ifndef LLSPV_BUILTIN_ROWS_H
#define LLSPV_BUILTIN_ROWS_H

#include "ir/signature.h"
#include "spirv/operation.h"

// A family is the code that a row's calls go to. FAMILY(name, how a call is lowered, how an instruction is raised)
#define ROW_FAMILIES(FAMILY)                                      \
  FAMILY(PATTERN, lower_pattern, raise_pattern)                   \
  FAMILY(WORK_ITEM, lower_work_item, raise_nothing)               \
  FAMILY(DOT, lower_dot, raise_dot)                               \
  FAMILY(DOT_AND_ADD, lower_dot_and_add, raise_nothing)           \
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
  FAMILY(KERNEL, lower_kernel_call, raise_kernel_call)            \
  FAMILY(INSTRUCTION, lower_instruction, raise_nothing)           \
  FAMILY(CLAMP, lower_clamp, raise_nothing)                       \
  FAMILY(SIGN, lower_sign, raise_nothing)                         \
  FAMILY(REFRACT, lower_refract, raise_nothing)                   \
  FAMILY(LANE_DOT, lower_lane_dot, raise_nothing)                 \
  FAMILY(TEST_LANES, lower_test_lanes, raise_nothing)             \
  FAMILY(ALL_EQUAL, lower_all_equal, raise_nothing)               \
  FAMILY(COUNT_VOTES, lower_count_votes, raise_nothing)           \
  FAMILY(DERIVATIVE, lower_derivative, raise_nothing)             \
  FAMILY(INTERLOCKED, lower_interlocked, raise_nothing)           \
  FAMILY(SHADER_BARRIER, lower_shader_barrier, raise_nothing)     \
  FAMILY(SPEC_CONSTANT, lower_spec_constant, raise_nothing)

typedef enum Family {
#define FAMILY(name, lower, raise) FAMILY_##name,
  ROW_FAMILIES(FAMILY)
#undef FAMILY
  // These take descriptors, so they wait for vulkan/memory/ and vulkan/textures.c.
  FAMILY_RESOURCE,
  FAMILY_SAMPLE,
  FAMILY_FETCH,
  FAMILY_LEVEL,
  FAMILY_SIZE,
} Family;

typedef enum NumberClass { NUMBER_FLOAT, NUMBER_SIGNED, NUMBER_UNSIGNED, NUMBER_CLASS_COUNT } NumberClass;

typedef struct Row {
  char name[53];
  uint8_t family; // Family
  uint16_t operations[NUMBER_CLASS_COUNT];
  uint16_t detail; // the table says what it is for each family that has one
  Signature signature;
} Row;

// What rows add to the rules of ir/signature.h.
enum {
  RULE_IS_UNSIGNED = 1 << RULE_FIRST_FREE_BIT,
  RULE_IS_READ_ONLY = RULE_IS_UNSIGNED << 1,
  RULE_IS_C_TRUTH = RULE_IS_UNSIGNED << 2,
  IMPLIED_LITERAL = RULE_IS_IMPLIED | RULE_IS_UNSIGNED,
  IMPLIED_SIZE = RULE_IS_IMPLIED | RULE_IS_READ_ONLY,
};

// Unsigned in a mangled name. For T, only where the operation has no sign of its own.
#define UNSIGNED(rule) ((rule) | RULE_IS_UNSIGNED)
#define UINT UNSIGNED(I32)
#define POINTER_TO_CONST(rule) (POINTER_TO(rule) | RULE_IS_READ_ONLY)
// A bool in SPIR-V, and an integer in C: 1 for true, or -1 in a vector.
#define C_TRUTH(rule) ((rule) | RULE_IS_C_TRUTH)
// Constant operands that the instruction takes and the function does not.
#define WORD(number) (RULE_IS_IMPLIED | (number))
#define SCOPE(name) WORD(SpvScope##name)
#define LITERAL(number) (IMPLIED_LITERAL | (number))
#define GROUP(name) LITERAL(SpvGroupOperation##name)
#define SIZE(number) (IMPLIED_SIZE | (number))
static inline uint32_t implied_number(TypeRule rule) { return rule & RULE_NAME_MASK; }
Value *implied_operand(Module *m, TypeRule rule);

// Details. The first two are OpenCL C's own numbers.
enum MemoryOrder { MEMORY_RELAXED = 0, MEMORY_ACQUIRE = 2, MEMORY_RELEASE, MEMORY_ACQ_REL, MEMORY_SEQ_CST };
enum MemoryScope { MEMORY_WORK_ITEM, MEMORY_WORK_GROUP, MEMORY_DEVICE, MEMORY_ALL_DEVICES, MEMORY_SUB_GROUP };
enum ImageExtent { EXTENT_WIDTH, EXTENT_HEIGHT, EXTENT_DEPTH, EXTENT_LAYERS, EXTENT_ALL };
enum { ONLY_IN_KERNELS = 1 };
enum { TRANSLATOR_SPELLING = 1 }; // of a PATTERN: a name that OpenCL C lacks, and that llvm-spirv writes

typedef enum ResourceCall {
  RESOURCE_NONE,
  RESOURCE_HANDLE,
  RESOURCE_IMPLICIT_HANDLE,
  RESOURCE_COUNTER,
  RESOURCE_IMPLICIT_COUNTER,
  RESOURCE_UPDATE_COUNTER,
  RESOURCE_NONUNIFORM,
  RESOURCE_POINTER,
  RESOURCE_BASE_POINTER,
  RESOURCE_LOAD,
  RESOURCE_STORE,
  RESOURCE_LENGTH,
  RESOURCE_PUSH_CONSTANT,
} ResourceCall;

// By a mangled name's stem.
const Row *row_named(Str name);
// By a whole name, which may end in the types that an intrinsic is overloaded on, or in a number that makes it unique.
const Row *row_of_symbol(Str name);
// The row of the llvm.spv.* intrinsic that the instruction calls, or NULL.
const Row *called_intrinsic_row(const Value *inst);
// The next row of OpenCL C after `previous`, or the first if that is NULL, that has the operation; or NULL.
const Row *row_with_operation(uint32_t operation, const Row *previous);
// An intrinsic's types must fit its signature exactly. A C function's arguments are converted.
bool row_is_intrinsic(const Row *row);
void check_intrinsic_call(Module *m, const Value *call, const Row *row);
// Clang itself emits some calls, under plain names.
bool is_unmangled_builtin(Str name);
static inline uint32_t row_operation(const Row *row) { return row->operations[NUMBER_SIGNED]; }

#endif
