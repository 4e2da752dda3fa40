; RUN: llspv --all-names %s -o %t.spv
; RUN: spirv-val %t.spv
; RUN: spirv-dis %t.spv | FileCheck %s --implicit-check-not=unused

target triple = "spirv1.6-unknown-vulkan1.3-library"

@unused.table = internal addrspace(10) global i32 0

define internal i32 @unused.function() {
  %x = load i32, ptr addrspace(10) @unused.table
  ret i32 %x
}

; One decided branch decides the next.
; CHECK-LABEL: %branches = OpFunction
; CHECK:       OpLabel
; CHECK-NEXT:  OpReturnValue %uint_30
define i32 @branches() {
entry:
  %c = icmp ult i32 1, 2
  br i1 %c, label %yes, label %no
no:
  %called = call i32 @unused.function()
  br label %join
yes:
  br label %join
join:
  %key = phi i32 [3, %yes], [%called, %no]
  switch i32 %key, label %end [i32 2, label %two i32 3, label %three]
two:
  br label %end
three:
  %wide = zext i32 %key to i64
  %product = mul i64 %wide, 10
  %narrow = trunc i64 %product to i32
  br label %end
end:
  %result = phi i32 [0, %join], [1, %two], [%narrow, %three]
  ret i32 %result
}

; CHECK-LABEL: %parts = OpFunction
; CHECK:       OpLabel
; CHECK-NEXT:  %sum = OpIAdd %uint %x %y
; CHECK-NEXT:  %square = OpIMul %uint %sum %sum
; CHECK-NEXT:  %result = OpSelect %uint %c %square %uint_6
; CHECK-NEXT:  OpReturnValue %result
define i32 @parts(i32 %x, i32 %y, i1 %c) {
  %inner = insertvalue [2 x i32] poison, i32 %x, 1
  %outer = insertvalue {i32, [2 x i32]} {i32 6, [2 x i32] zeroinitializer}, [2 x i32] %inner, 1
  %x.again = extractvalue {i32, [2 x i32]} %outer, 1, 1
  %six = extractvalue {i32, [2 x i32]} %outer, 0
  %vector = insertelement <2 x i32> poison, i32 %y, i32 1
  %swapped = shufflevector <2 x i32> zeroinitializer, <2 x i32> %vector, <2 x i32> <i32 3, i32 poison>
  %y.again = extractelement <2 x i32> %swapped, i32 0
  %real = bitcast i32 %y.again to float
  %y.back = bitcast float %real to i32
  %sum = add i32 %x, %y
  %same = add i32 %x.again, %y.back
  %square = mul i32 %sum, %same
  %stored = zext i1 %c to i32
  %tested = icmp ne i32 %stored, 0
  %result = select i1 %tested, i32 %square, i32 %six
  ret i32 %result
}

; CHECK-LABEL: %rebuilt = OpFunction
; CHECK:       OpLabel
; CHECK-NEXT:  OpReturnValue %v
define <2 x i32> @rebuilt(<2 x i32> %v) {
  %first = extractelement <2 x i32> %v, i32 0
  %second = extractelement <2 x i32> %v, i32 1
  %half = insertelement <2 x i32> poison, i32 %first, i32 0
  %whole = insertelement <2 x i32> %half, i32 %second, i32 1
  %same = shufflevector <2 x i32> %whole, <2 x i32> poison, <2 x i32> <i32 0, i32 1>
  ret <2 x i32> %same
}

; CHECK-LABEL: %cycle = OpFunction
; CHECK:       OpPhi
; CHECK-NOT:   OpPhi
; CHECK:       OpFunctionEnd
define i32 @cycle(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %unused.phi = phi i32 [1, %entry], [%unused.product, %loop]
  %unused.product = mul i32 %unused.phi, 3
  %next = add i32 %i, 1
  %more = icmp ult i32 %i, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %i
}
