; A constructor's entry holds the function itself.
; RUN: llspv --passes=retype-structors %s | FileCheck %s
lowered

; CHECK: { i32 0, ptr @init, ptr null }
%Entry = type { i32, ptr addrspace(9), ptr }
@llvm.global_ctors = appending global [1 x %Entry] [%Entry { i32 0, ptr addrspace(9) addrspacecast (ptr @init to ptr addrspace(9)), ptr null }]
declare void @init()
