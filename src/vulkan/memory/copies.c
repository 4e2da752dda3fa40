// Expands memcpy, memmove and memset into ordinary loads and stores, in loops if they are long or their length
// varies. Any way of cutting up the bytes is right. Following the type of the objects at either end, where that is
// plain to see, lets them keep their types.
//
//   memcpy(%to, @pair, 8), where @pair is { i32, float }  ->  store (load i32, @pair), %to
//                                                             store (load float, @pair + 4), %to + 4
#include "vulkan/memory/model.h"

#include "base/bits.h"
#include "ir/intrinsic.h"
#include "ir/rewrite.h"
#include "ir/typing.h"

// In bytes.
enum { UNROLL_LIMIT = 128, WHOLE_LIMIT = 1024, STRUCT_LIMIT = 4096 };
enum { GEP_SEARCH_LIMIT = 16 };

// One end of a copy. Its object is taken to be an endless array of `shape`.
typedef struct End {
  Value *pointer;
  uint64_t alignment;
  const Value *object;
  const Shape *shape; // NULL if unknown
  uint64_t start;     // in that shape
  bool is_laid_out;
} End;

typedef struct Piece {
  uint64_t position;
  Value *value;
} Piece;

typedef struct Copy {
  Memory *memory;
  Builder b;
  End to, from;
  Value *byte; // of a memset, which has no `from`
  uint16_t flags;
  bool may_overlap;
  VEC(Piece) held; // the stores that wait for all the loads
} Copy;

typedef struct CopyLoop {
  Branch guard; // if it may run no turn
  Loop loop;
  Value *counter, *count;
  End to, from;
} CopyLoop;

static Type *object_type(Module *m, const Value *object) {
  if (object->op == OP_ALLOCA) return object->source_type;
  if (object->op == OP_GLOBAL) return as_global(object)->value_type;
  if (object->op == OP_ARGUMENT)
    return attrs_of_parameter(object->argument->function->attrs, object->argument->index)->type;
  ResourceCall kind = resource_call_of(m, object);
  if ((kind != RESOURCE_POINTER && kind != RESOURCE_BASE_POINTER) || !type_is_buffer(operand(object, 0)->type))
    return NULL;
  Type *content = operand(object, 0)->type->members[0];
  if (content->kind == TYPE_ARRAY) return content->element;
  uint64_t member;
  const Type *members = layout_struct(content);
  bool is_member = kind == RESOURCE_POINTER && members && const_as_int(operand(object, 1), &member);
  return is_member && member < members->member_count ? members->members[member] : content;
}

static End find_end(Memory *memory, Value *pointer, uint64_t alignment) {
  Module *m = memory->m;
  End end = {.pointer = pointer, .alignment = max_u64(alignment, 1), .object = pointer};
  for (uint32_t i = 0; i < GEP_SEARCH_LIMIT && (end.object->op == OP_GEP || end.object->op == OP_ADDRSPACECAST); i++) {
    uint64_t step = 0;
    if (end.object->op == OP_GEP) gep_constant_offset(m, end.object, &step); // one element is like another
    end.start += step;
    end.object = operand(end.object, 0);
  }
  end.is_laid_out = space_is_laid_out(end.object->type->address_space);
  Type *type = object_type(m, end.object);
  const Shape *shape = type ? shape_of_type(&memory->shapes, type, FORM_PLAIN) : NULL;
  if (shape && shape->size) {
    end.shape = shape;
    end.start %= shape->size;
  }
  return end;
}

static void store_piece(Copy *c, Piece piece) {
  Value *pointer = build_offset(&c->b, c->to.pointer, piece.position);
  build_store(&c->b, pointer, piece.value, alignment_at(c->to.alignment, piece.position))->flags |= c->flags;
}

static Value *repeated_byte(Copy *c, Type *type) {
  Builder *b = &c->b;
  if (const_is_zero(c->byte)) return const_zero(b->m, type);
  Type *lane = type_scalar(type);
  Value *wide = build_int_resize(b, c->byte, type_int(b->m, lane->bits), false);
  Value *bits = build_binary_int(b, OP_MUL, wide, 0x0101010101010101U);
  return build_splat(b, type, build_reinterpret(b, bits, lane));
}

static void move_piece(Copy *c, uint64_t position, Type *type) {
  Piece piece = {position};
  if (c->byte) {
    piece.value = repeated_byte(c, type);
  } else {
    Value *pointer = build_offset(&c->b, c->from.pointer, position);
    piece.value = build_load(&c->b, type, pointer, alignment_at(c->from.alignment, position));
    piece.value->flags |= c->flags;
  }
  if (c->may_overlap)
    VEC_PUSH(c->b.m->scratch, &c->held, piece);
  else
    store_piece(c, piece);
}

static void advance(Copy *c, End *end, Value *index, uint64_t stride) {
  if (!end->pointer) return;
  end->pointer = build_gep(&c->b, type_array(c->b.m, c->b.m->i8, stride), end->pointer, VALUES(index));
  end->alignment = alignment_at(end->alignment, stride);
}

// Until end_loop, both ends move on by the stride at each turn. `is_backward` may be NULL.
static CopyLoop begin_loop(Copy *c, Value *count, uint64_t stride, Value *is_backward) {
  Builder *b = &c->b;
  CopyLoop loop = {.count = count, .to = c->to, .from = c->from};
  if (count->op != OP_CONST_INT || !count->bits) loop.guard = branch_begin(b, is_nonzero(b, count));
  loop.loop = loop_begin(b);
  Value *index = loop.counter = loop_variable(b, &loop.loop, zero_like(b, count));
  if (is_backward) index = build_select(b, is_backward, add(b, count, build_not(b, index)), index);
  advance(c, &c->to, index, stride);
  advance(c, &c->from, index, stride);
  return loop;
}

static void end_loop(Copy *c, const CopyLoop *loop) {
  Builder *b = &c->b;
  Value *next = add_int(b, loop->counter, 1);
  loop_continue_with(b, loop->counter, next);
  loop_end(b, &loop->loop, build_compare(b, ICMP_ULT, next, loop->count));
  if (loop->guard.entry) branch_end(b, &loop->guard, NULL, NULL);
  c->to = loop->to;
  c->from = loop->from;
}

static void move_bytes(Copy *c, uint64_t position, uint64_t size) {
  Module *m = c->b.m;
  if (size > UNROLL_LIMIT) {
    CopyLoop loop = begin_loop(c, const_i32(m, (uint32_t)(size / 4)), 4, NULL);
    move_piece(c, position, m->i32);
    end_loop(c, &loop);
    position += size / 4 * 4;
    size %= 4;
  }
  while (size) {
    uint64_t unit = size >= 4 ? 4 : size >= 2 ? 2 : 1;
    if (size % 4 && position % unit) unit = position % 2 ? 1 : 2;
    move_piece(c, position, type_int(m, 8 * (uint32_t)unit));
    position += unit;
    size -= unit;
  }
}

static bool end_has_part(const End *end, uint64_t position, const Shape *part) {
  if (!end->shape || end->is_laid_out) return false;
  const Shape *shape = end->shape;
  uint64_t offset = (end->start + position) % shape->size;
  while (shape != part && shape->kind >= SHAPE_ARRAY) {
    if (shape->kind == SHAPE_ARRAY) {
      offset %= shape->stride;
      shape = shape->element;
      continue;
    }
    uint64_t count = shape_fields_up_to(shape, (int64_t)offset);
    if (count == 0) return false;
    offset -= shape->fields[count - 1].offset;
    shape = shape->fields[count - 1].shape;
  }
  return shape == part && offset == 0;
}

// The type to move all of a shape as, or NULL.
static Type *whole_type(const Copy *c, const Shape *shape, uint64_t position) {
  bool is_pattern = c->byte && !const_is_zero(c->byte);
  if (shape->has_padding || (shape->has_opaque && is_pattern)) return NULL;
  if (shape->kind <= SHAPE_VECTOR) return type_is_reference(shape->source) && !is_pattern ? shape->source : shape->type;
  bool is_whole = !is_pattern && shape->type == shape->source && shape->size <= WHOLE_LIMIT &&
                  end_has_part(&c->to, position, shape) && (c->byte || end_has_part(&c->from, position, shape));
  return is_whole ? shape->type : NULL;
}

static void move_shape(Copy *c, const Shape *shape, uint64_t first, uint64_t end, uint64_t position);

// These three move the bytes from `first` to `end` of a shape. The first of them is at `position` in the copy.
static void move_elements(Copy *c, const Shape *element, uint64_t stride, uint64_t first, uint64_t end,
                          uint64_t position) {
  while (first < end) {
    uint64_t inner = first % stride, count = (end - first) / stride, size = min_u64(stride - inner, end - first);
    if (inner == 0 && count > 1 && count * stride > UNROLL_LIMIT) {
      CopyLoop loop = begin_loop(c, const_i32(c->b.m, (uint32_t)count), stride, NULL);
      move_shape(c, element, 0, stride, position);
      end_loop(c, &loop);
      size = count * stride;
    } else {
      move_shape(c, element, inner, inner + size, position);
    }
    first += size;
    position += size;
  }
}

static void move_fields(Copy *c, const Shape *shape, uint64_t first, uint64_t end, uint64_t position) {
  while (first < end) {
    uint64_t next = shape_fields_up_to(shape, (int64_t)first);
    uint64_t stop = next < shape->length ? min_u64(shape->fields[next].offset, end) : end;
    const Field *field = next ? &shape->fields[next - 1] : NULL;
    if (field)
      move_shape(c, field->shape, first - field->offset, stop - field->offset, position);
    else
      move_bytes(c, position, stop - first);
    position += stop - first;
    first = stop;
  }
}

static void move_shape(Copy *c, const Shape *shape, uint64_t first, uint64_t end, uint64_t position) {
  uint64_t padding = max_u64(first, min_u64(end, shape->size));
  Type *type = first == 0 && padding == shape->size ? whole_type(c, shape, position) : NULL;
  bool is_bytes = shape->kind == SHAPE_ARRAY && shape->stride == 1;
  if (type)
    move_piece(c, position, type);
  else if (shape->kind == SHAPE_LEAF || is_bytes || (shape->kind == SHAPE_STRUCT && padding - first > STRUCT_LIMIT))
    move_bytes(c, position, padding - first);
  else if (shape->kind == SHAPE_STRUCT)
    move_fields(c, shape, first, padding, position);
  else
    move_elements(c, shape->element, shape->stride, first, padding, position);
  move_bytes(c, position + (padding - first), end - padding);
}

// Ranks an end's type as a guide for cutting up the copy. References win, as they must move whole; then wide scalars.
static uint32_t guidance(Memory *memory, const End *end) {
  if (!end->shape || end->shape->size == 1) return 0;
  return type_holds_references(&memory->shapes, end->shape->source) ? UINT32_MAX : end->shape->alignment;
}

static void move_known_length(Copy *c, uint64_t size) {
  const End *guide = guidance(c->memory, &c->from) > guidance(c->memory, &c->to) ? &c->from : &c->to;
  if (guidance(c->memory, guide))
    move_elements(c, guide->shape, max_u64(type_size(c->b.m, guide->shape->source), guide->shape->size), guide->start,
                  guide->start + size, 0);
  else
    move_bytes(c, 0, size);
  for (uint32_t i = 0; i < c->held.count; i++) store_piece(c, c->held.items[i]);
}

static void move_in_units(Copy *c, Value *length) {
  Builder *b = &c->b;
  uint32_t shift = (uint32_t)min_u64(known_trailing_zeros(length), 2);
  length = b->m->options->has_device_addresses ? resize(b, length, b->m->i64) : build_word_index(b, length, false);
  Value *count = build_binary_int(b, OP_LSHR, length, shift);
  Value *is_backward = NULL;
  if (c->may_overlap) is_backward = build_compare(b, ICMP_UGT, c->to.pointer, c->from.pointer);
  c->may_overlap = false;
  CopyLoop loop = begin_loop(c, count, 1U << shift, is_backward);
  move_piece(c, 0, type_int(b->m, 8U << shift));
  end_loop(c, &loop);
}

static bool is_variable(const Value *v) { return v->op == OP_ALLOCA || v->op == OP_GLOBAL; }

static bool is_memory_intrinsic(Intrinsic intrinsic) {
  return intrinsic == INTRINSIC_MEMCPY || intrinsic == INTRINSIC_MEMMOVE || intrinsic == INTRINSIC_MEMSET;
}

static End argument_end(Memory *memory, const Value *call, uint32_t index) {
  return find_end(memory, operand(call, index), attrs_of_parameter(call_attrs(call), index)->alignment);
}

static void expand_call(Memory *memory, Value *call, Intrinsic intrinsic) {
  Copy c = {memory, builder_before(memory->m, call), argument_end(memory, call, 0)};
  if (intrinsic == INTRINSIC_MEMSET)
    c.byte = operand(call, 1);
  else
    c.from = argument_end(memory, call, 1);
  c.flags = const_is_zero(operand(call, 3)) ? 0 : FLAG_VOLATILE;
  c.may_overlap = intrinsic == INTRINSIC_MEMMOVE &&
                  !(c.to.object != c.from.object && is_variable(c.to.object) && is_variable(c.from.object));
  uint64_t size;
  if (const_as_int(operand(call, 2), &size) && size <= (c.may_overlap ? UNROLL_LIMIT : UINT32_MAX))
    move_known_length(&c, size);
  else
    move_in_units(&c, operand(call, 2));
  value_remove(call);
}

void copy_for_access(Memory *memory, Value *access, Value *variable) {
  Module *m = memory->m;
  End accessed = find_end(memory, operand(access, 0), value_alignment(access));
  Copy c = {memory, builder_before(m, access), accessed, .flags = access->flags & FLAG_VOLATILE};
  if (variable)
    c.from = find_end(memory, variable, value_alignment(variable));
  else
    c.byte = const_zero(m, m->i8);
  if (access->op == OP_LOAD) {
    c.to = c.from;
    c.from = accessed;
  }
  move_known_length(&c, type_store_size(m, access->op == OP_LOAD ? access->type : operand(access, 1)->type));
}

void expand_memory_intrinsics(Memory *memory) {
  Module *m = memory->m;
  bool is_declared = false;
  FOR_FUNCTIONS (fn, m) is_declared |= is_memory_intrinsic((Intrinsic)fn->intrinsic);
  if (!is_declared) return;
  FOR_DEFINITIONS (fn, m)
    FOR_BLOCKS (block, fn)
      FOR_INSTS_BACKWARDS (inst, block) {
        if (is_memory_intrinsic(intrinsic_of(inst))) expand_call(memory, inst, intrinsic_of(inst));
      }
}
