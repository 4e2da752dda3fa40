// The Khronos translator's text format: the header's words, then a line an instruction, with its word count, its name
// and its operands. A few kinds of operand are named, strings are quoted, and all else is a decimal word.
#include "spirv/formats.h"

#include "base/limits.h"
#include "spirv/listing.h"

#include <assert.h>

enum { BOUND_WORD = 3 };

typedef struct TextReader {
  Listing listing;
  Str input, rest;
  Position token; // where the last one starts
  WordVec module;
} TextReader;

static bool is_blank(char c) { return c == ' ' || c == '\t'; }
static bool ends_line(char c) { return c == '\n' || c == '\r'; }

// Skips blanks and any comment, up to the end of the line. Returns whether the line has another token.
static bool skip_blanks(Str *rest) {
  while (rest->size && is_blank(*rest->data)) *rest = str_drop(*rest, 1);
  if (str_starts_with(*rest, ";"))
    while (rest->size && !ends_line(*rest->data)) *rest = str_drop(*rest, 1);
  return rest->size && !ends_line(*rest->data);
}

// Says whether the text has more.
static bool skip_empty_lines(Str *rest) {
  while (!skip_blanks(rest) && rest->size) *rest = str_drop(*rest, 1);
  return rest->size != 0;
}

bool is_spirv_text(Str input) {
  uint64_t magic = 0;
  return skip_empty_lines(&input) && str_eat_number(&input, &magic) && magic == SpvMagicNumber;
}

static void start_token(TextReader *r) {
  r->token = r->listing.ctx->input_start + (Position)(r->input.size - r->rest.size + 1);
}

static Str read_token(TextReader *r) {
  skip_blanks(&r->rest);
  start_token(r);
  size_t size = 0;
  while (size < r->rest.size && !char_is_one_of(r->rest.data[size], " \t\r\n;")) size++;
  Str token = str_take(r->rest, size);
  r->rest = str_drop(r->rest, size);
  return token;
}

static uint32_t word_in(TextReader *r, Str token) {
  Str digits = token;
  uint64_t number = 0;
  bool is_negative = str_eat(&digits, "-");
  if (!str_eat_number(&digits, &number) || digits.size || number > UINT32_MAX)
    fail_at(r->listing.ctx, r->token, "expected a 32-bit number, not '%.*s'", STR_ARG(str_take(token, 80)));
  return (uint32_t)(is_negative ? 0 - number : number);
}

static void add_word(TextReader *r, uint32_t word) { VEC_PUSH(&r->listing.ctx->arena, &r->module, word); }

// Only a quote is ever escaped.
static void read_string(TextReader *r) {
  start_token(r);
  r->rest = str_drop(r->rest, 1);
  for (uint32_t size = 0;; size++) {
    if (size % 4 == 0) add_word(r, 0);
    if (!r->rest.size) fail_at(r->listing.ctx, r->token, "the string has no end");
    if (str_eat(&r->rest, "\"")) return;
    if (str_starts_with(r->rest, "\\\"")) r->rest = str_drop(r->rest, 1);
    VEC_LAST(&r->module) |= (uint32_t)(unsigned char)*r->rest.data << size % 4 * 8;
    r->rest = str_drop(r->rest, 1);
  }
}

static uint32_t *close_instruction(TextReader *r, uint32_t start) {
  uint32_t *inst = &r->module.items[start];
  uint32_t count = r->module.count - start;
  if (count > LIMIT_INSTRUCTION_WORDS)
    fail_at(r->listing.ctx, r->token, "an instruction has at most %d words", LIMIT_INSTRUCTION_WORDS);
  inst[0] = count << SpvWordCountShift | spirv_opcode(inst);
  return inst;
}

static uint32_t value_named(TextReader *r, uint32_t start, Str name) {
  // Append a placeholder word, so that the walk can step onto it and give the operand's kind.
  add_word(r, 0);
  OperandWalk walk = listing_walk(&r->listing, close_instruction(r, start));
  while (spirv_walk_next(&walk) && walk.at + 1 < walk.count) continue;
  r->module.count--;
  const GrammarEntry *entry = NULL;
  if (walk.at + 1 == walk.count && walk.size == 1) {
    bool is_extended = walk.kind == SpvKindLiteralExtInstInteger && walk.set != SpvSetCount;
    Str short_name = name;
    str_eat(&short_name, "NonSemanticAuxData");
    entry = is_extended ? spirv_extended_named(walk.set, short_name) : spirv_enumerant_named(walk.kind, name);
  }
  if (!entry) fail_at(r->listing.ctx, r->token, "unknown operand '%.*s'", STR_ARG(str_take(name, 80)));
  return entry->value;
}

// An instruction ends with its line, whatever its word count says. Files that were edited by hand have wrong counts and
// bounds, and the translator accepts them.
static void read_instruction(TextReader *r) {
  Context *ctx = r->listing.ctx;
  bool is_empty = word_in(r, read_token(r)) == 0;
  Str name = read_token(r);
  Position position = r->token;
  uint32_t opcode = 0;
  uint32_t start = r->module.count;
  if (!spirv_op_named(name, &opcode)) fail_at(ctx, position, "unknown instruction '%.*s'", STR_ARG(str_take(name, 80)));
  if (is_empty && !skip_blanks(&r->rest)) return; // the translator writes one for a stray word of zero
  add_word(r, opcode);
  while (skip_blanks(&r->rest)) {
    if (*r->rest.data == '"') {
      read_string(r);
      continue;
    }
    Str token = read_token(r);
    bool is_number = *token.data == '-' || (*token.data >= '0' && *token.data <= '9');
    add_word(r, is_number ? word_in(r, token) : value_named(r, start, token));
  }
  const uint32_t *inst = close_instruction(r, start);
  const char *fault = spirv_instruction_fault(inst);
  if (fault) fail_at(ctx, position, "%s %s", spirv_op_name(opcode), fault);
  listing_note(&r->listing, inst);
  uint32_t id = spirv_result(inst);
  if (id >= r->module.items[BOUND_WORD]) r->module.items[BOUND_WORD] = id + 1;
}

WordVec read_spirv_text(Context *ctx, Str input) {
  assert(is_spirv_text(input));
  TextReader r = {.listing = {.ctx = ctx}, .input = input, .rest = input};
  for (int i = 0; i < SPIRV_HEADER_WORDS; i++) {
    skip_empty_lines(&r.rest);
    add_word(&r, word_in(&r, read_token(&r)));
  }
  check_spirv_version(ctx, r.module.items[1]);
  while (skip_empty_lines(&r.rest)) read_instruction(&r);
  return r.module;
}

static void write_words(Buffer *out, const uint32_t *words, uint32_t count) {
  for (uint32_t i = 0; i < count; i++) {
    buffer_unsigned(out, words[i]);
    buffer_char(out, ' ');
  }
}

// The translator knows Altera's extensions by the names that they had at Intel.
static void write_name(Buffer *out, const GrammarEntry *entry, const char *dropped_prefix) {
  Str name = str_of(spirv_entry_name(entry));
  str_eat(&name, dropped_prefix);
  const char *suffix = str_eat_suffix(&name, "ALTERA") ? "INTEL " : " ";
  buffer_str(out, name);
  buffer_text(out, suffix);
}

static const GrammarEntry *named_operand(const OperandWalk *walk) {
  uint32_t value = walk->words[walk->at];
  switch (walk->kind) {
  case SpvKindLiteralExtInstInteger: return walk->set == SpvSetCount ? NULL : spirv_extended(walk->set, value);
  case SpvKindCapability:
  case SpvKindDecoration:
  case SpvKindLinkageType:
  case SpvKindHostAccessQualifier:
  case SpvKindInitializationModeQualifier:
  case SpvKindNamedMaximumNumberOfRegisters: return spirv_enumerant(walk->kind, value);
  default: return NULL;
  }
}

static void write_operand(Context *ctx, const OperandWalk *walk, Buffer *out) {
  const GrammarEntry *named = named_operand(walk);
  Str text =
      walk->kind == SpvKindLiteralString ? spirv_string(&ctx->scratch, &walk->words[walk->at], walk->size) : STR("");
  if (named) {
    if (walk->set == SpvSetAuxData) buffer_text(out, "NonSemanticAuxData");
    write_name(out, named, "");
  } else if (walk->kind == SpvKindLiteralString && !str_ends_with(text, "\\")) { // that would escape the last quote
    buffer_char(out, '"');
    for (size_t i = 0; i < text.size; i++) {
      if (text.data[i] == '"') buffer_char(out, '\\');
      buffer_char(out, text.data[i]);
    }
    buffer_text(out, "\" ");
  } else {
    write_words(out, &walk->words[walk->at], walk->size);
  }
}

void write_spirv_text(Context *ctx, WordVec module, Buffer *out) {
  Listing listing = {.ctx = ctx};
  write_words(out, module.items, SPIRV_HEADER_WORDS);
  buffer_char(out, '\n');
  for (uint32_t at = SPIRV_HEADER_WORDS; at < module.count; at += spirv_word_count(&module.items[at])) {
    const uint32_t *inst = &module.items[at];
    const GrammarEntry *entry = spirv_op_entry(spirv_opcode(inst));
    assert(entry); // the readers and the final check refuse other opcodes
    if (entry->value == SpvOpFunction || entry->value == SpvOpLabel || entry->value == SpvOpFunctionEnd)
      buffer_char(out, '\n');
    buffer_format(out, "%u ", spirv_word_count(inst));
    write_name(out, entry, "Op");
    OperandWalk walk = listing_walk(&listing, inst);
    while (spirv_walk_next(&walk)) write_operand(ctx, &walk, out);
    write_words(out, inst + walk.at, walk.count - walk.at);
    buffer_char(out, '\n');
    listing_note(&listing, inst);
  }
}
