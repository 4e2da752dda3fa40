// What SPIR-V words demand, before anything is chosen: the grammar's needs, and those that only the specifications'
// prose states.
#ifndef LLSPV_SPIRV_DEMANDS_H
#define LLSPV_SPIRV_DEMANDS_H

#include "spirv/target.h"

typedef enum NeedKind { NEED_CAPABILITY, NEED_EXTENSION, NEED_VERSION } NeedKind;

// One thing that the module needs, at its first cause. A capability has one for each storage class that it serves.
typedef struct Need {
  NeedKind kind;
  uint32_t value;   // SpvCapability, SpvExtension, or a version word
  uint32_t storage; // SpvStorageClass, of the memory that an atomic or a narrow type is in; or NO_STORAGE_CLASS
  size_t word;      // where the instruction starts
  SpvOp opcode;
  const char *detail; // what about the instruction needs it, such as "on a 64-bit integer"; or NULL
} Need;

typedef VEC(Need) NeedVec;

// A run of whole instructions. Words are numbered through all the sections, in order.
typedef struct Section {
  const uint32_t *words;
  size_t count;
} Section;

// A demand is met when the module has one of its capabilities, if it lists any, and also either a version in its range
// or one of its extensions.
typedef struct Demand {
  const uint16_t *capabilities, *extensions;
  uint8_t capability_count, extension_count;
  uint8_t first_minor, last_minor;
  bool is_optional; // dropped if the target cannot meet it
  Need cause;       // without a kind and a value
} Demand;

typedef struct Demands {
  VEC(Demand) list; // in the order of their causes, without repeats
  StrVec stated_extensions;
} Demands;

// The result is in the scratch arena.
Demands collect_demands(Context *ctx, const Target *target, const Section *sections, uint32_t section_count,
                        uint32_t id_bound);

#endif
