// A compilation named by three arguments: a file, a target or "", and an output form. With "FILE,LIBRARY"
// for the first, it links.
#include "../../examples/read_file.h"
#include "check.h"

#include <llspv.h>
#include <stdbool.h>
#include <string.h>

typedef struct Job {
  const char *path, *target, *form;
  void *input;
  size_t size;
  llspv_input library;
  llspv_compiler *reference; // holds the expected result
  llspv_status status;
} Job;

enum { JOB_ARGUMENTS = 3 };

static llspv_status run_job(llspv_compiler *c, const Job *job) {
  llspv_status status = llspv_set(c, LLSPV_OPTION_TARGET, job->target);
  if (status == LLSPV_OK) status = llspv_set(c, LLSPV_OPTION_OUTPUT, job->form);
  if (status == LLSPV_OK) status = llspv_set(c, LLSPV_OPTION_DEBUG_INFO, "auto");
  if (status == LLSPV_OK) status = llspv_set_libraries(c, &job->library, job->library.name != NULL);
  return status == LLSPV_OK ? llspv_compile(c, job->path, job->input, job->size) : status;
}

static Job start_job(char **arguments) {
  Job job = {arguments[0], arguments[1], arguments[2], .reference = llspv_create()};
  char *comma = strchr(arguments[0], ',');
  if (comma) {
    *comma = '\0';
    job.library.name = comma + 1;
    job.library.data = read_file(comma + 1, &job.library.size);
  }
  job.input = read_file(job.path, &job.size);
  job.status = run_job(job.reference, &job);
  return job;
}

static bool is_as_expected(const llspv_compiler *c, const Job *job, llspv_status status) {
  if (status != job->status) return false;
  if (status != LLSPV_OK)
    return strcmp(llspv_diagnostic_at(c, 0)->text, llspv_diagnostic_at(job->reference, 0)->text) == 0;
  size_t size = llspv_output_size(c);
  return size == llspv_output_size(job->reference) && memcmp(llspv_output(c), llspv_output(job->reference), size) == 0;
}

static void finish_job(Job *job) {
  printf("%s: %s\n", job->form, job->status == LLSPV_OK ? "compiled" : "refused");
  llspv_destroy(job->reference);
  free(job->input);
  free((void *)job->library.data);
}
