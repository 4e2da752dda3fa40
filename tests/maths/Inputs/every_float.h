#include <stdint.h>

enum { BLOCK = 8192 };

// Gives a function's results for the block of positive floats that starts at these bits, and for their negatives.
typedef void Results(uint32_t first, float results[2][BLOCK]);
Results *results_of(const char *name); // null if the library has no such function of one float
