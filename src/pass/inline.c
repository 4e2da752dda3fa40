// Inlines from the top down, into the functions that will remain, so the time is linear in the size of the result
// however deep the calls go.
//
//   define void @set(ptr %p) { store i32 1, ptr %p }
//   call void @set(ptr %v)  ->  store i32 1, ptr %v
#include "base/bits.h"
#include "base/limits.h"
#include "ir/cfg.h"
#include "ir/intrinsic.h"
#include "pass/passes.h"
#include "spirv/device.h"
#include "spirv/target.h"

enum {
  MOST_COPIED = LIMIT_FUNCTION_VALUES / 2, // instructions, in the whole module
  MOST_ROUNDS = 16,                        // of finding callees in promoted variables
};

typedef struct Inliner {
  Module *m;
  bool (*is_chosen)(const Function *fn);
  uint64_t copied;
  uint64_t *sizes;            // by function id: the instructions that inlining it would copy
  const Value *indirect_call; // the first that measure_functions last met
  Function *caller;
  VEC(Block *) unscanned;
  Map exits; // from a split block's id to the block that has its terminator

  ValueVec values, blocks; // the copies, by the callee's ids
} Inliner;

static Function *defined_callee(const Value *inst) {
  Function *callee = called_function(inst);
  return callee && !function_is_declaration(callee) ? callee : NULL;
}

static bool must_inline(const Function *fn) {
  uint32_t traits = fn->type->element->traits;
  for (uint32_t i = 0; i < fn->type->member_count; i++) traits |= fn->type->members[i]->traits;
  return (traits & (TRAIT_POINTER | TRAIT_HANDLE)) || (fn->type->flags & TYPE_VARIADIC) || fn->entry_point ||
         attr_has(&fn->attrs->function, ATTR_ALWAYS_INLINE);
}

static Value *next_instruction(const Value *inst) {
  return inst->next ? inst->next : inst->block->next ? inst->block->next->first : NULL;
}

static _Noreturn void fail_recursion(Module *m, const Value *call) {
  Str name = function_name(called_function(call));
  if (m->target->has_logical_pointers)
    fail_on(m, call, "'%.*s' is recursive, and Vulkan has no recursion; rewrite it as a loop", STR_ARG(name));
  fail_on(m, call, "'%.*s' is recursive, so passing pointers to it needs %s", STR_ARG(name),
          spell_capability(m->arena, m->target->device, SpvCapabilityGenericPointer));
}

// A depth-first search of the call graph, which fails on a cycle. Says whether anything is to be inlined.
static bool measure_functions(Inliner *in) {
  Module *m = in->m;
  in->sizes = ARENA_ARRAY(m->scratch, uint64_t, m->constant_count);
  bool *is_open = ARENA_ARRAY(m->scratch, bool, m->constant_count), has_work = false;
  ValueVec calls = {0};
  in->indirect_call = NULL;
  FOR_DEFINITIONS (root, m) {
    for (Value *inst = in->sizes[root->value.id] ? NULL : root->first->first; inst;) {
      uint32_t id = inst->block->function->value.id;
      const Function *callee = defined_callee(inst);
      is_open[id] = true;
      bool is_recursive = callee && is_open[callee->value.id];
      if (is_recursive && (m->target->has_logical_pointers || in->is_chosen(callee))) fail_recursion(m, inst);
      if (callee && !is_recursive && !in->sizes[callee->value.id]) {
        VEC_PUSH(m->scratch, &calls, inst);
        inst = callee->first->first;
        continue;
      }
      bool is_inlined = callee && in->is_chosen(callee);
      has_work = has_work || is_inlined;
      if (!in->indirect_call && is_indirect_call(inst)) in->indirect_call = inst;
      in->sizes[id] = min_u64(in->sizes[id] + (is_inlined ? in->sizes[callee->value.id] : 1), UINT32_MAX);
      inst = next_instruction(inst);
      if (inst) continue;
      is_open[id] = false;
      inst = calls.count ? VEC_POP(&calls) : NULL;
    }
  }
  return has_work;
}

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
  build_intrinsic(b, INTRINSIC_MEMCPY, m->void_type, VALUES(copy, argument, size, const_bool(m, false)));
  return build_cast(b, OP_ADDRSPACECAST, copy, argument->type);
}

// Leaves the copies outside any block, with the callee's operands.
static void copy_instructions(Inliner *in, const Value *call, const Function *callee) {
  FOR_BODY (inst, callee) {
    // The callee's invocations start out converged as the call's were.
    if (intrinsic_of(inst) == INTRINSIC_CONVERGENCE_ENTRY && value_token(call))
      in->values.items[inst->id] = value_token(call);
    else if (inst->op != OP_RET && inst->op != OP_DEBUG_RECORD)
      in->values.items[inst->id] = inst_clone(in->m, in->caller, inst);
    in->copied++;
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

static void inline_call(Inliner *in, Value *call, Function *callee) {
  Module *m = in->m;
  if (callee == in->caller) fail_recursion(m, call);
  if (call->source_type != callee->type)
    fail_on(m, call, "the call does not have the type of '%.*s'", STR_ARG(function_name(callee)));
  if (in->copied + in->sizes[callee->value.id] > MOST_COPIED)
    fail_on(m, call, "inlining '%.*s', as %s requires, would copy more than %d instructions, which is the limit",
            STR_ARG(function_name(callee)), m->target->has_logical_pointers ? "Vulkan" : "this target", MOST_COPIED);

  clear_copies(m, &in->values, callee->value_count);
  clear_copies(m, &in->blocks, callee->block_count);
  Builder b = builder_before(m, call);
  b.token = NULL;
  for (uint32_t i = 0; i < callee->type->member_count; i++)
    in->values.items[callee->arguments[i]->id] = pass_argument(&b, call, callee, i);
  copy_instructions(in, call, callee);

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

// Goes backwards, so that each instruction moves in one split at most.
static void scan_block(Inliner *in, Block *block) {
  for (Value *after = block->last; after->previous;) {
    Value *inst = after->previous;
    Function *callee = defined_callee(inst);
    if (!callee || !in->is_chosen(callee)) {
      after = inst;
      continue;
    }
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

// Inlines into the functions that will remain, and says whether there was anything to inline.
static bool inline_everywhere(Inliner *in) {
  if (!measure_functions(in)) return false;
  FOR_DEFINITIONS (fn, in->m)
    if (fn->entry_point || !linkage_is_local(fn->linkage) || !in->is_chosen(fn)) inline_into(in, fn);
  remove_dead_code(in->m);
  return true;
}

void inline_chosen_calls(Module *m, bool (*is_chosen)(const Function *fn)) {
  remove_dead_code(m);
  inline_everywhere(&(Inliner){.m = m, .is_chosen = is_chosen});
}

static bool has_local_function(const Module *m) {
  FOR_DEFINITIONS (fn, m)
    if (!fn->entry_point && linkage_is_local(fn->linkage)) return true;
  return false;
}

void inline_calls(Module *m) {
  Inliner in = {.m = m, .is_chosen = must_inline};
  bool has_indirect_calls = false;
  // A function that is never called may be recursive.
  if (has_local_function(m)) remove_dead_code(m);
  for (uint32_t round = 0; round < MOST_ROUNDS; round++) {
    bool has_work = inline_everywhere(&in);
    has_indirect_calls |= in.indirect_call != NULL;
    if (!has_indirect_calls) return;
    if (round > 0 && !has_work) break;
    // Unoptimised code keeps even a known callee in a variable.
    promote_allocas(m);
    remove_dead_code(m);
  }
  measure_functions(&in);
  if (in.indirect_call)
    fail_on(m, in.indirect_call,
            "the call is through a function pointer, and Vulkan has none; call the function by name");
}
