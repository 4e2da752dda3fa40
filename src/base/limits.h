// The limits on input. They keep recursion within a 512 KiB stack, and expansion within memory.
#ifndef LLSPV_BASE_LIMITS_H
#define LLSPV_BASE_LIMITS_H

enum {
  LIMIT_NESTING = 256, // of types, of constants, and of metadata written inline
  LIMIT_INTEGER_BITS = 1 << 16,
  LIMIT_SPLIT_INTEGER_BITS = 4096, // of an integer that the target lacks, and that becomes several words
  LIMIT_VECTOR_LENGTH = 4096,
  LIMIT_EXPANDED_ELEMENTS = 1 << 20, // of an aggregate that must be handled element by element
  LIMIT_FUNCTION_VALUES = 1 << 22,   // in one function, after inlining and lowering
  LIMIT_INSTRUCTION_WORDS = 65535,   // SPIR-V's own, as is the next
  LIMIT_ID_BOUND = 4194303,
};

#endif
