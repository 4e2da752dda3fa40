// SPIR-V's grammar: each instruction and enumerant by number and by name, its operands, and what it needs.
#ifndef LLSPV_SPIRV_GRAMMAR_H
#define LLSPV_SPIRV_GRAMMAR_H

#include "base/buffer.h"
#include "gen/spirv_enums.h"

enum { SPIRV_HEADER_WORDS = 5, NEWEST_SPIRV_MINOR = 6, NO_VERSION = 255 };

#define SPIRV_VERSION(major, minor) ((uint32_t)(major) << 16 | (uint32_t)(minor) << 8)
static inline uint32_t spirv_minor(uint32_t version) { return version >> 8 & 0xff; }

typedef enum KindCategory { KIND_ID, KIND_LITERAL, KIND_PAIR, KIND_ENUM, KIND_MASK } KindCategory;
typedef enum Quantifier { QUANTIFIER_ONE, QUANTIFIER_OPTIONAL, QUANTIFIER_ANY } Quantifier;

typedef struct OperandForm {
  uint8_t kind;       // SpvKind
  uint8_t quantifier; // Quantifier
} OperandForm;

enum {
  ENTRY_HAS_TYPE = 1,
  ENTRY_HAS_RESULT = 2,
  ENTRY_IS_PURE = 4,
  ENTRY_HAS_NEEDS = 8,           // a capability, an extension, or a version other than every one
  ENTRY_HAS_NEEDY_OPERANDS = 16, // an enumerant among its operands may have needs
  ENTRY_IS_IN_VULKAN = 32,       // a capability that some Vulkan device may have
  ENTRY_HAS_ONLY_WORDS = 64,     // each operand is one word, with no parameters
};

// An instruction, an extended instruction or an enumerant. The offsets are for the functions below.
typedef struct GrammarEntry {
  uint32_t value;
  uint32_t name_offset;
  uint16_t operand_offset, need_offset;
  uint8_t operand_count, capability_count, extension_count;
  // The versions 1.x that have it with no extension; either may be NO_VERSION. The first is 0 for an entry that came
  // with its capability, whose own version and extensions then decide.
  uint8_t first_minor, last_minor;
  uint8_t flags;
} GrammarEntry;

// Each gives NULL for what the grammar lacks. Names include aliases, and opcodes are named with their "Op".
const GrammarEntry *spirv_op_entry(uint32_t opcode);
const GrammarEntry *spirv_op_entry_named(Str name);
const GrammarEntry *spirv_enumerant(SpvKind kind, uint32_t value); // of a mask: one bit, or zero
const GrammarEntry *spirv_enumerant_named(SpvKind kind, Str name);
const GrammarEntry *spirv_extended(SpvSet set, uint32_t number);
const GrammarEntry *spirv_extended_named(SpvSet set, Str name);
// All of a kind's enumerants, by increasing value.
const GrammarEntry *spirv_enumerants(SpvKind kind, uint32_t *count);

const char *spirv_entry_name(const GrammarEntry *entry);
// An instruction's include its result type and result, an extended instruction's do not.
const OperandForm *spirv_entry_operands(const GrammarEntry *entry);
// Any one of them suffices, except that a capability's capabilities are all implied by it.
const uint16_t *spirv_entry_capabilities(const GrammarEntry *entry);
const uint16_t *spirv_entry_extensions(const GrammarEntry *entry);

// "OpIAdd", or "OpUnknown".
const char *spirv_op_name(uint32_t opcode);
bool spirv_op_has_result(uint32_t opcode);
bool spirv_op_has_type(uint32_t opcode);
// Whether it may go when its result is unused.
bool spirv_op_is_pure(uint32_t opcode);
// Whether its first operands are a pointer, a scope and memory semantics.
static inline bool spirv_op_is_atomic(uint32_t opcode) {
  return (opcode >= SpvOpAtomicLoad && opcode <= SpvOpAtomicXor) || opcode == SpvOpAtomicFlagTestAndSet ||
         opcode == SpvOpAtomicFlagClear || opcode == SpvOpAtomicFAddEXT || opcode == SpvOpAtomicFMinEXT ||
         opcode == SpvOpAtomicFMaxEXT;
}
bool spirv_op_named(Str without_op, uint32_t *opcode);

const char *spirv_kind_name(SpvKind kind);
KindCategory spirv_kind_category(SpvKind kind);
// "unknown" for a value that the grammar lacks.
const char *spirv_enumerant_name(SpvKind kind, uint32_t value);
const char *spirv_set_name(SpvSet set);
bool spirv_set_named(Str name, SpvSet *set);
const char *spirv_extension_name(SpvExtension extension);
bool spirv_extension_is_in_vulkan(SpvExtension extension);
bool spirv_extension_named(Str name, SpvExtension *extension);

static inline SpvOp spirv_opcode(const uint32_t *inst) { return (SpvOp)(inst[0] & SpvOpCodeMask); }
static inline uint32_t spirv_word_count(const uint32_t *inst) { return inst[0] >> SpvWordCountShift; }
// 0 if the instruction lacks that word.
static inline uint32_t spirv_word(const uint32_t *inst, uint32_t index) {
  return index < spirv_word_count(inst) ? inst[index] : 0;
}
uint32_t spirv_result(const uint32_t *inst); // or 0
// Whether the instruction gives a decoration or a mode to the id in its word 1, or to a member of it.
static inline bool spirv_annotates_id(SpvOp opcode) {
  return opcode == SpvOpDecorate || opcode == SpvOpDecorateId || opcode == SpvOpDecorateString ||
         opcode == SpvOpMemberDecorate || opcode == SpvOpMemberDecorateString || opcode == SpvOpExecutionMode ||
         opcode == SpvOpExecutionModeId;
}
// The literal string that starts at `words`, up to its NUL or the end of the `count` words.
Str spirv_string(Arena *arena, const uint32_t *words, uint32_t count);

// The operands of OpTypeImage that follow its texel type. They are also the numbers of an image's type in the IR.
typedef enum ImageField {
  IMAGE_DIM,
  IMAGE_DEPTH,
  IMAGE_ARRAYED,
  IMAGE_MULTISAMPLED,
  IMAGE_SAMPLED, // enum ImageUse
  IMAGE_FORMAT,
  IMAGE_ACCESS, // optional
  IMAGE_FIELD_COUNT
} ImageField;

enum ImageUse { IMAGE_USE_UNKNOWN, IMAGE_USE_SAMPLED, IMAGE_USE_STORAGE };

static inline uint32_t image_field(const uint32_t *type, ImageField field) { return spirv_word(type, 3 + field); }

// Gives the kind of each operand of an instruction in turn, with the parameters of its enumerants, and with pairs
// taken apart:
//   OperandWalk walk = spirv_walk(inst);
//   while (spirv_walk_next(&walk)) use(walk.kind, &inst[walk.at], walk.size);
typedef struct OperandWalk {
  SpvKind kind;
  uint32_t at, size; // in words
  // The caller may set these before the first step.
  SpvSet set;            // of an OpExtInst. With SpvSetCount, its operands are ids
  uint32_t switch_words; // the size of an OpSwitch's literals
  // Once the walk ends: what is wrong with the instruction, or NULL.
  const char *fault;
  bool is_cut_short; // the fault is a lack of words

  const uint32_t *words;
  uint32_t count;
  const OperandForm *form, *forms_end;
  const OperandForm *parameter, *parameters_end;
  SpvKind mask_kind;
  uint32_t mask; // the bits whose parameters are yet to come
} OperandWalk;

OperandWalk spirv_walk(const uint32_t *inst);
// Walks `count` bare words as the last operands of the entry, from its operand `first` on.
OperandWalk spirv_walk_operands(const GrammarEntry *entry, uint32_t first, const uint32_t *words, uint32_t count);
bool spirv_walk_next(OperandWalk *walk);
// The form of the operand that would follow the current one, or NULL if none can. It reads no words, so a caller can
// build an instruction as it walks: peek, append the operand, raise `count`, step.
const OperandForm *spirv_walk_peek(OperandWalk *walk);

#endif
