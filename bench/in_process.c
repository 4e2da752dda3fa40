// Usage: in-process FILE
// Compiles one module again and again through the API, on one thread and then on two, with a compiler each.
// Prints the microseconds that one takes, and how many times as many a second two threads compile.
#define _POSIX_C_SOURCE 200809L // NOLINT: the name is the standard's
#include "../examples/read_file.h"

#include <llspv.h>
#include <pthread.h>
#include <time.h>

enum { COMPILATIONS = 50000, MAX_THREADS = 2 };

typedef struct Input {
  void *bytes;
  size_t size;
} Input;

static void *compile_repeatedly(void *argument) {
  const Input *input = argument;
  llspv_compiler *compiler = llspv_create();
  for (int i = 0; i < COMPILATIONS; i++)
    if (!compiler || llspv_compile(compiler, NULL, input->bytes, input->size) != LLSPV_OK) abort();
  llspv_destroy(compiler);
  return NULL;
}

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static double modules_a_second(Input *input, int thread_count) {
  pthread_t threads[MAX_THREADS];
  double start = now();
  for (int i = 0; i < thread_count; i++)
    if (pthread_create(&threads[i], NULL, compile_repeatedly, input) != 0) abort();
  for (int i = 0; i < thread_count; i++) pthread_join(threads[i], NULL);
  return thread_count * COMPILATIONS / (now() - start);
}

int main(int argc, char **argv) {
  if (argc != 2) return 2;
  Input input;
  input.bytes = read_file(argv[1], &input.size);
  double one = modules_a_second(&input, 1), two = modules_a_second(&input, MAX_THREADS);
  printf("%.1f %.2f\n", 1e6 / one, two / one);
  free(input.bytes);
  return 0;
}
