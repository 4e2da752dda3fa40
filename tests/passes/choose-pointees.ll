; A pointer gets a pointee, and a cast where a use needs another.
; RUN: llspv --passes=choose-pointees %s | FileCheck %s
target triple = "spirv64"

; CHECK: %v = alloca float, align 4 as float*
; CHECK-NEXT: [[CAST:%.*]] = bitcast float* %v to i32*
; CHECK-NEXT: load i32, i32* [[CAST]]
define i32 @f() {
  %v = alloca float
  %x = load i32, ptr %v
  ret i32 %x
}
