// The tables that debug_node.def describes, and access to a node's fields by name.
#include "ir/debug_node.h"

#include "base/str.h"
#include "ir/module.h"

enum { KIND_COUNT = MD_KIND_COUNT - MD_FIRST_DEBUG, MAX_SLOTS = 21, REQUIRED = 1, ELIDED = 0 };

static const struct {
  char spelling[28];
  uint8_t code, count;
} kinds[KIND_COUNT] = {
#define NODE(name, spelling, code, count) {spelling, code, count},
#include "ir/debug_node.def"
};

static const DiSlot slots[KIND_COUNT][MAX_SLOTS] = {
#define FIELD(node, field, type, slot, presence, initial) \
  [MD_##node - MD_FIRST_DEBUG][(slot)-1] = {DI_##field, DI_AS_##type, presence, initial},
#include "ir/debug_node.def"
};

static const uint8_t slot_of_field[KIND_COUNT][DI_FIELD_COUNT] = {
#define FIELD(node, field, type, slot, presence, initial) [MD_##node - MD_FIRST_DEBUG][DI_##field] = (slot),
#include "ir/debug_node.def"
};

static const char field_spellings[DI_FIELD_COUNT][26] = {
#define FIELD_NAME(name, spelling) spelling,
#include "ir/debug_field.def"
};

static const struct {
  uint8_t type, size;
  char spelling[38];
  uint32_t number;
} words[] = {
#define WORD(type, name, number) {DI_AS_##type, sizeof #name - 1, #name, number},
#define PLAIN_WORD WORD
#include "ir/debug_word.def"
};

const char *di_kind_spelling(uint16_t kind) { return kinds[kind - MD_FIRST_DEBUG].spelling; }
uint32_t di_kind_code(uint16_t kind) { return kinds[kind - MD_FIRST_DEBUG].code; }
uint32_t di_slot_count(uint16_t kind) { return kinds[kind - MD_FIRST_DEBUG].count; }
const DiSlot *di_slots(uint16_t kind) { return slots[kind - MD_FIRST_DEBUG]; }
const char *di_field_spelling(DiField field) { return field_spellings[field]; }

int32_t di_index(uint16_t kind, DiField field) {
  if (kind < MD_FIRST_DEBUG || kind >= MD_KIND_COUNT || field >= DI_FIELD_COUNT) return -1;
  return slot_of_field[kind - MD_FIRST_DEBUG][field] - 1;
}

bool md_field_is_node(const Md *node, uint32_t index) {
  if (node->kind == MD_TUPLE || node->kind == MD_ARG_LIST) return true;
  return node->kind >= MD_FIRST_DEBUG && index < di_slot_count(node->kind) &&
         di_type_is_node(di_slots(node->kind)[index].type);
}

uint16_t di_kind_named(Str spelling) {
  if (str_is(spelling, "DIFixedPointType")) return MD_BASIC_TYPE;
  for (uint32_t i = 0; i < KIND_COUNT; i++)
    if (str_is(spelling, kinds[i].spelling)) return (uint16_t)(MD_FIRST_DEBUG + i);
  return MD_SKIPPED;
}

uint16_t di_kind_of_code(uint32_t code) {
  enum { CODE_FIXED_POINT_TYPE = 49 };
  if (code == CODE_FIXED_POINT_TYPE) return MD_BASIC_TYPE;
  for (uint32_t i = 0; i < KIND_COUNT; i++)
    if (kinds[i].code == code) return (uint16_t)(MD_FIRST_DEBUG + i);
  return MD_SKIPPED;
}

DiField di_field_named(Str spelling) {
  uint32_t low = 0, high = DI_FIELD_COUNT;
  while (low < high) {
    uint32_t middle = (low + high) / 2;
    int order = str_compare(spelling, str_of(field_spellings[middle]));
    if (order == 0) return (DiField)middle;
    if (order < 0)
      high = middle;
    else
      low = middle + 1;
  }
  return DI_FIELD_COUNT;
}

bool di_word_named(DiType type, Str name, uint64_t *number) {
  for (size_t i = 0; i < COUNT_OF(words); i++) {
    if (words[i].type != type || !str_equal(name, (Str){words[i].spelling, words[i].size})) continue;
    *number = words[i].number;
    return true;
  }
  return false;
}

const char *di_word_spelling(DiType type, uint64_t number) {
  for (size_t i = 0; i < COUNT_OF(words); i++)
    if (words[i].type == type && words[i].number == number) return words[i].spelling;
  return NULL;
}

uint32_t di_operation_argument_count(uint64_t operation) {
  switch (operation) {
  case DW_OP_LLVM_convert:
  case DW_OP_LLVM_fragment:
  case DW_OP_LLVM_extract_bits_sext:
  case DW_OP_LLVM_extract_bits_zext:
  case DW_OP_bregx: return 2;
  case DW_OP_constu:
  case DW_OP_consts:
  case DW_OP_deref_size:
  case DW_OP_plus_uconst:
  case DW_OP_LLVM_tag_offset:
  case DW_OP_LLVM_entry_value:
  case DW_OP_LLVM_arg:
  case DW_OP_regx: return 1;
  default: return operation >= DW_OP_breg0 && operation <= DW_OP_breg31;
  }
}

void di_init(Module *m, Md *node, uint16_t kind) {
  node->kind = kind;
  node->count = di_slot_count(kind);
  node->fields = ARENA_ARRAY(m->arena, MdField, node->count);
  for (uint32_t i = 0; i < node->count; i++)
    if (di_slots(kind)[i].initial) node->fields[i].number = di_slots(kind)[i].initial;
}

Md *di_new(Module *m, uint16_t kind) {
  Md *node = md_new(m, kind, 0);
  di_init(m, node, kind);
  return node;
}

static MdField *find_field(const Md *node, DiField field, bool holds_node) {
  int32_t index = node ? di_index(node->kind, field) : -1;
  if (index < 0 || (uint32_t)index >= node->count) return NULL;
  return di_type_is_node(di_slots(node->kind)[index].type) == holds_node ? &node->fields[index] : NULL;
}

Md *di_node(const Md *node, DiField field) {
  const MdField *found = find_field(node, field, true);
  return found ? found->node : NULL;
}

uint64_t di_number(const Md *node, DiField field) {
  const MdField *found = find_field(node, field, false);
  return found ? found->number : 0;
}

Str di_string(const Md *node, DiField field) { return md_string(di_node(node, field)); }

void di_set_node(Md *node, DiField field, Md *to) {
  MdField *found = find_field(node, field, true);
  if (found) found->node = to;
}

void di_set_number(Md *node, DiField field, uint64_t to) {
  MdField *found = find_field(node, field, false);
  if (found) found->number = to;
}

void di_set_string(Module *m, Md *node, DiField field, Str to) {
  di_set_node(node, field, to.size ? md_new_string(m, to) : NULL);
}

// Scopes may form a cycle, which a second cursor at half the speed detects.
Md *di_file_of(const Md *node) {
  const Md *slow = node;
  for (uint32_t step = 0; node; step++) {
    if (node->kind == MD_FILE) return (Md *)node;
    if (di_is(di_node(node, DI_FILE), MD_FILE)) return di_node(node, DI_FILE);
    node = di_node(node, DI_SCOPE);
    if (step & 1) slow = di_node(slow, DI_SCOPE);
    if (node == slow) break;
  }
  return NULL;
}
