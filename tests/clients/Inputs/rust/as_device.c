// Runs a kernel that has come back to IR, with the few builtins of OpenCL C that these programs need.
#define BUILTIN __attribute__((overloadable))
#define FOR_UNSIGNED(T)                                                           \
  BUILTIN T min(T x, T y) { return __builtin_elementwise_min(x, y); }             \
  BUILTIN T max(T x, T y) { return __builtin_elementwise_max(x, y); }             \
  BUILTIN T mul_hi(T x, T y) { return (unsigned __int128)x * y >> 8 * sizeof x; } \
  BUILTIN T add_sat(T x, T y) { return (T)(x + y) < x ? (T)-1 : x + y; }          \
  BUILTIN T sub_sat(T x, T y) { return x > y ? x - y : 0; }
#define FOR_SIGNED(T)                                                       \
  BUILTIN T abs(T x) { return __builtin_elementwise_abs(x); }               \
  BUILTIN T popcount(T x) { return (T)__builtin_popcountl((unsigned T)x); } \
  BUILTIN T clz(T x) { return (T)(8 * sizeof x - (x ? 64 - __builtin_clzl((unsigned T)x) : 0)); }

FOR_UNSIGNED(unsigned char)
FOR_UNSIGNED(unsigned short)
FOR_UNSIGNED(unsigned)
FOR_UNSIGNED(unsigned long)
FOR_SIGNED(short)
FOR_SIGNED(int)
FOR_SIGNED(long)

static unsigned long work_item;
BUILTIN unsigned long get_global_id(unsigned dimension) { return dimension ? 0 : work_item; }

void kernel(unsigned *out);

unsigned program(unsigned id, unsigned n) {
  (void)n; // the kernel passes the same
  unsigned out[16];
  work_item = id;
  kernel(out);
  return out[id];
}
