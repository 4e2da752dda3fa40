; The arithmetic intrinsics give HLSL's values. Vulkan 1.1 has no integer dot product, so it takes the expansions.
; RUN: cat %S/Inputs/results.ll %s > %t.ll
; RUN: llspv %t.ll -o %t.spv
; RUN: run-vulkan %t.spv script=%s | FileCheck %s --match-full-lines
; RUN: llspv %t.ll --target spirv1.3-vulkan1.1-compute -o %t.old.spv
; RUN: spirv-val --target-env vulkan1.1 %t.old.spv
; RUN: run-vulkan %t.old.spv script=%s | FileCheck %s --match-full-lines

; LAUNCH: entry=lanewise 1=out:f32:11
; CHECK: lanewise[1]: 0.75 12.5 3 0 1 0.25 0.5 0 1 180 1
define void @lanewise() #1 {
  %frac = call float @llvm.spv.frac.f32(float -1.25)
  call void @float(float %frac)
  %lerp = call float @llvm.spv.lerp.f32(float 10.0, float 20.0, float 0.25)
  call void @float(float %lerp)
  %clamp = call float @llvm.spv.nclamp.f32(float 7.0, float 1.0, float 3.0)
  call void @float(float %clamp)
  %saturate = call <2 x float> @llvm.spv.saturate.v2f32(<2 x float> <float 0x7FF8000000000000, float 4.0>)
  call void @float2(<2 x float> %saturate)
  %rsqrt = call float @llvm.spv.rsqrt.f32(float 16.0)
  call void @float(float %rsqrt)
  %smooth = call float @llvm.spv.smoothstep.f32(float 2.0, float 4.0, float 3.0)
  call void @float(float %smooth)
  %step = call <2 x float> @llvm.spv.step.v2f32(<2 x float> splat (float 2.0), <2 x float> <float 1.0, float 2.0>)
  call void @float2(<2 x float> %step)
  %degrees = call double @llvm.spv.degrees.f64(double 0x400921FB54442D18)
  %degrees32 = fptrunc double %degrees to float
  call void @float(float %degrees32)
  %radians = call double @llvm.spv.radians.f64(double 0x404CA5DC1A63C1F8)
  %radians32 = fptrunc double %radians to float
  call void @float(float %radians32)
  ret void
}

; LAUNCH: entry=geometry 1=out:f32:13
; CHECK: geometry[1]: 5 3 10 0 1 -3 1 2 0 -1 -1 -2 11
define void @geometry() #1 {
  %length = call float @llvm.spv.length.v2f32(<2 x float> <float 3.0, float 4.0>)
  call void @float(float %length)
  %short = call float @llvm.spv.length.v1f32(<1 x float> <float -3.0>)
  call void @float(float %short)
  %distance = call float @llvm.spv.distance.v2f32(<2 x float> <float 7.0, float 9.0>, <2 x float> splat (float 1.0))
  call void @float(float %distance)
  %unit = call <2 x float> @llvm.spv.normalize.v2f32(<2 x float> <float 0.0, float 4.0>)
  call void @float2(<2 x float> %unit)
  %cross = call <3 x float> @llvm.spv.cross.v3f32(<3 x float> <float 1.0, float 2.0, float 3.0>, <3 x float> <float 4.0, float 5.0, float 6.0>)
  %cross.x = extractelement <3 x float> %cross, i32 0
  call void @float(float %cross.x)
  %reflected = call <2 x float> @llvm.spv.reflect.v2f32(<2 x float> <float 1.0, float -2.0>, <2 x float> <float 0.0, float 1.0>)
  call void @float2(<2 x float> %reflected)
  %refracted = call <2 x float> @llvm.spv.refract.v2f32.f64(<2 x float> <float 0.0, float -1.0>, <2 x float> <float 0.0, float 1.0>, double 0.5)
  call void @float2(<2 x float> %refracted)
  %facing = call <2 x float> @llvm.spv.faceforward.v2f32(<2 x float> <float 1.0, float 2.0>, <2 x float> splat (float 1.0), <2 x float> splat (float 1.0))
  call void @float2(<2 x float> %facing)
  %dot = call float @llvm.spv.fdot.v2f32(<2 x float> <float 1.0, float 2.0>, <2 x float> <float 3.0, float 4.0>)
  call void @float(float %dot)
  ret void
}

; LAUNCH: entry=integers 0=out:i32:11
; CHECK: integers[0]: -3 9 -1 1 -1 0 -5 35 1005 1261 -1073726464
define void @integers() #1 {
  %signed = call i32 @llvm.spv.sclamp.i32(i32 -7, i32 -3, i32 9)
  call void @int(i32 %signed)
  %unsigned = call i32 @llvm.spv.uclamp.i32(i32 -7, i32 3, i32 9)
  call void @int(i32 %unsigned)
  %sign = call <2 x i32> @llvm.spv.sign.v2i64(<2 x i64> <i64 -4294967296, i64 4294967296>)
  call void @int2(<2 x i32> %sign)
  %float_sign = call <2 x i32> @llvm.spv.sign.v2f32(<2 x float> <float -0.5, float 0.0>)
  call void @int2(<2 x i32> %float_sign)
  %dot = call i32 @llvm.spv.sdot.v2i32(<2 x i32> <i32 1, i32 -2>, <2 x i32> <i32 3, i32 4>)
  call void @int(i32 %dot)
  %long = call i32 @llvm.spv.udot.v5i32(<5 x i32> <i32 1, i32 2, i32 3, i32 4, i32 5>, <5 x i32> <i32 5, i32 4, i32 3, i32 2, i32 1>)
  call void @int(i32 %long)
  ; The sum comes first. The bytes are (-1 or 255, 3, 0, 0) and (1, 2, 0, 0).
  %bytes = call i32 @llvm.spv.dot4add.i8packed(i32 1000, i32 1023, i32 513)
  call void @int(i32 %bytes)
  %unsigned_bytes = call i32 @llvm.spv.dot4add.u8packed(i32 1000, i32 1023, i32 513)
  call void @int(i32 %unsigned_bytes)
  %halves = call <2 x float> @llvm.spv.unpackhalf2x16.v2f32(i32 1006682112)
  %swapped = shufflevector <2 x float> %halves, <2 x float> poison, <2 x i32> <i32 1, i32 0>
  %packed = call i32 @llvm.spv.packhalf2x16.i32.v2f32(<2 x float> %swapped)
  call void @int(i32 %packed)
  ret void
}

; LAUNCH: entry=bits 0=out:i32:14
; CHECK: bits[0]: 40 3 -1 40 3 -1 32 -1 2 -1 15 1 4 31
define void @bits() #1 {
  %high = call <2 x i32> @llvm.spv.firstbituhigh.v2i64(<2 x i64> <i64 1099511627784, i64 9>)
  call void @int2(<2 x i32> %high)
  %low = call <2 x i32> @llvm.spv.firstbitlow.v2i64(<2 x i64> <i64 0, i64 1099511627776>)
  call void @int2(<2 x i32> %low)
  %both = call i32 @llvm.spv.firstbitlow.i64(i64 1099511627784)
  call void @int(i32 %both)
  %signed = call <2 x i32> @llvm.spv.firstbitshigh.v2i64(<2 x i64> <i64 -1, i64 -4294967297>)
  call void @int2(<2 x i32> %signed)
  %none = call i32 @llvm.spv.firstbituhigh.i64(i64 0)
  call void @int(i32 %none)
  %short = call <2 x i32> @llvm.spv.firstbitshigh.v2i16(<2 x i16> <i16 -8, i16 -1>)
  call void @int2(<2 x i32> %short)
  %unsigned_short = call <2 x i32> @llvm.spv.firstbituhigh.v2i16(<2 x i16> <i16 -8, i16 2>)
  call void @int2(<2 x i32> %unsigned_short)
  %word = call <2 x i32> @llvm.spv.firstbitlow.v2i32(<2 x i32> <i32 48, i32 -2147483648>)
  call void @int2(<2 x i32> %word)
  ret void
}

; LAUNCH: entry=tests 0=out:i32:11
; CHECK: tests[0]: 0 1 1 0 1 1 0 1 0 1 0
define void @tests() #1 {
  %all = call i1 @llvm.spv.all.v6i32(<6 x i32> <i32 1, i32 2, i32 3, i32 4, i32 5, i32 0>)
  call void @bool(i1 %all)
  %any = call i1 @llvm.spv.any.v5i1(<5 x i1> <i1 false, i1 false, i1 false, i1 false, i1 true>)
  call void @bool(i1 %any)
  %nan_is_true = call i1 @llvm.spv.all.v2f32(<2 x float> <float 0x7FF8000000000000, float 1.0>)
  call void @bool(i1 %nan_is_true)
  %zero_is_false = call i1 @llvm.spv.any.f32(float -0.0)
  call void @bool(i1 %zero_is_false)
  %inf = call i1 @llvm.spv.isinf.f32(float 0xFFF0000000000000)
  call void @bool(i1 %inf)
  %nan = call <6 x i1> @llvm.spv.isnan.v6f32(<6 x float> <float 1.0, float 1.0, float 1.0, float 1.0, float 0x7FF8000000000000, float 1.0>)
  %tail = shufflevector <6 x i1> %nan, <6 x i1> poison, <2 x i32> <i32 4, i32 5>
  %nans = zext <2 x i1> %tail to <2 x i32>
  call void @int2(<2 x i32> %nans)
  %finite = call <2 x i1> @llvm.spv.isfinite.v2f32(<2 x float> <float 0.0, float 0x7FF0000000000000>)
  %finites = zext <2 x i1> %finite to <2 x i32>
  call void @int2(<2 x i32> %finites)
  %normal = call <2 x i1> @llvm.spv.isnormal.v2f32(<2 x float> <float -1.0, float 0.0>)
  %normals = zext <2 x i1> %normal to <2 x i32>
  call void @int2(<2 x i32> %normals)
  ret void
}
