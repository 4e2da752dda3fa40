// The public functions, and the boundary at which failures arrive.
#include "api/compiler.h"
#include "base/position.h"
#include "llvm/llvm.h"

#include <stdlib.h>

#define SPELL(number) #number
#define SPELL_VERSION(major, minor, patch) SPELL(major) "." SPELL(minor) "." SPELL(patch)

const char *llspv_version(void) { return SPELL_VERSION(LLSPV_VERSION_MAJOR, LLSPV_VERSION_MINOR, LLSPV_VERSION_PATCH); }

static void *standard_reallocate(void *user_data, void *memory, size_t size) {
  (void)user_data;
  if (size) return realloc(memory, size);
  free(memory);
  return NULL;
}

llspv_compiler *llspv_create(void) { return llspv_create_with_allocator(standard_reallocate, NULL); }

llspv_compiler *llspv_create_with_allocator(llspv_reallocate_fn *reallocate, void *user_data) {
  llspv_compiler *c = reallocate(user_data, NULL, sizeof *c);
  if (c)
    *c = (llspv_compiler){.ctx = {.arena.ctx = &c->ctx,
                                  .code.ctx = &c->ctx,
                                  .scratch.ctx = &c->ctx,
                                  .reallocate = reallocate,
                                  .allocator_data = user_data},
                          .library_arena.ctx = &c->ctx,
                          .parked_scratch.ctx = &c->ctx};
  return c;
}

static void release(llspv_compiler *c, void *memory) {
  if (memory) c->ctx.reallocate(c->ctx.allocator_data, memory, 0);
}

void llspv_destroy(llspv_compiler *compiler) {
  if (!compiler) return;
  arena_destroy(&compiler->ctx.arena);
  arena_destroy(&compiler->ctx.code);
  arena_destroy(&compiler->ctx.scratch);
  arena_destroy(&compiler->library_arena);
  for (size_t i = 0; i < OPTION_COUNT; i++) release(compiler, compiler->settings[i]);
  release(compiler, compiler);
}

static void forget_output(llspv_compiler *c) {
  c->output = (Str){0};
  memset(&c->kernels, 0, sizeof c->kernels);
}

static void forget_results(llspv_compiler *c) {
  arena_reset(&c->ctx.arena);
  arena_reset(&c->ctx.code);
  arena_reset(&c->ctx.scratch);
  c->ctx.warnings = (StrVec){0};
  c->ctx.suspect = NULL;
  memset(&c->ctx.inputs, 0, sizeof c->ctx.inputs);
  c->ctx.input_start = 0;
  forget_output(c);
  c->keeps_debug_info = c->is_out_of_memory = false;
  c->module = NULL;
  c->first_words = (WordVec){0};
  memset(&c->diagnostics, 0, sizeof c->diagnostics);
}

typedef void Step(llspv_compiler *c, const void *argument);

// False if the step failed.
static bool attempt(llspv_compiler *c, Step *step, const void *argument) {
  jmp_buf escape;
  c->ctx.escape = &escape;
  if (setjmp(escape)) {
    arena_reset(&c->parked_scratch);
    return false;
  }
  step(c, argument);
  return true;
}

// The same work may be done twice, so repeats are left out.
static void add_warnings(llspv_compiler *c) {
  StrMap seen = {0};
  for (uint32_t i = 0; i < c->ctx.warnings.count; i++)
    if (strmap_add_key(&c->ctx.arena, &seen, c->ctx.warnings.items[i])) add_warning(c, c->ctx.warnings.items[i]);
}

// A warning may be why it failed, as that of a mistyped feature is.
static void describe(llspv_compiler *c, const void *failure) {
  add_error(c, *(const Failure *)failure);
  add_warnings(c);
}

static llspv_status report(llspv_compiler *c, Failure failure) {
  forget_output(c);
  if (failure.kind != FAILURE_MEMORY && attempt(c, describe, &failure))
    return failure.kind == FAILURE_OPTION ? LLSPV_ERROR_OPTION : LLSPV_ERROR_INPUT;
  forget_results(c);
  c->is_out_of_memory = true;
  return LLSPV_ERROR_MEMORY;
}

typedef struct Setting {
  llspv_option option;
  const char *value;
} Setting;

static void store(llspv_compiler *c, const void *argument) {
  const Setting *setting = argument;
  check_setting(c, setting->option, setting->value);
  char *copy = NULL;
  if (setting->value) {
    size_t size = strlen(setting->value) + 1;
    copy = c->ctx.reallocate(c->ctx.allocator_data, NULL, size);
    if (!copy) fail_memory(&c->ctx);
    memcpy(copy, setting->value, size);
  }
  release(c, c->settings[setting->option]);
  c->settings[setting->option] = copy;
}

llspv_status llspv_set(llspv_compiler *compiler, llspv_option option, const char *value) {
  forget_results(compiler);
  return attempt(compiler, store, &(Setting){option, value}) ? LLSPV_OK : report(compiler, compiler->ctx.failure);
}

typedef struct GivenInputs {
  const llspv_input *items;
  size_t count;
} GivenInputs;

static Input *add_input(Context *ctx, const char *name, Str bytes) {
  name = arena_copy_str(&ctx->arena, str_of(name ? name : "<input>")).data;
  VEC_PUSH(&ctx->arena, &ctx->inputs, (Input){name, bytes});
  return &VEC_LAST(&ctx->inputs);
}

// Gives each input a range of positions: one for itself, and if it may be text, one for each byte and for the end.
static void space_inputs(Context *ctx) {
  uint64_t next = 1;
  for (uint32_t i = 0; i < ctx->inputs.count; i++) {
    Input *input = &ctx->inputs.items[i];
    input->start = (Position)next;
    next += 1 + (is_bitcode(input->bytes) ? 0 : (uint64_t)input->bytes.size + 2);
    if (next >= INT32_MAX) fail_option(ctx, "the inputs are 2 GiB or more in all, which is the limit");
  }
}

static void list_inputs(llspv_compiler *c, const GivenInputs *given) {
  Context *ctx = &c->ctx;
  if (!given->count) fail_option(ctx, "there is no input");
  ctx->inputs.count = ctx->input_start = 0;
  for (size_t i = 0; i < given->count; i++)
    add_input(ctx, given->items[i].name, (Str){given->items[i].data, given->items[i].size});
  for (uint32_t i = 0; i < c->libraries.count; i++)
    add_input(ctx, c->libraries.items[i].name, c->libraries.items[i].bytes);
  c->links = ctx->inputs.count > 1 || ctx->options.entries.size;
  if (c->links) space_inputs(ctx);
}

static void compile(llspv_compiler *c, const void *given) {
  apply_settings(c);
  list_inputs(c, given);
  translate(c);
  add_warnings(c);
}

// Compiles again with debug locations and names, which the first try skipped for speed, to locate the failure in the
// source.
static Failure locate_in_source(llspv_compiler *c, const GivenInputs *given, Failure failure) {
  if (failure.kind != FAILURE_INPUT || !failure.subject || c->ctx.suspect || c->keeps_debug_info ||

      (input_at(&c->ctx, failure.position)->is_llvm_text && !c->module->has_debug_info))
    return failure;
  Module *first = c->module;
  uint32_t note_count = c->diagnostics.count;
  c->keeps_debug_info = true;
  bool is_repeated = !attempt(c, compile, given) && strcmp(c->ctx.failure.message, failure.message) == 0;
  c->diagnostics.count = note_count;
  if (is_repeated) return c->ctx.failure;
  c->ctx.suspect = NULL;
  c->module = first;
  return failure;
}

llspv_status llspv_link(llspv_compiler *compiler, const llspv_input *inputs, size_t count) {
  forget_results(compiler);
  GivenInputs given = {inputs, count};
  if (attempt(compiler, compile, &given)) return LLSPV_OK;
  return report(compiler, locate_in_source(compiler, &given, compiler->ctx.failure));
}

llspv_status llspv_compile(llspv_compiler *compiler, const char *name, const void *input, size_t size) {
  return llspv_link(compiler, &(llspv_input){name, input, size}, 1);
}

static void forget_libraries(llspv_compiler *c) {
  arena_reset(&c->library_arena);
  memset(&c->libraries, 0, sizeof c->libraries);
}

static void index_libraries(llspv_compiler *c, const void *argument) {
  const GivenInputs *given = argument;
  for (const llspv_input *library = given->items; library != given->items + given->count; library++) {
    c->ctx.inputs.count = 0;
    index_library(c, add_input(&c->ctx, library->name, (Str){library->data, library->size}));
  }
}

llspv_status llspv_set_libraries(llspv_compiler *compiler, const llspv_input *libraries, size_t count) {
  forget_results(compiler);
  forget_libraries(compiler);
  if (!count || attempt(compiler, index_libraries, &(GivenInputs){libraries, count})) return LLSPV_OK;
  forget_libraries(compiler);
  return report(compiler, compiler->ctx.failure);
}

const void *llspv_output(const llspv_compiler *compiler) { return compiler->output.data; }
size_t llspv_output_size(const llspv_compiler *compiler) { return compiler->output.size; }

size_t llspv_kernel_count(const llspv_compiler *compiler) { return compiler->kernels.count; }

const llspv_kernel *llspv_kernel_at(const llspv_compiler *compiler, size_t index) {
  return index < compiler->kernels.count ? &compiler->kernels.items[index] : NULL;
}

size_t llspv_diagnostic_count(const llspv_compiler *compiler) {
  return compiler->is_out_of_memory ? 1 : compiler->diagnostics.count;
}

const llspv_diagnostic *llspv_diagnostic_at(const llspv_compiler *compiler, size_t index) {
  static const llspv_diagnostic out_of_memory = {
      LLSPV_SEVERITY_ERROR, "error: out of memory\n", "out of memory", "", 0, 0, ""};
  if (index >= llspv_diagnostic_count(compiler)) return NULL;
  return compiler->is_out_of_memory ? &out_of_memory : &compiler->diagnostics.items[index];
}
