// Links through the API, with a compiler that is used again.
#include "check.h"

#include <llspv.h>
#include <stdbool.h>
#include <string.h>

static const char user[] = "declare i32 @f()\n"
                           "define spir_kernel void @k(ptr addrspace(1) %out) {\n"
                           "  %x = call i32 @f()\n"
                           "  store i32 %x, ptr addrspace(1) %out\n"
                           "  ret void\n"
                           "}\n";
static const char helper[] = "\ndefine i32 @f() { ret i32 1234 }\n";

static bool has_output(llspv_compiler *c, const char *text) { return strstr(llspv_output(c), text) != NULL; }

static bool has_message(llspv_compiler *c, const char *text) {
  return !llspv_output(c) && strstr(llspv_diagnostic_at(c, 0)->message, text);
}

static void check_inputs(llspv_compiler *c) {
  llspv_input inputs[] = {
      {"user", user, strlen(user)}, {"one", helper, strlen(helper)}, {NULL, helper, strlen(helper)}};
  CHECK(llspv_link(c, inputs, 2) == LLSPV_OK && has_output(c, "ret i32 1234"));
  CHECK(llspv_link(c, inputs, 3) == LLSPV_ERROR_INPUT && has_message(c, "in one:2:12 and <input>:2:12"));
  const llspv_diagnostic *d = llspv_diagnostic_at(c, 0);
  CHECK(strcmp(d->file, "<input>") == 0 && d->line == 2 && d->column == 12 && strcmp(d->function, "f") == 0);
  CHECK(llspv_link(c, NULL, 0) == LLSPV_ERROR_OPTION && has_message(c, "there is no input"));

  const size_t half = (size_t)1 << 30;
  void *huge = calloc(half, 1); // hardly touched, so it takes no memory
  CHECK(huge && llspv_link(c, (llspv_input[]){{"a", huge, half}, {"b", huge, half}}, 2) == LLSPV_ERROR_OPTION);
  CHECK(has_message(c, "the inputs are 2 GiB or more in all"));
  free(huge);
}

static void check_library(llspv_compiler *c, const void *bitcode, size_t size) {
  char name[] = "library";
  CHECK(llspv_set_libraries(c, &(llspv_input){name, bitcode, size}, 1) == LLSPV_OK);
  name[0] = '?';
  for (int i = 0; i < 3; i++) {
    CHECK(llspv_compile(c, "user", user, strlen(user)) == LLSPV_OK && has_output(c, "define internal i32 @f"));
    static const char misuse[] = "@f = external global i32\n@use = global ptr @f\n";
    CHECK(llspv_compile(c, "bad", misuse, strlen(misuse)) == LLSPV_ERROR_INPUT &&
          has_message(c, "function in library"));
  }
  CHECK(llspv_set_libraries(c, &(llspv_input){"cut", bitcode, size / 2}, 1) == LLSPV_ERROR_INPUT);
  CHECK(strcmp(llspv_diagnostic_at(c, 0)->file, "cut") == 0);
  CHECK(llspv_compile(c, "user", user, strlen(user)) == LLSPV_OK && has_output(c, "declare i32 @f"));
  CHECK(llspv_set_libraries(c, &(llspv_input){"text", helper, strlen(helper)}, 1) == LLSPV_OK);
  CHECK(llspv_compile(c, "user", user, strlen(user)) == LLSPV_OK && has_output(c, "ret i32 1234"));
  CHECK(llspv_set_libraries(c, NULL, 0) == LLSPV_OK);
  CHECK(llspv_compile(c, "user", user, strlen(user)) == LLSPV_OK && has_output(c, "declare i32 @f"));
}

int main(void) {
  llspv_compiler *writer = llspv_create(), *c = llspv_create();
  CHECK(llspv_set(writer, LLSPV_OPTION_OUTPUT, "bc") == LLSPV_OK &&
        llspv_set(c, LLSPV_OPTION_OUTPUT, "ll") == LLSPV_OK);
  CHECK(llspv_compile(writer, "helper", helper, strlen(helper)) == LLSPV_OK);
  check_inputs(c);
  check_library(c, llspv_output(writer), llspv_output_size(writer));
  llspv_destroy(c);
  llspv_destroy(writer);
  return 0;
}
