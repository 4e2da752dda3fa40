// With --device-addresses a kernel's pointers are numbers that the host pushes, at each level and from its SPIR-V.
// DEFINE: %{vulkan} = --target=spirv1.6-vulkan1.3-compute --device-addresses
// DEFINE: %{run} = spirv-val --target-env vulkan1.3 %t.spv && run-vulkan %t.spv script=%s | FileCheck %s
// RUN: %clang-cl -cl-std=CL2.0 -O2 %s -o %t.bc && llspv %t.bc %{vulkan} -o %t.spv && %{run}
// RUN: %clang-cl -cl-std=CL2.0 -O0 -g %s -o %t.0.bc && llspv %t.0.bc -g %{vulkan} -o %t.spv && %{run}
// RUN: llspv %t.bc -o %t.kernel.spv && llspv %t.kernel.spv %{vulkan} -o %t.spv && %{run}

// A device with no other feature has neither 64-bit integers nor narrow storage.
// RUN: llspv %t.bc %{vulkan} --device-features=vulkan1.3,bufferDeviceAddress -o %t.spv
// RUN: run-vulkan --features=vulkan1.3,bufferDeviceAddress %t.spv script=%s | FileCheck %s
// RUN: llspv %t.bc --target=spirv1.0-vulkan1.0-compute --device-addresses --avoid-capability=Int64 -o %t.spv
// RUN: spirv-val --target-env vulkan1.0 %t.spv

// LAUNCH: entry=list address=in:u64:0,0,0,0,0,0 address=out:i32:3
// CHECK: list[@8]: 321 32 1
typedef struct Node {
  int value;
  global struct Node *next;
} Node;
kernel void list(volatile global Node *nodes, global int *out) {
  for (int i = 0; i < 3; i++) {
    nodes[i].value = i + 1;
    nodes[i].next = i ? (global Node *)&nodes[i - 1] : NULL;
  }
  int digits = 0;
  // lavapipe loads from a uniform address even where no invocation is active, so `node` is never null.
  for (volatile global Node *node = &nodes[2];; node = node->next) {
    digits = 10 * digits + node->value;
    if (!node->next) break;
  }
  out[0] = digits;
  out[1] = (ulong)nodes[2].next - (ulong)nodes[1].next + sizeof(Node);
  out[2] = nodes[1].next < nodes[2].next && nodes[1].next == nodes;
}

// LAUNCH: entry=span push=u32:2,0 address=in:f32:1,2,3 address=out:f32:1
// CHECK: span[@16]: 3
typedef struct {
  int index;
  constant float *from;
  global float *to;
} Span;
kernel void span(Span s) { *s.to = s.from[s.index]; }

// The offsets need more than 32 bits, and so does the distance between two pointers that are compared.
// LAUNCH: entry=far address=inout:i32:0,0,7 push=i64:5000000000,-4999999998
// CHECK: far[@0]: 7 0 7
kernel void far(global int *data, long there, long back) {
  global int *volatile away = data + there;
  data[0] = away[back];
  data[1] = data + (there << 30) == data;
}

// LAUNCH: entry=narrow spec=0:u32:3 address=inout:u8:1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16 address=out:u64:3
// CHECK: narrow[@0]: 1 2 3 4 5 6 7 8 9 20 30 40 13 1 2 16
// CHECK: narrow[@8]: 650777868590383874 1027 1284
typedef struct __attribute__((packed)) {
  uchar first;
  ulong number;
  uchar rest[4];
  ushort last;
} Packed;
kernel void narrow(global Packed *p, global ulong *out) {
  uint i = get_local_id(0);
  p->rest[i] = 10 * (i + 2);
  out[i] = i ? as_ushort(vload2(0, &p->first + i + 1)) : p->number;
  if (i == 2) p->last = 0x201;
}

// LAUNCH: entry=vectors address=inout:f32:0,1,2,3,4,5,6,7,8,9 address=inout:u16:0x3c00,0
// CHECK: vectors[@0]: 0 4 6 8 10 12 14 16 18 9
// CHECK: vectors[@8]: 15360 16896
kernel void vectors(global float *data, global half *halves) {
  vstore8(2 * vload8(0, data + 2), 0, data + 1);
  vstore_half(3 * vload_half(0, halves), 1, halves);
}

// LAUNCH: entry=copies address=inout:u8:1,2,3,4,5,6,7,8 push=u64:5
// CHECK: copies[@0]: 1 1 2 3 4 5 9 9
kernel void copies(global uchar *bytes, ulong count) {
  __builtin_memmove(bytes + 1, bytes, count);
  __builtin_memset(bytes + 6, 9, count - 3);
}

// The last to arrive reads what all the others wrote.
// LAUNCH: entry=publish groups=4 address=inout:i32:0,0,0,0 address=inout:i32:0,0
// CHECK: publish[@0]: 1 2 3 4
// CHECK: publish[@8]: 4 10
kernel void publish(global int *data, volatile global atomic_int *state) {
  data[get_global_id(0)] = get_global_id(0) + 1;
  if (atomic_fetch_add(state, 1) == 3) atomic_store(state + 1, data[0] + data[1] + data[2] + data[3]);
}
// RUN: llspv %t.bc %{vulkan} --entry=publish --emit=spvasm -o - | FileCheck %s --check-prefix=ORDERED
// ORDERED: OpMemoryModel PhysicalStorageBuffer64 GLSL450
// ORDERED: OpMemberDecorate {{.*}} 0 Coherent

// One pointer is an address or a variable's, in a register and in memory.
// LAUNCH: entry=mixed spec=0:u32:3 address=inout:i32:10 address=in:i32:7,8 address=in:u64:0,0,0 address=out:i32:9
// CHECK: mixed[@0]: 11
// CHECK: mixed[@24]: 11 21 31 7 200 300 12 21 42
constant int table[] = {100, 200, 300};
kernel void mixed(global int *data, constant int *given, global ulong *room, global int *out) {
  int *volatile global *slots = (int *volatile global *)room;
  local int shared;
  int own = 30, i = get_local_id(0);
  if (i == 1) shared = 20;
  slots[i] = i == 0 ? (int *)data : i == 1 ? (int *)&shared : (int *)&own;
  int *p = slots[i];
  out[i] = ++*p;
  out[3 + i] = (i ? table : given)[i];
  out[6 + i] = 10 * ((to_global(p) != NULL) + 2 * (to_local(p) != NULL) + 4 * (to_private(p) != NULL)) + get_fence(p);
}

// RUN: llspv %t.bc %{vulkan} --entry=far --reflect | FileCheck %s --check-prefix=REFLECT
// REFLECT: bufferDeviceAddress
// REFLECT:      "kind": "address",
// REFLECT-NEXT: "offset": 0,
// REFLECT-NEXT: "size": 8

// Addresses that do not fit in the push constants go in a uniform buffer, where clvk looks for them.
// RUN: llspv %t.bc %{vulkan} --entry=far --clspv-reflection --push-constant-bytes=8 -o %t.spv
// RUN: spirv-dis %t.spv | grep ArgumentPointerUniform
// RUN: clspv -x ir %t.bc -arch=spir64 -physical-storage-buffers -spv-version=1.5 -o %t.spv
// RUN: spirv-dis %t.spv | grep ArgumentPointerPushConstant

// RUN: not llspv %t.bc --target=spirv1.5-vulkan1.2-compute --device-addresses --device-features=vulkan1.2 -o %t.spv 2>&1 | \
// RUN:   FileCheck %s --check-prefix=LACKING
// LACKING: error: {{.*}}bufferDeviceAddress
// RUN: %clang-cl -cl-std=CL2.0 -O2 --target=spir %s -o %t.32.bc
// RUN: not llspv %t.32.bc %{vulkan} -o %t.spv 2>&1 | FileCheck %s --check-prefix=NARROW
// NARROW: error: {{.*}}a device address has 64 bits, and the data layout gives ptr addrspace(1) only 32
