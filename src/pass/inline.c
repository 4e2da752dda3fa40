// Inlines from the top down, into the functions that will remain, so the time is linear in the size of the result
// however deep the calls go.
//
//   define void @set(ptr %p) { store i32 1, ptr %p }
//   call void @set(ptr %v)  ->  store i32 1, ptr %v
#include "pass/inline.h"

#include "base/bits.h"
#include "ir/cfg.h"
#include "ir/debug_node.h"
#include "ir/intrinsic.h"
#include "pass/move_body.h"
#include "pass/passes.h"
#include "pass/peephole.h"
#include "spirv/device.h"
#include "spirv/target.h"

typedef struct Inliner {
  Module *m;
  Inlining *plan;
  Function *caller;
  VEC(Block *) unscanned;
  Map exits; // from a split block's id to the block that has its terminator

  ValueVec values, blocks; // the copies, by the callee's ids
  Map locations;           // by the ids of a call site and of a location in its callee
} Inliner;

static Function *defined_callee(const Value *inst) {
  Function *callee = called_function(inst);
  return callee && !function_is_declaration(callee) ? callee : NULL;
}

static _Noreturn void fail_recursion(Module *m, const Value *call) {
  Str name = function_name(called_function(call));
  if (m->target->has_logical_pointers)
    fail_on(m, call, "'%.*s' is recursive, and Vulkan has no recursion; rewrite it as a loop", STR_ARG(name));
  fail_on(m, call, "'%.*s' is recursive, so passing pointers to it needs %s", STR_ARG(name),
          spell_capability(m->arena, m->target->device, SpvCapabilityGenericPointer));
}

// Measuring.

static Callee *measure_body(Inlining *plan, Function *fn) {
  Callee *callee = plan->by_id[fn->value.id] = ARENA_NEW(plan->m->scratch, Callee);
  callee->fn = fn;
  FOR_BODY (inst, fn) {
    callee->own_size += inst->op != OP_DEBUG_RECORD;
    if (inst->op != OP_CALL) continue;
    if (defined_callee(inst)) VEC_PUSH(plan->m->scratch, &callee->calls, inst);
    if (!plan->indirect_call && is_indirect_call(inst)) plan->indirect_call = inst;
  }
  plan->size += callee->own_size;
  return callee;
}

typedef struct Visit {
  Callee *caller;
  uint32_t next_call;
} Visit;

// A depth-first search of the call graph.
Inlining measure_calls(Module *m) {
  Inlining plan = {m, ARENA_ARRAY(m->scratch, Callee *, m->constant_count)};
  bool *is_done = ARENA_ARRAY(m->scratch, bool, m->constant_count);
  VEC(Visit) path = {0};
  FOR_DEFINITIONS (root, m) {
    if (!plan.by_id[root->value.id]) VEC_PUSH(m->scratch, &path, (Visit){measure_body(&plan, root)});
    while (path.count) {
      Visit *visit = &VEC_LAST(&path);
      if (visit->next_call == visit->caller->calls.count) {
        is_done[visit->caller->fn->value.id] = true;
        VEC_PUSH(m->scratch, &plan.order, visit->caller);
        path.count--;
        continue;
      }
      const Value *call = visit->caller->calls.items[visit->next_call++];
      Callee *callee = plan.by_id[call_callee(call)->id];
      if (!callee) {
        callee = measure_body(&plan, called_function(call));
        VEC_PUSH(m->scratch, &path, (Visit){callee});
      } else if (!is_done[callee->fn->value.id] && !callee->recursion) {
        if (m->target && m->target->has_logical_pointers) fail_recursion(m, call);
        callee->recursion = call;
      }
      callee->call_count++;
    }
  }
  return plan;
}

static bool will_remain(const Callee *callee) {
  return callee->fn->entry_point || !linkage_is_local(callee->fn->linkage) || !callee->is_chosen;
}

uint64_t choose_callees(Inlining *plan, CalleeTest *is_chosen) {
  uint64_t total = 0;
  for (uint32_t i = 0; i < plan->order.count; i++) {
    Callee *caller = plan->order.items[i];
    caller->size = caller->own_size;
    for (uint32_t j = 0; j < caller->calls.count; j++) {
      const Callee *callee = plan->by_id[call_callee(caller->calls.items[j])->id];
      if (callee->is_chosen) caller->size = min_u64(caller->size + callee->size - 1, UINT32_MAX);
    }
    caller->is_chosen = is_chosen(caller);
    if (will_remain(caller)) total += caller->size;
  }
  return total;
}

// Copying.

static void clear_copies(Module *m, ValueVec *copies, uint32_t count) {
  VEC_RESERVE(m->scratch, copies, count + 1);
  memset(copies->items, 0, count * sizeof *copies->items);
}

static Value *copy_of(const Inliner *in, Value *v) {
  Value *copy = v->op == OP_BLOCK ? in->blocks.items[v->id] : is_local(v) ? in->values.items[v->id] : v;
  return copy ? value_current(copy) : NULL;
}

// The callee may change a byval argument, so it gets a copy.
static Value *pass_argument(Builder *b, const Value *call, const Function *callee, uint32_t index) {
  Module *m = b->m;
  Value *argument = operand(call, index);
  const AttrSet *attrs = attrs_of_parameter(callee->attrs, index);
  if (!attr_has(attrs, ATTR_BY_VAL) || !attrs->type || argument->type->kind != TYPE_POINTER) return argument;
  Value *copy = build_alloca(b, attrs->type), *size = const_int(m, m->i64, type_size(m, attrs->type));
  value_set_alignment(copy, max_u64(value_alignment(copy), attrs->alignment));
  build_intrinsic(b, INTRINSIC_MEMCPY, m->void_type, VALUES(copy, argument, size, const_bool(m, false)));
  return build_cast(b, OP_ADDRSPACECAST, copy, argument->type);
}

static Md *copy_location(Module *m, const Md *location) {
  Md *copy = di_new(m, MD_LOCATION);
  memcpy(copy->fields, location->fields, copy->count * sizeof *copy->fields);
  copy->distinct = location->distinct;
  return copy;
}

// A location of the callee's, as a part of the call: the call's own goes at the end of its chain of inlined calls.
static Md *location_within(Inliner *in, Md *location, Md *call_site, uint32_t depth) {
  if (!di_is(location, MD_LOCATION) || depth == LIMIT_NESTING) return call_site;
  uint64_t key = (uint64_t)call_site->id << 32 | location->id;
  Md *copy = map_get(&in->locations, key);
  if (copy) return copy;
  copy = copy_location(in->m, location);
  di_set_node(copy, DI_INLINED_AT, location_within(in, di_node(location, DI_INLINED_AT), call_site, depth + 1));
  map_put(in->m->scratch, &in->locations, key, copy);
  return copy;
}

// Without it, a debugger would find the callee's scopes in the wrong function. The call site is a distinct node, which
// tells this copy from others on the same line.
static void relocate_copies(Inliner *in, const Value *call, const Function *callee) {
  Md *call_site = di_is(value_location(call), MD_LOCATION) ? copy_location(in->m, value_location(call)) : NULL;
  if (call_site) call_site->distinct = true;
  FOR_BODY (inst, callee) {
    Value *copy = in->values.items[inst->id];
    if (!copy || copy->block || (!value_location(copy) && (!call_site || copy->op != OP_CALL))) continue;
    value_extra(in->m, copy)->location = call_site ? location_within(in, value_location(copy), call_site, 0) : NULL;
  }
}

// Leaves the copies outside any block, with the callee's operands.
static void copy_instructions(Inliner *in, const Value *call, const Function *callee) {
  FOR_BODY (inst, callee) {
    // The callee's invocations start out converged as the call's were.
    if (intrinsic_of(inst) == INTRINSIC_CONVERGENCE_ENTRY && value_token(call))
      in->values.items[inst->id] = value_token(call);
    else if (inst->op != OP_RET && inst->op != OP_DEBUG_RECORD)
      in->values.items[inst->id] = inst_clone(in->m, in->caller, inst);
    in->plan->copied += inst->op != OP_DEBUG_RECORD;
  }
}

static void place_copy(Inliner *in, const Value *inst, Block *block, Value *before) {
  Value *copy = in->values.items[inst->id];
  if (!copy || copy->block || copy->op != inst->op) return;
  for (uint32_t i = 0; i < copy->count; i++) set_operand(copy, i, copy_of(in, operand(copy, i)));
  Value *token = value_token(copy);
  if (token)
    extra_of(copy)->token =
        is_instruction(token) && token->block->function == inst->block->function ? copy_of(in, token) : NULL;
  bool is_variable = copy->op == OP_ALLOCA && !copy->count && !inst->block->previous;
  inst_insert(is_variable ? in->caller->first : block, is_variable ? in->caller->first->first : before, copy);
}

// Phis are mended later, all at once, since one block may be the successor of many that are split.
static Block *split_before(Inliner *in, Value *call) {
  Block *head = call->block;
  Value *terminator = head->last;
  inst_unlink(terminator);
  Block *tail = block_split(in->m, call);
  inst_insert(tail, NULL, terminator);
  if (!map_get(&in->exits, head->value.id)) map_put(in->m->scratch, &in->exits, head->value.id, tail);
  return tail;
}

static Value *place_blocks_at(Inliner *in, Value *call, const Function *callee) {
  Module *m = in->m;
  Block *head = call->block, *tail = split_before(in, call);
  FOR_BLOCKS (block, callee) {
    Block *copy = block_new(m, in->caller);
    block_place_after(copy, tail->previous);
    if (value_name(&block->value).size) value_set_name(m, &copy->value, value_name(&block->value));
    in->blocks.items[block->value.id] = &copy->value;
    VEC_PUSH(m->scratch, &in->unscanned, copy);
  }
  Builder b = builder_before(m, call);
  Value *result = call->type->kind == TYPE_VOID ? NULL : build_phi(&b, call->type);
  builder_move_to_end(&b, head);
  build_br(&b, head->next);
  FOR_BLOCKS (block, callee) {
    builder_move_to_end(&b, as_block(in->blocks.items[block->value.id]));
    FOR_INSTS (inst, block) place_copy(in, inst, b.block, NULL);
    if (block->last->op != OP_RET) continue;
    if (result) phi_add(m, result, copy_of(in, operand(block->last, 0)), b.block);
    build_br(&b, tail);
  }
  if (result && phi_count(result) <= 1)
    value_replace(result, phi_count(result) ? phi_value(result, 0) : const_poison(m, call->type));
  return result;
}

// Unoptimised HLSL says how large a texel is only on the function that returns the pointer to one.
static void keep_result_size(Module *m, Value *result, const Function *callee) {
  uint64_t size = callee->attrs->result.dereferenceable;
  if (!size || intrinsic_of(result) != INTRINSIC_UNKNOWN || call_attrs(result)) return;
  AttrList *attrs = attrs_copy(m, NULL, 0);
  attrs->result.dereferenceable = size;
  value_extra(m, result)->attrs = attrs;
}

static void require_room(const Inlining *plan, const Value *call, uint64_t size) {
  if (plan->copied + size <= MOST_COPIED) return;
  fail_on(plan->m, call, "inlining '%.*s', as %s requires, would copy more than %d instructions, which is the limit",
          STR_ARG(function_name(called_function(call))),
          plan->m->target->has_logical_pointers ? "Vulkan" : "this target", MOST_COPIED);
}

static void inline_call(Inliner *in, Value *call, Function *callee) {
  Module *m = in->m;
  if (call->source_type != callee->type)
    fail_on(m, call, "the call does not have the type of '%.*s'", STR_ARG(function_name(callee)));

  clear_copies(m, &in->values, callee->value_count);
  clear_copies(m, &in->blocks, callee->block_count);
  Builder b = builder_before(m, call);
  b.token = NULL;
  for (uint32_t i = 0; i < callee->type->member_count; i++)
    in->values.items[callee->arguments[i]->id] = pass_argument(&b, call, callee, i);
  copy_instructions(in, call, callee);
  if (m->keeps_debug_info && m->has_debug_info) relocate_copies(in, call, callee);

  Value *last = callee->first->last, *result = NULL;
  if (last->op == OP_RET) {
    FOR_INSTS (inst, callee->first) place_copy(in, inst, call->block, call);
    if (last->count) result = copy_of(in, operand(last, 0));
    if (result) keep_result_size(m, result, callee);
  } else {
    result = place_blocks_at(in, call, callee);
  }
  if (result)
    value_replace(call, result);
  else
    value_remove(call);
}

static bool asks_to_stay(const Value *call) {
  return call->source_type != called_function(call)->type || is_annotated(call) ||
         (call_attrs(call) && attr_has(&call_attrs(call)->function, ATTR_NO_INLINE));
}

// Goes backwards, so that each instruction moves in one split at most.
static void scan_block(Inliner *in, Block *block) {
  for (Value *after = block->last; after->previous;) {
    Value *inst = after->previous;
    Function *callee = defined_callee(inst);
    if (!callee || !in->plan->by_id[callee->value.id]->is_chosen || (in->plan->is_optional && asks_to_stay(inst))) {
      after = inst;
      continue;
    }
    require_room(in->plan, inst, in->plan->by_id[callee->value.id]->size);
    inline_call(in, inst, callee);
    if (after->block != block) after = block->last;
  }
}

static void inline_into(Inliner *in, Function *fn) {
  in->caller = fn;
  in->exits = (Map){0};
  FOR_BLOCKS (block, fn) VEC_PUSH(in->m->scratch, &in->unscanned, block);
  while (in->unscanned.count) scan_block(in, VEC_POP(&in->unscanned));
  if (!in->exits.table.count) return;
  FOR_BLOCKS (block, fn)
    FOR_PHIS (phi, block)
      for (uint32_t i = 0; i < phi_count(phi); i++) {
        Block *exit = map_get(&in->exits, phi_block(phi, i)->value.id);
        if (exit) set_operand(phi, 2 * i + 1, &exit->value);
      }
  order_blocks(in->m, fn);
}

static bool calls_chosen(const Inlining *plan, const Callee *caller) {
  for (uint32_t i = 0; i < caller->calls.count; i++)
    if (plan->by_id[call_callee(caller->calls.items[i])->id]->is_chosen) return true;
  return false;
}

bool inline_chosen(Inlining *plan) {
  Module *m = plan->m;
  for (uint32_t i = 0; i < plan->order.count; i++)
    if (plan->order.items[i]->is_chosen && plan->order.items[i]->recursion)
      fail_recursion(m, plan->order.items[i]->recursion);
  Inliner in = {m, plan};
  FOR_DEFINITIONS (fn, m)
    if (will_remain(plan->by_id[fn->value.id]) && calls_chosen(plan, plan->by_id[fn->value.id])) inline_into(&in, fn);
  if (in.caller) remove_dead_code(m);
  return in.caller != NULL;
}

Function *copy_function(Inlining *plan, Function *fn) {
  Module *m = plan->m;
  Function *copy = function_new(m, function_name(fn), fn->type);
  copy->linkage = LINKAGE_INTERNAL;
  copy->convention = fn->convention;
  copy->attrs = attrs_copy(m, fn->attrs, 0);
  value_set_position(&copy->value, value_position(&fn->value));
  for (uint32_t i = 0; i < fn->type->member_count; i++)
    if (value_name(fn->arguments[i]).size) value_set_name(m, copy->arguments[i], value_name(fn->arguments[i]));
  Value *call = define_as_call(m, copy, fn);
  value_set_position(call, value_position(&fn->value));
  require_room(plan, call, plan->by_id[fn->value.id]->own_size);
  ArenaMark mark = arena_mark(m->scratch);
  inline_call(&(Inliner){m, plan, copy}, call, fn);
  arena_release(m->scratch, mark);
  order_blocks(m, copy);
  return copy;
}
