// Calls what compilers call on their own. Each work-item tries one family.
typedef __SIZE_TYPE__ size_t;
int memcmp(const void *, const void *, size_t);
int bcmp(const void *, const void *, size_t);
void *memchr(const void *, int, size_t);
size_t strlen(const char *);
void *memcpy(void *, const void *, size_t);
void *memmove(void *, const void *, size_t);
void *memset(void *, int, size_t);
float cbrtf(float), hypotf(float, float), tgammaf(float), fmaf(float, float, float);
double expm1(double), remainder(double, double);

static int sign(int x) { return (x > 0) - (x < 0); }

static unsigned bytes(int nine) {
  char text[16], other[16];
  memset(text, 'a', 16);
  for (int i = 0; i < nine; i++) text[i] = (char)(text[i] + i);
  text[nine] = 0;
  memcpy(other, text, 16);
  other[5] = (char)0xF0; // greater, as bytes have no sign
  unsigned digits = (unsigned)strlen(text);
  digits = digits * 10 + 1 + sign(memcmp(text, other, nine));
  digits = digits * 10 + 1 + sign(memcmp(other, text, nine));
  digits = digits * 10 + 1 + sign(memcmp(text, other, nine - 4));
  digits = digits * 10 + (bcmp(text, other, nine - 9) != 0) + 2 * (bcmp(text, other, nine - 3) != 0);
  digits = digits * 10 + (unsigned)((char *)memchr(text, 256 + 'h', nine) - text);
  digits = digits * 10 + !memchr(text, 'h', nine - 2) + 2 * !memchr(text, 'a', nine - 9);
  return digits * 10 + (((char *)memmove(text + 1, text, nine))[3] - 'a');
}

// What C says of a complex result: it is infinite, or else a NaN, zero or finite.
#define KIND(z)                                                        \
  (__builtin_isinf(__real__(z)) || __builtin_isinf(__imag__(z))   ? 0U \
   : __builtin_isnan(__real__(z)) || __builtin_isnan(__imag__(z)) ? 1U \
                                                                  : 2U + ((z) == 0))

// Every product and quotient of numbers whose parts are special, and two quotients whose squares are out of range.
#define COMPLEX(name, Real, huge)                                                                            \
  static unsigned name(int nine) {                                                                           \
    const Real parts[5] = {0, -3, 2, (Real)__builtin_inf(), (Real)__builtin_nan("")};                        \
    unsigned hash = 0;                                                                                       \
    for (int i = 0; i < 616 + nine; i++) {                                                                   \
      Real _Complex x = __builtin_complex(parts[i % 5], parts[i / 5 % 5]);                                   \
      Real _Complex y = __builtin_complex(parts[i / 25 % 5], parts[i / 125]);                                \
      Real _Complex product = x * y, quotient = x / y;                                                       \
      hash = (hash * 31 + KIND(product) * 4 + KIND(quotient)) % 9973;                                        \
    }                                                                                                        \
    for (int i = 0; i < 2; i++) {                                                                            \
      Real scale = i ? (huge) / (Real)nine : (Real)nine / (huge);                                            \
      Real _Complex z = __builtin_complex(-2 * scale, 11 * scale) / __builtin_complex(2 * scale, scale * 4); \
      hash = hash * 100 + (unsigned)(__real__ z + (Real)0.5) * 10 + (unsigned)(__imag__ z * 2 + (Real)0.5);  \
    }                                                                                                        \
    return hash;                                                                                             \
  }

COMPLEX(complex_floats, float, 1e37F)
COMPLEX(complex_doubles, double, 1e300)

static unsigned maths(int nine) {
  float x = (float)nine;
  double sum = cbrtf(x * 3) + hypotf(x, 12) + tgammaf(x - 4) + fmaf(x, x, 1) + expm1(nine) + remainder(nine, 5);
  return (unsigned)(sum * 100);
}

unsigned program(int id, int nine) {
  return id == 0 ? bytes(nine) : id == 1 ? complex_floats(nine) : id == 2 ? complex_doubles(nine) : maths(nine);
}
