#include "spirv/operation.h"

uint32_t non_uniform_form(uint32_t opcode) {
  static const uint16_t pairs[][2] = {
      {SpvOpGroupBroadcast, SpvOpGroupNonUniformShuffle}, // a broadcast may need a constant id
      {SpvOpGroupAll, SpvOpGroupNonUniformAll},
      {SpvOpGroupAny, SpvOpGroupNonUniformAny},
      {SpvOpGroupIAdd, SpvOpGroupNonUniformIAdd},
      {SpvOpGroupFAdd, SpvOpGroupNonUniformFAdd},
      {SpvOpGroupFMin, SpvOpGroupNonUniformFMin},
      {SpvOpGroupFMax, SpvOpGroupNonUniformFMax},
      {SpvOpGroupUMin, SpvOpGroupNonUniformUMin},
      {SpvOpGroupUMax, SpvOpGroupNonUniformUMax},
      {SpvOpGroupSMin, SpvOpGroupNonUniformSMin},
      {SpvOpGroupSMax, SpvOpGroupNonUniformSMax},
      {SpvOpGroupIAddNonUniformAMD, SpvOpGroupNonUniformIAdd},
      {SpvOpGroupFAddNonUniformAMD, SpvOpGroupNonUniformFAdd},
      {SpvOpGroupFMinNonUniformAMD, SpvOpGroupNonUniformFMin},
      {SpvOpGroupFMaxNonUniformAMD, SpvOpGroupNonUniformFMax},
      {SpvOpGroupUMinNonUniformAMD, SpvOpGroupNonUniformUMin},
      {SpvOpGroupUMaxNonUniformAMD, SpvOpGroupNonUniformUMax},
      {SpvOpGroupSMinNonUniformAMD, SpvOpGroupNonUniformSMin},
      {SpvOpGroupSMaxNonUniformAMD, SpvOpGroupNonUniformSMax},
      {SpvOpGroupIMulKHR, SpvOpGroupNonUniformIMul},
      {SpvOpGroupFMulKHR, SpvOpGroupNonUniformFMul},
      {SpvOpGroupBitwiseAndKHR, SpvOpGroupNonUniformBitwiseAnd},
      {SpvOpGroupBitwiseOrKHR, SpvOpGroupNonUniformBitwiseOr},
      {SpvOpGroupBitwiseXorKHR, SpvOpGroupNonUniformBitwiseXor},
      {SpvOpGroupLogicalAndKHR, SpvOpGroupNonUniformLogicalAnd},
      {SpvOpGroupLogicalOrKHR, SpvOpGroupNonUniformLogicalOr},
      {SpvOpGroupLogicalXorKHR, SpvOpGroupNonUniformLogicalXor},
  };
  for (size_t i = 0; i < COUNT_OF(pairs); i++)
    if (pairs[i][0] == opcode) return pairs[i][1];
  return 0;
}
