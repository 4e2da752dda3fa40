// Text or bytes being built in an arena: `Buffer out = {.arena = arena};`.
#ifndef LLSPV_BASE_BUFFER_H
#define LLSPV_BASE_BUFFER_H

#include "base/arena.h"

#include <stdarg.h>

typedef struct Buffer {
  Arena *arena;
  char *data;
  size_t size, capacity;
} Buffer;

void buffer_grow(Buffer *buffer, size_t more);

// Adds `size` uninitialised bytes, and returns them.
static inline char *buffer_extend(Buffer *buffer, size_t size) {
  if (size >= buffer->capacity - buffer->size) buffer_grow(buffer, size);
  buffer->size += size;
  return buffer->data + buffer->size - size;
}

static inline void buffer_char(Buffer *buffer, char c) { *buffer_extend(buffer, 1) = c; }

static inline void buffer_str(Buffer *buffer, Str s) {
  if (s.size) memcpy(buffer_extend(buffer, s.size), s.data, s.size);
}

static inline void buffer_text(Buffer *buffer, const char *text) { buffer_str(buffer, str_of(text)); }
void buffer_unsigned(Buffer *buffer, uint64_t number);
void buffer_signed(Buffer *buffer, int64_t number);
// Never for floats, whose conversions depend on the locale.
void buffer_format(Buffer *buffer, const char *format, ...) PRINTF_LIKE(2, 3);
void buffer_format_list(Buffer *buffer, const char *format, va_list arguments) PRINTF_LIKE(2, 0);
// The contents, followed by a NUL.
Str buffer_finish(Buffer *buffer);

Str str_format(Arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);

// In a function whose last named parameter is `format`: sets the Str `result` to the formatted arguments.
#define FORMAT_ARGUMENTS(result, in_arena, format)  \
  do {                                              \
    Buffer text_ = {.arena = (in_arena)};           \
    va_list arguments_;                             \
    va_start(arguments_, format);                   \
    buffer_format_list(&text_, format, arguments_); \
    va_end(arguments_);                             \
    (result) = buffer_finish(&text_);               \
  } while (0)

#endif
