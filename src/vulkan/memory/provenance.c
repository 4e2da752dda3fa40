// Finds the roots that each merge may refer to, and what its offset in each is congruent to. This is Andersen's
// inclusion analysis, with a worklist. It ignores the order of stores, but tells a root's fields apart.
//
// A reference can also travel as an integer: by ptrtoint, or by loading its bytes as another type. All such
// integers share one source, but for those that integer_casts.c can follow.
//
// A source never lists many variables: pools.c makes one root of them. So the sets stay small.
#include "vulkan/memory/model.h"

#include "base/bits.h"
#include "vulkan/memory/memory.h"

typedef enum FlowKind { FLOW_COPY, FLOW_LOAD, FLOW_STORE } FlowKind;

struct Flow {
  FlowKind kind;
  uint32_t id;
  bool is_queued;
  const Address *pointer; // of a load or a store
  uint64_t size;          // likewise
  const Address *from;    // of a copy or a store
  Source *into;           // of a copy or a load
  Type *filter;           // if set, only what can be a value of this type flows
  bool is_arithmetic;     // the offset may change on the way
  bool needs_alias;       // as in a referent
};

// A root's memory is a source for each 8 bytes that are used at a constant offset, and these two.
enum { CELL_ALL, CELL_ANYWHERE, CELL_FIRST, CELL_SIZE = 8 };

typedef struct SourceSolver {
  Memory *memory;
  Arena *arena;
  VEC(Flow *) queue;
  uint32_t flow_count;
  Map cells, subscriptions;
  Address integers;
  bool arguments_hold_references;
} SourceSolver;

// Says whether the source grew.
static bool insert_referent(Memory *memory, Source *source, Referent added) {
  if (added.wraps) added.modulus = wrapping_stride(added.modulus);
  if (added.modulus) added.residue = floor_mod(added.residue, added.modulus);
  uint32_t low = 0, high = source->referents.count;
  while (low < high) {
    uint32_t middle = low + (high - low) / 2;
    if (source->referents.items[middle].root->id < added.root->id)
      low = middle + 1;
    else
      high = middle;
  }
  if (low == source->referents.count || source->referents.items[low].root != added.root) {
    VEC_PUSH(memory->m->scratch, &source->referents, added);
    Referent *place = source->referents.items + low;
    memmove(place + 1, place, (source->referents.count - 1 - low) * sizeof *place);
    *place = added;
    return true;
  }
  Referent *known = &source->referents.items[low];
  int64_t modulus = stride_gcd(stride_gcd(known->modulus, added.modulus), known->residue - added.residue);
  int64_t index = known->index == added.index ? known->index : INDEX_VARIES;
  const Value *origin = known->origin ? known->origin : added.origin;
  bool wraps = known->wraps || added.wraps, needs_alias = known->needs_alias && added.needs_alias;
  if (wraps) modulus = wrapping_stride(modulus);
  if (modulus == known->modulus && index == known->index && origin == known->origin && wraps == known->wraps &&
      needs_alias == known->needs_alias)
    return false;
  int64_t residue = modulus ? floor_mod(known->residue, modulus) : known->residue;
  *known = (Referent){known->root, residue, modulus, index, origin, wraps, needs_alias};
  return true;
}

// Replaces each referent that has joined a pool, and says whether there was any.
static bool move_into_pools(Memory *memory, Source *source, Referent (*move)(Referent)) {
  VEC(Referent) moved = {0};
  uint32_t kept = 0;
  for (uint32_t i = 0; i < source->referents.count; i++) {
    Referent referent = source->referents.items[i];
    if (referent.root->pool)
      VEC_PUSH(memory->m->scratch, &moved, move(referent));
    else
      source->referents.items[kept++] = referent;
  }
  source->referents.count = kept;
  for (uint32_t i = 0; i < moved.count; i++) insert_referent(memory, source, moved.items[i]);
  return moved.count > 0;
}

static bool add_referent(Memory *memory, Source *source, Referent added) {
  uint32_t count = source->referents.count;
  bool grew = insert_referent(memory, source, referent_in_pool(added));
  if (source->referents.count > count && pool_if_crowded(memory, source, root_or_pool(added.root)))
    move_into_pools(memory, source, referent_in_pool);
  if (source->referents.count > LIMIT_REFERENTS)
    fail_on(memory->m, source->value, "a pointer or handle may refer to more than %d objects", LIMIT_REFERENTS);
  return grew;
}

static Referent displaced(Referent referent, const Offset *offset) {
  referent.residue = offset_plus(*offset, (uint64_t)referent.residue).constant;
  referent.modulus = stride_gcd(referent.modulus, offset_step(offset));
  referent.wraps |= offset->wraps;
  return referent;
}

void source_include(Memory *memory, Source *source, const Address *address) {
  for (uint32_t i = 0; i < address->source->referents.count; i++)
    insert_referent(memory, source, displaced(address->source->referents.items[i], &address->offset));
}

static void enqueue(SourceSolver *s, Flow *flow) {
  if (flow->is_queued) return;
  flow->is_queued = true;
  VEC_PUSH(s->arena, &s->queue, flow);
}

static void enqueue_readers(SourceSolver *s, const Source *source) {
  for (uint32_t i = 0; i < source->readers.count; i++) enqueue(s, source->readers.items[i]);
}

static void add_any_number(SourceSolver *s, Source *source, const Value *origin) {
  Referent number = {s->memory->roots.items[0], .modulus = 1, .origin = origin};
  if (add_referent(s->memory, source, number)) enqueue_readers(s, source);
}

static void propagate(SourceSolver *s, const Source *from, const Offset *offset, Flow how) {
  Source *into = how.into;
  const Type *filter = how.filter;
  bool wants_handle = filter && type_is_descriptor(filter), wants_pointer = filter && filter->kind == TYPE_POINTER;
  bool grew = false;
  for (uint32_t i = 0; i < from->referents.count; i++) {
    Referent referent = displaced(from->referents.items[i], offset);
    if (wants_handle ? referent.root->handle != filter : wants_pointer && root_is_opaque(referent.root)) continue;
    if (wants_pointer && is_foreign(s->memory, referent.root, into->value)) continue;
    if (wants_handle) referent.residue = referent.modulus = 0;
    if (how.is_arithmetic || into == s->integers.source)
      referent = (Referent){referent.root, 0, 1, INDEX_VARIES, referent.origin, .needs_alias = referent.needs_alias};
    referent.needs_alias |= how.needs_alias && !outlives_launch(referent.root);
    grew |= add_referent(s->memory, into, referent);
  }
  if (grew) enqueue_readers(s, into);
}

static uint64_t cell_key(uint32_t owner, uint32_t slot) { return (uint64_t)owner << 32 | slot; }

typedef struct Cell {
  Source source;
  uint32_t id;
} Cell;

static Cell *cell_of(SourceSolver *s, const Root *root, uint32_t slot) {
  Cell *cell = map_get(&s->cells, cell_key(root->id, slot));
  if (cell) return cell;
  cell = ARENA_NEW(s->arena, Cell);
  cell->id = s->cells.table.count;
  map_put(s->arena, &s->cells, cell_key(root->id, slot), cell);
  return cell;
}

static uint32_t slot_at(Referent at, uint64_t size) {
  if (at.modulus || at.residue < 0 || at.residue > UINT32_MAX || (uint64_t)at.residue % CELL_SIZE + size > CELL_SIZE)
    return CELL_ANYWHERE;
  return CELL_FIRST + (uint32_t)(at.residue / CELL_SIZE);
}

static void read_cell(SourceSolver *s, Flow *load, Cell *cell) {
  if (!map_get(&s->subscriptions, cell_key(load->id, cell->id))) {
    map_put(s->arena, &s->subscriptions, cell_key(load->id, cell->id), load);
    VEC_PUSH(s->arena, &cell->source.readers, load);
  }
  propagate(s, &cell->source, &(Offset){0}, *load);
}

static void write_cells(SourceSolver *s, Root *root, uint32_t slot, const Address *value) {
  if (root->pool) slot = CELL_ANYWHERE;
  root = root_or_pool(root);
  if (value != &s->integers) root->holds_references = true;
  propagate(s, value->source, &value->offset, (Flow){.into = &cell_of(s, root, slot)->source});
  propagate(s, value->source, &value->offset, (Flow){.into = &cell_of(s, root, CELL_ALL)->source});
}

// What a root held is now anywhere in its pool, where its loads must look again. Each reads one of these two cells.
static void move_cells_to_pool(SourceSolver *s, Root *root) {
  const Source *all = &cell_of(s, root, CELL_ALL)->source;
  for (uint32_t slot = CELL_ALL; slot < CELL_FIRST; slot++) {
    propagate(s, all, &(Offset){0}, (Flow){.into = &cell_of(s, root->pool, slot)->source});
    enqueue_readers(s, &cell_of(s, root, slot)->source);
  }
}

static bool is_filled_from_outside(const Root *root) {
  return root->kind == ROOT_NULL || space_is_laid_out(root->space) || root->space == SPACE_INPUT;
}

static bool is_argument_buffer(const Root *root) { return root->kind == ROOT_BUFFER && root->binding.kernel; }

// The host may bind one buffer as any argument of any kernel. So what one of them holds, all may.
static void share_between_arguments(SourceSolver *s, Flow *flow) {
  Cell *shared = cell_of(s, null_root(s->memory), CELL_ALL);
  if (flow->kind == FLOW_LOAD) {
    read_cell(s, flow, shared);
    return;
  }
  if (flow->from != &s->integers) s->arguments_hold_references = true;
  propagate(s, flow->from->source, &flow->from->offset, (Flow){.into = &shared->source, .needs_alias = true});
}

static void run_flow(SourceSolver *s, Flow *flow) {
  if (flow->kind == FLOW_COPY) {
    propagate(s, flow->from->source, &flow->from->offset, *flow);
    return;
  }
  const Source *source = flow->pointer->source;
  for (uint32_t i = 0; i < source->referents.count; i++) {
    Referent at = referent_in_pool(displaced(source->referents.items[i], &flow->pointer->offset));
    uint32_t slot = slot_at(at, flow->size);
    // The null root stands for all the memory behind device addresses.
    if (at.root->kind == ROOT_NULL && !s->memory->m->options->has_device_addresses) continue;
    if (flow->filter && !type_is_descriptor(flow->filter) && is_filled_from_outside(at.root))
      add_any_number(s, flow->into, flow->into->value);
    if (is_argument_buffer(at.root)) share_between_arguments(s, flow);
    if (flow->kind == FLOW_STORE) {
      write_cells(s, at.root, slot, flow->from);
    } else if (slot == CELL_ANYWHERE) {
      read_cell(s, flow, cell_of(s, at.root, CELL_ALL));
    } else {
      read_cell(s, flow, cell_of(s, at.root, slot));
      read_cell(s, flow, cell_of(s, at.root, CELL_ANYWHERE));
    }
  }
}

static void run_queue(SourceSolver *s) {
  Memory *memory = s->memory;
  while (s->queue.count || memory->pooled.count) {
    for (uint32_t i = 0; i < s->queue.count; i++) {
      s->queue.items[i]->is_queued = false;
      run_flow(s, s->queue.items[i]);
    }
    s->queue.count = 0;
    for (uint32_t i = 0; i < memory->pooled.count; i++) move_cells_to_pool(s, memory->pooled.items[i]);
    memory->pooled.count = 0;
  }
}

static void add_flow(SourceSolver *s, Flow described) {
  Flow *flow = arena_copy(s->arena, &described, sizeof described);
  flow->id = s->flow_count++;
  if (flow->pointer) VEC_PUSH(s->arena, &flow->pointer->source->readers, flow);
  if (flow->from) VEC_PUSH(s->arena, &flow->from->source->readers, flow);
  enqueue(s, flow);
}

// Rust gives an empty slice its alignment as an address. Nothing is accessed through that, as through null, though the
// code may be there.
static bool is_dangling(const Value *cast) {
  enum { FIRST_PAGE_SIZE = 4096 };
  uint64_t number = 0;
  return cast->op == OP_INTTOPTR && cast->type->address_space != SPACE_WORKGROUP &&
         const_as_int(operand(cast, 0), &number) && number <= FIRST_PAGE_SIZE && is_power_of_two(number);
}

static void add_merge_flows(SourceSolver *s, Source *merge) {
  const Value *inst = merge->value;
  bool is_decoded = inst->op == OP_LOAD || inst->op == OP_INTTOPTR || inst->op == OP_EXTRACT_VALUE;
  // Any bytes can be loaded as a pointer, and any number cast to one. They must come out again as they were.
  bool is_cast = inst->op == OP_INTTOPTR && !far_pointer_base(s->memory, inst) && !is_dangling(inst);
  if (is_decoded && !type_is_descriptor(merge->type)) add_any_number(s, merge, is_cast ? inst : NULL);
  Flow flow = {.kind = FLOW_COPY, .into = merge, .filter = is_decoded ? merge->type : NULL};
  if (inst->op == OP_LOAD) {
    flow.kind = FLOW_LOAD;
    flow.pointer = merge->inputs[0];
    flow.size = type_size(s->memory->m, merge->type);
    add_flow(s, flow);
    return;
  }
  for (uint32_t i = 0; i < merge->cast_from.count; i++)
    add_flow(s, (Flow){FLOW_COPY, .from = merge->cast_from.items[i], .into = merge, .is_arithmetic = true});
  for (uint32_t i = 0; i < inst->count && !merge->has_only_casts; i++) {
    flow.from = inst->op == OP_INTTOPTR ? &s->integers : merge->inputs[i];
    if (flow.from) add_flow(s, flow);
  }
}

static void add_access_flow(SourceSolver *s, const Site *site, FlowKind kind, const Address *stored) {
  Flow flow = {kind, .pointer = site->inputs[0], .size = type_store_size(s->memory->m, site->type), .from = stored};
  if (kind == FLOW_LOAD) flow.into = s->integers.source;
  add_flow(s, flow);
}

static void expose_term(SourceSolver *s, const Value *term) {
  if (term->op != OP_PTRTOINT || term->type->kind != TYPE_INT) return;
  const Address *address = constant_address(s->memory, operand(term, 0));
  propagate(s, address->source, &address->offset, (Flow){.into = s->integers.source});
}

// For the expressions that fold_address_arithmetic takes, which may come to any number.
static void expose_number(SourceSolver *s, const Value *number) {
  add_any_number(s, s->integers.source, number);
  expose_term(s, number);
  for (uint32_t i = 0; i < number->count; i++) expose_term(s, operand(number, i));
}

static void store_initializer(SourceSolver *s, Root *root, Value *constant, uint64_t offset) {
  Module *m = s->memory->m;
  if (!(constant->flags & FLAG_COMPUTED) && !is_symbol(constant)) return;
  uint32_t slot = slot_at((Referent){.residue = (int64_t)offset}, CELL_SIZE);
  if (constant->op == OP_INTTOPTR || constant->type->kind == TYPE_INT) {
    if (!is_dangling(constant)) expose_number(s, constant->op == OP_INTTOPTR ? operand(constant, 0) : constant);
    write_cells(s, root, slot, &s->integers);
  } else if (type_is_reference(constant->type)) {
    write_cells(s, root, slot, constant_address(s->memory, constant));
  } else if (constant->op == OP_CONST_AGGREGATE) {
    for (uint32_t i = 0; i < constant->count; i++)
      store_initializer(s, root, operand(constant, i), offset + type_part_offset(m, constant->type, i));
  }
}

static bool is_data_access(const Site *site) { return site->kind == SITE_ACCESS && !type_is_reference(site->type); }

static bool may_hold_references(const SourceSolver *s, const Source *source) {
  for (uint32_t i = 0; i < source->referents.count; i++) {
    const Root *root = root_or_pool(source->referents.items[i].root);
    if (root->holds_references || (s->arguments_hold_references && is_argument_buffer(root))) return true;
  }
  return false;
}

// Most modules never turn a reference into an integer, and then their other accesses need no flows.
static void follow_integers(SourceSolver *s) {
  const Site *sites = s->memory->sites.items;
  for (uint32_t i = 0; i < s->memory->sites.count; i++)
    if (is_data_access(&sites[i]) && sites[i].inst->op != OP_STORE &&
        may_hold_references(s, sites[i].inputs[0]->source))
      add_access_flow(s, &sites[i], FLOW_LOAD, NULL);
  run_queue(s);
  if (s->integers.source->referents.count == 0) return;
  for (uint32_t i = 0; i < s->memory->sites.count; i++) {
    if (!is_data_access(&sites[i])) continue;
    if (sites[i].inst->op != OP_STORE) add_access_flow(s, &sites[i], FLOW_LOAD, NULL);
    if (sites[i].inst->op != OP_LOAD) add_access_flow(s, &sites[i], FLOW_STORE, &s->integers);
  }
  run_queue(s);
}

static void check_merge(Memory *memory, const Source *merge) {
  Module *m = memory->m;
  const Value *inst = merge->value;
  if (inst->op == OP_INTTOPTR && type_size(m, inst->type) != type_size(m, type_as_data(&memory->shapes, inst->type)))
    fail_on(m, inst, "on Vulkan an integer can be cast to a pointer only if " POINTER_WIDTHS);
}

// Where the program may have meant a physical address, and nothing else is likely. Or NULL.
static const Value *origin_of_plain_number(const Source *source) {
  for (uint32_t i = 1; i < source->referents.count; i++)
    if (!source->referents.items[i].needs_alias) return NULL;
  return source->referents.count ? source->referents.items[0].origin : NULL;
}

// A pointer that is only a number can be kept and compared, but only a device address leads to memory.
static void settle_number_access(Module *m, Site *site) {
  site->is_addressed = may_be_device_address(m, operand(site->inst, 0), site->inputs[0]);
  if (site->is_addressed) {
    require_wide_pointer(m, site->inst, operand(site->inst, 0)->type);
    return;
  }
  const Value *origin = origin_of_plain_number(site->inputs[0]->source);
  if (!origin) return;
  if (origin->op == OP_LOAD)
    fail_on(m, origin, "Vulkan has no physical addresses, and this pointer was not stored by the shader");
  if (is_instruction(origin) && !is_constant(operand(origin, 0)))
    fail_on(m, origin, "Vulkan has no physical addresses, and this integer does not come from a pointer");
  fail_on(m, site->inst, "Vulkan has no physical addresses, and this pointer does not point into any variable");
}

static void bind_counter(Module *m, const Source *counter) {
  const Source *buffer = counter->inputs[0]->source;
  if (buffer->referents.count != 1) fail_on(m, counter->value, "a counter must belong to exactly one resource");
  buffer->referents.items[0].root->counter = counter->referents.items[0].root;
  const Binding *owner = &buffer->referents.items[0].root->binding;
  Binding *binding = &counter->referents.items[0].root->binding;
  binding->count = owner->count;
  if (owner->name.size && !binding->name.size)
    binding->name = str_format(m->arena, "%.*s.counter", STR_ARG(owner->name));
}

static bool decodes_numbers(const Memory *memory) {
  for (uint32_t i = 0; i < memory->merges.count; i++)
    if (memory->merges.items[i]->value->op == OP_LOAD || memory->merges.items[i]->value->op == OP_INTTOPTR) return true;
  return false;
}

static void settle_source(Memory *memory, Source *source) {
  if (move_into_pools(memory, source, referent_at_pool_offset) && !source->is_merge)
    source->bias = source->referents.items[0].residue;
}

static void settle_inputs(Memory *memory, const Value *inst, const Address *const *inputs) {
  for (uint32_t i = 0; i < inst->count; i++)
    if (inputs[i]) settle_source(memory, inputs[i]->source);
}

// Afterwards no site, merge or link names a member of a pool.
static void settle_pools(Memory *memory) {
  lay_out_pools(memory);
  for (uint32_t i = 0; i < memory->merges.count; i++) {
    Source *merge = memory->merges.items[i];
    settle_source(memory, merge);
    settle_inputs(memory, merge->value, merge->inputs);
  }
  for (uint32_t i = 0; i < memory->sites.count; i++)
    settle_inputs(memory, memory->sites.items[i].inst, memory->sites.items[i].inputs);
  for (uint32_t i = 0; i < memory->links.count; i++) {
    settle_source(memory, memory->links.items[i].from->source);
    settle_source(memory, memory->links.items[i].into);
  }
}

void solve_sources(Memory *memory) {
  Module *m = memory->m;
  SourceSolver s = {memory, m->scratch, .integers = {ARENA_NEW(m->scratch, Source)}};
  uint32_t root_count = memory->roots.count;
  bool has_decoding = decodes_numbers(memory);
  if (has_decoding) {
    find_owners(memory);
    trace_integer_casts(memory);
  }
  if (memory->merges.count || memory->links.count) find_families(memory);
  for (uint32_t i = 0; i < root_count; i++) {
    Root *root = memory->roots.items[i];
    if (root->kind == ROOT_VARIABLE && root->value->op == OP_GLOBAL && root->value->count)
      store_initializer(&s, root, operand(root->value, 0), 0);
  }
  for (uint32_t i = 0; i < memory->sites.count; i++) {
    const Site *site = &memory->sites.items[i];
    if (site->inst->op == OP_STORE && site->inputs[1]) add_access_flow(&s, site, FLOW_STORE, site->inputs[1]);
    if (site->inst->op == OP_PTRTOINT && has_decoding && !site->is_hidden)
      add_flow(&s, (Flow){FLOW_COPY, .from = site->inputs[0], .into = s.integers.source});
  }
  for (uint32_t i = 0; i < memory->merges.count; i++)
    if (memory->merges.items[i]->is_merge) add_merge_flows(&s, memory->merges.items[i]);
  for (uint32_t i = 0; i < memory->links.count; i++)
    add_flow(&s, (Flow){FLOW_COPY, .from = memory->links.items[i].from, .into = memory->links.items[i].into});
  run_queue(&s);
  if (has_decoding) follow_integers(&s);
  if (memory->roots.count > root_count) settle_pools(memory);
  for (uint32_t i = 0; i < memory->merges.count; i++) {
    const Source *source = memory->merges.items[i];
    if (source->is_merge)
      check_merge(memory, source);
    else
      bind_counter(m, source);
  }
  for (uint32_t i = 0; i < memory->sites.count; i++)
    if (memory->sites.items[i].kind == SITE_ACCESS) settle_number_access(m, &memory->sites.items[i]);
}
