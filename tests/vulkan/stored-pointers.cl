// A kernel keeps pointers in memory and in integers, whether they have 32 bits or 64.
// DEFINE: %{vulkan} = --target=spirv1.6-vulkan1.3-compute
// DEFINE: %{run} = spirv-val --target-env vulkan1.3 %t.spv && run-vulkan %t.spv script=%s | FileCheck %s
// RUN: %clang-cl -cl-std=CL2.0 -O2 --target=spir %s -o %t.bc && llspv %t.bc %{vulkan} -o %t.spv && %{run}
// RUN: %clang-cl -cl-std=CL2.0 -O0 --target=spir %s -o %t.bc && llspv %t.bc %{vulkan} -o %t.spv && %{run}
// RUN: %clang-cl -cl-std=CL2.0 -O2 %s -o %t.bc && llspv %t.bc %{vulkan} -o %t.spv && %{run}

// A list whose nodes point to each kind of memory. The first buffer is longer than a page.
// LAUNCH: entry=list 0=in:i32:1..3000 1=in:i32:7,8 2=out:i32:10 1.0=in:i32:50,0 push=u32:4 spec=3:u32:4
// CHECK: list[2]: 3000 1 8 1 30 2 40 4 50 1
typedef struct Node {
  struct Node *next;
  int *data;
} Node;
global int fifty = 50;
kernel void list(global int *large, global int *small, local int *tile, global int *out, int last) {
  int own = 40, *places[] = {large + 2999, small + 1, tile, &own, &fifty};
  *tile = 30;
  Node nodes[5];
  for (int i = 0; i <= last; i++) nodes[i] = (Node){i < last ? &nodes[i + 1] : NULL, places[i]};
  for (Node *node = nodes; node; node = node->next) {
    *out++ = *node->data;
    *out++ = !!to_global(node->data) + 2 * !!to_local(node->data) + 4 * !!to_private(node->data);
  }
}

// A pointer may be kept while it is far from its buffer, and may be made from an integer.
// LAUNCH: entry=integers 0=in:u8:1..20 1=in:u8:21..40 2=out:u32:5 push=u32:1,6000 1.0=in:i32:50,0
// CHECK: integers[2]: 24 4 29 1 0
kernel void integers(global uchar *a, global uchar *b, global uint *out, uint one, uint far) {
  global uchar *volatile kept[] = {a + far, b - far, (global uchar *)(size_t)far};
  out[0] = kept[one][far + 3];
  out[1] = *(kept[one - 1] - far + 3);
  out[2] = *(global uchar *)(((size_t)(one ? b : a) + one + 7) & -8);
  out[3] = kept[one] + far == b && kept[one] + far != a && (size_t)kept[one + 1] == far;
  out[4] = (kept[one] + far < a) != (b < a) || (b < a) != ((size_t)b < (size_t)a);
}

// LAUNCH: entry=table 0=out:u32:2 push=u32:1 1.0=in:i32:50,0
// CHECK: table[0]: 116 8
constant char *constant words[] = {"zero", "three", NULL};
kernel void table(global uint *out, uint one) {
  out[0] = *words[one];
  out[1] = words[one + 1] ? 0 : words[one][4] - words[one - 1][1] + 8;
}

// A kernel reaches only its own resources, even through a function that others call.
// LAUNCH: entry=few 0=inout:u32:5,6,0 push=u32:4 1.0=in:i32:50,0
// CHECK: few[0]: 5 6 6
// LAUNCH: entry=many 0=out:u32:1 1=in:u32:1 2=in:u32:2 3=in:u32:3 push=u32:2 1.0=in:i32:50,0
// CHECK: many[0]: 3
__attribute__((noinline)) uint peek(size_t address) { return *(global uint *)address; }
__attribute__((noinline)) uint peek_past(size_t address, uint bytes) { return peek(address + bytes); }
kernel void few(global uint *data, uint bytes) { data[2] = peek_past((size_t)data, bytes); }
kernel void many(global uint *out, global uint *a, global uint *b, global uint *c, uint i) {
  *out = peek_past((size_t)(i == 0 ? a : i == 1 ? b : c), 0);
}

// If the host binds one buffer as both lists, the pointer may be `a`. The runner cannot, so this looks for the access.
// RUN: llspv %t.bc %{vulkan} --entry=aliased -o - | spirv-dis | FileCheck %s --check-prefix=ALIASED
// ALIASED-COUNT-2: OpStore %{{.*}} %uint_999
kernel void aliased(global int *global *x, global int *global *y, global int *a, global int *b, int i) {
  x[0] = a;
  y[1] = b;
  *y[i] = 999;
}
