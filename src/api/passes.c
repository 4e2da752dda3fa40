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

// The pass's name in flags: its C name with "-" for "_". A pass that the pipeline has run before gets a number, as in
// "simplify:2".
static Str command_line_name(Context *ctx, Pipeline pipeline, const Pass *pass) {
  Buffer name = {.arena = &ctx->arena};
  for (const char *c = pass->name; *c; c++) buffer_char(&name, *c == '_' ? '-' : *c);
  unsigned runs = 0;
  for (const Pass *other = pipeline.passes; other <= pass; other++) runs += other->run == pass->run;
  if (runs > 1) buffer_format(&name, ":%u", runs);
  return buffer_finish(&name);
}

static const Pass *find_pass(Context *ctx, Pipeline pipeline, Str name) {
  for (size_t i = 0; i < pipeline.count; i++)
    if (str_equal(command_line_name(ctx, pipeline, &pipeline.passes[i]), name)) return &pipeline.passes[i];
  return NULL;
}

// The pass of that name, or a failure that lists the names. The option also takes `other_word`, which gives NULL.
static const Pass *require_pass(Context *ctx, Pipeline pipeline, Str name, const char *other_word) {
  if (str_is(name, other_word)) return NULL;
  const Pass *pass = find_pass(ctx, pipeline, name);
  if (pass) return pass;
  Buffer names = {.arena = &ctx->arena};
  for (size_t i = 0; i < pipeline.count; i++)
    buffer_format(&names, "%s, ", command_line_name(ctx, pipeline, &pipeline.passes[i]).data);
  fail_option(ctx, "this target has no pass '%.*s'; use %sor %s", STR_ARG(name), buffer_finish(&names).data,
              other_word);
}

static void print_if_asked(llspv_compiler *c, Pipeline pipeline, const Pass *pass) {
  const Pass *wanted = require_pass(&c->ctx, pipeline, c->ctx.options.print_after, "all");
  if (wanted && wanted != pass) return;
  Buffer text = {.arena = &c->ctx.arena};
  buffer_format(&text, "; after %s\n", command_line_name(&c->ctx, pipeline, pass).data);
  write_lowered_text(c->module, &text);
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

static void run_pass(llspv_compiler *c, Pipeline pipeline, const Pass *pass) {
  arena_reset(&c->ctx.scratch);
  pass->run(c->module);
  if (c->ctx.options.print_after.size) print_if_asked(c, pipeline, pass);
}

// To test the checks, a debug build leaves out the pass that --passes=-NAME names.
void run_pipeline(llspv_compiler *c, Pipeline pipeline) {
  Str list = c->ctx.options.passes;
  if (list.size && !CHECKS_PROMISES) fail_option(&c->ctx, "only a debug build can leave a pass out");
  const Pass *skipped = list.size ? require_pass(&c->ctx, pipeline, str_drop(list, 1), "none") : NULL;
  uint32_t promised = BLOCKS_ORDERED;
  for (const Pass *pass = pipeline.passes; pass < pipeline.passes + pipeline.count; pass++) {
    assert(!(pass->needs & ~promised) && "no earlier pass gives what this one needs");
    if (pass != skipped) run_pass(c, pipeline, pass);
    promised = (promised & ~pass->undoes) | pass->gives;
    if (CHECKS_PROMISES) check_result(c->module, pass, promised);
  }
  arena_reset(&c->ctx.scratch);
}

static void check_needs(Module *m, Pipeline pipeline, const Pass *pass) {
  Breach breach = find_breach(m, pass->needs | BLOCKS_ORDERED);
  if (!breach.property) return;
  const Pass *giver = pipeline.passes;
  while (giver < pass && !(giver->gives & breach.property)) giver++;
  const char *advice =
      giver < pass ? str_format(m->arena, "; run %s first", command_line_name(m->ctx, pipeline, giver).data).data : "";
  fail_on(m, breach.culprit, "%s needs '%s', which does not hold here%s",
          command_line_name(m->ctx, pipeline, pass).data, breach.name, advice);
}

bool starts_with_pass_of(Context *ctx, Pipeline pipeline) {
  Str list = ctx->options.passes;
  return find_pass(ctx, pipeline, str_split(&list, ',')) != NULL;
}

void run_chosen_passes(llspv_compiler *c, Pipeline pipeline) {
  for (Str list = c->ctx.options.passes; list.size;) {
    const Pass *pass = require_pass(&c->ctx, pipeline, str_split(&list, ','), "none");
    if (!pass) continue;
    check_needs(c->module, pipeline, pass);
    run_pass(c, pipeline, pass);
    check_result(c->module, pass, pass->gives);
  }
  Buffer text = {.arena = &c->ctx.arena};
  write_lowered_text(c->module, &text);
  c->output = buffer_finish(&text);
}
