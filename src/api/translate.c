// The routes from each kind of input to each kind of output.
#include "api/passes.h"
#include "emit/emit.h"
#include "ir/verify.h"
#include "report/report.h"
#include "reverse/reverse.h"
#include "spirv/admission.h"
#include "spirv/formats.h"
#include "spirv/grammar.h"
#include "llvm/llvm.h"

static bool is_report(OutputKind kind) { return kind == OUTPUT_EXPLANATION || kind == OUTPUT_REFLECTION; }

static void write_llvm(llspv_compiler *c) {
  Buffer out = {.arena = &c->ctx.arena};
  if (c->ctx.options.output_kind == OUTPUT_BITCODE)
    write_bitcode(c->module, &out);
  else
    write_text(c->module, &out);
  c->output = buffer_finish(&out);
}

// `emitted` is NULL if the words were the input.
static void write_spirv(llspv_compiler *c, const Target *target, WordVec words, const Emitted *emitted) {
  Context *ctx = &c->ctx;
  Buffer out = {.arena = &ctx->arena};
  switch (c->ctx.options.output_kind) {
  case OUTPUT_ASSEMBLY: write_spirv_assembly(ctx, words, &out); break;
  case OUTPUT_TRANSLATOR_TEXT: write_spirv_text(ctx, words, &out); break;
  case OUTPUT_EXPLANATION: write_explanation(ctx, target, words, c->module, emitted, &out); break;
  case OUTPUT_REFLECTION: write_reflection(ctx, target, words, c->module, emitted, &out); break;
  case OUTPUT_SPECIALIZATIONS: write_specialization_info(ctx, words, &out); break;
  case OUTPUT_SUMMARY: write_summary(ctx, words, &out); break;
  default:
    c->output = (Str){(const char *)words.items, words.count * sizeof *words.items};
    if (!emitted) c->output = arena_copy_str(&ctx->arena, c->output); // the caller owns the input
    return;
  }
  c->output = buffer_finish(&out);
}

static void read_llvm(llspv_compiler *c) {
  Module *m = c->module = module_new(&c->ctx);
  c->keeps_debug_info |= m->options->debug_format != DEBUG_FORMAT_NONE || is_llvm_output(c->ctx.options.output_kind) ||
                         is_report(c->ctx.options.output_kind);
  m->keeps_debug_info = c->keeps_debug_info;
  if (c->links) {
    read_and_link(c, m);
    return;
  }
  Input *input = c->ctx.inputs.items;
  input->is_llvm_text = !is_bitcode(input->bytes);
  (input->is_llvm_text ? read_text : read_bitcode)(m, input->bytes);
  arena_reset(m->scratch);
  verify_input(m);
}

// Removes debug records that were read only to locate messages, so that they do not change the output.
static void remove_debug_records(Module *m) {
  FOR_DEFINITIONS (fn, m) {
    if (!(fn->ops & OP_BIT(OP_DEBUG_RECORD))) continue;
    FOR_BODY (inst, fn)
      if (inst->op == OP_DEBUG_RECORD) value_remove(inst);
  }
}

static Pipeline choose_target(Module *m) {
  if (m->options->debug_format == DEBUG_FORMAT_NONE && !m->is_lowered_text) remove_debug_records(m);
  const Target *target = m->target = target_new(m->ctx, m->triple);
  // As in llc, the target decides how wide a pointer is.
  if (target->pointer_bits && type_address_int(m, SPACE_GLOBAL)->bits != target->pointer_bits)
    module_set_data_layout(m, STR(""));
  return target->entry_kind == ENTRY_KIND_SHADER ? vulkan_pipeline() : opencl_pipeline();
}

// A triple may enable the extension too, but that is known only once the module has been read.
static bool has_skipped_wanted_debug_info(const llspv_compiler *c) {
  const Module *m = c->module;
  return m->options->profile.keeps_debug_info_if_allowed && !c->settings[LLSPV_OPTION_DEBUG_INFO] &&
         m->options->debug_format == DEBUG_FORMAT_NONE && m->target->enabled[SpvExtensionKHR_non_semantic_info];
}

// Origins cost time and memory, so a module is emitted again with them only to say where it needs too much.
static void check_device(Module *m, const Emitted *emitted) {
  Shortfall shortfall = find_shortfall(m->ctx, m->target, emitted->words, m);
  if (!shortfall.message) return;
  Emitted with_origins = emit_module(m, true);
  fail_on(m, emitted_origin(&with_origins, shortfall.word), "%s", shortfall.message);
}

static void translate_llvm(llspv_compiler *c) {
  read_llvm(c);
  Module *m = c->module;
  if (runs_chosen_passes(m->options)) {
    run_chosen_passes(c, starts_with_pass_of(m->ctx, reverse_pipeline()) ? reverse_pipeline() : choose_target(m));
    return;
  }
  if (is_llvm_output(c->ctx.options.output_kind)) {
    fit_llvm_version(m);
    write_llvm(c);
    return;
  }
  Pipeline pipeline = choose_target(m);
  if (has_skipped_wanted_debug_info(c)) {
    c->ctx.options.debug_format = DEBUG_FORMAT_SHADER100;
    read_llvm(c);
    m = c->module;
    pipeline = choose_target(m);
  }
  // A link makes a whole shader, so what is still undefined is an error.
  if (c->links && m->target->entry_kind == ENTRY_KIND_SHADER && !m->target->is_library) hide_all_but_entry_points(m);
  run_pipeline(c, pipeline);
  Emitted emitted = emit_module(m, is_report(c->ctx.options.output_kind));
  if (m->target->device) check_device(m, &emitted);
  write_spirv(c, m->target, emitted.words, &emitted);
  publish_kernels(c);
}

static void translate_spirv(llspv_compiler *c, Route route) {
  Context *ctx = &c->ctx;
  WordVec words = words_of_input(c, ctx->inputs.items);
  admit_spirv(ctx, words, route == SPIRV_TO_SPIRV);
  bool has_device = ctx->options.has_device_features;
  const Target *target = has_device || is_report(ctx->options.output_kind) ? target_of_spirv(ctx, words) : NULL;
  const char *shortfall = has_device ? find_shortfall(ctx, target, words, NULL).message : NULL;
  if (shortfall) fail(ctx, "%s; compile the module again from its IR", shortfall);
  if (route != SPIRV_TO_IR) {
    write_spirv(c, target, words, NULL);
    return;
  }
  c->module = module_new(ctx);
  c->keeps_debug_info = true;
  read_spirv(c->module, words);
  arena_reset(&ctx->scratch);
  verify_input(c->module);
  if (runs_chosen_passes(&ctx->options)) {
    run_chosen_passes(c, reverse_pipeline());
    return;
  }
  run_pipeline(c, reverse_pipeline());
  write_llvm(c);
}

static Route route_of(bool is_spirv, OutputKind output) {
  if (!is_spirv) return is_llvm_output(output) ? IR_TO_IR : IR_TO_SPIRV;
  if (output == OUTPUT_AUTO || is_llvm_output(output)) return SPIRV_TO_IR;
  return is_report(output) || output == OUTPUT_SPECIALIZATIONS || output == OUTPUT_SUMMARY ? SPIRV_TO_REPORT
                                                                                           : SPIRV_TO_SPIRV;
}

bool is_spirv_input(llspv_compiler *c, const Input *input, InputKind wanted) {
  Context *ctx = &c->ctx;
  ctx->input_start = input->start;
  if (input->bytes.size >= INT32_MAX) fail(ctx, "the input is 2 GiB or more, which is the limit");
  const char *foreign = identify_foreign_file(input->bytes);
  if (foreign) fail(ctx, "%s", foreign);
  bool is_spirv = is_spirv_binary(input->bytes) || is_spirv_text(input->bytes);
  if (is_spirv && wanted == INPUT_LLVM) fail(ctx, "this is SPIR-V, not LLVM IR; llvm-spirv -r or llspv turns it back");
  if (!is_spirv && wanted == INPUT_SPIRV)
    fail(ctx, "this is %s",
         is_bitcode(input->bytes) ? "LLVM bitcode, not SPIR-V"
                                  : "not SPIR-V, as a binary or in the translator's text format");
  return is_spirv;
}

WordVec words_of_input(llspv_compiler *c, const Input *input) {
  if (input != c->ctx.inputs.items) return read_spirv_words(&c->ctx, input->bytes);
  if (!c->first_words.items) c->first_words = read_spirv_words(&c->ctx, input->bytes);
  return c->first_words;
}

// Such a module reaches Vulkan by way of IR, as a link of one input does. The first input must be SPIR-V.
static bool turns_kernel_into_shader(llspv_compiler *c) {
  const Options *options = &c->ctx.options;
  return options->triple.size && !is_llvm_output(options->output_kind) &&
         is_kernel_for_vulkan(&c->ctx, words_of_input(c, c->ctx.inputs.items));
}

static void translate_linked(llspv_compiler *c) {
  Context *ctx = &c->ctx;
  uint32_t count = ctx->inputs.count - c->libraries.count;
  bool has_spirv = false;
  for (uint32_t i = 0; i < count; i++) has_spirv |= is_spirv_input(c, &ctx->inputs.items[i], ctx->options.input_kind);
  if (has_spirv && count == 1 && ctx->options.output_kind == OUTPUT_AUTO)
    ctx->options.output_kind = turns_kernel_into_shader(c) ? OUTPUT_BINARY : OUTPUT_LLVM_TEXT;
  for (uint32_t i = 0; i < c->libraries.count; i++) has_spirv |= c->libraries.items[i].spirv != NULL;
  check_route(c, route_of(false, ctx->options.output_kind) | (has_spirv ? SPIRV_TO_IR : 0));
  if (runs_chosen_passes(&ctx->options)) fail_option(ctx, "--passes takes one input, and does not link");
  translate_llvm(c);
}

void translate(llspv_compiler *c) {
  Context *ctx = &c->ctx;
  if (c->links) {
    translate_linked(c);
    return;
  }
  bool is_spirv = is_spirv_input(c, ctx->inputs.items, ctx->options.input_kind);
  if (is_spirv && turns_kernel_into_shader(c)) {
    c->links = true;
    translate_linked(c);
    return;
  }
  Route route = route_of(is_spirv, c->ctx.options.output_kind);
  bool prints_ir = runs_chosen_passes(&ctx->options);
  if (prints_ir && ctx->options.output_kind == OUTPUT_AUTO) ctx->options.output_kind = OUTPUT_LLVM_TEXT;
  check_route(c, prints_ir && !is_spirv ? IR_TO_SPIRV | SPIRV_TO_IR : route); // the passes may be of either way
  if (prints_ir && ctx->options.output_kind != OUTPUT_LLVM_TEXT)
    fail_option(ctx, "--passes writes IR as text, and no other form");
  if (is_spirv)
    translate_spirv(c, route);
  else
    translate_llvm(c);
}
