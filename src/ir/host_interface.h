// How a Vulkan host gives a kernel its arguments and its launch. vulkan/kernels/ decides that, and all reflection is
// written from this record.
#ifndef LLSPV_IR_HOST_INTERFACE_H
#define LLSPV_IR_HOST_INTERFACE_H

#include "ir/module.h"

typedef enum ArgumentKind {
  ARGUMENT_BUFFER,       // a storage buffer
  ARGUMENT_PUSHED_VALUE, // bytes of the push constants
  ARGUMENT_STORED_VALUE, // bytes of a storage buffer, which all the kernel's values share
  ARGUMENT_LOCAL,        // workgroup memory, whose size in bytes is a specialisation constant
  ARGUMENT_SAMPLED_IMAGE,
  ARGUMENT_STORAGE_IMAGE,
  ARGUMENT_UNIFORM_TEXELS, // a texel buffer
  ARGUMENT_STORAGE_TEXELS,
  ARGUMENT_SAMPLER,
} ArgumentKind;

static inline bool is_handle_argument(ArgumentKind kind) {
  return kind >= ARGUMENT_SAMPLED_IMAGE && kind <= ARGUMENT_SAMPLER;
}

// What a shader cannot ask an image or a sampler, so the host puts it in the push constants, in OpenCL C's numbers.
// If it is asked for a sampler's mask, it also binds that sampler with normalised coordinates.
typedef enum HostWord { WORD_CHANNEL_ORDER, WORD_CHANNEL_TYPE, WORD_SAMPLER_MASK, HOST_WORD_COUNT } HostWord;

// The arguments come in the next set, if there is any such sampler.
enum { LITERAL_SAMPLER_SET = 0 };

typedef struct KernelArgument {
  ArgumentKind kind;
  Str name;
  uint32_t binding;
  uint32_t offset, size; // of a value
  bool is_address;       // the value is a buffer's device address
  Value *bytes;          // of local memory: the specialisation constant
  Global *variable;      // likewise, the array
  uint32_t words;        // a bit for each HostWord that the kernel reads
  uint32_t word_offsets[HOST_WORD_COUNT];
} KernelArgument;

static inline bool is_value_argument(const KernelArgument *argument) {
  return argument->kind == ARGUMENT_PUSHED_VALUE || argument->kind == ARGUMENT_STORED_VALUE;
}

static inline bool has_descriptor(const KernelArgument *argument) {
  return argument->kind != ARGUMENT_PUSHED_VALUE && argument->kind != ARGUMENT_LOCAL;
}

typedef struct KernelInterface {
  Function *function;
  KernelArgument *arguments;
  uint32_t argument_count;
  uint32_t required_size[3]; // of a workgroup, or zeros
  Global *push_constants;    // as words, or NULL
  uint32_t push_constant_bytes;
  uint32_t subgroup_size; // that the host must ask for, or 0
  bool prints;
} KernelInterface;

// Specialisation constants.
typedef enum LaunchConstant {
  LAUNCH_GROUP_SIZE,
  LAUNCH_OFFSET,
  LAUNCH_DIMENSIONS,
  LAUNCH_CONSTANT_COUNT
} LaunchConstant;

// Push constants of three words each, for a host that covers a launch with several dispatches, its *regions*.
typedef enum RegionValue {
  REGION_FIRST_ID, // the global id of its first work-item
  REGION_FIRST_GROUP,
  REGION_GLOBAL_OFFSET, // these four are the whole launch's
  REGION_GLOBAL_SIZE,
  REGION_GROUP_COUNT,
  REGION_ENQUEUED_SIZE,
  REGION_VALUE_COUNT
} RegionValue;

enum { REGION_VALUE_SIZE = 12 };

// A format of C's printf, or a string that one prints.
typedef struct PrintFormat {
  Str text;
  Str sizes; // a byte for each argument: 4 or 8
} PrintFormat;

typedef struct ProgramVariable {
  Str name;
  uint32_t offset, size;
} ProgramVariable;

typedef struct HostInterface {
  VEC(KernelInterface *) kernels;
  bool has_only_placeholder; // the source has no kernel, and the host is told of none
  uint32_t argument_set;
  VEC(uint32_t) literal_samplers;          // their masks, by binding
  bool has_uniform_values;                 // stored values are in a uniform buffer, rather than a storage buffer
  Value *constants[LAUNCH_CONSTANT_COUNT]; // a composite of three, or one constant. NULL if no kernel needs it
  uint32_t region_values;                  // a bit for each that the module reads
  uint32_t next_spec_id;

  // Two buffers that all kernels share, each at binding 0 of a set of its own.
  VEC(ProgramVariable) variables;
  uint32_t variable_set, variable_bytes; // there is no such buffer if it has no bytes
  Str initial_bytes;                     // zeros follow
  VEC(PrintFormat) formats;              // by number
  uint32_t printf_set;
  Function *reserve_words, *put_word; // NULL if nothing prints
} HostInterface;

// They come first in the push constants, in order. REGION_VALUE_COUNT gives their end.
static inline uint32_t region_value_offset(const HostInterface *host, RegionValue value) {
  uint32_t offset = 0;
  for (uint32_t i = 0; i < (uint32_t)value; i++) offset += host->region_values >> i & 1 ? REGION_VALUE_SIZE : 0;
  return offset;
}

// In hexadecimal, with zeros after them up to `size` bytes.
static inline Str spell_bytes(Arena *arena, Str bytes, size_t size) {
  Buffer text = {.arena = arena};
  for (size_t i = 0; i < size; i++) {
    uint8_t byte = i < bytes.size ? (uint8_t)bytes.data[i] : 0;
    buffer_char(&text, "0123456789abcdef"[byte >> 4]);
    buffer_char(&text, "0123456789abcdef"[byte & 15]);
  }
  return buffer_finish(&text);
}

static inline uint32_t spec_id_of(const Value *constant) {
  return decoration_word(find_decoration(constant, SpvDecorationSpecId), 0);
}

#endif
