// What the caller asked for. include/llspv.h documents each option, and option.def lists the fields.
#ifndef LLSPV_BASE_OPTIONS_H
#define LLSPV_BASE_OPTIONS_H

#include "base/str.h"

typedef enum InputKind { INPUT_AUTO, INPUT_LLVM, INPUT_SPIRV } InputKind;

typedef enum OutputKind {
  OUTPUT_AUTO,
  OUTPUT_BINARY,
  OUTPUT_ASSEMBLY,
  OUTPUT_TRANSLATOR_TEXT,
  OUTPUT_LLVM_TEXT,
  OUTPUT_BITCODE,
  OUTPUT_EXPLANATION,
  OUTPUT_REFLECTION,
  OUTPUT_SPECIALIZATIONS,
  OUTPUT_SUMMARY,
} OutputKind;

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
// Where a kernel on Vulkan finds the arguments that are passed by value.
typedef enum KernelValues { VALUES_AUTO, VALUES_PUSHED, VALUES_UNIFORM } KernelValues;

enum { FIRST_OPAQUE_LLVM = 17 }; // the first with no typed pointers

typedef struct Profile {
#define POLICY(name, ...) bool name;
#define SPELLING(name, ...) const char *name;
#include "base/profile.def"
} Profile;

typedef struct Options {
  Profile profile;
  bool has_device_features; // even if the list is empty
#define TEXT(option, field, ...) Str field;
#define SWITCH(option, field, ...) bool field;
#define CHOICE(option, Enum, field, ...) Enum field;
#define VERSION(option, field, ...) uint32_t field;
#include "base/option.def"
} Options;

// Whether --passes lists passes to run alone. Its other form, "-NAME", runs the whole pipeline without that pass.
static inline bool runs_chosen_passes(const Options *o) { return o->passes.size && o->passes.data[0] != '-'; }

#endif
