; Rust's empty slices have their alignment as an address. A loop over one has an access that never runs.
; RUN: llspv %s --target=spirv1.6-vulkan1.3-compute -o %t.spv && spirv-val --target-env vulkan1.3 %t.spv
; RUN: run-vulkan %t.spv entry=k 0=out:u64:4 push=u32:0 | FileCheck %s
; CHECK: k[0]: 7 7 1 4
target triple = "spirv64-unknown-unknown"

@slices = internal constant [2 x ptr] [ptr inttoptr (i64 4 to ptr), ptr inttoptr (i64 4 to ptr)]

define internal i64 @sum(ptr %start, i32 %length) {
entry:
  %end = getelementptr inbounds i8, ptr %start, i32 %length
  br label %test
test:
  %at = phi ptr [ %start, %entry ], [ %next, %body ]
  %total = phi i64 [ 7, %entry ], [ %more, %body ]
  %is_done = icmp eq ptr %at, %end
  br i1 %is_done, label %done, label %body
body:
  %byte = load i8, ptr %at
  %wide = zext i8 %byte to i64
  %more = add i64 %total, %wide
  %next = getelementptr inbounds i8, ptr %at, i64 1
  br label %test
done:
  ret i64 %total
}

define spir_kernel void @k(ptr addrspace(1) %out, i32 %zero) {
  %row = getelementptr ptr, ptr @slices, i32 %zero
  %listed = load ptr, ptr %row
  %first = call i64 @sum(ptr inttoptr (i64 1 to ptr), i32 %zero)
  %second = call i64 @sum(ptr %listed, i32 %zero)
  %moved = getelementptr inbounds i8, ptr inttoptr (i64 1 to ptr), i32 %zero
  %third = ptrtoint ptr %moved to i64
  %fourth = ptrtoint ptr %listed to i64
  %a = insertelement <4 x i64> poison, i64 %first, i32 0
  %b = insertelement <4 x i64> %a, i64 %second, i32 1
  %c = insertelement <4 x i64> %b, i64 %third, i32 2
  %d = insertelement <4 x i64> %c, i64 %fourth, i32 3
  store <4 x i64> %d, ptr addrspace(1) %out, align 8
  ret void
}

; A step from such an address may still lead to an object.
; RUN: run-vulkan %t.spv entry=step 0=inout:u32:0,9 | FileCheck %s --check-prefix=STEP
; STEP: step[0]: 9 9
define spir_kernel void @step(ptr addrspace(1) %out) {
  %number = ptrtoint ptr addrspace(1) %out to i64
  %second = getelementptr i8, ptr addrspace(1) inttoptr (i64 4 to ptr addrspace(1)), i64 %number
  %word = load i32, ptr addrspace(1) %second
  store i32 %word, ptr addrspace(1) %out
  ret void
}
