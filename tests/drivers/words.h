// What the driver runners share: the words of their command lines, and the data that those describe.
//
// A TYPE is i, u or x (hexadecimal) with 8, 16, 32 or 64, or f32 or f64. VALUES are separated by commas; V*N repeats
// a value, and A..B counts up.
#ifndef LLSPV_TESTS_DRIVERS_WORDS_H
#define LLSPV_TESTS_DRIVERS_WORDS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { EXIT_DRIVER = 1, EXIT_USAGE = 2, EXIT_NO_DEVICE = 3 };

typedef struct Data {
  char kind; // 'i', 'u', 'x' or 'f'
  size_t item_size, count;
  unsigned char *bytes;
} Data;

_Noreturn void stop(int code, const char *message, const char *subject);
void *resize(void *memory, size_t size);
// The contents end in a NUL, which `size` does not count.
char *read_file(const char *path, size_t *size);
// Runs the words after each "LAUNCH:" in a file, to the end of its line.
void run_script(const char *path, void (*run_word)(void *runner, const char *word), void *runner);

bool ends_with(const char *text, const char *suffix);
// These move past what they read.
bool eat(const char **text, const char *prefix);
uint64_t eat_integer(const char **text, int base);
uint32_t eat_sizes(const char **text, size_t sizes[3]);
Data eat_type(const char **text);

Data parse_data(const char *text); // TYPE:VALUES
void fill_unwritten(Data *data, size_t count);
void print_data(const Data *data); // and a newline
void print_clock(void);

#endif
