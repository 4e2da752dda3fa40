// When Intel's CPU runtime runs several work-items at once, it mixes up the lanes of a three-lane vector that a call
// gives. So such a function returns four lanes, and a wrapper that is always inlined keeps its signature:
//
//   define <3 x float> @f(float %x) {          define <3 x float> @f(float %x) alwaysinline {
//     ...                                ->      %wide = call <4 x float> @f.body(float %x)
//   }                                            ret <3 x float> (the first three lanes of %wide)
#include "ir/call_graph.h"
#include "opencl/opencl.h"
#include "pass/move_body.h"

static bool gives_three_lanes(const Function *fn) {
  const Type *result = fn->type->element;
  return result->kind == TYPE_VECTOR && result->length == 3 && !attr_has(&fn->attrs->function, ATTR_ALWAYS_INLINE);
}

static Value *with_lanes(Builder *b, Value *vector, uint32_t count) {
  static const int32_t lanes[] = {0, 1, 2, 2};
  return build_shuffle(b, vector, NULL, lanes, count);
}

static void widen_result(Module *m, Function *fn) {
  const Type *type = fn->type;
  Function *body = move_body_out(m, fn);
  Type *wide = type_vector(m, type->element->element, 4);
  function_set_type(m, body, type_function(m, wide, type->members, type->member_count, false));
  FOR_BLOCKS (block, body) {
    if (block->last->op != OP_RET) continue;
    Builder b = builder_before(m, block->last);
    set_operand(block->last, 0, with_lanes(&b, operand(block->last, 0), 4));
  }
  Builder b = builder_at_end(m, block_append_new(m, fn));
  Value *call = build_call(&b, body, fn->arguments, type->member_count);
  build_ret(&b, with_lanes(&b, call, 3));

  AttrList *attrs = attrs_copy(m, fn->attrs, fn->attrs->parameter_count);
  attrs->function.kinds &= ~((uint64_t)1 << ATTR_NO_INLINE | (uint64_t)1 << ATTR_OPT_NONE);
  attr_add(&attrs->function, ATTR_ALWAYS_INLINE);
  fn->attrs = attrs;
  body->control = fn->control;
  fn->control = 0;
}

void widen_vector_results(Module *m) {
  VEC(Function *) candidates = {0};
  bool has_kernel = false;
  FOR_DEFINITIONS (fn, m) {
    has_kernel |= fn->entry_point != NULL;
    if (gives_three_lanes(fn)) VEC_PUSH(m->scratch, &candidates, fn);
  }
  if (!has_kernel || !candidates.count) return;
  CallGraph graph = call_graph_build(m);
  for (uint32_t i = 0; i < candidates.count; i++)
    if (graph.calls[candidates.items[i]->value.id].count) widen_result(m, candidates.items[i]);
}
