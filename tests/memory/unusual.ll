; Types and uses that front ends seldom produce.
; RUN: llspv %s -o %t.spv && spirv-val --target-env vulkan1.3 --scalar-block-layout %t.spv
; RUN: run-vulkan %t.spv script=%s | FileCheck %s

target triple = "spirv1.6-unknown-vulkan1.3-compute"
%Words = type target("spirv.VulkanBuffer", [0 x i32], 12, 1)

; A header of odd types before a runtime array. A long copy has no type at either end to follow.
; LAUNCH: entry=header 0=inout:u32:2852126721,5,0..40
; CHECK: header[0]: 2852126722 5 40 0 1 2 {{.*}} 37 38 40{{$}}
%List = type target("spirv.VulkanBuffer", { i24, <8 x i1>, i1, [0 x i32] }, 12, 1)

define void @header() #0 {
  %list = call %List @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %count = call ptr addrspace(11) @llvm.spv.resource.getpointer(%List %list, i32 0)
  %items = call ptr addrspace(11) @llvm.spv.resource.getpointer(%List %list, i32 3)
  %old = load i24, ptr addrspace(11) %count
  %new = add i24 %old, 1
  store i24 %new, ptr addrspace(11) %count
  %first = alloca [156 x i8], align 4
  %second = alloca [156 x i8], align 4
  %odd = trunc i24 %old to i1
  %from = select i1 %odd, ptr %first, ptr %second
  %to = select i1 %odd, ptr %second, ptr %first
  call void @llvm.memcpy.p0.p11.i32(ptr align 4 %first, ptr addrspace(11) align 4 %items, i32 156, i1 false)
  call void @llvm.memcpy.p0.p0.i32(ptr align 4 %to, ptr align 4 %from, i32 156, i1 false)
  %next = getelementptr i32, ptr addrspace(11) %items, i32 1
  call void @llvm.memcpy.p11.p0.i32(ptr addrspace(11) align 4 %next, ptr align 4 %second, i32 156, i1 false)
  %length = call i32 @llvm.spv.resource.getdimensions.x(%List %list)
  %last = sub i32 %length, 1
  store i32 %last, ptr addrspace(11) %items
  ret void
}

; A generic pointer is into a buffer or into workgroup memory. The store through null is never reached.
; LAUNCH: entry=generic groups=2 1=inout:i32:0,0
; CHECK: generic[1]: 7 1
@shared = internal addrspace(3) global i32 1

define void @generic() #0 {
entry:
  %id = call i32 @llvm.spv.group.id.i32(i32 0)
  %words = call %Words @llvm.spv.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr null)
  %word = call ptr addrspace(11) @llvm.spv.resource.getpointer(%Words %words, i32 %id)
  %cast = addrspacecast ptr addrspace(11) %word to ptr addrspace(4)
  %is.first = icmp eq i32 %id, 0
  %p = select i1 %is.first, ptr addrspace(4) %cast, ptr addrspace(4) addrspacecast (ptr addrspace(3) @shared to ptr addrspace(4))
  %old = atomicrmw add ptr addrspace(4) %p, i32 7 monotonic
  switch i32 %id, label %never [ i32 0, label %done
                                 i32 1, label %report ]
never:
  store i32 0, ptr null
  br label %done
report:
  store i32 %old, ptr addrspace(11) %word
  br label %done
done:
  ret void
}

; A texture is chosen at run time, and its 16-bit channels are widened.
; LAUNCH: entry=textures groups=2 2=image:2d:3,1:r:in:f32:0*3 3=image:2d:5,1:r:in:f32:0*5 1=out:i32:2
; CHECK: textures[1]: 3 5
%Texture = type target("spirv.Image", half, 1, 2, 0, 0, 1, 0)

define void @textures() #0 {
  %id = call i32 @llvm.spv.group.id.i32(i32 0)
  %a = call %Texture @llvm.spv.resource.handlefrombinding(i32 0, i32 2, i32 1, i32 0, ptr null)
  %b = call %Texture @llvm.spv.resource.handlefrombinding(i32 0, i32 3, i32 1, i32 0, ptr null)
  %is.first = icmp eq i32 %id, 0
  %texture = select i1 %is.first, %Texture %a, %Texture %b
  %size = call <2 x i32> @llvm.spv.resource.getdimensions.xy(%Texture %texture)
  %width = extractelement <2 x i32> %size, i32 0
  %words = call %Words @llvm.spv.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr null)
  %word = call ptr addrspace(11) @llvm.spv.resource.getpointer(%Words %words, i32 %id)
  store i32 %width, ptr addrspace(11) %word
  ret void
}

; Initialisers with a number that poses as a pointer, an address as a number, and a distance.
; LAUNCH: entry=numbers 0=out:i32:4
; CHECK: numbers[0]: 7 3 20 8
@data = internal addrspace(10) global [3 x i32] [i32 10, i32 20, i32 30]
@fake = internal addrspace(10) global ptr inttoptr (i64 12884901895 to ptr)
@address = internal addrspace(10) global i64 add (i64 ptrtoint (ptr addrspace(10) @data to i64), i64 4)
@distance = internal addrspace(10) global i64 sub (
  i64 ptrtoint (ptr addrspace(10) getelementptr (i32, ptr addrspace(10) @data, i32 2) to i64),
  i64 ptrtoint (ptr addrspace(10) @data to i64))

define void @numbers() #0 {
  %words = call %Words @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %first = call ptr addrspace(11) @llvm.spv.resource.getpointer(%Words %words, i32 0)
  %third = call ptr addrspace(11) @llvm.spv.resource.getpointer(%Words %words, i32 2)
  %fourth = call ptr addrspace(11) @llvm.spv.resource.getpointer(%Words %words, i32 3)
  %fake = load ptr, ptr addrspace(10) @fake
  %number = ptrtoint ptr %fake to i64
  store i64 %number, ptr addrspace(11) %first, align 4
  %address = load i64, ptr addrspace(10) @address
  %pointer = inttoptr i64 %address to ptr addrspace(10)
  %twenty = load i32, ptr addrspace(10) %pointer
  store i32 %twenty, ptr addrspace(11) %third
  %distance = load i32, ptr addrspace(10) @distance
  store i32 %distance, ptr addrspace(11) %fourth
  ret void
}

attributes #0 = { "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }
