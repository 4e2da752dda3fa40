; RUN: llspv %s --auxiliary-data --ext=+SPV_KHR_non_semantic_info -o %t.spv && spirv-val %t.spv
; RUN: llspv %t.spv --auxiliary-data -o %t.ll && FileCheck %s < %t.ll && opt -passes=verify -disable-output %t.ll
; CHECK: @table = available_externally addrspace(1) constant i32 7
; CHECK: define available_externally spir_func i32 @copy() {{.*}}!shape [[SHAPE:![0-9]+]]
; CHECK: [[SHAPE]] = !{!"tile", <2 x i32> <i32 4, i32 8>, [2 x float] [float 1.000000e+00, float 2.000000e+00]}
target triple = "spirv64-unknown-unknown"

@table = available_externally addrspace(1) constant i32 7

; A list for a parameter that has gone decorates nothing, and a kernel has no use for RelaxedPrecision.
define available_externally spir_func i32 @copy() !shape !0 !spirv.ParameterDecorations !{!{!{i32 19}}} !spirv.Decorations !{!{i32 0}} {
  %x = load i32, ptr addrspace(1) @table
  ret i32 %x
}

; Nor does Restrict say anything of a number.
define spir_kernel void @k(ptr addrspace(1) %out, float %unused) !spirv.ParameterDecorations !{!{!{i32 19}}, !{!{i32 19}}} {
  %x = call spir_func i32 @copy()
  store i32 %x, ptr addrspace(1) %out
  ret void
}

!0 = !{!"tile", <2 x i32> <i32 4, i32 8>, [2 x float] [float 1.0, float 2.0]}
