// Runs each family of extensions, in either direction. They share one walk over the module, which enters only the
// functions whose traits show that they may hold work.
//
//   @g = global i32 0, !spirv.Decorations !{!{i32 21}}  ->  @g = global i32 0 decorated(Volatile)
#include "extension/extension.h"

#include "extension/parts.h"
#include "ir/intrinsic.h"

bool declares_capability(const Module *m, SpvCapability capability) {
  for (uint32_t i = 0; i < m->roots.count; i++)
    if (is_spirv(m->roots.items[i], SpvOpCapability) && operand(m->roots.items[i], 0)->bits == capability) return true;
  return false;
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

static bool is_annotation(const Function *fn) {
  return fn->intrinsic == INTRINSIC_ANNOTATION || fn->intrinsic == INTRINSIC_PTR_ANNOTATION ||
         fn->intrinsic == INTRINSIC_VAR_ANNOTATION;
}

static bool is_accurate_builtin(const Function *fn) {
  return fn->intrinsic == INTRINSIC_UNKNOWN && str_starts_with(function_name(fn), "llvm.fpbuiltin.");
}

static void lower_body(Module *m, Function *fn) {
  FOR_BODY (inst, fn) {
    if (value_attachments(inst)) {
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

static void lower_symbol(Module *m, Value *symbol) {
  lower_string_attributes(m, symbol);
  if (!value_attachments(symbol)) return;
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
  FOR_DEFINITIONS (fn, m)
    if (fn->traits & traits) lower_body(m, fn);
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

// An operand without the cast that the reader adds to state its pointee.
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
    if (m->types.items[i]->handle == HANDLE_ENCODED_FLOAT) small_float_traits |= TRAIT_HANDLE;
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
    FOR_BODY (inst, fn) {
      if (value_decorations(inst)) raise_alias_scopes(m, &alias_nodes, inst);
      if (inst->op == OP_SPIRV && inst->spirv.opcode >= SpvOpArithmeticFenceEXT) raise_intrinsic(m, inst);
    }
  }
  raise_annotations(m);
}
