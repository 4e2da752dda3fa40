// Pins the public API: each name, number, signature and field of a release. It is both C99 and C++.
// Add to it, but change no line: a program that was written against a release must keep working.
#include "check.h"

#include <llspv.h>
#include <stdint.h>
#include <string.h>

static const char kernel[] = "target triple = \"spirv64\"\n"
                             "define spir_kernel void @k(ptr addrspace(1) %p) {\n"
                             "  store double 1.0, ptr addrspace(1) %p\n"
                             "  store i16 1, ptr addrspace(1) %p\n"
                             "  ret void\n"
                             "}\n";

static void check_numbers(void) {
  const llspv_option options[] = {LLSPV_OPTION_INPUT,
                                  LLSPV_OPTION_OUTPUT,
                                  LLSPV_OPTION_PROFILE,
                                  LLSPV_OPTION_TARGET,
                                  LLSPV_OPTION_SPIRV_VERSION,
                                  LLSPV_OPTION_MAX_SPIRV_VERSION,
                                  LLSPV_OPTION_EXTENSIONS,
                                  LLSPV_OPTION_AVOID_CAPABILITIES,
                                  LLSPV_OPTION_DEBUG_INFO,
                                  LLSPV_OPTION_FP_CONTRACT,
                                  LLSPV_OPTION_UNKNOWN_INTRINSICS,
                                  LLSPV_OPTION_PRINT_AFTER,
                                  LLSPV_OPTION_PROMOTE_ALLOCAS,
                                  LLSPV_OPTION_EXTRA_DEBUG_EXPRESSIONS,
                                  LLSPV_OPTION_AUXILIARY_DATA,
                                  LLSPV_OPTION_ARGUMENT_TYPE_STRINGS,
                                  LLSPV_OPTION_FORCE_WORD_ACCESS,
                                  LLSPV_OPTION_ALL_NAMES,
                                  LLSPV_OPTION_LLVM_VERSION,
                                  LLSPV_OPTION_BUILTIN_NAMES,
                                  LLSPV_OPTION_BUILTIN_FORM,
                                  LLSPV_OPTION_SPECIALIZATIONS,
                                  LLSPV_OPTION_ARGUMENT_NAME_METADATA,
                                  LLSPV_OPTION_CODE_ADDRESS_SPACE,
                                  LLSPV_OPTION_STRICT,
                                  LLSPV_OPTION_PASSES};
  for (size_t i = 0; i < sizeof options / sizeof options[0]; i++) CHECK((size_t)options[i] == i);
  CHECK(LLSPV_OK == 0 && LLSPV_ERROR_INPUT == 1 && LLSPV_ERROR_OPTION == 2 && LLSPV_ERROR_MEMORY == 3);
  CHECK(LLSPV_SEVERITY_ERROR == 0 && LLSPV_SEVERITY_WARNING == 1 && LLSPV_SEVERITY_NOTE == 2);

  const llspv_diagnostic d = {LLSPV_SEVERITY_NOTE, "t", "m", "f", 1, 2, "g"};
  CHECK(*d.text == 't' && *d.message == 'm' && *d.file == 'f' && d.line == 1 && d.column == 2 && *d.function == 'g');

  char version[32];
  snprintf(version, sizeof version, "%d.%d.%d", LLSPV_VERSION_MAJOR, LLSPV_VERSION_MINOR, LLSPV_VERSION_PATCH);
  CHECK(strcmp(llspv_version(), version) == 0);
}

static void check_binary_output(llspv_compiler *c) {
  llspv_status (*compile)(llspv_compiler *, const char *, const void *, size_t) = llspv_compile;
  CHECK(llspv_output(c) == NULL && llspv_output_size(c) == 0 && llspv_diagnostic_at(c, 0) == NULL);
  CHECK(compile(c, NULL, kernel, strlen(kernel)) == LLSPV_OK && llspv_diagnostic_count(c) == 0);
  CHECK((uintptr_t)llspv_output(c) % 4 == 0 && *(const uint32_t *)llspv_output(c) == 0x07230203);

  // The way back takes its input at any alignment, and gives text that ends in a NUL.
  size_t size = llspv_output_size(c);
  char *copy = (char *)malloc(size + 1);
  memcpy(copy + 1, llspv_output(c), size);
  CHECK(compile(c, "k.spv", copy + 1, size) == LLSPV_OK);
  free(copy);
  const char *text = (const char *)llspv_output(c);
  CHECK(strlen(text) == llspv_output_size(c) && strstr(text, "define spir_kernel void @k("));
}

static void check_options(llspv_compiler *c) {
  llspv_status (*set)(llspv_compiler *, llspv_option, const char *) = llspv_set;
  char value[] = "spvasm";
  CHECK(set(c, LLSPV_OPTION_OUTPUT, value) == LLSPV_OK);
  value[0] = '?';
  CHECK(set(c, LLSPV_OPTION_OUTPUT, value) == LLSPV_ERROR_OPTION);
  CHECK(strstr(llspv_diagnostic_at(c, 0)->message, "unknown output '?pvasm'"));
  CHECK(llspv_compile(c, "k", kernel, strlen(kernel)) == LLSPV_OK);
  CHECK(strstr((const char *)llspv_output(c), "OpCapability Float64"));
  CHECK(set(c, LLSPV_OPTION_OUTPUT, NULL) == LLSPV_OK);
  CHECK(set(c, (llspv_option)63, "on") == LLSPV_ERROR_OPTION);
  CHECK(strstr(llspv_diagnostic_at(c, 0)->message, "this version of llspv has no option 63"));
}

static void check_strictness(llspv_compiler *c) {
  CHECK(llspv_set(c, LLSPV_OPTION_BUILTIN_NAMES, "CL2.0") == LLSPV_OK);
  CHECK(llspv_compile(c, "k", kernel, strlen(kernel)) == LLSPV_OK && llspv_diagnostic_count(c) == 0);
  CHECK(llspv_set(c, LLSPV_OPTION_STRICT, "on") == LLSPV_OK);
  CHECK(llspv_compile(c, "k", kernel, strlen(kernel)) == LLSPV_ERROR_OPTION);
  CHECK(llspv_set(c, LLSPV_OPTION_BUILTIN_NAMES, NULL) == LLSPV_OK);
  CHECK(llspv_compile(c, "k", kernel, strlen(kernel)) == LLSPV_OK);
}

static void check_diagnostics(llspv_compiler *c) {
  CHECK(llspv_set(c, LLSPV_OPTION_AVOID_CAPABILITIES, "Int16") == LLSPV_OK);
  CHECK(llspv_compile(c, "k.ll", kernel, strlen(kernel)) == LLSPV_ERROR_INPUT);
  CHECK(llspv_output(c) == NULL && llspv_output_size(c) == 0 && llspv_diagnostic_count(c) == 1);
  const llspv_diagnostic *d = llspv_diagnostic_at(c, 0);
  CHECK(d->severity == LLSPV_SEVERITY_ERROR && strcmp(d->file, "k.ll") == 0 && strcmp(d->function, "k") == 0);
  CHECK(d->line >= 2 && d->line <= 4 && d->column > 0 && strstr(d->message, "Int16") && strstr(d->text, d->message));
  CHECK(llspv_compile(c, NULL, NULL, 0) == LLSPV_ERROR_INPUT);
  const size_t limit = (size_t)1 << 31;
  void *huge = malloc(limit); // never touched, so it takes no memory
  CHECK(huge && llspv_compile(c, "huge", huge, limit) == LLSPV_ERROR_INPUT);
  CHECK(strstr(llspv_diagnostic_at(c, 0)->message, "the input is 2 GiB or more, which is the limit"));
  free(huge);
  CHECK(llspv_set(c, LLSPV_OPTION_AVOID_CAPABILITIES, NULL) == LLSPV_OK);
  CHECK(llspv_compile(c, "k.ll", kernel, strlen(kernel)) == LLSPV_OK);
}

static void *count_blocks(void *user_data, void *memory, size_t size) {
  *(int *)user_data += (memory == NULL) - (size == 0);
  if (size) return realloc(memory, size);
  free(memory);
  return NULL;
}

int main(void) {
  check_numbers();
  int live_blocks = 0;
  llspv_reallocate_fn *reallocate = count_blocks;
  llspv_compiler *compilers[] = {llspv_create(), llspv_create_with_allocator(reallocate, &live_blocks)};
  CHECK(live_blocks > 0);
  for (int i = 0; i < 2; i++) {
    check_binary_output(compilers[i]);
    check_options(compilers[i]);
    check_diagnostics(compilers[i]);
    check_strictness(compilers[i]);
    llspv_destroy(compilers[i]);
  }
  llspv_destroy(NULL);
  CHECK(live_blocks == 0);
  puts("the API is as released");
  return 0;
}
