// Without function pointers, a module that shows every possible callee can still make indirect calls. Each function
// whose address is used gets a number for an address, and a call chooses among the functions that can reach it:
//
//   %f = select i1 %c, ptr @add, ptr @scale   ->   %f = select i1 %c, ptr inttoptr (4), ptr inttoptr (8)
//   %r = call i32 %f(i32 %x)                       %r = (ptrtoint %f == 4) ? @add(%x) : @scale(%x)
//
// The numbers mean nothing to another module. So this is done only for a program: a module with an entry point, which
// passes no pointer to an import. Such a module then exports no other function, and no table of functions.
#include "builtin/builtin.h"
#include "extension/callees.h"
#include "extension/extension.h"
#include "ir/const_map.h"
#include "ir/rewrite.h"
#include "legalize/legalize.h"
#include "pass/passes.h"
#include "spirv/target.h"

enum { NUMBER_STEP = 4 }; // C++ keeps a flag in the lowest bit of a pointer to a member function

typedef struct Callee {
  Function *function;
  uint32_t number;
  bool is_loose; // its address is also used outside C++'s tables of virtual functions
} Callee;

// A place in such a table that objects point to. A virtual call reads at a constant distance from one.
typedef struct AddressPoint {
  Value *table; // the initialiser, with its functions
  uint64_t offset;
} AddressPoint;

typedef struct Numbering {
  Module *m;
  const CalleeFlow *flow; // NULL if the module is too large for one
  ConstMap in_tables, elsewhere;
  Map by_function;
  VEC(Callee *) callees;
  VEC(AddressPoint) points;
  bool has_unknown_point;
  Map slots; // by distance: the set of the functions there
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

// False if the pointer is at no known offset in a table of virtual functions.
static bool note_address_point(Numbering *n, Value *pointer) {
  uint64_t offset = 0;
  const Value *base = strip_offsets(n->m, pointer, &offset);
  if (!is_virtual_table(base)) return false;
  n->has_unknown_point |= !offset; // instructions go on from here
  VEC_PUSH(n->m->scratch, &n->points, (AddressPoint){global_initializer(as_global(base)), offset});
  return true;
}

static Value *convert_constant(ConstMap *map, Value *constant) {
  Numbering *n = map->state;
  uint64_t offset = 0;
  const Value *base = constant->type->kind == TYPE_POINTER ? strip_offsets(n->m, constant, &offset) : constant;
  if (can_be_numbered(base) && !offset)
    return number_as_pointer(n->m, number_of(n, as_function(base), map == &n->elsewhere), constant->type);
  note_address_point(n, constant);
  if (is_symbol(base) || !(constant->flags & FLAG_COMPUTED)) return constant;
  Value shape = const_map_operands(map, constant);
  return const_intern(n->m, &shape);
}

// How many of the first operands are data. A function that is given to a SPIR-V instruction stays one.
static uint32_t data_operand_count(const Value *inst) {
  const Function *callee = called_function(inst);
  if (callee && function_is_declaration(callee) && str_contains(function_name(callee), "__spirv_")) return 0;
  return inst->count - (callee != NULL);
}

static void number_in_function(Numbering *n, Function *fn) {
  FOR_BODY (inst, fn) {
    if (is_indirect_call(inst)) VEC_PUSH(n->m->scratch, &n->calls, inst);
    if (inst->op == OP_GEP && note_address_point(n, inst)) continue;
    for (uint32_t i = 0, count = data_operand_count(inst); i < count; i++) {
      Value *v = operand(inst, i);
      if (is_symbol(v) || v->flags & FLAG_COMPUTED) set_operand(inst, i, const_map(&n->elsewhere, v));
    }
    inst_note(inst);
  }
}

static bool is_list_for_tools(const Global *g) { return is_llvm_own(g) || g->linkage == LINKAGE_APPENDING; }

// No initialiser changes before each address point has taken note of its table.
static void replace_addresses(Numbering *n) {
  Module *m = n->m;
  n->in_tables = n->elsewhere = (ConstMap){m, convert_constant, n};
  Value **numbered = ARENA_ARRAY(m->scratch, Value *, m->constant_count);
  FOR_GLOBALS (g, m)
    if (global_initializer(g) && !is_list_for_tools(g))
      numbered[g->value.id] =
          const_map(is_virtual_table(&g->value) ? &n->in_tables : &n->elsewhere, global_initializer(g));
  FOR_DEFINITIONS (fn, m) number_in_function(n, fn);
  FOR_GLOBALS (g, m)
    if (numbered[g->value.id]) global_set_initializer(m, g, numbered[g->value.id]);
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

// The flow of addresses is vague about objects in buffers, or is not known at all. But a virtual call reaches only the
// functions at its distance from an address point. This gives their set, or NULL if the call is of another kind.
static const Map *callees_in_slot(Numbering *n, const Value *call) {
  uint64_t distance = 0;
  if (n->has_unknown_point || !dispatching_object(n->m, call, &distance) || distance > INT32_MAX) return NULL;
  Map *slot = map_get(&n->slots, distance);
  if (slot) return slot;
  slot = MAP_ENSURE(n->m->scratch, &n->slots, distance, Map);
  for (uint32_t i = 0; i < n->points.count; i++) {
    const Value *entry = entry_at(n->m, n->points.items[i].table, n->points.items[i].offset + distance);
    if (entry) map_add_key(n->m->scratch, slot, entry->id);
  }
  return slot;
}

typedef VEC(const Callee *) Candidates;

static Candidates candidates_of(Numbering *n, const Value *call) {
  Candidates candidates = {0};
  const Map *slot = callees_in_slot(n, call);
  for (uint32_t i = 0; i < n->callees.count; i++) {
    const Callee *callee = n->callees.items[i];
    const Function *fn = callee->function;
    if ((n->flow ? flows_to_call(n->flow, fn, call) : signature_may_fit(call->source_type, fn->type)) &&
        (!slot || callee->is_loose || map_get(slot, fn->value.id)) && !is_placeholder(fn))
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

static bool holds_function(Module *m, const Value *v, Map *without_one) {
  if (is_symbol(v) || !(v->flags & FLAG_COMPUTED)) return can_be_numbered(v);
  if (map_get(without_one, v->id)) return false;
  for (uint32_t i = 0; i < v->count; i++)
    if (holds_function(m, operand(v, i), without_one)) return true;
  map_add_key(m->scratch, without_one, v->id);
  return false;
}

static bool is_table(Module *m, const Global *g, Map *without_one) {
  return global_initializer(g) && !is_list_for_tools(g) && holds_function(m, global_initializer(g), without_one);
}

static bool uses_address_of_function(Module *m) {
  Map without_one = {0};
  FOR_GLOBALS (g, m)
    if (is_table(m, g, &without_one)) return true;
  FOR_DEFINITIONS (fn, m)
    FOR_BODY (inst, fn)
      for (uint32_t i = 0, count = data_operand_count(inst); i < count; i++)
        if (holds_function(m, operand(inst, i), &without_one)) return true;
  return false;
}

// C's and C++'s own imports, for memory and assertions, never call back.
static bool may_call_back(Module *m, const Function *fn) {
  static const char harmless[][8] = {"_Zdl", "_Zda", "_Znw", "_Zna", "__cxa_", "__asser", "malloc", "free"};
  if (!function_is_declaration(fn) || fn->intrinsic || is_builtin(m, fn) || is_runtime_function(m, fn)) return false;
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
    if (!global_initializer(g) && g->value_type->traits & TRAIT_POINTER && !is_list_for_tools(g) &&
        !str_starts_with(value_name(&g->value), "_ZTVN10__cxxabi"))
      return false;
  return has_entry_point(m);
}

// Makes functions and tables local, all of them or those that any module has a copy of, and removes the unused. A table
// that is meant for the host stays: the host may hand its numbers to a kernel.
static void hide_functions(Module *m, bool all) {
  Map without_one = {0};
  FOR_DEFINITIONS (fn, m)
    if (!fn->entry_point && (all || linkage_is_discardable(fn->linkage))) fn->linkage = LINKAGE_INTERNAL;
  FOR_GLOBALS (g, m)
    if ((all || (g->is_constant && linkage_is_discardable(g->linkage))) && !g->externally_initialized &&
        is_table(m, g, &without_one))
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

// Weak imports. A program compares one with null to learn if it is there. SPIR-V has none, so it is not.

static Value *note_weak_symbols(ConstMap *map, Value *constant) {
  if (is_symbol(constant) && as_symbol(constant)->linkage == LINKAGE_EXTERN_WEAK)
    VEC_PUSH(map->m->scratch, (ValueVec *)map->state, constant);
  if (!is_symbol(constant) && constant->flags & FLAG_COMPUTED) const_map_operands(map, constant);
  return constant;
}

static bool is_weak_import(const Module *m, const Value *symbol) {
  return as_symbol(symbol)->linkage == LINKAGE_EXTERN_WEAK &&
         (symbol->op != OP_FUNCTION || !may_use(m->target, CAPABILITY(FunctionPointersINTEL)));
}

// One that is only called or accessed stays an import.
static void resolve_weak_imports(Module *m) {
  bool has_one = false;
  FOR_FUNCTIONS (fn, m) has_one |= is_weak_import(m, &fn->value);
  FOR_GLOBALS (g, m) has_one |= is_weak_import(m, &g->value);
  if (!has_one || !has_entry_point(m)) return;
  ValueVec tested = {0}, calls = {0};
  ConstMap search = {m, note_weak_symbols, &tested};
  FOR_GLOBALS (g, m)
    if (global_initializer(g) && !is_list_for_tools(g)) const_map(&search, global_initializer(g));
  FOR_DEFINITIONS (fn, m)
    FOR_BODY (inst, fn) {
      if (called_function(inst) && is_weak_import(m, call_callee(inst))) VEC_PUSH(m->scratch, &calls, inst);
      bool follows_first = op_in(inst->op, OPS_ACCESS) || inst->op == OP_GEP;
      for (uint32_t i = follows_first; i < inst->count - (inst->op == OP_CALL); i++)
        if (is_constant(operand(inst, i))) const_map(&search, operand(inst, i));
    }
  for (uint32_t i = 0; i < tested.count; i++)
    if (is_weak_import(m, tested.items[i])) value_replace(tested.items[i], const_zero(m, tested.items[i]->type));
  for (uint32_t i = 0; i < calls.count; i++)
    if (!called_function(calls.items[i])) choose_callee(m, calls.items[i], (Candidates){0});
}

static bool may_have_function_pointers(const Module *m) {
  FOR_DEFINITIONS (fn, m)
    if (fn->traits & TRAIT_INDIRECT_CALL) return true;
  return m->uses_function_as_value;
}

void number_functions(Module *m) {
  resolve_weak_imports(m);
  if (!may_have_function_pointers(m)) return;
  if ((may_use(m->target, CAPABILITY(FunctionPointersINTEL)) && !calls_into_data(m)) || !uses_address_of_function(m))
    return;
  hide_functions(m, false);
  if (!is_program(m) || !uses_address_of_function(m)) return;
  hide_functions(m, true);
  Numbering n = {m, follow_function_addresses(m)};
  replace_addresses(&n);
  Candidates *candidates = ARENA_ARRAY(m->scratch, Candidates, n.calls.count);
  for (uint32_t i = 0; i < n.calls.count; i++) candidates[i] = candidates_of(&n, n.calls.items[i]);
  for (uint32_t i = n.calls.count; i-- > 0;) choose_callee(m, n.calls.items[i], candidates[i]);
  remove_dead_code(m);
}
