; What an enabled extension has is kept, and is lowered without it.
; RUN: opt %s -o %t.bc
; RUN: llspv %t.bc -o %t.core.spv
; RUN: spirv-val %t.core.spv
; RUN: spirv-dis %t.core.spv | FileCheck %s --check-prefix=CORE --implicit-check-not=OpExtension
; RUN: llspv %t.bc --emit=spvasm -o - --ext=+SPV_INTEL_arbitrary_precision_integers,+SPV_KHR_bfloat16,+SPV_EXT_long_vector \
; RUN:   --ext=+SPV_KHR_fma,+SPV_KHR_bit_instructions,+SPV_KHR_expect_assume,+SPV_KHR_poison_freeze,+SPV_KHR_shader_clock \
; RUN:   --ext=+SPV_EXT_shader_atomic_float_add,+SPV_EXT_shader_atomic_float_min_max,+SPV_EXT_arithmetic_fence \
; RUN:   --ext=+SPV_INTEL_variable_length_array | FileCheck %s

target triple = "spirv64-unknown-unknown"

; CORE: OpUDiv %ulong
; CHECK-DAG: OpTypeInt 40 0
; CHECK-DAG: OpTypeFloat 16 BFloat16KHR
; CHECK: OpUDiv
define i40 @any_width(i40 %x, i40 %y) {
  %r = udiv i40 %x, %y
  ret i40 %r
}

; CORE: OpFAdd %float
; CHECK: OpFConvert
; CHECK: OpFAdd
; CHECK: OpFConvert
define bfloat @brain_float(bfloat %x) {
  %r = fadd bfloat %x, %x
  ret bfloat %r
}

; OpenCL.std takes no other lengths, whatever the extensions.
; CORE: OpFMul %v4float
; CORE: OpFMul %float
; CHECK: OpFMul
; CHECK-NOT: OpFMul
; CHECK-COUNT-5: sqrt
define <5 x float> @long_vector(<5 x float> %x) {
  %square = fmul <5 x float> %x, %x
  %r = call <5 x float> @llvm.sqrt(<5 x float> %square)
  ret <5 x float> %r
}

; CORE: fma
; CORE: OpAtomicCompareExchange
; CHECK: OpFmaKHR
; CHECK: OpArithmeticFenceEXT
; CHECK: [[negated:%.*]] = OpFNegate
; CHECK: OpAtomicFAddEXT {{.*}} [[negated]]
; CHECK: OpAtomicFMaxEXT
define void @floats(ptr addrspace(1) %p, float %x) {
  %fused = call float @llvm.fma(float %x, float %x, float %x)
  %fenced = call float @llvm.arithmetic.fence(float %fused)
  atomicrmw fsub ptr addrspace(1) %p, float %fenced monotonic
  atomicrmw fmax ptr addrspace(1) %p, float %x monotonic
  ret void
}

; CHECK: OpSaveMemoryINTEL
; CHECK: OpAssumeTrueKHR
; CHECK: OpReadClockKHR
; CHECK: OpFreezeKHR
; CHECK: OpExpectKHR
; CHECK: OpBitReverse
; CHECK: OpRestoreMemoryINTEL
define i64 @integers(i1 %known) {
  %stack = call ptr @llvm.stacksave()
  call void @llvm.assume(i1 %known)
  %time = call i64 @llvm.readcyclecounter()
  %frozen = freeze i64 %time
  %likely = call i64 @llvm.expect(i64 %frozen, i64 0)
  %r = call i64 @llvm.bitreverse(i64 %likely)
  call void @llvm.stackrestore(ptr %stack)
  ret i64 %r
}
