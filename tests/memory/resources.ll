; Descriptors of each kind, and handles that are chosen at run time.
; RUN: llspv %s -o %t.spv && spirv-val --target-env vulkan1.3 --scalar-block-layout %t.spv
; RUN: run-vulkan %t.spv script=%s | FileCheck %s
; RUN: spirv-dis %t.spv | FileCheck %s --check-prefix=DECLARED --implicit-check-not=Aliased --implicit-check-not=Unused
; RUN: llspv --force-word-access %s -o %t.spv && spirv-val --target-env vulkan1.3 --scalar-block-layout %t.spv
; RUN: run-vulkan %t.spv script=%s | FileCheck %s

target datalayout = "e-ve-i64:64-n8:16:32:64-G10"
target triple = "spirv1.6-unknown-vulkan1.3-compute"
%Words = type target("spirv.VulkanBuffer", [0 x i32], 12, 1)
%Counter = type target("spirv.VulkanBuffer", i32, 12, 1)
%Points = type target("spirv.VulkanBuffer", [0 x <3 x float>], 12, 0)
%Bytes = type target("spirv.VulkanBuffer", [0 x i8], 12, 0)

; LAUNCH: entry=constants 0=out:i32:4 1=uniform:in:i32:1..16 2=uniform:in:i32:21..28 push=i32:2,50,60,70
; CHECK: constants[0]: 13 14 25 70
; DECLARED-DAG: OpMemberDecorate %Scene 1 Offset 16
; DECLARED-DAG: OpMemberDecorate %Scene 2 Offset 52
; DECLARED-DAG: OpDecorate %_arr_uint_uint_3 ArrayStride 16
%Strided = type <{ [2 x <{ i32, target("spirv.Padding", 12) }>], i32 }>
%Scene = type <{ float, target("spirv.Padding", 12), %Strided, i32 }>
%SceneBuffer = type target("spirv.VulkanBuffer", %Scene, 2, 0)
%OldBuffer = type target("spirv.VulkanBuffer", target("spirv.Layout", { i32, i32 }, 20, 0, 16), 2, 0)
@scene = internal global %SceneBuffer poison
@weights = external hidden addrspace(12) global %Strided
@bias = external hidden addrspace(12) global i32
@pushed = external hidden addrspace(13) externally_initialized global { i32, [3 x i32] }
@llvm.compiler.used = appending addrspace(10) global [1 x ptr] [ptr @scene], section "llvm.metadata"
!hlsl.cbs = !{!0}
!0 = !{ptr @scene, null, ptr addrspace(12) @weights, ptr addrspace(12) @bias}

define void @constants() #0 {
  %scene = call %SceneBuffer @llvm.spv.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr null)
  store %SceneBuffer %scene, ptr @scene
  %old = call %OldBuffer @llvm.spv.resource.handlefrombinding(i32 0, i32 2, i32 1, i32 0, ptr null)
  %index = load i32, ptr addrspace(13) @pushed
  %weight = getelementptr [16 x i8], ptr addrspace(12) @weights, i32 %index
  %member = call ptr addrspace(12) @llvm.spv.resource.getpointer(%OldBuffer %old, i32 1)
  %push = getelementptr { i32, [3 x i32] }, ptr addrspace(13) @pushed, i32 0, i32 1, i32 %index
  %a = load i32, ptr addrspace(12) %weight
  %b = load i32, ptr addrspace(12) @bias
  %c = load i32, ptr addrspace(12) %member
  %d = load i32, ptr addrspace(13) %push
  call void @put(i32 0, i32 %a)
  call void @put(i32 1, i32 %b)
  call void @put(i32 2, i32 %c)
  call void @put(i32 3, i32 %d)
  ret void
}

define internal void @put(i32 %index, i32 %value) {
  %out = call %Words @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %word = call ptr addrspace(11) @llvm.spv.resource.getpointer(%Words %out, i32 %index)
  store i32 %value, ptr addrspace(11) %word
  ret void
}

; Binding 1 of the set is taken, and the unused resources take none.
; LAUNCH: entry=implicit 0=out:i32:4 1.0=in:f32:0*6 1.1=in:i32:0*5 1.2=inout:i32:10
; CHECK: implicit[0]: 2 20 10 8
; CHECK: implicit[1.2]: 8
; DECLARED-DAG: OpDecorate %Points Binding 0
; DECLARED-DAG: OpDecorate %Points_counter Binding 2
; DECLARED-DAG: OpMemberDecorate {{.*}} 0 NonWritable
@points = private constant [7 x i8] c"Points\00"
@unused = private constant [7 x i8] c"Unused\00"
@holder = internal global { %Points, %Counter, %Words, %Words } poison

define void @implicit() #0 {
  %spare = call %Words @llvm.spv.resource.handlefromimplicitbinding(i32 0, i32 1, i32 1, i32 0, ptr @unused)
  %points = call %Points @llvm.spv.resource.handlefromimplicitbinding(i32 1, i32 1, i32 1, i32 0, ptr @points)
  %made = call %Counter @llvm.spv.resource.counterhandlefromimplicitbinding(%Points %points, i32 2, i32 1)
  %bytes = call %Bytes @llvm.spv.resource.handlefrombinding(i32 1, i32 1, i32 1, i32 0, ptr null)
  store %Counter %made, ptr getelementptr (i8, ptr @holder, i64 8)
  %idle = call %Words @llvm.spv.resource.handlefrombinding(i32 1, i32 2, i32 1, i32 0, ptr @unused)
  store %Words %spare, ptr getelementptr (i8, ptr @holder, i64 16)
  store %Words %idle, ptr getelementptr (i8, ptr @holder, i64 24)
  %counter = load %Counter, ptr getelementptr (i8, ptr @holder, i64 8)
  %count = call i32 @llvm.spv.resource.getdimensions.x(%Points %points)
  %size = call i32 @llvm.spv.resource.getdimensions.x(%Bytes %bytes)
  %before = call i32 @llvm.spv.resource.updatecounter(%Counter %counter, i8 1)
  %after = call i32 @llvm.spv.resource.updatecounter(%Counter %counter, i8 -3)
  call void @put(i32 0, i32 %count)
  call void @put(i32 1, i32 %size)
  call void @put(i32 2, i32 %before)
  call void @put(i32 3, i32 %after)
  ret void
}

; Each invocation picks a buffer from a local array, and a counter from an unbounded one.
; LAUNCH: entry=choice 0=out:i32:2 3=inout:i32:0,0 3=inout:i32:0,0 4=inout:i32:5 4=inout:i32:6
; CHECK: choice[0]: 5 -842150451
; CHECK: choice[3]: 0 6
; CHECK: choice[3]: 0 0
; CHECK: choice[4]: 6
; CHECK: choice[4]: 7
; DECLARED-DAG: OpCapability RuntimeDescriptorArray
; DECLARED-DAG: OpDecorate {{.*}} NonUniform
define void @choice() #1 {
  %handles = alloca [2 x %Words]
  %id = call i32 @llvm.spv.thread.id.i32(i32 0)
  %index = call i32 @llvm.spv.resource.nonuniformindex(i32 %id)
  %other = xor i32 %index, 1
  %single = call %Words @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %own = call %Words @llvm.spv.resource.handlefrombinding(i32 0, i32 3, i32 -1, i32 %index, ptr null)
  %element = call %Words @llvm.spv.resource.handlefrombinding(i32 0, i32 3, i32 -1, i32 %other, ptr null)
  %counter = call %Counter @llvm.spv.resource.counterhandlefrombinding(%Words %own, i32 0, i32 4)
  %count = call i32 @llvm.spv.resource.updatecounter(%Counter %counter, i8 1)
  %second = getelementptr %Words, ptr %handles, i32 1
  store %Words %single, ptr %handles
  store %Words %element, ptr %second
  %slot = getelementptr %Words, ptr %handles, i32 %id
  %chosen = load %Words, ptr %slot
  %word = call ptr addrspace(11) @llvm.spv.resource.getpointer(%Words %chosen, i32 %id)
  store i32 %count, ptr addrspace(11) %word
  ret void
}

; A buffer that is used only through its counter keeps its binding.
; LAUNCH: entry=counted 2.1=inout:i32:41
; CHECK: counted[2.1]: 42
define void @counted() #0 {
  %words = call %Words @llvm.spv.resource.handlefrombinding(i32 2, i32 0, i32 1, i32 0, ptr null)
  %counter = call %Counter @llvm.spv.resource.counterhandlefromimplicitbinding(%Words %words, i32 3, i32 2)
  call i32 @llvm.spv.resource.updatecounter(%Counter %counter, i8 1)
  ret void
}

attributes #0 = { "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }
attributes #1 = { "hlsl.numthreads"="2,1,1" "hlsl.shader"="compute" }
