#include "cli/command.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

// The memory that compiling usually takes, as a multiple of the input's size.
static size_t memory_factor(int file) {
  enum { FOR_BITCODE = 20, FOR_SPIRV = 6, FOR_TEXT = 3 };
  char start[2] = {0};
  if (pread(file, start, sizeof start, 0) < 0) return FOR_TEXT;
  return memcmp(start, "BC", 2) == 0 ? FOR_BITCODE : memcmp(start, "\3\2", 2) == 0 ? FOR_SPIRV : FOR_TEXT;
}

bool read_stream(Command *command, int file, Bytes *bytes) {
  enum { FIRST_CAPACITY = 32 * 1024 };
  Pool *pool = &command->pool;
  struct stat status;
  size_t capacity = fstat(file, &status) == 0 && status.st_size > 0 ? (size_t)status.st_size + 1 : FIRST_CAPACITY;
  if (capacity > FIRST_CAPACITY) pool_reserve(pool, capacity * memory_factor(file));
  for (;; capacity *= 2) {
    char *grown = pool_reallocate(pool, bytes->data, capacity);
    if (!grown) return false;
    bytes->data = grown;
    while (bytes->size < capacity) {
      ssize_t count = read(file, bytes->data + bytes->size, capacity - bytes->size);
      if (count <= 0) return count == 0;
      bytes->size += (size_t)count;
    }
  }
}

bool read_file(Command *command, const char *path, Bytes *bytes) {
  int file = strcmp(path, "-") == 0 ? STDIN_FILENO : open(path, O_RDONLY);
  bool is_read = file >= 0 && read_stream(command, file, bytes);
  if (!is_read) complain(command, "cannot read '%s': %s", path, strerror(errno));
  if (file > STDIN_FILENO) close(file);
  return is_read;
}

bool map_file(Command *command, const char *path, Bytes *bytes) {
  struct stat status;
  bool is_regular = strcmp(path, "-") != 0 && stat(path, &status) == 0 && S_ISREG(status.st_mode);
  int file = is_regular ? open(path, O_RDONLY) : -1;
  void *start = file >= 0 ? mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, file, 0) : MAP_FAILED;
  if (file >= 0) close(file);
  if (start == MAP_FAILED) return read_file(command, path, bytes);
  // An index and the bodies that are read take about this much, whatever the size of a large library.
  enum { LARGE_LIBRARY = 256 * 1024, LIBRARY_MEMORY = 4 * 1024 * 1024 };
  if (status.st_size > LARGE_LIBRARY) pool_reserve(&command->pool, LIBRARY_MEMORY);
  *bytes = (Bytes){start, (size_t)status.st_size, true};
  return true;
}

void release_file(Command *command, Bytes *bytes) {
  if (bytes->is_mapped)
    munmap(bytes->data, bytes->size);
  else if (bytes->data)
    pool_reallocate(&command->pool, bytes->data, 0);
  *bytes = (Bytes){0};
}

// Closes the file too, since that is where some file systems report a full disk.
static bool write_all(int file, const char *data, size_t size) {
  if (file < 0) return false;
  while (size) {
    ssize_t count = write(file, data, size);
    if (count < 0) break;
    data += count;
    size -= (size_t)count;
  }
  int error = errno;
  if (close(file) != 0) return false;
  errno = error;
  return size == 0;
}

// Writes a temporary file and renames it. Signals are blocked meanwhile, so that none leaves that file behind.
static bool replace_file(const char *path, mode_t mode, const void *data, size_t size) {
  const char *slash = strrchr(path, '/');
  int folder_length = slash ? (int)(slash + 1 - path) : 0;
  size_t capacity = (size_t)folder_length + sizeof ".llspv-XXXXXX";
  char *temporary = malloc(capacity);
  if (!temporary) return false;
  snprintf(temporary, capacity, "%.*s.llspv-XXXXXX", folder_length, path);
  sigset_t all, before;
  sigfillset(&all);
  sigprocmask(SIG_BLOCK, &all, &before);
  int file = mkstemp(temporary);
  if (file >= 0) fchmod(file, mode);
  bool is_written = write_all(file, data, size) && rename(temporary, path) == 0;
  int error = errno;
  if (!is_written && file >= 0) unlink(temporary);
  sigprocmask(SIG_SETMASK, &before, NULL);
  free(temporary);
  errno = error;
  return is_written;
}

static bool write_to_path(const char *path, const void *data, size_t size) {
  enum { READ_WRITE = 0666, PERMISSIONS = 0777 };
  struct stat status;
  if (lstat(path, &status) != 0) {
    mode_t mask = umask(0);
    umask(mask);
    return replace_file(path, READ_WRITE & ~mask, data, size);
  }
  if (S_ISREG(status.st_mode)) return replace_file(path, status.st_mode & PERMISSIONS, data, size);
  // A link is kept, and what it names is replaced. Devices and pipes are written as they are.
  char *named = S_ISLNK(status.st_mode) && strncmp(path, "/dev/", strlen("/dev/")) != 0 ? realpath(path, NULL) : NULL;
  bool is_written = named ? write_to_path(named, data, size)
                          : write_all(open(path, O_WRONLY | O_CREAT | O_TRUNC, READ_WRITE), data, size);
  free(named);
  return is_written;
}

bool write_file(const Command *command, const char *path, const void *data, size_t size) {
  signal(SIGPIPE, SIG_IGN);
  signal(SIGXFSZ, SIG_IGN);
  bool is_written = strcmp(path, "-") == 0 ? write_all(STDOUT_FILENO, data, size) : write_to_path(path, data, size);
  return is_written || complain(command, "cannot write '%s': %s", path, strerror(errno));
}
