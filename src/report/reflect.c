// The reflection's top object, and the findings in it.
#include "report/findings.h"
#include "report/report.h"

// The schema's version rises only when a member goes or changes its meaning.
enum { SCHEMA_VERSION = 1 };

static void write_version(Json *json, const char *key, uint32_t minor) {
  json_str(json, key, str_format(json->out->arena, "1.%u", minor));
}

static void write_cause(Json *json, const Finding *finding) {
  json_open(json, "cause", '{');
  json_text(json, "instruction", spirv_op_name(spirv_opcode(finding->cause)));
  if (finding->detail) json_text(json, "detail", finding->detail);
  if (finding->user) json_str(json, "function", finding->function);
  if (finding->line) {
    json_str(json, "file", finding->file);
    json_number(json, "line", finding->line);
  }
  if (finding->input_line) json_number(json, "input_line", finding->input_line);
  json_close(json, '}');
}

static void write_members(Json *json, const char *key, const Finding *findings, uint32_t count, bool with_value) {
  Arena *arena = json->out->arena;
  StrMap seen = {0};
  json_open(json, key, '[');
  for (uint32_t i = 0; i < count; i++) {
    const HostSetting *host = &findings[i].host;
    if (!host->member || !host->member[0] || (host->value[0] != 0) != with_value) continue;
    if (findings[i].kind == FINDING_LIMIT) continue;
    if (!strmap_add_key(arena, &seen, str_format(arena, "%s %s", host->member, host->value))) continue;
    json_open(json, NULL, '{');
    if (host->structure[0]) json_text(json, "struct", host->structure);
    json_text(json, "name", host->member);
    if (with_value) json_text(json, "value", host->value);
    json_close(json, '}');
  }
  json_close(json, ']');
}

static void write_limit(Json *json, const Finding *finding) {
  json_open(json, NULL, '{');
  json_text(json, "struct", finding->host.structure);
  json_text(json, "name", finding->host.member);
  if (finding->value) {
    json_open(json, "one_of", '[');
    for (Str names = str_of(finding->value); names.size;) json_str(json, NULL, str_split(&names, ' '));
    json_close(json, ']');
  } else {
    json_signed(json, is_lower_limit(finding->name) ? "at_most" : "at_least", finding->number);
  }
  json_close(json, '}');
}

static void write_limits(Json *json, const Finding *findings, uint32_t count) {
  uint32_t written = 0;
  for (uint32_t i = 0; i < count; i++) {
    if (findings[i].kind != FINDING_LIMIT) continue;
    if (written++ == 0) json_open(json, "limits", '[');
    write_limit(json, &findings[i]);
  }
  if (written) json_close(json, ']');
}

// What a device must offer for all of these findings.
static void write_device(Json *json, const Finding *findings, uint32_t count) {
  StrMap seen = {0};
  json_open(json, "device", '{');
  json_open(json, "extensions", '[');
  for (uint32_t i = 0; i < count; i++) {
    for (Str names = str_of(findings[i].host.extensions ? findings[i].host.extensions : ""); names.size;) {
      Str name = str_split(&names, ' ');
      if (strmap_add_key(json->out->arena, &seen, name)) json_str(json, NULL, name);
    }
  }
  json_close(json, ']');
  write_members(json, "features", findings, count, false);
  write_members(json, "properties", findings, count, true);
  write_limits(json, findings, count);
  json_close(json, '}');
}

static void write_finding(Json *json, const Finding *finding) {
  json_open(json, NULL, '{');
  json_text(json, "kind", finding_kind_name(finding->kind));
  json_str(json, "name", finding->name);
  if (finding->storage != NO_STORAGE_CLASS)
    json_text(json, "storage_class", spirv_enumerant_name(SpvKindStorageClass, finding->storage));
  if (finding->width) json_number(json, "float_width", finding->width);
  if (finding->is_missing) json_bool(json, "undeclared", true);
  if (finding->is_unavailable) json_bool(json, "unavailable", true);
  if (finding->cause) write_cause(json, finding);
  if (finding->host.member) write_device(json, finding, 1);
  json_close(json, '}');
}

// Properties, limits and formats have a list of their own, since schema 1 fixes the kinds in "requirements".
static void write_findings(Json *json, const char *key, const Report *report, bool are_checks) {
  json_open(json, key, '[');
  for (uint32_t i = 0; i < report->findings.count; i++)
    if ((report->findings.items[i].kind >= FINDING_PROPERTY) == are_checks)
      write_finding(json, &report->findings.items[i]);
  json_close(json, ']');
}

void write_reflection(Context *ctx, const Target *target, WordVec module, Module *ir, const Emitted *emitted,
                      Buffer *out) {
  Report report = report_build(ctx, target, module, ir, emitted);
  uint32_t vulkan_minor = report.vulkan_minor;
  for (uint32_t i = 0; i < report.findings.count; i++)
    if (report.findings.items[i].host.vulkan_minor > vulkan_minor)
      vulkan_minor = report.findings.items[i].host.vulkan_minor;

  Json json = {.out = out};
  json_open(&json, NULL, '{');
  json_number(&json, "schema", SCHEMA_VERSION);
  json_text(&json, "environment", target_is_vulkan(target) ? "vulkan" : "opencl");
  write_version(&json, "spirv_version", spirv_minor(module.items[1]));
  if (target_is_vulkan(target)) write_version(&json, "vulkan_version", vulkan_minor);
  write_device(&json, report.findings.items, report.findings.count);
  write_findings(&json, "requirements", &report, false);
  write_findings(&json, "checks", &report, true);
  reflect_interface(&json, &report);
  json_close(&json, '}');
}
