; A clamp is min(max(x, low), high), also where low is above high and SPIR-V's instruction is undefined.
; RUN: cat %S/Inputs/results.ll %s > %t.ll
; RUN: llspv %t.ll -o %t.spv
; RUN: spirv-dis %t.spv | FileCheck %s --check-prefix=CODE --implicit-check-not=Clamp
; RUN: run-vulkan %t.spv script=%s | FileCheck %s --match-full-lines

; LAUNCH: entry=reversed 0=out:i32:3 1=out:f32:2
; CHECK: reversed[0]: -2 3 2
; CHECK: reversed[1]: 1 -3
; CODE: %reversed = OpFunction
define void @reversed() #1 {
  %signed = call i32 @llvm.spv.sclamp.i32(i32 0, i32 4, i32 -2)
  call void @int(i32 %signed)
  %unsigned = call i32 @llvm.spv.uclamp.i32(i32 0, i32 -1, i32 3)
  call void @int(i32 %unsigned)
  %zero = call i32 @llvm.spv.thread.id.i32(i32 0)
  %five = add i32 %zero, 5
  %varying = call i32 @llvm.spv.sclamp.i32(i32 0, i32 %five, i32 2)
  call void @int(i32 %varying)
  %one_lane = call fast <2 x float> @llvm.spv.nclamp.v2f32(<2 x float> zeroinitializer, <2 x float> <float 1.0, float -1.0>, <2 x float> <float 2.0, float -3.0>)
  call void @float2(<2 x float> %one_lane)
  ret void
}

; CODE: %ordered = OpFunction
; CODE: SClamp
; CODE: UClamp
; CODE: NClamp
define void @ordered() #1 {
  %signed = call i32 @llvm.spv.sclamp.i32(i32 0, i32 -2, i32 4)
  call void @int(i32 %signed)
  %unsigned = call i32 @llvm.spv.uclamp.i32(i32 0, i32 3, i32 -1)
  call void @int(i32 %unsigned)
  %lanes = call fast <2 x float> @llvm.spv.nclamp.v2f32(<2 x float> splat (float 5.0), <2 x float> <float -3.0, float -1.0>, <2 x float> <float -2.0, float 0.0>)
  call void @float2(<2 x float> %lanes)
  ret void
}
