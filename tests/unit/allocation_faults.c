// Fails each allocation of each job in turn. The API must report it, leak nothing, and work again afterwards.
// Under AddressSanitizer every arena allocation reaches the allocator, so all of them are tried.
#include "job.h"

typedef struct Heap {
  long until_failure; // 0 for never
  long live_blocks;
  bool has_failed;
} Heap;

static void *reallocate(void *user_data, void *memory, size_t size) {
  Heap *heap = user_data;
  if (size == 0) {
    heap->live_blocks--;
    free(memory);
    return NULL;
  }
  if (heap->until_failure && --heap->until_failure == 0) {
    heap->has_failed = true;
    return NULL;
  }
  heap->live_blocks += memory == NULL;
  return realloc(memory, size);
}

// Whether the job made that many allocations.
static bool fail_allocation(const Job *job, long number) {
  enum { RETRY_EVERY = 64 };
  Heap heap = {.until_failure = number};
  llspv_compiler *c = llspv_create_with_allocator(reallocate, &heap);
  llspv_status status = c ? run_job(c, job) : LLSPV_ERROR_MEMORY;
  CHECK(status == LLSPV_ERROR_MEMORY ? heap.has_failed : is_as_expected(c, job, status));
  if (c && status == LLSPV_ERROR_MEMORY) {
    CHECK(!llspv_output(c) && strcmp(llspv_diagnostic_at(c, 0)->message, "out of memory") == 0);
    if (number < RETRY_EVERY || number % RETRY_EVERY == 0) CHECK(is_as_expected(c, job, run_job(c, job)));
  }
  llspv_destroy(c);
  CHECK(heap.live_blocks == 0);
  return heap.has_failed;
}

int main(int argc, char **argv) {
  for (int i = 1; i + JOB_ARGUMENTS <= argc; i += JOB_ARGUMENTS) {
    Job job = start_job(argv + i);
    long number = 1;
    while (fail_allocation(&job, number)) number++;
    CHECK(number > 4);
    finish_job(&job);
  }
  return 0;
}
