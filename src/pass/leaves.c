#include "pass/leaves.h"

static Leaf padding_at(Module *m, uint64_t start, uint64_t end, uint64_t offset) {
  uint64_t size = 4;
  while (offset - offset % size < start || offset - offset % size + size > end) size /= 2;
  return (Leaf){type_int(m, (uint32_t)size * 8), offset - offset % size, true};
}

uint64_t part_index_at(Module *m, Type *type, uint64_t offset) {
  if (type->kind != TYPE_STRUCT) return offset / type_size(m, type->element);
  uint32_t low = 0, high = type->member_count;
  while (high - low > 1) {
    uint32_t middle = low + (high - low) / 2;
    *(type_part_offset(m, type, middle) <= offset ? &low : &high) = middle;
  }
  return low;
}

Leaf leaf_at(Module *m, Type *type, uint64_t offset) {
  uint64_t start = 0, end = type_size(m, type);
  while (type_is_aggregate(type)) {
    uint64_t size = type_size(m, type);
    if (offset - start >= size) return padding_at(m, start + size, end, offset);
    uint64_t index = part_index_at(m, type, offset - start);
    end = start + (index + 1 < type_part_count(type) ? type_part_offset(m, type, index + 1) : size);
    start += type_part_offset(m, type, index);
    type = type_part(type, index);
  }
  uint64_t size = type->handle == HANDLE_PADDING ? 0 : type_store_size(m, type);
  return offset - start < size ? (Leaf){type, start, false} : padding_at(m, start + size, end, offset);
}

bool fills_its_bytes(Module *m, Type *type) {
  Type *scalar = type_scalar(type);
  return scalar->kind != TYPE_INT || scalar->bits == 8 * type_size(m, scalar);
}

static bool is_number(Type *type) {
  return type_scalar(type)->kind == TYPE_INT || type_scalar(type)->kind == TYPE_FLOAT;
}

static bool can_stand_for(Module *m, Type *a, Type *b) {
  return a == b || (is_number(a) && is_number(b) && fills_its_bytes(m, a) && fills_its_bytes(m, b) &&
                    type_bits(m, a) == type_bits(m, b));
}

bool find_leaf_part(Module *m, Type *type, uint64_t offset, Type *accessed, LeafPart *part) {
  if (offset >= type_size(m, type)) return false;
  *part = (LeafPart){leaf_at(m, type, offset), WHOLE_LEAF};
  Type *leaf = part->leaf.type;
  offset -= part->leaf.offset;
  if (offset == 0 && can_stand_for(m, leaf, accessed)) return true;
  if (leaf->kind != TYPE_VECTOR || !fills_its_bytes(m, leaf) || !can_stand_for(m, leaf->element, accessed))
    return false;
  part->lane = (int32_t)(offset / type_size(m, leaf->element));
  return offset % type_size(m, leaf->element) == 0;
}
