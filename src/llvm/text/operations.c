// Reads the operations that instructions and constant expressions share, and works out their types.
#include "llvm/text/parser.h"

#include "llvm/reading.h"

uint16_t parse_flags(Parser *p) {
  uint16_t flags = 0;
  for (Keyword k; (k = current(p)->keyword) >= KW_reassoc && k <= KW_atomic;) {
    if (k <= KW_weak) flags |= (uint16_t)(1 << (k - KW_reassoc));
    if (k == KW_fast) flags |= FLAGS_FAST_MATH;
    advance(p);
    if (k == KW_inrange && at(p, '(')) lexer_skip_parentheses(&p->lexer);
  }
  return flags;
}

static uint16_t flags_kept_on(Op op) {
  if (op_in(op, OPS_WRAPPING)) return FLAG_NUW | FLAG_NSW;
  if (may_be_exact(op)) return FLAG_EXACT;
  if (op == OP_GEP) return FLAG_INBOUNDS;
  if (op == OP_FPTOUI || op == OP_FPTOSI) return 0;
  bool is_float = op_in(op, OPS_FLOAT_BINARY | OPS_FLOAT_CAST) || op == OP_FNEG || op == OP_FCMP || op == OP_SELECT;
  return is_float ? FLAGS_FAST_MATH : 0;
}

bool parser_more_operands(Parser *p) { return accept(p, ',') && !at(p, TOKEN_METADATA_NAME); }

static inline Type *push_value(Parser *p, const Value *shape, Type *type) {
  Value *value = is_constant(shape) ? parse_constant(p, type) : parse_value(p, type);
  VEC_PUSH(p->m->scratch, &p->values, value);
  return type;
}

static Type *push_operand(Parser *p, const Value *shape) { return push_value(p, shape, parse_type(p)); }

static Type *push_next_operand(Parser *p, const Value *shape) {
  expect(p, ',');
  return push_operand(p, shape);
}

// Two operands of one type. An instruction writes the type once, and a constant expression before each.
static Type *push_pair(Parser *p, const Value *shape) {
  Type *type = push_operand(p, shape);
  expect(p, ',');
  push_value(p, shape, is_constant(shape) ? parse_type(p) : type);
  return type;
}

static Predicate parse_predicate(Parser *p, Op op) {
  uint32_t first = op == OP_FCMP ? FCMP_FALSE : ICMP_EQ, last = op == OP_FCMP ? FCMP_TRUE : ICMP_SLE;
  for (uint32_t predicate = first; predicate <= last; predicate++)
    if (accept_word(p, keyword_of_predicate((Predicate)predicate))) return (Predicate)predicate;
  expected(p, op == OP_FCMP ? "a predicate such as 'oeq' or 'ult'" : "a predicate such as 'eq' or 'slt'");
}

static Type *push_vector(Parser *p, const Value *shape) {
  Position position = here(p);
  Type *type = push_operand(p, shape);
  if (type->kind != TYPE_VECTOR) fail_at(p->m->ctx, position, "expected a vector, found %s", type_text(p->m, type));
  return type;
}

// Gives the type of the part that they select.
static Type *push_literal_indices(Parser *p, Type *type) {
  expect(p, ',');
  do {
    Position position = here(p);
    uint32_t index = (uint32_t)parse_unsigned(p, UINT32_MAX);
    if (!type_is_aggregate(type) || index >= type_part_count(type))
      fail_at(p->m->ctx, position, "%s has no element %u", type_text(p->m, type), (unsigned)index);
    type = type_part(type, index);
    Value *literal = const_literal(p->m, index);
    VEC_PUSH(p->m->scratch, &p->values, literal);
  } while (parser_more_operands(p));
  return type;
}

static Type *push_address_operands(Parser *p, Value *shape) {
  shape->source_type = parse_type(p);
  Type *result = push_next_operand(p, shape);
  while (parser_more_operands(p)) {
    accept_word(p, KW_inrange);
    Type *index = push_operand(p, shape);
    if (index->kind == TYPE_VECTOR && result->kind == TYPE_POINTER) result = type_shaped_like(p->m, result, index);
  }
  return result;
}

static Type *push_cast_operand(Parser *p, Value *shape) {
  Type *from = push_operand(p, shape);
  parser_expect_word(p, KW_to);
  Type *to = parse_type(p);
  if (shape->op == OP_BITCAST) shape->op = (uint8_t)bitcast_op(from, to);
  return to;
}

// Gives the type of the result.
static Type *push_operands(Parser *p, Value *shape) {
  Type *type;
  switch (shape->op) {
  case OP_FNEG:
  case OP_FREEZE: return push_operand(p, shape);
  case OP_ICMP:
  case OP_FCMP: return type_shaped_like(p->m, p->m->i1, push_pair(p, shape));
  case OP_GEP: return push_address_operands(p, shape);
  case OP_SELECT:
    push_operand(p, shape);
    push_next_operand(p, shape);
    return push_next_operand(p, shape);
  case OP_EXTRACT_ELEMENT:
    type = push_vector(p, shape);
    push_next_operand(p, shape);
    return type->element;
  case OP_INSERT_ELEMENT:
  case OP_SHUFFLE: {
    type = push_vector(p, shape);
    push_next_operand(p, shape);
    Type *last = push_next_operand(p, shape);
    return shape->op == OP_SHUFFLE ? type_shaped_like(p->m, type->element, last) : type;
  }
  case OP_EXTRACT_VALUE: return push_literal_indices(p, push_operand(p, shape));
  case OP_INSERT_VALUE:
    type = push_operand(p, shape);
    push_next_operand(p, shape);
    push_literal_indices(p, type);
    return type;
  default: return op_in(shape->op, OPS_CAST) ? push_cast_operand(p, shape) : push_pair(p, shape);
  }
}

void parse_operation(Parser *p, Value *shape) {
  shape->flags |= parse_flags(p) & (p->m->is_lowered_text ? UINT16_MAX : flags_kept_on(shape->op));
  if (shape->op == OP_ICMP || shape->op == OP_FCMP) shape->predicate = (uint8_t)parse_predicate(p, shape->op);
  if (is_constant(shape)) expect(p, '(');
  shape->type = push_operands(p, shape);
  if (is_constant(shape)) expect(p, ')');
}
