// Computes references as integers, where their roots and offsets are not fixed.
//
// A phi or a select becomes one for each of three parts that can vary: the key, the offset in units of its stride,
// and a texel's coordinate. In memory, in an aggregate, or as an integer, a reference is the 64-bit number
// key * 2^32 + offset, held as two words so that it needs no Int64. Null is zero.
//
// With device addresses, a pointer that may be one is also computed as that whole number, in 64 bits.
// narrow_pointers.c has the numbers of a kernel whose pointers have 32 bits.
#include "vulkan/memory/model.h"

#include "base/bits.h"
#include "ir/const_map.h"
#include "ir/fold.h"
#include "ir/typing.h"
#include "vulkan/memory/memory.h"

typedef enum Part { PART_KEY, PART_UNITS, PART_COORDINATE, PART_NUMBER, PART_COUNT } Part;

Value *build_source_key(Builder *b, const Source *source) {
  if (source->key) return value_current(source->key);
  if (source->referents.count == 0) return const_i32(b->m, 0);
  const Referent *referent = source->referents.items;
  if (!root_is_array(referent->root)) return const_i32(b->m, referent->root->key);
  if (referent->index != INDEX_VARIES) return const_i32(b->m, referent->root->key + (uint32_t)referent->index);
  return build_binary_int(b, OP_ADD, value_current(source->index), referent->root->key);
}

Value *build_key_below(Builder *b, Value *key, const Root *root) {
  return build_compare_int(b, b->m->options->has_device_addresses ? ICMP_SLT : ICMP_ULT, key, root->key);
}

static Value *build_descriptor_index(Builder *b, const Source *source, const Referent *referent) {
  if (referent->index != INDEX_VARIES) return const_i32(b->m, (uint32_t)referent->index);
  if (source->index) return value_current(source->index);
  return build_binary_int(b, OP_SUB, build_source_key(b, source), referent->root->key);
}

static Value *address_coordinate(const Address *address) {
  Value *coordinate = address->coordinate ? address->coordinate : address->source->coordinate;
  return coordinate ? value_current(coordinate) : NULL;
}

static Term varying_term(Builder *b, const Source *source, const Referent *referent) {
  Term term = {NULL, referent->modulus, UNBOUNDED};
  if (!b) return term;
  term.index = build_binary_int(b, OP_SUB, value_current(source->units),
                                (uint64_t)((referent->residue - source->bias) / source->unit));
  // In this root the offset may have a longer stride than it has over all of them.
  if (referent->modulus != source->unit)
    term.index = build_binary_int(b, OP_SDIV, term.index, (uint64_t)(referent->modulus / source->unit));
  return term;
}

Place place_of_address(Builder *b, const Address *address, const Referent *referent) {
  const Source *source = address->source;
  Place place = {.root = referent->root,
                 .offset = offset_plus(address->offset, (uint64_t)referent->residue),
                 .anchor = address->anchor,
                 .coordinate = address_coordinate(address),
                 .texel_size = address->texel_size};
  if (b && root_is_array(place.root)) place.index = build_descriptor_index(b, source, referent);
  if (referent->modulus) offset_add_term(b, &place.offset, varying_term(b, source, referent));
  if (place.offset.wraps || referent->wraps) offset_unwrap(b, &place.offset);
  return place;
}

// (offset - bias) / unit, which is exact.
static Value *build_units(Builder *b, const Address *address, int64_t bias, int64_t unit) {
  const Source *source = address->source;
  if (source->referents.count == 0) return const_i32(b->m, 0);
  Offset offset = offset_plus(address->offset, (uint64_t)(source->bias - bias));
  if (source->unit) offset_add_term(b, &offset, (Term){source->units, source->unit, UNBOUNDED});
  return offset_in_units(b, &offset, unit);
}

Value *build_offset_in_root(Builder *b, const Address *address) { return build_units(b, address, 0, 1); }

static uint32_t coordinate_lanes(const Source *source) {
  uint32_t lanes = 0;
  for (uint32_t i = 0; source->type->kind == TYPE_POINTER && i < source->referents.count; i++) {
    const Type *handle = source->referents.items[i].root->handle;
    if (handle && type_is_image(handle)) lanes = (uint32_t)max_u64(lanes, image_coordinate_lanes(handle));
  }
  return lanes;
}

static void refuse_texel(Module *m, const Address *address, const Value *user) {
  if (address_coordinate(address)) fail_on(m, user, "a pointer to a texel can only be loaded from and stored to");
}

static Value *build_key_and_offset(Builder *b, const Address *address) {
  Value *low = build_offset_in_root(b, address);
  Value *borrow = build_binary_int(b, OP_ASHR, low, 31);
  Value *high = build_binary(b, OP_ADD, build_source_key(b, address->source), borrow);
  return build_composite(b, type_vector(b->m, b->m->i32, 2), VALUES(low, high));
}

static bool is_wide(const Module *m, const Source *source) {
  return m->options->has_device_addresses && may_be_null(source) && source->type->kind == TYPE_POINTER;
}

Value *build_wide_number(Builder *b, const Address *address) {
  const Source *source = address->source;
  if (!is_wide(b->m, source) || (!source->number && !address->distance))
    return build_reinterpret(b, build_key_and_offset(b, address), b->m->i64);
  Value *start = source->number ? value_current(source->number) : const_zero(b->m, b->m->i64);
  return address->distance ? build_binary(b, OP_ADD, start, value_current(address->distance)) : start;
}

static Value *build_encoded(Builder *b, const Address *address, const Value *user) {
  refuse_texel(b->m, address, user);
  if (!is_wide(b->m, address->source)) return build_key_and_offset(b, address);
  return build_reinterpret(b, build_wide_number(b, address), type_vector(b->m, b->m->i32, 2));
}

static Value *build_narrow(Memory *memory, Builder *b, const Address *address) {
  refuse_texel(b->m, address, b->before);
  return build_narrow_address(memory, b, address);
}

static uint64_t root_number(Memory *memory, Root *root) {
  return memory->shapes.has_narrow_pointers ? fixed_address(memory, root) : (uint64_t)root->key << 32;
}

static uint64_t address_number(Memory *memory, Value *constant) {
  const Address *address = constant_address(memory, constant); // refuses what Vulkan cannot address
  if (constant->op == OP_GEP) {
    // The address's offset would lose the top bits.
    uint64_t step;
    gep_constant_offset(memory->m, constant, &step);
    return address_number(memory, operand(constant, 0)) + step;
  }
  if (constant->op == OP_BITCAST || constant->op == OP_ADDRSPACECAST)
    return address_number(memory, operand(constant, 0));
  if (!address->source->referents.count) return (uint64_t)address->offset.constant;
  Referent referent = referent_at_pool_offset(address->source->referents.items[0]);
  return root_number(memory, referent.root) + (uint64_t)(referent.residue + address->offset.constant);
}

static Value *fold_term(Memory *memory, Value *term) {
  if (term->op == OP_PTRTOINT &&
      (term->type == memory->m->i64 || (term->type == memory->m->i32 && memory->shapes.has_narrow_pointers)))
    return const_int(memory->m, term->type, address_number(memory, operand(term, 0)));
  if (term->op != OP_CONST_INT) fail_on(memory->m, term, "this expression cannot be computed for Vulkan");
  return term;
}

// Computes what involves no variable, as the distance between two labels does. Anything else stays as it is.
static Value *fold_numbers(ConstMap *map, Value *constant) {
  Module *m = map->m;
  if (!is_constant_expression(constant) || constant->type->kind != TYPE_INT) return constant;
  Value *first = operand(constant, 0), *folded = NULL;
  uint64_t number = 0;
  if (constant->op == OP_PTRTOINT && first->op == OP_INTTOPTR && const_as_int(operand(first, 0), &number))
    folded = number <= UINT32_MAX ? const_int(m, constant->type, number) : NULL;
  else if (op_in(constant->op, OPS_INT_RESIZE))
    folded = fold_cast(m, constant->op, const_map(map, first), constant->type);
  else if (op_in(constant->op, OPS_INT_BINARY))
    folded = fold_binary(m, constant->op, const_map(map, first), const_map(map, operand(constant, 1)));
  return folded && folded->op == OP_CONST_INT ? folded : constant;
}

Value *fold_address_arithmetic(Memory *memory, Value *constant) {
  constant = const_map(&(ConstMap){memory->m, fold_numbers}, constant);
  if (constant->op != OP_ADD && constant->op != OP_SUB && constant->op != OP_XOR) return fold_term(memory, constant);
  Value *left = fold_term(memory, operand(constant, 0));
  return fold_binary(memory->m, constant->op, left, fold_term(memory, operand(constant, 1)));
}

Value *encode_constant(Memory *memory, Value *constant) {
  Module *m = memory->m;
  Type *type = type_as_data(&memory->shapes, constant->type);
  if (type == constant->type) return constant;
  if (is_undefined(constant)) return const_undef(m, type);
  if (constant->op == OP_CONST_NULL) return const_zero(m, type);
  if (type_is_reference(constant->type)) {
    uint64_t number = constant->op == OP_INTTOPTR
                          ? const_word_array(fold_address_arithmetic(memory, operand(constant, 0)))[0]
                          : address_number(memory, constant);
    if (type == m->i32) return const_i32(m, (uint32_t)number);
    return const_aggregate(m, type, VALUES(const_i32(m, (uint32_t)number), const_i32(m, (uint32_t)(number >> 32))));
  }
  Value **parts = ARENA_ARRAY(m->scratch, Value *, constant->count);
  for (uint32_t i = 0; i < constant->count; i++) parts[i] = encode_constant(memory, operand(constant, i));
  return const_aggregate(m, type, parts, constant->count);
}

// For an instruction that only moves data. The aggregates that other instructions give are encoded already.
static void encode_operands(Memory *memory, Value *inst, const Address *const *inputs, uint32_t first) {
  for (uint32_t i = first; i < inst->count; i++) {
    if (!inputs[i]) continue;
    if (is_constant(operand(inst, i))) {
      set_operand(inst, i, encode_constant(memory, operand(inst, i)));
    } else if (!type_is_aggregate(inputs[i]->source->type)) {
      Builder b = builder_before(memory->m, inst);
      // A pointer that was loaded has its number's type by now, and one into a buffer has a handle as its source.
      bool is_pointer = operand(inst, i)->type->kind == TYPE_POINTER || inputs[i]->source->type->kind == TYPE_POINTER;
      set_operand(inst, i,
                  is_pointer && memory->shapes.has_narrow_pointers ? build_narrow(memory, &b, inputs[i])
                                                                   : build_encoded(&b, inputs[i], inst));
    }
  }
}

// Whether the key must be computed at run time. So it must for an integer cast to a pointer, whose high half it is.
static bool key_varies(const Source *source) {
  if (source->referents.count != 1) return source->referents.count > 1;
  const Referent *only = source->referents.items;
  return only->root->kind == ROOT_NULL ? only->modulus != 0 : root_is_array(only->root) && only->index == INDEX_VARIES;
}

static void decode(Builder *b, Source *source, Value *words) {
  if (!key_varies(source) && !source->unit) return;
  Value *low = build_extract(b, words, 0);
  if (key_varies(source)) source->key = build_extract(b, words, 1);
  if (source->key && (source->unit || source->bias < 0))
    source->key = build_binary(b, OP_SUB, source->key, build_binary_int(b, OP_ASHR, low, 31));
  if (source->unit) source->units = build_binary_int(b, OP_SUB, low, (uint64_t)source->bias);
  if (source->unit > 1) source->units = build_binary_int(b, OP_SDIV, source->units, (uint64_t)source->unit);
}

static void choose_unit(Source *source) {
  for (uint32_t i = 0; i < source->referents.count; i++) {
    const Referent *referent = &source->referents.items[i];
    if (i == 0) source->bias = referent->residue;
    source->unit = stride_gcd(stride_gcd(source->unit, referent->modulus), referent->residue - source->bias);
  }
}

static Value **part_slot(Source *source, Part part) {
  if (part == PART_NUMBER) return &source->number;
  return part == PART_KEY ? &source->key : part == PART_UNITS ? &source->units : &source->coordinate;
}

// NULL if the part never varies.
static Type *part_type(const Memory *memory, const Source *source, Part part) {
  Module *m = memory->m;
  if (is_narrow(memory, source)) return part == PART_NUMBER ? m->i32 : NULL;
  if (part == PART_KEY) return key_varies(source) ? m->i32 : NULL;
  if (part == PART_UNITS) return source->unit ? m->i32 : NULL;
  if (part == PART_NUMBER) return is_wide(m, source) ? m->i64 : NULL;
  uint32_t lanes = coordinate_lanes(source);
  return lanes > 1 ? type_vector(m, m->i32, lanes) : lanes ? m->i32 : NULL;
}

static Value *build_part(Memory *memory, Builder *b, const Address *input, const Source *merge, Part part, Type *type) {
  if (part == PART_KEY) return build_source_key(b, input->source);
  if (part == PART_UNITS) return build_units(b, input, merge->bias, merge->unit);
  if (part == PART_NUMBER) return type == b->m->i32 ? build_narrow(memory, b, input) : build_wide_number(b, input);
  Value *coordinate = address_coordinate(input);
  return coordinate ? build_coordinate(b, coordinate, type_lanes(type)) : const_zero(b->m, type);
}

// A pointer that can only be a device address travels as that number alone.
static bool is_only_number(const Module *m, const Source *merge) {
  return is_wide(m, merge) && merge->referents.count == 1;
}

static Type *passed_type(const Memory *memory, const Source *merge, Part part) {
  return is_only_number(memory->m, merge) && part != PART_NUMBER ? NULL : part_type(memory, merge, part);
}

uint32_t choose_parts(Memory *memory, Source *merge, Type **types) {
  uint32_t count = 0;
  choose_unit(merge);
  for (Part part = 0; part < PART_COUNT; part++)
    if (passed_type(memory, merge, part)) types[count++] = passed_type(memory, merge, part);
  return count;
}

uint32_t build_parts(Memory *memory, Builder *b, const Address *input, const Source *merge, Value **parts) {
  uint32_t count = 0;
  for (Part part = 0; part < PART_COUNT; part++) {
    Type *type = passed_type(memory, merge, part);
    if (type) parts[count++] = build_part(memory, b, input, merge, part, type);
  }
  return count;
}

void take_parts(Memory *memory, Builder *b, Source *merge, Value *const *parts) {
  Module *m = b->m;
  for (Part part = 0; part < PART_COUNT; part++)
    if (passed_type(memory, merge, part)) *part_slot(merge, part) = *parts++;
  if (is_only_number(m, merge)) decode(b, merge, build_reinterpret(b, merge->number, type_vector(m, m->i32, 2)));
}

static void split_choice(Memory *memory, Source *merge) {
  Value *inst = merge->value;
  Builder b = builder_before(memory->m, inst);
  for (Part part = 0; part < PART_COUNT; part++) {
    Type *type = part_type(memory, merge, part);
    if (!type) continue;
    if (inst->op == OP_PHI) {
      *part_slot(merge, part) = build_phi(&b, type);
    } else {
      Value *if_true = build_part(memory, &b, merge->inputs[1], merge, part, type);
      Value *if_false = build_part(memory, &b, merge->inputs[2], merge, part, type);
      *part_slot(merge, part) = build_select(&b, operand(inst, 0), if_true, if_false);
    }
  }
}

static void fill_phis(Memory *memory, Source *merge) {
  Module *m = memory->m;
  for (Part part = 0; part < PART_COUNT; part++) {
    Value *phi = *part_slot(merge, part);
    for (uint32_t i = 0; phi && i < phi_count(merge->value); i++) {
      Block *from = phi_block(merge->value, i);
      Builder b = builder_before(m, from->last);
      phi_add(m, phi, build_part(memory, &b, merge->inputs[2 * i], merge, part, phi->type), from);
    }
  }
}

// `number` is an integer, or its two words.
static void take_number(Memory *memory, Builder *b, Source *merge, Value *number) {
  Module *m = memory->m;
  if (is_narrow(memory, merge)) {
    merge->number = number;
    return;
  }
  decode(b, merge, build_reinterpret(b, number, type_vector(m, m->i32, 2)));
  if (is_wide(m, merge)) merge->number = build_reinterpret(b, number, m->i64);
}

static void compute_merge(Memory *memory, Source *merge) {
  Module *m = memory->m;
  Value *inst = merge->value;
  if (type_is_aggregate(merge->type)) {
    inst->type = type_as_data(&memory->shapes, merge->type);
    return;
  }
  choose_unit(merge);
  Type *words = type_as_data(&memory->shapes, merge->type);
  if (inst->op == OP_LOAD || inst->op == OP_EXTRACT_VALUE) {
    inst->type = words;
    Builder b = builder_after(m, inst);
    take_number(memory, &b, merge, inst);
    return;
  }
  if (inst->op == OP_INTTOPTR) {
    Builder b = builder_before(m, inst);
    take_number(memory, &b, merge, build_int_resize(&b, operand(inst, 0), words == m->i32 ? words : m->i64, false));
  } else {
    split_choice(memory, merge);
  }
  VEC_PUSH(m->scratch, &memory->obsolete, inst);
}

static void index_counter(Module *m, Source *counter) {
  const Source *buffer = counter->inputs[0]->source;
  Builder b = builder_before(m, counter->value);
  if (root_is_array(counter->referents.items[0].root))
    counter->index = build_descriptor_index(&b, buffer, buffer->referents.items);
}

// Numbers are ordered by their two words. A key and an offset will not do: they make a small negative number of -1.
static Value *build_number_comparison(Builder *b, const Site *site) {
  Predicate predicate = site->inst->predicate;
  Value *lows[2], *highs[2];
  for (uint32_t i = 0; i < 2; i++) {
    Value *words = build_encoded(b, site->inputs[i], site->inst);
    lows[i] = build_extract(b, words, 0);
    highs[i] = build_extract(b, words, 1);
  }
  Predicate as_unsigned = predicate >= ICMP_SGT ? predicate - (ICMP_SGT - ICMP_UGT) : predicate;
  Value *is_tied = build_compare(b, ICMP_EQ, highs[0], highs[1]);
  Value *by_lows = build_compare(b, as_unsigned, lows[0], lows[1]);
  return build_select(b, is_tied, by_lows, build_compare(b, predicate, highs[0], highs[1]));
}

static bool may_have_wrapped(const Address *address) {
  bool wraps = address->offset.wraps;
  for (uint32_t i = 0; i < address->source->referents.count; i++) wraps |= address->source->referents.items[i].wraps;
  return wraps;
}

// Ranges are not in the order of keys, and a far pointer may be in another's. So only pointers into one root can be
// ordered without them.
static bool compares_narrow(const Memory *memory, const Site *site) {
  const Source *left = site->inputs[0]->source, *right = site->inputs[1]->source;
  if (is_narrow(memory, left) || is_narrow(memory, right)) return true;
  return memory->shapes.has_narrow_pointers &&
         (site->inst->predicate >= ICMP_UGT || may_have_wrapped(site->inputs[0]) ||
          may_have_wrapped(site->inputs[1])) &&
         (left->referents.count != 1 || right->referents.count != 1 ||
          left->referents.items[0].root != right->referents.items[0].root);
}

static Value *build_comparison(Memory *memory, Builder *b, const Site *site) {
  Predicate predicate = site->inst->predicate;
  if (compares_narrow(memory, site)) {
    Value *left = build_narrow(memory, b, site->inputs[0]);
    return build_compare(b, predicate, left, build_narrow(memory, b, site->inputs[1]));
  }
  if (is_wide(b->m, site->inputs[0]->source) || is_wide(b->m, site->inputs[1]->source)) {
    for (uint32_t i = 0; i < 2; i++) refuse_texel(b->m, site->inputs[i], site->inst);
    Value *left = build_wide_number(b, site->inputs[0]);
    return build_compare(b, predicate, left, build_wide_number(b, site->inputs[1]));
  }
  if (predicate >= ICMP_UGT && (may_be_number(site->inputs[0]) || may_be_number(site->inputs[1])))
    return build_number_comparison(b, site);
  Value *keys[2], *offsets[2];
  for (uint32_t i = 0; i < 2; i++) {
    refuse_texel(b->m, site->inputs[i], site->inst);
    keys[i] = build_source_key(b, site->inputs[i]->source);
    offsets[i] = build_offset_in_root(b, site->inputs[i]);
  }
  // An offset may have stepped to just before its root.
  Predicate as_signed = predicate >= ICMP_UGT && predicate <= ICMP_ULE ? predicate + (ICMP_SGT - ICMP_UGT) : predicate;
  Value *is_same_root = build_compare(b, ICMP_EQ, keys[0], keys[1]);
  Value *within = build_compare(b, as_signed, offsets[0], offsets[1]);
  return build_select(b, is_same_root, within, build_compare(b, predicate, keys[0], keys[1]));
}

// Where some other data layout gives a pointer under 64 bits, the key is the top byte of 32. Such a number can be
// compared and subtracted, but never becomes a pointer again.
static Value *build_short_number(Builder *b, const Site *site) {
  enum { KEY_SHIFT = 24, KEY_LIMIT = 256 };
  const Address *address = site->inputs[0];
  refuse_texel(b->m, address, site->inst);
  if (address->source->referents.count && VEC_LAST(&address->source->referents).root->key >= KEY_LIMIT)
    fail_on(b->m, site->inst, "the module has too many objects to give each an address of under 64 bits");
  Value *base = build_binary_int(b, OP_SHL, build_source_key(b, address->source), KEY_SHIFT);
  return build_binary(b, OP_ADD, base, build_offset_in_root(b, address));
}

static Value *build_address_number(Memory *memory, Builder *b, const Site *site) {
  if (memory->shapes.has_narrow_pointers)
    return build_int_resize(b, build_narrow(memory, b, site->inputs[0]), site->inst->type, false);
  if (type_address_int(b->m, operand(site->inst, 0)->type->address_space)->bits < 64)
    return build_int_resize(b, build_short_number(b, site), site->inst->type, false);
  Value *words = build_encoded(b, site->inputs[0], site->inst);
  Value *number = site->inst->type->bits <= 32 ? build_extract(b, words, 0) : build_reinterpret(b, words, b->m->i64);
  return build_int_resize(b, number, site->inst->type, false);
}

static void encode_site(Memory *memory, const Site *site) {
  Value *inst = site->inst;
  if (inst->op == OP_STORE) encode_operands(memory, inst, site->inputs, 1);
  if (memory->shapes.has_narrow_pointers) find_narrow_roots(memory, site);
  if (site->kind != SITE_VALUE) return;
  Builder b = builder_before(memory->m, inst);
  if (inst->op == OP_EXTRACT_VALUE)
    encode_operands(memory, inst, site->inputs, 0);
  else if (is_space_test(inst))
    value_replace(inst, build_space_test(&b, site));
  else
    value_replace(inst,
                  inst->op == OP_ICMP ? build_comparison(memory, &b, site) : build_address_number(memory, &b, site));
}

void encode_references(Memory *memory) {
  receive_references(memory);
  for (uint32_t i = 0; i < memory->merges.count; i++) {
    Source *source = memory->merges.items[i];
    if (source->is_merge)
      compute_merge(memory, source);
    else
      index_counter(memory->m, source);
  }
  for (uint32_t i = 0; i < memory->merges.count; i++) {
    Source *source = memory->merges.items[i];
    Op op = source->value->op;
    if (op == OP_EXTRACT_VALUE || (op != OP_LOAD && type_is_aggregate(source->type)))
      encode_operands(memory, source->value, source->inputs, 0);
    else if (op == OP_PHI)
      fill_phis(memory, source);
  }
  hand_references_over(memory);
  for (uint32_t i = 0; i < memory->sites.count; i++) encode_site(memory, &memory->sites.items[i]);
}
