#include "report/interface.h"

#include "base/limits.h"

#include <inttypes.h>
#include <stdlib.h>

// The variables of one set and binding that are of one descriptor type: views of the same descriptors.
typedef struct Binding {
  uint32_t set, number;
  const char *descriptor_type;
  const IdFacts *variable; // the first
  uint32_t access;
  WordVec entry_points;
} Binding;

typedef struct Interface {
  Json *json;
  const Report *report;
  const SpirvIndex *index;
  Arena *arena;
  Map users; // by a variable's id: the indices of its entry points, as a WordVec
} Interface;

// Types

static void spell_type(const SpirvIndex *index, const IdFacts *type, uint32_t depth, Buffer *out) {
  const uint32_t *inst = type->inst;
  SpvOp opcode = depth < LIMIT_NESTING ? id_opcode(type) : SpvOpNop;
  switch (opcode) {
  case SpvOpTypeInt: buffer_format(out, "i%u", inst_word(inst, 2)); return;
  case SpvOpTypeFloat: buffer_format(out, "f%u", inst_word(inst, 2)); return;
  case SpvOpTypeBool: buffer_text(out, "bool"); return;
  case SpvOpTypeStruct: buffer_text(out, "struct"); return;
  case SpvOpTypeVector:
  case SpvOpTypeMatrix:
    spell_type(index, id_at(index, inst, 2), depth + 1, out);
    buffer_format(out, "x%u", inst_word(inst, 3));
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

static void write_type(const Interface *in, const char *key, const IdFacts *type) {
  Buffer text = {.arena = in->arena};
  spell_type(in->index, type, 0, &text);
  json_str(in->json, key, buffer_finish(&text));
}

static void write_enumerant(const Interface *in, const char *key, SpvKind kind, uint32_t value) {
  json_text(in->json, key, spirv_enumerant_name(kind, value));
}

static void write_access(const Interface *in, uint32_t access) {
  static const char names[][12] = {"none", "read", "write", "read_write"};
  json_text(in->json, "access", names[access]);
}

static void write_image(const Interface *in, const uint32_t *image, bool is_sign_extended) {
  const char *format = vulkan_format_name(inst_word(image, IMAGE_WORD_FORMAT));
  const IdFacts *texel = id_at(in->index, image, 2);
  json_open(in->json, "image", '{');
  write_enumerant(in, "dim", SpvKindDim, inst_word(image, IMAGE_WORD_DIM));
  json_bool(in->json, "arrayed", inst_word(image, IMAGE_WORD_ARRAYED) != 0);
  json_bool(in->json, "multisampled", inst_word(image, IMAGE_WORD_MS) != 0);
  if (id_opcode(texel) == SpvOpTypeFloat) json_text(in->json, "numbers", "float");
  if (id_opcode(texel) == SpvOpTypeInt)
    json_text(in->json, "numbers", is_sign_extended || inst_word(texel->inst, 3) ? "sint" : "uint");
  if (format) json_text(in->json, "format", format);
  json_close(in->json, '}');
}

// Entry points

static void write_size(const Interface *in, const char *key, const uint32_t *inst, uint32_t at, bool as_ids) {
  json_open(in->json, key, '[');
  for (uint32_t i = at; i < at + 3; i++)
    json_number(in->json, NULL, as_ids ? id_number(id_facts(in->index, inst_word(inst, i))) : inst_word(inst, i));
  json_close(in->json, ']');
}

static const uint32_t *find_mode(const EntryFacts *entry, SpvExecutionMode mode) {
  for (uint32_t i = 0; i < entry->function->modes.count; i++)
    if (inst_word(entry->function->modes.items[i], 2) == (uint32_t)mode) return entry->function->modes.items[i];
  return NULL;
}

// A shader cannot state its subgroup size: only the host can ask for one, and only the IR knows which.
static uint64_t wanted_wave_size(const Interface *in, const EntryFacts *entry) {
  Value *symbol = in->report->ir ? module_find_symbol(in->report->ir, entry->name) : NULL;
  if (!symbol || symbol->op != OP_FUNCTION) return 0;
  const Str *sizes = attr_string(&as_function(symbol)->attrs->function, "hlsl.wavesize");
  uint64_t least = 0, most = 0, preferred = 0;
  Str rest = sizes ? *sizes : STR("");
  if (str_eat_number(&rest, &least) && str_eat(&rest, ",") && str_eat_number(&rest, &most) && str_eat(&rest, ","))
    str_eat_number(&rest, &preferred);
  return preferred ? preferred : least;
}

static void write_sizes(const Interface *in, const EntryFacts *entry) {
  const uint32_t *size = find_mode(entry, SpvExecutionModeLocalSize);
  if (!size) size = find_mode(entry, SpvExecutionModeLocalSizeId);
  // A constant that is the built-in overrides the modes.
  if (in->index->workgroup_size && inst_word(entry->inst, 1) == SpvExecutionModelGLCompute)
    write_size(in, "workgroup_size", in->index->workgroup_size, 3, true);
  else if (size)
    write_size(in, "workgroup_size", size, 3, spirv_opcode(size) == SpvOpExecutionModeId);
  const uint32_t *mode = find_mode(entry, SpvExecutionModeSubgroupSize);
  uint64_t subgroup_size = mode ? inst_word(mode, 3) : wanted_wave_size(in, entry);
  if (subgroup_size) json_number(in->json, "subgroup_size", subgroup_size);
}

static void write_argument(const Interface *in, const uint32_t *inst) {
  static const uint8_t image_access[] = {ACCESS_READ, ACCESS_WRITE, ACCESS_READ | ACCESS_WRITE};
  const IdFacts *parameter = id_facts(in->index, inst_result(inst)), *type = id_at(in->index, inst, 1);
  bool is_by_value = id_decoration(parameter, SpvDecorationFuncParamAttr) != NULL;
  if (is_by_value && id_opcode(type) == SpvOpTypePointer) type = id_at(in->index, type->inst, 3);
  json_open(in->json, NULL, '{');
  json_str(in->json, "name", parameter->name);
  if (id_opcode(type) == SpvOpTypePointer || id_opcode(type) == SpvOpTypeUntypedPointerKHR) {
    json_text(in->json, "kind", "pointer");
    write_enumerant(in, "storage_class", SpvKindStorageClass, inst_word(type->inst, 2));
    if (id_opcode(type) == SpvOpTypePointer) write_type(in, "type", id_at(in->index, type->inst, 3));
  } else if (id_opcode(type) == SpvOpTypeImage) {
    json_text(in->json, "kind", "image");
    write_access(in, image_access[inst_word(type->inst, IMAGE_WORD_ACCESS) % COUNT_OF(image_access)]);
    write_image(in, type->inst, false);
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

static void write_arguments(const Interface *in, const IdFacts *function) {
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

static void write_decoration(const Interface *in, const char *key, const IdFacts *variable, SpvDecoration kind) {
  const uint32_t *decoration = id_decoration(variable, kind);
  if (decoration) json_number(in->json, key, inst_word(decoration, 3));
}

static void write_stage_variable(const Interface *in, const IdFacts *variable) {
  static const uint8_t interpolations[] = {SpvDecorationFlat, SpvDecorationNoPerspective, SpvDecorationCentroid,
                                           SpvDecorationSample};
  const uint32_t *builtin = id_decoration(variable, SpvDecorationBuiltIn);
  json_open(in->json, NULL, '{');
  json_str(in->json, "name", variable->name);
  write_type(in, "type", variable_pointee(in->index, variable->inst));
  if (builtin) write_enumerant(in, "builtin", SpvKindBuiltIn, inst_word(builtin, 3));
  write_decoration(in, "location", variable, SpvDecorationLocation);
  write_decoration(in, "component", variable, SpvDecorationComponent);
  write_decoration(in, "index", variable, SpvDecorationIndex);
  json_open(in->json, "interpolation", '[');
  for (size_t i = 0; i < COUNT_OF(interpolations); i++)
    if (id_decoration(variable, interpolations[i])) write_enumerant(in, NULL, SpvKindDecoration, interpolations[i]);
  json_close(in->json, ']');
  json_close(in->json, '}');
}

static void write_stage_variables(const Interface *in, const char *key, const EntryFacts *entry, uint32_t storage) {
  json_open(in->json, key, '[');
  for (uint32_t i = 0; i < entry->variables.count; i++) {
    const IdFacts *variable = id_facts(in->index, entry->variables.items[i]);
    if (inst_word(variable->inst, 3) == storage) write_stage_variable(in, variable);
  }
  json_close(in->json, ']');
}

static void write_entry_point(const Interface *in, const EntryFacts *entry) {
  json_open(in->json, NULL, '{');
  json_str(in->json, "name", entry->name);
  write_enumerant(in, "model", SpvKindExecutionModel, inst_word(entry->inst, 1));
  write_sizes(in, entry);
  if (inst_word(entry->inst, 1) == SpvExecutionModelKernel) {
    write_arguments(in, entry->function);
  } else {
    write_stage_variables(in, "inputs", entry, SpvStorageClassInput);
    write_stage_variables(in, "outputs", entry, SpvStorageClassOutput);
  }
  json_close(in->json, '}');
}

// Resources

static void note_users(Interface *in, uint32_t entry) {
  const WordVec *variables = &in->index->entry_points.items[entry].variables;
  for (uint32_t i = 0; i < variables->count; i++) {
    WordVec *users = map_get(&in->users, variables->items[i]);
    if (!users) map_put(in->arena, &in->users, variables->items[i], users = ARENA_NEW(in->arena, WordVec));
    VEC_PUSH(in->arena, users, entry);
  }
}

static void add_users(const Interface *in, WordVec *entries, const IdFacts *variable) {
  const WordVec *users = map_get(&in->users, variable->id);
  for (uint32_t i = 0; users && i < users->count; i++) VEC_PUSH(in->arena, entries, users->items[i]);
}

static int compare_words(const void *left, const void *right) {
  uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
  return (a > b) - (a < b);
}

static void write_users(const Interface *in, WordVec entries) {
  if (entries.count) qsort(entries.items, entries.count, sizeof *entries.items, compare_words);
  json_open(in->json, "entry_points", '[');
  for (uint32_t i = 0; i < entries.count; i++)
    if (i == 0 || entries.items[i] != entries.items[i - 1]) json_number(in->json, NULL, entries.items[i]);
  json_close(in->json, ']');
}

// After "VK_DESCRIPTOR_TYPE_".
static const char *descriptor_type(const IdFacts *type, uint32_t storage) {
  if (storage == SpvStorageClassStorageBuffer || id_decoration(type, SpvDecorationBufferBlock)) return "STORAGE_BUFFER";
  if (storage == SpvStorageClassUniform) return "UNIFORM_BUFFER";
  uint32_t dim = inst_word(type->inst, IMAGE_WORD_DIM);
  bool is_storage = inst_word(type->inst, IMAGE_WORD_SAMPLED) == 2;
  switch (id_opcode(type)) {
  case SpvOpTypeSampler: return "SAMPLER";
  case SpvOpTypeSampledImage: return "COMBINED_IMAGE_SAMPLER";
  case SpvOpTypeAccelerationStructureKHR: return "ACCELERATION_STRUCTURE_KHR";
  case SpvOpTypeImage:
    if (dim == SpvDimSubpassData) return "INPUT_ATTACHMENT";
    if (dim == SpvDimBuffer) return is_storage ? "STORAGE_TEXEL_BUFFER" : "UNIFORM_TEXEL_BUFFER";
    return is_storage ? "STORAGE_IMAGE" : "SAMPLED_IMAGE";
  default: return NULL;
  }
}

static void write_block_size(const Interface *in, const IdFacts *block) {
  json_number(in->json, "size", block->layout.size);
  const IdFacts *last = id_at(in->index, block->inst, spirv_word_count(block->inst) - 1);
  if (id_opcode(last) == SpvOpTypeRuntimeArray) write_decoration(in, "stride", last, SpvDecorationArrayStride);
}

static void write_binding(const Interface *in, const Binding *binding) {
  IdFacts *whole = variable_pointee(in->index, binding->variable->inst), *type = innermost_element(in->index, whole);
  uint64_t count = 1;
  for (const IdFacts *array = whole; array != type; array = id_at(in->index, array->inst, 2))
    count *= id_number(id_at(in->index, array->inst, 3));
  json_open(in->json, NULL, '{');
  json_str(in->json, "name", binding->variable->name);
  json_number(in->json, "set", binding->set);
  json_number(in->json, "binding", binding->number);
  json_str(in->json, "descriptor_type", str_format(in->arena, "VK_DESCRIPTOR_TYPE_%s", binding->descriptor_type));
  json_number(in->json, "count", count);
  write_access(in, str_starts_with(str_of(binding->descriptor_type), "STORAGE") ? binding->access : ACCESS_READ);
  if (id_opcode(type) == SpvOpTypeSampledImage) type = id_at(in->index, type->inst, 2);
  if (id_opcode(type) == SpvOpTypeImage) write_image(in, type->inst, binding->variable->is_sign_extended);
  if (id_opcode(type) == SpvOpTypeStruct) write_block_size(in, type);
  write_users(in, binding->entry_points);
  json_close(in->json, '}');
}

static void write_bindings(const Interface *in) {
  VEC(Binding *) bindings = {0};
  StrMap known = {0};
  for (uint32_t i = 0; i < in->index->variables.count; i++) {
    const uint32_t *inst = in->index->variables.items[i];
    const IdFacts *variable = id_facts(in->index, inst_result(inst));
    const uint32_t *set = id_decoration(variable, SpvDecorationDescriptorSet);
    const uint32_t *number = id_decoration(variable, SpvDecorationBinding);
    const char *type =
        descriptor_type(innermost_element(in->index, variable_pointee(in->index, inst)), inst_word(inst, 3));
    if (!set || !number || !type) continue;
    Binding found = {inst_word(set, 3), inst_word(number, 3), type, variable, 0, {0}};
    void **slot = strmap_slot(in->arena, &known, str_format(in->arena, "%u %u %s", found.set, found.number, type));
    if (!*slot) VEC_PUSH(in->arena, &bindings, *slot = arena_copy(in->arena, &found, sizeof found));
    Binding *binding = *slot;
    binding->access |= descriptor_access(in->index, variable);
    add_users(in, &binding->entry_points, variable);
  }
  json_open(in->json, "bindings", '[');
  for (uint32_t i = 0; i < bindings.count; i++) write_binding(in, bindings.items[i]);
  json_close(in->json, ']');
}

static void write_push_constants(const Interface *in, const IdFacts *variable) {
  const IdFacts *block = variable_pointee(in->index, variable->inst);
  json_open(in->json, NULL, '{');
  json_str(in->json, "name", variable->name);
  json_number(in->json, "size", block->layout.size);
  json_open(in->json, "members", '[');
  for (uint32_t i = 0; id_opcode(block) == SpvOpTypeStruct && i + 2 < spirv_word_count(block->inst); i++) {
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

static void write_specialization(const Interface *in, const IdFacts *constant) {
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

static void write_linked(const Interface *in, const char *key, bool are_imports) {
  const InstVec *lists[] = {&in->index->variables, &in->index->functions};
  json_open(in->json, key, '[');
  for (size_t list = 0; list < COUNT_OF(lists); list++) {
    for (uint32_t i = 0; i < lists[list]->count; i++) {
      const IdFacts *symbol = id_facts(in->index, inst_result(lists[list]->items[i]));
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
  Interface in = {json, report, index, &report->ctx->arena, {{0}}};
  json_open(json, "entry_points", '[');
  for (uint32_t i = 0; i < index->entry_points.count; i++) {
    write_entry_point(&in, &index->entry_points.items[i]);
    note_users(&in, i);
  }
  json_close(json, ']');
  write_bindings(&in);

  json_open(json, "push_constants", '[');
  for (uint32_t i = 0; i < index->variables.count; i++)
    if (inst_word(index->variables.items[i], 3) == SpvStorageClassPushConstant)
      write_push_constants(&in, id_facts(index, inst_result(index->variables.items[i])));
  json_close(json, ']');

  json_open(json, "specialization_constants", '[');
  for (uint32_t i = 0; i < index->specializations.count; i++) {
    const IdFacts *constant = id_facts(index, inst_result(index->specializations.items[i]));
    if (id_decoration(constant, SpvDecorationSpecId)) write_specialization(&in, constant);
  }
  json_close(json, ']');
  write_linked(&in, "exports", false);
  write_linked(&in, "imports", true);
}
