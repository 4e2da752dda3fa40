// A kernel for a device without Int64 keeps the layout of its arguments and its memory.
// RUN: clang -cl-std=CL2.0 -target spir -O2 -c -emit-llvm %s -o %t.bc
// RUN: llspv %t.bc --avoid-capability=Int64 -o %t.spv && spirv-val %t.spv
// RUN: spirv-dis %t.spv | FileCheck %s --check-prefix=TYPES --implicit-check-not='OpTypeInt 64'
// The runtime's vectoriser may crash on 32-bit pointers, which its device does not have.
// RUN: env CL_CONFIG_USE_VECTORIZER=False run-opencl %t.spv script=%s | FileCheck %s
// TYPES: OpTypeInt 32

typedef struct {
  char tag;
  long value;
} Record;

constant Record records[2] = {{1, -5}, {2, 0x123456789}};

// LAUNCH: kernel=layout out:x64:3 x64:0xffffffff i32:1
// CHECK: layout[0]: 0000000223456788 0000000000000002 0000000123456789
kernel void layout(global long *out, long x, int i) {
  out[0] = records[i].value + x;
  global Record *record = (global Record *)(out + 1);
  out[1] = 0;
  record->tag = records[i].tag;
  record->value = records[i].value;
}

// LAUNCH: kernel=builtins inout:i64:9000000000000000000,-3,0*5 f32:1e19
// CHECK: builtins[0]: -2 9223372036854775807 4499999999999999998 1 9223372036854775807 9000000000000000000 -3
kernel void builtins(global long *data, float large) {
  long2 x = vload2(0, data);
  vstore2(x, 0, data + 5);
  data[0] = mul_hi(x.x, x.y);
  data[1] = add_sat(x.x, x.x);
  data[2] = hadd(x.x, x.y);
  data[3] = clz(x.x);
  data[4] = convert_long_sat(large);
}

// LAUNCH: kernel=groups global=4 local=4 inout:i64:4294967295,1,-7,8589934592,0*8
// CHECK: groups[0]: 4294967295 1 -7 8589934592 4294967295 4294967296 4294967289 12884901881 4294967295 1 -7 -7
kernel void groups(global long *data) {
  size_t i = get_local_id(0);
  data[4 + i] = work_group_scan_inclusive_add(data[i]);
  data[8 + i] = work_group_scan_inclusive_min(data[i]);
}

// The driver has this function only for 64-bit addresses.
// RUN: clang -cl-std=CL2.0 -target spir -O2 -c -emit-llvm %s -DCOPIES -o - | llspv - --avoid-capability=Int64 -o - | spirv-val
#ifdef COPIES
kernel void copies(global long3 *from, local long3 *to) {
  event_t event = async_work_group_copy(to, from, 4, 0);
  wait_group_events(1, &event);
}
#endif
