// The findings as text: a heading for each, and under it why it is needed, where, and what the host must do.
#include "base/position.h"
#include "report/findings.h"
#include "report/report.h"
#include "report/software_doubles.h"

#include <inttypes.h>

// Escapes control characters, since names come from the input and the report goes to a terminal.
static void write_name(Buffer *out, Str name) {
  for (size_t i = 0; i < name.size; i++) {
    unsigned char c = (unsigned char)name.data[i];
    if (c < ' ' || c == 0x7F)
      buffer_format(out, "\\%02X", c);
    else
      buffer_char(out, (char)c);
  }
}

// Cuts a long line short. Calls of overloaded intrinsics run to hundreds of characters.
static void write_start_of(Buffer *out, Str line) {
  enum { LONGEST = 120 };
  size_t size = line.size < LONGEST ? line.size : LONGEST;
  while (size > 0 && size < line.size && continues_character(line.data[size])) size--;
  write_name(out, str_take(line, size));
  if (size < line.size) buffer_text(out, "...");
}

static void write_place(Buffer *out, const Finding *finding) {
  if (finding->line) {
    buffer_text(out, "  source: ");
    write_name(out, finding->file);
    buffer_format(out, ":%u\n", finding->line);
  }
  if (finding->input_line) {
    buffer_format(out, "  input line %u: ", finding->input_line);
    write_start_of(out, finding->input);
    buffer_char(out, '\n');
  }
}

static void write_cause(Buffer *out, const Finding *finding) {
  if (!finding->cause) {
    buffer_text(out, "  cause: the module declares it, and no instruction is known to need it\n");
    return;
  }
  buffer_format(out, "  cause: %s", spirv_op_name(spirv_opcode(finding->cause)));
  if (finding->detail) buffer_format(out, " %s", finding->detail);
  if (finding->user && finding->user != finding->cause && spirv_opcode(finding->user) != SpvOpFunction)
    buffer_format(out, ", first used by %s", spirv_op_name(spirv_opcode(finding->user)));
  if (finding->user) {
    buffer_text(out, ", in function '");
    write_name(out, finding->function);
    buffer_char(out, '\'');
  }
  buffer_char(out, '\n');
  write_place(out, finding);
  if (finding->is_missing) buffer_text(out, "  fault: the module does not declare it\n");
}

static void write_limit(Buffer *out, const Finding *finding) {
  buffer_format(out, "  host: check that %s::%s is ", finding->host.structure, finding->host.member);
  if (!finding->value)
    buffer_format(out, "at %s %" PRId64, is_lower_limit(finding->name) ? "most" : "least", finding->number);
  for (Str names = str_of(finding->host.value); names.size;) {
    Str name = str_split(&names, ' ');
    buffer_format(out, "%.*s%s", STR_ARG(name), names.size ? " or " : "");
  }
  buffer_char(out, '\n');
}

static void write_views(Buffer *out, const SpirvIndex *index, const Finding *finding) {
  StrMap seen = {0};
  for (uint32_t i = 0; i < index->variables.count; i++) {
    const IdFacts *variable = index->variables.items[i];
    if (!(variable->format_features >> finding->number & 1)) continue;
    if (!strmap_add_key(out->arena, &seen, descriptor_key(index, variable))) continue;
    buffer_format(out, "  host: check for it in the format of the view at set %u, binding %u\n",
                  decoration_number(variable, SpvDecorationDescriptorSet),
                  decoration_number(variable, SpvDecorationBinding));
  }
}

static void write_host(Buffer *out, const Report *report, const Finding *finding) {
  const HostSetting *host = &finding->host;
  bool is_vulkan = target_is_vulkan(report->target);
  if (finding->is_unavailable)
    buffer_text(out, str_is(finding->name, "Linkage") ? "  host: link the module first, as Vulkan takes no library\n"
                                                      : "  host: Vulkan's registry lists no way to enable it\n");
  if (finding->kind == FINDING_FORMAT) write_views(out, &report->index, finding);
  if (!host->member) return;
  if (host->vulkan_minor > report->vulkan_minor) buffer_format(out, "  host: use Vulkan 1.%u\n", host->vulkan_minor);
  for (Str names = str_of(host->extensions); names.size;) {
    Str name = str_split(&names, ' ');
    buffer_format(out, "  host: %s the extension %.*s\n", is_vulkan ? "enable" : "check for", STR_ARG(name));
  }
  if (finding->kind == FINDING_LIMIT)
    write_limit(out, finding);
  else if (host->value[0])
    buffer_format(out, "  host: check for %s in %s::%s\n", host->value, host->structure, host->member);
  else if (host->member[0] && is_vulkan)
    buffer_format(out, "  host: enable %s::%s\n", host->structure, host->member);
  else if (host->member[0])
    buffer_format(out, "  host: check for the feature %s\n", host->member);
}

static void write_software_doubles(Buffer *out, Report *report) {
  enum { MOST_PLACES = 64 }; // each takes a walk over the module
  SoftwareUses uses = find_software_doubles(&report->index);
  if (uses.count) buffer_text(out, "\nsoftware doubles, which are slow, in place of the capability Float64\n");
  for (uint32_t i = 0; i < uses.count; i++) {
    const SoftwareUse *use = &uses.items[i];
    buffer_text(out, "  function '");
    write_name(out, spirv_function_name(&report->index, use->function));
    buffer_format(out, "': %u call%s, of ", use->calls, use->calls == 1 ? "" : "s");
    for (uint32_t k = 0; k < use->routines.count; k++) {
      if (k) buffer_text(out, ", ");
      write_name(out, use->routines.items[k]);
    }
    buffer_char(out, '\n');
    Finding first = {.cause = use->first_call};
    if (i < MOST_PLACES) locate_finding(report, &first);
    write_place(out, &first);
  }
}

void write_explanation(Context *ctx, const Target *target, WordVec module, Module *ir, const Emitted *emitted,
                       Buffer *out) {
  Report report = report_build(ctx, target, module, ir, emitted);
  buffer_format(out, "SPIR-V 1.%u for ", spirv_minor(module.items[1]));
  if (target_is_vulkan(target))
    buffer_format(out, "Vulkan 1.%u\n", report.vulkan_minor);
  else
    buffer_text(out, "OpenCL\n");

  for (uint32_t i = 0; i < report.findings.count; i++) {
    const Finding *finding = &report.findings.items[i];
    buffer_format(out, "\n%s ", finding_kind_name(finding->kind));
    write_name(out, finding->name);
    if (finding->storage != NO_STORAGE_CLASS)
      buffer_format(out, ", for %s memory", spirv_enumerant_name(SpvKindStorageClass, finding->storage));
    if (finding->width) buffer_format(out, ", for %u-bit floats", finding->width);
    buffer_char(out, '\n');
    write_cause(out, finding);
    write_host(out, &report, finding);
  }
  write_software_doubles(out, &report);
}
