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

uint32_t *grow_words(Emitter *e, WordVec *words, const uint32_t *next, size_t count) {
  size_t size = (size_t)(next - words->items) - words->count;
  VEC_RESERVE(e->arena, words, size + count);
  return words->items + words->count + size;
}

void end_long_instruction(Emitter *e, WordVec *words, uint32_t whole_size) {
  Writer w = {e, words};
  uint32_t *start = w.words->items + w.words->count, opcode = *start;
  if (continuation_of(opcode) == SpvOpNop)
    fail_on(e->m, e->cause, "an %s would have more than %d words, which is SPIR-V's limit", spirv_op_name(opcode),
            LIMIT_INSTRUCTION_WORDS);
  uint32_t left = whole_size - LIMIT_INSTRUCTION_WORDS;
  resume_at(&w, start + LIMIT_INSTRUCTION_WORDS);
  const uint32_t *rest = arena_copy(e->m->scratch, w.next, left * sizeof *rest);
  *start |= (uint32_t)LIMIT_INSTRUCTION_WORDS << SpvWordCountShift;
  while (left) {
    uint32_t size = (uint32_t)min_u64(left, LIMIT_INSTRUCTION_WORDS - 1);
    put_word(&w, (size + 1) << SpvWordCountShift | continuation_of(opcode));
    for (left -= size; size; size--) put_word(&w, *rest++);
  }
  w.words->count = (uint32_t)(w.next - w.words->items);
}

void note_origin(Emitter *e, SectionName section) {
  VEC_PUSH(e->arena, &e->origins[section], (Origin){e->sections[section].count, e->cause});
}

// False if the text holds a NUL.
static inline bool try_string(Writer *w, Str text) {
  if ((size_t)(w->end - w->next) <= text.size / 4) resume_at(w, grow_words(w->e, w->words, w->next, text.size / 4 + 1));
  const unsigned char *next = (const unsigned char *)text.data;
  uint32_t zero_bytes = 0, last = 0;
  for (size_t left = text.size / 4; left; left--, next += 4) {
    uint32_t word = next[0] | (uint32_t)next[1] << 8 | (uint32_t)next[2] << 16 | (uint32_t)next[3] << 24;
    zero_bytes |= (word - 0x01010101) & ~word & 0x80808080;
    *w->next++ = word;
  }
  for (size_t i = 0; i < text.size % 4; i++) {
    zero_bytes |= next[i] == 0;
    last |= (uint32_t)next[i] << 8 * i;
  }
  *w->next++ = last;
  return !zero_bytes;
}

void put_string(Writer *w, Str text) {
  if (!try_string(w, text)) fail_on(w->e->m, w->e->cause, "SPIR-V cannot hold a string with a NUL in it");
}

void emit_with_string(Emitter *e, SectionName section, SpvOp opcode, uint32_t id, Str text) {
  Writer w = begin_instruction(e, section, opcode);
  if (id) put_word(&w, id);
  put_string(&w, text);
  end_instruction(&w);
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

// Uses of such a constant are noted, because an entry point must list the variables that it reaches.
static bool can_lead_to_a_variable(const Value *v) {
  return is_symbol(v) || (v->flags & FLAG_COMPUTED) || v->op == OP_SPIRV;
}

// Also remembers the word, so that known_operand_word finds it from now on.
static void put_lasting_word(Writer *w, const Value *constant, uint32_t word) {
  if (constant->id < w->e->known_constant_count) w->e->operand_words[OPERAND_CONSTANT][constant->id] = word;
  put_word(w, word);
}

void put_operand(Writer *w, const Value *v) {
  Emitter *e = w->e;
  if (!is_constant(v)) {
    put_word(w, local_id(e, v));
  } else if (v->op == OP_LITERAL) {
    put_lasting_word(w, v, (uint32_t)v->bits);
  } else if (v->op == OP_STRING) {
    put_string(w, *v->string);
  } else if (v->op == OP_TYPE) {
    put_word(w, type_id(e, v->source_type));
  } else if (!can_lead_to_a_variable(v)) {
    put_lasting_word(w, v, constant_id(e, v));
  } else {
    put_word(w, constant_id(e, v));
    if (w->words != &e->sections[SECTION_DEFINITIONS]) return;
    ConstantState *state = constant_state(e, v);
    if (state->visitor != e->visitor) VEC_PUSH(e->arena, &e->uses, (Value *)v);
    state->visitor = e->visitor;
  }
}

void emit_name(Emitter *e, uint32_t id, Str name) {
  // A name is only an aid, so one that SPIR-V cannot hold is left out.
  if (name.size == 0 || name.size / 4 + 3 > LIMIT_INSTRUCTION_WORDS) return;
  Writer w = begin_instruction(e, SECTION_NAMES, SpvOpName);
  put_word(&w, id);
  if (try_string(&w, name)) end_instruction(&w);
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

void emit_decorations(Emitter *e, SectionName section, uint32_t id, const Decoration *list, bool is_load) {
  ArenaMark mark = arena_mark(e->m->scratch);
  uint32_t count = 0;
  const Decoration **all = decorations_in_order(e->m, list, &count);
  for (uint32_t at = 0; at < count; at++) {
    const Decoration *d = all[at];
    // On a load, these two have become memory operands.
    if (is_load && (d->kind == SpvDecorationAliasScopeINTEL || d->kind == SpvDecorationNoAliasINTEL)) continue;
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
  arena_release(e->m->scratch, mark);
}

void emit_annotations(Emitter *e, uint32_t id, const Value *v) {
  // Without Int8, Int16 or Float16, a shader may only load, store and convert a narrow value. spirv-val counts OpName
  // as another use, so such values get none.
  uint32_t bits = type_scalar(v->type)->bits;
  bool may_have_name = e->m->target->entry_kind == ENTRY_KIND_KERNEL || (bits != 8 && bits != 16);
  if (may_have_name && (e->m->options->emits_all_names || !has_minor_name(v))) emit_name(e, id, value_name(v));
  if (value_decorations(v)) emit_decorations(e, SECTION_DECORATIONS, id, value_decorations(v), v->op == OP_LOAD);
  bool is_variable = v->op == OP_ALLOCA || v->op == OP_GLOBAL;
  if (is_variable && has_alignment_word(v) && !find_decoration(v, SpvDecorationAlignment))
    emit_words(e, SECTION_DECORATIONS, SpvOpDecorate, WORDS(id, SpvDecorationAlignment, (uint32_t)value_alignment(v)));
}
