// The state that the parts of the SPIR-V reader share. A first scan finds where each id is defined, so types,
// constants and symbols are built on first use, in whatever order the producer wrote them.
#ifndef LLSPV_REVERSE_READER_H
#define LLSPV_REVERSE_READER_H

#include "ir/builder.h"
#include "spirv/grammar.h"

enum { HEADER_GENERATOR = 2, HEADER_BOUND = 3 };

// Places are counted in words from the module's start; 0 means none.
typedef struct Id {
  uint32_t definition : 30;
  uint32_t is_type : 1;
  uint32_t is_decorated : 1;
  uint32_t first_note; // plus one
} Id;

// The IR that has been built for an id.
typedef union Built {
  Value *value;
  Type *type; // with opaque pointers
} Built;

typedef enum NoteKind { NOTE_DECORATION, NOTE_MODE, NOTE_NAME } NoteKind;

// A decoration, an execution mode or the name of an id. The name comes first in the id's list.
typedef struct Note {
  uint32_t at;   // of the enumerant or the string
  uint32_t next; // plus one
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
  VEC(Note) notes;
  // The values and types of the ids before the first function, and then of those inside the function being read. The
  // index is half the place of the definition, since no two instructions with results start less than two words apart.
  VEC(Built) built;
  uint32_t preamble_size, body_start, body_size;
  Map built_elsewhere; // by place: functions, and what stands between them
  Map sets;            // the SpvSet of each OpExtInstImport
  WordVec heights;     // by a constant's own id: how deep it is nested, or 0 if that is not known
  WordVec symbols;     // the ids of functions and variables
  WordVec functions, function_ends, entry_points; // their places
  StrMap name_owners;                             // the Id that has each linked name
  Map entry_names;                                // by function id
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
  VEC(LoopControl) loops;
  Function *workbench; // where operations on constants are built before they are folded
} SpirvReader;

_Noreturn void reader_fail(const SpirvReader *r, const char *format, ...) PRINTF_LIKE(2, 3);

static inline Id *reader_id(const SpirvReader *r, uint32_t id) {
  if (id >= r->id_bound || !r->ids[id].definition) reader_fail(r, "uses %%%u, which is not defined", id);
  return &r->ids[id];
}

static inline const uint32_t *reader_definition(const SpirvReader *r, uint32_t id) {
  return r->words + reader_id(r, id)->definition;
}

static inline bool reader_is_in_body(const SpirvReader *r, uint32_t at) { return at - r->body_start < r->body_size; }

// scan.c
SpirvReader reader_open(Module *m, WordVec words);
// Forgets the last function's ids.
void reader_set_body(SpirvReader *r, uint32_t start, uint32_t end);
Built *reader_built_elsewhere(SpirvReader *r, uint32_t at);

// Where the value or type of an id is kept. Whether the id is in the preamble or in the current body is hard to
// predict, so the index is worked out without a branch.
static inline Built *reader_built(SpirvReader *r, const Id *entry) {
  uint32_t at = entry->definition, is_in_body = reader_is_in_body(r, at);
  uint32_t index = at + ((r->preamble_size - r->body_start) & (0 - is_in_body));
  return is_in_body || at < r->preamble_size ? &r->built.items[index / 2] : reader_built_elsewhere(r, at);
}

// A faster `build`. The reader only appends, and has no position, location or flags for an instruction to inherit.
static ALWAYS_INLINE Value *reader_append(SpirvReader *r, Op op, Type *type, Value *const *values, uint32_t count) {
  Value *inst = inst_allocate(r->m, r->b.block->function, op, type, count);
  for (uint32_t i = 0; i < count; i++) inst->slots[i] = values[i];
  inst_append_unnoted(r->b.block, inst);
  return inst;
}

static inline void reader_push(SpirvReader *r, Value *value) { VEC_PUSH(r->m->scratch, &r->operands, value); }

// The first note of that kind in a list, or NULL.
static inline const Note *reader_note(const SpirvReader *r, uint32_t next, NoteKind kind) {
  while (next && r->notes.items[next - 1].kind != kind) next = r->notes.items[next - 1].next;
  return next ? &r->notes.items[next - 1] : NULL;
}

#define FOR_NOTES(note, r, id, kind) \
  for (const Note *note = reader_note(r, (r)->ids[id].first_note, kind); note; note = reader_note(r, note->next, kind))

Str reader_name(const SpirvReader *r, uint32_t id);
// The string that starts at word `index` of an instruction.
Str reader_string(const SpirvReader *r, const uint32_t *inst, uint32_t index);
// The first decoration of that kind, as the words that follow the enumerant; or NULL.
const uint32_t *reader_decoration(const SpirvReader *r, uint32_t id, SpvDecoration kind);
// An id's decorations or its execution modes, with their operands.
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

static inline Type *reader_type(SpirvReader *r, uint32_t id) {
  const Id *entry = reader_id(r, id);
  Type *type = entry->is_type ? reader_built(r, entry)->type : NULL;
  return type ? type : reader_build_type(r, id);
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
void read_module_instruction(SpirvReader *r, const uint32_t *inst);

static inline Value *reader_value(SpirvReader *r, uint32_t id) {
  const Id *entry = reader_id(r, id);
  Value *value = entry->is_type ? NULL : reader_built(r, entry)->value;
  return value ? value_current(value) : reader_build_value(r, id);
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
