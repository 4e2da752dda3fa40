// C++ without function pointers: virtual calls, member pointers, tables of functions and callbacks.
struct Shape {
  virtual int area() const = 0;
  // It has area's signature, and calls it: a choice by signature alone would make up a recursion.
  virtual int doubled() const { return 2 * area(); }
};

struct Named {
  virtual int letter() const { return 'n'; }
};

struct Square : Shape {
  int side;
  Square(int side) : side(side) {}
  int area() const override { return side * side; }
};

struct Strip : Named, Shape {
  int length;
  Strip(int length) : length(length) {}
  int area() const override { return length; }
  int letter() const override { return 's'; }
};

static int negated(int x) { return -x; }
static int halved(int x) { return x / 2; }
static int (*const steps[])(int) = {negated, halved};
__attribute__((noinline)) static int twice(int (*step)(int), int x) { return step(step(x)); }

extern "C" int program(int which, int x) {
  Square square(x);
  Strip strip(x);
  const Shape *shape = which & 1 ? static_cast<const Shape *>(&strip) : &square;
  Named plain;
  const Named *named = which & 2 ? static_cast<const Named *>(&strip) : &plain;
  return shape->doubled() * 100000 + named->letter() * 100 + twice(steps[which & 1], x);
}
