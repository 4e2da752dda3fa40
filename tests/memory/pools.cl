// Objects that one pointer cannot tell apart share a variable, but a kernel does not pay for another's local memory.
// DEFINE: %{run} = llspv %t.bc --target=spirv1.6-vulkan1.3-compute -o %t.spv && \
// DEFINE:   run-vulkan %t.spv script=%s | FileCheck %s
// RUN: %clang-cl -O2 %s -o %t.bc && %{run}
// RUN: llspv %t.bc --target=spirv1.6-vulkan1.3-compute -g -o - | spirv-dis | FileCheck %s --check-prefix=OWN
// RUN: %clang-cl -O0 %s -o %t.bc && %{run}
// RUN: %clang-cl -O2 --target=spir %s -o %t.bc && %{run}

// OWN: OpEntryPoint GLCompute %first
// OWN-NOT: %second_a
// OWN: OpEntryPoint GLCompute %second
// OWN-NOT: %first_a
// OWN: OpExecutionMode
// OWN-COUNT-2: OpVariable {{.*}} Workgroup
// OWN-NOT: OpVariable {{.*}} Workgroup

#define EACH(f) f(0) f(1) f(2) f(3) f(4) f(5) f(6) f(7) f(8) f(9)
#define DECLARE(i) local short a##i[i + 1];
#define FILL(i) a##i[i] = 10 * i;
#define ADDRESS(i) (ulong)a##i,
#define SUM(i) +a##i[i]

// The addresses pass through integers in memory, where those of both kernels meet.
#define KERNEL(name, step)                                                                                             \
  kernel void name(global int *io) {                                                                                   \
    EACH(DECLARE)                                                                                                      \
    EACH(FILL)                                                                                                         \
    volatile ulong addresses[] = {EACH(ADDRESS)};                                                                      \
    local short *p = (local short *)addresses[io[0]];                                                                  \
    p[io[0]] += step;                                                                                                  \
    io[1] = p[io[0]];                                                                                                  \
    io[2] = EACH(SUM);                                                                                                 \
    io[3] = p == a7;                                                                                                   \
  }

// LAUNCH: entry=first 0=inout:i32:7,0,0,0
// CHECK: first[0]: 7 71 451 1
KERNEL(first, 1)

// LAUNCH: entry=second 0=inout:i32:2,0,0,0
// CHECK: second[0]: 2 25 455 0
KERNEL(second, 5)
