; OpenCL C++'s pipe storage. spirv-val takes OpConstantPipeStorage for an instruction of a function, so it is not run.
; RUN: llspv %s -o - | spirv-dis | FileCheck %s
; RUN: llspv %s -o %t.spv && llvm-spirv -r %t.spv -o - | llvm-dis-14 | FileCheck %s --check-prefix=BACK
; RUN: llvm-spirv -r --spirv-target-env=SPV-IR -emit-opaque-pointers %t.spv -o - | opt -S | FileCheck %s --check-prefix=OPAQUE
target triple = "spir64-unknown-unknown"

%spirv.Pipe._0 = type opaque
%spirv.PipeStorage = type opaque
%spirv.ConstantPipeStorage = type { i32, i32, i32 }
%storage = type { %spirv.PipeStorage addrspace(1)* }
; CHECK-DAG: OpTypePipe ReadOnly
; CHECK-DAG: OpConstantPipeStorage %PipeStorage 4 4 32
; BACK: %spirv.ConstantPipeStorage { i32 4, i32 4, i32 32 }
; OPAQUE: %spirv.ConstantPipeStorage { i32 4, i32 4, i32 32 }
@sizes = internal addrspace(1) global %spirv.ConstantPipeStorage { i32 4, i32 4, i32 32 }
@storage = addrspace(1) global %storage { %spirv.PipeStorage addrspace(1)* bitcast (%spirv.ConstantPipeStorage addrspace(1)* @sizes to %spirv.PipeStorage addrspace(1)*) }

; OPAQUE: call spir_func target("spirv.Pipe", 0) @_Z38__spirv_CreatePipeFromPipeStorage_readPU3AS119__spirv_PipeStorage(
define spir_func %spirv.Pipe._0 addrspace(1)* @open() {
  %held = load %spirv.PipeStorage addrspace(1)*, %spirv.PipeStorage addrspace(1)* addrspace(1)* getelementptr (%storage, %storage addrspace(1)* @storage, i32 0, i32 0)
  %pipe = call %spirv.Pipe._0 addrspace(1)* @__spirv_CreatePipeFromPipeStorage_read(%spirv.PipeStorage addrspace(1)* %held)
  ret %spirv.Pipe._0 addrspace(1)* %pipe
}

declare %spirv.Pipe._0 addrspace(1)* @__spirv_CreatePipeFromPipeStorage_read(%spirv.PipeStorage addrspace(1)*)
