// Usage: to-llvm saxpy.spv
// Prints a kernel module as LLVM IR, with OpenCL 2.0's names for the builtins, as a driver would want it.
#include "../read_file.h"

#include <llspv.h>

int main(int argc, char **argv) {
  const char *path = argc == 2 ? argv[1] : "saxpy.spv";
  size_t size;
  void *spirv = read_file(path, &size);
  llspv_compiler *compiler = llspv_create();
  if (!compiler) return 1;

  llspv_status status = llspv_set(compiler, LLSPV_OPTION_OUTPUT, "ll");
  if (status == LLSPV_OK) status = llspv_set(compiler, LLSPV_OPTION_BUILTIN_NAMES, "CL2.0");
  if (status == LLSPV_OK) status = llspv_compile(compiler, path, spirv, size);
  for (size_t i = 0; i < llspv_diagnostic_count(compiler); i++) fputs(llspv_diagnostic_at(compiler, i)->text, stderr);
  if (status == LLSPV_OK) fputs(llspv_output(compiler), stdout);

  llspv_destroy(compiler);
  free(spirv);
  return status != LLSPV_OK;
}
