// C++'s standard library, as device code uses it. Each function turns a number into another, on the host as on a
// device.
#pragma once
#include <algorithm>
#include <array>
#include <bit>
#include <bitset>
#include <chrono>
#include <complex>
#include <cstdint>
#include <numeric>
#include <optional>
#include <ranges>
#include <span>
#include <string_view>
#include <tuple>
#include <variant>

namespace library {

inline unsigned mix(unsigned hash, uint64_t value) {
  return (hash ^ unsigned(value) ^ unsigned(value >> 32)) * 16777619u;
}

template <class T, size_t N> std::array<T, N> random_array(unsigned seed) {
  std::array<T, N> numbers{};
  std::generate(numbers.begin(), numbers.end(), [&] { return T((seed = seed * 1664525u + 1013904223u) >> 20); });
  return numbers;
}

template <class Range> unsigned hash_of(Range &&range) {
  unsigned hash = 0;
  for (auto value : range) hash = mix(hash, uint64_t(value));
  return hash;
}

inline unsigned algorithms(unsigned x) {
  auto numbers = random_array<short, 19>(x);
  std::make_heap(numbers.begin(), numbers.end(), std::greater<>());
  std::sort_heap(numbers.begin(), numbers.end(), std::greater<>());
  std::reverse(numbers.begin(), numbers.end());
  auto middle = std::lower_bound(numbers.begin(), numbers.end(), 2000);
  std::partition(numbers.begin(), middle, [](short n) { return n & 1; });
  std::partial_sum(numbers.begin(), numbers.begin() + 7, numbers.begin());
  std::next_permutation(numbers.begin(), numbers.end());
  auto [least, most] = std::minmax_element(numbers.begin(), numbers.end());
  return hash_of(numbers) + unsigned(most - least) + std::gcd(x * 12, 18u) + std::clamp(x, 2u, 5u);
}

struct Point {
  char tag;
  double weight;
  std::array<int16_t, 3> place;
  auto operator<=>(const Point &) const = default;
};

template <class... Functions> struct Overloaded : Functions... { using Functions::operator()...; };

inline unsigned sum_types(unsigned x) {
  using Value = std::variant<int, float, Point>;
  Value value = int(x);
  if (x % 3 == 1) value = Value(float(x) / 4);
  if (x % 3 == 2) value = Value(Point{'p', x * 0.5, {1, int16_t(-x), 3}});
  std::optional<std::tuple<bool, int64_t, Point>> maybe;
  if (x & 1) maybe.emplace(x > 3, -int64_t(x) << 33, Point{'q', 2, {4, 5, int16_t(x)}});
  auto [flag, wide, point] = maybe.value_or(std::tuple(true, int64_t(7), Point{}));
  Overloaded visitor{[](int n) { return n + 1; }, [](float f) { return int(f * 8); },
                     [](const Point &p) { return int(p.weight) + p.place[1] + p.tag; }};
  int visited = value.index() == 0   ? visitor(*std::get_if<0>(&value))
                : value.index() == 1 ? visitor(*std::get_if<1>(&value))
                                     : visitor(*std::get_if<2>(&value));
  return mix(mix(visited, wide), flag + 2 * (point < Point{'q', 2, {4, 5, 4}}));
}

inline unsigned bits(unsigned x) {
  std::bitset<150> set(x * 0x9e3779b97f4a7c15ull);
  set = set << (x * 13 % 90) ^ ~set >> 3;
  set[x] = !set[x + 70];
  struct {
    unsigned low : 3;
    int middle : 13;
    uint64_t high : 41;
  } fields{x & 7, -int(x), uint64_t(x) << 35};
  fields.middle *= 3;
  return mix(mix(set.count(), fields.high + fields.middle + fields.low),
             std::rotl(x, 29) + std::countl_zero(uint16_t(x)) + std::bit_ceil(x) + std::bit_cast<unsigned>(float(x)));
}

inline unsigned views(unsigned x) {
  auto numbers = random_array<int, 12>(x);
  auto chosen = std::span(numbers).subspan(x % 4) | std::views::filter([](int n) { return n % 3; }) |
                std::views::transform([x](int n) { return n * x; }) | std::views::take(5);
  static constexpr std::string_view words[] = {"kernel", "queue", "", "accessor"};
  std::string_view word = words[x % 4];
  using namespace std::chrono;
  year_month_day date{sys_days(days(x * 4001))};
  return hash_of(chosen) + hash_of(word | std::views::reverse) + int(date.year()) * unsigned(date.month());
}

// Every value is a small multiple of a power of two, so rounding plays no part.
inline unsigned complex_numbers(unsigned x) {
  std::complex<float> z(float(x), 2), unit(0, 1);
  std::complex<double> w(0.5, -double(x));
  z = z * z * unit + std::conj(z) / std::complex<float>(0, 2);
  w = w * w / std::complex<double>(2, 0) - std::norm(w);
  return mix(int(z.real() * 16) + 1000 * int(z.imag() * 16), int64_t(w.real() * 64) + 1000 * int64_t(w.imag() * 64));
}

enum { COUNT = 5 };

inline unsigned run(unsigned which, unsigned x) {
  switch (which) {
  case 0: return algorithms(x);
  case 1: return sum_types(x);
  case 2: return bits(x);
  case 3: return views(x);
  default: return complex_numbers(x);
  }
}

} // namespace library
