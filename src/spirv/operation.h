// One number for anything that SPIR-V can compute or read, so that a table can name it in one column.
#ifndef LLSPV_SPIRV_OPERATION_H
#define LLSPV_SPIRV_OPERATION_H

#include "spirv/grammar.h"

// An operation is an opcode, or with one of these bits a number of OpenCL.std or of GLSL.std.450, or a BuiltIn.
// Zero is none.
enum { OPERATION_EXTENDED = 1 << 15, OPERATION_GLSL = 1 << 14, OPERATION_VARIABLE = 1 << 13 };

#define IN_OPENCL(name) (OPERATION_EXTENDED | OpenCLstd_##name)
#define IN_GLSL(name) (OPERATION_GLSL | GLSLstd450##name)

static inline uint32_t operation_number(uint32_t operation) { return operation & (OPERATION_VARIABLE - 1); }
static inline bool is_in_extended_set(uint32_t operation) { return operation & (OPERATION_EXTENDED | OPERATION_GLSL); }
static inline SpvSet operation_set(uint32_t operation) {
  return operation & OPERATION_GLSL ? SpvSetGLSL : SpvSetOpenCL;
}

// For an untyped access chain, the one that does the same with typed pointers. Any other opcode stays.
static inline uint32_t typed_access_chain(uint32_t op) {
  switch (op) {
  case SpvOpUntypedAccessChainKHR: return SpvOpAccessChain;
  case SpvOpUntypedInBoundsAccessChainKHR: return SpvOpInBoundsAccessChain;
  case SpvOpUntypedPtrAccessChainKHR: return SpvOpPtrAccessChain;
  case SpvOpUntypedInBoundsPtrAccessChainKHR: return SpvOpInBoundsPtrAccessChain;
  default: return op;
  }
}

// The OpGroupNonUniform* that does for a whole sub-group what this group instruction does, or 0.
uint32_t non_uniform_form(uint32_t opcode);
static inline bool is_amd_group_operation(uint32_t op) {
  return op >= SpvOpGroupIAddNonUniformAMD && op <= SpvOpGroupSMaxNonUniformAMD;
}

static inline bool is_integer_dot(uint32_t op) { return op >= SpvOpSDot && op <= SpvOpSUDotAccSat; }

#endif
