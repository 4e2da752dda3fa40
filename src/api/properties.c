// Checks the properties that passes need and give, which pass/pipeline.h lists. Each has one test, which is put to
// every symbol and instruction and is true of one that breaks the property.
#include "api/passes.h"
#include "builtin/builtin.h"
#include "ir/cfg.h"
#include "ir/intrinsic.h"
#include "ir/typing.h"
#include "legalize/plain.h"
#include "legalize/select.h"
#include "opencl/opencl.h"

typedef struct Checker {
  Module *m;
  bool is_shader;
  // For the current function.
  Cfg cfg;
  bool *is_exit; // by block id: a merge instruction names it
} Checker;

static bool is_merge(const Value *v) { return v && (is_spirv(v, SpvOpLoopMerge) || is_spirv(v, SpvOpSelectionMerge)); }
static bool is_definition(const Value *v) { return v->op == OP_FUNCTION && !function_is_declaration(as_function(v)); }

static bool misses_entry_point(const Checker *c, Value *v) {
  const Function *fn = v->op == OP_FUNCTION ? as_function(v) : called_function(v);
  if (!fn || function_is_declaration(fn)) return false;
  if (v->op == OP_CALL) return is_kernel(fn);
  return !fn->entry_point && (is_kernel(fn) || (c->is_shader && attr_string(&fn->attrs->function, "hlsl.shader")));
}

static bool uses_constant_expression(const Value *v) {
  for (uint32_t i = 0; is_instruction(v) && i < v->count; i++)
    if (operand(v, i)->flags & FLAG_COMPUTED && operand(v, i)->op != OP_SPIRV) return true;
  return false;
}

static bool passes_pointer(const Value *v) {
  if (v->op != OP_CALL || !is_definition(call_callee(v))) return false;
  uint32_t traits = v->type->traits;
  for (uint32_t i = 0; i < call_argument_count(v); i++) traits |= operand(v, i)->type->traits;
  return traits & (TRAIT_POINTER | TRAIT_HANDLE);
}

static bool is_of_other_set(const Checker *c, const Value *v) {
  return v->op == OP_EXT_INST && operation_code(v) && v->spirv.set != c->m->target->maths_set;
}

static bool lacks_instruction(const Checker *c, Value *v) {
  if (v->op == OP_FCMP) return is_instruction(v) && (v->predicate == FCMP_FALSE || v->predicate == FCMP_TRUE);
  if (v->op == OP_FREEZE) return !may_use(c->m->target, CAPABILITY(PoisonFreezeKHR));
  if (v->op == OP_ICMP) return !c->is_shader && operand(v, 0)->type->kind == TYPE_POINTER;
  return intrinsic_is_lanewise(intrinsic_of(v)) && !has_lanewise_instruction(c->m, v);
}

static bool has_illegal_type(const Checker *c, Value *v) {
  if (!is_instruction(v)) return false;
  for (uint32_t i = 0; i < v->count; i++)
    if (!is_legal_type(c->m, operand(v, i)->type)) return true;
  bool is_arithmetic = (op_in(v->op, OPS_INT_BINARY) && !op_in(v->op, OPS_BITWISE)) || v->op == OP_TRUNC;
  return !is_legal_type(c->m, v->type) || (is_arithmetic && v->type->traits & TRAIT_BOOL);
}

// The structurizer takes the intrinsics that give tokens.
static bool is_unselected(const Value *v) {
  if (v->op == OP_LOAD || v->op == OP_STORE) return v->atomic.ordering != ORDER_NOT_ATOMIC;
  if (v->op == OP_CALL) return intrinsic_of(v) && v->type->kind != TYPE_TOKEN;
  return v->op == OP_ATOMIC_RMW || v->op == OP_CMPXCHG || v->op == OP_FENCE || v->op == OP_FREM || v->op == OP_FREEZE;
}

static bool is_unlinked(const Value *v) {
  return v->op == OP_FUNCTION && !is_definition(v) && !as_function(v)->intrinsic &&
         !find_decoration(v, SpvDecorationLinkageAttributes);
}

static bool points_to(const Checker *c, const Value *pointer, Type *pointee) {
  Type *element = pointer->type->element;
  if (pointer->type->kind != TYPE_POINTER || (!element && pointers_are_untyped(c->m->target))) return true;
  return types_match(c->m, element ? element : c->m->i8, pointee);
}

static bool has_wrong_pointee(const Checker *c, Value *v) {
  if (!c->m->target && c->m->options->llvm_version >= FIRST_OPAQUE_LLVM) return false;
  switch (v->op) {
  case OP_ALLOCA: return !points_to(c, v, v->source_type);
  case OP_LOAD: return !points_to(c, operand(v, 0), v->type);
  case OP_STORE: return !points_to(c, operand(v, 0), operand(v, 1)->type);
  case OP_GEP: return c->is_shader || !points_to(c, operand(v, 0), v->source_type);
  default: return false;
  }
}

// A choice needs no merge instruction if all its ways but one leave a construct.
static bool is_unstructured(const Checker *c, Value *v) {
  if (!is_terminator(v)) return v->type->kind == TYPE_TOKEN;
  uint32_t inner_edges = 0;
  for (uint32_t i = 0; i < successor_count(v); i++) {
    const Block *to = successor(v, i);
    bool is_loop = to->last->previous && is_spirv(to->last->previous, SpvOpLoopMerge);
    if (!is_loop && cfg_is_reachable(&c->cfg, v->block) && cfg_dominates(&c->cfg, to, v->block)) return true;
    inner_edges += !c->is_exit[to->value.id];
  }
  return inner_edges > 1 && !is_merge(v->previous);
}

// The property's name if `v` breaks it, and else NULL.
static const char *name_if_broken(const Checker *c, enum Property property, Value *v) {
  switch (property) {
  case BLOCKS_ORDERED: return is_definition(v) && !c->cfg.is_in_order ? "blocks ordered" : NULL;
  case NO_ALIASES: return v->op == OP_GLOBAL_ALIAS ? "no aliases" : NULL;
  case ENTRY_POINTS: return misses_entry_point(c, v) ? "entry points" : NULL;
  case NO_CONSTANT_EXPRESSIONS: return uses_constant_expression(v) ? "no constant expressions" : NULL;
  case INLINED: return passes_pointer(v) ? "inlined" : NULL;
  case BUILTINS_LOWERED: return called_function(v) && is_builtin(c->m, called_function(v)) ? "builtins lowered" : NULL;
  case OWN_INSTRUCTIONS: return is_of_other_set(c, v) ? "own instructions" : NULL;
  case NO_TRAPS:
    return intrinsic_of(v) == INTRINSIC_TRAP || intrinsic_of(v) == INTRINSIC_UBSAN_TRAP ? "no traps" : NULL;
  case EXPANDED: return lacks_instruction(c, v) ? "expanded" : NULL;
  case LEGAL_TYPES: return has_illegal_type(c, v) ? "legal types" : NULL;
  case SELECTED: return is_unselected(v) ? "selected" : NULL;
  case LINKED: return is_unlinked(v) ? "linked" : NULL;
  case TYPED_POINTERS: return has_wrong_pointee(c, v) ? "typed pointers" : NULL;
  case STRUCTURED: return is_unstructured(c, v) ? "structured" : NULL;
  case NO_DEBUG_RECORDS: return v->op == OP_DEBUG_RECORD ? "no debug records" : NULL;
  case NO_SPIRV_INSTRUCTIONS: return v->op == OP_SPIRV || v->op == OP_EXT_INST ? "no SPIR-V instructions" : NULL;
  case NO_DECORATIONS: return value_decorations(v) ? "no decorations" : NULL;
  }
  return NULL;
}

static bool breaks_any(const Checker *c, Value *v, uint32_t properties, Breach *breach) {
  for (uint32_t rest = properties; rest; rest &= rest - 1) {
    uint32_t property = rest & (0 - rest);
    const char *name = name_if_broken(c, (enum Property)property, v);
    if (!name) continue;
    *breach = (Breach){property, name, v};
    return true;
  }
  return false;
}

static void enter_function(Checker *c, Function *fn) {
  c->cfg = cfg_build(c->m, fn);
  c->is_exit = ARENA_ARRAY(c->m->scratch, bool, fn->block_count);
  FOR_BLOCKS (block, fn) {
    const Value *merge = block->last->previous;
    for (uint32_t i = 0; is_merge(merge) && i < merge->count; i++)
      if (operand(merge, i)->op == OP_BLOCK) c->is_exit[operand(merge, i)->id] = true;
  }
}

Breach find_breach(Module *m, uint32_t properties) {
  Checker c = {m, m->target && m->target->entry_kind == ENTRY_KIND_SHADER};
  Breach breach = {0};
  FOR_GLOBALS (g, m)
    if (breaks_any(&c, &g->value, properties, &breach)) return breach;
  FOR_FUNCTIONS (fn, m) {
    ArenaMark mark = arena_mark(m->scratch);
    if (!function_is_declaration(fn)) enter_function(&c, fn);
    if (breaks_any(&c, &fn->value, properties, &breach)) return breach;
    FOR_BLOCKS (block, fn)
      FOR_INSTS (inst, block)
        if (breaks_any(&c, inst, properties, &breach)) return breach;
    arena_release(m->scratch, mark);
  }
  return breach;
}
