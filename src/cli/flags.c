// The flags of llspv, llc, llvm-spirv and clspv, in the syntax of LLVM's tools.
#include "base/str.h"
#include "cli/command.h"

#include <stdlib.h>

typedef enum FlagAction {
  ACTION_SET,
  ACTION_APPEND,
  ACTION_LIBRARY,
  ACTION_OUTPUT,
  ACTION_OUTPUT_PATH,
  ACTION_PASSES,
  ACTION_FROM_SPIRV,
  ACTION_FILE_TYPE,
  ACTION_LEVEL,
  ACTION_TEXT_FORMAT,
  ACTION_REGULARIZE,
  ACTION_ASSEMBLY,
  ACTION_MAD,
  ACTION_INSTRUCTION_SET,
  ACTION_NOTE,
  ACTION_NOTE_MORE,
  ACTION_TELL_CLANG,
  ACTION_NOTHING,
  ACTION_REFUSE,
  ACTION_HELP,
  ACTION_VERSION,
} FlagAction;

// Arrays rather than pointers, which the loader would have to relocate.
typedef struct Flag {
  uint8_t action, option, commands;
  char name[56], value[12], help[72], bare[24], if_false[8];
} Flag;

static const Flag flags[] = {
#define DOES(name) .action = ACTION_##name
#define SETS(name) DOES(SET), .option = LLSPV_OPTION_##name
#define SWITCHES(name) SETS(name), .bare = "on", .if_false = "off"
#define APPENDS_TO(name) DOES(APPEND), .option = LLSPV_OPTION_##name
#define NOTES(name) DOES(NOTE), .option = CLSPV_##name, .bare = "on", .if_false = "off"
#define NOTES_ALL(name) DOES(NOTE_MORE), .option = CLSPV_##name
#define FOR_CLANG(name, value, help) FLAG(CLSPV, name, value, help, DOES(TELL_CLANG))
#define FLAG(for_commands, name, value, help, ...) {.commands = for_commands, name, value, help, __VA_ARGS__},
#define IGNORED(commands, name, value) FLAG(commands, name, value, "", DOES(NOTHING))
#define REFUSED(commands, name, reason) FLAG(commands, name, "[=X]", reason, DOES(REFUSE))
#include "cli/flag.def"
};

static bool links(const Command *command) { return command->personality & (NATIVE | CLSPV); }

static void print_help(const Command *command) {
  enum { NAME_WIDTH = 36 };
  printf("Usage: %s [flags] [INPUT%s]\n\n%s\nWith no input, or with -, it reads the standard input.\n\n", command->name,
         links(command) ? "..." : "",
         command->personality == LLC     ? "Compiles LLVM IR to SPIR-V."
         : command->personality == CLSPV ? "Compiles kernels in OpenCL C or LLVM IR to SPIR-V for Vulkan."
                                         : "Compiles LLVM IR to SPIR-V, and SPIR-V back to LLVM IR.");
  for (const Flag *flag = flags; flag < flags + COUNT_OF(flags); flag++) {
    if (!(flag->commands & command->personality) || !flag->help[0] || flag->action == ACTION_REFUSE) continue;
    int width = flag->name[1] ? printf("  --%s%s", flag->name, flag->value)
                              : printf("  -%s %s", flag->name, flag->value + (flag->value[0] == '='));
    if (width >= NAME_WIDTH) putchar('\n');
    printf("%*s%s\n", width >= NAME_WIDTH ? NAME_WIDTH : NAME_WIDTH - width, "", flag->help);
  }
}

static void print_version(const Command *command) {
  printf("llspv %s\n", llspv_version());
  if (command->personality != NATIVE)
    printf("  in place of %s, for LLVM 14 to 23\n", command->personality == LLC     ? "llc"
                                                    : command->personality == CLSPV ? "clspv"
                                                                                    : "llvm-spirv");
}

static bool extend_list(const Command *command, char **list, const char *separator, const char *value) {
  size_t length = *list ? strlen(*list) : 0, more = strlen(value) + 2;
  char *longer = realloc(*list, length + more);
  if (!longer) return complain(command, "out of memory");
  snprintf(longer + length, more, "%s%s", length ? separator : "", value);
  *list = longer;
  return true;
}

bool append_to_option(Command *command, llspv_option option, const char *value) {
  bool has_spaces = option == LLSPV_OPTION_SPECIALIZATIONS, has_lines = option == LLSPV_OPTION_DEVICE_FEATURES;
  return extend_list(command, &command->lists[option],
                     has_spaces  ? " "
                     : has_lines ? "\n"
                                 : ",",
                     value) &&
         set_option(command, option, command->lists[option]);
}

static bool note(Command *command, const Flag *flag, const char *value) {
  char **setting = &command->settings[flag->option];
  if (*setting && flag->action == ACTION_NOTE) **setting = '\0';
  return extend_list(command, setting, ",", value);
}

// As it is, or as the flag that .bare names.
static bool tell_clang(Command *command, const Flag *flag, const char *value) {
  if (flag->bare[0]) return add_clang_argument(command, flag->bare, STR(""));
  return add_clang_argument(command, "-", str_of(flag->name)) &&
         (!flag->value[0] || add_clang_argument(command, value, STR("")));
}

// All that vulkaninfo prints may be longer than an argument can be, so "@FILE" reads the list from a file.
static bool append_file(Command *command, llspv_option option, const char *path) {
  Bytes file = {0};
  bool is_read = read_file(command, path, &file);
  if (is_read) file.data[file.size] = '\0';
  if (is_read && strlen(file.data) != file.size) is_read = complain(command, "'%s' is not text in UTF-8", path);
  is_read = is_read && append_to_option(command, option, file.data);
  if (file.data) pool_reallocate(&command->pool, file.data, 0);
  return is_read;
}

static bool choose_output(Command *command, const char *form) {
  if (command->output_form && strcmp(command->output_form, form) != 0 && command->personality != LLC)
    return complain(command, "the flags ask for two kinds of output, %s and %s", command->output_form, form);
  command->output_form = form;
  return set_option(command, LLSPV_OPTION_OUTPUT, form);
}

static bool choose_file_type(Command *command, Str type) {
  if (!str_is_one_of(type, "asm obj null"))
    return complain(command, "unknown file type '%s'; use asm, obj or null", type.data);
  command->discards_output = str_is(type, "null");
  return choose_output(command, str_is(type, "asm") ? "spvasm" : "spv");
}

static bool apply(Command *command, const Flag *flag, const char *value) {
  llspv_option option = (llspv_option)flag->option;
  switch ((FlagAction)flag->action) {
  case ACTION_SET:
    if (option == LLSPV_OPTION_TARGET) command->targets_vulkan = strstr(value, "vulkan") != NULL;
    return set_option(command, option, value);
  case ACTION_APPEND:
    return option == LLSPV_OPTION_DEVICE_FEATURES && value[0] == '@' ? append_file(command, option, value + 1)
                                                                     : append_to_option(command, option, value);
  case ACTION_LIBRARY: command->libraries.inputs[command->libraries.count++].name = value; break;
  case ACTION_OUTPUT: return choose_output(command, value);
  case ACTION_OUTPUT_PATH: command->output_path = value; break;
  case ACTION_PASSES:
    if (!command->output_path) command->output_path = "-";
    return set_option(command, LLSPV_OPTION_PASSES, value);
  case ACTION_FROM_SPIRV: command->reads_spirv = true; return choose_output(command, value);
  case ACTION_FILE_TYPE: return choose_file_type(command, str_of(value));
  case ACTION_LEVEL:
    return str_is_one_of(str_of(value), "0 1 2 3") || complain(command, "unknown level '-O%s'; use -O0 to -O3", value);
  case ACTION_TEXT_FORMAT: command->writes_text_format = true; break;
  case ACTION_REGULARIZE: command->regularizes = true; return choose_output(command, "bc");
  case ACTION_ASSEMBLY: command->writes_assembly = true; break;
  case ACTION_MAD: command->avoids_mad = strcmp(value, "off") == 0; break;
  case ACTION_INSTRUCTION_SET:
    command->prefers_opencl_set = strcmp(value, "OpenCL.std") == 0;
    return command->prefers_opencl_set || strcmp(value, "none") == 0 ||
           complain(command, "unknown instruction set '%s'; use none or OpenCL.std", value);
  case ACTION_NOTE:
  case ACTION_NOTE_MORE: return note(command, flag, value);
  case ACTION_TELL_CLANG: return tell_clang(command, flag, value);
  case ACTION_NOTHING: break;
  case ACTION_REFUSE: return complain(command, "'--%s' is not supported: %s", flag->name, flag->help);
  case ACTION_HELP:
  case ACTION_VERSION:
    (flag->action == ACTION_HELP ? print_help : print_version)(command);
    command->is_finished = true;
    break;
  }
  return true;
}

static const Flag *find_flag(const Command *command, Str name) {
  for (const Flag *flag = flags; flag < flags + COUNT_OF(flags); flag++)
    if ((flag->commands & command->personality) && str_is(name, flag->name)) return flag;
  return NULL;
}

static bool reject_flag(const Command *command, const char *argument, Str name) {
  Spelling spelling = {.typed = name};
  for (const Flag *flag = flags; flag < flags + COUNT_OF(flags); flag++)
    if ((flag->commands & command->personality) && flag->name[1]) spelling_offer(&spelling, str_of(flag->name));
  if (spelling.best.size)
    return complain(command, "unknown flag '%s'; did you mean '--%s'?", argument, spelling.best.data);
  return complain(command, "unknown flag '%s'; see '%s --help'", argument, command->name);
}

// LLVM's tools let a flag with no value be given one all the same: -r=1, --spirv-mem2reg=false.
static bool apply_boolean(Command *command, const Flag *flag, Str value) {
  if (str_is_one_of(value, "1 true True TRUE")) return apply(command, flag, flag->bare);
  if (str_is_one_of(value, "0 false False FALSE")) return !flag->if_false[0] || apply(command, flag, flag->if_false);
  return complain(command, "'--%s' takes no value but true or false", flag->name);
}

// Takes the next argument too if it is the flag's value.
static bool parse_flag(Command *command, char ***next, char **end) {
  const char *argument = *(*next)++, *start = argument + (argument[1] == '-' ? 2 : 1);
  Str name = {start, strcspn(start, "=")};
  const char *value = start[name.size] ? start + name.size + 1 : NULL;
  // These letters' values follow them at once: -O2, -DN=4.
  const char *letters = command->personality == CLSPV ? "ODI" : command->personality == LLVM_SPIRV ? "" : "O";
  if (char_is_one_of(start[0], letters) && name.size > 1) {
    name.size = 1;
    value = start + 1;
  }
  const Flag *flag = find_flag(command, name);
  if (!flag) return reject_flag(command, argument, name);
  if (!flag->value[0] && value) return apply_boolean(command, flag, str_of(value));
  if (flag->value[0] != '=') return apply(command, flag, value && value[0] ? value : flag->bare);
  if (!value && *next == end) return complain(command, "'%s' needs a value", argument);
  return apply(command, flag, value ? value : *(*next)++);
}

bool parse_command_line(Command *command, int count, char **arguments) {
  bool takes_flags = true;
  for (char **next = arguments, **end = arguments + count; next < end && !command->is_finished;) {
    if (takes_flags && strcmp(*next, "--") == 0) {
      takes_flags = false;
      next++;
    } else if (takes_flags && (*next)[0] == '-' && (*next)[1]) {
      if (!parse_flag(command, &next, end)) return false;
    } else if (command->inputs.count && !links(command)) {
      return complain(command, "there are two inputs, '%s' and '%s'; only the command llspv links",
                      command->inputs.inputs[0].name, *next);
    } else {
      command->inputs.inputs[command->inputs.count++].name = *next++;
    }
  }
  return true;
}
