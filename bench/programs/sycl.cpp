// Compute-heavy SYCL kernels. For each, it prints the least CPU time of a few launches, and a sum of the results.
#include <cmath>
#include <cstdio>
#include <ctime>
#include <numeric>
#include <sycl/sycl.hpp>

using namespace sycl;

constexpr int SIZE = 4096, SIDE = 256, TILE = 16, LAUNCHES = 5;

template <class Launch> void measure(const char *name, queue &q, const float *out, Launch launch) {
  double least = 1e9;
  for (int i = 0; i <= LAUNCHES; i++) { // the first builds the kernel
    std::clock_t start = std::clock();
    launch();
    q.wait();
    least = std::min(least, 1000.0 * (std::clock() - start) / CLOCKS_PER_SEC);
  }
  std::printf("%s %f %.9g\n", name, least, std::accumulate(out, out + SIZE, 0.0));
}

template <class F> void measure_each(const char *name, queue &q, float *out, F f) {
  measure(name, q, out, [&] { q.parallel_for(SIZE, [=](id<1> i) { out[i] = f(int(i)); }); });
}

int main() {
  queue q(cpu_selector_v);
  float *in = malloc_shared<float>(SIDE * SIDE, q), *out = malloc_shared<float>(SIDE * SIDE, q);
  for (int i = 0; i < SIDE * SIDE; i++) in[i] = (i * 37 % 101 + 1) / 101.0f;

  measure_each("gravity", q, out, [=](int i) {
    float3 force(0), own(in[i], in[i + 1], in[i + 2]);
    for (int j = 0; j < SIZE; j++) {
      float3 way = float3(in[j], in[j + 1], in[j + 2]) - own;
      float inverse = rsqrt(way.x() * way.x() + way.y() * way.y() + way.z() * way.z() + 0.01f);
      force += way * inverse * inverse * inverse;
    }
    return sycl::fabs(force.x() + force.y() + force.z());
  });
  measure_each("exponentials", q, out, [=](int i) {
    float sum = 0;
    for (int j = 0; j < 1000; j++) sum += std::exp(-in[i + j]) * std::log(1 + in[j]) / std::sqrt(in[i] + j);
    return sum;
  });
  measure_each("waves", q, out, [=](int i) {
    float sum = 0;
    for (int j = 0; j < 400; j++)
      sum += sycl::sin(in[i] * j) * sycl::cos(in[j]) + std::pow(in[j], in[i]) + std::tanh(in[i + j]);
    return sum;
  });
  measure_each("doubles", q, out, [=](int i) {
    double sum = 0;
    for (int j = 0; j < 500; j++) sum += std::erf(in[i + j] / (1.0 + j)) + sycl::exp(-double(in[i]) * j);
    return sum;
  });
  measure_each("hashes", q, out, [=](int i) {
    uint64_t state = i;
    for (int j = 0; j < 3000; j++)
      state = rotate(state * 0x9e3779b97f4a7c15, uint64_t(23)) + popcount(unsigned(state)) + unsigned(state) % 10;
    return state % 1000;
  });
  measure_each("mandelbrot", q, out, [=](int i) {
    float2 c(i % 64 / 32.0f - 1.5f, i / 64 / 32.0f - 1), z(0);
    int steps = 0;
    for (; steps < 3000 && z.x() * z.x() + z.y() * z.y() < 4; steps++)
      z = float2(z.x() * z.x() - z.y() * z.y(), 2 * z.x() * z.y()) + c;
    return steps;
  });
  measure("matrix_product", q, out, [&] {
    q.submit([&](handler &h) {
      local_accessor<float, 2> left({TILE, TILE}, h), right({TILE, TILE}, h);
      h.parallel_for(nd_range<2>({SIDE, SIDE}, {TILE, TILE}), [=](nd_item<2> item) {
        int row = item.get_global_id(0), column = item.get_global_id(1), y = row % TILE, x = column % TILE;
        float sum = 0;
        for (int k = 0; k < 4 * SIDE; k += TILE) {
          left[y][x] = in[row * SIDE + k % SIDE + x];
          right[y][x] = in[(k % SIDE + y) * SIDE + column];
          group_barrier(item.get_group());
          for (int j = 0; j < TILE; j++) sum += left[y][j] * right[j][x];
          group_barrier(item.get_group());
        }
        out[row * SIDE + column] = sum;
      });
    });
  });
  measure("stencil", q, out, [&] {
    q.parallel_for(range<2>(SIDE - 32, SIDE - 32), [=](id<2> at) {
      int row = at[0], column = at[1];
      float sum = 0;
      for (int y = 0; y < 32; y++)
        for (int x = 0; x < 32; x++) sum += in[(row + y) * SIDE + column + x] * in[y * 32 + x];
      out[row * SIDE + column] = sum;
    });
  });
}
