; Only image instructions may take an OpSampledImage's result.
; RUN: llspv --passes=lower-builtins,confine-sampled-images %s | FileCheck %s
target triple = "spirv64"

%Image = type target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0)
%Pair = type target("spirv.SampledImage", void, 1, 0, 0, 0, 0, 0, 0)
; CHECK: [[COPY:%.*]] = spirv OpCopyObject({{.*}} %pair)
; CHECK-NEXT: ret {{.*}} [[COPY]]
define %Pair @f(%Image %image, target("spirv.Sampler") %sampler) {
  %pair = call %Pair @__spirv_SampledImage(%Image %image, target("spirv.Sampler") %sampler)
  ret %Pair %pair
}
declare %Pair @__spirv_SampledImage(%Image, target("spirv.Sampler"))
