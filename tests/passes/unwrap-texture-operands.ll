; A coordinate of one lane becomes a scalar.
; RUN: llspv --passes=unwrap-texture-operands %s | FileCheck %s
target triple = "spirv-unknown-vulkan1.3-library"

%Texture = type target("spirv.Image", float, 0, 0, 0, 0, 1, 0)
; CHECK: load.level{{.*}}%texture, i32 %{{.*}}, i32 0, i32 0)
define <4 x float> @f(<1 x i32> %at) {
  %texture = call %Texture @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %texel = call <4 x float> @llvm.spv.resource.load.level(%Texture %texture, <1 x i32> %at, i32 0, i32 0)
  ret <4 x float> %texel
}
