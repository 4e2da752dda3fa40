; The version of OpenCL C becomes OpSource.
; RUN: llspv --passes=declare-source %s | FileCheck %s
target triple = "spirv64"

; CHECK: spirv OpSource(3, 200000)
!opencl.ocl.version = !{!0}
!0 = !{i32 2, i32 0}
