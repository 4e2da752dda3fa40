// What a module's first instructions declare, in the words of llvm-spirv --spirv-print-report.
#include "report/report.h"
#include "spirv/grammar.h"

static Str enumerant_text(Context *ctx, SpvKind kind, uint32_t value) {
  const GrammarEntry *entry = spirv_enumerant(kind, value);
  return entry ? str_of(spirv_entry_name(entry)) : str_format(&ctx->scratch, "%u", value);
}

// The first instruction with that opcode from word `at` on, or the module's end.
static size_t find_instruction(WordVec words, size_t at, SpvOp opcode) {
  while (at < words.count && spirv_opcode(words.items + at) != opcode) at += spirv_word_count(words.items + at);
  return at;
}

static void write_list(Context *ctx, WordVec words, SpvOp opcode, const char *plural, const char *label, Buffer *out) {
  Buffer lines = {.arena = &ctx->scratch};
  uint32_t count = 0, name_at = opcode == SpvOpExtInstImport ? 2 : 1;
  for (size_t at = SPIRV_HEADER_WORDS; (at = find_instruction(words, at, opcode)) < words.count;) {
    const uint32_t *inst = words.items + at;
    at += spirv_word_count(inst);
    if (spirv_word_count(inst) <= name_at) continue;
    Str name = opcode == SpvOpCapability
                   ? enumerant_text(ctx, SpvKindCapability, inst[name_at])
                   : spirv_string(&ctx->scratch, inst + name_at, spirv_word_count(inst) - name_at);
    buffer_format(&lines, "  %s: %.*s\n", label, STR_ARG(name));
    count++;
  }
  buffer_format(out, " Number of %s: %u\n", plural, count);
  buffer_str(out, buffer_finish(&lines));
}

void write_summary(Context *ctx, WordVec words, Buffer *out) {
  buffer_format(out, "SPIR-V module report:\n Version: 1.%u\n", spirv_minor(words.items[1]));
  size_t at = find_instruction(words, SPIRV_HEADER_WORDS, SpvOpMemoryModel);
  if (at < words.count && spirv_word_count(words.items + at) > 2) {
    Str addressing = enumerant_text(ctx, SpvKindAddressingModel, words.items[at + 1]);
    Str memory = enumerant_text(ctx, SpvKindMemoryModel, words.items[at + 2]);
    buffer_format(out, " Memory model: %.*s\n Addressing model: %.*s\n", STR_ARG(memory), STR_ARG(addressing));
  }
  write_list(ctx, words, SpvOpCapability, "capabilities", "Capability", out);
  write_list(ctx, words, SpvOpExtension, "extensions", "Extension", out);
  write_list(ctx, words, SpvOpExtInstImport, "extended instruction sets", "Extended Instruction Set", out);
}
