// Loads and stores through a view. One method serves a root's own type and its array of words alike. In order of
// preference, a value is moved whole, part by part, or as slices: the bits that it shares with each leaf.
//
// A store to some of a leaf's bits rewrites the leaf. In shared memory that would race with stores to the other
// bits, so there it is an atomic "and" followed by an atomic "or".
#include "vulkan/memory/model.h"

#include "base/bits.h"
#include "base/limits.h"
#include "ir/rewrite.h"
#include "legalize/legality.h"
#include "legalize/legalize.h"
#include "legalize/plain.h"
#include "spirv/target.h"

typedef struct Transfer {
  Memory *memory;
  Builder *b; // NULL while only asking whether it fits
  const Site *site;
  const Place *place;
  View *view;
  bool splits_rows;
} Transfer;

typedef enum Way {
  WAY_WHOLE,
  WAY_SHUFFLE, // a load of a longer vector
  WAY_PARTS,
  WAY_LEAVES, // as a vector of the leaves that it covers
  WAY_SLICES,
} Way;

typedef struct Slice {
  Location at;
  uint64_t size;
} Slice;

Value *build_reinterpret(Builder *b, Value *value, Type *type) {
  if (type_is_int(value->type, 1) || type_is_int(type, 1)) return build_int_resize(b, value, type, false);
  return build_cast(b, OP_BITCAST, value, type);
}

Value *build_bits_of(Builder *b, Value *whole, Value *shift, Type *type) {
  return resize(b, lshr(b, whole, resize(b, shift, whole->type)), type);
}

static Value *build_bits_at(Builder *b, Value *part, Value *shift, Type *type) {
  Value *wide = build_int_resize(b, part, type, false);
  return build_binary(b, OP_SHL, wide, build_int_resize(b, shift, type, false));
}

Value *build_atomic_copy(Builder *b, const Value *inst, Value *pointer) {
  Module *m = b->m;
  Type *type = pointer->type->element;
  Value *copy = inst_clone(m, b->block->function, inst);
  set_operand(copy, 0, pointer);
  for (uint32_t i = 1; i < copy->count; i++) set_operand(copy, i, build_reinterpret(b, operand(inst, i), type));
  copy->align_code = 0;
  bool is_signed = type->flags & TYPE_SIGNED;
  if (is_signed && inst->op != OP_STORE)
    copy->type = inst->op == OP_CMPXCHG ? type_struct(m, (Type *[]){type, m->i1}, 2, false) : type;
  inst_insert(b->block, b->before, copy);
  if (copy->type == inst->type) return copy;
  if (inst->op != OP_CMPXCHG) return build_reinterpret(b, copy, inst->type);
  Value *old = build_reinterpret(b, build_extract(b, copy, 0), inst->type->members[0]);
  return build_composite(b, inst->type, VALUES(old, build_extract(b, copy, 1)));
}

// The integer that a scalar's bits are handled in.
static Type *bits_type(Module *m, const Type *type) { return type->bits == 1 ? m->i32 : type_int(m, type->bits); }

static bool is_scalar(const Type *type) { return type->kind == TYPE_INT || type->kind == TYPE_FLOAT; }

static Location find(Transfer *t, Builder *b, Offset offset, Type *wanted) {
  Location at = locate_offset(t->memory, b, t->place, t->view, offset, wanted);
  t->splits_rows |= at.splits_rows;
  return at;
}

// Reading more lanes than were asked for could race with a store to them.
static bool can_shuffle(const Transfer *t, const Location *at, const Type *type) {
  const Value *inst = t->site->inst;
  const Root *root = t->place->root;
  return inst->op == OP_LOAD && !(inst->flags & FLAG_VOLATILE) && (root->is_read_only || !root_is_shared(root)) &&
         type->kind == TYPE_VECTOR && at->vector && offset_is_zero(&at->rest) && at->shape->type == type->element &&
         at->lane + type->length <= at->vector->length;
}

// Whether that many doubles start there, as one leaf or as lanes of one vector.
static bool starts_doubles(const Module *m, const Location *at, uint32_t count) {
  return at->outcome == LOCATED && at->shape->type == m->f64 && offset_is_zero(&at->rest) &&
         (count == 1 || (at->vector && at->lane + count <= at->vector->length));
}

// A vector of the leaves' size with the same bits, or NULL. It spares narrow lanes from being stored into a leaf one by
// one, and a double from needing Int64.
static Type *as_leaves(Transfer *t, Offset offset, Type *type) {
  Module *m = t->memory->m;
  uint32_t lane_bits = type_scalar(type)->bits, bits = lane_bits * type_lanes(type);
  Location at = find(t, NULL, offset, type);
  if (t->site->inst->op == OP_LOAD && lane_bits == 32 && bits % 64 == 0 && starts_doubles(m, &at, bits / 64))
    return bits == 64 ? m->f64 : type_vector(m, m->f64, bits / 64);
  uint64_t leaf_size = at.shape->size;
  if (leaf_size != 2 && leaf_size != 4) return NULL;
  uint32_t leaf_bits = 8 * (uint32_t)leaf_size;
  bool is_better = lane_bits < leaf_bits || (lane_bits == 64 && bits == 2 * leaf_bits);
  if (!is_better || bits <= leaf_bits || bits % leaf_bits) return NULL;
  return type_vector(m, type_int(m, leaf_bits), bits / leaf_bits);
}

static Way choose_way(Transfer *t, Offset offset, Type *type) {
  Module *m = t->memory->m;
  Location at = find(t, NULL, offset, type);
  if (at.outcome == LOCATED && offset_is_zero(&at.rest) && shape_stands_for(t->memory, at.shape, type))
    return WAY_WHOLE;
  if (type_is_aggregate(type)) {
    if (type_size(m, type) > LIMIT_EXPANDED_ELEMENTS)
      fail_on(m, t->site->inst, "%s is too large to move part by part", type_text(m, type));
    return WAY_PARTS;
  }
  if (can_shuffle(t, &at, type)) return WAY_SHUFFLE;
  if (as_leaves(t, offset, type)) return WAY_LEAVES;
  return type->kind == TYPE_VECTOR && type->element->bits > 1 ? WAY_PARTS : WAY_SLICES;
}

// Aggregates keep LLVM's type, which has the offsets of their parts.
static Type *moved_type(Transfer *t, Type *type) {
  return type_is_reference(type) ? type_as_data(&t->memory->shapes, type) : type;
}

static Slice next_slice(Transfer *t, Offset offset, uint64_t remaining) {
  Slice slice = {find(t, t->b, offset, t->memory->m->void_type), remaining};
  int64_t lowest, highest;
  if (slice.at.outcome == IN_PADDING) slice.size = min_u64(remaining, slice.at.padding);
  if (slice.at.outcome == LOCATED && offset_bounds(&slice.at.rest, &lowest, &highest))
    slice.size = min_u64(remaining, slice.at.shape->size - (uint64_t)highest);
  return slice;
}

// Padding has no storage in a typed variable, which is sound while nothing is stored there. In a constant buffer it
// has no meaning.
static bool has_blank_padding(const Root *root) {
  return root->type && !root->is_punned && root->kind != ROOT_GIVEN && root->space != SPACE_STORAGE_BUFFER &&
         root->space != SPACE_PUSH_CONSTANT;
}

// Its padding holds zeros, and a union may read them.
static bool is_initialized(const Root *root) {
  if (root->kind != ROOT_VARIABLE || root->value->op != OP_GLOBAL) return false;
  const Value *initializer = global_initializer(as_global(root->value));
  return initializer && !is_undefined(initializer);
}

bool place_is_blank(Memory *memory, const Place *place, uint64_t size) {
  if (!has_blank_padding(place->root) || is_initialized(place->root)) return false;
  const View *view = root_view(memory, place->root, NULL);
  if (!view->shape->has_padding) return false;
  Location at = locate_offset(memory, NULL, place, view, place->offset, memory->m->void_type);
  return at.outcome == IN_PADDING && at.padding >= size;
}

static bool slice_fits(const Transfer *t, const Slice *slice) {
  const Root *root = t->place->root;
  bool is_load = t->site->inst->op == OP_LOAD;
  if (slice->at.outcome != LOCATED) return slice->at.outcome == IN_PADDING && is_load && has_blank_padding(root);
  const Type *leaf = slice->at.shape->type;
  if (!is_scalar(leaf)) return false;
  if (is_load) return true;
  if (leaf->bits == 1) return root->is_fixed;
  return slice->size == slice->at.shape->size || !root_is_shared(root) ||
         (type_is_int(leaf, 32) && root->kind != ROOT_BUFFER);
}

static bool value_fits(Transfer *t, Offset offset, Type *type) {
  Module *m = t->memory->m;
  type = moved_type(t, type);
  if (type_is_aggregate(type) && type_size(m, type) == 0) return true;
  switch (choose_way(t, offset, type)) {
  case WAY_WHOLE:
  case WAY_SHUFFLE: return true;
  case WAY_LEAVES: return value_fits(t, offset, as_leaves(t, offset, type));
  case WAY_PARTS:
    for (uint64_t i = 0; i < type_part_count(type); i++)
      if (type_part(type, i)->handle != HANDLE_PADDING &&
          !value_fits(t, offset_plus(offset, type_part_offset(m, type, i)), type_part(type, i)))
        return false;
    return true;
  default: break;
  }
  if (!is_scalar(type)) return false;
  for (uint64_t done = 0, size = type_store_size(m, type); done < size;) {
    Slice slice = next_slice(t, offset_plus(offset, done), size - done);
    if (!slice_fits(t, &slice)) return false;
    done += slice.size;
  }
  return true;
}

static bool lacks_atomic_word(Module *m, const Site *site) {
  return m->target->missing_widths & 64 && type_store_size(m, site->type) == 8;
}

// No other invocation can see an atomic access to memory that is not shared. An update still works on one leaf, if the
// target has an integer as wide.
static bool needs_atomic(Module *m, const Site *site, const Root *root) {
  if (!is_atomic_access(site->inst)) return false;
  return root_is_shared(root) ||
         (site->inst->op != OP_LOAD && site->inst->op != OP_STORE && !lacks_atomic_word(m, site));
}

// An atomic works on a leaf, but for the additions and extremes of a vector of halves, which take it whole.
static Location find_atomic(Transfer *t, Builder *b, Offset offset) {
  Type *type = t->site->type;
  return find(t, b, offset, type->kind == TYPE_VECTOR ? type : t->memory->m->void_type);
}

bool access_fits(Memory *memory, const Site *site, const Place *place, View *view, bool *splits_rows) {
  Transfer t = {memory, NULL, site, place, view};
  bool fits;
  if (needs_atomic(memory->m, site, place->root)) {
    Location at = find_atomic(&t, NULL, place->offset);
    fits = at.outcome == LOCATED && offset_is_zero(&at.rest) && at.shape->type == site->type &&
           (at.shape->size >= 4 || !root_is_shared(place->root));
  } else {
    fits = value_fits(&t, place->offset, site->type);
  }
  *splits_rows = t.splits_rows;
  return fits;
}

static Value *chain_to(Transfer *t, const Location *at) {
  return build_access_chain(t->memory, t->b, t->place, t->view, at->shape);
}

static Value *load_from(Transfer *t, Value *pointer) {
  Value *load = build(t->b, OP_LOAD, pointer->type->element, VALUES(pointer));
  load->flags |= t->site->inst->flags & FLAG_VOLATILE;
  return load;
}

static void store_to(Transfer *t, Value *pointer, Value *value) {
  value = build_reinterpret(t->b, value, pointer->type->element);
  build(t->b, OP_STORE, t->b->m->void_type, VALUES(pointer, value))->flags |= t->site->inst->flags & FLAG_VOLATILE;
}

static Value *build_shift(Builder *b, const Location *at) {
  Offset bits = at->rest;
  bits.constant *= 8;
  for (uint32_t i = 0; i < bits.count; i++) bits.terms[i].stride *= 8;
  return offset_in_units(b, &bits, 1);
}

static Value *keep_low_bytes(Builder *b, Value *bits, uint64_t size, const Type *other) {
  if (8 * size >= min_u64(bits->type->bits, other->bits)) return bits;
  return build_binary_int(b, OP_AND, bits, low_bits_mask(8 * (uint32_t)size));
}

static Value *load_slices(Transfer *t, Offset offset, Type *type) {
  Builder *b = t->b;
  Module *m = b->m;
  Value *bits = NULL;
  for (uint64_t done = 0, size = type_store_size(m, type); done < size;) {
    Slice slice = next_slice(t, offset_plus(offset, done), size - done);
    if (slice.at.outcome == LOCATED) {
      Value *leaf = build_reinterpret(b, load_from(t, chain_to(t, &slice.at)), bits_type(m, slice.at.shape->type));
      Value *piece = build_bits_of(b, leaf, build_shift(b, &slice.at), bits_type(m, type));
      piece = build_binary_int(b, OP_SHL, keep_low_bytes(b, piece, slice.size, leaf->type), 8 * done);
      bits = bits ? build_binary(b, OP_OR, bits, piece) : piece;
    }
    done += slice.size;
  }
  return bits ? build_reinterpret(b, bits, type) : const_zero(m, type);
}

void build_shared_store(Builder *b, Value *pointer, Value *kept, Value *bits) {
  SyncScope scope = pointer->type->address_space == SPACE_WORKGROUP ? SCOPE_WORKGROUP : SCOPE_DEVICE;
  Atomic atomic = {.ordering = ORDER_MONOTONIC, .scope = scope, .operation = RMW_AND};
  build_atomic_access(b, OP_ATOMIC_RMW, bits->type, atomic, VALUES(pointer, kept));
  atomic.operation = RMW_OR;
  build_atomic_access(b, OP_ATOMIC_RMW, bits->type, atomic, VALUES(pointer, bits));
}

static void store_slice(Transfer *t, const Slice *slice, Value *bits, uint64_t done) {
  Builder *b = t->b;
  Value *pointer = chain_to(t, &slice->at);
  Type *leaf = bits_type(b->m, slice->at.shape->type);
  Value *piece = build_bits_of(b, bits, const_i32(b->m, 8 * (uint32_t)done), leaf);
  if (slice->size == slice->at.shape->size) {
    store_to(t, pointer, piece);
    return;
  }
  Value *shift = build_shift(b, &slice->at);
  piece = build_bits_at(b, keep_low_bytes(b, piece, slice->size, bits->type), shift, leaf);
  Value *kept =
      build_not(b, build_bits_at(b, const_int(b->m, leaf, low_bits_mask(8 * (uint32_t)slice->size)), shift, leaf));
  if (root_is_shared(t->place->root)) {
    build_shared_store(b, pointer, kept, piece);
  } else {
    Value *others = build_binary(b, OP_AND, build_reinterpret(b, load_from(t, pointer), leaf), kept);
    store_to(t, pointer, build_binary(b, OP_OR, others, piece));
  }
}

static void store_slices(Transfer *t, Offset offset, Value *value) {
  Module *m = t->b->m;
  Value *bits = build_reinterpret(t->b, value, bits_type(m, value->type));
  for (uint64_t done = 0, size = type_store_size(m, value->type); done < size;) {
    Slice slice = next_slice(t, offset_plus(offset, done), size - done);
    if (slice.at.outcome == LOCATED) store_slice(t, &slice, bits, done);
    done += slice.size;
  }
}

bool has_no_data(Module *m, Type *type) {
  return type->handle == HANDLE_PADDING || (type_is_aggregate(type) && type_size(m, type) == 0);
}

static void refuse_bitless(Transfer *t, Type *type) {
  Module *m = t->b->m;
  if (!is_scalar(type)) fail_on(m, t->site->inst, "%s can be kept only in a variable of that type", type_text(m, type));
}

static Value *load_value(Transfer *t, Offset offset, Type *type) {
  Module *m = t->b->m;
  Type *data = type_as_data(&t->memory->shapes, type);
  type = moved_type(t, type);
  if (has_no_data(m, type)) return const_undef(m, data);
  switch (choose_way(t, offset, type)) {
  case WAY_WHOLE: {
    Location at = find(t, t->b, offset, type);
    return build_reinterpret(t->b, load_from(t, chain_to(t, &at)), type);
  }
  case WAY_SHUFFLE: {
    Location at = find(t, NULL, offset, type);
    Value *whole = load_value(t, offset_plus(offset, 0 - at.lane * at.vector->stride), at.vector->type);
    return build_lane_range(t->b, whole, (uint32_t)at.lane, type_lanes(type));
  }
  case WAY_LEAVES: return build_reinterpret(t->b, load_value(t, offset, as_leaves(t, offset, type)), type);
  case WAY_PARTS: {
    uint32_t count = (uint32_t)type_part_count(type);
    Value **parts = ARENA_ARRAY(m->scratch, Value *, count);
    for (uint32_t i = 0; i < count; i++)
      parts[i] = load_value(t, offset_plus(offset, type_part_offset(m, type, i)), type_part(type, i));
    return build_composite(t->b, data, parts, count);
  }
  default: refuse_bitless(t, type); return load_slices(t, offset, type);
  }
}

static void store_value(Transfer *t, Offset offset, Type *type, Value *value) {
  Module *m = t->b->m;
  type = moved_type(t, type);
  if (has_no_data(m, type)) return;
  switch (choose_way(t, offset, type)) {
  case WAY_WHOLE: {
    Location at = find(t, t->b, offset, type);
    store_to(t, chain_to(t, &at), value);
    break;
  }
  case WAY_LEAVES: {
    Type *leaves = as_leaves(t, offset, type);
    store_value(t, offset, leaves, build_reinterpret(t->b, value, leaves));
    break;
  }
  case WAY_PARTS:
    for (uint32_t i = 0; i < type_part_count(type); i++)
      store_value(t, offset_plus(offset, type_part_offset(m, type, i)), type_part(type, i),
                  build_extract(t->b, value, i));
    break;
  default: refuse_bitless(t, type); store_slices(t, offset, value);
  }
}

// Front ends overstate the alignment of vectors in buffers, so no more is believed than a word or a lane needs.
void assume_access_alignment(Memory *memory, Builder *b, const Site *site, Place *place) {
  if (place->offset.count == 0) return;
  uint64_t lane = type_scalar(site->type)->bits / 8;
  uint64_t stated = site->inst->align_code ? value_alignment(site->inst) : type_alignment(memory->m, site->type);
  uint64_t alignment =
      is_atomic_access(site->inst) ? type_store_size(memory->m, site->type) : min_u64(stated, max_u64(lane, 4));
  offset_assume_aligned(b, &place->offset, alignment);
}

// A device that lacks a narrow type mostly lacks its storage too, so that is then used only if the user vouches for it.
bool may_view_as(const Module *m, Type *narrow) {
  bool is_byte = narrow->bits == 8;
  return may_use(m->target, is_byte ? CAPABILITY(StorageBuffer8BitAccess) : CAPABILITY(StorageBuffer16BitAccess)) &&
         (!is_emulated_int(m, narrow) || m->target->device ||
          may_use(m->target, is_byte ? EXTENSION(KHR_8bit_storage) : EXTENSION(KHR_16bit_storage)));
}

// A buffer can have a view for each width. A narrow one saves a store from atomics, and a load from reading past
// the end of the buffer.
static Type *buffer_word(Module *m, const Site *site, const Place *place) {
  Type *type = site->type, *lane = type_scalar(type);
  if (place->root->space == SPACE_UNIFORM) return m->i32;
  if (is_atomic_access(site->inst)) return type_bits(m, type) >= 32 ? type : m->i32;
  if (place->root->has_narrow_atomics) return m->i32;
  if (!is_scalar(lane) || (site->inst->op == OP_LOAD && (lane->bits == 1 || lane->bits >= 32))) return m->i32;
  int64_t unit = stride_gcd(stride_gcd(offset_step(&place->offset), place->offset.constant),
                            stride_gcd((int64_t)type_store_size(m, type), 4));
  Type *narrow = unit == 1 ? m->i8 : lane->bits == 16 ? lane : m->i16;
  return unit < 4 && may_view_as(m, narrow) ? narrow : m->i32;
}

static View *choose_view(Memory *memory, const Site *site, const Place *place) {
  Root *root = place->root;
  if (root->kind != ROOT_BUFFER) return root_main_view(memory, root);
  View *typed = root_view(memory, root, NULL);
  bool splits_rows;
  if (!root->is_punned && access_fits(memory, site, place, typed, &splits_rows)) return typed;
  return root_view(memory, root, buffer_word(memory->m, site, place));
}

Value *build_memory_access(Memory *memory, Builder *b, const Site *site, const Place *given) {
  Place place = *given;
  assume_access_alignment(memory, b, site, &place);
  Transfer t = {memory, b, site, &place, choose_view(memory, site, &place)};
  if (needs_atomic(memory->m, site, place.root)) {
    Location at = find_atomic(&t, b, place.offset);
    if (at.outcome != LOCATED) return NULL;
    if (lacks_atomic_word(b->m, site) && (site->type != b->m->f64 || at.shape->type != site->type))
      refuse_wide_atomic(b->m, site->inst);
    Value *pointer = chain_to(&t, &at);
    if (at.shape->type == site->type) return build_atomic_copy(b, site->inst, pointer);
    return build_atomic_in_word(b, site->inst, site->type, pointer, pointer->type->element, build_shift(b, &at));
  }
  if (site->inst->op == OP_LOAD) return load_value(&t, place.offset, site->type);
  AtomicUpdate update = {operand(site->inst, 1), NULL};
  if (site->inst->op != OP_STORE) update = build_atomic_update(b, site->inst, load_value(&t, place.offset, site->type));
  store_value(&t, place.offset, site->type, update.stored);
  return update.result;
}
