#include "base/buffer.h"

#include "base/bits.h"
#include "base/context.h"

#include <stdio.h>

void buffer_grow(Buffer *buffer, size_t more) {
  if (more > SIZE_MAX / 2 - buffer->size) fail_memory(buffer->arena->ctx);
  size_t capacity = (size_t)max_u64(max_u64(buffer->size + more + 1, 64), 2 * buffer->capacity);
  buffer->data = arena_grow(buffer->arena, buffer->data, buffer->capacity, capacity);
  buffer->capacity = capacity;
}

void buffer_unsigned(Buffer *buffer, uint64_t number) {
  char digits[20];
  size_t start = sizeof digits;
  do {
    digits[--start] = (char)('0' + number % 10);
    number /= 10;
  } while (number);
  buffer_str(buffer, (Str){digits + start, sizeof digits - start});
}

void buffer_signed(Buffer *buffer, int64_t number) {
  if (number < 0) buffer_char(buffer, '-');
  buffer_unsigned(buffer, number < 0 ? 0 - (uint64_t)number : (uint64_t)number);
}

void buffer_format_list(Buffer *buffer, const char *format, va_list arguments) {
  va_list measured;
  va_copy(measured, arguments);
  int size = vsnprintf(NULL, 0, format, measured);
  va_end(measured);
  if (size < 0) fail_memory(buffer->arena->ctx);
  // A buffer always has room for a NUL past its end.
  vsnprintf(buffer_extend(buffer, (size_t)size), (size_t)size + 1, format, arguments);
}

void buffer_format(Buffer *buffer, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  buffer_format_list(buffer, format, arguments);
  va_end(arguments);
}

Str buffer_finish(Buffer *buffer) {
  *buffer_extend(buffer, 0) = '\0';
  return (Str){buffer->data, buffer->size};
}

Str str_format(Arena *arena, const char *format, ...) {
  Str text;
  FORMAT_ARGUMENTS(text, arena, format);
  return text;
}
