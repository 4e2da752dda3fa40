; Modules for skip_each.py, which give work to passes that the other tests' inputs leave idle.

;--- constructor-list.ll
; FLAGS: --profile=llvm-spirv --ext=+SPV_INTEL_function_pointers
target triple = "spirv64"
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 0, ptr @init, ptr null }]
declare void @init()

;--- accesses-to-legalize.ll
; FLAGS: --force-word-access
target triple = "spirv-unknown-vulkan1.3-library"
@from = internal addrspace(3) global [8 x i1] undef
@to = internal addrspace(3) global [2 x <3 x i16>] undef
define void @f(i32 %i, i1 %bit) {
  %flag = getelementptr i1, ptr addrspace(3) @from, i32 %i
  store i1 %bit, ptr addrspace(3) %flag
  %byte = getelementptr i8, ptr addrspace(3) @to, i32 %i
  call void @llvm.memcpy.p3.p3.i32(ptr addrspace(3) %byte, ptr addrspace(3) @from, i32 7, i1 false)
  %old = atomicrmw nand ptr addrspace(3) %byte, i8 1 monotonic
  ret void
}

;--- image-with-access.ll
target triple = "spirv-unknown-vulkan1.3-library"
%Texture = type target("spirv.Image", float, 1, 0, 0, 0, 1, 0, 0)
define <2 x i32> @f() {
  %texture = call %Texture @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %size = call <2 x i32> @llvm.spv.resource.getdimensions.xy(%Texture %texture)
  ret <2 x i32> %size
}

;--- builtin-and-variable.ll
target triple = "spirv-unknown-vulkan1.3-library"
define i32 @f(i32 %x) !dbg !1 {
    #dbg_value(i32 %x, !3, !DIExpression(), !DILocation(line: 1, scope: !1))
  %r = call i32 @__spirv_BitReverse(i32 %x)
  ret i32 %r
}
declare i32 @__spirv_BitReverse(i32)
!llvm.dbg.cu = !{!0}
!0 = distinct !DICompileUnit(language: DW_LANG_HLSL, file: !2, emissionKind: FullDebug)
!1 = distinct !DISubprogram(name: "f", file: !2, unit: !0)
!2 = !DIFile(filename: "f.hlsl", directory: "/src")
!3 = !DILocalVariable(name: "x", scope: !1)

;--- shader-maths-in-a-kernel.ll
target triple = "spirv64"
define float @f(float %x) {
  %r = call float @llvm.spv.frac.f32(float %x)
  ret float %r
}
