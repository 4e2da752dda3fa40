// Runs llvm.global_ctors before any kernel, with no help from the driver: none is required to obey SPIR-V's Initializer
// mode, and PoCL misruns a module that has it.
//
// Most constructors are evaluated at compile time. For the rest, each kernel starts with a call of this:
//
//   if (get_local_linear_id() == 0)
//     while (state != DONE)
//       if (compare_exchange(&state, WAITING, RUNNING)) { constructors(); state = DONE; }
//   barrier();
//
// C++ for OpenCL makes each constructor a kernel, which a host may launch first. So an evaluated one stays as an empty
// kernel, and any other notes that it has run.
#include "ir/rewrite.h"
#include "opencl/opencl.h"
#include "pass/constructor_list.h"
#include "pass/evaluate.h"
#include "pass/move_body.h"

enum { EVALUATION_BUDGET = 1 << 22 }; // bounds both time and memory: see evaluate_into_initializers
enum { STATE_WAITING, STATE_RUNNING, STATE_DONE };

static const char list_name[] = "llvm.global_ctors";

// Whether llvm.global_ctors is left for a linker. That is so in a module with no kernel to run the constructors, if the
// target has the function pointers that the list needs.
static bool keeps_list(const Module *m) {
  FOR_FUNCTIONS (fn, m)
    if (is_kernel(fn)) return false;
  return may_use(m->target, CAPABILITY(FunctionPointersINTEL));
}

static void make_empty(Module *m, Function *kernel) {
  while (kernel->first) block_remove(kernel->first);
  Builder b = builder_at_end(m, block_append_new(m, kernel));
  build_ret(&b, NULL);
}

void evaluate_constructors(Module *m) {
  Global *list = find_constructor_list(m, list_name);
  if (!list || keeps_list(m)) return;
  Constructors constructors = read_constructor_list(m, list);
  uint64_t budget = EVALUATION_BUDGET;
  uint32_t done = 0;
  while (done < constructors.count && evaluate_into_initializers(m, constructors.items[done].function, &budget)) done++;

  ValueVec remaining = {0};
  bool *is_remaining = ARENA_ARRAY(m->scratch, bool, m->constant_count);
  for (uint32_t i = done; i < constructors.count; i++) {
    VEC_PUSH(m->scratch, &remaining, operand(global_initializer(list), constructors.items[i].index));
    is_remaining[constructors.items[i].function->value.id] = true;
  }
  for (uint32_t i = 0; i < done; i++) {
    Function *fn = constructors.items[i].function;
    if (fn->entry_point && !is_remaining[fn->value.id]) make_empty(m, fn);
  }
  if (!remaining.count) {
    value_remove(&list->value);
    return;
  }
  list->value_type = type_array(m, remaining.items[0]->type, remaining.count);
  global_set_initializer(m, list, const_aggregate(m, list->value_type, remaining.items, remaining.count));
}

static Value *new_word(Module *m, Str name) {
  Global *g = global_new(m, name, m->i32, SPACE_GLOBAL);
  g->linkage = LINKAGE_INTERNAL;
  global_set_initializer(m, g, const_i32(m, 0));
  return &g->value;
}

static Value *build_on_word(Builder *b, Op op, Ordering ordering, Value *const *values, uint32_t count) {
  Atomic atomic = {.ordering = ordering, .failure_ordering = ORDER_MONOTONIC, .scope = SCOPE_DEVICE};
  return build_atomic_access(b, op, b->m->i32, atomic, values, count);
}

// A constructor that the host can start too.
typedef struct Startable {
  Function *body;
  Value *has_run;
} Startable;

static Startable *note_when_started(Module *m, Function *fn) {
  Startable *startable = ARENA_NEW(m->scratch, Startable);
  startable->has_run = new_word(m, str_format(m->arena, "%.*s.has_run", STR_ARG(function_name(fn))));
  startable->body = move_body_out(m, fn);
  Builder b = builder_after(m, define_as_call(m, fn, startable->body));
  build_on_word(&b, OP_STORE, ORDER_MONOTONIC, VALUES(startable->has_run, const_i32(m, 1)));
  return startable;
}

static void call_constructors(Builder *b, const Constructors *constructors) {
  Module *m = b->m;
  Map startables = {0};
  for (uint32_t i = 0; i < constructors->count; i++) {
    Function *fn = constructors->items[i].function;
    if (!fn->entry_point) {
      // Another module's kernel cannot be called. That module runs it.
      if (!is_kernel(fn)) build_call(b, fn, NO_VALUES);
      continue;
    }
    Startable *startable = map_get(&startables, fn->value.id);
    if (!startable) map_put(m->scratch, &startables, fn->value.id, startable = note_when_started(m, fn));
    Branch branch = branch_begin(b, is_zero(b, build_load(b, m->i32, startable->has_run, 0)));
    build_call(b, startable->body, NO_VALUES);
    branch_end(b, &branch, NULL, NULL);
  }
}

// Defines the function at the top of this file. It cannot deadlock, however few groups run at a time, because a group
// waits only for one that is already running.
static Function *define_construct_once(Module *m, const Constructors *constructors) {
  Builder b = define_procedure(m, STR("construct_once"));
  Value *state = new_word(m, STR("construction_state"));

  Branch first_of_group = branch_begin(&b, is_zero(&b, build_local_linear_id(&b)));
  Loop wait = loop_begin(&b);
  Value *seen = build_on_word(&b, OP_LOAD, ORDER_ACQUIRE, VALUES(state));
  Branch unclaimed = branch_begin(&b, build_compare_int(&b, ICMP_EQ, seen, STATE_WAITING));
  Value *claim = build_on_word(&b, OP_CMPXCHG, ORDER_MONOTONIC,
                               VALUES(state, const_i32(m, STATE_WAITING), const_i32(m, STATE_RUNNING)));
  Branch claimed = branch_begin(&b, build_extract(&b, claim, 1));
  call_constructors(&b, constructors);
  build_on_word(&b, OP_STORE, ORDER_RELEASE, VALUES(state, const_i32(m, STATE_DONE)));
  branch_end(&b, &claimed, NULL, NULL);
  branch_end(&b, &unclaimed, NULL, NULL);
  loop_end(&b, &wait, build_compare_int(&b, ICMP_NE, seen, STATE_DONE));
  branch_end(&b, &first_of_group, NULL, NULL);
  build_group_barrier(&b, SpvMemorySemanticsCrossWorkgroupMemoryMask);
  return b.block->function;
}

void construct_at_first_launch(Module *m) {
  Global *list = find_constructor_list(m, list_name);
  if (!list || keeps_list(m)) return;
  Constructors constructors = read_constructor_list(m, list);
  bool *is_constructor = ARENA_ARRAY(m->scratch, bool, m->constant_count), are_kernels = true;
  for (uint32_t i = 0; i < constructors.count; i++) {
    is_constructor[constructors.items[i].function->value.id] = true;
    are_kernels &= is_kernel(constructors.items[i].function);
  }
  VEC(Function *) kernels = {0};
  // An empty kernel may be an evaluated constructor, which a host launches before the others.
  FOR_DEFINITIONS (fn, m)
    if (fn->entry_point && !is_constructor[fn->value.id] && fn->first->first->op != OP_RET)
      VEC_PUSH(m->scratch, &kernels, fn);
  // With no kernel to run them, plain functions stay in the list, which needs function pointers.
  if (kernels.count || are_kernels) value_remove(&list->value);
  Function *construct_once = kernels.count ? define_construct_once(m, &constructors) : NULL;
  for (uint32_t i = 0; i < kernels.count; i++) {
    Builder b = builder_at_entry(m, kernels.items[i]);
    build_call(&b, construct_once, NO_VALUES);
  }
}
