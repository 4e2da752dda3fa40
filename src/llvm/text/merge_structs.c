// For a linker, reads the definitions of types ahead of all else. Each struct is then known to be an earlier input's,
// or not, before anything uses it.
#include "llvm/text/parser.h"

// Past the last "= type" in the text. A definition that this misses is read in its turn, and stays unmerged.
static const char *end_of_definitions(const Lexer *lexer) {
  const char *last = lexer->input;
  for (const char *at = lexer->input; (at = memchr(at, '=', (size_t)(lexer->end - at)));) {
    while (*++at == ' ' || *at == '\t') continue; // the input ends in a line feed
    if (*at == 't' && str_starts_with((Str){at, (size_t)(lexer->end - at)}, "type")) last = at;
  }
  return last;
}

// Leaves the lexer where it is if the answer is yes, and otherwise moves it on.
static bool at_type_definition(Parser *p) {
  const char *start = current(p)->start;
  if (!accept(p, TOKEN_LOCAL)) {
    advance(p);
    return false;
  }
  if (!accept(p, '=') || !at_word(p, KW_type)) return false;
  lexer_seek(&p->lexer, start);
  return true;
}

void merge_structs_ahead(Parser *p, TypeMerger *merger) {
  if (!type_merger_start_input(merger)) return;
  const char *first = current(p)->start, *end = end_of_definitions(&p->lexer);
  while (!at(p, TOKEN_END) && current(p)->start < end) {
    if (!at_type_definition(p)) continue;
    ReadType read = {*current(p)};
    parse_type_definition(p);
    read.next = current(p)->start;
    VEC_PUSH(p->m->scratch, &p->read_types, read);
  }
  types_settle(p->m);
  for (uint32_t i = 0; i < p->read_types.count; i++) {
    NameBinding *binding = names_use(p, &p->types, &p->read_types.items[i].name);
    if (binding->item) binding->item = type_merged(merger, binding->item);
  }
  memset(p->repeats, 0, sizeof p->repeats); // they may hold the structs that were merged away
  lexer_seek(&p->lexer, first);
}

bool skip_type_read_ahead(Parser *p) {
  const ReadType *read = p->skipped_types < p->read_types.count ? &p->read_types.items[p->skipped_types] : NULL;
  if (!read || read->name.start != current(p)->start) return false;
  p->skipped_types++;
  lexer_seek(&p->lexer, read->next);
  return true;
}
