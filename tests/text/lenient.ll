; Forms of other LLVM versions, and what LLVM lets people leave out.
; RUN: llspv --emit=ll %s -o - 2> %t.err | FileCheck %s
; RUN: FileCheck %s --check-prefix=WARNING < %t.err
target triple = "spirv64-unknown-unknown"
target datalayout = "e-i64:64-G1"
module asm ""

$shared = comdat any
%lanes = type <2 x i32>
%outer = type { %inner } /* defined
                            below */
%inner = type { i16 }

; CHECK: @decimal = addrspace(1) global [4 x float] [float 0x3FB99999A0000000, float 0x7FF0000000000000, float 0x36A0000000000000, float 0x3FF0000020000000]
; The last is just over halfway between two floats, but rounds to the halfway double.
@decimal = dso_local addrspace("G") global [4 x float] [float 0.1, float 1.0e39, float 1.0e-45, float 1.00000005960464477539062500000000000001], comdat($shared), no_sanitize_address, code_model "small"
; CHECK: @special = global [6 x half] [half 0xH7C00, half 0xHFC00, half 0xH7E00, half 0xHFE01, half 0xH7C02, half 0xH3555]
@special = local_unnamed_addr global [6 x half] [half +inf, half -inf, half +qnan, half -nan(0x1), half +snan(0x2), half f0x3555]
; CHECK: @c99 = global <3 x double> <double 1.200000e+01, double -3.125000e-02, double 4.940656e-324>
@c99 = global <3 x double> <double 0x1.8p+3, double -0x.8p-4, double 0x1.p-1074>
; CHECK: @widened = thread_local global { fp128, x86_fp80, fp128 } { fp128 0xL0000000000000000BFFF800000000000, x86_fp80 0xK3BCD8000000000000000, fp128 0xL00000000000000007FFF000000000000 }
@widened = thread_local(initialexec) global { fp128, x86_fp80, fp128 } { fp128 -1.5, x86_fp80 0x1, fp128 +inf }
; CHECK: @integers = global { i16, i16, i8, i64, i96 } { i16 255, i16 -1, i8 44, i64 -1, i96 -4294967296000000000000 }
@integers = global { i16, i16, i8, i64, i96 } { i16 u0xFF, i16 s0xFF, i8 300, i64 18446744073709551615, i96 -4294967296000000000000 }
; CHECK: @bytes = global <2 x i32> <i32 5, i32 5>
@bytes = global %lanes splat (b32 5)
; CHECK: @0 = global ptr @numbers
@7 = global ptr dso_local_equivalent @numbers
; CHECK: @"gr\C3\B6\C3\9Fe" = global i8 0
@größe = global i8 0, partition "p"

; CHECK-LABEL: define cc 9 i32 @numbers(i32 %0, i32 %1) #0 comdat align 8 {
; CHECK-NEXT: %3 = or i32 %0, %1
; CHECK-NEXT: %4 = zext i32 %3 to i64
; CHECK-NEXT: %5 = trunc i64 %4 to i32
; CHECK-NEXT: %6 = icmp ult i32 %5, 1
; CHECK-NEXT: br label %-
; CHECK: -:
; CHECK-NEXT: ret i32 %5
define coldcc noundef range(i32 0, 9) i32 @numbers(i32 %3, i32) local_unnamed_addr #5 #99 quite_new_idea(1) comdat gc "none" {
  or disjoint i32 %3, %4
  %100000000 = zext nneg i32 %6 to i64
  trunc nuw nsw i64 %100000000 to i32
  icmp samesign ult i32 %100000001, 1
  br label %"-"
-:
  ret i32 %100000001
  uselistorder i32 %100000001, { 1, 0 }
}
; WARNING: warning: ignoring the unknown attribute 'quite_new_idea'

; CHECK-LABEL: define cc 10 void @alignments(ptr nocapture %p, ptr %q) #1 {
; CHECK-NEXT: alloca %outer, align 8
; CHECK-NEXT: alloca i16, align 2
; CHECK-NEXT: load %outer, ptr %p, align 2{{$}}
; CHECK-NEXT: store i64 1, ptr %p, align 8
; CHECK-NEXT: atomicrmw xchg ptr %p, i16 1 monotonic, align 2
; CHECK-NEXT: getelementptr i8, ptr %p, i64 1
; CHECK-NEXT: ptrtoint ptr %p to i64
define cc10 void @alignments(ptr captures(none) %p, ptr captures(address, ret: provenance) %q) memory(argmem: write) {
  %a = alloca %outer
  %b = alloca i16, i64 1
  %c = load %outer, ptr %p, !tbaa !{}
  store i64 1, ptr %p
  %d = atomicrmw xchg ptr %p, i16 1 monotonic
  %e = getelementptr nusw nuw i8, ptr %p, i64 1
  %f = ptrtoaddr ptr %p to i64
  ret void
}

; CHECK-LABEL: @undeclared
; CHECK: call i32 @llvm.ctpop.i32(i32 1)
; CHECK: call i32 @llvm.ctpop.i32(i32 2)
; CHECK: declare i32 @llvm.ctpop.i32(i32)
define void @undeclared() {
  %a = tail call i32 @llvm.ctpop.i32(i32 1) nounwind
  call void @llvm.assume(i1 true) [ "align"(ptr null, i64 4) ]
  %b = notail call i32 @llvm.ctpop.i32(i32 2)
  ret void
}

; CHECK: attributes #0 = { nounwind readonly "a"="b" }
; CHECK: attributes #1 = { writeonly }
attributes #5 = { nounwind memory(read, inaccessiblemem: none) uwtable(sync) alignstack=4 align=8 "a"="b" }
^0 = module: (path: "a)", hash: (0, 0, 0, 0, 0))
^1 = blockcount: 3
