// Chooses between inlining a function and sharing it.
//
//   define void @twice(ptr %p) { call void @step(ptr %p); call void @step(ptr %p) }
//
// A few such levels are inlined. Forty would make 2^40 copies of the last, so every few levels one stays a function.
#include "builtin/builtin.h"
#include "ir/intrinsic.h"
#include "ir/rewrite.h"
#include "pass/passes.h"
#include "vulkan/calls/calls.h"
#include "vulkan/calls/copies.h"
#include "vulkan/memory/memory.h"
#include "vulkan/memory/shape.h"

enum {
  MOST_ROUNDS = 16,     // of finding callees in promoted variables
  SMALL_SIZE = 32,      // in instructions
  MOST_PARAMETERS = 63, // a reference becomes up to four, and SPIR-V allows 255
};

// How far inlining may grow a module before its callees are shared instead.
typedef enum Allowance {
  ALLOW_SOME,
  ALLOW_MUCH, // sharing would make slow code
  ALLOW_ALL,  // sharing may not compile
} Allowance;

// Functions.

static bool is_candidate(const Function *fn) {
  return passes_references(fn) || fn->type->flags & TYPE_VARIADIC || fn->entry_point ||
         attr_has(&fn->attrs->function, ATTR_ALWAYS_INLINE);
}

// Of handles, only a shader's descriptors can. A kernel's images and samplers are lowered in the kernel itself.
static bool can_be_passed(const Module *m, const Type *type) {
  return !(type->traits & TRAIT_HANDLE) || (!m->host_interface && type_is_descriptor(type));
}

static bool cannot_be_shared(const Function *fn) {
  if (fn->entry_point || fn->type->flags & TYPE_VARIADIC) return true;
  if (!passes_references(fn)) return false;
  for (uint32_t i = 0; i < fn->type->member_count; i++)
    if (!can_be_passed(fn->module, fn->type->members[i])) return true;
  return !linkage_is_local(fn->linkage) || fn->type->member_count > MOST_PARAMETERS ||
         !can_be_passed(fn->module, fn->type->element);
}

static bool is_any_candidate(const Callee *callee) { return is_candidate(callee->fn); }

static bool is_better_inlined(const Callee *callee) {
  return is_candidate(callee->fn) &&
         (cannot_be_shared(callee->fn) || callee->call_count == 1 || callee->size <= SMALL_SIZE);
}

// What the module's instructions need.

static bool is_stage_pointer(const Value *v) {
  if (v->type->kind != TYPE_POINTER) return false;
  uint32_t space = pointer_root(v)->type->address_space;
  return space == SPACE_INPUT || space == SPACE_OUTPUT || space >= SPACE_OTHER_STORAGE;
}

// An import takes only whole variables, and a stage's variable only offsets that follow its type.
static bool needs_known_roots(Module *m, const Value *call) {
  const Function *callee = called_function(call);
  if (!callee || !passes_references(callee)) return false;
  if (callee->intrinsic) return callee->intrinsic == INTRINSIC_STRUCTURED_ALLOCA;
  if (function_is_declaration(callee)) return !is_builtin(m, callee);
  for (uint32_t i = 0; i < call_argument_count(call); i++)
    if (is_stage_pointer(operand(call, i))) return true;
  return false;
}

// Some references cannot stay in memory, and no variable is promoted while a call takes its address.
static Allowance allowance_for_data(Module *m, Type *type) {
  if (!(type->traits & (TRAIT_POINTER | TRAIT_HANDLE))) return ALLOW_SOME;
  bool has_wide_pointers = type_size(m, type_pointer(m, SPACE_FUNCTION)) == 8;
  return type->traits & TRAIT_HANDLE || !has_wide_pointers ? ALLOW_ALL : ALLOW_MUCH;
}

static Allowance allowance_for(Module *m, const Value *inst) {
  switch (inst->op) {
  case OP_ALLOCA:
    if (inst->block->previous || (inst->count && !is_constant(operand(inst, 0)))) return ALLOW_ALL;
    return allowance_for_data(m, inst->source_type);
  case OP_STORE:
    return is_constant(pointer_root(operand(inst, 0))) ? ALLOW_SOME : allowance_for_data(m, operand(inst, 1)->type);
  case OP_CALL: return needs_known_roots(m, inst) ? ALLOW_ALL : ALLOW_SOME;
  default: return ALLOW_SOME;
  }
}

static Allowance find_allowance(Module *m) {
  Allowance most = builtins_lack_constants(m) ? ALLOW_ALL : ALLOW_SOME;
  FOR_DEFINITIONS (fn, m) {
    // What an export is given cannot be reached from another function.
    if (!fn->entry_point && !linkage_is_local(fn->linkage) && passes_references(fn)) return ALLOW_ALL;
    FOR_BODY (inst, fn) {
      Allowance allowance = most == ALLOW_ALL ? most : allowance_for(m, inst);
      if (allowance > most) most = allowance;
    }
  }
  return most;
}

// Chooses every candidate, and says whether the module then stays within the allowance.
static bool may_inline_all(Inlining *plan, Allowance allowance) {
  enum { SOME_FACTOR = 3, SOME_SIZE = 4096, MUCH_FACTOR = 8 };
  uint64_t size = choose_callees(plan, is_any_candidate), some = SOME_FACTOR * plan->size + SOME_SIZE;
  return size <= MOST_COPIED && (allowance == ALLOW_ALL || size <= (allowance == ALLOW_MUCH ? MUCH_FACTOR : 1) * some);
}

// The passes.

static void clean_up(Module *m) {
  promote_allocas(m);
  simplify(m);
  remove_dead_code(m);
}

static bool inline_where_better(Module *m) {
  Inlining plan = measure_calls(m);
  choose_callees(&plan, is_better_inlined);
  return inline_chosen(&plan);
}

// Unoptimised code keeps even a known callee in a variable.
static void inline_until_direct(Inlining plan) {
  Module *m = plan.m;
  for (uint32_t round = 0; round < MOST_ROUNDS; round++) {
    choose_callees(&plan, is_any_candidate);
    if (!inline_chosen(&plan) && round > 0) break;
    promote_allocas(m);
    remove_dead_code(m);
    uint64_t copied = plan.copied;
    plan = measure_calls(m);
    plan.copied = copied;
  }
  if (plan.indirect_call)
    fail_on(m, plan.indirect_call,
            "the call is through a function pointer, and Vulkan has none; call the function by name");
}

static bool has_local_function(const Module *m, bool (*is_wanted)(const Function *fn)) {
  FOR_DEFINITIONS (fn, m)
    if (!fn->entry_point && linkage_is_local(fn->linkage) && (!is_wanted || is_wanted(fn))) return true;
  return false;
}

void inline_calls(Module *m) {
  // A function that is never called may be recursive.
  if (has_local_function(m, NULL)) remove_dead_code(m);
  Inlining plan = measure_calls(m);
  if (plan.indirect_call) {
    inline_until_direct(plan);
  } else if (may_inline_all(&plan, ALLOW_SOME)) {
    inline_chosen(&plan);
  } else {
    promote_allocas(m); // or no unoptimised function would be small
    inline_where_better(m);
  }
}

void share_callees(Module *m) {
  if (!has_local_function(m, is_candidate)) return;
  if (inline_where_better(m)) clean_up(m);
  Inlining plan = measure_calls(m);
  if (may_inline_all(&plan, find_allowance(m))) {
    if (inline_chosen(&plan)) clean_up(m);
    return;
  }
  copy_callees(&plan);
  remove_dead_code(m);
  inline_where_better(m);
  clean_up(m);
}
