// Takes from each image type what the target's images cannot have.
//
//   kernel  target("spirv.Image", i64, 1, 0, 0, 0, 0, 0, 2)    ->  target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 2)
//   shader  target("spirv.Image", float, 1, 0, 0, 0, 2, 1, 2)  ->  target("spirv.Image", float, 1, 0, 0, 0, 2, 1)
//
// Only a shader can have 64-bit texels, and OpenCL gives the texel type no meaning. Only a kernel has an access
// qualifier. The types change in place, which spares a walk over the code, so no later pass may make an image type.
#include "legalize/legalize.h"
#include "spirv/target.h"

void settle_image_types(Module *m) {
  for (uint32_t i = 0; i < m->types.count; i++) {
    Type *type = m->types.items[i];
    if (!type_is_image(type) && type->handle != HANDLE_SAMPLED_IMAGE && type->handle != HANDLE_VME_IMAGE) continue;
    if (m->target->entry_kind == ENTRY_KIND_KERNEL && type_is_int(type->members[0], 64))
      type->members[0] = m->void_type;
    if (m->target->entry_kind == ENTRY_KIND_SHADER && type->number_count > IMAGE_ACCESS)
      type->number_count = IMAGE_ACCESS;
  }
}
