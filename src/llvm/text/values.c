// Reads operands: names of locals, blocks and symbols, and constants.
#include "llvm/text/parser.h"

#include "llvm/reading.h"

_Noreturn static void fail_type(Parser *p, const Token *name, const char *has, Type *actual, const char *but,
                                Type *wanted) {
  fail_at(p->m->ctx, position_of(p, name), "'%s' %s %s, but %s %s", name_spelling(p, name), has,
          type_text(p->m, actual), but, type_text(p->m, wanted));
}

static Value *use_name(Parser *p, Names *names, Type *type) {
  NameBinding *binding = names_use(p, names, current(p));
  if (!binding->is_defined) {
    bool is_global = names == &p->symbols;
    p->early_symbol_uses += is_global;
    if (!binding->item)
      binding->item = type->kind == TYPE_LABEL && !is_global ? &block_new(p->m, p->fn)->value
                                                             : placeholder_new(p->m, type, is_global);
  }
  return binding->item;
}

static inline Value *parse_name(Parser *p, Names *names, Type *type) {
  Value *value = use_name(p, names, type);
  if (!parser_types_agree(p, value->type, type))
    fail_type(p, current(p), "has type", value->type, "is used here as", type);
  advance(p);
  return value;
}

void parser_define_value(Parser *p, Names *names, const Token *name, Value *value) {
  NameBinding *binding = names_define(p, names, name);
  Value *early = binding->item;
  binding->item = value;
  if (!early) return;
  if (!parser_types_agree(p, early->type, value->type))
    fail_type(p, name, "is defined as", value->type, "was used above as", early->type);
  value_replace(early, value);
}

Block *parse_block_name(Parser *p) {
  if (!at(p, TOKEN_LOCAL)) expected(p, "the name of a block");
  return as_block(parse_name(p, &p->locals, p->m->label_type));
}

static Value *parse_inline_assembly(Parser *p) {
  Value shape = {.op = OP_INLINE_ASM, .flags = FLAG_CONSTANT, .count = 2, .type = type_pointer(p->m, 0)};
  for (; at(p, TOKEN_WORD); advance(p))
    if (at_word(p, KW_sideeffect)) shape.flags |= FLAG_VOLATILE;
  Value *strings[2];
  strings[0] = const_string(p->m, parse_string(p));
  expect(p, ',');
  strings[1] = const_string(p->m, parse_string(p));
  shape.slots = strings;
  return const_intern(p->m, &shape);
}

// A call need not repeat the address space of a callee that is known.
Value *parse_callee(Parser *p, uint32_t address_space) {
  Type *type = type_pointer(p->m, address_space);
  if (accept_word(p, KW_asm)) return parse_inline_assembly(p);
  if (!at(p, TOKEN_GLOBAL) && !at(p, TOKEN_LOCAL)) return parse_value(p, type);
  Value *callee = use_name(p, at(p, TOKEN_GLOBAL) ? &p->symbols : &p->locals, type);
  if (callee->type->kind != TYPE_POINTER) fail_type(p, current(p), "has type", callee->type, "is used here as", type);
  advance(p);
  return callee;
}

Value *parse_constant(Parser *p, Type *type) {
  if (at(p, TOKEN_LOCAL)) expected(p, "a constant");
  return parse_value(p, type);
}

_Noreturn static void fail_constant(Parser *p, Type *type) {
  expected(p, str_format(p->m->arena, "a value of type %s", type_text(p->m, type)).data);
}

static Value *parse_part(Parser *p, Type *wanted) {
  Position position = here(p);
  Type *type = parse_type(p);
  if (!parser_types_agree(p, type, wanted))
    fail_at(p->m->ctx, position, "expected an element of type %s, found %s", type_text(p->m, wanted),
            type_text(p->m, type));
  return parse_constant(p, type);
}

static Value *parse_aggregate(Parser *p, Type *type) {
  Module *m = p->m;
  Position position = here(p);
  bool is_struct = type->kind == TYPE_STRUCT, packed = is_struct && (type->flags & TYPE_PACKED);
  const char *brackets = is_struct ? "{}" : type->kind == TYPE_ARRAY ? "[]" : "<>";
  if ((packed && !accept(p, '<')) || (!is_struct && type->kind != TYPE_ARRAY && type->kind != TYPE_VECTOR) ||
      !accept(p, brackets[0]))
    fail_constant(p, type);
  uint32_t first = p->values.count, count = 0;
  for (; list_continues(p, brackets[1], count); count++) {
    if (count == type_part_count(type)) fail_at(m->ctx, here(p), "too many elements for type %s", type_text(m, type));
    Value *part = parse_part(p, type_part(type, count));
    VEC_PUSH(m->scratch, &p->values, part);
  }
  if (count != type_part_count(type)) fail_at(m->ctx, position, "too few elements for type %s", type_text(m, type));
  if (packed) expect(p, '>');
  p->values.count = first;
  return count ? const_aggregate(m, type, p->values.items + first, count) : const_zero(m, type);
}

static Value *parse_vector(Parser *p, Type *type) {
  Repeat fresh;
  Value *vector = parser_recall(p, '>', type, &fresh);
  if (vector) return vector;
  vector = parse_aggregate(p, type);
  if (!(vector->flags & FLAG_COMPUTED)) parser_remember(p, &fresh, vector);
  return vector;
}

static Value *parse_splat(Parser *p, Type *type) {
  if (type->kind != TYPE_VECTOR) fail_constant(p, type);
  advance(p);
  expect(p, '(');
  Value *scalar = parse_part(p, type->element);
  expect(p, ')');
  return const_splat(p->m, type, scalar);
}

static Value *parse_expression(Parser *p, Op op, Type *type) {
  Module *m = p->m;
  Position position = here(p);
  Value shape = {.op = (uint8_t)op, .flags = FLAG_CONSTANT};
  uint32_t first = p->values.count;
  advance(p);
  parse_operation(p, &shape);
  if (!parser_types_agree(p, shape.type, type))
    fail_at(m->ctx, position, "this expression has type %s, but is used as %s", type_text(m, shape.type),
            type_text(m, type));
  shape.slots = p->values.items + first;
  shape.count = p->values.count - first;
  p->values.count = first;
  if (!op_in(op, OPS_CAST)) shape.type = type;
  return op_in(op, OPS_CAST) && !m->is_lowered_text ? const_cast(m, op, shape.slots[0], type) : const_intern(m, &shape);
}

Value *parser_block_number(Parser *p) {
  if (!at(p, TOKEN_LOCAL)) expected(p, "the name of a block");
  void **number = strmap_slot(p->m->arena, &p->block_numbers, current(p)->text);
  if (!*number) *number = const_i32(p->m, ++p->block_address_count);
  return *number;
}

static Value *parse_block_address(Parser *p, Type *type) {
  advance(p);
  expect(p, '(');
  if (!accept(p, TOKEN_GLOBAL)) expected(p, "the name of a function");
  expect(p, ',');
  Value *number = parser_block_number(p);
  advance(p);
  expect(p, ')');
  return block_address(p->m, number->bits, type);
}

static Value *parse_compound_constant(Parser *p, Type *type) {
  if (at(p, TOKEN_COMDAT) && p->m->is_lowered_text) return parse_spirv_constant(p, type);
  Keyword keyword = current(p)->keyword;
  Op op = keyword == KW_ptrtoaddr ? OP_PTRTOINT : keyword_is_op(keyword) ? (Op)(keyword - KW_FIRST_OP) : OP_RET;
  if (op_in(op, OPS_EXPRESSION) && op != OP_FREEZE) return parse_expression(p, op, type);
  switch (keyword) {
  case KW_splat: return parse_splat(p, type);
  case KW_dso_local_equivalent:
  case KW_no_cfi: advance(p); return parse_constant(p, type);
  case KW_blockaddress: return parse_block_address(p, type);
  case KW_ptrauth: fail_at(p->m->ctx, here(p), "SPIR-V has no signed pointers");
  default: return at(p, '<') ? parse_vector(p, type) : parse_aggregate(p, type);
  }
}

// The constant that the token is by itself, or NULL.
static Value *simple_constant(Parser *p, Type *type) {
  Module *m = p->m;
  bool holds_values = type->kind != TYPE_VOID && type->kind != TYPE_FUNCTION && type->kind != TYPE_LABEL;
  switch (current(p)->keyword) {
  case KW_true:
  case KW_false: return type == m->i1 ? const_bool(m, at_word(p, KW_true)) : NULL;
  case KW_null: return type->kind == TYPE_POINTER || type->kind == TYPE_TARGET ? const_zero(m, type) : NULL;
  case KW_none: return type->kind == TYPE_TOKEN ? const_zero(m, type) : NULL;
  case KW_zeroinitializer: return holds_values ? const_zero(m, type) : NULL;
  case KW_undef: return holds_values ? const_undef(m, type) : NULL;
  case KW_poison: return holds_values ? const_poison(m, type) : NULL;
  default: break;
  }
  if (!at(p, TOKEN_BYTES)) return NULL;
  Value *bytes = const_bytes(m, current(p)->text);
  if (!parser_types_agree(p, bytes->type, type))
    fail_at(m->ctx, here(p), "this string has type %s, but is used as %s", type_text(m, bytes->type),
            type_text(m, type));
  return bytes;
}

OUT_OF_LINE static Value *parse_any_value(Parser *p, Type *type) {
  if (type->kind == TYPE_METADATA) return const_metadata(p->m, parse_metadata(p));
  if (at(p, TOKEN_LOCAL) && p->fn) return parse_name(p, &p->locals, type);
  if (at(p, TOKEN_INTEGER) && type->kind == TYPE_INT) return parse_integer(p, type);
  if (at(p, TOKEN_FLOAT) && type->kind == TYPE_FLOAT) return parse_float(p, type);
  if (at(p, TOKEN_GLOBAL)) return parse_name(p, &p->symbols, type);
  Value *value = simple_constant(p, type);
  if (value) {
    advance(p);
    return value;
  }
  parser_enter(p, "constants are");
  value = parse_compound_constant(p, type);
  parser_leave(p);
  return value;
}

// Most operands are numbered locals.
Value *parse_value(Parser *p, Type *type) {
  const NameBinding *binding = at(p, TOKEN_LOCAL) ? names_peek(&p->locals, current(p)) : NULL;
  Value *known = binding ? binding->item : NULL;
  if (!known || known->type != type || type->kind == TYPE_METADATA) return parse_any_value(p, type);
  advance(p);
  return known;
}

Value *parse_typed_value(Parser *p) { return parse_value(p, parse_type(p)); }
