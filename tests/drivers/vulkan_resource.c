#include "vulkan_device.h"

#include <stdlib.h>
#include <string.h>

static VkDeviceMemory allocate(const Device *device, VkMemoryRequirements needs, VkMemoryPropertyFlags wanted,
                               bool is_addressed) {
  VkPhysicalDeviceMemoryProperties offered;
  vkGetPhysicalDeviceMemoryProperties(device->physical, &offered);
  for (uint32_t i = 0; i < offered.memoryTypeCount; i++) {
    if (!(needs.memoryTypeBits >> i & 1) || (offered.memoryTypes[i].propertyFlags & wanted) != wanted) continue;
    VkMemoryAllocateFlagsInfo flags = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                       .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    VkMemoryAllocateInfo info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, is_addressed ? &flags : NULL, needs.size, i};
    VkDeviceMemory memory = VK_NULL_HANDLE;
    check(vkAllocateMemory(device->handle, &info, NULL, &memory), "vkAllocateMemory");
    return memory;
  }
  stop(EXIT_DRIVER, "cannot allocate", "no memory type fits");
}

static void *map(const Device *device, const Resource *r) {
  void *bytes = NULL;
  check(vkMapMemory(device->handle, r->memory, 0, VK_WHOLE_SIZE, 0, &bytes), "vkMapMemory");
  return bytes;
}

static void create_buffer(const Device *device, Resource *r, VkBufferUsageFlags usage) {
  r->buffer.range = r->data.count * r->data.item_size;
  if (r->is_addressed) usage |= VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
  VkBufferCreateInfo info = {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = r->buffer.range, .usage = usage};
  check(vkCreateBuffer(device->handle, &info, NULL, &r->buffer.buffer), "vkCreateBuffer");
  VkMemoryRequirements needs;
  vkGetBufferMemoryRequirements(device->handle, r->buffer.buffer, &needs);
  r->memory = allocate(device, needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT,
                       r->is_addressed);
  check(vkBindBufferMemory(device->handle, r->buffer.buffer, r->memory, 0), "vkBindBufferMemory");
  memcpy(map(device, r), r->data.bytes, r->buffer.range);
  vkUnmapMemory(device->handle, r->memory);
}

static void parse_contents(Resource *r, const char *text) {
  r->is_printed = !eat(&text, "in:");
  if (!r->is_printed || eat(&text, "inout:")) {
    r->data = parse_data(text);
  } else if (eat(&text, "out:")) {
    r->data = eat_type(&text);
    fill_unwritten(&r->data, (size_t)eat_integer(&text, 10));
  } else {
    stop(EXIT_USAGE, "expected in:, inout: or out:", text);
  }
}

// Returns the number of channels.
static size_t parse_texels(Resource *r, const char *text) {
  // By width and by channels. The signed and the float format come right after each.
  static const VkFormat unsigned_formats[4][3] = {
      {VK_FORMAT_R8_UINT, VK_FORMAT_R8G8_UINT, VK_FORMAT_R8G8B8A8_UINT},
      {VK_FORMAT_R16_UINT, VK_FORMAT_R16G16_UINT, VK_FORMAT_R16G16B16A16_UINT},
      {VK_FORMAT_R32_UINT, VK_FORMAT_R32G32_UINT, VK_FORMAT_R32G32B32A32_UINT},
      {VK_FORMAT_R64_UINT, VK_FORMAT_R64G64_UINT, VK_FORMAT_R64G64B64A64_UINT},
  };
  size_t channels = eat(&text, "r:") ? 1 : eat(&text, "rg:") ? 2 : eat(&text, "rgba:") ? 4 : 0;
  bool is_depth = !channels && eat(&text, "depth:");
  if (!channels && !is_depth) stop(EXIT_USAGE, "expected r:, rg:, rgba: or depth:", text);
  parse_contents(r, text);
  size_t width = r->data.item_size == 8 ? 3 : r->data.item_size / 2;
  int variant = r->data.kind == 'f' ? 2 : r->data.kind == 'i';
  r->format = is_depth ? VK_FORMAT_D32_SFLOAT : (VkFormat)(unsigned_formats[width][channels / 2] + variant);
  r->region.imageSubresource.aspectMask = is_depth ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
  return is_depth ? 1 : channels;
}

static void create_texel_buffer(const Device *device, Resource *r, const char *text, bool is_storage) {
  r->type = is_storage ? VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER : VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER;
  parse_texels(r, text);
  create_buffer(device, r,
                is_storage ? VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT : VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT);
  VkBufferViewCreateInfo info = {VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO, .buffer = r->buffer.buffer,
                                 .format = r->format, .range = VK_WHOLE_SIZE};
  check(vkCreateBufferView(device->handle, &info, NULL, &r->texels), "vkCreateBufferView");
}

static VkImageSubresourceRange whole_image(const Resource *r) {
  return (VkImageSubresourceRange){r->region.imageSubresource.aspectMask, 0, 1, 0, VK_REMAINING_ARRAY_LAYERS};
}

static VkImageType parse_image(Resource *r, const char *text) {
  static const struct {
    const char *name;
    uint32_t dimensions;
  } shapes[] = {{"1d:", 1}, {"2d:", 2}, {"3d:", 3}, {"cube:", 2}, {"1darray:", 1}, {"2darray:", 2}, {"cubearray:", 2}};
  while (!eat(&text, shapes[r->shape].name))
    if (++r->shape > VK_IMAGE_VIEW_TYPE_CUBE_ARRAY) stop(EXIT_USAGE, "expected an image's shape", text);
  uint32_t dimensions = shapes[r->shape].dimensions;
  size_t size[4] = {1, 1, 1, 1};
  eat_sizes(&text, size);
  eat(&text, ":");
  if (parse_texels(r, text) * size[0] * size[1] * size[2] != r->data.count)
    stop(EXIT_USAGE, "the image needs a value for each channel of each texel", text);
  r->region.imageSubresource.layerCount = (uint32_t)size[dimensions];
  size[dimensions] = 1;
  r->region.imageExtent = (VkExtent3D){(uint32_t)size[0], (uint32_t)size[1], (uint32_t)size[2]};
  return (VkImageType)(VK_IMAGE_TYPE_1D + dimensions - 1);
}

static void create_image(const Device *device, Resource *r, const char *text, bool is_storage) {
  r->type = is_storage ? VK_DESCRIPTOR_TYPE_STORAGE_IMAGE : VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE;
  VkImageType type = parse_image(r, text);
  create_buffer(device, r, VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT);
  bool is_cube = r->shape == VK_IMAGE_VIEW_TYPE_CUBE || r->shape == VK_IMAGE_VIEW_TYPE_CUBE_ARRAY;
  VkImageCreateInfo info = {VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                            .flags = is_cube ? VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT : 0,
                            .imageType = type,
                            .format = r->format,
                            .extent = r->region.imageExtent,
                            .mipLevels = 1,
                            .arrayLayers = r->region.imageSubresource.layerCount,
                            .samples = VK_SAMPLE_COUNT_1_BIT,
                            .usage = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT |
                                     (is_storage ? VK_IMAGE_USAGE_STORAGE_BIT : VK_IMAGE_USAGE_SAMPLED_BIT)};
  check(vkCreateImage(device->handle, &info, NULL, &r->image), "vkCreateImage");
  VkMemoryRequirements needs;
  vkGetImageMemoryRequirements(device->handle, r->image, &needs);
  r->image_memory = allocate(device, needs, 0, false);
  check(vkBindImageMemory(device->handle, r->image, r->image_memory, 0), "vkBindImageMemory");
  VkImageViewCreateInfo view = {VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO, .image = r->image, .viewType = r->shape,
                                .format = r->format, .subresourceRange = whole_image(r)};
  check(vkCreateImageView(device->handle, &view, NULL, &r->view.imageView), "vkCreateImageView");
  r->view.imageLayout = VK_IMAGE_LAYOUT_GENERAL;
}

static void create_sampler(const Device *device, Resource *r, const char *text) {
  r->type = VK_DESCRIPTOR_TYPE_SAMPLER;
  VkSamplerCreateInfo info = {VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO, .compareOp = VK_COMPARE_OP_LESS};
  info.magFilter = info.minFilter = eat(&text, ":linear") ? VK_FILTER_LINEAR : VK_FILTER_NEAREST;
  info.addressModeU = info.addressModeV = info.addressModeW = eat(&text, ":repeat") ? VK_SAMPLER_ADDRESS_MODE_REPEAT
                                                              : eat(&text, ":border")
                                                                  ? VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER
                                                                  : VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE;
  info.unnormalizedCoordinates = eat(&text, ":unnormalized");
  info.compareEnable = eat(&text, ":less");
  if (*text) stop(EXIT_USAGE, "expected :linear, :repeat or :border, :unnormalized or :less, in that order", text);
  check(vkCreateSampler(device->handle, &info, NULL, &r->view.sampler), "vkCreateSampler");
}

void create_resource(const Device *device, Resource *resource, const char *text) {
  bool is_storage = eat(&text, "rw");
  if (eat(&text, "sampler")) {
    create_sampler(device, resource, text);
  } else if (eat(&text, "image:")) {
    create_image(device, resource, text, is_storage);
  } else if (eat(&text, "texels:")) {
    create_texel_buffer(device, resource, text, is_storage);
  } else {
    bool is_uniform = eat(&text, "uniform:");
    resource->type = is_uniform ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER : VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    parse_contents(resource, text);
    create_buffer(device, resource,
                  is_uniform ? VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT : VK_BUFFER_USAGE_STORAGE_BUFFER_BIT);
  }
}

uint64_t resource_address(const Device *device, const Resource *resource) {
  VkBufferDeviceAddressInfo info = {VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, .buffer = resource->buffer.buffer};
  return vkGetBufferDeviceAddress(device->handle, &info);
}

void record_upload(VkCommandBuffer commands, const Resource *resource) {
  if (!resource->image) return;
  VkImageMemoryBarrier barrier = {VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER, .dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                  .newLayout = VK_IMAGE_LAYOUT_GENERAL, .image = resource->image,
                                  .subresourceRange = whole_image(resource)};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0, NULL, 0, NULL,
                       1, &barrier);
  vkCmdCopyBufferToImage(commands, resource->buffer.buffer, resource->image, VK_IMAGE_LAYOUT_GENERAL, 1,
                         &resource->region);
}

void record_download(VkCommandBuffer commands, const Resource *resource) {
  if (!resource->image) return;
  vkCmdCopyImageToBuffer(commands, resource->image, VK_IMAGE_LAYOUT_GENERAL, resource->buffer.buffer, 1,
                         &resource->region);
}

void read_resource(const Device *device, Resource *resource) {
  memcpy(resource->data.bytes, map(device, resource), resource->buffer.range);
  vkUnmapMemory(device->handle, resource->memory);
}

void destroy_resource(const Device *device, const Resource *resource) {
  vkDestroySampler(device->handle, resource->view.sampler, NULL);
  vkDestroyImageView(device->handle, resource->view.imageView, NULL);
  vkDestroyImage(device->handle, resource->image, NULL);
  vkDestroyBufferView(device->handle, resource->texels, NULL);
  vkDestroyBuffer(device->handle, resource->buffer.buffer, NULL);
  vkFreeMemory(device->handle, resource->image_memory, NULL);
  vkFreeMemory(device->handle, resource->memory, NULL);
  free(resource->data.bytes);
}
