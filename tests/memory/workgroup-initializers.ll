; An entry point stores only the initial values that it reaches, also through a call.
; RUN: llspv %s -o %t.spv && spirv-val --target-env vulkan1.3 %t.spv
; RUN: spirv-dis %t.spv | FileCheck %s --implicit-check-not=OpStore --implicit-check-not=OpControlBarrier

target triple = "spirv1.6-unknown-vulkan1.3-library"
@seven = internal addrspace(3) global i32 7
@nine = internal addrspace(3) global i32 9

; CHECK: %direct = OpFunction
; CHECK: OpStore %seven %uint_7
; CHECK: OpControlBarrier
define void @direct() #0 {
  atomicrmw add ptr addrspace(3) @seven, i32 1 monotonic
  ret void
}

; CHECK: %through_call = OpFunction
; CHECK: OpStore %nine %uint_9
; CHECK: OpControlBarrier
define void @through_call() #0 {
  call void @count()
  ret void
}

; CHECK: %neither = OpFunction
define void @neither() #0 {
  ret void
}

define internal void @count() noinline {
  atomicrmw add ptr addrspace(3) @nine, i32 1 monotonic
  ret void
}

attributes #0 = { "hlsl.shader"="compute" "hlsl.numthreads"="4,1,1" }
