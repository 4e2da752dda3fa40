#include "spirv/formats.h"

#include "spirv/grammar.h"

static uint32_t load_word(const char *bytes, bool big_endian) {
  const unsigned char *b = (const unsigned char *)bytes;
  if (big_endian) return (uint32_t)b[0] << 24 | (uint32_t)b[1] << 16 | (uint32_t)b[2] << 8 | b[3];
  return (uint32_t)b[3] << 24 | (uint32_t)b[2] << 16 | (uint32_t)b[1] << 8 | b[0];
}

bool is_spirv_binary(Str input) {
  return input.size >= sizeof(uint32_t) &&
         (load_word(input.data, false) == SpvMagicNumber || load_word(input.data, true) == SpvMagicNumber);
}

const char *spirv_instruction_fault(const uint32_t *inst) {
  const GrammarEntry *entry = spirv_op_entry(spirv_opcode(inst));
  if (!entry) return "is unknown";
  if (entry->flags & ENTRY_HAS_ONLY_WORDS && spirv_word_count(inst) > entry->operand_count) return NULL;
  // The size of a switch's literals depends on its selector's type.
  if (entry->value == SpvOpSwitch && spirv_word_count(inst) >= 3) return NULL;
  // Producers add operands and enumerants before the grammar has them, so only a lack is a fault.
  OperandWalk walk = spirv_walk(inst);
  while (spirv_walk_next(&walk)) continue;
  return walk.is_cut_short ? walk.fault : NULL;
}

WordVec read_spirv_binary(Context *ctx, Str input) {
  size_t count = input.size / sizeof(uint32_t);
  if (!is_spirv_binary(input)) fail(ctx, "the input is not a SPIR-V binary");
  if (input.size % sizeof(uint32_t)) fail(ctx, "the SPIR-V binary ends inside a word");
  if (count < SPIRV_HEADER_WORDS) fail(ctx, "the SPIR-V binary ends inside its header");
  WordVec module = {0};
  VEC_RESERVE(&ctx->arena, &module, count);
  module.count = (uint32_t)count;
  bool big_endian = load_word(input.data, true) == SpvMagicNumber;
  for (size_t i = 0; i < count; i++) module.items[i] = load_word(input.data + i * sizeof(uint32_t), big_endian);
  check_spirv_version(ctx, module.items[1]);

  for (uint32_t at = SPIRV_HEADER_WORDS; at < module.count; at += spirv_word_count(&module.items[at])) {
    const uint32_t *inst = &module.items[at];
    if (spirv_word_count(inst) == 0) fail(ctx, "the instruction at word %u has a length of 0", at);
    if (spirv_word_count(inst) > module.count - at) fail(ctx, "the instruction at word %u runs past the end", at);
    const char *fault = spirv_instruction_fault(inst);
    if (fault && !spirv_op_entry(spirv_opcode(inst))) fail(ctx, "unknown opcode %u at word %u", spirv_opcode(inst), at);
    if (fault) fail(ctx, "%s at word %u %s", spirv_op_name(spirv_opcode(inst)), at, fault);
  }
  return module;
}

void check_spirv_version(Context *ctx, uint32_t version) {
  if (version < SPIRV_VERSION(1, 0) || version > SPIRV_VERSION(1, NEWEST_SPIRV_MINOR) || version & 0xff)
    fail(ctx, "unsupported SPIR-V version %u.%u (header word 0x%08x); 1.0 to 1.%u are known", version >> 16,
         spirv_minor(version), version, (unsigned)NEWEST_SPIRV_MINOR);
}
