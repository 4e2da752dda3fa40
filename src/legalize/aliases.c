// SPIR-V has no aliases. One that other modules can see loses its name, unless it names a function, which gets a
// wrapper.
#include "ir/builder.h"
#include "legalize/legalize.h"

typedef enum Visit { VISIT_NOT_YET, VISIT_OPEN, VISIT_DONE } Visit;

typedef struct Frame {
  Value *value;
  uint32_t next_operand;
} Frame;

// Replacing an alias that is defined through itself would make a constant its own operand.
static void refuse_cycle(Module *m, Value *alias, uint8_t *visits) {
  VEC(Frame) stack = {0};
  VEC_PUSH(m->scratch, &stack, (Frame){alias, 0});
  while (stack.count) {
    Frame *top = &VEC_LAST(&stack);
    bool is_leaf = is_symbol(top->value) && top->value->op != OP_GLOBAL_ALIAS;
    if (is_leaf || top->next_operand == top->value->count) {
      visits[VEC_POP(&stack).value->id] = VISIT_DONE;
      continue;
    }
    visits[top->value->id] = VISIT_OPEN;
    Value *next = operand(top->value, top->next_operand++);
    if (visits[next->id] == VISIT_OPEN) fail_on(m, alias, "the alias is defined in terms of itself");
    if (visits[next->id] == VISIT_NOT_YET) VEC_PUSH(m->scratch, &stack, (Frame){next, 0});
  }
}

static void export_wrapper(Module *m, Str name, const Global *alias, Function *callee) {
  Function *wrapper = function_new(m, name, callee->type);
  wrapper->linkage = alias->linkage;
  wrapper->visibility = alias->visibility;
  wrapper->convention = callee->convention;
  wrapper->attrs = callee->attrs;
  Builder b = builder_at_end(m, block_append_new(m, wrapper));
  Value *result = build_call(&b, callee, wrapper->arguments, callee->type->member_count);
  build(&b, OP_RET, m->void_type, &result, result->type->kind == TYPE_VOID ? 0 : 1);
}

void resolve_aliases(Module *m) {
  uint8_t *visits = NULL;
  FOR_GLOBALS (g, m) {
    if (g->value.op != OP_GLOBAL_ALIAS) continue;
    if (!visits) visits = ARENA_ARRAY(m->scratch, uint8_t, m->constant_count);
    refuse_cycle(m, &g->value, visits);
  }
  if (!visits) return;

  VEC(Global *) aliases = {0};
  FOR_GLOBALS (g, m) {
    if (g->value.op == OP_GLOBAL_ALIAS) VEC_PUSH(m->scratch, &aliases, g);
  }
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
    FOR_BLOCKS (block, fn)
      FOR_INSTS (inst, block) inst_note(inst);
}
