// Replaces each call to a builtin with what its family makes of it. A builtin is recognised once, at its declaration.
//
//   %r = call float @_Z5hypotff(float %x, float %y)   ->   %r = OpenCL.std hypot %x, %y
//   %i = call i32 @llvm.spv.thread.id(i32 0)          ->   %ids = load <3 x i32>, ptr @GlobalInvocationId
//                                                          %i = extractelement %ids, 0
#include "builtin/builtin.h"
#include "builtin/family.h"

#include "ir/intrinsic.h"
#include "legalize/select.h"

typedef struct Lowering {
  Module *m;
  Builtin **builtins; // by constant id
  bool *is_searched;  // likewise
  uint32_t id_bound;
  Map spec_constants;
} Lowering;

static Builtin *builtin_of(const Lowering *l, const Value *v) {
  return v->op == OP_FUNCTION && v->id < l->id_bound ? l->builtins[v->id] : NULL;
}

// A builtin whose address is used must stay declared.
static void note_addresses(Lowering *l, const Value *v) {
  Builtin *builtin = builtin_of(l, v);
  if (builtin) builtin->address_is_taken = true;
  if (!(v->flags & FLAG_COMPUTED) || is_symbol(v) || v->id >= l->id_bound || l->is_searched[v->id]) return;
  l->is_searched[v->id] = true;
  for (uint32_t i = 0; i < v->count; i++) note_addresses(l, operand(v, i));
}

static void lower_call(Lowering *l, Value *inst, Builtin *builtin) {
  if (inst->source_type == builtin->direct_type) {
    turn_into_operation(inst, builtin->direct_operation);
    return;
  }
  Call c = {l->m,           builder_before(l->m, inst), inst,       builtin,
            operands(inst), call_argument_count(inst),  inst->type, &l->spec_constants};
  uint32_t first_new_id = inst->block->function->value_count;
  if (builtin->row && row_is_intrinsic(builtin->row)) check_intrinsic_call(l->m, inst, builtin->row);
  Value *result = builtin->lower(&c);
  if (result == inst) return;
  require_signature(&c, inst->type->kind == TYPE_VOID || type_plain(l->m, result->type) == inst->type);
  replace_instruction(inst, result, first_new_id);
}

static void visit_constant_operand(Lowering *l, Value *inst, uint32_t index) {
  const Value *constant = operand(inst, index);
  note_addresses(l, constant);
  if (!is_handle_cast(constant)) return;
  Builder b = builder_before(l->m, inst->op == OP_PHI ? phi_block(inst, index / 2)->last : inst);
  set_operand(inst, index, lower_handle_cast(&b, constant));
}

static void note_expansions(const Lowering *l, Function *fn, const Value *first, const Value *end) {
  for (const Value *inst = first; inst != end && fn->needs_no_expansion; inst = inst->next)
    fn->needs_no_expansion = (inst->op != OP_SPIRV && inst->op != OP_EXT_INST) || is_plainly_fine(l->m, inst);
}

static void lower_function(Lowering *l, Function *fn) {
  bool has_addresses = l->m->uses_function_as_value || (fn->traits & (TRAIT_CONSTANT_EXPRESSION | TRAIT_INDIRECT_CALL));
  uint64_t ops = has_addresses ? UINT64_MAX : OP_BIT(OP_CALL) | ops_in(OPS_REINTERPRET);
  fn->needs_no_expansion = !(fn->ops & (OP_BIT(OP_SPIRV) | OP_BIT(OP_EXT_INST)));
  // Most calls end here, and those that stay are noted anew.
  fn->ops &= ~OP_BIT(OP_CALL);
  fn->traits &= ~(uint32_t)(TRAIT_INTRINSIC | TRAIT_EXTERNAL_CALL);
  FOR_BODY (inst, fn) {
    if (!(ops & OP_BIT(inst->op))) continue;
    Builtin *builtin = inst->op == OP_CALL ? builtin_of(l, call_callee(inst)) : NULL;
    for (uint32_t i = 0, count = inst->count - (builtin != NULL); has_addresses && i < count; i++) {
      const Value *v = operand(inst, i);
      if (v->op == OP_FUNCTION || (v->flags & FLAG_COMPUTED)) visit_constant_operand(l, inst, i);
    }
    if (builtin) {
      const Value *previous = inst->previous, *next = inst->next;
      const Block *block = inst->block;
      lower_call(l, inst, builtin);
      if (previous && !is_instruction(previous)) fn->needs_no_expansion = false; // it went with the call
      note_expansions(l, fn, previous ? previous->next : block->first, next);
    } else if (is_handle_cast(inst)) {
      Builder b = builder_before(l->m, inst);
      value_replace(inst, lower_handle_cast(&b, inst));
    }
    if (inst->op == OP_CALL && (l->m->target->maths_set == SpvSetGLSL || !select_plain_intrinsic(l->m, inst)))
      inst_note(inst);
  }
}

void lower_builtins(Module *m) {
  for (uint32_t i = 0; i < m->types.count; i++)
    m->has_sampled_images |= m->types.items[i]->handle == HANDLE_SAMPLED_IMAGE;
  lower_builtin_variables(m);
  lower_handle_initializers(m);
  forget_block_invokers(m);

  Lowering l = {.m = m, .id_bound = m->constant_count};
  l.builtins = ARENA_ARRAY(m->scratch, Builtin *, l.id_bound);
  l.is_searched = ARENA_ARRAY(m->scratch, bool, l.id_bound);
  bool has_builtins = false;
  FOR_FUNCTIONS (fn, m) {
    Builtin builtin;
    if (!resolve_builtin(m, fn, &builtin)) continue;
    l.builtins[fn->value.id] = arena_copy(m->scratch, &builtin, sizeof builtin);
    has_builtins = true;
  }
  FOR_GLOBALS (g, m)
    if (has_builtins && global_initializer(g)) note_addresses(&l, global_initializer(g));
  FOR_DEFINITIONS (fn, m)
    if (has_builtins || (fn->traits & TRAIT_HANDLE)) lower_function(&l, fn);
  FOR_FUNCTIONS (fn, m) {
    const Builtin *builtin = builtin_of(&l, &fn->value);
    if (builtin && !builtin->address_is_taken) value_remove(&fn->value);
  }
}
