; IR from a new LLVM is written in the forms that an older one reads.
; RUN: llspv %s --emit=bc -o - | opt-14 -verify -S | FileCheck %s
; RUN: llspv %s --emit=ll -o - | opt-19 -passes=verify -S | FileCheck %s
; CHECK: @llvm.global_ctors = {{.*}} @start
; CHECK: call void @llvm.lifetime.start.{{.*}}(i64 -1,
; CHECK: call <4 x i32> @llvm.masked.load.{{.*}}, i32 8, <4 x i1> %mask, <4 x i32> zeroinitializer)
; CHECK: call void @llvm.masked.store.{{.*}}, i32 1, <4 x i1> %mask)
; CHECK: call void @llvm.lifetime.end.{{.*}}(i64 -1,
target triple = "spir64-unknown-unknown"
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @start, ptr null }]

define internal void @start() {
  ret void
}

define void @f(ptr %p, <4 x i1> %mask) {
  %room = alloca <4 x i32>
  call void @llvm.lifetime.start.p0(ptr %room)
  %x = call <4 x i32> @llvm.masked.load.v4i32.p0(ptr align 8 %p, <4 x i1> %mask, <4 x i32> zeroinitializer)
  call void @llvm.masked.store.v4i32.p0(<4 x i32> %x, ptr %room, <4 x i1> %mask)
  call void @llvm.lifetime.end.p0(ptr %room)
  ret void
}
