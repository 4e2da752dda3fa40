; A 16-bit input is declared with 32 bits, and the code reads a copy.
; RUN: llspv --passes=choose-entry-points,lower-extensions,widen-stage-variables --avoid-capability=StorageInputOutput16 %s | FileCheck %s
target triple = "spirv-unknown-vulkan1.3-pixel"

; CHECK: @tint = {{.*}}addrspace(7) global <2 x float>
; CHECK: @color = {{.*}}addrspace(8) global float
@tint = external addrspace(7) global <2 x half>, !spirv.Decorations !0
@color = external addrspace(8) global half, !spirv.Decorations !0

; CHECK: [[IN:%.*]] = load <2 x float>, ptr addrspace(7) @tint
; CHECK: fptrunc afn <2 x float> [[IN]] to <2 x half>
; CHECK: [[OUT:%.*]] = fpext afn half {{%.*}} to float
; CHECK-NEXT: store float [[OUT]], ptr addrspace(8) @color
; CHECK-NEXT: ret void
define void @main() "hlsl.shader"="pixel" {
  %second = getelementptr half, ptr addrspace(7) @tint, i32 1
  %x = load half, ptr addrspace(7) %second
  store half %x, ptr addrspace(8) @color
  ret void
}

!0 = !{!1}
!1 = !{i32 30, i32 0}
