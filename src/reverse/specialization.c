// Specialisation constants: listing them, and the values that the user gives them as "id:type:value".
#include "base/bits.h"
#include "base/floats.h"
#include "reverse/reader.h"
#include "reverse/reverse.h"

// A scalar specialisation constant's type, such as i1 or f32, and its SpecId.
typedef struct Specializable {
  uint32_t spec_id;
  char letter;
  uint32_t bits;
} Specializable;

typedef struct Specialization {
  uint64_t bits;
  uint32_t size; // in bytes
  bool is_given;
} Specialization;

static uint32_t size_in_bytes(uint32_t bits) { return bits / 8 + (bits % 8 != 0); }

static bool find_specializable(const SpirvReader *r, const uint32_t *inst, Specializable *found) {
  SpvOp opcode = spirv_opcode(inst);
  if (opcode != SpvOpSpecConstant && opcode != SpvOpSpecConstantTrue && opcode != SpvOpSpecConstantFalse) return false;
  const uint32_t *spec_id = reader_decoration(r, inst[2], SpvDecorationSpecId), *type = reader_definition(r, inst[1]);
  if (!spec_id) return false;
  bool is_float = spirv_opcode(type) == SpvOpTypeFloat;
  *found =
      (Specializable){*spec_id, is_float ? 'f' : 'i', is_float || spirv_opcode(type) == SpvOpTypeInt ? type[2] : 1};
  return true;
}

void write_specialization_info(Context *ctx, WordVec words, Buffer *out) {
  SpirvReader r = reader_open(module_new(ctx), words);
  Buffer lines = {.arena = &ctx->scratch};
  uint32_t count = 0;
  for (r.inst = r.words + SPIRV_HEADER_WORDS; r.inst < r.words + r.word_count; r.inst += spirv_word_count(r.inst)) {
    Specializable constant;
    if (!find_specializable(&r, r.inst, &constant)) continue;
    buffer_format(&lines, "Spec const id = %u, size in bytes = %u, type = %c%u\n", constant.spec_id,
                  size_in_bytes(constant.bits), constant.letter, constant.bits);
    count++;
  }
  buffer_format(out, "Number of scalar specialization constants in the module = %u\n", count);
  buffer_str(out, buffer_finish(&lines));
}

static bool parse_hexadecimal(Str text, uint64_t *number) {
  *number = 0;
  for (size_t i = 0; i < text.size; i++) {
    if (*number >> 60 || hex_digit_value(text.data[i]) < 0) return false;
    *number = *number << 4 | (uint64_t)hex_digit_value(text.data[i]);
  }
  return text.size > 0;
}

// Bare hexadecimal digits give the bits, of a float too.
static bool parse_value(Str text, bool is_float, uint32_t width, uint64_t *bits) {
  Str digits = text;
  if ((str_eat(&digits, "0x") || str_eat(&digits, "0X")) && parse_hexadecimal(digits, bits))
    return *bits <= low_bits_mask(width);
  if (is_float) {
    uint32_t exponent_bits = width == 16 ? 5 : width == 32 ? 8 : 11;
    return float_parse(text, exponent_bits, width - 1 - exponent_bits, bits);
  }
  bool is_negative = str_eat(&text, "-");
  if (!str_eat_number(&text, bits) || text.size) return false;
  if (*bits > (is_negative ? (uint64_t)1 << (width - 1) : low_bits_mask(width))) return false;
  if (is_negative) *bits = (0 - *bits) & low_bits_mask(width);
  return true;
}

static void parse_specialization(SpirvReader *r, Str item) {
  Context *ctx = r->m->ctx;
  Str value = item, id_text = str_split(&value, ':'), type = str_split(&value, ':');
  uint64_t spec_id, width = 0;
  if (!str_eat_number(&id_text, &spec_id) || id_text.size || !value.size)
    fail_option(ctx, "the specialization \"%.*s\" does not have the form id:type:value", STR_ARG(item));
  bool is_float = str_eat(&type, "f");
  bool is_known = (is_float || str_eat(&type, "i")) && str_eat_number(&type, &width) && !type.size &&
                  (width == 16 || width == 32 || width == 64 || (!is_float && (width == 1 || width == 8)));
  if (!is_known)
    fail_option(ctx, "the specialization \"%.*s\" needs one of the types i1, i8, i16, i32, i64, f16, f32 and f64",
                STR_ARG(item));
  uint64_t bits = 0;
  if (!parse_value(value, is_float, (uint32_t)width, &bits))
    fail_option(ctx, "the specialization \"%.*s\" has a value that its type cannot hold", STR_ARG(item));
  Specialization *wanted = map_get(&r->specializations, spec_id);
  if (!wanted) fail_option(ctx, "the specialization \"%.*s\" names no constant of the module", STR_ARG(item));
  if (wanted->size != size_in_bytes((uint32_t)width))
    fail_option(ctx, "the specialization \"%.*s\" is for a constant of %u bytes", STR_ARG(item), wanted->size);
  *wanted = (Specialization){bits, wanted->size, .is_given = true};
}

void parse_specializations(SpirvReader *r) {
  Str list = r->m->options->specializations;
  if (!list.size) return;
  for (r->inst = r->words + SPIRV_HEADER_WORDS; r->inst < r->words + r->word_count;
       r->inst += spirv_word_count(r->inst)) {
    Specializable constant;
    if (!find_specializable(r, r->inst, &constant)) continue;
    Specialization *wanted = ARENA_NEW(r->m->scratch, Specialization);
    wanted->size = size_in_bytes(constant.bits);
    map_put(r->m->scratch, &r->specializations, constant.spec_id, wanted);
  }
  while (list.size) {
    Str item = str_split(&list, ' ');
    if (item.size) parse_specialization(r, item);
  }
}

bool find_specialization(const SpirvReader *r, uint32_t id, uint64_t *bits) {
  const uint32_t *spec_id = reader_decoration(r, id, SpvDecorationSpecId);
  const Specialization *given = spec_id ? map_get(&r->specializations, *spec_id) : NULL;
  if (!given || !given->is_given) return false;
  *bits = given->bits;
  return true;
}
