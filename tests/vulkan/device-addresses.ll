; A shader reaches memory through the device addresses in its push constants, beside a bound buffer.
; RUN: llspv %s --device-addresses -o %t.spv && spirv-val --target-env vulkan1.3 %t.spv
; RUN: run-vulkan %t.spv entry=main 0=inout:i32:0,0 address=inout:u8:1,2,3,4,5,6,7,8,0,0,0,0,0,0,0,0 address=inout:f32:1.5 | \
; RUN:   FileCheck %s
; CHECK: main[0]: 0 2
; CHECK: main[@0]: 1 12 3 4 5 6 7 8 1 0 0 0 5 6 7 8
; CHECK: main[@8]: 4

; The host may give the address of the buffer that it binds.
; RUN: llspv %s --device-addresses --emit=spvasm -o - | FileCheck %s --check-prefix=ALIASED
; ALIASED: OpDecorate {{.*}} Aliased

; RUN: not llspv %s -o %t.spv 2>&1 | grep 'Vulkan has no physical addresses'
; RUN: sed 's/^;IMPORT//' %s | not llspv - --target=spirv1.6-vulkan1.3-library --device-addresses -o %t.spv 2>&1 | \
; RUN:   FileCheck %s --check-prefix=PASSED
; PASSED: error: {{.*}}operand 0 may be a device address, which only loads, stores and atomics can take
target triple = "spirv1.6-unknown-vulkan1.3-compute"

@addresses = external addrspace(13) global { ptr addrspace(1), i64 }
@name = private constant [4 x i8] c"out\00"

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %buffer = call target("spirv.VulkanBuffer", [0 x i32], 12, 1) @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @name)
  %out = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x i32], 12, 1) %buffer, i32 1)
  %bytes = load ptr addrspace(1), ptr addrspace(13) @addresses
  %second = getelementptr i8, ptr addrspace(1) %bytes, i64 1
  %old = atomicrmw volatile add ptr addrspace(1) %second, i8 10 monotonic
  %wide = zext i8 %old to i32
  store i32 %wide, ptr addrspace(11) %out

  %pair = load { i1, float }, ptr addrspace(1) %bytes
  %copy = getelementptr i8, ptr addrspace(1) %bytes, i64 8
  store { i1, float } %pair, ptr addrspace(1) %copy

  %number = load i64, ptr addrspace(13) getelementptr (i8, ptr addrspace(13) @addresses, i32 8)
  %sum = inttoptr i64 %number to ptr addrspace(1)
  %before = atomicrmw fadd ptr addrspace(1) %sum, float 2.5 monotonic
;IMPORT  call void @elsewhere(ptr addrspace(1) %sum)
  ret void
}

;IMPORTdeclare void @elsewhere(ptr addrspace(1))
