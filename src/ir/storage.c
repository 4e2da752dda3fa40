#include "ir/storage.h"

#include "ir/module.h"

static const SpvStorageClass classes[] = {
    [SPACE_FUNCTION] = SpvStorageClassFunction,
    [SPACE_GLOBAL] = SpvStorageClassCrossWorkgroup,
    [SPACE_CONSTANT] = SpvStorageClassUniformConstant,
    [SPACE_WORKGROUP] = SpvStorageClassWorkgroup,
    [SPACE_GENERIC] = SpvStorageClassGeneric,
    [SPACE_DEVICE_ONLY] = SpvStorageClassDeviceOnlyINTEL,
    [SPACE_HOST_ONLY] = SpvStorageClassHostOnlyINTEL,
    [SPACE_INPUT] = SpvStorageClassInput,
    [SPACE_OUTPUT] = SpvStorageClassOutput,
    [SPACE_CODE] = SpvStorageClassCodeSectionINTEL,
    [SPACE_PRIVATE] = SpvStorageClassPrivate,
    [SPACE_STORAGE_BUFFER] = SpvStorageClassStorageBuffer,
    [SPACE_UNIFORM] = SpvStorageClassUniform,
    [SPACE_PUSH_CONSTANT] = SpvStorageClassPushConstant,
};

bool address_space_is_known(uint32_t address_space) {
  return address_space < COUNT_OF(classes) || address_space >= SPACE_OTHER_STORAGE;
}

bool address_space_is_writable(uint32_t address_space) {
  return address_space != SPACE_CONSTANT && address_space != SPACE_INPUT && address_space != SPACE_PUSH_CONSTANT;
}

void require_writable(Module *m, const Value *writer, const Value *pointer) {
  if (!address_space_is_writable(pointer->type->address_space))
    fail_on(m, writer, "memory in address space %u can only be read", (unsigned)pointer->type->address_space);
}

SpvStorageClass storage_class_of(uint32_t address_space) {
  if (address_space >= SPACE_OTHER_STORAGE) return (SpvStorageClass)(address_space - SPACE_OTHER_STORAGE);
  return address_space < COUNT_OF(classes) ? classes[address_space] : SpvStorageClassGeneric;
}

uint32_t address_space_of(uint32_t storage_class) {
  for (uint32_t space = 0; space < COUNT_OF(classes); space++)
    if (classes[space] == storage_class) return space;
  return SPACE_OTHER_STORAGE + storage_class;
}

bool is_usm_space(uint32_t space) { return space == SPACE_DEVICE_ONLY || space == SPACE_HOST_ONLY; }

static bool is_within_generic(uint32_t space) {
  return space == SPACE_FUNCTION || space == SPACE_GLOBAL || space == SPACE_WORKGROUP || space == SPACE_CODE;
}

uint32_t emitted_address_space(const Target *target, uint32_t space) {
  // Bare Vulkan 1.0 has a storage buffer only as a uniform one whose struct is a BufferBlock.
  if (space == SPACE_STORAGE_BUFFER && target->has_logical_pointers &&
      !may_use(target, as_last_resort(DEVICE_FEATURE("SPV_KHR_storage_buffer_storage_class"))))
    return SPACE_UNIFORM;
  return is_usm_space(space) && !may_use(target, CAPABILITY(USMStorageClassesINTEL)) ? SPACE_GLOBAL : space;
}

SpvOp address_space_cast_opcode(const Target *target, uint32_t from, uint32_t to) {
  from = emitted_address_space(target, from);
  to = emitted_address_space(target, to);
  if (from == to) return SpvOpBitcast;
  if (to == SPACE_GENERIC && is_within_generic(from)) return SpvOpPtrCastToGeneric;
  if (from == SPACE_GENERIC && is_within_generic(to)) return SpvOpGenericCastToPtr;
  if (from == SPACE_GLOBAL && is_usm_space(to)) return SpvOpCrossWorkgroupCastToPtrINTEL;
  return to == SPACE_GLOBAL && is_usm_space(from) ? SpvOpPtrCastToCrossWorkgroupINTEL : SpvOpNop;
}
