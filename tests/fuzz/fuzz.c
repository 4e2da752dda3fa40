// A libFuzzer target that takes one kind of input through the public API. FUZZ_KIND names the kind. The last byte of
// the data is not part of the input: it chooses the options, and whether the input is linked.
#include "llspv.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

typedef enum Kind { KIND_bitcode, KIND_text, KIND_spirv, KIND_spt } Kind;

typedef struct Setting {
  llspv_option option;
  const char *value;
} Setting;

enum { MAX_SETTINGS = 4, ROUTE_COUNT = 8 };

// The first of each is the one that seeds start with.
static const Setting from_llvm[ROUTE_COUNT][MAX_SETTINGS] = {
    {{LLSPV_OPTION_OUTPUT, "spv"}},
    {{LLSPV_OPTION_PROFILE, "llvm-spirv"}, {LLSPV_OPTION_EXTENSIONS, "+all"}, {LLSPV_OPTION_DEBUG_INFO, "ocl-100"}},
    {{LLSPV_OPTION_PROFILE, "llc"}, {LLSPV_OPTION_OUTPUT, "spvasm"}, {LLSPV_OPTION_TARGET, "spirv32v1.0"}},
    {{LLSPV_OPTION_TARGET, "spirv1.6-unknown-vulkan1.3-compute"}, {LLSPV_OPTION_DEBUG_INFO, "auto"}},
    {{LLSPV_OPTION_EXTENSIONS, "+all"},
     {LLSPV_OPTION_DEBUG_INFO, "nonsemantic-shader-200"},
     {LLSPV_OPTION_AUXILIARY_DATA, "on"}},
    {{LLSPV_OPTION_OUTPUT, "reflect"}},
    {{LLSPV_OPTION_OUTPUT, "ll"}},
    {{LLSPV_OPTION_OUTPUT, "bc"}},
};

static const Setting from_spirv[ROUTE_COUNT][MAX_SETTINGS] = {
    {{LLSPV_OPTION_OUTPUT, "bc"}},
    {{LLSPV_OPTION_OUTPUT, "bc"}, {LLSPV_OPTION_BUILTIN_NAMES, "SPV-IR"}, {LLSPV_OPTION_AUXILIARY_DATA, "on"}},
    {{LLSPV_OPTION_OUTPUT, "ll"}, {LLSPV_OPTION_BUILTIN_NAMES, "CL2.0"}, {LLSPV_OPTION_ARGUMENT_NAME_METADATA, "on"}},
    {{LLSPV_OPTION_OUTPUT, "ll"}, {LLSPV_OPTION_LLVM_VERSION, "14"}, {LLSPV_OPTION_CODE_ADDRESS_SPACE, "on"}},
    {{LLSPV_OPTION_OUTPUT, "spvasm"}},
    {{LLSPV_OPTION_OUTPUT, "spt"}},
    {{LLSPV_OPTION_OUTPUT, "explain"}},
    {{LLSPV_OPTION_OUTPUT, "specializations"}},
};

// Input may ask for any amount of memory, and a refusal must end in an error.
static void *reallocate_within_budget(void *user_data, void *memory, size_t size) {
  size_t *budget = user_data;
  if (size == 0) {
    free(memory);
    return NULL;
  }
  if (size > *budget) return NULL;
  *budget -= size;
  return realloc(memory, size);
}

static bool is_binary(const uint8_t *data, size_t size) {
  static const char magics[][5] = {"BC\xC0\xDE", "\xDE\xC0\x17\x0B", "\x03\x02\x23\x07", "\x07\x23\x02\x03"};
  for (size_t i = 0; size >= 4 && i < sizeof magics / sizeof *magics; i++)
    if (memcmp(data, magics[i], 4) == 0) return true;
  return false;
}

typedef enum Linking { ALONE, WITH_ITSELF, AS_TWO_HALVES, AS_LIBRARY, LINKING_COUNT } Linking;

// Two inputs share the data where it holds this.
static const char divider[] = "<><>";

// A copy of the exact size lets the sanitizer see a read of the byte after the input.
static llspv_input copy_input(const uint8_t *data, size_t size) {
  void *copy = malloc(size);
  if (!copy) abort();
  return (llspv_input){"fuzz", memcpy(copy, data, size), size};
}

static llspv_status compile(llspv_compiler *compiler, Linking linking, const uint8_t *data, size_t size) {
  size_t end = linking >= AS_TWO_HALVES ? 0 : size, length = sizeof divider - 1;
  while (end < size && (size - end < length || memcmp(data + end, divider, length) != 0)) end++;
  size_t start = end < size ? end + length : 0;
  llspv_input inputs[] = {copy_input(data, end), copy_input(data + start, size - start)};
  llspv_status status = linking == AS_LIBRARY ? llspv_set_libraries(compiler, inputs + 1, 1) : LLSPV_OK;
  if (status == LLSPV_OK) status = llspv_link(compiler, inputs, linking == ALONE || linking == AS_LIBRARY ? 1 : 2);
  for (size_t i = 0; i < 2; i++) free((void *)inputs[i].data);
  return status;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  const Kind kind = FUZZ_KIND;
  if (size == 0 || is_binary(data, size) != (kind == KIND_bitcode || kind == KIND_spirv)) return -1;
  bool is_llvm = kind == KIND_bitcode || kind == KIND_text;
  const Setting *route = (is_llvm ? from_llvm : from_spirv)[data[--size] % ROUTE_COUNT];

  size_t budget = (size_t)64 << 20;
  llspv_compiler *compiler = llspv_create_with_allocator(reallocate_within_budget, &budget);
  llspv_set(compiler, LLSPV_OPTION_INPUT, is_llvm ? "llvm" : "spirv");
  for (size_t i = 0; i < MAX_SETTINGS && route[i].value; i++)
    if (llspv_set(compiler, route[i].option, route[i].value) != LLSPV_OK) abort();

  bool has_failed = compile(compiler, (Linking)(data[size] / ROUTE_COUNT % LINKING_COUNT), data, size) != LLSPV_OK;
  if (has_failed && (llspv_output(compiler) || !llspv_diagnostic_at(compiler, 0)->text[0])) abort();
  llspv_destroy(compiler);
  return 0;
}
