// Lowers the debug nodes that are not types: files, units, scopes, functions, variables and imports.
#include "debug/lowering.h"

#include "base/bits.h"
#include "base/limits.h"
#include "spirv/target.h"

enum { DEFAULT_DWARF_VERSION = 4, MAX_STRING_SIZE = (LIMIT_INSTRUCTION_WORDS - 2) * 4 - 1 };

Value *debug_number(DebugLowering *l, uint64_t number) {
  return l->is_non_semantic ? const_i32(l->m, (uint32_t)number) : const_literal(l->m, (uint32_t)number);
}

Value *debug_size(DebugLowering *l, uint64_t size) {
  bool is_wide = size > UINT32_MAX && l->m->target->pointer_bits == 64;
  return is_wide ? const_int(l->m, l->m->i64, size) : const_i32(l->m, (uint32_t)min_u64(size, UINT32_MAX));
}

// As much of the text as one OpString holds, in whole characters.
static Str string_prefix(Str text) {
  const char *nul = text.size ? memchr(text.data, 0, min_u64(text.size, MAX_STRING_SIZE)) : NULL;
  size_t size = nul ? (size_t)(nul - text.data) : min_u64(text.size, MAX_STRING_SIZE);
  for (int i = 0; i < 3 && size < text.size && size > 0 && (text.data[size] & 0xC0) == 0x80; i++) size--;
  return str_take(text, size);
}

Value *debug_string(DebugLowering *l, Str text) {
  return const_spirv(l->m, SpvOpString, l->m->void_type, VALUES(const_string(l->m, string_prefix(text))));
}

Value *debug_distinct(DebugLowering *l, SpvDebug number, Value *const *values, uint32_t count) {
  Value *v = const_ext_inst(l->m, l->set, number, l->m->void_type, values, count);
  VEC_PUSH(l->m->arena, &l->m->roots, v);
  return v;
}

Value *debug_shared(DebugLowering *l, SpvDebug number, Value *const *values, uint32_t count) {
  uint64_t hash = number;
  for (uint32_t i = 0; i < count; i++) hash = hash_mix(hash, values[i]->id);
  Value *v;
  for (Probe probe = table_probe(&l->shared, hash); (v = table_next(&l->shared, &probe));)
    if (v->spirv.opcode == number && v->count == count && (!count || !memcmp(v->slots, values, count * sizeof *values)))
      return v;
  v = debug_distinct(l, number, values, count);
  table_add(l->m->scratch, &l->shared, hash, v);
  return v;
}

static bool is_absolute(Str path) {
  return str_starts_with(path, "/") || str_starts_with(path, "\\") || str_starts_with(str_drop(path, 1), ":");
}

Value *lower_file_name(DebugLowering *l, const Md *file) {
  if (!di_is(file, MD_FILE)) return debug_string(l, STR(""));
  LoweredNode *known = lowered(l, file);
  if (known->auxiliary) return known->auxiliary;
  Str path = di_string(file, DI_FILENAME), directory = di_string(file, DI_DIRECTORY);
  if (directory.size && !is_absolute(path)) {
    str_eat_suffix(&directory, "/");
    path = str_format(l->m->scratch, "%.*s/%.*s", STR_ARG(directory), STR_ARG(path));
  }
  return known->auxiliary = debug_string(l, path);
}

static Value *lower_file(DebugLowering *l, const Md *file) {
  Value *values[2] = {lower_file_name(l, file)};
  uint32_t count = 1;
  // In version 200, the Khronos translator takes the second operand for a checksum's kind, and spirv-val for the text.
  // Only the name alone suits both.
  Str text = l->set == SpvSetShaderDebug100 ? di_string(file, DI_SOURCE) : STR(""), part = string_prefix(text);
  // Drivers built on the Khronos translator up to version 15 crash unless there is a text.
  if (text.size || !l->is_non_semantic) values[count++] = debug_string(l, part);
  if (part.size == text.size) return debug_shared(l, SpvDebugSource, values, count);
  Value *source = debug_distinct(l, SpvDebugSource, values, count);
  while (text = str_drop(text, part.size), (part = string_prefix(text)).size)
    debug_distinct(l, SpvDebugSourceContinued, VALUES(debug_string(l, part)));
  return source;
}

Value *lower_source(DebugLowering *l, const Md *file) {
  if (!di_is(file, MD_FILE)) return lower_file(l, NULL);
  if (!lowered(l, file)->value) lowered(l, file)->value = lower_file(l, file);
  return lowered(l, file)->value;
}

static uint64_t dwarf_version(const Module *m) {
  const Md *flags = md_named(m, "llvm.module.flags");
  uint64_t version = DEFAULT_DWARF_VERSION;
  for (uint32_t i = 0; i < md_count(flags); i++)
    if (str_is(md_string(md_item(md_item(flags, i), 1)), "Dwarf Version"))
      md_int(md_item(md_item(flags, i), 2), &version);
  return version;
}

static uint32_t source_language(const DebugLowering *l, const Md *unit) {
  uint32_t language = SpvSourceLanguageUnknown;
  uint64_t dwarf = di_number(unit, DI_LANGUAGE);
  if (l->m->target->entry_kind == ENTRY_KIND_SHADER) return SpvSourceLanguageHLSL;
  if (l->set != SpvSetShaderDebug200 || !debug_word_to_spirv(TABLE_LANGUAGE_200, dwarf, &language))
    debug_word_to_spirv(TABLE_LANGUAGE, dwarf, &language);
  return language;
}

static Value *lower_unit(DebugLowering *l, const Md *unit) {
  enum { FORMAT_VERSION = 0x10000 };
  if (lowered(l, unit)->value) return lowered(l, unit)->value;
  Value *values[] = {debug_number(l, FORMAT_VERSION), debug_number(l, l->dwarf_version),
                     lower_source(l, di_node(unit, DI_FILE)), debug_number(l, source_language(l, unit)),
                     debug_string(l, di_string(unit, DI_PRODUCER))};
  uint32_t count = COUNT_OF(values) - (l->set != SpvSetShaderDebug200);
  return lowered(l, unit)->value = debug_distinct(l, SpvDebugCompilationUnit, values, count);
}

Value *lower_scope(DebugLowering *l, const Md *node) {
  for (uint32_t step = 0; node && step < LIMIT_NESTING; step++, node = di_node(node, DI_SCOPE)) {
    if (node->kind == MD_COMPILE_UNIT) return lower_unit(l, node);
    uint32_t tag;
    bool is_scope =
        node->kind == MD_SUBPROGRAM || node->kind == MD_LEXICAL_BLOCK || node->kind == MD_NAMESPACE ||
        (node->kind == MD_COMPOSITE_TYPE && debug_word_to_spirv(TABLE_COMPOSITE, di_number(node, DI_TAG), &tag));
    Value *scope = is_scope ? lower_node(l, node) : NULL;
    if (scope && !is_debug(scope, SpvDebugFunctionDeclaration)) return scope;
  }
  return lower_unit(l, l->unit);
}

DeclarationSite lower_place(DebugLowering *l, const Md *node) {
  Value *parent = lower_scope(l, di_node(node, DI_SCOPE));
  return (DeclarationSite){lower_source(l, di_node(node, DI_FILE)), debug_number(l, di_number(node, DI_LINE)),
                           debug_number(l, di_number(node, DI_COLUMN)), parent};
}

static Value *lower_block(DebugLowering *l, const Md *node) {
  DeclarationSite at = lower_place(l, node);
  if (node->kind == MD_LEXICAL_BLOCK)
    return debug_distinct(l, SpvDebugLexicalBlock, VALUES(at.source, at.line, at.column, at.parent));
  Value *values[] = {at.source,           at.line,
                     at.column,           at.parent,
                     debug_name(l, node), const_bool(l->m, di_number(node, DI_EXPORT_SYMBOLS) != 0)};
  return debug_shared(l, SpvDebugLexicalBlock, values, COUNT_OF(values) - (l->set != SpvSetShaderDebug200));
}

static Value *lower_function_type(DebugLowering *l, const Md *type) {
  Value *result = di_is(type, MD_SUBROUTINE_TYPE) ? lower_node(l, type) : NULL;
  if (result) return result;
  return debug_shared(l, SpvDebugTypeFunction, VALUES(debug_number(l, 0), const_type(l->m, l->m->void_type)));
}

static void add_entry_point(DebugLowering *l, const Md *node, Value *function) {
  const Value *symbol = lowered(l, node)->auxiliary;
  bool is_main =
      (di_number(node, DI_SP_FLAGS) & DISPFlagMainSubprogram) || (symbol && as_function(symbol)->entry_point);
  if (!is_main || !l->is_non_semantic) return;
  debug_shared(l, SpvDebugEntryPoint,
               VALUES(function, lower_unit(l, l->unit), debug_string(l, di_string(l->unit, DI_PRODUCER)),
                      debug_string(l, di_string(l->unit, DI_FLAGS))));
}

static Value *lower_subprogram(DebugLowering *l, const Md *node) {
  enum { DECLARATION_OPERANDS = 8 };
  if (di_is(di_node(node, DI_UNIT), MD_COMPILE_UNIT)) l->unit = di_node(node, DI_UNIT);
  DeclarationSite at = lower_place(l, node);
  Value *type = lower_function_type(l, di_node(node, DI_TYPE)), *symbol = lowered(l, node)->auxiliary;
  bool is_definition = di_number(node, DI_SP_FLAGS) & DISPFlagDefinition;
  // A declaration cannot have template parameters. Without them, LLVM takes methods with the same linkage name for one,
  // even across modules, and Intel's CPU runtime crashes when it builds a module again. The definition has the name.
  bool has_linkage_name = is_definition || !md_count(di_node(node, DI_TEMPLATE_PARAMS));
  Value *name = debug_name(l, node);
  Value *linkage_name = debug_string(l, has_linkage_name ? di_string(node, DI_LINKAGE_NAME) : STR(""));
  Value *values[12] = {name, type, at.source, at.line, at.column, at.parent, linkage_name, debug_flags(l, node)};
  uint32_t count = DECLARATION_OPERANDS;
  if (!is_definition) return debug_distinct(l, SpvDebugFunctionDeclaration, values, count);

  values[count++] = debug_number(l, di_number(node, DI_SCOPE_LINE));
  if (!l->is_non_semantic) values[count++] = symbol ? symbol : debug_none(l);
  Value *declaration = lower_node(l, di_node(node, DI_DECLARATION));
  Str target = l->set == SpvSetShaderDebug200 ? di_string(node, DI_TARGET_FUNC_NAME) : STR("");
  // The target's name comes after the declaration, which SPIRV-Tools does not let be DebugInfoNone.
  if (target.size && !is_debug(declaration, SpvDebugFunctionDeclaration))
    declaration = debug_distinct(l, SpvDebugFunctionDeclaration, values, DECLARATION_OPERANDS);
  if (is_debug(declaration, SpvDebugFunctionDeclaration)) values[count++] = declaration;
  if (target.size) values[count++] = debug_string(l, target);
  Value *function = debug_distinct(l, SpvDebugFunction, values, count);
  add_entry_point(l, node, function);
  return function;
}

static Value *lower_local_variable(DebugLowering *l, const Md *node) {
  DeclarationSite at = lower_place(l, node);
  Value *values[] = {
      debug_name(l, node),  lower_type(l, di_node(node, DI_TYPE)),   at.source, at.line, at.column, at.parent,
      debug_flags(l, node), debug_number(l, di_number(node, DI_ARG))};
  return debug_distinct(l, SpvDebugLocalVariable, values, COUNT_OF(values) - (di_number(node, DI_ARG) == 0));
}

static Value *lower_global_variable(DebugLowering *l, const Md *node) {
  DeclarationSite at = lower_place(l, node);
  Value *type = lower_type(l, di_node(node, DI_TYPE)), *storage = lowered(l, node)->auxiliary;
  const Md *declaration = di_node(node, DI_DECLARATION);
  if (declaration) lower_scope(l, di_node(declaration, DI_SCOPE));
  Value *member = lower_node(l, declaration);
  Value *values[] = {debug_name(l, node),
                     type,
                     at.source,
                     at.line,
                     at.column,
                     at.parent,
                     debug_string(l, di_string(node, DI_LINKAGE_NAME)),
                     storage ? storage : debug_none(l),
                     debug_flags(l, node),
                     member};
  return debug_distinct(l, SpvDebugGlobalVariable, values, COUNT_OF(values) - !is_debug(member, SpvDebugTypeMember));
}

static Value *lower_module(DebugLowering *l, const Md *node) {
  bool is_200 = l->set == SpvSetShaderDebug200;
  if (!is_200 && (l->is_non_semantic || !may_use(l->m->target, CAPABILITY(DebugInfoModuleINTEL)))) return NULL;
  DeclarationSite at = lower_place(l, node);
  return debug_shared(
      l, is_200 ? SpvDebugModule : SpvDebugModuleINTEL,
      VALUES(debug_name(l, node), at.source, is_200 ? at.line : at.parent, is_200 ? at.parent : at.line,
             debug_string(l, di_string(node, DI_CONFIG_MACROS)), debug_string(l, di_string(node, DI_INCLUDE_PATH)),
             debug_string(l, di_string(node, DI_API_NOTES)), debug_number(l, di_number(node, DI_IS_DECL))));
}

static Value *lower_import(DebugLowering *l, const Md *node) {
  const Md *imported = di_node(node, DI_ENTITY);
  // Drivers built on the Khronos translator expect an eighth operand in the OpenCL set, and crash without it.
  if (!l->is_non_semantic && !di_is(imported, MD_MODULE)) return NULL;
  Value *entity = lower_node(l, imported);
  if (!entity) return NULL;
  DeclarationSite at = lower_place(l, node);
  bool is_module = di_number(node, DI_TAG) == DW_TAG_imported_module;
  Value *tag =
      debug_number(l, is_module ? SpvDebugImportedEntityImportedModule : SpvDebugImportedEntityImportedDeclaration);
  return debug_shared(l, SpvDebugImportedEntity,
                      VALUES(debug_name(l, node), tag, at.source, entity, at.line, at.column, at.parent));
}

// A location, as the place of a call that was inlined.
static Value *lower_call_site(DebugLowering *l, const Md *node) {
  Value *values[4] = {debug_number(l, di_number(node, DI_LINE))};
  uint32_t count = 1;
  if (l->set == SpvSetShaderDebug200) values[count++] = debug_number(l, di_number(node, DI_COLUMN));
  values[count++] = lower_scope(l, di_node(node, DI_SCOPE));
  values[count] = lower_node(l, di_node(node, DI_INLINED_AT));
  return debug_distinct(l, SpvDebugInlinedAt, values, count + is_debug(values[count], SpvDebugInlinedAt));
}

static Value *lower_by_kind(DebugLowering *l, const Md *node) {
  switch (node->kind) {
  case MD_LEXICAL_BLOCK:
  case MD_NAMESPACE: return lower_block(l, node);
  case MD_SUBPROGRAM: return lower_subprogram(l, node);
  case MD_LOCAL_VARIABLE: return lower_local_variable(l, node);
  case MD_GLOBAL_VARIABLE: return lower_global_variable(l, node);
  case MD_GLOBAL_EXPRESSION: return lower_node(l, di_node(node, DI_VAR));
  case MD_MODULE: return lower_module(l, node);
  case MD_IMPORTED_ENTITY: return lower_import(l, node);
  case MD_LOCATION: return lower_call_site(l, node);
  case MD_EXPRESSION: return lower_expression(l, node, false);
  default: return lower_type_node(l, node);
  }
}

// Whether a node may be lowered again while it is in progress. A pointer to a struct can be met among that struct's own
// members; the inner one then points to a declaration of the struct, which ends the cycle.
static bool may_repeat(const Md *node) {
  return node->kind == MD_DERIVED_TYPE || node->kind == MD_SUBROUTINE_TYPE ||
         di_number(node, DI_TAG) == DW_TAG_array_type;
}

Value *lower_node(DebugLowering *l, const Md *node) {
  if (!node || node->kind < MD_FIRST_DEBUG) return NULL;
  LoweredNode *known = lowered(l, node);
  if (known->value || known->has_no_form) return known->value;
  if (l->depth >= LIMIT_NESTING || (known->is_in_progress && !may_repeat(node)))
    return lower_composite_declaration(l, node);
  const Md *unit = l->unit;
  known->is_in_progress = true;
  l->depth++;
  Value *value = lower_by_kind(l, node);
  l->depth--;
  l->unit = unit;
  *known = (LoweredNode){value, known->auxiliary, .has_no_form = !value};
  if (di_node(node, DI_TEMPLATE_PARAMS) || di_node(node, DI_RETAINED_NODES)) VEC_PUSH(l->m->scratch, &l->pending, node);
  return value;
}

// A variable that was optimised into a constant keeps its value in its expression.
static void note_global_expression(DebugLowering *l, const Md *node, Value *symbol) {
  const Md *variable = di_node(node, DI_VAR), *expression = di_node(node, DI_EXPR);
  if (!di_is(variable, MD_GLOBAL_VARIABLE) || lowered(l, variable)->auxiliary) return;
  const MdField *fields = di_is(expression, MD_EXPRESSION) ? expression->fields : NULL;
  uint32_t count = fields ? expression->count : 0;
  if (count >= 3 && fields[count - 3].number == DW_OP_LLVM_fragment) return;
  if (!symbol && count == 3 && fields[0].number == DW_OP_constu && fields[2].number == DW_OP_stack_value)
    symbol = lower_debug_constant(
        l, const_int(l->m, fields[1].number > UINT32_MAX ? l->m->i64 : l->m->i32, fields[1].number));
  // The NonSemantic sets allow an expression here, but spirv-val does not, so it is only for those who asked for more.
  if (!symbol && count && l->is_non_semantic && has_extra_operations(l))
    symbol = lower_expression(l, expression, false);
  lowered(l, variable)->auxiliary = symbol;
}

static void note_symbols(DebugLowering *l, const Md *units) {
  FOR_DEFINITIONS (fn, l->m) {
    const Md *subprogram = value_location(&fn->value);
    if (di_is(subprogram, MD_SUBPROGRAM) && !lowered(l, subprogram)->auxiliary)
      lowered(l, subprogram)->auxiliary = &fn->value;
  }
  FOR_GLOBALS (g, l->m) {
    if (g->value.op != OP_GLOBAL || !has_extra(&g->value) || str_starts_with(value_name(&g->value), "llvm.")) continue;
    for (const Attachment *a = value_attachments(&g->value); a; a = a->next)
      note_global_expression(l, a->node, &g->value);
  }
  for (uint32_t i = 0; i < md_count(units); i++) {
    const Md *globals = di_node(md_item(units, i), DI_GLOBALS);
    for (uint32_t j = 0; j < md_count(globals); j++) note_global_expression(l, md_item(globals, j), NULL);
  }
}

static void describe_build(DebugLowering *l, const Md *unit) {
  enum { MAY_BE_DUPLICATE = 1 };
  Module *m = l->m;
  Str producer = di_string(unit, DI_PRODUCER);
  if (l->is_non_semantic) {
    uint64_t identifier = di_number(unit, DI_DWO_ID);
    Str path = di_string(unit, DI_SPLIT_DEBUG_FILENAME);
    if (!identifier && !path.size && !m->options->profile.keeps_empty_debug_info) return;
    Value *text = debug_string(l, str_format(m->scratch, "%llu", (unsigned long long)identifier));
    debug_shared(l, SpvDebugBuildIdentifier, VALUES(text, debug_number(l, identifier ? 0 : MAY_BE_DUPLICATE)));
    debug_shared(l, SpvDebugStoragePath, VALUES(debug_string(l, path)));
  } else if (producer.size && may_use(m->target, as_shortcut(OPCODE(ModuleProcessed)))) {
    Value *text =
        const_string(m, string_prefix(str_format(m->scratch, DEBUG_PRODUCER_PREFIX "%.*s", STR_ARG(producer))));
    VEC_PUSH(m->arena, &m->roots, const_spirv(m, SpvOpModuleProcessed, m->void_type, VALUES(text)));
  }
}

void lower_node_list(DebugLowering *l, const Md *tuple) {
  for (uint32_t i = 0; i < md_count(tuple); i++) lower_node(l, md_item(tuple, i));
}

void lower_units(DebugLowering *l) {
  const Md *units = md_named(l->m, "llvm.dbg.cu"), *first = l->unit;
  l->dwarf_version = dwarf_version(l->m);
  note_symbols(l, units);
  describe_build(l, first);
  for (uint32_t i = 0; i < md_count(units); i++) {
    if (!di_is(md_item(units, i), MD_COMPILE_UNIT)) continue;
    l->unit = md_item(units, i);
    lower_unit(l, l->unit);
    lower_node_list(l, di_node(l->unit, DI_ENUMS));
    lower_node_list(l, di_node(l->unit, DI_RETAINED_TYPES));
    lower_node_list(l, di_node(l->unit, DI_GLOBALS));
    lower_node_list(l, di_node(l->unit, DI_IMPORTS));
    lower_pending_nodes(l);
  }
  l->unit = first;
  FOR_GLOBALS (g, l->m) lower_node(l, md_attached(&g->value, "dbg"));
}
