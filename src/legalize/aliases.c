// SPIR-V has no aliases. One that other modules can see loses its name, unless it names a function, which gets a
// wrapper.
//
//   @other = alias i32, ptr @table
//   load i32, ptr @other  ->  load i32, ptr @table
#include "base/bits.h"
#include "base/limits.h"
#include "ir/builder.h"
#include "legalize/legalize.h"
#include "pass/move_body.h"

// How deep a constant nests once aliases are replaced, from 1. `depths` is by id, and 0 until known. An alias that is
// defined through itself nests without end.
static uint32_t nesting_depth(Module *m, const Value *alias, const Value *v, uint16_t *depths, uint32_t above) {
  if (is_symbol(v) && v->op != OP_GLOBAL_ALIAS) return 1;
  if (above + depths[v->id] > LIMIT_NESTING)
    fail_on(m, alias, "the alias is defined in terms of itself, or nests past the limit of %d", LIMIT_NESTING);
  if (depths[v->id]) return depths[v->id];
  uint64_t deepest = 0;
  for (uint32_t i = 0; i < v->count; i++)
    deepest = max_u64(deepest, nesting_depth(m, alias, operand(v, i), depths, above + 1));
  return depths[v->id] = (uint16_t)(deepest + 1);
}

static void export_wrapper(Module *m, Str name, const Global *alias, Function *callee) {
  Function *wrapper = function_new(m, name, callee->type);
  wrapper->linkage = alias->linkage;
  wrapper->visibility = alias->visibility;
  wrapper->convention = callee->convention;
  wrapper->attrs = callee->attrs;
  define_as_call(m, wrapper, callee);
}

void resolve_aliases(Module *m) {
  VEC(Global *) aliases = {0};
  FOR_GLOBALS (g, m) {
    if (g->value.op == OP_GLOBAL_ALIAS) VEC_PUSH(m->scratch, &aliases, g);
  }
  if (!aliases.count) return;
  uint16_t *depths = ARENA_ARRAY(m->scratch, uint16_t, m->constant_count);
  for (uint32_t i = 0; i < aliases.count; i++)
    nesting_depth(m, &aliases.items[i]->value, &aliases.items[i]->value, depths, 0);

  Str *names = ARENA_ARRAY(m->scratch, Str, aliases.count);
  for (uint32_t i = 0; i < aliases.count; i++) {
    Value *alias = &aliases.items[i]->value;
    names[i] = value_name(alias);
    value_replace(alias, operand(alias, 0));
  }
  for (uint32_t i = 0; i < aliases.count; i++) {
    Value *aliasee = value_current(&aliases.items[i]->value);
    if (aliasee->op == OP_FUNCTION && !linkage_is_local(aliases.items[i]->linkage) &&
        !(as_function(aliasee)->type->flags & TYPE_VARIADIC) && !as_function(aliasee)->intrinsic)
      export_wrapper(m, names[i], aliases.items[i], as_function(aliasee));
  }
  // An operand that was a symbol may be an expression now, and a call may have become direct.
  FOR_DEFINITIONS (fn, m)
    FOR_BODY (inst, fn) inst_note(inst);
}
