#include "base/bits.h"
#include "ir/module.h"

static const char op_spellings[OP_COUNT][16] = {
#define OP(name, spelling, groups) spelling,
#include "ir/op.def"
};

const uint32_t op_groups[OP_COUNT] = {
#define OP(name, spelling, groups) groups,
#include "ir/op.def"
};

_Static_assert(OP_ARGUMENT <= 64, "a 64-bit mask holds a set of instructions");
#define IS_IN(groups, group) (((groups) & (group)) != 0)
#define OP(name, spelling, groups)                                                                        \
  _Static_assert(IS_IN(groups, OPS_TERMINATOR) == (OP_##name <= OP_UNREACHABLE) &&                        \
                     IS_IN(groups, OPS_SELECTED) == (OP_##name >= OP_SPIRV && OP_##name < OP_ARGUMENT) && \
                     IS_IN(groups, OPS_CONSTANT | OPS_SYMBOL | OPS_GONE) == (OP_##name > OP_BLOCK) &&     \
                     IS_IN(groups, OPS_SYMBOL) == (OP_##name >= OP_GLOBAL && OP_##name <= OP_FUNCTION) && \
                     IS_IN(groups, OPS_GONE) == (OP_##name >= OP_PLACEHOLDER),                            \
                 "this row of op.def is out of order");
#include "ir/op.def"

const char *op_spelling(Op op) { return op_spellings[op]; }

static const char scope_names[][16] = {
    [SCOPE_DEFAULT] = "",          [SCOPE_SINGLE_THREAD] = "singlethread",
    [SCOPE_SUBGROUP] = "subgroup", [SCOPE_WORKGROUP] = "workgroup",
    [SCOPE_DEVICE] = "device",     [SCOPE_ALL_DEVICES] = "all_svm_devices",
};

const char *sync_scope_name(SyncScope scope) { return scope_names[scope]; }

SyncScope sync_scope_named(Str name) {
  for (size_t scope = 0; scope < COUNT_OF(scope_names); scope++)
    if (str_is(name, scope_names[scope])) return (SyncScope)scope;
  if (str_is(name, "work_item")) return SCOPE_SINGLE_THREAD;
  return str_is(name, "sub_group") ? SCOPE_SUBGROUP : SCOPE_ALL_DEVICES;
}

Value *value_follow(Value *replaced) {
  Value *end = replaced;
  while (end->op == OP_REPLACED) end = end->replacement;
  while (replaced != end) {
    Value *next = replaced->replacement;
    replaced->replacement = end;
    replaced = next;
  }
  return end;
}

Value **operands(Value *v) {
  for (uint32_t i = 0; i < v->count; i++) v->slots[i] = operand(v, i);
  return v->slots;
}

void set_operands(Module *m, Value *v, Value *const *values, uint32_t count) {
  if (count > v->count)
    v->slots = arena_copy(m->arena, values, count * sizeof *values);
  else if (count)
    memmove(v->slots, values, count * sizeof *values);
  v->count = count;
  if (v->op == OP_PHI) v->phi_capacity = 0;
}

void value_set_alignment(Value *v, uint64_t bytes) { v->align_code = bytes ? (uint8_t)(log2_floor(bytes) + 1) : 0; }

static const uint32_t has_extra_bit = (uint32_t)1 << HAS_EXTRA_SHIFT;

ExtraEntry *extra_entry(const Value *v) { return v->type->module->extras.items[v->position_or_extra - has_extra_bit]; }

Extra *value_extra(Module *m, Value *v) {
  if (has_extra(v)) return extra_of(v);
  if (m->extras.count == has_extra_bit) fail_memory(m->ctx);
  ExtraEntry *entry = ARENA_NEW(m->arena, ExtraEntry);
  entry->position = v->position_or_extra;
  VEC_PUSH(m->arena, &m->extras, entry);
  v->position_or_extra = has_extra_bit + (m->extras.count - 1);
  return &entry->extra;
}

void value_set_name(Module *m, Value *v, Str name) {
  if (name.size || has_extra(v)) value_extra(m, v)->name = name;
}

static const Function *function_of(const Value *v) {
  if (v->op == OP_FUNCTION) return as_function(v);
  if (v->op == OP_ARGUMENT) return v->argument->function;
  if (v->op == OP_BLOCK) return as_block(v)->function;
  return v->block ? v->block->function : NULL;
}

void fail_on(Module *m, const Value *subject, const char *format, ...) {
  Str message;
  FORMAT_ARGUMENTS(message, m->arena, format);
  Failure failure = {.kind = FAILURE_INPUT, .message = message.data, .subject = subject};
  if (subject) {
    failure.function = function_of(subject);
    failure.position =
        value_position(value_position(subject) || !failure.function ? subject : &failure.function->value);
  }
  fail_with(m->ctx, failure);
}
