// How a Vulkan host launches a kernel: more members of an entry point's object in the reflection.
#include "builtin/builtin.h"
#include "ir/host_interface.h"
#include "report/findings.h"

static void write_argument(Json *json, const HostInterface *host, const KernelArgument *argument) {
  static const char kinds[][24] = {[ARGUMENT_BUFFER] = "buffer",
                                   [ARGUMENT_PUSHED_VALUE] = "value",
                                   [ARGUMENT_STORED_VALUE] = "value",
                                   [ARGUMENT_LOCAL] = "local",
                                   [ARGUMENT_SAMPLED_IMAGE] = "sampled_image",
                                   [ARGUMENT_STORAGE_IMAGE] = "storage_image",
                                   [ARGUMENT_UNIFORM_TEXELS] = "uniform_texel_buffer",
                                   [ARGUMENT_STORAGE_TEXELS] = "storage_texel_buffer",
                                   [ARGUMENT_SAMPLER] = "sampler"};
  static const char words[HOST_WORD_COUNT][28] = {"channel_order_offset", "channel_data_type_offset", "mask_offset"};
  json_open(json, NULL, '{');
  json_str(json, "name", argument->name);
  json_text(json, "kind", argument->is_address ? "address" : kinds[argument->kind]);
  if (argument->kind == ARGUMENT_LOCAL) json_number(json, "size_constant", spec_id_of(argument->bytes));
  if (has_descriptor(argument)) {
    json_number(json, "set", host->argument_set);
    json_number(json, "binding", argument->binding);
  }
  if (is_value_argument(argument)) {
    json_number(json, "offset", argument->offset);
    json_number(json, "size", argument->size);
  }
  for (HostWord word = 0; word < HOST_WORD_COUNT; word++)
    if (argument->words >> word & 1) json_number(json, words[word], argument->word_offsets[word]);
  if (argument->kind == ARGUMENT_STORED_VALUE && host->has_uniform_values) json_text(json, "descriptor", "uniform");
  json_close(json, '}');
}

static void write_literal_samplers(Json *json, const HostInterface *host) {
  static const char addressing[][16] = {"none", "clamp_to_edge", "clamp", "repeat", "mirrored_repeat"};
  json_open(json, "literal_samplers", '[');
  for (uint32_t i = 0; i < host->literal_samplers.count; i++) {
    uint32_t mask = host->literal_samplers.items[i];
    json_open(json, NULL, '{');
    json_number(json, "set", LITERAL_SAMPLER_SET);
    json_number(json, "binding", i);
    json_bool(json, "normalized", mask & SAMPLER_NORMALIZED);
    json_text(json, "addressing", addressing[sampler_addressing(mask)]);
    json_text(json, "filter", mask & SAMPLER_LINEAR ? "linear" : "nearest");
    json_close(json, '}');
  }
  json_close(json, ']');
}

static void write_launch(Json *json, const HostInterface *host) {
  static const char constants[LAUNCH_CONSTANT_COUNT][16] = {"local_size", "global_offset", "work_dim"};
  static const char regions[REGION_VALUE_COUNT][20] = {"first_id",    "first_group", "global_offset",
                                                       "global_size", "group_count", "enqueued_local_size"};
  json_open(json, "constants", '{');
  for (uint32_t i = 0; i < LAUNCH_CONSTANT_COUNT; i++) {
    const Value *constant = host->constants[i];
    if (!constant) continue;
    json_open(json, constants[i], '[');
    if (constant->type->kind != TYPE_VECTOR) json_number(json, NULL, spec_id_of(constant));
    for (uint32_t j = 0; constant->type->kind == TYPE_VECTOR && j < 3; j++)
      json_number(json, NULL, spec_id_of(operand(constant, j)));
    json_close(json, ']');
  }
  json_close(json, '}');
  json_open(json, "region_offsets", '{');
  for (RegionValue value = 0; value < REGION_VALUE_COUNT; value++)
    if (host->region_values >> value & 1) json_number(json, regions[value], region_value_offset(host, value));
  json_close(json, '}');
}

static void open_buffer(Json *json, const char *key, uint32_t set) {
  json_open(json, key, '{');
  json_number(json, "set", set);
  json_number(json, "binding", 0);
}

static void write_variables(Json *json, const Module *m) {
  const HostInterface *host = m->host_interface;
  open_buffer(json, "variables", host->variable_set);
  json_number(json, "size", host->variable_bytes);
  json_str(json, "initial_bytes", spell_bytes(m->scratch, host->initial_bytes, host->initial_bytes.size));
  json_open(json, "members", '[');
  for (uint32_t i = 0; i < host->variables.count; i++) {
    json_open(json, NULL, '{');
    json_str(json, "name", host->variables.items[i].name);
    json_number(json, "offset", host->variables.items[i].offset);
    json_number(json, "size", host->variables.items[i].size);
    json_close(json, '}');
  }
  json_close(json, ']');
  json_close(json, '}');
}

static void write_printf(Json *json, const Module *m) {
  const HostInterface *host = m->host_interface;
  open_buffer(json, "printf", host->printf_set);
  json_open(json, "formats", '[');
  for (uint32_t i = 0; i < host->formats.count; i++) {
    const PrintFormat *format = &host->formats.items[i];
    json_open(json, NULL, '{');
    json_str(json, "bytes", spell_bytes(m->scratch, format->text, format->text.size));
    json_str(json, "text", format->text);
    json_open(json, "sizes", '[');
    for (size_t j = 0; j < format->sizes.size; j++) json_number(json, NULL, (uint8_t)format->sizes.data[j]);
    json_close(json, ']');
    json_close(json, '}');
  }
  json_close(json, ']');
  json_close(json, '}');
}

void reflect_kernel(Json *json, const Module *m, Str name) {
  const Value *symbol = m && m->host_interface ? module_find_symbol(m, name) : NULL;
  if (!symbol || symbol->op != OP_FUNCTION || !as_function(symbol)->entry_point) return;
  const KernelInterface *kernel = as_function(symbol)->entry_point->kernel;
  json_open(json, "kernel", '{');
  json_open(json, "arguments", '[');
  for (uint32_t i = 0; i < kernel->argument_count; i++) write_argument(json, m->host_interface, &kernel->arguments[i]);
  json_close(json, ']');
  json_number(json, "push_constant_bytes", kernel->push_constant_bytes);
  if (kernel->required_size[0]) {
    json_open(json, "required_local_size", '[');
    for (uint32_t i = 0; i < 3; i++) json_number(json, NULL, kernel->required_size[i]);
    json_close(json, ']');
  }
  if (m->host_interface->literal_samplers.count) write_literal_samplers(json, m->host_interface);
  write_launch(json, m->host_interface);
  if (m->host_interface->variable_bytes) write_variables(json, m);
  if (kernel->prints) write_printf(json, m);
  json_close(json, '}');
}
