#include "ir/verify.h"

#include "base/limits.h"
#include "ir/cfg.h"
#include "ir/early_check.h"

// What one block last meant to a phi.
typedef struct Edge {
  const Block *leads_to;
  const Value *phi, *value;
} Edge;

// The part of the dominator tree where a value is available, in preorder. It is empty until the walk meets the value.
typedef struct Span {
  uint32_t first, size;
} Span;

static const Span everywhere = {0, UINT32_MAX};

typedef struct Verifier {
  Module *m;
  bool is_input, orders_blocks;
  uint16_t *heights; // by constant id: how deep a checked constant is nested
  uint32_t constant_count;
  // For the current function.
  Function *fn;
  Cfg cfg;
  Span *spans; // by value id, plus one. The first serves constants and blocks
  Edge *edges; // by block id
} Verifier;

static uint32_t check_constant(Verifier *v, Value *constant, const Value *user, uint32_t level) {
  if (is_gone(constant)) fail_on(v->m, user, "an operand is never defined");
  if (!is_constant(constant)) fail_on(v->m, user, "a constant uses a value that is not constant");
  v->m->uses_function_as_value |= constant->op == OP_FUNCTION;
  if (!(constant->flags & FLAG_COMPUTED) || constant->id >= v->constant_count) return 0;
  uint32_t height = v->heights[constant->id];
  if (height == 0 && level < LIMIT_NESTING) {
    for (uint32_t i = 0; i < constant->count; i++) {
      Value *part = constant->slots[i] = operand(constant, i);
      uint32_t below = check_constant(v, part, user, level + 1);
      if (below > height) height = below;
      if (constant->op == OP_CONST_AGGREGATE && !types_match(v->m, part->type, type_part(constant->type, i)))
        fail_on(v->m, user, "a part of a constant has the wrong type");
    }
    if (is_constant_expression(constant) && !op_in(constant->op, OPS_EXPRESSION))
      fail_on(v->m, user, "'%s' cannot be a constant expression", op_spelling(constant->op));
    if (constant->op != OP_CONST_AGGREGATE) check_typing(v->m, constant, user);
    v->heights[constant->id] = (uint16_t)++height;
  }
  if (height == 0 || level + height > LIMIT_NESTING)
    fail_on(v->m, user, "a constant holds itself, or is nested more than %d deep, which is the limit", LIMIT_NESTING);
  return height;
}

static void check_global(Verifier *v, Global *g) {
  Value *initializer = global_initializer(g);
  if (initializer) check_constant(v, initializer, &g->value, 0);
  if (g->value.op == OP_GLOBAL_ALIAS) {
    if (!initializer || initializer->type->kind != TYPE_POINTER)
      fail_on(v->m, &g->value, "an alias must name a pointer");
    return;
  }
  bool may_lack_size = !initializer && type_is_aggregate(g->value_type);
  if ((g->value_type->traits & TRAIT_UNSIZED) && !may_lack_size)
    fail_on(v->m, &g->value, "a global cannot have the type %s", type_text(v->m, g->value_type));
  if (initializer && !types_match(v->m, initializer->type, g->value_type))
    fail_on(v->m, &g->value, "the initialiser has the type %s, but the global has %s",
            type_text(v->m, initializer->type), type_text(v->m, g->value_type));
}

static void check_signature(Verifier *v, Function *fn) {
  if (fn->intrinsic && v->is_input) intrinsic_check(v->m, fn);
  for (uint32_t i = 0; i < fn->type->member_count; i++) {
    const AttrSet *attrs = attrs_of_parameter(fn->attrs, i);
    if (!fn->intrinsic && fn->type->members[i]->kind == TYPE_METADATA)
      fail_on(v->m, &fn->value, "only an intrinsic can take metadata");
    if (attr_has(attrs, ATTR_BY_VAL) &&
        (fn->type->members[i]->kind != TYPE_POINTER || !attrs->type || (attrs->type->traits & TRAIT_UNSIZED)))
      fail_on(v->m, &fn->value, "byval needs a pointer, and a type that has a size");
  }
}

// What the graph is built from: each block ends in a terminator, whose edges lead to the function's other blocks.
static void check_edges(Module *m, const Block *block) {
  const Value *last = block->last;
  if (!last || !is_terminator(last)) fail_on(m, last ? last : &block->value, "a block does not end in a terminator");
  if ((last->op == OP_BR && last->count != 1) || (last->op == OP_COND_BR && last->count != 3) ||
      (last->op == OP_SWITCH && (last->count < 2 || last->count % 2)))
    fail_on(m, last, "a branch has the wrong number of operands");
  for (uint32_t i = 0; i < successor_count(last); i++) {
    const Block *to = successor(last, i);
    if (to == block->function->first) fail_on(m, last, "a branch leads to the entry block");
    if (!to || to->value.op != OP_BLOCK || to->function != block->function || !to->previous)
      fail_on(m, last, "a branch leads to no block of its function");
  }
}

// `at` is where the value must be available: the user's block, or for a phi the end of a predecessor.
static void check_use(Verifier *v, Value *used, const Value *user, const Block *at) {
  if (is_instruction(used)) {
    const Block *home = used->block;
    bool is_available;
    if (home == at)
      is_available = user->op == OP_PHI || v->spans[used->id + 1].size || !cfg_is_reachable(&v->cfg, at);
    else
      is_available = home && home->function == v->fn && cfg_dominates(&v->cfg, home, at);
    if (!is_available) fail_on(v->m, user, "an operand's definition does not dominate this use");
  } else if ((used->flags & FLAG_COMPUTED) || is_gone(used)) {
    check_constant(v, used, user, 0);
  } else if (used->op == OP_ARGUMENT && used->argument->function != v->fn) {
    fail_on(v->m, user, "an operand is an argument of another function");
  }
}

static void check_phi_entries(Verifier *v, Value *phi) {
  uint32_t kept = 0;
  for (uint32_t i = 0; i < phi_count(phi); i++) {
    Value *value = phi_value(phi, i);
    Block *from = phi_block(phi, i);
    Edge *edge = from->function == v->fn ? &v->edges[from->value.id] : NULL;
    if (!edge || edge->leads_to != phi->block) fail_on(v->m, phi, "a phi names a block that is not a predecessor");
    if (edge->phi == phi) {
      if (edge->value != value || !v->is_input) fail_on(v->m, phi, "a phi has two values for one predecessor");
      continue;
    }
    edge->phi = phi;
    edge->value = value;
    check_use(v, value, phi, from);
    phi->slots[kept++] = value;
    phi->slots[kept++] = &from->value;
  }
  phi->count = kept;
  if (phi_count(phi) != cfg_node(&v->cfg, phi->block)->predecessor_count || phi->block == v->fn->first)
    fail_on(v->m, phi, "a phi must have a value for each predecessor");
}

static void check_cases_differ(Verifier *v, const Value *inst) {
  Map seen = {0};
  for (uint32_t i = 2; i < inst->count; i += 2) {
    Value *label = operand(inst, i);
    if (map_get(&seen, label->id)) fail_on(v->m, inst, "a switch has the same case twice");
    map_put(v->m->scratch, &seen, label->id, label);
  }
}

// LLVM lets a call give a function another type than its own. Passes must not take that for a direct call.
static void hide_mismatched_callee(Module *m, Value *call) {
  Function *callee = call->count ? called_function(call) : NULL;
  if (!callee || callee->intrinsic || !call->source_type || types_match(m, callee->type, call->source_type)) return;
  Builder b = builder_before(m, call);
  Value *cast = build(&b, OP_BITCAST, callee->value.type, VALUES(&callee->value));
  inst_note(cast);
  set_operand(call, call->count - 1, cast);
}

// What kind of value an operand is, and in which block, is hard to predict, so this takes no branch. It trusts that a
// local value is the function's own, which readers ensure but a faulty pass may not.
static inline bool is_plainly_available(const Verifier *v, const Value *used, uint32_t place) {
  uint32_t is_own = (used->op <= OP_ARGUMENT) & !is_constant(used);
  Span span = v->spans[(used->id + 1) & (0 - is_own)];
  return (place - span.first < span.size) & !(used->flags & FLAG_COMPUTED) & !is_gone(used);
}

// Returns the traits of the operands. `place` is that of the instruction's block in the dominator tree.
static inline uint32_t check_operands(Verifier *v, Value *inst, uint32_t place) {
  uint32_t traits = 0, functions = 0;
  for (Value **slot = inst->slots, **end = slot + inst->count; slot < end; slot++) {
    if (!*slot) fail_on(v->m, inst, "an operand is missing");
    if (!v->is_input || !is_plainly_available(v, *slot, place)) {
      *slot = value_current(*slot);
      traits |= traits_as_operand(*slot);
      if (inst->op != OP_PHI) check_use(v, *slot, inst, inst->block);
    }
    traits |= (*slot)->type->traits;
    functions += (*slot)->op == OP_FUNCTION;
  }
  if (functions > (inst->op == OP_CALL)) v->m->uses_function_as_value = true; // an indirect call has its own trait
  return traits;
}

static void check_input_call(Verifier *v, Value *call) {
  if (intrinsic_of(call)) intrinsic_check_call(v->m, call);
  const Value *token = value_token(call);
  if (token && (token->type->kind != TYPE_TOKEN || is_gone(token)))
    fail_on(v->m, call, "convergencectrl needs a token");
}

// Passes skip a function by these, so one that is missing would leave an instruction unlowered.
static void check_noted(Verifier *v, const Value *inst, uint32_t operand_traits) {
  uint32_t missing = inst_traits(inst, operand_traits) & ~v->fn->traits;
  if (!(v->fn->ops & OP_BIT(inst->op))) fail_on(v->m, inst, "the function's ops lack this instruction");
  if (missing) fail_on(v->m, inst, "the function's traits lack %#x, which this instruction has", (unsigned)missing);
}

static inline void check_instruction(Verifier *v, Value *inst, Span span) {
  uint32_t operand_traits = check_operands(v, inst, span.first);
  bool is_input_call = inst->op == OP_CALL && v->is_input;
  if (is_input_call) hide_mismatched_callee(v->m, inst);
  check_typing(v->m, inst, inst);
  if (is_input_call) {
    check_input_call(v, inst);
  } else if (inst->op == OP_PHI) {
    if (inst->previous && inst->previous->op != OP_PHI) fail_on(v->m, inst, "a phi must be at the start of its block");
    check_phi_entries(v, inst);
  } else if (is_terminator(inst)) {
    if (inst->next) fail_on(v->m, inst, "a terminator must be at the end of its block");
    if (inst->op == OP_SWITCH) check_cases_differ(v, inst);
  }
  v->spans[inst->id + 1] = span;
  if (v->is_input)
    inst_note_with(inst, operand_traits);
  else
    check_noted(v, inst, operand_traits);
}

static void mark_edges_into(Verifier *v, const Block *block) {
  const CfgNode *node = cfg_node(&v->cfg, block);
  for (uint32_t i = 0; i < node->predecessor_count; i++) v->edges[node->predecessors[i]->value.id].leads_to = block;
}

static void check_block(Verifier *v, Block *block) {
  const CfgNode *node = cfg_node(&v->cfg, block);
  if (block->first->op == OP_PHI) mark_edges_into(v, block);
  Span span = {node->tree_first, node->order == CFG_UNREACHABLE ? 0 : node->tree_last + 1 - node->tree_first};
  for (Value *inst = block->first; inst; inst = inst_after(inst)) check_instruction(v, inst, span);
}

static void check_body(Verifier *v, Function *fn) {
  Module *m = v->m;
  ArenaMark mark = arena_mark(m->scratch);
  v->fn = fn;
  v->cfg = cfg_build_checked(m, fn, check_edges);
  v->spans = ARENA_ARRAY(m->scratch, Span, fn->value_count + 1);
  v->spans[0] = everywhere;
  for (uint32_t i = 0; i < fn->type->member_count && v->is_input; i++) v->spans[fn->arguments[i]->id + 1] = everywhere;
  v->edges = ARENA_ARRAY(m->scratch, Edge, fn->block_count);
  FOR_BLOCKS (block, fn) check_block(v, block);
  if (v->orders_blocks) order_blocks_by(fn, &v->cfg);
  arena_release(m->scratch, mark);
}

static Verifier verifier_new(Module *m, bool is_input, bool orders_blocks) {
  return (Verifier){m, is_input, orders_blocks, ARENA_ARRAY(m->scratch, uint16_t, m->constant_count),
                    m->constant_count};
}

static void verify(Module *m, bool is_input) {
  ArenaMark mark = arena_mark(m->scratch);
  Verifier v = verifier_new(m, is_input, is_input && !m->is_lowered_text);
  FOR_GLOBALS (g, m) check_global(&v, g);
  FOR_FUNCTIONS (fn, m) check_signature(&v, fn);
  FOR_DEFINITIONS (fn, m)
    if (!is_input || !fn->is_checked_early) check_body(&v, fn);
  arena_release(m->scratch, mark);
}

void verify_input(Module *m) {
  verify(m, true);
  m->is_verified = true;
}

void verify_arrivals(Module *m, Value *const *symbols, uint32_t count) {
  ArenaMark mark = arena_mark(m->scratch);
  Verifier v = verifier_new(m, true, true);
  for (uint32_t i = 0; i < count; i++) {
    if (symbols[i]->op == OP_FUNCTION)
      check_signature(&v, as_function(symbols[i]));
    else
      check_global(&v, as_global(symbols[i]));
  }
  for (uint32_t i = 0; i < count; i++)
    if (symbols[i]->op == OP_FUNCTION && as_function(symbols[i])->first) check_body(&v, as_function(symbols[i]));
  arena_release(m->scratch, mark);
}

void verify_lowered(Module *m) { verify(m, false); }

static bool check_plain_phis(Verifier *v, Block *block) {
  mark_edges_into(v, block);
  FOR_PHIS (phi, block) {
    for (uint32_t i = 0; i < phi->count; i += 2) {
      const Value *value = phi->slots[i] = operand(phi, i);
      if ((value->flags & FLAG_COMPUTED) || value->op >= OP_FUNCTION) return false;
    }
    if (typing_fault(v->m, phi)) return false;
    check_phi_entries(v, phi);
    inst_note_with(phi, v->m->label_type->traits);
  }
  return true;
}

// `home` runs through an early check's list.
static bool check_plain_flow(Verifier *v, const Block *const *home) {
  enum { BLOCKS_AHEAD = 8 };
  FOR_BLOCKS (block, v->fn) {
    uint64_t ahead = (uint64_t)cfg_node(&v->cfg, block)->order + BLOCKS_AHEAD;
    if (ahead < v->cfg.reachable_count) prefetch_at(v->cfg.order[ahead]->first, 0);
    for (; *home; home++)
      if (!cfg_dominates(&v->cfg, *home, block)) return false;
    home++;
    if (block->first->op == OP_PHI && !check_plain_phis(v, block)) return false;
    if ((v->fn->ops & OP_BIT(OP_SWITCH)) && block->last->op == OP_SWITCH) check_cases_differ(v, block->last);
  }
  return true;
}

void early_check_finish(EarlyCheck *c, Function *fn) {
  if (!c->is_plain) return;
  Module *m = c->m;
  ArenaMark mark = arena_mark(m->scratch);
  Verifier v = {m, .is_input = true, .fn = fn, .cfg = cfg_build_checked(m, fn, check_edges)};
  v.edges = ARENA_ARRAY(m->scratch, Edge, fn->block_count);
  fn->is_checked_early = check_plain_flow(&v, c->homes.items);
  if (fn->is_checked_early) order_blocks_by(fn, &v.cfg);
  arena_release(m->scratch, mark);
}
