// A kernel is given more ids and sizes than a shader, and in 64 bits. A compute shader works them out:
//
//   %size = load <3 x i32>, ptr @GlobalSize   ->   %groups = load <3 x i32>, ptr @NumWorkgroups
//                                                  %size = mul <3 x i32> %groups, <64, 1, 1>
//
// Entry points may differ in size. So where another function reads such an input, it becomes a private variable that
// each entry point sets.
#include "builtin/builtin.h"
#include "ir/rewrite.h"
#include "legalize/plain.h"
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

static Value *count_enqueued_sub_groups(Builder *b) {
  Module *m = b->m;
  if (!m->host_interface || !m->options->has_non_uniform_groups) return load_input(b, SpvBuiltInNumSubgroups, m->i32);
  Value *count = build_lane_reduction(b, OP_MUL, build_launch_input(b, SpvBuiltInEnqueuedWorkgroupSize));
  Value *size = load_input(b, SpvBuiltInSubgroupSize, m->i32);
  return build_binary(b, OP_UDIV, add_int(b, add(b, count, size), -1), size);
}

// In 32 bits.
static Value *derive(Builder *b, SpvBuiltIn built_in, Type *type, const Value *user) {
  Module *m = b->m;
  Type *triple = type_vector(m, m->i32, 3);
  Value *given = m->host_interface ? build_launch_input(b, built_in) : NULL;
  if (given) return given;
  switch (built_in) {
  case SpvBuiltInWorkgroupSize:
  case SpvBuiltInEnqueuedWorkgroupSize: return group_size(b, user);
  case SpvBuiltInGlobalSize: {
    Value *groups = load_input(b, SpvBuiltInNumWorkgroups, triple);
    return mul(b, groups, derive(b, SpvBuiltInWorkgroupSize, triple, user));
  }
  case SpvBuiltInGlobalOffset: return const_zero(m, triple);
  case SpvBuiltInWorkDim: return const_i32(m, 3);
  case SpvBuiltInSubgroupMaxSize: return load_input(b, SpvBuiltInSubgroupSize, m->i32);
  case SpvBuiltInNumEnqueuedSubgroups: return count_enqueued_sub_groups(b);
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
  default: {
    Value *origin = m->host_interface ? build_launch_origin(b, built_in) : NULL;
    Value *own = load_input(b, built_in, origin ? triple : int_like(m, type, 32));
    return origin ? add(b, own, origin) : own;
  }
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

typedef struct DerivedInput {
  uint32_t built_in;
  Global *copy; // made when first needed
} DerivedInput;

static void replace_use(Module *m, Value *inst, uint32_t index, DerivedInput *input) {
  Function *fn = inst->block->function;
  const Global *g = as_global(operand(inst, index));
  uint32_t built_in = input->built_in;
  // A kernel counts its sub-group at the start, where all the work-items are active.
  bool is_here =
      fn->entry_point ? !m->host_interface || built_in != SpvBuiltInSubgroupSize : !needs_entry_point(m, built_in);
  if (inst->op == OP_LOAD && inst->type == g->value_type && is_here) {
    Builder b = builder_before(m, inst);
    value_replace(inst, derive_as(&b, built_in, g, inst));
    return;
  }
  if (!input->copy) input->copy = set_in_entry_points(m, g, built_in, inst);
  Builder b = builder_at_entry(m, fn);
  set_operand(inst, index, build(&b, OP_ADDRSPACECAST, g->value.type, VALUES(&input->copy->value)));
}

void derive_inputs(Module *m) {
  Map inputs = {0}; // by the global's id
  FOR_GLOBALS (g, m) {
    uint32_t built_in = 0;
    if (!variable_built_in(&g->value, &built_in) || !is_derived(m, g, built_in)) continue;
    symbol_set_name(m, &g->value, STR("")); // the shader's own input may need it
    MAP_ENSURE(m->scratch, &inputs, g->value.id, DerivedInput)->built_in = built_in;
  }
  if (!inputs.table.count) return;
  FOR_DEFINITIONS (fn, m)
    FOR_BODY (inst, fn)
      for (uint32_t i = 0; i < inst->count; i++) {
        DerivedInput *input = operand(inst, i)->op == OP_GLOBAL ? map_get(&inputs, operand(inst, i)->id) : NULL;
        if (input) replace_use(m, inst, i, input);
      }
  FOR_GLOBALS (g, m)
    if (map_get(&inputs, g->value.id)) value_replace(&g->value, const_poison(m, g->value.type));
}
