// An order that the access cannot have keeps the side that it can.
// RUN: %clang-cl -cl-std=CL2.0 -O1 %s -o %t.bc && llspv %t.bc -o %t.spv && spirv-val %t.spv
// RUN: spirv-dis %t.spv | FileCheck %s
// CHECK: OpAtomicLoad {{.*}} %uint_770
// CHECK: OpAtomicStore {{.*}} %uint_0
// CHECK: OpAtomicCompareExchange {{.*}} %uint_776 %uint_770
kernel void orders(global atomic_int *object) {
  int seen = atomic_load_explicit(object, memory_order_acq_rel);
  atomic_store_explicit(object, 1, memory_order_acquire);
  atomic_compare_exchange_strong_explicit(object, &seen, 2, memory_order_acq_rel, memory_order_acq_rel);
}
