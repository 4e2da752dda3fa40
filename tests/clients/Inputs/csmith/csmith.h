// Stands in for Csmith's header, which needs a C library. The program's main leaves its checksum for `program` to
// return.
#include <float.h>
#include <limits.h>
#include <stdint.h>

#define STATIC static
#define FUNC_NAME(name) (safe_##name)
#define UNDEFINED(value) (value)
#define LOG_INDEX
#define LOG_EXEC
float fabsf(float), ldexpf(float, int);
double fabs(double), ldexp(double, int);
#include <safe_math.h>

static uint32_t checksum;

static void add_to_checksum(uint64_t value) {
  checksum = (checksum ^ (uint32_t)value) * 16777619;
  checksum = ((checksum << 13 | checksum >> 19) ^ (uint32_t)(value >> 32)) * 16777619;
}

#define transparent_crc(value, name, is_printed) add_to_checksum(value)
#define printf(...) (void)0
#define platform_main_begin()
#define platform_main_end(crc, is_printed)
#define crc32_gentab()
#define main csmith_main

static int main(void);

uint32_t program(void) {
  main();
  return checksum;
}
