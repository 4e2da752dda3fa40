// Finds the entry points, and what else the module offers. Afterwards a definition has external linkage only if it is
// an entry point or an export, so that unused code can go.
//
//   "hlsl.shader"="compute" "hlsl.numthreads"="8,4,1"  ->  entry_point GLCompute "main" modes(LocalSize 8 4 1)
#include "spirv/target.h"
#include "vulkan/passes.h"
#include "vulkan/stages.h"

static void set_local_size(Module *m, Function *fn, Str threads) {
  Value *size[3];
  Str rest = threads;
  for (uint32_t i = 0; i < 3; i++) {
    uint64_t count = 0;
    if (!str_eat_number(&rest, &count) || count == 0 || count > UINT32_MAX ||
        (i < 2 ? !str_eat(&rest, ",") : rest.size))
      fail_on(m, &fn->value, "\"hlsl.numthreads\" must be three positive numbers such as \"8,8,1\", not \"%.*s\"",
              STR_ARG(threads));
    size[i] = const_literal(m, (uint32_t)count);
  }
  set_mode(m, fn->entry_point, SpvExecutionModeLocalSize, size, 3);
}

static void make_entry_point(Module *m, Function *fn, Str stage) {
  if (fn->type->member_count || fn->type->element != m->void_type || (fn->type->flags & TYPE_VARIADIC))
    fail_on(m, &fn->value,
            "an entry point takes no arguments and returns void: its inputs and outputs are variables in address "
            "spaces 7 and 8");
  if (!stage_named(stage))
    fail_on(m, &fn->value, "the shader stage '%.*s' is not supported: the stages are compute, vertex and pixel",
            STR_ARG(stage));
  EntryPoint *entry = fn->entry_point = ARENA_NEW(m->arena, EntryPoint);
  entry->model = first_stage(stage_named(stage))->model;
  entry->name = function_name(fn);
  fn->linkage = LINKAGE_EXTERNAL;

  const Str *threads = attr_string(&fn->attrs->function, "hlsl.numthreads");
  if (threads && entry->model == SpvExecutionModelGLCompute) set_local_size(m, fn, *threads);
  if (entry->model == SpvExecutionModelFragment) set_mode(m, entry, SpvExecutionModeOriginUpperLeft, NO_VALUES);
  const Str *reconverges = attr_string(&fn->attrs->function, "enable-maximal-reconvergence");
  if (reconverges && str_is(*reconverges, "true"))
    set_mode(m, entry, SpvExecutionModeMaximallyReconvergesKHR, NO_VALUES);
}

static bool asks_to_stay_weak(const Module *m, const Function *fn) {
  return (fn->linkage == LINKAGE_WEAK || fn->linkage == LINKAGE_LINKONCE) && fn->visibility == VISIBILITY_DEFAULT &&
         may_use(m->target, CAPABILITY(WeakLinkageAMD));
}

void choose_entry_points(Module *m) {
  FOR_DEFINITIONS (fn, m) {
    const Str *stage = attr_string(&fn->attrs->function, "hlsl.shader");
    if (fn->entry_point) continue; // a kernel
    if (stage)
      make_entry_point(m, fn, *stage);
    else if (asks_to_stay_weak(m, fn))
      fail_on(m, &fn->value, "Vulkan has no SPV_AMD_weak_linkage, so no other module could replace this function");
    else if (fn->linkage != LINKAGE_EXTERNAL || fn->visibility != VISIBILITY_DEFAULT)
      fn->linkage = LINKAGE_INTERNAL;
  }
  FOR_GLOBALS (g, m) {
    // A private variable with no definition keeps its linkage, and is an error only if it is still used at the end.
    bool is_missing = !global_initializer(g) && g->value.type->address_space == SPACE_PRIVATE;
    if (g->linkage != LINKAGE_APPENDING && g->linkage != LINKAGE_EXTERN_WEAK && !is_missing)
      g->linkage = LINKAGE_INTERNAL;
  }
}
