// The two families of intrinsics that wrap another operation: llvm.experimental.constrained.* and llvm.vp.*. Their
// rows leave the types open, so they are checked here.
//
//   call @llvm.vp.add(%x, %y, %mask, %length)  ->  add %x, %y
#include "ir/typing.h"
#include "legalize/expand.h"
#include "spirv/target.h"

static void require(Builder *b, const Value *call, bool condition) {
  if (!condition)
    fail_on(b->m, call, "%.*s is not supported with these arguments", STR_ARG(function_name(called_function(call))));
}

// What follows the family's name.
static Str member_name(const Value *call) {
  Str name = function_name(called_function(call));
  str_eat(&name, "llvm.");
  str_eat(&name, "experimental.");
  str_split(&name, '.');
  return name;
}

static Str metadata_text(const Value *v) { return v->op == OP_METADATA ? md_string(v->metadata) : STR(""); }
static TypeKind scalar_kind(Type *type) { return type_scalar(type)->kind; }

static Value *build_named_comparison(Builder *b, Value *call, bool is_float) {
  static const char names[][4] = {
      [FCMP_OEQ] = "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "uno", "ueq", "ugt", "uge", "ult", "ule", "une",
      [ICMP_EQ] = "eq",   "ne",  "ugt", "uge", "ult", "ule", "sgt", "sge", "slt", "sle"};
  Value *x = operand(call, 0), *y = operand(call, 1);
  Predicate predicate = is_float ? FCMP_OEQ : ICMP_EQ, last = is_float ? FCMP_UNE : ICMP_SLE;
  while (predicate <= last && !str_is(metadata_text(operand(call, 2)), names[predicate])) predicate++;
  require(b, call,
          predicate <= last && x->type == y->type && scalar_kind(x->type) == (is_float ? TYPE_FLOAT : TYPE_INT));
  return build_compare(b, predicate, x, y);
}

// The instructions that llvm.vp.* and llvm.experimental.constrained.* may name.
static bool is_named_by_intrinsics(Op op) {
  return op_in(op, OPS_BINARY | OPS_INT_RESIZE | OPS_FLOAT_CAST) || op == OP_FNEG || op == OP_PTRTOINT ||
         op == OP_INTTOPTR;
}

static Value *build_instruction(Builder *b, Value *call, Op op, Value **inputs, uint32_t count) {
  require(b, call, count == (op_in(op, OPS_BINARY) ? 2 : 1));
  Value *inst = build(b, op, call->type, inputs, count);
  check_typing(b->m, inst, call);
  return inst;
}

static Intrinsic member_intrinsic(Builder *b, const char *prefix, Str name) {
  return intrinsic_named(str_format(b->m->scratch, "llvm.%s%.*s", prefix, STR_ARG(name)));
}

static Value *build_checked_intrinsic(Builder *b, Value *call, Intrinsic intrinsic, Value **inputs, uint32_t count) {
  Value *result = build_intrinsic(b, intrinsic, call->type, inputs, count);
  intrinsic_check_call(b->m, result);
  return result;
}

// The lanewise instruction or intrinsic that the call names.
static Value *build_member(Builder *b, Value *call, Value **inputs, uint32_t count) {
  Str name = member_name(call), rest = name, word = str_split(&rest, '.');
  require(b, call, count > 0);
  Value *result = NULL;
  if (str_is(word, "fcmp") || str_is(word, "fcmps") || str_is(word, "icmp"))
    result = build_named_comparison(b, call, word.data[0] == 'f');
  bool names_rounding = str_is(word, "trunc") && scalar_kind(call->type) == TYPE_FLOAT;
  for (Op op = 0; !result && !names_rounding && op < OP_COUNT; op++)
    if (is_named_by_intrinsics(op) && str_is(word, op_spelling(op)))
      result = build_instruction(b, call, op, inputs, count);
  if (!result) {
    Intrinsic intrinsic = str_is(word, "roundtozero") ? INTRINSIC_TRUNC : member_intrinsic(b, "", name);
    require(b, call, intrinsic_is_lanewise(intrinsic));
    result = build_checked_intrinsic(b, call, intrinsic, inputs, count);
  }
  require(b, call, result->type == call->type);
  return result;
}

static bool takes_rounding_mode(Module *m, Value *v) {
  if (!m->target->has_kernel_operations || !is_instruction(v) || emulated_int_in(m, v)) return false;
  if (op_in(v->op, OPS_CAST))
    return is_machine_int(operand(v, 0)->type) &&
           (is_legal_scalar(m, type_scalar(v->type)) || is_emulated_float(m, v->type));
  return (v->op == OP_FDIV || intrinsic_of(v) == INTRINSIC_SQRT) && !is_bfloat(v->type) &&
         may_use(m->target, CAPABILITY(RoundedDivideSqrtINTEL));
}

// The rounding argument only states what the mode is assumed to be, and a device's is always to nearest. OpenCL can
// give some operations the stated mode all the same. Exceptions are never observable.
Value *expand_constrained(Builder *b, Value *call) {
  static const char modes[][17] = {[SpvFPRoundingModeRTE] = "round.tonearest",
                                   [SpvFPRoundingModeRTZ] = "round.towardzero",
                                   [SpvFPRoundingModeRTP] = "round.upward",
                                   [SpvFPRoundingModeRTN] = "round.downward"};
  uint32_t count = 0;
  while (operand(call, count)->type->kind != TYPE_METADATA) count++;
  Value *result = build_member(b, call, operands(call), count);
  if (!takes_rounding_mode(b->m, result)) return result;
  for (uint32_t mode = 0; mode < COUNT_OF(modes); mode++)
    if (str_is(metadata_text(operand(call, count)), modes[mode]))
      decorate_word(b->m, result, SpvDecorationFPRoundingMode, mode);
  return result;
}

static Value *reduction_identity(Builder *b, Intrinsic reduction, Type *type, Value *start) {
  switch (reduction) {
  case INTRINSIC_REDUCE_ADD:
  case INTRINSIC_REDUCE_XOR: return const_zero(b->m, type);
  case INTRINSIC_REDUCE_MUL: return const_int(b->m, type, 1);
  case INTRINSIC_REDUCE_FADD: return const_float(b->m, type, -0.0);
  case INTRINSIC_REDUCE_FMUL: return const_float(b->m, type, 1);
  default: return build_splat(b, type, start); // the others do not mind a repeat
  }
}

// The start value becomes one more lane.
static Value *reduce_active_lanes(Builder *b, Value *call, Intrinsic reduction, Value *mask) {
  Value *start = operand(call, 0), *vector = operand(call, 1);
  uint32_t count = type_lanes(mask->type);
  require(b, call,
          reduction >= INTRINSIC_REDUCE_ADD && reduction <= INTRINSIC_REDUCE_FMINIMUM && start->type == call->type &&
              scalar_kind(start->type) == (reduction >= INTRINSIC_REDUCE_FADD ? TYPE_FLOAT : TYPE_INT) &&
              vector->type == type_vector(b->m, start->type, count));
  vector = build_select(b, mask, vector, reduction_identity(b, reduction, vector->type, start));
  if (reduction == INTRINSIC_REDUCE_FADD || reduction == INTRINSIC_REDUCE_FMUL)
    return build_intrinsic(b, reduction, call->type, VALUES(start, vector));
  int32_t *lanes = ARENA_ARRAY(b->m->scratch, int32_t, count + 1);
  for (uint32_t i = 0; i < count; i++) lanes[i] = (int32_t)i;
  Value *longer = build_insert(b, build_shuffle(b, vector, NULL, lanes, count + 1), start, count);
  return build_intrinsic(b, reduction, call->type, VALUES(longer));
}

static Value *access_active_lanes(Builder *b, Value *call, Intrinsic masked, Value *mask) {
  bool is_store = call->type->kind == TYPE_VOID;
  Value *inputs[] = {operand(call, 0), is_store ? operand(call, 1) : mask,
                     is_store ? mask : const_poison(b->m, call->type)};
  Value *access = build_checked_intrinsic(b, call, masked, inputs, 3);
  if (has_extra(call)) *value_extra(b->m, access) = *extra_of(call);
  return is_store ? call : access;
}

// An inactive lane gives poison, so only a division and a memory access need to skip it.
Value *expand_predicated(Builder *b, Value *call) {
  Module *m = b->m;
  uint32_t count = call_argument_count(call);
  Str name = member_name(call), rest = name, word = str_split(&rest, '.');
  bool selects = str_is(word, "select") || str_is(word, "merge");
  Value *length = operand(call, count - 1), *mask = operand(call, selects ? 0 : count - 2);
  require(b, call,
          count > 2 && length->type == m->i32 && mask->type->kind == TYPE_VECTOR && mask->type->element == m->i1);
  Value *within = build_intrinsic(b, INTRINSIC_ACTIVE_LANE_MASK, mask->type, VALUES(const_i32(m, 0), length));
  mask = bit_and(b, mask, within);
  if (selects) {
    require(b, call, count == 4 && operand(call, 1)->type == call->type && operand(call, 2)->type == call->type);
    require(b, call, int_like(m, call->type, 1) == mask->type);
    return build_select(b, mask, operand(call, 1), operand(call, 2));
  }
  if (str_is(word, "reduce")) return reduce_active_lanes(b, call, member_intrinsic(b, "vector.", name), mask);
  Intrinsic masked = member_intrinsic(b, "masked.", word);
  if (masked >= INTRINSIC_MASKED_UDIV && masked <= INTRINSIC_MASKED_SREM) {
    require(b, call, count == 4);
    return build_checked_intrinsic(b, call, masked, VALUES(operand(call, 0), operand(call, 1), mask));
  }
  if (masked != INTRINSIC_UNKNOWN) return access_active_lanes(b, call, masked, mask);
  return build_member(b, call, operands(call), count - 2);
}
