// Comes before the library's sources, and gives them a division and a square root that the judge can spoil.
#include "library.h"

double rough_quotient(double x, double y, int width);
double rough_root(double x, int width);
#define ROUGH_QUOTIENT(x, y) (Real) rough_quotient(x, y, WIDTH)
#define ROUGH_ROOT(x) (Real) rough_root(x, WIDTH)
