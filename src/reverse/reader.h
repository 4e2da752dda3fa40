// The state that the parts of the SPIR-V reader share. A first scan finds where each id is defined, so types,
// constants and symbols are built on first use, in whatever order the producer wrote them.
#ifndef LLSPV_REVERSE_READER_H
#define LLSPV_REVERSE_READER_H

#include "ir/builder.h"
#include "ir/early_check.h"
#include "spirv/grammar.h"

enum { HEADER_GENERATOR = 2, HEADER_BOUND = 3, COMMON_OPCODES = 512 };

// Places are counted in words from the module's start; 0 means none. Ids may be sparse, so an entry is kept small.
typedef struct Id {
  uint32_t is_type : 1;
  uint32_t is_built : 1;
  uint32_t has_notes : 1;
  uint32_t index : 29; // the place of its definition; or once it is built, an index of `built`
} Id;

// The IR that has been built for an id.
typedef struct Built {
  union {
    Value *value;
    Type *type; // with opaque pointers
  };
  uint32_t id;
  Id unbuilt; // what the id's entry was before
} Built;

typedef enum NoteKind { NOTE_DECORATION, NOTE_MODE, NOTE_NAME } NoteKind;

// A decoration, an execution mode or the name of an id. The name comes first in the id's list.
typedef struct Note {
  const struct Note *next;
  uint32_t at; // of the enumerant or the string
  int32_t member;
  uint16_t word_count; // from `at` on
  uint8_t kind;        // NoteKind
} Note;

typedef struct LoopControl {
  Block *block;
  Md *node;
} LoopControl;

typedef struct SpirvReader {
  Module *m;
  const uint32_t *words;
  uint32_t word_count;
  Id *ids;
  uint32_t id_bound;
  Map notes; // the first of each id's list
  uint32_t note_count;
  VEC(Built) built; // the ids inside a function are forgotten at its end
  uint32_t preamble_size, body_start, body_size;
  bool is_operation[COMMON_OPCODES]; // the opcodes that have a type and a result, and say nothing else to the scan
  Map sets;                          // the SpvSet of each OpExtInstImport
  uint32_t opencl_set;               // the id of one that imports OpenCL.std, or UINT32_MAX
  uint8_t opencl_id_counts[256];     // by its instructions' numbers, for those that were seen to take only ids
  WordVec heights;                   // by a constant's own id: how deep it is nested, or 0 if that is not known
  WordVec symbols;                   // the ids of functions and variables
  WordVec functions, function_ends, entry_points; // their places
  StrMap name_owners;                             // the Id that has each linked name
  Map entry_names;                                // by function id
  Map shuffles;                                   // the first with each vector type and short list of lanes
  Map specializations;                            // by SpecId

  bool has_strings;                          // if not, OpLine can name no file
  bool has_bool_vectors, has_sampled_images; // among its types
  bool stores_bools_as_arrays;               // see bool_vectors.c
  bool has_pair_structs;                     // see sampled_images.c

  const uint32_t *inst; // being read, for messages
  uint32_t depth;       // of building on first use
  ValueVec operands;    // a stack
  Builder b;            // its block is NULL between blocks
  Function *function;
  EarlyCheck check;
  VEC(LoopControl) loops;
  Function *workbench; // where operations on constants are built before they are folded
} SpirvReader;

_Noreturn void reader_fail(const SpirvReader *r, const char *format, ...) PRINTF_LIKE(2, 3);

static ALWAYS_INLINE bool reader_is_defined(const SpirvReader *r, uint32_t id) {
  return id < r->id_bound && (r->ids[id].index || r->ids[id].is_built);
}

static ALWAYS_INLINE Id *reader_id(const SpirvReader *r, uint32_t id) {
  if (!reader_is_defined(r, id)) reader_fail(r, "uses %%%u, which is not defined", id);
  return &r->ids[id];
}

static inline uint32_t reader_place(const SpirvReader *r, uint32_t id) {
  const Id *entry = reader_id(r, id);
  return entry->is_built ? r->built.items[entry->index].unbuilt.index : entry->index;
}

static inline const uint32_t *reader_definition(const SpirvReader *r, uint32_t id) {
  return r->words + reader_place(r, id);
}

static inline bool reader_is_operation(const SpirvReader *r, uint32_t opcode) {
  return opcode < COMMON_OPCODES && r->is_operation[opcode];
}

static inline bool reader_is_in_body(const SpirvReader *r, uint32_t at) { return at - r->body_start < r->body_size; }

// Where the value or type of a defined id is kept, until the next one is built. At first it is NULL.
static inline Built *reader_built(SpirvReader *r, uint32_t id) {
  Id entry = r->ids[id];
  if (entry.is_built) return &r->built.items[entry.index];
  VEC_PUSH(r->m->scratch, &r->built, (Built){.id = id, .unbuilt = entry});
  entry.is_built = true;
  entry.index = r->built.count - 1;
  r->ids[id] = entry;
  return &VEC_LAST(&r->built);
}

// scan.c
SpirvReader reader_open(Module *m, WordVec words);
// Forgets the ids inside the current function. It began when `first_built` had been built.
void reader_leave_body(SpirvReader *r, uint32_t first_built);

// A faster `build`. The reader only appends, and has no position, location or flags for an instruction to inherit.
static ALWAYS_INLINE Value *reader_append(SpirvReader *r, Op op, Type *type, Value *const *values, uint32_t count) {
  Value *inst = inst_allocate(r->m, r->b.block->function, op, type, count);
  for (uint32_t i = 0; i < count; i++) inst->slots[i] = values[i];
  inst_append_unnoted(r->b.block, inst);
  return inst;
}

static inline void reader_push(SpirvReader *r, Value *value) { VEC_PUSH(r->m->scratch, &r->operands, value); }

// Pops the operands from `first` on, and appends an instruction of them.
Value *reader_append_pushed(SpirvReader *r, Op op, Type *type, uint32_t first);

static inline const Note *reader_first_note(const SpirvReader *r, uint32_t id) {
  return r->ids[id].has_notes ? map_get(&r->notes, id) : NULL;
}

// The first note of that kind in a list, or NULL.
static inline const Note *note_of_kind(const Note *note, NoteKind kind) {
  while (note && note->kind != kind) note = note->next;
  return note;
}

#define FOR_NOTES(note, r, id, kind) \
  for (const Note *note = note_of_kind(reader_first_note(r, id), kind); note; note = note_of_kind(note->next, kind))

static inline bool reader_is_decorated(const SpirvReader *r, uint32_t id) {
  return note_of_kind(reader_first_note(r, id), NOTE_DECORATION) != NULL;
}

Str reader_name(const SpirvReader *r, uint32_t id);
// The string that starts at word `index` of an instruction.
Str reader_string(const SpirvReader *r, const uint32_t *inst, uint32_t index);
// The first decoration of that kind, as the words that follow the enumerant; or NULL.
const uint32_t *reader_decoration(const SpirvReader *r, uint32_t id, SpvDecoration kind);
// An id's decorations or its execution modes, with their operands; but not those that the reader gives an LLVM form.
const Decoration *reader_notes(SpirvReader *r, uint32_t id, NoteKind kind);
// The words of an instruction, followed by the operands of those that continue it.
const uint32_t *reader_joined(const SpirvReader *r, const uint32_t *inst, SpvOp continuation, uint32_t *count);

// types.c
bool reader_defines_type(uint32_t opcode);
Type *reader_build_type(SpirvReader *r, uint32_t id);
// What a pointer type points to, with opaque pointers; NULL for an untyped pointer or any other type.
Type *reader_pointee(SpirvReader *r, uint32_t type_id);
// The same, but a pointer to a pointer keeps its own pointee.
Type *reader_typed_pointee(SpirvReader *r, uint32_t type_id);
uint32_t reader_type_id_of(const SpirvReader *r, uint32_t value_id);

static ALWAYS_INLINE Type *reader_type(SpirvReader *r, uint32_t id) {
  bool is_known = id < r->id_bound && r->ids[id].is_built && r->ids[id].is_type;
  return is_known ? r->built.items[r->ids[id].index].type : reader_build_type(r, id);
}

// bool_vectors.c
void choose_bool_vector_form(SpirvReader *r);
// Between a vector of bools and its stored type, either way. Any other value is returned as it is.
Value *convert_bool_vector(SpirvReader *r, Value *value, Type *type);

// The type that a value has in memory, and as a part of an aggregate.
static inline Type *stored_type(const SpirvReader *r, Type *type) {
  bool changes = r->stores_bools_as_arrays && type->kind == TYPE_VECTOR && type->element == r->m->i1;
  return changes ? type_array(r->m, type->element, type->length) : type;
}

static inline Value *stored_value(SpirvReader *r, Value *value) {
  return r->stores_bools_as_arrays ? convert_bool_vector(r, value, stored_type(r, value->type)) : value;
}

// The same for a constant, which needs no cursor.
Value *stored_constant(SpirvReader *r, uint32_t id);

// sampled_images.c. All but the first serve a module with `has_pair_structs`.
void choose_sampled_image_form(SpirvReader *r);
Type *pair_struct_type(Module *m, Type *image);
Value *read_pair_struct(SpirvReader *r, const uint32_t *inst);
// An OpSampledImage if the id is a pair, and else its value.
Value *pair_for_instruction(SpirvReader *r, uint32_t id, Value *value);

// values.c
Value *reader_build_value(SpirvReader *r, uint32_t id);
Value *reader_constant(SpirvReader *r, uint32_t id);
Value *literal_number(SpirvReader *r, Type *type, const uint32_t *literal, uint32_t count);
// Pushes the rest of the walk's operands. With `state_pointees`, each pointer goes through a cast to its typed form.
void reader_push_operands(SpirvReader *r, OperandWalk *walk, bool state_pointees);
// Counts a level of recursion, which the caller takes off `depth` again.
void reader_enter(SpirvReader *r);
// An instruction that has no LLVM form, as it is. NULL if it is from a non-semantic set that is not known.
Value *read_opaque_instruction(SpirvReader *r, const uint32_t *inst);
Value *read_extended_instruction(SpirvReader *r, const uint32_t *inst); // the same, for an OpExtInst
void read_module_instruction(SpirvReader *r, const uint32_t *inst);

static ALWAYS_INLINE Value *reader_value(SpirvReader *r, uint32_t id) {
  bool is_known = id < r->id_bound && r->ids[id].is_built && !r->ids[id].is_type;
  return is_known ? value_current(r->built.items[r->ids[id].index].value) : reader_build_value(r, id);
}

// specialization.c
void parse_specializations(SpirvReader *r);
// Whether the user gave the constant a value, and if so its bits.
bool find_specialization(const SpirvReader *r, uint32_t id, uint64_t *bits);

// symbols.c
void claim_linked_names(SpirvReader *r);
Value *declare_function(SpirvReader *r, const uint32_t *inst);
// Whether it is an import that another id stands for.
bool repeats_other_function(SpirvReader *r, const uint32_t *inst);
Value *declare_variable(SpirvReader *r, const uint32_t *inst);
void complete_variable(SpirvReader *r, const uint32_t *inst);
void read_entry_points(SpirvReader *r);
Type *variable_type(SpirvReader *r, const uint32_t *inst);
uint32_t variable_initializer(const uint32_t *inst); // an id, or 0
uint64_t decorated_alignment(SpirvReader *r, uint32_t id);
// Adds an SpvFunctionParameterAttribute, unless LLVM would refuse it on that type.
void add_parameter_attribute(SpirvReader *r, AttrSet *set, uint32_t attribute, uint32_t type_id);

// body.c
void read_function_body(SpirvReader *r, const uint32_t *inst, const uint32_t *end);

// loops.c
void read_loop_control(SpirvReader *r, const uint32_t *inst);
void attach_loop_controls(SpirvReader *r); // at the end of the function

// Each of these builds an instruction of its own kind at the cursor, and gives NULL for any other.
Value *read_arithmetic(SpirvReader *r, const uint32_t *inst);
Value *read_composite_operation(SpirvReader *r, const uint32_t *inst);
Value *read_matrix_operation(SpirvReader *r, const uint32_t *inst);
Value *read_address_operation(SpirvReader *r, const uint32_t *inst);
Value *read_memory_operation(SpirvReader *r, const uint32_t *inst);

#endif
