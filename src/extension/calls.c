// Lowers inline assembly, and calls through a pointer, which have no function to carry their attributes:
//
//   call void asm "nop", ""()       ->    OpAsmCallINTEL (OpAsmINTEL "nop" "")
//   call void %f(i8 zeroext %x)     ->    the same call, with the decoration ArgumentAttributeINTEL 0 Zext
#include "extension/parts.h"

static Value *assembly_of(Module *m, Map *made, Value *assembly, Type *type) {
  uint64_t key = (uint64_t)type->id << 32 | assembly->id;
  Value *v = map_get(made, key);
  if (v) return v;
  Value *target = const_spirv(m, SpvOpAsmTargetINTEL, m->void_type, VALUES(const_string(m, m->triple)));
  v = const_spirv_distinct(m, SpvOpAsmINTEL, type->element,
                           VALUES(const_type(m, type), target, operand(assembly, 0), operand(assembly, 1)));
  if (assembly->flags & FLAG_VOLATILE) decorate(m, v, SpvDecorationSideEffectsINTEL, NO_VALUES);
  map_put(m->scratch, made, key, v);
  return v;
}

static void lower_assembly(Module *m, Map *made, Value *call) {
  Value *assembly = call_callee(call);
  Builder b = builder_before(m, call);
  ValueVec values = {0};
  VEC_PUSH(m->scratch, &values, assembly_of(m, made, assembly, call->source_type));
  for (uint32_t i = 0; i < call_argument_count(call); i++) {
    Value *argument = operand(call, i);
    if (argument->type->kind == TYPE_POINTER && !pointers_are_untyped(m->target))
      argument = build_pointer_as(&b, argument, m->i8);
    VEC_PUSH(m->scratch, &values, argument);
  }
  value_replace(call, build_spirv(&b, SpvOpAsmCallINTEL, call->type, values.items, values.count));
}

// Keeps the attributes that change how an argument is passed. A byval argument also gets its pointee, which says how
// much to copy.
static void describe_arguments(Module *m, Value *call) {
  static const struct {
    uint8_t attr, spirv;
  } rows[] = {{ATTR_ZERO_EXT, SpvFunctionParameterAttributeZext},
              {ATTR_SIGN_EXT, SpvFunctionParameterAttributeSext},
              {ATTR_BY_VAL, SpvFunctionParameterAttributeByVal},
              {ATTR_STRUCT_RET, SpvFunctionParameterAttributeSret}};
  const Type *type = call->source_type;
  Type **parameters = ARENA_ARRAY(m->scratch, Type *, type->member_count);
  for (uint32_t i = 0; i < type->member_count; i++) {
    const AttrSet *attrs = attrs_of_parameter(call_attrs(call), i);
    bool is_in_memory = attrs->type && type->members[i]->kind == TYPE_POINTER && attr_has(attrs, ATTR_BY_VAL);
    parameters[i] = is_in_memory ? type_pointer_to(m, attrs->type, type->members[i]->address_space) : type->members[i];
    for (size_t k = 0; k < COUNT_OF(rows); k++)
      if (attr_has(attrs, (Attr)rows[k].attr))
        decorate(m, call, SpvDecorationArgumentAttributeINTEL,
                 VALUES(const_literal(m, i), const_literal(m, rows[k].spirv)));
  }
  call->source_type =
      type_function(m, type->element, parameters, type->member_count, (type->flags & TYPE_VARIADIC) != 0);
}

void lower_indirect_calls(Module *m) {
  Map made = {0};
  FOR_DEFINITIONS (fn, m) {
    if (!(fn->traits & TRAIT_INDIRECT_CALL)) continue;
    FOR_BODY (inst, fn) {
      if (inst->op != OP_CALL || called_function(inst)) continue;
      if (call_callee(inst)->op == OP_INLINE_ASM)
        lower_assembly(m, &made, inst);
      else if (has_extra(inst))
        describe_arguments(m, inst);
    }
  }
}
