; Khronos's grammar gives these instructions a result, so SPIRV-Tools cannot read them.
; RUN: llspv %s --ext=all -o %t.spv && llvm-spirv -r -emit-opaque-pointers %t.spv -o - | opt -S | FileCheck %s
target triple = "spirv64-unknown-unknown"

; CHECK: call spir_func void @__write_pipe_2_bl(target("spirv.Pipe", 1) %pipe, ptr addrspace(4) %packet, i32 8, i32 4)
; CHECK: ret i32 0
define spir_func i32 @send(target("spirv.Pipe", 1) %pipe, ptr addrspace(4) %packet) {
  %status = call i32 @__write_pipe_2_bl(target("spirv.Pipe", 1) %pipe, ptr addrspace(4) %packet, i32 8, i32 4)
  ret i32 %status
}

declare i32 @__write_pipe_2_bl(target("spirv.Pipe", 1), ptr addrspace(4), i32, i32)
