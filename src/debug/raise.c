// Raises debug information: turns the lines, scopes and values among a function's instructions into locations and debug
// records. LLVM demands that they agree with each other and with the function, which SPIR-V does not, so those that do
// not are moved to the function's own scope, or dropped. A module with lines alone gets a subprogram for each function.
//
//   OpLine "f.cl", 3, 5
//   ret void  ->  ret void, !dbg !DILocation(line: 3, column: 5)
#include "debug/debug.h"

#include "base/bits.h"
#include "debug/raising.h"
#include "llvm/reading.h"

typedef struct FunctionRaising {
  DebugRaising *r;
  Function *fn;
  bool has_only_lines;
  Map file_scopes; // by the ids of a scope and of another file
  // What the last DebugScope and OpLine have set, and the DILocation for that, once one has been made.
  Md *scope, *call_site, *file, *location;
  uint64_t line, column;
} FunctionRaising;

static Md *subprogram_of(const FunctionRaising *f) { return value_location(&f->fn->value); }

static void invent_subprogram(FunctionRaising *f) {
  Module *m = f->r->m;
  Md *node = di_new(m, MD_SUBPROGRAM), *type = di_new(m, MD_SUBROUTINE_TYPE), *unit = raised_unit(f->r, f->file);
  di_set_number(unit, DI_EMISSION_KIND, EMISSION_LineTablesOnly);
  di_set_node(type, DI_TYPES, md_new_tuple(m, NULL, 0));
  node->distinct = true;
  di_set_string(m, node, DI_NAME, function_name(f->fn));
  di_set_node(node, DI_SCOPE, f->file);
  di_set_node(node, DI_FILE, f->file);
  di_set_number(node, DI_LINE, f->line);
  di_set_number(node, DI_SCOPE_LINE, f->line);
  di_set_node(node, DI_TYPE, type);
  di_set_number(node, DI_SP_FLAGS, DISPFlagDefinition);
  di_set_node(node, DI_UNIT, unit);
  attach_subprogram(f->r, &f->fn->value, node);
}

static void set_line(FunctionRaising *f, Md *file, uint64_t line, uint64_t column) {
  f->file = file;
  f->line = file ? line & UINT32_MAX : 0;
  f->column = file && column <= UINT16_MAX ? column : 0;
  f->location = NULL;
  if (file && f->has_only_lines && !subprogram_of(f)) invent_subprogram(f);
}

static void set_scope(FunctionRaising *f, Md *scope, Md *call_site) {
  Md *outermost = raised_subprogram(f->r, call_site ? call_site : scope);
  attach_subprogram(f->r, &f->fn->value, outermost);
  bool belongs = scope && outermost && outermost == subprogram_of(f);
  f->scope = belongs ? scope : NULL;
  f->call_site = belongs ? call_site : NULL;
  f->location = NULL;
}

// The scope, wrapped in a DILexicalBlockFile if the current line is in another file: a DILocation has no file of its
// own.
static Md *scope_in_file(FunctionRaising *f, Md *scope) {
  if (!f->file || di_node(scope, DI_FILE) == f->file) return scope;
  uint64_t key = (uint64_t)scope->id << 32 | f->file->id;
  Md *wrapper = map_get(&f->file_scopes, key);
  if (wrapper) return wrapper;
  wrapper = di_new(f->r->m, MD_LEXICAL_BLOCK_FILE);
  di_set_node(wrapper, DI_SCOPE, scope);
  di_set_node(wrapper, DI_FILE, f->file);
  map_put(f->r->m->scratch, &f->file_scopes, key, wrapper);
  return wrapper;
}

static Md *new_location(FunctionRaising *f, Md *scope, Md *call_site) {
  Md *location = di_new(f->r->m, MD_LOCATION);
  di_set_number(location, DI_LINE, f->line);
  di_set_number(location, DI_COLUMN, f->column);
  di_set_node(location, DI_SCOPE, scope_in_file(f, scope));
  di_set_node(location, DI_INLINED_AT, call_site);
  return location;
}

static Md *current_location(FunctionRaising *f) {
  if (!f->location && subprogram_of(f))
    f->location = new_location(f, f->scope ? f->scope : subprogram_of(f), f->call_site);
  return f->location;
}

// NULL if the variable is of a function that is not the one in force.
static Md *location_for_variable(FunctionRaising *f, const Md *variable) {
  Md *scope = di_node(variable, DI_SCOPE), *owner = raised_subprogram(f->r, scope);
  if (!owner) return NULL;
  if (owner == raised_subprogram(f->r, f->scope)) return current_location(f);
  attach_subprogram(f->r, &f->fn->value, owner);
  return owner == subprogram_of(f) ? new_location(f, scope, NULL) : NULL;
}

static bool names_argument(const Md *expression) {
  for (uint32_t i = 0; i < expression->count; i += 1 + di_operation_argument_count(expression->fields[i].number))
    if (expression->fields[i].number == DW_OP_LLVM_arg) return true;
  return false;
}

static bool is_llvm_value(const Value *v) {
  return v && v->type->kind != TYPE_VOID && v->op != OP_BLOCK && !(is_constant(v) && op_in(v->op, OPS_SELECTED));
}

static void raise_record(FunctionRaising *f, Value *inst, DebugRecord kind) {
  Module *m = f->r->m;
  Md *variable = raise_operand(f->r, inst, 0, MD_LOCAL_VARIABLE),
     *expression = raise_operand(f->r, inst, 2, MD_EXPRESSION);
  Md *location = location_for_variable(f, variable);
  if (!location) return;
  Value *value = debug_operand(inst, 1);
  // Indexes select a part of the variable, which LLVM would need as a range of bits.
  if (!expression || !is_llvm_value(value) || inst->count > 3 ||
      (kind == RECORD_DECLARE && value->type->kind != TYPE_POINTER))
    value = const_undef(m, kind == RECORD_DECLARE ? type_pointer(m, 0) : m->i32);
  if (!expression) expression = md_new(m, MD_EXPRESSION, 0);
  Md *described = md_new_value(m, value);
  if (kind == RECORD_VALUE && names_argument(expression)) {
    Md *list = md_new(m, MD_ARG_LIST, 1);
    list->fields[0].node = described;
    described = list;
  }
  Value *record = debug_record_new(m, f->fn, kind, described, variable, expression);
  value_extra(m, record)->location = location;
  inst_insert(inst->block, inst, record);
}

static void raise_extended(FunctionRaising *f, Value *inst) {
  DebugRaising *r = f->r;
  switch (inst->spirv.opcode) {
  case SpvDebugScope:
  case SpvDebugNoScope: set_scope(f, raise_local_scope(r, inst, 0), raise_operand(r, inst, 1, MD_LOCATION)); break;
  case SpvDebugLine:
  case SpvDebugNoLine:
    set_line(f, raise_file(r, debug_operand(inst, 0)), raise_number(inst, 1), raise_number(inst, 3));
    break;
  case SpvDebugFunctionDefinition: attach_subprogram(r, &f->fn->value, raise_operand(r, inst, 0, MD_SUBPROGRAM)); break;
  case SpvDebugDeclare: raise_record(f, inst, RECORD_DECLARE); break;
  case SpvDebugValue: raise_record(f, inst, RECORD_VALUE); break;
  default: break;
  }
}

static void raise_block(FunctionRaising *f, Block *block) {
  f->scope = f->call_site = NULL;
  set_line(f, NULL, 0, 0);
  FOR_INSTS (inst, block) {
    if (is_debug_instruction(inst)) {
      raise_extended(f, inst);
      // Nothing should use its result, but a module may.
      value_replace(inst, const_undef(f->r->m, inst->type->kind == TYPE_VOID ? f->r->m->i32 : inst->type));
    } else if (is_spirv(inst, SpvOpLine) || is_spirv(inst, SpvOpNoLine)) {
      set_line(f, raise_file(f->r, debug_operand(inst, 0)), raise_number(inst, 1), raise_number(inst, 2));
      value_remove(inst);
    } else if ((f->file || f->scope) && current_location(f)) {
      value_extra(f->r->m, inst)->location = f->location;
    }
  }
}

// In a function that has a subprogram, LLVM wants a location on each call, and SPIR-V instructions may become calls.
static void locate_calls(FunctionRaising *f) {
  f->scope = f->call_site = NULL;
  set_line(f, NULL, 0, 0);
  FOR_BLOCKS (block, f->fn)
    FOR_INSTS (inst, block)
      if ((inst->op == OP_CALL || inst->op == OP_DEBUG_RECORD || op_in(inst->op, OPS_SELECTED)) &&
          !value_location(inst))
        value_extra(f->r->m, inst)->location = current_location(f);
}

void raise_debug_info(Module *m) {
  bool any = false;
  for (uint32_t i = 0; i < m->roots.count; i++)
    any |= is_debug_instruction(m->roots.items[i]) || is_spirv(m->roots.items[i], SpvOpString);
  if (!any) return;
  DebugRaising r = {.m = m, .raised_count = m->constant_count};
  r.raised = ARENA_ARRAY(m->scratch, RaisedNode, r.raised_count);
  raise_nodes(&r);
  bool has_only_lines = r.units.count == 0;
  FOR_DEFINITIONS (fn, m) {
    FunctionRaising f = {&r, fn, has_only_lines};
    FOR_BLOCKS (block, fn) raise_block(&f, block);
    if (subprogram_of(&f)) locate_calls(&f);
  }
  finish_raised_nodes(&r);
  uint32_t kept = 0;
  for (uint32_t i = 0; i < m->roots.count; i++)
    if (!is_debug_instruction(m->roots.items[i])) m->roots.items[kept++] = m->roots.items[i];
  m->roots.count = kept;
}
