// clang guards the initialiser of a static local with the Itanium C++ ABI's functions (3.3.3), and links no library
// that has them. Each invocation has its own statics, so a guard is only a flag.
//
//   declare void @__cxa_guard_release(ptr)  ->  define internal void @__cxa_guard_release(ptr %p) { store i32 1, %p }
#include "ir/builder.h"
#include "vulkan/passes.h"

// NULL unless the module declares it as `result (ptr)`. Otherwise it now has an empty block.
static Function *begin_definition(Module *m, const char *name, Type *result) {
  Value *symbol = module_find_symbol(m, str_of(name));
  Function *fn = symbol && symbol->op == OP_FUNCTION ? as_function(symbol) : NULL;
  if (!fn || !function_is_declaration(fn) || fn->type->element != result || fn->type->member_count != 1 ||
      fn->type->members[0]->kind != TYPE_POINTER)
    return NULL;
  fn->linkage = LINKAGE_INTERNAL;
  block_append_new(m, fn);
  return fn;
}

// The ABI gives a guard 64 bits and uses 8. A word needs neither Int64 nor Int8.
static void shrink_guards(Module *m) {
  FOR_GLOBALS (g, m) {
    if (!str_starts_with(value_name(&g->value), "_ZGV") || global_initializer(g) != const_zero(m, m->i64)) continue;
    g->value_type = m->i32;
    global_set_initializer(m, g, const_i32(m, 0));
  }
}

void define_static_guards(Module *m) {
  Function *acquire = begin_definition(m, "__cxa_guard_acquire", m->i32);
  if (acquire) {
    shrink_guards(m);
    Builder b = builder_at_end(m, acquire->first);
    Value *is_first = build_compare_int(&b, ICMP_EQ, build_load(&b, m->i32, acquire->arguments[0], 0), 0);
    build_ret(&b, build_int_resize(&b, is_first, m->i32, false));
  }
  Function *release = begin_definition(m, "__cxa_guard_release", m->void_type);
  if (release) {
    Builder b = builder_at_end(m, release->first);
    build_store(&b, release->arguments[0], const_i32(m, 1), 0);
    build_ret(&b, NULL);
  }
}
