; Pointers to texels, with signed texels read through SignExtend and, before SPIR-V 1.4, through a signed type.
; RUN: llspv %s -o %t.spv && spirv-val --target-env vulkan1.3 %t.spv
; RUN: run-vulkan %t.spv script=%s | FileCheck %s
; RUN: spirv-dis %t.spv | FileCheck %s --check-prefix=TYPES
; RUN: llspv --target=spirv1.3-unknown-vulkan1.1-compute %s -o %t.spv && spirv-val --target-env vulkan1.1 %t.spv
; RUN: run-vulkan %t.spv script=%s | FileCheck %s

target triple = "spirv1.6-unknown-vulkan1.3-compute"

; Two 64-bit lanes live in four channels, whether or not the front end has packed them.
; LAUNCH: entry=pairs 0=texels:rgba:in:u32:4294967295,1,5,0 1=rwtexels:rgba:inout:i32:0*4,1,0,2,0
; CHECK: pairs[1]: 0 2 -1 -1 1 0 0 2
; TYPES-DAG: OpTypeImage %uint Buffer 2 0 0 1 Unknown
; TYPES-DAG: OpTypeImage %uint Buffer 2 0 0 2 Rgba32i
%Packed = type target("spirv.Image", i32, 5, 2, 0, 0, 1, 0)
%Pairs = type target("spirv.SignedImage", i64, 5, 2, 0, 0, 2, 0)

define void @pairs() #0 {
  %in = call %Packed @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %out = call %Pairs @llvm.spv.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr null)
  %from = call ptr addrspace(11) @llvm.spv.resource.getpointer(%Packed %in, i32 0)
  %pair = load <2 x i64>, ptr addrspace(11) %from
  %sum = add <2 x i64> %pair, <i64 1, i64 -6>
  %whole = call ptr addrspace(11) @llvm.spv.resource.getpointer(%Pairs %out, i32 0)
  store <2 x i64> %sum, ptr addrspace(11) %whole
  %next = call ptr addrspace(11) @llvm.spv.resource.getpointer(%Pairs %out, i32 1)
  %lane = getelementptr i64, ptr addrspace(11) %next, i32 1
  %first = extractelement <2 x i64> %sum, i32 0
  store i64 %first, ptr addrspace(11) %lane
  ret void
}

; A choice between two texels and a channel that varies, on 16-bit channels too.
; LAUNCH: entry=channels groups=2 2=rwimage:2d:2,1:rgba:inout:f32:1..8 3=image:2d:1,1:rgba:in:f32:0.5,1.5,2.5,3.5
; CHECK: channels[2]: 0.5 2 3 4 5 1.5 7 8
%Colours = type target("spirv.Image", float, 1, 2, 0, 0, 2, 1)
%Halves = type target("spirv.Image", half, 1, 2, 0, 0, 1, 0)

define void @channels() #0 {
  %id = call i32 @llvm.spv.group.id.i32(i32 0)
  %colours = call %Colours @llvm.spv.resource.handlefrombinding(i32 0, i32 2, i32 1, i32 0, ptr null)
  %halves = call %Halves @llvm.spv.resource.handlefrombinding(i32 0, i32 3, i32 1, i32 0, ptr null)
  %source = call ptr addrspace(11) @llvm.spv.resource.getpointer(%Halves %halves, <2 x i32> zeroinitializer)
  %from = getelementptr half, ptr addrspace(11) %source, i32 %id
  %narrow = load half, ptr addrspace(11) %from
  %value = fpext half %narrow to float
  %left = call ptr addrspace(11) @llvm.spv.resource.getpointer(%Colours %colours, <2 x i32> zeroinitializer)
  %right = call ptr addrspace(11) @llvm.spv.resource.getpointer(%Colours %colours, <2 x i32> <i32 1, i32 0>)
  %is.left = icmp eq i32 %id, 0
  %texel = select i1 %is.left, ptr addrspace(11) %left, ptr addrspace(11) %right
  %to = getelementptr float, ptr addrspace(11) %texel, i32 %id
  store float %value, ptr addrspace(11) %to
  ret void
}

; Atomics give the image its format.
; LAUNCH: entry=atomics 4=rwtexels:r:inout:i32:5,-2,0 5=rwtexels:rg:inout:i32:-3,4,0,0
; CHECK: atomics[4]: -7 5 -2
; CHECK: atomics[5]: -3 4 -3 4
; TYPES-DAG: OpTypeImage %int Buffer 2 0 0 2 R32i
%Ints = type target("spirv.SignedImage", i32, 5, 2, 0, 0, 2, 0)
%Shorts = type target("spirv.SignedImage", i16, 5, 2, 0, 0, 2, 25)

define void @atomics() #0 {
  %ints = call %Ints @llvm.spv.resource.handlefrombinding(i32 0, i32 4, i32 1, i32 0, ptr null)
  %a = call ptr addrspace(11) @llvm.spv.resource.getpointer(%Ints %ints, i32 0)
  %b = call ptr addrspace(11) @llvm.spv.resource.getpointer(%Ints %ints, i32 1)
  %c = call ptr addrspace(11) @llvm.spv.resource.getpointer(%Ints %ints, i32 2)
  %five = atomicrmw min ptr addrspace(11) %a, i32 -7 monotonic
  %exchanged = cmpxchg ptr addrspace(11) %b, i32 -2, i32 %five monotonic monotonic
  %old = extractvalue { i32, i1 } %exchanged, 0
  store atomic i32 %old, ptr addrspace(11) %c monotonic, align 4
  %shorts = call %Shorts @llvm.spv.resource.handlefrombinding(i32 0, i32 5, i32 1, i32 0, ptr null)
  %pair = call <2 x i16> @llvm.spv.resource.load.typedbuffer(%Shorts %shorts, i32 0)
  call void @llvm.spv.resource.store.typedbuffer(%Shorts %shorts, i32 1, <2 x i16> %pair)
  ret void
}

; The optimiser folds bitcasts into accesses: two halves are loaded as a word, and a word is stored as two halves.
; LAUNCH: entry=folded 6=texels:rg:in:f32:1,-2 7=rwtexels:r:out:x32:1
; CHECK: folded[7]: 3c00c000
%HalfBuffer = type target("spirv.Image", half, 5, 2, 0, 0, 1, 0)
%WordBuffer = type target("spirv.Image", i32, 5, 2, 0, 0, 2, 33)

define void @folded() #0 {
  %halves = call %HalfBuffer @llvm.spv.resource.handlefrombinding(i32 0, i32 6, i32 1, i32 0, ptr null)
  %words = call %WordBuffer @llvm.spv.resource.handlefrombinding(i32 0, i32 7, i32 1, i32 0, ptr null)
  %from = call ptr addrspace(11) @llvm.spv.resource.getpointer(%HalfBuffer %halves, i32 0)
  %to = call ptr addrspace(11) @llvm.spv.resource.getpointer(%WordBuffer %words, i32 0)
  %word = load i32, ptr addrspace(11) %from
  %pair = bitcast i32 %word to <2 x i16>
  %swapped = shufflevector <2 x i16> %pair, <2 x i16> poison, <2 x i32> <i32 1, i32 0>
  store <2 x i16> %swapped, ptr addrspace(11) %to
  ret void
}

; It also narrows a load to the bits that are used.
; LAUNCH: entry=narrowed 8=texels:rg:in:x32:11223344,55667788 7=rwtexels:r:out:x32:1
; CHECK: narrowed[7]: 00005566
define void @narrowed() #0 {
  %packed = call %Packed @llvm.spv.resource.handlefrombinding(i32 0, i32 8, i32 1, i32 0, ptr null)
  %words = call %WordBuffer @llvm.spv.resource.handlefrombinding(i32 0, i32 7, i32 1, i32 0, ptr null)
  %texel = call ptr addrspace(11) @llvm.spv.resource.getpointer(%Packed %packed, i32 0)
  %from = getelementptr i8, ptr addrspace(11) %texel, i32 6
  %half = load i16, ptr addrspace(11) %from
  %word = zext i16 %half to i32
  call void @llvm.spv.resource.store.typedbuffer(%WordBuffer %words, i32 0, i32 %word)
  ret void
}

; A texture's two 64-bit lanes are packed as a buffer's are.
; LAUNCH: entry=fetched 9=image:2d:1,1:rgba:in:u32:4294967295,1,5,0 1=rwtexels:rgba:out:i32:4
; CHECK: fetched[1]: 0 2 6 0
%PairTexture = type target("spirv.Image", i64, 1, 2, 0, 0, 1, 0)

define void @fetched() #0 {
  %in = call %PairTexture @llvm.spv.resource.handlefrombinding(i32 0, i32 9, i32 1, i32 0, ptr null)
  %out = call %Pairs @llvm.spv.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr null)
  %pair = call <2 x i64> @llvm.spv.resource.load.level(%PairTexture %in, <2 x i32> zeroinitializer, i32 0, <2 x i32> zeroinitializer)
  %sum = add <2 x i64> %pair, <i64 1, i64 1>
  call void @llvm.spv.resource.store.typedbuffer(%Pairs %out, i32 0, <2 x i64> %sum)
  ret void
}

attributes #0 = { "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }
