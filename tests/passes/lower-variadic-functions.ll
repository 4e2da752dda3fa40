; Further arguments go into a struct, and the function gets its address.
; RUN: llspv --passes=lower-variadic-functions %s | FileCheck %s
target triple = "spirv64"

; CHECK: define internal void @log(i32 %level, ptr %{{.*}})
define internal void @log(i32 %level, ...) { ret void }

; CHECK: %[[REST:.*]] = alloca { i32, double }
; CHECK: call void @log(i32 1, ptr %[[REST]])
define void @caller() {
  call void (i32, ...) @log(i32 1, i32 2, double 3.0)
  ret void
}
