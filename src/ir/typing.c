#include "ir/typing.h"

#include "base/bits.h"

// Each rule returns what is wrong, or NULL. They are out of line so that choosing one is a mere jump.
typedef const char *Fault;

bool plain_types_match(Module *m, Type *a, Type *b) { return type_plain(m, a) == type_plain(m, b); }

static Type *operand_type(const Value *v, uint32_t index) { return v->slots[index]->type; }
static TypeKind scalar_kind(Type *t) { return type_scalar(t)->kind; }
static bool is_sized(const Type *t) { return !(t->traits & TRAIT_UNSIZED); }

static bool same_shape(const Type *a, const Type *b) {
  return (a->kind == TYPE_VECTOR) == (b->kind == TYPE_VECTOR) && type_lanes(a) == type_lanes(b);
}

OUT_OF_LINE static Fault check_arithmetic(Module *m, const Value *v, uint32_t count, TypeKind kind) {
  if (v->count != count) return "it has the wrong number of operands";
  if (scalar_kind(v->type) != kind) return kind == TYPE_INT ? "it needs integers" : "it needs floats";
  bool agree = types_match(m, operand_type(v, 0), v->type) && types_match(m, operand_type(v, count - 1), v->type);
  return agree ? NULL : "its operands and its result must have one type";
}

OUT_OF_LINE static Fault check_freeze(Module *m, const Value *v) {
  return v->count == 1 && types_match(m, operand_type(v, 0), v->type) && is_sized(v->type) ? NULL : "it needs a value";
}

// Handles were pointers before LLVM 17, so old IR casts them as such.
static bool is_address(const Type *t) { return t->kind == TYPE_POINTER || t->kind == TYPE_TARGET; }

static bool bitcast_is_valid(Module *m, Type *from, Type *to) {
  const Type *a = type_scalar(from), *b = type_scalar(to);
  if (a->kind == TYPE_TARGET || b->kind == TYPE_TARGET) return is_address(a) && is_address(b) && same_shape(from, to);
  if (a->kind == TYPE_POINTER || b->kind == TYPE_POINTER)
    return a->kind == b->kind && a->address_space == b->address_space && type_lanes(from) == type_lanes(to);
  return (a->kind == TYPE_INT || a->kind == TYPE_FLOAT) && (b->kind == TYPE_INT || b->kind == TYPE_FLOAT) &&
         type_bits(m, from) == type_bits(m, to);
}

static bool cast_is_valid(Module *m, Op op, Type *from, Type *to) {
  if (op == OP_BITCAST) return bitcast_is_valid(m, from, to);
  if (!same_shape(from, to)) return false;
  const Type *a = type_scalar(from), *b = type_scalar(to);
  switch (op) {
  case OP_TRUNC: return a->kind == TYPE_INT && b->kind == TYPE_INT && a->bits > b->bits;
  case OP_ZEXT:
  case OP_SEXT: return a->kind == TYPE_INT && b->kind == TYPE_INT && a->bits < b->bits;
  case OP_FPTOUI:
  case OP_FPTOSI: return a->kind == TYPE_FLOAT && b->kind == TYPE_INT;
  case OP_UITOFP:
  case OP_SITOFP: return a->kind == TYPE_INT && b->kind == TYPE_FLOAT;
  case OP_FPTRUNC: return a->kind == TYPE_FLOAT && b->kind == TYPE_FLOAT && a->bits > b->bits;
  case OP_FPEXT: return a->kind == TYPE_FLOAT && b->kind == TYPE_FLOAT && a->bits < b->bits;
  case OP_PTRTOINT: return is_address(a) && b->kind == TYPE_INT;
  case OP_INTTOPTR: return a->kind == TYPE_INT && is_address(b);
  default:
    return is_address(a) && is_address(b) &&
           (a->address_space != b->address_space || a->kind != TYPE_POINTER || b->kind != TYPE_POINTER);
  }
}

OUT_OF_LINE static Fault check_cast(Module *m, const Value *v) {
  if (v->count != 1) return "it has the wrong number of operands";
  if (cast_is_valid(m, v->op, operand_type(v, 0), v->type)) return NULL;
  return str_format(m->arena, "it cannot turn %s into %s", type_text(m, operand_type(v, 0)), type_text(m, v->type))
      .data;
}

OUT_OF_LINE static Fault check_compare(Module *m, const Value *v) {
  if (v->count != 2 || !types_match(m, operand_type(v, 0), operand_type(v, 1)))
    return "it needs two operands of one type";
  const Type *scalar = type_scalar(operand_type(v, 0));
  if (v->op == OP_FCMP && (scalar->kind != TYPE_FLOAT || v->predicate > FCMP_TRUE))
    return "it needs floats and a predicate for them";
  if (v->op == OP_ICMP &&
      ((scalar->kind != TYPE_INT && !is_address(scalar)) || v->predicate < ICMP_EQ || v->predicate > ICMP_SLE))
    return "it needs integers or pointers, and a predicate for them";
  return type_is_int(type_scalar(v->type), 1) && same_shape(v->type, operand_type(v, 0)) ? NULL
                                                                                         : "its result must be i1";
}

OUT_OF_LINE static Fault check_select(Module *m, const Value *v) {
  if (v->count != 3) return "it has the wrong number of operands";
  Type *condition = operand_type(v, 0);
  if (!type_is_int(type_scalar(condition), 1) || (condition->kind == TYPE_VECTOR && !same_shape(condition, v->type)))
    return "its condition must be i1, or a vector of i1 as long as its values";
  bool agree = types_match(m, operand_type(v, 1), v->type) && types_match(m, operand_type(v, 2), v->type);
  return agree && is_sized(v->type) ? NULL : "its values must have one type, which has a size";
}

OUT_OF_LINE static Fault check_phi(Module *m, const Value *v) {
  if (v->count % 2 || !is_sized(v->type)) return "it needs pairs of a value and a block";
  for (uint32_t i = 0; i < v->count; i += 2) {
    if (!types_match(m, operand_type(v, i), v->type)) return "its values must all have its type";
    if (v->slots[i + 1]->op != OP_BLOCK) return "it needs pairs of a value and a block";
  }
  return NULL;
}

OUT_OF_LINE static Fault check_lane_access(Module *m, const Value *v) {
  bool inserts = v->op == OP_INSERT_ELEMENT;
  if (v->count != 2U + inserts) return "it has the wrong number of operands";
  Type *vector = operand_type(v, 0);
  if (vector->kind != TYPE_VECTOR || operand_type(v, v->count - 1)->kind != TYPE_INT)
    return "it needs a vector and an integer index";
  bool agree = inserts ? types_match(m, v->type, vector) && types_match(m, operand_type(v, 1), vector->element)
                       : types_match(m, v->type, vector->element);
  return agree ? NULL : "the element must have the vector's element type";
}

OUT_OF_LINE static Fault check_shuffle(Module *m, const Value *v) {
  if (v->count != 3 || operand_type(v, 0)->kind != TYPE_VECTOR ||
      !types_match(m, operand_type(v, 0), operand_type(v, 1)))
    return "it needs two vectors of one type";
  const Value *mask = operand(v, 2);
  if (!op_in(mask->op, OPS_CONSTANT) || mask->type->kind != TYPE_VECTOR || !type_is_int(mask->type->element, 32))
    return "its mask must be a constant vector of i32";
  for (uint32_t i = 0; i < mask->count; i++) {
    const Value *lane = operand(mask, i);
    if (!is_undefined(lane) && (lane->op != OP_CONST_INT || lane->bits >= 2 * operand_type(v, 0)->length))
      return "its mask names a lane that the vectors lack";
  }
  bool fits = same_shape(v->type, mask->type) && types_match(m, v->type->element, operand_type(v, 0)->element);
  return fits ? NULL : "its result must be as long as its mask";
}

OUT_OF_LINE static Fault check_member_access(Module *m, const Value *v) {
  uint32_t first_index = v->op == OP_INSERT_VALUE ? 2 : 1;
  if (v->count <= first_index) return "it needs an index";
  Type *part = operand_type(v, 0);
  if (!is_sized(part)) return "its aggregate has no size";
  for (uint32_t i = first_index; i < v->count; i++) {
    const Value *index = operand(v, i);
    if (index->op != OP_LITERAL || !type_is_aggregate(part) || index->bits >= type_part_count(part))
      return "an index is outside the aggregate";
    part = type_part(part, index->bits);
  }
  bool agree = v->op == OP_EXTRACT_VALUE
                   ? types_match(m, v->type, part)
                   : types_match(m, v->type, operand_type(v, 0)) && types_match(m, operand_type(v, 1), part);
  return agree ? NULL : "the value must have the member's type";
}

Type *gep_target_type(const Value *gep) {
  Type *type = gep->source_type;
  for (uint32_t i = 2; i < gep->count; i++) {
    uint64_t member = 0;
    if (type->kind == TYPE_STRUCT ? !const_as_int(operand(gep, i), &member) || member >= type->member_count
                                  : type->kind != TYPE_ARRAY && type->kind != TYPE_VECTOR)
      return NULL;
    type = type_part(type, member);
  }
  return type;
}

uint64_t gep_step(Module *m, const Value *gep, uint32_t position, uint64_t index, Type **type) {
  Type *whole = *type;
  if (position > 1) *type = type_part(whole, index);
  if (position > 1 && whole->kind == TYPE_STRUCT) return type_part_offset(m, whole, index);
  return (uint64_t)sign_extend(index, scalar_bits(operand(gep, position)->type)) * type_size(m, *type);
}

bool gep_constant_offset(Module *m, const Value *gep, uint64_t *offset) {
  bool is_whole = true;
  Type *type = gep->source_type;
  *offset = 0;
  for (uint32_t i = 1; i < gep->count; i++) {
    uint64_t index;
    bool is_known = const_as_int(operand(gep, i), &index);
    *offset += gep_step(m, gep, i, is_known ? index : 0, &type);
    is_whole &= is_known;
  }
  return is_whole;
}

OUT_OF_LINE static Fault check_gep(Module *m, const Value *v) {
  if (v->count == 0 || scalar_kind(operand_type(v, 0)) != TYPE_POINTER) return "it needs a pointer";
  if (!v->source_type || !is_sized(v->source_type)) return "its source type has no size";
  bool has_vector = false;
  for (uint32_t i = 0; i < v->count; i++) {
    Type *type = operand_type(v, i);
    if (i > 0 && scalar_kind(type) != TYPE_INT) return "its indices must be integers";
    if (type->kind == TYPE_VECTOR && !same_shape(type, v->type)) return "its vectors must have one length";
    has_vector = has_vector || type->kind == TYPE_VECTOR;
  }
  if (!gep_target_type(v)) return "an index does not fit its source type";
  bool fits = has_vector == (v->type->kind == TYPE_VECTOR) &&
              types_match(m, type_scalar(v->type), type_scalar(operand_type(v, 0)));
  return fits ? NULL : "its result must be a pointer like its operand";
}

static Fault check_alloca(const Value *v) {
  if (v->count > 1 || (v->count && operand_type(v, 0)->kind != TYPE_INT)) return "its count must be an integer";
  return v->type->kind == TYPE_POINTER && v->source_type && is_sized(v->source_type) ? NULL : "its type has no size";
}

OUT_OF_LINE static Fault check_atomic(Module *m, const Value *v, Type *type) {
  Ordering ordering = v->atomic.ordering;
  TypeKind kind = scalar_kind(type);
  if (kind != TYPE_INT && kind != TYPE_FLOAT && kind != TYPE_POINTER) return "an atomic needs a number or a pointer";
  if (type_bits(m, type) < 8 || !is_power_of_two(type_bits(m, type)))
    return "an atomic's size must be a power of two, in bytes";
  if (ordering > ORDER_SEQ_CST || v->atomic.scope > SCOPE_ALL_DEVICES) return "its ordering is unknown";
  if (v->op == OP_LOAD) return ordering == ORDER_RELEASE || ordering == ORDER_ACQ_REL ? "a load cannot release" : NULL;
  if (v->op == OP_STORE)
    return ordering == ORDER_ACQUIRE || ordering == ORDER_ACQ_REL ? "a store cannot acquire" : NULL;
  if (ordering < ORDER_MONOTONIC) return "it must be at least monotonic";
  if (v->op == OP_CMPXCHG) {
    Type *result = v->type;
    if (v->atomic.failure_ordering > ORDER_SEQ_CST) return "its ordering is unknown";
    if (type->kind != TYPE_INT && type->kind != TYPE_POINTER) return "it needs integers or pointers";
    bool fits = types_match(m, operand_type(v, 2), type) && result->kind == TYPE_STRUCT && result->member_count == 2 &&
                types_match(m, result->members[0], type) && type_is_int(result->members[1], 1);
    return fits ? NULL : "its values must have one type";
  }
  RmwOp operation = v->atomic.operation;
  bool on_floats = (operation >= RMW_FADD && operation <= RMW_FMIN) || operation >= RMW_FMAXIMUM;
  bool fits = operation == RMW_XCHG || (on_floats ? kind == TYPE_FLOAT : type->kind == TYPE_INT);
  return operation < RMW_COUNT && fits && types_match(m, v->type, type) ? NULL : "its operation does not fit its type";
}

OUT_OF_LINE static Fault check_access(Module *m, const Value *v) {
  if (v->count != (v->op == OP_LOAD ? 1U : v->op == OP_CMPXCHG ? 3U : 2U)) return "it has the wrong number of operands";
  if (operand_type(v, 0)->kind != TYPE_POINTER) return "it needs a pointer";
  Type *type = v->op == OP_LOAD ? v->type : operand_type(v, 1);
  if (!is_sized(type)) return "its type has no size";
  return v->op == OP_ATOMIC_RMW || v->op == OP_CMPXCHG || v->atomic.ordering ? check_atomic(m, v, type) : NULL;
}

OUT_OF_LINE static Fault check_call(Module *m, const Value *v) {
  Type *type = v->source_type;
  if (v->count == 0 || !type || type->kind != TYPE_FUNCTION || call_callee(v)->type->kind != TYPE_POINTER)
    return "it needs a function";
  uint32_t count = call_argument_count(v);
  if (count < type->member_count || (count > type->member_count && !(type->flags & TYPE_VARIADIC)))
    return "it has the wrong number of arguments";
  for (uint32_t i = 0; i < count; i++)
    if (i < type->member_count ? !types_match(m, operand_type(v, i), type->members[i]) : !is_sized(operand_type(v, i)))
      return "an argument does not have its parameter's type";
  const Function *callee = called_function(v);
  if (callee && !types_match(m, callee->type, type))
    return str_format(m->arena, "it has the type %s, but the function has %s", type_text(m, type),
                      type_text(m, callee->type))
        .data;
  return types_match(m, v->type, type->element) ? NULL : "its result does not have the function's result type";
}

OUT_OF_LINE static Fault check_terminator(Module *m, const Value *v) {
  if (v->op == OP_UNREACHABLE) return NULL;
  if (v->op == OP_RET) {
    Type *wanted = v->block->function->type->element;
    bool fits = wanted->kind == TYPE_VOID ? v->count == 0 : v->count == 1 && types_match(m, operand_type(v, 0), wanted);
    return fits ? NULL : str_format(m->arena, "the function returns %s", type_text(m, wanted)).data;
  }
  if (v->op == OP_COND_BR && !type_is_int(operand_type(v, 0), 1)) return "its condition must be i1";
  if (v->op != OP_SWITCH) return NULL;
  if (operand_type(v, 0)->kind != TYPE_INT) return "it needs an integer";
  for (uint32_t i = 2; i < v->count; i += 2)
    if (operand(v, i)->op != OP_CONST_INT || !types_match(m, operand_type(v, i), operand_type(v, 0)))
      return "its cases must be constants of its value's type";
  return NULL;
}

Fault typing_fault(Module *m, const Value *v) {
  switch (v->op) {
  case OP_FNEG: return check_arithmetic(m, v, 1, TYPE_FLOAT);
  case OP_FREEZE: return check_freeze(m, v);
  case OP_ICMP:
  case OP_FCMP: return check_compare(m, v);
  case OP_SELECT: return check_select(m, v);
  case OP_PHI: return check_phi(m, v);
  case OP_EXTRACT_ELEMENT:
  case OP_INSERT_ELEMENT: return check_lane_access(m, v);
  case OP_SHUFFLE: return check_shuffle(m, v);
  case OP_EXTRACT_VALUE:
  case OP_INSERT_VALUE: return check_member_access(m, v);
  case OP_GEP: return check_gep(m, v);
  case OP_ALLOCA: return check_alloca(v);
  case OP_LOAD:
  case OP_STORE:
  case OP_ATOMIC_RMW:
  case OP_CMPXCHG: return check_access(m, v);
  case OP_FENCE:
    return v->atomic.ordering >= ORDER_ACQUIRE && v->atomic.ordering <= ORDER_SEQ_CST ? NULL
                                                                                      : "it must acquire or release";
  case OP_CALL: return check_call(m, v);
  case OP_BR:
  case OP_DEBUG_RECORD:
  case OP_SPIRV:
  case OP_EXT_INST: return NULL;
  default:
    if (is_terminator(v)) return check_terminator(m, v);
    if (op_in(v->op, OPS_CAST)) return check_cast(m, v);
    return check_arithmetic(m, v, 2, op_in(v->op, OPS_FLOAT_BINARY) ? TYPE_FLOAT : TYPE_INT);
  }
}

void check_typing(Module *m, const Value *v, const Value *blame) {
  Fault fault = typing_fault(m, v);
  if (fault) fail_on(m, blame, "ill-formed %s%s: %s", op_spelling(v->op), is_constant(v) ? " constant" : "", fault);
}
