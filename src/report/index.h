// A SPIR-V module's ids, entry points and type layouts. The module need not be valid: an id that is not defined is an
// OpNop, and a word that is missing is 0.
#ifndef LLSPV_REPORT_INDEX_H
#define LLSPV_REPORT_INDEX_H

#include "base/context.h"
#include "base/map.h"
#include "spirv/grammar.h"

typedef VEC(const uint32_t *) InstVec;

// From the laxest rules for a block's layout to the strictest: each needs less of the device.
typedef enum LayoutRules { RULES_SCALAR, RULES_STORAGE, RULES_UNIFORM, RULES_COUNT } LayoutRules;

typedef struct TypeLayout {
  uint64_t size;                   // a runtime array adds nothing
  uint32_t alignment[RULES_COUNT]; // under RULES_SCALAR in a kernel, OpenCL C's
  uint16_t fits_at[RULES_COUNT];   // bit n: the type obeys the rules if it starts at 16k + n
} TypeLayout;

typedef struct Member {
  Str name;
  uint32_t offset, matrix_stride;
  bool has_offset, is_row_major, is_read_only, is_write_only;
} Member;

typedef struct IdFacts {
  uint32_t id;
  const uint32_t *inst;
  Str name;
  InstVec decorations; // OpDecorate
  InstVec modes;       // of a function
  WordVec references;  // of a function: the variables and functions that it names
  Map members;         // of a struct, by index
  TypeLayout layout;
  uint32_t member_access; // of a struct: what any member allows
  bool is_sign_extended;  // of an image variable: an access takes its texels as signed, whatever their type
  uint32_t mark;
} IdFacts;

typedef struct EntryFacts {
  const uint32_t *inst;
  Str name;
  IdFacts *function;
  WordVec variables; // those that it lists or reaches, once each
} EntryFacts;

typedef struct SpirvIndex {
  Context *ctx;
  WordVec words;
  bool is_kernel;
  uint32_t addressing; // SpvAddressingModel
  uint32_t body;       // the first word after the capabilities and extensions
  uint32_t code;       // the first word of the functions
  Map ids;
  VEC(EntryFacts) entry_points;
  InstVec variables, functions, specializations;
  const uint32_t *workgroup_size; // the constant that is this built-in, or NULL
  IdFacts *undefined;
} SpirvIndex;

SpirvIndex spirv_index_build(Context *ctx, WordVec module);

#define FOR_SPIRV(inst, index, first)                                                                             \
  for (const uint32_t *inst = (index)->words.items + (first); inst < (index)->words.items + (index)->words.count; \
       inst += spirv_word_count(inst))

static inline uint32_t inst_word(const uint32_t *inst, uint32_t at) {
  return at < spirv_word_count(inst) ? inst[at] : 0;
}
uint32_t inst_result(const uint32_t *inst); // or 0
Str inst_string(const SpirvIndex *index, const uint32_t *inst, uint32_t at);

IdFacts *id_facts(const SpirvIndex *index, uint32_t id);
// The facts of the id in a word of an instruction, if it is defined earlier. So following types always ends.
IdFacts *id_at(const SpirvIndex *index, const uint32_t *inst, uint32_t at);
static inline SpvOp id_opcode(const IdFacts *facts) { return spirv_opcode(facts->inst); }
// The OpDecorate, or NULL.
const uint32_t *id_decoration(const IdFacts *facts, SpvDecoration kind);
Member id_member(const IdFacts *facts, uint32_t member);
// An integer constant's value, or a specialisation constant's default. Otherwise 0.
uint64_t id_number(const IdFacts *facts);
IdFacts *variable_pointee(const SpirvIndex *index, const uint32_t *variable);
// The type inside any arrays.
IdFacts *innermost_element(const SpirvIndex *index, IdFacts *type);

enum {
  IMAGE_WORD_DIM = 3,
  IMAGE_WORD_ARRAYED = 5,
  IMAGE_WORD_MS,
  IMAGE_WORD_SAMPLED,
  IMAGE_WORD_FORMAT,
  IMAGE_WORD_ACCESS
};
enum { ACCESS_READ = 1, ACCESS_WRITE = 2 };
// What the decorations of a variable, or of all its block's members, leave allowed.
uint32_t descriptor_access(const SpirvIndex *index, const IdFacts *variable);

// Computes a type's layout from those of its parts.
void lay_out_spirv_type(const SpirvIndex *index, IdFacts *type);
uint64_t member_size(const SpirvIndex *index, const IdFacts *type, uint32_t member);

#endif
