// The command: a client of llspv.h, under four names.
#ifndef LLSPV_CLI_COMMAND_H
#define LLSPV_CLI_COMMAND_H

#include "base/str.h"
#include "llspv.h"

#include <stdbool.h>
#include <stdio.h>

typedef enum Personality { NATIVE = 1, LLC = 2, LLVM_SPIRV = 4, CLSPV = 8, ALL = 15 } Personality;

enum { MOST_OPTIONS = 64 }; // more than llspv.h has

typedef struct Pool {
  char *start;
  size_t used, size;
  size_t hole_start, hole_end; // the largest block that has been freed, or what is left of it
} Pool;

typedef struct Bytes {
  char *data;
  size_t size;
  bool is_mapped;
} Bytes;

// Inputs or libraries. Each array has room for one of them for each argument.
typedef struct Files {
  llspv_input *inputs; // the names are the paths
  Bytes *contents;
  size_t count;
} Files;

// What clspv's flags say, where that counts only once all are known.
typedef enum ClspvSetting {
  CLSPV_LANGUAGE,
  CLSPV_STANDARD,
  CLSPV_FORMAT,
  CLSPV_VERSION,
  CLSPV_ARCHITECTURE,
  CLSPV_LEVEL,
  CLSPV_DEBUG,
  CLSPV_FEATURE_MACROS,
  CLSPV_IMAGES,
  CLSPV_INT8,
  CLSPV_FP16,
  CLSPV_FP64,
  CLSPV_NO_8_BIT,
  CLSPV_NO_16_BIT,
  CLSPV_NEAREST,
  CLSPV_DENORMALS,
  CLSPV_FLUSHED,
  CLSPV_EXACT_DIVISION,
  CLSPV_DOT_PRODUCT,
  CLSPV_STANDARD_LAYOUT,
  CLSPV_SCALAR_LAYOUT,
  CLSPV_NON_UNIFORM,
  CLSPV_UNIFORM,
  CLSPV_OFFSET_PUSHED,
  CLSPV_VALUES_PUSHED,
  CLSPV_VALUES_UNIFORM,
  CLSPV_CLUSTERED,
  CLSPV_SETTING_COUNT
} ClspvSetting;

// A command line, which ends in NULL.
typedef struct Arguments {
  char **items;
  size_t count;
} Arguments;

typedef struct Command {
  const char *name; // as it was called, without the folder
  Personality personality;
  Pool pool;
  llspv_compiler *compiler;
  Files inputs, libraries;
  const char *output_path;   // NULL until it is known
  const char *output_form;   // a value of LLSPV_OPTION_OUTPUT, or NULL
  char *lists[MOST_OPTIONS]; // by option: the values of a flag that repeats, joined
  char *default_output_path;
  char *settings[CLSPV_SETTING_COUNT];
  Arguments clang_arguments;
  bool reads_spirv, writes_text_format, regularizes, discards_output, targets_vulkan;
  bool writes_assembly, avoids_mad, prefers_opencl_set; // llvm-spirv's, which count only once all flags are known
  bool is_finished;                                     // --help or --version was answered
} Command;

// pool.c
void pool_reserve(Pool *pool, size_t expected_size);
llspv_reallocate_fn pool_reallocate;
void pool_destroy(Pool *pool);

// The functions that return bool say on the standard error stream why they failed.

// report.c
bool complain(const Command *command, const char *format, ...); // returns false
// Prints the compiler's diagnostics, and says whether the status is success.
bool report_status(const Command *command, llspv_status status);
bool set_option(const Command *command, llspv_option option, const char *value);

// flags.c
bool parse_command_line(Command *command, int count, char **arguments);
bool append_to_option(Command *command, llspv_option option, const char *value);

// clspv.c
Str clspv_setting(const Command *command, ClspvSetting setting); // empty if no flag gave it
bool clspv_is_on(const Command *command, ClspvSetting setting);
bool clspv_is_off(const Command *command, ClspvSetting setting);
// Turns the settings into options, and chooses the output.
bool settle_clspv(Command *command);

// clang.c
bool start_clang_arguments(Command *command);
bool add_clang_argument(Command *command, const char *start, Str rest); // the two joined
void drop_clang_arguments(Command *command, size_t kept);
// As read_file, but OpenCL C goes through clang.
bool read_clspv_input(Command *command, const char *path, Bytes *bytes);

// files.c; "-" is a standard stream.
// The bytes come from the pool, which is first reserved to suit the file. There is room for one more.
bool read_file(Command *command, const char *path, Bytes *bytes);
bool read_stream(Command *command, int file, Bytes *bytes); // says nothing
// For a file of which little will be read. If it cannot be mapped, it is read.
bool map_file(Command *command, const char *path, Bytes *bytes);
void release_file(Command *command, Bytes *bytes);
// A regular file is replaced whole or not at all.
bool write_file(const Command *command, const char *path, const void *data, size_t size);

#endif
