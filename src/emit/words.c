// Operands, names and decorations as words.
#include "base/bits.h"
#include "emit/emitter.h"

static SpvOp continuation_of(uint32_t opcode) {
  switch (opcode) {
  case SpvOpTypeStruct: return SpvOpTypeStructContinuedINTEL;
  case SpvOpConstantComposite: return SpvOpConstantCompositeContinuedINTEL;
  case SpvOpSpecConstantComposite: return SpvOpSpecConstantCompositeContinuedINTEL;
  default: return SpvOpNop;
  }
}

void end_long_instruction(Writer *w) {
  Emitter *e = w->e;
  uint32_t opcode = w->words->items[w->start];
  if (continuation_of(opcode) == SpvOpNop)
    fail_on(e->m, e->cause, "an %s would have more than %d words, which is SPIR-V's limit", spirv_op_name(opcode),
            LIMIT_INSTRUCTION_WORDS);
  uint32_t end = w->start + LIMIT_INSTRUCTION_WORDS, left = w->words->count - end;
  const uint32_t *rest = arena_copy(e->m->scratch, &w->words->items[end], left * sizeof *rest);
  w->words->items[w->start] |= (uint32_t)LIMIT_INSTRUCTION_WORDS << SpvWordCountShift;
  w->words->count = end;
  while (left) {
    uint32_t size = (uint32_t)min_u64(left, LIMIT_INSTRUCTION_WORDS - 1);
    put_word(w, (size + 1) << SpvWordCountShift | continuation_of(opcode));
    for (left -= size; size; size--) put_word(w, *rest++);
  }
}

void note_origin(Emitter *e, SectionName section) {
  VEC_PUSH(e->arena, &e->origins[section], (Origin){e->sections[section].count, e->cause});
}

void put_string(Writer *w, Str text) {
  if (text.size && memchr(text.data, 0, text.size))
    fail_on(w->e->m, w->e->cause, "SPIR-V cannot hold a string with a NUL in it");
  for (size_t start = 0; start <= text.size; start += 4) {
    uint32_t word = 0;
    for (size_t i = start; i < text.size && i < start + 4; i++)
      word |= (uint32_t)(unsigned char)text.data[i] << 8 * (i - start);
    put_word(w, word);
  }
}

void put_number(Writer *w, const Value *constant) {
  const Type *type = constant->type;
  const uint64_t *words = const_word_array(constant);
  if (type->bits < 32 && (type->flags & TYPE_SIGNED)) {
    put_word(w, (uint32_t)sign_extend(words[0], type->bits));
    return;
  }
  for (uint32_t i = 0; 32 * i < type->bits; i++) put_word(w, (uint32_t)(words[i / 2] >> 32 * (i % 2)));
}

static bool can_lead_to_a_variable(const Value *v) {
  return is_symbol(v) || (v->flags & FLAG_COMPUTED) || v->op == OP_SPIRV;
}

void put_special_operand(Writer *w, const Value *v) {
  Emitter *e = w->e;
  switch (v->op) {
  case OP_LITERAL: put_word(w, (uint32_t)v->bits); return;
  case OP_STRING: put_string(w, *v->string); return;
  case OP_TYPE: put_word(w, type_id(e, v->source_type)); return;
  default: break;
  }
  put_word(w, constant_id(e, v));
  if (w->words != &e->sections[SECTION_DEFINITIONS] || !can_lead_to_a_variable(v)) return;
  ConstantState *state = constant_state(e, v);
  if (state->visitor != e->visitor) VEC_PUSH(e->arena, &e->uses, v);
  state->visitor = e->visitor;
}

void emit_words(Emitter *e, SectionName section, uint32_t opcode, const uint32_t *words, uint32_t count) {
  Writer w = begin_instruction(e, section, opcode);
  for (uint32_t i = 0; i < count; i++) put_word(&w, words[i]);
  end_instruction(&w);
}

void emit_name(Emitter *e, uint32_t id, Str name) {
  // A name is only an aid, so one that SPIR-V cannot hold is left out.
  if (name.size == 0 || name.size / 4 + 3 > LIMIT_INSTRUCTION_WORDS || memchr(name.data, 0, name.size)) return;
  Writer w = begin_instruction(e, SECTION_NAMES, SpvOpName);
  put_word(&w, id);
  put_string(&w, name);
  end_instruction(&w);
}

// Emits the operands that are ids, and says whether there are any.
static bool prepare_operands(Emitter *e, const Decoration *d) {
  bool has_ids = false;
  for (uint32_t i = 0; i < d->count; i++) {
    const Value *v = value_current(d->operands[i]);
    if (v->op == OP_LITERAL || v->op == OP_STRING) continue;
    has_ids = true;
    if (v->op == OP_TYPE)
      type_id(e, v->source_type);
    else if (is_constant(v))
      constant_id(e, v);
  }
  return has_ids;
}

static void emit_list(Emitter *e, SectionName section, uint32_t id, const Decoration *list, bool is_load) {
  VEC(const Decoration *) newest_first = {0};
  for (; list; list = list->next) {
    bool is_memory_operand =
        is_load && (list->kind == SpvDecorationAliasScopeINTEL || list->kind == SpvDecorationNoAliasINTEL);
    if (!is_memory_operand) VEC_PUSH(e->arena, &newest_first, list);
  }
  while (newest_first.count) {
    const Decoration *d = VEC_POP(&newest_first);
    bool has_ids = prepare_operands(e, d), is_member = section != SECTION_MODES && d->member != NO_MEMBER;
    SpvOp opcode = section == SECTION_MODES ? (has_ids ? SpvOpExecutionModeId : SpvOpExecutionMode)
                   : is_member              ? SpvOpMemberDecorate
                   : has_ids                ? SpvOpDecorateId
                                            : SpvOpDecorate;
    Writer w = begin_instruction(e, section, opcode);
    put_word(&w, id);
    if (is_member) put_word(&w, (uint32_t)d->member);
    put_word(&w, d->kind);
    for (uint32_t i = 0; i < d->count; i++) put_operand(&w, value_current(d->operands[i]));
    end_instruction(&w);
  }
}

void emit_decorations(Emitter *e, uint32_t id, const Decoration *list) {
  emit_list(e, SECTION_DECORATIONS, id, list, false);
}
void emit_execution_modes(Emitter *e, uint32_t id, const Decoration *list) {
  emit_list(e, SECTION_MODES, id, list, false);
}

void emit_annotations(Emitter *e, uint32_t id, const Value *v) {
  // A shader may only store and convert a narrow value unless it has the arithmetic, and spirv-val counts a name as
  // more.
  uint32_t bits = type_scalar(v->type)->bits;
  if (e->is_kernel || (bits != 8 && bits != 16)) emit_name(e, id, value_name(v));
  emit_list(e, SECTION_DECORATIONS, id, value_decorations(v), v->op == OP_LOAD);
  bool is_variable = v->op == OP_ALLOCA || v->op == OP_GLOBAL;
  if (is_variable && e->is_kernel && v->align_code && v->align_code <= 32 &&
      !decoration_find(value_decorations(v), SpvDecorationAlignment, NO_MEMBER))
    emit_words(e, SECTION_DECORATIONS, SpvOpDecorate, WORDS(id, SpvDecorationAlignment, (uint32_t)value_alignment(v)));
}
