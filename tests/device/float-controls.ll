; Strict arithmetic gets the float controls that a device lists, at the widths that it can set together.
; DEFINE: %{list} =
; DEFINE: %{show} = llspv %s --emit=spvasm -o - --device-features=shaderFloat64,shaderSignedZeroInfNanPreserveFloat32,%{list}
; DEFINE: %{check} = FileCheck %s --implicit-check-not='{{OpExecutionMode .* (Round|Denorm)}}' --implicit-check-not=OpFmaKHR

; REDEFINE: %{list} = shaderRoundingModeRTEFloat32,shaderRoundingModeRTEFloat64,shaderDenormPreserveFloat32,shaderDenormPreserveFloat64
; RUN: %{show} | %{check} --check-prefix=BOTH
; BOTH: OpExecutionMode {{.*}} DenormPreserve 32
; BOTH: OpExecutionMode {{.*}} DenormPreserve 64
; BOTH: OpExecutionMode {{.*}} RoundingModeRTE 32
; BOTH: OpExecutionMode {{.*}} RoundingModeRTE 64

; A device that does not say is taken to tie all widths together.
; REDEFINE: %{list} = shaderRoundingModeRTEFloat32,shaderDenormPreserveFloat64
; RUN: %{show} | %{check} --check-prefix=TIED
; TIED: OpExecutionMode {{.*}} SignedZeroInfNanPreserve 32
; RUN: %{show},roundingModeIndependence=VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_32_BIT_ONLY | %{check} --check-prefix=APART
; APART: OpExecutionMode {{.*}} RoundingModeRTE 32

; A fused instruction, and special values, go by width too.
; REDEFINE: %{list} = VK_KHR_shader_fma,shaderFmaFloat32
; RUN: %{show} | %{check} --check-prefix=FUSED
; FUSED: OpFmaKHR
; RUN: llspv %s -o /dev/null --device-features=shaderFloat64,shaderSignedZeroInfNanPreserveFloat32 2>&1 | FileCheck %s --check-prefix=LOST
; LOST: warning: without shaderSignedZeroInfNanPreserveFloat64, a driver may treat 64-bit floats as nnan, ninf and nsz
target triple = "spirv1.6-unknown-vulkan1.3-compute"
@single = internal addrspace(3) global float poison
@double = internal addrspace(3) global double poison

define void @strict() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %x = load volatile float, ptr addrspace(3) @single
  %y = call float @llvm.fma.f32(float %x, float %x, float %x)
  store volatile float %y, ptr addrspace(3) @single
  %a = load volatile double, ptr addrspace(3) @double
  %b = call double @llvm.fma.f64(double %a, double %a, double %a)
  %c = fmul double %b, %a
  store volatile double %c, ptr addrspace(3) @double
  ret void
}

define void @loose() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %x = load volatile float, ptr addrspace(3) @single
  %y = fmul fast float %x, %x
  store volatile float %y, ptr addrspace(3) @single
  ret void
}
