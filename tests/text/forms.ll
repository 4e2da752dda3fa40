; Every type, constant and instruction is printed as it was written, and LLVM accepts the result.
; RUN: llspv --emit=ll --llvm-version=22 %s -o %t.ll
; RUN: grep -v -e '^;' -e '^$' %s > %t.expected
; RUN: grep -v '^$' %t.ll | diff %t.expected -
; RUN: llvm-as %t.ll -o %t.bc
source_filename = "caf\C3\A9 \22\\.cl"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spirv64-unknown-unknown"

%pair = type { i32, %"inner type" }
%"inner type" = type { [2 x half], {} }
%0 = type <{ i8, i64 }>
%unknown = type opaque

@pair = internal addrspace(1) global %pair { i32 -7, %"inner type" { [2 x half] [half 0xH3C00, half 0xHFC00], {} zeroinitializer } }, align 16
@0 = private unnamed_addr addrspace(2) constant [5 x i8] c"a\0A\22\\\00"
@packed = weak_odr hidden addrspace(1) externally_initialized global %0 <{ i8 1, i64 undef }>, section "data", !note !0 #0
@outside = external addrspace(1) global %unknown
@maybe = extern_weak protected thread_local addrspace(1) global i32
@table = linkonce_odr addrspace(1) constant [3 x ptr addrspace(1)] [ptr addrspace(1) @later, ptr addrspace(1) getelementptr inbounds (i8, ptr addrspace(1) @later, i64 4), ptr addrspace(1) null]
@later = common addrspace(1) global <2 x i32> zeroinitializer
@distance = weak addrspace(1) global i64 sub (i64 ptrtoint (ptr addrspace(1) @later to i64), i64 1)
@wide = addrspace(1) global { i128, i65, i1, bfloat } { i128 170141183460469231731687303715884105727, i65 -18446744073709551616, i1 true, bfloat 0xR3F80 }
@huge = addrspace(1) global { x86_fp80, fp128, ppc_fp128 } { x86_fp80 0xK3FFF8000000000000001, fp128 0xL00000000000000013FFF000000000000, ppc_fp128 0xM3FF00000000000000000000000000001 }
@same = alias i32, ptr addrspace(1) @later
@second = internal alias i32, getelementptr (i8, ptr addrspace(1) @later, i64 4)

define spir_func signext i8 @integers(i32 %a, i32 %0, <2 x i32> %"a b") unnamed_addr #1 section "code" align 4 !note !0 {
  %2 = add nuw nsw i32 %a, %0
  %3 = sub nsw i32 %2, 1
  %4 = mul i32 %3, -1
  %5 = udiv exact i32 %4, 3
  %6 = sdiv i32 %5, 3
  %7 = urem i32 %6, 3
  %8 = srem i32 %7, 3
  %9 = shl nuw i32 %8, 3
  %10 = lshr exact i32 %9, 3
  %11 = ashr i32 %10, 3
  %12 = and i32 %11, 3
  %13 = or i32 %12, 3
  %14 = xor <2 x i32> %"a b", <i32 1, i32 poison>
  %15 = icmp ule <2 x i32> %14, zeroinitializer
  %16 = icmp ne i32 %13, 0
  %17 = icmp sge i32 %13, 0
  %18 = select i1 %16, i32 %a, i32 undef
  %19 = freeze i32 %18
  %20 = zext i32 %19 to i64
  %21 = sext i32 %19 to i33
  %22 = trunc i33 %21 to i8
  ret i8 %22
}

define internal fastcc double @floats(float %x, <3 x float> %v) {
entry:
  %a = fadd fast float %x, 1.500000e+00
  %b = fsub nnan ninf float %a, 0x3FB99999A0000000
  %c = fmul reassoc nsz arcp contract afn float %b, -0.000000e+00
  %d = fdiv float %c, 0x7FF0000000000000
  %e = frem float %d, 0x7FF8000000000000
  %f = fneg nsz float %e
  %g = fcmp nnan uno float %f, %x
  %h = fcmp true float %f, %x
  %i = fpext nnan float %f to double
  %j = fptrunc float %f to half
  %k = fptoui float %f to i32
  %l = fptosi float %f to i32
  %m = uitofp i32 %k to float
  %n = sitofp i32 %l to float
  %o = bitcast float %n to <2 x i16>
  %p = extractelement <3 x float> %v, i32 %k
  %q = insertelement <3 x float> %v, float %p, i64 2
  %r = shufflevector <3 x float> %q, <3 x float> poison, <2 x i32> <i32 2, i32 poison>
  ret double %i
}

define spir_kernel void @memory(ptr addrspace(1) noalias nocapture readonly align 8 dereferenceable(16) %p, ptr byval(%pair) %s, i32 %n) {
entry:
  %one = alloca %pair, align 8
  %many = alloca i8, i32 %n, align 1
  %field = getelementptr inbounds %pair, ptr %s, i64 0, i32 1
  %lanes = getelementptr i32, ptr addrspace(1) %p, <2 x i64> <i64 0, i64 1>
  %whole = load volatile %pair, ptr %s, align 4, !nontemporal !1
  %part = extractvalue %pair %whole, 1, 0, 1
  %changed = insertvalue %pair %whole, half %part, 1, 0, 0, !note !0
  store %pair %changed, ptr %one, align 8
  %seen = load atomic i32, ptr addrspace(1) %p syncscope("workgroup") acquire, align 4
  store atomic volatile i32 %seen, ptr addrspace(1) %p release, align 4
  %old = atomicrmw volatile umin ptr addrspace(1) %p, i32 1 syncscope("singlethread") monotonic, align 4
  %sum = atomicrmw fadd ptr addrspace(1) %p, float 1.000000e+00 seq_cst, align 4
  %top = atomicrmw fmaximum ptr addrspace(1) %p, float %sum seq_cst, align 4
  %swap = cmpxchg weak volatile ptr addrspace(1) %p, i32 %old, i32 2 acq_rel monotonic, align 4
  fence syncscope("device") seq_cst
  %number = ptrtoint ptr addrspace(1) %p to i64
  %back = inttoptr i64 %number to ptr addrspace(1)
  %generic = addrspacecast ptr addrspace(1) %back to ptr addrspace(4)
  ret void
}

define cc 77 void @control(i32 %n, ptr %callee, target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %image) #2 {
entry:
  %token = call token @llvm.experimental.convergence.entry()
  switch i32 %n, label %loop [
    i32 1, label %0
    i32 -2, label %0
  ]

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = call i32 (ptr addrspace(2), ...) @print(ptr addrspace(2) @0, i32 %i)
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %0, !llvm.loop !2

0:
  %how = phi nnan float [ 1.000000e+00, %entry ], [ 1.000000e+00, %entry ], [ 2.000000e+00, %loop ]
  %1 = call afn spir_func float %callee(float %how, ptr sret(i32) null) #3 [ "convergencectrl"(token %token) ]
  %2 = call i32 asm sideeffect "mov $0, $1", "=r,r"(i32 %n)
  %3 = call float @llvm.experimental.constrained.fadd.f32(float %1, float %1, metadata !"round.dynamic", metadata !"fpexcept.strict")
  br label %end

end:
  unreachable
}

declare token @llvm.experimental.convergence.entry()

declare !note !0 i32 @print(ptr addrspace(2), ...)

declare float @llvm.experimental.constrained.fadd.f32(float, float, metadata, metadata)

declare void @scalable(<vscale x 2 x i32>)

attributes #0 = { "key"="value" }
attributes #1 = { noinline nounwind readnone "flag" }
attributes #2 = { convergent }
attributes #3 = { convergent "site"="1" }

!named\20list = !{!0, !1}

!0 = !{!"text", null, ptr addrspace(1) @later, !3}
!1 = !{i32 1}
!2 = distinct !{!2}
!3 = !{}
