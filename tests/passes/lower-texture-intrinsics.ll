; A query of a texture becomes its instruction.
; RUN: llspv --passes=lower-memory,lower-texture-intrinsics %s | FileCheck %s
target triple = "spirv-unknown-vulkan1.3-library"

%Texture = type target("spirv.Image", float, 1, 0, 0, 0, 1, 0)
; CHECK: spirv OpImageQuerySizeLod({{.*}}, i32 0) to <2 x i32>
define <2 x i32> @f() {
  %texture = call %Texture @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %size = call <2 x i32> @llvm.spv.resource.getdimensions.xy(%Texture %texture)
  ret <2 x i32> %size
}
