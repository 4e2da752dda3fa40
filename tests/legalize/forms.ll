; The instructions and symbols that hints, aliases and constant expressions become.
; RUN: opt %s -o %t.bc
; RUN: llspv --all-names %t.bc --allow-unknown-intrinsics=llvm.other,llvm.vendor. -o %t.spv
; RUN: spirv-val %t.spv
; RUN: spirv-dis %t.spv | FileCheck %s
; RUN: llvm-spirv %t.bc --spirv-allow-unknown-intrinsics -o - | spirv-dis | FileCheck %s --check-prefix=TRANSLATOR

target triple = "spirv64-unknown-unknown"

; CHECK-DAG: LinkageAttributes "second_name" Export
; CHECK-DAG: LinkageAttributes "llvm.vendor.thing" Import
; CHECK-DAG: OpDecorate %upwards FPRoundingMode RTP
; CHECK-DAG: OpDecorate %flags Alignment 16
; TRANSLATOR: OpDecorate %saturated SaturatedConversion
@second_name = alias i32 (i32), ptr @imports
@flags = addrspace(1) global {i1, <9 x i8>} zeroinitializer

; CHECK-DAG: [[address:%.*]] = OpSpecConstantOp %ulong ConvertPtrToU
; CHECK-DAG: OpSpecConstantComposite %_arr_ulong_{{.*}} [[address]] %ulong_0
; CHECK-DAG: OpSpecConstantOp %ulong IAdd [[address]] %ulong_5
@wide_address = addrspace(1) global i128 ptrtoint (ptr addrspace(1) @flags to i128)
@odd_address = addrspace(1) global i48 add (i48 ptrtoint (ptr addrspace(1) @flags to i48), i48 5)

declare i32 @llvm.vendor.thing(i32)
define i32 @imports(i32 %x) {
  %r = call i32 @llvm.vendor.thing(i32 %x)
  ret i32 %r
}

; TRANSLATOR: OpIAddCarry
define {i32, i1} @conversions(double %x) strictfp {
  %upwards = call float @llvm.experimental.constrained.fptrunc(double %x, metadata !"round.upward", metadata !"fpexcept.ignore")
  %saturated = call i32 @llvm.fptosi.sat(float %upwards)
  %r = call {i32, i1} @llvm.uadd.with.overflow(i32 %saturated, i32 %saturated)
  ret {i32, i1} %r
}

; CHECK-LABEL: %copies = OpFunction
; CHECK: OpLifetimeStart %buffer 0
; CHECK-NEXT: OpCopyMemorySized %buffer %from %ulong_16 Volatile|Aligned 2
; CHECK-NEXT: OpCopyMemorySized %to %from %n Aligned 1
; CHECK-NEXT: OpLifetimeStop %buffer 0
define void @copies(ptr addrspace(1) %to, ptr addrspace(3) %from, i64 %n) {
  %buffer = alloca [16 x i8], align 8
  call void @llvm.lifetime.start(ptr %buffer)
  call void @llvm.memcpy(ptr align 8 %buffer, ptr addrspace(3) align 2 %from, i64 16, i1 true)
  call void @llvm.memcpy(ptr %buffer, ptr addrspace(3) %from, i64 0, i1 false)
  call void @llvm.memmove(ptr addrspace(1) %to, ptr addrspace(3) %from, i64 %n, i1 false)
  call void @llvm.lifetime.end(ptr %buffer)
  ret void
}

; CHECK-LABEL: %hints = OpFunction
; CHECK: OpLabel
; CHECK-NEXT: OpReturnValue %ulong_18446744073709551615
define i64 @hints(ptr %p) convergent {
  %token = call token @llvm.experimental.convergence.entry()
  %same = call ptr @llvm.launder.invariant.group(ptr %p)
  %marker = call ptr @llvm.invariant.start(i64 4, ptr %same)
  call void @llvm.prefetch(ptr %same, i32 0, i32 3, i32 1)
  call void @llvm.invariant.end(ptr %marker, i64 4, ptr %same)
  call void @llvm.debugtrap()
  %size = call i64 @llvm.objectsize(ptr %same, i1 false, i1 true, i1 false)
  ret i64 %size
}

; CHECK-LABEL: %in_predecessor = OpFunction
; CHECK: [[converted:%.*]] = OpConvertPtrToU
; CHECK-NEXT: OpBranchConditional
; CHECK: OpPhi %ulong [[converted]]
define i64 @in_predecessor(i1 %c) {
entry:
  br i1 %c, label %other, label %done
other:
  br label %done
done:
  %r = phi i64 [ptrtoint (ptr addrspace(1) @flags to i64), %entry], [0, %other]
  ret i64 %r
}
