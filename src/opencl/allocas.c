// Moves allocas to the entry block, where SPIR-V wants its variables. One that has a variable count, or that is in a
// loop and needs new memory in each round, is allocated as the code runs instead:
//
//   later: %v = alloca i32, i32 4   ->  entry: %v = alloca [4 x i32]
//   later: %w = alloca i32, i32 %n      later: %w = OpVariableLengthArrayINTEL %n
#include "opencl/opencl.h"
#include "pass/alloca_instances.h"

// A count that is a number or a specialisation constant becomes the length of an array.
static void fold_count(Module *m, Value *alloca) {
  if (!alloca->count) return;
  Value *count = operand(alloca, 0);
  Type array = {.kind = TYPE_ARRAY, .element = alloca->source_type};
  if (is_constant(count) && count->op == OP_SPIRV)
    array.length_constant = count;
  else if (!const_as_int(count, &array.length))
    return;
  if (!array.length) array.length = 1;
  alloca->source_type = type_intern(m, &array);
  alloca->count = 0;
  inst_note(alloca);
}

static void allocate_dynamically(Module *m, Value *alloca) {
  Builder b = builder_before(m, alloca);
  Value *count = alloca->count ? operand(alloca, 0) : const_i32(m, 1);
  Value *array = build_spirv(&b, SpvOpVariableLengthArrayINTEL, type_pointer_to(m, alloca->source_type, SPACE_FUNCTION),
                             &count, 1);
  if (alloca->align_code && value_alignment(alloca) <= UINT32_MAX)
    decorate_word(m, array, SpvDecorationAlignment, (uint32_t)value_alignment(alloca));
  value_replace(alloca, build(&b, OP_BITCAST, alloca->type, VALUES(array)));
}

static void place_late_allocas(Module *m, Function *fn) {
  ArenaMark mark = arena_mark(m->scratch);
  Cfg cfg = cfg_build(m, fn);
  const bool *overlaps = find_overlapping_allocas(m, fn, &cfg);
  for (uint32_t at = 1; at < cfg.reachable_count; at++)
    FOR_INSTS (inst, cfg.order[at]) {
      if (inst->op != OP_ALLOCA) continue;
      fold_count(m, inst);
      if (!inst->count && !overlaps[inst->id]) {
        inst_unlink(inst);
        inst_insert(fn->first, fn->first->first, inst);
      } else {
        allocate_dynamically(m, inst);
      }
    }
  arena_release(m->scratch, mark);
}

void place_allocas(Module *m) {
  FOR_DEFINITIONS (fn, m) {
    if (!(fn->ops & OP_BIT(OP_ALLOCA))) continue;
    FOR_INSTS (inst, fn->first) {
      if (inst->op != OP_ALLOCA) continue;
      fold_count(m, inst);
      if (inst->count) allocate_dynamically(m, inst);
    }
    if (fn->traits & TRAIT_LATE_ALLOCA) place_late_allocas(m, fn);
  }
}
