// A kernel is given more ids and sizes than a shader, and in 64 bits. A compute shader works them out:
//
//   %size = load <3 x i32>, ptr @GlobalSize   ->   %groups = load <3 x i32>, ptr @NumWorkgroups
//                                                  %size = mul <3 x i32> %groups, <64, 1, 1>
//
// Entry points may differ in size. So where another function reads such an input, it becomes a private variable that
// each entry point sets.
#include "builtin/builtin.h"
#include "ir/rewrite.h"
#include "vulkan/kernels/kernels.h"
#include "vulkan/passes.h"
#include "vulkan/stages.h"

static Value *load_input(Builder *b, SpvBuiltIn built_in, Type *type) {
  return build_load(b, type, &builtin_input(b->m, built_in, type)->value, 0);
}

static Value *group_size(Builder *b, const Value *user) {
  Module *m = b->m;
  const EntryPoint *entry = b->block->function->entry_point;
  uint32_t size[3];
  if (!entry_point_local_size(entry, size))
    fail_on(m, user, "the workgroup size is unknown, as '%.*s' has no \"hlsl.numthreads\"", STR_ARG(entry->name));
  return const_aggregate(m, type_vector(m, m->i32, 3),
                         VALUES(const_i32(m, size[0]), const_i32(m, size[1]), const_i32(m, size[2])));
}

// In 32 bits.
static Value *derive(Builder *b, SpvBuiltIn built_in, Type *type, const Value *user) {
  Module *m = b->m;
  Type *triple = type_vector(m, m->i32, 3);
  if (depends_on_launch(m, built_in) && built_in != SpvBuiltInGlobalLinearId) return build_launch_input(b, built_in);
  switch (built_in) {
  case SpvBuiltInWorkgroupSize:
  case SpvBuiltInEnqueuedWorkgroupSize: return group_size(b, user);
  case SpvBuiltInGlobalSize: return mul(b, load_input(b, SpvBuiltInNumWorkgroups, triple), group_size(b, user));
  case SpvBuiltInGlobalOffset: return const_zero(m, triple);
  case SpvBuiltInWorkDim: return const_i32(m, 3);
  case SpvBuiltInSubgroupMaxSize: return load_input(b, SpvBuiltInSubgroupSize, m->i32);
  case SpvBuiltInNumEnqueuedSubgroups: return load_input(b, SpvBuiltInNumSubgroups, m->i32);
  case SpvBuiltInGlobalLinearId: { // in the width that is asked for, since it may not fit in 32 bits
    Type *wide = type_vector(m, type_scalar(type), 3);
    Value *size = resize(b, derive(b, SpvBuiltInGlobalSize, triple, user), wide);
    Value *id = derive(b, SpvBuiltInGlobalInvocationId, triple, user);
    id = resize(b, sub(b, id, derive(b, SpvBuiltInGlobalOffset, triple, user)), wide);
    Value *linear = build_extract(b, id, 2);
    for (uint32_t i = 2; i-- > 0;) {
      linear = mul(b, linear, build_extract(b, size, i));
      linear = add(b, linear, build_extract(b, id, i));
    }
    return linear;
  }
  default: return load_input(b, built_in, int_like(m, type, 32));
  }
}

static Value *derive_as(Builder *b, SpvBuiltIn built_in, const Global *g, const Value *user) {
  Value *value = derive(b, built_in, g->value_type, user);
  if (type_lanes(value->type) != type_lanes(g->value_type))
    fail_on(b->m, user, "the built-in %s has the type %s, not %s", spirv_enumerant_name(SpvKindBuiltIn, built_in),
            type_text(b->m, value->type), type_text(b->m, g->value_type));
  return resize(b, value, g->value_type);
}

static bool is_derived(const Module *m, const Global *g, uint32_t built_in) {
  if (g->value.type->address_space != SPACE_INPUT || type_scalar(g->value_type)->kind != TYPE_INT) return false;
  if (built_in < SpvBuiltInNumWorkgroups || built_in > SpvBuiltInNumEnqueuedSubgroups) return false;
  bool shader_has_it = (built_in <= SpvBuiltInLocalInvocationIndex && built_in != SpvBuiltInWorkgroupSize) ||
                       built_in == SpvBuiltInSubgroupSize || built_in == SpvBuiltInNumSubgroups;
  return !shader_has_it || depends_on_launch(m, built_in) || scalar_bits(g->value_type) == 64;
}

static bool needs_entry_point(const Module *m, uint32_t built_in) {
  return depends_on_launch(m, built_in) || built_in == SpvBuiltInWorkgroupSize ||
         built_in == SpvBuiltInEnqueuedWorkgroupSize || built_in == SpvBuiltInGlobalSize ||
         built_in == SpvBuiltInGlobalLinearId;
}

static Global *set_in_entry_points(Module *m, const Global *g, uint32_t built_in, const Value *user) {
  Global *copy = global_new(m, str_of(spirv_enumerant_name(SpvKindBuiltIn, built_in)), g->value_type, SPACE_PRIVATE);
  copy->linkage = LINKAGE_INTERNAL;
  global_set_initializer(m, copy, const_undef(m, g->value_type));
  bool is_set = false;
  FOR_DEFINITIONS (fn, m) {
    if (!fn->entry_point || stage_of(fn->entry_point) != STAGE_COMPUTE) continue;
    Builder b = builder_at_entry(m, fn);
    build_store(&b, &copy->value, derive_as(&b, built_in, g, user), 0);
    is_set = true;
  }
  if (!is_set) fail_on(m, user, "the workgroup size is unknown, as the module has no compute shader");
  return copy;
}

static void replace_uses(Module *m, Function *fn, Global *g, uint32_t built_in, Global **copy) {
  FOR_BODY (inst, fn)
    for (uint32_t i = 0, count = inst->count; i < count; i++) {
      if (operand(inst, i) != &g->value) continue;
      // A kernel counts its sub-group at the start, where all the work-items are active.
      bool is_here =
          fn->entry_point ? !m->host_interface || built_in != SpvBuiltInSubgroupSize : !needs_entry_point(m, built_in);
      if (inst->op == OP_LOAD && inst->type == g->value_type && is_here) {
        Builder b = builder_before(m, inst);
        value_replace(inst, derive_as(&b, built_in, g, inst));
        continue;
      }
      if (!*copy) *copy = set_in_entry_points(m, g, built_in, inst);
      Builder b = builder_at_entry(m, fn);
      set_operand(inst, i, build(&b, OP_ADDRSPACECAST, g->value.type, VALUES(&(*copy)->value)));
    }
}

void derive_inputs(Module *m) {
  ValueVec derived = {0};
  uint32_t built_in = 0;
  FOR_GLOBALS (g, m) {
    if (!variable_built_in(&g->value, &built_in) || !is_derived(m, g, built_in)) continue;
    symbol_set_name(m, &g->value, STR("")); // the shader's own input may need it
    VEC_PUSH(m->scratch, &derived, &g->value);
  }
  for (uint32_t i = 0; i < derived.count; i++) {
    Global *g = as_global(derived.items[i]), *copy = NULL;
    variable_built_in(&g->value, &built_in);
    FOR_DEFINITIONS (fn, m) replace_uses(m, fn, g, built_in, &copy);
    value_replace(&g->value, const_poison(m, g->value.type));
  }
}
