; y[i] += a * x[i], as a front end would write it for OpenCL.
target triple = "spirv64-unknown-unknown"

define spir_kernel void @saxpy(float %a, ptr addrspace(1) %x, ptr addrspace(1) %y) {
  %i = call spir_func i64 @_Z13get_global_idj(i32 0)
  %x.at = getelementptr inbounds float, ptr addrspace(1) %x, i64 %i
  %y.at = getelementptr inbounds float, ptr addrspace(1) %y, i64 %i
  %x.i = load float, ptr addrspace(1) %x.at
  %y.i = load float, ptr addrspace(1) %y.at
  %sum = call float @llvm.fmuladd.f32(float %a, float %x.i, float %y.i)
  store float %sum, ptr addrspace(1) %y.at
  ret void
}

declare spir_func i64 @_Z13get_global_idj(i32)
declare float @llvm.fmuladd.f32(float, float, float)
