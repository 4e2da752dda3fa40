// SPIR-V's decorations on values and types, and the execution modes of entry points.
#include "ir/module.h"

const Decoration *decoration_new(Module *m, const Decoration *list, uint32_t kind, int32_t member, Value *const *values,
                                 uint32_t count) {
  Decoration *d = ARENA_NEW(m->arena, Decoration);
  *d = (Decoration){list, kind, member, count, arena_copy(m->arena, values, count * sizeof *values)};
  return d;
}

const Decoration *decoration_find(const Decoration *list, uint32_t kind, int32_t member) {
  while (list && (list->kind != kind || list->member != member)) list = list->next;
  return list;
}

bool decoration_equal(const Decoration *a, const Decoration *b) {
  return a->kind == b->kind && a->member == b->member && a->count == b->count &&
         (a->count == 0 || memcmp(a->operands, b->operands, a->count * sizeof *a->operands) == 0);
}

void value_set_decorations(Module *m, Value *v, const Decoration *list) {
  if (list || has_extra(v)) value_extra(m, v)->decorations = list;
  if (list && v->block) v->block->function->traits |= TRAIT_DECORATION;
}

void decorate(Module *m, Value *v, uint32_t kind, Value *const *values, uint32_t count) {
  Extra *extra = value_extra(m, v);
  Decoration wanted = {NULL, kind, NO_MEMBER, count, (Value **)values};
  for (const Decoration *d = extra->decorations; d; d = d->next)
    if (decoration_equal(d, &wanted)) return;
  value_set_decorations(m, v, decoration_new(m, extra->decorations, kind, NO_MEMBER, values, count));
}

void decorate_word(Module *m, Value *v, uint32_t kind, uint32_t word) {
  decorate(m, v, kind, VALUES(const_literal(m, word)));
}

uint32_t decoration_word(const Decoration *d, uint32_t index) {
  const Value *v = index < d->count ? d->operands[index] : NULL;
  return v && (v->op == OP_LITERAL || (v->op == OP_CONST_INT && v->type->bits <= 64)) ? (uint32_t)v->bits : 0;
}

const Decoration **decorations_in_order(Module *m, const Decoration *list, uint32_t *count) {
  *count = 0;
  for (const Decoration *d = list; d; d = d->next) ++*count;
  const Decoration **array = ARENA_ROOM(m->scratch, const Decoration *, *count);
  for (uint32_t i = *count; list; list = list->next) array[--i] = list;
  return array;
}

// With `first`, only those that have it as their first operand go.
static const Decoration *without(Module *m, const Decoration *list, uint32_t kind, const Value *first) {
  if (!decoration_find(list, kind, NO_MEMBER)) return list;
  uint32_t count = 0;
  const Decoration **all = decorations_in_order(m, list, &count);
  const Decoration *kept = NULL;
  for (uint32_t i = 0; i < count; i++) {
    const Decoration *d = all[i];
    if (d->kind != kind || (first && (!d->count || d->operands[0] != first)))
      kept = decoration_new(m, kept, d->kind, d->member, d->operands, d->count);
  }
  return kept;
}

// These come once for each value of their first operand: a width, a cache level, a text.
static bool decoration_repeats(uint32_t kind) {
  switch (kind) {
  case SpvDecorationFuncParamAttr:
  case SpvDecorationUserSemantic:
  case SpvDecorationCacheControlLoadINTEL:
  case SpvDecorationCacheControlStoreINTEL:
  case SpvDecorationFunctionRoundingModeINTEL:
  case SpvDecorationFunctionDenormModeINTEL:
  case SpvDecorationFunctionFloatingPointModeINTEL: return true;
  default: return !spirv_enumerant(SpvKindDecoration, kind);
  }
}

static bool mode_repeats(uint32_t mode) {
  return (mode >= SpvExecutionModeDenormPreserve && mode <= SpvExecutionModeRoundingModeRTZ) ||
         (mode >= SpvExecutionModeRoundingModeRTPINTEL && mode <= SpvExecutionModeFloatingPointModeIEEEINTEL) ||
         mode == SpvExecutionModeFPFastMathDefault;
}

void set_decoration(Module *m, Value *v, uint32_t kind, Value *const *values, uint32_t count) {
  Extra *extra = value_extra(m, v);
  const Decoration *others = without(m, extra->decorations, kind, count && decoration_repeats(kind) ? values[0] : NULL);
  value_set_decorations(m, v, decoration_new(m, others, kind, NO_MEMBER, values, count));
}

void set_mode(Module *m, EntryPoint *entry, uint32_t mode, Value *const *values, uint32_t count) {
  const Decoration *others = without(m, entry->modes, mode, count && mode_repeats(mode) ? values[0] : NULL);
  entry->modes = decoration_new(m, others, mode, NO_MEMBER, values, count);
}

const Decoration *take_decoration(Module *m, Value *v, uint32_t kind) {
  const Decoration *found = find_decoration(v, kind);
  if (found) extra_of(v)->decorations = without(m, extra_of(v)->decorations, kind, NULL);
  return found;
}

const Decoration *take_mode(Module *m, Function *fn, uint32_t mode) {
  const Decoration *found = fn->entry_point ? find_mode(fn->entry_point, mode) : NULL;
  if (found) fn->entry_point->modes = without(m, fn->entry_point->modes, mode, NULL);
  return found;
}
