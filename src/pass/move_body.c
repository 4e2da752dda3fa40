#include "pass/move_body.h"

Function *move_body_out(Module *m, Function *fn) {
  Function *body = function_new(m, str_format(m->arena, "%.*s.body", STR_ARG(function_name(fn))), fn->type);
  Function old = *fn;
  fn->arguments = body->arguments;
  fn->first = fn->last = NULL;
  fn->value_count = body->value_count;
  fn->block_count = 0;
  body->linkage = LINKAGE_INTERNAL;
  body->convention = old.convention == CONVENTION_SPIR_KERNEL ? CONVENTION_SPIR_FUNC : old.convention;
  body->attrs = old.attrs;
  body->arguments = old.arguments;
  body->first = old.first;
  body->last = old.last;
  body->value_count = old.value_count;
  body->block_count = old.block_count;
  body->ops = old.ops;
  body->traits = old.traits;
  value_set_position(&body->value, value_position(&old.value));
  extra_of(&body->value)->location = value_location(&fn->value);
  value_extra(m, &fn->value)->location = NULL;
  FOR_BLOCKS (block, body) block->function = body;
  for (uint32_t i = 0; i < fn->type->member_count; i++) {
    Value *inner = body->arguments[i], *outer = fn->arguments[i];
    inner->argument->function = body;
    outer->argument->function = fn;
    outer->argument->pointee_hint = inner->argument->pointee_hint;
    value_set_name(m, outer, value_name(inner));
    if (!value_decorations(inner)) continue;
    value_extra(m, outer)->decorations = value_decorations(inner);
    extra_of(inner)->decorations = NULL;
  }
  return body;
}

Value *define_as_call(Module *m, Function *fn, Function *callee) {
  Builder b = builder_at_end(m, block_append_new(m, fn));
  Value *call = build_call(&b, callee, fn->arguments, fn->type->member_count);
  build_ret(&b, call);
  return call;
}
