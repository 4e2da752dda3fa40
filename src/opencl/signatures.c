// The pointees of parameters. Those of a function that is linked must follow from its declaration alone, or the
// importing and the exporting module would disagree.
#include "builtin/builtin.h"
#include "legalize/legality.h"
#include "opencl/opencl.h"
#include "opencl/pointees.h"

// A tuple with an example of each parameter's pointee, or null, and last the result's.
#define HINTS_KIND "llspv.pointees"

static Type *hint_of(const Function *fn, uint32_t index) {
  Type *hint = index < fn->type->member_count ? fn->arguments[index]->argument->pointee_hint : fn->result_pointee_hint;
  const Value *example = hint ? NULL : md_value(md_item(md_attached(&fn->value, HINTS_KIND), index));
  return example ? example->type : hint;
}

static bool can_have_example(const Type *type) {
  return type->kind != TYPE_VOID && type->kind != TYPE_FUNCTION && type->kind < TYPE_LABEL;
}

void keep_pointee_hints(Module *m) {
  FOR_FUNCTIONS (fn, m) {
    uint32_t count = fn->type->member_count + 1;
    Md *examples = NULL;
    for (uint32_t i = 0; i < count && !fn->intrinsic && !md_attached(&fn->value, HINTS_KIND); i++) {
      Type *hint = hint_of(fn, i);
      if (!hint || !can_have_example(hint)) continue;
      if (!examples) examples = md_new(m, MD_TUPLE, count);
      examples->fields[i].node = md_new_value(m, const_poison(m, type_plain(m, hint)));
    }
    if (examples) md_attach(m, &fn->value, STR(HINTS_KIND), examples);
  }
}

// The hint, or NULL if its type is not legal for the target: legalize_types does not see hints.
static Type *usable(Module *m, Type *hint) {
  enum {
    NEEDS_LOWERING =
        TRAIT_BOOL | TRAIT_ODD_INT | TRAIT_ODD_VECTOR | TRAIT_POINTER_VECTOR | TRAIT_BFLOAT | TRAIT_INEXPRESSIBLE
  };
  if (!hint || !m->target) return hint;
  bool is_incomplete = (hint->traits & TRAIT_UNSIZED) && !(hint->flags & TYPE_OPAQUE);
  return (hint->traits & (NEEDS_LOWERING | emulated_float_traits(m))) || is_incomplete ? NULL : type_plain(m, hint);
}

static Type *declared_pointee(Module *m, const Function *fn, uint32_t index) {
  const AttrSet *attrs = attrs_of_parameter(fn->attrs, index);
  // Intel's runtime takes an argument by value only as a struct.
  if (attr_has(attrs, ATTR_BY_VAL) && fn->entry_point && m->target && attrs->type->kind != TYPE_STRUCT)
    return type_struct(m, &attrs->type, 1, false);
  if (attr_has(attrs, ATTR_BY_VAL) || (attrs->type && !m->target)) return attrs->type;
  Type *pointee = usable(m, attrs->type);
  if (pointers_are_untyped(m->target)) return pointee;
  if (!pointee) pointee = usable(m, hint_of(fn, index));
  if (!pointee && (is_kernel(fn) || str_starts_with(function_name(fn), "_Z")))
    pointee = usable(m, builtin_parameter_pointee(m, fn, index));
  return pointee;
}

static Type *pointee_used_by(const Value *inst) {
  switch (inst->op) {
  case OP_GEP: return inst->source_type;
  case OP_LOAD: return inst->type;
  case OP_STORE: return operand(inst, 1)->type;
  case OP_BITCAST: return inst->type->kind == TYPE_POINTER ? inst->type->element : NULL;
  default: return NULL;
  }
}

static bool is_untyped(const Type *type) { return type->kind == TYPE_POINTER && !type->element; }

static void take_first_uses(const Function *fn, Type **pointees, uint32_t missing) {
  FOR_BODY (inst, fn) {
    if (inst->count == 0 || operand(inst, 0)->op != OP_ARGUMENT) continue;
    uint32_t index = operand(inst, 0)->argument->index;
    if (pointees[index] || !is_untyped(operand(inst, 0)->type)) continue;
    pointees[index] = pointee_used_by(inst);
    if (pointees[index] && --missing == 0) return;
  }
}

void choose_signature(Module *m, Function *fn) {
  Type *type = fn->type, *result = type->element;
  ArenaMark mark = arena_mark(m->scratch);
  Type **chosen = ARENA_ARRAY(m->scratch, Type *, type->member_count);
  uint32_t missing = 0;
  for (uint32_t i = 0; i < type->member_count && !fn->intrinsic; i++) {
    if (!is_untyped(type->members[i])) continue;
    chosen[i] = declared_pointee(m, fn, i);
    missing += !chosen[i];
  }
  bool guesses = !fn->intrinsic && !pointers_are_untyped(m->target);
  if (missing && guesses && (is_kernel(fn) || linkage_is_local(fn->linkage))) take_first_uses(fn, chosen, missing);
  for (uint32_t i = 0; i < type->member_count; i++) {
    Type *parameter = type->members[i];
    if (parameter->kind == TYPE_POINTER)
      parameter = pointer_with(m, chosen[i] ? chosen[i] : parameter->element, parameter->address_space);
    chosen[i] = parameter;
  }
  if (result->kind == TYPE_POINTER && guesses)
    result = pointer_with(m, result->element ? result->element : usable(m, hint_of(fn, type->member_count)),
                          result->address_space);
  function_set_type(m, fn, type_function(m, result, chosen, type->member_count, (type->flags & TYPE_VARIADIC) != 0));
  fn->value.type = type_pointer_to(m, fn->type, fn->value.type->address_space);
  arena_release(m->scratch, mark);
}
