; A store keeps the channels that it does not name, however little the module says about the texel, and an access has
; the sign of its image's format.
; RUN: llspv %s -o %t.spv && spirv-val --target-env vulkan1.3 %t.spv
; RUN: run-vulkan %t.spv script=%s | FileCheck %s
; RUN: spirv-dis %t.spv | FileCheck %s --check-prefix=FORM
; RUN: llspv --target=spirv1.3-unknown-vulkan1.1-compute %s -o %t.spv && spirv-val --target-env vulkan1.1 %t.spv
; RUN: run-vulkan %t.spv script=%s | FileCheck %s

target triple = "spirv1.6-unknown-vulkan1.3-compute"
%Unknown = type target("spirv.Image", float, 5, 2, 0, 0, 2, 0)
%SignedByFormat = type target("spirv.Image", i32, 5, 2, 0, 0, 2, 24)
%UnsignedByFormat = type target("spirv.SignedImage", i32, 5, 2, 0, 0, 2, 33)

; FORM: NonWritable
; FORM-NOT: NonWritable

; LAUNCH: entry=first_channel 0=rwtexels:rgba:inout:f32:1..4 1=rwtexels:rgba:inout:f32:5..8
; CHECK: first_channel[0]: 9 2 3 4
; CHECK: first_channel[1]: 9 6 7 8
define void @first_channel() #0 {
  %sized = call %Unknown @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %unsized = call %Unknown @llvm.spv.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr null)
  %of_three = call dereferenceable(12) ptr addrspace(11) @llvm.spv.resource.getpointer(%Unknown %sized, i32 0)
  %of_any = call ptr addrspace(11) @llvm.spv.resource.getpointer(%Unknown %unsized, i32 0)
  store float 9.0, ptr addrspace(11) %of_three
  store float 9.0, ptr addrspace(11) %of_any
  ret void
}

; A whole texel is written without being read, and fills a view of any width.
; LAUNCH: entry=whole 2=rwtexels:rgba:inout:f32:1..4 3=rwtexels:rgba:in:f32:5..8
; CHECK: whole[2]: 5 6 7 0
; FORM-LABEL: %whole = OpFunction
; FORM: OpImageRead
; FORM-NOT: OpImageRead
; FORM: OpImageWrite
define void @whole() #0 {
  %to = call %Unknown @llvm.spv.resource.handlefrombinding(i32 0, i32 2, i32 1, i32 0, ptr null)
  %from = call %Unknown @llvm.spv.resource.handlefrombinding(i32 0, i32 3, i32 1, i32 0, ptr null)
  %source = call ptr addrspace(11) @llvm.spv.resource.getpointer(%Unknown %from, i32 0)
  %target = call dereferenceable(12) ptr addrspace(11) @llvm.spv.resource.getpointer(%Unknown %to, i32 0)
  %value = load <3 x float>, ptr addrspace(11) %source
  store <3 x float> %value, ptr addrspace(11) %target
  ret void
}

; LAUNCH: entry=signs 4=rwtexels:r:in:i32:-5 5=rwtexels:r:out:u32:1
; CHECK: signs[5]: 4294967291
define void @signs() #0 {
  %from = call %SignedByFormat @llvm.spv.resource.handlefrombinding(i32 0, i32 4, i32 1, i32 0, ptr null)
  %to = call %UnsignedByFormat @llvm.spv.resource.handlefrombinding(i32 0, i32 5, i32 1, i32 0, ptr null)
  %source = call ptr addrspace(11) @llvm.spv.resource.getpointer(%SignedByFormat %from, i32 0)
  %target = call ptr addrspace(11) @llvm.spv.resource.getpointer(%UnsignedByFormat %to, i32 0)
  %value = load i32, ptr addrspace(11) %source
  store i32 %value, ptr addrspace(11) %target
  ret void
}

attributes #0 = { "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }
