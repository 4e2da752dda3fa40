#include "base/str.h"
#include "cli/command.h"

#include <stdlib.h>
#include <unistd.h>

// Whether `name` is `tool`, or `tool-NN` with NN put in `version`.
static bool is_called(Str name, const char *tool, const char **version) {
  uint64_t number;
  if (!str_eat(&name, tool)) return false;
  if (str_eat(&name, "-")) *version = name.data;
  return name.size == 0 || str_eat_number(&name, &number);
}

static bool adopt_name(Command *command) {
  const char *version = NULL;
  Str name = str_of(command->name);
  command->personality = is_called(name, "llc", &version)          ? LLC
                         : is_called(name, "llvm-spirv", &version) ? LLVM_SPIRV
                         : str_is(name, "clspv")                   ? CLSPV
                                                                   : NATIVE;
  if (command->personality == CLSPV)
    return set_option(command, LLSPV_OPTION_PROFILE, "clspv") &&
           set_option(command, LLSPV_OPTION_CLSPV_REFLECTION, "on") && start_clang_arguments(command);
  // llvm-spirv takes the flags of both directions at once, and its callers pass them so.
  if (command->personality != LLVM_SPIRV)
    return set_option(command, LLSPV_OPTION_STRICT, "on") &&
           (command->personality == NATIVE || set_option(command, LLSPV_OPTION_PROFILE, "llc"));
  return set_option(command, LLSPV_OPTION_PROFILE, "llvm-spirv") &&
         set_option(command, LLSPV_OPTION_DEBUG_INFO, "ocl-100") &&
         set_option(command, LLSPV_OPTION_LLVM_VERSION, version);
}

static Str suffix_of(const char *path) {
  const char *dot = strrchr(path, '.');
  return str_of(dot && !strchr(dot, '/') ? dot : "");
}

static const char *default_form(const Command *command) {
  if (command->personality == LLC) return "spvasm";
  if (command->personality == LLVM_SPIRV)
    return command->writes_assembly ? "spvasm" : command->writes_text_format ? "spt" : "spv";
  Str suffix = suffix_of(command->output_path ? command->output_path : "");
  if (str_is_one_of(suffix, ".spv .spvasm .spt .ll .bc")) return suffix.data + 1;
  bool is_spirv = command->inputs.count == 1 && str_is_one_of(suffix_of(command->inputs.inputs[0].name), ".spv .spt");
  return is_spirv && !command->targets_vulkan ? "ll" : "auto"; // there, a kernel's SPIR-V becomes a shader
}

static bool has_path(const Files *files, const char *path) {
  for (size_t i = 0; i < files->count; i++)
    if (strcmp(files->inputs[i].name, path) == 0) return true;
  return false;
}

// The first input's path with the form's suffix, as llc and llvm-spirv have it.
static bool choose_output_path(Command *command) {
  const char *input = command->inputs.inputs[0].name, *form = command->output_form;
  if (strcmp(input, "-") == 0 || str_is_one_of(str_of(form), "explain reflect specializations summary")) {
    command->output_path = "-";
    return true;
  }
  Str suffix = suffix_of(input);
  if (strcmp(form, "auto") == 0) form = "spv";
  if (command->personality == LLC) form = strcmp(form, "spv") == 0 ? "o" : "s";
  if (command->personality == LLC && !str_is_one_of(suffix, ".ll .bc")) suffix.size = 0;
  if (command->regularizes) form = "regularized.bc";
  size_t size = strlen(input) + strlen(form) + 2;
  command->output_path = command->default_output_path = malloc(size);
  if (!command->output_path) return complain(command, "out of memory");
  snprintf(command->default_output_path, size, "%.*s.%s", (int)(strlen(input) - suffix.size), input, form);
  return !(has_path(&command->inputs, command->output_path) || has_path(&command->libraries, command->output_path)) ||
         complain(command, "the output would replace '%s'; name another with -o", command->output_path);
}

static bool settle_defaults(Command *command) {
  if (!command->inputs.count && isatty(STDIN_FILENO))
    return complain(command, "there is no input; see '%s --help'", command->name);
  if (!command->inputs.count) command->inputs.inputs[command->inputs.count++].name = "-";
  if (command->regularizes && command->reads_spirv) return complain(command, "-s takes IR, so it cannot go with -r");
  if (command->personality == CLSPV && !settle_clspv(command)) return false;
  if (!command->output_form) command->output_form = default_form(command);
  if (command->avoids_mad && !command->prefers_opencl_set && !set_option(command, LLSPV_OPTION_SPLIT_FMULADD, "on"))
    return false;
  const char *input = command->reads_spirv ? "spirv" : command->personality == NATIVE ? "auto" : "llvm";
  return set_option(command, LLSPV_OPTION_INPUT, input) &&
         set_option(command, LLSPV_OPTION_OUTPUT, command->output_form) &&
         (command->output_path || choose_output_path(command));
}

static bool load_files(Command *command, Files *files, bool (*load)(Command *, const char *, Bytes *)) {
  for (size_t i = 0; i < files->count; i++) {
    const char *path = files->inputs[i].name;
    if (!load(command, path, &files->contents[i])) return false;
    files->inputs[i] =
        (llspv_input){strcmp(path, "-") == 0 ? "<stdin>" : path, files->contents[i].data, files->contents[i].size};
  }
  return true;
}

static bool load_libraries(Command *command) {
  Files *libraries = &command->libraries;
  return load_files(command, libraries, map_file) &&
         report_status(command, llspv_set_libraries(command->compiler, libraries->inputs, libraries->count));
}

static bool compile(const Command *command) {
  return report_status(command, llspv_link(command->compiler, command->inputs.inputs, command->inputs.count));
}

// llvm-spirv -s: compiles the input to SPIR-V, and makes that the input of a translation back to bitcode.
static bool regularize(Command *command) {
  Bytes *input = command->inputs.contents;
  llspv_compiler *compiler = command->compiler;
  if (!set_option(command, LLSPV_OPTION_OUTPUT, "spv") || !set_option(command, LLSPV_OPTION_SPECIALIZATIONS, NULL) ||
      !compile(command))
    return false;
  char *room = pool_reallocate(&command->pool, input->data, llspv_output_size(compiler));
  if (!room) return complain(command, "out of memory");
  *input = (Bytes){room, llspv_output_size(compiler)};
  memcpy(input->data, llspv_output(compiler), input->size);
  command->inputs.inputs[0].data = input->data;
  command->inputs.inputs[0].size = input->size;
  return set_option(command, LLSPV_OPTION_INPUT, "spirv") && set_option(command, LLSPV_OPTION_OUTPUT, "bc") &&
         set_option(command, LLSPV_OPTION_SPECIALIZATIONS, command->lists[LLSPV_OPTION_SPECIALIZATIONS]);
}

static bool run(Command *command, int count, char **arguments) {
  if (!adopt_name(command) || !parse_command_line(command, count, arguments)) return false;
  if (command->is_finished) return fflush(stdout) == 0;
  bool is_compiled =
      settle_defaults(command) &&
      load_files(command, &command->inputs, command->personality == CLSPV ? read_clspv_input : read_file) &&
      load_libraries(command) && (!command->regularizes || regularize(command)) && compile(command);
  if (!is_compiled || command->discards_output) return is_compiled;
  return write_file(command, command->output_path, llspv_output(command->compiler),
                    llspv_output_size(command->compiler));
}

static bool make_room(Files *files, int count) {
  *files = (Files){calloc((size_t)count, sizeof *files->inputs), calloc((size_t)count, sizeof *files->contents)};
  return files->inputs && files->contents;
}

static void release_files(Command *command, Files *files) {
  for (size_t i = 0; i < files->count; i++) release_file(command, &files->contents[i]);
  free(files->inputs);
  free(files->contents);
}

int main(int argc, char **argv) {
  if (argc < 1) return EXIT_FAILURE;
  const char *slash = strrchr(argv[0], '/');
  Command command = {.name = slash ? slash + 1 : argv[0]};
  command.compiler = llspv_create_with_allocator(pool_reallocate, &command.pool);
  bool has_memory = command.compiler && make_room(&command.inputs, argc) && make_room(&command.libraries, argc);
  bool succeeded = has_memory ? run(&command, argc - 1, argv + 1) : complain(&command, "out of memory");
  llspv_destroy(command.compiler);
  release_files(&command, &command.inputs);
  release_files(&command, &command.libraries);
  pool_destroy(&command.pool);
  for (size_t i = 0; i < COUNT_OF(command.lists); i++) free(command.lists[i]);
  for (size_t i = 0; i < COUNT_OF(command.settings); i++) free(command.settings[i]);
  drop_clang_arguments(&command, 0);
  free(command.clang_arguments.items);
  free(command.default_output_path);
  return succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}
