; The reader takes short paths for keywords, numbered locals and text that it has met before. What only looks like one
; of those must keep its own meaning.
; RUN: llspv --emit=ll %s -o - | FileCheck %s

; One spelling, in three types.
; CHECK: @floats = global { half, float, double, float } { half 0xH2E66, float 0x3FB99999A0000000, double 1.000000e-01, float 0x3FB99999A0000000 }
@floats = global { half, float, double, float } { half 0.1, float 0.1, double 0.1, float 0.1 }

; A parenthesis that does not end the type.
; CHECK: declare void @handles(target("a", i8, 1), target("a", i8, 2), target("a", i8, 1), target("b)", 1), target("b)", 2), target("c", ptr addrspace(1), 1), target("c", ptr addrspace(1), 2))
declare void @handles(target("a", i8, 1), target("a", i8, 2), target("a", i8, 1), target("b)", 1), target("b)", 2), target("c", ptr addrspace(1), 1), target("c", ptr addrspace(1), 2))

; Labels that start as keywords and types do.
; CHECK-LABEL: define i32 @labels(
; CHECK: {{^}}add:
; CHECK: {{^"?}}add$1{{"?}}:
; CHECK: {{^}}add-1:
; CHECK: {{^}}i32:
; CHECK: {{^}}i32.x:
; CHECK: {{^"?}}getelementptr${{"?}}:
; CHECK-NEXT: ret i32 %1
define i32 @labels(i32 %0) {
add:
  %1 = add i32 %0, 1
  br label %add$1
add$1:
  br label %add-1
add-1:
  br label %i32
i32:
  br label %i32.x
i32.x:
  br label %getelementptr$
getelementptr$:
  ret i32 %1
}

; The numbers of the function above stand for other values here. The last keyword is close to the end of the file.
; CHECK-LABEL: define i32 @numbers(
; CHECK-NEXT: %2 = mul i32 %0, %0
; CHECK-NEXT: unreachable
define i32 @numbers(i32 %0) {
  %2 = mul i32 %0, %0
  unreachable
}
