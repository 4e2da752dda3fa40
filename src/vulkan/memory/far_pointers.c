// An offset in a root has 32 bits, which is enough to reach any of its bytes. But a getelementptr that is not inbounds
// may go anywhere, as when Rust puts a tag in a pointer's top bits. If the program can see such a pointer's number,
// it is computed as one. So is a step from it, which may take the tag off again.
//
//   %q = getelementptr i8, ptr %p, i64 %tag    ->   %q = inttoptr (add (ptrtoint %p), %tag)
//   %n = ptrtoint ptr %q to i64
#include "vulkan/memory/model.h"

#include "base/bits.h"
#include "ir/call_graph.h"
#include "ir/intrinsic.h"
#include "ir/rewrite.h"
#include "ir/storage.h"

static bool has_numbers(Module *m, const Type *pointer) {
  uint32_t space = pointer->address_space;
  bool is_memory = space <= SPACE_GENERIC || space == SPACE_PRIVATE || space == SPACE_STORAGE_BUFFER;
  return pointer->kind == TYPE_POINTER && is_memory && type_address_int(m, space) == m->i64;
}

static bool is_far_step(Module *m, const Value *gep) {
  enum { NEAR = 4096 }; // it takes half a million such steps to go 2 GiB
  if (gep->op != OP_GEP || gep->flags & FLAG_INBOUNDS || !has_numbers(m, gep->type)) return false;
  Type *type = gep->source_type;
  for (uint32_t i = 1; i < gep->count; i++) {
    const Value *index = operand(gep, i);
    if (i > 1 && type->kind == TYPE_STRUCT) {
      type = type->members[index->bits];
      continue;
    }
    if (i > 1) type = type->element;
    uint64_t most = known_upper_bound(index), size = type_size(m, type);
    if (most == UNBOUNDED && (index->op != OP_CONST_INT || index->type->bits > 64)) return true;
    if (most == UNBOUNDED) most = min_u64(index->bits, (0 - index->bits) & low_bits_mask(index->type->bits));
    if (size && most > NEAR / size) return true;
  }
  return false;
}

static uint64_t key_of(const Value *inst) { return (uint64_t)inst->block->function->value.id << 32 | inst->id; }

const Value *far_pointer_base(const Memory *memory, const Value *cast) {
  return map_get(&memory->far_bases, key_of(cast));
}

bool starts_from_number(const Value *pointer) {
  const Value *root = pointer_root(pointer);
  return root->op == OP_CONST_NULL || (root->op == OP_INTTOPTR && operand(root, 0)->op == OP_CONST_INT);
}

// An index from a number may be any pointer's. Any other base is all that the result can point into.
static void compute_as_number(Memory *memory, Value *gep) {
  Module *m = memory->m;
  Builder b = builder_before(m, gep);
  Value *base = build_cast(&b, OP_PTRTOINT, operand(gep, 0), m->i64);
  Value *cast = build_cast(&b, OP_INTTOPTR, build_gep_offset(&b, gep, base), gep->type);
  if (is_instruction(cast) && base->op == OP_PTRTOINT && is_instruction(base) && !starts_from_number(gep))
    map_put(m->scratch, &memory->far_bases, key_of(cast), base);
  value_replace(gep, cast);
}

// Pointers whose numbers may be seen.

typedef struct Observer {
  Module *m;
  bool **is_seen; // by function id, and then by value id: its number may be seen
  ValueVec pending;
} Observer;

static void see(Observer *o, const Function *fn, Value *v) {
  if (!is_local(v) || v->type->kind != TYPE_POINTER || o->is_seen[fn->value.id][v->id]) return;
  o->is_seen[fn->value.id][v->id] = true;
  if (is_instruction(v)) VEC_PUSH(o->m->scratch, &o->pending, v);
}

static bool passes_pointer_on(const Value *inst) {
  return inst->op == OP_GEP || inst->op == OP_BITCAST || inst->op == OP_ADDRSPACECAST || inst->op == OP_FREEZE ||
         inst->op == OP_PHI || inst->op == OP_SELECT;
}

static bool shows_operand(const Observer *o, const Value *inst, uint32_t index) {
  const Function *callee = inst->op == OP_CALL ? called_function(inst) : NULL;
  if (callee) {
    const bool *is_seen = o->is_seen[callee->value.id];
    return is_seen && index < callee->type->member_count && is_seen[callee->arguments[index]->id];
  }
  return inst->op == OP_PTRTOINT || inst->op == OP_ICMP || inst->op == OP_INSERT_VALUE || inst->op == OP_RET ||
         (inst->op == OP_STORE && index == 1);
}

static void compute_seen_pointers(Memory *memory, Observer *o, Function *fn) {
  Module *m = o->m;
  o->is_seen[fn->value.id] = ARENA_ARRAY(m->scratch, bool, fn->value_count);
  FOR_BODY (inst, fn)
    for (uint32_t i = 0; i < inst->count; i++)
      if (operand(inst, i)->type->kind == TYPE_POINTER && shows_operand(o, inst, i)) see(o, fn, operand(inst, i));
  ValueVec far = {0};
  while (o->pending.count) {
    Value *inst = VEC_POP(&o->pending);
    for (uint32_t i = 0; i < inst->count && passes_pointer_on(inst); i++) see(o, fn, operand(inst, i));
    if (is_far_step(m, inst)) VEC_PUSH(m->scratch, &far, inst);
  }
  for (uint32_t i = 0; i < far.count; i++) compute_as_number(memory, far.items[i]);
}

// Steps from a pointer that may be far already.

// The host's arguments bring no tag that a root's pointer was given.
static bool makes_pointer_of_number(Module *m, const Value *inst) {
  if (inst->op == OP_INTTOPTR) return true;
  if (inst->op != OP_LOAD || !(inst->type->traits & TRAIT_POINTER)) return false;
  uint32_t space = pointer_root(operand(inst, 0))->type->address_space;
  return !m->host_interface || (space != SPACE_PUSH_CONSTANT && space != SPACE_UNIFORM);
}

static bool is_object(const Value *root) {
  return is_constant(root) || root->op == OP_ALLOCA || (root->op == OP_CALL && intrinsic_of(root));
}

static bool any_pointer_is_made_of_number(Module *m) {
  FOR_DEFINITIONS (fn, m)
    FOR_BODY (inst, fn)
      if (makes_pointer_of_number(m, inst)) return true;
  return false;
}

static ValueVec find_far_steps(Module *m) {
  ValueVec steps = {0};
  FOR_DEFINITIONS (fn, m) {
    if (!(fn->ops & OP_BIT(OP_GEP))) continue;
    FOR_BODY (inst, fn)
      if (inst->op == OP_GEP && is_far_step(m, inst)) VEC_PUSH(m->scratch, &steps, inst);
  }
  return steps;
}

void compute_far_pointers(Memory *memory) {
  Module *m = memory->m;
  ValueVec steps = find_far_steps(m);
  if (!steps.count) return;
  CallGraph graph = call_graph_build(m);
  uint32_t *may_hold_step = ARENA_ARRAY(m->scratch, uint32_t, m->constant_count); // by function id
  for (uint32_t i = 0; i < steps.count; i++) may_hold_step[steps.items[i]->block->function->value.id] = true;
  spread_to_callees(&graph, may_hold_step);
  Observer o = {m, ARENA_ARRAY(m->scratch, bool *, m->constant_count)};
  for (uint32_t i = graph.order.count; i-- > 0;)
    if (may_hold_step[graph.order.items[i]->value.id]) compute_seen_pointers(memory, &o, graph.order.items[i]);
  if (!any_pointer_is_made_of_number(m)) return;
  for (uint32_t i = 0; i < steps.count; i++)
    if (!is_gone(steps.items[i]) && !is_object(pointer_root(steps.items[i]))) compute_as_number(memory, steps.items[i]);
}
