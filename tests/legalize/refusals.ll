; What cannot be lowered is refused, at its place.
; RUN: split-file %s %t

;--- quad.ll
; RUN: not llspv --target spirv64 %t/quad.ll -o %t/out 2>&1 | FileCheck %s --check-prefix=QUAD
; QUAD: quad.ll:{{[0-9:]+}} error: {{.*}}SPIR-V has no type like fp128
define void @f(ptr %p) {
  %x = load fp128, ptr %p
  ret void
}

;--- scalable.ll
; RUN: not llspv --target spirv64 %t/scalable.ll -o %t/out 2>&1 | FileCheck %s --check-prefix=SCALABLE
; SCALABLE: scalable.ll:{{[0-9:]+}} error: {{.*}}SPIR-V has no type like <vscale x 4 x i32>
define void @f(ptr %p) {
  store <vscale x 4 x i32> zeroinitializer, ptr %p
  ret void
}

;--- wide-atomic.ll
; RUN: not llspv --target spirv64 %t/wide-atomic.ll -o %t/out 2>&1 | FileCheck %s --check-prefix=WIDE-ATOMIC
; WIDE-ATOMIC: wide-atomic.ll:{{[0-9:]+}} error: {{.*}}SPIR-V has no atomic access to i128: it must have 8, 16, 32 or 64 bits
define void @f(ptr addrspace(1) %p) {
  atomicrmw add ptr addrspace(1) %p, i128 1 monotonic
  ret void
}

;--- unaligned-atomic.ll
; RUN: not llspv --target spirv64 %t/unaligned-atomic.ll -o %t/out 2>&1 | FileCheck %s --check-prefix=UNALIGNED-ATOMIC
; UNALIGNED-ATOMIC: unaligned-atomic.ll:{{[0-9:]+}} error: {{.*}}an atomic access must be aligned to its size
define void @f(ptr addrspace(1) %p) {
  atomicrmw add ptr addrspace(1) %p, i16 1 monotonic, align 1
  ret void
}

;--- unknown.ll
; RUN: not llspv --target spirv64 %t/unknown.ll -o %t/out 2>&1 | FileCheck %s --check-prefix=UNKNOWN
; UNKNOWN: unknown.ll:{{[0-9:]+}} error: {{.*}}the intrinsic llvm.returnaddress has no meaning in SPIR-V; --allow-unknown-intrinsics makes it an imported function
declare ptr @llvm.returnaddress(i32)
define ptr @f() {
  %r = call ptr @llvm.returnaddress(i32 0)
  ret ptr %r
}

;--- signature.ll
; RUN: not llspv --target spirv64 %t/signature.ll -o %t/out 2>&1 | FileCheck %s --check-prefix=SIGNATURE
; SIGNATURE: signature.ll:{{[0-9:]+}} error: {{.*}}argument 2 of llvm.smax must be i32, not i64
declare i32 @llvm.smax.i32(i32, i64)
define i32 @f() {
  %r = call i32 @llvm.smax.i32(i32 0, i64 0)
  ret i32 %r
}

;--- variable-flag.ll
; RUN: not llspv --target spirv64 %t/variable-flag.ll -o %t/out 2>&1 | FileCheck %s --check-prefix=VARIABLE-FLAG
; VARIABLE-FLAG: variable-flag.ll:{{[0-9:]+}} error: {{.*}}argument 2 of llvm.ctlz must be a constant
declare i32 @llvm.ctlz.i32(i32, i1)
define i32 @f(i1 %x) {
  %r = call i32 @llvm.ctlz.i32(i32 0, i1 %x)
  ret i32 %r
}

;--- body.ll
; RUN: not llspv --target spirv64 %t/body.ll -o %t/out 2>&1 | FileCheck %s --check-prefix=BODY
; BODY: body.ll:{{[0-9:]+}} error: {{.*}}an intrinsic cannot have a body
define void @llvm.trap() {
  ret void
}

;--- odd-swap.ll
; RUN: not llspv --target spirv64 %t/odd-swap.ll -o %t/out 2>&1 | FileCheck %s --check-prefix=ODD-SWAP
; ODD-SWAP: odd-swap.ll:{{[0-9:]+}} error: {{.*}}llvm.bswap needs an even number of bytes
declare i24 @llvm.bswap.i24(i24)
define i24 @f(i24 %x) {
  %r = call i24 @llvm.bswap.i24(i24 %x)
  ret i24 %r
}

;--- matrix-shape.ll
; RUN: not llspv --target spirv64 %t/matrix-shape.ll -o %t/out 2>&1 | FileCheck %s --check-prefix=MATRIX-SHAPE
; MATRIX-SHAPE: matrix-shape.ll:{{[0-9:]+}} error: {{.*}}the arguments do not fit llvm.matrix.transpose
declare <4 x i32> @llvm.matrix.transpose.v4i32(<4 x i32>, i32, i32)
define <4 x i32> @f(<4 x i32> %x) {
  %r = call <4 x i32> @llvm.matrix.transpose.v4i32(<4 x i32> %x, i32 3, i32 2)
  ret <4 x i32> %r
}

;--- predicate.ll
; RUN: not llspv --target spirv64 %t/predicate.ll -o %t/out 2>&1 | FileCheck %s --check-prefix=PREDICATE
; PREDICATE: predicate.ll:{{[0-9:]+}} error: {{.*}}llvm.experimental.constrained.fcmp.f32 is not supported with these arguments
declare i1 @llvm.experimental.constrained.fcmp.f32(float, float, metadata, metadata)
define i1 @f(float %x) {
  %r = call i1 @llvm.experimental.constrained.fcmp.f32(float %x, float %x, metadata !"slt", metadata !"fpexcept.strict")
  ret i1 %r
}

;--- rounding.ll
; RUN: not llspv --target spirv64 %t/rounding.ll -o %t/out 2>&1 | FileCheck %s --check-prefix=ROUNDING
; ROUNDING: rounding.ll:{{[0-9:]+}} error: {{.*}}the rounding mode "round.tonearestaway" is not supported
declare half @llvm.fptrunc.round.f16.f32(float, metadata)
define half @f(float %x) {
  %r = call half @llvm.fptrunc.round.f16.f32(float %x, metadata !"round.tonearestaway")
  ret half %r
}

;--- alias-cycle.ll
; RUN: not llspv --target spirv64 %t/alias-cycle.ll -o %t/out 2>&1 | FileCheck %s --check-prefix=ALIAS-CYCLE
; ALIAS-CYCLE: alias-cycle.ll:{{[0-9:]+}} error: {{.*}}the alias is defined in terms of itself
@a = alias i8, ptr @b
@b = alias i8, getelementptr (i8, ptr @a, i32 1)

;--- initialiser.ll
; RUN: not llspv --target spirv64 %t/initialiser.ll -o %t/out 2>&1 | FileCheck %s --check-prefix=INITIALISER
; INITIALISER: initialiser.ll:{{[0-9:]+}} error: {{.*}}the initialiser has a constant expression that SPIR-V cannot hold, of type i128
@a = addrspace(1) global i128 add (i128 ptrtoint (ptr addrspace(1) @a to i128), i128 1)

;--- huge-access.ll
; RUN: not llspv --target spirv64 %t/huge-access.ll -o %t/out 2>&1 | FileCheck %s --check-prefix=HUGE-ACCESS
; HUGE-ACCESS: huge-access.ll:{{[0-9:]+}} error: {{.*}}the access must be split into more than 1048576 parts
define void @f(ptr %p) {
  store [2000000 x i1] zeroinitializer, ptr %p
  ret void
}
