// Reshapes each function's control flow into nested constructs, each with its merge instruction.
//
//   loop: br i1 %again, label %loop, label %done  ->  loop:  OpLoopMerge %done, %latch
//                                                     latch: br i1 %again, label %loop, label %done
#include "vulkan/structurizer/structurize.h"

#include "ir/intrinsic.h"
#include "ir/rewrite.h"
#include "vulkan/structurizer/plan.h"

// lavapipe ignores the conditions of branches that nest more than 80 deep, and adds a few of its own.
enum { SAFE_NESTING = 72 };

_Noreturn void fail_control_nesting(Module *m, Function *fn) {
  fail_on(m, &fn->value, "loops nest too deeply for SPIR-V, whose limit is %d constructs", LIMIT_CONTROL_NESTING);
}

static bool gives_token(Intrinsic intrinsic) {
  return intrinsic >= INTRINSIC_CONVERGENCE_ENTRY && intrinsic <= INTRINSIC_CONVERGENCE_LOOP;
}

static void remove_tokens(Function *fn) {
  FOR_BODY (inst, fn) {
    if (has_extra(inst)) extra_of(inst)->token = NULL;
    if (gives_token(intrinsic_of(inst))) value_replace(inst, const_zero(fn->module, inst->type));
  }
}

// A block that was merged with the one after its loop uses the loop's token and then an outer one. Only its first
// part belongs in the loop.
static void split_at_token_changes(Module *m, Function *fn) {
  FOR_BLOCKS (block, fn) {
    const Value *later = NULL;
    FOR_INSTS_BACKWARDS (inst, block) {
      const Value *token = value_token(inst);
      if (!token || !is_instruction(token)) continue;
      if (later && later != token && later->block != block) {
        Builder b = builder_at_end(m, block);
        build_br(&b, block_split(m, inst->next));
      }
      later = token;
    }
  }
}

static bool is_bare_exit(const Block *block, bool with_returns) {
  const Value *last = block->last;
  if (block_first_after_phis(block) != last) return false;
  return last->op == OP_RET ? with_returns : last->op == OP_UNREACHABLE && !last->count;
}

static void copy_exit(Module *m, Block *from, const Block *exit, Value *result) {
  Value *copy = inst_clone(m, from->function, exit->last);
  if (result) set_operand(copy, 0, result);
  if (from->last->op == OP_BR) {
    value_remove(from->last);
    inst_insert(from, NULL, copy);
    return;
  }
  Block *own = block_new(m, from->function);
  block_place_after(own, from);
  inst_insert(own, NULL, copy);
  for (uint32_t i = 0; i < successor_count(from->last); i++)
    if (successor(from->last, i) == exit) set_successor(from->last, i, own);
}

// A return may stand anywhere, while a jump to a shared one might cross many scopes.
static bool unshare_exits(Module *m, const Cfg *cfg, bool with_returns) {
  VEC(Block *) exits = {0};
  for (uint32_t n = 0; n < cfg->reachable_count; n++)
    if (cfg_node(cfg, cfg->order[n])->predecessor_count > 1 && is_bare_exit(cfg->order[n], with_returns))
      VEC_PUSH(m->scratch, &exits, cfg->order[n]);
  for (uint32_t n = 0; n < exits.count; n++) {
    Block *exit = exits.items[n];
    const CfgNode *node = cfg_node(cfg, exit);
    const Value *result = exit->last->count ? operand(exit->last, 0) : NULL;
    bool varies = result && result->op == OP_PHI && result->block == exit;
    for (uint32_t i = 0; i < node->predecessor_count; i++)
      copy_exit(m, varies ? phi_block(result, i) : node->predecessors[i], exit, varies ? phi_value(result, i) : NULL);
    FOR_INSTS (inst, exit) value_remove(inst);
    block_remove(exit);
  }
  return exits.count > 0;
}

// Leaves every block reachable, and no conditional branch with just one target.
static Cfg tidy_edges(Module *m, Function *fn) {
  FOR_BLOCKS (block, fn) {
    Value *branch = block->last;
    if (branch->op == OP_COND_BR && successor(branch, 0) == successor(branch, 1))
      inst_become(branch, OP_BR, VALUES(operand(branch, 1)));
  }
  Cfg cfg = cfg_build(m, fn);
  if (!cfg.unreachable_count) return cfg;
  order_blocks_by(fn, &cfg);
  return cfg_build(m, fn);
}

// The flat form takes more code, so it comes second.
static bool plan_within(Plan *plan, uint32_t most_nesting) {
  for (int is_flat = 0; is_flat < 2; is_flat++) {
    place_blocks(plan, is_flat);
    if (plan_scopes(plan, most_nesting)) return true;
  }
  return false;
}

static void structurize_function(Module *m, Function *fn, const Convergence *functions, bool has_tokens) {
  const Convergence *facts = &functions[fn->value.id];
  if (has_tokens) split_at_token_changes(m, fn);
  Cfg cfg = tidy_edges(m, fn);
  if (facts->needs_one_exit && join_returns(m, fn)) cfg = cfg_build(m, fn);
  if (unshare_exits(m, &cfg, !facts->needs_one_exit)) cfg = cfg_build(m, fn);
  if (make_reducible(m, fn, &cfg)) cfg = cfg_build(m, fn);
  if (facts->lacks_maximal && join_back_edges(m, functions, fn, &cfg)) cfg = cfg_build(m, fn);
  Plan plan = {.m = m, .fn = fn, .cfg = &cfg, .functions = functions, .has_tokens = has_tokens};
  if (!plan_within(&plan, SAFE_NESTING) && !plan_within(&plan, LIMIT_CONTROL_NESTING)) fail_control_nesting(m, fn);
  build_structure(&plan);
}

void structurize(Module *m) {
  bool has_tokens = false;
  FOR_FUNCTIONS (fn, m) has_tokens = has_tokens || gives_token((Intrinsic)fn->intrinsic);
  const Convergence *functions = find_convergence(m);
  FOR_DEFINITIONS (fn, m) {
    ArenaMark mark = arena_mark(m->scratch);
    if (fn->first != fn->last) structurize_function(m, fn, functions, has_tokens);
    if (has_tokens) remove_tokens(fn);
    arena_release(m->scratch, mark);
  }
}
