; A function that cannot return becomes a trap, unless something that it does first can be seen.
; RUN: llspv --passes=declare-kernels,shorten-fatal-paths %s | FileCheck %s --implicit-check-not=@describe
target triple = "spirv64"

define internal void @describe(i32 %depth) {
  call void @describe(i32 %depth)
  ret void
}

; CHECK: define {{.*}}@quiet(
; CHECK-NEXT: call void @llvm.trap()
; CHECK-NEXT: unreachable
define void @quiet(i32 %code) noreturn {
  %message = alloca { i32, ptr }
  %formatter = getelementptr i8, ptr %message, i64 8
  store ptr @describe, ptr %formatter
  call void @describe(i32 %code)
  call void @abort()
  unreachable
}

; CHECK: define {{.*}}@asserts(
; CHECK-NEXT: call void @llvm.trap()
define void @asserts(i32 %line) noreturn {
  call void @describe(i32 %line)
  call void @__assert_fail(ptr null, ptr null, i32 %line, ptr null)
  unreachable
}

; CHECK: define {{.*}}@reports(
; CHECK-NEXT: call void @record
define void @reports(ptr addrspace(1) %status) noreturn {
  call void @record(ptr addrspace(1) %status)
  call void @llvm.trap()
  unreachable
}

; CHECK: define {{.*}}@leaves_the_module(
; CHECK-NEXT: call void @call_import
define void @leaves_the_module() noreturn {
  call void @call_import()
  unreachable
}

define internal void @record(ptr addrspace(1) %status) {
  store i32 1, ptr addrspace(1) %status
  ret void
}

define internal void @call_import() {
  call void @import()
  ret void
}

declare void @abort()
declare void @__assert_fail(ptr, ptr, i32, ptr)
declare void @import()
