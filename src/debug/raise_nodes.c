// Raises the module-level debug instructions, but for what raise_types.c does.
#include "debug/raising.h"

#include "base/bits.h"
#include "base/floats.h"

enum { DEFAULT_DWARF_VERSION = 4, DEBUG_METADATA_VERSION = 3 };

uint64_t raise_number(const Value *v, uint32_t index) {
  const Value *number = debug_operand(v, index);
  return number && (number->op == OP_LITERAL || number->op == OP_CONST_INT) ? const_word_array(number)[0] : 0;
}

static Str text_of(const Value *v) {
  if (v && is_spirv(v, SpvOpString)) v = debug_operand(v, 0);
  return v && v->op == OP_STRING ? *v->string : STR("");
}

Str raise_string(const Value *v, uint32_t index) { return text_of(debug_operand(v, index)); }

static RaisedNode *entry_of(DebugRaising *r, const Value *v) {
  if (is_debug(v, SpvDebugTypeTemplate)) v = debug_operand(v, 0);
  return is_debug_instruction(v) && is_constant(v) && v->id < r->raised_count ? &r->raised[v->id] : NULL;
}

Md *raised_node(DebugRaising *r, const Value *v) {
  RaisedNode *entry = entry_of(r, v);
  if (!entry) return NULL;
  entry->is_used = true;
  return entry->node;
}

Md *raise_operand(DebugRaising *r, const Value *v, uint32_t index, uint16_t kind) {
  Md *node = raised_node(r, debug_operand(v, index));
  return di_is(node, kind) ? node : NULL;
}

NodeList *raised_list(DebugRaising *r, Md *owner, DiField field) {
  uint64_t key = (uint64_t)owner->id * DI_FIELD_COUNT + field;
  NodeList *list = map_get(&r->lists_by_field, key);
  if (list) return list;
  list = arena_copy(r->m->scratch, &(NodeList){owner, field}, sizeof *list);
  map_put(r->m->scratch, &r->lists_by_field, key, list);
  VEC_PUSH(r->m->scratch, &r->lists, list);
  return list;
}

void raised_list_add(DebugRaising *r, Md *owner, DiField field, Md *node) {
  MdVec *nodes = &raised_list(r, owner, field)->nodes;
  VEC_PUSH(r->m->scratch, nodes, node);
}

static Md *file_named(DebugRaising *r, Str path) {
  if (path.size == 0) return NULL;
  void **slot = strmap_slot(r->m->scratch, &r->files, path);
  if (*slot) return *slot;
  size_t name_start = path.size;
  while (name_start > 0 && path.data[name_start - 1] != '/') name_start--;
  if (name_start == path.size) name_start = 0;
  Md *file = di_new(r->m, MD_FILE);
  di_set_string(r->m, file, DI_FILENAME, str_drop(path, name_start));
  di_set_string(r->m, file, DI_DIRECTORY, str_take(path, name_start > 1 ? name_start - 1 : name_start));
  return *slot = file;
}

Md *raise_file(DebugRaising *r, const Value *source) {
  bool is_known = source && is_constant(source) && source->id < r->raised_count;
  Md *file = is_known ? r->raised[source->id].node : NULL;
  if (file) return di_is(file, MD_FILE) ? file : NULL;
  file = file_named(r, is_debug(source, SpvDebugSource) ? raise_string(source, 0) : text_of(source));
  if (is_known) r->raised[source->id].node = file;
  return file;
}

// The number of digits tells which kind of checksum it is.
static void set_checksum(DebugRaising *r, Md *file, Str digits) {
  for (size_t i = 0; i < digits.size; i++)
    if (hex_digit_value(digits.data[i]) < 0) return;
  uint64_t kind = digits.size == 32 ? CSK_MD5 : digits.size == 40 ? CSK_SHA1 : digits.size == 64 ? CSK_SHA256 : 0;
  if (!kind) return;
  di_set_number(file, DI_CHECKSUM_KIND, kind);
  di_set_string(r->m, file, DI_CHECKSUM, digits);
}

// Version 200 has operands for a checksum. In the other sets, the Khronos translator writes it as the text.
static void fill_source(DebugRaising *r, uint32_t root) {
  const ValueVec *roots = &r->m->roots;
  const Value *v = roots->items[root];
  Md *file = raise_file(r, v);
  Str text = raise_string(v, v->count > 2 ? 3 : 1);
  if (v->count > 2) set_checksum(r, file, raise_string(v, 2));
  if (str_eat(&text, "//__CSK_")) {
    str_split(&text, ':');
    set_checksum(r, file, text);
  } else if (text.size) {
    Buffer whole = {.arena = r->m->arena};
    buffer_str(&whole, text);
    while (++root < roots->count && is_debug(roots->items[root], SpvDebugSourceContinued))
      buffer_str(&whole, raise_string(roots->items[root], 0));
    di_set_string(r->m, file, DI_SOURCE, buffer_finish(&whole));
  }
}

static bool is_block(const Md *node) { return di_is(node, MD_LEXICAL_BLOCK) || di_is(node, MD_LEXICAL_BLOCK_FILE); }

static Md *raise_scope(DebugRaising *r, const Value *v, uint32_t index) {
  Md *scope = raised_node(r, debug_operand(v, index));
  bool is_scope = is_block(scope) || di_is(scope, MD_SUBPROGRAM) || di_is(scope, MD_COMPILE_UNIT) ||
                  di_is(scope, MD_NAMESPACE) || di_is(scope, MD_MODULE) || di_is(scope, MD_COMPOSITE_TYPE);
  return is_scope ? scope : NULL;
}

Md *raised_subprogram(DebugRaising *r, const Md *scope) {
  Md *subprogram = scope ? map_get(&r->subprograms, scope->id) : NULL;
  return di_is(subprogram, MD_SUBPROGRAM) ? subprogram : NULL;
}

Md *raise_local_scope(DebugRaising *r, const Value *v, uint32_t index) {
  Md *scope = raise_scope(r, v, index);
  return raised_subprogram(r, scope) ? scope : NULL;
}

void raise_place(DebugRaising *r, Md *node, const Value *v, uint32_t index) {
  Md *file = raise_file(r, debug_operand(v, index)), *scope = raise_scope(r, v, index + 3);
  di_set_node(node, DI_FILE, file);
  di_set_number(node, DI_LINE, file ? raise_number(v, index + 1) & UINT32_MAX : 0);
  di_set_number(node, DI_COLUMN, raise_number(v, index + 2) & UINT16_MAX);
  bool names_unit = node->kind == MD_GLOBAL_VARIABLE || node->kind == MD_SUBPROGRAM;
  di_set_node(node, DI_SCOPE, di_is(scope, MD_COMPILE_UNIT) && !names_unit ? NULL : scope);
}

static Md *new_unit(DebugRaising *r) {
  Md *unit = di_new(r->m, MD_COMPILE_UNIT);
  unit->distinct = true;
  di_set_number(unit, DI_LANGUAGE, DW_LANG_OpenCL);
  di_set_number(unit, DI_EMISSION_KIND, EMISSION_FullDebug);
  di_set_string(r->m, unit, DI_PRODUCER, r->producer);
  VEC_PUSH(r->m->scratch, &r->units, unit);
  return unit;
}

static void set_unit_file(DebugRaising *r, Md *unit, Md *file) {
  di_set_node(unit, DI_FILE, file ? file : file_named(r, STR("<unknown>")));
}

Md *raised_unit(DebugRaising *r, Md *file) {
  if (r->units.count == 0) set_unit_file(r, new_unit(r), file);
  return r->units.items[0];
}

static void fill_unit(DebugRaising *r, Md *node, const Value *v) {
  uint64_t language = DW_LANG_OpenCL;
  if (!debug_word_to_dwarf(TABLE_LANGUAGE_200, raise_number(v, 3), &language))
    debug_word_to_dwarf(TABLE_LANGUAGE, raise_number(v, 3), &language);
  di_set_number(node, DI_LANGUAGE, language);
  set_unit_file(r, node, raise_file(r, debug_operand(v, 2)));
  if (v->count > 4) di_set_string(r->m, node, DI_PRODUCER, raise_string(v, 4));
  r->dwarf_version = max_u64(r->dwarf_version, raise_number(v, 1));
}

void attach_subprogram(DebugRaising *r, Value *function, Md *subprogram) {
  if (!function || function->op != OP_FUNCTION || function_is_declaration(as_function(function))) return;
  if (value_location(function) || !subprogram || !subprogram->distinct || map_get(&r->attached, subprogram->id)) return;
  map_put(r->m->scratch, &r->attached, subprogram->id, function);
  value_extra(r->m, function)->location = subprogram;
}

static void fill_subprogram(DebugRaising *r, Md *node, const Value *v) {
  uint64_t flags = raise_number(v, 7) & ~(uint64_t)SpvDebugInfoFlagsFlagIsDefinitionMask;
  Md *type = raise_operand(r, v, 1, MD_SUBROUTINE_TYPE);
  if (!type) raised_list_add(r, type = di_new(r->m, MD_SUBROUTINE_TYPE), DI_TYPES, NULL);
  di_set_string(r->m, node, DI_NAME, raise_string(v, 0));
  di_set_node(node, DI_TYPE, type);
  raise_place(r, node, v, 2);
  di_set_string(r->m, node, DI_LINKAGE_NAME, raise_string(v, 6));
  debug_flags_apply(node, flags | (node->distinct ? SpvDebugInfoFlagsFlagIsDefinitionMask : 0));
  di_set_number(node, DI_SCOPE_LINE, raise_number(v, 8) & UINT32_MAX);
  // Then come the function, its declaration and its target's name, as far as the set has them.
  for (uint32_t i = 9; node->distinct && i < v->count; i++) {
    attach_subprogram(r, operand(v, i), node);
    if (is_debug(operand(v, i), SpvDebugFunctionDeclaration))
      di_set_node(node, DI_DECLARATION, raise_operand(r, v, i, MD_SUBPROGRAM));
    if (is_spirv(operand(v, i), SpvOpString) && r->m->options->llvm_version > 14)
      di_set_string(r->m, node, DI_TARGET_FUNC_NAME, raise_string(v, i));
  }
}

static void fill_variable(DebugRaising *r, Md *node, const Value *v) {
  bool is_local = node->kind == MD_LOCAL_VARIABLE;
  di_set_string(r->m, node, DI_NAME, raise_string(v, 0));
  di_set_node(node, DI_TYPE, raise_type(r, v, 1));
  raise_place(r, node, v, 2);
  debug_flags_apply(node, raise_number(v, is_local ? 6 : 8));
  if (is_local) {
    di_set_number(node, DI_ARG, raise_number(v, 7) & UINT16_MAX);
    return;
  }
  di_set_string(r->m, node, DI_LINKAGE_NAME, raise_string(v, 6));
  di_set_node(node, DI_DECLARATION, raise_operand(r, v, 9, MD_DERIVED_TYPE));
}

static void fill_module(DebugRaising *r, Md *node, const Value *v) {
  bool parent_first = is_debug_instruction(debug_operand(v, 2));
  Md *scope = raise_scope(r, v, 3 - parent_first);
  di_set_string(r->m, node, DI_NAME, raise_string(v, 0).size ? raise_string(v, 0) : STR("<unnamed>"));
  di_set_node(node, DI_FILE, raise_file(r, debug_operand(v, 1)));
  di_set_number(node, DI_LINE, raise_number(v, 2 + parent_first) & UINT32_MAX);
  di_set_node(node, DI_SCOPE, di_is(scope, MD_COMPILE_UNIT) ? NULL : scope);
  di_set_string(r->m, node, DI_CONFIG_MACROS, raise_string(v, 4));
  di_set_string(r->m, node, DI_INCLUDE_PATH, raise_string(v, 5));
  di_set_string(r->m, node, DI_API_NOTES, raise_string(v, 6));
  di_set_number(node, DI_IS_DECL, raise_number(v, 7) != 0);
}

// In the OpenCL set, the Khronos translator leaves a gap after the tag.
static void fill_import(DebugRaising *r, Md *node, const Value *v) {
  uint32_t source = v->count > 7 ? 3 : 2;
  Md *entity = raised_node(r, debug_operand(v, source + 1)), *scope = raise_scope(r, v, source + 4);
  bool is_module = raise_number(v, 1) == SpvDebugImportedEntityImportedModule;
  di_set_number(node, DI_TAG, is_module ? DW_TAG_imported_module : DW_TAG_imported_declaration);
  di_set_string(r->m, node, DI_NAME, raise_string(v, 0));
  di_set_node(node, DI_FILE, raise_file(r, debug_operand(v, source)));
  di_set_node(node, DI_ENTITY, entity && di_index(entity->kind, DI_NAME) >= 0 ? entity : NULL);
  di_set_number(node, DI_LINE, raise_number(v, source + 2) & UINT32_MAX);
  di_set_node(node, DI_SCOPE, scope ? scope : raised_unit(r, NULL));
}

// NULL if LLVM lacks one of the operations.
static Md *raise_expression(DebugRaising *r, const Value *v) {
  enum { MAX_OPERATION_SIZE = 3 };
  Md *node = md_new(r->m, MD_EXPRESSION, v->count * MAX_OPERATION_SIZE);
  node->count = 0;
  for (uint32_t i = 0; i < v->count; i++) {
    const Value *step = operand(v, i);
    uint64_t operation;
    if (!is_debug(step, SpvDebugOperation) ||
        !debug_word_to_dwarf(TABLE_OPERATION, raise_number(step, 0), &operation) ||
        step->count != 1 + di_operation_argument_count(operation))
      return NULL;
    node->fields[node->count++].number = operation;
    for (uint32_t j = 1; j < step->count; j++) {
      uint64_t argument = raise_number(step, j);
      node->fields[node->count++].number = operation == DW_OP_consts ? (uint64_t)sign_extend(argument, 32) : argument;
    }
  }
  return node;
}

static uint16_t kind_of(const Value *v) {
  switch (v->spirv.opcode) {
  case SpvDebugFunction:
  case SpvDebugFunctionDeclaration: return MD_SUBPROGRAM;
  case SpvDebugLexicalBlock: return v->count > 4 ? MD_NAMESPACE : MD_LEXICAL_BLOCK;
  case SpvDebugLexicalBlockDiscriminator: return MD_LEXICAL_BLOCK_FILE;
  case SpvDebugLocalVariable: return MD_LOCAL_VARIABLE;
  case SpvDebugGlobalVariable: return MD_GLOBAL_VARIABLE;
  case SpvDebugInlinedAt: return MD_LOCATION;
  case SpvDebugImportedEntity: return MD_IMPORTED_ENTITY;
  case SpvDebugModule:
  case SpvDebugModuleINTEL: return MD_MODULE;
  default: return raised_type_kind(v);
  }
}

static bool is_composite_declaration(const Value *v) {
  return is_debug(v, SpvDebugTypeComposite) && (raise_number(v, 8) & SpvDebugInfoFlagsFlagFwdDeclMask);
}

// Where the definition of a composite with this identity is kept.
static void **composite_slot(DebugRaising *r, const Value *v) {
  const Value *source = debug_operand(v, 2);
  Str key =
      str_format(r->m->scratch, "%u %llu %.*s %.*s", source ? (unsigned)source->id : 0,
                 (unsigned long long)raise_number(v, 3), STR_ARG(raise_string(v, 0)), STR_ARG(raise_string(v, 6)));
  return strmap_slot(r->m->scratch, &r->composites, key);
}

static Md *create_node(DebugRaising *r, const Value *v) {
  uint32_t number = v->spirv.opcode;
  if (number == SpvDebugCompilationUnit) return new_unit(r);
  if (number == SpvDebugExpression) return raise_expression(r, v);
  Str name = raise_string(v, 0);
  if (number == SpvDebugTypeBasic && raise_number(v, 1) == 0 &&
      (str_is(name, DEBUG_VOID_NAME) || str_starts_with(name, DEBUG_TEMPLATE_PREFIX)))
    return NULL;
  if (kind_of(v) == MD_SKIPPED) return NULL;
  Md *node = di_new(r->m, kind_of(v));
  node->distinct = number == SpvDebugFunction || node->kind == MD_LEXICAL_BLOCK || node->kind == MD_GLOBAL_VARIABLE ||
                   node->kind == MD_LOCATION;
  if (number == SpvDebugFunction) map_put(r->m->scratch, &r->subprograms, node->id, node);
  if (number == SpvDebugTypeComposite && !is_composite_declaration(v)) *composite_slot(r, v) = node;
  return node;
}

static void fill_block(DebugRaising *r, Md *node, const Value *v) {
  if (node->kind == MD_LEXICAL_BLOCK_FILE) {
    di_set_node(node, DI_FILE, raise_file(r, debug_operand(v, 0)));
    di_set_number(node, DI_DISCRIMINATOR, raise_number(v, 1) & UINT32_MAX);
    di_set_node(node, DI_SCOPE, raise_scope(r, v, 2));
    return;
  }
  raise_place(r, node, v, 0);
  if (!di_number(node, DI_LINE)) di_set_number(node, DI_COLUMN, 0);
  di_set_string(r->m, node, DI_NAME, raise_string(v, 4));
  di_set_number(node, DI_EXPORT_SYMBOLS, raise_number(v, 5) != 0);
}

static void fill_node(DebugRaising *r, Md *node, const Value *v) {
  switch (node->kind) {
  case MD_COMPILE_UNIT: fill_unit(r, node, v); break;
  case MD_SUBPROGRAM: fill_subprogram(r, node, v); break;
  case MD_LEXICAL_BLOCK:
  case MD_LEXICAL_BLOCK_FILE:
  case MD_NAMESPACE: fill_block(r, node, v); break;
  case MD_LOCAL_VARIABLE:
  case MD_GLOBAL_VARIABLE: fill_variable(r, node, v); break;
  case MD_MODULE: fill_module(r, node, v); break;
  case MD_IMPORTED_ENTITY: fill_import(r, node, v); break;
  default:
    if (raised_type_kind(v) != MD_SKIPPED) fill_type(r, node, v);
  }
}

// Finds the subprogram of a block and of those around it. A block that is in none becomes a nameless namespace, the
// only scope that may stand there; that also ends any cycle.
static void settle_block(DebugRaising *r, Md *block) {
  MdVec path = {0};
  Md *scope = block;
  for (; is_block(scope) && !map_get(&r->subprograms, scope->id); scope = di_node(scope, DI_SCOPE)) {
    map_put(r->m->scratch, &r->subprograms, scope->id, scope); // marks it as seen
    VEC_PUSH(r->m->scratch, &path, scope);
  }
  Md *subprogram = raised_subprogram(r, scope);
  for (uint32_t i = 0; i < path.count; i++) {
    if (subprogram)
      map_put(r->m->scratch, &r->subprograms, path.items[i]->id, subprogram);
    else
      di_init(r->m, path.items[i], MD_NAMESPACE);
  }
}

static Md *unit_around(DebugRaising *r, const Md *node) {
  enum { MAX_STEPS = 64 };
  for (uint32_t step = 0; node && step < MAX_STEPS; step++, node = di_node(node, DI_SCOPE)) {
    if (node->kind == MD_COMPILE_UNIT) return (Md *)node;
    if (di_node(node, DI_UNIT)) return di_node(node, DI_UNIT);
  }
  return raised_unit(r, NULL);
}

static void finish_subprogram(DebugRaising *r, Md *node) {
  Md *scope = di_node(node, DI_SCOPE), *unit = unit_around(r, node);
  if (node->distinct) di_set_node(node, DI_UNIT, unit);
  if (di_number(node, DI_SP_FLAGS) & DISPFlagOptimized) di_set_number(unit, DI_IS_OPTIMIZED, true);
  if (di_is(scope, MD_COMPILE_UNIT)) di_set_node(node, DI_SCOPE, di_node(node, DI_FILE));
  if (di_is(scope, MD_COMPOSITE_TYPE) && scope->distinct && !node->distinct)
    raised_list_add(r, scope, DI_ELEMENTS, node);
}

static void finish_global_variable(DebugRaising *r, Md *node, const Value *v) {
  Value *storage = debug_operand(v, 7);
  Md *whole = di_new(r->m, MD_GLOBAL_EXPRESSION), *expression = raise_operand(r, v, 7, MD_EXPRESSION);
  bool is_number = storage && (storage->op == OP_CONST_INT || storage->op == OP_CONST_FLOAT);
  if (!expression) expression = md_new(r->m, MD_EXPRESSION, is_number ? 3 : 0);
  if (is_number) {
    expression->fields[0].number = DW_OP_constu;
    expression->fields[1].number = const_word_array(storage)[0];
    expression->fields[2].number = DW_OP_stack_value;
  }
  di_set_node(whole, DI_VAR, node);
  di_set_node(whole, DI_EXPR, expression);
  raised_list_add(r, unit_around(r, node), DI_GLOBALS, whole);
  if (storage && storage->op == OP_GLOBAL) md_attach(r->m, storage, STR("dbg"), whole);
}

// A call site links only to an outer one that is already finished, so a chain of them is never a cycle.
static void finish_call_site(DebugRaising *r, Md *node, const Value *v) {
  bool has_column = !is_debug_instruction(debug_operand(v, 1));
  Md *outer = raise_operand(r, v, 2 + has_column, MD_LOCATION);
  if (di_node(outer, DI_SCOPE)) di_set_node(node, DI_INLINED_AT, outer);
  di_set_number(node, DI_LINE, raise_number(v, 0) & UINT32_MAX);
  di_set_number(node, DI_COLUMN, has_column ? raise_number(v, 1) & UINT16_MAX : 0);
  di_set_node(node, DI_SCOPE, raise_local_scope(r, v, 1 + has_column));
  Md *caller = raised_subprogram(r, di_node(node, DI_INLINED_AT) ? outer : di_node(node, DI_SCOPE));
  if (caller && di_node(node, DI_SCOPE)) map_put(r->m->scratch, &r->subprograms, node->id, caller);
}

static void finish_node(DebugRaising *r, Md *node, const Value *v) {
  enum { FIRST_VERSION_WITH_LOCAL_IMPORTS = 17 };
  Md *subprogram = raised_subprogram(r, di_node(node, DI_SCOPE));
  switch (v->spirv.opcode) {
  case SpvDebugFunction:
  case SpvDebugFunctionDeclaration: finish_subprogram(r, node); break;
  case SpvDebugGlobalVariable: finish_global_variable(r, node, v); break;
  case SpvDebugInlinedAt: finish_call_site(r, node, v); break;
  case SpvDebugLocalVariable:
    if (subprogram) raised_list_add(r, subprogram, DI_RETAINED_NODES, node);
    break;
  case SpvDebugImportedEntity:
    if (subprogram && r->m->options->llvm_version >= FIRST_VERSION_WITH_LOCAL_IMPORTS)
      raised_list_add(r, subprogram, DI_RETAINED_NODES, node);
    else
      raised_list_add(r, unit_around(r, node), DI_IMPORTS, node);
    break;
  default: finish_type(r, node, v);
  }
}

// Instructions that say more about a node that another has made.
static void annotate(DebugRaising *r, const Value *v) {
  Module *m = r->m;
  if (v->spirv.opcode == SpvDebugTypeTemplate) {
    finish_type(r, entry_of(r, v) ? entry_of(r, v)->node : NULL, v);
  } else if (v->spirv.opcode == SpvDebugEntryPoint) {
    Md *unit = raise_operand(r, v, 1, MD_COMPILE_UNIT);
    di_set_string(m, unit, DI_PRODUCER, raise_string(v, 2));
    di_set_string(m, unit, DI_FLAGS, raise_string(v, 3));
  } else if (v->spirv.opcode == SpvDebugStoragePath) {
    di_set_string(m, raised_unit(r, NULL), DI_SPLIT_DEBUG_FILENAME, raise_string(v, 0));
  } else if (v->spirv.opcode == SpvDebugBuildIdentifier) {
    Str digits = raise_string(v, 0);
    uint64_t identifier;
    if (str_eat_number(&digits, &identifier) && !digits.size)
      di_set_number(raised_unit(r, NULL), DI_DWO_ID, identifier);
  }
}

// Lists enumerations, and types that nothing refers to, in the unit. LLVM would otherwise drop them.
static void retain_type(DebugRaising *r, const Value *v) {
  const RaisedNode *entry = &r->raised[v->id];
  uint32_t number = v->spirv.opcode;
  if (raised_subprogram(r, di_node(entry->node, DI_SCOPE)) || number < SpvDebugTypeBasic ||
      number > SpvDebugTypeComposite)
    return;
  if (number == SpvDebugTypeEnum || !entry->is_used)
    raised_list_add(r, raised_unit(r, NULL), number == SpvDebugTypeEnum ? DI_ENUMS : DI_RETAINED_TYPES, entry->node);
}

static ValueVec create_nodes(DebugRaising *r) {
  Module *m = r->m;
  ValueVec created = {0}, declarations = {0};
  for (uint32_t i = 0; i < m->roots.count; i++) {
    Str text = is_spirv(m->roots.items[i], SpvOpModuleProcessed) ? raise_string(m->roots.items[i], 0) : STR("");
    if (str_eat(&text, DEBUG_PRODUCER_PREFIX)) r->producer = text;
  }
  for (uint32_t i = 0; i < m->roots.count; i++) {
    Value *v = m->roots.items[i];
    if (is_debug(v, SpvDebugSource))
      fill_source(r, i);
    else if (is_composite_declaration(v))
      VEC_PUSH(m->scratch, &declarations, v);
    else if (is_debug_instruction(v) && (r->raised[v->id].node = create_node(r, v)))
      VEC_PUSH(m->scratch, &created, v);
  }
  // A declaration that only breaks a cycle stands for its definition.
  for (uint32_t i = 0; i < declarations.count; i++) {
    Value *v = declarations.items[i];
    if ((r->raised[v->id].node = *composite_slot(r, v))) continue;
    r->raised[v->id].node = create_node(r, v);
    VEC_PUSH(m->scratch, &created, v);
  }
  return created;
}

void raise_nodes(DebugRaising *r) {
  ValueVec created = create_nodes(r);
  for (uint32_t i = 0; i < created.count; i++) fill_node(r, r->raised[created.items[i]->id].node, created.items[i]);
  for (uint32_t i = 0; i < created.count; i++) settle_block(r, r->raised[created.items[i]->id].node);
  for (uint32_t i = 0; i < created.count; i++) finish_node(r, r->raised[created.items[i]->id].node, created.items[i]);
  for (uint32_t i = 0; i < r->m->roots.count; i++)
    if (is_debug_instruction(r->m->roots.items[i])) annotate(r, r->m->roots.items[i]);
  for (uint32_t i = 0; i < created.count; i++) retain_type(r, created.items[i]);
}

static void add_module_flag(Module *m, uint32_t behavior, Str name, uint64_t value) {
  Md *items[] = {md_new_value(m, const_i32(m, behavior)), md_new_string(m, name),
                 md_new_value(m, const_i32(m, (uint32_t)value))};
  md_named_append(m, STR("llvm.module.flags"), md_new_tuple(m, items, COUNT_OF(items)));
}

void finish_raised_nodes(DebugRaising *r) {
  enum { BEHAVIOR_WARNING = 2, BEHAVIOR_MAX = 7 };
  Module *m = r->m;
  for (uint32_t i = 0; i < r->lists.count; i++) {
    const NodeList *list = r->lists.items[i];
    di_set_node(list->owner, list->field, md_new_tuple(m, list->nodes.items, list->nodes.count));
  }
  for (uint32_t i = 0; i < r->units.count; i++) md_named_append(m, STR("llvm.dbg.cu"), r->units.items[i]);
  m->has_debug_info = r->units.count > 0;
  if (!m->has_debug_info) return;
  add_module_flag(m, BEHAVIOR_MAX, STR("Dwarf Version"), r->dwarf_version ? r->dwarf_version : DEFAULT_DWARF_VERSION);
  add_module_flag(m, BEHAVIOR_WARNING, STR("Debug Info Version"), DEBUG_METADATA_VERSION);
}
