// Puts what a Vulkan host must know of each kernel, the module's HostInterface, in the structures of llspv.h.
#include "api/compiler.h"
#include "ir/host_interface.h"

static const char *text_of(Module *m, Str text) { return arena_copy_str(m->arena, text).data; }

static llspv_argument_kind kind_of(const HostInterface *host, ArgumentKind kind) {
  static const llspv_argument_kind kinds[] = {[ARGUMENT_BUFFER] = LLSPV_ARGUMENT_BUFFER,
                                              [ARGUMENT_PUSHED_VALUE] = LLSPV_ARGUMENT_PUSHED_VALUE,
                                              [ARGUMENT_STORED_VALUE] = LLSPV_ARGUMENT_STORED_VALUE,
                                              [ARGUMENT_LOCAL] = LLSPV_ARGUMENT_LOCAL,
                                              [ARGUMENT_SAMPLED_IMAGE] = LLSPV_ARGUMENT_SAMPLED_IMAGE,
                                              [ARGUMENT_STORAGE_IMAGE] = LLSPV_ARGUMENT_STORAGE_IMAGE,
                                              [ARGUMENT_UNIFORM_TEXELS] = LLSPV_ARGUMENT_UNIFORM_TEXEL_BUFFER,
                                              [ARGUMENT_STORAGE_TEXELS] = LLSPV_ARGUMENT_STORAGE_TEXEL_BUFFER,
                                              [ARGUMENT_SAMPLER] = LLSPV_ARGUMENT_SAMPLER};
  return kind == ARGUMENT_STORED_VALUE && host->has_uniform_values ? LLSPV_ARGUMENT_UNIFORM_VALUE : kinds[kind];
}

static uint32_t word_offset(const KernelArgument *argument, HostWord word) {
  return argument->words >> word & 1 ? argument->word_offsets[word] : LLSPV_NONE;
}

static const llspv_argument *describe_argument(Module *m, const KernelArgument *argument) {
  llspv_argument *described = ARENA_NEW(m->arena, llspv_argument);
  *described = (llspv_argument){
      .name = text_of(m, argument->name),
      .kind = kind_of(m->host_interface, argument->kind),
      .is_address = argument->is_address,
      .set = has_descriptor(argument) ? m->host_interface->argument_set : LLSPV_NONE,
      .binding = has_descriptor(argument) ? argument->binding : LLSPV_NONE,
      .offset = is_value_argument(argument) ? argument->offset : LLSPV_NONE,
      .size = argument->size,
      .size_id = argument->kind == ARGUMENT_LOCAL ? spec_id_of(argument->bytes) : LLSPV_NONE,
      .channel_order_offset = word_offset(argument, WORD_CHANNEL_ORDER),
      .channel_data_type_offset = word_offset(argument, WORD_CHANNEL_TYPE),
      .mask_offset = word_offset(argument, WORD_SAMPLER_MASK),
  };
  return described;
}

static uint32_t launch_id(const HostInterface *host, LaunchConstant which, uint32_t lane) {
  const Value *constant = host->constants[which];
  if (!constant) return LLSPV_NONE;
  return spec_id_of(constant->type->kind == TYPE_VECTOR ? operand(constant, lane) : constant);
}

static uint32_t region_offset(const HostInterface *host, RegionValue value) {
  return host->region_values >> value & 1 ? region_value_offset(host, value) : LLSPV_NONE;
}

static void describe_variables(Module *m, llspv_kernel *shared) {
  const HostInterface *host = m->host_interface;
  llspv_variable *variables = ARENA_ARRAY(m->arena, llspv_variable, host->variables.count);
  for (uint32_t i = 0; i < host->variables.count; i++) {
    const ProgramVariable *variable = &host->variables.items[i];
    variables[i] = (llspv_variable){text_of(m, variable->name), variable->offset, variable->size};
  }
  shared->variable_set = host->variable_bytes ? host->variable_set : LLSPV_NONE;
  shared->variable_bytes = host->variable_bytes;
  shared->initial_bytes = host->initial_bytes.size ? host->initial_bytes.data : "";
  shared->initial_size = host->initial_bytes.size;
  shared->variables = variables;
  shared->variable_count = host->variables.count;
}

static void describe_formats(Module *m, llspv_kernel *shared) {
  const HostInterface *host = m->host_interface;
  llspv_format *formats = ARENA_ARRAY(m->arena, llspv_format, host->formats.count);
  for (uint32_t i = 0; i < host->formats.count; i++) {
    const PrintFormat *format = &host->formats.items[i];
    formats[i] = (llspv_format){text_of(m, format->text), (const uint8_t *)format->sizes.data, format->sizes.size};
  }
  shared->formats = formats;
  shared->format_count = host->formats.count;
}

// The fields that are the same for all the module's kernels.
static llspv_kernel describe_shared(Module *m) {
  const HostInterface *host = m->host_interface;
  llspv_kernel shared = {
      .work_dim_id = launch_id(host, LAUNCH_DIMENSIONS, 0),
      .first_id_offset = region_offset(host, REGION_FIRST_ID),
      .first_group_offset = region_offset(host, REGION_FIRST_GROUP),
      .global_offset_offset = region_offset(host, REGION_GLOBAL_OFFSET),
      .global_size_offset = region_offset(host, REGION_GLOBAL_SIZE),
      .group_count_offset = region_offset(host, REGION_GROUP_COUNT),
      .enqueued_local_size_offset = region_offset(host, REGION_ENQUEUED_SIZE),
      .literal_samplers = host->literal_samplers.items,
      .literal_sampler_count = host->literal_samplers.count,
  };
  for (uint32_t i = 0; i < 3; i++) {
    shared.local_size_ids[i] = launch_id(host, LAUNCH_GROUP_SIZE, i);
    shared.global_offset_ids[i] = launch_id(host, LAUNCH_OFFSET, i);
  }
  describe_variables(m, &shared);
  describe_formats(m, &shared);
  return shared;
}

static void describe_kernel(Module *m, const KernelInterface *kernel, llspv_kernel *described) {
  const llspv_argument **arguments = ARENA_ARRAY(m->arena, const llspv_argument *, kernel->argument_count);
  for (uint32_t i = 0; i < kernel->argument_count; i++) arguments[i] = describe_argument(m, &kernel->arguments[i]);
  described->name = text_of(m, kernel->function->entry_point->name);
  described->arguments = arguments;
  described->argument_count = kernel->argument_count;
  described->push_constant_bytes = kernel->push_constant_bytes;
  memcpy(described->required_local_size, kernel->required_size, sizeof kernel->required_size);
  described->subgroup_size = kernel->subgroup_size;
  described->printf_set = kernel->prints ? m->host_interface->printf_set : LLSPV_NONE;
}

void publish_kernels(llspv_compiler *c) {
  Module *m = c->module;
  const HostInterface *host = m->host_interface;
  if (!host || host->has_only_placeholder) return;
  llspv_kernel shared = describe_shared(m);
  for (uint32_t i = 0; i < host->kernels.count; i++) {
    VEC_PUSH(m->arena, &c->kernels, shared);
    describe_kernel(m, host->kernels.items[i], &VEC_LAST(&c->kernels));
  }
}
