; A conversion may round either way if its only use may be rearranged.
; RUN: llspv --passes=relax-conversions %s | FileCheck %s
target triple = "spirv-unknown-vulkan1.3-library"

; CHECK: %x = sitofp reassoc afn i32 %i to float
define float @f(i32 %i) {
  %x = sitofp i32 %i to float
  %r = fmul reassoc float %x, %x
  ret float %r
}
