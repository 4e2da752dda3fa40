// The reader's first pass, which notes where each id is defined, named and decorated; and lookups in what it found.
#include "base/bits.h"
#include "base/limits.h"
#include "reverse/reader.h"

void reader_fail(const SpirvReader *r, const char *format, ...) {
  Buffer message = {.arena = r->m->arena};
  buffer_format(&message, "%s", spirv_op_name(spirv_opcode(r->inst)));
  if (spirv_op_has_result(spirv_opcode(r->inst))) buffer_format(&message, " %%%u", spirv_result(r->inst));
  buffer_char(&message, ' ');
  va_list arguments;
  va_start(arguments, format);
  buffer_format_list(&message, format, arguments);
  va_end(arguments);
  fail_with(r->m->ctx,
            (Failure){.kind = FAILURE_INPUT, .message = buffer_finish(&message).data, .function = r->function});
}

// The header's bound is not relied on: files that were edited as text often have a stale one.
static void make_room_for(SpirvReader *r, uint32_t id) {
  if (id >= LIMIT_ID_BOUND) reader_fail(r, "uses an id of %d or more, which is SPIR-V's limit", LIMIT_ID_BOUND);
  uint32_t known = r->id_bound;
  r->ids = vec_grow(r->m->scratch, r->ids, &r->id_bound, (uint64_t)id + 1, sizeof *r->ids);
  memset(r->ids + known, 0, (r->id_bound - known) * sizeof *r->ids);
}

static inline Id *target_of(SpirvReader *r, uint32_t id) {
  if (id >= r->id_bound) make_room_for(r, id);
  return &r->ids[id];
}

static void add_note(SpirvReader *r, uint32_t target, Note note) {
  // A group gives each of its decorations to each of its targets, so a small module could ask for very many.
  if (r->notes.count >= r->word_count + LIMIT_EXPANDED_ELEMENTS) reader_fail(r, "makes too many decorations");
  Id *entry = target_of(r, target);
  note.next = entry->first_note;
  VEC_PUSH(r->m->scratch, &r->notes, note);
  entry->first_note = r->notes.count;
  entry->is_decorated |= note.kind == NOTE_DECORATION;
}

static void note_direct(SpirvReader *r, uint32_t at) {
  const uint32_t *inst = r->inst = r->words + at;
  SpvOp opcode = spirv_opcode(inst);
  bool of_member = opcode == SpvOpMemberDecorate || opcode == SpvOpMemberDecorateString;
  if (of_member && inst[2] > INT32_MAX) reader_fail(r, "names a member that does not exist");
  bool is_mode = opcode == SpvOpExecutionMode || opcode == SpvOpExecutionModeId;
  add_note(r, inst[1],
           (Note){.at = at + 2 + of_member,
                  .member = of_member ? (int32_t)inst[2] : NO_MEMBER,
                  .word_count = (uint16_t)(spirv_word_count(inst) - 2 - of_member),
                  .kind = opcode == SpvOpName ? NOTE_NAME
                          : is_mode           ? NOTE_MODE
                                              : NOTE_DECORATION});
}

static void note_group(SpirvReader *r, uint32_t at) {
  const uint32_t *inst = r->inst = r->words + at;
  uint32_t step = spirv_opcode(inst) == SpvOpGroupMemberDecorate ? 2 : 1;
  uint32_t first = target_of(r, inst[1])->first_note;
  for (uint32_t i = 2; i + step <= spirv_word_count(inst); i += step) {
    for (uint32_t next = first; next; next = r->notes.items[next - 1].next) {
      Note note = r->notes.items[next - 1];
      if (step == 2) note.member = (int32_t)(inst[i + 1] & INT32_MAX);
      add_note(r, inst[i], note);
    }
  }
}

static void note_import(SpirvReader *r, const uint32_t *inst) {
  Str name = reader_string(r, inst, 2);
  SpvSet set = SpvSetCount;
  if (!spirv_set_named(name, &set) && !str_starts_with(name, "NonSemantic."))
    reader_fail(r, "imports the instruction set \"%.*s\", which is not known", STR_ARG(name));
  map_put(r->m->scratch, &r->sets, inst[1], arena_copy(r->m->scratch, &set, sizeof set));
}

static void note_definition(SpirvReader *r, const uint32_t *inst, const GrammarEntry *grammar) {
  Id *entry = target_of(r, inst[grammar->flags & ENTRY_HAS_TYPE ? 2 : 1]);
  if (entry->definition) reader_fail(r, "defines its id a second time");
  entry->definition = (uint32_t)(inst - r->words);
  if (!(grammar->flags & ENTRY_HAS_TYPE)) entry->is_type = reader_defines_type(grammar->value);
}

static void require_function_end(SpirvReader *r) {
  if (r->function_ends.count == r->functions.count) return;
  r->inst = r->words + VEC_LAST(&r->functions);
  reader_fail(r, "has no OpFunctionEnd");
}

static void scan(SpirvReader *r) {
  Arena *scratch = r->m->scratch;
  WordVec direct = {0}, groups = {0}, names = {0};
  for (uint32_t at = SPIRV_HEADER_WORDS; at < r->word_count; at += spirv_word_count(r->words + at)) {
    const uint32_t *inst = r->inst = r->words + at;
    const GrammarEntry *grammar = spirv_op_entry(spirv_opcode(inst));
    if (grammar->flags & ENTRY_HAS_RESULT) note_definition(r, inst, grammar);
    switch (spirv_opcode(inst)) {
    case SpvOpName: VEC_PUSH(scratch, &names, at); break;
    case SpvOpString: r->has_strings = true; break;
    case SpvOpTypeVector:
    case SpvOpTypeVectorIdEXT:
      r->has_bool_vectors |= spirv_opcode(r->words + target_of(r, inst[2])->definition) == SpvOpTypeBool;
      break;
    case SpvOpTypeSampledImage: r->has_sampled_images = true; break;
    case SpvOpExtInstImport: note_import(r, inst); break;
    case SpvOpVariable:
    case SpvOpUntypedVariableKHR:
      if (!r->functions.count) VEC_PUSH(scratch, &r->symbols, inst[2]);
      break;
    case SpvOpFunctionEnd:
      if (r->function_ends.count < r->functions.count) VEC_PUSH(scratch, &r->function_ends, at);
      break;
    case SpvOpFunction:
      require_function_end(r);
      VEC_PUSH(scratch, &r->symbols, inst[2]);
      VEC_PUSH(scratch, &r->functions, at);
      break;
    case SpvOpEntryPoint: VEC_PUSH(scratch, &r->entry_points, at); break;
    case SpvOpDecorate:
    case SpvOpDecorateId:
    case SpvOpDecorateString:
    case SpvOpMemberDecorate:
    case SpvOpMemberDecorateString:
    case SpvOpExecutionMode:
    case SpvOpExecutionModeId: VEC_PUSH(scratch, &direct, at); break;
    case SpvOpGroupDecorate:
    case SpvOpGroupMemberDecorate: VEC_PUSH(scratch, &groups, at); break;
    default: break;
    }
  }
  require_function_end(r);
  VEC_RESERVE(scratch, &r->notes, (uint64_t)direct.count + names.count);
  // Backwards, so that each id's list is in the module's order.
  while (direct.count) note_direct(r, VEC_POP(&direct));
  for (uint32_t i = 0; i < groups.count; i++) note_group(r, groups.items[i]);
  for (uint32_t i = 0; i < names.count; i++) note_direct(r, names.items[i]);
}

static void clear_built(SpirvReader *r, uint32_t from, uint32_t to) {
  r->built.count = from / 2;
  VEC_RESERVE(r->m->scratch, &r->built, to / 2 + 1 - from / 2);
  memset(r->built.items + from / 2, 0, (to / 2 + 1 - from / 2) * sizeof(Built));
}

void reader_set_body(SpirvReader *r, uint32_t start, uint32_t end) {
  r->body_start = start;
  r->body_size = end - start;
  clear_built(r, r->preamble_size, r->preamble_size + r->body_size);
}

Built *reader_built_elsewhere(SpirvReader *r, uint32_t at) {
  Built *built = map_get(&r->built_elsewhere, at);
  if (!built) map_put(r->m->scratch, &r->built_elsewhere, at, built = ARENA_NEW(r->m->scratch, Built));
  return built;
}

SpirvReader reader_open(Module *m, WordVec words) {
  SpirvReader r = {.m = m, .words = words.items, .word_count = words.count};
  r.id_bound = (uint32_t)min_u64(words.items[HEADER_BOUND], words.count);
  r.ids = ARENA_ARRAY(m->scratch, Id, r.id_bound);
  VEC_RESERVE(m->scratch, &r.operands, 16);
  scan(&r);
  r.preamble_size = r.functions.count ? r.functions.items[0] : r.word_count;
  clear_built(&r, 0, r.preamble_size);
  return r;
}

Str reader_string(const SpirvReader *r, const uint32_t *inst, uint32_t index) {
  return spirv_string(r->m->arena, inst + index, spirv_word_count(inst) - index);
}

Str reader_name(const SpirvReader *r, uint32_t id) {
  const Note *note = r->ids[id].first_note ? &r->notes.items[r->ids[id].first_note - 1] : NULL;
  return note && note->kind == NOTE_NAME ? spirv_string(r->m->arena, r->words + note->at, note->word_count) : STR("");
}

const uint32_t *reader_decoration(const SpirvReader *r, uint32_t id, SpvDecoration kind) {
  FOR_NOTES (note, r, id, NOTE_DECORATION)
    if (note->member == NO_MEMBER && r->words[note->at] == kind) return r->words + note->at + 1;
  return NULL;
}

// These become an instruction's flags.
static bool is_flag(uint32_t kind) {
  return kind == SpvDecorationFPFastMathMode || kind == SpvDecorationNoSignedWrap ||
         kind == SpvDecorationNoUnsignedWrap;
}

const Decoration *reader_notes(SpirvReader *r, uint32_t id, NoteKind kind) {
  const Decoration *list = NULL;
  FOR_NOTES (note, r, id, kind) {
    uint32_t number = r->words[note->at];
    if (kind == NOTE_DECORATION && is_flag(number)) continue;
    const GrammarEntry *grammar = spirv_enumerant(kind == NOTE_MODE ? SpvKindExecutionMode : SpvKindDecoration, number);
    OperandWalk walk = spirv_walk_operands(grammar, 0, r->words + note->at + 1, note->word_count - 1U);
    uint32_t first = r->operands.count;
    reader_push_operands(r, &walk, false);
    list = decoration_new(r->m, list, number, note->member, r->operands.items + first, r->operands.count - first);
    r->operands.count = first;
  }
  return list;
}

const uint32_t *reader_joined(const SpirvReader *r, const uint32_t *inst, SpvOp continuation, uint32_t *count) {
  const uint32_t *next = inst + spirv_word_count(inst), *end = r->words + r->word_count;
  *count = spirv_word_count(inst);
  if (next == end || spirv_opcode(next) != continuation) return inst;
  WordVec joined = {0};
  for (uint32_t i = 0; i < *count; i++) VEC_PUSH(r->m->scratch, &joined, inst[i]);
  uint32_t first = spirv_op_has_result(continuation) ? 3 : 1;
  for (; next < end && spirv_opcode(next) == continuation; next += spirv_word_count(next))
    for (uint32_t i = first; i < spirv_word_count(next); i++) VEC_PUSH(r->m->scratch, &joined, next[i]);
  *count = joined.count;
  return joined.items;
}
