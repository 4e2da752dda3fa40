// Turns a failure into a diagnostic with a location: a line of the input or of its source, or a function and an
// instruction.
#include "api/compiler.h"
#include "base/position.h"
#include "builtin/builtin.h"
#include "ir/debug_node.h"
#include "llvm/llvm.h"

enum { CONTEXT_BYTES = 100 };

// Names come from the input, and must not reach a terminal as control codes.
static void write_printable(Buffer *out, Str text) {
  for (size_t i = 0; i < text.size; i++) {
    unsigned char c = (unsigned char)text.data[i];
    buffer_char(out, (c < ' ' && c != '\t') || c == 0x7F ? '?' : (char)c);
  }
}

static void write_shortened(Buffer *out, Str line, size_t end) {
  while (end < line.size && continues_character(line.data[end])) end++;
  write_printable(out, str_take(line, end));
  buffer_text(out, end < line.size ? "...\n" : "\n");
}

static void write_line_with_caret(Buffer *out, TextPlace place) {
  size_t start = place.offset > CONTEXT_BYTES ? place.offset - CONTEXT_BYTES : 0;
  while (start < place.offset && continues_character(place.line_text.data[start])) start++;
  if (start) buffer_text(out, "...");
  write_shortened(out, str_drop(place.line_text, start), place.offset - start + 2 * (size_t)CONTEXT_BYTES);
  if (start) buffer_text(out, "   ");
  for (size_t i = start; i < place.offset; i++)
    if (!continues_character(place.line_text.data[i])) buffer_char(out, place.line_text.data[i] == '\t' ? '\t' : ' ');
  buffer_text(out, "^\n");
}

static void write_subject(Module *m, const Value *subject, Buffer *out) {
  Buffer text = {.arena = m->arena};
  write_value_text(m, subject, &text);
  Str line = buffer_finish(&text);
  while (str_eat(&line, " ")) continue;
  buffer_text(out, "  ");
  write_shortened(out, str_split(&line, '\n'), 3 * (size_t)CONTEXT_BYTES);
}

// Moves the diagnostic to the program's own source, if the subject says where that is.
static bool place_in_source(Module *m, const Value *subject, llspv_diagnostic *d) {
  const Md *location = subject ? value_location(subject) : NULL;
  if (!location || location->kind < MD_FIRST_DEBUG || di_number(location, DI_LINE) == 0) return false;
  Str file = di_string(di_file_of(location), DI_FILENAME);
  if (file.size == 0) return false;
  d->file = arena_copy_str(m->arena, file).data;
  d->line = (unsigned)di_number(location, DI_LINE);
  d->column = (unsigned)di_number(location, DI_COLUMN);
  return true;
}

static void write_heading(Buffer *out, const llspv_diagnostic *d, const char *severity) {
  write_printable(out, str_of(d->file));
  if (d->line) buffer_format(out, ":%u", d->line);
  if (d->column) buffer_format(out, ":%u", d->column);
  buffer_format(out, "%s%s: ", d->file[0] ? ": " : "", severity);
  if (d->function[0]) write_printable(out, str_format(out->arena, "in function '%s': ", d->function));
  write_printable(out, str_of(d->message));
  buffer_char(out, '\n');
}

void add_error(llspv_compiler *c, Failure failure) {
  Arena *arena = &c->ctx.arena;
  Module *m = c->module;
  const Input *input = input_at(&c->ctx, failure.position ? failure.position : c->ctx.input_start);
  const Input no_input = {""};
  if (!input) input = &no_input;
  bool is_unparsed_text = input->is_llvm_text && is_within_text(input, failure.position) && !failure.subject;
  const char *foreign = is_unparsed_text ? identify_foreign_text(input->bytes, str_of(input->name)) : NULL;
  if (foreign) failure = (Failure){.message = foreign};
  if (c->ctx.suspect)
    failure.message = str_format(arena, "internal error after %s: %s", c->ctx.suspect, failure.message).data;

  llspv_diagnostic d = {
      LLSPV_SEVERITY_ERROR, "", failure.message, failure.kind == FAILURE_OPTION ? "" : input->name, 0, 0, ""};
  if (failure.function) d.function = arena_copy_str(arena, demangled_name(m, function_name(failure.function))).data;
  bool has_place = is_within_text(input, failure.position) && (input->is_llvm_text || !m);
  TextPlace place = has_place ? text_place(input, failure.position) : (TextPlace){0};
  bool is_in_source = place_in_source(m, failure.subject, &d);
  if (!is_in_source) {
    d.line = place.line;
    d.column = place.column;
  }

  Buffer text = {.arena = arena};
  write_heading(&text, &d, "error");
  if (has_place && is_in_source)
    write_heading(&text, &(llspv_diagnostic){.message = "its IR is here", input->name, place.line, place.column, ""},
                  "note");
  if (has_place) write_line_with_caret(&text, place);
  if (failure.subject && failure.subject->op != OP_FUNCTION && (!has_place || c->ctx.suspect))
    write_subject(m, failure.subject, &text);
  d.text = buffer_finish(&text).data;

  VEC_PUSH(arena, &c->diagnostics, d);
  memmove(c->diagnostics.items + 1, c->diagnostics.items, (c->diagnostics.count - 1) * sizeof d);
  c->diagnostics.items[0] = d;
}

void add_warning(llspv_compiler *c, Str message) {
  llspv_diagnostic d = {LLSPV_SEVERITY_WARNING, "", message.data, input_at(&c->ctx, 0)->name, 0, 0, ""};
  Buffer text = {.arena = &c->ctx.arena};
  write_heading(&text, &d, "warning");
  d.text = buffer_finish(&text).data;
  VEC_PUSH(&c->ctx.arena, &c->diagnostics, d);
}

void add_note(llspv_compiler *c, Str text) {
  VEC_PUSH(&c->ctx.arena, &c->diagnostics, (llspv_diagnostic){LLSPV_SEVERITY_NOTE, text.data, text.data, "", 0, 0, ""});
}
