// Finds each aspect of a handle at the argument or the literal that the handle comes from, and makes only those that
// are asked for. A choice between handles becomes a choice between their aspects:
//
//   %image = select %c, %a, %b      ->   %order = select %c, (the word for %a), (the word for %b)
//   OpImageQueryOrder %image
#include "builtin/builtin.h"
#include "ir/rewrite.h"
#include "vulkan/kernels/images.h"

const Type *image_type_of(const Type *handle) { return handle->members[0]->handle ? handle->members[0] : handle; }

bool is_kernel_handle(const Type *type) {
  if (type->handle != HANDLE_IMAGE && type->handle != HANDLE_SAMPLED_IMAGE) return type->handle == HANDLE_SAMPLER;
  return image_type_of(type)->numbers[IMAGE_SAMPLED] == IMAGE_USE_UNKNOWN;
}

bool is_storage_image(const Type *image) {
  return image->number_count > IMAGE_ACCESS && image->numbers[IMAGE_ACCESS] != SpvAccessQualifierReadOnly;
}

ArgumentKind handle_argument_kind(const Type *type) {
  if (type->handle == HANDLE_SAMPLER) return ARGUMENT_SAMPLER;
  if (type->numbers[IMAGE_DIM] == SpvDimBuffer)
    return is_storage_image(type) ? ARGUMENT_STORAGE_TEXELS : ARGUMENT_UNIFORM_TEXELS;
  return is_storage_image(type) ? ARGUMENT_STORAGE_IMAGE : ARGUMENT_SAMPLED_IMAGE;
}

static bool is_of_sampler(Aspect aspect) {
  return aspect == ASPECT_NORMALIZED_MASK || aspect >= ASPECT_NORMALIZED_SAMPLER;
}

// A depth image is one with a single channel: Vulkan ignores that field.
static Type *aspect_type(Module *m, const Type *handle, Aspect aspect) {
  if (aspect < ASPECT_FLOAT_IMAGE || aspect == ASPECT_MASK) return m->i32;
  if (is_of_sampler(aspect)) return type_handle(m, HANDLE_SAMPLER, NULL, NULL, 0);
  const Type *image = image_type_of(handle);
  uint32_t numbers[IMAGE_ACCESS] = {
      [IMAGE_DIM] = image->numbers[IMAGE_DIM],
      [IMAGE_ARRAYED] = image->numbers[IMAGE_ARRAYED],
      [IMAGE_MULTISAMPLED] = image->numbers[IMAGE_MULTISAMPLED],
      [IMAGE_SAMPLED] = is_storage_image(image) ? IMAGE_USE_STORAGE : IMAGE_USE_SAMPLED,
  };
  return type_handle(m, aspect == ASPECT_SIGNED_IMAGE ? HANDLE_SIGNED_IMAGE : HANDLE_IMAGE,
                     aspect == ASPECT_FLOAT_IMAGE ? m->f32 : m->i32, numbers, IMAGE_ACCESS);
}

static bool keeps_image_parameters(const Value *inst) {
  const Type *from = image_type_of(operand(inst, 0)->type), *to = image_type_of(inst->type);
  return from->number_count == to->number_count &&
         memcmp(from->numbers, to->numbers, to->number_count * sizeof *to->numbers) == 0;
}

// The handle that this one is a copy of, or that it has as its image or its sampler. NULL if there is none.
static Value *inner_handle(const Value *handle, bool wants_sampler) {
  bool is_pair = is_spirv(handle, SpvOpSampledImage);
  if (is_pair || is_spirv(handle, SpvOpImage))
    return keeps_image_parameters(handle) ? operand(handle, is_pair && wants_sampler) : NULL;
  if (is_spirv(handle, SpvOpCopyObject) || handle->op == OP_FREEZE) return operand(handle, 0);
  const Value *from = handle->op == OP_LOAD ? operand(handle, 0) : NULL;
  Value *content = from && from->op == OP_GLOBAL ? global_initializer(as_global(from)) : NULL;
  return content && content->type == handle->type && as_global(from)->is_constant ? content : NULL;
}

static Value *innermost_handle(Value *handle, bool wants_sampler) {
  for (Value *inner = handle; inner; inner = inner_handle(handle, wants_sampler)) handle = inner;
  return handle;
}

bool forwards_handle(const Value *inst) {
  return is_kernel_handle(inst->type) && (inst->op == OP_PHI || inst->op == OP_SELECT || inner_handle(inst, false));
}

// Literal samplers.

bool literal_sampler_mask(Module *m, Value *handle, uint32_t *mask) {
  handle = innermost_handle(handle, true);
  if (!is_spirv(handle, SpvOpConstantSampler)) return false;
  *mask = (uint32_t)sampler_initializer(m, handle)->bits;
  return true;
}

static Value *literal_sampler(Handles *h, Type *type, uint32_t mask) {
  Module *m = h->m;
  Value *known = map_get(&h->literal_samplers, mask);
  if (known) return known;
  HostInterface *host = m->host_interface;
  uint32_t binding = 0;
  while (binding < host->literal_samplers.count && host->literal_samplers.items[binding] != mask) binding++;
  if (binding == host->literal_samplers.count) VEC_PUSH(m->arena, &host->literal_samplers, mask);
  Builder b = builder_at_entry(m, h->kernel->function);
  known = build_descriptor(&b, type, LITERAL_SAMPLER_SET, binding, STR("sampler"));
  map_put(m->scratch, &h->literal_samplers, mask, known);
  return known;
}

// Vulkan has no sampler that repeats unnormalised coordinates.
static Value *literal_aspect(Handles *h, Type *type, uint32_t mask, Aspect aspect) {
  bool normalizes = aspect == ASPECT_NORMALIZED_SAMPLER || aspect == ASPECT_NORMALIZED_MASK ||
                    sampler_addressing(mask) >= SpvSamplerAddressingModeRepeat;
  if (type == h->m->i32) return const_i32(h->m, normalizes ? mask : mask | SAMPLER_NORMALIZED);
  return literal_sampler(h, type, normalizes ? mask | SAMPLER_NORMALIZED : mask);
}

// Arguments, and choices.

static uint64_t aspect_key(const Value *handle, Aspect aspect) { return (uint64_t)handle->id * ASPECT_COUNT + aspect; }

static Value *known_aspect(const Handles *h, const Value *handle, Aspect aspect) {
  return is_local(handle) ? map_get(&h->aspects, aspect_key(handle, aspect)) : NULL;
}

// An argument is one sampler for all its uses. It is normalised if any has asked for that, so those must come first.
static Value *start_aspect(Handles *h, Value *handle, Aspect aspect, const Value *user) {
  Module *m = h->m;
  handle = innermost_handle(handle, is_of_sampler(aspect));
  Type *type = aspect_type(m, handle->type, aspect);
  uint32_t mask = 0;
  if (literal_sampler_mask(m, handle, &mask)) return literal_aspect(h, type, mask, aspect);
  if (is_undefined(handle)) return const_poison(m, type);
  bool is_argument = handle->op == OP_ARGUMENT;
  if (!is_argument && handle->op != OP_PHI && handle->op != OP_SELECT)
    fail_on(m, user, "on Vulkan an image or a sampler must come from the kernel's arguments, and not through memory");
  if (is_argument && aspect == ASPECT_NORMALIZED_SAMPLER) aspect = ASPECT_SAMPLER;
  if (is_argument && aspect == ASPECT_MASK) {
    Value *given = known_aspect(h, handle, ASPECT_NORMALIZED_MASK);
    return given ? given : const_i32(m, SAMPLER_NORMALIZED);
  }
  Value *result = known_aspect(h, handle, aspect), *nothing = const_poison(m, type);
  if (result) return result;
  Builder b = is_argument ? builder_at_entry(m, h->kernel->function) : builder_before(m, handle);
  b.fast_math = 0;
  result = is_argument            ? build(&b, OP_FREEZE, type, VALUES(nothing))
           : handle->op == OP_PHI ? build_phi(&b, type)
                                  : build(&b, OP_SELECT, type, VALUES(operand(handle, 0), nothing, nothing));
  map_put(m->scratch, &h->aspects, aspect_key(handle, aspect), result);
  if (!is_argument) VEC_PUSH(m->scratch, &h->unfilled, handle);
  return result;
}

Value *handle_aspect(Handles *h, Value *handle, Aspect aspect, const Value *user) {
  Value *result = start_aspect(h, handle, aspect, user);
  while (h->unfilled.count) {
    Value *choice = VEC_POP(&h->unfilled), *made = known_aspect(h, choice, aspect);
    for (uint32_t i = 1; choice->op == OP_SELECT && i < 3; i++)
      set_operand(made, i, start_aspect(h, operand(choice, i), aspect, user));
    for (uint32_t i = 0; choice->op == OP_PHI && i < phi_count(choice); i++)
      phi_add(h->m, made, start_aspect(h, phi_value(choice, i), aspect, user), phi_block(choice, i));
  }
  return result;
}

Value *any_image_aspect(Handles *h, Value *handle, const Value *user) {
  Aspect aspect = ASPECT_UNSIGNED_IMAGE;
  while (aspect > ASPECT_FLOAT_IMAGE && !known_aspect(h, innermost_handle(handle, false), aspect)) aspect--;
  return handle_aspect(h, handle, aspect, user);
}

// Binding.

uint64_t lay_out_host_words(const Handles *h, uint64_t start) {
  for (uint32_t i = 0; i < h->kernel->argument_count; i++)
    for (HostWord word = 0; word < HOST_WORD_COUNT; word++) {
      if (!known_aspect(h, h->kernel->function->arguments[i], (Aspect)word)) continue;
      h->kernel->arguments[i].words |= 1U << word;
      h->kernel->arguments[i].word_offsets[word] = (uint32_t)start;
      start += sizeof(uint32_t);
    }
  return start;
}

// The host may give one image for two arguments, which matters if a kernel can read what it wrote.
static void bind_aspect(const Handles *h, Value *parameter, Aspect aspect, Value *stand_in) {
  Module *m = h->m;
  const KernelArgument *argument = &h->kernel->arguments[parameter->argument->index];
  Builder b = builder_before(m, stand_in);
  b.position = value_position(&h->kernel->function->value);
  if (stand_in->type == m->i32) {
    Value *at = build_offset(&b, &h->kernel->push_constants->value, argument->word_offsets[aspect]);
    value_replace(stand_in, build_load(&b, m->i32, at, 0));
    return;
  }
  const Type *type = parameter->type;
  Value *handle =
      build_descriptor(&b, stand_in->type, m->host_interface->argument_set, argument->binding, argument->name);
  if (type->handle == HANDLE_IMAGE && is_storage_image(type) &&
      type->numbers[IMAGE_ACCESS] == SpvAccessQualifierReadWrite)
    decorate(m, handle, SpvDecorationAliased, NO_VALUES);
  value_replace(stand_in, handle);
}

void bind_handles(const Handles *h) {
  for (uint32_t i = 0; i < h->kernel->argument_count; i++) {
    Value *parameter = h->kernel->function->arguments[i];
    if (!is_handle_argument(h->kernel->arguments[i].kind)) continue;
    for (Aspect aspect = 0; aspect < ASPECT_COUNT; aspect++)
      if (known_aspect(h, parameter, aspect)) bind_aspect(h, parameter, aspect, known_aspect(h, parameter, aspect));
    value_set_decorations(h->m, parameter, NULL);
    value_replace(parameter, const_poison(h->m, parameter->type));
  }
}
