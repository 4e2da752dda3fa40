// Input and Output variables. They arrive decorated from their metadata, and leave as Vulkan wants them: one variable
// for each built-in, a boolean only where a built-in is one, Flat on what cannot be interpolated, and no interpolation
// where there is none.
//
//   @index = addrspace(7) global i32 decorated(Location 0)  ->  decorated(Location 0, Flat), in a pixel shader
#include "ir/builder.h"
#include "ir/reach.h"
#include "spirv/grammar.h"
#include "spirv/target.h"
#include "vulkan/passes.h"
#include "vulkan/stages.h"

typedef enum Scalar { SCALAR_BOOL, SCALAR_INT, SCALAR_FLOAT } Scalar;

typedef struct BuiltinRule {
  uint16_t builtin;
  uint8_t readers, writers, scalar, lanes;
} BuiltinRule;

static const BuiltinRule builtin_rules[] = {
#define BUILTIN(name, readers, writers, scalar, lanes) {SpvBuiltIn##name, readers, writers, SCALAR_##scalar, lanes},
#include "vulkan/stage_builtin.def"
};

enum { LOCATION_LIMIT = 4096 };

// What a variable takes of one location.
typedef struct Footprint {
  uint32_t location;
  uint8_t components; // a mask
  bool holds_floats;
} Footprint;

typedef struct StageVariable {
  Global *global;
  ValueVec users;
  uint32_t stages;
  VEC(Footprint) footprints;
} StageVariable;

typedef struct StageInterface {
  Module *m;
  const uint32_t *stages; // by function id
  Map variables;          // by the global's id
} StageInterface;

static bool is_input(const Global *g) { return g->value.type->address_space == SPACE_INPUT; }
static bool is_stage_variable(const Global *g) { return is_input(g) || g->value.type->address_space == SPACE_OUTPUT; }

static bool find_word(const Global *g, SpvDecoration kind, uint32_t *word) {
  const Decoration *d = find_decoration(&g->value, kind);
  if (!d || d->count != 1) return false;
  *word = (uint32_t)d->operands[0]->bits;
  return true;
}

static bool is_located(const Global *g) {
  return is_stage_variable(g) && find_decoration(&g->value, SpvDecorationLocation);
}

static const BuiltinRule *rule_for(uint32_t builtin) {
  for (size_t i = 0; i < COUNT_OF(builtin_rules); i++)
    if (builtin_rules[i].builtin == builtin) return &builtin_rules[i];
  return NULL;
}

// Leaves one variable for each built-in, as Vulkan demands. Says whether the module has any input or output.
static bool merge_builtins(Module *m) {
  Map first = {0};
  bool any = false;
  FOR_GLOBALS (g, m) {
    uint32_t builtin = 0;
    if (!is_stage_variable(g)) continue;
    any = true;
    if (!find_word(g, SpvDecorationBuiltIn, &builtin)) continue;
    uint64_t key = (uint64_t)builtin << 1 | is_input(g);
    Global *earlier = map_get(&first, key);
    if (!earlier)
      map_put(m->scratch, &first, key, g);
    else if (earlier->value_type == g->value_type)
      value_replace(&g->value, &earlier->value);
    else
      fail_on(m, &g->value, "'%.*s' is the same built-in, with another type", STR_ARG(value_name(&earlier->value)));
  }
  return any;
}

static StageVariable *note_variable(StageInterface *in, Global *g, uint32_t stages) {
  StageVariable *variable = map_get(&in->variables, g->value.id);
  if (!variable) {
    variable = ARENA_NEW(in->m->scratch, StageVariable);
    variable->global = g;
    map_put(in->m->scratch, &in->variables, g->value.id, variable);
  }
  variable->stages |= stages;
  return variable;
}

static void find_users(StageInterface *in, Function *fn) {
  uint32_t stages = in->stages[fn->value.id];
  for (uint32_t i = 0; fn->entry_point && i < fn->entry_point->interface.count; i++)
    note_variable(in, as_global(value_current(fn->entry_point->interface.items[i])), stages);
  FOR_BODY (inst, fn) {
    for (uint32_t i = 0; i < inst->count; i++) {
      Value *v = operand(inst, i);
      if (v->op != OP_GLOBAL || !is_stage_variable(as_global(v))) continue;
      StageVariable *variable = note_variable(in, as_global(v), stages);
      VEC_PUSH(in->m->scratch, &variable->users, inst);
    }
  }
}

static Value *convert_boolean(Builder *b, Value *value, Type *type) {
  if (value->type == type) return value;
  if (type_scalar(type) == b->m->i1) return build_compare_int(b, ICMP_NE, value, 0);
  return build_int_resize(b, value, type, false);
}

static Value *convert_initializer(Module *m, Global *g, Type *type) {
  const Value *initializer = global_initializer(g);
  if (!initializer || is_undefined(initializer)) return NULL;
  Value **lanes = ARENA_ARRAY(m->scratch, Value *, type_lanes(type));
  for (uint32_t i = 0; i < type_lanes(type); i++) {
    const Value *lane = type->kind == TYPE_VECTOR ? const_part(m, initializer, i) : initializer;
    if (!lane || (lane->flags & FLAG_COMPUTED)) fail_on(m, &g->value, "a boolean's initialiser must be true or false");
    lanes[i] = const_int(m, type_scalar(type), !const_is_zero(lane));
  }
  return type->kind == TYPE_VECTOR ? const_aggregate(m, type, lanes, type_lanes(type)) : lanes[0];
}

// Changes a variable from booleans to integers or back, and converts at each load and store.
static void retype(Module *m, StageVariable *variable, Type *type) {
  Value *address = &variable->global->value;
  for (uint32_t i = 0; i < variable->users.count; i++) {
    Value *user = variable->users.items[i];
    Type *accessed = user->op == OP_LOAD ? user->type : user->op == OP_STORE ? operand(user, 1)->type : m->void_type;
    if (type_scalar(accessed)->kind != TYPE_INT || accessed->kind != type->kind ||
        type_lanes(accessed) != type_lanes(type))
      fail_on(m, user, "a boolean input or output must be loaded and stored whole");
    Builder b = builder_before(m, user);
    Value *access = user->op == OP_LOAD ? build_load(&b, type, address, 0)
                                        : build_store(&b, address, convert_boolean(&b, operand(user, 1), type), 0);
    access->flags |= user->flags & FLAG_VOLATILE;
    value_replace(user, user->op == OP_LOAD ? convert_boolean(&b, access, accessed) : access);
    variable->users.items[i] = access;
  }
  variable->global->value_type = type;
  global_set_initializer(m, variable->global, convert_initializer(m, variable->global, type));
}

static void settle_builtin(Module *m, StageVariable *variable, uint32_t builtin) {
  Global *g = variable->global;
  const BuiltinRule *rule = rule_for(builtin);
  const char *name = spirv_enumerant_name(SpvKindBuiltIn, builtin);
  uint32_t allowed = !rule ? 0 : is_input(g) ? rule->readers : rule->writers;
  if (!allowed)
    fail_on(m, &g->value, "no vertex, pixel or compute shader has a %s %s", name, is_input(g) ? "input" : "output");
  if (variable->stages & ~allowed)
    fail_on(m, variable->users.items[0], "a %s shader has no %s %s", stage_name(variable->stages & ~allowed), name,
            is_input(g) ? "input" : "output");

  uint32_t word = 0;
  if (find_word(g, SpvDecorationLocation, &word) || find_word(g, SpvDecorationComponent, &word) ||
      find_word(g, SpvDecorationIndex, &word))
    fail_on(m, &g->value, "a built-in has no Location, Component or Index");

  Type *type = rule->scalar == SCALAR_BOOL ? m->i1 : rule->scalar == SCALAR_INT ? m->i32 : m->f32;
  if (rule->lanes > 1) type = type_vector(m, type, rule->lanes);
  if (rule->lanes == 0) type = type_array(m, type, g->value_type->kind == TYPE_ARRAY ? g->value_type->length : 1);
  if (type == m->i1 && g->value_type->kind == TYPE_INT && g->value_type != type) retype(m, variable, type);
  if (g->value_type != type)
    fail_on(m, &g->value, "the built-in %s has the type %s, not %s", name, type_text(m, type),
            type_text(m, g->value_type));
  // A discarded invocation becomes a helper, so the value can change.
  if (rule->builtin == SpvBuiltInHelperInvocation && may_use(m->target, OPCODE(DemoteToHelperInvocation)))
    decorate(m, &g->value, SpvDecorationVolatile, NO_VALUES);
}

// Notes the components that a value takes from `location` on, and returns the location after it.
static uint32_t occupy(StageInterface *in, StageVariable *variable, Type *type, uint32_t location, uint32_t component) {
  Global *g = variable->global;
  if (location >= LOCATION_LIMIT) fail_on(in->m, &g->value, "the variable takes locations past %d", LOCATION_LIMIT);
  if (type_is_aggregate(type) && type_part_count(type) > 0) {
    for (uint64_t i = 0; i < type_part_count(type); i++)
      location = occupy(in, variable, type_part(type, i), location, component);
    return location;
  }
  Type *scalar = type_scalar(type);
  if ((scalar->kind != TYPE_INT && scalar->kind != TYPE_FLOAT) || type_lanes(type) > 4 ||
      (scalar->bits != 16 && scalar->bits != 32 && scalar->bits != 64))
    fail_on(in->m, &g->value, "an input or output cannot hold %s: it takes up to four numbers of 16, 32 or 64 bits",
            type_text(in->m, type));
  if (scalar->traits & TRAIT_BFLOAT) fail_on(in->m, &g->value, "Vulkan has no input or output of bfloat");
  if (scalar->bits == 64 && !is_input(g) && (variable->stages & STAGE_PIXEL))
    fail_on(in->m, &g->value, "a pixel shader has no 64-bit outputs");

  uint32_t index = 0, end = component + type_lanes(type) * (scalar->bits == 64 ? 2 : 1);
  if (component > 0 && (end > 4 || (scalar->bits == 64 && component % 2)))
    fail_on(in->m, &g->value, "%s cannot start at component %u", type_text(in->m, type), component);
  if (find_word(g, SpvDecorationIndex, &index) && (is_input(g) || (variable->stages & STAGE_VERTEX)))
    fail_on(in->m, &g->value, "only a pixel shader's output has an Index");
  for (uint32_t mask = (1U << end) - (1U << component), at = location; mask; mask >>= 4, at++)
    VEC_PUSH(in->m->scratch, &variable->footprints, (Footprint){at, mask & 15, scalar->kind == TYPE_FLOAT});
  return location + (end + 3) / 4;
}

static void settle_located(StageInterface *in, StageVariable *variable) {
  Module *m = in->m;
  Global *g = variable->global;
  uint32_t location = 0, component = 0;
  if (!find_word(g, SpvDecorationLocation, &location))
    fail_on(m, &g->value, "an input or output needs a Location or a BuiltIn in its !spirv.Decorations");
  if (variable->stages & STAGE_COMPUTE)
    fail_on(m, variable->users.items[0], "a compute shader has no inputs or outputs but the built-in ones");
  if (type_scalar(g->value_type) == m->i1) retype(m, variable, type_shaped_like(m, m->i32, g->value_type));
  find_word(g, SpvDecorationComponent, &component);
  occupy(in, variable, g->value_type, location, component < 4 ? component : 4);
}

static bool can_interpolate(Type *type) {
  if (type->kind == TYPE_ARRAY || type->kind == TYPE_VECTOR) return can_interpolate(type->element);
  if (type->kind != TYPE_STRUCT) return type->kind == TYPE_FLOAT ? type->bits <= 32 : type_is_int(type, 1);
  for (uint32_t i = 0; i < type->member_count; i++)
    if (!can_interpolate(type->members[i])) return false;
  return true;
}

static uint32_t interpolation_bit(uint32_t decoration) {
  static const uint16_t kinds[] = {SpvDecorationFlat, SpvDecorationNoPerspective, SpvDecorationCentroid,
                                   SpvDecorationSample, SpvDecorationPerVertexKHR};
  for (uint32_t i = 0; i < COUNT_OF(kinds); i++)
    if (kinds[i] == decoration) return 1U << i;
  return 0;
}

static uint32_t interpolation_of(const Global *g) {
  uint32_t mask = 0;
  for (const Decoration *d = value_decorations(&g->value); d; d = d->next) mask |= interpolation_bit(d->kind);
  return mask;
}

static const Decoration *without_interpolation(Module *m, const Decoration *list) {
  const Decoration *kept = NULL;
  for (const Decoration *d = list; d; d = d->next)
    if (!interpolation_bit(d->kind)) kept = decoration_new(m, kept, d->kind, d->member, d->operands, d->count);
  return kept;
}

// Interpolation is stated in one stage and forbidden in the other, so the vertex shaders get a variable of their own.
static void split_off_vertex_input(StageInterface *in, StageVariable *variable) {
  Module *m = in->m;
  Global *g = variable->global, *twin = global_new(m, value_name(&g->value), g->value_type, SPACE_INPUT);
  twin->linkage = g->linkage;
  value_extra(m, &twin->value)->decorations = without_interpolation(m, value_decorations(&g->value));
  for (uint32_t u = 0; u < variable->users.count; u++) {
    Value *user = variable->users.items[u];
    uint32_t stages = in->stages[user->block->function->value.id];
    if (!(stages & STAGE_VERTEX)) continue;
    if (stages & STAGE_PIXEL)
      fail_on(m, user, "a function that both a vertex and a pixel shader call cannot read this input: inline it");
    for (uint32_t i = 0; i < user->count; i++)
      if (operand(user, i) == &g->value) set_operand(user, i, &twin->value);
  }
}

static void settle_interpolation(StageInterface *in, StageVariable *variable) {
  Global *g = variable->global;
  const Decoration *decorations = value_decorations(&g->value);
  if (is_input(g) && (variable->stages & STAGE_PIXEL)) {
    if (!can_interpolate(g->value_type)) decorate(in->m, &g->value, SpvDecorationFlat, NO_VALUES);
    if ((variable->stages & STAGE_VERTEX) && interpolation_of(g)) split_off_vertex_input(in, variable);
  } else if (variable->stages & (is_input(g) ? STAGE_VERTEX : STAGE_PIXEL)) {
    value_extra(in->m, &g->value)->decorations = without_interpolation(in->m, decorations);
  }
}

// One entry point's use of one location.
typedef struct Occupancy {
  const Global *owners[4]; // of each component
  const Global *any;
  bool holds_floats;
} Occupancy;

static Occupancy *occupancy_of(Module *m, Map *locations, const Global *g, uint32_t location) {
  uint32_t index = 0;
  find_word(g, SpvDecorationIndex, &index);
  uint64_t key = (uint64_t)index << 32 | location << 1 | is_input(g);
  if (!map_get(locations, key)) map_put(m->scratch, locations, key, ARENA_NEW(m->scratch, Occupancy));
  return map_get(locations, key);
}

// Says why `g` cannot have this footprint beside `*other`, or gives NULL.
static const char *find_clash(const Occupancy *occupancy, const Global *g, const Footprint *footprint, uint32_t stage,
                              const Global **other) {
  for (uint32_t i = 0; i < 4; i++) {
    *other = occupancy->owners[i];
    if (*other && *other != g && (footprint->components >> i & 1)) return "";
  }
  *other = occupancy->any;
  if (!*other || stage != STAGE_PIXEL) return NULL;
  if (is_input(g))
    return interpolation_of(g) == interpolation_of(*other) ? NULL : ", which is interpolated differently";
  return footprint->holds_floats == occupancy->holds_floats ? NULL : ", and cannot hold both integers and floats";
}

// A clash is an error, except that a variable which is not required gives way. False if it did.
static bool take_locations(StageInterface *in, Map *locations, Value *global, uint32_t stage, bool is_required) {
  Module *m = in->m;
  const StageVariable *variable = map_get(&in->variables, global->id);
  const Global *g = variable->global, *other = NULL;
  for (uint32_t i = 0; i < variable->footprints.count; i++) {
    const Footprint *footprint = &variable->footprints.items[i];
    const char *why = find_clash(occupancy_of(m, locations, g, footprint->location), g, footprint, stage, &other);
    if (!why) continue;
    if (!is_required) return false;
    fail_on(m, global, "location %u is also taken by '%.*s'%s", footprint->location, STR_ARG(value_name(&other->value)),
            why);
  }
  for (uint32_t i = 0; i < variable->footprints.count; i++) {
    const Footprint *footprint = &variable->footprints.items[i];
    Occupancy *occupancy = occupancy_of(m, locations, g, footprint->location);
    occupancy->any = g;
    occupancy->holds_floats = footprint->holds_floats;
    for (uint32_t c = 0; c < 4; c++)
      if (footprint->components >> c & 1) occupancy->owners[c] = g;
  }
  return true;
}

// An output that only dead code named stays in the interface unless a used one needs its place.
static void check_locations(StageInterface *in, EntryPoint *entry, const ValueVec *used) {
  Map locations = {0};
  for (uint32_t i = 0; i < used->count; i++) take_locations(in, &locations, used->items[i], stage_of(entry), true);
  uint32_t kept = 0;
  for (uint32_t i = 0; i < entry->interface.count; i++) {
    Value *output = value_current(entry->interface.items[i]);
    if (take_locations(in, &locations, output, stage_of(entry), false)) entry->interface.items[kept++] = output;
  }
  entry->interface.count = kept;
}

void settle_stage_variables(Module *m) {
  if (!merge_builtins(m)) return;
  StageInterface in = {.m = m, .stages = stages_of_functions(m)};
  FOR_DEFINITIONS (fn, m) find_users(&in, fn);
  bool has_locations = false;
  FOR_GLOBALS (g, m) has_locations |= is_located(g);
  const ValueVec *used = has_locations ? globals_of_entry_points(m, is_located) : NULL;
  FOR_GLOBALS (g, m) {
    StageVariable *variable = map_get(&in.variables, g->value.id);
    if (!variable) continue;
    uint32_t builtin = 0;
    if (!find_word(g, SpvDecorationBuiltIn, &builtin))
      settle_located(&in, variable);
    else
      settle_builtin(m, variable, builtin);
    if (is_input(g) && global_initializer(g)) {
      if (!is_undefined(global_initializer(g))) fail_on(m, &g->value, "an input cannot have an initialiser");
      global_set_initializer(m, g, NULL);
    }
    settle_interpolation(&in, variable);
  }
  FOR_DEFINITIONS (fn, m)
    if (used && fn->entry_point) check_locations(&in, fn->entry_point, &used[fn->value.id]);
}
