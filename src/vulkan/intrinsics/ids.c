// What the host decides: thread ids and sizes, most of them built-in variables, and specialisation constants.
#include "builtin/builtin.h"
#include "vulkan/intrinsics/intrinsics.h"
#include "vulkan/stages.h"

static Value *load_builtin(ShaderCall *call, SpvBuiltIn builtin, Type *type) {
  Global *variable = builtin_input(call->b->m, builtin, type);
  variable->linkage = LINKAGE_INTERNAL;
  return build_load(call->b, type, &variable->value, 0);
}

static Value *size_of_entry_point(ShaderCall *call, const EntryPoint *entry, Type *type) {
  Module *m = call->b->m;
  uint32_t size[3];
  if (!entry_point_local_size(entry, size))
    fail_on(m, call->inst, "the workgroup size is unknown, as '%.*s' has no \"hlsl.numthreads\"", STR_ARG(entry->name));
  return const_aggregate(m, type, VALUES(const_i32(m, size[0]), const_i32(m, size[1]), const_i32(m, size[2])));
}

// Entry points may differ in size, so each leaves its own in a variable for the functions that it calls.
static Global *define_group_size(ShaderCall *call, Type *type) {
  Module *m = call->b->m;
  Global *variable = global_new(m, STR("WorkgroupSize"), type, SPACE_PRIVATE);
  variable->linkage = LINKAGE_INTERNAL;
  global_set_initializer(m, variable, const_undef(m, type));
  bool is_set = false;
  FOR_DEFINITIONS (fn, m) {
    if (!fn->entry_point || stage_of(fn->entry_point) != STAGE_COMPUTE) continue;
    Builder b = builder_at_entry(m, fn);
    build_store(&b, &variable->value, size_of_entry_point(call, fn->entry_point, type), 0);
    is_set = true;
  }
  if (!is_set) fail_on(m, call->inst, "the workgroup size is unknown, as the module has no compute shader");
  return variable;
}

static Value *group_size(ShaderCall *call, Type *type) {
  const EntryPoint *entry = call->inst->block->function->entry_point;
  if (entry) return size_of_entry_point(call, entry, type);
  if (!call->intrinsics->group_size) call->intrinsics->group_size = define_group_size(call, type);
  return build_load(call->b, type, &call->intrinsics->group_size->value, 0);
}

static Value *in_dimension(ShaderCall *call, Value *vector) {
  Builder *b = call->b;
  Value *dimension = call->arguments[0], *beyond = const_i32(b->m, call->row->second), *result = beyond;
  uint64_t index = 0;
  if (!const_as_int(dimension, &index)) {
    Value *is_inside = build_compare_int(b, ICMP_ULT, dimension, 3);
    Value *lane = build_select(b, is_inside, dimension, const_i32(b->m, 0));
    result = build_select(b, is_inside, build(b, OP_EXTRACT_ELEMENT, b->m->i32, VALUES(vector, lane)), beyond);
  } else if (index < 3) {
    result = build_extract(b, vector, (uint32_t)index);
  }
  return build_int_resize(b, result, call->type, false);
}

Value *lower_shader_id(ShaderCall *call) {
  Module *m = call->b->m;
  if (call->count == 0) return load_builtin(call, call->row->number, m->i32);
  Type *type = type_vector(m, m->i32, 3);
  switch (call->row->number) {
  case SpvBuiltInGlobalOffset: return const_zero(m, call->type);
  case SpvBuiltInWorkgroupSize: return in_dimension(call, group_size(call, type));
  case SpvBuiltInGlobalSize: {
    Value *groups = in_dimension(call, load_builtin(call, SpvBuiltInNumWorkgroups, type));
    return build_binary(call->b, OP_MUL, groups, in_dimension(call, group_size(call, type)));
  }
  default: return in_dimension(call, load_builtin(call, call->row->number, type));
  }
}

// The same as __spirv_SpecConstant(id, default), which lower_builtins knows.
Value *lower_shader_specialization(ShaderCall *call) {
  Module *m = call->b->m;
  Str name = STR("_Z20__spirv_SpecConstantib");
  Type *type = type_function(m, m->i1, (Type *[]){m->i32, m->i1}, 2, false);
  Value *known = module_find_symbol(m, name);
  bool is_declared = known && known->op == OP_FUNCTION && as_function(known)->type == type;
  return build_call(call->b, is_declared ? as_function(known) : function_new(m, name, type), call->arguments, 2);
}
