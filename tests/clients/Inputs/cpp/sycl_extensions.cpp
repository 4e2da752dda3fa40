// Intel's extensions to SYCL. It prints what the kernels compute.
#define SYCL_EXT_ONEAPI_COMPLEX
#include <complex>
#include <cstdio>
#include <sycl/ext/intel/math.hpp>
#include <sycl/ext/oneapi/experimental/complex/complex.hpp>
#include <sycl/ext/oneapi/experimental/group_load_store.hpp>
#include <sycl/sycl.hpp>

using namespace sycl;
namespace oneapi = ext::oneapi::experimental;
using ext::oneapi::bfloat16;

constexpr int ITEMS = 16;

template <class Function, class... Properties>
void show(queue &q, const char *name, Function f, Properties... properties) {
  double *out = malloc_shared<double>(ITEMS, q);
  q.parallel_for(nd_range<1>(ITEMS, ITEMS), properties..., [=](nd_item<1> item) {
     out[item.get_global_id(0)] = f(item, int(item.get_global_id(0)));
   }).wait();
  std::printf("%s:", name);
  for (int i = 0; i < ITEMS; i++) std::printf(" %.9g", out[i]);
  std::printf("\n");
  std::fflush(stdout);
  free(out, q);
}

struct Shape {
  SYCL_EXT_ONEAPI_FUNCTION_PROPERTY(oneapi::indirectly_callable) virtual float area(float scale) const { return 0; }
};
struct Square : Shape {
  float side = 3;
  SYCL_EXT_ONEAPI_FUNCTION_PROPERTY(oneapi::indirectly_callable) float area(float scale) const override {
    return side * side * scale;
  }
};

void virtual_functions(queue &q) {
  Square *shapes = malloc_device<Square>(2, q);
  q.single_task([=] { new (shapes) Square, new (shapes + 1) Shape; }).wait();
  show(
      q, "virtual", [=](nd_item<1>, int i) { return static_cast<Shape *>(shapes + i % 2)->area(i); },
      oneapi::properties{oneapi::assume_indirect_calls});
}

void groups(queue &q) {
  int *numbers = malloc_shared<int>(4 * ITEMS, q);
  for (int i = 0; i < 4 * ITEMS; i++) numbers[i] = i * 37 % 64;
  show(
      q, "partitions",
      [](nd_item<1> item, int i) {
        auto s = item.get_sub_group();
        auto quad = oneapi::get_fixed_size_group<4>(s);
        return 100 * inclusive_scan_over_group(quad, i, maximum<>()) + 10000 * group_broadcast(quad, i, 1);
      },
      oneapi::properties{oneapi::sub_group_size<8>});
  show(
      q, "blocks",
      [=](nd_item<1> item, int i) {
        vec<int, 2> pair;
        oneapi::group_load(item.get_sub_group(), numbers, pair, oneapi::properties{oneapi::data_placement_striped});
        return pair[0] * 100 + pair[1];
      },
      oneapi::properties{oneapi::sub_group_size<16>});
  show(q, "sort", [=](nd_item<1> item, int i) {
    auto &room = *ext::oneapi::group_local_memory_for_overwrite<std::byte[512]>(item.get_group());
    oneapi::default_sorters::group_sorter<int> sorter(span<std::byte>(room, 512));
    return oneapi::sort_over_group(item.get_group(), numbers[i], sorter);
  });
  show(q, "annotated", [=](nd_item<1>, int i) {
    oneapi::annotated_ptr<int, decltype(oneapi::properties{oneapi::alignment<16>})> p(numbers);
    oneapi::prefetch(numbers + i, oneapi::properties{oneapi::prefetch_hint_L1});
    int sum = 0;
#pragma unroll 2
    for (int k = 0; k <= i; k++) sum += p.get()[k];
    return sum;
  });
}

void numbers(queue &q) {
  show(q, "bfloat16", [](nd_item<1>, int i) {
    vec<bfloat16, 4> v = float4(i, 0.3f, -i * 1.7f, 1000).convert<bfloat16>();
    v = v * v + oneapi::fabs(v);
    return float(oneapi::fma(v[0], v[1], v[2])) + v.convert<int, rounding_mode::rtz>()[3] +
           float(oneapi::fmin(v[0], bfloat16(9)));
  });
  show(q, "conversions", [](nd_item<1>, int i) {
    namespace math = ext::intel::math;
    return double(math::float2int_ru(i * 0.3f)) + math::fadd_rd(1.0f, i * 1e-8f) +
           math::byte_perm(unsigned(i), 0x11223344u, 0x0450u) % 4099 + float(math::int2half_rz<half>(2049 + i)) +
           math::vabsdiffu4(i * 0x01010101u, 0x05050505u) % 1000;
  });
  show(q, "complex", [](nd_item<1> item, int i) {
    oneapi::complex<double> z(i, 1);
    std::complex<float> sum = reduce_over_group(item.get_group(), std::complex<float>(i, -1), plus<>());
    return (z * z / oneapi::complex<double>(0, 2)).imag() + sum.real() * sum.imag();
  });
  show(q, "wide integers", [](nd_item<1>, int i) {
    unsigned _BitInt(19) narrow = i * 77777;
    _BitInt(45) wide = -_BitInt(45)(i) << 38;
    return double(long(wide / 3)) + unsigned(narrow * narrow);
  });
}

void matrices(queue &q) {
  using namespace oneapi::matrix;
  auto combinations = q.get_device().get_info<oneapi::info::device::matrix_combinations>();
  constexpr int M = 8, N = 16, K = 32;
  auto *left = malloc_shared<int8_t>(M * K, q), *right = malloc_shared<int8_t>(K * N, q);
  int *product = malloc_shared<int>(M * N, q);
  for (int i = 0; i < K * N; i++) left[i % (M * K)] = i % 7 - 3, right[i] = i % 5;
  if (combinations.empty()) return; // The kernel is translated all the same.
  q.parallel_for(nd_range<1>(16, 16), [=](nd_item<1> item) [[sycl::reqd_sub_group_size(16)]] {
     auto global = [](auto *p) {
       return address_space_cast<access::address_space::global_space, access::decorated::no>(p);
     };
     sub_group s = item.get_sub_group();
     joint_matrix<sub_group, int8_t, use::a, M, K, layout::row_major> a;
     joint_matrix<sub_group, int8_t, use::b, K, N, layout::ext_intel_packed> b;
     joint_matrix<sub_group, int, use::accumulator, M, N> c;
     joint_matrix_fill(s, c, 1);
     joint_matrix_load(s, a, global(left), K);
     joint_matrix_load(s, b, global(right), 4 * N);
     joint_matrix_mad(s, c, a, b, c);
     joint_matrix_apply(s, c, [](int &x) { x = 2 * x + 1; });
     joint_matrix_store(s, c, global(product), N, layout::row_major);
   }).wait();
  for (int i = 0; i < M * N; i++) std::printf("%d ", product[i]);
}

void images(queue &q) {
  float4 texels[16];
  for (int i = 0; i < 16; i++) texels[i] = float4(i, 1, 2, i * i);
  float result = 0;
  {
    image<2> picture(texels, image_channel_order::rgba, image_channel_type::fp32, range(4, 4));
    buffer<float> out(&result, 1);
    q.submit([&](handler &h) {
      auto in = picture.get_access<float4, access::mode::read>(h);
      accessor value(out, h);
      sampler linear(coordinate_normalization_mode::unnormalized, addressing_mode::clamp, filtering_mode::linear);
      h.single_task([=] { value[0] = in.read(int2(1, 2)).w() + in.read(float2(2, 2), linear).x(); });
    });
  }
  std::printf("images: %g\n", result);
}

int main() {
  queue q(cpu_selector_v);
  groups(q);
  numbers(q);
  matrices(q);
  images(q);
  virtual_functions(q);
}
