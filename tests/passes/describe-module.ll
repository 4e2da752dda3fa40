; OpSource becomes the version of OpenCL C.
; RUN: llspv --passes=describe-module %s | FileCheck %s
lowered

; CHECK: !opencl.ocl.version = !{[[VERSION:![0-9]+]]}
; CHECK: [[VERSION]] = !{i32 2, i32 0}
roots($0)
$0 = spirv OpSource(3, 200000)
