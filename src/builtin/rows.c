#include "builtin/rows.h"

#include "ir/intrinsic.h"

#define ROW(name, family, float_op, signed_op, unsigned_op, detail, ...) \
  {name, FAMILY_##family, {float_op, signed_op, unsigned_op}, detail, {{__VA_ARGS__}}},
static const Row c_rows[] = {
#include "builtin/opencl_c.def"
};

static const Row intrinsic_rows[] = {
#include "builtin/llvm_spv.def"
};
#undef ROW

// A search runs through these small arrays, and touches few rows.
#define ROW(name, ...) sizeof(name) - 1,
static const uint8_t c_name_sizes[] = {
#include "builtin/opencl_c.def"
};

static const uint8_t intrinsic_name_sizes[] = {
#include "builtin/llvm_spv.def"
};
#undef ROW

static const Row *search(const Row *rows, const uint8_t *sizes, size_t count, Str name) {
  if (!name.size || name.size >= sizeof rows[0].name) return NULL;
  for (const uint8_t *at = sizes; (at = memchr(at, (int)name.size, count - (size_t)(at - sizes))) != NULL; at++) {
    const Row *row = &rows[at - sizes];
    if (row->name[name.size - 1] == name.data[name.size - 1] && memcmp(row->name, name.data, name.size) == 0)
      return row;
  }
  return NULL;
}

static bool names_intrinsic(Str name) { return str_starts_with(name, "llvm.spv.") || str_starts_with(name, "__hlsl_"); }
bool row_is_intrinsic(const Row *row) { return names_intrinsic(str_of(row->name)); }

const Row *row_named(Str name) {
  return names_intrinsic(name) ? search(intrinsic_rows, intrinsic_name_sizes, COUNT_OF(intrinsic_rows), name)
                               : search(c_rows, c_name_sizes, COUNT_OF(c_rows), name);
}

const Row *row_of_symbol(Str name) {
  for (;;) {
    const Row *row = row_named(name);
    while (!row && name.size && name.data[name.size - 1] != '.') name.size--;
    if (row || !name.size) return row;
    name.size--;
  }
}

const Row *called_intrinsic_row(const Value *inst) {
  if (intrinsic_of(inst) != INTRINSIC_UNKNOWN) return NULL;
  Function *callee = called_function(inst);
  if (!callee->row) callee->row = row_of_symbol(function_name(callee));
  return callee->row;
}

void check_intrinsic_call(Module *m, const Value *call, const Row *row) {
  Function *callee = called_function(call);
  if (callee->checked_type == call->source_type) return;
  callee->checked_type = call->source_type;
  Value *values[MAX_RULES];
  for (uint32_t i = 0; i < call_argument_count(call) && i < MAX_RULES; i++) values[i] = operand(call, i);
  check_signature(m, call, str_of(row->name), &row->signature, call->type, values, call_argument_count(call));
}

const Row *row_with_operation(uint32_t operation, const Row *previous) {
  for (const Row *row = previous ? previous + 1 : c_rows; row < c_rows + COUNT_OF(c_rows); row++)
    for (NumberClass kind = NUMBER_FLOAT; kind < NUMBER_CLASS_COUNT; kind++)
      if (row->operations[kind] == operation) return row;
  return NULL;
}

bool is_unmangled_builtin(Str name) {
  return (str_starts_with(name, "__") && !str_starts_with(name, "__spirv_") && !str_starts_with(name, "__builtin_")) ||
         str_starts_with(name, "llvm.spv.") || str_is(name, "printf");
}

Value *implied_operand(Module *m, TypeRule rule) {
  if ((rule & IMPLIED_LITERAL) == IMPLIED_LITERAL) return const_literal(m, implied_number(rule));
  return const_int(m, (rule & IMPLIED_SIZE) == IMPLIED_SIZE ? type_address_int(m, SPACE_GLOBAL) : m->i32,
                   implied_number(rule));
}
