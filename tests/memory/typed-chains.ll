; Byte offsets come out as plain access chains: no word arrays, no division, and no 64-bit arithmetic.
; RUN: llspv --all-names %s -o %t.spv && spirv-val --target-env vulkan1.3 %t.spv
; RUN: spirv-dis %t.spv | FileCheck %s --implicit-check-not=Aliased --implicit-check-not=Int64 \
; RUN:   --implicit-check-not=Div --implicit-check-not=OpBitcast

target triple = "spirv1.6-unknown-vulkan1.3-compute"
%Item = type { i32, [4 x float], <4 x float> }
%Items = type target("spirv.VulkanBuffer", [0 x %Item], 12, 1)

@name = private constant [6 x i8] c"Items\00"
@tile = internal addrspace(3) global [5 x [5 x float]] undef

; CHECK: %tile = OpVariable %_ptr_Workgroup__arr_float_uint_25 Workgroup

; The indices of an array in a struct are proved to be in range, by a counter and by masks.
; CHECK-LABEL: %members = OpFunction
; CHECK: OpAccessChain {{.*}} %Items %uint_0 %id %uint_1 %i
; CHECK: OpAccessChain {{.*}} %Items %uint_0 %id %uint_2 %lane
; CHECK: [[SUM:%[0-9]+]] = OpIAdd %uint %twice %odd
; CHECK: OpAccessChain {{.*}} %Items %uint_0 %id %uint_1 [[SUM]]
define void @members() #0 {
entry:
  %items = call %Items @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @name)
  %id = call i32 @llvm.spv.thread.id.i32(i32 0)
  %item = call ptr addrspace(11) @llvm.spv.resource.getpointer(%Items %items, i32 %id)
  %array = getelementptr i8, ptr addrspace(11) %item, i64 4
  %vector = getelementptr i8, ptr addrspace(11) %item, i64 32
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %wide = zext i32 %i to i64
  %element = getelementptr [4 x i8], ptr addrspace(11) %array, i64 %wide
  %x = load float, ptr addrspace(11) %element
  %lane = lshr i32 %id, 30
  %to = getelementptr float, ptr addrspace(11) %vector, i32 %lane
  store float %x, ptr addrspace(11) %to
  %odd = and i32 %id, 1
  %twice = shl i32 %odd, 1
  %mixed = or i32 %twice, %odd
  %also = getelementptr float, ptr addrspace(11) %array, i32 %mixed
  store float %x, ptr addrspace(11) %also
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, 4
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; Rows are flattened, and a product in a byte offset is taken apart.
; CHECK-LABEL: %rows = OpFunction
; CHECK: OpIMul %uint %y %uint_5
; CHECK: OpAccessChain {{.*}} %tile
; CHECK: OpAccessChain {{.*}} %Items %uint_0 %y %uint_1 %uint_1
define void @rows() #0 {
  %items = call %Items @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @name)
  %x = call i32 @llvm.spv.thread.id.i32(i32 0)
  %y = call i32 @llvm.spv.thread.id.i32(i32 1)
  %wide = sext i32 %x to i64
  %column = add i64 %wide, 1
  %cell = getelementptr [5 x float], ptr addrspace(3) @tile, i32 %y, i64 %column
  %value = load float, ptr addrspace(3) %cell
  %base = call ptr addrspace(11) @llvm.spv.resource.getbasepointer(%Items %items)
  %scaled = mul nsw i32 %y, 48
  %offset = add nsw i32 %scaled, 8
  %to = getelementptr i8, ptr addrspace(11) %base, i32 %offset
  store float %value, ptr addrspace(11) %to
  ret void
}

; A struct with padding is copied between variables that keep its type.
; CHECK-LABEL: %padded = OpFunction
; CHECK: OpAccessChain %_ptr_Workgroup_v4float %second
@first = internal addrspace(3) global [2 x %Item] undef
@second = internal addrspace(3) global %Item undef

define void @padded() #0 {
  %id = call i32 @llvm.spv.thread.id.i32(i32 0)
  %from = getelementptr %Item, ptr addrspace(3) @first, i32 %id
  call void @llvm.memcpy.p3.p3.i64(ptr addrspace(3) @second, ptr addrspace(3) %from, i64 48, i1 false)
  ret void
}

; Some lanes of a vector that no other invocation writes come from one load.
; CHECK-LABEL: %lanes = OpFunction
; CHECK: OpLoad %v4float
; CHECK-NEXT: OpVectorShuffle %v2float {{.*}} 1 2
@pushed = external hidden addrspace(13) externally_initialized global <4 x float>
@pair = internal addrspace(3) global <2 x float> undef

define void @lanes() #0 {
  %middle = load <2 x float>, ptr addrspace(13) getelementptr (i8, ptr addrspace(13) @pushed, i64 4), align 4
  store <2 x float> %middle, ptr addrspace(3) @pair
  ret void
}

attributes #0 = { "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }
