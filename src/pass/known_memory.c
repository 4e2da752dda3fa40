// Each point of a function has a chain of the accesses that come before it, the latest first. A block's chain goes on
// from its dominator's, with the writes on the ways between the two. An access looks back along a few links, until one
// is to the same place, or may have changed it.
//
//   store i32 %x, ptr %p
//   store i32 0, ptr %variable         store i32 0, ptr %variable
//   %y = load i32, ptr %p
//   store i32 (add %y, 1), ptr %p  ->  store i32 (add %x, 1), ptr %p
//
// Nothing but constant memory is known past a loop's header, an atomic or volatile access, or a call that may write.
// That includes every barrier, so no other invocation can have written either, short of a data race.
#include "pass/known_memory.h"

#include "gen/spirv_enums.h"
#include "ir/rewrite.h"
#include "ir/typing.h"
#include "pass/leaves.h"
#include "pass/peephole.h"

enum {
  LONGEST_SEARCH = 32,      // in links
  LONGEST_DERIVATION = 8,   // in casts and GEPs
  LARGEST_OFFSET = 1 << 28, // so that no sum wraps, even with 32-bit pointers
};

typedef struct Place {
  Value *root;       // what the address is derived from
  const Value *base; // what it is a constant offset from
  int64_t offset;
  Type *type;
} Place;

typedef enum EventKind { EVENT_READ, EVENT_WRITE, EVENT_READ_ANYWHERE, EVENT_WRITE_ANYWHERE } EventKind;

typedef struct Event {
  EventKind kind;
  Place place;
  Value *access; // the load or the store, if it has surely left its value in the place
  struct Event *previous;
} Event;

struct KnownMemory {
  Module *m;
  const Cfg *cfg;
  Event **latest; // by block id; NULL until the block is entered
  Event **chain;  // the current block's
};

// Places.

static bool has_layout(const Type *type) { return !(type->traits & (TRAIT_UNSIZED | TRAIT_INEXPRESSIBLE)); }

static bool add_constant_offset(Module *m, const Value *gep, int64_t *offset) {
  Type *type = gep->source_type;
  if (!has_layout(type)) return false;
  uint64_t sum = (uint64_t)*offset;
  for (uint32_t i = 1; i < gep->count; i++) {
    const Value *index = operand(gep, i);
    if (index->op != OP_CONST_INT || index->type->bits > 64 || (i > 1 && type->kind == TYPE_VECTOR)) return false;
    sum += gep_step(m, gep, i, index->bits, &type);
  }
  if (sum + LARGEST_OFFSET > 2 * (uint64_t)LARGEST_OFFSET) return false;
  *offset = (int64_t)sum;
  return true;
}

static bool derives_address(const Value *v) {
  return (v->op == OP_GEP || v->op == OP_BITCAST || v->op == OP_ADDRSPACECAST) &&
         operand(v, 0)->type->kind == TYPE_POINTER && !is_annotated(v);
}

static Place place_of(Module *m, Value *pointer, Type *type) {
  Place place = {pointer, pointer, 0, type};
  for (uint32_t step = 0; step < LONGEST_DERIVATION && derives_address(place.root); step++) {
    bool is_fixed =
        place.base == place.root && (place.root->op != OP_GEP || add_constant_offset(m, place.root, &place.offset));
    place.root = operand(place.root, 0);
    if (is_fixed) place.base = place.root;
  }
  return place;
}

static bool is_same_place(const Place *a, const Place *b) {
  return a->base == b->base && a->offset == b->offset && a->type == b->type;
}

// Whether no other variable shares its memory. On Vulkan, two that have no definition may be bound to one buffer.
static bool is_own_memory(const Value *root) {
  return root->op == OP_ALLOCA || (root->op == OP_GLOBAL && root->count && root->type->address_space <= SPACE_PRIVATE &&
                                   linkage_is_local(as_global(root)->linkage));
}

// Space 0 is the only one in IR that was made for a processor.
static bool may_point_anywhere(const Value *root) {
  uint32_t space = root->type->address_space;
  return root->op != OP_ALLOCA && root->op != OP_GLOBAL && (space == SPACE_FUNCTION || space == SPACE_GENERIC);
}

// Whether the first is in a kind of memory that has its own pointers, and the second is not.
static bool is_in_separate_memory(const Value *a, const Value *b) {
  if (a->op == OP_ALLOCA && b->op == OP_ARGUMENT) return true;
  return (a->op == OP_ALLOCA || a->type->address_space == SPACE_WORKGROUP) &&
         a->type->address_space != b->type->address_space && !may_point_anywhere(b);
}

static bool may_overlap(Module *m, const Place *a, const Place *b) {
  if (a->base == b->base)
    return a->offset <= b->offset ? (uint64_t)(b->offset - a->offset) < type_size(m, a->type)
                                  : (uint64_t)(a->offset - b->offset) < type_size(m, b->type);
  if (a->root == b->root) return true;
  if (is_own_memory(a->root) && is_own_memory(b->root)) return false;
  return !is_in_separate_memory(a->root, b->root) && !is_in_separate_memory(b->root, a->root);
}

// A discard changes HelperInvocation, and nothing changes the other inputs.
static bool is_steady_input(const Value *root) {
  const Decoration *built_in = root->op == OP_GLOBAL ? find_decoration(root, SpvDecorationBuiltIn) : NULL;
  return built_in && root->type->address_space == SPACE_INPUT &&
         decoration_word(built_in, 0) != SpvBuiltInHelperInvocation && !find_decoration(root, SpvDecorationVolatile);
}

// A decoration may make a variable volatile, or a parameter.
static bool is_plain_access(const Value *access, const Place *place) {
  return !(access->flags & FLAG_VOLATILE) && !access->atomic.ordering && !is_annotated(access) &&
         has_layout(place->type) && (!is_annotated(place->root) || is_steady_input(place->root));
}

// A texel does not: a store rounds it to the image's format. Pointers to texels come from an intrinsic.
static bool keeps_what_is_stored(const Place *place) {
  return !intrinsic_of(place->root) && place->root->type->address_space != SPACE_STORAGE_BUFFER;
}

// The part of a constant variable's initialiser that is in the place, or NULL.
static Value *initial_value(Module *m, const Place *place) {
  if (!has_final_value(place->base) || place->offset < 0) return NULL;
  Value *part = global_initializer(as_global(place->base));
  uint64_t offset = (uint64_t)place->offset;
  while (part && part->type != place->type && type_is_aggregate(part->type) && offset < type_size(m, part->type)) {
    uint64_t index = part_index_at(m, part->type, offset);
    offset -= type_part_offset(m, part->type, index);
    part = const_part(m, part, index);
  }
  bool is_found = part && part->type == place->type && offset == 0 && !type_is_aggregate(part->type);
  return is_found && is_plain_constant(part) && !is_undefined(part) ? part : NULL;
}

// Chains.

static void add_event(KnownMemory *known, EventKind kind, const Place *place, Value *access) {
  Event *event = ARENA_ROOM(known->m->scratch, Event, 1);
  *event = (Event){kind, place ? *place : (Place){0}, access, *known->chain};
  *known->chain = event;
}

static Value *value_left_by(Value *access) { return access->op == OP_STORE ? operand(access, 1) : access; }

// The access whose value the place still holds, or NULL.
static Value *last_access(const KnownMemory *known, const Place *place) {
  bool is_steady = place->root->type->address_space == SPACE_CONSTANT || is_steady_input(place->root);
  const Event *event = *known->chain;
  for (uint32_t step = 0; event && step < LONGEST_SEARCH; step++, event = event->previous) {
    if (event->access && is_same_place(&event->place, place)) return event->access;
    if (event->kind == EVENT_WRITE_ANYWHERE && !is_steady) break;
    if (event->kind == EVENT_WRITE && may_overlap(known->m, &event->place, place)) break;
  }
  return NULL;
}

// A store to the same place and in the same block, which nothing can have read since; or NULL.
static Event *unread_store(const KnownMemory *known, const Place *place, const Block *block) {
  Event *event = *known->chain;
  for (uint32_t step = 0; event && step < LONGEST_SEARCH; step++, event = event->previous) {
    if (event->kind >= EVENT_READ_ANYWHERE) break;
    if (event->kind == EVENT_READ && may_overlap(known->m, &event->place, place)) break;
    if (event->kind == EVENT_WRITE && event->access && is_same_place(&event->place, place))
      return event->access->block == block ? event : NULL;
  }
  return NULL;
}

KnownMemory *known_memory_new(Module *m, const Cfg *cfg) {
  KnownMemory *known = ARENA_NEW(m->scratch, KnownMemory);
  *known = (KnownMemory){m, cfg, ARENA_ARRAY(m->scratch, Event *, cfg->order[0]->function->block_count)};
  return known;
}

// Adds the writes that lie between the dominator's end and each predecessor's. False if they are not known, or many.
static bool add_writes_on_the_way(KnownMemory *known, const CfgNode *node) {
  const Event *start = *known->chain;
  uint32_t steps = 0;
  for (uint32_t i = 0; i < node->predecessor_count; i++)
    for (const Event *event = known->latest[node->predecessors[i]->value.id]; event != start; event = event->previous) {
      if (!event || event->kind == EVENT_WRITE_ANYWHERE || ++steps > LONGEST_SEARCH) return false;
      if (event->kind == EVENT_WRITE) add_event(known, EVENT_WRITE, &event->place, NULL);
    }
  return true;
}

void known_memory_enter(KnownMemory *known, Block *block) {
  const CfgNode *node = cfg_node(known->cfg, block);
  Event *chain = node->dominator ? known->latest[node->dominator->value.id] : NULL;
  known->chain = &chain; // the block has no chain of its own yet, if it is its own predecessor
  if (!node->dominator || !add_writes_on_the_way(known, node)) add_event(known, EVENT_WRITE_ANYWHERE, NULL, NULL);
  known->chain = &known->latest[block->value.id];
  *known->chain = chain;
}

static void visit_load(KnownMemory *known, Value *load, const Place *place) {
  Value *access = last_access(known, place), *value = access ? value_left_by(access) : initial_value(known->m, place);
  if (value && value == access) keep_common_metadata(access, load);
  if (value)
    value_replace(load, value);
  else
    add_event(known, EVENT_READ, place, load);
}

static void visit_store(KnownMemory *known, Value *store, const Place *place) {
  if (!keeps_what_is_stored(place)) {
    add_event(known, EVENT_WRITE, place, NULL);
    return;
  }
  Value *access = last_access(known, place);
  if (access && value_left_by(access) == operand(store, 1)) {
    value_remove(store);
    return;
  }
  Event *needless = unread_store(known, place, store->block);
  if (needless) {
    value_remove(needless->access);
    needless->access = NULL;
  }
  add_event(known, EVENT_WRITE, place, store);
}

void known_memory_visit(KnownMemory *known, Value *inst) {
  EventKind kind = EVENT_WRITE_ANYWHERE;
  if (inst->op == OP_LOAD || inst->op == OP_STORE) {
    Place place = place_of(known->m, operand(inst, 0), value_left_by(inst)->type);
    if (is_plain_access(inst, &place)) {
      (inst->op == OP_LOAD ? visit_load : visit_store)(known, inst, &place);
      return;
    }
  } else if (inst->op == OP_CALL || op_in(inst->op, OPS_SELECTED)) {
    if (intrinsic_is_lanewise(intrinsic_of(inst))) return;
    if (!inst_has_effects(inst)) kind = EVENT_READ_ANYWHERE;
  } else if (!op_in(inst->op, OPS_ACCESS) && inst->op != OP_FENCE) {
    return;
  }
  if (kind == EVENT_WRITE_ANYWHERE || (*known->chain)->kind != kind) add_event(known, kind, NULL, NULL);
}
