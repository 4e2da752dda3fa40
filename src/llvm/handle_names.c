#include "llvm/handle_names.h"

typedef struct PlainHandle {
  char opencl[60], spirv[48];
} PlainHandle;

static const PlainHandle plain_handles[] = {
    {"sampler", "Sampler"},
    {"event", "Event"},
    {"clk_event", "DeviceEvent"},
    {"queue", "Queue"},
    {"reserve_id", "ReserveId"},
    {"intel_sub_group_avc_mce_payload", "AvcMcePayloadINTEL"},
    {"intel_sub_group_avc_ime_payload", "AvcImePayloadINTEL"},
    {"intel_sub_group_avc_ref_payload", "AvcRefPayloadINTEL"},
    {"intel_sub_group_avc_sic_payload", "AvcSicPayloadINTEL"},
    {"intel_sub_group_avc_mce_result", "AvcMceResultINTEL"},
    {"intel_sub_group_avc_ime_result", "AvcImeResultINTEL"},
    {"intel_sub_group_avc_ref_result", "AvcRefResultINTEL"},
    {"intel_sub_group_avc_sic_result", "AvcSicResultINTEL"},
    {"intel_sub_group_avc_ime_result_single_reference_streamout", "AvcImeResultSingleReferenceStreamoutINTEL"},
    {"intel_sub_group_avc_ime_result_dual_reference_streamout", "AvcImeResultDualReferenceStreamoutINTEL"},
    {"intel_sub_group_avc_ime_single_reference_streamin", "AvcImeSingleReferenceStreaminINTEL"},
    {"intel_sub_group_avc_ime_dual_reference_streamin", "AvcImeDualReferenceStreaminINTEL"},
};

#define SURFACE_TYPE "spirv.BufferSurfaceINTEL"
#define SURFACE_PREFIX "intel.buffer"

static const char access_suffixes[3][4] = {"_ro", "_wo", "_rw"};
// By SPIR-V's Dim. OpenCL C lacks cubes and rectangles.
static const char image_stems[6][16] = {"image1d", "image2d", "image3d", "", "", "image1d_buffer"};

// With no suffix, the handle is read-only.
static uint32_t eat_access(Str *name) {
  for (uint32_t access = 0; access < COUNT_OF(access_suffixes); access++)
    if (str_eat(name, access_suffixes[access])) return access;
  return 0;
}

static Type *image_from_opencl_name(Module *m, Str name) {
  uint32_t numbers[IMAGE_FIELD_COUNT] = {0};
  uint32_t dim = COUNT_OF(image_stems);
  do {
    if (dim-- == 0) return NULL;
  } while (!image_stems[dim][0] || !str_eat(&name, image_stems[dim]));
  numbers[IMAGE_DIM] = dim;
  numbers[IMAGE_ARRAYED] = str_eat(&name, "_array");
  numbers[IMAGE_MULTISAMPLED] = str_eat(&name, "_msaa");
  numbers[IMAGE_DEPTH] = str_eat(&name, "_depth");
  numbers[IMAGE_ACCESS] = eat_access(&name);
  return name.size ? NULL : type_handle(m, HANDLE_IMAGE, m->void_type, numbers, IMAGE_FIELD_COUNT);
}

Type *handle_from_opencl_name(Module *m, Str name) {
  if (str_starts_with(name, "image")) return image_from_opencl_name(m, name);
  if (str_eat(&name, "pipe")) {
    uint32_t access = eat_access(&name);
    return name.size ? NULL : type_handle(m, HANDLE_PIPE, NULL, &access, 1);
  }
  for (size_t i = 0; i < COUNT_OF(plain_handles); i++)
    if (str_is(name, plain_handles[i].opencl)) return handle_from_spirv_name(m, str_of(plain_handles[i].spirv));
  return NULL;
}

static Str image_opencl_name(Module *m, const Type *image) {
  const uint32_t *numbers = image->numbers;
  uint32_t dim = numbers[IMAGE_DIM], access = image->number_count > IMAGE_ACCESS ? numbers[IMAGE_ACCESS] : 0;
  if (dim >= COUNT_OF(image_stems) || !image_stems[dim][0]) return STR("");
  Buffer name = {.arena = m->arena};
  buffer_text(&name, image_stems[dim]);
  if (numbers[IMAGE_ARRAYED]) buffer_text(&name, "_array");
  if (numbers[IMAGE_MULTISAMPLED]) buffer_text(&name, "_msaa");
  if (numbers[IMAGE_DEPTH] == 1) buffer_text(&name, "_depth");
  buffer_text(&name, access_suffixes[access]);
  return buffer_finish(&name);
}

Str handle_opencl_name(Module *m, const Type *handle) {
  Str name = handle->name;
  if (handle->kind != TYPE_TARGET || !str_eat(&name, "spirv.")) return STR("");
  if (type_is_image(handle)) return image_opencl_name(m, handle);
  if (handle->handle == HANDLE_PIPE) return handle->numbers[0] ? STR("pipe_wo") : STR("pipe_ro");
  for (size_t i = 0; i < COUNT_OF(plain_handles); i++)
    if (str_is(name, plain_handles[i].spirv)) return str_of(plain_handles[i].opencl);
  return STR("");
}

typedef struct ScalarName {
  char name[10];
  uint8_t kind, bits_or_format;
} ScalarName;

// All are read. Where a type has several names, the first is written.
static const ScalarName scalar_names[] = {
    {"void", TYPE_VOID},
    {"char", TYPE_INT, 8},
    {"short", TYPE_INT, 16},
    {"uint", TYPE_INT, 32},
    {"long", TYPE_INT, 64},
    {"uchar", TYPE_INT, 8},
    {"ushort", TYPE_INT, 16},
    {"int", TYPE_INT, 32},
    {"ulong", TYPE_INT, 64},
    {"int4", TYPE_INT, 4},
    {"half", TYPE_FLOAT, FLOAT_HALF},
    {"bfloat16", TYPE_FLOAT, FLOAT_BFLOAT},
    {"float", TYPE_FLOAT, FLOAT_SINGLE},
    {"double", TYPE_FLOAT, FLOAT_DOUBLE},
};

static Type *scalar_type(Module *m, const ScalarName *scalar) {
  return scalar->kind == TYPE_VOID  ? m->void_type
         : scalar->kind == TYPE_INT ? type_int(m, scalar->bits_or_format)
                                    : type_float(m, (FloatFormat)scalar->bits_or_format);
}

static Type *scalar_named(Module *m, Str name) {
  for (size_t i = 0; i < COUNT_OF(scalar_names); i++)
    if (str_is(name, scalar_names[i].name)) return scalar_type(m, &scalar_names[i]);
  return NULL;
}

enum { MAX_HANDLE_NUMBERS = 16 };

Type *handle_from_spirv_name(Module *m, Str name) {
  Str stem = str_take(name, 0);
  while (stem.size < name.size && name.data[stem.size] != '.' && name.data[stem.size] != '_') stem.size++;
  if (!stem.size) return NULL;
  name = str_drop(name, stem.size);
  str_eat(&name, ".");
  while (str_eat(&name, "_")) continue;

  Type *member = NULL;
  uint32_t numbers[MAX_HANDLE_NUMBERS], count = 0;
  while (name.size) {
    Str part = str_split(&name, '_');
    uint64_t number = 0;
    if (str_eat_number(&part, &number)) {
      if (part.size || number > UINT32_MAX || count == MAX_HANDLE_NUMBERS) return NULL;
      numbers[count++] = (uint32_t)number;
    } else {
      if (member || count) return NULL;
      member = scalar_named(m, part);
      if (!member) return NULL;
    }
  }
  return type_target(m, str_format(m->arena, "spirv.%.*s", STR_ARG(stem)), &member, member != NULL, numbers, count);
}

Str handle_spirv_name(Module *m, const Type *handle) {
  Str stem = handle->name;
  str_eat(&stem, "spirv.");
  if (!handle->member_count && !handle->number_count) return stem;
  Buffer out = {.arena = m->arena};
  buffer_str(&out, stem);
  buffer_char(&out, '.');
  for (uint32_t i = 0; i < handle->member_count; i++) {
    size_t row = 0;
    while (row < COUNT_OF(scalar_names) && scalar_type(m, &scalar_names[row]) != handle->members[i]) row++;
    buffer_char(&out, '_');
    buffer_text(&out, row < COUNT_OF(scalar_names) ? scalar_names[row].name : type_text(m, handle->members[i]));
  }
  for (uint32_t i = 0; i < handle->number_count; i++) {
    buffer_char(&out, '_');
    buffer_unsigned(&out, handle->numbers[i]);
  }
  return buffer_finish(&out);
}

Str without_serial_number(Str name) {
  size_t size = name.size;
  while (size && name.data[size - 1] >= '0' && name.data[size - 1] <= '9') size--;
  return size && size < name.size && name.data[size - 1] == '.' ? str_take(name, size - 1) : name;
}

// ESIMD's front end calls a surface "intel.buffer_rw_t".
static Type *surface_from_name(Module *m, Str name) {
  uint32_t access = eat_access(&name);
  return str_is(name, "_t") ? type_target(m, STR(SURFACE_TYPE), NULL, 0, &access, 1) : NULL;
}

Str surface_struct_name(Module *m, const Type *handle) {
  if (!str_is(handle->name, SURFACE_TYPE) || handle->number_count != 1 ||
      handle->numbers[0] >= COUNT_OF(access_suffixes))
    return STR("");
  return str_format(m->arena, SURFACE_PREFIX "%s_t", access_suffixes[handle->numbers[0]]);
}

Type *handle_from_struct_name(Module *m, Str name) {
  name = without_serial_number(name);
  if (str_eat(&name, "opencl.")) return str_eat_suffix(&name, "_t") ? handle_from_opencl_name(m, name) : NULL;
  if (str_eat(&name, SURFACE_PREFIX)) return surface_from_name(m, name);
  // spirv.ConstantSampler and spirv.ConstantPipeStorage are real structs, which hold a constant's operands.
  if (!str_eat(&name, "spirv.") || str_starts_with(name, "Constant")) return NULL;
  return handle_from_spirv_name(m, name);
}

Str handle_struct_name(Module *m, const Type *handle) {
  Str name = m->options->builtin_dialect == DIALECT_SPIRV ? STR("") : handle_opencl_name(m, handle);
  if (name.size) return str_format(m->arena, "opencl.%.*s_t", STR_ARG(name));
  if ((name = surface_struct_name(m, handle)).size) return name;
  name = handle_spirv_name(m, handle);
  return str_format(m->arena, "spirv.%.*s", STR_ARG(name));
}

uint32_t handle_address_space(const Type *handle) {
  if (handle->handle == HANDLE_SAMPLER) return SPACE_CONSTANT;
  if (handle->handle == HANDLE_EVENT || handle->handle == HANDLE_DEVICE_EVENT || handle->handle == HANDLE_QUEUE ||
      handle->handle == HANDLE_RESERVE_ID || str_starts_with(handle->name, "spirv.Avc"))
    return SPACE_FUNCTION;
  return SPACE_GLOBAL;
}
