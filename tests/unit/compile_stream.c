// Compiles one module after another for tests/mutation, which spares it a process for each.
//
//   request   "TARGET EXTENSIONS SIZE\n" and SIZE bytes of IR
//   answer    "STATUS SIZE\n" and SIZE bytes: the SPIR-V, or else the error
#include "check.h"

#include <llspv.h>
#include <string.h>

static void answer(llspv_status status, const void *bytes, size_t size) {
  printf("%d %zu\n", (int)status, size);
  CHECK(fwrite(bytes, 1, size, stdout) == size && fflush(stdout) == 0);
}

int main(void) {
  static char line[1 << 14], module[1 << 16];
  llspv_compiler *c = llspv_create();
  while (fgets(line, sizeof line, stdin)) {
    CHECK(llspv_set(c, LLSPV_OPTION_TARGET, strtok(line, " ")) == LLSPV_OK);
    CHECK(llspv_set(c, LLSPV_OPTION_EXTENSIONS, strtok(NULL, " ")) == LLSPV_OK);
    size_t size = strtoul(strtok(NULL, " "), NULL, 10);
    CHECK(size <= sizeof module && fread(module, 1, size, stdin) == size);
    llspv_status status = llspv_compile(c, "mutant.ll", module, size);
    if (status == LLSPV_OK)
      answer(status, llspv_output(c), llspv_output_size(c));
    else
      answer(status, llspv_diagnostic_at(c, 0)->text, strlen(llspv_diagnostic_at(c, 0)->text));
  }
  llspv_destroy(c);
  return 0;
}
