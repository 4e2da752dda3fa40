; A loop gets its merge instruction.
; RUN: llspv --passes=structurize %s | FileCheck %s
target triple = "spirv-unknown-vulkan1.3-library"

; CHECK: spirv OpLoopMerge(label %{{.*}}, label %{{.*}}, 0)
define void @f(i1 %again) {
  br label %loop
loop:
  br i1 %again, label %loop, label %done
done:
  ret void
}
