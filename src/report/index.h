// A SPIR-V module's ids, entry points and type layouts. The module need not be valid: an id that is not defined is an
// OpNop, and a word that is missing is 0.
#ifndef LLSPV_REPORT_INDEX_H
#define LLSPV_REPORT_INDEX_H

#include "base/context.h"
#include "base/map.h"
#include "spirv/block_layout.h"
#include "spirv/grammar.h"

typedef VEC(const uint32_t *) InstVec;

typedef struct Member {
  Str name;
  uint32_t offset, matrix_stride;
  const uint32_t *location, *builtin; // each an OpMemberDecorate, or NULL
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
  uint32_t member_access;   // of a struct: what any member allows
  bool is_sign_extended;    // of an image variable: an access takes its texels as signed, whatever their type
  uint32_t format_features; // of an image variable: a bit for each FormatFeature that its accesses need
  uint32_t float_widths;    // 16, 32 and 64 as bits: the floats that a type holds, or that a function computes
  uint32_t locations;       // of a type: how many an input or output of it takes
  uint32_t stages;          // of a function: a bit for each shader stage that reaches it
  uint32_t mark;
} IdFacts;

typedef VEC(IdFacts *) FactsVec;

typedef struct EntryFacts {
  const uint32_t *inst;
  Str name;
  IdFacts *function;
  FactsVec variables; // those that it lists or reaches, once each
  FactsVec functions; // likewise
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
  FactsVec variables, functions, specializations;
  const uint32_t *workgroup_size; // the constant that is this built-in, or NULL
  IdFacts *undefined;
} SpirvIndex;

SpirvIndex spirv_index_build(Context *ctx, WordVec module);

#define FOR_SPIRV(inst, index, first)                                                                             \
  for (const uint32_t *inst = (index)->words.items + (first); inst < (index)->words.items + (index)->words.count; \
       inst += spirv_word_count(inst))

Str inst_string(const SpirvIndex *index, const uint32_t *inst, uint32_t at);

IdFacts *id_facts(const SpirvIndex *index, uint32_t id);
// The facts of the id in a word of an instruction, if it is defined before that instruction; else `undefined`.
// So a walk from a type to its parts ends, even in a module whose types form a cycle.
IdFacts *id_at(const SpirvIndex *index, const uint32_t *inst, uint32_t at);
static inline SpvOp id_opcode(const IdFacts *facts) { return spirv_opcode(facts->inst); }
// The OpDecorate, or NULL.
const uint32_t *id_decoration(const IdFacts *facts, SpvDecoration kind);
Member id_member(const IdFacts *facts, uint32_t member);
// An integer constant's value, or a specialisation constant's default. Otherwise 0.
uint64_t id_number(const IdFacts *facts);
// A decoration's first operand, or 0.
uint32_t decoration_number(const IdFacts *facts, SpvDecoration kind);
IdFacts *variable_pointee(const SpirvIndex *index, const uint32_t *variable);
// What a variable holds, inside any arrays.
IdFacts *variable_element(const SpirvIndex *index, const IdFacts *variable);
static inline uint32_t variable_storage(const IdFacts *variable) { return spirv_word(variable->inst, 3); }
uint32_t member_count(const IdFacts *type); // 0 if it is no struct
// The last member of a struct.
IdFacts *last_member(const SpirvIndex *index, const IdFacts *type);
// The variable that an image or a sampler was loaded from, or `undefined`.
IdFacts *source_variable(const SpirvIndex *index, IdFacts *image);

// The OpExecutionMode or OpExecutionModeId, or NULL.
const uint32_t *entry_mode(const EntryFacts *entry, SpvExecutionMode mode);
// Gives the instruction that states the size, or NULL.
const uint32_t *entry_workgroup_size(const SpirvIndex *index, const EntryFacts *entry, uint64_t size[3]);
// The most bytes that a Vulkan driver may take for the Workgroup variables.
uint64_t entry_workgroup_memory(const SpirvIndex *index, const EntryFacts *entry);

enum { ACCESS_READ = 1, ACCESS_WRITE = 2 };
// What the decorations of a variable, or of all its block's members, leave allowed.
uint32_t descriptor_access(const SpirvIndex *index, const IdFacts *variable);
// What follows "VK_DESCRIPTOR_TYPE_", or NULL if the variable is no descriptor with a set and a binding.
const char *descriptor_type(const SpirvIndex *index, const IdFacts *variable);
// 0 for an unbounded array.
uint64_t descriptor_count(const SpirvIndex *index, const IdFacts *variable);
// A key that variables share if they are views of the same descriptors.
Str descriptor_key(const SpirvIndex *index, const IdFacts *variable);

// Computes a type's layout from those of its parts.
void lay_out_spirv_type(const SpirvIndex *index, IdFacts *type);
uint64_t member_size(const SpirvIndex *index, const IdFacts *type, uint32_t member);

#endif
