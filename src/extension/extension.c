// Walks the module once for all the families, and only into functions whose traits show that they may hold work.
#include "extension/extension.h"

#include "extension/parts.h"
#include "ir/intrinsic.h"

bool declares_capability(const Module *m, SpvCapability capability) {
  for (uint32_t i = 0; i < m->roots.count; i++)
    if (is_spirv(m->roots.items[i], SpvOpCapability) && operand(m->roots.items[i], 0)->bits == capability) return true;
  return false;
}

uint32_t decoration_word(const Decoration *d, uint32_t index) {
  const Value *v = index < d->count ? d->operands[index] : NULL;
  return v && (v->op == OP_LITERAL || (v->op == OP_CONST_INT && v->type->bits <= 64)) ? (uint32_t)v->bits : 0;
}

const Decoration **decorations_in_order(Module *m, const Decoration *list, uint32_t *count) {
  *count = 0;
  for (const Decoration *d = list; d; d = d->next) ++*count;
  const Decoration **array = ARENA_ARRAY(m->scratch, const Decoration *, *count);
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
  extra->decorations = decoration_new(m, others, kind, NO_MEMBER, values, count);
}

void set_mode(Module *m, EntryPoint *entry, uint32_t mode, Value *const *values, uint32_t count) {
  const Decoration *others = without(m, entry->modes, mode, count && mode_repeats(mode) ? values[0] : NULL);
  entry->modes = decoration_new(m, others, mode, NO_MEMBER, values, count);
}

const Decoration *take_decoration(Module *m, Value *v, uint32_t kind) {
  const Decoration *found = decoration_find(value_decorations(v), kind, NO_MEMBER);
  if (found) extra_of(v)->decorations = without(m, extra_of(v)->decorations, kind, NULL);
  return found;
}

const Decoration *take_mode(Module *m, Function *fn, uint32_t mode) {
  const Decoration *found = fn->entry_point ? decoration_find(fn->entry_point->modes, mode, NO_MEMBER) : NULL;
  if (found) fn->entry_point->modes = without(m, fn->entry_point->modes, mode, NULL);
  return found;
}

Md *md_of_words(Module *m, const uint32_t *words, uint32_t count) {
  Md *tuple = md_new(m, MD_TUPLE, count);
  for (uint32_t i = 0; i < count; i++) tuple->fields[i].node = md_new_value(m, const_i32(m, words[i]));
  return tuple;
}

AttrList *own_attributes(Module *m, Function *fn) {
  AttrList *attrs = attrs_copy(m, fn->attrs, fn->type->member_count);
  fn->attrs = attrs;
  return attrs;
}

static bool has_attachments(const Value *v) { return value_attachments(v); }

static bool is_annotation(const Function *fn) {
  return fn->intrinsic == INTRINSIC_ANNOTATION || fn->intrinsic == INTRINSIC_PTR_ANNOTATION ||
         fn->intrinsic == INTRINSIC_VAR_ANNOTATION;
}

static bool is_accurate_builtin(const Function *fn) {
  return fn->intrinsic == INTRINSIC_UNKNOWN && str_starts_with(function_name(fn), "llvm.fpbuiltin.");
}

static void lower_body(Module *m, Function *fn) {
  FOR_BLOCKS (block, fn) {
    FOR_INSTS (inst, block) {
      if (has_attachments(inst)) {
        lower_stated_decorations(m, inst);
        lower_cache_controls(m, inst);
        lower_accuracy_hint(m, inst);
        lower_conversion_decorations(m, inst);
      }
      const Function *callee = called_function(inst);
      if (callee && is_annotation(callee))
        lower_annotation(m, inst);
      else if (callee && is_accurate_builtin(callee))
        lower_accurate_builtin(m, inst);
    }
  }
}

static void lower_symbol(Module *m, Value *symbol) {
  lower_string_attributes(m, symbol);
  if (!has_attachments(symbol)) return;
  lower_symbol_metadata(m, symbol);
  lower_stated_decorations(m, symbol);
  if (symbol->op == OP_FUNCTION) lower_parameter_decorations(m, as_function(symbol));
}

void lower_extensions(Module *m) {
  uint32_t traits = TRAIT_METADATA;
  FOR_GLOBALS (g, m) lower_symbol(m, &g->value);
  FOR_FUNCTIONS (fn, m) {
    lower_symbol(m, &fn->value);
    if (is_annotation(fn) || is_accurate_builtin(fn)) traits |= TRAIT_INTRINSIC;
  }
  FOR_DEFINITIONS (fn, m) {
    if (fn->traits & traits) lower_body(m, fn);
  }
  lower_global_annotations(m);
  lower_stated_modes(m);
  lower_module_metadata(m);
}

void select_extension_instructions(Module *m) {
  lower_small_floats(m);
  lower_indirect_calls(m);
  if (may_use(m->target, CAPABILITY(MemoryAccessAliasingINTEL))) lower_alias_scopes(m);
  if (m->options->preserve_auxiliary_data) lower_auxiliary_data(m);
}

// The reader has cast each pointer operand to the type that SPIR-V gave it.
static Value *plain_operand(Value *inst, uint32_t index) {
  Value *v = operand(inst, index);
  return v->op == OP_BITCAST && v->type->kind == TYPE_POINTER && v->type->element ? operand(v, 0) : v;
}

// The instructions that are one of LLVM's intrinsics.
static void raise_intrinsic(Module *m, Value *inst) {
  Builder b = builder_before(m, inst);
  Value *call = NULL;
  if (inst->spirv.opcode == SpvOpArithmeticFenceEXT) {
    call = build_intrinsic(&b, INTRINSIC_ARITHMETIC_FENCE, inst->type, operands(inst), 1);
  } else if (inst->spirv.opcode == SpvOpMaskedGatherINTEL) {
    Value *alignment = const_i32(m, (uint32_t)operand(inst, 1)->bits);
    Value *fill = operand(inst, 3);
    if (fill->type != inst->type) fill = build_splat(&b, inst->type, fill);
    call = build_intrinsic(&b, INTRINSIC_MASKED_GATHER, inst->type,
                           VALUES(plain_operand(inst, 0), alignment, operand(inst, 2), fill));
  } else if (inst->spirv.opcode == SpvOpMaskedScatterINTEL) {
    Value *alignment = const_i32(m, (uint32_t)operand(inst, 2)->bits);
    call = build_intrinsic(&b, INTRINSIC_MASKED_SCATTER, m->void_type,
                           VALUES(operand(inst, 0), plain_operand(inst, 1), alignment, operand(inst, 3)));
  } else {
    return;
  }
  value_set_name(m, call, value_name(inst));
  value_replace(inst, call);
}

void raise_extensions(Module *m) {
  Map alias_nodes = {0};
  // Without its own extension, an i4 is an integer like any other.
  uint32_t small_float_traits = declares_capability(m, SpvCapabilityInt4TypeINTEL) ? TRAIT_ODD_INT | TRAIT_HANDLE : 0;
  for (uint32_t i = 0; i < m->types.count; i++)
    if (type_is_target(m->types.items[i], "spirv.Float")) small_float_traits |= TRAIT_HANDLE;
  bool has_intrinsics = declares_capability(m, SpvCapabilityArithmeticFenceEXT) ||
                        declares_capability(m, SpvCapabilityMaskedGatherScatterINTEL);
  raise_auxiliary_data(m);
  FOR_GLOBALS (g, m) {
    raise_symbol_metadata(m, &g->value);
    raise_string_attributes(m, &g->value);
  }
  FOR_FUNCTIONS (fn, m) {
    raise_symbol_metadata(m, &fn->value);
    raise_string_attributes(m, &fn->value);
    if (fn->traits & small_float_traits) raise_small_floats(m, fn);
    if (!(fn->traits & TRAIT_DECORATION) && !has_intrinsics) continue;
    FOR_BLOCKS (block, fn) {
      FOR_INSTS (inst, block) {
        if (value_decorations(inst)) raise_alias_scopes(m, &alias_nodes, inst);
        if (inst->op == OP_SPIRV && inst->spirv.opcode >= SpvOpArithmeticFenceEXT) raise_intrinsic(m, inst);
      }
    }
  }
  raise_annotations(m);
}
