; Before LLVM 18 this intrinsic has no suffix.
; RUN: llspv --passes=use-old-intrinsic-names --llvm-version=17 %s | FileCheck %s
lowered

; CHECK: declare ptr @llvm.stacksave()
declare ptr @llvm.stacksave.p0()
