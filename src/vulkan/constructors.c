// Vulkan runs nothing before an entry point, so each entry point calls the constructors itself.
//
// In a library clang has already put those calls in the entry points, and leaves the lists for the exports. An export
// may be called from any entry point, many times, so it calls the constructors unless a flag says that they have run.
//
//   @llvm.global_ctors = [ @init ]
//   define void @exported() { WORK }  ->  define void @exported() { if (!has_run) @init(); WORK }
#include "ir/rewrite.h"
#include "pass/constructor_list.h"
#include "spirv/target.h"
#include "vulkan/passes.h"

static Constructors take_list(Module *m, const char *name) {
  Global *list = find_constructor_list(m, name);
  Constructors constructors = read_constructor_list(m, list);
  if (list) value_remove(&list->value);
  return constructors;
}

static void call_all(Builder *b, const Constructors *list, bool backwards) {
  for (uint32_t i = 0; i < list->count; i++)
    build_call(b, list->items[backwards ? list->count - 1 - i : i].function, NO_VALUES);
}

static void call_around(Module *m, Function *fn, const Constructors *constructors, const Constructors *destructors) {
  Builder b = builder_at_entry(m, fn);
  call_all(&b, constructors, false);
  FOR_BLOCKS (block, fn) {
    if (block->last->op != OP_RET) continue;
    b = builder_before(m, block->last);
    call_all(&b, destructors, true);
  }
}

// if (!flag) { flag = 1; constructors(); }
static Function *define_guarded_call(Module *m, Global *flag, const Constructors *constructors) {
  Builder b = define_procedure(m, STR("construct_once"));
  Branch first_time = branch_begin(&b, is_zero(&b, build_load(&b, m->i32, &flag->value, 0)));
  build_store(&b, &flag->value, const_i32(m, 1), 0);
  call_all(&b, constructors, false);
  branch_end(&b, &first_time, NULL, NULL);
  return b.block->function;
}

static void construct_for_exports(Module *m, const Constructors *constructors) {
  bool has_export = false;
  FOR_DEFINITIONS (fn, m) has_export |= !fn->entry_point && fn->linkage == LINKAGE_EXTERNAL;
  if (!has_export) return;
  Global *flag = global_new(m, STR("constructed"), m->i32, SPACE_PRIVATE);
  flag->linkage = LINKAGE_INTERNAL;
  global_set_initializer(m, flag, const_i32(m, 0));
  Function *guarded_call = define_guarded_call(m, flag, constructors);
  FOR_DEFINITIONS (fn, m) {
    Builder b = builder_at_entry(m, fn);
    if (fn->entry_point)
      build_store(&b, &flag->value, const_i32(m, 1), 0);
    else if (fn->linkage == LINKAGE_EXTERNAL)
      build_call(&b, guarded_call, NO_VALUES);
  }
}

void call_constructors(Module *m) {
  Constructors constructors = take_list(m, "llvm.global_ctors"), destructors = take_list(m, "llvm.global_dtors");
  if (constructors.count + destructors.count == 0) return;
  // A shader runs them in each invocation, which is wrong for the variables that a kernel's invocations share.
  if (m->host_interface)
    fail_on(m, &(constructors.count ? constructors : destructors).items[0].function->value,
            "on Vulkan a module with kernels can have no destructor, and only constructors that llspv can evaluate");
  // Those that run once are no exports, whatever their linkage: an export would call itself.
  for (uint32_t i = 0; i < constructors.count; i++) {
    Function *fn = constructors.items[i].function;
    if (!function_is_declaration(fn) && !fn->entry_point) fn->linkage = LINKAGE_INTERNAL;
  }
  FOR_DEFINITIONS (fn, m)
    if (fn->entry_point && !m->target->is_library) call_around(m, fn, &constructors, &destructors);
  if (constructors.count) construct_for_exports(m, &constructors);
}
