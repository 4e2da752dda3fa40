// Instructions, and the constant expressions that share their form.
#include "emit/emitter.h"
#include "ir/fast_math.h"
#include "ir/storage.h"

static const uint16_t plain_opcodes[OP_ARGUMENT] = {
    [OP_BR] = SpvOpBranch,
    [OP_COND_BR] = SpvOpBranchConditional,
    [OP_SWITCH] = SpvOpSwitch,
    [OP_FNEG] = SpvOpFNegate,
    [OP_TRUNC] = SpvOpUConvert,
    [OP_FPTRUNC] = SpvOpFConvert,
    [OP_BITCAST] = SpvOpBitcast,
    [OP_SELECT] = SpvOpSelect,
    [OP_PHI] = SpvOpPhi,
    [OP_SHUFFLE] = SpvOpVectorShuffle,
    [OP_EXTRACT_VALUE] = SpvOpCompositeExtract,
    [OP_INSERT_VALUE] = SpvOpCompositeInsert,
    [OP_EXT_INST] = SpvOpExtInst,
#define OPERATION(op, opcode) [op] = (opcode),
#include "ir/spirv_opcode.def"
};

static const uint16_t comparison_opcodes[ICMP_SLE + 1] = {
    [FCMP_ORD] = SpvOpOrdered,
    [FCMP_UNO] = SpvOpUnordered,
#define COMPARISON(op, predicate, opcode) [predicate] = (opcode),
#include "ir/spirv_opcode.def"
};

// The functions that choose an opcode give SpvOpNop where SPIR-V has none.
static SpvOp comparison_opcode(const Value *v) {
  const Type *type = type_scalar(operand(v, 0)->type);
  if (type->kind == TYPE_TARGET) return SpvOpNop;
  if (type->kind != TYPE_POINTER && type->bits != 1) return (SpvOp)comparison_opcodes[v->predicate];
  if (v->predicate == ICMP_EQ) return type->bits == 1 ? SpvOpLogicalEqual : SpvOpPtrEqual;
  return v->predicate != ICMP_NE ? SpvOpNop : type->bits == 1 ? SpvOpLogicalNotEqual : SpvOpPtrNotEqual;
}

static SpvOp reinterpretation_opcode(Emitter *e, const Value *v) {
  Type *from = operand(v, 0)->type, *to = v->type;
  if (type_id(e, from) == type_id(e, to) && !is_constant(v)) return SpvOpCopyObject;
  if ((from->traits | to->traits) & (TRAIT_HANDLE | TRAIT_BOOL)) return SpvOpNop;
  if (v->op != OP_ADDRSPACECAST) return (SpvOp)plain_opcodes[v->op];
  return address_space_cast_opcode(e->m->target, type_scalar(from)->address_space, type_scalar(to)->address_space);
}

static SpvOp call_opcode(Emitter *e, const Value *v) {
  const Function *callee = called_function(v);
  if (callee && callee->intrinsic)
    fail_on(e->m, v, "the intrinsic %.*s is not supported on this target", STR_ARG(function_name(callee)));
  if (call_argument_count(v) != v->source_type->member_count)
    fail_on(e->m, v, "SPIR-V cannot pass a variable number of arguments");
  return callee ? SpvOpFunctionCall : SpvOpFunctionPointerCallINTEL;
}

static SpvOp chain_opcode(const Emitter *e, const Value *v) {
  if (e->m->target->has_logical_pointers) return SpvOpNop;
  if (is_untyped_pointer(e, v->type))
    return v->flags & FLAG_INBOUNDS ? SpvOpUntypedInBoundsPtrAccessChainKHR : SpvOpUntypedPtrAccessChainKHR;
  return v->flags & FLAG_INBOUNDS ? SpvOpInBoundsPtrAccessChain : SpvOpPtrAccessChain;
}

static SpvOp variable_opcode(const Emitter *e, const Value *v) {
  if (v->count || v->type->address_space != SPACE_FUNCTION) return SpvOpNop;
  return is_untyped_pointer(e, v->type) ? SpvOpUntypedVariableKHR : SpvOpVariable;
}

static SpvOp store_opcode(Emitter *e, const Value *v) {
  require_writable(e->m, v, operand(v, 0));
  return v->atomic.ordering ? SpvOpNop : SpvOpStore;
}

static ALWAYS_INLINE uint32_t choose_opcode(Emitter *e, const Value *v) {
  bool on_bools = (v->type->traits & TRAIT_BOOL) != 0;
  switch (v->op) {
  case OP_RET: return v->count ? SpvOpReturnValue : SpvOpReturn;
  case OP_UNREACHABLE: return v->count ? (uint32_t)operand(v, 0)->bits : SpvOpUnreachable;
  case OP_AND: return on_bools ? SpvOpLogicalAnd : SpvOpBitwiseAnd;
  case OP_OR: return on_bools ? SpvOpLogicalOr : SpvOpBitwiseOr;
  case OP_XOR: return on_bools ? SpvOpLogicalNotEqual : SpvOpBitwiseXor;
  case OP_ICMP:
  case OP_FCMP: return comparison_opcode(v);
  case OP_PTRTOINT:
  case OP_INTTOPTR:
  case OP_BITCAST:
  case OP_ADDRSPACECAST: return reinterpretation_opcode(e, v);
  case OP_EXTRACT_ELEMENT: return has_fixed_lane(v) ? SpvOpCompositeExtract : SpvOpVectorExtractDynamic;
  case OP_INSERT_ELEMENT: return has_fixed_lane(v) ? SpvOpCompositeInsert : SpvOpVectorInsertDynamic;
  case OP_GEP: return chain_opcode(e, v);
  case OP_ALLOCA: return variable_opcode(e, v);
  case OP_LOAD: return v->atomic.ordering ? SpvOpNop : SpvOpLoad;
  case OP_STORE: return store_opcode(e, v);
  case OP_CALL: return call_opcode(e, v);
  case OP_SPIRV: return v->spirv.opcode;
  default:
    return on_bools && op_in(v->op, OPS_BINARY | OPS_INT_RESIZE | OPS_FLOAT_CAST) ? SpvOpNop : plain_opcodes[v->op];
  }
}

// Whether the instruction has a result type and a result id: a mask of ENTRY_HAS_TYPE and ENTRY_HAS_RESULT.
static inline uint32_t result_form(const Value *v) {
  enum { BOTH = ENTRY_HAS_TYPE | ENTRY_HAS_RESULT };
  if (v->op != OP_SPIRV) return is_terminator(v) || v->op == OP_STORE ? 0 : BOTH;
  const GrammarEntry *entry = spirv_op_entry(v->spirv.opcode);
  return entry ? entry->flags & BOTH : v->type->kind != TYPE_VOID ? BOTH : 0;
}

static uint32_t import_id(Emitter *e, uint32_t set) {
  if (e->import_ids[set]) return e->import_ids[set];
  e->import_ids[set] = new_id(e);
  emit_with_string(e, SECTION_IMPORTS, SpvOpExtInstImport, e->import_ids[set], str_of(spirv_set_name((SpvSet)set)));
  return e->import_ids[set];
}

// Gives `put` a copy of the writer, whose address is then never taken, so that it can stay in registers.
static ALWAYS_INLINE void put_rarely(Writer *w, void (*put)(Writer *, const Value *), const Value *v) {
  Writer copy = *w;
  put(&copy, v);
  w->next = copy.next;
  w->end = copy.end;
}

OUT_OF_LINE static void put_unusual_memory_operands(Writer *w, const Value *v) {
  uint32_t mask = v->flags & FLAG_VOLATILE ? SpvMemoryAccessVolatileMask : 0;
  if (has_alignment_word(v)) mask |= SpvMemoryAccessAlignedMask;
  if (value_attachments(v) && md_attached(v, "nontemporal")) mask |= SpvMemoryAccessNontemporalMask;
  const Decoration *scopes = find_decoration(v, SpvDecorationAliasScopeINTEL);
  const Decoration *others = find_decoration(v, SpvDecorationNoAliasINTEL);
  if (scopes) mask |= SpvMemoryAccessAliasScopeINTELMaskMask;
  if (others) mask |= SpvMemoryAccessNoAliasINTELMaskMask;
  if (mask) put_word(w, mask);
  if (mask & SpvMemoryAccessAlignedMask) put_word(w, (uint32_t)value_alignment(v));
  if (scopes) put_operand(w, scopes->operands[0]);
  if (others) put_operand(w, others->operands[0]);
}

static ALWAYS_INLINE void put_memory_operands(Writer *w, const Value *v) {
  if ((v->flags & FLAG_VOLATILE) || has_extra(v)) {
    put_rarely(w, put_unusual_memory_operands, v);
  } else if (has_alignment_word(v)) {
    put_word(w, SpvMemoryAccessAlignedMask);
    put_word(w, (uint32_t)value_alignment(v));
  }
}

static ALWAYS_INLINE void put_value(Writer *w, const Value *user, uint32_t index, bool is_in_body) {
  uint32_t word = is_in_body ? known_operand_word(w->e, operand(user, index)) : 0;
  if (word)
    put_word(w, word);
  else
    put_rarely(w, put_operand, emitted_operand(w->e, user, index));
}

static void put_values(Writer *w, const Value *v, uint32_t first, uint32_t end) {
  for (uint32_t i = first; i < end; i++) put_value(w, v, i, !is_constant(v));
}

OUT_OF_LINE static void put_cases(Writer *w, const Value *v) {
  if (successor_count(v) - 1 > LIMIT_SWITCH_CASES)
    fail_on(w->e->m, v, "a switch has more than %d cases, which is SPIR-V's limit", LIMIT_SWITCH_CASES);
  put_values(w, v, 0, 2);
  for (uint32_t i = 2; i < v->count; i += 2) {
    put_number(w, operand(v, i));
    put_operand(w, operand(v, i + 1));
  }
}

OUT_OF_LINE static void put_shuffle(Writer *w, const Value *v) {
  put_values(w, v, 0, 2);
  for (uint32_t i = 0; i < type_lanes(v->type); i++) put_word(w, (uint32_t)shuffle_lane(v, i));
}

OUT_OF_LINE static void put_insertion(Writer *w, const Value *v) {
  put_values(w, v, 1, 2);
  put_values(w, v, 0, 1);
  put_values(w, v, 2, v->count);
}

OUT_OF_LINE static void put_call(Writer *w, const Value *v) {
  put_operand(w, call_callee(v));
  put_values(w, v, 0, call_argument_count(v));
}

static ALWAYS_INLINE void put_operands(Writer *w, const Value *v, uint32_t opcode, bool is_in_body) {
  switch (v->op) {
  case OP_UNREACHABLE: return;
  case OP_SWITCH: put_rarely(w, put_cases, v); return;
  case OP_EXTRACT_ELEMENT:
  case OP_INSERT_ELEMENT:
    if (opcode != SpvOpCompositeExtract && opcode != SpvOpCompositeInsert) break;
    if (v->op == OP_INSERT_ELEMENT) put_value(w, v, 1, is_in_body);
    put_value(w, v, 0, is_in_body);
    put_word(w, (uint32_t)operand(v, v->count - 1)->bits);
    return;
  case OP_INSERT_VALUE: put_rarely(w, put_insertion, v); return;
  case OP_SHUFFLE: put_rarely(w, put_shuffle, v); return;
  case OP_ALLOCA:
    put_word(w, SpvStorageClassFunction);
    if (opcode == SpvOpUntypedVariableKHR) put_word(w, type_id(w->e, v->source_type));
    return;
  case OP_GEP:
    if (is_untyped_pointer(w->e, v->type)) put_word(w, type_id(w->e, v->source_type));
    break;
  case OP_CALL: put_rarely(w, put_call, v); return;
  case OP_SPIRV:
    if (opcode == SpvOpAbortKHR) put_word(w, type_id(w->e, operand(v, 0)->type));
    break;
  case OP_EXT_INST:
    put_word(w, import_id(w->e, v->spirv.set));
    put_word(w, v->spirv.opcode);
    break;
  default: break;
  }
  for (uint32_t i = 0, count = v->count; i < count; i++) put_value(w, v, i, is_in_body);
  if (v->op == OP_LOAD || v->op == OP_STORE) put_memory_operands(w, v);
}

_Noreturn static void fail_inexpressible(Emitter *e, const Value *v) {
  if (op_in(v->op, OPS_CAST))
    fail_on(e->m, e->cause, "SPIR-V cannot cast %s to %s", type_text(e->m, operand(v, 0)->type),
            type_text(e->m, v->type));
  fail_on(e->m, e->cause, "SPIR-V cannot express this %s%s", op_spelling(v->op),
          is_constant(v) ? " in a constant" : "");
}

static void emit_flags(Emitter *e, const Value *v, uint32_t id) {
  uint32_t flags = v->flags & e->m->stated_flags[v->op];
  uint32_t mask = has_flags(v, FLAGS_FAST_MATH) ? e->m->stated_fast_mask : fast_math_mask(flags);
  if (mask && !find_decoration(v, SpvDecorationFPFastMathMode))
    emit_words(e, SECTION_DECORATIONS, SpvOpDecorate, WORDS(id, SpvDecorationFPFastMathMode, mask));
  if (flags & FLAG_NSW && !find_decoration(v, SpvDecorationNoSignedWrap))
    emit_words(e, SECTION_DECORATIONS, SpvOpDecorate, WORDS(id, SpvDecorationNoSignedWrap));
  if (flags & FLAG_NUW && !find_decoration(v, SpvDecorationNoUnsignedWrap))
    emit_words(e, SECTION_DECORATIONS, SpvOpDecorate, WORDS(id, SpvDecorationNoUnsignedWrap));
}

// Always inlined, so that `section` and `is_in_body` are constants in the hot copy, which emits function bodies.
static ALWAYS_INLINE void emit_operation(Emitter *e, SectionName section, const Value *v, uint32_t form, uint32_t id,
                                         bool is_in_body) {
  uint32_t opcode = choose_opcode(e, v);
  if (opcode == SpvOpNop && v->op != OP_SPIRV) fail_inexpressible(e, v);
  bool is_expression = !is_in_body && is_constant_expression(v);
  uint32_t type = form & ENTRY_HAS_TYPE ? type_id(e, v->type) : 0;
  Writer w = begin_instruction(e, section, is_expression ? SpvOpSpecConstantOp : opcode);
  if (type) put_word(&w, type);
  if (form & ENTRY_HAS_RESULT) put_word(&w, id);
  if (is_expression) put_word(&w, opcode);
  put_operands(&w, v, opcode, is_in_body);
  end_instruction(&w);
  if (!is_expression && v->flags & e->m->stated_flags[v->op]) emit_flags(e, v, id);
}

OUT_OF_LINE void emit_single_operation(Emitter *e, SectionName section, const Value *v, uint32_t id) {
  emit_operation(e, section, v, result_form(v), id, false);
}

void emit_local_variable(Emitter *e, const Value *variable) {
  uint32_t id = local_id(e, variable);
  e->cause = variable;
  emit_single_operation(e, SECTION_DEFINITIONS, variable, id);
  emit_annotations(e, id, variable);
}

// A shortcut for most of a body: instructions that are just a type, an id and operands whose words are known. False if
// it wrote nothing.
static ALWAYS_INLINE bool try_plain_operation(Emitter *e, const Value *inst) {
  const uint64_t plain_ops = ops_in(OPS_BINARY | OPS_INT_RESIZE | OPS_FLOAT_CAST | OPS_COMPARISON) | OP_BIT(OP_FNEG) |
                             OP_BIT(OP_SELECT) | OP_BIT(OP_GEP) | OP_BIT(OP_EXT_INST);
  if (!(plain_ops & OP_BIT(inst->op)) || (e->with_origins | e->has_untyped_pointers)) return false;
  WordVec *words = &e->sections[SECTION_DEFINITIONS];
  uint32_t id = local_id(e, inst), opcode = choose_opcode(e, inst), type = known_type_id(e, inst->type);
  uint32_t count = inst->count, head = inst->op == OP_EXT_INST ? 5 : 3, size = head + count;
  if (opcode == SpvOpNop || !type || size > LIMIT_INSTRUCTION_WORDS || words->capacity - words->count < size)
    return false;
  uint32_t *start = words->items + words->count;
  if (inst->op == OP_EXT_INST) {
    if (!(start[3] = e->import_ids[inst->spirv.set])) return false;
    start[4] = inst->spirv.opcode;
  }
  for (uint32_t i = 0; i < count; i++)
    if (!(start[head + i] = known_operand_word(e, operand(inst, i)))) return false;
  start[0] = size << SpvWordCountShift | opcode;
  start[1] = type;
  start[2] = id;
  words->count += size;
  if (inst->flags & e->m->stated_flags[inst->op]) emit_flags(e, inst, id);
  if (has_extra(inst)) emit_annotations(e, id, inst);
  return true;
}

void emit_instructions(Emitter *e, const Block *block) {
  for (const Value *inst = block->first; inst; inst = inst_after(inst)) {
    e->cause = inst;
    if (try_plain_operation(e, inst)) continue;
    if (is_variable(inst)) {
      if (block->previous) fail_on(e->m, inst, "SPIR-V cannot allocate stack memory outside the entry block");
      continue;
    }
    uint32_t form = result_form(inst), id = form & ENTRY_HAS_RESULT ? local_id(e, inst) : 0;
    emit_operation(e, SECTION_DEFINITIONS, inst, form, id, true);
    if (has_extra(inst) && id) emit_annotations(e, id, inst);
    if (is_spirv(inst, SpvOpAbortKHR)) break; // it stands for the `unreachable` that follows it
  }
}
