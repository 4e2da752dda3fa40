// What names, numbers and repeated text stand for, and the smallest pieces of the grammar.
#include "llvm/text/parser.h"

#include "base/bits.h"
#include "base/limits.h"

// Numbers may have gaps. Up to this far past the last one they index an array, and beyond it a hash table.
enum { MAX_DENSE_GAP = 1 << 16 };

void parser_expect_word(Parser *p, Keyword keyword) {
  if (!accept_word(p, keyword)) expected(p, str_format(p->m->arena, "'%s'", keyword_spelling(keyword)).data);
}

Str parse_string(Parser *p) {
  Str text = current(p)->text;
  if (!accept(p, TOKEN_STRING)) expected(p, "a string");
  return text;
}

uint64_t parse_unsigned(Parser *p, uint64_t limit) {
  if (!at(p, TOKEN_INTEGER) || *current(p)->start == '-') expected(p, "an unsigned number");
  Str digits = current(p)->text;
  uint64_t number = current(p)->number;
  if ((!current(p)->is_small && !str_eat_number(&digits, &number)) || number > limit)
    expected(p, str_format(p->m->arena, "a number up to %llu", (unsigned long long)limit).data);
  advance(p);
  return number;
}

void parser_enter(Parser *p, const char *what) {
  if (++p->depth > LIMIT_NESTING)
    fail_at(p->m->ctx, here(p), "%s nested more deeply than the limit of %d", what, LIMIT_NESTING);
}

const char *parser_suggestion(Parser *p, Str word, Keyword first, Keyword last) {
  Spelling spelling = {.typed = word};
  for (uint32_t k = first; k <= last; k++) spelling_offer(&spelling, str_of(keyword_spelling((Keyword)k)));
  return spelling.best.size ? str_format(p->m->arena, "; did you mean '%.*s'?", STR_ARG(spelling.best)).data : "";
}

// Unlike str_hash, this takes no step for each of the last few bytes.
static inline Repeat *repeat_slot(Parser *p, Str text) {
  uint64_t hash = 0, word;
  if (text.size < sizeof word) return &p->repeats[str_hash(text) % REPEAT_COUNT];
  for (size_t i = 0; i < text.size; i += sizeof word) {
    memcpy(&word, text.data + min_u64(i, text.size - sizeof word), sizeof word);
    hash = hash_mix(hash, word);
  }
  return &p->repeats[hash_mix(hash, 0) % REPEAT_COUNT];
}

void *parser_known_meaning(Parser *p, Str text, const Type *context) {
  const Repeat *known = repeat_slot(p, text);
  return known->context == context && str_equal(known->text, text) ? known->meaning : NULL;
}

void parser_note_meaning(Parser *p, Repeat repeat) { *repeat_slot(p, repeat.text) = repeat; }

void *parser_recall(Parser *p, char closing, const Type *context, Repeat *fresh) {
  enum { MAX_REPEAT_SIZE = 512 };
  const char *start = current(p)->start;
  const char *last = memchr(start, closing, min_u64((uint64_t)(p->lexer.end - start), MAX_REPEAT_SIZE));
  *fresh = (Repeat){{start, last ? (size_t)(last + 1 - start) : 0}, context};
  void *meaning = last ? parser_known_meaning(p, fresh->text, context) : NULL;
  if (meaning) lexer_seek(&p->lexer, last + 1);
  return meaning;
}

void parser_remember(Parser *p, Repeat *fresh, void *meaning) {
  fresh->meaning = meaning;
  bool ended_there = fresh->text.size && p->lexer.previous_start + 1 == fresh->text.data + fresh->text.size;
  if (ended_there) parser_note_meaning(p, *fresh);
}

OUT_OF_LINE static NameBinding *find_sparse(Parser *p, Names *names, uint64_t number) {
  Arena *scratch = p->m->scratch;
  uint64_t input_size = (uint64_t)(p->lexer.end - p->lexer.input);
  // The array must not grow over a number that is in the table.
  if (names->sparse.table.count == 0 && number < input_size && number - names->numbered.count < MAX_DENSE_GAP) {
    uint32_t more = (uint32_t)number + 1 - names->numbered.count;
    VEC_RESERVE(scratch, &names->numbered, more);
    memset(names->numbered.items + names->numbered.count, 0, more * sizeof(NameBinding));
    names->numbered.count += more;
    return &names->numbered.items[number];
  }
  return MAP_ENSURE(scratch, &names->sparse, number, NameBinding);
}

static inline NameBinding *find(Parser *p, Names *names, const Token *name) {
  NameBinding *binding = !name->is_small ? STRMAP_ENSURE(p->m->scratch, &names->named, name->text, NameBinding)
                         : name->number < names->numbered.count ? &names->numbered.items[name->number]
                                                                : find_sparse(p, names, name->number);
  if (binding->scope != names->scope) *binding = (NameBinding){.scope = names->scope};
  return binding;
}

NameBinding *names_use(Parser *p, Names *names, const Token *name) {
  NameBinding *binding = find(p, names, name);
  if (!binding->item) VEC_PUSH(p->m->scratch, &names->early_uses, *name);
  return binding;
}

NameBinding *names_define(Parser *p, Names *names, const Token *name) {
  Token numbered;
  if (!name->is_small && name->text.size == 0) {
    numbered = (Token){.kind = name->kind, .is_small = true, .number = names->next_number, .start = name->start};
    name = &numbered;
  }
  NameBinding *binding = find(p, names, name);
  if (binding->is_defined) fail_at(p->m->ctx, position_of(p, name), "'%s' is defined twice", name_spelling(p, name));
  if (name->is_small) names->next_number = name->number + 1;
  binding->is_defined = true;
  return binding;
}

void names_close(Parser *p, Names *names, const char *what) {
  for (uint32_t i = 0; i < names->early_uses.count; i++) {
    const Token *name = &names->early_uses.items[i];
    if (!find(p, names, name)->is_defined)
      fail_at(p->m->ctx, position_of(p, name), "use of undefined %s '%s'", what, name_spelling(p, name));
  }
  names->early_uses.count = 0;
  names->next_number = 0;
  names->scope++;
}

const char *name_spelling(Parser *p, const Token *name) {
  int sigil = name->kind == TOKEN_GLOBAL            ? '@'
              : name->kind == TOKEN_METADATA_NUMBER ? '!'
              : name->kind == TOKEN_COMDAT          ? '$'
                                                    : '%';
  if (name->is_small) return str_format(p->m->arena, "%c%llu", sigil, (unsigned long long)name->number).data;
  return str_format(p->m->arena, "%c%.*s", sigil, STR_ARG(name->text)).data;
}
