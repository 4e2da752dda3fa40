// printf in a kernel on Vulkan. Inputs/print_records.py plays the host, with nothing but the reflection.
// DEFINE: %{vulkan} = --target=spirv1.6-vulkan1.3-compute
// DEFINE: %{run} = llspv %t.in %{vulkan} -o %t.spv && spirv-val --target-env vulkan1.3 %t.spv && \
// DEFINE:   llspv %t.in %{vulkan} --reflect > %t.json && run-vulkan %t.spv script=%s | \
// DEFINE:   %python %S/Inputs/print_records.py %t.json | FileCheck %s --match-full-lines --strict-whitespace
// RUN: %clang-cl -w -cl-std=CL2.0 -O2 %s -o %t.bc && llspv %t.bc -o %t.in && %{run}
// RUN: cp %t.bc %t.in && %{run}
// RUN: %clang-cl -w -cl-std=CL1.2 -O0 %s -o %t.in && %{run}
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

// LAUNCH: entry=numbers 0=in:i32:-3 1.0=inout:u32:0*64
// CHECK:plain %
// CHECK-NEXT:-3 fd  -1.50 -0.300000000000 100% x
// CHECK-NEXT:-3298534883328 2.5
// CHECK-NEXT:-3,2,3| 0.5,-3.0|1,fffd|0.25,-3
__attribute__((noinline)) void show(int i) { printf("%ld %g\n", (long)i << 40, 2.5, i); }
kernel void numbers(global int *in) {
  int i = *in;
  printf("plain %");
  printf("\n");
  printf("%d %hhx %6.2f %.12f 100%% %c\n", i, i, i * 0.5f, i * 0.1, 'x');
  show(i);
  printf("%v3hhd|%4.1v2hlf|%v2hx|%v2hg\n", (char3)(i, 2, 3), (float2)(0.5f, i), (ushort2)(1, i), (half2)(0.25f, i));
}

// LAUNCH: entry=strings 0=in:i32:1 1.0=inout:u32:0*64
// CHECK-NEXT:yes   one ail
// CHECK-NEXT:odd 1
// CHECK-NEXT:caf\xe9 \xb5m
kernel void strings(global int *in) {
  constant char *names[] = {"zero", "one", "two"};
  printf("%s %5s %s\n", *in ? "yes" : "no", names[*in], &"tail"[1]);
  printf(*in & 1 ? "odd %d\n" : "even\n", *in);
  printf("caf\xe9 %s\n", "\xb5m");
}

// Five records of two words, in room for seven words.
// LAUNCH: entry=overflow spec=0:u32:5 0=inout:i32:0 1.0=inout:u32:0*8
// CHECK-NEXT:overflow[0]: -2
// CHECK-COUNT-3:7
// CHECK-NEXT:(cut short)
kernel void overflow(global int *results) { atomic_add(results, printf("%d\n", 7)); }
