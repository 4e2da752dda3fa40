// A pointer to a variable of the program means the same in a later launch, of any kernel. The second launch is given
// the words that the first one wrote.
// DEFINE: %{compile} = llspv %t.bc --target=spirv1.6-vulkan1.3-compute -o %t.spv
// DEFINE: %{pass-on} = sed 's/.*: //; s/ /,/g; s/.*/LAUNCH: entry=take PLACE=in:u32:&/'
// DEFINE: %{buffers} = %{compile} && run-vulkan %t.spv entry=give 0=out:u32:8 push=u32:1 1.0=in:i32:5..8 \
// DEFINE:   | %{pass-on} | sed 's/PLACE/0/; s/$/ 1=out:i32:4 1.0=in:i32:5..8/' > %t.script \
// DEFINE:   && run-vulkan %t.spv script=%t.script | FileCheck %s
// DEFINE: %{addresses} = %{compile} --device-addresses \
// DEFINE:   && run-vulkan %t.spv entry=give address=out:u32:8 push=u32:1 0=in:i32:5..8 \
// DEFINE:   | %{pass-on} | sed 's/PLACE/address/; s/$/ address=out:i32:4 0=in:i32:5..8/' > %t.script \
// DEFINE:   && run-vulkan %t.spv script=%t.script | FileCheck %s
// RUN: %clang-cl -cl-std=CL2.0 -O2 %s -o %t.bc && %{buffers} && %{addresses}
// RUN: %clang-cl -cl-std=CL2.0 -O0 %s -o %t.bc && %{buffers} && %{addresses}
// RUN: %clang-cl -cl-std=CL2.0 -O2 --target=spir %s -o %t.bc && %{buffers}
// CHECK: take[{{.*}}]: 6 22 7 33
constant int table[4] = {11, 22, 33, 44};
global int counts[4] = {5, 6, 7, 8};
typedef struct Kept {
  global int *count;
  constant int *entry;
  uintptr_t count_number, entry_number;
} Kept;

kernel void give(global Kept *kept, int i) {
  *kept = (Kept){counts + i, table + i, (uintptr_t)(counts + i + 1), (uintptr_t)(table + i + 1)};
}

kernel void take(global Kept *kept, global int *out) {
  out[0] = *kept->count;
  out[1] = *kept->entry;
  out[2] = *(global int *)kept->count_number;
  out[3] = *(constant int *)kept->entry_number;
}
