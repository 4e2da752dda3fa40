; An offset may leave its object by gigabytes, if another brings it back or the pointer wraps round.
; RUN: llspv %s --target=spirv1.6-vulkan1.3-compute -o %t.spv && spirv-val --target-env vulkan1.3 %t.spv
; RUN: run-vulkan %t.spv entry=far 0=out:u32:3 push=x64:80000014,100000017,3 | FileCheck %s --check-prefix=FAR
; RUN: sed 's/spirv64/spirv32/' %s | llspv - --target=spirv1.6-vulkan1.3-compute --entry=far,round,meet -o %t.spv
; RUN: run-vulkan %t.spv entry=far 0=out:u32:3 push=x64:80000014,100000017,3 \
; RUN:   entry=round 0=out:u32:4 push=x32:40000005,15555556,3 entry=meet 0=out:u32:1 1=in:u32:0 \
; RUN:   | FileCheck %s --check-prefixes=FAR,ROUND
target triple = "spirv64-unknown-unknown"

@table = addrspace(2) constant [8 x i32] [i32 10, i32 11, i32 12, i32 13, i32 14, i32 15, i32 16, i32 17]

; FAR: far[0]: 15 15 16
define spir_kernel void @far(ptr addrspace(1) %out, i64 %high, i64 %higher, i64 %rounds) {
entry:
  %masked = and i64 %high, -4
  %away = getelementptr i8, ptr addrspace(2) @table, i64 %masked
  %back = getelementptr i8, ptr addrspace(2) %away, i64 -2147483648
  %first = load i32, ptr addrspace(2) %back
  store i32 %first, ptr addrspace(1) %out

  %words = lshr i64 %high, 2
  %bytes = shl i64 %words, 2
  %away2 = getelementptr i8, ptr addrspace(2) @table, i64 %bytes
  %back2 = getelementptr i8, ptr addrspace(2) %away2, i64 -2147483648
  %second = load i32, ptr addrspace(2) %back2
  %out1 = getelementptr i32, ptr addrspace(1) %out, i32 1
  store i32 %second, ptr addrspace(1) %out1

  %masked3 = and i64 %higher, -8
  %away3 = getelementptr i8, ptr addrspace(2) @table, i64 %masked3
  br label %loop
loop:
  %at = phi ptr addrspace(2) [ %away3, %entry ], [ %next, %loop ]
  %i = phi i64 [ 1, %entry ], [ %more, %loop ]
  %next = getelementptr i8, ptr addrspace(2) %at, i64 4
  %more = add i64 %i, 1
  %again = icmp ult i64 %i, %rounds
  br i1 %again, label %loop, label %done
done:
  %back3 = getelementptr i8, ptr addrspace(2) %at, i64 -4294967296
  %third = load i32, ptr addrspace(2) %back3
  %out2 = getelementptr i32, ptr addrspace(1) %out, i32 2
  store i32 %third, ptr addrspace(1) %out2
  ret void
}

; ROUND: round[0]: 15 12 11 15
define spir_kernel void @round(ptr addrspace(1) %out, i32 %word, i32 %triple, i32 %rounds) {
entry:
  %by_words = getelementptr i32, ptr addrspace(2) @table, i32 %word
  %first = load i32, ptr addrspace(2) %by_words
  store i32 %first, ptr addrspace(1) %out

  %by_triples = getelementptr [3 x i32], ptr addrspace(2) @table, i32 %triple
  %second = load i32, ptr addrspace(2) %by_triples
  %out1 = getelementptr i32, ptr addrspace(1) %out, i32 1
  store i32 %second, ptr addrspace(1) %out1

  %away = getelementptr i8, ptr addrspace(2) @table, i32 -2147483648
  %around = getelementptr i8, ptr addrspace(2) %away, i32 -2147483644
  %third = load i32, ptr addrspace(2) %around
  %out2 = getelementptr i32, ptr addrspace(1) %out, i32 2
  store i32 %third, ptr addrspace(1) %out2

  %is_one = icmp eq i32 %rounds, 1
  %chosen = select i1 %is_one, ptr addrspace(2) @table, ptr addrspace(2) %by_triples
  %later = getelementptr inbounds i32, ptr addrspace(2) %chosen, i32 %rounds
  %fourth = load i32, ptr addrspace(2) %later
  %out3 = getelementptr i32, ptr addrspace(1) %out, i32 3
  store i32 %fourth, ptr addrspace(1) %out3
  ret void
}

; Such a pointer's number keeps all its bits, through calls and phis, and the way back leads to the object.
; RUN: llspv %s --target=spirv1.6-vulkan1.3-compute --entry=numbers -o %t.spv && spirv-val --target-env vulkan1.3 %t.spv
; RUN: run-vulkan %t.spv entry=numbers 0=out:x64:5 push=x64:580000000 | FileCheck %s --check-prefix=NUMBERS
; NUMBERS: numbers[0]: {{0*}}580000000 {{0+}} 4000000000000000 {{0*}}b00000000 {{0*}}b
define internal i64 @distance(ptr addrspace(2) %to) noinline {
  %end = ptrtoint ptr addrspace(2) %to to i64
  %bytes = sub i64 %end, ptrtoint (ptr addrspace(2) @table to i64)
  ret i64 %bytes
}

define spir_kernel void @numbers(ptr addrspace(1) %out, i64 %n) {
entry:
  %bare = getelementptr i8, ptr addrspace(1) null, i64 %n
  %first = ptrtoint ptr addrspace(1) %bare to i64
  store i64 %first, ptr addrspace(1) %out

  %round = getelementptr i16, ptr addrspace(1) %out, i64 %n
  %is_same = icmp eq ptr addrspace(1) %round, %out
  %second = zext i1 %is_same to i64
  %out1 = getelementptr i64, ptr addrspace(1) %out, i32 1
  store i64 %second, ptr addrspace(1) %out1

  %is_zero = icmp eq i64 %n, 0
  %start = select i1 %is_zero, ptr addrspace(2) null, ptr addrspace(2) @table
  %tagged = getelementptr i8, ptr addrspace(2) %start, i64 4611686018427387904
  %third = call i64 @distance(ptr addrspace(2) %tagged)
  %out2 = getelementptr i64, ptr addrspace(1) %out, i32 2
  store i64 %third, ptr addrspace(1) %out2
  br label %loop
loop:
  %at = phi ptr addrspace(2) [ @table, %entry ], [ %next, %loop ]
  %is_first = phi i1 [ true, %entry ], [ false, %loop ]
  %next = getelementptr i8, ptr addrspace(2) %at, i64 %n
  br i1 %is_first, label %loop, label %done
done:
  %fourth = call i64 @distance(ptr addrspace(2) %next)
  %out3 = getelementptr i64, ptr addrspace(1) %out, i32 3
  store i64 %fourth, ptr addrspace(1) %out3

  %untagged = getelementptr i8, ptr addrspace(2) %tagged, i64 -4611686018427387900
  %word = load i32, ptr addrspace(2) %untagged
  %fifth = zext i32 %word to i64
  %out4 = getelementptr i64, ptr addrspace(1) %out, i32 4
  store i64 %fifth, ptr addrspace(1) %out4
  ret void
}

; A step from one object may arrive at another's address.
; ROUND: meet[0]: 1
define spir_kernel void @meet(ptr addrspace(1) %out, ptr addrspace(1) %other) {
  %to = ptrtoint ptr addrspace(1) %out to i32
  %from = ptrtoint ptr addrspace(1) %other to i32
  %step = sub i32 %to, %from
  %moved = getelementptr i8, ptr addrspace(1) %other, i32 %step
  %is_same = icmp eq ptr addrspace(1) %moved, %out
  %result = zext i1 %is_same to i32
  store i32 %result, ptr addrspace(1) %out
  ret void
}

; Taking a tag off gives the right one of two objects again, whether a step or an initialiser put it on.
; RUN: llspv %s --target=spirv1.6-vulkan1.3-compute --entry=untag -o %t.spv && spirv-val --target-env vulkan1.3 %t.spv
; RUN: run-vulkan %t.spv entry=untag 0=out:u32:3 push=x64:4000000000000000,0 | FileCheck %s --check-prefix=UNTAG
; RUN: llspv %s --target=spirv1.6-vulkan1.3-compute --entry=untag --device-addresses -o %t.spv
; RUN: run-vulkan %t.spv entry=untag address=out:u32:3 push=x64:4000000000000000,0 | FileCheck %s --check-prefix=UNTAG
; UNTAG: untag[{{@?}}0]: 12 11 1073741824
@second = addrspace(2) constant [4 x i32] [i32 20, i32 21, i32 22, i32 23]
@kept = addrspace(2) constant [2 x ptr addrspace(2)]
    [ptr addrspace(2) getelementptr (i8, ptr addrspace(2) @table, i64 4611686018427387904), ptr addrspace(2) @second]

define spir_kernel void @untag(ptr addrspace(1) %out, i64 %tag, i64 %which) {
  %slot = alloca ptr addrspace(2)
  %is_first = icmp eq i64 %which, 0
  %object = select i1 %is_first, ptr addrspace(2) @table, ptr addrspace(2) @second
  %tagged = getelementptr i8, ptr addrspace(2) %object, i64 %tag
  store volatile ptr addrspace(2) %tagged, ptr %slot
  %loaded = load volatile ptr addrspace(2), ptr %slot
  %back = sub i64 8, %tag
  %plain = getelementptr i8, ptr addrspace(2) %loaded, i64 %back
  %first = load i32, ptr addrspace(2) %plain
  store i32 %first, ptr addrspace(1) %out

  %entry = getelementptr inbounds ptr addrspace(2), ptr addrspace(2) @kept, i64 %which
  %listed = load ptr addrspace(2), ptr addrspace(2) %entry
  %bare = getelementptr i8, ptr addrspace(2) %listed, i64 -4611686018427387900
  %next = load i32, ptr addrspace(2) %bare
  %out1 = getelementptr i32, ptr addrspace(1) %out, i32 1
  store i32 %next, ptr addrspace(1) %out1

  %apart = call i64 @distance(ptr addrspace(2) %listed)
  %high = lshr i64 %apart, 32
  %third = trunc i64 %high to i32
  %out2 = getelementptr i32, ptr addrspace(1) %out, i32 2
  store i32 %third, ptr addrspace(1) %out2
  ret void
}
