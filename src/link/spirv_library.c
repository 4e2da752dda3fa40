#include "link/spirv_library.h"

#include "base/bits.h"
#include "spirv/formats.h"

// The index.

static void list_name(Arena *arena, SpirvLibrary *library, const uint32_t *inst, uint32_t id, bool is_defined) {
  enum { NAME_WORD = 3 }; // in both OpEntryPoint and the decoration
  Str name = spirv_string(arena, inst + NAME_WORD, spirv_word_count(inst) - NAME_WORD);
  VEC_PUSH(arena, &library->list.symbols, (ListedSymbol){name, .is_defined = is_defined});
  VEC_PUSH(arena, &library->ids, id);
}

static void list_symbol(Arena *arena, SpirvLibrary *library, const uint32_t *inst) {
  if (spirv_opcode(inst) == SpvOpEntryPoint)
    list_name(arena, library, inst, inst[2], true);
  else if (spirv_opcode(inst) == SpvOpDecorate && inst[2] == SpvDecorationLinkageAttributes)
    list_name(arena, library, inst, inst[1], inst[spirv_word_count(inst) - 1] != SpvLinkageTypeImport);
}

// The word after the function that starts at `at`. A faulty length ends it too, for the caller's check to find.
static uint32_t end_of_function(WordVec words, uint32_t at) {
  while (at < words.count) {
    const uint32_t *inst = words.items + at, size = spirv_word_count(inst);
    if (size == 0 || size > words.count - at) break;
    at += size;
    if (spirv_opcode(inst) == SpvOpFunctionEnd) break;
  }
  return at;
}

static void note_definition(Arena *arena, SpirvLibrary *library, uint32_t id) {
  WordVec *item_of = &library->item_of;
  if (id >= LIMIT_ID_BOUND) fail(arena->ctx, "the id %u is past SPIR-V's limit", (unsigned)id);
  if (id >= item_of->count) {
    VEC_RESERVE(arena, item_of, id + 1 - item_of->count);
    memset(item_of->items + item_of->count, 0, (item_of->capacity - item_of->count) * sizeof id);
    item_of->count = item_of->capacity;
  }
  item_of->items[id] = library->items.count;
}

const SpirvLibrary *index_spirv_library(Arena *arena, WordVec words) {
  enum { BOUND_WORD = 3, WORDS_FOR_AN_ITEM = 16 }; // a guess, to spare the growing
  SpirvLibrary *library = ARENA_NEW(arena, SpirvLibrary);
  library->words = words;
  VEC_RESERVE(arena, &library->items, words.count / WORDS_FOR_AN_ITEM);
  VEC_RESERVE(arena, &library->item_of, min_u64(words.items[BOUND_WORD], words.count));
  for (uint32_t at = SPIRV_HEADER_WORDS; at < words.count;) {
    const uint32_t *inst = words.items + at;
    check_spirv_instructions(arena->ctx, words, at, at + 1);
    VEC_PUSH(arena, &library->items, at);
    uint32_t result = spirv_opcode(inst) == SpvOpDecorate ? 0 : spirv_result(inst);
    if (result) note_definition(arena, library, result);
    list_symbol(arena, library, inst);
    at = spirv_opcode(inst) == SpvOpFunction ? end_of_function(words, at) : at + spirv_word_count(inst);
  }
  VEC_PUSH(arena, &library->items, words.count);
  symbol_list_close(arena, &library->list);
  return library;
}

// Extraction.

typedef struct Extractor {
  Arena *scratch;
  const SpirvLibrary *library;
  bool *is_live;    // by id. It covers each that is defined outside a function
  Map live_locals;  // the rest
  WordVec unwalked; // places in the library's `items`
} Extractor;

static bool is_live(const Extractor *x, uint32_t id) {
  return id < x->library->item_of.count ? x->is_live[id] : map_get(&x->live_locals, id) != NULL;
}

static void mark(Extractor *x, uint32_t id) {
  if (id >= x->library->item_of.count) {
    map_add_key(x->scratch, &x->live_locals, id);
  } else if (!x->is_live[id]) {
    x->is_live[id] = true;
    if (x->library->item_of.items[id]) VEC_PUSH(x->scratch, &x->unwalked, x->library->item_of.items[id] - 1);
  }
}

// Marks the ids from the word `first` on. To take a literal for an id only keeps too much, so words that the grammar
// does not explain count too.
static void mark_operands(Extractor *x, const uint32_t *inst, uint32_t first) {
  OperandWalk walk = spirv_walk(inst);
  bool is_explained = spirv_opcode(inst) != SpvOpSwitch; // whose literals may have any size
  while (is_explained && spirv_walk_next(&walk))
    if (walk.at >= first && spirv_kind_category(walk.kind) == KIND_ID) mark(x, inst[walk.at]);
  for (uint32_t at = is_explained ? walk.at : first; at < spirv_word_count(inst); at++) mark(x, inst[at]);
}

// The id whose fate an instruction outside any function shares, or 0 if it always stays.
static uint32_t owner_of(const uint32_t *inst) {
  switch (spirv_opcode(inst)) {
  case SpvOpName:
  case SpvOpMemberName:
  case SpvOpTypeForwardPointer: return inst[1];
  case SpvOpEntryPoint: return inst[2];
  case SpvOpString:
  case SpvOpExtInstImport:
  case SpvOpExtInst:
  case SpvOpExtInstWithForwardRefsKHR:
  case SpvOpDecorationGroup: return 0;
  default: return spirv_annotates_id(spirv_opcode(inst)) ? inst[1] : spirv_result(inst);
  }
}

static bool continues_previous(SpvOp opcode) {
  return opcode == SpvOpTypeStructContinuedINTEL || opcode == SpvOpConstantCompositeContinuedINTEL ||
         opcode == SpvOpSpecConstantCompositeContinuedINTEL;
}

// Marks what an instruction needs even though nothing may refer to it. That is done whether or not its owner stays.
static void mark_as_root(Extractor *x, const uint32_t *inst) {
  enum { FIRST_EXTENSION_NUMBER = 4096 };
  SpvOp opcode = spirv_opcode(inst);
  if (opcode == SpvOpName || (opcode == SpvOpDecorate && inst[2] < FIRST_EXTENSION_NUMBER)) return; // these have no ids
  bool runs_by_itself =
      opcode == SpvOpExecutionMode && (inst[2] == SpvExecutionModeInitializer || inst[2] == SpvExecutionModeFinalizer);
  if (runs_by_itself || !owner_of(inst))
    mark_operands(x, inst, 1);
  else if (!spirv_result(inst))
    mark_operands(x, inst, opcode == SpvOpEntryPoint ? 3 : 2);
}

WordVec extract_from_spirv_library(Context *ctx, const SpirvLibrary *library, WordVec symbols) {
  ArenaMark start = arena_mark(&ctx->scratch);
  Extractor x = {&ctx->scratch, library, ARENA_ARRAY(&ctx->scratch, bool, library->item_of.count)};
  const uint32_t *words = library->words.items, *items = library->items.items, item_count = library->items.count - 1;
  for (uint32_t i = 0; i < symbols.count; i++) mark(&x, library->ids.items[symbols.items[i]]);
  for (uint32_t i = 0; i < item_count; i++) mark_as_root(&x, words + items[i]);
  while (x.unwalked.count) {
    const uint32_t *item = items + VEC_POP(&x.unwalked);
    check_spirv_instructions(ctx, library->words, item[0], item[1]);
    for (uint32_t at = item[0]; at < item[1]; at += spirv_word_count(words + at)) mark_operands(&x, words + at, 1);
  }

  WordVec part = {0};
  for (uint32_t i = 0; i < SPIRV_HEADER_WORDS; i++) VEC_PUSH(&ctx->arena, &part, words[i]);
  bool is_kept = true;
  for (uint32_t i = 0; i < item_count; i++) {
    const uint32_t *inst = words + items[i], owner = owner_of(inst), size = items[i + 1] - items[i];
    if (!continues_previous(spirv_opcode(inst))) is_kept = !owner || is_live(&x, owner);
    if (!is_kept) continue;
    VEC_RESERVE(&ctx->arena, &part, size);
    memcpy(part.items + part.count, inst, size * sizeof *inst);
    part.count += size;
  }
  arena_release(&ctx->scratch, start);
  return part;
}
