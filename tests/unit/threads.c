// Runs the jobs on many threads at once, each with a compiler of its own and the stack that llspv.h promises is enough.
#include "job.h"

#include <pthread.h>

enum { THREADS = 8, ROUNDS = 3, MAX_JOBS = 32, STACK_BYTES = 512 * 1024 };

typedef struct Jobs {
  Job items[MAX_JOBS];
  int count;
} Jobs;

static void *work(void *argument) {
  const Jobs *jobs = argument;
  llspv_compiler *c = llspv_create();
  for (int i = 0; i < ROUNDS * jobs->count; i++) {
    const Job *job = &jobs->items[i % jobs->count];
    CHECK(is_as_expected(c, job, run_job(c, job)));
  }
  llspv_destroy(c);
  return NULL;
}

int main(int argc, char **argv) {
  Jobs jobs = {.count = 0};
  for (int i = 1; i + JOB_ARGUMENTS <= argc && jobs.count < MAX_JOBS; i += JOB_ARGUMENTS)
    jobs.items[jobs.count++] = start_job(argv + i);
  pthread_attr_t attributes;
  CHECK(pthread_attr_init(&attributes) == 0 && pthread_attr_setstacksize(&attributes, STACK_BYTES) == 0);
  pthread_t threads[THREADS];
  for (int i = 0; i < THREADS; i++) CHECK(pthread_create(&threads[i], &attributes, work, &jobs) == 0);
  for (int i = 0; i < THREADS; i++) CHECK(pthread_join(threads[i], NULL) == 0);
  pthread_attr_destroy(&attributes);
  for (int i = 0; i < jobs.count; i++) finish_job(&jobs.items[i]);
  return 0;
}
