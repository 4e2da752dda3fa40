; Which calls -O1 inlines.
; RUN: llspv --passes=optimize -O1 %s | FileCheck %s --implicit-check-not=optnone --implicit-check-not=@unused
; RUN: llspv -O1 %s -o %t.spv && spirv-val %t.spv
; RUN: run-opencl %t.spv kernel=k out:u32:2 u32:5 | FileCheck %s --check-prefix=VALUES
; VALUES: k[0]: 5 6

; As llc, the level changes nothing.
; RUN: llc -O0 -filetype=obj %s -o %t.0.spv && llc -O1 -filetype=obj %s -o %t.1.spv && cmp %t.0.spv %t.1.spv
target triple = "spirv64"

define internal i32 @from_clang(i32 %x) noinline optnone { ret i32 %x }
define internal i32 @apart(i32 %x) noinline { ret i32 %x }
define weak i32 @replaceable(i32 %x) { ret i32 %x }
define linkonce_odr i32 @unused(i32 %x) { ret i32 %x }
define i32 @exported(i32 %x) { ret i32 %x }

define internal i32 @recursive(i32 %x) {
  %is_zero = icmp eq i32 %x, 0
  br i1 %is_zero, label %end, label %again
again:
  %r = call i32 @recursive(i32 0)
  ret i32 %r
end:
  ret i32 0
}

; CHECK-LABEL: @choices(
; CHECK-NEXT: %b = call i32 @apart(i32 %x)
; CHECK-NEXT: %c = call i32 @replaceable(i32 %b)
; CHECK-NEXT: %f = call i32 @exported(i32 %c)
; CHECK-NEXT: %g = call i32 @recursive(i32 %f)
define i32 @choices(i32 %x) {
  %a = call i32 @from_clang(i32 %x)
  %b = call i32 @apart(i32 %a)
  %c = call i32 @replaceable(i32 %b)
  %d = call i32 @unused(i32 %c)
  %e = call i32 @exported(i32 %d)
  %f = call i32 @exported(i32 %e) noinline
  %g = call i32 @recursive(i32 %f)
  ret i32 %g
}

define internal i32 @changes_its_copy(ptr byval(i32) %p) {
  %old = load i32, ptr %p
  %new = add i32 %old, 1
  store i32 %new, ptr %p
  ret i32 %new
}

define internal ptr @choose_callee() { ret ptr @stores_address }

define internal void @stores_address(i64 %address, ptr addrspace(1) %out) {
  %low = trunc i64 %address to i32
  store i32 %low, ptr addrspace(1) %out
  ret void
}

; The callee that turns up has another type than its call.
; CHECK-LABEL: @k(
; CHECK-NOT: alloca
; CHECK: bitcast ptr @stores_address
define spir_kernel void @k(ptr addrspace(1) %out, i32 %x) {
  %v = alloca i32
  store i32 %x, ptr %v
  %more = call i32 @changes_its_copy(ptr byval(i32) %v)
  %same = load i32, ptr %v
  store i32 %same, ptr addrspace(1) %out
  %callee = call ptr @choose_callee()
  %address = inttoptr i32 %more to ptr
  %second = getelementptr i32, ptr addrspace(1) %out, i32 1
  call void %callee(ptr %address, ptr addrspace(1) %second)
  ret void
}
