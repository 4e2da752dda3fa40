; Goes in front of a test. @int and @float append to the buffers at bindings 0 and 1, and @int_at and @float_at write
; one element of them. A call to an intrinsic needs no declaration.
target triple = "spirv1.6-unknown-vulkan1.3-compute"

@int_count = internal addrspace(10) global i32 0
@float_count = internal addrspace(10) global i32 0
@name = private constant [2 x i8] c"r\00"

define internal void @int_at(i32 %index, i32 %value) {
  %buffer = call target("spirv.VulkanBuffer", [0 x i32], 12, 1) @llvm.spv.resource.handlefrombinding.ints(i32 0, i32 0, i32 1, i32 0, ptr @name)
  %place = call ptr addrspace(11) @llvm.spv.resource.getpointer.ints(target("spirv.VulkanBuffer", [0 x i32], 12, 1) %buffer, i32 %index)
  store i32 %value, ptr addrspace(11) %place
  ret void
}

define internal void @float_at(i32 %index, float %value) {
  %buffer = call target("spirv.VulkanBuffer", [0 x float], 12, 1) @llvm.spv.resource.handlefrombinding.floats(i32 0, i32 1, i32 1, i32 0, ptr @name)
  %place = call ptr addrspace(11) @llvm.spv.resource.getpointer.floats(target("spirv.VulkanBuffer", [0 x float], 12, 1) %buffer, i32 %index)
  store float %value, ptr addrspace(11) %place
  ret void
}

define internal void @int(i32 %value) {
  %index = load i32, ptr addrspace(10) @int_count
  call void @int_at(i32 %index, i32 %value)
  %next = add i32 %index, 1
  store i32 %next, ptr addrspace(10) @int_count
  ret void
}

define internal void @float(float %value) {
  %index = load i32, ptr addrspace(10) @float_count
  call void @float_at(i32 %index, float %value)
  %next = add i32 %index, 1
  store i32 %next, ptr addrspace(10) @float_count
  ret void
}

define internal void @bool(i1 %value) {
  %number = zext i1 %value to i32
  call void @int(i32 %number)
  ret void
}

define internal void @int2(<2 x i32> %lanes) {
  %x = extractelement <2 x i32> %lanes, i32 0
  %y = extractelement <2 x i32> %lanes, i32 1
  call void @int(i32 %x)
  call void @int(i32 %y)
  ret void
}

define internal void @float2(<2 x float> %lanes) {
  %x = extractelement <2 x float> %lanes, i32 0
  %y = extractelement <2 x float> %lanes, i32 1
  call void @float(float %x)
  call void @float(float %y)
  ret void
}

define internal void @float4(<4 x float> %lanes) {
  %low = shufflevector <4 x float> %lanes, <4 x float> poison, <2 x i32> <i32 0, i32 1>
  %high = shufflevector <4 x float> %lanes, <4 x float> poison, <2 x i32> <i32 2, i32 3>
  call void @float2(<2 x float> %low)
  call void @float2(<2 x float> %high)
  ret void
}

attributes #1 = { "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" }
attributes #4 = { "hlsl.shader"="compute" "hlsl.numthreads"="4,1,1" }
