#include <stdio.h>
#include <stdlib.h>

// The whole file, to be freed. It exits on failure.
static void *read_file(const char *path, size_t *size) {
  FILE *file = fopen(path, "rb");
  long length = file && fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
  void *bytes = length >= 0 && fseek(file, 0, SEEK_SET) == 0 ? malloc((size_t)length + 1) : NULL;
  if (!bytes) {
    perror(path);
    exit(1);
  }
  *size = fread(bytes, 1, (size_t)length, file);
  fclose(file);
  return bytes;
}
