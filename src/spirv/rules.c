// The needs that the grammar does not state, because they depend on types, on constants or on several operands.
// Unless a comment names another source, a rule comes from the capability's description in the SPIR-V specification
// (3.31) or in its extension.
#include "spirv/scan.h"

#define LIST(...) \
  (const uint16_t[]) { __VA_ARGS__ }
#define LIST_SIZE(...) (uint8_t)(sizeof(LIST(__VA_ARGS__)) / sizeof(uint16_t))
#define ANY_OF(...) ((Demand){.capabilities = LIST(__VA_ARGS__), .capability_count = LIST_SIZE(__VA_ARGS__)})

static void need_in(Scan *s, SpvCapability capability, const char *detail, uint32_t storage) {
  demand_any(s, ANY_OF((uint16_t)capability), detail, storage);
}

static void need(Scan *s, SpvCapability capability, const char *detail) {
  need_in(s, capability, detail, NO_STORAGE_CLASS);
}

static void need_any(Scan *s, Demand demand, const char *detail) { demand_any(s, demand, detail, NO_STORAGE_CLASS); }

static void need_version(Scan *s, uint8_t minor, const char *detail) {
  need_any(s, (Demand){.first_minor = minor}, detail);
}

static void need_extension(Scan *s, SpvExtension extension, uint8_t or_minor, const char *detail) {
  need_any(s, (Demand){.extensions = LIST((uint16_t)extension), .extension_count = 1, .first_minor = or_minor}, detail);
}

static bool is_vulkan(const Scan *s) { return target_is_vulkan(s->target); }
static uint32_t word(const Scan *s, uint32_t index) { return spirv_word(s->inst, index); }

// The definition of the id in a word of an instruction.
static const uint32_t *follow(const Scan *s, const uint32_t *inst, uint32_t index) {
  return scan_definition(s, spirv_word(inst, index));
}

static const uint32_t *operand_type(const Scan *s, uint32_t index) { return follow(s, follow(s, s->inst, index), 1); }

static const uint32_t *scalar_of(const Scan *s, const uint32_t *type) {
  return spirv_opcode(type) == SpvOpTypeVector ? follow(s, type, 2) : type;
}

static bool is_int(const uint32_t *type, uint32_t bits) {
  return spirv_opcode(type) == SpvOpTypeInt && spirv_word(type, 2) == bits;
}

static bool has_encoding(const uint32_t *type, SpvFPEncoding encoding) {
  return spirv_opcode(type) == SpvOpTypeFloat && spirv_word_count(type) > 3 && type[3] == (uint32_t)encoding;
}

static bool is_constant_id(const Scan *s, uint32_t index) {
  SpvOp opcode = spirv_opcode(follow(s, s->inst, index));
  return opcode >= SpvOpConstantTrue && opcode <= SpvOpSpecConstantOp;
}

// Whether the operand is a plain constant, and its low word.
static bool constant_word(const Scan *s, uint32_t index, uint32_t *value) {
  const uint32_t *constant = follow(s, s->inst, index);
  *value = spirv_word(constant, 3);
  return spirv_opcode(constant) == SpvOpConstant || spirv_opcode(constant) == SpvOpConstantNull;
}

static void add_traits(Scan *s, uint32_t id, uint32_t traits) {
  if (id < s->id_bound) s->traits[id] |= (uint8_t)traits;
}

// Narrow types

static void declare_narrow_type(Scan *s, uint32_t trait) {
  add_traits(s, word(s, 1), trait);
  s->undecided |= trait;
}

static void need_narrow_arithmetic(Scan *s, uint32_t traits) {
  traits &= s->undecided & ~(uint32_t)ID_BFLOAT;
  if (traits & ID_INT8) need(s, SpvCapabilityInt8, "on 8-bit integers");
  if (traits & ID_INT16) need(s, SpvCapabilityInt16, "on 16-bit integers");
  if (traits & ID_HALF) need(s, SpvCapabilityFloat16, "on 16-bit floats");
  s->undecided &= ~traits;
}

// The storage capabilities let a shader load, store and convert narrow scalars and vectors, and no more.
static bool only_moves_narrow_values(const Scan *s) {
  switch (spirv_opcode(s->inst)) {
  case SpvOpLoad: return spirv_opcode(scalar_of(s, follow(s, s->inst, 1))) <= SpvOpTypeFloat;
  case SpvOpStore:
  case SpvOpUConvert:
  case SpvOpSConvert:
  case SpvOpFConvert: return true;
  default: return false;
  }
}

// SPV_KHR_bfloat16 allows conversions and products of vectors and matrices. SPV_INTEL_bfloat16_arithmetic adds these.
static void bfloat_rule(Scan *s) {
  SpvOp opcode = spirv_opcode(s->inst);
  bool is_maths = opcode == SpvOpExtInst && word(s, 3) == s->set_ids[SpvSetOpenCL];
  bool computes = (opcode >= SpvOpSNegate && opcode <= SpvOpMatrixTimesScalar) || opcode == SpvOpFmaKHR ||
                  (opcode >= SpvOpIsNan && opcode <= SpvOpFUnordGreaterThanEqual && opcode != SpvOpSelect);
  if (!is_maths && !computes) return;
  const uint32_t *first = follow(s, s->inst, is_maths ? 5 : 3);
  if (!((scan_traits(s, word(s, 1)) | scan_traits(s, spirv_word(first, 1))) & ID_BFLOAT)) return;
  need(s, SpvCapabilityBFloat16ArithmeticINTEL, "on bfloat16");
  s->undecided &= ~(uint32_t)ID_BFLOAT;
}

void apply_narrow_type_rules(Scan *s) {
  if (s->undecided & ID_BFLOAT) bfloat_rule(s);
  SpvOp opcode = spirv_opcode(s->inst);
  uint32_t traits = spirv_op_has_type(opcode) ? scan_traits(s, word(s, 1)) : 0;
  if (is_vulkan(s)) {
    if (only_moves_narrow_values(s)) return;
    for (OperandWalk walk = spirv_walk(s->inst); spirv_walk_next(&walk);) {
      const uint32_t *value = follow(s, s->inst, walk.at);
      if (walk.kind == SpvKindIdRef && spirv_op_has_type(spirv_opcode(value))) traits |= scan_traits(s, value[1]);
    }
  }
  need_narrow_arithmetic(s, traits);
}

// Vulkan, VUID-RuntimeSpirv-storageBuffer16BitAccess-11161 and its neighbours: narrow data needs its storage class's
// feature even where the arithmetic is declared, though spirv-val then asks for no more.
static void narrow_storage_rule(Scan *s, uint32_t storage, uint32_t traits) {
  SpvCapability for_8 = SpvCapabilityInt8;
  SpvCapability for_16 = SpvCapabilityStorageInputOutput16;
  if (storage == SpvStorageClassStorageBuffer || storage == SpvStorageClassPhysicalStorageBuffer ||
      (storage == SpvStorageClassUniform && traits & ID_BUFFER_BLOCK)) {
    for_8 = SpvCapabilityStorageBuffer8BitAccess;
    for_16 = SpvCapabilityStorageBuffer16BitAccess;
  } else if (storage == SpvStorageClassUniform) {
    for_8 = SpvCapabilityUniformAndStorageBuffer8BitAccess;
    for_16 = SpvCapabilityUniformAndStorageBuffer16BitAccess;
  } else if (storage == SpvStorageClassPushConstant) {
    for_8 = SpvCapabilityStoragePushConstant8;
    for_16 = SpvCapabilityStoragePushConstant16;
  } else if (storage == SpvStorageClassWorkgroup && traits & ID_BLOCK) {
    for_8 = SpvCapabilityWorkgroupMemoryExplicitLayout8BitAccessKHR;
    for_16 = SpvCapabilityWorkgroupMemoryExplicitLayout16BitAccessKHR;
  } else if (storage != SpvStorageClassInput && storage != SpvStorageClassOutput) {
    need_narrow_arithmetic(s, traits);
    return;
  }
  if (s->ctx->options.profile.omits_narrow_storage_capabilities && for_16 != SpvCapabilityStorageInputOutput16) {
    need_narrow_arithmetic(s, traits);
    return;
  }
  if (traits & ID_INT8) need_in(s, for_8, "with 8-bit data", storage);
  if (traits & (ID_INT16 | ID_HALF | ID_BFLOAT)) need_in(s, for_16, "with 16-bit data", storage);
}

// Types

static void integer_rule(Scan *s) {
  uint32_t bits = word(s, 2);
  if (bits == 8 && is_vulkan(s)) {
    declare_narrow_type(s, ID_INT8);
    need_any(s, ANY_OF(SpvCapabilityInt8, SpvCapabilityStorageBuffer8BitAccess, SpvCapabilityStoragePushConstant8),
             "of 8 bits");
  } else if (bits == 16 && is_vulkan(s)) {
    declare_narrow_type(s, ID_INT16);
    need_any(s,
             ANY_OF(SpvCapabilityInt16, SpvCapabilityStorageBuffer16BitAccess, SpvCapabilityStoragePushConstant16,
                    SpvCapabilityStorageInputOutput16),
             "of 16 bits");
  } else if (bits == 8) {
    need(s, SpvCapabilityInt8, "of 8 bits");
  } else if (bits == 16) {
    need(s, SpvCapabilityInt16, "of 16 bits");
  } else if (bits == 64) {
    need(s, SpvCapabilityInt64, "of 64 bits");
  } else if (bits == 4) {
    need_any(s, ANY_OF(SpvCapabilityInt4TypeINTEL, SpvCapabilityArbitraryPrecisionIntegersINTEL), "of 4 bits");
  } else if (bits != 32) {
    need(s, SpvCapabilityArbitraryPrecisionIntegersINTEL, "of an unusual width");
  }
}

static void float_rule(Scan *s) {
  if (has_encoding(s->inst, SpvFPEncodingBFloat16KHR)) declare_narrow_type(s, ID_BFLOAT);
  if (spirv_word_count(s->inst) > 3) return;
  if (word(s, 2) == 64) need(s, SpvCapabilityFloat64, "of 64 bits");
  if (word(s, 2) != 16) return;
  declare_narrow_type(s, ID_HALF);
  if (is_vulkan(s))
    need_any(s,
             ANY_OF(SpvCapabilityFloat16, SpvCapabilityStorageBuffer16BitAccess, SpvCapabilityStoragePushConstant16,
                    SpvCapabilityStorageInputOutput16),
             "of 16 bits");
  else if (s->ctx->options.profile.declares_implied_capabilities &&
           may_use(s->target, CAPABILITY(Float16Buffer))) // the translator declares it beside Float16
    need(s, SpvCapabilityFloat16Buffer, "of 16 bits");
  else
    need_any(s, ANY_OF(SpvCapabilityFloat16Buffer, SpvCapabilityFloat16), "of 16 bits");
}

static void vector_rule(Scan *s) {
  uint32_t lanes = word(s, 3);
  SpvOp element = spirv_opcode(follow(s, s->inst, 2));
  if (element == SpvOpTypePointer || element == SpvOpTypeUntypedPointerKHR)
    need(s, SpvCapabilityMaskedGatherScatterINTEL, "of pointers");
  if (lanes == 8 || lanes == 16)
    need_any(s, ANY_OF(SpvCapabilityVector16, SpvCapabilityLongVectorEXT), "of 8 or 16 lanes");
  else if (lanes < 2 || lanes > 4)
    need_any(s, ANY_OF(SpvCapabilityLongVectorEXT, SpvCapabilityVectorAnyINTEL), "of an unusual length");
}

static void matrix_rule(Scan *s) {
  const uint32_t *component = follow(s, s->inst, 2);
  if (has_encoding(component, SpvFPEncodingBFloat16KHR))
    need(s, SpvCapabilityBFloat16CooperativeMatrixKHR, "of bfloat16");
  if (has_encoding(component, SpvFPEncodingFloat8E4M3EXT) || has_encoding(component, SpvFPEncodingFloat8E5M2EXT))
    need(s, SpvCapabilityFloat8CooperativeMatrixEXT, "of 8-bit floats");
  if (has_encoding(component, SpvFPEncodingFloat4E2M1INTEL))
    need(s, SpvCapabilityFloat4E2M1CooperativeMatrixINTEL, "of 4-bit floats");
  if (is_int(component, 4)) need(s, SpvCapabilityInt4CooperativeMatrixINTEL, "of 4-bit integers");
}

static void image_rule(Scan *s) {
  uint32_t dim = image_field(s->inst, IMAGE_DIM);
  bool is_arrayed = image_field(s->inst, IMAGE_ARRAYED);
  bool is_storage = image_field(s->inst, IMAGE_SAMPLED) == IMAGE_USE_STORAGE && dim != SpvDimSubpassData;
  if (is_int(follow(s, s->inst, 2), 64) && is_vulkan(s))
    need_in(s, SpvCapabilityInt64ImageEXT, "of 64-bit texels", SpvStorageClassImage);
  need_narrow_arithmetic(s, scan_traits(s, word(s, 2)));
  if (!is_vulkan(s)) {
    need(s, SpvCapabilityImageBasic, NULL);
    if (image_field(s->inst, IMAGE_ACCESS) == SpvAccessQualifierReadWrite)
      need(s, SpvCapabilityImageReadWrite, "with ReadWrite");
    return;
  }
  if (is_storage && dim == SpvDim1D) need(s, SpvCapabilityImage1D, "of a 1D storage image");
  if (is_storage && dim == SpvDimBuffer) need(s, SpvCapabilityImageBuffer, "of a storage texel buffer");
  if (is_storage && dim == SpvDimRect) need(s, SpvCapabilityImageRect, "of a rectangle storage image");
  if (is_arrayed && dim == SpvDimCube)
    need(s, is_storage ? SpvCapabilityImageCubeArray : SpvCapabilitySampledCubeArray, "of a cube array");
  if (!image_field(s->inst, IMAGE_MULTISAMPLED) || dim == SpvDimSubpassData) return;
  if (is_storage) need(s, SpvCapabilityStorageImageMultisample, "of a multisampled storage image");
  // LLVM's back end declares it for a sampled array too, where the specification does not ask for it.
  Demand array = ANY_OF(SpvCapabilityImageMSArray);
  array.is_optional = !is_storage;
  if (is_arrayed) need_any(s, array, "of a multisampled array");
}

// Gives a type the `inherited` traits of its parts. An array of blocks counts as a block; a struct of them does not.
static void inherit_traits(Scan *s, uint32_t end, uint32_t inherited) {
  for (uint32_t i = 2; i < end; i++) add_traits(s, word(s, 1), scan_traits(s, word(s, i)) & inherited);
}

// Descriptors

typedef struct Indexing {
  SpvCapability dynamic, non_uniform;
} Indexing;

#define INDEXING(kind) \
  ((Indexing){SpvCapability##kind##ArrayDynamicIndexing, SpvCapability##kind##ArrayNonUniformIndexing})

// The array type of a variable that is an array of descriptors, or NULL.
static const uint32_t *descriptor_array(const Scan *s, const uint32_t *variable) {
  uint32_t storage = spirv_word(variable, 3);
  if (spirv_opcode(variable) != SpvOpVariable) return NULL;
  if (storage != SpvStorageClassUniformConstant && storage != SpvStorageClassUniform &&
      storage != SpvStorageClassStorageBuffer)
    return NULL;
  const uint32_t *type = follow(s, follow(s, variable, 1), 3);
  return spirv_opcode(type) == SpvOpTypeArray || spirv_opcode(type) == SpvOpTypeRuntimeArray ? type : NULL;
}

static Indexing indexing_of(const Scan *s, const uint32_t *array, uint32_t storage) {
  if (storage == SpvStorageClassStorageBuffer || scan_traits(s, spirv_word(array, 2)) & ID_BUFFER_BLOCK)
    return INDEXING(StorageBuffer);
  if (storage == SpvStorageClassUniform) return INDEXING(UniformBuffer);
  const uint32_t *image = follow(s, array, 2);
  if (spirv_opcode(image) == SpvOpTypeSampledImage) image = follow(s, image, 2);
  bool is_storage = image_field(image, IMAGE_SAMPLED) == IMAGE_USE_STORAGE;
  switch (image_field(image, IMAGE_DIM)) {
  case SpvDimSubpassData: return INDEXING(InputAttachment);
  case SpvDimBuffer: return is_storage ? INDEXING(StorageTexelBuffer) : INDEXING(UniformTexelBuffer);
  default: return is_storage ? INDEXING(StorageImage) : INDEXING(SampledImage);
  }
}

// Vulkan, "Shader Resource Interface": an index that is not constant needs its descriptor type's capability.
static void descriptor_index_rule(Scan *s) {
  const uint32_t *variable = follow(s, s->inst, 3);
  const uint32_t *array = descriptor_array(s, variable);
  if (!array || spirv_word_count(s->inst) < 5 || is_constant_id(s, 4)) return;
  Indexing indexing = indexing_of(s, array, variable[3]);
  need(s, indexing.dynamic, "with a dynamic descriptor index");
  if ((scan_traits(s, word(s, 2)) | scan_traits(s, word(s, 4))) & ID_NON_UNIFORM)
    need(s, indexing.non_uniform, "with a non-uniform descriptor index");
}

static void variable_rule(Scan *s) {
  uint32_t storage = word(s, 3);
  uint32_t traits = scan_traits(s, spirv_word(follow(s, s->inst, 1), 3));
  const uint32_t *array = descriptor_array(s, s->inst);
  if (array && spirv_opcode(array) == SpvOpTypeRuntimeArray)
    need(s, SpvCapabilityRuntimeDescriptorArray, "of an unbounded array of descriptors");
  if (storage == SpvStorageClassWorkgroup && traits & ID_BLOCK)
    need(s, SpvCapabilityWorkgroupMemoryExplicitLayoutKHR, "of a workgroup block");
  narrow_storage_rule(s, storage, traits);
}

// Only these two storage classes are judged by their pointer types. Others go by their variables, as a pointer to a
// member does not show whether its buffer is a BufferBlock.
static void pointer_rule(Scan *s) {
  uint32_t storage = word(s, 2);
  if (storage == SpvStorageClassPhysicalStorageBuffer || storage == SpvStorageClassFunction)
    narrow_storage_rule(s, storage, scan_traits(s, word(s, 3)));
}

// Instructions

// Scopes and memory semantics are ids, whose constants name enumerants.
static void memory_model_rule(Scan *s) {
  for (OperandWalk walk = spirv_walk(s->inst); is_vulkan(s) && spirv_walk_next(&walk);) {
    uint32_t value = 0;
    if (walk.kind == SpvKindIdMemorySemantics && constant_word(s, walk.at, &value))
      demand_mask(s, SpvKindMemorySemantics, value & ~(uint32_t)SpvMemorySemanticsAtomicCounterMemoryMask);
    if (walk.kind != SpvKindIdScope || !constant_word(s, walk.at, &value)) continue;
    demand_entry(s, spirv_enumerant(SpvKindScope, value));
    if (value == SpvScopeDevice && s->has_vulkan_memory_model)
      need(s, SpvCapabilityVulkanMemoryModelDeviceScope, "with Device scope");
  }
}

static SpvCapability float_atomic_capability(const uint32_t *type, bool adds) {
  if (spirv_opcode(type) == SpvOpTypeVector) return SpvCapabilityAtomicFloat16VectorNV;
  if (has_encoding(type, SpvFPEncodingBFloat16KHR))
    return adds ? SpvCapabilityAtomicBFloat16AddINTEL : SpvCapabilityAtomicBFloat16MinMaxINTEL;
  switch (spirv_word(type, 2)) {
  case 16: return adds ? SpvCapabilityAtomicFloat16AddEXT : SpvCapabilityAtomicFloat16MinMaxEXT;
  case 64: return adds ? SpvCapabilityAtomicFloat64AddEXT : SpvCapabilityAtomicFloat64MinMaxEXT;
  default: return adds ? SpvCapabilityAtomicFloat32AddEXT : SpvCapabilityAtomicFloat32MinMaxEXT;
  }
}

static void atomic_rule(Scan *s) {
  SpvOp opcode = spirv_opcode(s->inst);
  const uint32_t *type = opcode == SpvOpAtomicStore ? operand_type(s, 4) : follow(s, s->inst, 1);
  uint32_t storage = spirv_word(operand_type(s, opcode == SpvOpAtomicStore ? 1 : 3), 2);
  if (is_int(type, 64)) need_in(s, SpvCapabilityInt64Atomics, "on a 64-bit integer", storage);
  bool only_moves = opcode == SpvOpAtomicLoad || opcode == SpvOpAtomicStore || opcode == SpvOpAtomicExchange ||
                    opcode == SpvOpAtomicCompareExchange || opcode == SpvOpAtomicCompareExchangeWeak;
  if (opcode == SpvOpAtomicFAddEXT || opcode == SpvOpAtomicFMinEXT || opcode == SpvOpAtomicFMaxEXT)
    need_in(s, float_atomic_capability(type, opcode == SpvOpAtomicFAddEXT), NULL, storage);
  else if (has_encoding(type, SpvFPEncodingBFloat16KHR))
    need_in(s, SpvCapabilityAtomicBFloat16LoadStoreINTEL, "on bfloat16", storage);
  else if (is_int(type, 16) && only_moves)
    need_in(s, SpvCapabilityAtomicInt16CompareExchangeINTEL, "on a 16-bit integer", storage);
  else if (is_int(type, 16))
    need_in(s, SpvCapabilityInt16AtomicsINTEL, "on a 16-bit integer", storage);
  // Every scalar OpAtomicFAddEXT needs this extension, whatever its width. The one for vectors of halves does not.
  if (opcode == SpvOpAtomicFAddEXT && spirv_opcode(type) != SpvOpTypeVector)
    need_extension(s, SpvExtensionEXT_shader_atomic_float_add, NO_VERSION, NULL);
  memory_model_rule(s);
}

// The grammar lets any of three capabilities enable the instruction; the operation says which is meant.
static void group_arithmetic_rule(Scan *s) {
  if (word(s, 4) <= SpvGroupOperationExclusiveScan) need(s, SpvCapabilityGroupNonUniformArithmetic, NULL);
}

static void dot_product_rule(Scan *s) {
  const uint32_t *type = operand_type(s, 3);
  if (spirv_opcode(type) != SpvOpTypeVector)
    need(s, SpvCapabilityDotProductInput4x8BitPacked, "on packed bytes");
  else if (spirv_word(type, 3) == 4 && is_int(scalar_of(s, type), 8))
    need(s, SpvCapabilityDotProductInput4x8Bit, "on four bytes");
  else
    need(s, SpvCapabilityDotProductInputAll, "on vectors");
}

// `mask_word` holds the image operands.
static void image_access_rule(Scan *s, uint32_t image_word, uint32_t mask_word, SpvCapability without_format) {
  const uint32_t *image = operand_type(s, image_word);
  if (word(s, mask_word) & SpvImageOperandsLodMask)
    need(s, is_vulkan(s) ? SpvCapabilityImageReadWriteLodAMD : SpvCapabilityImageMipmap, "with Lod");
  if (is_vulkan(s) && image_field(image, IMAGE_FORMAT) == SpvImageFormatUnknown &&
      image_field(image, IMAGE_DIM) != SpvDimSubpassData)
    need(s, without_format, "on an image of unknown format");
}

// The OpenCL environment specification: without mipmaps, the level of detail must be a constant zero.
static void kernel_sample_rule(Scan *s) {
  uint32_t level = 0;
  if (word(s, 5) & SpvImageOperandsGradMask || !constant_word(s, 6, &level) || level)
    need(s, SpvCapabilityImageMipmap, "with a level of detail");
}

static void select_rule(Scan *s) {
  SpvOp result = spirv_opcode(follow(s, s->inst, 1));
  if (result == SpvOpTypeStruct || result == SpvOpTypeArray || result == SpvOpTypeMatrix ||
      (result == SpvOpTypeVector && spirv_opcode(operand_type(s, 3)) == SpvOpTypeBool))
    need_version(s, 4, "of a whole composite");
}

static void copy_rule(Scan *s) {
  uint32_t masks = 0;
  for (OperandWalk walk = spirv_walk(s->inst); spirv_walk_next(&walk);) masks += walk.kind == SpvKindMemoryAccess;
  if (masks > 1) need_version(s, 4, "with memory operands for its source");
}

static void import_rule(Scan *s) {
  Str name = spirv_string(&s->ctx->scratch, s->inst + 2, spirv_word_count(s->inst) - 2);
  SpvSet set = SpvSetCount;
  if (spirv_set_named(name, &set)) s->set_ids[set] = word(s, 1);
  if (str_starts_with(name, "NonSemantic."))
    need_extension(s, SpvExtensionKHR_non_semantic_info, 6, "of a non-semantic set");
}

static void extended_rule(Scan *s) {
  if (word(s, 3) == s->set_ids[SpvSetGLSL]) demand_entry(s, spirv_extended(SpvSetGLSL, word(s, 4)));
  if (word(s, 3) == s->set_ids[SpvSetOpenCLDebug] || word(s, 3) == s->set_ids[SpvSetLegacyDebug]) {
    demand_entry(s, spirv_extended(SpvSetOpenCLDebug, word(s, 4)));
    if (word(s, 4) == SpvDebugTypePointer) demand_entry(s, spirv_enumerant(SpvKindStorageClass, word(s, 6)));
  }
  if (word(s, 3) == s->set_ids[SpvSetOpenCL] && word(s, 4) == OpenCLstd_Printf &&
      spirv_word(operand_type(s, 5), 2) != SpvStorageClassUniformConstant)
    need_extension(s, SpvExtensionEXT_relaxed_printf_string_address_space, NO_VERSION,
                   "printf with a format outside constant memory");
}

static void decoration_rule(Scan *s) {
  switch (word(s, 2)) {
  case SpvDecorationBlock: add_traits(s, word(s, 1), ID_BLOCK); break;
  case SpvDecorationBufferBlock: add_traits(s, word(s, 1), ID_BUFFER_BLOCK); break;
  case SpvDecorationNonUniform: add_traits(s, word(s, 1), ID_NON_UNIFORM); break;
  case SpvDecorationFPRoundingMode: VEC_PUSH(&s->ctx->scratch, &s->rounded, word(s, 1)); break;
  case SpvDecorationFPFastMathMode: VEC_PUSH(&s->ctx->scratch, &s->relaxed, word(s, 1)); break;
  case SpvDecorationBuiltIn:
    // Vulkan, "Built-In Variables": Geometry and MultiViewport do not let a vertex shader write these.
    if (s->has_vertex_stage && word(s, 3) == SpvBuiltInLayer)
      need_any(s, ANY_OF(SpvCapabilityShaderLayer, SpvCapabilityShaderViewportIndexLayerEXT), "with Layer");
    if (s->has_vertex_stage && word(s, 3) == SpvBuiltInViewportIndex)
      need_any(s, ANY_OF(SpvCapabilityShaderViewportIndex, SpvCapabilityShaderViewportIndexLayerEXT),
               "with ViewportIndex");
    break;
  default: break;
  }
}

static bool apply_shader_rules(Scan *s) {
  switch (spirv_opcode(s->inst)) {
  case SpvOpTypePointer: pointer_rule(s); break;
  case SpvOpVariable: variable_rule(s); break;
  case SpvOpAccessChain:
  case SpvOpInBoundsAccessChain: descriptor_index_rule(s); break;
  case SpvOpControlBarrier:
  case SpvOpMemoryBarrier: memory_model_rule(s); break;
  case SpvOpSpecConstantOp:
    if (word(s, 3) == SpvOpUConvert) need_version(s, 4, "with UConvert");
    break;
  default: return false;
  }
  return true;
}

// A barrier across the device, or with an unknown scope, declares DeviceBarrierINTEL if the target has it.
static void device_barrier_rule(Scan *s) {
  Demand demand = ANY_OF(SpvCapabilityDeviceBarrierINTEL);
  uint32_t scope = 0;
  demand.is_optional = true;
  if (!constant_word(s, 1, &scope) || scope <= SpvScopeDevice) need_any(s, demand, "across the device");
}

static bool apply_intel_rules(Scan *s) {
  bool gives_matrix = spirv_opcode(follow(s, s->inst, 1)) == SpvOpTypeCooperativeMatrixKHR;
  switch (spirv_opcode(s->inst)) {
  case SpvOpControlBarrier: device_barrier_rule(s); break;
  case SpvOpLoopControlINTEL: demand_mask(s, SpvKindLoopControl, word(s, 1)); break;
  case SpvOpSubgroupScaledMatrixMultiplyAccumulateINTEL:
    need(s, SpvCapabilitySubgroupMatrixMultiplyAccumulateINTEL, NULL);
    break;
  case SpvOpConvertFToBF16INTEL:
  case SpvOpConvertBF16ToFINTEL:
    if (gives_matrix) need(s, SpvCapabilityCooperativeMatrixBFloat16ComponentTypeINTEL, "on a matrix");
    break;
  case SpvOpRoundFToTF32INTEL:
    if (gives_matrix) need(s, SpvCapabilityCooperativeMatrixTF32ComponentTypeINTEL, "on a matrix");
    break;
  default: return false;
  }
  return true;
}

// Motion estimation builds on Groups, and its instructions need all the capabilities that the grammar lists.
static void motion_estimation_rule(Scan *s) {
  const GrammarEntry *entry = spirv_op_entry(spirv_opcode(s->inst));
  const uint16_t *capabilities = spirv_entry_capabilities(entry);
  if (!entry->capability_count || capabilities[0] != SpvCapabilitySubgroupAvcMotionEstimationINTEL) return;
  need(s, SpvCapabilityGroups, NULL);
  for (uint32_t i = 0; i < entry->capability_count; i++) need(s, (SpvCapability)capabilities[i], NULL);
}

bool apply_rules(Scan *s) {
  SpvOp opcode = spirv_opcode(s->inst);
  motion_estimation_rule(s);
  switch (opcode) {
  case SpvOpCapability:
    if (word(s, 1) > UINT16_MAX) fail(s->ctx, "the capability %u is not one of SPIR-V's", word(s, 1));
    need(s, (SpvCapability)word(s, 1), NULL);
    break;
  case SpvOpExtension:
    VEC_PUSH(&s->ctx->scratch, &s->demands.stated_extensions,
             spirv_string(&s->ctx->arena, s->inst + 1, spirv_word_count(s->inst) - 1));
    break;
  case SpvOpExtInstImport: import_rule(s); break;
  case SpvOpMemoryModel:
    need(s, is_vulkan(s) ? SpvCapabilityShader : SpvCapabilityKernel, NULL);
    s->has_vulkan_memory_model = word(s, 2) == SpvMemoryModelVulkan;
    break;
  case SpvOpEntryPoint:
    s->has_entry_point = true;
    s->has_vertex_stage |= word(s, 1) == SpvExecutionModelVertex;
    break;
  case SpvOpExecutionMode:
    if (word(s, 2) == SpvExecutionModeFloatingPointModeALTINTEL ||
        word(s, 2) == SpvExecutionModeFloatingPointModeIEEEINTEL)
      need(s, SpvCapabilityFloatingPointModeINTEL, "with a floating-point mode");
    break;
  case SpvOpDecorate: decoration_rule(s); break;

  case SpvOpTypeInt: integer_rule(s); break;
  case SpvOpTypeFloat: float_rule(s); break;
  case SpvOpTypeImage: image_rule(s); break;
  case SpvOpTypeVector:
    vector_rule(s);
    inherit_traits(s, 3, ID_NARROW);
    break;
  case SpvOpTypeCooperativeMatrixKHR:
    matrix_rule(s);
    inherit_traits(s, 3, ID_NARROW);
    break;
  case SpvOpTypeMatrix:
  case SpvOpTypeVectorIdEXT: inherit_traits(s, 3, ID_NARROW); break;
  case SpvOpTypeArray:
  case SpvOpTypeRuntimeArray: inherit_traits(s, 3, ID_NARROW | ID_BLOCK | ID_BUFFER_BLOCK); break;
  case SpvOpTypeStruct: inherit_traits(s, spirv_word_count(s->inst), ID_NARROW); break;

  case SpvOpExtInst: extended_rule(s); break;
  case SpvOpSelect: select_rule(s); break;
  case SpvOpCopyMemory:
  case SpvOpCopyMemorySized: copy_rule(s); break;
  case SpvOpImageRead:
  case SpvOpImageSparseRead: image_access_rule(s, 3, 5, SpvCapabilityStorageImageReadWithoutFormat); break;
  case SpvOpImageWrite: image_access_rule(s, 1, 4, SpvCapabilityStorageImageWriteWithoutFormat); break;
  case SpvOpImageSampleExplicitLod:
    if (!is_vulkan(s)) kernel_sample_rule(s);
    break;
  case SpvOpDot:
    if (scan_traits(s, word(s, 1)) & ID_BFLOAT) need(s, SpvCapabilityBFloat16DotProductKHR, "on bfloat16");
    break;
  case SpvOpGroupNonUniformBroadcast:
  case SpvOpGroupNonUniformQuadBroadcast:
    if (!is_constant_id(s, 5)) need_version(s, 5, "from a lane that is not constant");
    break;

  default:
    if (spirv_op_is_atomic(opcode))
      atomic_rule(s);
    else if (opcode >= SpvOpGroupNonUniformIAdd && opcode <= SpvOpGroupNonUniformLogicalXor)
      group_arithmetic_rule(s);
    else if (opcode >= SpvOpSDot && opcode <= SpvOpSUDotAccSat)
      dot_product_rule(s);
    else
      return is_vulkan(s) ? apply_shader_rules(s) : apply_intel_rules(s);
  }
  return true;
}

// Makes the id's definition the current instruction, and gives its opcode.
static SpvOp revisit(Scan *s, uint32_t id) {
  s->inst = scan_definition(s, id);
  s->word = spirv_word_count(s->inst) ? s->definitions[id] - 1 : 0;
  return spirv_opcode(s->inst);
}

// These rules depend on the decorated instruction, which comes after its decoration, so they run last.
static void decorated_instruction_rules(Scan *s) {
  for (uint32_t i = 0; i < s->rounded.count; i++) {
    SpvOp opcode = revisit(s, s->rounded.items[i]);
    if (opcode == SpvOpFDiv || (opcode == SpvOpExtInst && word(s, 4) == OpenCLstd_Sqrt))
      need(s, SpvCapabilityRoundedDivideSqrtINTEL, "with a rounding mode");
  }
  for (uint32_t i = 0; i < s->relaxed.count; i++) {
    SpvOp opcode = revisit(s, s->relaxed.items[i]);
    if (is_vulkan(s) || (opcode >= SpvOpFAdd && opcode <= SpvOpFMod)) continue;
    if (may_use(s->target, CAPABILITY(FloatControls2)))
      need(s, SpvCapabilityFloatControls2, "with FPFastMathMode");
    else
      need_version(s, 6, "with FPFastMathMode");
  }
}

void apply_module_rules(Scan *s) {
  decorated_instruction_rules(s);
  static const uint32_t memory_model = SpvOpMemoryModel;
  s->inst = &memory_model;
  s->word = 0;
  if (!s->has_entry_point) need(s, SpvCapabilityLinkage, "of a module with no entry point");
}
