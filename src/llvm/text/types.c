// Reads types.
#include "llvm/text/parser.h"

#include "llvm/reading.h"
#include "llvm/typed_pointer.h"

enum { MAX_ADDRESS_SPACE = (1 << 24) - 1 };

Type *parser_erase(Parser *p, Type *type) {
  return p->has_typed_pointers ? erase_pointees(p->m, &p->erased_types, type) : type;
}

uint32_t parse_address_space(Parser *p, uint32_t otherwise) {
  if (!accept_word(p, KW_addrspace)) return otherwise;
  expect(p, '(');
  uint32_t space;
  if (at(p, TOKEN_STRING)) {
    Str name = current(p)->text;
    if (!str_is_one_of(name, "A G P")) expected(p, "\"A\", \"G\" or \"P\"");
    space = layout_address_space(p->data_layout, name.data[0]);
    advance(p);
  } else {
    space = (uint32_t)parse_unsigned(p, MAX_ADDRESS_SPACE);
  }
  expect(p, ')');
  return space;
}

static void push_type(Parser *p, Type *type) { VEC_PUSH(p->m->scratch, &p->type_list, type); }

// The types pushed since `first`. They are popped, but stay readable until the next push.
static Type **pop_types(Parser *p, uint32_t first, uint32_t *count) {
  *count = p->type_list.count - first;
  p->type_list.count = first;
  return *count ? p->type_list.items + first : NULL;
}

// After the opening brace. With `named`, it is that struct's body.
static Type *parse_struct(Parser *p, bool packed, Type *named) {
  uint32_t first = p->type_list.count, count;
  for (uint32_t i = 0; list_continues(p, '}', i); i++) push_type(p, named ? parse_type(p) : parse_type_as_written(p));
  if (packed) expect(p, '>');
  Type **members = pop_types(p, first, &count);
  if (!named) return type_struct(p->m, members, count, packed);
  type_set_body(p->m, named, members, count, packed);
  return named;
}

// After the opening bracket.
static Type *parse_sequence(Parser *p, char closing) {
  bool scalable = closing == '>' && accept_word(p, KW_vscale);
  if (scalable) parser_expect_word(p, KW_x);
  bool is_runtime = closing == ']' && accept_lowered(p, "runtime");
  uint64_t length = is_runtime ? 0 : parse_unsigned(p, UINT64_MAX);
  parser_expect_word(p, KW_x);
  Type *element = parse_type_as_written(p);
  Type *type = closing == ']' ? type_array(p->m, element, length) : type_vector(p->m, element, length);
  expect(p, closing);
  if (is_runtime) return type_intern(p->m, &(Type){.kind = TYPE_ARRAY, .flags = TYPE_RUNTIME, .element = element});
  if (!scalable) return type;
  return type_intern(p->m, &(Type){.kind = TYPE_VECTOR, .flags = TYPE_SCALABLE, .element = element, .length = length});
}

static Type *parse_target_type(Parser *p) {
  Repeat fresh;
  Type *type = parser_recall(p, ')', NULL, &fresh);
  if (type) return type;
  expect(p, '(');
  Str name = parse_string(p);
  uint32_t first = p->type_list.count, count;
  WordVec numbers = {0};
  while (list_continues(p, ')', 1)) {
    if (numbers.count || at(p, TOKEN_INTEGER)) {
      uint32_t number = (uint32_t)parse_unsigned(p, UINT32_MAX);
      VEC_PUSH(p->m->scratch, &numbers, number);
    } else {
      push_type(p, parse_type(p));
    }
  }
  Type **members = pop_types(p, first, &count);
  type = type_target(p->m, name, members, count, numbers.items, numbers.count);
  parser_remember(p, &fresh, type);
  return type;
}

// After the opening parenthesis.
static Type *parse_function_type(Parser *p, Type *result) {
  uint32_t first = p->type_list.count, count;
  bool variadic = false;
  for (uint32_t i = 0; !variadic && list_continues(p, ')', i); i++) {
    variadic = accept(p, TOKEN_ELLIPSIS);
    if (variadic)
      expect(p, ')');
    else
      push_type(p, parse_type_as_written(p));
  }
  Type **parameters = pop_types(p, first, &count);
  return type_function(p->m, result, parameters, count, variadic);
}

OUT_OF_LINE static Type *parse_type_name(Parser *p) {
  NameBinding *binding = names_use(p, &p->types, current(p));
  if (!binding->item) binding->item = type_named_struct(p->m, name_text(current(p)));
  advance(p);
  return binding->item;
}

static Type *parse_angled_type(Parser *p) {
  Repeat fresh;
  Type *type = parser_recall(p, '>', NULL, &fresh);
  if (type) return type;
  advance(p);
  type = accept(p, '{') ? parse_struct(p, true, NULL) : parse_sequence(p, '>');
  parser_remember(p, &fresh, type);
  return type;
}

// At "ptr". The common "ptr addrspace(N)" with one digit is matched as text, which is faster than five tokens.
OUT_OF_LINE static Type *parse_pointer_type(Parser *p) {
  static const char heading[] = " addrspace(";
  Str rest = {p->lexer.at, (size_t)(p->lexer.end - p->lexer.at)};
  const char *digit = rest.data + (rest.size > sizeof heading && str_starts_with(rest, heading) ? strlen(heading) : 0);
  if (digit > rest.data && *digit >= '0' && *digit <= '9' && digit[1] == ')') {
    lexer_seek(&p->lexer, digit + 2);
    return type_pointer(p->m, (uint32_t)(*digit - '0'));
  }
  advance(p);
  return type_pointer(p->m, parse_address_space(p, 0));
}

OUT_OF_LINE static Type *parse_compound_type(Parser *p) {
  parser_enter(p, "types are");
  Type *type;
  if (at(p, '<'))
    type = parse_angled_type(p);
  else if (accept(p, '['))
    type = parse_sequence(p, ']');
  else if (accept(p, '{'))
    type = parse_struct(p, false, NULL);
  else if (accept_word(p, KW_target))
    type = parse_target_type(p);
  else
    type = parse_signed_type(p);
  parser_leave(p);
  return type;
}

// The type that the token names by itself, or NULL.
static inline Type *simple_type(Parser *p) {
  Module *m = p->m;
  const Token *token = current(p);
  if (token->kind == TOKEN_INT_TYPE) {
    if (token->is_small && (token->number == 32 || token->number == 64)) return token->number == 32 ? m->i32 : m->i64;
    return type_int(m, token->is_small && token->number < UINT32_MAX ? (uint32_t)token->number : UINT32_MAX);
  }
  switch (token->keyword) {
  case KW_void: return m->void_type;
  case KW_float: return m->f32;
  case KW_double: return m->f64;
  case KW_half: return m->f16;
  case KW_bfloat: return type_float(m, FLOAT_BFLOAT);
  case KW_x86_fp80: return type_float(m, FLOAT_X86_80);
  case KW_fp128: return type_float(m, FLOAT_QUAD);
  case KW_ppc_fp128: return type_float(m, FLOAT_PPC_128);
  case KW_label: return m->label_type;
  case KW_metadata: return m->metadata_type;
  case KW_token: return m->token_type;
  default: return NULL;
  }
}

OUT_OF_LINE static Type *parse_type_suffixes(Parser *p, Type *type) {
  for (;;) {
    if (accept(p, '(')) {
      parser_enter(p, "types are");
      type = parse_function_type(p, type);
      parser_leave(p);
    } else if (at(p, '*') || at_word(p, KW_addrspace)) {
      uint32_t space = parse_address_space(p, 0);
      if (type->kind == TYPE_VOID && !p->m->is_lowered_text)
        fail_at(p->m->ctx, here(p), "there are no pointers to void: write 'ptr'");
      expect(p, '*');
      p->has_typed_pointers = !p->m->is_lowered_text; // lowered IR keeps its pointees
      type = type_pointer_to(p->m, type, space);
    } else {
      Type *laid_out = p->m->is_lowered_text ? parse_lowered_type_suffix(p, type) : type;
      if (laid_out == type) return type;
      type = laid_out;
    }
  }
}

static ALWAYS_INLINE Type *parse_any_type(Parser *p) {
  Type *type = simple_type(p);
  if (type)
    advance(p);
  else if (at_word(p, KW_ptr))
    type = parse_pointer_type(p);
  else
    type = at(p, TOKEN_LOCAL) ? parse_type_name(p) : parse_compound_type(p);
  if (at(p, TOKEN_LOCAL)) return type;
  bool may_go_on = at(p, '(') || at(p, '*') || at_word(p, KW_addrspace) || p->m->is_lowered_text;
  return may_go_on ? parse_type_suffixes(p, type) : type;
}

Type *parse_type_as_written(Parser *p) { return parse_any_type(p); }
Type *parse_type(Parser *p) { return parser_erase(p, parse_any_type(p)); }

void parse_type_definition(Parser *p) {
  Token name = *current(p);
  advance(p);
  expect(p, '=');
  parser_expect_word(p, KW_type);
  const char *start = current(p)->start;
  bool packed = accept(p, '<');
  if (at(p, '{') || (!packed && at_word(p, KW_opaque))) {
    NameBinding *binding = names_define(p, &p->types, &name);
    if (!binding->item) binding->item = type_named_struct(p->m, name_text(&name));
    Type *named = binding->item;
    bool has_body = at(p, '{');
    advance(p);
    if (has_body) parse_struct(p, packed, named);
    parse_struct_layout(p, named);
    return;
  }
  lexer_seek(&p->lexer, start);
  Type *type = parse_type_as_written(p);
  NameBinding *binding = names_define(p, &p->types, &name);
  if (binding->item)
    fail_at(p->m->ctx, position_of(p, &name), "'%s' is used before this definition, which only a struct may be",
            name_spelling(p, &name));
  binding->item = type;
}
