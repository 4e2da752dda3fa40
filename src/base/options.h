// What the caller asked for. include/llspv.h documents each option; a zeroed struct holds the defaults.
#ifndef LLSPV_BASE_OPTIONS_H
#define LLSPV_BASE_OPTIONS_H

#include "base/str.h"

typedef enum Profile { PROFILE_NATIVE, PROFILE_LLC, PROFILE_LLVM_SPIRV } Profile;

typedef enum DebugFormat {
  DEBUG_FORMAT_NONE,
  DEBUG_FORMAT_DEFAULT,   // the best that the target allows
  DEBUG_FORMAT_LINES,     // OpLine alone
  DEBUG_FORMAT_LEGACY,    // SPIRV.debug
  DEBUG_FORMAT_OPENCL,    // OpenCL.DebugInfo.100
  DEBUG_FORMAT_SHADER100, // NonSemantic.Shader.DebugInfo.100
  DEBUG_FORMAT_SHADER200,
} DebugFormat;

// How builtins are named in IR made from SPIR-V.
typedef enum BuiltinDialect { DIALECT_OPENCL_1_2, DIALECT_OPENCL_2_0, DIALECT_SPIRV } BuiltinDialect;
typedef enum FpContract { FP_CONTRACT_ON, FP_CONTRACT_OFF, FP_CONTRACT_FAST } FpContract;

enum { FIRST_OPAQUE_LLVM = 17 }; // the first with no typed pointers

typedef struct Options {
  Profile profile;
  Str triple;                 // empty for the module's own
  uint32_t spirv_version;     // exactly this, as in the header word; or 0
  uint32_t max_spirv_version; // the oldest that suffices, up to this; or 0
  Str extensions;             // "+SPV_A,-all,SPV_B,all", applied left to right
  Str avoided_capabilities;   // "Shader,Int64"
  Str print_after;
  DebugFormat debug_format;
  FpContract fp_contract;
  Str unknown_intrinsics; // comma-separated prefixes of those that may become imported functions
  bool allow_extra_debug_expressions;
  bool preserve_auxiliary_data;
  bool argument_types_as_strings;
  bool promote_allocas;
  bool emits_all_names;   // of blocks and results, besides symbols, arguments and variables
  bool force_word_access; // Vulkan: reach all memory through the word-array fallback

  // From SPIR-V to IR.
  uint32_t llvm_version; // the oldest LLVM that must read the result; never 0 once resolved
  BuiltinDialect builtin_dialect;
  bool builtins_as_globals;
  bool argument_name_metadata;
  bool function_pointer_space; // functions and pointers to them are in SPACE_CODE
  Str specializations;         // "id:type:value", separated by spaces
} Options;

#endif
