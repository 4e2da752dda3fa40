// Most instructions are raised to one call that takes some of their operands as they are, and a module has few kinds of
// them. So one that is like an earlier one becomes the same call, in place, with no search and no mangling.
#include "builtin/family.h"

enum { MAX_CACHED_OPERANDS = 7 };

typedef struct CachedCall {
  Value *inputs[MAX_CACHED_OPERANDS + 1];
  uint32_t count;
  uint32_t passed; // a bit for each input
  Function *callee;
} CachedCall;

static uint64_t cache_key(const Value *inst) {
  const Type *type = inst->type->kind == TYPE_VOID && inst->count ? operand(inst, inst->count - 1)->type : inst->type;
  return (uint64_t)type->id << 33 | (uint64_t)(inst->op == OP_EXT_INST) << 32 | inst->spirv.opcode;
}

// The operands, with the parts of a sampled image in its place. False if more than these decides the call.
static bool gather_inputs(const Module *m, const Value *inst, CachedCall *p) {
  if (inst->count >= MAX_CACHED_OPERANDS || value_decorations(inst)) return false;
  if (inst->op == OP_EXT_INST && inst->spirv.set != SpvSetOpenCL) return false;
  p->count = 0;
  for (uint32_t i = 0; i < inst->count; i++) {
    Value *v = operand(inst, i);
    if (v->type->kind == TYPE_POINTER) return false;
    if (i == 0 && is_spirv(v, SpvOpSampledImage) && m->options->builtin_dialect != DIALECT_SPIRV) {
      p->inputs[p->count++] = operand(v, 0);
      v = operand(v, 1);
    }
    if (v->op == OP_SPIRV && is_constant(v)) return false;
    p->inputs[p->count++] = v;
  }
  return true;
}

void cache_call(Module *m, Map *call_cache, const Value *inst, const Value *call) {
  CachedCall p = {.callee = called_function(call)};
  if (!gather_inputs(m, inst, &p)) return;
  uint32_t taken = 0;
  for (uint32_t i = 0; i < p.count; i++) {
    for (uint32_t j = 0; j < i; j++)
      if (p.inputs[j] == p.inputs[i] && !is_constant(p.inputs[i])) return; // the call may have them in another order
    bool is_passed = taken < call_argument_count(call) && operand(call, taken) == p.inputs[i];
    if (!is_passed && (inst->op == OP_EXT_INST || !is_constant(p.inputs[i]))) return;
    p.passed |= (uint32_t)is_passed << i;
    taken += is_passed;
  }
  if (taken < call_argument_count(call)) return;
  CachedCall *kept = map_get(call_cache, cache_key(inst));
  if (!kept) map_put(m->arena, call_cache, cache_key(inst), kept = ARENA_NEW(m->arena, CachedCall));
  *kept = p;
}

// A constant may choose the function, except in OpenCL.std, where only a literal may.
static bool are_alike(const Value *inst, const Value *a, const Value *b) {
  bool may_choose = inst->op == OP_EXT_INST ? a->op == OP_LITERAL : is_constant(a) || is_constant(b);
  return may_choose ? a == b : a->type == b->type;
}

void become_call(Module *m, Value *inst, Value *const *values, uint32_t count) {
  const Function *callee = as_function(values[count - 1]);
  set_operands(m, inst, values, count);
  inst->op = OP_CALL;
  inst->source_type = callee->type;
  inst->convention = callee->convention;
  inst_note_with(inst, TRAIT_POINTER); // the callee is one
}

bool reuse_cached_call(Module *m, const Map *call_cache, Value *inst) {
  const CachedCall *known = map_get(call_cache, cache_key(inst));
  CachedCall p;
  if (!known || !gather_inputs(m, inst, &p) || p.count != known->count || inst->type != known->callee->type->element)
    return false;
  uint32_t count = 0;
  for (uint32_t i = 0; i < p.count; i++) {
    if (!are_alike(inst, known->inputs[i], p.inputs[i])) return false;
    if (known->passed >> i & 1) p.inputs[count++] = p.inputs[i];
  }
  p.inputs[count++] = &known->callee->value;
  become_call(m, inst, p.inputs, count);
  return true;
}
