// Reads attributes, attribute groups and calling conventions.
#include "llvm/text/parser.h"

#include "base/bits.h"
#include "llvm/reading.h"

// Only this many unknown words are checked for typing mistakes, as looking for a near spelling is slow.
enum { MAX_UNKNOWN_ATTRIBUTES_CHECKED = 64 };

uint64_t parse_alignment(Parser *p) {
  bool parenthesized = accept(p, '(');
  Position position = here(p);
  uint64_t alignment = parse_unsigned(p, (uint64_t)1 << 32);
  if (!is_power_of_two(alignment)) fail_at(p->m->ctx, position, "an alignment must be a power of two");
  if (parenthesized) expect(p, ')');
  return alignment;
}

uint8_t parse_convention(Parser *p) {
  enum { CONVENTION_COLD = 9 };
  if (accept_word(p, KW_spir_func)) return CONVENTION_SPIR_FUNC;
  if (accept_word(p, KW_spir_kernel)) return CONVENTION_SPIR_KERNEL;
  if (accept_word(p, KW_fastcc)) return CONVENTION_FAST;
  if (accept_word(p, KW_coldcc)) return CONVENTION_COLD;
  if (accept_word(p, KW_cc)) return (uint8_t)parse_unsigned(p, UINT8_MAX);
  if (!at(p, TOKEN_WORD) || accept_word(p, KW_ccc)) return CONVENTION_C;
  Str word = current(p)->text;
  uint64_t number;
  if (!str_eat(&word, "cc") || !str_eat_number(&word, &number) || word.size || number > UINT8_MAX) return CONVENTION_C;
  advance(p);
  return (uint8_t)number;
}

static void parse_memory_effects(Parser *p, AttrSet *set) {
  bool reads = false, writes = false;
  expect(p, '(');
  for (uint32_t i = 0; list_continues(p, ')', i); i++) {
    accept(p, TOKEN_LABEL);
    reads |= at_word(p, KW_read) || at_word(p, KW_readwrite);
    writes |= at_word(p, KW_write) || at_word(p, KW_readwrite);
    if (!accept(p, TOKEN_WORD)) expected(p, "'none', 'read', 'write' or 'readwrite'");
  }
  attr_add_memory_effects(set, reads, writes);
}

static void parse_captures(Parser *p, AttrSet *set) {
  bool any = false;
  expect(p, '(');
  for (uint32_t i = 0; list_continues(p, ')', i); i++) {
    accept(p, TOKEN_LABEL);
    any |= !at_word(p, KW_none);
    if (!accept(p, TOKEN_WORD)) expected(p, "what is captured");
  }
  if (!any) attr_add(set, ATTR_NO_CAPTURE);
}

static void skip_attribute(Parser *p) {
  advance(p);
  if (at(p, '(')) lexer_skip_parentheses(&p->lexer);
  if (accept(p, '=')) advance(p);
}

// Skips an unknown word with a warning, since a later LLVM may have new attributes. A word that is close to a known one
// is more likely a typing mistake, so that is an error.
static void skip_unknown_attribute(Parser *p) {
  Str word = current(p)->text;
  if (strmap_add_key(p->m->scratch, &p->unknown_attributes, word) &&
      p->unknown_attributes.table.count <= MAX_UNKNOWN_ATTRIBUTES_CHECKED) {
    const char *suggestion = parser_suggestion(p, word, KW_FIRST_OP, KW_COUNT - 1);
    if (*suggestion) fail_at(p->m->ctx, here(p), "unknown word '%.*s'%s", STR_ARG(word), suggestion);
    warn(p->m->ctx, "ignoring the unknown attribute '%.*s'", STR_ARG(word));
  }
  skip_attribute(p);
}

// False if the word is not one of the attributes that are kept.
static bool parse_kept_attribute(Parser *p, AttrSet *set) {
  Keyword keyword = current(p)->keyword;
  if (keyword >= KW_FIRST_ATTRIBUTE && keyword <= KW_LAST_ATTRIBUTE) {
    Attr attr = (Attr)(keyword - KW_FIRST_ATTRIBUTE);
    attr_add(set, attr);
    advance(p);
    if (!attr_takes_type(attr)) return true;
    expect(p, '(');
    set->type = parse_type(p);
    expect(p, ')');
  } else if (accept_word(p, KW_align)) {
    accept(p, '=');
    set->alignment = parse_alignment(p);
  } else if (accept_word(p, KW_dereferenceable)) {
    expect(p, '(');
    set->dereferenceable = parse_unsigned(p, UINT64_MAX);
    expect(p, ')');
  } else if (accept_word(p, KW_memory)) {
    parse_memory_effects(p, set);
  } else if (accept_word(p, KW_captures)) {
    parse_captures(p, set);
  } else {
    return false;
  }
  return true;
}

static void add_strings(Parser *p, AttrSet *set, const StringAttr *strings, uint32_t count) {
  if (count == 0) return;
  StringAttr *all = ARENA_ARRAY(p->m->arena, StringAttr, (uint64_t)set->string_count + count);
  if (set->string_count) memcpy(all, set->strings, set->string_count * sizeof *all);
  memcpy(all + set->string_count, strings, count * sizeof *all);
  set->strings = all;
  set->string_count += count;
}

bool parse_attributes(Parser *p, AttrSet *set) {
  bool kept = false;
  p->string_attributes.count = 0;
  for (;;) {
    if (current(p)->keyword >= KW_FIRST_IGNORED) {
      skip_attribute(p);
    } else if (at(p, TOKEN_GROUP)) {
      VEC_PUSH(p->m->scratch, &p->group_numbers, current(p)->number);
      advance(p);
    } else if (at(p, TOKEN_STRING)) {
      Str key = parse_string(p), value = accept(p, '=') ? parse_string(p) : STR("");
      VEC_PUSH(p->m->scratch, &p->string_attributes, (StringAttr){key, value});
      kept = true;
    } else if (at(p, TOKEN_WORD) && at_word(p, KW_NONE) && !p->m->is_lowered_text &&
               !lexer_token_starts_line(&p->lexer)) {
      skip_unknown_attribute(p);
    } else if (at(p, TOKEN_WORD) && parse_kept_attribute(p, set)) {
      kept = true;
    } else {
      break;
    }
  }
  add_strings(p, set, p->string_attributes.items, p->string_attributes.count);
  return kept;
}

void parser_use_groups(Parser *p, Value *user, AttrList *list) {
  for (uint32_t i = 0; i < p->group_numbers.count; i++)
    VEC_PUSH(p->m->scratch, &p->group_uses, (GroupUse){user, list, p->group_numbers.items[i]});
  p->group_numbers.count = 0;
}

bool push_attributes(Parser *p) {
  VEC_PUSH(p->m->scratch, &p->attribute_sets, (AttrSet){0});
  accept_word(p, KW_noundef); // by far the commonest, and often the only one
  return !at(p, TOKEN_LOCAL) && parse_attributes(p, &VEC_LAST(&p->attribute_sets));
}

void parse_function_attributes(Parser *p, Value *user, bool any_kept) {
  Module *m = p->m;
  AttrSet own = {0};
  p->group_numbers.count = 0;
  any_kept |= parse_attributes(p, &own);
  AttrList *list = NULL;
  if (any_kept || user->op == OP_FUNCTION || p->group_numbers.count > 1) {
    const AttrSet *sets = p->attribute_sets.items;
    uint32_t count = p->attribute_sets.count - 1;
    list = ARENA_NEW(m->arena, AttrList);
    *list = (AttrList){own, sets[0], arena_copy(m->arena, sets + 1, count * sizeof *sets), count};
    if (p->has_typed_pointers)
      *list = *attrs_after_erasure(m, list, user->op == OP_FUNCTION ? as_function(user)->type : user->source_type);
    if (user->op == OP_FUNCTION) {
      as_function(user)->attrs = list;
      if (own.alignment) value_set_alignment(user, own.alignment);
      list->function.alignment = 0;
    } else if (m->is_lowered_text || attrs_matter_on_call(list) || extends_arguments_of_pointer(user, list)) {
      value_extra(m, user)->attrs = list;
    }
  }
  p->attribute_sets.count = 0;
  parser_use_groups(p, user, list);
}

void parse_attribute_group(Parser *p) {
  uint64_t number = current(p)->number;
  if (!accept(p, TOKEN_GROUP)) expected(p, "the number of an attribute group");
  expect(p, '=');
  expect(p, '{');
  parse_attributes(p, &MAP_ENSURE(p->m->arena, &p->groups, number, AttrList)->function);
  expect(p, '}');
}

static void merge(Parser *p, AttrSet *set, const AttrSet *group) {
  set->kinds |= group->kinds;
  if (set->string_count) {
    add_strings(p, set, group->strings, group->string_count);
  } else {
    set->strings = group->strings;
    set->string_count = group->string_count;
  }
}

// As in LLVM, a group that is never defined is empty.
void parser_apply_groups(Parser *p) {
  for (uint32_t i = 0; i < p->group_uses.count; i++) {
    const GroupUse *use = &p->group_uses.items[i];
    const AttrList *group = map_get(&p->groups, use->group);
    if (!group) continue;
    if (use->list) merge(p, &use->list->function, &group->function);
    if (use->user->op == OP_GLOBAL)
      merge(p, &as_global(use->user)->attrs, &group->function);
    else if (use->user->op == OP_FUNCTION && group->function.alignment)
      value_set_alignment(use->user, group->function.alignment);
    else if (use->user->op == OP_CALL && (group->function.string_count || p->m->is_lowered_text))
      value_extra(p->m, use->user)->attrs = use->list ? use->list : group;
  }
}
