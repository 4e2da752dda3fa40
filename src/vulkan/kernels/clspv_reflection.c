// NonSemantic.ClspvReflection: the host's interface as instructions in the module, which is where clvk looks for it.
//
//   kernel void k(global int *out)   ->   %k = Kernel @k "k" 1 0 ""
//                                         %info = ArgumentInfo "out" "int*" GLOBAL NONE 0
//                                         ArgumentStorageBuffer %k 0 0 0 %info      (ordinal, set and binding)
#include "vulkan/kernels/kernels.h"

static Value *record(Module *m, SpvClspv instruction, Value *const *values, uint32_t count) {
  Value *inst = const_ext_inst(m, SpvSetClspv, instruction, m->void_type, values, count);
  VEC_PUSH(m->arena, &m->roots, inst);
  return inst;
}

static Value *text(Module *m, Str s) { return const_spirv(m, SpvOpString, m->void_type, VALUES(const_string(m, s))); }

// Arguments.

// The values of clGetKernelArgInfo.
enum {
  CL_ADDRESS_GLOBAL = 0x119B,
  CL_ADDRESS_LOCAL = 0x119C,
  CL_ADDRESS_CONSTANT = 0x119D,
  CL_ADDRESS_PRIVATE = 0x119E,
  CL_ACCESS_READ_ONLY = 0x11A0,
  CL_ACCESS_WRITE_ONLY = 0x11A1,
  CL_ACCESS_READ_WRITE = 0x11A2,
  CL_ACCESS_NONE = 0x11A3,
  CL_TYPE_CONST = 1,
  CL_TYPE_RESTRICT = 2,
  CL_TYPE_VOLATILE = 4,
};

static uint32_t address_qualifier(uint64_t space) {
  return space == SPACE_FUNCTION    ? CL_ADDRESS_PRIVATE
         : space == SPACE_CONSTANT  ? CL_ADDRESS_CONSTANT
         : space == SPACE_WORKGROUP ? CL_ADDRESS_LOCAL
                                    : CL_ADDRESS_GLOBAL;
}

static uint32_t access_qualifier(Str access) {
  return str_is(access, "read_only")    ? CL_ACCESS_READ_ONLY
         : str_is(access, "write_only") ? CL_ACCESS_WRITE_ONLY
         : str_is(access, "read_write") ? CL_ACCESS_READ_WRITE
                                        : CL_ACCESS_NONE;
}

static uint32_t type_qualifiers(Str words) {
  return (str_contains(words, "const") ? CL_TYPE_CONST : 0) | (str_contains(words, "restrict") ? CL_TYPE_RESTRICT : 0) |
         (str_contains(words, "volatile") ? CL_TYPE_VOLATILE : 0);
}

static const Md *argument_fact(const KernelInterface *kernel, const char *kind, uint32_t ordinal) {
  return md_item(md_attached(&kernel->function->value, kind), ordinal);
}

// Only the name, if the front end has left no kernel_arg_* metadata.
static Value *record_argument_info(Module *m, const KernelInterface *kernel, uint32_t ordinal) {
  Value *name = text(m, kernel->arguments[ordinal].name);
  Str type = md_string(argument_fact(kernel, "kernel_arg_type", ordinal));
  uint64_t space = 0;
  if (!type.size || !md_int(argument_fact(kernel, "kernel_arg_addr_space", ordinal), &space))
    return record(m, SpvClspvArgumentInfo, VALUES(name));
  uint32_t access = access_qualifier(md_string(argument_fact(kernel, "kernel_arg_access_qual", ordinal)));
  uint32_t qualifiers = type_qualifiers(md_string(argument_fact(kernel, "kernel_arg_type_qual", ordinal)));
  return record(m, SpvClspvArgumentInfo,
                VALUES(name, text(m, type), const_i32(m, address_qualifier(space)), const_i32(m, access),
                       const_i32(m, qualifiers)));
}

static void record_argument(Module *m, const KernelInterface *kernel, Value *declaration, uint32_t index) {
  static const uint8_t descriptors[] = {[ARGUMENT_BUFFER] = SpvClspvArgumentStorageBuffer,
                                        [ARGUMENT_SAMPLED_IMAGE] = SpvClspvArgumentSampledImage,
                                        [ARGUMENT_STORAGE_IMAGE] = SpvClspvArgumentStorageImage,
                                        [ARGUMENT_UNIFORM_TEXELS] = SpvClspvArgumentUniformTexelBuffer,
                                        [ARGUMENT_STORAGE_TEXELS] = SpvClspvArgumentStorageTexelBuffer,
                                        [ARGUMENT_SAMPLER] = SpvClspvArgumentSampler};
  static const uint8_t words[HOST_WORD_COUNT] = {
      [WORD_CHANNEL_ORDER] = SpvClspvImageArgumentInfoChannelOrderPushConstant,
      [WORD_CHANNEL_TYPE] = SpvClspvImageArgumentInfoChannelDataTypePushConstant,
      [WORD_SAMPLER_MASK] = SpvClspvNormalizedSamplerMaskPushConstant};
  const HostInterface *host = m->host_interface;
  const KernelArgument *argument = &kernel->arguments[index];
  Value *info = record_argument_info(m, kernel, index), *ordinal = const_i32(m, index);
  Value *set = const_i32(m, host->argument_set), *binding = const_i32(m, argument->binding);
  Value *offset = const_i32(m, argument->offset), *size = const_i32(m, argument->size);
  switch (argument->kind) {
  case ARGUMENT_PUSHED_VALUE:
    record(m, argument->is_address ? SpvClspvArgumentPointerPushConstant : SpvClspvArgumentPodPushConstant,
           VALUES(declaration, ordinal, offset, size, info));
    break;
  case ARGUMENT_STORED_VALUE:
    record(m,
           argument->is_address       ? SpvClspvArgumentPointerUniform
           : host->has_uniform_values ? SpvClspvArgumentPodUniform
                                      : SpvClspvArgumentPodStorageBuffer,
           VALUES(declaration, ordinal, set, binding, offset, size, info));
    break;
  case ARGUMENT_LOCAL: // in elements of one byte
    record(m, SpvClspvArgumentWorkgroup,
           VALUES(declaration, ordinal, const_i32(m, spec_id_of(argument->bytes)), const_i32(m, 1), info));
    break;
  default: record(m, descriptors[argument->kind], VALUES(declaration, ordinal, set, binding, info));
  }
  for (HostWord word = 0; word < HOST_WORD_COUNT; word++)
    if (argument->words >> word & 1)
      record(m, words[word], VALUES(declaration, ordinal, const_i32(m, argument->word_offsets[word]), const_i32(m, 4)));
}

// Kernels.

static void spell_numbers(Buffer *out, const Function *fn, const char *attribute) {
  const Md *numbers = md_attached(&fn->value, attribute);
  if (!md_count(numbers)) return;
  buffer_format(out, "%s%s", out->size ? " " : "", attribute);
  for (uint32_t i = 0; i < md_count(numbers); i++) {
    uint64_t number = 0;
    md_int(md_item(numbers, i), &number);
    buffer_char(out, i ? ',' : '(');
    buffer_unsigned(out, number);
  }
  buffer_char(out, ')');
}

static void spell_type_hint(Module *m, Buffer *out, const Function *fn) {
  static const char names[][8] = {"char", "short", "int", "long", "half", "float", "double"};
  Type *const scalars[] = {m->i8, m->i16, m->i32, m->i64, m->f16, m->f32, m->f64};
  const Md *hint = md_attached(&fn->value, "vec_type_hint");
  const Value *example = md_value(md_item(hint, 0));
  uint64_t is_signed = 0;
  md_int(md_item(hint, 1), &is_signed);
  for (uint32_t i = 0; example && i < COUNT_OF(scalars); i++) {
    if (type_scalar(example->type) != scalars[i]) continue;
    bool is_unsigned = scalars[i]->kind == TYPE_INT && !is_signed;
    buffer_format(out, "%svec_type_hint(%s%s", out->size ? " " : "", is_unsigned ? "u" : "", names[i]);
    if (example->type != scalars[i]) buffer_unsigned(out, type_lanes(example->type));
    buffer_char(out, ')');
  }
}

// What CL_KERNEL_ATTRIBUTES gives. The host finds the size of a subgroup here too.
static Str spell_attributes(Module *m, const Function *fn) {
  Buffer out = {.arena = m->scratch};
  spell_numbers(&out, fn, "reqd_work_group_size");
  spell_numbers(&out, fn, "work_group_size_hint");
  spell_numbers(&out, fn, "intel_reqd_sub_group_size");
  spell_type_hint(m, &out, fn);
  return buffer_finish(&out);
}

static void record_kernel(Module *m, const KernelInterface *kernel) {
  Function *fn = kernel->function;
  uint32_t flags = kernel->prints ? SpvKernelPropertyFlagsMayUsePrintfMask : SpvKernelPropertyFlagsMaskNone;
  Value *declaration = record(m, SpvClspvKernel,
                              VALUES(&fn->value, text(m, fn->entry_point->name), const_i32(m, kernel->argument_count),
                                     const_i32(m, flags), text(m, spell_attributes(m, fn))));
  const uint32_t *size = kernel->required_size;
  if (size[0])
    record(m, SpvClspvPropertyRequiredWorkgroupSize,
           VALUES(declaration, const_i32(m, size[0]), const_i32(m, size[1]), const_i32(m, size[2])));
  for (uint32_t i = 0; i < kernel->argument_count; i++) record_argument(m, kernel, declaration, i);
}

// The module.

static void record_launch(Module *m) {
  static const uint8_t constants[LAUNCH_CONSTANT_COUNT] = {[LAUNCH_GROUP_SIZE] = SpvClspvSpecConstantWorkgroupSize,
                                                           [LAUNCH_OFFSET] = SpvClspvSpecConstantGlobalOffset,
                                                           [LAUNCH_DIMENSIONS] = SpvClspvSpecConstantWorkDim};
  static const uint8_t regions[REGION_VALUE_COUNT] = {[REGION_FIRST_ID] = SpvClspvPushConstantRegionOffset,
                                                      [REGION_FIRST_GROUP] = SpvClspvPushConstantRegionGroupOffset,
                                                      [REGION_GLOBAL_OFFSET] = SpvClspvPushConstantGlobalOffset,
                                                      [REGION_GLOBAL_SIZE] = SpvClspvPushConstantGlobalSize,
                                                      [REGION_GROUP_COUNT] = SpvClspvPushConstantNumWorkgroups,
                                                      [REGION_ENQUEUED_SIZE] = SpvClspvPushConstantEnqueuedLocalSize};
  const HostInterface *host = m->host_interface;
  for (uint32_t i = 0; i < LAUNCH_CONSTANT_COUNT; i++) {
    const Value *constant = host->constants[i];
    if (!constant) continue;
    uint32_t count = constant->type->kind == TYPE_VECTOR ? 3 : 1;
    Value *ids[3];
    for (uint32_t j = 0; j < count; j++) ids[j] = const_i32(m, spec_id_of(count > 1 ? operand(constant, j) : constant));
    record(m, constants[i], ids, count);
  }
  for (RegionValue value = 0; value < REGION_VALUE_COUNT; value++)
    if (host->region_values >> value & 1)
      record(m, regions[value],
             VALUES(const_i32(m, region_value_offset(host, value)), const_i32(m, REGION_VALUE_SIZE)));
}

static void record_literal_samplers(Module *m) {
  const HostInterface *host = m->host_interface;
  for (uint32_t i = 0; i < host->literal_samplers.count; i++)
    record(m, SpvClspvLiteralSampler,
           VALUES(const_i32(m, LITERAL_SAMPLER_SET), const_i32(m, i), const_i32(m, host->literal_samplers.items[i])));
}

// The host adds the sizes of `local` arguments by itself.
static void record_local_variables(Module *m) {
  FOR_GLOBALS (g, m)
    if (g->value.type->address_space == SPACE_WORKGROUP && !g->value_type->length_constant)
      record(m, SpvClspvWorkgroupVariableSize, VALUES(&g->value, const_i32(m, (uint32_t)type_size(m, g->value_type))));
}

// clvk has no other buffer for a whole program, and lets kernels write this one.
enum { MOST_VARIABLE_BYTES = 131000 }; // an instruction has under 2^18 bytes, and each of these takes two

static void record_program_variables(Module *m) {
  const HostInterface *host = m->host_interface;
  if (host->variable_bytes > MOST_VARIABLE_BYTES)
    fail(m->ctx, "the variables that kernels write take %u bytes, and clspv's reflection has room for %d",
         (unsigned)host->variable_bytes, MOST_VARIABLE_BYTES);
  Value *bytes = text(m, spell_bytes(m->scratch, host->initial_bytes, host->variable_bytes));
  record(m, SpvClspvConstantDataStorageBuffer, VALUES(const_i32(m, host->variable_set), const_i32(m, 0), bytes));
}

static uint32_t printf_buffer_bytes(Module *m) {
  uint64_t size = 1 << 20;
  Str stated = m->options->printf_buffer_bytes;
  if (stated.size && (!str_eat_number(&stated, &size) || stated.size || size < 4 || size > UINT32_MAX))
    fail_option(m->ctx, "the size of printf's buffer must be a number from 4 to %u, not '%.*s'", (unsigned)UINT32_MAX,
                STR_ARG(m->options->printf_buffer_bytes));
  return (uint32_t)size;
}

static void record_printf(Module *m) {
  const HostInterface *host = m->host_interface;
  Value *size = const_i32(m, printf_buffer_bytes(m));
  record(m, SpvClspvPrintfBufferStorageBuffer, VALUES(const_i32(m, host->printf_set), const_i32(m, 0), size));
  for (uint32_t i = 0; i < host->formats.count; i++) {
    const PrintFormat *format = &host->formats.items[i];
    ValueVec values = {0};
    VEC_PUSH(m->scratch, &values, const_i32(m, i));
    VEC_PUSH(m->scratch, &values, text(m, format->text));
    for (size_t j = 0; j < format->sizes.size; j++)
      VEC_PUSH(m->scratch, &values, const_i32(m, (uint8_t)format->sizes.data[j]));
    record(m, SpvClspvPrintfInfo, values.items, values.count);
  }
}

// clvk makes at most three sets for a kernel, and leaves out an empty one, which would renumber those after it. Gives
// false for a constructor that has been evaluated, which the host need not know of.
static bool check_sets(Module *m, const KernelInterface *kernel) {
  enum { SET_LIMIT = 3 };
  const HostInterface *host = m->host_interface;
  const Function *fn = kernel->function;
  if (kernel->prints && host->printf_set >= SET_LIMIT)
    fail_on(m, &fn->value, "clvk has too few descriptor sets for literal samplers, variables and printf together");
  bool has_later_set = host->variable_bytes || kernel->prints;
  if (!has_later_set || host->variable_set == host->argument_set || binds_arguments(kernel)) return true;
  if (!str_starts_with(fn->entry_point->name, "_GLOBAL__sub_I_"))
    fail_on(m, &fn->value, "clvk cannot bind %s for a kernel with no descriptor, if another has one: give it %s",
            host->variable_bytes ? "the program's variables" : "printf's buffer",
            m->options->kernel_values == VALUES_PUSHED ? "a buffer, or let values go elsewhere than push constants"
                                                       : "a buffer or a value");
  return false;
}

// None, if that buffer's set would break the rules above.
uint32_t clspv_room_for_variables(const HostInterface *host) {
  if (host->reserve_words && host->argument_set > 0) return 0;
  for (uint32_t i = 1; i < host->kernels.count; i++)
    if (binds_arguments(host->kernels.items[i]) != binds_arguments(host->kernels.items[0])) return 0;
  return MOST_VARIABLE_BYTES;
}

void add_clspv_reflection(Module *m) {
  const HostInterface *host = m->host_interface;
  if (!m->options->has_clspv_reflection || !host || host->has_only_placeholder) return;
  record_launch(m);
  record_literal_samplers(m);
  record_local_variables(m);
  if (host->variable_bytes) record_program_variables(m);
  if (host->formats.count) record_printf(m);
  for (uint32_t i = 0; i < host->kernels.count; i++)
    if (check_sets(m, host->kernels.items[i])) record_kernel(m, host->kernels.items[i]);
}
