// Chooses how each root is declared. A variable keeps its type if every access to it can be served by that type, and
// otherwise becomes an array of words. A buffer can have both forms at once, so it chooses at each access.
#include "vulkan/memory/model.h"

#include "base/bits.h"
#include "ir/intrinsic.h"
#include "spirv/target.h"
#include "vulkan/memory/device.h"

// A store that only copies a typed variable's padding is dropped. If that variable then becomes words, its padding has
// storage and the store is needed, which may make its target words too. After this many rounds all such stores stay.
enum { BLANK_ROUNDS = 3 };

bool site_reaches(const Site *site, const Root *root) {
  bool writes = site->kind == SITE_ACCESS && site->inst->op != OP_LOAD;
  return root->kind == ROOT_NULL ? site->is_addressed : !(writes && root->is_read_only);
}

// Whether a loaded handle can be only one descriptor, so that the load is not needed.
static bool is_known_handle(const Source *source) {
  if (!source || !type_is_descriptor(source->type) || source->referents.count > 1) return false;
  const Referent *referent = source->referents.items;
  return source->referents.count == 0 || !root_is_array(referent->root) || referent->index != INDEX_VARIES;
}

static bool is_given(const Source *source) {
  for (uint32_t i = 0; i < source->referents.count; i++)
    if (source->referents.items[i].root->kind == ROOT_GIVEN) return true;
  return false;
}

static void check_scope(Module *m, const Site *site, const Source *source, Root *root) {
  if (!source->is_merge || !root->value || is_constant(root->value)) return;
  const Value *v = root->value;
  bool is_here = (v->op == OP_ARGUMENT ? v->argument->function : v->block->function) == site->inst->block->function;
  if (v->op == OP_ALLOCA) {
    if (!is_here) root->space = SPACE_PRIVATE; // with no recursion, one copy serves
  } else if (v->op != OP_ARGUMENT || !is_here) {
    fail_on(m, site->inst, "a pointer or handle that comes from outside the module cannot be kept for use here");
  }
}

static void note_extent(Memory *memory, const Site *site, const Place *place) {
  Module *m = memory->m;
  Root *root = place->root;
  int64_t lowest, highest;
  if (offset_bounds(&place->offset, &lowest, &highest) && lowest >= 0)
    root->extent = max_u64(root->extent, (uint64_t)highest + type_store_size(m, site->type));
  else if (!root->is_sized && !(root->type && type_is_aggregate(root->type)))
    fail_on(m, site->inst, "the size of what this parameter points to is unknown: give it dereferenceable(N)");
}

// Intrinsics only read through their handles. Any other instruction that takes a reference may do anything with it.
static void note_kind_of_use(Module *m, const Site *site, Root *root) {
  const Value *inst = site->inst;
  bool is_access = site->kind == SITE_ACCESS, is_atomic = is_access && is_atomic_access(inst);
  const Row *row = is_access ? NULL : called_intrinsic_row(inst);
  root->is_read |= inst->op != OP_STORE && !(root_is_opaque(root) && row && row->family == FAMILY_SIZE);
  root->is_written |= is_access ? inst->op != OP_LOAD : intrinsic_of(inst) == INTRINSIC_NONE;
  root->has_plain_access |= site->kind != SITE_LENGTH && !is_atomic;
  root->is_volatile |= is_access && inst->flags & FLAG_VOLATILE && (is_atomic || root_is_opaque(root));
  root->has_atomics |= is_atomic;
  root->has_wide_atomics |= is_atomic && type_store_size(m, site->type) == 8 && !(m->target->missing_widths & 64);
  root->has_narrow_atomics |= is_atomic && type_store_size(m, site->type) < 4;
}

// A global that becomes a Private variable is a copy for each invocation, which the host cannot reach. That is right
// for a shader's own statics, and for global or constant memory only while it holds nothing but its initialiser.
static void check_storage(Module *m, const Site *site, const Root *root) {
  if (root->kind != ROOT_VARIABLE || root->value->op != OP_GLOBAL || root->space != SPACE_PRIVATE) return;
  const Global *g = as_global(root->value);
  uint32_t space = g->value.type->address_space;
  Str name = value_name(&g->value);
  if (space == SPACE_FUNCTION || space == SPACE_PRIVATE) return;
  if (root->is_written && !g->is_constant)
    fail_on(m, site->inst, "all invocations share @%.*s, and Vulkan has no such variable: put it in a buffer",
            STR_ARG(name));
  if (!global_initializer(g) || g->externally_initialized)
    fail_on(m, site->inst, "@%.*s gets its value from outside the module, and on Vulkan only a buffer can",
            STR_ARG(name));
}

static void note_use(Memory *memory, const Site *site, const Address *address) {
  for (uint32_t i = 0; i < address->source->referents.count; i++) {
    Root *root = address->source->referents.items[i].root;
    if (!site_reaches(site, root)) continue;
    check_scope(memory->m, site, address->source, root);
    check_owner(memory, site, root);
    if (site->kind == SITE_ACCESS && root->kind == ROOT_GIVEN && type_holds_references(&memory->shapes, site->type))
      fail_on(memory->m, site->inst,
              "an export can take a pointer or a handle as a parameter, but not through a pointer");
    note_kind_of_use(memory->m, site, root);
    check_storage(memory->m, site, root);
    root->is_fixed |= site->kind == SITE_ESCAPE && root->kind != ROOT_BUFFER;
    if (site->kind == SITE_ESCAPE && root_is_opaque(root)) plan_texel_intrinsic(memory, site->inst, root);
    if (site->kind != SITE_ACCESS) continue;
    if (!root_is_opaque(root) && !root->is_open) continue;
    Place place = place_of_address(NULL, address, &address->source->referents.items[i]);
    if (root->is_open)
      note_extent(memory, site, &place);
    else
      plan_texel_access(memory, site, &place);
  }
}

// A parameter is at least as large as its attributes and its accesses say.
static void size_parameter(Module *m, Root *root) {
  if (!root->type) root->type = m->i32;
  uint64_t size = max_u64(type_size(m, root->type), 1);
  if (root->extent > size) root->type = type_array(m, root->type, (root->extent + size - 1) / size);
}

// Whether the target lets a buffer in this space declare the 8-bit and 16-bit scalars of the shape.
static bool may_store_narrow(const Target *t, const Shape *shape, uint32_t space) {
  Feature for_8 = CAPABILITY(StorageBuffer8BitAccess), for_16 = CAPABILITY(StorageBuffer16BitAccess);
  if (space == SPACE_UNIFORM) {
    for_8 = CAPABILITY(UniformAndStorageBuffer8BitAccess);
    for_16 = CAPABILITY(UniformAndStorageBuffer16BitAccess);
  } else if (space == SPACE_PUSH_CONSTANT) {
    for_8 = CAPABILITY(StoragePushConstant8);
    for_16 = CAPABILITY(StoragePushConstant16);
  }
  return (!(shape->scalar_sizes & 1) || may_use(t, as_last_resort(for_8))) &&
         (!(shape->scalar_sizes & 2) || may_use(t, as_last_resort(for_16)));
}

// A table that is too long for one constant becomes rows of words. So do many narrow numbers, for a driver that gives
// each invocation a copy moves them one by one.
static bool is_packed_table(const Root *root, const Shape *shape) {
  enum { MOST_NARROW_BYTES = 1024, NARROW_SIZES = 1 | 2 };
  if (!has_initial_data(root)) return false;
  return shape->longest_array > MOST_CONSTANT_PARTS ||
         (!root->is_written && shape->scalar_sizes & NARROW_SIZES && shape->size > MOST_NARROW_BYTES);
}

// One index serves an array of arrays that is declared as one array.
static bool may_flatten(Memory *memory, const Root *root) {
  if (root->kind != ROOT_VARIABLE || root->is_flat || root->is_fixed || space_is_laid_out(root->space)) return false;
  return !has_initial_data(root) ||
         shape_of_type(&memory->shapes, root->type, FORM_FLAT)->longest_array <= MOST_CONSTANT_PARTS;
}

static void prepare_root(Memory *memory, Root *root) {
  Module *m = memory->m;
  if (root->is_open) size_parameter(m, root);
  if (!root->type || root->is_fixed || root->pool) return;
  const Shape *shape = root_view(memory, root, NULL)->shape;
  bool is_bytes = root->handle && root->type->kind == TYPE_ARRAY && root->type->element == m->i8;
  // A narrow atomic rewrites its whole word, which would race with a plain store to a neighbour.
  bool shares_words = root->has_narrow_atomics && root_is_shared(root);
  bool is_undeclarable =
      shape->has_emulated_int ||
      (space_is_laid_out(root->space) && (shape->is_undeclarable || !may_store_narrow(m->target, shape, root->space) ||
                                          !device_takes_layout(m, shape, root->space)));
  root->is_fixed = shape->has_opaque;
  root->is_punned =
      !root->is_fixed && (m->options->force_word_access || root->members.count || is_packed_table(root, shape) ||
                          is_bytes || shares_words || shape->size == 0 || is_undeclarable);
}

static bool stores_blank(Memory *memory, const Site *site) {
  if (!site->copied || site->copied->source->referents.count != 1 || site->inputs[1] || is_atomic_access(site->inst) ||
      (site->inst->flags & FLAG_VOLATILE))
    return false;
  Place place = place_of_address(NULL, site->copied, site->copied->source->referents.items);
  return place_is_blank(memory, &place, type_store_size(memory->m, site->type));
}

// Says whether any root changed its form.
static bool fit_access(Memory *memory, const Site *site) {
  const Address *address = site->inputs[0];
  bool changed = false;
  for (uint32_t i = 0; i < address->source->referents.count; i++) {
    Root *root = address->source->referents.items[i].root;
    if (!site_reaches(site, root) || !root->type || root->kind == ROOT_BUFFER || root->is_punned ||
        root_is_write_only(root))
      continue;
    Place place = place_of_address(NULL, address, &address->source->referents.items[i]);
    assume_access_alignment(memory, NULL, site, &place);
    bool splits_rows = false;
    if (!access_fits(memory, site, &place, root_view(memory, root, NULL), &splits_rows)) {
      if (root->is_fixed)
        fail_on(memory->m, site->inst, "this access to %s does not fit %s, and that object cannot change its type",
                type_text(memory->m, site->type), type_text(memory->m, root->type));
      changed = root->is_punned = true;
    } else if (splits_rows && may_flatten(memory, root)) {
      changed = root->is_flat = true;
      root->views = NULL;
    }
  }
  return changed;
}

static void fit_accesses(Memory *memory) {
  bool changed = true;
  for (uint32_t round = 0; changed; round++) {
    changed = false;
    for (uint32_t i = 0; i < memory->sites.count; i++) {
      Site *site = &memory->sites.items[i];
      if (site->kind != SITE_ACCESS) continue;
      site->is_blank = round < BLANK_ROUNDS && stores_blank(memory, site);
      if (!site->is_blank) changed |= fit_access(memory, site);
    }
  }
}

// With device addresses, a key is also the tag that tells a root's pointer from an address. An address of up to 60
// bits, extended with zeros or with its sign, has a lower high word as a signed number.
static void assign_keys(Memory *memory) {
  enum { FIRST_TAGGED_KEY = 0x70000000 };
  bool is_tagged = memory->m->options->has_device_addresses;
  uint64_t next = 0;
  for (uint32_t i = 0; i < memory->roots.count; i++) {
    Root *root = memory->roots.items[i];
    root->key = (uint32_t)next;
    next += is_tagged && root->kind == ROOT_NULL ? FIRST_TAGGED_KEY : root_key_count(root);
    if (next > (is_tagged ? INT32_MAX : UINT32_MAX))
      fail(memory->m->ctx, "the module has too many large arrays of resources");
  }
}

void plan_roots(Memory *memory) {
  for (uint32_t i = 0; i < memory->sites.count; i++) {
    Site *site = &memory->sites.items[i];
    if (is_known_handle(site->result) && !is_given(site->inputs[0]->source)) site->kind = SITE_DROPPED;
    if (site->kind == SITE_ACCESS) order_sequentially(memory, site);
    for (uint32_t j = 0; j < site_pointer_count(site); j++)
      if (site->inputs[j]) note_use(memory, site, site->inputs[j]);
  }
  for (uint32_t i = 0; i < memory->roots.count; i++) prepare_root(memory, memory->roots.items[i]);
  fit_accesses(memory);
  assign_keys(memory);
}
