// Specialisation constants: __spirv_SpecConstant(id, default) and __spirv_SpecConstantComposite(parts...).
#include "builtin/builtin.h"
#include "builtin/family.h"
#include "legalize/legality.h"
#include "spirv/device.h"

Value *new_spec_constant(Module *m, uint32_t id, Value *initial) {
  Type *type = initial->type;
  Value *words[] = {const_literal(m, (uint32_t)initial->bits), const_literal(m, (uint32_t)(initial->bits >> 32))};
  Value *constant =
      type == m->i1
          ? const_spirv_distinct(m, initial->bits ? SpvOpSpecConstantTrue : SpvOpSpecConstantFalse, type, NO_VALUES)
          : const_spirv_distinct(m, SpvOpSpecConstant, type, words, type->bits > 32 ? 2 : 1);
  decorate_word(m, constant, SpvDecorationSpecId, id);
  VEC_PUSH(m->arena, &m->roots, constant);
  return constant;
}

Value *lower_spec_constant(Call *c) {
  Module *m = c->m;
  require_signature(c,
                    c->count >= 2 && c->type->bits <= 64 && (c->type->kind == TYPE_INT || c->type->kind == TYPE_FLOAT));
  uint64_t id = 0;
  Value *initial = is_undefined(c->arguments[1]) ? const_zero(m, c->type) : c->arguments[1];
  if (!const_as_int(c->arguments[0], &id) || id > UINT32_MAX ||
      (initial->op != OP_CONST_INT && initial->op != OP_CONST_FLOAT))
    fail_on(m, c->inst, "a specialisation constant's id and default value must be constants");
  // A bool's default may be a byte.
  if (c->type == m->i1 && initial->op == OP_CONST_INT) initial = const_bool(m, !const_is_zero(initial));
  require_signature(c, initial->type == c->type);
  // An emulated float is the integer with its bits.
  if (is_emulated_float(m, c->type)) initial = const_int(m, type_int(m, c->type->bits), initial->bits);
  Type *stated = initial->type;
  // The host sets an emulated narrow one as a word. No id can cover two words.
  if (is_emulated_int(m, stated)) {
    if (stated->bits == 64)
      fail_on(m, c->inst, "a 64-bit specialisation constant cannot be emulated: it needs %s",
              spell_capability(m->arena, m->target->device, SpvCapabilityInt64));
    initial = const_i32(m, (uint32_t)initial->bits);
  }
  // Calls that agree share one constant, and those that differ only share the id.
  uint64_t key = (uint64_t)initial->id << 32 | id;
  Value *constant = map_get(c->spec_constants, key);
  if (!constant) {
    constant = new_spec_constant(m, (uint32_t)id, initial);
    map_put(m->scratch, c->spec_constants, key, constant);
  }
  return bitcast(&c->b, is_emulated_int(m, stated) ? resize(&c->b, constant, stated) : constant, c->type);
}

Value *lower_spec_composite(Call *c) {
  Type *in_memory = struct_result_type(c), *type = in_memory ? in_memory : c->type;
  Value *const *parts = c->arguments + (in_memory != NULL);
  uint32_t count = c->count - (in_memory != NULL);
  require_signature(c, count && type_part_count(type) == count);
  bool is_fixed = !emulated_int_within(c->m, type) && !is_emulated_float(c->m, type);
  for (uint32_t i = 0; i < count; i++) {
    require_signature(c, parts[i]->type == type_part(type, i));
    is_fixed = is_fixed && is_constant(parts[i]) && !(parts[i]->flags & FLAG_COMPUTED);
  }
  Value *composite = is_fixed ? const_spirv_distinct(c->m, SpvOpSpecConstantComposite, type, parts, count)
                              : build_composite(&c->b, type, parts, count);
  if (is_fixed) VEC_PUSH(c->m->arena, &c->m->roots, composite);
  return in_memory ? build_store(&c->b, c->arguments[0], composite, 0) : composite;
}
