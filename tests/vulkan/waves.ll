; Thread ids, waves, quads and derivatives. Each row of results has a number for each of four threads.
; RUN: cat %S/Inputs/results.ll %s > %t.ll
; RUN: llspv %t.ll -o %t.spv
; RUN: run-vulkan %t.spv script=%s | FileCheck %s
; RUN: not llspv %t.ll --target spirv-vulkan1.0-compute -o %t.spv 2>&1 | FileCheck %s --check-prefix=OLD
; OLD: needs SPIR-V 1.3; allow it with a triple such as spirv1.3-vulkan1.1

define internal void @row(i32 %row, i32 %value) {
  %thread = call i32 @llvm.spv.flattened.thread.id.in.group()
  %start = mul i32 %row, 4
  %index = add i32 %start, %thread
  call void @int_at(i32 %index, i32 %value)
  ret void
}

; LAUNCH: entry=reductions 0=out:i32:52
; CHECK: reductions[0]:
define void @reductions() #4 {
  %lane = call i32 @__hlsl_wave_get_lane_index()
  %x = sub i32 %lane, 1
  %y = add i32 %lane, 2
  %f = sitofp i32 %x to float
  ; CHECK-SAME: {{^}} 2 2 2 2
  %sum = call i32 @llvm.spv.wave.reduce.sum.i32(i32 %x)
  call void @row(i32 0, i32 %sum)
  ; CHECK-SAME: {{^}} 120 120 120 120
  %product = call i32 @llvm.spv.wave.product.i32(i32 %y)
  call void @row(i32 1, i32 %product)
  ; CHECK-SAME: {{^}} 2 2 2 2
  %max = call i32 @llvm.spv.wave.reduce.max.i32(i32 %x)
  call void @row(i32 2, i32 %max)
  ; CHECK-SAME: {{^}} -1 -1 -1 -1
  %min = call i32 @llvm.spv.wave.reduce.min.i32(i32 %x)
  call void @row(i32 3, i32 %min)
  ; CHECK-SAME: {{^}} -1 -1 -1 -1
  %umax = call i32 @llvm.spv.wave.reduce.umax.i32(i32 %x)
  call void @row(i32 4, i32 %umax)
  ; CHECK-SAME: {{^}} 0 0 0 0
  %umin = call i32 @llvm.spv.wave.reduce.umin.i32(i32 %x)
  call void @row(i32 5, i32 %umin)
  ; CHECK-SAME: {{^}} 0 0 0 0
  %and = call i32 @llvm.spv.wave.reduce.and.i32(i32 %y)
  call void @row(i32 6, i32 %and)
  ; CHECK-SAME: {{^}} 7 7 7 7
  %or = call i32 @llvm.spv.wave.reduce.or.i32(i32 %y)
  call void @row(i32 7, i32 %or)
  ; CHECK-SAME: {{^}} -4 -4 -4 -4
  %xor = call i32 @llvm.spv.wave.reduce.xor.i32(i32 %x)
  call void @row(i32 8, i32 %xor)
  ; CHECK-SAME: {{^}} 0 2 5 9
  %before = call i32 @llvm.spv.wave.prefix.sum.i32(i32 %y)
  call void @row(i32 9, i32 %before)
  ; CHECK-SAME: {{^}} 1 2 6 24
  %factorial = call i32 @llvm.spv.wave.prefix.product.i32(i32 %y)
  call void @row(i32 10, i32 %factorial)
  ; CHECK-SAME: {{^}} -1 -1 -1 -1
  %fmin.0 = call float @llvm.spv.wave.reduce.min.f32(float %f)
  %fmin = fptosi float %fmin.0 to i32
  call void @row(i32 11, i32 %fmin)
  ; CHECK-SAME: {{^}} 0 -1 -1 0
  %fsum.0 = call float @llvm.spv.wave.prefix.sum.f32(float %f)
  %fsum = fptosi float %fsum.0 to i32
  call void @row(i32 12, i32 %fsum)
  ret void
}

; LAUNCH: entry=votes 0=out:i32:48
; CHECK: votes[0]:
define void @votes() #4 {
  %lane = call i32 @__hlsl_wave_get_lane_index()
  %x = sub i32 %lane, 1
  %y = add i32 %lane, 2
  %odd = trunc i32 %lane to i1
  %pair = insertelement <2 x i32> splat (i32 7), i32 %x, i32 1
  ; CHECK-SAME: {{^}} 0 0 0 0
  %all.0 = call i1 @llvm.spv.wave.all(i1 %odd)
  %all = zext i1 %all.0 to i32
  call void @row(i32 0, i32 %all)
  ; CHECK-SAME: {{^}} 1 1 1 1
  %any.0 = call i1 @llvm.spv.wave.any(i1 %odd)
  %any = zext i1 %any.0 to i32
  call void @row(i32 1, i32 %any)
  ; CHECK-SAME: {{^}} 1 0 0 0
  %first.0 = call i1 @llvm.spv.wave.is.first.lane()
  %first = zext i1 %first.0 to i32
  call void @row(i32 2, i32 %first)
  ; CHECK-SAME: {{^}} 1 1 1 1
  %equal.0 = call <2 x i1> @llvm.spv.wave.all.equal.v2i32(<2 x i32> %pair)
  %equal.1 = bitcast <2 x i1> %equal.0 to i2
  %equal = zext i2 %equal.1 to i32
  call void @row(i32 3, i32 %equal)
  ; CHECK-SAME: {{^}} 10 10 10 10
  %ballot.0 = call <4 x i32> @llvm.spv.subgroup.ballot(i1 %odd)
  %ballot = extractelement <4 x i32> %ballot.0, i32 0
  call void @row(i32 4, i32 %ballot)
  ; CHECK-SAME: {{^}} 10 10 10 10
  %ballot22.0 = call <4 x i32> @llvm.spv.wave.ballot(i1 %odd)
  %ballot22 = extractelement <4 x i32> %ballot22.0, i32 0
  call void @row(i32 5, i32 %ballot22)
  ; CHECK-SAME: {{^}} 2 2 2 2
  %count = call i32 @llvm.spv.wave.active.countbits(i1 %odd)
  call void @row(i32 6, i32 %count)
  ; CHECK-SAME: {{^}} 0 0 1 1
  %earlier = call i32 @llvm.spv.subgroup.prefix.bit.count(i1 %odd)
  call void @row(i32 7, i32 %earlier)
  ; CHECK-SAME: {{^}} 5 4 3 2
  %read.0 = sub i32 3, %lane
  %read = call i32 @llvm.spv.wave.readlane.i32(i32 %y, i32 %read.0)
  call void @row(i32 8, i32 %read)
  ; CHECK-SAME: {{^}} 3 2 5 4
  %across = call i32 @llvm.spv.quad.read.across.x.i32(i32 %y)
  call void @row(i32 9, i32 %across)
  ; CHECK-SAME: {{^}} 4 5 2 3
  %down = call i32 @llvm.spv.quad.read.across.y.i32(i32 %y)
  call void @row(i32 10, i32 %down)
  ; CHECK-SAME: {{^}} 5 4 3 2
  %diagonal = call i32 @llvm.spv.quad.read.across.diagonal.i32(i32 %y)
  call void @row(i32 11, i32 %diagonal)
  ret void
}

; LAUNCH: entry=derivatives 0=out:i32:12
; CHECK: derivatives[0]:
define void @derivatives() #4 {
  ; The quad holds 0 and 1 above 4 and 9.
  %id = call i32 @llvm.spv.thread.id.i32(i32 0)
  %square = mul i32 %id, %id
  %f = uitofp i32 %square to float
  ; CHECK-SAME: {{^}} 1 1 5 5
  %x_fine.0 = call float @llvm.spv.ddx.fine.f32(float %f)
  %x_fine = fptosi float %x_fine.0 to i32
  call void @row(i32 0, i32 %x_fine)
  ; CHECK-SAME: {{^}} 4 8 4 8
  %y_fine.0 = call float @llvm.spv.ddy.fine.f32(float %f)
  %y_fine = fptosi float %y_fine.0 to i32
  call void @row(i32 1, i32 %y_fine)
  ; CHECK-SAME: {{^}} 1 1 5 5
  %half.0 = fptrunc float %f to half
  %half.1 = call half @llvm.spv.ddx.fine.f16(half %half.0)
  %half = fptosi half %half.1 to i32
  call void @row(i32 2, i32 %half)
  ret void
}

; LAUNCH: entry=planar_derivatives 0=out:i32:20
; CHECK: planar_derivatives[0]:
define void @planar_derivatives() #4 {
  ; On a plane, coarse and fine agree. The quad holds 0 and 1 above 2 and 3.
  %id = call i32 @llvm.spv.thread.id.i32(i32 0)
  %f = uitofp i32 %id to float
  ; CHECK-SAME: {{^}} 1 1 1 1
  %x.0 = call float @llvm.spv.ddx.f32(float %f)
  %x = fptosi float %x.0 to i32
  call void @row(i32 0, i32 %x)
  ; CHECK-SAME: {{^}} 2 2 2 2
  %y.0 = call float @llvm.spv.ddy.f32(float %f)
  %y = fptosi float %y.0 to i32
  call void @row(i32 1, i32 %y)
  ; CHECK-SAME: {{^}} 1 1 1 1
  %x_coarse.0 = call float @llvm.spv.ddx.coarse.f32(float %f)
  %x_coarse = fptosi float %x_coarse.0 to i32
  call void @row(i32 2, i32 %x_coarse)
  ; CHECK-SAME: {{^}} 2 2 2 2
  %y_coarse.0 = call float @llvm.spv.ddy.coarse.f32(float %f)
  %y_coarse = fptosi float %y_coarse.0 to i32
  call void @row(i32 3, i32 %y_coarse)
  ; CHECK-SAME: {{^}} 3 3 3 3
  %width.0 = call float @llvm.spv.fwidth.f32(float %f)
  %width = fptosi float %width.0 to i32
  call void @row(i32 4, i32 %width)
  ret void
}

; LAUNCH: entry=ids 0=out:i32:36
; CHECK: ids[0]:
define void @ids() #4 {
  %thread = call i32 @llvm.spv.thread.id.in.group.i32(i32 0)
  ; CHECK-SAME: {{^}} 4 1 1 1
  %size = call i32 @llvm.spv.workgroup.size.i32(i32 %thread)
  call void @row(i32 0, i32 %size)
  ; CHECK-SAME: {{^}} 4 4 4 4
  %callee = call i32 @size_in_callee()
  call void @row(i32 1, i32 %callee)
  ; CHECK-SAME: {{^}} 4 1 1 1
  %global.0 = call i64 @llvm.spv.global.size.i64(i32 %thread)
  %global = trunc i64 %global.0 to i32
  call void @row(i32 2, i32 %global)
  ; CHECK-SAME: {{^}} 1 1 1 1
  %groups = call i32 @llvm.spv.num.workgroups.i32(i32 7)
  call void @row(i32 3, i32 %groups)
  ; CHECK-SAME: {{^}} 0 0 0 0
  %group = call i32 @llvm.spv.group.id.i32(i32 1)
  call void @row(i32 4, i32 %group)
  ; CHECK-SAME: {{^}} 0 0 0 0
  %offset = call i32 @llvm.spv.global.offset.i32(i32 0)
  call void @row(i32 5, i32 %offset)
  ; CHECK-SAME: {{^}} 0 0 0 0
  %subgroup = call i32 @llvm.spv.subgroup.id()
  call void @row(i32 6, i32 %subgroup)
  ; CHECK-SAME: {{^}} 1 1 1 1
  %subgroups = call i32 @llvm.spv.num.subgroups()
  call void @row(i32 7, i32 %subgroups)
  ; CHECK-SAME: {{^}} 1 1 1 1
  %lanes.0 = call i32 @llvm.spv.wave.get.lane.count()
  %lanes.1 = icmp uge i32 %lanes.0, 4
  %lanes = zext i1 %lanes.1 to i32
  call void @row(i32 8, i32 %lanes)
  ret void
}

define internal i32 @size_in_callee() noinline {
  %size = call i32 @llvm.spv.workgroup.size.i32(i32 0)
  ret i32 %size
}

declare i32 @__hlsl_wave_get_lane_index()

; Inline SPIR-V: any instruction, by its name.
; LAUNCH: entry=inline 0=out:i32:4
; CHECK: inline[0]: 13 12 11 10
define void @inline() #4 {
  %id = call i32 @llvm.spv.thread.id.i32(i32 0)
  %value = add i32 %id, 10
  %mirrored = call i32 @__spirv_GroupNonUniformShuffleXor(i32 3, i32 %value, i32 3)
  call void @row(i32 0, i32 %mirrored)
  ret void
}

declare i32 @__spirv_GroupNonUniformShuffleXor(i32, i32, i32)
