; LLVM is strict about the type of its list of constructors, which SPIR-V does not keep.
; RUN: llvm-spirv %s --spirv-ext=+SPV_INTEL_function_pointers -o %t.spv
; RUN: llvm-spirv -r %t.spv -o - | opt-14 -verify -S | FileCheck %s --check-prefix=TYPED
; RUN: llvm-spirv -r %t.spv --spirv-emit-function-ptr-addr-space -o - | opt -passes=verify -S | FileCheck %s --check-prefix=CODE
; TYPED: @llvm.global_ctors = appending {{.*}} { i32 7, void ()* @start, i8* null }]
; CODE: @llvm.global_ctors = appending {{.*}} { i32 7, ptr addrspace(9) @start, ptr null }]
target triple = "spir64"

@llvm.global_ctors = appending addrspace(1) global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 7, ptr @start, ptr null }]

define internal spir_func void @start() {
  ret void
}
