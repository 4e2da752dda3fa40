#include "cli/command.h"

#include <stdarg.h>

bool complain(const Command *command, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  fprintf(stderr, "%s: error: ", command->name);
  vfprintf(stderr, format, arguments);
  fputc('\n', stderr);
  va_end(arguments);
  return false;
}

bool report_status(const Command *command, llspv_status status) {
  for (size_t i = 0; i < llspv_diagnostic_count(command->compiler); i++) {
    const llspv_diagnostic *d = llspv_diagnostic_at(command->compiler, i);
    if (!d->file[0] && d->severity != LLSPV_SEVERITY_NOTE) fprintf(stderr, "%s: ", command->name);
    fputs(d->text, stderr);
  }
  return status == LLSPV_OK;
}

bool set_option(const Command *command, llspv_option option, const char *value) {
  return report_status(command, llspv_set(command->compiler, option, value));
}
