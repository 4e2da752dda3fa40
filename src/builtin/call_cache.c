// Most instructions are raised to one call that takes some of their operands as they are, and a module has few kinds of
// them. So one that is like an earlier one becomes the same call, in place, with no search and no mangling.
#include "builtin/family.h"

enum { MAX_CACHED_OPERANDS = 7 };

typedef struct CachedCall {
  Value *inputs[MAX_CACHED_OPERANDS + 1];
  uint32_t count;
  uint32_t passed; // a bit for each input
  uint64_t key;    // a hash of what decides the call
  Function *callee;
} CachedCall;

// A constant may choose the function, except in OpenCL.std, where only a literal may.
static inline bool may_choose(const Value *inst, const Value *input) {
  return inst->op == OP_EXT_INST ? input->op == OP_LITERAL : is_constant(input);
}

static inline void add_input(CachedCall *p, const Value *inst, Value *input) {
  p->inputs[p->count++] = input;
  p->key = 31 * p->key + (may_choose(inst, input) ? input->id : input->type->id);
}

// The operands, with the parts of a sampled image in its place. False if more than these decides the call.
static ALWAYS_INLINE bool gather_inputs(const Module *m, const Value *inst, CachedCall *p) {
  if (inst->count >= MAX_CACHED_OPERANDS || value_decorations(inst)) return false;
  if (inst->op == OP_EXT_INST && inst->spirv.set != SpvSetOpenCL) return false;
  p->count = 0;
  p->key = inst->type->id;
  for (uint32_t i = 0, count = inst->count; i < count; i++) {
    Value *v = operand(inst, i);
    if (v->type->kind == TYPE_POINTER) return false;
    if (i == 0 && is_spirv(v, SpvOpSampledImage) && m->options->builtin_dialect != DIALECT_SPIRV) {
      add_input(p, inst, operand(v, 0));
      v = operand(v, 1);
    }
    if (v->op == OP_SPIRV && is_constant(v)) return false;
    add_input(p, inst, v);
  }
  // The operation is not hashed, so a call that is found is for the very same one.
  p->key = p->key << 33 | (uint64_t)(inst->op == OP_EXT_INST) << 32 | inst->spirv.opcode;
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
  *MAP_ENSURE(m->arena, call_cache, p.key, CachedCall) = p;
}

static inline bool are_alike(const Value *inst, const Value *a, const Value *b) {
  return may_choose(inst, a) || may_choose(inst, b) ? a == b : a->type == b->type;
}

void become_call(Module *m, Value *inst, Value *const *values, uint32_t count) {
  const Function *callee = as_function(values[count - 1]);
  if (count > inst->count) inst->slots = ARENA_ROOM(m->arena, Value *, count);
  for (uint32_t i = 0; i < count; i++) inst->slots[i] = values[i];
  inst->count = count;
  inst->op = OP_CALL;
  inst->source_type = callee->type;
  inst->convention = callee->convention;
  inst_note_with(inst, TRAIT_POINTER); // the callee is one
}

bool reuse_cached_call(Module *m, const Map *call_cache, Value *inst) {
  CachedCall p;
  const CachedCall *known = gather_inputs(m, inst, &p) ? map_get(call_cache, p.key) : NULL;
  if (!known || p.count != known->count || inst->type != known->callee->type->element) return false;
  uint32_t count = 0;
  for (uint32_t i = 0; i < p.count; i++) {
    if (!are_alike(inst, known->inputs[i], p.inputs[i])) return false;
    if (known->passed >> i & 1) p.inputs[count++] = p.inputs[i];
  }
  p.inputs[count++] = &known->callee->value;
  become_call(m, inst, p.inputs, count);
  return true;
}
