// Clang up to 19 spawns the llvm-spirv that is first on PATH, as the link to llspv is here.
// RUN: clang-15 --target=spirv64 -c %s -o %t.15.spv && spirv-val %t.15.spv
// Clang 19 prefers an installed llvm-spirv-19, so that name gets a link too.
// RUN: rm -rf %t && mkdir %t && bash -c 'ln -s "$(command -v llspv)" "$0/llvm-spirv-19"' %t
// RUN: clang-19 -B%t --target=spirv64 -g -c %s -o %t.19.spv && spirv-val %t.19.spv
// RUN: spirv-dis %t.15.spv | FileCheck %s --check-prefix=OURS
// RUN: spirv-dis %t.19.spv | FileCheck %s --check-prefix=OURS
// RUN: run-opencl %t.15.spv script=%s %t.19.spv script=%s | FileCheck %s

// OURS: Generator: Khronos; 0

// LAUNCH: kernel=roots global=2 inout:f32:16,81
// CHECK-COUNT-2: roots[0]: 4 9
kernel void roots(global float *data) { data[get_global_id(0)] = sqrt(data[get_global_id(0)]); }
