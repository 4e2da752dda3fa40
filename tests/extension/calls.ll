; Function pointers and inline assembly.
; RUN: split-file %s %t
; RUN: llspv --ext=+SPV_INTEL_function_pointers %t/pointers.ll -o %t/pointers.spv && spirv-val %t/pointers.spv
; RUN: run-opencl %t/pointers.spv kernel=k inout:i32:10 i32:0 kernel=k inout:i32:10 i32:1 | FileCheck %s --check-prefix=VALUE
; RUN: llspv --target spirv64-intel --emit=spvasm %t/attributes.ll -o - | FileCheck %s --check-prefix=ATTRIBUTES
; RUN: llspv --ext=+SPV_INTEL_inline_assembly --emit=spvasm %t/assembly.ll -o - | FileCheck %s --check-prefix=ASSEMBLY
; RUN: not llspv %t/assembly.ll -o %t/out 2>&1 | FileCheck %s --check-prefix=MISSING -DNAME=SPV_INTEL_inline_assembly
; RUN: llspv %t/barrier.ll -o - | spirv-val

; VALUE: k[0]: 20
; VALUE: k[0]: 11
; MISSING: allow it with --ext=+[[NAME]]

; ATTRIBUTES-DAG: LinkageAttributes "llvm.global_ctors" Export
; ATTRIBUTES-DAG: OpDecorate [[CALL:%[0-9]+]] ArgumentAttributeINTEL 0 ByVal
; ATTRIBUTES-DAG: OpDecorate [[CALL]] ArgumentAttributeINTEL 1 Sext
; ATTRIBUTES: OpConstantFunctionPointerINTEL
; ATTRIBUTES: [[CALL]] = OpFunctionPointerCallINTEL

; ASSEMBLY: OpDecorate [[ASM:%[0-9]+]] SideEffectsINTEL
; ASSEMBLY: [[TARGET:%[0-9]+]] = OpAsmTargetINTEL "spir64"
; ASSEMBLY: [[ASM]] = OpAsmINTEL [[INT:%[0-9]+]] %{{[0-9]+}} [[TARGET]] "mov $0, $1" "=r,r"
; ASSEMBLY: [[P:%[0-9]+]] = OpFunctionParameter
; ASSEMBLY: OpAsmCallINTEL [[INT]] [[ASM]] [[P]]

;--- pointers.ll
target triple = "spir64"
define internal spir_func i32 @twice(i32 %x) {
  %y = mul i32 %x, 2
  ret i32 %y
}
define internal spir_func i32 @next(i32 %x) {
  %y = add i32 %x, 1
  ret i32 %y
}
define spir_kernel void @k(ptr addrspace(1) %place, i32 %which) {
  %is_first = icmp eq i32 %which, 0
  %f = select i1 %is_first, ptr @twice, ptr @next
  %x = load i32, ptr addrspace(1) %place
  %y = call spir_func i32 %f(i32 %x)
  store i32 %y, ptr addrspace(1) %place
  ret void
}
;--- attributes.ll
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @start, ptr null }]
define internal void @start() {
  ret void
}
define void @f(ptr %callee, ptr %pair) {
  call void %callee(ptr byval({ i32, i32 }) %pair, i8 signext 1)
  ret void
}
;--- assembly.ll
target triple = "spir64"
define i32 @f(ptr %p) {
  %x = call i32 asm sideeffect "mov $0, $1", "=r,r"(ptr %p)
  ret i32 %x
}
;--- barrier.ll
define void @f() {
  call void asm sideeffect "", "~{memory}"()
  ret void
}
