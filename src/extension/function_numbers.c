// Without function pointers, a module that shows every possible callee can still make indirect calls. Each function
// whose address is used gets a number for an address, and a call chooses among the functions that could fit it:
//
//   %f = select i1 %c, ptr @add, ptr @scale   ->   %f = select i1 %c, ptr inttoptr (4), ptr inttoptr (8)
//   %r = call i32 %f(i32 %x)                       %r = (ptrtoint %f == 4) ? @add(%x) : @scale(%x)
//
// The numbers mean nothing to another module. So this is done only for a program: a module with an entry point, which
// passes no pointer to an import. Such a module then exports no other function, and no table of functions.
#include "builtin/builtin.h"
#include "extension/extension.h"
#include "ir/const_map.h"
#include "ir/rewrite.h"
#include "ir/typing.h"
#include "pass/passes.h"
#include "spirv/target.h"

enum { NUMBER_STEP = 4 }; // C++ keeps a flag in the lowest bit of a pointer to a member function

typedef struct Callee {
  Function *function;
  uint32_t number;
  bool is_loose; // its address is also used outside C++'s tables of virtual functions
  const Value *marked_for;
} Callee;

// A place in such a table that objects point to. A virtual call reads at a constant distance from one.
typedef struct AddressPoint {
  const Global *table;
  uint64_t offset;
} AddressPoint;

typedef struct Numbering {
  Module *m;
  ConstMap in_tables, elsewhere;
  bool rewrites; // else it only looks
  Map by_function;
  VEC(Callee *) callees;
  VEC(AddressPoint) points;
  bool has_unknown_point;
  ValueVec calls;
} Numbering;

static bool is_virtual_table(const Value *v) {
  return v->op == OP_GLOBAL && as_global(v)->is_constant &&
         (str_starts_with(value_name(v), "_ZTV") || str_starts_with(value_name(v), "_ZTC"));
}

// Kernels and blocks are named to the builtins that enqueue them, which lower_builtins sees to.
static bool can_be_numbered(const Value *v) {
  return v->op == OP_FUNCTION && !as_function(v)->entry_point && !str_contains(value_name(v), "_block_invoke");
}

// What stands in a table for a pure or deleted virtual function, which no program may call.
static bool is_placeholder(const Function *fn) {
  return function_is_declaration(fn) && str_starts_with(function_name(fn), "__cxa_");
}

static uint32_t number_of(Numbering *n, Function *fn, bool is_loose) {
  Module *m = n->m;
  Callee *callee = map_get(&n->by_function, fn->value.id);
  if (!callee) {
    callee = ARENA_NEW(m->scratch, Callee);
    *callee = (Callee){fn, NUMBER_STEP * (n->callees.count + 1)};
    map_put(m->scratch, &n->by_function, fn->value.id, callee);
    VEC_PUSH(m->scratch, &n->callees, callee);
  }
  callee->is_loose |= is_loose;
  return callee->number;
}

static Value *number_as_pointer(Module *m, uint32_t number, Type *pointer) {
  return const_cast(m, OP_INTTOPTR, const_int(m, type_address_int(m, pointer->address_space), number), pointer);
}

// False if an index is no constant.
static bool constant_offset(Module *m, const Value *gep, uint64_t *offset) {
  Type *type = gep->source_type;
  for (uint32_t i = 1; i < gep->count; i++) {
    uint64_t index = 0;
    if (!const_as_int(operand(gep, i), &index)) return false;
    *offset += gep_step(m, gep, i, index, &type);
  }
  return true;
}

// The pointer without its casts and constant offsets, which are added to `offset`.
static const Value *strip_offsets(Module *m, const Value *pointer, uint64_t *offset) {
  while (pointer->op == OP_ADDRSPACECAST || pointer->op == OP_BITCAST || pointer->op == OP_GEP) {
    uint64_t step = 0;
    if (pointer->op == OP_GEP && !constant_offset(m, pointer, &step)) break;
    *offset += step;
    pointer = operand(pointer, 0);
  }
  return pointer;
}

// False if the pointer is at no known offset in a table of virtual functions.
static bool note_address_point(Numbering *n, const Value *pointer) {
  uint64_t offset = 0;
  const Value *base = strip_offsets(n->m, pointer, &offset);
  if (!is_virtual_table(base)) return false;
  n->has_unknown_point |= !offset; // instructions go on from here
  VEC_PUSH(n->m->scratch, &n->points, (AddressPoint){as_global(base), offset});
  return true;
}

static Value *convert_constant(ConstMap *map, Value *constant) {
  Numbering *n = map->state;
  uint64_t offset = 0;
  const Value *base = constant->type->kind == TYPE_POINTER ? strip_offsets(n->m, constant, &offset) : constant;
  if (can_be_numbered(base) && !offset) {
    uint32_t number = number_of(n, as_function(base), map == &n->elsewhere);
    return n->rewrites ? number_as_pointer(n->m, number, constant->type) : constant;
  }
  if (!n->rewrites) note_address_point(n, constant);
  if (is_symbol(base) || !(constant->flags & FLAG_COMPUTED)) return constant;
  Value shape = const_map_operands(map, constant);
  return const_intern(n->m, &shape);
}

static void visit_function(Numbering *n, Function *fn) {
  FOR_BODY (inst, fn) {
    const Function *callee = called_function(inst);
    if (!n->rewrites && is_indirect_call(inst)) VEC_PUSH(n->m->scratch, &n->calls, inst);
    if (inst->op == OP_GEP && !n->rewrites && note_address_point(n, inst)) continue;
    if (callee && function_is_declaration(callee) && str_contains(function_name(callee), "__spirv_")) continue;
    for (uint32_t i = 0; i < inst->count - (callee != NULL); i++) {
      Value *v = operand(inst, i);
      if (is_symbol(v) || v->flags & FLAG_COMPUTED) set_operand(inst, i, const_map(&n->elsewhere, v));
    }
    inst_note(inst);
  }
}

static bool is_list_for_tools(const Global *g) { return is_llvm_own(g) || g->linkage == LINKAGE_APPENDING; }

static void visit_module(Numbering *n) {
  n->in_tables = n->elsewhere = (ConstMap){n->m, convert_constant, n};
  FOR_GLOBALS (g, n->m) {
    Value *before = is_list_for_tools(g) ? NULL : global_initializer(g);
    Value *after = before ? const_map(is_virtual_table(&g->value) ? &n->in_tables : &n->elsewhere, before) : NULL;
    if (after != before) global_set_initializer(n->m, g, after);
  }
  FOR_DEFINITIONS (fn, n->m) visit_function(n, fn);
}

// Which functions a call may reach.

static const Value *entry_at(Module *m, Value *table, uint64_t offset) {
  while (table && type_is_aggregate(table->type)) {
    Type *type = table->type;
    uint64_t index = type->kind == TYPE_STRUCT ? type->member_count : 0;
    if (offset >= type_size(m, type)) return NULL;
    if (type->kind != TYPE_STRUCT) index = offset / type_size(m, type->element) + 1;
    while (type_part_offset(m, type, --index) > offset) continue;
    offset -= type_part_offset(m, type, index);
    table = const_part(m, table, index);
  }
  return table ? strip_offsets(m, table, &offset) : NULL;
}

// Virtual functions with the same signature are common, and taking each for a callee would make up recursions. A call
// through `load (load %object + distance)` reaches only the functions at that distance from an address point.
// This marks them, or gives false if the call is of another kind.
static bool mark_callees_in_slot(Numbering *n, const Value *call) {
  uint64_t distance = 0, cast_offset = 0;
  const Value *pointer = strip_offsets(n->m, call_callee(call), &cast_offset);
  if (n->has_unknown_point || pointer->op != OP_LOAD ||
      strip_offsets(n->m, operand(pointer, 0), &distance)->op != OP_LOAD || distance > INT32_MAX)
    return false;
  for (uint32_t i = 0; i < n->points.count; i++) {
    AddressPoint point = n->points.items[i];
    const Value *entry = entry_at(n->m, global_initializer(point.table), point.offset + distance);
    Callee *callee = entry ? map_get(&n->by_function, entry->id) : NULL;
    if (callee) callee->marked_for = call;
  }
  return true;
}

// C programs cast between functions that differ in what their pointers point to, or in a result that is ignored.
static bool signature_may_fit(const Type *call, const Type *function) {
  if (call->member_count != function->member_count || call->flags != function->flags) return false;
  for (uint32_t i = 0; i < call->member_count; i++)
    if (call->members[i] != function->members[i] &&
        (call->members[i]->kind != TYPE_POINTER || function->members[i]->kind != TYPE_POINTER))
      return false;
  return call->element == function->element || call->element->kind == TYPE_VOID;
}

typedef VEC(const Callee *) Candidates;

static Candidates candidates_of(Numbering *n, const Value *call) {
  Candidates candidates = {0};
  bool goes_by_slot = mark_callees_in_slot(n, call);
  for (uint32_t i = 0; i < n->callees.count; i++) {
    const Callee *callee = n->callees.items[i];
    if (!is_placeholder(callee->function) && signature_may_fit(call->source_type, callee->function->type) &&
        (!goes_by_slot || callee->is_loose || callee->marked_for == call))
      VEC_PUSH(n->m->scratch, &candidates, callee);
  }
  return candidates;
}

// A search by halves, among candidates in the order of their numbers. Any other number makes the call undefined.
static Value *build_choice(Builder *b, Value *call, Value *number, const Callee *const *callees, uint32_t count) {
  if (count == 1) return build_adapted_call(b, call, callees[0]->function);
  uint32_t half = count / 2;
  Branch branch = branch_begin(b, build_compare_int(b, ICMP_ULT, number, callees[half]->number));
  Value *lower = build_choice(b, call, number, callees, half);
  branch_else(b, &branch);
  Value *upper = build_choice(b, call, number, callees + half, count - half);
  return branch_end(b, &branch, call->type->kind == TYPE_VOID ? NULL : lower, upper);
}

static void choose_callee(Module *m, Value *call, Candidates candidates) {
  Builder b = builder_before(m, call);
  Value *pointer = call_callee(call), *result = const_poison(m, call->type);
  if (candidates.count) {
    Value *number =
        resize(&b, build_cast(&b, OP_PTRTOINT, pointer, type_address_int(m, pointer->type->address_space)), m->i32);
    result = build_choice(&b, call, number, candidates.items, candidates.count);
  } else {
    build_intrinsic(&b, INTRINSIC_TRAP, m->void_type, NO_VALUES);
  }
  if (call->type->kind == TYPE_VOID)
    value_remove(call);
  else
    value_replace(call, result);
}

// Whether the module is a program.

// Any function, if `wanted` is NULL.
static bool holds_function(const Value *constant, const Function *wanted, Map *seen, Arena *arena) {
  if (is_symbol(constant) || !(constant->flags & FLAG_COMPUTED))
    return wanted ? constant == &wanted->value : can_be_numbered(constant);
  if (map_get(seen, constant->id)) return false;
  for (uint32_t i = 0; i < constant->count; i++)
    if (holds_function(operand(constant, i), wanted, seen, arena)) return true;
  map_put(arena, seen, constant->id, (void *)constant);
  return false;
}

static bool is_table(Module *m, const Global *g, Map *seen) {
  return g->value_type->traits & TRAIT_POINTER && global_initializer(g) && !is_list_for_tools(g) &&
         holds_function(global_initializer(g), NULL, seen, m->scratch);
}

static bool uses_function_pointers(Module *m) {
  Map seen = {0};
  FOR_GLOBALS (g, m)
    if (is_table(m, g, &seen)) return true;
  FOR_DEFINITIONS (fn, m)
    for (Block *block = fn->traits & TRAIT_INDIRECT_CALL ? fn->first : NULL; block; block = block->next)
      FOR_INSTS (inst, block)
        if (is_indirect_call(inst)) return true;
  return false;
}

// C's and C++'s own imports, for memory and assertions, never call back.
static bool may_call_back(Module *m, const Function *fn) {
  static const char harmless[][8] = {"_Zdl", "_Zda", "_Znw", "_Zna", "__cxa_", "__asser", "malloc", "free"};
  if (!function_is_declaration(fn) || fn->intrinsic || is_builtin(m, fn)) return false;
  for (size_t i = 0; i < COUNT_OF(harmless); i++)
    if (str_starts_with(function_name(fn), harmless[i])) return false;
  uint32_t traits = fn->type->element->traits;
  for (uint32_t i = 0; i < fn->type->member_count; i++) traits |= fn->type->members[i]->traits;
  return traits & TRAIT_POINTER;
}

static bool has_entry_point(const Module *m) {
  FOR_DEFINITIONS (fn, m)
    if (fn->entry_point) return true;
  return false;
}

static bool is_program(Module *m) {
  FOR_FUNCTIONS (fn, m)
    if (may_call_back(m, fn)) return false;
  FOR_GLOBALS (g, m)
    if (!global_initializer(g) && g->value_type->traits & TRAIT_POINTER &&
        !str_starts_with(value_name(&g->value), "_ZTVN10__cxxabi"))
      return false;
  return has_entry_point(m);
}

// Makes functions and constant tables local, all of them or those that any module has a copy of, and removes the
// unused.
static void hide_functions(Module *m, bool all) {
  Map seen = {0};
  FOR_DEFINITIONS (fn, m)
    if (!fn->entry_point && (all || linkage_is_discardable(fn->linkage))) fn->linkage = LINKAGE_INTERNAL;
  FOR_GLOBALS (g, m)
    if ((all || (g->is_constant && linkage_is_discardable(g->linkage))) && is_table(m, g, &seen))
      g->linkage = LINKAGE_INTERNAL;
  remove_dead_code(m);
}

// SPIR-V's function pointers are in a storage class of their own, and convert to no other.
static bool calls_into_data(Module *m) {
  FOR_DEFINITIONS (fn, m)
    for (Block *block = fn->traits & TRAIT_INDIRECT_CALL ? fn->first : NULL; block; block = block->next)
      FOR_INSTS (inst, block)
        if (is_indirect_call(inst) && call_callee(inst)->type->address_space == SPACE_GLOBAL) return true;
  return false;
}

// A program compares a weak function with null to learn if it is there. SPIR-V has no weak imports, so it is not.
static void resolve_if_tested(Module *m, Function *weak) {
  ValueVec calls = {0};
  bool is_tested = false;
  FOR_DEFINITIONS (fn, m)
    FOR_BODY (inst, fn) {
      if (called_function(inst) == weak) VEC_PUSH(m->scratch, &calls, inst);
      for (uint32_t i = 0; i < inst->count - (inst->op == OP_CALL); i++)
        is_tested |= holds_function(operand(inst, i), weak, &(Map){0}, m->scratch);
    }
  if (!is_tested) return;
  for (uint32_t i = 0; i < calls.count; i++) choose_callee(m, calls.items[i], (Candidates){0});
  value_replace(&weak->value, const_zero(m, weak->value.type));
}

void number_functions(Module *m) {
  FOR_FUNCTIONS (fn, m)
    if (fn->linkage == LINKAGE_EXTERN_WEAK && !may_use(m->target, CAPABILITY(FunctionPointersINTEL)) &&
        has_entry_point(m))
      resolve_if_tested(m, fn);
  if (!uses_function_pointers(m) || (may_use(m->target, CAPABILITY(FunctionPointersINTEL)) && !calls_into_data(m)))
    return;
  hide_functions(m, false);
  if (!uses_function_pointers(m) || !is_program(m)) return;
  Numbering n = {.m = m};
  visit_module(&n);
  if (!n.callees.count) return; // so the addresses come from outside
  hide_functions(m, true);
  n = (Numbering){.m = m};
  visit_module(&n);
  Candidates *candidates = ARENA_ARRAY(m->scratch, Candidates, n.calls.count);
  for (uint32_t i = 0; i < n.calls.count; i++) candidates[i] = candidates_of(&n, n.calls.items[i]);
  n.rewrites = true;
  visit_module(&n);
  for (uint32_t i = n.calls.count; i-- > 0;) choose_callee(m, n.calls.items[i], candidates[i]);
  remove_dead_code(m);
}
