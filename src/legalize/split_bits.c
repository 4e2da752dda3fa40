// Bitcasts, loads and stores. Each sees a value as a string of bits, lowest lane first, and cuts it up another way.
#include "base/bits.h"
#include "base/limits.h"
#include "legalize/split.h"

typedef struct BitField {
  Value *value; // a scalar integer, with zeros above `bits`
  uint32_t bits;
} BitField;

// Read from the front. Past its end come zeros.
typedef struct BitString {
  VEC(BitField) fields;
  uint32_t next, used; // a field, and how many of its bits are gone
} BitString;

static uint32_t word_bits(Splitter *s, Type *type, uint32_t word) {
  const Shape *shape = shape_of(s, type);
  if (shape->words == 1) return scalar_bits(type);
  return (uint32_t)min_u64(shape->word->bits, scalar_bits(type) - shape->word->bits * word);
}

// Whether it is a float as wide as a missing integer. A half's bits then go by way of two halves, and a double's by way
// of two words.
static bool lacks_float_bits(const Splitter *s, const Type *scalar) {
  return scalar->kind == TYPE_FLOAT && scalar->bits & s->missing_widths;
}

static void push_field(Splitter *s, BitString *string, Value *value, uint32_t bits) {
  VEC_PUSH(s->m->scratch, &string->fields, (BitField){value, bits});
}

static void push_float(Splitter *s, BitString *string, Value *x) {
  Module *m = s->m;
  if (x->type->bits == 16) {
    Value *pair = build_insert(&s->b, const_zero(m, type_vector(m, x->type, 2)), x, 0);
    push_field(s, string, bitcast(&s->b, pair, m->i32), 16);
    return;
  }
  Value *words = bitcast(&s->b, x, type_vector(m, m->i32, 2));
  for (uint32_t i = 0; i < 2; i++) push_field(s, string, build_extract(&s->b, words, i), 32);
}

static BitString bits_of(Splitter *s, Split x) {
  BitString string = {0};
  for (uint32_t lane = 0; lane < type_lanes(x.type); lane++) {
    Split slice = split_slice(s, x, lane, 1);
    for (uint32_t word = 0; word < shape_of(s, x.type)->words; word++) {
      Value *piece = slice.pieces[word];
      if (lacks_float_bits(s, piece->type))
        push_float(s, &string, piece);
      else
        push_field(s, &string, float_bits(&s->b, piece), word_bits(s, x.type, word));
    }
  }
  return string;
}

static Value *take_bool(Builder *b, BitString *string) {
  BitField field = string->fields.items[string->next];
  uint32_t position = string->used++;
  if (string->used == field.bits) *string = (BitString){string->fields, string->next + 1, 0};
  if (field.value->type == b->m->i1) return field.value;
  return is_nonzero(b, bit_and(b, field.value, const_bit(b->m, field.value->type, position)));
}

static Value *take_bits(Builder *b, BitString *string, uint32_t bits, Type *type) {
  Module *m = b->m;
  if (type == m->i1) return take_bool(b, string);
  Value *result = NULL;
  for (uint32_t filled = 0; filled < bits && string->next < string->fields.count;) {
    BitField field = string->fields.items[string->next];
    Value *part = field.value->type == m->i1
                      ? build_select(b, field.value, const_bit(m, type, filled), const_zero(m, type))
                      : shl_by(b, resize(b, lshr_by(b, field.value, string->used), type), filled);
    uint32_t taken = (uint32_t)min_u64(field.bits - string->used, bits - filled);
    filled += taken;
    string->used += taken;
    if (string->used == field.bits)
      *string = (BitString){string->fields, string->next + 1, 0};
    else if (bits < type->bits)
      part = bit_and(b, part, const_low_ones(m, type, bits));
    result = result ? bit_or(b, result, part) : part;
  }
  return result;
}

static Value *take_word(Splitter *s, BitString *string, uint32_t bits, Type *word) {
  Module *m = s->m;
  Builder *b = &s->b;
  if (!lacks_float_bits(s, word)) return bitcast(b, take_bits(b, string, bits, type_int(m, word->bits)), word);
  Value *low = take_bits(b, string, (uint32_t)min_u64(bits, 32), m->i32);
  if (bits == 16) return build_extract(b, bitcast(b, low, type_vector(m, word, 2)), 0);
  Value *high = take_bits(b, string, 32, m->i32);
  return bitcast(b, build_composite(b, type_vector(m, m->i32, 2), VALUES(low, high)), word);
}

static Split value_from_bits(Splitter *s, BitString *string, Type *type) {
  const Shape *shape = shape_of(s, type);
  Split *lanes = ARENA_ARRAY(s->m->scratch, Split, type_lanes(type));
  for (uint32_t lane = 0; lane < type_lanes(type); lane++) {
    lanes[lane] = split_new(s, type_scalar(type));
    for (uint32_t word = 0; word < shape->words; word++)
      lanes[lane].pieces[word] = take_word(s, string, word_bits(s, type, word), shape->word);
  }
  return split_join(s, type, lanes, 1);
}

// Each wide lane to or from a short vector of narrow ones. It needs no integer as wide as a double.
static Split regroup_lanes(Splitter *s, Split x, Type *type, uint32_t ratio) {
  Module *m = s->m;
  Type *from = shape_of(s, x.type)->word, *to = shape_of(s, type)->word;
  Split *lanes = ARENA_ARRAY(m->scratch, Split, type_lanes(type));
  for (uint32_t wide = 0; wide < min_u64(type_lanes(type), type_lanes(x.type)); wide++) {
    if (from->bits >= to->bits) {
      Value *group = bitcast(&s->b, split_slice(s, x, wide, 1).pieces[0], ratio > 1 ? type_vector(m, to, ratio) : to);
      Value **narrow = build_lanes(&s->b, group);
      for (uint32_t i = 0; i < ratio; i++) lanes[wide * ratio + i] = split_of_piece(s, type_scalar(type), narrow[i]);
    } else {
      Value **narrow = ARENA_ARRAY(m->scratch, Value *, ratio);
      for (uint32_t i = 0; i < ratio; i++) narrow[i] = split_slice(s, x, wide * ratio + i, 1).pieces[0];
      Value *group = build_composite(&s->b, type_vector(m, from, ratio), narrow, ratio);
      lanes[wide] = split_of_piece(s, type_scalar(type), bitcast(&s->b, group, to));
    }
  }
  return split_join(s, type, lanes, 1);
}

Split split_bitcast(Splitter *s, Value *inst) {
  Split x = split_value(s, operand(inst, 0));
  Type *type = inst->type;
  const Shape *shape = shape_of(s, type);
  bool is_emulated = is_int_of_widths(type, s->missing_widths) || is_int_of_widths(x.type, s->missing_widths);
  if (!is_emulated && scalar_bits(type) == scalar_bits(x.type)) {
    Split result = split_new(s, type);
    if (shape->count > 1 || type_lanes(type) > 1) {
      for (uint32_t i = 0; i < shape->count; i++)
        result.pieces[i] = bitcast(&s->b, x.pieces[i], piece_type(s, type, i));
      return result;
    }
    result = split_of_piece(s, type_scalar(type), bitcast(&s->b, split_slice(s, x, 0, 1).pieces[0], shape->word));
    return split_join(s, type, &result, 1);
  }
  if (!is_emulated && !is_bit_packed(type) && !is_bit_packed(x.type)) {
    uint64_t ratio = max_u64(scalar_bits(type), scalar_bits(x.type)) / min_u64(scalar_bits(type), scalar_bits(x.type));
    if (is_legal_length(s->m, ratio)) return regroup_lanes(s, x, type, (uint32_t)ratio);
  }
  BitString string = bits_of(s, x);
  return value_from_bits(s, &string, type);
}

bool is_whole_access(Splitter *s, Type *type) {
  if (needs_split(s, type)) return false;
  return type_is_aggregate(type) || type->traits & TRAIT_BOOL ? memory_form(&s->forms, type) == type : true;
}

static Value *build_access(Splitter *s, Type *type, Value *pointer, Value *stored, uint64_t alignment,
                           uint64_t offset) {
  Builder *b = &s->b;
  bool is_part_of_cursor = b->before->op == (stored ? OP_STORE : OP_LOAD) && operand(b->before, 0) == pointer;
  pointer = build_offset(b, pointer, offset);
  alignment = alignment_at(alignment, offset);
  if (!is_part_of_cursor)
    return stored ? build_store(b, pointer, stored, alignment) : build_load(b, type, pointer, alignment);
  Value *access =
      stored ? build_copy(s, s->m->void_type, VALUES(pointer, stored)) : build_copy(s, type, VALUES(pointer));
  value_set_alignment(access, alignment);
  return access;
}

// The widest integer that fits in the bytes that are left. Narrow lanes do not make a module need Int64.
static Type *unit_type(Module *m, Type *type, uint64_t left) {
  return left >= 8 && scalar_bits(type) > 32 ? m->i64 : left >= 4 ? m->i32 : left >= 2 ? m->i16 : m->i8;
}

static uint64_t piece_offset(Splitter *s, Type *type, uint32_t index) {
  const Shape *shape = shape_of(s, type);
  return (uint64_t)index * shape->group * type_store_size(s->m, shape->word);
}

static uint32_t parts_to_access(Splitter *s, Type *type) {
  if (type_size(s->m, type) == 0) return 0;
  if (type_part_count(type) > LIMIT_EXPANDED_ELEMENTS)
    fail_on(s->m, s->b.before, "the access must be split into more than %d parts", LIMIT_EXPANDED_ELEMENTS);
  return (uint32_t)type_part_count(type);
}

static Split load_at(Splitter *s, Type *type, Value *pointer, uint64_t alignment, uint64_t offset) {
  Module *m = s->m;
  if (is_whole_access(s, type)) return split_of_piece(s, type, build_access(s, type, pointer, NULL, alignment, offset));
  if (type_is_aggregate(type)) {
    Value *result = const_zero(m, shape_of(s, type)->packed);
    for (uint32_t i = 0, count = parts_to_access(s, type); i < count; i++) {
      if (type_size(m, type_part(type, i)) == 0) continue;
      Split part = load_at(s, type_part(type, i), pointer, alignment, offset + type_part_offset(m, type, i));
      result = build_insert(&s->b, result, split_pack(s, part), i);
    }
    return split_of_piece(s, type, result);
  }
  if (!is_bit_packed(type)) {
    Split x = split_new(s, type);
    for (uint32_t i = 0; i < shape_of(s, type)->count; i++)
      x.pieces[i] =
          build_access(s, piece_type(s, type, i), pointer, NULL, alignment, offset + piece_offset(s, type, i));
    return x;
  }
  BitString string = {0};
  for (uint64_t done = 0, size = type_store_size(m, type); done < size;) {
    Type *unit = unit_type(m, type, size - done);
    push_field(s, &string, build_access(s, unit, pointer, NULL, alignment, offset + done), unit->bits);
    done += unit->bits / 8;
  }
  return value_from_bits(s, &string, type);
}

static void store_at(Splitter *s, Split x, Value *pointer, uint64_t alignment, uint64_t offset) {
  Module *m = s->m;
  Type *type = x.type;
  if (is_whole_access(s, type)) {
    build_access(s, type, pointer, x.pieces[0], alignment, offset);
  } else if (type_is_aggregate(type)) {
    for (uint32_t i = 0, count = parts_to_access(s, type); i < count; i++) {
      if (type_size(m, type_part(type, i)) == 0) continue;
      Split part = split_unpack(s, type_part(type, i), build_extract(&s->b, x.pieces[0], i));
      store_at(s, part, pointer, alignment, offset + type_part_offset(m, type, i));
    }
  } else if (!is_bit_packed(type)) {
    for (uint32_t i = 0; i < shape_of(s, type)->count; i++)
      build_access(s, NULL, pointer, x.pieces[i], alignment, offset + piece_offset(s, type, i));
  } else {
    BitString string = bits_of(s, x);
    for (uint64_t done = 0, size = type_store_size(m, type); done < size;) {
      Type *unit = unit_type(m, type, size - done);
      build_access(s, unit, pointer, take_bits(&s->b, &string, unit->bits, unit), alignment, offset + done);
      done += unit->bits / 8;
    }
  }
}

Split split_load(Splitter *s, Type *type, Value *pointer, uint64_t alignment) {
  return load_at(s, type, pointer, alignment ? alignment : type_alignment(s->m, type), 0);
}

void split_store(Splitter *s, Split x, Value *pointer, uint64_t alignment) {
  store_at(s, x, pointer, alignment ? alignment : type_alignment(s->m, x.type), 0);
}

// The conversions are SPIR-V's own, so that nothing folds them into a narrow constant, which such a target also lacks.
Split split_narrow_load(Splitter *s, Value *load) {
  Value *narrow = build_copy(s, load->type, operands(load), 1);
  return split_of_piece(s, load->type, build_spirv(&s->b, SpvOpUConvert, piece_type(s, load->type, 0), &narrow, 1));
}

void split_narrow_store(Splitter *s, Value *store) {
  Split x = split_value(s, operand(store, 1));
  set_operand(store, 1, build_spirv(&s->b, SpvOpUConvert, x.type, x.pieces, 1));
}
