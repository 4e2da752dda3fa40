; Variables and casts that SPIR-V has no direct form for, with typed and with untyped pointers.
; RUN: split-file %s %t
; RUN: llspv %t/spaces.ll -o %t/spaces.spv && spirv-val %t/spaces.spv
; RUN: llspv %t/constant.ll -o %t/constant.spv && spirv-val %t/constant.spv
; RUN: llspv --ext=+SPV_INTEL_variable_length_array %t/dynamic.ll -o %t/dynamic.spv && spirv-val %t/dynamic.spv
; RUN: run-opencl %t/spaces.spv kernel=spaces out:i32:6 i32:1 %t/constant.spv kernel=constant out:i32:2 i32:2 \
; RUN:   %t/dynamic.spv kernel=dynamic out:i32:1 i32:5 | FileCheck %s --check-prefix=VALUE
; VALUE: spaces[0]: 20 7 3 4 1 9
; VALUE: constant[0]: 30 5
; VALUE: dynamic[0]: 42

; RUN: llspv --emit=spvasm %t/constant.spv -o - | FileCheck %s --check-prefix=CONSTANT
; CONSTANT: OpVariable %{{[0-9]+}} UniformConstant
; CONSTANT: [[LENGTH:%[0-9]+]] = OpSpecConstant
; CONSTANT: OpTypeArray %{{[0-9]+}} [[LENGTH]]

; RUN: llspv --ext=+SPV_KHR_untyped_pointers %t/spaces.ll -o %t/untyped.spv && spirv-val %t/untyped.spv
; RUN: llspv --emit=spvasm %t/untyped.spv -o - | FileCheck %s --check-prefix=UNTYPED
; RUN: llspv --ext=+all --emit=spvasm %t/spaces.ll -o - | FileCheck %s --check-prefix=ALL --implicit-check-not=Untyped
; UNTYPED: [[INT:%[0-9]+]] = OpTypeInt 32 0
; UNTYPED: [[GLOBAL:%[0-9]+]] = OpTypeUntypedPointerKHR CrossWorkgroup
; UNTYPED: OpUntypedVariableKHR [[GLOBAL]] CrossWorkgroup [[INT]]
; UNTYPED: OpUntypedPtrAccessChainKHR [[GLOBAL]] [[INT]]
; ALL: OpCrossWorkgroupCastToPtrALTERA

; RUN: not llspv %t/dynamic.ll -o %t/out 2>&1 | FileCheck %s --check-prefix=DYNAMIC
; DYNAMIC: dynamic.ll:2:3: error: {{.*}}--ext=+SPV_INTEL_variable_length_array
; RUN: not llspv %t/escapes.ll -o %t/out 2>&1 | FileCheck %s --check-prefix=ESCAPES
; ESCAPES: SPIR-V cannot cast {{.*}}addrspace(1){{.*}} to

; RUN: llspv --ext=+SPV_INTEL_vector_compute --allow-unknown-intrinsics --emit=spvasm %t/vector.ll -o - | FileCheck %s --check-prefix=VECTOR
; VECTOR: LinkageAttributes "llvm.genx.vload.p10" Import
; VECTOR: OpVariable %{{[0-9]+}} Private

; RUN: %python -c "print('@g = addrspace(2) constant [140000 x i8] c\"' + 'ab' * 70000 + '\"')" > %t/long.ll
; RUN: llspv --ext=+SPV_INTEL_long_composites --emit=spt %t/long.ll -o - | cut -c1-50 | FileCheck %s --check-prefix=LONG
; LONG: 65535 ConstantComposite
; LONG-NEXT: 65535 ConstantCompositeContinuedINTEL
; LONG-NEXT: 8935 ConstantCompositeContinuedINTEL

;--- spaces.ll
@table = private constant [3 x i32] [i32 10, i32 20, i32 30]
@generic = internal addrspace(4) global i32 7
@fixed = internal addrspace(2) constant i32 9

define spir_kernel void @spaces(ptr addrspace(1) %out, i32 %i) {
  %far = alloca [2 x i32], addrspace(1)
  %counted = alloca i32, i32 2, addrspace(4)
  %near = alloca i32
  call void @llvm.lifetime.start.p0(ptr %near)
  %any = addrspacecast ptr addrspace(1) %out to ptr addrspace(4)
  %first = call ptr addrspace(1) @__to_global(ptr addrspace(4) %any)
  %entry = getelementptr i32, ptr @table, i32 %i
  %a = load i32, ptr %entry
  store i32 %a, ptr addrspace(1) %first
  %b = load i32, ptr addrspace(4) @generic
  %out1 = getelementptr i32, ptr addrspace(1) %out, i32 1
  store i32 %b, ptr addrspace(1) %out1
  %far1 = getelementptr i32, ptr addrspace(1) %far, i32 %i
  store i32 3, ptr addrspace(1) %far1
  %out2 = getelementptr i32, ptr addrspace(1) %out, i32 2
  call void @llvm.memcpy.p1.p1.i32(ptr addrspace(1) align 4 %out2, ptr addrspace(1) align 4 %far1, i32 4, i1 false)
  %counted1 = getelementptr i32, ptr addrspace(4) %counted, i32 %i
  store i32 4, ptr addrspace(4) %counted1
  %c = load i32, ptr addrspace(4) %counted1
  %device = addrspacecast ptr addrspace(1) %out to ptr addrspace(5)
  %out3 = getelementptr i32, ptr addrspace(5) %device, i32 3
  store i32 %c, ptr addrspace(5) %out3
  %differs = icmp ne ptr addrspace(1) %out, addrspacecast (ptr null to ptr addrspace(1))
  %d = zext i1 %differs to i32
  %out4 = getelementptr i32, ptr addrspace(1) %out, i32 4
  store i32 %d, ptr addrspace(1) %out4
  %e = load i32, ptr addrspace(4) addrspacecast (ptr addrspace(2) @fixed to ptr addrspace(4))
  %out5 = getelementptr i32, ptr addrspace(1) %out, i32 5
  store i32 %e, ptr addrspace(1) %out5
  ret void
}
declare void @llvm.memcpy.p1.p1.i32(ptr addrspace(1), ptr addrspace(1), i32, i1)
declare void @llvm.lifetime.start.p0(ptr)
declare ptr addrspace(1) @__to_global(ptr addrspace(4))
;--- constant.ll
@table = private constant [3 x i32] [i32 10, i32 20, i32 30]

define spir_kernel void @constant(ptr addrspace(1) %out, i32 %i) {
  %length = call i32 @_Z20__spirv_SpecConstantii(i32 0, i32 3)
  %array = alloca i32, i32 %length
  %entry = getelementptr i32, ptr @table, i32 %i
  %a = load i32, ptr %entry
  store i32 %a, ptr addrspace(1) %out
  %last = getelementptr i32, ptr %array, i32 %i
  store i32 5, ptr %last
  %b = load i32, ptr %last
  %out1 = getelementptr i32, ptr addrspace(1) %out, i32 1
  store i32 %b, ptr addrspace(1) %out1
  ret void
}
declare i32 @_Z20__spirv_SpecConstantii(i32, i32)
;--- dynamic.ll
define spir_kernel void @dynamic(ptr addrspace(1) %out, i32 %n) {
  %array = alloca i32, i32 %n, align 16
  br label %later
later:
  %other = alloca i32, i32 %n
  %last = getelementptr i32, ptr %array, i32 4
  store i32 42, ptr %last
  store i32 1, ptr %other
  %x = load i32, ptr %last
  store i32 %x, ptr addrspace(1) %out
  ret void
}
;--- escapes.ll
define ptr addrspace(3) @f(ptr addrspace(1) %p) {
  %local = addrspacecast ptr addrspace(1) %p to ptr addrspace(3)
  ret ptr addrspace(3) %local
}
;--- vector.ll
@g = internal global i32 undef
define i32 @f() {
  %x = call i32 @llvm.genx.vload(ptr @g)
  ret i32 %x
}
declare i32 @llvm.genx.vload(ptr)
