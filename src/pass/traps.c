// Core SPIR-V cannot end a work-item, so a trap returns, and so does each caller up to the entry point.
// A function that may also return normally tells its callers which it was, in a bool beside its result.
//
//   define i32 @at(i32 %i) {             define { i32, i1 } @at(i32 %i) {
//   bad:  call void @llvm.trap()         bad:  ret { i32, i1 } { i32 undef, i1 true }
//   good: ret i32 %x                     good: ret { i32, i1 } { i32 %x, i1 false }
//
//   %x = call i32 @at(i32 %i)            %pair = call { i32, i1 } @at(i32 %i)
//                                        br i1 (%pair's bool), label %return, label %go_on
//
// An export, and a function whose address is taken, keeps its signature as a wrapper around such a function.
//
// With SPV_KHR_abort, none of that is needed for a trap:
//
//   call void @llvm.trap()               spirv OpAbortKHR i32 -1
//   br label %next                       unreachable
#include "ir/call_graph.h"
#include "ir/cfg.h"
#include "ir/rewrite.h"
#include "pass/move_body.h"
#include "pass/passes.h"
#include "spirv/target.h"

typedef struct TrapFacts {
  Function *reporter; // what its callers call to learn whether it trapped
  bool may_trap;
  bool never_returns;
  bool is_referenced; // of any constant: something other than a direct call names it
} TrapFacts;

typedef struct TrapLowering {
  Module *m;
  TrapFacts *facts; // by constant id, for the constants that the pass began with
  uint32_t fact_count;
  CallGraph graph;
  ValueVec indirect_calls;
  VEC(Function *) trapping;
} TrapLowering;

static bool is_trap(Intrinsic intrinsic) { return intrinsic == INTRINSIC_TRAP || intrinsic == INTRINSIC_UBSAN_TRAP; }

// A call that cannot return counts as a trap too. Its callee may be in another module, where a trap returns as well.
static bool ends_work_item(const Value *inst) {
  if (inst->op != OP_CALL) return false;
  const Function *callee = called_function(inst);
  if (callee && callee->intrinsic) return is_trap((Intrinsic)callee->intrinsic);
  const Value *next = inst->next;
  while (next->op == OP_DEBUG_RECORD) next = next->next;
  return (next->op == OP_UNREACHABLE && !next->count) || (callee && attr_has(&callee->attrs->function, ATTR_NO_RETURN));
}

static bool holds_trap(const Function *fn) {
  FOR_BODY (inst, fn)
    if (ends_work_item(inst)) return true;
  return false;
}

// Looks only at symbols and masks, so that a module without traps pays next to nothing.
static bool module_may_trap(const Module *m) {
  FOR_FUNCTIONS (fn, m)
    if (is_trap((Intrinsic)fn->intrinsic) || attr_has(&fn->attrs->function, ATTR_NO_RETURN) ||
        (fn->ops & OP_BIT(OP_UNREACHABLE) && holds_trap(fn)))
      return true;
  return false;
}

static TrapFacts *facts_of(const TrapLowering *l, const Function *fn) {
  return fn && fn->value.id < l->fact_count ? &l->facts[fn->value.id] : NULL;
}

static void note_may_trap(TrapLowering *l, Function *fn) {
  if (facts_of(l, fn)->may_trap) return;
  facts_of(l, fn)->may_trap = true;
  VEC_PUSH(l->m->scratch, &l->trapping, fn);
}

static void note_references(TrapLowering *l, const Value *user, uint32_t operand_count, ValueVec *referenced) {
  for (uint32_t i = 0; i < operand_count; i++) {
    Value *v = operand(user, i);
    if (!is_constant(v) || l->facts[v->id].is_referenced) continue;
    l->facts[v->id].is_referenced = true;
    VEC_PUSH(l->m->scratch, referenced, v);
  }
}

static void gather_facts(TrapLowering *l) {
  Module *m = l->m;
  ValueVec referenced = {0};
  FOR_GLOBALS (g, m) note_references(l, &g->value, g->value.count, &referenced);
  FOR_DEFINITIONS (fn, m) {
    bool returns = false;
    FOR_BODY (inst, fn) {
      const Function *callee = called_function(inst);
      note_references(l, inst, callee ? call_argument_count(inst) : inst->count, &referenced);
      returns |= inst->op == OP_RET;
      if (ends_work_item(inst)) note_may_trap(l, fn);
      if (callee && inst->source_type != callee->type) facts_of(l, callee)->is_referenced = true;
      if (is_indirect_call(inst)) VEC_PUSH(m->scratch, &l->indirect_calls, inst);
    }
    facts_of(l, fn)->never_returns = !returns;
  }
  while (referenced.count) {
    const Value *v = VEC_POP(&referenced);
    note_references(l, v, v->count, &referenced);
  }
}

// Turns `p(x)` into `p == fn ? fn(x) : p(x)`, since only a direct call can learn of a trap. Returns the indirect call.
static Value *call_directly_if_equal(TrapLowering *l, Value *call, Function *fn) {
  Module *m = l->m;
  Builder b = builder_before(m, call);
  Value *pointer = call_callee(call), *address = build_cast(&b, OP_ADDRSPACECAST, &fn->value, pointer->type);
  Branch branch = branch_begin(&b, build_compare(&b, ICMP_EQ, pointer, address));
  Value *direct = build_call(&b, fn, operands(call), call_argument_count(call));
  VEC_PUSH(m->scratch, &l->graph.calls[fn->value.id], direct);
  branch_else(&b, &branch);
  Value *indirect = inst_clone(m, b.block->function, call);
  inst_insert(b.block, b.before, indirect);
  Value *result = branch_end(&b, &branch, call->type->kind == TYPE_VOID ? NULL : direct, indirect);
  if (result)
    value_replace(call, result);
  else
    value_remove(call);
  return indirect;
}

static void follow_traps_to_callers(TrapLowering *l) {
  for (uint32_t next = 0; next < l->trapping.count; next++) {
    Function *fn = l->trapping.items[next];
    const TrapFacts *facts = facts_of(l, fn);
    for (uint32_t i = 0; facts->is_referenced && !fn->entry_point && i < l->indirect_calls.count; i++) {
      Value **call = &l->indirect_calls.items[i];
      if ((*call)->source_type == fn->type && !ends_work_item(*call)) *call = call_directly_if_equal(l, *call, fn);
    }
    const ValueVec *calls = &l->graph.calls[fn->value.id];
    for (uint32_t i = 0; i < calls->count; i++) note_may_trap(l, calls->items[i]->block->function);
  }
}

// `result` is NULL for a void function.
static Value *build_report(Builder *b, Value *result, bool has_trapped) {
  Value *flag = const_bool(b->m, has_trapped);
  return result ? build_composite(b, b->block->function->type->element, VALUES(result, flag)) : flag;
}

// Drivers fail on a struct that holds a handle, so such a result goes through one more parameter instead.
static bool is_returned_in_memory(const Type *result) { return (result->traits & TRAIT_HANDLE) != 0; }

static Type *reporter_type(Module *m, const Type *old) {
  TypeVec parameters = {0};
  for (uint32_t i = 0; i < old->member_count; i++) VEC_PUSH(m->scratch, &parameters, old->members[i]);
  Type *result = m->i1;
  if (is_returned_in_memory(old->element))
    VEC_PUSH(m->scratch, &parameters, type_pointer(m, SPACE_FUNCTION));
  else if (old->element->kind != TYPE_VOID)
    result = type_struct(m, (Type *[]){old->element, m->i1}, 2, false);
  return type_function(m, result, parameters.items, parameters.count, old->flags & TYPE_VARIADIC);
}

static void add_flag_to_result(Module *m, Function *fn) {
  const Type *old = fn->type;
  function_set_type(m, fn, reporter_type(m, old));
  fn->traits |= fn->type->element->traits;
  fn->result_pointee_hint = NULL;
  // Drivers accept `sret` only in a void function.
  AttrList *attrs = attrs_copy(m, fn->attrs, old->member_count);
  attrs->result = (AttrSet){0};
  for (uint32_t i = 0; i < old->member_count; i++) attrs->parameters[i].kinds &= ~((uint64_t)1 << ATTR_STRUCT_RET);
  if (is_returned_in_memory(old->element))
    attrs->function.kinds &= ~((uint64_t)1 << ATTR_READ_NONE | (uint64_t)1 << ATTR_READ_ONLY);
  fn->attrs = attrs;
  FOR_BLOCKS (block, fn) {
    Value *ret = block->last;
    if (ret->op != OP_RET) continue;
    Builder b = builder_before(m, ret);
    if (is_returned_in_memory(old->element)) build_store(&b, fn->arguments[old->member_count], operand(ret, 0), 0);
    build_ret(&b, build_report(&b, fn->type->element == m->i1 ? NULL : operand(ret, 0), false));
    value_remove(ret);
  }
}

// Replaces a call that has the old signature. Returns whether the callee trapped.
static Value *call_reporter(Builder *b, Value *call, Function *reporter) {
  Value **arguments = arena_copy(b->m->scratch, operands(call), call->count * sizeof(Value *));
  uint32_t count = call_argument_count(call);
  if (is_returned_in_memory(call->type)) arguments[count++] = build_alloca(b, call->type);
  Value *report = build_call(b, reporter, arguments, count);
  if (call->type->kind == TYPE_VOID)
    value_remove(call);
  else if (is_returned_in_memory(call->type))
    value_replace(call, build_load(b, call->type, arguments[count - 1], 0));
  else
    value_replace(call, build_extract(b, report, 0));
  return report->type == b->m->i1 ? report : build_extract(b, report, 1);
}

static Function *make_reporter(TrapLowering *l, Function *fn) {
  Module *m = l->m;
  bool keeps_signature = !linkage_is_local(fn->linkage) || facts_of(l, fn)->is_referenced;
  Function *reporter = keeps_signature ? move_body_out(m, fn) : fn;
  add_flag_to_result(m, reporter);
  if (!keeps_signature) return reporter;
  Value *call = define_as_call(m, fn, fn);
  Builder b = builder_after(m, call);
  call_reporter(&b, call, reporter);
  return reporter;
}

static void return_after_trap(Builder *b, bool reports) {
  Type *type = b->block->function->type->element;
  if (reports)
    build_ret(b, build_report(b, type == b->m->i1 ? NULL : const_undef(b->m, type->members[0]), true));
  else
    build_ret(b, type->kind == TYPE_VOID ? NULL : const_undef(b->m, type));
}

static void return_if_reported(Module *m, Value *call, Function *reporter, bool reports) {
  block_split(m, call->next);
  Builder b = builder_after(m, call);
  Block *go_on = b.block->next, *leave = block_new(m, go_on->function);
  block_place_after(leave, b.block);
  build_cond_br(&b, call_reporter(&b, call, reporter), leave, go_on);
  builder_move_to_end(&b, leave);
  return_after_trap(&b, reports);
}

static void lower_call(const TrapLowering *l, Value *call, bool reports) {
  const TrapFacts *callee = facts_of(l, called_function(call));
  bool may_trap = callee && callee->may_trap;
  bool always_traps = ends_work_item(call) || (may_trap && callee->never_returns);
  // A call with another type than its callee's is undefined, and is left alone.
  Function *reporter = may_trap ? callee->reporter : NULL;
  if (reporter && called_function(call) != reporter && call->source_type != called_function(call)->type) return;
  Builder b = builder_before(l->m, call);
  Value *rest = call->next;
  bool is_intrinsic = intrinsic_of(call) != INTRINSIC_NONE;
  if (reporter) return_if_reported(l->m, call, reporter, reports);
  if (!always_traps) return;
  builder_move_to_end(&b, rest->block);
  block_split(l->m, rest);
  return_after_trap(&b, reports);
  if (is_intrinsic) value_remove(call);
}

// Goes backwards, so that each instruction moves in one split at most.
static void lower_calls(const TrapLowering *l, Function *fn, bool reports) {
  for (Block *block = fn->last; block; block = block->previous)
    FOR_INSTS_BACKWARDS (inst, block)
      if (inst->op == OP_CALL) lower_call(l, inst, reports);
  order_blocks(l->m, fn);
}

// One part of what the blocks return, as a phi for each scalar in it. `values` is in the order of `returns`.
static Value *merge_returned(Builder *b, const ValueVec *returns, Value *const *values) {
  Module *m = b->m;
  Type *type = values[0]->type;
  if (type->kind != TYPE_STRUCT) {
    Builder at_start = {m, b->block, b->block->first};
    Value *phi = build_phi(&at_start, type);
    for (uint32_t i = 0; i < returns->count; i++) phi_add(m, phi, values[i], returns->items[i]->block);
    return phi;
  }
  Value **parts = ARENA_ARRAY(m->scratch, Value *, returns->count), *merged = const_undef(m, type);
  for (uint32_t member = 0; member < type->member_count; member++) {
    for (uint32_t i = 0; i < returns->count; i++) {
      Builder before_return = builder_before(m, returns->items[i]);
      parts[i] = build_extract(&before_return, values[i], member);
    }
    merged = build_insert(b, merged, merge_returned(b, returns, parts), member);
  }
  return merged;
}

// A driver that inlines a function with several returns makes a phi of them, and Intel's CPU runtime crashes when it
// vectorises a phi of structs. So a kernel's function builds its report in one place.
static void return_from_one_block(Module *m, Function *reporter) {
  ValueVec returns = {0}, reports = {0};
  FOR_BLOCKS (block, reporter) {
    if (block->last->op != OP_RET) continue;
    VEC_PUSH(m->scratch, &returns, block->last);
    VEC_PUSH(m->scratch, &reports, operand(block->last, 0));
  }
  if (returns.count < 2) return;
  Block *exit = block_append_new(m, reporter);
  Builder b = builder_at_end(m, exit);
  build_ret(&b, merge_returned(&b, &returns, reports.items));
  for (uint32_t i = 0; i < returns.count; i++) {
    b = builder_before(m, returns.items[i]);
    build_br(&b, exit);
    value_remove(returns.items[i]);
  }
}

// The messages are those of LLVM's back end: all ones, or the kind of check that failed.
static Value *abort_in_place_of(Module *m, Value *trap) {
  Builder b = builder_before(m, trap);
  Value *message = intrinsic_of(trap) == INTRINSIC_TRAP ? const_i32(m, UINT32_MAX)
                                                        : build_int_resize(&b, operand(trap, 0), m->i32, false);
  Value *inst = build_spirv(&b, SpvOpAbortKHR, m->void_type, &message, 1);
  value_remove(trap);
  return inst;
}

// Leaves only `unreachable` after each OpAbortKHR, as the emitter expects.
static void end_blocks_at_aborts(Module *m, Function *fn, bool traps_abort) {
  bool has_split = false;
  for (Block *block = fn->last; block; block = block->previous)
    FOR_INSTS_BACKWARDS (inst, block) {
      Value *last = traps_abort && is_trap(intrinsic_of(inst)) ? abort_in_place_of(m, inst) : inst;
      if (!is_spirv(last, SpvOpAbortKHR)) continue;
      const Value *message = operand(last, 0);
      if (message->type->traits & (TRAIT_BOOL | TRAIT_HANDLE) || message->op == OP_METADATA)
        fail_on(m, last, "an abort's message may hold only numbers and pointers, and no i1");
      block_split(m, last->next);
      Builder b = builder_after(m, last);
      build(&b, OP_UNREACHABLE, m->void_type, NO_VALUES);
      has_split = true;
    }
  if (has_split) order_blocks(m, fn);
}

void lower_traps(Module *m) {
  if (may_use(m->target, as_last_resort(CAPABILITY(AbortKHR))))
    FOR_DEFINITIONS (fn, m) end_blocks_at_aborts(m, fn, may_use(m->target, CAPABILITY(AbortKHR)));
  if (!module_may_trap(m)) return;
  TrapLowering l = {m, ARENA_ARRAY(m->scratch, TrapFacts, m->constant_count), m->constant_count, call_graph_build(m)};
  gather_facts(&l);
  follow_traps_to_callers(&l);
  for (uint32_t i = 0; i < l.trapping.count; i++) {
    Function *fn = l.trapping.items[i];
    TrapFacts *facts = facts_of(&l, fn);
    if (l.graph.calls[fn->value.id].count && !facts->never_returns) facts->reporter = make_reporter(&l, fn);
  }
  for (uint32_t i = 0; i < l.trapping.count; i++) {
    Function *reporter = facts_of(&l, l.trapping.items[i])->reporter;
    lower_calls(&l, reporter ? reporter : l.trapping.items[i], reporter != NULL);
    if (reporter && reporter->type->element->kind == TYPE_STRUCT && !m->target->has_logical_pointers)
      return_from_one_block(m, reporter);
  }
}
