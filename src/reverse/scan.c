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
  if (r->note_count++ >= r->word_count + LIMIT_EXPANDED_ELEMENTS) reader_fail(r, "makes too many decorations");
  Id *entry = target_of(r, target);
  Note *kept = ARENA_NEW(r->m->scratch, Note);
  *kept = note;
  kept->next = reader_first_note(r, target);
  map_put(r->m->scratch, &r->notes, target, kept);
  entry->has_notes = true;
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
  const Note *first = target_of(r, inst[1])->has_notes ? reader_first_note(r, inst[1]) : NULL;
  for (uint32_t i = 2; i + step <= spirv_word_count(inst); i += step) {
    for (const Note *shared = first; shared; shared = shared->next) {
      Note note = *shared;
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
  if (set == SpvSetOpenCL) r->opencl_set = inst[1];
  map_put(r->m->scratch, &r->sets, inst[1], arena_copy(r->m->scratch, &set, sizeof set));
}

static inline Id *note_definition(SpirvReader *r, uint32_t id, uint32_t at) {
  Id *entry = target_of(r, id);
  if (entry->index) reader_fail(r, "defines its id a second time");
  entry->index = at;
  return entry;
}

static void require_function_end(SpirvReader *r) {
  if (r->function_ends.count == r->functions.count) return;
  r->inst = r->words + VEC_LAST(&r->functions);
  reader_fail(r, "has no OpFunctionEnd");
}

// Passes the instructions that only define a new id, or say nothing, and gives the place of the next other one.
static uint32_t scan_usual(SpirvReader *r, uint32_t at) {
  const uint32_t *words = r->words;
  Id *ids = r->ids;
  for (uint32_t end = r->word_count, bound = r->id_bound; at < end; at += spirv_word_count(words + at)) {
    uint32_t opcode = spirv_opcode(words + at), id;
    if (reader_is_operation(r, opcode))
      id = words[at + 2];
    else if (opcode == SpvOpLabel)
      id = words[at + 1];
    else if (opcode == SpvOpBranch || opcode == SpvOpBranchConditional || opcode == SpvOpStore)
      continue;
    else
      break;
    if (id >= bound || ids[id].index) break;
    ids[id] = (Id){.index = at}; // notes are added after the scan
  }
  return at;
}

static void scan(SpirvReader *r) {
  Arena *scratch = r->m->scratch;
  WordVec direct = {0}, groups = {0}, names = {0};
  for (uint32_t at = SPIRV_HEADER_WORDS; (at = scan_usual(r, at)) < r->word_count;
       at += spirv_word_count(r->words + at)) {
    const uint32_t *inst = r->inst = r->words + at;
    uint32_t opcode = spirv_opcode(inst);
    uint32_t flags = spirv_op_entry(opcode)->flags;
    if (flags & ENTRY_HAS_TYPE)
      note_definition(r, inst[2], at);
    else if (flags & ENTRY_HAS_RESULT)
      note_definition(r, inst[1], at)->is_type = reader_defines_type(opcode);
    switch (opcode) {
    case SpvOpName: VEC_PUSH(scratch, &names, at); break;
    case SpvOpString: r->has_strings = true; break;
    case SpvOpTypeVector:
    case SpvOpTypeVectorIdEXT:
      r->has_bool_vectors |= spirv_opcode(r->words + target_of(r, inst[2])->index) == SpvOpTypeBool;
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
    case SpvOpGroupDecorate:
    case SpvOpGroupMemberDecorate: VEC_PUSH(scratch, &groups, at); break;
    default:
      if (spirv_annotates_id(opcode)) VEC_PUSH(scratch, &direct, at);
      if (opcode < COMMON_OPCODES) r->is_operation[opcode] = flags & ENTRY_HAS_TYPE;
    }
  }
  require_function_end(r);
  r->notes.table = table_with_room(scratch, (uint32_t)max_u64(direct.count, names.count));
  // Backwards, so that each id's list is in the module's order.
  while (direct.count) note_direct(r, VEC_POP(&direct));
  for (uint32_t i = 0; i < groups.count; i++) note_group(r, groups.items[i]);
  for (uint32_t i = 0; i < names.count; i++) note_direct(r, names.items[i]);
}

// What a body was the first to use may be defined outside it. That stays, and moves down.
void reader_leave_body(SpirvReader *r, uint32_t first_built) {
  const Built *end = r->built.items + r->built.count;
  uint32_t kept = first_built;
  for (const Built *built = r->built.items + first_built; built < end; built++) {
    if (reader_is_in_body(r, built->unbuilt.index)) {
      r->ids[built->id] = built->unbuilt;
    } else {
      r->ids[built->id].index = kept;
      r->built.items[kept++] = *built;
    }
  }
  r->built.count = kept;
  r->body_size = 0;
}

SpirvReader reader_open(Module *m, WordVec words) {
  SpirvReader r = {.m = m, .words = words.items, .word_count = words.count, .opencl_set = UINT32_MAX, .check.m = m};
  r.id_bound = (uint32_t)min_u64(words.items[HEADER_BOUND], words.count);
  r.ids = ARENA_ARRAY(m->scratch, Id, r.id_bound);
  VEC_RESERVE(m->scratch, &r.operands, 16);
  scan(&r);
  r.preamble_size = r.functions.count ? r.functions.items[0] : r.word_count;
  return r;
}

Str reader_string(const SpirvReader *r, const uint32_t *inst, uint32_t index) {
  return spirv_string(r->m->arena, inst + index, spirv_word_count(inst) - index);
}

Str reader_name(const SpirvReader *r, uint32_t id) {
  const Note *note = reader_first_note(r, id);
  return note && note->kind == NOTE_NAME ? spirv_string(r->m->arena, r->words + note->at, note->word_count) : STR("");
}

const uint32_t *reader_decoration(const SpirvReader *r, uint32_t id, SpvDecoration kind) {
  FOR_NOTES (note, r, id, NOTE_DECORATION)
    if (note->member == NO_MEMBER && r->words[note->at] == kind) return r->words + note->at + 1;
  return NULL;
}

// Whether the decoration of an id with this definition becomes a flag, an attribute or an alignment.
static bool has_llvm_form(const uint32_t *decoration, SpvOp definition) {
  switch (decoration[0]) {
  case SpvDecorationFPFastMathMode:
  case SpvDecorationNoSignedWrap:
  case SpvDecorationNoUnsignedWrap: return true;
  case SpvDecorationFuncParamAttr: return decoration[1] <= SpvFunctionParameterAttributeNoReadWrite;
  case SpvDecorationAlignment:
  case SpvDecorationAlignmentId:
    return definition == SpvOpFunctionParameter || definition == SpvOpVariable ||
           definition == SpvOpUntypedVariableKHR || definition == SpvOpVariableLengthArrayINTEL ||
           definition == SpvOpUntypedVariableLengthArrayINTEL;
  case SpvDecorationMaxByteOffset:
  case SpvDecorationMaxByteOffsetId: return definition == SpvOpFunctionParameter;
  default: return false;
  }
}

const Decoration *reader_notes(SpirvReader *r, uint32_t id, NoteKind kind) {
  const Decoration *list = NULL;
  FOR_NOTES (note, r, id, kind) {
    uint32_t number = r->words[note->at];
    if (kind == NOTE_DECORATION && has_llvm_form(r->words + note->at, spirv_opcode(reader_definition(r, id)))) continue;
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
