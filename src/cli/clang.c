// Under the clspv name, an input may be OpenCL C. The user's clang makes bitcode of it, which comes back through a
// pipe.
#include "base/str.h"
#include "cli/command.h"

#include <errno.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ; // NOLINT(readability-redundant-declaration): only some systems' headers have it

bool add_clang_argument(Command *command, const char *start, Str rest) {
  Arguments *list = &command->clang_arguments;
  size_t size = strlen(start) + rest.size + 1;
  char **items = realloc(list->items, (list->count + 2) * sizeof *items);
  if (items) list->items = items;
  char *text = items ? malloc(size) : NULL;
  if (!text) return complain(command, "out of memory");
  snprintf(text, size, "%s%.*s", start, STR_ARG(rest));
  items[list->count++] = text;
  items[list->count] = NULL;
  return true;
}

void drop_clang_arguments(Command *command, size_t kept) {
  Arguments *list = &command->clang_arguments;
  while (list->count > kept) free(list->items[--list->count]);
}

static bool add_words(Command *command, bool is_wanted, const char *words) {
  for (Str rest = str_of(words); is_wanted && rest.size;)
    if (!add_clang_argument(command, "", str_split(&rest, ' '))) return false;
  return true;
}

static bool switch_features(Command *command, const char *sign, Str names) {
  while (names.size) {
    Str name = str_split(&names, ',');
    if (name.size && !(add_words(command, true, "-Xclang") && add_clang_argument(command, sign, name))) return false;
  }
  return true;
}

static bool allow(Command *command, bool is_allowed, const char *names) {
  return switch_features(command, is_allowed ? "-cl-ext=+" : "-cl-ext=-", str_of(names));
}

static bool define(Command *command, bool is_wanted, const char *names) {
  for (Str rest = str_of(names); is_wanted && rest.size;)
    if (!add_clang_argument(command, "-D", str_split(&rest, ' '))) return false;
  return true;
}

static bool has_sub_groups(const Command *command) {
  Str version = clspv_setting(command, CLSPV_VERSION);
  return version.size && !str_is(version, "1.0");
}

// For SPIR, clang would claim every extension. It wants each switched together with its feature of OpenCL C 3.0.
static bool add_extensions(Command *command) {
  bool has_images = !clspv_is_off(command, CLSPV_IMAGES);
  return allow(command, false, "all") &&
         switch_features(command, "-cl-ext=+", clspv_setting(command, CLSPV_FEATURE_MACROS)) &&
         allow(command, true,
               "cl_khr_byte_addressable_store,cl_khr_global_int32_base_atomics,cl_khr_global_int32_extended_atomics,"
               "cl_khr_local_int32_base_atomics,cl_khr_local_int32_extended_atomics,__opencl_c_int64") &&
         allow(command, has_sub_groups(command), "cl_khr_subgroups") &&
         allow(command, !clspv_is_off(command, CLSPV_FP16), "cl_khr_fp16") &&
         allow(command, !clspv_is_off(command, CLSPV_FP64), "cl_khr_fp64,__opencl_c_fp64") &&
         allow(command, has_images, "__opencl_c_images,cl_khr_3d_image_writes,__opencl_c_3d_image_writes") &&
         allow(command, has_images, "__opencl_c_read_write_images") &&
         add_words(command, !has_images, "-U__IMAGE_SUPPORT__");
}

// With all extensions off, clang's newer releases also lack the features that are core in OpenCL C 2.0.
static bool add_core_features(Command *command) {
  if (!str_is_one_of(clspv_setting(command, CLSPV_STANDARD), "CL2.0 CLC++ CLC++1.0")) return true;
  return allow(command, !clspv_is_off(command, CLSPV_IMAGES), "cl_khr_depth_images") &&
         allow(command, true,
               "__opencl_c_generic_address_space,__opencl_c_program_scope_global_variables,"
               "__opencl_c_atomic_order_acq_rel,__opencl_c_atomic_order_seq_cst,__opencl_c_atomic_scope_device,"
               "__opencl_c_atomic_scope_all_devices,__opencl_c_work_group_collective_functions");
}

// These only add functions, which clang declares if their macro is defined. Its own choice differs between its
// releases: some leave them all out below OpenCL C 2.0, and some define them all for __SPIR__.
static bool add_functions(Command *command) {
  bool has_features = str_is_one_of(clspv_setting(command, CLSPV_STANDARD), "CL3.0 CLC++2021");
  return add_words(command, true, "-U__SPIR__") &&
         define(command, has_sub_groups(command),
                "cl_khr_subgroups cl_khr_subgroup_extended_types cl_khr_subgroup_ballot cl_khr_subgroup_shuffle "
                "cl_khr_subgroup_non_uniform_vote cl_khr_subgroup_rotate") &&
         define(command, true,
                "cl_khr_integer_dot_product __opencl_c_integer_dot_product_input_4x8bit "
                "__opencl_c_integer_dot_product_input_4x8bit_packed") &&
         define(command, clspv_is_on(command, CLSPV_DOT_PRODUCT),
                "cl_arm_integer_dot_product_int8 cl_arm_integer_dot_product_accumulate_int8 "
                "cl_arm_integer_dot_product_accumulate_int16 cl_arm_integer_dot_product_accumulate_saturate_int8") &&
         define(command, has_features,
                "__opencl_c_atomic_order_acq_rel __opencl_c_atomic_order_seq_cst __opencl_c_atomic_scope_device "
                "__opencl_c_atomic_scope_all_devices __opencl_c_work_group_collective_functions");
}

static bool add_language(Command *command) {
  Str standard = clspv_setting(command, CLSPV_STANDARD), level = clspv_setting(command, CLSPV_LEVEL);
  Str version = str_is(standard, "CL2.0") ? STR("200") : str_is(standard, "CL3.0") ? STR("300") : STR("120");
  bool is_64_bit = str_ends_with(clspv_setting(command, CLSPV_ARCHITECTURE), "64");
  return add_clang_argument(command, "--target=", is_64_bit ? STR("spir64") : STR("spir")) &&
         add_clang_argument(command, "-cl-std=", standard.size ? standard : STR("CL1.2")) &&
         add_clang_argument(command, "-O", level.size ? level : STR("2")) &&
         add_clang_argument(command, "-D__OPENCL_VERSION__=", version) &&
         add_words(command, clspv_is_on(command, CLSPV_EXACT_DIVISION), "-cl-fp32-correctly-rounded-divide-sqrt") &&
         add_words(command, clspv_is_on(command, CLSPV_DEBUG), "-g") &&
         // Programs count on a plain `inline` to define its function, which in C99 it does not.
         add_words(command, !str_starts_with(standard, "CLC++"), "-fgnu89-inline") &&
         add_words(command, true, "-DVULKAN=100 -c -emit-llvm -o - -x cl");
}

// Gives 0 or an error's number. The child's standard output is the pipe's second end.
static int spawn_into_pipe(pid_t *child, char **arguments, const int ends[2]) {
  posix_spawn_file_actions_t actions;
  int error = posix_spawn_file_actions_init(&actions);
  if (error) return error;
  error = posix_spawn_file_actions_addclose(&actions, ends[0]);
  if (!error) error = posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  if (!error) error = posix_spawnp(child, arguments[0], &actions, NULL, arguments, environ);
  posix_spawn_file_actions_destroy(&actions);
  return error;
}

static bool run_clang(Command *command, const char *path, Bytes *bytes) {
  char **arguments = command->clang_arguments.items;
  int ends[2], status = 0;
  pid_t child = 0;
  if (pipe(ends) != 0) return complain(command, "cannot make a pipe: %s", strerror(errno));
  int error = spawn_into_pipe(&child, arguments, ends);
  close(ends[1]);
  bool is_read = !error && read_stream(command, ends[0], bytes);
  close(ends[0]);
  if (error)
    return complain(command,
                    "'%s' is OpenCL C, which needs clang, but '%s' cannot be run: %s; install clang 14 or later, or "
                    "name one in LLSPV_CLANG",
                    path, arguments[0], strerror(error));
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
  return (is_read && status == 0 && bytes->size) || complain(command, "'%s' failed on '%s'", arguments[0], path);
}

bool start_clang_arguments(Command *command) {
  const char *named = getenv("LLSPV_CLANG");
  return add_clang_argument(command, named && named[0] ? named : "clang", STR(""));
}

bool read_clspv_input(Command *command, const char *path, Bytes *bytes) {
  Str language = clspv_setting(command, CLSPV_LANGUAGE), name = str_of(path);
  if (language.size ? str_is(language, "ir") : str_ends_with(name, ".bc") || str_ends_with(name, ".ll"))
    return read_file(command, path, bytes);
  size_t given = command->clang_arguments.count;
  bool looks_like_flag = name.size > 1 && char_is_one_of(path[0], "-@");
  bool is_compiled = add_extensions(command) && add_core_features(command) && add_functions(command) &&
                     add_language(command) && add_clang_argument(command, looks_like_flag ? "./" : "", name) &&
                     run_clang(command, path, bytes);
  drop_clang_arguments(command, given);
  return is_compiled;
}
