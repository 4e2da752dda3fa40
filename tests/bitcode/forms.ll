; Every form survives the reader and then the writer: LLVM prints the result as this file has it.
; RUN: grep -v -e '^ *;' -e '^$' %s > %t.expected
; RUN: llvm-as %s -o %t.bc
; RUN: llspv %t.bc --emit=bc --llvm-version=22 -o %t.again.bc
; RUN: llvm-dis < %t.again.bc | sed 's/ *;.*//' | grep -v '^$' | diff %t.expected -
; The reader also takes what the writer gives, and gives the same again.
; RUN: llspv %t.again.bc --emit=bc --llvm-version=22 -o %t.third.bc
; RUN: llvm-dis < %t.third.bc | sed 's/ *;.*//' | grep -v '^$' | diff %t.expected -
source_filename = "forms.cl"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spirv64-unknown-unknown"

%opaque = type opaque
%packed = type <{ i8, double }>
%pair = type { i32, ptr addrspace(1) }

@unknown = external addrspace(1) global %opaque
@integers = addrspace(1) global { i1, i8, i33, i64, i128 } { i1 true, i8 -128, i33 -4294967296, i64 -9223372036854775808, i128 -18446744073709551617 }
@floats = internal addrspace(2) constant { half, bfloat, float, double } { half 0xH3C00, bfloat 0xRBF80, float -0.000000e+00, double 0x7FF8000000000001 }
@wide = weak addrspace(1) global { x86_fp80, fp128, ppc_fp128 } { x86_fp80 0xK4000C90FDAA22168C235, fp128 0xL00000000000000014000921FB54442D1, ppc_fp128 0xM40000000000000000000000000000001 }
@text = private unnamed_addr addrspace(2) constant [4 x i8] c"a\FFb\00", align 1
@bytes = linkonce_odr hidden addrspace(1) global [2 x i8] c"\01\02", section "data"
@numbers = weak_odr protected addrspace(1) externally_initialized global [2 x <2 x i16>] [<2 x i16> <i16 1, i16 -2>, <2 x i16> splat (i16 7)] #0
@holes = common addrspace(1) global %packed zeroinitializer, align 64, !note !0
@undefined = thread_local addrspace(3) global { float, <2 x i1> } { float undef, <2 x i1> <i1 poison, i1 true> }
@cycle = addrspace(1) global %pair { i32 1, ptr addrspace(1) getelementptr inbounds (%pair, ptr addrspace(1) @cycle, i64 1) }
@casts = addrspace(1) global { ptr addrspace(4), i32, ptr } { ptr addrspace(4) addrspacecast (ptr addrspace(1) @cycle to ptr addrspace(4)), i32 trunc (i64 sub nsw (i64 ptrtoint (ptr addrspace(1) @cycle to i64), i64 ptrtoint (ptr addrspace(1) @bytes to i64)) to i32), ptr @arithmetic }
@lanes = addrspace(1) global i32 extractelement (<2 x i32> bitcast (i64 ptrtoint (ptr addrspace(1) @cycle to i64) to <2 x i32>), i32 1)

@alias = internal alias i32, ptr addrspace(1) @cycle

define spir_func float @arithmetic(i32 signext %a, i32 %b, float %x, <2 x float> %v) {
entry:
  %add = add nuw nsw i32 %a, %b
  %sub = sub nuw i32 %add, 1
  %mul = mul nsw i32 %sub, %a
  %udiv = udiv exact i32 %mul, %b
  %sdiv = sdiv i32 %udiv, %b
  %urem = urem i32 %sdiv, %b
  %srem = srem i32 %urem, %b
  %shl = shl nuw i32 %srem, 3
  %lshr = lshr exact i32 %shl, 2
  %ashr = ashr i32 %lshr, %a
  %and = and i32 %ashr, %a
  %or = or i32 %and, %b
  %xor = xor i32 %or, -1
  %fneg = fneg nnan float %x
  %fadd = fadd fast float %fneg, %x
  %fsub = fsub reassoc float %fadd, %x
  %fmul = fmul ninf nsz float %fsub, %x
  %fdiv = fdiv arcp afn float %fmul, %x, !fpmath !2
  %frem = frem contract float %fdiv, %x
  %less = icmp slt i32 %xor, %a
  %unordered = fcmp nnan uno <2 x float> %v, zeroinitializer
  %picked = select nsz i1 %less, float %frem, float %x
  %frozen = freeze float %picked
  ret float %frozen
}

define void @conversions(i32 %a, float %x, ptr addrspace(1) %p) {
  %1 = trunc i32 %a to i8
  %2 = zext i8 %1 to i64
  %3 = sext i8 %1 to i16
  %4 = fptoui float %x to i32
  %5 = fptosi float %x to i32
  %6 = uitofp i32 %4 to half
  %7 = sitofp i32 %5 to double
  %8 = fptrunc contract double %7 to float
  %9 = fpext half %6 to float
  %10 = ptrtoint ptr addrspace(1) %p to i64
  %11 = inttoptr i64 %10 to ptr addrspace(3)
  %12 = bitcast i64 %2 to <2 x float>
  %13 = addrspacecast ptr addrspace(1) %p to ptr addrspace(4)
  ret void
}

define void @parts(<4 x i32> %v, { i8, [2 x float] } %s, <vscale x 2 x i32> %scalable, target("spirv.Image", float, 1, 0, 0, 0, 0, 0, 2) %image) {
  %lane = extractelement <4 x i32> %v, i8 3
  %changed = insertelement <4 x i32> %v, i32 %lane, i32 %lane
  %mixed = shufflevector <4 x i32> %v, <4 x i32> %changed, <3 x i32> <i32 7, i32 poison, i32 0>
  %member = extractvalue { i8, [2 x float] } %s, 1, 0
  %updated = insertvalue { i8, [2 x float] } %s, float %member, 1, 1
  ret void
}

define void @memory(ptr addrspace(1) noalias align 16 dereferenceable(64) %p, ptr byval(%pair) %s, <2 x i64> %offsets, i16 %count) {
  %one = alloca %packed, align 4294967296
  %many = alloca i32, i16 %count, align 4
  %field = getelementptr inbounds %pair, ptr %s, i64 0, i32 1
  %spread = getelementptr i32, ptr addrspace(1) %p, <2 x i64> %offsets
  %plain = load volatile i32, ptr addrspace(1) %p, align 1, !nontemporal !3
  %ordered = load atomic i32, ptr addrspace(1) %p syncscope("workgroup") acquire, align 4
  store i32 %plain, ptr %many, align 2
  store atomic volatile i32 %ordered, ptr addrspace(1) %p syncscope("singlethread") release, align 4
  %old = atomicrmw volatile umax ptr addrspace(1) %p, i32 %plain syncscope("device") monotonic, align 8
  %new = atomicrmw fmin ptr addrspace(1) %p, float 1.000000e+00 seq_cst, align 4
  %swap = cmpxchg weak ptr addrspace(1) %p, i32 %old, i32 5 syncscope("subgroup") acq_rel acquire, align 4
  fence seq_cst
  ret void
}

define spir_kernel void @control(i32 %n, i1 %c) #1 !note !0 {
entry:
  switch i32 %n, label %loop [
    i32 1, label %twice
    i32 -1, label %twice
    i32 2, label %never
  ]

twice:
  %repeated = phi i32 [ 3, %entry ], [ 3, %entry ]
  br i1 %c, label %loop, label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %repeated, %twice ], [ %repeated, %twice ], [ %next, %loop ]
  %sum = phi nnan float [ 0.000000e+00, %entry ], [ 1.000000e+00, %twice ], [ 1.000000e+00, %twice ], [ %sum, %loop ]
  %next = add i32 %i, 1
  br i1 %c, label %loop, label %done, !llvm.loop !4

done:
  ret void

never:
  unreachable
}

define void @calls(ptr %f, ptr %s) #2 {
  %token = call token @llvm.experimental.convergence.entry()
  %result = call nnan spir_func float %f(i32 1) [ "convergencectrl"(token %token) ]
  call void %f(ptr byval(%pair) %s) #0
  call void (i32, ...) @variadic(i32 1, float %result, ptr align 8 %s)
  %sum = call i32 asm sideeffect "add $0, $1", "=r,r"(i32 2)
  ret void
}

declare !note !0 void @variadic(i32, ...)

declare token @llvm.experimental.convergence.entry() #3

attributes #0 = { "key" "other"="value" }
attributes #1 = { noinline nounwind memory(read) }
attributes #2 = { convergent }
attributes #3 = { convergent nocallback nofree nosync nounwind willreturn memory(none) }

!named = !{!0, !1}

!0 = !{!"text", null, i64 -1, ptr @control}
!1 = !{}
!2 = !{float 2.500000e+00}
!3 = !{i32 1}
!4 = distinct !{!4, !5}
!5 = !{!"llvm.loop.unroll.disable"}
