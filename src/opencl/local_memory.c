// Drivers ignore the initialiser of a variable in local memory, so each kernel that reaches one stores it.
//
//   @shared = addrspace(3) global i32 7  ->  if (get_local_linear_id() == 0) store i32 7, ptr @shared
//                                            barrier()
#include "builtin/builtin.h"
#include "opencl/opencl.h"
#include "pass/workgroup_initializers.h"

static bool has_bytes(const Global *g) { return type_size(g->value_type->module, g->value_type) != 0; }

static bool holds_addresses(const Global *g) {
  return is_symbol(global_initializer(g)) || (global_initializer(g)->flags & FLAG_COMPUTED);
}

// Stores the initialiser. An aggregate is filled or copied instead, because a driver would split its store into one for
// each element. One that holds addresses is still stored: constant memory cannot hold a local address.
static void build_fill(Builder *b, Global *g, void *copies) {
  Module *m = b->m;
  g->is_constant = false;
  if (holds_addresses(g) || !type_is_aggregate(g->value_type)) {
    build_store(b, &g->value, global_initializer(g), value_alignment(&g->value));
    return;
  }
  bool is_zeros = const_is_zero(global_initializer(g));
  Value *source = is_zeros ? const_zero(m, m->i8) : map_get(copies, g->value.id);
  if (!source) map_put(m->scratch, copies, g->value.id, source = copy_in_constant_memory(m, g));
  Value *size = const_int(m, type_address_int(m, SPACE_WORKGROUP), type_size(m, g->value_type));
  build_intrinsic(b, is_zeros ? INTRINSIC_MEMSET : INTRINSIC_MEMCPY, m->void_type,
                  VALUES(&g->value, source, size, const_bool(m, false)));
}

void initialize_local_memory(Module *m) {
  Map copies = {0}; // by the variable's id
  WorkgroupStores stores = {has_bytes, build_local_linear_id, build_fill, SpvMemorySemanticsSequentiallyConsistentMask,
                            &copies};
  ValueVec variables = store_at_entry_points(m, &stores);
  for (uint32_t i = 0; i < variables.count; i++) {
    Global *g = as_global(variables.items[i]);
    if (holds_addresses(g)) global_set_initializer(m, g, const_undef(m, g->value_type));
  }
}
