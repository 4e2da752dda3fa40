// For a static object clang calls functions of the Itanium C++ ABI (3.3.3 and 3.3.6), and links no library that has
// them. In a shader each invocation has its own statics, so the guard of an initialiser is only a flag:
//
//   declare void @__cxa_guard_release(ptr)  ->  define internal void @__cxa_guard_release(ptr %p) { store i32 1, %p }
//
// Work-items share theirs. The ABI has them wait in __cxa_guard_acquire, but one that waits there can keep the one that
// initialises from running, if the two run in step. So they wait where their ways meet again:
//
//   if (__cxa_guard_acquire(&guard)) {        if (compare_exchange(&guard, WAITING, RUNNING)) {
//     initialise();                     ->      initialise();
//     __cxa_guard_release(&guard);              guard = DONE;
//   }                                         }
//                                             while (guard == RUNNING) continue;
#include "ir/call_graph.h"
#include "ir/rewrite.h"
#include "pass/passes.h"
#include "spirv/target.h"

enum { GUARD_WAITING, GUARD_DONE, GUARD_RUNNING = 1 << 8 }; // clang's own code reads the first byte

// NULL unless the module declares it with that result and that many pointers for parameters.
static Function *find_import(Module *m, const char *name, const Type *result, uint32_t count) {
  Value *symbol = module_find_symbol(m, str_of(name));
  Function *fn = symbol && symbol->op == OP_FUNCTION ? as_function(symbol) : NULL;
  if (!fn || !function_is_declaration(fn) || fn->type->element != result || fn->type->member_count != count)
    return NULL;
  for (uint32_t i = 0; i < count; i++)
    if (fn->type->members[i]->kind != TYPE_POINTER) return NULL;
  return fn;
}

// Shaders.

static Builder begin_definition(Module *m, Function *fn) {
  fn->linkage = LINKAGE_INTERNAL;
  return builder_at_end(m, block_append_new(m, fn));
}

// The ABI gives a guard 64 bits and uses 8. A word needs neither Int64 nor Int8.
static void shrink_guards(Module *m) {
  FOR_GLOBALS (g, m) {
    if (!str_starts_with(value_name(&g->value), "_ZGV") || global_initializer(g) != const_zero(m, m->i64)) continue;
    g->value_type = m->i32;
    global_set_initializer(m, g, const_i32(m, GUARD_WAITING));
  }
}

static void define_as_flags(Module *m, Function *acquire, Function *release) {
  if (acquire) {
    shrink_guards(m);
    Builder b = begin_definition(m, acquire);
    Value *is_first = build_compare_int(&b, ICMP_EQ, build_load(&b, m->i32, acquire->arguments[0], 0), GUARD_WAITING);
    build_ret(&b, resize(&b, is_first, m->i32));
  }
  if (release) {
    Builder b = begin_definition(m, release);
    build_store(&b, release->arguments[0], const_i32(m, GUARD_DONE), 0);
    build_ret(&b, NULL);
  }
}

// Kernels.

static bool may_end_work_item(const Value *inst) {
  return inst->op == OP_UNREACHABLE || intrinsic_of(inst) == INTRINSIC_TRAP ||
         intrinsic_of(inst) == INTRINSIC_UBSAN_TRAP;
}

// Whether every way from `start` comes to `meeting`. `may_end` is by function id.
static bool always_arrives(Module *m, Block *start, const Block *meeting, const uint32_t *may_end) {
  Map seen = {0};
  ValueVec work = {0};
  VEC_PUSH(m->scratch, &work, &start->value);
  while (work.count) {
    Block *block = as_block(VEC_POP(&work));
    if (block == meeting || !map_add_key(m->scratch, &seen, block->value.id)) continue;
    FOR_INSTS (inst, block)
      if (inst->op == OP_RET || may_end_work_item(inst) ||
          (called_function(inst) && may_end[called_function(inst)->value.id]))
        return false;
    for (uint32_t i = 0; i < successor_count(block->last); i++)
      VEC_PUSH(m->scratch, &work, &successor(block->last, i)->value);
  }
  return true;
}

// Where a work-item goes that the call has turned away, if all that follows the call is a test of its result.
static Block *find_meeting(Module *m, const Value *call, const uint32_t *may_end) {
  const Value *branch = call->block->last, *test = successor_count(branch) == 2 ? operand(branch, 0) : call;
  if (branch->op != OP_COND_BR || test->op != OP_ICMP || operand(test, 0) != call ||
      operand(test, 1) != const_i32(m, 0) || (test->predicate != ICMP_EQ && test->predicate != ICMP_NE))
    return NULL;
  for (const Value *inst = call->next; inst != branch; inst = inst->next)
    if (inst != test && inst->op != OP_DEBUG_RECORD) return NULL;
  bool is_inverted = test->predicate == ICMP_EQ;
  Block *meeting = successor(branch, !is_inverted);
  return always_arrives(m, successor(branch, is_inverted), meeting, may_end) ? meeting : NULL;
}

static Value *build_on_guard(Builder *b, Op op, Ordering ordering, Value *const *values, uint32_t count) {
  Atomic atomic = {.ordering = ordering, .failure_ordering = ORDER_MONOTONIC, .scope = SCOPE_DEVICE};
  return build_atomic_access(b, op, b->m->i32, atomic, values, count);
}

static void lower_acquire(Module *m, Value *call, Block *meeting) {
  Value *guard = strip_pointer_casts(operand(call, 0)), *start = meeting->first;
  Builder b = builder_before(m, call);
  Value *claim = build_on_guard(&b, OP_CMPXCHG, ORDER_MONOTONIC,
                                VALUES(guard, const_i32(m, GUARD_WAITING), const_i32(m, GUARD_RUNNING)));
  Value *is_first = resize(&b, build_extract(&b, claim, 1), m->i32);
  while (start->op == OP_PHI) start = start->next;
  b = builder_before(m, start);
  Loop wait = loop_begin(&b);
  Value *state = build_on_guard(&b, OP_LOAD, ORDER_ACQUIRE, VALUES(guard));
  loop_end(&b, &wait, build_compare_int(&b, ICMP_EQ, state, GUARD_RUNNING));
  value_replace(call, is_first);
}

static void lower_shared_guards(Module *m, const CallGraph *graph, const Function *acquire, const Function *release) {
  uint32_t *may_end = ARENA_ARRAY(m->scratch, uint32_t, m->constant_count);
  FOR_DEFINITIONS (fn, m)
    FOR_BODY (inst, fn) may_end[fn->value.id] |= may_end_work_item(inst);
  spread_to_callers(graph, may_end);
  const ValueVec *acquires = &graph->calls[acquire->value.id], *releases = &graph->calls[release->value.id];
  Block **meetings = ARENA_ARRAY(m->scratch, Block *, acquires->count);
  for (uint32_t i = 0; i < acquires->count; i++) {
    const Value *call = acquires->items[i];
    meetings[i] = is_constant(strip_pointer_casts(operand(call, 0))) ? find_meeting(m, call, may_end) : NULL;
    if (!meetings[i])
      fail_on(m, call,
              "work-items could wait for ever for this static variable's initialiser, which may trap or does not "
              "rejoin them; define the variable outside the function");
  }
  for (uint32_t i = 0; i < acquires->count; i++) lower_acquire(m, acquires->items[i], meetings[i]);
  for (uint32_t i = 0; i < releases->count; i++) {
    Value *call = releases->items[i];
    Builder b = builder_before(m, call);
    build_on_guard(&b, OP_STORE, ORDER_RELEASE,
                   VALUES(strip_pointer_casts(operand(call, 0)), const_i32(m, GUARD_DONE)));
    value_remove(call);
  }
}

void lower_static_objects(Module *m) {
  Function *acquire = find_import(m, "__cxa_guard_acquire", m->i32, 1);
  Function *release = find_import(m, "__cxa_guard_release", m->void_type, 1);
  if (m->target->entry_kind != ENTRY_KIND_KERNEL && !m->host_interface) {
    define_as_flags(m, acquire, release);
    return;
  }
  const Function *at_exit = find_import(m, "__cxa_atexit", m->i32, 3);
  if (!at_exit && !(acquire && release)) return;
  CallGraph graph = call_graph_build(m);
  if (acquire && release) lower_shared_guards(m, &graph, acquire, release);
  // A program on a device never exits, so what is noted for then never runs.
  for (uint32_t i = 0; at_exit && i < graph.calls[at_exit->value.id].count; i++)
    value_replace(graph.calls[at_exit->value.id].items[i], const_i32(m, 0));
}
