; A kernel becomes an entry point, with its modes.
; RUN: llspv --passes=declare-kernels %s | FileCheck %s
target triple = "spirv64"

; CHECK: @k() entry_point Kernel "k" modes(LocalSize 8 4 1)
define spir_kernel void @k() !reqd_work_group_size !{i32 8, i32 4, i32 1} {
  ret void
}
