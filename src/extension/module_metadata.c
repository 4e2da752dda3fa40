// The named metadata that stands for a module-level instruction, as in the Khronos translator: !spirv.NAME lists the
// operands of each OpNAME. decorations.c has !spirv.ExecutionMode.
#include "check/check.h"
#include "extension/parts.h"

// One item of a list.
typedef struct Request {
  Module *m;
  const NamedMetadata *list;
  const Md *operands;
} Request;

PRINTF_LIKE(2, 3) static _Noreturn void refuse(const Request *r, const char *format, ...) {
  Buffer complaint = {.arena = r->m->arena};
  va_list arguments;
  va_start(arguments, format);
  buffer_format_list(&complaint, format, arguments);
  va_end(arguments);
  fail_at(r->m->ctx, r->list->position, "!%.*s %s", STR_ARG(r->list->name), buffer_finish(&complaint).data);
}

static const GrammarEntry *enumerant_at(const Request *r, uint32_t index, SpvKind kind) {
  uint64_t number = 0;
  const GrammarEntry *entry = NULL;
  if (md_int(md_item(r->operands, index), &number) && number <= UINT32_MAX)
    entry = spirv_enumerant(kind, (uint32_t)number);
  if (!entry) refuse(r, "must have a known %s as operand %u", spirv_kind_name(kind), index + 1);
  return entry;
}

static Str only_string(const Request *r) {
  Str text = md_string(md_item(r->operands, 0));
  if (!text.size) refuse(r, "must list tuples that each hold a name");
  return text;
}

static void add_root(const Request *r, SpvOp opcode, Value *const *values, uint32_t count) {
  Module *m = r->m;
  VEC_PUSH(m->arena, &m->roots, const_spirv(m, opcode, m->void_type, values, count));
}

static SpvAddressingModel addressing_of(uint32_t pointer_bits) {
  if (!pointer_bits) return SpvAddressingModelLogical;
  return pointer_bits == 32 ? SpvAddressingModelPhysical32 : SpvAddressingModelPhysical64;
}

// The target decides both models, so the metadata can only agree with it.
static void check_memory_model(const Request *r) {
  const Module *m = r->m;
  const GrammarEntry *addressing = enumerant_at(r, 0, SpvKindAddressingModel);
  const GrammarEntry *memory = enumerant_at(r, 1, SpvKindMemoryModel);
  bool is_logical = m->target->has_logical_pointers;
  uint32_t own_addressing = m->target->addressing_model, own_memory = m->target->memory_model;
  // The Khronos translator takes a kernel's pointer width from the triple, whatever the metadata says. Its front ends
  // for vector kernels also ask for the Simple memory model, which promises no order at all, so OpenCL's satisfies it.
  bool follows_translator = own_memory == SpvMemoryModelOpenCL && m->options->profile.accepts_any_kernel_memory_model;
  bool is_physical =
      addressing->value == SpvAddressingModelPhysical32 || addressing->value == SpvAddressingModelPhysical64;
  // On Vulkan, a kernel's models are those that it is lowered from.
  if (m->host_interface && is_physical && memory->value == SpvMemoryModelOpenCL) return;
  // If the options override the module's triple, they also override a width that merely agrees with that triple.
  bool repeats_triple = addressing->value == (uint32_t)addressing_of(triple_pointer_bits(m->triple));
  if (addressing->value != own_addressing && (is_logical || !is_physical || !(follows_translator || repeats_triple)))
    refuse(r, "asks for %s addressing, and this target has %s", spirv_entry_name(addressing),
           spirv_enumerant_name(SpvKindAddressingModel, own_addressing));
  if (memory->value != own_memory && !(follows_translator && memory->value == SpvMemoryModelSimple))
    refuse(r, "asks for the memory model %s, and llspv writes only %s for this target", spirv_entry_name(memory),
           spirv_enumerant_name(SpvKindMemoryModel, own_memory));
}

// The requirements solver later checks the capability against the version, the extensions and what the user avoids.
static void declare_capability(const Request *r) {
  const GrammarEntry *capability = enumerant_at(r, 0, SpvKindCapability);
  if (!target_environment_has(r->m->target, capability))
    refuse(r, "names %s, which a module for this target cannot declare", spirv_entry_name(capability));
  const char *fault = capability_fault(r->m, capability->value);
  if (fault) fail_at(r->m->ctx, r->list->position, "%s", fault);
  add_root(r, SpvOpCapability, VALUES(const_literal(r->m, capability->value)));
}

static void declare_extension(const Request *r) {
  Module *m = r->m;
  Str name = only_string(r);
  SpvExtension extension = SpvExtensionCount;
  if (!spirv_extension_named(name, &extension)) refuse(r, "names the unknown extension '%.*s'", STR_ARG(name));
  if (!may_use(m->target, as_last_resort((Feature){.kind = FEATURE_EXTENSION, .value = extension})))
    refuse(r, "needs the extension %.*s; allow it with %s=+%.*s", STR_ARG(name), m->options->profile.extensions_flag,
           STR_ARG(name));
  uint32_t minor = missing_minor(m, extension);
  if (minor) refuse(r, "names %.*s, which needs a target of SPIR-V 1.%u", STR_ARG(name), (unsigned)minor);
  add_root(r, SpvOpExtension, VALUES(const_string(m, name)));
}

// A language, its version, and perhaps a file's name, alone or in a tuple.
static void declare_language(const Request *r) {
  Module *m = r->m;
  Value *language = const_literal(m, enumerant_at(r, 0, SpvKindSourceLanguage)->value);
  uint64_t number = 0;
  if (!md_int(md_item(r->operands, 1), &number)) refuse(r, "must have a version as operand 2");
  Value *version = const_literal(m, (uint32_t)number);
  const Md *file = md_item(r->operands, 2);
  Str name = md_string(md_count(file) ? md_item(file, 0) : file);
  if (name.size)
    add_root(r, SpvOpSource,
             VALUES(language, version, const_spirv(m, SpvOpString, m->void_type, VALUES(const_string(m, name)))));
  else
    add_root(r, SpvOpSource, VALUES(language, version));
}

// An execution model, a function and a name. Only the function itself can say that it is an entry point.
static void check_entry_point(const Request *r) {
  Value *function = md_value(md_item(r->operands, 1));
  const EntryPoint *entry = function && function->op == OP_FUNCTION ? as_function(function)->entry_point : NULL;
  if (!entry || (uint32_t)entry->model != enumerant_at(r, 0, SpvKindExecutionModel)->value ||
      !str_equal(entry->name, md_string(md_item(r->operands, 2))))
    refuse(r, "cannot make or rename an entry point: give the function spir_kernel or \"hlsl.shader\"");
}

static void obey(const Request *r, Str instruction, bool is_first) {
  if (str_is(instruction, "MemoryModel"))
    check_memory_model(r);
  else if (str_is(instruction, "Capability"))
    declare_capability(r);
  else if (str_is(instruction, "Extension"))
    declare_extension(r);
  else if (str_is(instruction, "Source") && is_first) // linking repeats it for each module
    declare_language(r);
  else if (str_is(instruction, "SourceExtension"))
    add_root(r, SpvOpSourceExtension, VALUES(const_string(r->m, only_string(r))));
  else if (str_is(instruction, "EntryPoint"))
    check_entry_point(r);
}

void lower_module_metadata(Module *m) {
  for (uint32_t i = 0; i < m->named_metadata.count; i++) {
    const NamedMetadata *list = &m->named_metadata.items[i];
    Str instruction = list->name;
    if (!str_eat(&instruction, "spirv.")) continue;
    for (uint32_t j = 0; j < md_count(list->tuple); j++)
      obey(&(Request){m, list, md_item(list->tuple, j)}, instruction, j == 0);
  }
}
