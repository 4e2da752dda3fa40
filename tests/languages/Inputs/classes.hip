#define __global__ __attribute__((global))
#define __device__ __attribute__((device))

extern "C" __device__ unsigned long __spirv_BuiltInGlobalInvocationId(int);
__device__ void operator delete(void *, unsigned long) noexcept {}

struct Step {
  __device__ virtual int apply(int x) const = 0;
  __device__ virtual ~Step() {}
};

struct Scale : Step {
  int factor;
  __device__ Scale(int factor) : factor(factor) {}
  __device__ int apply(int x) const override { return x * factor; }
};

struct Tagged {
  __device__ virtual int tag() { return 1; }
};

struct Shift : virtual Tagged, Step {
  __device__ int apply(int x) const override { return x + 100; }
  __device__ int tag() override { return 7; }
};

struct Mirror : Shift {
  __device__ int tag() override { return 9; }
  __device__ int negate(int x) const { return -x; }
};

extern "C" __global__ void classes(int *out) {
  int id = __spirv_BuiltInGlobalInvocationId(0);
  Scale scale(3);
  Shift shift;
  Mirror mirror;
  Step *steps[] = {&scale, &shift, &mirror, &scale};
  Tagged *tagged = id & 1 ? &shift : &mirror;
  int (Mirror::*member)(int) const = id & 2 ? &Mirror::negate : &Mirror::apply;
  out[id] = steps[id]->apply(id + 1) * 10000 + tagged->tag() * 1000 + (mirror.*member)(5);
}
