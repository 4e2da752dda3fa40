// -g gives a Vulkan shader its source lines, and variables too if it may use non-semantic instructions.
// RUN: %clang-23 -cc1 -triple spirv1.6-unknown-vulkan1.3-compute -x hlsl -hlsl-entry main -finclude-default-header -I %examples -debug-info-kind=limited -emit-llvm-bc %s -o %t.bc
// RUN: llspv -g %t.bc -o %t.spv && spirv-val --target-env vulkan1.3 %t.spv
// RUN: spirv-dis %t.spv | FileCheck %s --check-prefix=LINES --implicit-check-not=OpExtInstImport
// RUN: llspv -g --ext=+SPV_KHR_non_semantic_info %t.bc -o %t.full.spv && spirv-val --target-env vulkan1.3 %t.full.spv
// RUN: spirv-dis %t.full.spv | FileCheck %s --check-prefix=FULL
// RUN: run-vulkan %t.spv entry=main groups=1 0=inout:u32:4 | FileCheck %s --check-prefix=RESULT
// RUN: run-vulkan %t.full.spv entry=main groups=1 0=inout:u32:4 | FileCheck %s --check-prefix=RESULT
// RUN: not llspv --debug-info=ocl-100 %t.bc -o %t.spv 2>&1 | FileCheck %s --check-prefix=REFUSED
// RESULT: main[0]: 7
// REFUSED: error: Vulkan accepts debug information only as lines, or in a NonSemantic format

RWStructuredBuffer<uint> data;

[numthreads(1, 1, 1)] void main() {
  uint total = 0;
  for (uint i = 0; i < data[0]; i++) {
    if (i == 2) total += 1;
    // LINES: [[FILE:%[0-9]+]] = OpString "{{.*}}shader.hlsl"
    // LINES: OpLine [[FILE]] [[@LINE+3]]
    // FULL: OpString "total"
    // FULL: DebugLine {{%[0-9]+}} %uint_[[@LINE+1]]
    total += i;
  }
  data[0] = total;
}
