// SYCL 2020's features. It prints what the kernels compute, and fails if the host computes something else.
#include "library.h"

#include <cassert>
#include <cstdio>
#include <sycl/sycl.hpp>

using namespace sycl;
namespace oneapi = ext::oneapi::experimental;
using ext::oneapi::bfloat16;

constexpr int ITEMS = 32, GROUP = 16;
static int faults;

template <class T> void show(const char *name, const T *values, int count) {
  std::printf("%s:", name);
  for (int i = 0; i < count; i++) std::printf(" %.10g", double(values[i]));
  std::printf("\n");
  std::fflush(stdout);
}

// Runs f on the device and on the host, for each of the first numbers.
template <class F> void compare(queue &q, const char *name, F f, double tolerance = 0) {
  double *out = malloc_shared<double>(ITEMS, q);
  q.parallel_for(ITEMS, [=](id<1> i) { out[i] = f(int(i)); }).wait();
  for (int i = 0; i < ITEMS; i++)
    if (double expected = f(i); !(std::abs(out[i] - expected) <= tolerance * std::abs(expected)))
      faults += std::printf("WRONG: %s(%d) is %.17g, not %.17g\n", name, i, out[i], expected);
  if (!tolerance) show(name, out, ITEMS);
  free(out, q);
}

void values(queue &q) {
  compare(q, "library", [](int i) { return library::run(i % library::COUNT, i / library::COUNT + 1); });
  compare(q, "vectors", [](int i) {
    int4 a(i, -i, 3 * i, 7);
    a.swizzle<3, 0>() = a.lo() * a.hi();
    float3 f = int3(a.swizzle<0, 1, 3>()).convert<float>() / 4;
    uchar16 bytes = a.as<uchar16>();
    auto rounded = f.convert<int, rounding_mode::rte>() + f.convert<int, rounding_mode::rtn>();
    marray<long, 5> m(long(i) << 33);
    m[i % 5] = clz(i) + popcount(i) + mul_hi(i << 20, 1 << 30) + add_sat(bytes[1], bytes[8]) + rotate(i, 30);
    m = m * 3 - (m >> 2);
    return double(m[0] + m[3]) + dot(f, cross(f, float3(1, 2, 4)) + 1) + rounded.y() + select(a, -a, a > 9).z();
  });
  compare(q, "narrow floats", [](int i) {
    half h = half(i) / half(8) + half(0.25f);
    half4 v = fma(half4(h), half4(2, 3, 4, 5), half4(-1));
    bfloat16 b = bfloat16(i * 1.01f) * bfloat16(3) + bfloat16(float(h));
    return float(v.x() + v.w()) + float(b) * 64 + (b > 20) + float(fmax(h, half(1)));
  });
  compare(
      q, "maths",
      [](int i) {
        float x = i * 0.37f + 0.1f, whole;
        double y = x;
        int exponent;
        float fraction =
            modf(x, address_space_cast<access::address_space::private_space, access::decorated::no>(&whole));
        return sycl::exp(x) / (1 + x) + sycl::sin(x) + sycl::pow(x, 1.5f) + sycl::rsqrt(x) + sycl::erf(y) +
               fraction * whole + std::log1p(x) + std::cbrt(y) + std::tgamma(x / 4) + std::atan2(y, 2.0) +
               std::frexp(y, &exponent) + std::abs(std::exp(std::complex<float>(0.5f, x))) +
               std::sqrt(std::complex<double>(y, 1)).real() + std::fmod(x, 0.3f) + std::ldexp(x, i % 3) +
               std::round(y) + std::isnan(x) + length(float2(x, 1));
      },
      1e-5);
}

void groups(queue &q) {
  constexpr int ROWS = 12;
  long *out = malloc_shared<long>(ROWS * ITEMS, q);
  q.submit([&](handler &h) {
     local_accessor<int, 2> tile({4, 4}, h);
     h.parallel_for(nd_range<1>(ITEMS, GROUP), [=](nd_item<1> item) [[sycl::reqd_sub_group_size(8)]] {
       auto g = item.get_group();
       auto s = item.get_sub_group();
       int i = item.get_global_id(0), l = item.get_local_id(0), row = 0;
       auto put = [&](long value) { out[row++ * ITEMS + i] = value; };
       tile[l / 4][l % 4] = i * i;
       group_barrier(g);
       put(tile[l % 4][l / 4]);
       put(reduce_over_group(g, long(i) << 20, plus<>()) + reduce_over_group(g, i * 0.5f, maximum<>()));
       put(exclusive_scan_over_group(g, i, plus<>()) + inclusive_scan_over_group(s, short(i), bit_xor<short>()));
       put(group_broadcast(g, library::Point{'a', i * 2.0, {1, 2, 3}}, 3).weight);
       put(any_of_group(g, i == 20) + 2 * all_of_group(s, i < 12) + 4 * none_of_group(s, i == 3));
       put(select_from_group(s, i, 7 - l % 8) + 100 * permute_group_by_xor(s, float2(i, 1), 2).x());
       int left = shift_group_left(s, i, 1), right = shift_group_right(s, char(i), 2);
       put((l % 8 < 7 ? left : 0) + (l % 8 > 1 ? 100 * right : 0));
       put(reduce_over_group(s, i % 3 + 1, multiplies<>()) + reduce_over_group(s, half(i), minimum<>()));
       put(ext::oneapi::group_ballot(s, i % 3 == 0).count() + 10 * s.get_group_linear_id());
       int *cells = &tile[0][0];
       put(joint_reduce(g, cells, cells + 16, plus<>()));
       auto &shared = *ext::oneapi::group_local_memory<std::array<int, 2>>(g);
       atomic_ref<int, memory_order::relaxed, memory_scope::work_group, access::address_space::local_space>(
           shared[l & 1]) += i;
       group_barrier(g);
       put(shared[0] * 1000 + shared[1]);
       auto source = address_space_cast<access::address_space::global_space, access::decorated::yes>((int *)out);
       item.async_work_group_copy(tile.get_multi_ptr<access::decorated::yes>(), source + 2 * (i - l), 16).wait();
       put(tile[l / 4][l % 4]);
     });
   }).wait();
  for (int row = 0; row < ROWS; row++) show("groups", out + row * ITEMS, ITEMS);

  q.submit([&](handler &h) {
     h.parallel_for_work_group(range<1>(2), range<1>(GROUP), [=](group<1> g) {
       int scratch[GROUP], base = g.get_group_id(0) * 100;
       private_memory<int> own(g);
       g.parallel_for_work_item([&](h_item<1> i) { scratch[i.get_local_id(0)] = own(i) = base + i.get_local_id(0); });
       g.parallel_for_work_item(
           [&](h_item<1> i) { out[i.get_global_id(0)] = scratch[15 - i.get_local_id(0)] * own(i); });
     });
   }).wait();
  show("hierarchical", out, ITEMS);
}

template <class T> using Atomic = atomic_ref<T, memory_order::acq_rel, memory_scope::device>;

void atomics_and_reductions(queue &q) {
  struct Totals {
    int sum, least;
    unsigned bits;
    long long wide;
    float real, most;
    double precise;
    int *cursor, product;
  } *t = malloc_shared<Totals>(1, q);
  *t = {0, 99, 0, 0, 0, -1, 0, &t->sum, 1};
  q.parallel_for(ITEMS, [=](id<1> index) {
     int i = index;
     Atomic<int>(t->sum) += i;
     Atomic<int>(t->least).fetch_min(5 - i);
     Atomic<unsigned>(t->bits) ^= 3u << i;
     Atomic<long long>(t->wide) -= 1ll << i;
     Atomic<float>(t->real) += i * 0.5f;
     Atomic<float>(t->most).fetch_max(i * 1.5f);
     Atomic<double>(t->precise) -= i * 0.25;
     Atomic<int *>(t->cursor) += i < 2;
     atomic_fence(memory_order::seq_cst, memory_scope::device);
     Atomic<int> product(t->product);
     for (int old = product.load(); !product.compare_exchange_weak(old, old * (i % 5 + 1) % 1009);) continue;
   }).wait();
  double totals[] = {1. * t->sum,    1. * t->least, 1. * t->bits, 1. * t->wide,
                     t->real,        t->most,       t->precise,   1. * (t->cursor - &t->sum),
                     1. * t->product};
  show("atomics", totals, 9);

  int sum = 5;
  float most = 0;
  {
    buffer<int> sum_buffer(&sum, 1);
    buffer<float> most_buffer(&most, 1);
    q.submit([&](handler &h) {
      h.parallel_for(nd_range<1>(1024, GROUP), reduction(sum_buffer, h, plus<>()),
                     reduction(most_buffer, h, maximum<>()), [=](nd_item<1> item, auto &sum, auto &most) {
                       int i = item.get_global_id(0);
                       sum += i;
                       most.combine(i * 37 % 101);
                     });
    });
  }
  faults += sum != 5 + 1023 * 512 || most != 100;
  std::printf("reductions: %d %g\n", sum, most);
}

struct Filter {
  bool is_on;
  float weights[3];
  struct {
    char shift;
    long bias;
  } last;
};
constexpr specialization_id<int> steps(3);
constexpr specialization_id<double> unchanged(0.5);
constexpr specialization_id<Filter> filter(Filter{false, {1, 1, 1}, {0, 0}});
oneapi::device_global<int[4]> counters;
oneapi::device_global<float, decltype(oneapi::properties(oneapi::device_image_scope))> scale{1.5f};

void constants_and_globals(queue &q) {
  std::array<float, 12> grid{};
  int start[] = {10, 20, 30, 40};
  q.copy(start, counters).wait();
  {
    buffer<float, 2> cells(grid.data(), {3, 4});
    q.submit([&](handler &h) {
      accessor out(cells, h, range(2, 4), id(1, 0), write_only);
      h.set_specialization_constant<steps>(7);
      h.set_specialization_constant<filter>({true, {0.5f, 2, 4}, {2, 1000}});
      h.parallel_for(range(2, 4), [=](item<2> i, kernel_handler k) {
        Filter f = k.get_specialization_constant<filter>();
        out[i] = (f.is_on ? f.weights[i[1] % 3] : 0) * k.get_specialization_constant<steps>() +
                 (f.last.bias >> f.last.shift) + k.get_specialization_constant<unchanged>() +
                 counters[i[1]] * scale.get() * i[0];
      });
    });
  }
  show("constants", grid.data(), 12);
}

void output(queue &q, int limit) {
  q.submit([&](handler &h) {
     stream out(1024, 256, h);
     h.single_task(
         [=] { out << "stream: " << -limit << ' ' << 2.5f << ' ' << hex << 255u << ' ' << int2(1, 2) << endl; });
   }).wait();
  std::cout.flush();
  q.single_task([=] {
     assert(limit > 0 && "the limit is positive");
     oneapi::printf("printf: %d %5.2f %s %lx %c\n", limit, 1.25f * limit, "text", 1ul << 40, 'z');
   }).wait();
}

int main(int argc, char **) {
  queue q(cpu_selector_v);
  values(q);
  groups(q);
  atomics_and_reductions(q);
  constants_and_globals(q);
  output(q, argc);
  return faults != 0;
}
