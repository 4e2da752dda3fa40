// What a module offers its host, as members of the reflection's top object.
#include "base/limits.h"
#include "report/findings.h"

#include <inttypes.h>
#include <stdlib.h>

// The variables of one set and binding that are of one descriptor type: views of the same descriptors.
typedef struct DescriptorGroup {
  const char *descriptor_type;
  const IdFacts *variable; // the first
  uint32_t access, format_features;
  bool has_word_view; // a variable after the first reads the buffer in units of 32 bits or more
  WordVec entry_points;
} DescriptorGroup;

typedef struct InterfaceWriter {
  Json *json;
  const Report *report;
  const SpirvIndex *index;
  Arena *arena;
  Map users; // by a variable's id: the indices of its entry points, as a WordVec
} InterfaceWriter;

// Types

static void spell_type(const SpirvIndex *index, const IdFacts *type, uint32_t depth, Buffer *out) {
  const uint32_t *inst = type->inst;
  SpvOp opcode = depth < LIMIT_NESTING ? id_opcode(type) : SpvOpNop;
  switch (opcode) {
  case SpvOpTypeInt: buffer_format(out, "i%u", spirv_word(inst, 2)); return;
  case SpvOpTypeFloat: buffer_format(out, "f%u", spirv_word(inst, 2)); return;
  case SpvOpTypeBool: buffer_text(out, "bool"); return;
  case SpvOpTypeStruct: buffer_text(out, "struct"); return;
  case SpvOpTypeVector:
  case SpvOpTypeMatrix:
    spell_type(index, id_at(index, inst, 2), depth + 1, out);
    buffer_format(out, "x%u", spirv_word(inst, 3));
    return;
  case SpvOpTypeArray:
  case SpvOpTypeRuntimeArray:
    spell_type(index, id_at(index, inst, 2), depth + 1, out);
    buffer_char(out, '[');
    if (opcode == SpvOpTypeArray) buffer_unsigned(out, id_number(id_at(index, inst, 3)));
    buffer_char(out, ']');
    return;
  default: buffer_text(out, spirv_op_name(opcode));
  }
}

static void write_type(const InterfaceWriter *in, const char *key, const IdFacts *type) {
  Buffer text = {.arena = in->arena};
  spell_type(in->index, type, 0, &text);
  json_str(in->json, key, buffer_finish(&text));
}

static void write_enumerant(const InterfaceWriter *in, const char *key, SpvKind kind, uint32_t value) {
  json_text(in->json, key, spirv_enumerant_name(kind, value));
}

static void write_access(const InterfaceWriter *in, uint32_t access) {
  static const char names[][12] = {"none", "read", "write", "read_write"};
  json_text(in->json, "access", names[access]);
}

static void write_image(const InterfaceWriter *in, const uint32_t *image, bool is_sign_extended, uint32_t features) {
  const char *format = vulkan_format_name(image_field(image, IMAGE_FORMAT));
  const IdFacts *texel = id_at(in->index, image, 2);
  json_open(in->json, "image", '{');
  write_enumerant(in, "dim", SpvKindDim, image_field(image, IMAGE_DIM));
  json_bool(in->json, "arrayed", image_field(image, IMAGE_ARRAYED) != 0);
  json_bool(in->json, "multisampled", image_field(image, IMAGE_MULTISAMPLED) != 0);
  if (id_opcode(texel) == SpvOpTypeFloat) json_text(in->json, "numbers", "float");
  if (id_opcode(texel) == SpvOpTypeInt)
    json_text(in->json, "numbers", is_sign_extended || spirv_word(texel->inst, 3) ? "sint" : "uint");
  if (format) json_text(in->json, "format", format);
  if (features) {
    json_open(in->json, "format_features", '[');
    for (uint32_t feature = 0; feature < FORMAT_FEATURE_COUNT; feature++)
      if (features >> feature & 1) json_text(in->json, NULL, format_feature_name((FormatFeature)feature));
    json_close(in->json, ']');
  }
  json_close(in->json, '}');
}

// Entry points

static void write_sizes(const InterfaceWriter *in, const EntryFacts *entry) {
  uint64_t size[3], subgroup_size = entry_subgroup_size(in->report, entry);
  if (entry_workgroup_size(in->index, entry, size)) {
    json_open(in->json, "workgroup_size", '[');
    for (size_t i = 0; i < COUNT_OF(size); i++) json_number(in->json, NULL, size[i]);
    json_close(in->json, ']');
  }
  if (subgroup_size) json_number(in->json, "subgroup_size", subgroup_size);
  uint64_t memory = in->index->is_kernel ? 0 : entry_workgroup_memory(in->index, entry);
  if (memory) json_number(in->json, "workgroup_memory", memory);
}

static void write_argument(const InterfaceWriter *in, const uint32_t *inst) {
  static const uint8_t image_access[] = {ACCESS_READ, ACCESS_WRITE, ACCESS_READ | ACCESS_WRITE};
  const IdFacts *parameter = id_facts(in->index, spirv_result(inst)), *type = id_at(in->index, inst, 1);
  bool is_by_value = id_decoration(parameter, SpvDecorationFuncParamAttr) != NULL;
  if (is_by_value && id_opcode(type) == SpvOpTypePointer) type = id_at(in->index, type->inst, 3);
  json_open(in->json, NULL, '{');
  json_str(in->json, "name", parameter->name);
  if (id_opcode(type) == SpvOpTypePointer || id_opcode(type) == SpvOpTypeUntypedPointerKHR) {
    json_text(in->json, "kind", "pointer");
    write_enumerant(in, "storage_class", SpvKindStorageClass, spirv_word(type->inst, 2));
    if (id_opcode(type) == SpvOpTypePointer) write_type(in, "type", id_at(in->index, type->inst, 3));
  } else if (id_opcode(type) == SpvOpTypeImage) {
    json_text(in->json, "kind", "image");
    write_access(in, image_access[image_field(type->inst, IMAGE_ACCESS) % COUNT_OF(image_access)]);
    write_image(in, type->inst, false, 0);
  } else {
    json_text(in->json, "kind",
              type->layout.size                     ? "value"
              : id_opcode(type) == SpvOpTypeSampler ? "sampler"
                                                    : "handle");
    write_type(in, "type", type);
    if (type->layout.size) json_number(in->json, "size", type->layout.size);
  }
  json_close(in->json, '}');
}

static void write_arguments(const InterfaceWriter *in, const IdFacts *function) {
  json_open(in->json, "arguments", '[');
  if (id_opcode(function) == SpvOpFunction) {
    FOR_SPIRV(inst, in->index, function->inst + spirv_word_count(function->inst) - in->index->words.items) {
      SpvOp opcode = spirv_opcode(inst);
      if (opcode == SpvOpFunctionParameter)
        write_argument(in, inst);
      else if (opcode != SpvOpLine && opcode != SpvOpNoLine)
        break;
    }
  }
  json_close(in->json, ']');
}

static void write_decoration(const InterfaceWriter *in, const char *key, const IdFacts *variable, SpvDecoration kind) {
  const uint32_t *decoration = id_decoration(variable, kind);
  if (decoration) json_number(in->json, key, spirv_word(decoration, 3));
}

static void write_stage_variable(const InterfaceWriter *in, const IdFacts *variable) {
  static const uint8_t interpolations[] = {SpvDecorationFlat, SpvDecorationNoPerspective, SpvDecorationCentroid,
                                           SpvDecorationSample};
  const uint32_t *builtin = id_decoration(variable, SpvDecorationBuiltIn);
  json_open(in->json, NULL, '{');
  json_str(in->json, "name", variable->name);
  write_type(in, "type", variable_pointee(in->index, variable->inst));
  if (builtin) write_enumerant(in, "builtin", SpvKindBuiltIn, spirv_word(builtin, 3));
  write_decoration(in, "location", variable, SpvDecorationLocation);
  write_decoration(in, "component", variable, SpvDecorationComponent);
  write_decoration(in, "index", variable, SpvDecorationIndex);
  json_open(in->json, "interpolation", '[');
  for (size_t i = 0; i < COUNT_OF(interpolations); i++)
    if (id_decoration(variable, interpolations[i])) write_enumerant(in, NULL, SpvKindDecoration, interpolations[i]);
  json_close(in->json, ']');
  json_close(in->json, '}');
}

static void write_stage_variables(const InterfaceWriter *in, const char *key, const EntryFacts *entry,
                                  uint32_t storage) {
  json_open(in->json, key, '[');
  for (uint32_t i = 0; i < entry->variables.count; i++)
    if (variable_storage(entry->variables.items[i]) == storage) write_stage_variable(in, entry->variables.items[i]);
  json_close(in->json, ']');
}

static void write_entry_point(const InterfaceWriter *in, const EntryFacts *entry) {
  json_open(in->json, NULL, '{');
  json_str(in->json, "name", entry->name);
  write_enumerant(in, "model", SpvKindExecutionModel, spirv_word(entry->inst, 1));
  write_sizes(in, entry);
  if (spirv_word(entry->inst, 1) == SpvExecutionModelKernel) {
    write_arguments(in, entry->function);
  } else {
    write_stage_variables(in, "inputs", entry, SpvStorageClassInput);
    write_stage_variables(in, "outputs", entry, SpvStorageClassOutput);
    reflect_kernel(in->json, in->report->ir, entry->name);
  }
  json_close(in->json, '}');
}

// Resources

static void note_users(InterfaceWriter *in, uint32_t entry) {
  const FactsVec *variables = &in->index->entry_points.items[entry].variables;
  for (uint32_t i = 0; i < variables->count; i++) {
    WordVec *users = MAP_ENSURE(in->arena, &in->users, variables->items[i]->id, WordVec);
    VEC_PUSH(in->arena, users, entry);
  }
}

static void add_users(const InterfaceWriter *in, WordVec *entries, const IdFacts *variable) {
  const WordVec *users = map_get(&in->users, variable->id);
  for (uint32_t i = 0; users && i < users->count; i++) VEC_PUSH(in->arena, entries, users->items[i]);
}

static int compare_words(const void *left, const void *right) {
  uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
  return (a > b) - (a < b);
}

static void write_users(const InterfaceWriter *in, WordVec entries) {
  if (entries.count) qsort(entries.items, entries.count, sizeof *entries.items, compare_words);
  json_open(in->json, "entry_points", '[');
  for (uint32_t i = 0; i < entries.count; i++)
    if (i == 0 || entries.items[i] != entries.items[i - 1]) json_number(in->json, NULL, entries.items[i]);
  json_close(in->json, ']');
}

static void write_block_size(const InterfaceWriter *in, const DescriptorGroup *binding, const IdFacts *block) {
  json_number(in->json, "size", block->layout.size);
  const IdFacts *last = last_member(in->index, block);
  uint32_t stride = id_opcode(last) == SpvOpTypeRuntimeArray ? decoration_number(last, SpvDecorationArrayStride) : 0;
  if (stride) json_number(in->json, "stride", stride);
  // The host must then round the buffer's range up: a word that is partly outside it is out of bounds, and may read as
  // 0.
  if (binding->has_word_view && (block->layout.size | stride) % 4) json_number(in->json, "range_multiple", 4);
}

static void write_binding(const InterfaceWriter *in, const DescriptorGroup *binding) {
  const IdFacts *type = variable_element(in->index, binding->variable);
  json_open(in->json, NULL, '{');
  json_str(in->json, "name", binding->variable->name);
  write_decoration(in, "set", binding->variable, SpvDecorationDescriptorSet);
  write_decoration(in, "binding", binding->variable, SpvDecorationBinding);
  json_str(in->json, "descriptor_type", str_format(in->arena, "VK_DESCRIPTOR_TYPE_%s", binding->descriptor_type));
  json_number(in->json, "count", descriptor_count(in->index, binding->variable));
  write_access(in, str_starts_with(str_of(binding->descriptor_type), "STORAGE") ? binding->access : ACCESS_READ);
  if (id_opcode(type) == SpvOpTypeSampledImage) type = id_at(in->index, type->inst, 2);
  if (id_opcode(type) == SpvOpTypeImage)
    write_image(in, type->inst, binding->variable->is_sign_extended, binding->format_features);
  if (id_opcode(type) == SpvOpTypeStruct) write_block_size(in, binding, type);
  write_users(in, binding->entry_points);
  json_close(in->json, '}');
}

static void write_bindings(const InterfaceWriter *in) {
  VEC(DescriptorGroup *) bindings = {0};
  StrMap known = {0};
  for (uint32_t i = 0; i < in->index->variables.count; i++) {
    const IdFacts *variable = in->index->variables.items[i];
    DescriptorGroup found = {.descriptor_type = descriptor_type(in->index, variable), .variable = variable};
    if (!found.descriptor_type) continue;
    void **slot = strmap_slot(in->arena, &known, descriptor_key(in->index, variable));
    if (!*slot) VEC_PUSH(in->arena, &bindings, *slot = arena_copy(in->arena, &found, sizeof found));
    DescriptorGroup *binding = *slot;
    const IdFacts *view = variable_element(in->index, variable);
    binding->has_word_view |= variable != binding->variable && view->layout.alignment[RULES_SCALAR] >= 4;
    binding->format_features |= variable->format_features;
    binding->access |= descriptor_access(in->index, variable);
    add_users(in, &binding->entry_points, variable);
  }
  json_open(in->json, "bindings", '[');
  for (uint32_t i = 0; i < bindings.count; i++) write_binding(in, bindings.items[i]);
  json_close(in->json, ']');
}

static void write_push_constants(const InterfaceWriter *in, const IdFacts *variable) {
  const IdFacts *block = variable_pointee(in->index, variable->inst);
  json_open(in->json, NULL, '{');
  json_str(in->json, "name", variable->name);
  json_number(in->json, "size", block->layout.size);
  json_open(in->json, "members", '[');
  for (uint32_t i = 0; i < member_count(block); i++) {
    json_open(in->json, NULL, '{');
    json_str(in->json, "name", id_member(block, i).name);
    write_type(in, "type", id_at(in->index, block->inst, 2 + i));
    json_number(in->json, "offset", id_member(block, i).offset);
    json_number(in->json, "size", member_size(in->index, block, i));
    json_close(in->json, '}');
  }
  json_close(in->json, ']');
  WordVec entries = {0};
  add_users(in, &entries, variable);
  write_users(in, entries);
  json_close(in->json, '}');
}

// The rest

static void write_specialization(const InterfaceWriter *in, const IdFacts *constant) {
  if (!id_decoration(constant, SpvDecorationSpecId)) return;
  const IdFacts *type = id_at(in->index, constant->inst, 1);
  uint64_t bits = id_opcode(constant) == SpvOpSpecConstantTrue ? 1 : id_number(constant);
  json_open(in->json, NULL, '{');
  json_str(in->json, "name", constant->name);
  write_decoration(in, "id", constant, SpvDecorationSpecId);
  write_type(in, "type", type);
  json_number(in->json, "size", type->layout.size);
  json_str(in->json, "default", str_format(in->arena, "0x%" PRIx64, bits));
  json_close(in->json, '}');
}

static void write_linked(const InterfaceWriter *in, const char *key, bool are_imports) {
  const FactsVec *lists[] = {&in->index->variables, &in->index->functions};
  json_open(in->json, key, '[');
  for (size_t list = 0; list < COUNT_OF(lists); list++) {
    for (uint32_t i = 0; i < lists[list]->count; i++) {
      const IdFacts *symbol = lists[list]->items[i];
      const uint32_t *linkage = id_decoration(symbol, SpvDecorationLinkageAttributes);
      if (!linkage || id_decoration(symbol, SpvDecorationBuiltIn)) continue;
      if ((linkage[spirv_word_count(linkage) - 1] == SpvLinkageTypeImport) == are_imports)
        json_str(in->json, NULL, inst_string(in->index, linkage, 3));
    }
  }
  json_close(in->json, ']');
}

void reflect_interface(Json *json, const Report *report) {
  const SpirvIndex *index = &report->index;
  InterfaceWriter in = {json, report, index, &report->ctx->arena, {{0}}};
  json_open(json, "entry_points", '[');
  for (uint32_t i = 0; i < index->entry_points.count; i++) {
    write_entry_point(&in, &index->entry_points.items[i]);
    note_users(&in, i);
  }
  json_close(json, ']');
  write_bindings(&in);

  json_open(json, "push_constants", '[');
  for (uint32_t i = 0; i < index->variables.count; i++)
    if (variable_storage(index->variables.items[i]) == SpvStorageClassPushConstant)
      write_push_constants(&in, index->variables.items[i]);
  json_close(json, ']');

  json_open(json, "specialization_constants", '[');
  for (uint32_t i = 0; i < index->specializations.count; i++)
    write_specialization(&in, index->specializations.items[i]);
  json_close(json, ']');
  write_linked(&in, "exports", false);
  write_linked(&in, "imports", true);
}
