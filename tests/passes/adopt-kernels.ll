; A kernel becomes a compute entry point, and copies a struct that it may write.
; RUN: llspv --passes=resolve-aliases,adopt-kernels %s | FileCheck %s
target triple = "spirv1.6-unknown-vulkan1.3-compute"

; CHECK: define internal void @helper
define void @helper() {
  ret void
}

; CHECK: entry_point GLCompute "k"
; CHECK-NEXT: [[COPY:%.*]] = alloca [2 x i32]
; CHECK-NEXT: call void @llvm.memcpy{{.*}}(ptr [[COPY]], ptr %pair, i32 8
; CHECK-NEXT: store i32 1, ptr [[COPY]]
define spir_kernel void @k(ptr byval([2 x i32]) %pair) {
  store i32 1, ptr %pair
  ret void
}
