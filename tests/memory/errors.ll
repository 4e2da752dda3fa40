; What Vulkan cannot express is an error.
; DEFINE: %{refuse} = not llspv --target=spirv1.6-unknown-vulkan1.3-library -o %t/out.spv
; RUN: split-file %s %t

;--- integer.ll
; RUN: %{refuse} %t/integer.ll 2>&1 | FileCheck %t/integer.ll
; CHECK: error: {{.*}}this integer does not come from a pointer
define i32 @f(i64 %x) {
  %p = inttoptr i64 %x to ptr
  %y = load i32, ptr %p
  ret i32 %y
}

;--- address.ll
; RUN: %{refuse} %t/address.ll 2>&1 | FileCheck %t/address.ll
; CHECK: error: {{.*}}this pointer does not point into any variable
define i32 @f() {
  %y = load i32, ptr inttoptr (i64 65540 to ptr)
  ret i32 %y
}

;--- host.ll
; RUN: %{refuse} %t/host.ll 2>&1 | FileCheck %t/host.ll
; CHECK: error: {{.*}}this pointer was not stored by the shader
define i32 @f() {
  %h = call target("spirv.VulkanBuffer", [0 x i32], 12, 1) @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %p = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x i32], 12, 1) %h, i32 0)
  %q = load ptr, ptr addrspace(11) %p
  %y = load i32, ptr %q
  ret i32 %y
}

;--- alloca.ll
; RUN: %{refuse} %t/alloca.ll 2>&1 | FileCheck %t/alloca.ll
; CHECK: error: {{.*}}no alloca whose size is not a constant
define i32 @f(i32 %n) {
  %a = alloca i32, i32 %n
  %y = load volatile i32, ptr %a
  ret i32 %y
}

;--- unbound.ll
; RUN: %{refuse} %t/unbound.ll 2>&1 | FileCheck %t/unbound.ll
; CHECK: error: {{.*}}a handle that is never bound to a resource
@g = internal global target("spirv.VulkanBuffer", [0 x i32], 12, 1) poison
define i32 @f() {
  %h = load target("spirv.VulkanBuffer", [0 x i32], 12, 1), ptr @g
  %p = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x i32], 12, 1) %h, i32 0)
  %y = load i32, ptr addrspace(11) %p
  ret i32 %y
}

;--- binding.ll
; RUN: %{refuse} %t/binding.ll 2>&1 | FileCheck %t/binding.ll
; CHECK: error: {{.*}}set, binding and array size must be constants
define void @f(i32 %n) {
  %h = call target("spirv.VulkanBuffer", [0 x i32], 12, 1) @llvm.spv.resource.handlefrombinding(i32 0, i32 %n, i32 1, i32 0, ptr null)
  %p = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x i32], 12, 1) %h, i32 0)
  store i32 0, ptr addrspace(11) %p
  ret void
}

;--- read-only.ll
; RUN: %{refuse} %t/read-only.ll 2>&1 | FileCheck %t/read-only.ll
; CHECK: error: {{.*}}this writes to memory that is read-only
define void @f() {
  %h = call target("spirv.VulkanBuffer", [0 x i32], 12, 0) @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %p = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x i32], 12, 0) %h, i32 0)
  store i32 0, ptr addrspace(11) %p
  ret void
}

;--- signature.ll
; RUN: %{refuse} %t/signature.ll 2>&1 | FileCheck %t/signature.ll
; CHECK: error: {{.*}}argument 1 of llvm.spv.resource.getpointer must be an image or a buffer, not i32
define void @f() {
  %p = call ptr addrspace(11) @llvm.spv.resource.getpointer(i32 0, i32 0)
  store i32 0, ptr addrspace(11) %p
  ret void
}

;--- texel.ll
; RUN: %{refuse} %t/texel.ll 2>&1 | FileCheck %t/texel.ll
; CHECK: error: {{.*}}a pointer to a texel can only be loaded from and stored to
define i64 @f() {
  %h = call target("spirv.Image", float, 5, 2, 0, 0, 2, 1) @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %p = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.Image", float, 5, 2, 0, 0, 2, 1) %h, i32 0)
  %y = ptrtoint ptr addrspace(11) %p to i64
  ret i64 %y
}

;--- channel.ll
; RUN: %{refuse} %t/channel.ll 2>&1 | FileCheck %t/channel.ll
; CHECK: error: {{.*}}access to i8 does not cover whole channels
define void @f() {
  %h = call target("spirv.Image", float, 5, 2, 0, 0, 2, 1) @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %p = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.Image", float, 5, 2, 0, 0, 2, 1) %h, i32 0)
  store i8 0, ptr addrspace(11) %p
  ret void
}

;--- atomic.ll
; RUN: %{refuse} %t/atomic.ll 2>&1 | FileCheck %t/atomic.ll
; CHECK: error: {{.*}}an atomic on a texel needs a bound storage image with one channel of type i32
define void @f() {
  %h = call target("spirv.Image", float, 5, 2, 0, 0, 2, 1) @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %p = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.Image", float, 5, 2, 0, 0, 2, 1) %h, i32 0)
  atomicrmw add ptr addrspace(11) %p, i32 1 monotonic
  ret void
}

;--- return.ll
; RUN: %{refuse} %t/return.ll 2>&1 | FileCheck %t/return.ll
; CHECK: error: {{.*}}ptr cannot be returned from an exported function
define ptr @f(ptr %p) {
  ret ptr %p
}

;--- extent.ll
; RUN: %{refuse} %t/extent.ll 2>&1 | FileCheck %t/extent.ll
; CHECK: error: {{.*}}give it dereferenceable(N)
define i32 @f(ptr %p, i32 %i) {
  %q = getelementptr i32, ptr %p, i32 %i
  %y = load i32, ptr %q
  ret i32 %y
}

;--- import.ll
; RUN: %{refuse} %t/import.ll 2>&1 | FileCheck %t/import.ll
; CHECK: error: {{.*}}each call to an import must pass whole variables
declare void @g(ptr)
define void @f() {
  %a = alloca [2 x i32]
  %p = getelementptr i32, ptr %a, i32 1
  call void @g(ptr %p)
  ret void
}

;--- uniform.ll
; RUN: %{refuse} %t/uniform.ll 2>&1 | FileCheck %t/uniform.ll
; CHECK: error: {{.*}}in a buffer's address space, but no buffer holds it
@g = external addrspace(12) global i32
define i32 @f() {
  %y = load i32, ptr addrspace(12) @g
  ret i32 %y
}

;--- member.ll
; RUN: %{refuse} %t/member.ll 2>&1 | FileCheck %t/member.ll
; CHECK: error: {{.*}}@g is listed in !hlsl.cbs, but no bound constant buffer has such a member
@g = external addrspace(12) global i32
!hlsl.cbs = !{!0}
!0 = !{null, ptr addrspace(12) @g}
define i32 @f() {
  %y = load i32, ptr addrspace(12) @g
  ret i32 %y
}

;--- length.ll
; RUN: %{refuse} %t/length.ll 2>&1 | FileCheck %t/length.ll
; CHECK: error: {{.*}}a variable cannot have its size set from outside the module
@g = external addrspace(3) global [0 x i32]
define i32 @f() {
  %y = load i32, ptr addrspace(3) @g
  ret i32 %y
}

;--- workgroup.ll
; RUN: %{refuse} %t/workgroup.ll 2>&1 | FileCheck %t/workgroup.ll
; CHECK: error: {{.*}}needs a compute entry point to store it
@g = internal addrspace(3) global i32 5
define i32 @f() {
  %y = load i32, ptr addrspace(3) @g
  ret i32 %y
}

;--- wrapped.ll
; RUN: %{refuse} %t/wrapped.ll 2>&1 | FileCheck %t/wrapped.ll
; CHECK: error: {{.*}}as a parameter, but not through a pointer
define i32 @f(ptr byval({ target("spirv.VulkanBuffer", [0 x i32], 12, 1) }) %wrapper) {
  %h = load target("spirv.VulkanBuffer", [0 x i32], 12, 1), ptr %wrapper
  %n = call i32 @llvm.spv.resource.getdimensions.x(target("spirv.VulkanBuffer", [0 x i32], 12, 1) %h)
  ret i32 %n
}

;--- image.ll
; RUN: %{refuse} %t/image.ll 2>&1 | FileCheck %t/image.ll
; CHECK: error: {{.*}}needs to be marked as sampled (1) or as storage (2)
define i32 @f() {
  %h = call target("spirv.Image", float, 5, 2, 0, 0, 0, 0) @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %n = call i32 @llvm.spv.resource.getdimensions.x(target("spirv.Image", float, 5, 2, 0, 0, 0, 0) %h)
  ret i32 %n
}

;--- repeated.ll
; RUN: %{refuse} %t/repeated.ll 2>&1 | FileCheck %t/repeated.ll
; CHECK: error: {{.*}}this alloca's address may outlive a turn of its loop
define i32 @f(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %previous = phi ptr [null, %entry], [%fresh, %loop]
  %fresh = alloca i32
  store i32 %i, ptr %fresh
  %next = add i32 %i, 1
  %again = icmp ult i32 %i, %n
  br i1 %again, label %loop, label %done
done:
  %y = load i32, ptr %previous
  ret i32 %y
}

;--- relative.ll
; RUN: %{refuse} %t/relative.ll 2>&1 | FileCheck %t/relative.ll
; CHECK: error: {{.*}}this expression cannot be computed for Vulkan
@a = internal global i32 0
@low = internal global i32 ptrtoint (ptr @a to i32)
define i32 @f() {
  %y = load i32, ptr @low
  ret i32 %y
}
