; What -O1 knows of memory, and where it stops.
; RUN: llspv --passes=optimize -O1 %s | FileCheck %s
target triple = "spirv64"

; CHECK-LABEL: @forwards(
; CHECK-NEXT: %next = getelementptr
; CHECK-NEXT: store i32 0, ptr addrspace(1) %next
; CHECK-NEXT: store i32 0, ptr addrspace(3) %local
; CHECK-NEXT: %sum = add i32 %x, 1
; CHECK-NEXT: store i32 %sum, ptr addrspace(1) %p
; CHECK-NEXT: ret
define void @forwards(ptr addrspace(1) %p, ptr addrspace(3) %local, i32 %x) {
  store i32 %x, ptr addrspace(1) %p
  %next = getelementptr i32, ptr addrspace(1) %p, i32 1
  store i32 0, ptr addrspace(1) %next
  store i32 0, ptr addrspace(3) %local
  %y = load i32, ptr addrspace(1) %p
  %sum = add i32 %y, 1
  store i32 %sum, ptr addrspace(1) %p
  ret void
}

declare spir_func void @_Z7barrierj(i32) convergent

; CHECK-LABEL: @obstacles(
; CHECK: %after_alias = load
; CHECK: %after_generic = load
; CHECK: %after_part = load
; CHECK: %after_barrier = load
; CHECK: %after_acquire = load
; CHECK: %after_fence = load
; CHECK: load volatile
; CHECK-NEXT: load volatile
define void @obstacles(ptr addrspace(3) %p, ptr addrspace(3) %q, ptr addrspace(4) %any, ptr addrspace(1) %flag,
                       ptr addrspace(1) %out) {
  store i32 1, ptr addrspace(3) %p
  store i32 2, ptr addrspace(3) %q
  %after_alias = load i32, ptr addrspace(3) %p
  store i32 %after_alias, ptr addrspace(4) %any
  %after_generic = load i32, ptr addrspace(3) %p
  %byte = getelementptr i8, ptr addrspace(3) %p, i32 3
  store i8 3, ptr addrspace(3) %byte
  %after_part = load i32, ptr addrspace(3) %p
  call spir_func void @_Z7barrierj(i32 1)
  %after_barrier = load i32, ptr addrspace(3) %p
  %ready = load atomic i32, ptr addrspace(1) %flag acquire, align 4
  %after_acquire = load i32, ptr addrspace(3) %p
  fence acquire
  %after_fence = load i32, ptr addrspace(3) %p
  %first = load volatile i32, ptr addrspace(3) %p
  %second = load volatile i32, ptr addrspace(3) %p
  %a = mul i32 %after_generic, %after_part
  %b = mul i32 %a, %after_barrier
  %c = mul i32 %b, %after_acquire
  %d = mul i32 %c, %after_fence
  store i32 %d, ptr addrspace(1) %out
  ret void
}

; Another invocation, or this one through %q, may see each of these.
; CHECK-LABEL: @stores_that_are_seen(
; CHECK: store i32 1,
; CHECK: store i32 2,
; CHECK: store volatile i32 3,
; CHECK: store i32 4,
define i32 @stores_that_are_seen(ptr addrspace(1) %p, ptr addrspace(1) %q) {
  store i32 1, ptr addrspace(1) %p
  call spir_func void @_Z7barrierj(i32 2)
  store i32 2, ptr addrspace(1) %p
  %seen = load i32, ptr addrspace(1) %q
  store volatile i32 3, ptr addrspace(1) %p
  store i32 4, ptr addrspace(1) %p
  ret i32 %seen
}

; CHECK-LABEL: @ways(
; CHECK: %joined = load
; CHECK: %looped = load
define void @ways(ptr addrspace(1) %p, i1 %c) {
  store i32 1, ptr addrspace(1) %p
  br i1 %c, label %then, label %join
then:
  store i32 2, ptr addrspace(1) %p
  br label %join
join:
  %joined = load i32, ptr addrspace(1) %p
  br label %loop
loop:
  %looped = load i32, ptr addrspace(1) %p
  %next = mul i32 %looped, %joined
  store i32 %next, ptr addrspace(1) %p
  %again = icmp ult i32 %next, 100
  br i1 %again, label %loop, label %end
end:
  ret void
}

@table = internal addrspace(2) constant [2 x {i8, i32}] [{i8, i32} {i8 1, i32 2}, {i8, i32} {i8 3, i32 4}]

; The table's entry is the index that frees the array.
; CHECK-LABEL: @indices(
; CHECK-NEXT: ret i32 %x
define i32 @indices(i32 %x) {
  %array = alloca [8 x i32]
  %entry = getelementptr i8, ptr addrspace(2) @table, i32 12
  %i = load i32, ptr addrspace(2) %entry
  %at = getelementptr i32, ptr %array, i32 %i
  store i32 %x, ptr %at
  %fifth = getelementptr i32, ptr %array, i32 4
  %r = load i32, ptr %fifth
  ret i32 %r
}

; CHECK-LABEL: @never_read(
; CHECK-NEXT: ret void
define void @never_read(i32 %i) {
  %array = alloca [8 x i32]
  call void @llvm.memset.p0.i32(ptr %array, i8 0, i32 32, i1 false)
  %at = getelementptr i32, ptr %array, i32 %i
  store i32 1, ptr %at
  ret void
}
