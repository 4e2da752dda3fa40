; An import that takes pointers could call through them, but not one that llspv supplies. Rust's `write!` brings both.
; RUN: cat %s %S/Inputs/kernel.ll | llspv - --target=spirv64 -o %t.spv && spirv-val %t.spv
; RUN: run-opencl %t.spv kernel=main global=4 out:i32:4 | FileCheck %s
; CHECK: main[0]: 9 9 -9 -9

@first = internal constant [3 x i8] c"abc"
@second = internal constant [3 x i8] c"axc"
declare i32 @memcmp(ptr, ptr, i64)

define internal i32 @keep(i32 %x) {
  ret i32 %x
}

define internal i32 @negate(i32 %x) {
  %y = sub i32 0, %x
  ret i32 %y
}

define i32 @program(i32 %id, i32 %n) {
  %length = zext i32 %id to i64
  %order = call i32 @memcmp(ptr @first, ptr @second, i64 %length)
  %is.same = icmp eq i32 %order, 0
  %callee = select i1 %is.same, ptr @keep, ptr @negate
  %result = call i32 %callee(i32 %n)
  ret i32 %result
}
