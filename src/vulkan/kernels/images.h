// A kernel's images and samplers. OpenCL gives an image no type of texel and lets a kernel ask for its format, so one
// handle of the kernel's stands for several values of the shader's, its *aspects*.
#ifndef LLSPV_VULKAN_KERNELS_IMAGES_H
#define LLSPV_VULKAN_KERNELS_IMAGES_H

#include "vulkan/kernels/kernels.h"

typedef enum Aspect {
  // Words from the host, in the order of HostWord.
  ASPECT_CHANNEL_ORDER,
  ASPECT_CHANNEL_TYPE,
  ASPECT_NORMALIZED_MASK, // says which coordinates the kernel gives for the normalised sampler
  // The image's descriptor, for each type of texel.
  ASPECT_FLOAT_IMAGE,
  ASPECT_SIGNED_IMAGE,
  ASPECT_UNSIGNED_IMAGE,
  // For an image that Vulkan samples only at normalised coordinates.
  ASPECT_NORMALIZED_SAMPLER,
  // For any other. The mask lacks SAMPLER_NORMALIZED only if the sampler is a normalised one in disguise.
  ASPECT_SAMPLER,
  ASPECT_MASK,
  ASPECT_COUNT
} Aspect;

// An argument's aspects are stand-ins until it has its binding and its place in the push constants.
typedef struct Handles {
  Module *m;
  KernelInterface *kernel;
  Map aspects;          // by value id and aspect
  Map literal_samplers; // by mask
  ValueVec unfilled;    // the phis and selects whose new aspect has no operands yet
} Handles;

// images.c
// Replaces the kernel's image instructions by a shader's intrinsics, and leaves its images and samplers unused.
void lower_images(Handles *h);

// image_handles.c
// An image, a sampler or a pair of them, with no use that its type states.
bool is_kernel_handle(const Type *type);
// The type of an image, or of the image in a pair.
const Type *image_type_of(const Type *handle);
bool is_storage_image(const Type *image);
// Whether the instruction only passes handles on.
bool forwards_handle(const Value *inst);
Value *handle_aspect(Handles *h, Value *handle, Aspect aspect, const Value *user);
// The descriptor of any type of texel, for a query.
Value *any_image_aspect(Handles *h, Value *handle, const Value *user);
// False unless the sampler, or the one in the pair, is a literal.
bool literal_sampler_mask(Module *m, Value *handle, uint32_t *mask);

ArgumentKind handle_argument_kind(const Type *type);
// Gives the words that the kernel needs their offsets, from `start` on, and returns their end.
uint64_t lay_out_host_words(const Handles *h, uint64_t start);
// Replaces the stand-ins.
void bind_handles(const Handles *h);

#endif
