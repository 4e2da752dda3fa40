; Every atomic operation on every width. Each row has eight bytes of its own.
; REQUIRES: spirv-tools, opencl, vulkan
; RUN: %python %S/Inputs/compare.py opencl %s %t.opencl
; RUN: env LD_LIBRARY_PATH=%tools/vulkan/lib GALLIVM_PERF=nopt %python %S/Inputs/compare.py vulkan %s %t.vulkan

@cells = internal addrspace(3) global [256 x i64] undef

define ptr addrspace(3) @helper_cell(i32 %row) {
  %cell = getelementptr [256 x i64], ptr addrspace(3) @cells, i32 0, i32 %row
  store atomic i64 -81985529216486896, ptr addrspace(3) %cell monotonic, align 8
  ret ptr addrspace(3) %cell
}

; FOR O: xchg, add, sub, and, nand, or, xor, max, min, umax, umin, uinc_wrap, udec_wrap, usub_cond, usub_sat
; FOR T: i8, i32
define {$T, i64} @integer($T %x, $T %y, i32 %row) {
  %cell = call ptr addrspace(3) @helper_cell(i32 %row)
  %place = getelementptr $T, ptr addrspace(3) %cell, i32 1
  atomicrmw xchg ptr addrspace(3) %place, $T %x release
  %old = atomicrmw $O ptr addrspace(3) %place, $T %y syncscope("workgroup") seq_cst
  %all = load atomic i64, ptr addrspace(3) %cell acquire, align 8
  %first = insertvalue {$T, i64} poison, $T %old, 0
  %r = insertvalue {$T, i64} %first, i64 %all, 1
  ret {$T, i64} %r
}

; FOR O: fadd, fsub, fmaximum, fminimum
; FOR T: half, bfloat, float, double, <2 x half>
define {$T, $T} @float($T %x, $T %y, i32 %row) {
  %cell = call ptr addrspace(3) @helper_cell(i32 %row)
  store $T %x, ptr addrspace(3) %cell
  %old = atomicrmw $O ptr addrspace(3) %cell, $T %y acq_rel
  %new = load $T, ptr addrspace(3) %cell
  %first = insertvalue {$T, $T} poison, $T %old, 0
  %r = insertvalue {$T, $T} %first, $T %new, 1
  ret {$T, $T} %r
}

; FOR T: i16, half, float
define $T @store_and_load($T %x, i32 %row) {
  %cell = call ptr addrspace(3) @helper_cell(i32 %row)
  %place = getelementptr i32, ptr addrspace(3) %cell, i32 1
  store atomic $T %x, ptr addrspace(3) %place seq_cst, align 4
  fence seq_cst
  %r = load atomic $T, ptr addrspace(3) %place seq_cst, align 4
  ret $T %r
}

; FOR T: i8, i16, i64
define {$T, i1, i64} @exchange_if_equal($T %x, $T %y, $T %z, i32 %row) {
  %cell = call ptr addrspace(3) @helper_cell(i32 %row)
  %end = getelementptr i64, ptr addrspace(3) %cell, i32 1
  %place = getelementptr $T, ptr addrspace(3) %end, i32 -1
  atomicrmw xchg ptr addrspace(3) %place, $T %x monotonic
  %pair = cmpxchg ptr addrspace(3) %place, $T %y, $T %z release acquire
  %old = extractvalue {$T, i1} %pair, 0
  %matched = extractvalue {$T, i1} %pair, 1
  %all = load atomic i64, ptr addrspace(3) %cell monotonic, align 8
  %r0 = insertvalue {$T, i1, i64} poison, $T %old, 0
  %r1 = insertvalue {$T, i1, i64} %r0, i1 %matched, 1
  %r = insertvalue {$T, i1, i64} %r1, i64 %all, 2
  ret {$T, i1, i64} %r
}

; FOR T: i16, i32
define $T @private($T %x, $T %y, i1 %which) {
  %memory = alloca [2 x i32]
  %index = zext i1 %which to i32
  %place = getelementptr i32, ptr %memory, i32 %index
  store atomic $T %x, ptr %place monotonic, align 4
  atomicrmw umax ptr %place, $T %y seq_cst
  cmpxchg ptr %place, $T %y, $T 5 seq_cst seq_cst
  %r = load $T, ptr %place
  ret $T %r
}
