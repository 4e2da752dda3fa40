// Judges the maths functions by MPFR. It prints the worst error of each, and fails if one is past its bound.
//
//   judge WORD...
//
//   half, float, double   the formats; all by default
//   NAME                  a function of functions.def; all by default
//   -NAME                 not that one
//   count=N               the hard and random cases for each, beside the special ones. From 65,536 on, a function
//                         of one half gets every half
// By default it runs the library's sources on the host:
//   flush                 with subnormal operands and results flushed to 0
//   rough                 with division and square root as poor as Vulkan allows
// With these it runs shaders, on a driver that may flush:
//   compiler=COMMAND      llspv, with any flags
//   runner=COMMAND        run-vulkan
//   scratch=PATH          how the names of its files start
//   intrinsics            calls llvm.NAME, and not OpenCL C's NAME
#include "judge.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct Options {
  size_t count;
  Device device;
  Driver driver;
  unsigned formats; // a bit for each
  bool has_names, is_named[128], is_left_out[128];
} Options;

static bool read_value(const char *word, const char *key, const char **value) {
  if (strncmp(word, key, strlen(key)) != 0) return false;
  *value = word + strlen(key);
  return true;
}

static bool read_word(Options *options, const char *word) {
  const char *count = NULL;
  if (read_value(word, "count=", &count)) return (options->count = strtoul(count, NULL, 10)) > 0;
  if (!strcmp(word, "flush")) return options->device.flushes = true;
  if (!strcmp(word, "rough")) return options->device.is_rough = true;
  if (!strcmp(word, "intrinsics")) return options->driver.calls_intrinsics = true;
  for (size_t i = 0; i < COUNT_OF(formats); i++)
    if (!strcmp(word, formats[i].name)) return options->formats |= 1U << i;
  for (size_t i = 0; i < function_count; i++) {
    if (!strcmp(word, functions[i].name)) return options->has_names = options->is_named[i] = true;
    if (word[0] == '-' && !strcmp(word + 1, functions[i].name)) return options->is_left_out[i] = true;
  }
  return read_value(word, "compiler=", &options->driver.compiler) ||
         read_value(word, "runner=", &options->driver.runner) || read_value(word, "scratch=", &options->driver.scratch);
}

static bool passes(const Options *options, const Function *function, const Format *format) {
  if (options->driver.calls_intrinsics && !has_intrinsic(function)) return true;
  if (!options->driver.runner && !is_in_library(function)) return true;
  if (format->width == 64 && is_among(function, " near_sqrt ")) return true;
  Trial trial = begin_trial(function, format);
  trial.may_flush = options->device.flushes || options->driver.runner;
  size_t count = 0;
  Case *cases = draw_cases(&trial, options->count, &count);
  if (options->driver.runner)
    run_on_driver(&trial, &options->driver, cases, count);
  else
    run_on_host(&trial, options->device, cases, count);
  for (size_t i = 0; i < count; i++) judge_case(&trial, &cases[i]);
  free(cases);
  return report(&trial);
}

int main(int count, char **words) {
  Options options = {.count = 1000, .driver = {.compiler = "llspv", .scratch = "judge"}};
  for (int i = 1; i < count; i++) {
    if (read_word(&options, words[i])) continue;
    fprintf(stderr, "error: unknown word: %s\n", words[i]);
    return 2;
  }
  bool all_pass = true;
  for (size_t i = 0; i < COUNT_OF(formats); i++) {
    if (options.formats && !(options.formats >> i & 1)) continue;
    for (size_t j = 0; j < function_count; j++)
      if (options.has_names ? options.is_named[j] : !options.is_left_out[j])
        all_pass &= passes(&options, &functions[j], &formats[i]);
  }
  return !all_pass;
}
