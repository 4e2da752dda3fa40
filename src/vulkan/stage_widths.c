// Declares an input or output with 32-bit components, where the target cannot have its 16-bit or 64-bit ones. It takes
// the same locations and components as before. The code works on a private copy, which each entry point fills as it
// starts, or writes out as it returns.
//
//   @tint = addrspace(7) global <2 x half>   ->   @tint = addrspace(7) global <2 x float>
//   @key = addrspace(8) global i64           ->   @key = addrspace(8) global <2 x i32>
#include "ir/reach.h"
#include "ir/rewrite.h"
#include "legalize/legality.h"
#include "legalize/plain.h"
#include "spirv/device.h"
#include "vulkan/passes.h"
#include "vulkan/stages.h"

static bool lacks_scalar(Module *m, Type *scalar) {
  if (scalar->bits == 16 && !may_use(m->target, as_last_resort(CAPABILITY(StorageInputOutput16)))) return true;
  if (scalar->kind == TYPE_INT) return is_emulated_int(m, scalar);
  return scalar->bits != 32 && !may_use(m->target, scalar->bits == 16 ? CAPABILITY(Float16) : CAPABILITY(Float64));
}

static Type *words(Module *m, uint32_t count) { return type_vector(m, m->i32, count); }

static Type *declared_type(Module *m, Type *type) {
  if (type->kind == TYPE_ARRAY) {
    Type *element = declared_type(m, type->element);
    return element == type->element ? type : type_array(m, element, type->length);
  }
  if (type->kind == TYPE_STRUCT) {
    Type **members = ARENA_ARRAY(m->scratch, Type *, type->member_count);
    bool changes = false;
    for (uint32_t i = 0; i < type->member_count; i++) {
      members[i] = declared_type(m, type->members[i]);
      changes |= members[i] != type->members[i];
    }
    return changes ? type_struct(m, members, type->member_count, false) : type;
  }
  Type *scalar = type_scalar(type);
  uint32_t lanes = type_lanes(type);
  if (!lacks_scalar(m, scalar)) return type;
  if (scalar->bits == 16) return type_shaped_like(m, scalar->kind == TYPE_INT ? m->i32 : m->f32, type);
  return lanes <= 2 ? words(m, 2 * lanes) : type_struct(m, (Type *[]){words(m, 4), words(m, 2 * lanes - 4)}, 2, false);
}

static bool needs_other_type(const Global *g) {
  uint32_t space = g->value.type->address_space;
  return (space == SPACE_INPUT || space == SPACE_OUTPUT) && find_decoration(&g->value, SpvDecorationLocation) &&
         declared_type(g->value_type->module, g->value_type) != g->value_type;
}

// From a variable's own type to the declared one, or back.
static Value *converted(Builder *b, Value *x, Type *type) {
  Module *m = b->m;
  if (x->type == type) return x;
  if (type_is_aggregate(type) && type_is_aggregate(x->type)) {
    uint32_t count = (uint32_t)type_part_count(type);
    Value **parts = ARENA_ARRAY(m->scratch, Value *, count);
    for (uint32_t i = 0; i < count; i++) parts[i] = converted(b, build_extract(b, x, i), type_part(type, i));
    return build_composite(b, type, parts, count);
  }
  if (type_is_aggregate(type)) {
    Value *first = bitcast(b, build_lane_range(b, x, 0, 2), type->members[0]);
    Value *rest = bitcast(b, build_lane_range(b, x, 2, type_lanes(x->type) - 2), type->members[1]);
    return build_composite(b, type, VALUES(first, rest));
  }
  if (type_is_aggregate(x->type)) {
    Value *lanes[4];
    for (uint32_t i = 0; i < type_lanes(type); i++)
      lanes[i] = bitcast(b, build_lane_range(b, build_extract(b, x, i / 2), i % 2 * 2, 2), type->element);
    return build_composite(b, type, lanes, type_lanes(type));
  }
  if (type_bits(m, type) == type_bits(m, x->type)) return bitcast(b, x, type);
  if (type_scalar(type)->kind == TYPE_INT) return resize(b, x, type);
  return build_cast(b, scalar_bits(type) == 16 ? OP_FPTRUNC : OP_FPEXT, x, type);
}

static void copy_between(Builder b, Global *to, Global *from) {
  b.fast_math = FLAG_AFN; // an interpolated half may round either way
  Value *x = build_load(&b, from->value_type, &from->value, 0);
  build_store(&b, &to->value, converted(&b, x, to->value_type), 0);
}

static Type *innermost(Type *type) { return type->element ? innermost(type->element) : type; }

static void connect(Module *m, Function *entry, Global *variable, Global *copy) {
  if (variable->value.type->address_space == SPACE_OUTPUT) {
    FOR_BLOCKS (block, entry)
      if (block->last->op == OP_RET) copy_between(builder_before(m, block->last), variable, copy);
    return;
  }
  const Type *scalar = innermost(copy->value_type);
  if (stage_of(entry->entry_point) == STAGE_VERTEX && scalar->bits == 64)
    fail_on(m, &variable->value, "a vertex attribute of %s cannot be emulated: it needs %s",
            type_text(m, copy->value_type),
            spell_capability(m->arena, m->target->device,
                             scalar->kind == TYPE_FLOAT ? SpvCapabilityFloat64 : SpvCapabilityInt64));
  copy_between(builder_at_entry(m, entry), copy, variable);
}

static Global *make_copy(Module *m, Global *variable) {
  Global *copy = global_new(m, STR(""), variable->value_type, SPACE_PRIVATE);
  copy->linkage = LINKAGE_INTERNAL;
  global_set_initializer(m, copy, global_initializer(variable));
  global_set_initializer(m, variable, NULL);
  variable->value_type = declared_type(m, copy->value_type);
  if (variable->value_type->kind == TYPE_STRUCT) take_decoration(m, &variable->value, SpvDecorationComponent);
  return copy;
}

static void use_copies(Module *m, Function *fn, const Map *copies) {
  FOR_BODY (inst, fn)
    for (uint32_t i = 0; i < inst->count; i++) {
      Value *v = operand(inst, i);
      Global *copy = v->op == OP_GLOBAL ? map_get(copies, v->id) : NULL;
      if (!copy) continue;
      Builder b = builder_at_entry(m, fn);
      set_operand(inst, i, build(&b, OP_ADDRSPACECAST, v->type, VALUES(&copy->value)));
    }
}

void widen_stage_variables(Module *m) {
  bool any = false;
  FOR_GLOBALS (g, m) any |= needs_other_type(g);
  if (!any || is_shader_library(m)) return; // an export may be called with no entry point of this module
  const ValueVec *used = globals_of_entry_points(m, needs_other_type);
  Map copies = {0};
  FOR_GLOBALS (g, m)
    if (needs_other_type(g)) map_put(m->scratch, &copies, g->value.id, make_copy(m, g));
  FOR_DEFINITIONS (fn, m) {
    use_copies(m, fn, &copies);
    for (uint32_t i = 0; i < used[fn->value.id].count; i++) {
      Value *variable = used[fn->value.id].items[i];
      connect(m, fn, as_global(variable), map_get(&copies, variable->id));
    }
  }
}
