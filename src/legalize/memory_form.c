// OpenCL's consumers lay types out naturally, whatever the module's data layout says, and give [0 x T] one element. On
// Vulkan a later pass lays everything out as LLVM does.
#include "legalize/memory_form.h"

#include "base/bits.h"
#include "base/limits.h"
#include "ir/typing.h"

enum { DROPPED = -1 };

typedef struct MemoryForm {
  Type *type;
  uint64_t alignment; // the consumer's
  // If the original is right but for a final [0 x T]: the consumer's alignment of it. Otherwise 0.
  uint64_t overhang_alignment;
  int32_t *positions; // of a struct's members in `type`, or DROPPED; NULL if they have not moved
} MemoryForm;

static const MemoryForm *form_of(MemoryForms *forms, Type *type);

bool is_bit_packed(Type *type) { return (type_scalar(type)->traits & (TRAIT_BOOL | TRAIT_ODD_INT)) != 0; }

// Integers that fill the bytes, each as wide as `widest` allows.
static Type *bytes_type(Module *m, uint64_t size, uint64_t widest) {
  uint64_t unit = alignment_at(widest, size);
  Type *word = type_int(m, 8 * (uint32_t)unit);
  return unit == size ? word : type_array(m, word, size / unit);
}

static bool may_hold(const MemoryForms *forms, Type *type) {
  return is_legal_type(forms->m, type) && !is_int_of_widths(type, forms->missing_widths);
}

static MemoryForm form_as(MemoryForms *forms, Type *type) {
  return (MemoryForm){type, form_of(forms, type)->alignment};
}

static MemoryForm number_form(MemoryForms *forms, Type *type) {
  Module *m = forms->m;
  Type *scalar = type_scalar(type);
  uint64_t size = type_size(m, type);
  if (type == m->i1 && m->target->has_logical_pointers) return (MemoryForm){type, 1};
  if (is_emulated_float(m, type) && type_size(m, int_like(m, type, scalar->bits)) == size)
    return form_as(forms, memory_form(forms, int_like(m, type, scalar->bits)));
  if (scalar != m->i1 && may_hold(forms, type)) {
    if (m->target->has_logical_pointers) return (MemoryForm){type, type_alignment(m, type)};
    uint64_t natural_size = power_of_two_at_least(type_store_size(m, type));
    if (natural_size == size || is_bit_packed(type))
      return (MemoryForm){type, is_bit_packed(type) ? type_alignment(m, type) : size};
  }
  if (type->kind == TYPE_VECTOR && !is_bit_packed(type)) {
    uint64_t lane_size = type_store_size(m, scalar);
    if (size % lane_size == 0 && type_size(m, scalar) == lane_size)
      return form_as(forms, type_array(m, form_of(forms, scalar)->type, size / lane_size));
  }
  // A layout that pads even bytes leaves nothing to build on.
  Type *bytes = bytes_type(m, size, forms->missing_widths & 64 ? 4 : 8);
  if (type_size(m, bytes) != size || type_size(m, m->i8) != 1) bytes = bytes_type(m, size, 1);
  if (type_size(m, bytes) != size) fail(m->ctx, "the data layout gives i8 more than one byte");
  return form_as(forms, bytes);
}

static MemoryForm array_form(MemoryForms *forms, Type *type) {
  Module *m = forms->m;
  const MemoryForm *element = form_of(forms, type->element);
  if (type->length == 0 && !m->target->has_logical_pointers)
    return (MemoryForm){type_struct(m, NULL, 0, false), 1, element->type == type->element ? element->alignment : 0};
  return (MemoryForm){element->type == type->element ? type : type_array(m, element->type, type->length),
                      element->alignment};
}

// A packed struct with its padding spelled out.
static MemoryForm padded_form(MemoryForms *forms, Type *type) {
  Module *m = forms->m;
  MemoryForm form = {.alignment = 1, .positions = ARENA_ARRAY(m->arena, int32_t, type->member_count)};
  TypeVec members = {0};
  uint64_t end = 0;
  for (uint32_t i = 0; i <= type->member_count; i++) {
    bool is_member = i < type->member_count;
    if (is_member && type_size(m, type->members[i]) == 0) {
      form.positions[i] = DROPPED;
      continue;
    }
    uint64_t offset = is_member ? type_part_offset(m, type, i) : type_size(m, type);
    if (offset > end)
      VEC_PUSH(m->arena, &members, memory_form(forms, bytes_type(m, offset - end, alignment_at(4, end))));
    if (!is_member) break;
    Type *member = memory_form(forms, type->members[i]);
    form.positions[i] = (int32_t)members.count;
    VEC_PUSH(m->arena, &members, member);
    end = offset + type_size(m, type->members[i]);
  }
  form.type = type_struct(m, members.items, members.count, true);
  return form;
}

static MemoryForm struct_form(MemoryForms *forms, Type *type) {
  Module *m = forms->m;
  bool is_packed = type->flags & TYPE_PACKED, members_stay = true, offsets_stay = true;
  uint64_t end = 0, alignment = 1, overhang_alignment = 0;
  for (uint32_t i = 0; i < type->member_count; i++) {
    const MemoryForm *member = form_of(forms, type->members[i]);
    uint64_t offset = type_part_offset(m, type, i);
    if (i + 1 == type->member_count && members_stay && offsets_stay && member->overhang_alignment) {
      uint64_t needed = is_packed ? 1 : member->overhang_alignment;
      if (align_up(end, needed) == offset) overhang_alignment = max_u64(alignment, needed);
    }
    uint64_t needed = is_packed ? 1 : member->alignment;
    members_stay &= member->type == type->members[i];
    offsets_stay &= align_up(end, needed) == offset;
    alignment = max_u64(alignment, needed);
    end = offset + type_size(m, type->members[i]);
  }
  offsets_stay &= align_up(end, alignment) == type_size(m, type);
  if (members_stay && m->target->has_logical_pointers) return (MemoryForm){type, type_alignment(m, type)};
  if (members_stay && offsets_stay) return (MemoryForm){type, alignment};

  MemoryForm form = {.alignment = alignment};
  if (offsets_stay) {
    Type **members = ARENA_ARRAY(m->arena, Type *, type->member_count);
    for (uint32_t i = 0; i < type->member_count; i++) members[i] = memory_form(forms, type->members[i]);
    form.type = type_struct(m, members, type->member_count, is_packed);
  } else {
    form = padded_form(forms, type);
  }
  form.overhang_alignment = overhang_alignment;
  return form;
}

static MemoryForm compute_form(MemoryForms *forms, Type *type) {
  Module *m = forms->m;
  if (type->traits & (TRAIT_UNSIZED | TRAIT_INEXPRESSIBLE)) return (MemoryForm){type, 1};
  switch (type->kind) {
  case TYPE_ARRAY: return array_form(forms, type);
  case TYPE_STRUCT: return struct_form(forms, type);
  case TYPE_TARGET: return (MemoryForm){type, type_alignment(m, type)};
  case TYPE_POINTER: {
    Type *pointee = type->element ? variable_form(forms, type->element) : NULL;
    return (MemoryForm){pointee == type->element ? type : type_pointer_to(m, pointee, type->address_space),
                        type_size(m, type)};
  }
  default: return number_form(forms, type);
  }
}

static const MemoryForm *form_of(MemoryForms *forms, Type *type) {
  MemoryForm *form = map_get(&forms->by_type, type->id);
  if (form) return form;
  Arena *arena = forms->m->arena;
  form = ARENA_NEW(arena, MemoryForm);
  *form = compute_form(forms, type);
  map_put(arena, &forms->by_type, type->id, form);
  return form;
}

Type *memory_form(MemoryForms *forms, Type *type) { return form_of(forms, type)->type; }

Type *variable_form(MemoryForms *forms, Type *type) {
  const MemoryForm *form = form_of(forms, type);
  return form->overhang_alignment ? type : form->type;
}

bool gep_keeps_type(MemoryForms *forms, Type *source, const Value *first_index) {
  return (!first_index || const_is_zero(first_index) ? variable_form : memory_form)(forms, source) == source;
}

static Value *step_over(MemoryForms *forms, Builder *b, Type *element, Value *pointer, Value *index) {
  if (const_is_zero(index) || type_size(b->m, element) == 0) return pointer;
  return build_gep(b, memory_form(forms, element), pointer, VALUES(index));
}

// An index at a time, until the rest of the path runs through a type that can stay.
Value *build_gep_in_forms(MemoryForms *forms, Builder *b, Type *source, Value *pointer, Value **indices,
                          uint32_t count) {
  Module *m = b->m;
  if (count) pointer = step_over(forms, b, source, pointer, indices[0]);
  for (uint32_t i = 1; i < count; i++) {
    if (variable_form(forms, source) == source) {
      indices[i - 1] = const_i32(m, 0);
      return build_gep(b, source, pointer, indices + i - 1, count - i + 1);
    }
    uint64_t member = source->kind == TYPE_STRUCT ? indices[i]->bits : 0;
    pointer = source->kind == TYPE_STRUCT ? build_offset(b, pointer, type_part_offset(m, source, member))
                                          : step_over(forms, b, source->element, pointer, indices[i]);
    source = type_part(source, member);
  }
  return pointer;
}

static _Noreturn void refuse_constant(Module *m, const Value *constant, const Value *owner) {
  fail_on(m, owner, "the initialiser has a constant expression that SPIR-V cannot hold, of type %s",
          type_text(m, constant->type));
}

static Value **new_parts(Module *m, Type *type, const Value *owner) {
  if (type_part_count(type) > LIMIT_EXPANDED_ELEMENTS)
    fail_on(m, owner, "the initialiser has more than %d elements that need rewriting", LIMIT_EXPANDED_ELEMENTS);
  Value **parts = ARENA_ARRAY(m->scratch, Value *, type_part_count(type));
  for (uint64_t i = 0; i < type_part_count(type); i++) parts[i] = const_zero(m, type_part(type, i));
  return parts;
}

// An integer, or arrays of them, from bytes in order of significance.
static Value *constant_from_bytes(Module *m, Type *type, const uint8_t *bytes, const Value *owner) {
  if (type->kind == TYPE_INT) {
    uint64_t value = 0;
    for (uint32_t i = type->bits / 8; i-- > 0;) value = value << 8 | bytes[i];
    return const_int(m, type, value);
  }
  Value **parts = new_parts(m, type, owner);
  for (uint64_t i = 0; i < type->length; i++)
    parts[i] = constant_from_bytes(m, type->element, bytes + i * type_size(m, type->element), owner);
  return const_aggregate(m, type, parts, (uint32_t)type->length);
}

static Value *bits_constant(Module *m, Value *constant, Type *form, const Value *owner) {
  uint8_t *bytes = ARENA_ARRAY(m->scratch, uint8_t, type_size(m, constant->type));
  uint32_t width = scalar_bits(constant->type);
  for (uint32_t lane = 0, position = 0; lane < type_lanes(constant->type); lane++, position += width) {
    Value *number = constant->type->kind == TYPE_VECTOR ? operand(constant, lane) : constant;
    if (is_undefined(number)) continue;
    if (number->op != OP_CONST_INT && number->op != OP_CONST_FLOAT) refuse_constant(m, constant, owner);
    for (uint32_t bit = 0; bit < width; bit++)
      bytes[(position + bit) / 8] |= (const_word_array(number)[bit / 64] >> bit % 64 & 1) << (position + bit) % 8;
  }
  return constant_from_bytes(m, form, bytes, owner);
}

static Value *aggregate_constant(MemoryForms *forms, Value *constant, const MemoryForm *form, const Value *owner) {
  Module *m = forms->m;
  Value **parts = new_parts(m, form->type, owner);
  for (uint32_t i = 0; i < constant->count; i++) {
    int64_t position = form->positions ? form->positions[i] : (int64_t)i;
    if (position != DROPPED) parts[position] = memory_constant(forms, operand(constant, i), owner);
  }
  return const_aggregate(m, form->type, parts, (uint32_t)type_part_count(form->type));
}

static bool has_legal_indices(const MemoryForms *forms, const Value *gep) {
  for (uint32_t i = 1; i < gep->count; i++)
    if (!is_machine_int(operand(gep, i)->type) || !may_hold(forms, operand(gep, i)->type)) return false;
  return true;
}

static Value *byte_offset_constant(Module *m, Value *gep, const Value *owner) {
  Type *type = gep->source_type;
  uint64_t offset = 0;
  for (uint32_t i = 1; i < gep->count; i++) {
    const Value *index = operand(gep, i);
    if (index->op != OP_CONST_INT) refuse_constant(m, gep, owner);
    offset += gep_step(m, gep, i, const_word_array(index)[0], &type);
  }
  return const_int(m, type_address_int(m, type_scalar(gep->type)->address_space), offset);
}

// Loads ignore the bits above an odd width, so an operation whose low bits depend only on low bits may be widened.
static Value *expression_constant(MemoryForms *forms, Value *constant, Type *form, const Value *owner) {
  Module *m = forms->m;
  Op op = (Op)constant->op;
  if (form->kind == TYPE_ARRAY && op == OP_PTRTOINT && constant->type->kind == TYPE_INT &&
      form->element->bits >= (forms->missing_widths & 64 ? 32 : 64)) {
    Value **words = new_parts(m, form, owner);
    words[0] = const_cast(m, op, memory_constant(forms, operand(constant, 0), owner), form->element);
    return const_aggregate(m, form, words, (uint32_t)form->length);
  }
  bool may_widen = op == OP_PTRTOINT || op == OP_TRUNC || op == OP_ADD || op == OP_SUB || op == OP_MUL || op == OP_XOR;
  if (form != constant->type && !(may_widen && constant->type->kind == TYPE_INT && form->kind == TYPE_INT))
    refuse_constant(m, constant, owner);

  Value shape = *constant;
  shape.type = form;
  shape.slots = ARENA_ARRAY(m->scratch, Value *, constant->count + 1);
  if (op == OP_GEP && constant->count > 1 &&
      !(gep_keeps_type(forms, constant->source_type, operand(constant, 1)) && has_legal_indices(forms, constant))) {
    shape.source_type = m->i8;
    shape.count = 2;
    shape.slots[1] = byte_offset_constant(m, constant, owner);
  }
  for (uint32_t i = 0; i < shape.count; i++) {
    if (shape.slots[i]) continue;
    Value *input = operand(constant, i);
    shape.slots[i] = memory_constant(forms, input, owner);
    if (shape.slots[i]->type != input->type && !(may_widen && shape.slots[i]->type->kind == TYPE_INT))
      refuse_constant(m, constant, owner);
  }
  if (form != constant->type) shape.flags &= ~(FLAG_NUW | FLAG_NSW);
  return op == OP_TRUNC && shape.slots[0]->type == form ? shape.slots[0] : const_intern(m, &shape);
}

Value *memory_constant(MemoryForms *forms, Value *constant, const Value *owner) {
  Module *m = forms->m;
  const MemoryForm *form = form_of(forms, constant->type);
  bool type_stays = form->type == constant->type;
  if (is_symbol(constant) || (type_stays && !(constant->flags & FLAG_COMPUTED))) return constant;
  if (is_undefined(constant)) return const_undef(m, form->type);
  if (const_is_zero(constant)) return const_zero(m, form->type);
  Value *result = map_get(&forms->constants, constant->id);
  if (result) return result;

  Type *type = constant->type;
  bool keeps_parts =
      type_is_aggregate(type) || type_stays ||
      (type->kind == TYPE_VECTOR && !is_bit_packed(type) && form->type->element == memory_form(forms, type->element));
  if (is_constant_expression(constant))
    result = expression_constant(forms, constant, form->type, owner);
  else if (constant->op == OP_CONST_AGGREGATE && keeps_parts)
    result = aggregate_constant(forms, constant, form, owner);
  else if (op_in(constant->op, OPS_DATA))
    result = bits_constant(m, constant, form->type, owner);
  else if (type_stays)
    result = constant;
  else
    refuse_constant(m, constant, owner);
  map_put(m->arena, &forms->constants, constant->id, result);
  return result;
}
