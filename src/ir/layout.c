// Sizes, alignments and offsets, by the rules of LLVM's data layout.
#include "base/bits.h"
#include "ir/module.h"

// One "i64:64" of a layout string. For pointers the key is the address space; for the rest, the width.
typedef struct LayoutRule {
  char letter;
  uint32_t key, bits, alignment;
} LayoutRule;

struct DataLayout {
  VEC(LayoutRule) rules; // later ones win
  bool vectors_align_as_elements;
};

enum { MAX_RULES = 256 };
static const uint64_t MAX_SIZE = (uint64_t)1 << 60;

#define LLVM_DEFAULTS "p:64:64-i1:8-i8:8-i16:16-i32:32-i64:32-f16:16-f32:32-f64:64-f128:128-v64:64-v128:128-a:8"
#define SPIR_LAYOUT "i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"

static void parse_rule(Module *m, DataLayout *layout, Str rule) {
  Str rest = str_drop(rule, 1);
  uint64_t key = 0, bits = 0, alignment = 0;
  char letter = rule.data[0];
  while (letter == 'p' && (str_eat(&rest, "u") || str_eat(&rest, "e"))) continue;
  str_eat_number(&rest, &key);
  bool is_valid = letter != 'p' || (str_eat(&rest, ":") && str_eat_number(&rest, &bits) && bits >= 8 && !(bits >> 24));
  is_valid = is_valid && str_eat(&rest, ":") && str_eat_number(&rest, &alignment);
  if (letter == 'a' && alignment == 0) alignment = 8;
  if (!is_valid || key >> 24 || alignment < 8 || alignment >> 20 || !is_power_of_two(alignment) ||
      layout->rules.count == MAX_RULES)
    fail(m->ctx, "the data layout has a malformed part, '%.*s'", STR_ARG(rule));
  VEC_PUSH(m->arena, &layout->rules, (LayoutRule){letter, (uint32_t)key, (uint32_t)bits, (uint32_t)alignment / 8});
}

static void parse_layout(Module *m, DataLayout *layout, Str text) {
  while (text.size) {
    Str rule = str_split(&text, '-');
    if (str_is(rule, "E")) fail(m->ctx, "the data layout is big-endian, which no SPIR-V target is");
    if (str_is(rule, "ve"))
      layout->vectors_align_as_elements = true;
    else if (rule.size && char_is_one_of(rule.data[0], "pifva"))
      parse_rule(m, layout, rule);
  }
}

// 0 if the triple does not say, as Vulkan's do not.
static uint32_t stated_pointer_bits(Str triple) {
  Str architecture = str_split(&triple, '-');
  if (str_is(architecture, "spir") || str_starts_with(architecture, "spirv32")) return 32;
  return str_is(architecture, "spir64") || str_starts_with(architecture, "spirv64") ? 64 : 0;
}

void module_set_data_layout(Module *m, Str text) {
  uint32_t target_bits = stated_pointer_bits(m->options->triple);
  bool is_narrow = (target_bits ? target_bits : stated_pointer_bits(m->triple)) == 32;
  Str standard = is_narrow ? STR("e-p:32:32-" SPIR_LAYOUT) : STR("e-" SPIR_LAYOUT);
  m->data_layout_text = text.size || !m->triple.size ? text : standard;
  m->data_layout = ARENA_NEW(m->arena, DataLayout);
  parse_layout(m, m->data_layout, STR(LLVM_DEFAULTS));
  parse_layout(m, m->data_layout, text.size ? text : standard);
  for (uint32_t i = 0; i < m->types.count; i++) m->types.items[i]->alignment = 0;
}

static const LayoutRule *find_rule(const Module *m, char letter, uint64_t key) {
  for (uint32_t i = m->data_layout->rules.count; i-- > 0;) {
    const LayoutRule *rule = &m->data_layout->rules.items[i];
    if (rule->letter == letter && rule->key == key) return rule;
  }
  return NULL;
}

static const LayoutRule *pointer_rule(const Module *m, uint32_t address_space) {
  const LayoutRule *rule = find_rule(m, 'p', address_space);
  if (!rule) rule = find_rule(m, 'p', 0);
  // AMD's layout has such address spaces, for buffers' descriptors, whether or not a module uses them.
  if (rule->bits > 64)
    fail(m->ctx, "the data layout gives address space %u pointers of more than 64 bits", (unsigned)address_space);
  return rule;
}

// That of the narrowest listed integer that is wide enough, or else of the widest.
static uint32_t int_alignment(const Module *m, uint32_t bits) {
  uint32_t enough = UINT32_MAX, widest = 0;
  for (uint32_t i = 0; i < m->data_layout->rules.count; i++) {
    const LayoutRule *rule = &m->data_layout->rules.items[i];
    if (rule->letter != 'i') continue;
    if (rule->key >= bits && rule->key < enough) enough = rule->key;
    if (rule->key > widest) widest = rule->key;
  }
  return find_rule(m, 'i', enough != UINT32_MAX ? enough : widest)->alignment;
}

static uint32_t listed_or_natural_alignment(const Module *m, char letter, uint64_t bits) {
  const LayoutRule *rule = find_rule(m, letter, bits);
  return rule ? rule->alignment : (uint32_t)power_of_two_at_least((bits + 7) / 8);
}

_Noreturn static void fail_size(Module *m, Type *t) {
  fail(m->ctx, "the type %s is larger than 2^60 bytes, which is the limit", type_text(m, t));
}

static void lay_out_struct(Module *m, Type *t) {
  bool is_packed = (t->flags & TYPE_PACKED) != 0;
  uint64_t offset = 0;
  uint32_t alignment = 1;
  t->offsets = ARENA_ARRAY(m->arena, uint64_t, t->member_count);
  for (uint32_t i = 0; i < t->member_count; i++) {
    uint32_t member_alignment = is_packed ? 1 : type_alignment(m, t->members[i]);
    t->offsets[i] = align_up(offset, member_alignment);
    offset = t->offsets[i] + type_size(m, t->members[i]);
    if (offset > MAX_SIZE) fail_size(m, t);
    if (member_alignment > alignment) alignment = member_alignment;
  }
  t->alignment = is_packed ? 1 : (uint32_t)max_u64(alignment, find_rule(m, 'a', 0)->alignment);
  t->size = align_up(offset, t->alignment);
}

// LLVM gives each target type the layout of an ordinary one.
static Type *stand_in(Module *m, const Type *t) {
  if (t->handle == HANDLE_PADDING) return type_array(m, m->i8, t->numbers[0]);
  if (t->handle != HANDLE_INLINE_TYPE) return type_pointer(m, 0);
  uint32_t size = t->numbers[1], alignment = t->numbers[2];
  return size && alignment ? type_array(m, type_int(m, alignment), (uint64_t)size * 8 / alignment) : m->i32;
}

static void lay_out(Module *m, Type *t) {
  if (t->traits & TRAIT_UNSIZED) fail(m->ctx, "the type %s has no size", type_text(m, t));
  switch (t->kind) {
  case TYPE_STRUCT: lay_out_struct(m, t); return;
  case TYPE_ARRAY:
    if (t->length && type_size(m, t->element) > MAX_SIZE / t->length) fail_size(m, t);
    t->size = type_size(m, t->element) * t->length;
    t->alignment = type_alignment(m, t->element);
    return;
  case TYPE_TARGET:
    t->size = type_size(m, stand_in(m, t));
    t->alignment = type_alignment(m, stand_in(m, t));
    return;
  case TYPE_INT: t->alignment = int_alignment(m, t->bits); break;
  case TYPE_FLOAT: t->alignment = listed_or_natural_alignment(m, 'f', t->bits); break;
  case TYPE_POINTER: t->alignment = pointer_rule(m, t->address_space)->alignment; break;
  default:
    t->alignment = m->data_layout->vectors_align_as_elements ? type_alignment(m, t->element)
                                                             : listed_or_natural_alignment(m, 'v', type_bits(m, t));
  }
  t->size = align_up(type_store_size(m, t), t->alignment);
}

uint64_t type_bits(Module *m, Type *t) {
  switch (t->kind) {
  case TYPE_INT:
  case TYPE_FLOAT: return t->bits;
  case TYPE_POINTER: return pointer_rule(m, t->address_space)->bits;
  case TYPE_VECTOR: return type_bits(m, t->element) * t->length;
  default: return 8 * type_size(m, t);
  }
}

uint64_t type_store_size(Module *m, Type *t) { return (type_bits(m, t) + 7) / 8; }

uint64_t type_size(Module *m, Type *t) {
  if (!t->alignment) lay_out(m, t);
  return t->size;
}

uint32_t type_alignment(Module *m, Type *t) {
  if (!t->alignment) lay_out(m, t);
  return t->alignment;
}

uint64_t type_part_offset(Module *m, Type *t, uint64_t index) {
  if (t->kind != TYPE_STRUCT) return index * type_size(m, t->element);
  if (!t->alignment) lay_out(m, t);
  return t->offsets[index];
}

Type *type_address_int(Module *m, uint32_t address_space) { return type_int(m, pointer_rule(m, address_space)->bits); }
