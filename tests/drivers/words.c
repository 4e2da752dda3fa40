#include "words.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { UNWRITTEN_BYTE = 0xcd };

_Noreturn void stop(int code, const char *message, const char *subject) {
  fprintf(stderr, "error: %s: %s\n", message, subject);
  exit(code);
}

void *resize(void *memory, size_t size) {
  void *resized = realloc(memory, size ? size : 1);
  if (!resized) stop(EXIT_USAGE, "out of memory", "an argument is too large");
  return resized;
}

bool eat(const char **text, const char *prefix) {
  if (strncmp(*text, prefix, strlen(prefix)) != 0) return false;
  *text += strlen(prefix);
  return true;
}

bool ends_with(const char *text, const char *suffix) {
  return strlen(text) >= strlen(suffix) && strcmp(text + strlen(text) - strlen(suffix), suffix) == 0;
}

char *read_file(const char *path, size_t *size) {
  FILE *file = fopen(path, "rb");
  if (!file || fseek(file, 0, SEEK_END) != 0) stop(EXIT_USAGE, "cannot read", path);
  *size = (size_t)ftell(file);
  char *contents = resize(NULL, *size + 1);
  if (fseek(file, 0, SEEK_SET) != 0 || fread(contents, 1, *size, file) != *size) stop(EXIT_USAGE, "cannot read", path);
  contents[*size] = 0;
  fclose(file);
  return contents;
}

uint64_t eat_integer(const char **text, int base) {
  char *end = NULL;
  uint64_t value = strtoull(*text, &end, strncmp(*text, "0x", 2) == 0 ? 16 : base);
  if (end == *text) stop(EXIT_USAGE, "expected a number", *text);
  *text = end;
  return value;
}

uint32_t eat_sizes(const char **text, size_t sizes[3]) {
  uint32_t count = 0;
  do sizes[count++] = (size_t)eat_integer(text, 10);
  while (count < 3 && eat(text, ","));
  return count;
}

Data eat_type(const char **text) {
  Data data = {.kind = **text};
  if (!data.kind || !strchr("iuxf", data.kind)) stop(EXIT_USAGE, "expected a type", *text);
  ++*text;
  uint64_t bits = eat_integer(text, 10);
  if (bits != 32 && bits != 64 && (data.kind == 'f' || (bits != 8 && bits != 16)))
    stop(EXIT_USAGE, "no type has this width", *text);
  data.item_size = (size_t)bits / 8;
  eat(text, ":");
  return data;
}

static uint64_t float_bits(const Data *data, double value) {
  uint64_t bits = 0;
  float single = (float)value;
  memcpy(&bits, data->item_size == sizeof single ? (void *)&single : (void *)&value, data->item_size);
  return bits;
}

// Items are stored least significant byte first, as on every device that this runs on.
static void append(Data *data, uint64_t bits) {
  if ((data->count & (data->count - 1)) == 0)
    data->bytes = resize(data->bytes, (data->count ? 2 * data->count : 1) * data->item_size);
  memcpy(data->bytes + data->count++ * data->item_size, &bits, data->item_size);
}

static void eat_values(const char **text, Data *data) {
  int base = data->kind == 'x' ? 16 : 10;
  const char *after_integer = *text + strspn(*text, "-0123456789");
  if (strncmp(after_integer, "..", 2) == 0) {
    int64_t first = (int64_t)eat_integer(text, base);
    eat(text, "..");
    for (int64_t value = first, last = (int64_t)eat_integer(text, base); value <= last; value++)
      append(data, data->kind == 'f' ? float_bits(data, (double)value) : (uint64_t)value);
    return;
  }
  uint64_t bits = 0;
  if (data->kind == 'f') {
    char *end = NULL;
    bits = float_bits(data, strtod(*text, &end));
    if (end == *text) stop(EXIT_USAGE, "expected a number", *text);
    *text = end;
  } else {
    bits = eat_integer(text, base);
  }
  for (uint64_t repeats = eat(text, "*") ? eat_integer(text, 10) : 1; repeats; repeats--) append(data, bits);
}

Data parse_data(const char *text) {
  Data data = eat_type(&text);
  do eat_values(&text, &data);
  while (eat(&text, ","));
  if (*text) stop(EXIT_USAGE, "expected a comma", text);
  return data;
}

void fill_unwritten(Data *data, size_t count) {
  data->count = count;
  data->bytes = memset(resize(NULL, count * data->item_size), UNWRITTEN_BYTE, count * data->item_size);
}

static void print_item(const Data *data, size_t index) {
  uint64_t bits = 0, sign = (uint64_t)1 << (8 * data->item_size - 1);
  float single = 0;
  double value = 0;
  memcpy(&bits, data->bytes + index * data->item_size, data->item_size);
  memcpy(&single, &bits, sizeof single);
  memcpy(&value, &bits, sizeof value);
  if (data->item_size == sizeof single) value = single;
  switch (data->kind) {
  case 'i': printf(" %" PRId64, (int64_t)((bits ^ sign) - sign)); break;
  case 'u': printf(" %" PRIu64, bits); break;
  case 'x': printf(" %0*" PRIx64, (int)(2 * data->item_size), bits); break;
  default: printf(value != value ? " nan" : " %.*g", data->item_size == sizeof single ? 6 : 15, value); break;
  }
}

void print_data(const Data *data) {
  for (size_t i = 0; i < data->count; i++) print_item(data, i);
  printf("\n");
}

void run_script(const char *path, void (*run_word)(void *runner, const char *word), void *runner) {
  size_t size = 0;
  char *script = read_file(path, &size);
  for (char *at = strstr(script, "LAUNCH:"); at; at = strstr(at, "LAUNCH:")) {
    at += strlen("LAUNCH:");
    for (at += strspn(at, " \t\r"); *at && *at != '\n'; at += strspn(at, " \t\r")) {
      char *word = at;
      at += strcspn(at, " \t\r\n");
      char separator = *at;
      *at = 0;
      run_word(runner, word);
      *at = separator;
    }
  }
  free(script);
}

void print_clock(void) {
  static clock_t last;
  clock_t now = clock();
  printf("clock: %.3f\n", 1000.0 * (double)(now - last) / CLOCKS_PER_SEC);
  last = now;
}
