// LLVM's fast-math flags and the bits of SPIR-V's FPFastMathMode.
#ifndef LLSPV_IR_FAST_MATH_H
#define LLSPV_IR_FAST_MATH_H

#include "gen/spirv_enums.h"
#include "ir/value.h"

// One bit for each flag but afn, which has none.
static inline uint32_t fast_math_mask(uint32_t flags) {
  return (flags & FLAG_NNAN ? SpvFPFastMathModeNotNaNMask : 0) | (flags & FLAG_NINF ? SpvFPFastMathModeNotInfMask : 0) |
         (flags & FLAG_NSZ ? SpvFPFastMathModeNSZMask : 0) | (flags & FLAG_ARCP ? SpvFPFastMathModeAllowRecipMask : 0) |
         (flags & FLAG_CONTRACT ? SpvFPFastMathModeAllowContractMask : 0) |
         (flags & FLAG_REASSOC ? SpvFPFastMathModeAllowReassocMask : 0);
}

static inline uint16_t fast_math_flags(uint32_t mask) {
  uint16_t flags = mask & SpvFPFastMathModeFastMask ? FLAGS_FAST_MATH : 0;
  for (uint16_t flag = 1; flag & FLAGS_FAST_MATH; flag <<= 1)
    if (mask & fast_math_mask(flag)) flags |= flag;
  return flags;
}

#endif
