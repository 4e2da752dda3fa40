// A function that never returns, and does nothing that could be seen first, is a trap. Rust's panics are such
// functions: they put a message together on the stack, for a handler that ignores it. That code is large, takes the
// addresses of functions, and is recursive in places, all of which would keep the rest of the program from compiling or
// running.
//
//   define void @index_failed(i64 %i) noreturn {          define void @index_failed(i64 %i) noreturn {
//     %message = alloca [48 x i8]                           call void @llvm.trap()
//     store ptr @format_number, ptr %message        ->      unreachable
//     call void @panic(ptr %message)                      }
//     unreachable
//   }
#include "ir/call_graph.h"
#include "ir/cfg.h"
#include "ir/intrinsic.h"
#include "ir/rewrite.h"
#include "pass/passes.h"

bool is_aborting_function(const Function *fn) {
  return function_is_declaration(fn) && str_is_one_of(function_name(fn), "abort __assert_fail");
}

static bool is_on_own_stack(const Value *pointer) { return pointer_root(pointer)->op == OP_ALLOCA; }

// What a definition does is added later, from its body.
static bool is_visible_call(const Value *call) {
  const Function *callee = called_function(call);
  if (!callee) return true;
  if (callee->intrinsic && intrinsic_is_hint(intrinsic_of(call))) return false;
  switch (intrinsic_of(call)) {
  case INTRINSIC_MEMCPY:
  case INTRINSIC_MEMMOVE:
  case INTRINSIC_MEMSET: return !is_on_own_stack(operand(call, 0));
  case INTRINSIC_LIFETIME_START:
  case INTRINSIC_LIFETIME_END:
  case INTRINSIC_ASSUME:
  case INTRINSIC_TRAP: return false;
  default: return function_is_declaration(callee) && !is_aborting_function(callee) && inst_has_effects(call);
  }
}

static bool is_visible(const Value *inst) {
  if (inst->op == OP_CALL) return is_visible_call(inst);
  if (inst->op == OP_STORE) return !is_on_own_stack(operand(inst, 0));
  if (inst->op == OP_UNREACHABLE) return inst->count != 0; // it stands for another terminator
  return !is_terminator(inst) && inst->op != OP_DEBUG_RECORD && inst_has_effects(inst);
}

static bool never_returns(const Function *fn) {
  return attr_has(&fn->attrs->function, ATTR_NO_RETURN) && !fn->entry_point;
}

static bool calls_a_definition(const CallGraph *graph, const Function *fn) {
  const ValueVec *callees = &graph->callees[fn->value.id];
  for (uint32_t i = 0; i < callees->count; i++)
    if (!function_is_declaration(as_function(callees->items[i]))) return true;
  return false;
}

static void replace_body_by_trap(Module *m, Function *fn) {
  Block *entry = fn->first;
  block_split(m, entry->first);
  Builder b = builder_at_end(m, entry);
  build_intrinsic(&b, INTRINSIC_TRAP, m->void_type, NO_VALUES);
  build(&b, OP_UNREACHABLE, m->void_type, NO_VALUES);
  order_blocks(m, fn);
}

void shorten_fatal_paths(Module *m) {
  bool has_candidate = false, has_changed = false;
  FOR_DEFINITIONS (fn, m) has_candidate |= never_returns(fn);
  if (!has_candidate) return;
  uint32_t *does_something = ARENA_ARRAY(m->scratch, uint32_t, m->constant_count);
  FOR_DEFINITIONS (fn, m)
    FOR_BODY (inst, fn) does_something[fn->value.id] |= is_visible(inst);
  CallGraph graph = call_graph_build(m);
  spread_to_callers(&graph, does_something);
  FOR_DEFINITIONS (fn, m) {
    if (!never_returns(fn) || does_something[fn->value.id] || !calls_a_definition(&graph, fn)) continue;
    replace_body_by_trap(m, fn);
    has_changed = true;
  }
  if (has_changed) remove_dead_code(m);
}
