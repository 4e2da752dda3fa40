// Calls through several layers, none of which is recursive, though their signatures and slots would allow it.
struct Step {
  virtual int apply(int x) const = 0;
};

struct Increment : Step {
  int apply(int x) const override { return x + 1; }
};

struct Triple : Step {
  int apply(int x) const override { return x * 3; }
};

struct Twice : Step {
  const Step *inner;
  Twice(const Step *inner) : inner(inner) {}
  int apply(int x) const override { return inner->apply(inner->apply(x)); }
};

struct Negated : Step {
  const Step *inner;
  Negated(const Step *inner) : inner(inner) {}
  int apply(int x) const override { return -inner->apply(x); }
};

static int halve(int x) { return x / 2; }
static int square(int x) { return x * x; }
static int (*const lower[])(int) = {halve, square};
static int by_parity(int x) { return lower[x & 1](x); }
static int against_parity(int x) { return lower[~x & 1](x); }
static int (*const upper[])(int) = {by_parity, against_parity};

struct Account {
  int rate = 5;
  virtual int interest(int x) { return x * rate; }
  int fee(int x) { return x - rate; }
};
static int (Account::*const charges[])(int) = {&Account::interest, &Account::fee, nullptr};

extern "C" int program(int which, int x) {
  Increment increment;
  Triple triple;
  Twice twice(which & 1 ? static_cast<const Step *>(&increment) : &triple);
  Negated negated(&twice);
  const Step *step = which & 2 ? static_cast<const Step *>(&negated) : &twice;
  Account account;
  int charge = charges[which % 3] ? (account.*charges[which % 3])(x) : 0;
  return step->apply(x) * 10000 + upper[which & 1](x) * 100 + charge;
}
