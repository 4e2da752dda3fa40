// Builds each constant expression, and each aggregate that holds one or a symbol, just before the instruction that uses
// it; for a phi, at the end of the predecessor.
#include "base/limits.h"
#include "ir/builder.h"
#include "legalize/legalize.h"

typedef struct Expander {
  Builder b;
  Map built; // by constant id, for one user: an expression may share its operands many times over
} Expander;

static bool needs_instructions(const Value *v) {
  return is_constant_expression(v) || (v->op == OP_CONST_AGGREGATE && v->flags & FLAG_COMPUTED);
}

static Value *materialize(Expander *e, Value *constant, uint32_t depth) {
  Module *m = e->b.m;
  if (!needs_instructions(constant)) return constant;
  Value *result = map_get(&e->built, constant->id);
  if (result) return result;
  if (depth > LIMIT_NESTING) fail_on(m, e->b.before, "constants nest more than %d deep", LIMIT_NESTING);

  Value **parts = ARENA_ARRAY(m->scratch, Value *, constant->count);
  for (uint32_t i = 0; i < constant->count; i++) parts[i] = materialize(e, operand(constant, i), depth + 1);
  if (constant->op == OP_CONST_AGGREGATE) {
    result = build_composite(&e->b, constant->type, parts, constant->count);
  } else {
    result = inst_clone(m, e->b.block->function, constant);
    set_operands(m, result, parts, constant->count);
    value_set_position(result, e->b.position);
    inst_insert(e->b.block, e->b.before, result);
  }
  map_put(m->scratch, &e->built, constant->id, result);
  return result;
}

static void expand_operands(Module *m, Value *inst) {
  for (uint32_t i = 0; i < inst->count; i++) {
    if (!needs_instructions(operand(inst, i))) continue;
    ArenaMark mark = arena_mark(m->scratch);
    Expander e = {.b = builder_before(m, inst->op == OP_PHI ? phi_block(inst, i / 2)->last : inst)};
    set_operand(inst, i, materialize(&e, operand(inst, i), 0));
    arena_release(m->scratch, mark);
  }
}

void expand_constant_expressions(Module *m) {
  FOR_DEFINITIONS (fn, m) {
    if (!(fn->traits & TRAIT_CONSTANT_EXPRESSION)) continue;
    FOR_BLOCKS (block, fn)
      FOR_INSTS (inst, block) expand_operands(m, inst);
    fn->traits &= ~(uint32_t)TRAIT_CONSTANT_EXPRESSION;
  }
}
