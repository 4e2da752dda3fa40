// Conversions between float formats and text, in integer arithmetic alone.
#include "base/floats.h"

#include "base/bits.h"
#include "base/str.h"

// Parsing keeps only the first MAX_DIGITS digits, and notes whether any later one is not zero. That rounds correctly,
// because a number halfway between two doubles has at most 767 significant digits.
enum { MAX_DIGITS = 800, MAX_DECIMAL_MAGNITUDE = 330, BIG_WORDS = 128 };

typedef struct FloatLayout {
  uint32_t exponent_bits, fraction_bits;
} FloatLayout;

static const FloatLayout double_format = {11, 52};

// significand * 2^exponent, and a little more if `inexact`.
typedef struct Unrounded {
  uint64_t significand;
  int64_t exponent;
  bool inexact;
} Unrounded;

static int64_t format_bias(FloatLayout f) { return ((int64_t)1 << (f.exponent_bits - 1)) - 1; }
static uint64_t format_infinity(FloatLayout f) { return low_bits_mask(f.exponent_bits) << f.fraction_bits; }
static uint64_t format_quiet_bit(FloatLayout f) { return (uint64_t)1 << (f.fraction_bits - 1); }
static uint64_t format_sign(FloatLayout f) { return (uint64_t)1 << (f.exponent_bits + f.fraction_bits); }

static uint64_t round_to_format(Unrounded x, FloatLayout f) {
  if (x.significand == 0) return 0;
  for (uint32_t step = 32; step; step /= 2) {
    if (x.significand >> (64 - step)) continue;
    x.significand <<= step;
    x.exponent -= step;
  }
  int64_t biased = x.exponent + 63 + format_bias(f);
  if (biased >= (int64_t)low_bits_mask(f.exponent_bits)) return format_infinity(f);
  int64_t dropped = 63 - (int64_t)f.fraction_bits + (biased < 1 ? 1 - biased : 0);
  if (dropped > 64) return 0;
  uint64_t kept = dropped == 64 ? 0 : x.significand >> dropped;
  uint64_t rest = x.significand & low_bits_mask((uint32_t)dropped), half = (uint64_t)1 << (dropped - 1);
  if (rest > half || (rest == half && (x.inexact || (kept & 1)))) kept++;
  // The hidden bit adds one to the exponent field, and so does a carry out of the fraction.
  return kept + (biased < 1 ? 0 : (uint64_t)(biased - 1) << f.fraction_bits);
}

static Unrounded unpack_finite(uint64_t bits, FloatLayout f) {
  uint64_t biased = bits >> f.fraction_bits & low_bits_mask(f.exponent_bits);
  uint64_t hidden = biased ? (uint64_t)1 << f.fraction_bits : 0;
  return (Unrounded){hidden | (bits & low_bits_mask(f.fraction_bits)),
                     (int64_t)max_u64(biased, 1) - format_bias(f) - f.fraction_bits, false};
}

static uint64_t convert(uint64_t bits, FloatLayout from, FloatLayout to) {
  uint64_t sign = bits & format_sign(from) ? format_sign(to) : 0;
  if ((bits & format_infinity(from)) != format_infinity(from))
    return sign | round_to_format(unpack_finite(bits, from), to);
  uint64_t payload = bits & low_bits_mask(from.fraction_bits);
  uint64_t moved = payload << (64 - from.fraction_bits) >> (64 - to.fraction_bits);
  return sign | format_infinity(to) | (payload && !moved ? format_quiet_bit(to) : moved);
}

static uint64_t bits_of_double(double value) {
  uint64_t bits;
  memcpy(&bits, &value, sizeof bits);
  return bits;
}

uint64_t float_bits_from_double_bits(uint64_t bits, uint32_t exponent_bits, uint32_t fraction_bits) {
  return convert(bits, double_format, (FloatLayout){exponent_bits, fraction_bits});
}

uint64_t float_bits_to_double_bits(uint64_t bits, uint32_t exponent_bits, uint32_t fraction_bits) {
  return convert(bits, (FloatLayout){exponent_bits, fraction_bits}, double_format);
}

uint64_t float_bits_from_double(double value, uint32_t exponent_bits, uint32_t fraction_bits) {
  return float_bits_from_double_bits(bits_of_double(value), exponent_bits, fraction_bits);
}

double float_bits_to_double(uint64_t bits, uint32_t exponent_bits, uint32_t fraction_bits) {
  uint64_t wide = float_bits_to_double_bits(bits, exponent_bits, fraction_bits);
  double value;
  memcpy(&value, &wide, sizeof value);
  return value;
}

// An unsigned integer with no leading zero words. The limits above keep every one under 2,800 bits.
typedef struct Big {
  uint32_t count;
  uint32_t words[BIG_WORDS];
} Big;

static void big_set(Big *n, uint64_t value) {
  for (n->count = 0; value; value >>= 32) n->words[n->count++] = (uint32_t)value;
}

static void big_multiply_add(Big *n, uint32_t factor, uint32_t addend) {
  uint64_t carry = addend;
  for (uint32_t i = 0; i < n->count; i++) {
    carry += (uint64_t)n->words[i] * factor;
    n->words[i] = (uint32_t)carry;
    carry >>= 32;
  }
  if (carry) n->words[n->count++] = (uint32_t)carry;
}

static void big_multiply_by_power(Big *n, uint32_t base, int64_t power) {
  while (power > 0) {
    uint32_t factor = 1;
    for (; power > 0 && factor <= UINT32_MAX / base; power--) factor *= base;
    big_multiply_add(n, factor, 0);
  }
}

// Returns the remainder.
static uint32_t big_divide(Big *n, uint32_t divisor) {
  uint64_t rest = 0;
  for (uint32_t i = n->count; i-- > 0;) {
    rest = rest << 32 | n->words[i];
    n->words[i] = (uint32_t)(rest / divisor);
    rest %= divisor;
  }
  while (n->count && n->words[n->count - 1] == 0) n->count--;
  return (uint32_t)rest;
}

// The number's top 64 bits, the exponent that scales them, and whether any lower bit is set.
static Unrounded big_leading_bits(const Big *n) {
  Unrounded x = {0};
  uint32_t i = n->count;
  while (i > 0 && x.significand >> 32 == 0) x.significand = x.significand << 32 | n->words[--i];
  x.exponent = (int64_t)i * 32;
  if (i == 0) return x;
  uint32_t room = 63 - log2_floor(x.significand), next = n->words[--i];
  x.significand = x.significand << room | (uint64_t)next >> (32 - room);
  x.exponent -= room;
  x.inexact = (uint32_t)(next << room) != 0;
  while (i > 0) x.inexact |= n->words[--i] != 0;
  return x;
}

// n * 10^power. Dividing by a power of five in steps gives the same quotient as dividing at once.
static Unrounded scale_by_ten(Big *n, int64_t power) {
  int64_t shift = 0;
  bool inexact = false;
  if (power < 0) {
    int64_t wanted = 66 + -power * 7 / 3, present = (int64_t)(n->count - 1) * 32;
    shift = wanted > present ? wanted - present : 0;
    big_multiply_by_power(n, 2, shift);
  }
  big_multiply_by_power(n, 5, power);
  for (int64_t left = -power; left > 0;) {
    uint32_t divisor = 1;
    for (; left > 0 && divisor <= UINT32_MAX / 5; left--) divisor *= 5;
    inexact |= big_divide(n, divisor) != 0;
  }
  Unrounded x = big_leading_bits(n);
  return (Unrounded){x.significand, x.exponent + power - shift, x.inexact || inexact};
}

// Parses what follows the digits: nothing, or `letter` and a signed exponent. A huge exponent is clamped.
static bool parse_exponent(Str text, char letter, int64_t *exponent) {
  *exponent = 0;
  if (text.size == 0) return true;
  if ((text.data[0] | 0x20) != letter) return false;
  text = str_drop(text, 1);
  bool negative = str_eat(&text, "-");
  if (!negative) str_eat(&text, "+");
  for (size_t i = 0; i < text.size; i++) {
    if (text.data[i] < '0' || text.data[i] > '9') return false;
    if (*exponent < INT64_MAX / 100) *exponent = *exponent * 10 + (text.data[i] - '0');
  }
  if (negative) *exponent = -*exponent;
  return text.size > 0;
}

static bool parse_decimal(Str text, Unrounded *x) {
  Big n;
  big_set(&n, 0);
  int64_t digits = 0, zeros = 0, power = 0, written; // trailing zeros are kept out of n
  bool after_point = false, any = false, truncated = false;
  size_t i = 0;
  for (; i < text.size; i++) {
    char c = text.data[i];
    if (c == '.' && !after_point) {
      after_point = true;
      continue;
    }
    if (c < '0' || c > '9') break;
    any = true;
    power -= after_point;
    if (c == '0' || digits + zeros >= MAX_DIGITS) {
      zeros += digits > 0;
      truncated |= c != '0';
      continue;
    }
    big_multiply_by_power(&n, 10, zeros);
    big_multiply_add(&n, 10, (uint32_t)(c - '0'));
    digits += zeros + 1;
    zeros = 0;
  }
  if (!any || !parse_exponent(str_drop(text, i), 'e', &written)) return false;
  power += zeros + written;
  if (digits == 0 || digits + power < -MAX_DECIMAL_MAGNITUDE)
    *x = (Unrounded){0};
  else if (digits + power > MAX_DECIMAL_MAGNITUDE)
    *x = (Unrounded){1, INT32_MAX, false};
  else
    *x = scale_by_ten(&n, power);
  x->inexact |= truncated;
  return true;
}

static bool parse_hexadecimal(Str text, Unrounded *x) {
  *x = (Unrounded){0};
  bool after_point = false, any = false;
  size_t i = 0;
  for (; i < text.size; i++) {
    if (text.data[i] == '.' && !after_point) {
      after_point = true;
      continue;
    }
    int digit = hex_digit_value(text.data[i]);
    if (digit < 0) break;
    any = true;
    if (x->significand >> 60) {
      x->inexact |= digit != 0;
      x->exponent += after_point ? 0 : 4;
    } else {
      x->significand = x->significand << 4 | (uint64_t)digit;
      x->exponent -= after_point ? 4 : 0;
    }
  }
  int64_t written;
  if (!any || !parse_exponent(str_drop(text, i), 'p', &written)) return false;
  x->exponent += written;
  return true;
}

bool float_parse(Str text, uint32_t exponent_bits, uint32_t fraction_bits, uint64_t *bits) {
  FloatLayout f = {exponent_bits, fraction_bits};
  uint64_t sign = str_eat(&text, "-") ? format_sign(f) : 0;
  if (!sign) str_eat(&text, "+");
  if (str_is(text, "inf") || str_is(text, "nan")) {
    *bits = sign | format_infinity(f) | (str_is(text, "nan") ? format_quiet_bit(f) : 0);
    return true;
  }
  Unrounded x;
  bool hexadecimal = str_eat(&text, "0x") || str_eat(&text, "0X");
  if (!(hexadecimal ? parse_hexadecimal(text, &x) : parse_decimal(text, &x))) return false;
  *bits = sign | round_to_format(x, f);
  return true;
}

// d.ddd * 10^exponent, with no trailing zeros. Zero has no digits.
typedef struct Decimal {
  char digits[MAX_DIGITS];
  int32_t count, exponent;
} Decimal;

static void trim_zeros(Decimal *d) {
  while (d->count > 0 && d->digits[d->count - 1] == '0') d->count--;
}

static void exact_decimal(uint64_t bits, Decimal *d) {
  Unrounded x = unpack_finite(bits, double_format);
  Big n;
  big_set(&n, x.significand);
  big_multiply_by_power(&n, 2, x.exponent);
  big_multiply_by_power(&n, 5, -x.exponent);
  int32_t first = MAX_DIGITS;
  while (n.count) {
    uint32_t group = big_divide(&n, 1000000000);
    for (int i = 0; i < 9 && (group || n.count); i++, group /= 10) d->digits[--first] = (char)('0' + group % 10);
  }
  d->count = MAX_DIGITS - first;
  d->exponent = d->count ? d->count - 1 + (int32_t)(x.exponent < 0 ? x.exponent : 0) : 0;
  memmove(d->digits, d->digits + first, (size_t)d->count);
  trim_zeros(d);
}

static void round_decimal(Decimal *d, int32_t count) {
  if (d->count <= count) return;
  char next = d->digits[count];
  bool up = next > '5' || (next == '5' && (d->count > count + 1 || (d->digits[count - 1] & 1)));
  d->count = count;
  if (up) {
    while (d->count > 0 && d->digits[d->count - 1] == '9') d->count--;
    if (d->count == 0) {
      d->digits[d->count++] = '0';
      d->exponent++;
    }
    d->digits[d->count - 1]++;
  }
  trim_zeros(d);
}

// Prints the sign, and all of a value that is not finite. Otherwise it gives the rounded digits, and returns true.
static bool start_printing(Buffer *out, double value, int32_t count, Decimal *d) {
  uint64_t bits = bits_of_double(value), magnitude = bits & ~format_sign(double_format);
  if (bits != magnitude) buffer_char(out, '-');
  if (magnitude >= format_infinity(double_format)) {
    buffer_text(out, magnitude == format_infinity(double_format) ? "inf" : "nan");
    return false;
  }
  exact_decimal(magnitude, d);
  round_decimal(d, count);
  return true;
}

// The digits from `first` up to `end`, with a point before the one at `point`. Those out of range are zeros.
static void print_digits(Buffer *out, const Decimal *d, int32_t first, int32_t point, int32_t end) {
  for (int32_t i = first; i < end; i++) {
    if (i == point) buffer_char(out, '.');
    buffer_char(out, i >= 0 && i < d->count ? d->digits[i] : '0');
  }
}

void float_print_scientific(Buffer *out, double value, uint32_t precision) {
  Decimal d;
  if (!start_printing(out, value, (int32_t)precision + 1, &d)) return;
  print_digits(out, &d, 0, 1, (int32_t)precision + 1);
  buffer_format(out, "e%+03d", (int)d.exponent);
}

void float_print_general(Buffer *out, double value, uint32_t digits) {
  Decimal d;
  int32_t count = digits ? (int32_t)digits : 1;
  if (!start_printing(out, value, count, &d)) return;
  if (d.exponent < -4 || d.exponent >= count) {
    print_digits(out, &d, 0, 1, d.count);
    buffer_format(out, "e%+03d", (int)d.exponent);
  } else {
    int32_t point = d.exponent + 1;
    print_digits(out, &d, d.exponent < 0 ? d.exponent : 0, point, d.count > point ? d.count : point);
  }
}
