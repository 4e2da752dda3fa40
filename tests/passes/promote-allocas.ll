; The parts of a variable become values.
; RUN: llspv --passes=promote-allocas %s | FileCheck %s
target triple = "spirv-unknown-vulkan1.3-library"

; CHECK-NOT: alloca
; CHECK: ret i32 %x
define i32 @f(i32 %x) {
  %v = alloca { i32, i32 }
  %second = getelementptr { i32, i32 }, ptr %v, i32 0, i32 1
  store i32 %x, ptr %second
  %r = load i32, ptr %second
  ret i32 %r
}
