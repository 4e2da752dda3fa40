// A kernel's pointer of 32 bits has no room for both a key and an offset. So in memory, or as an integer, it is an
// address in a made-up memory where each root has a range of its own:
//
//   4096         the first buffer, for as long as the host has made it
//   after that   the next buffer
//   ...
//   below 2^32   the variables, whose addresses are constants
//
// Only a root whose address is asked for gets a range. A pointer that may come from memory or from an integer is
// *narrow*: it is computed as that address alone, and each access finds the range that it falls in. So it may stray
// from its root in between.
#include "vulkan/memory/model.h"

#include "base/bits.h"

enum { PAGE = 4096 };

// It reaches past the root's end, so that a pointer to there is in no other.
typedef struct Range {
  Value *start, *size, *end;
} Range;

typedef struct Ranges {
  VEC(Range) all;
} Ranges;

typedef struct Buffers {
  VEC(Root *) all;
} Buffers;

bool is_narrow(const Memory *memory, const Source *source) {
  return memory->shapes.has_narrow_pointers && source->type->kind == TYPE_POINTER && may_be_null(source) &&
         source->referents.items[0].modulus;
}

static bool has_open_end(const Root *root) { return root->handle && root->space == SPACE_STORAGE_BUFFER; }

uint32_t fixed_address(Memory *memory, Root *root) {
  Module *m = memory->m;
  if (root->kind == ROOT_NULL || root->address) return root->address;
  uint64_t alignment = max_u64(root->kind == ROOT_VARIABLE ? value_alignment(root->value) : 0, PAGE);
  memory->fixed_bytes = align_up(memory->fixed_bytes + type_size(m, root->type) + 1, alignment);
  if (memory->fixed_bytes > INT32_MAX)
    fail_on(m, root->value, "the variables are too large to give each an address of 32 bits");
  return root->address = (uint32_t)-memory->fixed_bytes;
}

// At least the buffer's size, whose last element may be cut short.
static Value *build_buffer_size(Memory *memory, Builder *b, Root *root) {
  View *view = root->is_punned ? root_view(memory, root, b->m->i32) : root_main_view(memory, root);
  const Field *last = view->shape->length ? &view->shape->fields[view->shape->length - 1] : NULL;
  if (!last || last->shape->kind != SHAPE_ARRAY || last->shape->length)
    fail_on(b->m, root->value, "this buffer cannot have an address of 32 bits, for it does not end in an array");
  Place place = {root};
  start_access_chain(memory, &place);
  Value *whole = build_access_chain(memory, b, &place, view, view->shape);
  Value *length = build_spirv(b, SpvOpArrayLength, b->m->i32,
                              VALUES(whole, const_literal(b->m, (uint32_t)view->shape->length - 1)));
  Value *bytes = build_binary_int(b, OP_MUL, length, last->shape->stride);
  return build_binary_int(b, OP_ADD, bytes, last->offset + last->shape->stride);
}

// Each function works out the ranges of a kernel's buffers once, at its start.
static Range buffer_range(Memory *memory, Function *fn, Root *root) {
  Module *m = memory->m;
  Buffers *buffers = MAP_ENSURE(m->scratch, &memory->addressed_buffers, root->binding.kernel, Buffers);
  if (!root->address) {
    VEC_PUSH(m->scratch, &buffers->all, root);
    root->address = buffers->all.count;
  }
  uint64_t key = (uint64_t)fn->value.id << 32 | root->binding.kernel;
  Ranges *ranges = MAP_ENSURE(m->scratch, &memory->buffer_ranges, key, Ranges);
  while (ranges->all.count < root->address) {
    Value *start = ranges->all.count ? VEC_LAST(&ranges->all).end : const_i32(m, PAGE);
    Builder b = ranges->all.count ? builder_after(m, start) : builder_at_entry(m, fn);
    Value *size = build_buffer_size(memory, &b, buffers->all.items[ranges->all.count]);
    size = build_binary_int(&b, OP_ADD, build_binary_int(&b, OP_OR, size, PAGE - 1), 1);
    Range range = {start, size, build_binary(&b, OP_ADD, start, size)};
    VEC_PUSH(m->scratch, &ranges->all, range);
  }
  return ranges->all.items[root->address - 1];
}

static Range range_of(Memory *memory, const Builder *b, Root *root) {
  Module *m = memory->m;
  if (root->kind == ROOT_NULL) return (Range){const_i32(m, 0), const_i32(m, PAGE)};
  if (root->kind == ROOT_GIVEN || root_is_array(root) || root_is_opaque(root))
    fail_on(m, b->before, "on Vulkan a pointer into this kind of object cannot have an address of 32 bits");
  if (has_open_end(root)) return buffer_range(memory, b->block->function, root);
  return (Range){const_i32(m, fixed_address(memory, root)), const_i32(m, (uint32_t)type_size(m, root->type) + 1)};
}

Value *build_narrow_address(Memory *memory, Builder *b, const Address *address) {
  const Source *source = address->source;
  if (is_narrow(memory, source))
    return build_binary(b, OP_ADD, value_current(source->number), offset_in_units(b, &address->offset, 1));
  Value *key = build_source_key(b, source), *start = const_i32(b->m, 0);
  for (uint32_t i = 0; i < source->referents.count; i++) {
    Root *root = source->referents.items[i].root;
    Value *own = range_of(memory, b, root).start;
    start = i ? build_select(b, build_key_below(b, key, root), start, own) : own;
  }
  return build_binary(b, OP_ADD, start, build_offset_in_root(b, address));
}

// No valid access is outside all the ranges, so the first root after null needs no test.
static const Address *with_root(Memory *memory, Builder *b, const Address *narrow) {
  Module *m = memory->m;
  Address *address = arena_copy(m->scratch, narrow, sizeof *narrow);
  Source *source = address->source = arena_copy(m->scratch, narrow->source, sizeof *narrow->source);
  Value *target = build_narrow_address(memory, b, narrow), *start = const_i32(m, 0);
  source->key = start;
  for (uint32_t i = 1; i < source->referents.count; i++) {
    Root *root = source->referents.items[i].root;
    Range range = range_of(memory, b, root);
    Value *is_inside = const_bool(m, true);
    if (i > 1) is_inside = build_compare(b, ICMP_ULT, build_binary(b, OP_SUB, target, range.start), range.size);
    source->key = build_select(b, is_inside, const_i32(m, root->key), source->key);
    start = build_select(b, is_inside, range.start, start);
  }
  source->units = build_binary(b, OP_SUB, value_current(source->number), start);
  source->bias = 0;
  source->unit = 1;
  return address;
}

void find_narrow_roots(Memory *memory, const Site *site) {
  Builder b = builder_before(memory->m, site->inst);
  for (uint32_t i = 0; i < site_pointer_count(site) + is_space_test(site->inst); i++)
    if (site->inputs[i] && is_narrow(memory, site->inputs[i]->source))
      site->inputs[i] = with_root(memory, &b, site->inputs[i]);
}
