; An array too long for one instruction is divided.
; RUN: %python -c "print('@g = addrspace(1) global [70000 x i8] c\"' + 'x' * 70000 + '\"')" > %t.array
; RUN: cat %s %t.array | llspv --passes=divide-long-arrays - | FileCheck %s
target triple = "spirv64"

; CHECK: @g = addrspace(1) global { [65532 x i8], [4468 x i8] }
