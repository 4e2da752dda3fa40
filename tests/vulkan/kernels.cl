// An OpenCL kernel runs as a compute shader, at each level and pointer width, and from its SPIR-V.
// DEFINE: %{vulkan} = --target=spirv1.6-vulkan1.3-compute
// DEFINE: %{run} = spirv-val --target-env vulkan1.3 %t.spv && run-vulkan %t.spv script=%s | FileCheck %s
// RUN: %clang-cl -cl-std=CL2.0 -O2 %s -o %t.bc && llspv %t.bc %{vulkan} -o %t.spv && %{run}
// RUN: %clang-cl -cl-std=CL2.0 -O0 -g %s -o %t.0.bc && llspv %t.0.bc -g %{vulkan} -o %t.spv && %{run}
// RUN: %clang-cl -cl-std=CL2.0 -O2 --target=spir %s -o %t.32.bc && llspv %t.32.bc %{vulkan} -o %t.spv && %{run}
// RUN: llspv %t.bc -o %t.kernel.spv && llspv %t.kernel.spv %{vulkan} -o %t.spv && %{run}

// It is the same from the text format, and where no suffix says what the output is.
// RUN: llspv %t.kernel.spv %{vulkan} -o - | cmp - %t.spv
// RUN: llspv %t.bc -o %t.text.spt && llspv %t.text.spt %{vulkan} && cmp %t.text.spv %t.spv
// RUN: llspv %t.kernel.spv %{vulkan} --entry=ids -o - | spirv-val --target-env vulkan1.3 -

// The constants are 0 to 2 for the workgroup's size, 3 to 5 for the offset, 6 for the dimensions, and then `tile`'s.
// LAUNCH: entry=ids groups=2,2 spec=0:u32:2 spec=3:u32:10 spec=4:u32:20 spec=6:u32:2 0=out:u32:8
// CHECK: ids[0]: 10200 11200 12201 13201 10210 11210 12211 13211
__attribute__((noinline)) uint place(void) { return get_global_id(0) * 1000 + get_global_id(1) * 10 + get_group_id(0); }
kernel void ids(global uint *out) {
  bool is_right = get_global_size(0) == 4 && get_local_size(0) == 2 && get_global_offset(1) == 20 && get_work_dim() == 2;
  out[get_global_linear_id()] = is_right ? place() : 0;
}

// LAUNCH: entry=values 0=out:f32:3 push=i8:-2,0 push=u16:300 push=f32:0.5,1,2,3,4 push=u32:0,0 push=f64:7 push=u32:5,6
// CHECK: values[0]: 298 2 13
typedef struct {
  double d;
  int i[2];
} Pair;
kernel void values(char c, ushort s, float f, global float *out, float2 first, float2 second, long unused, Pair pair) {
  pair.i[c + 2]++;
  out[0] = c + s;
  out[1] = f * second.y + first.x - 1;
  out[2] = pair.d + pair.i[0];
}

// Values that do not fit in the push constants take the last binding.
// LAUNCH: entry=many 0=out:i32:1 1=in:i32:1,0,0,0,0,0,0,0,0,0,0,0,0,0,0,2,3,0,0,0,0,0,0,0,0,0,0,0,0,0,0,4,5
// CHECK: many[0]: 12345
kernel void many(int16 a, int16 b, int c, global int *out) { *out = a.s0 * 10000 + a.sf * 1000 + b.s0 * 100 + b.sf * 10 + c; }

// Seven bytes of local memory, which are read as a word too.
// LAUNCH: entry=reverse spec=0:u32:7 spec=7:u32:7 0=in:u8:1,2,3,4,5,6,7,0 1=out:u32:7
// CHECK: reverse[1]: 67305985 6 5 4 3 2 1
kernel void reverse(constant uchar *in, local uchar *tile, global uint *out) {
  uint i = get_local_id(0);
  tile[i] = in[i];
  barrier(CLK_LOCAL_MEM_FENCE);
  out[i] = i ? tile[get_local_size(0) - 1 - i] : *(local uint *)tile;
}

// A kernel may call another, and pass generic pointers.
// LAUNCH: entry=outer spec=0:u32:4 0=inout:i32:1,2,3,4 1=inout:i32:0
// CHECK: outer[0]: 2 4 6 8
// CHECK: outer[1]: 20
void twice(int *p) { *p *= 2; }
kernel void inner(global int *data) { twice(data + get_global_id(0)); }
kernel void outer(global int *data, global int *sum) {
  inner(data);
  atomic_add(sum, data[get_global_id(0)]);
}

// The last work-item of five, in workgroups of two, from the offset 100.
// RUN: llspv %t.bc %{vulkan} --entry=last --non-uniform-groups -o %t.spv
// RUN: run-vulkan %t.spv entry=last 0=out:u32:6 push=u32:104,0,0,2,0,0,100,0,0,5,1,1,3,1,1,2,1,1 | \
// RUN:   FileCheck %s --check-prefix=REGION
// REGION: last[0]: 104 2 4 3 2 1
kernel void last(global uint *out) {
  out[0] = get_global_id(0);
  out[1] = get_group_id(0);
  out[2] = get_global_linear_id();
  out[3] = get_num_groups(0);
  out[4] = get_enqueued_local_size(0);
  out[5] = get_local_size(0);
}
