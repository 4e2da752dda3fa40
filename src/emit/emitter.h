// What the emitter's files share.
#ifndef LLSPV_EMIT_EMITTER_H
#define LLSPV_EMIT_EMITTER_H

#include "base/limits.h"
#include "emit/emit.h"
#include "spirv/grammar.h"

// Limits from the SPIR-V specification.
enum { LIMIT_SWITCH_CASES = 16383, LIMIT_GLOBAL_VARIABLES = 65535, LIMIT_LOCAL_VARIABLES = 524287 };

// The parts of a module, in their order. Each is written to its own buffer, and they are joined at the end.
typedef enum SectionName {
  SECTION_DECLARED, // capabilities and extensions that the source itself names
  SECTION_IMPORTS,
  SECTION_MEMORY_MODEL,
  SECTION_ENTRY_POINTS,
  SECTION_MODES,
  SECTION_SOURCE,
  SECTION_NAMES,
  SECTION_PROCESSES,
  SECTION_ALIASING,
  SECTION_DECORATIONS,
  SECTION_INTEGERS, // integer types and constants, which other types may need
  SECTION_TYPES,
  SECTION_GLOBALS,
  SECTION_DECLARATIONS,
  SECTION_DEFINITIONS,
  SECTION_AUXILIARY, // non-semantic instructions that name functions, and so must follow them
  SECTION_COUNT
} SectionName;

typedef struct ConstantState {
  uint32_t id;
  uint32_t visitor;              // the last function that noted a use of it
  uint32_t first_use, use_count; // of a function: its span of `uses`
  bool is_pending;               // its operands are being emitted
  bool is_specialized;           // it is no plain constant, so a composite of it is an OpSpecConstantComposite
} ConstantState;

typedef struct PendingConstant {
  const Value *value;
  uint32_t next_operand;
} PendingConstant;

// The three ranges of ids. The first two are those of the current function.
typedef enum OperandClass { OPERAND_LOCAL, OPERAND_BLOCK, OPERAND_CONSTANT, OPERAND_CLASS_COUNT } OperandClass;

typedef struct Emitter {
  Module *m;
  Arena *arena;
  bool has_untyped_pointers;
  uint32_t id_bound, global_variable_count;
  WordVec sections[SECTION_COUNT];
  const Value *cause; // the instruction or symbol being emitted, for messages
  bool with_origins;
  VEC(Origin) origins[SECTION_COUNT];

  WordVec type_ids; // by type id
  Table unique_types;
  VEC(ConstantState) constants; // by constant id
  VEC(PendingConstant) pending;
  uint32_t import_ids[SpvSetCount];
  ValueVec uses; // for each function in turn, the constants in it that can lead to a variable

  uint32_t visitor; // a new number for each function: see ConstantState
  // By OperandClass and id: the word that an operand comes to, or 0 if that is not known or takes more work.
  uint32_t *operand_words[OPERAND_CLASS_COUNT];
  uint32_t known_constant_count; // the size of the table for constants; those made while emitting are past its end
} Emitter;

// An instruction being written. Nothing else may be emitted into its section until it ends, so each operand must have
// its id already, or belong to another section.
typedef struct Writer {
  Emitter *e;
  WordVec *words;
  uint32_t *next, *end; // the room in `words`, whose count stays at the instruction's start until it ends
} Writer;

// Makes room for `count` more words after `next`, and returns its new place. The rare paths take a writer's parts
// rather than its address, so that it can stay in registers.
uint32_t *grow_words(Emitter *e, WordVec *words, const uint32_t *next, size_t count);
// Continues a composite in further instructions, if the target can. Fails on any other.
void end_long_instruction(Emitter *e, WordVec *words, uint32_t whole_size);
void note_origin(Emitter *e, SectionName section);

static inline uint32_t new_id(Emitter *e) { return e->id_bound++; }

static ALWAYS_INLINE void resume_at(Writer *w, uint32_t *next) {
  w->next = next;
  w->end = w->words->items + w->words->capacity;
}

static ALWAYS_INLINE void put_word(Writer *w, uint32_t word) {
  if (w->next == w->end) resume_at(w, grow_words(w->e, w->words, w->next, 1));
  *w->next++ = word;
}

static ALWAYS_INLINE Writer begin_instruction(Emitter *e, SectionName section, uint32_t opcode) {
  if (e->with_origins) note_origin(e, section);
  WordVec *words = &e->sections[section];
  VEC_RESERVE(e->arena, words, 1);
  words->items[words->count] = opcode;
  return (Writer){e, words, words->items + words->count + 1, words->items + words->capacity};
}

static ALWAYS_INLINE void end_instruction(Writer *w) {
  uint32_t *start = w->words->items + w->words->count, size = (uint32_t)(w->next - start);
  if (size > LIMIT_INSTRUCTION_WORDS) {
    end_long_instruction(w->e, w->words, size);
    return;
  }
  w->words->count += size;
  *start |= size << SpvWordCountShift;
}

#define WORDS(...) (const uint32_t[]){__VA_ARGS__}, (uint32_t)(sizeof((uint32_t[]){__VA_ARGS__}) / sizeof(uint32_t))

static inline void emit_words(Emitter *e, SectionName section, uint32_t opcode, const uint32_t *words, uint32_t count) {
  Writer w = begin_instruction(e, section, opcode);
  for (uint32_t i = 0; i < count; i++) put_word(&w, words[i]);
  end_instruction(&w);
}

// Whether the value has an alignment, and one word can hold it.
static inline bool has_alignment_word(const Value *v) { return v->align_code && v->align_code <= 32; }

// words.c
void put_string(Writer *w, Str text);
void put_number(Writer *w, const Value *constant);
void put_operand(Writer *w, const Value *v); // an id, a literal or a string
void emit_with_string(Emitter *e, SectionName section, SpvOp opcode, uint32_t id, Str text); // an id of 0 is left out
void emit_name(Emitter *e, uint32_t id, Str name);
// Execution modes if the section is theirs, and else decorations.
void emit_decorations(Emitter *e, SectionName section, uint32_t id, const Decoration *list, bool is_load);
// A value's name and decorations.
void emit_annotations(Emitter *e, uint32_t id, const Value *v);

// types.c
uint32_t emit_type(Emitter *e, Type *type);

static inline bool is_untyped_pointer(const Emitter *e, const Type *type) {
  return e->has_untyped_pointers && type->kind == TYPE_POINTER && !type->element;
}

// 0 if the type is not emitted yet.
static inline uint32_t known_type_id(const Emitter *e, const Type *type) {
  return type->id < e->type_ids.count ? e->type_ids.items[type->id] : 0;
}

static inline uint32_t type_id(Emitter *e, Type *type) {
  uint32_t id = known_type_id(e, type);
  return id ? id : emit_type(e, type);
}

// constants.c
ConstantState *constant_state(Emitter *e, const Value *constant); // valid until the next call
// An operand as it is emitted. LLVM uses a function as a pointer, where SPIR-V has a constant that points to it.
static inline const Value *emitted_operand(Emitter *e, const Value *user, uint32_t index) {
  Value *v = operand(user, index);
  if (v->op != OP_FUNCTION || user->op == OP_SPIRV || user->op == OP_EXT_INST) return v;
  return const_spirv(e->m, SpvOpConstantFunctionPointerINTEL, v->type, &v, 1);
}

// Emits the constant or variable if need be. A function only gets its id.
uint32_t constant_id(Emitter *e, const Value *constant);
void emit_roots(Emitter *e);

static inline uint32_t local_id(Emitter *e, const Value *v) {
  uint32_t *id = &e->operand_words[v->op == OP_BLOCK ? OPERAND_BLOCK : OPERAND_LOCAL][v->id];
  return *id ? *id : (*id = new_id(e));
}

// The word for an operand of an instruction in a body, or 0 if put_operand must find it. The table is chosen by
// arithmetic, since a branch on the operand's class would often be mispredicted.
static inline uint32_t known_operand_word(const Emitter *e, const Value *v) {
  return e->operand_words[(v->op == OP_BLOCK) * OPERAND_BLOCK + is_constant(v) * OPERAND_CONSTANT][v->id];
}

static inline bool is_variable(const Value *inst) {
  return inst->op == OP_ALLOCA || is_spirv(inst, SpvOpVariable) || is_spirv(inst, SpvOpUntypedVariableKHR);
}

// operations.c
void emit_local_variable(Emitter *e, const Value *variable);
void emit_instructions(Emitter *e, const Block *block); // all but its variables
// A variable, or a constant that has the form of an instruction. `id` is used only if it has a result.
void emit_single_operation(Emitter *e, SectionName section, const Value *v, uint32_t id);

// functions.c
void emit_function(Emitter *e, Function *fn);
void emit_entry_points(Emitter *e, uint32_t version);

#endif
