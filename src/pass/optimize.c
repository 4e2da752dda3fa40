// -O1: cleans each function, inlines those that turn out small, and cleans their callers again. Every step is linear,
// and is repeated a fixed number of times at most.
//
//   define internal i32 @twice(i32 %x) { %v = alloca i32; store %x, %v; ret (add (load %v), (load %v)) }
//   %r = call i32 @twice(i32 21)  ->  42
#include "ir/typing.h"
#include "pass/inline.h"
#include "pass/passes.h"
#include "pass/peephole.h"
#include "pass/simplify.h"

enum {
  MOST_ROUNDS = 4,
  // In instructions.
  SMALL_SIZE = 12,
  SMALL_SIZE_WITH_VARIABLES = 48, // inlining it may free a variable of its caller from memory
};

// A call through a pointer may have become a direct one. If its type is not the function's, it keeps the cast that the
// verifier would have given it.
static void note_known_callees(Module *m, Function *fn) {
  if (!(fn->traits & TRAIT_INDIRECT_CALL)) return;
  FOR_BODY (inst, fn) {
    Function *callee = called_function(inst);
    if (!callee) continue;
    Builder b = builder_before(m, inst);
    if (!callee->intrinsic && !types_match(m, callee->type, inst->source_type))
      set_operand(inst, inst->count - 1, build(&b, OP_BITCAST, callee->value.type, VALUES(&callee->value)));
    inst_note(inst);
  }
}

// Each step takes time for every id that the function has ever used, and most are gone by now.
static void renumber(Function *fn) {
  fn->value_count = fn->block_count = 0;
  for (uint32_t i = 0; i < fn->type->member_count; i++) fn->arguments[i]->id = fn->value_count++;
  FOR_BLOCKS (block, fn) {
    block->value.id = fn->block_count++;
    FOR_INSTS (inst, block) inst->id = fn->value_count++;
  }
}

// Folding may give an array constant indices, and so free it for promotion. Flattening a branch may make the one
// around it short.
static void clean_function(Module *m, Function *fn) {
  if (fn->traits & TRAIT_INEXPRESSIBLE) return;
  uint32_t rounds = 0;
  do {
    simplify_function(m, fn, EFFORT_THOROUGH);
    remove_unread_stores(m, fn);
    remove_dead_instructions(m, fn);
  } while (++rounds < MOST_ROUNDS && promote_function(m, fn));
  rounds = 0;
  do merge_blocks(m, fn);
  while (++rounds < MOST_ROUNDS && flatten_short_branches(m, fn));
  note_known_callees(m, fn);
  renumber(fn);
}

// Unoptimised Clang marks every function `optnone`, which has to come with `noinline`. A driver would obey both.
static void allow_optimization(Module *m, Function *fn) {
  if (!attr_has(&fn->attrs->function, ATTR_OPT_NONE)) return;
  AttrList *attrs = attrs_copy(m, fn->attrs, fn->type->member_count);
  attrs->function.kinds &= ~((uint64_t)1 << ATTR_OPT_NONE | (uint64_t)1 << ATTR_NO_INLINE);
  fn->attrs = attrs;
}

// A host may launch it whatever its linkage, and it need not be an entry point yet.
static bool is_launched(const Function *fn) {
  return fn->entry_point || fn->convention == CONVENTION_SPIR_KERNEL ||
         attr_string(&fn->attrs->function, "hlsl.shader");
}

// Inlining.

// Whether it would mean something else in a caller. Alias scopes hold for one call, and an alloca that is not at the
// start gives memory that lasts until the return. A call through a pointer might become one more to inline, without
// end.
static bool needs_own_function(const Value *inst) {
  if (is_indirect_call(inst)) return true;
  if (inst->op == OP_ALLOCA) return inst->count || inst->block->previous;
  return value_attachments(inst) && (md_attached(inst, "alias.scope") || md_attached(inst, "noalias"));
}

static bool can_inline(const Function *fn) {
  const uint64_t against =
      (uint64_t)1 << ATTR_NO_INLINE | (uint64_t)1 << ATTR_NO_RETURN | (uint64_t)1 << ATTR_STRICT_FP;
  bool may_be_replaced = fn->linkage == LINKAGE_WEAK || fn->linkage == LINKAGE_LINKONCE;
  if ((fn->attrs->function.kinds & against) || may_be_replaced || is_launched(fn) ||
      (fn->type->flags & TYPE_VARIADIC) || is_annotated(&fn->value))
    return false;
  FOR_BODY (inst, fn)
    if (needs_own_function(inst)) return false;
  return true;
}

static bool takes_variables(const Function *fn) {
  for (uint32_t i = 0; i < fn->type->member_count; i++) {
    const Type *type = fn->type->members[i];
    if (type->kind == TYPE_POINTER && (type->address_space == SPACE_FUNCTION || type->address_space == SPACE_GENERIC))
      return true;
  }
  return false;
}

// A local function with one call only moves, so its size does not matter.
static bool is_small(const Callee *callee) {
  const Function *fn = callee->fn;
  if (!callee->call_count || callee->recursion) return false;
  return ((callee->call_count == 1 && linkage_is_local(fn->linkage)) ||
          callee->size <= (takes_variables(fn) ? SMALL_SIZE_WITH_VARIABLES : SMALL_SIZE)) &&
         can_inline(fn);
}

// A function that is launched is not inlined, so it can wait to be cleaned until its callees are in it.
static void inline_small_functions(Module *m) {
  ArenaMark mark = arena_mark(m->scratch);
  Inlining plan = measure_calls(m);
  plan.is_optional = true;
  uint32_t *value_counts = ARENA_ARRAY(m->scratch, uint32_t, m->constant_count);
  FOR_DEFINITIONS (fn, m) value_counts[fn->value.id] = fn->value_count;
  if (choose_callees(&plan, is_small) <= MOST_COPIED / 2) inline_chosen(&plan);
  FOR_DEFINITIONS (fn, m) {
    bool has_grown = value_counts[fn->value.id] != fn->value_count;
    if (has_grown) promote_function(m, fn);
    if (has_grown || is_launched(fn))
      clean_function(m, fn);
    else
      note_known_callees(m, fn);
  }
  arena_release(m->scratch, mark);
}

void optimize(Module *m) {
  if (!m->options->optimizes) return;
  uint32_t root_count = m->roots.count;
  FOR_DEFINITIONS (fn, m) {
    allow_optimization(m, fn);
    promote_function(m, fn);
    if (is_launched(fn))
      VEC_PUSH(m->arena, &m->roots, &fn->value);
    else
      clean_function(m, fn);
  }
  inline_small_functions(m);
  m->roots.count = root_count;
}

void optimize_builtins(Module *m) {
  if (!m->options->optimizes) return;
  FOR_DEFINITIONS (fn, m) simplify_function(m, fn, EFFORT_THOROUGH);
  remove_dead_code(m);
}
