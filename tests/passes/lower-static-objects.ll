; The guard of a static local is a flag.
; RUN: llspv --passes=lower-static-objects %s | FileCheck %s
target triple = "spirv-unknown-vulkan1.3-library"

; CHECK: define internal void @__cxa_guard_release(ptr [[GUARD:%.*]])
; CHECK-NEXT: store i32 1, ptr [[GUARD]]
declare void @__cxa_guard_release(ptr)
