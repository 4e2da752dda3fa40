; SPIR-V's own instructions on emulated integers.
; RUN: llspv %s --avoid-capability=Int8,Int16,Int64 -o %t.spv && spirv-val --target-env vulkan1.3 %t.spv
; RUN: run-vulkan %t.spv script=%s | FileCheck %s
; RUN: llspv %s --avoid-capability=Int8,Int16,Int64 --ext=+SPV_KHR_shader_clock --emit=spvasm -o - \
; RUN:   | FileCheck %s --check-prefix=CLOCK
; CLOCK: [[WORDS:%[0-9]+]] = OpTypeVector {{%[0-9]+}} 2
; CLOCK: OpReadClockKHR [[WORDS]]
target triple = "spirv1.6-unknown-vulkan1.3-compute"

%Buffer = type target("spirv.VulkanBuffer", [0 x i64], 12, 1)

declare i64 @_Z12__spirv_SModll(i64, i64)
declare i64 @_Z15__spirv_SNegatel(i64)
declare i64 @_Z24__spirv_ShiftLeftLogicallc(i64, i8)
declare i8 @_Z11__spirv_Notc(i8)
declare i1 @_Z17__spirv_SLessThancc(i8, i8)
declare i64 @_Z14__spirv_Selectbll(i1, i64, i64)
declare i64 @_Z30__spirv_GroupNonUniformShuffleils(i32, i64, i16) convergent
declare <4 x i32> @_Z29__spirv_GroupNonUniformBallotib(i32, i1) convergent
declare i64 @_Z37__spirv_GroupNonUniformBallotBitCountiiDv4_j(i32, i32, <4 x i32>) convergent

; LAUNCH: entry=main 0=inout:i64:-10000000000,7,0*4
; CHECK: main[0]: 3 10000000000 -1280000000000 248 7 1
define void @main() convergent "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %buffer = call %Buffer @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %data = call ptr addrspace(11) @llvm.spv.resource.getpointer(%Buffer %buffer, i32 0)
  %given = load <2 x i64>, ptr addrspace(11) %data
  %x = extractelement <2 x i64> %given, i32 0
  %y = extractelement <2 x i64> %given, i32 1
  %byte = trunc i64 %y to i8
  %r0 = call i64 @_Z12__spirv_SModll(i64 %x, i64 %y)
  %r1 = call i64 @_Z15__spirv_SNegatel(i64 %x)
  %r2 = call i64 @_Z24__spirv_ShiftLeftLogicallc(i64 %x, i8 %byte)
  %flipped = call i8 @_Z11__spirv_Notc(i8 %byte)
  %r3 = zext i8 %flipped to i64
  %is.less = call i1 @_Z17__spirv_SLessThancc(i8 %flipped, i8 %byte)
  %now = call i64 @llvm.readcyclecounter()
  %chosen = call i64 @_Z14__spirv_Selectbll(i1 %is.less, i64 %y, i64 %now)
  %r4 = call i64 @_Z30__spirv_GroupNonUniformShuffleils(i32 3, i64 %chosen, i16 0)
  %votes = call <4 x i32> @_Z29__spirv_GroupNonUniformBallotib(i32 3, i1 true)
  %r5 = call i64 @_Z37__spirv_GroupNonUniformBallotBitCountiiDv4_j(i32 3, i32 0, <4 x i32> %votes)
  %a0 = insertvalue [6 x i64] poison, i64 %r0, 0
  %a1 = insertvalue [6 x i64] %a0, i64 %r1, 1
  %a2 = insertvalue [6 x i64] %a1, i64 %r2, 2
  %a3 = insertvalue [6 x i64] %a2, i64 %r3, 3
  %a4 = insertvalue [6 x i64] %a3, i64 %r4, 4
  %a5 = insertvalue [6 x i64] %a4, i64 %r5, 5
  store [6 x i64] %a5, ptr addrspace(11) %data
  ret void
}
