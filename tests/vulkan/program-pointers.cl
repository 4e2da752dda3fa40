// Variables of the program that point to each other stay constants, if no store can reach them.
// RUN: %clang-cl -cl-std=CL2.0 -O0 %s -o %t.bc && llspv %t.bc --target=spirv1.6-vulkan1.3-compute --entry=follow -o %t.spv
// RUN: run-vulkan %t.spv entry=follow spec=0:u32:2 0=out:i32:2 | FileCheck %s --check-prefix=FOLLOW
// FOLLOW: follow[0]: 5 6
typedef struct Node {
  int value;
  global struct Node *next;
} Node;
global Node last = {6, NULL}, first = {5, &last};
kernel void follow(global int *out) {
  global Node *node = &first;
  if (get_local_id(0)) node = node->next;
  out[get_local_id(0)] = node->value;
}

// One that is written may hold a device address.
// RUN: llspv %t.bc --target=spirv1.6-vulkan1.3-compute --entry=keep --device-addresses -o %t.spv
// RUN: run-vulkan %t.spv entry=keep spec=0:u32:2 0=in:u64:0 address=out:i32:2 | FileCheck %s --check-prefix=KEEP
// KEEP: keep[@0]: 1 2
global int *global kept;
kernel void keep(global int *out) {
  if (get_local_id(0)) kept = out;
  barrier(CLK_GLOBAL_MEM_FENCE);
  kept[get_local_id(0)] = get_local_id(0) + (to_global(&kept) != NULL);
}
