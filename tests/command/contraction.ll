; --fp-contract means the same as the flags that it stands for, on both targets.
; RUN: sed -e 's/ contract//' -e 's/ reassoc//' -e '/= call/d' -e 's/; SPLIT://' %s > %t.off.ll
; RUN: sed -e 's/fsub float/fsub contract float/' -e 's/fadd reassoc/& contract/' %s > %t.fast.ll
; RUN: llspv %t.off.ll --target=spirv-vulkan1.3-library -o %t.off.spv
; RUN: llspv %s --target=spirv-vulkan1.3-library --fp-contract=off -o - | cmp - %t.off.spv
; RUN: llspv %t.fast.ll --target=spirv-vulkan1.3-library -o %t.fast.spv
; RUN: llspv %s --target=spirv-vulkan1.3-library --fp-contract=fast -o - | cmp - %t.fast.spv
; RUN: llspv %t.off.ll --target=spirv64 --ext=+SPV_KHR_float_controls2 -o %t.kernel.spv
; RUN: llspv %s --target=spirv64 --ext=+SPV_KHR_float_controls2 --fp-contract=off -o - | cmp - %t.kernel.spv

define float @f(float %a, float %b) {
  %product = fmul contract float %a, %b
  %sum = fadd reassoc float %product, %a
  %both = call float @llvm.fmuladd.f32(float %sum, float %a, float %b)
  ; SPLIT: %first = fmul float %sum, %a
  ; SPLIT: %both = fadd float %first, %b
  %difference = fsub float %both, %a
  ret float %difference
}
