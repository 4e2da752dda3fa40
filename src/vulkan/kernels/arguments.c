// An entry point of Vulkan's has no parameters, so a kernel's come from elsewhere:
//
//   ptr addrspace(1) %data    ->   a storage buffer, at the next binding, or a value that is its device address
//   ptr addrspace(3) %tile    ->   a workgroup array, whose size is a specialisation constant
//   an image or a sampler     ->   a descriptor, at the next binding
//   float %scale              ->   the push constants, or one more buffer if the values do not fit there
#include "base/bits.h"
#include "ir/rewrite.h"
#include "ir/storage.h"
#include "vulkan/kernels/images.h"
#include "vulkan/memory/memory.h"

// Stands for the size of a `local` argument until memory is lowered. No device has as much.
enum { MOST_LOCAL_BYTES = 1 << 24, DEFAULT_PUSH_CONSTANT_BYTES = 128 };

typedef struct Binder {
  Module *m;
  KernelInterface *kernel;
  Builder b;
  const Handles *handles;
  Type **elements;       // by parameter: the type that memory is accessed as through it, or NULL
  bool needs_descriptor; // even for values that could be pushed
  uint32_t next_binding;
} Binder;

// Types of memory.

static Type *accessed_type(const Value *inst) { return inst->op == OP_LOAD ? inst->type : operand(inst, 1)->type; }

// An array of this type serves the access with one index, and needs no more than the standard layout.
static Type *element_for(Module *m, const Value *inst) {
  Type *type = accessed_type(inst), *scalar = type_scalar(type);
  if ((scalar->kind != TYPE_INT && scalar->kind != TYPE_FLOAT) || !is_power_of_two(scalar->bits) || scalar->bits < 8 ||
      scalar->bits > 64 || is_bfloat(scalar))
    return m->i32;
  bool is_whole = (type_lanes(type) == 2 || type_lanes(type) == 4) && value_alignment(inst) >= type_size(m, type);
  return is_whole ? type : scalar;
}

// Any other access still works, through an array of words. An element that is too wide might overhang the buffer's end.
static void find_elements(Binder *binder) {
  Module *m = binder->m;
  FOR_BODY (inst, binder->kernel->function) {
    if (inst->op != OP_LOAD && inst->op != OP_STORE && inst->op != OP_ATOMIC_RMW && inst->op != OP_CMPXCHG) continue;
    const Value *root = pointer_root(operand(inst, 0));
    if (root->op != OP_ARGUMENT) continue;
    Type **known = &binder->elements[root->argument->index], *element = element_for(m, inst);
    if (*known && *known != element)
      element = type_scalar(*known) == type_scalar(element) ? type_scalar(element) : m->i32;
    *known = element;
  }
}

// Resources.

// Each image access needs one, so str_format would take much of the pass's time.
static Str resource_intrinsic_name(Arena *arena, const char *name, const Type *type) {
  Buffer text = {.arena = arena};
  buffer_text(&text, "llvm.spv.resource.");
  buffer_text(&text, name);
  buffer_text(&text, ".kernel");
  buffer_unsigned(&text, type->id);
  return buffer_finish(&text);
}

Value *call_resource_intrinsic(Builder *b, const char *name, Type *result, Value *const *values, uint32_t count) {
  Module *m = b->m;
  Type *parameters[6];
  for (uint32_t i = 0; i < count; i++) parameters[i] = values[i]->type;
  Type *type = type_function(m, result, parameters, count, false);
  ArenaMark mark = arena_mark(m->scratch);
  Str symbol = resource_intrinsic_name(m->scratch, name, type);
  Value *known = module_find_symbol(m, symbol);
  bool fits = known && known->op == OP_FUNCTION && as_function(known)->type == type;
  Function *callee = fits ? as_function(known) : function_new(m, arena_copy_str(m->arena, symbol), type);
  arena_release(m->scratch, mark);
  return build_call(b, callee, values, count);
}

Value *build_descriptor(Builder *b, Type *type, uint32_t set, uint32_t binding, Str name) {
  Module *m = b->m;
  Value *handle = call_resource_intrinsic(
      b, "handlefrombinding", type, VALUES(const_i32(m, set), const_i32(m, binding), const_i32(m, 1), const_i32(m, 0)));
  if (name.size) value_set_name(m, handle, name);
  return handle;
}

static Value *build_buffer(Binder *binder, Type *element, bool is_writable, uint32_t binding, Str name,
                           bool may_alias) {
  Module *m = binder->m;
  Type *type = type_handle(m, HANDLE_BUFFER, type_array(m, element, 0),
                           (uint32_t[]){SpvStorageClassStorageBuffer, is_writable}, 2);
  Value *handle = build_descriptor(&binder->b, type, m->host_interface->argument_set, binding, name);
  if (may_alias) decorate(m, handle, SpvDecorationAliased, NO_VALUES);
  return call_resource_intrinsic(&binder->b, "getpointer", type_pointer(m, SPACE_STORAGE_BUFFER),
                                 VALUES(handle, const_i32(m, 0)));
}

// In rows of four words, as the strictest layout wants.
static Value *build_uniform_buffer(Binder *binder, uint64_t size, uint32_t binding, Str name) {
  Module *m = binder->m;
  Type *rows = type_array(m, type_vector(m, m->i32, 4), align_up(size, 16) / 16);
  Type *type = type_handle(m, HANDLE_BUFFER, rows, (uint32_t[]){SpvStorageClassUniform, false}, 2);
  Value *handle = build_descriptor(&binder->b, type, m->host_interface->argument_set, binding, name);
  return call_resource_intrinsic(&binder->b, "getpointer", type_pointer(m, SPACE_UNIFORM),
                                 VALUES(handle, const_i32(m, 0)));
}

static Global *new_variable(Module *m, Str name, Type *type, uint32_t space) {
  Global *variable = global_new(m, name, type, space);
  variable->linkage = LINKAGE_INTERNAL;
  if (space == SPACE_WORKGROUP) global_set_initializer(m, variable, const_undef(m, type));
  return variable;
}

// Arguments.

static bool is_by_value(const Function *fn, uint32_t index) {
  return fn->type->members[index]->kind == TYPE_POINTER && attr_has(attrs_of_parameter(fn->attrs, index), ATTR_BY_VAL);
}

// NULL for an argument that is no value.
static Type *value_type(const Function *fn, uint32_t index) {
  Type *type = fn->type->members[index];
  if (is_by_value(fn, index)) return attrs_of_parameter(fn->attrs, index)->type;
  if (type->kind == TYPE_POINTER) return is_address_argument(fn, index) ? type : NULL;
  return type->kind == TYPE_TARGET ? NULL : type;
}

static bool is_restrict(const Value *parameter) {
  for (const Decoration *d = value_decorations(parameter); d; d = d->next)
    if (d->kind == SpvDecorationFuncParamAttr && decoration_word(d, 0) == SpvFunctionParameterAttributeNoAlias)
      return true;
  return attr_has(attrs_of_parameter(parameter->argument->function->attrs, parameter->argument->index), ATTR_NO_ALIAS);
}

static Value *bind_resource(Binder *binder, Value *parameter, KernelArgument *argument) {
  Module *m = binder->m;
  Type *type = parameter->type, *element = binder->elements[parameter->argument->index];
  if (!element) element = m->i32;
  if (type->kind == TYPE_POINTER && type->address_space == SPACE_WORKGROUP) {
    argument->kind = ARGUMENT_LOCAL;
    argument->bytes = new_host_constant(m, 1, str_format(m->arena, "%.*s.bytes", STR_ARG(argument->name)).data);
    Type *array = type_array(m, element, MOST_LOCAL_BYTES / type_size(m, element));
    argument->variable = new_variable(m, argument->name, array, SPACE_WORKGROUP);
    return &argument->variable->value;
  }
  if (type->kind != TYPE_POINTER || !is_buffer_space(type->address_space))
    fail_on(m, &binder->kernel->function->value, "on Vulkan a kernel cannot take argument %u, of the type %s",
            (unsigned)parameter->argument->index + 1, type_text(m, type));
  bool is_writable = type->address_space != SPACE_CONSTANT;
  bool may_alias = is_writable && !is_restrict(parameter); // the host may give one buffer for two arguments
  argument->kind = ARGUMENT_BUFFER;
  argument->binding = binder->next_binding++;
  return build_buffer(binder, element, is_writable, argument->binding, argument->name, may_alias);
}

// Gives the end of the last.
static uint64_t lay_out_values(Binder *binder, ArgumentKind kind, uint64_t start) {
  Module *m = binder->m;
  uint64_t end = start;
  for (uint32_t i = 0; i < binder->kernel->argument_count; i++) {
    Type *type = value_type(binder->kernel->function, i);
    if (!type) continue;
    uint64_t offset = align_up(end, type_alignment(m, type));
    end = offset + type_size(m, type);
    if (end > INT32_MAX) fail_on(m, &binder->kernel->function->value, "the kernel's arguments take more than 2 GiB");
    KernelArgument *argument = &binder->kernel->arguments[i];
    *argument =
        (KernelArgument){kind, argument->name, binder->next_binding, (uint32_t)offset, (uint32_t)(end - offset)};
    argument->is_address = is_address_argument(binder->kernel->function, i);
    if (argument->is_address) require_wide_pointer(m, &binder->kernel->function->value, type);
  }
  return end;
}

static uint64_t push_constant_room(Module *m) {
  uint64_t room = DEFAULT_PUSH_CONSTANT_BYTES;
  Str stated = m->options->push_constant_bytes;
  if (stated.size && (!str_eat_number(&stated, &room) || stated.size))
    fail_option(m->ctx, "the size of the push constants must be a number, not '%.*s'",
                STR_ARG(m->options->push_constant_bytes));
  return room;
}

// Gives the address from which their offsets count. They are declared as words, for which any device has storage.
static Value *bind_values(Binder *binder) {
  Module *m = binder->m;
  uint64_t room = push_constant_room(m), start = region_value_offset(m->host_interface, REGION_VALUE_COUNT);
  if (start > room)
    fail_option(m->ctx, "non-uniform workgroups take %u bytes of push constants, and there are only %u",
                (unsigned)start, (unsigned)room);
  uint64_t values_end = align_up(lay_out_values(binder, ARGUMENT_PUSHED_VALUE, start), 4);
  uint64_t end = lay_out_host_words(binder->handles, values_end);
  if (end > room && m->options->kernel_values == VALUES_PUSHED)
    fail_on(m, &binder->kernel->function->value, "the kernel needs %u bytes of push constants, and there are only %u",
            (unsigned)end, (unsigned)room);
  bool must_store = m->options->kernel_values == VALUES_UNIFORM || (binder->needs_descriptor && !binder->next_binding);
  bool are_pushed = values_end == start || (end <= room && !must_store);
  uint64_t pushed = are_pushed ? end : lay_out_host_words(binder->handles, start);
  if (pushed > room)
    fail_on(m, &binder->kernel->function->value,
            "what this kernel asks of its images and samplers does not fit in %u bytes of push constants",
            (unsigned)room);
  binder->kernel->push_constant_bytes = (uint32_t)pushed;
  if (pushed)
    binder->kernel->push_constants =
        new_variable(m, STR("arguments"), type_array(m, m->i32, pushed / 4), SPACE_PUSH_CONSTANT);
  if (are_pushed)
    return pushed ? &binder->kernel->push_constants->value : const_poison(m, type_pointer(m, SPACE_PUSH_CONSTANT));
  // clvk keeps the words and the values in one array, so their offsets must differ.
  end = lay_out_values(binder, ARGUMENT_STORED_VALUE, pushed > start ? pushed : 0);
  if (m->host_interface->has_uniform_values)
    return build_uniform_buffer(binder, end, binder->next_binding, STR("arguments"));
  return build_buffer(binder, m->i32, false, binder->next_binding, STR("arguments"), false);
}

static void replace_parameter(Binder *binder, Value *parameter, Value *replacement) {
  if (parameter->type != replacement->type)
    replacement = build(&binder->b, OP_ADDRSPACECAST, parameter->type, VALUES(replacement));
  value_set_decorations(binder->m, parameter, NULL);
  value_replace(parameter, replacement);
}

static void bind_kernel(Module *m, KernelInterface *kernel, const Handles *handles, bool needs_descriptor) {
  Function *fn = kernel->function;
  uint32_t count = kernel->argument_count = fn->type->member_count;
  kernel->arguments = ARENA_ARRAY(m->arena, KernelArgument, count);
  Binder binder = {
      m, kernel, builder_at_entry(m, fn), handles, ARENA_ARRAY(m->scratch, Type *, count), needs_descriptor};
  binder.b.position = value_position(&fn->value);
  find_elements(&binder);
  for (uint32_t i = 0; i < count; i++) kernel->arguments[i].name = value_name(fn->arguments[i]);
  for (uint32_t i = 0; i < count; i++) {
    Type *type = fn->type->members[i];
    if (is_kernel_handle(type) && type->handle != HANDLE_SAMPLED_IMAGE) {
      kernel->arguments[i].kind = handle_argument_kind(type);
      kernel->arguments[i].binding = binder.next_binding++;
    } else if (!value_type(fn, i)) {
      replace_parameter(&binder, fn->arguments[i], bind_resource(&binder, fn->arguments[i], &kernel->arguments[i]));
    }
  }
  Value *values = bind_values(&binder);
  for (uint32_t i = 0; i < count; i++) {
    Type *type = value_type(fn, i);
    if (!type) continue;
    Value *at = build_offset(&binder.b, values, kernel->arguments[i].offset);
    replace_parameter(&binder, fn->arguments[i], is_by_value(fn, i) ? at : build_load(&binder.b, type, at, 0));
  }
  bind_handles(handles);
  fn->attrs = attrs_copy(m, fn->attrs, 0);
  function_set_type(m, fn, type_function(m, m->void_type, NULL, 0, false));

  // Hints, and a rule that shaders keep anyway.
  take_mode(m, fn, SpvExecutionModeLocalSizeHint);
  take_mode(m, fn, SpvExecutionModeVecTypeHint);
  take_mode(m, fn, SpvExecutionModeContractionOff);
  // Only the host can ask for this, and clspv's reflection tells it to.
  if (m->options->has_clspv_reflection) take_mode(m, fn, SpvExecutionModeSubgroupSize);
}

// For a resource, or for values that are too many to push.
static bool needs_own_set(Module *m, const Function *fn) {
  uint64_t end = region_value_offset(m->host_interface, REGION_VALUE_COUNT);
  for (uint32_t i = 0; i < fn->type->member_count; i++) {
    const Type *type = fn->type->members[i];
    Type *value = value_type(fn, i);
    if (value)
      end = align_up(end, type_alignment(m, value)) + type_size(m, value);
    else if (type->kind != TYPE_POINTER || type->address_space != SPACE_WORKGROUP)
      return true;
  }
  return align_up(end, 4) > push_constant_room(m);
}

// clvk leaves out a kernel's set of arguments if that is empty, which would renumber the sets of the program's
// variables and of printf. So if one kernel has such a set, all need one.
static bool all_need_descriptors(Module *m) {
  const HostInterface *host = m->host_interface;
  if (!m->options->has_clspv_reflection || m->options->kernel_values != VALUES_AUTO) return false;
  bool has_later_set = host->formats.count != 0;
  FOR_GLOBALS (g, m) has_later_set |= g->value.type->address_space == SPACE_GLOBAL && !g->is_constant;
  for (uint32_t i = 0; has_later_set && i < host->kernels.count; i++)
    if (needs_own_set(m, host->kernels.items[i]->function)) return true;
  return false;
}

void bind_kernel_arguments(Module *m) {
  HostInterface *host = m->host_interface;
  if (!host) return;
  Handles *handles = ARENA_ARRAY(m->scratch, Handles, host->kernels.count);
  for (uint32_t i = 0; i < host->kernels.count; i++) {
    handles[i] = (Handles){m, host->kernels.items[i]};
    lower_images(&handles[i]);
  }
  if (host->literal_samplers.count) host->argument_set = LITERAL_SAMPLER_SET + 1;
  // clspv's reflection cannot say that a storage buffer holds an address.
  host->has_uniform_values = m->options->kernel_values == VALUES_UNIFORM ||
                             (m->options->has_clspv_reflection && m->options->has_device_addresses);
  plan_launch(m);
  bool need_descriptors = all_need_descriptors(m);
  for (uint32_t i = 0; i < host->kernels.count; i++)
    bind_kernel(m, host->kernels.items[i], &handles[i], need_descriptors);
}

// By now the elements may be words, so the host counts in bytes.
static void size_local_argument(Module *m, const KernelArgument *argument) {
  Global *variable = argument->variable;
  Type array = {.kind = TYPE_ARRAY, .element = variable->value_type->element, .length = variable->value_type->length};
  uint32_t unit = MOST_LOCAL_BYTES / (uint32_t)array.length;
  Value *padded = const_spirv(m, SpvOpSpecConstantOp, m->i32,
                              VALUES(const_literal(m, SpvOpIAdd), argument->bytes, const_i32(m, unit - 1)));
  array.length_constant =
      const_spirv(m, SpvOpSpecConstantOp, m->i32, VALUES(const_literal(m, SpvOpUDiv), padded, const_i32(m, unit)));
  variable->value_type = type_intern(m, &array);
  variable->value.type = type_pointer_to(m, variable->value_type, SPACE_WORKGROUP);
}

void size_local_arguments(Module *m) {
  for (uint32_t i = 0; m->host_interface && i < m->host_interface->kernels.count; i++) {
    const KernelInterface *kernel = m->host_interface->kernels.items[i];
    for (uint32_t j = 0; j < kernel->argument_count; j++)
      if (kernel->arguments[j].variable && kernel->arguments[j].variable->value.op == OP_GLOBAL)
        size_local_argument(m, &kernel->arguments[j]);
  }
}
