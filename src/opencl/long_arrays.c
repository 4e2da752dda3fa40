// Divides each very long array in an initialiser into a struct of shorter ones, which has the same layout. An
// instruction has at most 65,535 words, so one OpConstantComposite cannot list all its elements:
//
//   @g = global [70000 x i8] c"..."  ->  @g = global { [65532 x i8], [4468 x i8] } { c"...", c"..." }
#include "base/bits.h"
#include "base/limits.h"
#include "ir/const_map.h"
#include "opencl/opencl.h"

enum { MAX_ELEMENTS = LIMIT_INSTRUCTION_WORDS - 3 };

typedef struct Divider {
  Module *m;
  Map types; // by id
} Divider;

static uint32_t run_count(const Type *array) { return (uint32_t)((array->length - 1) / MAX_ELEMENTS + 1); }

static bool is_long_array(const Type *type) {
  return type->kind == TYPE_ARRAY && type->length > MAX_ELEMENTS && type->length <= UINT32_MAX;
}

static Type *divided_type(Divider *d, Type *type) {
  Module *m = d->m;
  if (!type_is_aggregate(type) || type_size(m, type) <= MAX_ELEMENTS) return type;
  Type *divided = map_get(&d->types, type->id);
  if (divided) return divided;
  uint32_t count = is_long_array(type) ? run_count(type) : type->member_count;
  Type **members = ARENA_ARRAY(m->scratch, Type *, count);
  Type *element = type->element ? divided_type(d, type->element) : NULL;
  bool changes = false;
  for (uint32_t i = 0; i < count; i++) {
    members[i] = element ? type_array(m, element, min_u64(MAX_ELEMENTS, type->length - (uint64_t)i * MAX_ELEMENTS))
                         : divided_type(d, type->members[i]);
    changes |= members[i] != type_part(type, i);
  }
  divided = changes   ? type_struct(m, members, count, type->flags & TYPE_PACKED)
            : element ? type_array(m, element, type->length)
                      : type;
  map_put(m->scratch, &d->types, type->id, divided);
  return divided;
}

static Value *divided_constant(ConstMap *map, Value *constant) {
  Module *m = map->m;
  Type *type = divided_type(map->state, constant->type);
  if (type == constant->type) return constant;
  if (constant->op != OP_CONST_AGGREGATE) return const_zero(m, type);
  uint32_t count = constant->count;
  Value **parts = const_map_operands(map, constant).slots;
  if (is_long_array(constant->type)) {
    count = type->member_count;
    for (uint32_t i = 0; i < count; i++)
      parts[i] =
          const_aggregate(m, type->members[i], parts + (size_t)i * MAX_ELEMENTS, (uint32_t)type->members[i]->length);
  }
  return const_aggregate(m, type, parts, count);
}

// Whether an element of a long array is spelled out.
static bool needs_dividing(Divider *d, const Value *constant, Map *seen) {
  if (constant->op != OP_CONST_AGGREGATE || divided_type(d, constant->type) == constant->type ||
      map_get(seen, constant->id))
    return false;
  map_put(d->m->scratch, seen, constant->id, d);
  bool needs = is_long_array(constant->type);
  for (uint32_t i = 0; i < constant->count && !needs; i++) needs = needs_dividing(d, operand(constant, i), seen);
  return needs;
}

void divide_long_arrays(Module *m) {
  if (may_use(m->target, CAPABILITY(LongCompositesINTEL))) return;
  Divider d = {.m = m};
  ConstMap divided = {m, divided_constant, &d};
  FOR_GLOBALS (g, m) {
    if (!global_initializer(g) || is_llvm_own(g) || !needs_dividing(&d, global_initializer(g), &(Map){0})) continue;
    global_set_initializer(m, g, const_map(&divided, global_initializer(g)));
    g->value_type = global_initializer(g)->type;
  }
}
