#include "builtin/rows.h"

#include "llvm/handle_names.h"

static const Row rows[] = {
#define ROW(name, family, float_op, signed_op, unsigned_op, pattern) \
  {name, pattern, FAMILY_##family, {float_op, signed_op, unsigned_op}},
#include "builtin/builtin.def"
};

// A search runs through this small array, and touches few rows.
static const uint8_t name_sizes[] = {
#define ROW(name, family, float_op, signed_op, unsigned_op, pattern) sizeof(name) - 1,
#include "builtin/builtin.def"
};

const Row *row_named(Str name) {
  if (name.size >= sizeof rows[0].name) return NULL;
  const uint8_t *end = name_sizes + COUNT_OF(name_sizes);
  for (const uint8_t *at = name_sizes; (at = memchr(at, (int)name.size, (size_t)(end - at))) != NULL; at++) {
    const Row *row = &rows[at - name_sizes];
    if (row->name[0] == name.data[0] && memcmp(row->name, name.data, name.size) == 0) return row;
  }
  return NULL;
}

const Row *row_with_operation(uint32_t operation, const Row *previous) {
  for (const Row *row = previous ? previous + 1 : rows; row < rows + COUNT_OF(rows); row++)
    for (NumberClass kind = NUMBER_FLOAT; kind < NUMBER_CLASS_COUNT; kind++)
      if (row->operations[kind] == operation) return row;
  return NULL;
}

bool is_unmangled_builtin(Str name) {
  return (str_starts_with(name, "__") && !str_starts_with(name, "__spirv_") && !str_starts_with(name, "__builtin_")) ||
         str_starts_with(name, "llvm.spv.") || str_is(name, "printf");
}

Pattern row_pattern(const Row *row) {
  Pattern pattern = {0};
  if (row->pattern[1] != ':') return pattern;
  pattern.result.letter = row->pattern[0];
  Slot slot = {0};
  for (const char *at = row->pattern + 2; *at; at++) {
    if (*at == '*') {
      slot.is_pointer = true;
    } else if (*at == 'K') {
      slot.is_const = true;
    } else {
      slot.letter = *at;
      pattern.operands[pattern.count++] = slot;
      slot = (Slot){0};
    }
  }
  return pattern;
}

bool slot_is_implied(Slot slot) {
  char c = slot.letter;
  return c == 'W' || c == 'S' || c == 'D' || c == 'o' || (c >= '0' && c <= '9');
}

Type *letter_handle(Module *m, char letter) {
  switch (letter) {
  case 'E': return handle_from_opencl_name(m, STR("event"));
  case 'C': return handle_from_opencl_name(m, STR("clk_event"));
  case 'Q': return handle_from_opencl_name(m, STR("queue"));
  case 'r': return handle_from_opencl_name(m, STR("reserve_id"));
  case 'p': return handle_from_opencl_name(m, STR("pipe_ro"));
  case 'P': return handle_from_opencl_name(m, STR("pipe_wo"));
  case 'X': return handle_from_opencl_name(m, STR("sampler"));
  default: return NULL;
  }
}
