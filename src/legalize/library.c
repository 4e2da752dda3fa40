#include "legalize/library.h"

#include "base/buffer.h"
#include "link/link.h"
#include "spirv/target.h"

#define PREFIX "__llspv_"

// CMake makes these lists from src/gen/library.
static const unsigned char support_part[] = {
#include "gen/library/support.inc"
};
static const unsigned char float_part[] = {
#include "gen/library/float.inc"
};
static const unsigned char double_part[] = {
#include "gen/library/double.inc"
};
static const unsigned char soft_part[] = {
#include "gen/library/soft.inc"
};

#define BYTES(part) ((Str){(const char *)(part), sizeof(part)})

static Str part_that_defines(Str name) {
  if (str_starts_with(name, PREFIX "support_")) return BYTES(support_part);
  if (str_starts_with(name, PREFIX "soft_")) return BYTES(soft_part);
  return str_ends_with(name, "_f64") ? BYTES(double_part) : BYTES(float_part);
}

static bool has_prefix(const Function *fn) { return str_starts_with(function_name(fn), PREFIX); }

bool is_library_function(const Function *fn) {
  return has_prefix(fn) && !str_starts_with(function_name(fn), PREFIX "support_");
}

// No name in the library has a dot.
void rename_library_copies(Module *m) {
  FOR_DEFINITIONS (fn, m) {
    Str name = function_name(fn);
    if (has_prefix(fn) && linkage_is_local(fn->symbol.linkage) && !memchr(name.data, '.', name.size))
      symbol_set_name(m, &fn->value, str_format(m->arena, "%.*s.copy", STR_ARG(name)));
  }
}

Value *build_library_call(Builder *b, const char *name, Type *result, Value *const *arguments, uint32_t count) {
  Module *m = b->m;
  Type **parameters = ARENA_ARRAY(m->scratch, Type *, count);
  for (uint32_t i = 0; i < count; i++) parameters[i] = value_current(arguments[i])->type;
  Type *type = type_function(m, result, parameters, count, false);
  Str symbol = str_format(m->scratch, PREFIX "%s", name);
  Value *known = module_find_symbol(m, symbol);
  if (known && (known->op != OP_FUNCTION || as_function(known)->type != type))
    fail_on(m, known, "the name belongs to the built-in library, where it has another type");
  Function *fn = known ? as_function(known) : function_new(m, arena_copy_str(m->arena, symbol), type);
  // The call waits for no other invocation, and the flags have had their say in choosing it.
  Builder plain = *b;
  plain.token = NULL;
  plain.fast_math = 0;
  return build_call(&plain, fn, arguments, count);
}

ValueVec link_library(Module *m) {
  ValueVec added = {0};
  uint32_t count_before = m->functions.count;
  FOR_FUNCTIONS (fn, m)
    if (function_is_declaration(fn) && has_prefix(fn)) VEC_PUSH(m->scratch, &added, &fn->value);
  if (!added.count) return added;
  // This goes on to what one part wants of another.
  FOR_FUNCTIONS (fn, m) {
    if (!function_is_declaration(fn) || !has_prefix(fn)) continue;
    link_definitions(m, part_that_defines(function_name(fn)));
    if (function_is_declaration(fn)) fail_on(m, &fn->value, "the built-in library has no such function");
  }
  for (uint32_t i = count_before; i < m->functions.count; i++) {
    Function *fn = m->functions.items[i];
    if (fn->value.op != OP_FUNCTION || function_is_declaration(fn)) continue;
    if (!has_prefix(fn))
      symbol_set_name(m, &fn->value, str_format(m->arena, PREFIX "local.%.*s", STR_ARG(function_name(fn))));
    VEC_PUSH(m->scratch, &added, &fn->value);
  }
  return added;
}
