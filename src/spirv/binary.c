#include "spirv/formats.h"

#include "spirv/grammar.h"

#include <assert.h>

static uint32_t load_word(const char *bytes, bool big_endian) {
  const unsigned char *b = (const unsigned char *)bytes;
  if (big_endian) return (uint32_t)b[0] << 24 | (uint32_t)b[1] << 16 | (uint32_t)b[2] << 8 | b[3];
  return (uint32_t)b[3] << 24 | (uint32_t)b[2] << 16 | (uint32_t)b[1] << 8 | b[0];
}

bool is_spirv_binary(Str input) {
  return input.size >= sizeof(uint32_t) &&
         (load_word(input.data, false) == SpvMagicNumber || load_word(input.data, true) == SpvMagicNumber);
}

// Recognises the usual forms of common instructions as complete, which is faster than walking their operands.
static inline bool is_plainly_whole(const uint32_t *inst) {
  enum { USUAL_FUNCTION_CONTROL = 2 * SpvFunctionControlConstMask - 1 };
  uint32_t word_count = spirv_word_count(inst);
  switch (spirv_opcode(inst)) {
  case SpvOpExtInst: return word_count >= 5;
  case SpvOpConstant: return word_count >= 4;
  case SpvOpLoad: return word_count == 4 || (word_count == 6 && inst[4] == SpvMemoryAccessAlignedMask);
  case SpvOpStore: return word_count == 3 || (word_count == 5 && inst[3] == SpvMemoryAccessAlignedMask);
  case SpvOpPhi: return word_count >= 3 && word_count % 2;
  case SpvOpImageWrite: return word_count == 4;
  case SpvOpFunction: return word_count == 5 && inst[3] <= USUAL_FUNCTION_CONTROL;
  case SpvOpDecorate:
    return word_count == 4 && (inst[2] == SpvDecorationAlignment || inst[2] == SpvDecorationFuncParamAttr);
  case SpvOpExecutionMode: return word_count == 3 && inst[2] == SpvExecutionModeContractionOff;
  // A word whose last byte is zero ends a string.
  case SpvOpEntryPoint: return word_count >= 4 && inst[word_count - 1] >> 24 == 0;
  case SpvOpName: return word_count >= 3 && inst[word_count - 1] >> 24 == 0;
  case SpvOpImageSampleExplicitLod: return word_count == 7 && inst[5] == SpvImageOperandsLodMask;
  default: return false;
  }
}

// The length from which any instruction of this opcode is complete, or 0 if that depends on what its operands say.
static uint8_t sufficient_length(const GrammarEntry *entry) {
  if (!(entry->flags & ENTRY_HAS_ONLY_WORDS)) return 0;
  uint8_t length = 1;
  for (uint32_t i = 0; i < entry->operand_count; i++)
    length += spirv_entry_operands(entry)[i].quantifier == QUANTIFIER_ONE;
  return length;
}

const char *spirv_instruction_fault(const uint32_t *inst) {
  const GrammarEntry *entry = spirv_op_entry(spirv_opcode(inst));
  if (!entry) return "is unknown";
  // The size of a switch's literals depends on its selector's type.
  if (entry->value == SpvOpSwitch && spirv_word_count(inst) >= 3) return NULL;
  // Only missing operands are a fault. Extra ones are allowed, as producers use them before the grammar lists them.
  OperandWalk walk = spirv_walk(inst);
  while (spirv_walk_next(&walk)) continue;
  if (walk.is_cut_short) return walk.fault;
  // An unknown enumerant ends the walk early, so count the required operands that it did not reach.
  uint32_t needed = walk.at + walk.size;
  for (const OperandForm *form = walk.form; form != walk.forms_end; form++)
    needed += form->quantifier == QUANTIFIER_ONE;
  return needed > walk.count ? "has too few operands" : NULL;
}

static uint32_t *host_words(Context *ctx, Str input) {
  const uint32_t magic = SpvMagicNumber;
  if ((uintptr_t)input.data % sizeof magic == 0 && memcmp(input.data, &magic, sizeof magic) == 0)
    return (uint32_t *)(const void *)input.data;
  uint32_t *words = arena_alloc_uninitialized(&ctx->arena, input.size);
  bool big_endian = load_word(input.data, true) == magic;
  for (size_t i = 0; i < input.size / sizeof magic; i++)
    words[i] = load_word(input.data + i * sizeof magic, big_endian);
  return words;
}

WordVec read_spirv_header(Context *ctx, Str input) {
  size_t count = input.size / sizeof(uint32_t);
  assert(is_spirv_binary(input));
  if (input.size % sizeof(uint32_t)) fail(ctx, "the SPIR-V binary ends inside a word");
  if (count < SPIRV_HEADER_WORDS) fail(ctx, "the SPIR-V binary ends inside its header");
  WordVec module = {host_words(ctx, input), (uint32_t)count, (uint32_t)count};
  check_spirv_version(ctx, module.items[1]);
  return module;
}

// Returns the sufficient length of its opcode.
static uint8_t check_instruction(Context *ctx, WordVec module, uint32_t at) {
  const uint32_t *inst = &module.items[at];
  if (spirv_word_count(inst) == 0) fail(ctx, "the instruction at word %u has a length of 0", at);
  if (spirv_word_count(inst) > module.count - at) fail(ctx, "the instruction at word %u runs past the end", at);
  const GrammarEntry *entry = spirv_op_entry(spirv_opcode(inst));
  if (!entry) fail(ctx, "unknown opcode %u at word %u", spirv_opcode(inst), at);
  uint8_t enough = sufficient_length(entry);
  const char *fault = enough && spirv_word_count(inst) >= enough ? NULL : spirv_instruction_fault(inst);
  if (fault) fail(ctx, "%s at word %u %s", spirv_op_name(spirv_opcode(inst)), at, fault);
  return enough;
}

void check_spirv_instructions(Context *ctx, WordVec module, uint32_t first, uint32_t end) {
  enum { COMMON_OPCODES = 384 };
  uint8_t sufficient[COMMON_OPCODES] = {0}; // for the opcodes that have been seen
  for (uint32_t at = first, length; at < end; at += length) {
    const uint32_t *inst = &module.items[at];
    uint32_t opcode = spirv_opcode(inst), enough = opcode < COMMON_OPCODES ? sufficient[opcode] : 0;
    length = spirv_word_count(inst);
    if (length <= module.count - at && (enough ? length >= enough : is_plainly_whole(inst))) continue;
    enough = check_instruction(ctx, module, at);
    if (opcode < COMMON_OPCODES) sufficient[opcode] = (uint8_t)enough;
  }
}

WordVec read_spirv_binary(Context *ctx, Str input) {
  WordVec module = read_spirv_header(ctx, input);
  check_spirv_instructions(ctx, module, SPIRV_HEADER_WORDS, module.count);
  return module;
}

void check_spirv_version(Context *ctx, uint32_t version) {
  if (version < SPIRV_VERSION(1, 0) || version > SPIRV_VERSION(1, NEWEST_SPIRV_MINOR) || version & 0xff)
    fail(ctx, "unsupported SPIR-V version %u.%u (header word 0x%08x); 1.0 to 1.%u are known", version >> 16,
         spirv_minor(version), version, (unsigned)NEWEST_SPIRV_MINOR);
}
