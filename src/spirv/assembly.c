// Writes assembly. llc's form differs from the one that spirv-as reads in its layout, its comments and its floats.
#include "spirv/formats.h"

#include "base/bits.h"
#include "base/floats.h"
#include "spirv/listing.h"

enum { LLC_TAB_WIDTH = 8, LLC_COMMENT_COLUMN = 40, RESULT_COLUMNS = 9 };

typedef struct Disassembler {
  Listing listing;
  Buffer *out;
  bool as_llc;
  Map names; // from an id to its OpName
} Disassembler;

// Writes an operand as "!" and a number, which spirv-as accepts for any word.
static void print_raw(Disassembler *p, const uint32_t *words, uint32_t count) {
  for (uint32_t i = 0; i < count; i++) buffer_format(p->out, "%s%s%u", i ? " " : "", p->as_llc ? "" : "!", words[i]);
}

static void print_float(Disassembler *p, uint64_t bits, uint32_t width) {
  uint32_t exponent_bits = width == 16 ? 5 : width == 32 ? 8 : 11;
  uint32_t fraction_bits = width - 1 - exponent_bits;
  if (~bits >> fraction_bits & low_bits_mask(exponent_bits)) {
    uint32_t digits = width == 32 && !p->as_llc ? 9 : 17;
    float_print_general(p->out, float_bits_to_double(bits, exponent_bits, fraction_bits), digits);
    return;
  }
  // spirv-as spells an infinity or a NaN as a hexadecimal float whose exponent is one above the largest finite one.
  uint64_t fraction = bits << (64 - fraction_bits);
  buffer_format(p->out, "%s0x1%s", bits >> (width - 1) & 1 ? "-" : "", fraction ? "." : "");
  for (; fraction; fraction <<= 4) buffer_char(p->out, "0123456789abcdef"[fraction >> 60]);
  buffer_format(p->out, "p+%u", 1U << (exponent_bits - 1));
}

static void print_number(Disassembler *p, const NumberType *type, const uint32_t *words, uint32_t size) {
  uint64_t bits = size > 1 ? (uint64_t)words[1] << 32 | words[0] : words[0];
  bool is_ieee =
      type && !type->is_encoded && (type->bits == 32 || type->bits == 64 || (type->bits == 16 && !p->as_llc));
  if (!type || type->bits > 64 || size != (type->bits + 31) / 32 || (type->is_float && !is_ieee))
    print_raw(p, words, size);
  else if (type->is_float)
    print_float(p, bits, type->bits);
  else if (type->is_signed)
    buffer_signed(p->out, sign_extend(bits, type->bits));
  else
    buffer_unsigned(p->out, bits);
}

static void print_string(Disassembler *p, const uint32_t *words, uint32_t size) {
  Str text = spirv_string(&p->listing.ctx->scratch, words, size);
  buffer_char(p->out, '"');
  for (size_t i = 0; i < text.size; i++) {
    if (text.data[i] == '"' || text.data[i] == '\\') buffer_char(p->out, '\\');
    buffer_char(p->out, text.data[i]);
  }
  buffer_char(p->out, '"');
}

static void print_mask(Disassembler *p, SpvKind kind, uint32_t mask) {
  bool is_known = mask || spirv_enumerant(kind, 0);
  for (uint32_t rest = mask; rest; rest &= rest - 1) is_known &= spirv_enumerant(kind, rest & (0 - rest)) != NULL;
  if (!is_known) {
    print_raw(p, &mask, 1);
    return;
  }
  do {
    buffer_text(p->out, spirv_enumerant_name(kind, mask & (0 - mask)));
    mask &= mask - 1;
    if (mask) buffer_char(p->out, '|');
  } while (mask);
}

static void print_literal(Disassembler *p, const OperandWalk *walk) {
  const uint32_t *words = &walk->words[walk->at];
  const GrammarEntry *extended = NULL;
  switch (walk->kind) {
  case SpvKindLiteralString: print_string(p, words, walk->size); break;
  case SpvKindLiteralFloat: print_float(p, *words, 32); break;
  case SpvKindLiteralSpecConstantOpInteger: buffer_text(p->out, spirv_op_name(*words) + strlen("Op")); break;
  case SpvKindLiteralContextDependentNumber:
    print_number(p, listing_number_type(&p->listing, walk->words[1]), words, walk->size);
    break;
  case SpvKindLiteralExtInstInteger:
    // spirv-as has no names for the sets that only the translator knows.
    if (walk->set <= SpvSetShaderDebug100 || (p->as_llc && walk->set != SpvSetCount))
      extended = spirv_extended(walk->set, *words);
    if (extended)
      buffer_text(p->out, spirv_entry_name(extended));
    else
      buffer_unsigned(p->out, *words);
    break;
  default: print_number(p, &(NumberType){.bits = walk->size * 32}, words, walk->size); break;
  }
}

static void print_operand(Disassembler *p, const OperandWalk *walk) {
  uint32_t value = walk->words[walk->at];
  buffer_char(p->out, ' ');
  switch (spirv_kind_category(walk->kind)) {
  case KIND_ENUM:
    if (spirv_enumerant(walk->kind, value))
      buffer_text(p->out, spirv_enumerant_name(walk->kind, value));
    else
      print_raw(p, &value, 1);
    break;
  case KIND_MASK: print_mask(p, walk->kind, value); break;
  case KIND_LITERAL: print_literal(p, walk); break;
  default:
    buffer_char(p->out, '%');
    buffer_unsigned(p->out, value);
    break;
  }
}

static void pad_to(Buffer *out, size_t size) {
  while (out->size < size) buffer_char(out, ' ');
}

static void print_instruction(Disassembler *p, const uint32_t *inst) {
  SpvOp opcode = spirv_opcode(inst);
  uint32_t result_word = !spirv_op_has_result(opcode) ? 0 : spirv_op_has_type(opcode) ? 2 : 1;
  size_t line = p->out->size;
  if (p->as_llc) buffer_char(p->out, '\t');
  if (result_word && result_word < spirv_word_count(inst)) {
    Str result = str_format(&p->listing.ctx->scratch, "%%%u = ", inst[result_word]);
    if (!p->as_llc && result.size < RESULT_COLUMNS) pad_to(p->out, line + RESULT_COLUMNS - result.size);
    buffer_str(p->out, result);
  }
  if (!p->as_llc) pad_to(p->out, line + RESULT_COLUMNS);
  buffer_text(p->out, spirv_op_name(opcode));
  OperandWalk walk = listing_walk(&p->listing, inst);
  while (spirv_walk_next(&walk))
    if (walk.kind != SpvKindIdResult) print_operand(p, &walk);
  if (walk.at < walk.count) buffer_char(p->out, ' ');
  print_raw(p, inst + walk.at, walk.count - walk.at);
}

// `line` is where the instruction's line starts.
static void print_llc_comments(Disassembler *p, const uint32_t *inst, size_t line) {
  if (spirv_opcode(inst) == SpvOpName) {
    Str name = spirv_string(&p->listing.ctx->scratch, inst + 2, spirv_word_count(inst) - 2);
    name = str_split(&name, '\n');
    map_put(&p->listing.ctx->scratch, &p->names, inst[1], arena_copy(&p->listing.ctx->scratch, &name, sizeof name));
  } else if (spirv_opcode(inst) == SpvOpFunctionEnd) {
    buffer_format(p->out, "\n%*s; -- End function", LLC_COMMENT_COLUMN, "");
  } else if (spirv_opcode(inst) == SpvOpFunction && map_get(&p->names, inst[2])) {
    const Str *name = map_get(&p->names, inst[2]);
    pad_to(p->out, line + LLC_COMMENT_COLUMN - LLC_TAB_WIDTH);
    buffer_format(p->out, " ; -- Begin function %.*s", STR_ARG(*name));
  }
}

void write_spirv_assembly(Context *ctx, WordVec module, Buffer *out) {
  Disassembler p = {.listing = {.ctx = ctx}, .out = out, .as_llc = ctx->options.profile.writes_llc_assembly};
  if (!p.as_llc)
    buffer_format(out, "; SPIR-V\n; Version: 1.%u\n; Bound: %u\n", spirv_minor(module.items[1]), module.items[3]);
  for (uint32_t at = SPIRV_HEADER_WORDS; at < module.count; at += spirv_word_count(&module.items[at])) {
    const uint32_t *inst = &module.items[at];
    if (!p.as_llc && spirv_opcode(inst) == SpvOpFunction) buffer_char(out, '\n');
    size_t line = out->size;
    print_instruction(&p, inst);
    if (p.as_llc) print_llc_comments(&p, inst, line);
    buffer_char(out, '\n');
    listing_note(&p.listing, inst);
  }
}
