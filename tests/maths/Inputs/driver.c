// Runs a function on a Vulkan driver: writes a shader that calls it, compiles that, and has run-vulkan launch it.
//
// The buffers hold two 32-bit words for each number, so that the shader needs no other kind of storage.
#include "judge.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { GROUP_SIZE = 64, TEXT_SIZE = 4096 };
#define BUFFER "target(\"spirv.VulkanBuffer\", [0 x <2 x i32>], 12, 1)"

static _Noreturn void give_up(const char *what) {
  fprintf(stderr, "error: this failed: %s\n", what);
  exit(2);
}

static FILE *create(const Driver *driver, const char *suffix) {
  char path[TEXT_SIZE];
  snprintf(path, sizeof path, "%s.%s", driver->scratch, suffix);
  FILE *file = fopen(path, "w");
  if (!file) give_up(path);
  return file;
}

bool has_intrinsic(const Function *function) {
  return is_among(function,
                  " acos asin atan atan2 ceil copysign cos cosh exp exp10 exp2 fabs floor fma ldexp log log10 "
                  "log2 pow rint round sin sinh sqrt tan tanh trunc ");
}

static void write_pointer(FILE *out, const char *name, int binding) {
  fprintf(out,
          "  %%%s.buffer = call " BUFFER
          " @llvm.spv.resource.handlefrombinding(i32 0, i32 %d, i32 1, i32 0, ptr null)\n",
          name, binding);
  fprintf(out, "  %%%s.at = call ptr addrspace(11) @llvm.spv.resource.getpointer(" BUFFER " %%%s.buffer, i32 %%id)\n",
          name, name);
}

// The type whose bits fill two words, with the number in its first lane.
static const char *filling(const char *type) {
  return !strcmp(type, "half")    ? "4 x half"
         : !strcmp(type, "float") ? "2 x float"
         : !strcmp(type, "i32")   ? "2 x i32"
                                  : NULL;
}

static void write_load(FILE *out, const char *name, const char *type, int binding) {
  write_pointer(out, name, binding);
  fprintf(out, "  %%%s.words = load <2 x i32>, ptr addrspace(11) %%%s.at\n", name, name);
  if (filling(type)) {
    fprintf(out, "  %%%s.lanes = bitcast <2 x i32> %%%s.words to <%s>\n", name, name, filling(type));
    fprintf(out, "  %%%s = extractelement <%s> %%%s.lanes, i32 0\n", name, filling(type), name);
  } else {
    fprintf(out, "  %%%s = bitcast <2 x i32> %%%s.words to %s\n", name, name, type);
  }
}

static void write_store(FILE *out, const char *value, const char *type, int binding) {
  write_pointer(out, "out", binding);
  if (filling(type)) {
    fprintf(out, "  %%lanes = insertelement <%s> zeroinitializer, %s %%%s, i32 0\n", filling(type), type, value);
    fprintf(out, "  %%words = bitcast <%s> %%lanes to <2 x i32>\n", filling(type));
  } else {
    fprintf(out, "  %%words = bitcast %s %%%s to <2 x i32>\n", type, value);
  }
  fprintf(out, "  store <2 x i32> %%words, ptr addrspace(11) %%out.at\n");
}

static const char *const names[] = {"x", "y", "z"};

static const char *argument_type(const Trial *trial, int i) {
  return is_integer_argument(trial->function, i) ? "i32" : trial->format->name;
}

static const char *stored_type(const Trial *trial) {
  Result result = trial->function->result;
  if (result == RETURNED || result == RETURNED_INTEGER) return NULL;
  return result == STORED_REAL || result == RETURNED_BESIDE_REAL ? trial->format->name : "i32";
}

static const char *returned_type(const Trial *trial) {
  return trial->function->result == RETURNED_INTEGER ? "i32" : trial->format->name;
}

// What follows `call`, and also `declare`.
static void write_callee(FILE *out, const Trial *trial, const Driver *driver) {
  const Function *function = trial->function;
  const char *real = trial->format->mangled, *stored = stored_type(trial);
  const char *builtin = is_among(function, " near_sqrt ") ? "sqrt" : function->builtin;
  fprintf(out, "%s ", returned_type(trial));
  if (driver->calls_intrinsics) {
    fprintf(out, "@llvm.%s.%s%s", function->name, trial->format->suffix,
            function->parameters == TAKES_xn ? ".i32" : "");
  } else {
    fprintf(out, "@_Z%zu%s", strlen(builtin), builtin);
    for (int i = 0; i < arity(function); i++) fputs(is_integer_argument(function, i) ? "i" : real, out);
    if (stored) fprintf(out, "P%s", strcmp(stored, "i32") ? real : "i");
  }
  for (int i = 0; i < arity(function); i++)
    fprintf(out, "%s%s %%%s", i ? ", " : "(", argument_type(trial, i), names[i]);
  fprintf(out, "%s)\n", stored ? ", ptr %place" : "");
}

static void write_shader(const Trial *trial, const Driver *driver) {
  const Function *function = trial->function;
  const char *stored = stored_type(trial);
  bool is_division = !strcmp(function->name, "divide");
  FILE *out = create(driver, "ll");
  fprintf(out, "target triple = \"spirv1.6-unknown-vulkan1.3-compute\"\n");
  if (!is_division) fputs("declare ", out), write_callee(out, trial, driver);
  fprintf(out, "define void @main() \"hlsl.shader\"=\"compute\" \"hlsl.numthreads\"=\"%d,1,1\" {\n", GROUP_SIZE);
  if (stored) fprintf(out, "  %%place = alloca %s\n", stored);
  fprintf(out, "  %%id = call i32 @llvm.spv.thread.id.i32(i32 0)\n");
  for (int i = 0; i < arity(function); i++) write_load(out, names[i], argument_type(trial, i), i);
  if (is_division)
    fprintf(out, "  %%returned = fdiv %s %%x, %%y\n", trial->format->name);
  else
    fputs("  %returned = call ", out), write_callee(out, trial, driver);
  if (function->result == STORED_REAL || function->result == STORED_INTEGER) {
    fprintf(out, "  %%stored = load %s, ptr %%place\n", stored);
    write_store(out, "stored", stored, arity(function));
  } else {
    write_store(out, "returned", returned_type(trial), arity(function));
  }
  fprintf(out, "  ret void\n}\n");
  fclose(out);
}

static void write_launch(const Trial *trial, const Driver *driver, const Case *cases, size_t count) {
  size_t groups = count / GROUP_SIZE + 1, padding = groups * GROUP_SIZE - count;
  FILE *out = create(driver, "launch");
  fprintf(out, "LAUNCH: entry=main groups=%zu", groups);
  for (int i = 0; i < arity(trial->function); i++) {
    fprintf(out, " %d=in:x64:", i);
    for (size_t j = 0; j < count; j++) fprintf(out, "%" PRIx64 ",", cases[j].arguments[i]);
    fprintf(out, "0*%zu", padding);
  }
  fprintf(out, " %d=out:x64:%zu\n", arity(trial->function), count + padding);
  fclose(out);
}

void run_on_driver(const Trial *trial, const Driver *driver, Case *cases, size_t count) {
  write_shader(trial, driver);
  write_launch(trial, driver, cases, count);
  const char *file = driver->scratch;
  const char *flag = is_among(trial->function, " divide sqrt ") ? "--correctly-rounded-divide-sqrt" : "";
  char command[TEXT_SIZE];
  snprintf(command, sizeof command, "%s %s '%s.ll' -o '%s.spv' && %s '%s.spv' 'script=%s.launch'", driver->compiler,
           flag, file, file, driver->runner, file, file);
  FILE *in = popen(command, "r"); // NOLINT(bugprone-command-processor,cert-env33-c): the test gives it
  if (!in || fscanf(in, "main[%*d]:") == EOF) give_up(command);
  for (size_t i = 0; i < count; i++)
    // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion,cert-err34-c): the runner prints whole words
    if (fscanf(in, "%" SCNx64, &cases[i].result) != 1) give_up(command);
  while (fgetc(in) != EOF) continue;
  if (pclose(in) != 0) give_up(command);
}
