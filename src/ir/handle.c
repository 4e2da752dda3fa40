// Classifies each target type, and checks its parameters, once: when it is interned. So a pass that finds a kind in
// `type->handle` may read that kind's members and numbers without counting them.
#include "ir/module.h"

enum { VARIES = UINT8_MAX };
#define IMAGE_PARAMETERS "a texel type, a dimension, depth, arrayed, multisampled, sampled and a format"

static const struct {
  char name[32];
  uint8_t member_count, number_count;
  char parameters[80];
} handles[] = {
#define HANDLE(kind, name, members, numbers, parameters) \
  [HANDLE_##kind] = {"spirv." name, members, numbers, parameters},
#include "ir/handle.def"
};

static void require(Type *t, bool holds, const char *fault) {
  if (!holds) fail(t->module->ctx, "the type %s %s", type_text(t->module, t), fault);
}

static void require_parameters(Type *t, bool holds) {
  if (!holds) fail(t->module->ctx, "the type %s must have %s", type_text(t->module, t), handles[t->handle].parameters);
}

static void require_enumerant(Type *t, uint32_t index, SpvKind kind) {
  if (index >= t->number_count || spirv_enumerant(kind, t->numbers[index])) return;
  fail(t->module->ctx, "the type %s has %u, which is no %s", type_text(t->module, t), (unsigned)t->numbers[index],
       spirv_kind_name(kind));
}

static void check_image(Type *t) {
  require_parameters(t, t->number_count == IMAGE_ACCESS || t->number_count == IMAGE_FIELD_COUNT);
  const Type *texel = t->members[0];
  const uint32_t *fields = t->numbers;
  require(t, texel->kind == TYPE_VOID || texel->kind == TYPE_FLOAT || (texel->kind == TYPE_INT && texel->bits > 1),
          "must have a number or void as its texel type");
  require(t,
          fields[IMAGE_DEPTH] <= 2 && fields[IMAGE_ARRAYED] <= 1 && fields[IMAGE_MULTISAMPLED] <= 1 &&
              fields[IMAGE_SAMPLED] <= IMAGE_USE_STORAGE,
          "has a depth, arrayed, multisampled or sampled value that is out of range");
  require_enumerant(t, IMAGE_DIM, SpvKindDim);
  require_enumerant(t, IMAGE_FORMAT, SpvKindImageFormat);
  require_enumerant(t, IMAGE_ACCESS, SpvKindAccessQualifier);
}

static void check_parameters(Type *t) {
  uint32_t members = handles[t->handle].member_count, numbers = handles[t->handle].number_count;
  require_parameters(t, (members == VARIES || members == t->member_count) &&
                            (numbers == VARIES || numbers == t->number_count));
  switch (t->handle) {
  case HANDLE_IMAGE:
  case HANDLE_SIGNED_IMAGE: check_image(t); break;
  case HANDLE_SAMPLED_IMAGE:
  case HANDLE_VME_IMAGE:
    if (t->members[0]->handle)
      require(t, type_is_image(t->members[0]), "needs an image that can be sampled");
    else
      check_image(t);
    break;
  case HANDLE_PIPE: require_enumerant(t, 0, SpvKindAccessQualifier); break;
  case HANDLE_BUFFER:
    require_parameters(t, t->numbers[0] == SpvStorageClassStorageBuffer || t->numbers[0] == SpvStorageClassUniform);
    break;
  // The struct may have no body yet, so those who use it compare the number of offsets.
  case HANDLE_LAYOUT: require_parameters(t, t->members[0]->kind == TYPE_STRUCT); break;
  case HANDLE_INLINE_TYPE: require_parameters(t, t->numbers[0] <= SpvOpCodeMask); break;
  case HANDLE_INLINE_CONSTANT: require_parameters(t, t->members[0]->kind == TYPE_INT); break;
  default: break;
  }
}

void classify_handle(Type *t) {
  t->handle = (HandleKind)(COUNT_OF(handles) - 1);
  while (t->handle != HANDLE_OTHER && !str_is(t->name, handles[t->handle].name)) t->handle--;
  if (t->handle != HANDLE_OTHER) check_parameters(t);
}

Type *type_handle(Module *m, HandleKind kind, Type *member, const uint32_t *numbers, uint32_t number_count) {
  return type_target(m, str_of(handles[kind].name), &member, member != NULL, numbers, number_count);
}

Type *type_handle_like(Module *m, HandleKind kind, const Type *image) {
  return type_handle(m, kind, image->members[0], image->numbers, image->number_count);
}
