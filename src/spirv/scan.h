// The state of one walk over a module's words, shared by scan.c, which walks, and rules.c, which knows what the
// grammar does not say.
#ifndef LLSPV_SPIRV_SCAN_H
#define LLSPV_SPIRV_SCAN_H

#include "base/map.h"
#include "spirv/demands.h"

enum IdTrait {
  // A type that holds these by value.
  ID_INT8 = 1 << 0,
  ID_INT16 = 1 << 1,
  ID_HALF = 1 << 2,
  ID_BFLOAT = 1 << 3,
  ID_NARROW = ID_INT8 | ID_INT16 | ID_HALF | ID_BFLOAT,
  // An id with that decoration.
  ID_BLOCK = 1 << 4,
  ID_BUFFER_BLOCK = 1 << 5,
  ID_NON_UNIFORM = 1 << 6,
  ID_NUMBER = 1 << 7, // the type of an integer or a float
};

typedef struct Scan {
  Context *ctx;
  const Target *target;
  const Section *sections;
  uint32_t id_bound;
  uint32_t *definitions; // by id: the word where it is defined, plus one
  uint8_t *traits;       // by id
  uint32_t undecided;    // the narrow types that so far are only stored and converted
  uint32_t set_ids[SpvSetCount];
  WordVec rounded, relaxed; // the ids with FPRoundingMode, and with FPFastMathMode
  bool has_entry_point, has_vertex_stage, has_vulkan_memory_model;

  const uint32_t *inst;
  size_t word;
  Map seen; // a set of hashes and addresses, to skip repeated demands; it never decides the output's order
  Demands demands;
} Scan;

// These accept any id and any index: what does not exist is an OpNop, and its words are 0.
const uint32_t *scan_definition(const Scan *s, uint32_t id);
static inline uint32_t scan_traits(const Scan *s, uint32_t id) { return id < s->id_bound ? s->traits[id] : 0; }

// These record a demand of the current instruction. `detail` follows its opcode's name in messages, as "of 8 bits". It
// is kept, so it must be a literal or NULL.
void demand_any(Scan *s, Demand demand, const char *detail, uint32_t storage);
void demand_entry(Scan *s, const GrammarEntry *entry);
void demand_mask(Scan *s, SpvKind kind, uint32_t mask);

// Applies the rules for the current instruction, and says whether its opcode has any on this target.
bool apply_rules(Scan *s);
// Finds arithmetic on 8-bit and 16-bit types. Call it on every instruction while `undecided` is not empty.
void apply_narrow_type_rules(Scan *s);
void apply_module_rules(Scan *s);

#endif
