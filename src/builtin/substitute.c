// On the way back: rewrites an instruction that OpenCL C has no function for as others that it has functions for.
// Those are raised in their turn.
#include "builtin/family.h"

#include "llvm/handle_names.h"

enum { QUAD = 4 };

static Value *subgroup_scope(Module *m) { return const_i32(m, SpvScopeSubgroup); }

// OpenCL C has vectors of 2, 3, 4, 8 and 16 lanes only.
static Value *simplify_odd_vectors(Raising *r) {
  Value *first = r->operands[0];
  if ((r->operation == SpvOpAny || r->operation == SpvOpAll) && first->type->element == r->type)
    return r->type == r->m->i1 ? build_lane_reduction(&r->b, r->operation == SpvOpAny ? OP_OR : OP_AND, first) : NULL;
  if (r->type->kind != TYPE_VECTOR) return NULL;
  for (uint32_t i = 0; i < r->count; i++)
    if (r->operands[i]->type->kind != TYPE_VECTOR || r->operands[i]->type->length != r->type->length) return NULL;
  if (is_lanewise_operation(r->operation)) return build_in_pieces(OPERATION_OF(r), 1);
  bool is_select = r->operation == (OPERATION_EXTENDED | OpenCLstd_Select) && first->type == r->type &&
                   r->operands[1]->type == r->type && r->operands[2]->type->element->kind == TYPE_INT;
  if (!is_select) return NULL;
  return build_select(&r->b, build_compare_int(&r->b, ICMP_SLT, r->operands[2], 0), r->operands[1], first);
}

// SPIR-V lets these counts have any width, and OpenCL C gives 32 bits.
static Value *count_in_word(Raising *r) {
  if (r->type->kind != TYPE_INT || r->type == r->m->i32) return NULL;
  return build_int_resize(&r->b, build_spirv(&r->b, r->operation, r->m->i32, r->operands, r->count), r->type, false);
}

// Sub-groups.

// SPV_KHR_shader_ballot and SPV_KHR_subgroup_vote have core instructions that only add a scope.
static Value *with_subgroup_scope(Raising *r, SpvOp opcode) {
  Value *values[] = {subgroup_scope(r->m), r->operands[0], r->operands[r->count - 1]};
  return build_spirv(&r->b, opcode, r->type, values, r->count + 1);
}

// OpenCL C has a sub-group's products and bitwise operations only among its non-uniform functions, which are right for
// a whole sub-group too. SPV_AMD_shader_ballot's instructions are the non-uniform ones under other names.
static Value *as_non_uniform(Raising *r) {
  bool is_extension = r->inst->op == OP_SPIRV && r->operation >= SpvOpGroupIAddNonUniformAMD;
  uint32_t opcode = is_extension ? non_uniform_form(r->operation) : 0;
  return opcode && operand_is(r, 0, SpvScopeSubgroup) ? build_spirv(&r->b, opcode, r->type, r->operands, r->count)
                                                      : NULL;
}

static Value *broadcast_in_quad(Raising *r) {
  Module *m = r->m;
  Builder *b = &r->b;
  if (!operand_is(r, 0, SpvScopeSubgroup) || r->operands[2]->type->kind != TYPE_INT) return NULL;
  Value *choice = build_int_resize(b, r->operands[2], m->i32, false);
  Raising query = {m, *b, .is_pure = true};
  Value *own = call_builtin(&query, STR("get_sub_group_local_id"), m->i32);
  Value *source = build_binary(b, OP_ADD, build_binary_int(b, OP_AND, own, 0U - QUAD), choice);
  return build_spirv(b, SpvOpGroupNonUniformShuffle, r->type, VALUES(subgroup_scope(m), r->operands[1], source));
}

// Images.

static bool is_opencl_image(Module *m, const Type *type) {
  return type->handle == HANDLE_IMAGE && handle_opencl_name(m, type).size;
}

// OpenCL C gives only the size of level 0. Each further level halves it, down to 1, but keeps the number of layers.
static Value *size_of_level(Raising *r) {
  Module *m = r->m;
  Builder *b = &r->b;
  Value *image = r->operands[0], *level = r->operands[1];
  if (const_is_zero(level) || !is_opencl_image(m, image->type) || level->type->kind != TYPE_INT ||
      type_scalar(r->type)->kind != TYPE_INT)
    return NULL;
  Type *words = type_shaped_like(m, m->i32, r->type);
  Value *whole = build_spirv(b, SpvOpImageQuerySizeLod, words, VALUES(image, const_i32(m, 0)));
  Value *size = build_binary(b, OP_LSHR, whole, build_splat(b, words, build_int_resize(b, level, m->i32, false)));
  size = build_select(b, build_compare_int(b, ICMP_EQ, size, 0), const_int(m, words, 1), size);
  uint32_t last = type_lanes(words) - 1;
  if (image->type->numbers[IMAGE_ARRAYED] && last) size = build_insert(b, size, build_extract(b, whole, last), last);
  return build_int_resize(b, size, r->type, false);
}

static Value *access_with_mask(Raising *r, Block *block, uint32_t mask_index, uint32_t mask) {
  uint32_t count = r->count > mask_index ? r->count : mask_index + 1;
  Value **values = ARENA_ARRAY(r->m->scratch, Value *, count);
  memcpy(values, r->operands, r->count * sizeof *values);
  values[mask_index] = const_literal(r->m, mask);
  builder_move_to_end(&r->b, block);
  return build_spirv(&r->b, r->operation, r->type, values, count);
}

// Without SignExtend or ZeroExtend, an integer texel has the sign of the image's format. OpenCL C has a function for
// each sign, and the wrong one is undefined, so the choice is made when the kernel runs:
//   if (get_image_channel_data_type(image) is CLK_SIGNED_INT8, 16 or 32) read_imagei(...) else read_imageui(...)
static Value *access_by_format(Raising *r) {
  Module *m = r->m;
  Builder *b = &r->b;
  bool writes = r->operation == SpvOpImageWrite;
  uint32_t mask_index = writes ? 3 : 2, mask = r->count > mask_index ? (uint32_t)r->operands[mask_index]->bits : 0;
  Value *image = is_spirv(r->operands[0], SpvOpSampledImage) ? operand(r->operands[0], 0) : r->operands[0];
  if (type_scalar(writes ? r->operands[2]->type : r->type) != m->i32 || !is_opencl_image(m, image->type) ||
      (mask & (SpvImageOperandsSignExtendMask | SpvImageOperandsZeroExtendMask)))
    return NULL;
  Value *format = build_spirv(b, SpvOpImageQueryFormat, m->i32, &image, 1);
  Value *is_signed =
      build_compare_int(b, ICMP_ULE, build_binary_int(b, OP_SUB, format, SpvImageChannelDataTypeSignedInt8),
                        SpvImageChannelDataTypeSignedInt32 - SpvImageChannelDataTypeSignedInt8);
  Block *head = r->inst->block, *tail = block_split(m, r->inst);
  Block *arms[2] = {block_new(m, head->function), block_new(m, head->function)};
  builder_move_to_end(b, head);
  build_cond_br(b, is_signed, arms[0], arms[1]);
  Value *texels[2];
  for (uint32_t i = 0; i < 2; i++) {
    block_place_after(arms[i], tail->previous);
    texels[i] = access_with_mask(r, arms[i], mask_index,
                                 mask | (i ? SpvImageOperandsZeroExtendMask : SpvImageOperandsSignExtendMask));
    build_br(b, tail);
  }
  if (writes) return texels[0];
  *b = builder_before(m, r->inst);
  Value *texel = build_phi(b, r->type);
  for (uint32_t i = 0; i < 2; i++) phi_add(m, texel, texels[i], arms[i]);
  return texel;
}

Value *substitute_instruction(Raising *r) {
  Builder *b = &r->b;
  switch (r->operation) {
  case SpvOpImage: {
    Value *image = is_spirv(r->operands[0], SpvOpSampledImage) ? operand(r->operands[0], 0) : NULL;
    return image && image->type == r->type ? image : NULL;
  }
  case SpvOpImageFetch: return build_spirv(b, SpvOpImageRead, r->type, r->operands, r->count);
  case SpvOpImageRead:
  case SpvOpImageSampleExplicitLod:
  case SpvOpImageWrite: return access_by_format(r);
  case SpvOpImageQuerySizeLod: return size_of_level(r);
  case SpvOpImageQueryFormat:
  case SpvOpImageQueryOrder:
  case SpvOpImageQueryLevels:
  case SpvOpImageQuerySamples:
  case SpvOpGroupNonUniformBallotBitCount:
  case SpvOpGroupNonUniformBallotFindLSB:
  case SpvOpGroupNonUniformBallotFindMSB: return count_in_word(r);
  case SpvOpSubgroupBallotKHR: return with_subgroup_scope(r, SpvOpGroupNonUniformBallot);
  case SpvOpSubgroupFirstInvocationKHR: return with_subgroup_scope(r, SpvOpGroupNonUniformBroadcastFirst);
  case SpvOpSubgroupReadInvocationKHR: return with_subgroup_scope(r, SpvOpGroupNonUniformBroadcast);
  case SpvOpSubgroupAllKHR: return with_subgroup_scope(r, SpvOpGroupNonUniformAll);
  case SpvOpSubgroupAnyKHR: return with_subgroup_scope(r, SpvOpGroupNonUniformAny);
  case SpvOpSubgroupAllEqualKHR: return with_subgroup_scope(r, SpvOpGroupNonUniformAllEqual);
  case SpvOpGroupNonUniformQuadBroadcast: return broadcast_in_quad(r);
  case SpvOpControlBarrier: // a work-item need not wait for itself
    return operand_is(r, 0, SpvScopeInvocation) ? build_spirv(b, SpvOpMemoryBarrier, r->type, r->operands + 1, 2)
                                                : NULL;
  case SpvOpUntypedPrefetchKHR: // its other operands are hints
    if (r->operands[0]->type->kind != TYPE_POINTER || r->operands[0]->type->address_space != SPACE_GLOBAL) return NULL;
    return build_ext_inst(b, SpvSetOpenCL, OpenCLstd_Prefetch, r->type,
                          VALUES(build_pointer_as(b, r->operands[0], r->m->i8), r->operands[1]));
  default: break;
  }
  Value *simpler = as_non_uniform(r);
  if (!simpler) simpler = build_plain_group_operation(OPERATION_OF(r));
  if (simpler) return simpler;
  const Type *first = r->count ? r->operands[0]->type : r->type;
  return r->count && first->kind == TYPE_VECTOR && (first->traits & TRAIT_ODD_VECTOR) ? simplify_odd_vectors(r) : NULL;
}
