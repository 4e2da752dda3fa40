// C++ with no library. Each function turns a number into another, on the host as on a device.
#pragma once

namespace language {

template <class T, int Rows, int Columns> struct Matrix {
  T cells[Rows][Columns] = {};
  template <class F> static Matrix from(F f) {
    Matrix result;
    for (int i = 0; i < Rows * Columns; i++) result.cells[i / Columns][i % Columns] = T(f(i / Columns, i % Columns));
    return result;
  }
  template <int Other> auto operator*(const Matrix<T, Columns, Other> &right) const {
    return Matrix<T, Rows, Other>::from([&](int row, int column) {
      T sum = 0;
      for (int i = 0; i < Columns; i++) sum += cells[row][i] * right.cells[i][column];
      return sum;
    });
  }
};

template <class... T> unsigned mix(T... values) {
  unsigned hash = 0;
  ((hash = hash * 31 + unsigned(long(values))), ...);
  return hash;
}

inline unsigned templates(int x) {
  auto left = Matrix<float, 2, 3>::from([x](int row, int column) { return (x - row * column) * 0.5f; });
  auto right = Matrix<float, 3, 2>::from([count = 0](int row, int) mutable { return count++ - row; });
  auto bytes = Matrix<signed char, 3, 3>::from([&](int row, int column) { return x + row - column; });
  auto [first, second] = (left * right).cells[1];
  return mix(first * 2, second * 2, (bytes * bytes).cells[2][1]);
}

// Its constructors and its destructor leave a trace of their order.
class Traced {
  unsigned *trace;
  int id;

public:
  Traced(unsigned *trace, int id) : trace(trace), id(id) { *trace = mix(*trace, id); }
  Traced(Traced &&other) : Traced(other.trace, other.id + 10) { other.id = 0; }
  ~Traced() { *trace = mix(*trace, -id); }
};

inline unsigned lifetimes(int x) {
  unsigned trace = 1;
  for (int i = 0; i < 6; i++) {
    Traced outer(&trace, i), pair[2] = {{&trace, x}, static_cast<Traced &&>(outer)};
    if (i == x % 3) continue;
    if (Traced inner(&trace, 7); i > x) break;
  }
  return trace;
}

#ifdef __OPENCL_CPP_VERSION__ // which has no virtual functions
inline unsigned run(unsigned which, int x) { return which % 2 ? lifetimes(x) : templates(x); }
#else

struct Part {
  int mass = 1;
  virtual int cost(int x) { return x + mass; }
  virtual Part *self() { return this; }
  virtual ~Part() {}
  static void operator delete(void *) {}
};
struct Motor : virtual Part {
  Motor(int *log) { *log += cost(1); }
  int cost(int x) override { return 2 * x + mass; }
};
struct Wheel : virtual Part {
  Wheel(int *log) { *log += 10 * spokes(); }
  virtual int spokes() { return 3 + cost(0); }
  int radius(int x) { return x - mass; }
  virtual int turns(int x) { return x * spokes(); }
};
struct Hub : Motor, Wheel {
  int *log;
  Hub(int *log) : Motor(log), Wheel(log), log(log) {}
  ~Hub() { *log += 1000; }
  int cost(int x) override { return 4 * x; }
  int spokes() override { return 36; }
  Hub *self() override { return this; }
};

inline unsigned inheritance(int x) {
  int log = 0;
  {
    Hub hub(&log);
    Motor motor(&log);
    Wheel wheel(&log);
    Part *parts[] = {&hub, &motor, &wheel};
    int (Wheel::*measure)(int) = x & 1 ? &Wheel::radius : &Wheel::turns;
    Wheel &chosen = x & 2 ? hub : wheel;
    log += 100 * parts[x % 3]->self()->cost(x) + chosen.spokes() + (chosen.*measure)(x);
  }
  return log;
}

class Callback {
  void *state;
  int (*call)(void *, int);

public:
  template <class F> Callback(F *f) : state(f), call([](void *f, int x) { return (*static_cast<F *>(f))(x); }) {}
  int operator()(int x) const { return call(state, x); }
};

inline unsigned callbacks(int x) {
  int calls = 0;
  auto count = [&](int i) { return i * ++calls; };
  auto shift = [=](int i) { return i + x; };
  Callback both[] = {&count, &shift};
  int sum = 0;
  for (int i = 0; i < x; i++) sum += both[i * x % 3 == 0](i);
  return mix(sum, calls);
}

inline unsigned run(unsigned which, int x) {
  switch (which % 4) {
  case 0: return templates(x);
  case 1: return lifetimes(x);
  case 2: return inheritance(x);
  default: return callbacks(x);
  }
}
#endif

} // namespace language
