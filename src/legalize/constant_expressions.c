// Builds each constant expression, and each aggregate that holds one or a symbol, just before the instruction that uses
// it; for a phi, at the end of the predecessor.
//
//   ret i64 ptrtoint (ptr @g to i64)  ->  %address = ptrtoint ptr @g to i64
//                                         ret i64 %address
#include "base/limits.h"
#include "ir/builder.h"
#include "ir/const_map.h"
#include "legalize/legalize.h"

static bool needs_instructions(const Value *v) {
  return is_constant_expression(v) || (v->op == OP_CONST_AGGREGATE && v->flags & FLAG_COMPUTED);
}

static Value *materialize(ConstMap *map, Value *constant) {
  Module *m = map->m;
  Builder *b = map->state;
  if (!needs_instructions(constant)) return constant;
  if (map->depth > LIMIT_NESTING + 1) fail_on(m, b->before, "constants nest more than %d deep", LIMIT_NESTING);
  Value shape = const_map_operands(map, constant);
  if (constant->op == OP_CONST_AGGREGATE) return build_composite(b, shape.type, shape.slots, shape.count);
  Value *inst = inst_clone(m, b->block->function, &shape);
  value_set_position(inst, b->position);
  inst_insert(b->block, b->before, inst);
  return inst;
}

static void expand_operands(Module *m, Value *inst) {
  for (uint32_t i = 0; i < inst->count; i++) {
    if (!needs_instructions(operand(inst, i))) continue;
    ArenaMark mark = arena_mark(m->scratch);
    Builder b = builder_before(m, inst->op == OP_PHI ? phi_block(inst, i / 2)->last : inst);
    set_operand(inst, i, const_map(&(ConstMap){m, materialize, &b}, operand(inst, i)));
    arena_release(m->scratch, mark);
  }
}

void expand_constant_expressions(Module *m) {
  FOR_DEFINITIONS (fn, m) {
    if (!(fn->traits & TRAIT_CONSTANT_EXPRESSION)) continue;
    FOR_BODY (inst, fn) expand_operands(m, inst);
    fn->traits &= ~(uint32_t)TRAIT_CONSTANT_EXPRESSION;
  }
}
