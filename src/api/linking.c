// Hands the inputs and the libraries to the linker. SPIR-V gets there by the way back, as bitcode.
#include "api/passes.h"
#include "builtin/builtin.h"
#include "ir/verify.h"
#include "reverse/reverse.h"
#include "spirv/formats.h"
#include "llvm/llvm.h"

void index_library(llspv_compiler *c, const Input *input) {
  Arena *arena = &c->library_arena;
  Library library = {arena_copy_str(arena, str_of(input->name)).data, input->bytes};
  if (is_spirv_input(c, input, INPUT_AUTO)) {
    WordVec words = (is_spirv_binary(input->bytes) ? read_spirv_header : read_spirv_text)(&c->ctx, input->bytes);
    if ((const char *)words.items != input->bytes.data)
      words.items = arena_copy(arena, words.items, words.count * sizeof *words.items);
    library.spirv = index_spirv_library(arena, words);
  } else if (is_bitcode(input->bytes)) {
    library.bitcode = index_bitcode(arena, input->bytes);
  }
  VEC_PUSH(arena, &c->libraries, library);
}

typedef struct Raiser {
  llspv_compiler *c;
  StrMap used_specializations;
} Raiser;

// The item of --spec-const for this constant, or empty. The last one counts.
static Str specialization_of(Str list, uint32_t spec_id, Raiser *raiser) {
  Str found = STR("");
  while (list.size) {
    Str item = str_split(&list, ' '), rest = item;
    uint64_t number;
    if (!str_eat_number(&rest, &number) || number != spec_id) continue;
    strmap_add_key(&raiser->c->ctx.arena, &raiser->used_specializations, item);
    found = item;
  }
  return found;
}

// The values for this module's own constants. The way back gives the others their defaults, which a host could then no
// longer change.
static Str own_specializations(Raiser *raiser, WordVec words) {
  Context *ctx = &raiser->c->ctx;
  Buffer own = {.arena = &ctx->arena};
  for (uint32_t at = SPIRV_HEADER_WORDS; at < words.count; at += spirv_word_count(words.items + at)) {
    const uint32_t *inst = words.items + at;
    if (spirv_opcode(inst) == SpvOpFunction) break;
    if (spirv_opcode(inst) != SpvOpDecorate || inst[2] != SpvDecorationSpecId) continue;
    Str item = specialization_of(ctx->options.specializations, inst[3], raiser);
    if (!item.size && !is_llvm_output(ctx->options.output_kind))
      fail(ctx,
           "the specialisation constant %u cannot stay one through a link; give it a value with --spec-const, or link "
           "the module's IR",
           (unsigned)inst[3]);
    buffer_format(&own, "%.*s ", STR_ARG(item));
  }
  return buffer_finish(&own);
}

// These say how the module was written, and the output has its own.
static void forget_encoding(Module *m) {
  Md *lists[] = {md_named(m, "spirv.MemoryModel"), md_named(m, "spirv.Generator")};
  for (size_t i = 0; i < COUNT_OF(lists); i++)
    if (lists[i]) lists[i]->count = 0;
}

// With SPV-IR's names an instruction stays that instruction. Under OpenCL C's, a library may replace it.
static const BitcodeIndex *raise_to_bitcode(Raiser *raiser, WordVec words, bool is_library) {
  llspv_compiler *c = raiser->c;
  Context *ctx = &c->ctx;
  Options outer = ctx->options;
  Module *linked = c->module;
  bool writes_spirv = !is_llvm_output(outer.output_kind);
  ctx->options.specializations = own_specializations(raiser, words);
  ctx->options.llvm_version = FIRST_OPAQUE_LLVM;
  ctx->options.print_after = ctx->options.passes = STR("");
  if (writes_spirv && (is_library || !c->settings[LLSPV_OPTION_BUILTIN_NAMES]))
    ctx->options.builtin_dialect = DIALECT_SPIRV;
  c->parked_scratch = ctx->scratch;
  ctx->scratch = (Arena){.ctx = ctx};

  Module *m = c->module = module_new(ctx);
  read_spirv(m, words);
  verify_input(m);
  run_pipeline(c, reverse_pipeline());
  if (writes_spirv) forget_encoding(m);
  Buffer bitcode = {.arena = &ctx->arena};
  write_bitcode(m, &bitcode);

  arena_reset(&ctx->scratch);
  ctx->scratch = c->parked_scratch;
  c->parked_scratch = (Arena){.ctx = ctx};
  ctx->options = outer;
  c->module = linked;
  return index_bitcode(&ctx->arena, buffer_finish(&bitcode));
}

static const BitcodeIndex *raise_library(void *raiser, WordVec words) { return raise_to_bitcode(raiser, words, true); }

static LinkInput prepare_input(Raiser *raiser, Input *input) {
  llspv_compiler *c = raiser->c;
  Context *ctx = &c->ctx;
  LinkInput prepared = {ctx->input_start = input->start};
  if (is_spirv_input(c, input, INPUT_AUTO))
    prepared.bitcode = raise_to_bitcode(raiser, words_of_input(c, input), false);
  else if (is_bitcode(input->bytes))
    prepared.bitcode = index_bitcode(&ctx->arena, input->bytes);
  else
    prepared.text = input->bytes;
  return prepared;
}

void read_and_link(llspv_compiler *c, Module *m) {
  Context *ctx = &c->ctx;
  Raiser raiser = {c};
  LinkInput *inputs = ARENA_ARRAY(&ctx->scratch, LinkInput, ctx->inputs.count);
  uint32_t first_library = ctx->inputs.count - c->libraries.count;
  ctx->warnings.count = 0; // of an earlier reading
  c->module = NULL;
  for (uint32_t i = 0; i < first_library; i++) inputs[i] = prepare_input(&raiser, &ctx->inputs.items[i]);
  for (uint32_t i = first_library; i < ctx->inputs.count; i++) {
    const Library *library = &c->libraries.items[i - first_library];
    inputs[i] = (LinkInput){ctx->inputs.items[i].start, true, library->bytes, library->bitcode, library->spirv};
  }
  for (uint32_t i = 0; i < ctx->inputs.count; i++)
    ctx->inputs.items[i].is_llvm_text = !inputs[i].bitcode && !inputs[i].spirv;
  c->module = m;
  link_inputs(m, inputs, ctx->inputs.count, (LinkHelp){raise_library, is_builtin, &raiser});
  for (Str list = ctx->options.specializations; list.size;) {
    Str item = str_split(&list, ' ');
    if (item.size && !strmap_get(&raiser.used_specializations, item))
      fail_option(ctx, "the specialization \"%.*s\" names no constant of the SPIR-V that is linked", STR_ARG(item));
  }
}
