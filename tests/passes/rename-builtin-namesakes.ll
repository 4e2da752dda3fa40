; A driver must not take the module's own function for its builtin.
; RUN: llspv --passes=rename-builtin-namesakes %s | FileCheck %s
target triple = "spirv64"

; CHECK: define internal float @own._Z4sqrtf(
define linkonce_odr float @_Z4sqrtf(float %x) {
  ret float %x
}
