// The bitcode of each clang gives the SPIR-V that its text gives, and computes the right values.
// DEFINE: %{clang} = clang
// DEFINE: %{flags} = --target=spir64 -emit-llvm -cl-std=CL2.0 -Xclang -finclude-default-header -O2 -g %s
// DEFINE: %{check} = %{clang} %{flags} -c -o %t.bc && %{clang} %{flags} -S -o %t.ll && \
// DEFINE:   llspv -g %t.ll -o %t.text.spv && llspv -g %t.bc -o %t.debug.spv && cmp %t.text.spv %t.debug.spv && \
// DEFINE:   spirv-val %t.debug.spv && llspv %t.bc -o %t.spv && run-opencl %t.spv script=%s | FileCheck %s
// RUN: %{check}
// REDEFINE: %{clang} = clang-14
// RUN: %{check}
// REDEFINE: %{clang} = clang-19
// RUN: %{check}
// REDEFINE: %{clang} = %clang-23
// RUN: %{check}

// The newest one's debug information is written again in a form that the oldest accepts.
// RUN: llspv %t.bc --emit=bc -o %t.again.bc && opt-14 -verify -S %t.again.bc 2>&1 | FileCheck %s --check-prefix=DEBUG
// DEBUG-NOT: invalid debug info
// DEBUG-DAG: call void @llvm.dbg.value(metadata i32 addrspace(1)* %{{.*}}, metadata !DIExpression({{.*}})), !dbg
// DEBUG-DAG: !DIEnumerator(name: "DOWN", value: -3)
// DEBUG-DAG: !DIDerivedType(tag: DW_TAG_member, name: "weights", {{.*}} size: 64, offset: 64)

enum Step { DOWN = -3, UP = 2 };

typedef struct Node {
  const constant struct Node *next;
  int weights[2];
} Node;

constant Node third = {0, {1, 10}};
constant Node second = {&third, {100, 1000}};
constant Node first = {&second, {1, 10}};

// LAUNCH: kernel=walk global=4 out:i32:4 inout:i32:0
// CHECK: walk[0]: 0 -2 1000 999
// CHECK: walk[1]: 4
kernel void walk(global int *out, global int *visits) {
  size_t id = get_global_id(0);
  const constant Node *node = &first;
  int sum = 0;
  for (size_t i = 0; i < id; i++, node = node->next) {
    enum Step step = i & 1 ? UP : DOWN;
    sum += node->weights[i & 1] + step + (int)(i / 2);
  }
  out[id] = sum;
  atomic_inc(visits);
}
