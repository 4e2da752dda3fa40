// Checks the properties that passes need and give, which pass/pipeline.h lists. Each has one test, which is put to
// every symbol, argument and instruction and is true of one that breaks the property.
#include "api/passes.h"
#include "builtin/builtin.h"
#include "ir/cfg.h"
#include "ir/intrinsic.h"
#include "ir/typing.h"
#include "legalize/plain.h"
#include "legalize/select.h"
#include "opencl/opencl.h"
#include "reverse/reverse.h"
#include "vulkan/stages.h"

typedef struct Checker {
  Module *m;
  bool is_shader;
  const uint32_t *stages; // by function id, if a property asks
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

static bool is_entry_point_with_parameters(const Value *v) {
  return v->op == OP_FUNCTION && as_function(v)->entry_point && as_function(v)->type->member_count;
}

static bool uses_constant_expression(const Value *v) {
  for (uint32_t i = 0; is_instruction(v) && i < v->count; i++)
    if (operand(v, i)->flags & FLAG_COMPUTED && operand(v, i)->op != OP_SPIRV) return true;
  return false;
}

static bool must_be_inlined(const Value *v) {
  if (v->op != OP_CALL || !is_definition(call_callee(v))) return is_indirect_call(v);
  if (called_function(v)->entry_point) return true;
  if (linkage_is_local(called_function(v)->linkage)) return false;
  uint32_t traits = v->type->traits;
  for (uint32_t i = 0; i < call_argument_count(v); i++) traits |= operand(v, i)->type->traits;
  return traits & (TRAIT_POINTER | TRAIT_HANDLE);
}

static bool is_of_other_set(const Checker *c, const Value *v) {
  return v->op == OP_EXT_INST && operation_code(v) && v->spirv.set != c->m->target->maths_set;
}

// Whether the intrinsic is one that a later pass takes.
static bool awaits_selection(const Checker *c, Value *call) {
  switch (intrinsic_of(call)) {
  case INTRINSIC_MEMMOVE:
  case INTRINSIC_MEMSET: return c->is_shader;
  case INTRINSIC_ASSUME: return may_use(c->m->target, CAPABILITY(ExpectAssumeKHR));
  default: break;
  }
  if (!intrinsic_is_lanewise(intrinsic_of(call))) return true;
  return has_lanewise_instruction(c->m, call) && (!c->m->target->has_any_length || fits_extended_set(c->m, call->type));
}

static bool lacks_instruction(const Checker *c, Value *v) {
  switch (v->op) {
  case OP_FCMP: return v->predicate == FCMP_FALSE || v->predicate == FCMP_TRUE;
  case OP_ICMP: return !c->is_shader && operand(v, 0)->type->kind == TYPE_POINTER;
  case OP_FPEXT:
  case OP_FPTRUNC: return (v->type->traits | operand(v, 0)->type->traits) & TRAIT_BFLOAT && !c->m->target->has_bfloat;
  case OP_FREEZE: return !may_use(c->m->target, CAPABILITY(PoisonFreezeKHR));
  case OP_ATOMIC_RMW: return !has_atomic_instruction(c->m, v->atomic.operation, v->type, operand(v, 0));
  case OP_CALL: return !awaits_selection(c, v);
  default: return false;
  }
}

// i1 is only a truth value: no number, and in a kernel not in memory.
static bool misuses_bool(const Checker *c, const Value *v) {
  if (v->op == OP_LOAD || v->op == OP_STORE)
    return !c->is_shader && (v->op == OP_LOAD ? v : operand(v, 1))->type->traits & TRAIT_BOOL;
  bool is_number = op_in(v->op, OPS_CAST | OPS_INT_BINARY) && !op_in(v->op, OPS_BITWISE);
  return is_number && (v->type->traits | operand(v, 0)->type->traits) & TRAIT_BOOL;
}

static bool has_illegal_type(const Checker *c, Value *v) {
  if (!is_instruction(v)) return false;
  for (uint32_t i = 0; i < v->count; i++)
    if (!is_legal_type(c->m, operand(v, i)->type)) return true;
  return !is_legal_type(c->m, v->type) || misuses_bool(c, v);
}

// The structurizer takes the intrinsics that give tokens.
static bool is_unselected(const Value *v) {
  if (v->op == OP_LOAD || v->op == OP_STORE) return v->atomic.ordering != ORDER_NOT_ATOMIC;
  if (v->op == OP_SELECT) return v->type->traits & TRAIT_HANDLE;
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
  case OP_GLOBAL: return !is_llvm_own(as_global(v)) && !points_to(c, v, as_global(v)->value_type);
  case OP_FUNCTION: return !c->m->target && !v->type->element;
  case OP_ALLOCA: return !points_to(c, v, v->source_type);
  case OP_LOAD: return !points_to(c, operand(v, 0), v->type);
  case OP_STORE:
  case OP_ATOMIC_RMW:
  case OP_CMPXCHG: return !points_to(c, operand(v, 0), operand(v, 1)->type);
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

static bool is_misplaced_global(const Value *v) {
  uint32_t space = v->type->address_space;
  return v->op == OP_GLOBAL && (space == SPACE_FUNCTION || space == SPACE_GENERIC) && !is_llvm_own(as_global(v));
}

static bool is_misplaced_alloca(const Value *v) {
  return v->op == OP_ALLOCA && (v->block->previous || (v->count && operand(v, 0)->op != OP_SPIRV));
}

static bool has_equal_targets(const Checker *c, const Value *v) {
  return v->op == OP_COND_BR && successor(v, 0) == successor(v, 1) && c->m->target->version >= SPIRV_VERSION(1, 6);
}

static bool misuses_sampled_image(const Value *v) {
  for (uint32_t i = 0; is_instruction(v) && i < v->count; i++)
    if (is_spirv(operand(v, i), SpvOpSampledImage) && (v->op != OP_SPIRV || v->block != operand(v, i)->block))
      return true;
  return v->op == OP_PHI && v->type->handle == HANDLE_SAMPLED_IMAGE;
}

static bool has_unsettled_image(const Checker *c, const Value *v) {
  if (!type_is_image(v->type)) return false;
  return c->is_shader ? v->type->number_count > IMAGE_ACCESS : type_is_int(v->type->members[0], 64);
}

// The stages that run an instruction of a shader.
static uint32_t stages_at(const Checker *c, const Value *v) {
  return is_instruction(v) ? c->stages[v->block->function->value.id] : 0;
}

static const Decoration *find_on_accessed(const Value *v, uint32_t kind) {
  return op_in(v->op, OPS_ACCESS) && operand(v, 0)->op == OP_GLOBAL ? find_decoration(operand(v, 0), kind) : NULL;
}

static bool uses_unsettled_variable(const Checker *c, const Value *v) {
  if (v->op == OP_GLOBAL)
    return find_decoration(v, SpvDecorationLocation) && as_global(v)->value_type->traits & TRAIT_BOOL;
  return v->op == OP_LOAD && stages_at(c, v) & STAGE_PIXEL && operand(v, 0)->type->address_space == SPACE_INPUT &&
         find_on_accessed(v, SpvDecorationLocation) && !find_on_accessed(v, SpvDecorationFlat) &&
         type_scalar(as_global(operand(v, 0))->value_type)->kind == TYPE_INT;
}

static bool breaks_stage_rule(const Checker *c, const Value *v) {
  uint64_t scope;
  if (is_spirv(v, SpvOpMemoryBarrier) && const_as_int(operand(v, 0), &scope))
    return scope == SpvScopeWorkgroup && stages_at(c, v) & ~STAGE_COMPUTE;
  const Decoration *builtin = stages_at(c, v) ? find_on_accessed(v, SpvDecorationBuiltIn) : NULL;
  if (!builtin || decoration_word(builtin, 0) != SpvBuiltInFragDepth) return false;
  FOR_DEFINITIONS (fn, c->m)
    if (fn->entry_point && find_mode(fn->entry_point, SpvExecutionModeDepthReplacing)) return false;
  return true;
}

static bool uses_unwritable_constant(const Value *v) {
  for (uint32_t i = 0; is_instruction(v) && i < v->count; i++)
    if (is_constant_expression(operand(v, i)) && !every_llvm_has_expression(operand(v, i)->op)) return true;
  return false;
}

static bool lists_only_casts(const Value *v) {
  if (v->op != OP_GLOBAL || !v->count || !str_is_one_of(value_name(v), "llvm.global_ctors llvm.global_dtors"))
    return false;
  const Value *list = operand(v, 0);
  for (uint32_t i = 0; i < list->count; i++) {
    const Value *callee = operand(list, i)->count == 3 ? operand(operand(list, i), 1) : NULL;
    if (!callee || !op_in(callee->op, OPS_CAST) || operand(callee, 0)->op != OP_FUNCTION) return false;
  }
  return list->count > 0;
}

// The property's name if `v` breaks it, and else NULL.
static const char *name_if_broken(const Checker *c, enum Property property, Value *v) {
  switch (property) {
  case BLOCKS_ORDERED: return is_definition(v) && !c->cfg.is_in_order ? "blocks ordered" : NULL;
  case NO_ALIASES: return v->op == OP_GLOBAL_ALIAS ? "no aliases" : NULL;
  case ENTRY_POINTS: return misses_entry_point(c, v) ? "entry points" : NULL;
  case NO_CONSTANT_EXPRESSIONS: return uses_constant_expression(v) ? "no constant expressions" : NULL;
  case INLINED: return must_be_inlined(v) ? "inlined" : NULL;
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
  case GLOBALS_PLACED: return is_misplaced_global(v) ? "globals placed" : NULL;
  case ALLOCAS_PLACED: return is_misplaced_alloca(v) ? "allocas placed" : NULL;
  case DISTINCT_TARGETS: return has_equal_targets(c, v) ? "distinct targets" : NULL;
  case SAMPLED_IMAGES_CONFINED: return misuses_sampled_image(v) ? "sampled images confined" : NULL;
  case IMAGE_TYPES: return has_unsettled_image(c, v) ? "image types" : NULL;
  case STAGE_VARIABLES: return uses_unsettled_variable(c, v) ? "stage variables" : NULL;
  case ARGUMENTS_BOUND: return is_entry_point_with_parameters(v) ? "arguments bound" : NULL;
  case STAGE_RULES: return breaks_stage_rule(c, v) ? "stage rules" : NULL;
  case LLVM_EXPRESSIONS: return uses_unwritable_constant(v) ? "LLVM's expressions" : NULL;
  case LLVM_CONSTRUCTORS: return lists_only_casts(v) ? "LLVM's constructors" : NULL;
  case NO_SPIRV_INSTRUCTIONS: return v->op == OP_SPIRV || v->op == OP_EXT_INST ? "no SPIR-V instructions" : NULL;
  case PLAIN_LLVM: return value_decorations(v) || v->op == OP_SPIRV || v->op == OP_EXT_INST ? "plain LLVM" : NULL;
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
  if (properties & (STAGE_VARIABLES | STAGE_RULES)) c.stages = stages_of_functions(m);
  if (m->roots.count && breaks_any(&c, m->roots.items[0], properties & PLAIN_LLVM, &breach)) return breach;
  FOR_GLOBALS (g, m)
    if (breaks_any(&c, &g->value, properties, &breach)) return breach;
  FOR_FUNCTIONS (fn, m) {
    ArenaMark mark = arena_mark(m->scratch);
    if (!function_is_declaration(fn)) enter_function(&c, fn);
    if (breaks_any(&c, &fn->value, properties, &breach)) return breach;
    for (uint32_t i = 0; i < fn->type->member_count; i++)
      if (breaks_any(&c, fn->arguments[i], properties, &breach)) return breach;
    FOR_BODY (inst, fn)
      if (breaks_any(&c, inst, properties, &breach)) return breach;
    arena_release(m->scratch, mark);
  }
  return breach;
}
