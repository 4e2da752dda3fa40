// OpenMP's target regions. The kernels are launched one by one, as a single thread.
#pragma omp begin declare target // or clang leaves the constants of <compare> undefined
#include <compare>
#pragma omp end declare target

#include "programs.h"

extern "C" void values(unsigned *out) {
#pragma omp target teams distribute parallel for map(from : out [0:ITEMS])
  for (unsigned item = 0; item < ITEMS; item++) out[item] = value(item);
}

#pragma omp declare target
static int weights[] = {3, -1, 4, 2};
#pragma omp end declare target

extern "C" void clauses(int *out) {
#pragma omp target map(tofrom : out [0:6])
  {
    int sum = 0, last = 0, seed = out[0];
    float most = 0;
#pragma omp parallel for collapse(2) reduction(+ : sum) reduction(max : most) firstprivate(seed) lastprivate(last)
    for (int row = 0; row < 5; row++)
      for (int column = 0; column < 4; column++) {
        sum += last = seed * row + weights[column];
        most = std::max(most, last * 1.5f);
#pragma omp atomic
        out[3] += column;
      }
    int dot = 0;
#pragma omp simd reduction(+ : dot) simdlen(4)
    for (int i = 0; i < 16; i++) dot += weights[i % 4] * i;
#pragma omp atomic capture
    out[5] = out[3]++;
    out[0] = sum, out[1] = last, out[2] = most, out[4] = dot;
  }
}
