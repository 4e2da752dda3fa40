; A kernel's modes and arguments become metadata.
; RUN: llspv --passes=describe-kernels %s | FileCheck %s
lowered

; CHECK: @k({{.*}} !kernel_arg_addr_space {{.*}} !reqd_work_group_size [[SIZE:![0-9]+]]
; CHECK: [[SIZE]] = !{i32 8, i32 4, i32 1}
define spir_kernel void @k(i32 %x) entry_point Kernel "k" modes(LocalSize 8 4 1) {
  ret void
}
