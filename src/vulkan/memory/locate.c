// Finds the path through a root's type that leads to an offset.
//
// LLVM lets an index run past the array that it was written for, as long as it stays in the object. So an index is
// taken to stay in one element or member only where that is proved. Otherwise it is divided between the levels of
// arrays, and a struct cannot be entered at all. The exception is a stage's interface, which has no bytes to run
// through.
#include "vulkan/memory/model.h"

#include "base/bits.h"
#include "gen/spirv_enums.h"

// The size reported for padding whose end is unknown. No scalar is longer.
enum { ENDLESS_PADDING = 8 };

typedef struct Descent {
  Memory *memory;
  Builder *b;
  bool trusts_indices;
  int64_t anchor;
  Location at;
} Descent;

bool shape_stands_for(Memory *memory, const Shape *shape, Type *type) {
  if (!type) return shape->source != NULL;
  if (type_is_aggregate(type) || type->kind == TYPE_TARGET)
    if (!type_is_descriptor(type)) return shape->type == type && shape->source == type;
  type = type_as_data(&memory->shapes, type);
  if (shape->type == type) return true;
  if (shape->kind > SHAPE_VECTOR || shape->has_opaque || type->kind == TYPE_VOID ||
      (shape->type->traits | type->traits) & TRAIT_BOOL)
    return false;
  return type_bits(memory->m, type) == 8 * shape->size;
}

static void step_into(Descent *d, const Shape *part, Value *index) {
  if (d->b) VEC_PUSH(d->memory->m->scratch, &d->memory->chain, index);
  d->at.shape = part;
}

static void stop_in_padding(Descent *d, uint64_t size) {
  d->at.outcome = d->at.rest.count ? UNLOCATED : IN_PADDING;
  d->at.padding = size;
}

static bool stays_within(const Offset *offset, int64_t start, uint64_t size) {
  int64_t lowest, highest;
  return offset_bounds(offset, &lowest, &highest) && lowest >= start && (uint64_t)(highest - start) < size;
}

static void enter_struct(Descent *d) {
  const Shape *shape = d->at.shape;
  Offset *rest = &d->at.rest;
  int64_t probe = rest->constant, highest;
  bool is_certain = false;
  if (rest->count && shape->length == 1 && shape->fields[0].shape->size >= shape->size) {
    probe = 0;
    is_certain = true;
  } else if (rest->count && d->anchor != NO_ANCHOR) {
    probe = d->anchor;
    is_certain = true;
  } else if (rest->count && !offset_bounds(rest, &probe, &highest)) {
    probe = rest->constant;
    is_certain = d->trusts_indices;
  }
  d->anchor = NO_ANCHOR;
  uint64_t next = shape_fields_up_to(shape, probe);
  const Field *field = next ? &shape->fields[next - 1] : NULL;
  if (!field || !(is_certain || stays_within(rest, (int64_t)field->offset, field->shape->size))) {
    uint64_t end = next < shape->length ? shape->fields[next].offset : shape->size;
    stop_in_padding(d, probe >= 0 && (uint64_t)probe < end ? end - (uint64_t)probe : ENDLESS_PADDING);
    return;
  }
  rest->constant -= (int64_t)field->offset;
  step_into(d, field->shape, d->b ? const_i32(d->b->m, (uint32_t)next - 1) : NULL);
}

// Gives the quotient, and leaves the remainder as the rest.
static Value *divide_offset(Descent *d, int64_t stride) {
  Builder *b = d->b;
  Offset *rest = &d->at.rest;
  int64_t unit = stride_gcd(offset_step(rest), stride);
  uint64_t ratio = (uint64_t)(stride / unit);
  Value *quotient = NULL, *remainder = NULL, *units = offset_in_units(b, rest, unit);
  if (b && is_power_of_two(ratio)) {
    quotient = build_binary_int(b, OP_LSHR, units, log2_floor(ratio));
    remainder = build_binary_int(b, OP_AND, units, ratio - 1);
  } else if (b) {
    quotient = build_binary_int(b, OP_UDIV, units, ratio);
    remainder = build_binary_int(b, OP_UREM, units, ratio);
  }
  Term term = {remainder, unit, (uint32_t)min_u64(ratio - 1, UNBOUNDED)};
  *rest = (Offset){floor_mod(rest->constant, unit), 1, .terms = {term}};
  return quotient;
}

static void enter_sequence(Descent *d) {
  const Shape *shape = d->at.shape, *element = shape->element;
  int64_t stride = (int64_t)shape->stride;
  Offset *rest = &d->at.rest;
  Offset whole = {0}, inner = {rest->constant};
  for (uint32_t i = 0; i < rest->count; i++) {
    Offset *group = rest->terms[i].stride % stride == 0 ? &whole : &inner;
    group->terms[group->count++] = rest->terms[i];
  }
  int64_t lowest, highest;
  bool is_trusted = d->trusts_indices && element->has_struct;
  if (!offset_bounds(&inner, &lowest, &highest)) lowest = inner.constant;
  int64_t first = floor_div(lowest, stride);
  Value *index;
  if (is_trusted || stays_within(&inner, first * stride, shape->stride)) {
    if (whole.count == 0 && (first < 0 || (shape->length && (uint64_t)first >= shape->length))) {
      stop_in_padding(d, ENDLESS_PADDING);
      return;
    }
    if (shape->kind == SHAPE_VECTOR && rest->count == 0) {
      d->at.vector = shape;
      d->at.lane = (uint64_t)first;
    }
    whole.constant = first * stride;
    inner.constant -= whole.constant;
    index = offset_in_units(d->b, &whole, stride);
    *rest = inner;
  } else {
    d->at.splits_rows |= element->kind == SHAPE_ARRAY;
    index = divide_offset(d, stride);
  }
  if (element->size < shape->stride && !(rest->count && d->trusts_indices) && !stays_within(rest, 0, element->size))
    stop_in_padding(d, shape->stride - (uint64_t)rest->constant);
  else
    step_into(d, element, index);
}

void start_access_chain(Memory *memory, const Place *place) {
  memory->chain.count = 0;
  VEC_PUSH(memory->m->scratch, &memory->chain, NULL);
  if (place->index) VEC_PUSH(memory->m->scratch, &memory->chain, place->index);
}

Location locate_offset(Memory *memory, Builder *b, const Place *place, const View *view, Offset offset, Type *wanted) {
  Descent d = {memory, b, space_is_interface(place->root->space), place->anchor, {LOCATED, view->shape, offset}};
  if (b) start_access_chain(memory, place);
  while (d.at.outcome == LOCATED && !(offset_is_zero(&d.at.rest) && shape_stands_for(memory, d.at.shape, wanted))) {
    if (d.at.shape->kind == SHAPE_STRUCT) {
      enter_struct(&d);
    } else if (d.at.shape->kind != SHAPE_LEAF) {
      enter_sequence(&d);
    } else {
      if (!stays_within(&d.at.rest, 0, d.at.shape->size)) stop_in_padding(&d, ENDLESS_PADDING);
      break;
    }
  }
  return d.at;
}

Value *build_access_chain(Memory *memory, Builder *b, const Place *place, View *view, const Shape *located) {
  ValueVec *chain = &memory->chain;
  chain->items[0] = view_variable(memory, place->root, view);
  if (chain->count == 1) return chain->items[0];
  Type *type = type_pointer_to(b->m, located->type, place->root->space);
  return build_spirv(b, SpvOpAccessChain, type, chain->items, chain->count);
}

Value *build_descriptor_pointer(Memory *memory, Builder *b, const Place *place) {
  View *view = root_view(memory, place->root, NULL);
  start_access_chain(memory, place);
  return build_access_chain(memory, b, place, view, view->shape);
}

Value *build_descriptor_load(Memory *memory, Builder *b, const Place *place) {
  if (place->root->kind == ROOT_GIVEN) return value_current(place->root->value);
  Value *pointer = build_descriptor_pointer(memory, b, place);
  return build(b, OP_LOAD, pointer->type->element, VALUES(pointer));
}
