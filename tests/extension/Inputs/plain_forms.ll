; The instructions and decorations that come from LLVM's own forms. Each part is a module, and its heading names the
; extensions that it needs besides "all". The script puts 66,000 letters in the place of LONG.

;---
%packed = type <{ i8, i32 }>
%opaque = type opaque
%marked = type { i32, i32 }
@numbers = addrspace(1) global [2 x i32] [i32 1, i32 2]
@second = addrspace(1) global ptr addrspace(1) getelementptr (i32, ptr addrspace(1) @numbers, i64 1)
@long = addrspace(1) global [66000 x i8] c"LONG"
@tight = addrspace(1) global %packed zeroinitializer
@unknown = external addrspace(1) global %opaque
@banks = private constant [16 x i8] c"{numbanks:4}tag\00"

declare spir_func i64 @__spirv_BuiltInGlobalLinearId()
declare spir_func float @__spirv_ocl_sin(float)
declare spir_func i8 @__builtin_spirv_ClampConvertFP16ToE4M3INTEL(half)
declare spir_func i32 @__spirv_SpecConstant(i32, i32)
declare spir_func i1 @_Z20__spirv_SpecConstantib(i32, i1)
declare spir_func <2 x i32> @__spirv_SpecConstantComposite(i32, i32)

define spir_func i32 @twice(i32 %x) {
  %y = add i32 %x, %x
  ret i32 %y
}

define spir_func void @values(ptr addrspace(1) %out, float %x, token %t) {
  %id = call i64 @__spirv_BuiltInGlobalLinearId()
  %sine = call float @__spirv_ocl_sin(float %x)
  %byte = call i8 @__builtin_spirv_ClampConvertFP16ToE4M3INTEL(half 1.0)
  %n = call i32 @__spirv_SpecConstant(i32 1, i32 7)
  %yes = call i1 @_Z20__spirv_SpecConstantib(i32 2, i1 true)
  %no = call i1 @_Z20__spirv_SpecConstantib(i32 3, i1 false)
  %pair = call <2 x i32> @__spirv_SpecConstantComposite(i32 %n, i32 2)
  %either = select i1 %yes, i1 true, i1 %no
  %both = select i1 %either, i1 %no, i1 false
  %chosen = select i1 %both, <2 x i32> %pair, <2 x i32> undef
  store <2 x i32> %chosen, ptr addrspace(1) %out
  ret void
}

define spir_func void @memory(ptr addrspace(1) %p, i64 %n, <2 x ptr addrspace(1)> %places, <2 x i1> %mask) {
  %s = alloca %marked
  call void @llvm.lifetime.start(ptr %s)
  %member = getelementptr %marked, ptr %s, i32 0, i32 1
  %noted = call ptr @llvm.ptr.annotation(ptr %member, ptr @banks, ptr null, i32 0, ptr null)
  store i32 1, ptr %noted
  call void @llvm.lifetime.end(ptr %s)
  %stack = call ptr @llvm.stacksave()
  %array = alloca i32, i64 %n
  store i32 2, ptr %array
  call void @llvm.stackrestore(ptr %stack)
  %generic = addrspacecast ptr addrspace(1) %p to ptr addrspace(4)
  %global = addrspacecast ptr addrspace(4) %generic to ptr addrspace(1)
  %device = addrspacecast ptr addrspace(1) %global to ptr addrspace(5)
  %again = addrspacecast ptr addrspace(5) %device to ptr addrspace(1)
  %x = load i32, ptr addrspace(1) %again, !alias.scope !{!11}
  %y = call spir_func i32 @twice(i32 %x), !alias.scope !{!11}, !noalias !{!11}
  %some = call <2 x i32> @llvm.masked.gather(<2 x ptr addrspace(1)> %places, i32 4, <2 x i1> %mask, <2 x i32> zeroinitializer)
  call void @llvm.masked.scatter(<2 x i32> %some, <2 x ptr addrspace(1)> %places, i32 4, <2 x i1> %mask)
  ret void
}

define spir_kernel void @flow(ptr addrspace(1) %out, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %choose, !llvm.loop !12
choose:
  switch i32 %n, label %calls [ i32 1, label %never i32 2, label %forever ]
never:
  unreachable
forever:
  store volatile i32 0, ptr addrspace(1) %out
  br label %forever, !llvm.loop !13
calls:
  %callee = select i1 %more, ptr @twice, ptr null
  %r = call spir_func i32 %callee(i32 signext %n)
  call void asm sideeffect "fence", ""()
  ret void
}

!spirv.Source = !{!{i32 3, i32 300000}}
!spirv.SourceExtension = !{!{!"cl_khr_fp16"}}
!spirv.ExecutionMode = !{!{ptr @flow, i32 38, i32 1, i32 1, i32 1}, !{ptr @flow, i32 35, i32 8}}
!10 = distinct !{!10}
!11 = distinct !{!11, !10}
!12 = distinct !{!12, !{!"llvm.loop.unroll.disable"}}
!13 = distinct !{!13, !{!"llvm.loop.unroll.disable"}}

;---
%ndrange = type { i32, [3 x i64], [3 x i64], [3 x i64] }
declare spir_func i32 @__spirv_EnqueueKernel(target("spirv.Queue"), i32, ptr, i32, ptr addrspace(4), ptr addrspace(4), ptr, ptr addrspace(4), i32, i32)
declare spir_func i32 @__spirv_GetKernelNDrangeSubGroupCount(ptr, ptr, ptr addrspace(4), i32, i32)
declare spir_func i32 @__spirv_GetKernelNDrangeMaxSubGroupSize(ptr, ptr, ptr addrspace(4), i32, i32)
declare spir_func i32 @__spirv_GetKernelWorkGroupSize(ptr, ptr addrspace(4), i32, i32)
declare spir_func i32 @__spirv_GetKernelPreferredWorkGroupSizeMultiple(ptr, ptr addrspace(4), i32, i32)
declare spir_func i32 @__spirv_GetKernelLocalSizeForSubgroupCount(i32, ptr, ptr addrspace(4), i32, i32)
declare spir_func i32 @__spirv_GetKernelMaxNumSubgroups(ptr, ptr addrspace(4), i32, i32)
declare spir_func target("spirv.TaskSequenceINTEL") @__spirv_TaskSequenceCreateINTEL(ptr, i32, i32, i32, i32)
declare spir_func void @__spirv_TaskSequenceGetINTEL(target("spirv.TaskSequenceINTEL"))

define spir_func void @block(ptr addrspace(4) %captures) {
  ret void
}

define spir_func void @functions(target("spirv.Queue") %queue, ptr addrspace(4) %p, ptr %aligned) !spirv.ParameterDecorations !{!{}, !{}, !{!{i32 46, i32 8}}} {
  %range = alloca %ndrange
  call i32 @__spirv_EnqueueKernel(target("spirv.Queue") %queue, i32 0, ptr %range, i32 0, ptr addrspace(4) null, ptr addrspace(4) null, ptr @block, ptr addrspace(4) %p, i32 8, i32 8)
  call i32 @__spirv_GetKernelNDrangeSubGroupCount(ptr %range, ptr @block, ptr addrspace(4) %p, i32 8, i32 8)
  call i32 @__spirv_GetKernelNDrangeMaxSubGroupSize(ptr %range, ptr @block, ptr addrspace(4) %p, i32 8, i32 8)
  call i32 @__spirv_GetKernelWorkGroupSize(ptr @block, ptr addrspace(4) %p, i32 8, i32 8)
  call i32 @__spirv_GetKernelPreferredWorkGroupSizeMultiple(ptr @block, ptr addrspace(4) %p, i32 8, i32 8)
  call i32 @__spirv_GetKernelLocalSizeForSubgroupCount(i32 2, ptr @block, ptr addrspace(4) %p, i32 8, i32 8)
  call i32 @__spirv_GetKernelMaxNumSubgroups(ptr @block, ptr addrspace(4) %p, i32 8, i32 8)
  %tasks = call target("spirv.TaskSequenceINTEL") @__spirv_TaskSequenceCreateINTEL(ptr @block, i32 -1, i32 -1, i32 0, i32 0)
  call void @__spirv_TaskSequenceGetINTEL(target("spirv.TaskSequenceINTEL") %tasks)
  ret void
}

;--- SPV_KHR_untyped_pointers
define spir_func void @untyped(ptr addrspace(1) %out, i64 %n) {
  %variable = alloca i32
  %array = alloca i32, i64 %n
  store i32 0, ptr %variable
  store i32 1, ptr %array
  ret void
}
