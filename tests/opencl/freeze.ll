; A frozen value is the same to each use, wherever its poison came from. `observe` writes 7 and 1 for any number.
; RUN: llspv %s -o %t.spv
; RUN: spirv-val %t.spv
; RUN: run-opencl %t.spv script=%s | FileCheck %s --match-full-lines

target triple = "spirv64-unknown-unknown"

define internal void @observe(ptr addrspace(1) %out, i32 %any) {
entry:
  %x = freeze i32 %any
  %sum = add i32 %x, 7
  %seven = sub i32 %sum, %x
  store i32 %seven, ptr addrspace(1) %out
  %second = getelementptr i32, ptr addrspace(1) %out, i32 1
  %low = and i32 %x, 1
  %other = xor i32 %low, 1
  %one = add i32 %low, %other
  store i32 %one, ptr addrspace(1) %second
  ret void
}

; LAUNCH: kernel=parameter out:i32:2
; CHECK: parameter[0]: 7 1
define spir_kernel void @parameter(ptr addrspace(1) %out) {
  %poison = shl i32 1, 40
  call void @observe(ptr addrspace(1) %out, i32 %poison)
  ret void
}

define internal i32 @nothing() {
  ret i32 poison
}

; LAUNCH: kernel=result out:i32:2
; CHECK: result[0]: 7 1
define spir_kernel void @result(ptr addrspace(1) %out) {
  %poison = call i32 @nothing()
  call void @observe(ptr addrspace(1) %out, i32 %poison)
  ret void
}

; LAUNCH: kernel=uninitialised out:i32:2
; CHECK: uninitialised[0]: 7 1
define spir_kernel void @uninitialised(ptr addrspace(1) %out) {
  %variable = alloca i32
  %undefined = load i32, ptr %variable
  call void @observe(ptr addrspace(1) %out, i32 %undefined)
  ret void
}

; LAUNCH: kernel=stored out:i32:2
; CHECK: stored[0]: 7 1
define spir_kernel void @stored(ptr addrspace(1) %out) {
  %poison = lshr i32 1, 40
  store i32 %poison, ptr addrspace(1) %out
  %back = load i32, ptr addrspace(1) %out
  call void @observe(ptr addrspace(1) %out, i32 %back)
  ret void
}

; LAUNCH: kernel=converted out:i32:2
; CHECK: converted[0]: 7 1
define spir_kernel void @converted(ptr addrspace(1) %out) {
  %large = fptosi float 0x4630000000000000 to i32
  %negative = fptoui double -5.0 to i32
  %infinite = fptosi half 0xHFC00 to i32
  %two = xor i32 %large, %negative
  %three = xor i32 %two, %infinite
  call void @observe(ptr addrspace(1) %out, i32 %three)
  ret void
}

; LAUNCH: kernel=in_range f32:-128.5,127.5,-0.5,3 out:i8:4 f32:255.5,-0.5,0.5,3 out:u8:4
; CHECK: in_range[1]: -128 127 0 3
; CHECK: in_range[3]: 255 0 0 3
define spir_kernel void @in_range(<4 x float> %x, ptr addrspace(1) %signed, <4 x float> %y, ptr addrspace(1) %unsigned) {
  %a = fptosi <4 x float> %x to <4 x i8>
  %frozen_a = freeze <4 x i8> %a
  store <4 x i8> %frozen_a, ptr addrspace(1) %signed
  %b = fptoui <4 x float> %y to <4 x i8>
  %frozen_b = freeze <4 x i8> %b
  store <4 x i8> %frozen_b, ptr addrspace(1) %unsigned
  ret void
}
