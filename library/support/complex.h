// Products and quotients of complex numbers, for one type. complex.c defines Real, Complex, NAMED and the exponents.
// As C's Annex G has it, a number with an infinite part is infinite, even if its other part is a NaN.

static bool NAMED(is_infinite)(Real x, Real y) { return __builtin_isinf(x) || __builtin_isinf(y); }
static bool NAMED(is_finite)(Real x, Real y) { return __builtin_isfinite(x) && __builtin_isfinite(y); }
static bool NAMED(is_lost)(Complex z) { return __builtin_isnan(z.x) && __builtin_isnan(z.y); }

// A part of a number whose size no longer matters: of an infinite number only the direction counts, and a NaN as 0.
static Real NAMED(settled)(Real x, bool is_of_infinite) {
  Real size = is_of_infinite ? __builtin_isinf(x) : __builtin_isnan(x) ? 0 : __builtin_elementwise_abs(x);
  return __builtin_elementwise_copysign(size, x);
}

static Complex NAMED(product)(Real a, Real b, Real c, Real d) { return (Complex){a * c - b * d, a * d + b * c}; }

Complex NAMED(__llspv_support_multiply)(Real a, Real b, Real c, Real d);
Complex NAMED(__llspv_support_multiply)(Real a, Real b, Real c, Real d) {
  Complex z = NAMED(product)(a, b, c, d);
  if (!NAMED(is_lost)(z)) return z;
  bool left = NAMED(is_infinite)(a, b), right = NAMED(is_infinite)(c, d);
  if (!(left || right || NAMED(is_infinite)(a * c, b * d) || NAMED(is_infinite)(a * d, b * c))) return z;
  z = NAMED(product)(NAMED(settled)(a, left), NAMED(settled)(b, left), NAMED(settled)(c, right),
                     NAMED(settled)(d, right));
  return z * (Real)__builtin_inf();
}

// A power of two that brings the larger part towards 1, so that no product of two parts overflows or vanishes.
static int NAMED(scaling)(Real x, Real y) {
  Real size = __builtin_elementwise_maxnum(__builtin_elementwise_abs(x), __builtin_elementwise_abs(y));
  int exponent = 0;
  FREXP(size, &exponent);
  return __builtin_isfinite(size) ? -exponent : 0;
}

Complex NAMED(__llspv_support_divide)(Real a, Real b, Real c, Real d);
Complex NAMED(__llspv_support_divide)(Real a, Real b, Real c, Real d) {
  const Real infinity = (Real)__builtin_inf();
  // The dividend gets all the room that there is, so that its smaller part survives.
  int above = NAMED(scaling)(a, b) + HIGHEST_EXPONENT - 4, below = NAMED(scaling)(c, d);
  Real x = LDEXP(c, below), y = LDEXP(d, below), norm = x * x + y * y;
  Complex z = NAMED(product)(LDEXP(a, above), LDEXP(b, above), x, -y);
  z = (Complex){LDEXP(z.x / norm, below - above), LDEXP(z.y / norm, below - above)};
  if (!NAMED(is_lost)(z)) return z;
  if (norm == 0) return (Complex){a, b} * __builtin_elementwise_copysign(infinity, c);
  if (NAMED(is_infinite)(a, b) && NAMED(is_finite)(c, d))
    return NAMED(product)(NAMED(settled)(a, true), NAMED(settled)(b, true), c, -d) * infinity;
  if (NAMED(is_infinite)(c, d) && NAMED(is_finite)(a, b))
    return NAMED(product)(a / 2, b / 2, NAMED(settled)(c, true), -NAMED(settled)(d, true)) * 0;
  return z;
}

#undef Real
#undef Complex
#undef NAMED
#undef HIGHEST_EXPONENT
#undef FREXP
#undef LDEXP
