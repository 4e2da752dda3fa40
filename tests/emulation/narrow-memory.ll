; Neighbouring invocations store neighbouring bytes and halves of words, under each combination of types and storage.
; DEFINE: %{flags} =
; DEFINE: %{check} = llspv %s %{flags} -o %t.spv && spirv-val --target-env vulkan1.3 %t.spv && \
; DEFINE:   run-vulkan %t.spv script=%s | FileCheck %s && spirv-dis %t.spv | FileCheck %s --implicit-check-not=OpCapability

; REDEFINE: %{flags} = --avoid-capability=Int8,Int16,Int64
; RUN: %{check} --check-prefix=WORDS
; WORDS: OpCapability Shader
; WORDS: OpAtomicAnd

; REDEFINE: %{flags} = --avoid-capability=StorageBuffer8BitAccess,StorageBuffer16BitAccess,StoragePushConstant8
; RUN: %{check} --check-prefix=TYPES
; TYPES-DAG: OpCapability Shader
; TYPES-DAG: OpCapability Int8
; TYPES-DAG: OpCapability Int16
; TYPES-DAG: OpCapability Int64

; REDEFINE: %{flags} = --avoid-capability=Int8,Int16,Int64 --ext=+SPV_KHR_8bit_storage,+SPV_KHR_16bit_storage
; RUN: %{check} --check-prefix=STORAGE
; REDEFINE: %{flags} = --device-features=storageBuffer8BitAccess,storageBuffer16BitAccess
; RUN: %{check} --check-prefix=STORAGE
; STORAGE-DAG: OpCapability Shader
; STORAGE-DAG: OpCapability StorageBuffer8BitAccess
; STORAGE-DAG: OpCapability StorageBuffer16BitAccess

; LAUNCH: entry=main 0=out:u8:8 1=out:u16:8 2=uniform:in:u16:1000,2000,0*6 push=u8:200,0,0,0
; CHECK: main[0]: 207 206 205 204 203 202 201 200
; CHECK: main[1]: 2001 2002 2003 2004 2005 2006 2007 77
target triple = "spirv1.6-unknown-vulkan1.3-compute"

%Bytes = type target("spirv.VulkanBuffer", [0 x i8], 12, 1)
%Shorts = type target("spirv.VulkanBuffer", [0 x i16], 12, 1)
%Constants = type target("spirv.VulkanBuffer", { i16, i16 }, 2, 0)

@base = external addrspace(13) global i8
@shared = internal addrspace(3) global [8 x i8] undef
@counter = internal addrspace(10) global i64 4294967295

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
  %i = call i32 @llvm.spv.thread.id.i32(i32 0)
  %base = load i8, ptr addrspace(13) @base
  %narrow = trunc i32 %i to i8
  %byte = add i8 %base, %narrow
  %own = getelementptr i8, ptr addrspace(3) @shared, i32 %i
  store i8 %byte, ptr addrspace(3) %own
  call void @llvm.spv.group.memory.barrier.with.group.sync()
  %mirrored = xor i32 %i, 7
  %other = getelementptr i8, ptr addrspace(3) @shared, i32 %mirrored
  %found = load i8, ptr addrspace(3) %other
  %bytes = call %Bytes @llvm.spv.resource.handlefrombinding.b(i32 0, i32 0, i32 1, i32 0, ptr null)
  %to.byte = call ptr addrspace(11) @llvm.spv.resource.getpointer.b(%Bytes %bytes, i32 %i)
  store i8 %found, ptr addrspace(11) %to.byte

  ; No other invocation sees this variable, so its atomic needs no instruction.
  %step = zext i32 %i to i64
  %first = atomicrmw add ptr addrspace(10) @counter, i64 %step seq_cst
  %pair = cmpxchg ptr addrspace(10) @counter, i64 0, i64 1 seq_cst seq_cst
  %count = extractvalue { i64, i1 } %pair, 0
  %low = trunc i64 %count to i16

  %constants = call %Constants @llvm.spv.resource.handlefrombinding.c(i32 0, i32 2, i32 1, i32 0, ptr null)
  %from = call ptr addrspace(12) @llvm.spv.resource.getpointer.c(%Constants %constants, i32 1)
  %constant = load i16, ptr addrspace(12) %from
  %sum = add i16 %constant, %low
  %short = add i16 %sum, 2
  %shorts = call %Shorts @llvm.spv.resource.handlefrombinding.s(i32 0, i32 1, i32 1, i32 0, ptr null)
  %to.short = call ptr addrspace(11) @llvm.spv.resource.getpointer.s(%Shorts %shorts, i32 %i)
  store i16 %short, ptr addrspace(11) %to.short
  %is.last = icmp eq i32 %i, 7
  br i1 %is.last, label %last, label %done
last:
  store i16 77, ptr addrspace(11) %to.short
  br label %done
done:
  ret void
}
