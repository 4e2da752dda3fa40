; A function that takes a pointer gets a copy for each object, if inlining it would grow the module much.
; RUN: llspv --passes=choose-entry-points,share-callees %s | FileCheck %s
target triple = "spirv-unknown-vulkan1.3-compute"

@a = internal global [2 x i32] zeroinitializer
@b = internal global [2 x i32] zeroinitializer

; CHECK-LABEL: define void @main
; CHECK: call void @[[FIRST:f[0-9]]](ptr @a)
; CHECK: call void @[[FIRST]](ptr %second)
; CHECK: call void @[[FIRST]].{{[0-9]+}}(ptr @b)
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %i = call i32 @llvm.spv.flattened.thread.id.in.group()
  %second = getelementptr i32, ptr @a, i32 %i
  call void @f8(ptr @a)
  call void @f8(ptr %second)
  call void @f8(ptr @b)
  call void @f8(ptr @b)
  ret void
}

define internal void @f0(ptr %p) { %x = load i32, ptr %p  %y = mul i32 %x, %x  store i32 %y, ptr %p  ret void }
define internal void @f1(ptr %p) { call void @f0(ptr %p)  call void @f0(ptr %p)  call void @f0(ptr %p)  ret void }
define internal void @f2(ptr %p) { call void @f1(ptr %p)  call void @f1(ptr %p)  call void @f1(ptr %p)  ret void }
define internal void @f3(ptr %p) { call void @f2(ptr %p)  call void @f2(ptr %p)  call void @f2(ptr %p)  ret void }
define internal void @f4(ptr %p) { call void @f3(ptr %p)  call void @f3(ptr %p)  call void @f3(ptr %p)  ret void }
define internal void @f5(ptr %p) { call void @f4(ptr %p)  call void @f4(ptr %p)  call void @f4(ptr %p)  ret void }
define internal void @f6(ptr %p) { call void @f5(ptr %p)  call void @f5(ptr %p)  call void @f5(ptr %p)  ret void }
define internal void @f7(ptr %p) { call void @f6(ptr %p)  call void @f6(ptr %p)  call void @f6(ptr %p)  ret void }
define internal void @f8(ptr %p) { call void @f7(ptr %p)  call void @f7(ptr %p)  call void @f7(ptr %p)  ret void }
