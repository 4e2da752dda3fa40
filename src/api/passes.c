// Runs a pipeline's passes, checks their promises, and prints the IR on request.
#include "api/passes.h"

#include "ir/verify.h"
#include "llvm/llvm.h"

#include <assert.h>

#ifdef NDEBUG
enum { CHECKS_PROMISES = false };
#else
enum { CHECKS_PROMISES = true };
#endif

static Str command_line_name(Context *ctx, const Pass *pass) {
  Buffer name = {.arena = &ctx->arena};
  for (const char *c = pass->name; *c; c++) buffer_char(&name, *c == '_' ? '-' : *c);
  return buffer_finish(&name);
}

static void check_pass_name(Context *ctx, Pipeline pipeline, Str wanted) {
  Buffer names = {.arena = &ctx->arena};
  for (size_t i = 0; i < pipeline.count; i++) {
    Str name = command_line_name(ctx, &pipeline.passes[i]);
    if (str_equal(name, wanted)) return;
    buffer_format(&names, "%s, ", name.data);
  }
  if (!str_is(wanted, "all"))
    fail_option(ctx, "this target has no pass '%.*s'; use %sor all", STR_ARG(wanted), buffer_finish(&names).data);
}

static void print_if_asked(llspv_compiler *c, const Pass *pass) {
  Str name = command_line_name(&c->ctx, pass), wanted = c->ctx.options.print_after;
  if (!str_equal(name, wanted) && !str_is(wanted, "all")) return;
  Buffer text = {.arena = &c->ctx.arena};
  buffer_format(&text, "; after %s\n", name.data);
  write_text(c->module, &text);
  add_note(c, buffer_finish(&text));
}

// A failure here is a bug in the pass, and the message says so.
static void check_result(Module *m, const Pass *pass, uint32_t promised) {
  m->ctx->suspect = pass->name;
  verify_lowered(m);
  Breach breach = find_breach(m, promised);
  if (breach.property) fail_on(m, breach.culprit, "the promise '%s' is broken", breach.name);
  m->ctx->suspect = NULL;
}

void run_pipeline(llspv_compiler *c, Pipeline pipeline) {
  Context *ctx = &c->ctx;
  if (ctx->options.print_after.size) check_pass_name(ctx, pipeline, ctx->options.print_after);
  uint32_t promised = BLOCKS_ORDERED;
  for (const Pass *pass = pipeline.passes; pass < pipeline.passes + pipeline.count; pass++) {
    assert(!(pass->needs & ~promised) && "no earlier pass gives what this one needs");
    arena_reset(&ctx->scratch);
    pass->run(c->module);
    promised = (promised & ~pass->undoes) | pass->gives;
    if (ctx->options.print_after.size) print_if_asked(c, pass);
    if (CHECKS_PROMISES) check_result(c->module, pass, promised);
  }
  arena_reset(&ctx->scratch);
}
