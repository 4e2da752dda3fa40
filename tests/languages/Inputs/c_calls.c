// C's own ways to call and to jump: variable arguments, a table of labels, and a function called as another type.
#include <stdarg.h>

struct Pair {
  char tag;
  int value;
};

static int sum_list(const char *format, va_list list) {
  int total = 0;
  for (; *format; format++) {
    if (*format == 'i') total += va_arg(list, int);
    if (*format == 'l') total += (int)(va_arg(list, long) >> 32);
    if (*format == 'p') total += *va_arg(list, int *);
    if (*format == 's') total += va_arg(list, struct Pair).value;
  }
  return total;
}

__attribute__((noinline)) static int sum_twice(const char *format, ...) {
  va_list list, again;
  va_start(list, format);
  va_copy(again, list);
  int total = sum_list(format, list) + sum_list(format, again);
  va_end(again);
  va_end(list);
  return total;
}

__attribute__((noinline)) static int first(int x, ...) { return x; }

static int interpret(unsigned code) {
  static const void *const steps[] = {&&done, &&add, &&triple, &&add};
  int value = 1;
  goto *steps[code & 3];
add:
  value += 5;
  goto *steps[(code >>= 2) & 3];
triple:
  value *= 3;
  goto *steps[(code >>= 2) & 3];
done:
  return value;
}

__attribute__((noinline)) static int plus_one(int x) { return x + 1; }

int program(int which, int x) {
  struct Pair pair = {'p', 1000};
  switch (which) {
  case 0: return sum_twice("ilisp", x, 20L << 32, 300, pair, &which) + sum_twice("");
  case 1: return first(x, 1.5, pair);
  case 2: return interpret(x + 0x20);
  default: return ((int (*)(int, int))plus_one)(x, 0);
  }
}
