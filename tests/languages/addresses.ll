; Addresses and assembly that SPIR-V cannot state as they are written.
; RUN: llspv %s -o %t.spv && spirv-val %t.spv
; RUN: run-opencl %t.spv script=%s | FileCheck %s
target triple = "spirv64-unknown-unknown"

%link = type { i32, ptr addrspace(1) }
@first = internal addrspace(1) constant %link { i32 1, ptr addrspace(1) @second }
@second = internal addrspace(1) global %link { i32 20, ptr addrspace(1) @first }
@start = internal addrspace(1) constant ptr addrspace(1) @second

; LAUNCH: kernel=ring global=4 local=2 out:i32:4
; CHECK: ring[0]: 20 1 20 1
define spir_kernel void @ring(ptr addrspace(1) %out) {
entry:
  %id = call i32 @llvm.spv.thread.id.i32(i32 0)
  %head = load ptr addrspace(1), ptr addrspace(1) @start
  br label %walk
walk:
  %at = phi ptr addrspace(1) [ %head, %entry ], [ %next, %walk ]
  %steps = phi i32 [ 0, %entry ], [ %more, %walk ]
  %field = getelementptr %link, ptr addrspace(1) %at, i32 0, i32 1
  %next = load ptr addrspace(1), ptr addrspace(1) %field
  %more = add i32 %steps, 1
  %again = icmp ult i32 %steps, %id
  br i1 %again, label %walk, label %done
done:
  %value = load i32, ptr addrspace(1) %at
  %place = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %value, ptr addrspace(1) %place
  ret void
}

@__spirv_BuiltInWorkgroupSize = external addrspace(1) constant <3 x i64>
@__spirv_BuiltInNumWorkgroups = external addrspace(1) constant <3 x i64>

; LAUNCH: kernel=choose global=1,6 local=1,2 out:i64:2 i32:0 kernel=choose global=1,6 local=1,2 out:i64:2 i32:1
; CHECK: choose[0]: 3 1
; CHECK: choose[0]: 2 1
define spir_kernel void @choose(ptr addrspace(1) %out, i32 %which) {
entry:
  %wants_size = trunc i32 %which to i1
  br i1 %wants_size, label %size, label %copy
size:
  br label %copy
copy:
  %variable = phi ptr addrspace(1) [ @__spirv_BuiltInWorkgroupSize, %size ], [ @__spirv_BuiltInNumWorkgroups, %entry ]
  %second_lane = getelementptr i64, ptr addrspace(1) %variable, i32 1
  call void @llvm.memcpy.p1.p1.i64(ptr addrspace(1) %out, ptr addrspace(1) %second_lane, i64 16, i1 false)
  ret void
}

@nowhere = internal addrspace(1) global ptr addrspace(2) addrspacecast (ptr addrspace(3) null to ptr addrspace(2))

; LAUNCH: kernel=hidden out:i32:3 i32:5 i32:6
; CHECK: hidden[0]: 6 5 1
define spir_kernel void @hidden(ptr addrspace(1) %out, i32 %x, i32 %y) {
  %pair = call { i32, i32 } asm "", "=r,=*m,=r,2,0,~{memory}"(ptr addrspace(1) elementtype(i32) %out, i32 %x, i32 %y)
  call void asm sideeffect "", "r"(i32 %x)
  store { i32, i32 } %pair, ptr addrspace(1) %out
  %pointer = load ptr addrspace(2), ptr addrspace(1) @nowhere
  %is_null = icmp eq ptr addrspace(2) %pointer, null
  %flag = zext i1 %is_null to i32
  %last = getelementptr i32, ptr addrspace(1) %out, i32 2
  store i32 %flag, ptr addrspace(1) %last
  ret void
}

declare extern_weak i32 @hook(i32)

; LAUNCH: kernel=optional out:i32:1
; CHECK: optional[0]: 4
define spir_kernel void @optional(ptr addrspace(1) %out) {
entry:
  %is_there = icmp ne ptr addrspace(4) addrspacecast (ptr @hook to ptr addrspace(4)), null
  br i1 %is_there, label %call, label %done
call:
  %hooked = call i32 @hook(i32 4)
  br label %done
done:
  %value = phi i32 [ %hooked, %call ], [ 4, %entry ]
  store i32 %value, ptr addrspace(1) %out
  ret void
}
