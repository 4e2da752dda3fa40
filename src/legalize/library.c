#include "legalize/library.h"

#include "base/buffer.h"
#include "ir/module.h"

#define PREFIX "__llspv_"

bool is_library_function(const Function *fn) { return str_starts_with(function_name(fn), PREFIX); }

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
  return build_call(b, fn, arguments, count);
}

void link_library(Module *m) { (void)m; }
