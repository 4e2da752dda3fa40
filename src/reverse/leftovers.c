// The last step before the IR is plain LLVM. Decorations that no pass has given a meaning become the metadata that
// the forward direction reads, so that nothing is lost on the way through:
//
//   @g = global i32 0 decorated(Restrict)  ->  @g = global i32 0, !spirv.Decorations !{!{i32 19}}
#include "reverse/passes.h"

static Md *operand_as_metadata(Module *m, Value *v) {
  if (is_spirv(v, SpvOpString)) v = operand(v, 0);
  if (v->op == OP_STRING) return md_new_string(m, *v->string);
  if (v->op == OP_LITERAL) return md_new_value(m, const_i32(m, (uint32_t)v->bits));
  if (v->op == OP_TYPE && !(v->source_type->traits & TRAIT_UNSIZED))
    return md_new_value(m, const_undef(m, v->source_type));
  return is_constant(v) && v->type->kind != TYPE_VOID && v->op != OP_SPIRV && v->op != OP_EXT_INST ? md_new_value(m, v)
                                                                                                   : NULL;
}

Md *decoration_as_metadata(Module *m, Md *first, const Decoration *decoration) {
  Md *tuple = md_new(m, MD_TUPLE, (first ? 2 : 1) + decoration->count);
  MdField *field = tuple->fields;
  if (first) field++->node = first;
  field++->node = md_new_value(m, const_i32(m, decoration->kind));
  for (uint32_t i = 0; i < decoration->count; i++)
    field++->node = operand_as_metadata(m, value_current(decoration->operands[i]));
  return tuple;
}

// Whether the reader has also said it in LLVM's own terms.
static bool is_redundant(const Decoration *d) {
  return d->kind == SpvDecorationLinkageAttributes || d->kind == SpvDecorationConstant ||
         d->kind == SpvDecorationArgumentAttributeINTEL;
}

// Removes the value's decorations, and returns a tuple of those that still say something; or NULL.
static Md *take_decorations(Module *m, Value *v) {
  if (!value_decorations(v)) return NULL;
  uint32_t count, kept = 0;
  const Decoration **list = decorations_in_order(m, extra_of(v)->decorations, &count);
  extra_of(v)->decorations = NULL;
  Md **nodes = ARENA_ARRAY(m->scratch, Md *, count);
  for (uint32_t i = 0; i < count; i++)
    if (!is_redundant(list[i])) nodes[kept++] = decoration_as_metadata(m, NULL, list[i]);
  return kept ? md_new_tuple(m, nodes, kept) : NULL;
}

static void keep_decorations(Module *m, Value *v) {
  Md *tuple = take_decorations(m, v);
  if (tuple) md_attach(m, v, STR("spirv.Decorations"), tuple);
}

static void keep_parameter_decorations(Module *m, Function *fn) {
  Md *lists = NULL;
  for (uint32_t i = 0; i < fn->type->member_count; i++) {
    Md *tuple = take_decorations(m, fn->arguments[i]);
    if (!tuple) continue;
    if (!lists) {
      Md *empty = md_new_tuple(m, NULL, 0);
      lists = md_new(m, MD_TUPLE, fn->type->member_count);
      for (uint32_t j = 0; j < lists->count; j++) lists->fields[j].node = empty;
      md_attach(m, &fn->value, STR("spirv.ParameterDecorations"), lists);
    }
    lists->fields[i].node = tuple;
  }
}

static void finish_instruction(Module *m, Value *inst) {
  if (inst->op == OP_BITCAST && inst->type->kind == TYPE_POINTER && inst->type->element)
    value_replace(inst, operand(inst, 0));
  else if (has_extra(inst))
    keep_decorations(m, inst);
}

void remove_spirv_forms(Module *m) {
  m->roots.count = 0;
  for (uint32_t i = 0; i < m->types.count; i++) m->types.items[i]->decorations = NULL;
  FOR_GLOBALS (g, m) keep_decorations(m, &g->value);
  FOR_FUNCTIONS (fn, m) {
    keep_decorations(m, &fn->value);
    keep_parameter_decorations(m, fn);
    if (!(fn->traits & TRAIT_DECORATION) && !(fn->ops & OP_BIT(OP_BITCAST))) continue;
    FOR_BODY (inst, fn) finish_instruction(m, inst);
  }
}
