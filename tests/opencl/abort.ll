; With SPV_KHR_abort, traps and the abort builtins end their blocks with OpAbortKHR.
; RUN: split-file %s %t && cd %t
; RUN: llspv traps.ll --ext=+SPV_KHR_abort && spirv-val traps.spv && spirv-dis traps.spv | FileCheck %s --check-prefix=TRAPS
; TRAPS:      OpCapability AbortKHR
; TRAPS:      OpExtension "SPV_KHR_abort"
; TRAPS:      %checked = OpFunction %uint
; TRAPS:      OpAbortKHR %uint %uint_4294967295
; TRAPS-NEXT: OpLabel
; TRAPS:      OpAbortKHR %uint %uint_200
; TRAPS-NEXT: OpFunctionEnd

; Few drivers have the extension, so a trap uses it only if it is named.
; RUN: llspv traps.ll --ext=all --emit=spvasm -o - | not grep Abort

; RUN: llspv messages.ll --ext=khr && spirv-val messages.spv && spirv-dis messages.spv | FileCheck %s --check-prefix=MESSAGES
; RUN: llspv messages.spv -o back.ll && llspv back.ll --ext=khr -o again.spv && spirv-val again.spv
; RUN: spirv-dis again.spv | FileCheck %s --check-prefix=MESSAGES
; MESSAGES-DAG: OpAbortKHR %uint %code
; MESSAGES-DAG: OpAbortKHR %v2float %pair
; MESSAGES-DAG: OpAbortKHR %Message %

; RUN: not llspv messages.ll 2>&1 | FileCheck %s --check-prefix=DISABLED
; DISABLED: error: {{.*}}SPV_KHR_abort
; RUN: not llspv shader.ll --ext=+SPV_KHR_abort 2>&1 | FileCheck %s --check-prefix=SHADER
; SHADER: shader.ll:3:{{.*}}error: {{.*}}AbortKHR
; RUN: not llspv bool.ll --ext=+SPV_KHR_abort 2>&1 | FileCheck %s --check-prefix=BOOL
; BOOL: bool.ll:3:{{.*}}an abort's message may hold only numbers and pointers, and no i1

;--- bool.ll
target triple = "spirv64"
define spir_func void @f({ i32, i1 } %message) {
  call void @llvm.spv.abort.sl_i32i1s({ i32, i1 } %message)
  unreachable
}

;--- traps.ll
target triple = "spirv64"
define internal spir_func i32 @checked(i32 %x) {
entry:
  %bad = icmp slt i32 %x, 0
  br i1 %bad, label %fail, label %done
fail:
  call void @llvm.trap()
  br label %done
done:
  %y = phi i32 [ %x, %entry ], [ 0, %fail ]
  ret i32 %y
}
define spir_kernel void @k(ptr addrspace(1) %out, i32 %x) {
  %y = call spir_func i32 @checked(i32 %x)
  store i32 %y, ptr addrspace(1) %out
  call void @llvm.ubsantrap(i8 200)
  call void @llvm.trap()
  ret void
}

;--- messages.ll
target triple = "spirv64"
%Message = type { i32, [4 x i8] }
declare spir_func void @_Z16__spirv_AbortKHRj(i32)
declare spir_func void @_Z16__spirv_AbortKHR7Message(ptr byval(%Message))
define spir_kernel void @number(i32 %code) {
  call spir_func void @_Z16__spirv_AbortKHRj(i32 %code)
  call void @llvm.trap()
  unreachable
}
define spir_kernel void @vector(ptr addrspace(1) %out, <2 x float> %pair) {
  call void @llvm.spv.abort.v2f32(<2 x float> %pair)
  store i32 1, ptr addrspace(1) %out
  ret void
}
define spir_kernel void @record(ptr byval(%Message) %message) {
  call spir_func void @_Z16__spirv_AbortKHR7Message(ptr byval(%Message) %message)
  ret void
}

;--- shader.ll
target triple = "spirv1.6-unknown-vulkan1.3-compute"
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  call void @llvm.spv.abort.i32(i32 1)
  unreachable
}
