// The maths functions, written once for floats and doubles. docs/maths.md says what they assume of a device.
//
// The file that includes this defines Real, Bits, SignedBits, PRECISION, COEFFICIENTS and FUNCTION.
// Each family may use those above it.
// clang-format off
#include "real.h"
#include "pair.h"
#include COEFFICIENTS

#include "arithmetic.h"
#include "remainder.h"
#include "roots.h"
#include "exponential.h"
#include "logarithm.h"
#include "power.h"
#include "hyperbolic.h"
#include "trigonometric.h"
#include "inverse_trigonometric.h"
#include "error_function.h"
#include "gamma.h"
