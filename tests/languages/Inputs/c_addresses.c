// Addresses of functions, labels and missing symbols, as data.
extern int hook(int) __attribute__((weak));
extern int setting __attribute__((weak));

static int next(int x) { return x + 1; }
static int twice(int x) { return x * 2; }
typedef int Step(int);

// The address goes through an integer, through single bytes, and through assembly that hides it.
static int call_in_disguise(Step *step, int x) {
  volatile unsigned long number = (unsigned long)step;
  union {
    Step *step;
    volatile char bytes[sizeof(Step *)];
  } from = {(Step *)number}, to; // NOLINT(performance-no-int-to-ptr)
  for (unsigned i = 0; i < sizeof from; i++) to.bytes[i] = from.bytes[i];
  step = to.step;
  __asm__ volatile(" /* %0 */\n" : "+r"(step));
  return step(x);
}

static int jump_by_distance(int which, int x) {
  static const int distances[] = {&&add - &&add, &&triple - &&add, &&done - &&add};
  goto *(&&add + distances[which % 3]);
add:
  x += 1;
triple:
  x *= 3;
done:
  return x;
}

int program(int which, int x) {
  static Step *const optional[] = {hook, next};
  int missing = (optional[which & 1] ? optional[which & 1](1) : 5) + (&setting ? setting : 1);
  return call_in_disguise(which & 2 ? next : twice, x) * 1000 + jump_by_distance(which, x) * 10 + missing;
}
