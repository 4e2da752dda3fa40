// Walks the dominator tree, opening a scope for each follower, the earliest innermost, and notes which jumps leave
// which scopes. It changes nothing in the function.
//
// A scope never lists the jumps that cross it, which would be quadratic. SPIR-V lets a jump go to just four places
// at a time: the end of the selection that it is in, of the innermost switch, of the turn, and of the loop. Two
// counts and two minimums tell which of those the crossing jumps need.
#include "vulkan/structurizer/plan.h"

#include "base/bits.h"

// Past this depth, an else-if chain goes on flat.
enum { DEEPEST_ELSE = 32 };

typedef enum TaskKind { TASK_VISIT, TASK_PLACE_LAST_ARM, TASK_CLOSE } TaskKind;

typedef struct Task {
  TaskKind kind;
  Block *block;
} Task;

typedef struct Planner {
  Plan *plan;
  Scope *top;
  VEC(Task) tasks;
  VEC(Scope *) turns; // the open ones
  bool *is_queued;    // by block id
} Planner;

static void push_task(Planner *p, TaskKind kind, Block *block) {
  VEC_PUSH(p->plan->m->scratch, &p->tasks, (Task){kind, block});
}

static Scope *open_scope(Planner *p, ScopeKind kind, Block *follower, bool opens_parent) {
  Scope *parent = p->top, *scope = ARENA_NEW(p->plan->m->scratch, Scope);
  scope->kind = kind;
  scope->parent = parent;
  scope->depth = parent->depth + 1;
  scope->follower = follower;
  scope->opens_parent = opens_parent;
  scope->tail = kind == SCOPE_KIND_SELECTION && !follower ? parent->tail : scope;
  scope->turn = kind == SCOPE_KIND_TURN ? scope : parent->turn;
  scope->nesting = parent->nesting + !opens_parent; // an estimate until the kinds are known
  scope->least_depth = scope->least_near_depth = UINT32_MAX;
  scope->tail_jumps_before = parent->tail->jump_count;
  scope->turn_jumps_before = parent->turn ? parent->turn->jump_count : 0;
  if (follower && kind != SCOPE_KIND_TURN) placement_of(p->plan, follower)->follows = scope;
  VEC_PUSH(p->plan->m->scratch, &p->plan->scopes, scope);
  push_task(p, TASK_CLOSE, NULL);
  p->top = scope;
  return scope;
}

// The earliest follower, if there is one, belongs to a scope of the given kind.
static void open_scopes(Planner *p, ScopeKind kind, Block *followers) {
  bool opens_parent = false;
  for (; followers && placement_of(p->plan, followers)->next_follower; opens_parent = true) {
    open_scope(p, SCOPE_KIND_SELECTION, followers, opens_parent);
    followers = placement_of(p->plan, followers)->next_follower;
  }
  open_scope(p, kind, followers, opens_parent);
}

static bool has_reached_tail(const Scope *scope) { return scope->parent->tail->jump_count > scope->tail_jumps_before; }

static void lower_to(uint32_t *least, uint32_t depth) { *least = (uint32_t)min_u64(*least, depth); }

static void close_scope(Planner *p) {
  Scope *scope = p->top, *parent = scope->parent;
  scope->reaches_tail = has_reached_tail(scope);
  scope->reaches_turn = parent->turn && parent->turn->jump_count > scope->turn_jumps_before;
  lower_to(&parent->least_depth, scope->least_depth);
  if (scope->kind != SCOPE_KIND_TURN) lower_to(&parent->least_near_depth, scope->least_near_depth);

  // A jump cannot leave two selections at once. And a scope that starts at a hub needs a test there to head it.
  bool is_selection = scope->kind == SCOPE_KIND_SELECTION;
  bool is_crossed = is_selection && scope->follower && scope->reaches_tail;
  bool lacks_header = scope->opens_parent && (is_selection || !scope->reaches_tail);
  if ((is_crossed || lacks_header) && parent->tail->kind == SCOPE_KIND_SELECTION)
    parent->tail->kind = SCOPE_KIND_BREAKABLE;

  VEC_PUSH(p->plan->m->scratch, &p->plan->steps, (Step){.scope = scope});
  p->top = parent;
  if (scope->kind == SCOPE_KIND_TURN)
    p->turns.count--;
  else if (scope->follower)
    push_task(p, TASK_VISIT, scope->follower);
}

static uint32_t loop_depth(const Planner *p, const Scope *scope) {
  return scope->turn ? placement_of(p->plan, scope->turn->follower)->loop->depth : 0;
}

static void note_jump(Planner *p, Scope *target) {
  target->jump_count++;
  lower_to(&p->top->least_depth, target->depth);
  if (target->kind == SCOPE_KIND_TURN || target->kind == SCOPE_KIND_LOOP) return;
  // Its last stretch starts at the end of the outermost loop that it leaves.
  uint32_t level = loop_depth(p, target);
  lower_to(&(level < p->turns.count ? p->turns.items[level]->parent : p->top)->least_near_depth, target->depth);
}

static uint32_t weight(const Plan *plan, const Block *block) {
  return cfg_node(plan->cfg, block)->tree_last - cfg_node(plan->cfg, block)->tree_first;
}

static bool is_nested(const Plan *plan, const Block *from, const Block *to) {
  return !is_back_edge(plan->cfg, from, to) && !placement_of(plan, to)->is_follower;
}

// The largest of the blocks nested in the terminator, or NULL.
static Block *heaviest_arm(const Plan *plan, const Block *block, uint32_t *nested_edge_count) {
  Block *heaviest = NULL;
  for (uint32_t i = 0; i < successor_count(block->last); i++) {
    Block *to = successor(block->last, i);
    if (!is_nested(plan, block, to)) continue;
    ++*nested_edge_count;
    if (!heaviest || weight(plan, to) >= weight(plan, heaviest)) heaviest = to;
  }
  return heaviest;
}

// Where a branch's arms never join, the largest can follow the others, which keeps the nesting logarithmic. But if
// they go on to the end of the enclosing scope, they get there more cheaply with all the arms nested.
static void place_last_arm(Planner *p, Block *arm) {
  Scope *scope = p->top;
  ScopeKind outer = scope->parent->tail->kind;
  bool is_cheaper = scope->kind == SCOPE_KIND_SWITCH ? outer != SCOPE_KIND_TURN : outer == SCOPE_KIND_SELECTION;
  if (has_reached_tail(scope) && is_cheaper && scope->nesting < DEEPEST_ELSE) {
    push_task(p, TASK_VISIT, arm);
  } else {
    scope->follower = arm;
    placement_of(p->plan, arm)->follows = scope;
  }
}

static void visit(Planner *p, Block *block) {
  Plan *plan = p->plan;
  const Placement *place = placement_of(plan, block);
  const Value *branch = block->last;
  bool heads_loop = place->loop && place->loop->header == block;
  if (heads_loop) {
    open_scopes(p, SCOPE_KIND_LOOP, place->loop->followers);
    place->loop->turn = open_scope(p, SCOPE_KIND_TURN, block, false);
    VEC_PUSH(plan->m->scratch, &p->turns, place->loop->turn);
  }

  uint32_t nested_edge_count = 0;
  Block *heaviest = heaviest_arm(plan, block, &nested_edge_count);
  bool has_hint = branch->op == OP_COND_BR && heaviest && md_attached(branch, "hlsl.controlflow.hint");
  bool is_header = place->followers || branch->op == OP_SWITCH || nested_edge_count > 1 || has_hint;
  if (is_header) {
    ScopeKind kind = branch->op == OP_COND_BR ? SCOPE_KIND_SELECTION : SCOPE_KIND_BREAKABLE;
    open_scopes(p, branch->op == OP_SWITCH ? SCOPE_KIND_SWITCH : kind, place->followers);
  }
  VEC_PUSH(plan->m->scratch, &plan->steps, (Step){block, p->top, is_header});
  if (is_header && !place->followers && heaviest) {
    p->is_queued[heaviest->value.id] = true;
    push_task(p, TASK_PLACE_LAST_ARM, heaviest);
  }

  for (uint32_t i = successor_count(branch); i-- > 0;) {
    Block *to = successor(branch, i);
    if (!is_nested(plan, block, to)) {
      Scope *target = jump_target(plan, block, to);
      note_jump(p, target);
      bool can_continue = target == p->top && target->kind == SCOPE_KIND_TURN && !heaviest && !place->follows;
      target->latch = can_continue && target->jump_count == 1 ? block : NULL;
    } else if (!p->is_queued[to->value.id]) {
      p->is_queued[to->value.id] = true;
      push_task(p, TASK_VISIT, to);
    }
  }
}

// Derives what depends on the final kinds of the enclosing scopes.
static bool settle_scopes(Plan *plan, uint32_t most_nesting) {
  for (uint32_t i = 0; i < plan->scopes.count; i++) {
    Scope *scope = plan->scopes.items[i], *parent = scope->parent;
    ScopeKind kind = scope->kind;
    if (kind == SCOPE_KIND_SWITCH || kind == SCOPE_KIND_BREAKABLE)
      scope->breakable = scope;
    else if (kind == SCOPE_KIND_SELECTION)
      scope->breakable = parent->breakable;
    scope->nesting_outside = scope->opens_parent ? parent->nesting_outside : parent->nesting;
    bool is_double = kind == SCOPE_KIND_BREAKABLE || (kind == SCOPE_KIND_SELECTION && scope->opens_parent);
    scope->nesting = scope->nesting_outside + (kind != SCOPE_KIND_TURN) + is_double;
    if (scope->nesting > most_nesting) return false;
  }
  return true;
}

bool plan_scopes(Plan *plan, uint32_t most_nesting) {
  Arena *scratch = plan->m->scratch;
  Planner p = {plan, ARENA_NEW(scratch, Scope), .is_queued = ARENA_ARRAY(scratch, bool, plan->fn->block_count)};
  p.top->tail = p.top;
  plan->steps.count = plan->scopes.count = 0;
  push_task(&p, TASK_VISIT, plan->fn->first);
  while (p.tasks.count) {
    Task task = VEC_POP(&p.tasks);
    switch (task.kind) {
    case TASK_VISIT: visit(&p, task.block); break;
    case TASK_PLACE_LAST_ARM: place_last_arm(&p, task.block); break;
    case TASK_CLOSE: close_scope(&p); break;
    }
  }
  return settle_scopes(plan, most_nesting);
}
