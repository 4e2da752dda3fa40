#include "spirv/grammar.h"

// The operand kinds in SpvKind's order, then the opcodes, then the extended sets in SpvSet's order.
typedef struct EntryTable {
  uint32_t name_offset;
  uint16_t first_entry, entry_count; // by value
  uint16_t first_name, name_count;   // by name
  uint16_t pair_offset;              // the two operand forms of a KIND_PAIR
  uint8_t category;
} EntryTable;

typedef struct EntryName {
  uint32_t name_offset;
  uint16_t entry;
} EntryName;

enum { OPCODE_TABLE = SpvKindCount, FIRST_SET_TABLE };

#include "gen/spirv_tables.inc"

static const char *name_at(uint32_t offset) { return &names[offset / sizeof names[0]][offset % sizeof names[0]]; }

static const GrammarEntry *find_value(const EntryTable *table, uint32_t value) {
  const GrammarEntry *rows = &entries[table->first_entry];
  if (value < table->entry_count && rows[value].value == value) return &rows[value];
  for (uint32_t low = 0, high = table->entry_count; low < high;) {
    uint32_t middle = (low + high) / 2;
    if (rows[middle].value == value) return &rows[middle];
    if (rows[middle].value < value)
      low = middle + 1;
    else
      high = middle;
  }
  return NULL;
}

// Leaves out the first `skip` characters of the table's names, which must be the same in all.
static const GrammarEntry *find_name(const EntryTable *table, Str name, size_t skip) {
  const EntryName *rows = &entry_names[table->first_name];
  for (uint32_t low = 0, high = table->name_count; low < high;) {
    uint32_t middle = (low + high) / 2;
    int order = str_compare(str_of(name_at(rows[middle].name_offset) + skip), name);
    if (order == 0) return &entries[rows[middle].entry];
    if (order < 0)
      low = middle + 1;
    else
      high = middle;
  }
  return NULL;
}

const GrammarEntry *spirv_op_entry(uint32_t opcode) {
  return opcode < COUNT_OF(opcode_entries) && opcode_entries[opcode] ? &entries[opcode_entries[opcode]] : NULL;
}

const GrammarEntry *spirv_op_entry_named(Str name) { return find_name(&tables[OPCODE_TABLE], name, 0); }
const GrammarEntry *spirv_enumerant(SpvKind kind, uint32_t value) { return find_value(&tables[kind], value); }
const GrammarEntry *spirv_enumerant_named(SpvKind kind, Str name) { return find_name(&tables[kind], name, 0); }

const GrammarEntry *spirv_extended(SpvSet set, uint32_t number) {
  return find_value(&tables[FIRST_SET_TABLE + set], number);
}

const GrammarEntry *spirv_extended_named(SpvSet set, Str name) {
  return find_name(&tables[FIRST_SET_TABLE + set], name, 0);
}

const GrammarEntry *spirv_enumerants(SpvKind kind, uint32_t *count) {
  *count = tables[kind].entry_count;
  return &entries[tables[kind].first_entry];
}

const char *spirv_entry_name(const GrammarEntry *entry) { return name_at(entry->name_offset); }
const OperandForm *spirv_entry_operands(const GrammarEntry *entry) { return &operand_forms[entry->operand_offset]; }
const uint16_t *spirv_entry_capabilities(const GrammarEntry *entry) { return &needs[entry->need_offset]; }

const uint16_t *spirv_entry_extensions(const GrammarEntry *entry) {
  return &needs[entry->need_offset + entry->capability_count];
}

const char *spirv_op_name(uint32_t opcode) {
  const GrammarEntry *entry = spirv_op_entry(opcode);
  return entry ? spirv_entry_name(entry) : "OpUnknown";
}

static bool op_has_flag(uint32_t opcode, uint32_t flag) {
  const GrammarEntry *entry = spirv_op_entry(opcode);
  return entry && entry->flags & flag;
}

bool spirv_op_has_result(uint32_t opcode) { return op_has_flag(opcode, ENTRY_HAS_RESULT); }
bool spirv_op_has_type(uint32_t opcode) { return op_has_flag(opcode, ENTRY_HAS_TYPE); }
bool spirv_op_is_pure(uint32_t opcode) { return op_has_flag(opcode, ENTRY_IS_PURE); }

uint32_t spirv_result(const uint32_t *inst) {
  if (!spirv_op_has_result(spirv_opcode(inst))) return 0;
  return spirv_word(inst, spirv_op_has_type(spirv_opcode(inst)) ? 2 : 1);
}

bool spirv_op_named(Str without_op, uint32_t *opcode) {
  const GrammarEntry *entry = find_name(&tables[OPCODE_TABLE], without_op, strlen("Op"));
  if (entry) *opcode = entry->value;
  return entry != NULL;
}

const char *spirv_kind_name(SpvKind kind) { return name_at(tables[kind].name_offset); }
KindCategory spirv_kind_category(SpvKind kind) { return (KindCategory)tables[kind].category; }

const char *spirv_enumerant_name(SpvKind kind, uint32_t value) {
  const GrammarEntry *entry = spirv_enumerant(kind, value);
  return entry ? spirv_entry_name(entry) : "unknown";
}

const char *spirv_set_name(SpvSet set) { return name_at(set_names[set]); }

bool spirv_set_named(Str name, SpvSet *set) {
  for (SpvSet s = 0; s < SpvSetCount; s++) {
    if (!str_is(name, spirv_set_name(s))) continue;
    *set = s;
    return true;
  }
  return false;
}

const char *spirv_extension_name(SpvExtension extension) { return name_at(extension_names[extension]); }

bool spirv_extension_is_in_vulkan(SpvExtension extension) { return vulkan_extensions[extension]; }

bool spirv_extension_named(Str name, SpvExtension *extension) {
  for (SpvExtension e = 0; e < SpvExtensionCount; e++) {
    if (!str_is(name, spirv_extension_name(e))) continue;
    *extension = e;
    return true;
  }
  return false;
}

Str spirv_string(Arena *arena, const uint32_t *words, uint32_t count) {
  uint32_t whole = 0;
  while (whole < count && !((words[whole] - 0x01010101) & ~words[whole] & 0x80808080)) whole++;
  char *text = arena_alloc_uninitialized(arena, 4 * ((size_t)whole + 1));
  for (size_t i = 0; i <= whole; i++) {
    uint32_t word = i < count ? words[i] : 0;
    memcpy(text + 4 * i,
           (unsigned char[]){(unsigned char)word, (unsigned char)(word >> 8), (unsigned char)(word >> 16),
                             (unsigned char)(word >> 24)},
           4);
  }
  return (Str){text, 4 * (size_t)whole + strlen(text + 4 * (size_t)whole)};
}

static void walk_forms(OperandWalk *walk, const GrammarEntry *entry, uint32_t first) {
  walk->forms_end = spirv_entry_operands(entry) + entry->operand_count;
  walk->form = first < entry->operand_count ? spirv_entry_operands(entry) + first : walk->forms_end;
}

OperandWalk spirv_walk_operands(const GrammarEntry *entry, uint32_t first, const uint32_t *words, uint32_t count) {
  OperandWalk walk = {.set = SpvSetCount, .switch_words = 1, .words = words, .count = count};
  if (entry)
    walk_forms(&walk, entry, first);
  else
    walk.fault = "is unknown";
  return walk;
}

OperandWalk spirv_walk(const uint32_t *inst) {
  OperandWalk walk = spirv_walk_operands(spirv_op_entry(spirv_opcode(inst)), 0, inst, spirv_word_count(inst));
  walk.at = 1;
  return walk;
}

static void walk_parameters(OperandWalk *walk, SpvKind kind, uint32_t value) {
  const GrammarEntry *entry = spirv_enumerant(kind, value);
  if (!entry) {
    // An unknown value is no fault here: the debug sets use DWARF numbers that they do not list, and a source language
    // has no parameters.
    if (walk->set == SpvSetCount && kind != SpvKindSourceLanguage) walk->fault = "has an unknown enumerant";
  } else if (entry->operand_count) {
    walk->parameter = spirv_entry_operands(entry);
    walk->parameters_end = walk->parameter + entry->operand_count;
  }
}

const OperandForm *spirv_walk_peek(OperandWalk *walk) {
  while (walk->parameter == walk->parameters_end && walk->mask) {
    uint32_t bit = walk->mask & (0 - walk->mask);
    walk->mask ^= bit;
    walk_parameters(walk, walk->mask_kind, bit);
  }
  if (walk->fault) return NULL;
  if (walk->parameter != walk->parameters_end) return walk->parameter;
  return walk->form != walk->forms_end ? walk->form : NULL;
}

// The size of a literal string in words. It is `count + 1` if the string has no NUL.
static uint32_t string_size(const uint32_t *words, uint32_t count) {
  uint32_t size = 0;
  while (size < count && words[size] >> 24) size++;
  return size + 1;
}

// Steps over a literal. Some take several words, and some name an instruction whose operands follow.
static void walk_literal(OperandWalk *walk) {
  const uint32_t *words = &walk->words[walk->at];
  const GrammarEntry *entry = NULL;
  switch (walk->kind) {
  case SpvKindLiteralString: walk->size = string_size(words, walk->count - walk->at); break;
  case SpvKindLiteralContextDependentNumber: walk->size = walk->count - walk->at; break;
  case SpvKindLiteralExtInstInteger:
    entry = walk->set == SpvSetCount ? NULL : spirv_extended(walk->set, *words);
    if (entry) walk_forms(walk, entry, 0);
    break;
  case SpvKindLiteralSpecConstantOpInteger:
    if (spirv_op_has_type(*words))
      walk_forms(walk, spirv_op_entry(*words), 2);
    else
      walk->fault = "names an unknown operation";
    break;
  default: break;
  }
}

OUT_OF_LINE static bool walk_any_operand(OperandWalk *walk) {
  const OperandForm *form = spirv_walk_peek(walk);
  walk->at += walk->size;
  walk->size = 0;
  if (walk->fault) return false;
  if (!form || walk->at >= walk->count) {
    if (walk->at < walk->count) walk->fault = "has too many operands";
    walk->is_cut_short = form && form->quantifier == QUANTIFIER_ONE;
    if (walk->is_cut_short) walk->fault = "has too few operands";
    return false;
  }
  if (form->quantifier != QUANTIFIER_ANY) {
    if (walk->parameter != walk->parameters_end)
      walk->parameter++;
    else
      walk->form++;
  }
  walk->kind = (SpvKind)form->kind;
  walk->size = 1;
  const EntryTable *table = &tables[form->kind];
  switch ((KindCategory)table->category) {
  case KIND_ID: return true;
  case KIND_LITERAL: walk_literal(walk); break;
  case KIND_PAIR:
    if (walk->kind == SpvKindPairLiteralIntegerIdRef) walk->size = walk->switch_words;
    walk->kind = (SpvKind)operand_forms[table->pair_offset].kind;
    walk->parameter = &operand_forms[table->pair_offset + 1];
    walk->parameters_end = walk->parameter + 1;
    break;
  case KIND_ENUM: walk_parameters(walk, walk->kind, walk->words[walk->at]); break;
  case KIND_MASK:
    walk->mask_kind = walk->kind;
    walk->mask = walk->words[walk->at];
    break;
  }
  walk->is_cut_short = walk->size > walk->count - walk->at;
  if (walk->is_cut_short) walk->fault = "ends inside an operand";
  return !walk->fault;
}

// Most operands are ids, with no enumerant's parameters to come before them.
bool spirv_walk_next(OperandWalk *walk) {
  const OperandForm *form = walk->form;
  if (form == walk->forms_end || tables[form->kind].category != KIND_ID || walk->parameter != walk->parameters_end ||
      walk->mask || walk->fault || walk->at + walk->size >= walk->count)
    return walk_any_operand(walk);
  walk->form += form->quantifier != QUANTIFIER_ANY;
  walk->kind = (SpvKind)form->kind;
  walk->at += walk->size;
  walk->size = 1;
  return true;
}
