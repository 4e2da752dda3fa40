// Only one goal is pending at a time, so goals share a hub's phis: the nth phi of a type in any goal travels in the
// same slot. That keeps the number of phis independent of the number of goals. Each slot may cost an operand
// for each edge, so past a number of slots a phi gets a variable instead.
#include "vulkan/structurizer/hub.h"

#include "gen/spirv_enums.h"
#include "ir/builder.h"

typedef struct HubSlot {
  Type *type;
  uint32_t id;
  struct HubSlot *next; // of the same type
  Value *variable;      // if it serves just one phi, in that way
} HubSlot;

// The slots of one type, and the last one that `goal` took.
typedef struct SlotChain {
  HubSlot *first, *taken;
  const Block *goal;
} SlotChain;

// An edge into a hub or a goal: from another hub, or else a diverted one.
typedef struct Entry {
  Block *from;
  Hub *source;
  uint32_t id, key;
  Block *via; // where a diverted edge leads
  struct Entry *next;
} Entry;

typedef struct EntryList {
  Entry *first, *last;
} EntryList;

struct Hub {
  Block *block;
  uint32_t id;
  EntryList entries;
  const Block *last_diverted;
};

typedef struct Goal {
  Block *block;
  EntryList deliveries;
  VEC(HubSlot *) slots; // of its phis
} Goal;

typedef struct OpenPhi {
  Value *phi;
  Hub *hub;
} OpenPhi;

struct Hubs {
  Module *m;
  Function *fn;
  uint32_t id_count; // of hubs, entries and slots
  uint64_t spare_slots;
  HubSlot key_slot;
  Map diverted;      // from the ids of an edge's ends to its entry
  Map values;        // from the ids of a hub or an entry, and a slot
  Map chains;        // by type id
  Map goal_of_block; // only for blocks with phis
  VEC(Goal *) goals;
  VEC(OpenPhi) open_phis;
};

static uint64_t pair(uint32_t first, uint32_t second) { return (uint64_t)first << 32 | second; }

Hubs *hubs_new(Module *m, Function *fn) {
  Hubs *hubs = ARENA_NEW(m->scratch, Hubs);
  *hubs = (Hubs){.m = m, .fn = fn, .id_count = 1, .key_slot = {.type = m->i32}};
  return hubs;
}

Hub *hub_new(Hubs *hubs) {
  Hub *hub = ARENA_NEW(hubs->m->scratch, Hub);
  *hub = (Hub){.block = block_new(hubs->m, hubs->fn), .id = hubs->id_count++};
  return hub;
}

Block *hub_block(const Hub *hub) { return hub->block; }

static Entry *add_entry(Hubs *hubs, EntryList *list, Block *from, Hub *source) {
  Entry *entry = ARENA_NEW(hubs->m->scratch, Entry);
  *entry = (Entry){.from = from, .source = source, .id = hubs->id_count++};
  *(list->last ? &list->last->next : &list->first) = entry;
  list->last = entry;
  return entry;
}

void hub_pass_on(Hubs *hubs, Hub *source, Block *from, Hub *next) { add_entry(hubs, &next->entries, from, source); }

void hub_deliver(Hubs *hubs, Hub *source, Block *from, Block *goal) {
  if (goal->first->op != OP_PHI) return;
  Arena *scratch = hubs->m->scratch;
  Goal *known = map_get(&hubs->goal_of_block, goal->value.id);
  if (!known) {
    known = ARENA_NEW(scratch, Goal);
    known->block = goal;
    map_put(scratch, &hubs->goal_of_block, goal->value.id, known);
    VEC_PUSH(scratch, &hubs->goals, known);
  }
  add_entry(hubs, &known->deliveries, from, source);
}

static Hub *new_relay(Hubs *hubs, Block *from, Block *goal, Hub *next) {
  Hub *relay = hub_new(hubs);
  block_place_after(relay->block, from);
  Builder b = builder_at_end(hubs->m, relay->block);
  build_br(&b, next ? next->block : goal);
  if (next)
    hub_pass_on(hubs, relay, relay->block, next);
  else
    hub_deliver(hubs, relay, relay->block, goal);
  return relay;
}

Block *hub_divert(Hubs *hubs, Block *from, Block *goal, Hub *hub, uint32_t key, bool demands_relay) {
  if (!hub && !demands_relay) return goal;
  uint64_t edge = pair(from->value.id, goal->value.id);
  Entry *entry = map_get(&hubs->diverted, edge);
  if (entry) return entry->via;
  if (demands_relay || hub->last_diverted == from) hub = new_relay(hubs, from, goal, hub);
  hub->last_diverted = from;
  entry = add_entry(hubs, &hub->entries, from, NULL);
  entry->key = key;
  entry->via = hub->block;
  map_put(hubs->m->scratch, &hubs->diverted, edge, entry);
  return entry->via;
}

// What an edge brings in a slot. A new phi is left open.
static Value *value_on(Hubs *hubs, const Entry *entry, HubSlot *slot) {
  Module *m = hubs->m;
  while (entry->source && !entry->source->entries.first->next) entry = entry->source->entries.first;
  Hub *hub = entry->source;
  if (!hub && slot == &hubs->key_slot) return const_i32(m, entry->key);
  Value *value = map_get(&hubs->values, pair(hub ? hub->id : entry->id, slot->id));
  if (value) return value_current(value);
  if (!hub) return const_undef(m, slot->type);

  Builder b = builder_at_end(m, hub->block);
  value = build_phi(&b, slot->type);
  map_put(m->scratch, &hubs->values, pair(hub->id, slot->id), value);
  VEC_PUSH(m->scratch, &hubs->open_phis, (OpenPhi){value, hub});
  return value;
}

static Value *value_leaving_hub(Hubs *hubs, Hub *hub, HubSlot *slot) {
  Value *value = value_on(hubs, &(Entry){.source = hub}, slot);
  while (hubs->open_phis.count) {
    OpenPhi open = VEC_POP(&hubs->open_phis);
    bool varies = false;
    for (const Entry *entry = open.hub->entries.first; entry; entry = entry->next) {
      Value *brought = value_on(hubs, entry, slot);
      phi_add(hubs->m, open.phi, brought, entry->from);
      varies = varies || brought != phi_value(open.phi, 0);
    }
    if (!varies) value_replace(open.phi, phi_value(open.phi, 0));
  }
  return value_current(value);
}

Value *hub_key(Hubs *hubs, Hub *hub) { return value_leaving_hub(hubs, hub, &hubs->key_slot); }

bool can_be_carried(Type *type) { return type_scalar(type)->kind == TYPE_INT || type_scalar(type)->kind == TYPE_FLOAT; }

Value *new_carrier(Module *m, Function *fn, Type *type) {
  Builder b = builder_at_entry(m, fn);
  Value *variable = build_alloca(&b, type);
  variable->type = type_pointer_to(m, type, SPACE_FUNCTION);
  variable->align_code = 0;
  return variable;
}

Value *end_of_body(const Block *block) {
  Value *merge = block->last->previous;
  return merge && (is_spirv(merge, SpvOpLoopMerge) || is_spirv(merge, SpvOpSelectionMerge)) ? merge : block->last;
}

static HubSlot *take_slot(Hubs *hubs, const Block *goal, Type *type) {
  Arena *scratch = hubs->m->scratch;
  SlotChain *chain = map_get(&hubs->chains, type->id);
  if (!chain) {
    chain = ARENA_NEW(scratch, SlotChain);
    map_put(scratch, &hubs->chains, type->id, chain);
  }
  HubSlot **link = chain->goal == goal ? &chain->taken->next : &chain->first;
  if (!*link) {
    HubSlot *slot = ARENA_NEW(scratch, HubSlot);
    *slot = (HubSlot){.type = type, .id = hubs->id_count++};
    if (!hubs->spare_slots && can_be_carried(type)) {
      slot->variable = new_carrier(hubs->m, hubs->fn, type);
      return slot;
    }
    hubs->spare_slots -= hubs->spare_slots > 0;
    *link = slot;
  }
  chain->goal = goal;
  chain->taken = *link;
  return *link;
}

// Moves the values of diverted edges from a goal's phi to the edges.
static void unload_phi(Hubs *hubs, Value *phi, const HubSlot *slot) {
  uint32_t kept = 0;
  for (uint32_t i = 0; i < phi_count(phi); i++) {
    const Entry *entry = map_get(&hubs->diverted, pair(phi_block(phi, i)->value.id, phi->block->value.id));
    if (entry && slot->variable) {
      Builder b = builder_before(hubs->m, end_of_body(entry->from));
      build_store(&b, slot->variable, phi_value(phi, i), 0);
    } else if (entry) {
      map_put(hubs->m->scratch, &hubs->values, pair(entry->id, slot->id), phi_value(phi, i));
    } else {
      phi->slots[kept++] = phi->slots[2 * i];
      phi->slots[kept++] = phi->slots[2 * i + 1];
    }
  }
  phi->count = kept;
}

static Value *delivered_value(Hubs *hubs, const Entry *entry, HubSlot *slot) {
  if (!slot->variable) return value_leaving_hub(hubs, entry->source, slot);
  Builder b = builder_before(hubs->m, end_of_body(entry->from));
  return build_load(&b, slot->type, slot->variable, 0);
}

void hubs_finish(Hubs *hubs) {
  enum { LEAST_SLOTS = 16, OPERANDS_PER_VALUE = 4 };
  hubs->spare_slots = LEAST_SLOTS + (uint64_t)OPERANDS_PER_VALUE * hubs->fn->value_count / hubs->id_count;
  for (uint32_t i = 0; i < hubs->goals.count; i++) {
    Goal *goal = hubs->goals.items[i];
    FOR_PHIS (phi, goal->block) {
      HubSlot *slot = take_slot(hubs, goal->block, phi->type);
      VEC_PUSH(hubs->m->scratch, &goal->slots, slot);
      unload_phi(hubs, phi, slot);
    }
  }
  for (uint32_t i = 0; i < hubs->goals.count; i++) {
    const Goal *goal = hubs->goals.items[i];
    HubSlot **slot = goal->slots.items;
    FOR_PHIS (phi, goal->block) {
      for (const Entry *entry = goal->deliveries.first; entry; entry = entry->next)
        phi_add(hubs->m, phi, delivered_value(hubs, entry, *slot), entry->from);
      slot++;
    }
  }
}
