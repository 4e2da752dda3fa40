// The llvm.spv.* intrinsics: their rows, and the families that lower them.
#ifndef LLSPV_VULKAN_INTRINSICS_INTRINSICS_H
#define LLSPV_VULKAN_INTRINSICS_INTRINSICS_H

#include "gen/spirv_enums.h"
#include "ir/builder.h"

typedef enum ShaderIntrinsicId {
#define SHADER_INTRINSIC(id, name, signature, family, shape, number, second) SHADER_##id,
#include "vulkan/intrinsics/intrinsic.def"
} ShaderIntrinsicId;

typedef enum ShaderFamily {
  FAMILY_MATHS,
  FAMILY_CLASSIFY,
  FAMILY_ID,
  FAMILY_BARRIER,
  FAMILY_INTERLOCKED,
  FAMILY_DISCARD,
  FAMILY_SPECIALIZATION,
  FAMILY_REDUCE,
  FAMILY_SCAN,
  FAMILY_WAVE,
  FAMILY_DERIVATIVE,
  FAMILY_SAMPLE, // from here on they take an image
  FAMILY_FETCH,
  FAMILY_LEVEL,
  FAMILY_SIZE,
} ShaderFamily;

// Shaders have vectors of 2, 3 and 4 lanes, and LLVM of any number.
typedef enum VectorShape {
  SHAPE_LANES, // each lane stands alone, so a long vector is lowered in pieces
  SHAPE_WHOLE, // geometry: a long vector is an error
  SHAPE_ANY,   // the family takes what comes
} VectorShape;

enum {
  MEMORY_GROUP = SpvMemorySemanticsWorkgroupMemoryMask,
  MEMORY_DEVICE = SpvMemorySemanticsUniformMemoryMask | SpvMemorySemanticsImageMemoryMask,
  MEMORY_ALL = MEMORY_GROUP | MEMORY_DEVICE,
};

typedef struct ShaderIntrinsic {
  char name[40], signature[10];
  uint8_t id;     // ShaderIntrinsicId
  uint8_t family; // ShaderFamily
  uint8_t shape;  // VectorShape
  uint16_t number, second;
} ShaderIntrinsic;

// One pass's view of the module's intrinsics, in the scratch arena.
typedef struct ShaderIntrinsics {
  Map rows; // by the declaration's id

  Global *group_size; // for functions that are no entry point
} ShaderIntrinsics;

ShaderIntrinsics shader_intrinsics_of(Module *m);
// NULL unless the instruction calls one.
const ShaderIntrinsic *shader_intrinsic_of(const ShaderIntrinsics *intrinsics, const Value *inst);
// Whether it calls one that samples at a level which its neighbours' coordinates decide.
bool calls_implicit_level(const Value *inst);
void check_shader_signature(Module *m, const Value *call, const ShaderIntrinsic *row);

enum { SHADER_ARGUMENT_LIMIT = 7, SHADER_LANE_LIMIT = 4 };

// A call with a checked signature, or a piece of one.
typedef struct ShaderCall {
  Builder *b;
  ShaderIntrinsics *intrinsics;
  const ShaderIntrinsic *row;
  Value *inst;
  Type *type;
  Value *arguments[SHADER_ARGUMENT_LIMIT];
  uint32_t count;
} ShaderCall;

// `count` lanes from `first` on. One lane is a scalar.
Value *build_lane_range(Builder *b, Value *vector, uint32_t first, uint32_t count);
// To the same shape of another float type.
Value *build_float_resize(Builder *b, Value *value, Type *scalar);

// Each returns what stands for the call.
Value *lower_shader_maths(ShaderCall *call);
Value *lower_shader_classification(ShaderCall *call);
Value *lower_shader_id(ShaderCall *call);
Value *lower_shader_barrier(ShaderCall *call);
Value *lower_shader_interlocked(ShaderCall *call);
Value *lower_shader_discard(ShaderCall *call);
Value *lower_shader_specialization(ShaderCall *call);
Value *lower_shader_reduction(ShaderCall *call);
Value *lower_shader_wave(ShaderCall *call);
Value *lower_shader_derivative(ShaderCall *call);
Value *lower_shader_sample(ShaderCall *call);
Value *lower_shader_fetch(ShaderCall *call);
Value *lower_shader_level(ShaderCall *call);
Value *lower_shader_size(ShaderCall *call);

#endif
