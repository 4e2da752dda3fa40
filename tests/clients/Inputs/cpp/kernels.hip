// HIP, with the few definitions that it needs in place of a run time's headers.
#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __constant__ __attribute__((constant))
#define __shared__ __attribute__((shared))

#include <chrono>
#include <cmath>
#include <new>
#include <optional>
#include <variant>
inline __device__ void *operator new(std::size_t, void *place) noexcept { return place; }
inline __device__ void operator delete(void *, void *) noexcept {}

#pragma clang force_cuda_host_device begin
#include "programs.h"
#pragma clang force_cuda_host_device end

#ifdef __AMDGCN__
static __device__ unsigned thread() { return __builtin_amdgcn_workitem_id_x(); }
static __device__ void synchronize() { __builtin_amdgcn_s_barrier(); }
#else
__device__ unsigned long get_local_id(unsigned);
__device__ void barrier(unsigned);
static __device__ unsigned thread() { return get_local_id(0); }
static __device__ void synchronize() { barrier(3); }
#endif

extern "C" __global__ void values(unsigned *out) { out[thread()] = value(thread()); }

__constant__ short weights[] = {3, -1, 4, 2};
__device__ unsigned launches = 5;

struct Scale {
  _Float16 factor;
  long offset;
};

extern "C" __global__ void block(float *totals, long *out, Scale scale) {
  __shared__ int tile[8];
  __shared__ unsigned long long most;
  unsigned i = thread();
  tile[i] = weights[i % 4] * i;
  if (i == 0) most = launches++;
  synchronize();
  __hip_atomic_fetch_max(&most, 1ull << (30 + i), __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_WORKGROUP);
  __hip_atomic_fetch_add(&totals[i & 1], float(scale.factor * _Float16(i)), __ATOMIC_ACQ_REL, __HIP_MEMORY_SCOPE_AGENT);
  synchronize();
  if (i > 7) __builtin_trap();
  out[i] = tile[7 - i] + (most >> 30) * launches + scale.offset + long(i * 100.5f);
}
