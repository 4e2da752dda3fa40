// Prints what run-opencl must print for the kernel `values`.
#include "programs.h"

#include <cstdio>

int main() {
  std::printf("values[%d]:", ARGUMENT);
  for (unsigned item = 0; item < ITEMS; item++) std::printf(" %u", VALUE);
  std::printf("\n");
}
