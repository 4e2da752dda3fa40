; A maximum error becomes metadata. 1075838976 is 2.5.
; RUN: llspv --passes=raise-accuracy %s | FileCheck %s
lowered

; CHECK: fdiv float %x, %y, !fpbuiltin-max-error
; CHECK: !"2.5
define float @f(float %x, float %y) {
  %r = fdiv float %x, %y decorated(FPMaxErrorDecorationINTEL 1075838976)
  ret float %r
}
roots($0)
$0 = spirv OpCapability(6169)
