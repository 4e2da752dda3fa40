// The group functions that no pattern describes: work_group_broadcast, and Intel's block reads and writes.
#include "builtin/family.h"

#include "base/bits.h"

// The work-item's id is one argument for each dimension in C, and one vector in SPIR-V.
Value *lower_broadcast(Call *c) {
  Module *m = c->m;
  TypeKind kind = type_scalar(c->type)->kind;
  require_signature(c, c->count >= 2 && c->count <= 4 && c->arguments[0]->type == c->type &&
                           (kind == TYPE_INT || kind == TYPE_FLOAT));
  Value *parts[3];
  uint32_t dimensions = c->count - 1;
  for (uint32_t i = 0; i < dimensions; i++) parts[i] = integer_argument(c, i + 1, size_type(m));
  Value *id =
      dimensions == 1 ? parts[0] : build_composite(&c->b, type_vector(m, size_type(m), dimensions), parts, dimensions);
  return build_operation(c, SpvOpGroupBroadcast, c->type, VALUES(const_i32(m, SpvScopeWorkgroup), c->arguments[0], id));
}

Value *raise_broadcast(Raising *r, const Row *row) {
  Value *id = r->operands[2];
  if (!pattern_operands_fit(r, &row->signature, r->type) || type_scalar(id->type)->kind != TYPE_INT) return NULL;
  pass_pattern_operands(r, &row->signature, r->type, true);
  for (uint32_t i = 0; i < type_lanes(id->type); i++) {
    Value *part = id->type->kind == TYPE_VECTOR ? build_extract(&r->b, id, i) : id;
    pass(r, build_int_resize(&r->b, part, size_type(r->m), false), true);
  }
  return call_builtin(r, str_of(row->name), r->type);
}

// By the logarithm of the element's size.
static const char element_suffixes[][4] = {"_uc", "_us", "_ui", "_ul"};

static bool is_block_data(Type *type) {
  const Type *element = type_scalar(type);
  return element->kind == TYPE_INT && !(element->traits & (TRAIT_BOOL | TRAIT_ODD_INT));
}

// (pointer) or (image, coordinate), and then the data of a write.
static Value *lower_block_access(Call *c) {
  bool writes = c->builtin->operation == SpvOpSubgroupBlockWriteINTEL;
  require_signature(c, c->count > writes && (!writes || c->type->kind == TYPE_VOID));
  Value *last = c->arguments[c->count - 1];
  Type *data = writes ? last->type : c->type;
  require_signature(c, is_block_data(data));
  if (c->count == 1U + writes)
    return build_operation(c, c->builtin->operation, c->type,
                           (Value *[]){pointer_argument(c, 0, type_scalar(data)), last}, c->count);
  require_signature(c, c->count == 2U + writes && c->arguments[0]->type->handle == HANDLE_IMAGE);
  return become_operation(c, writes ? SpvOpSubgroupImageBlockWriteINTEL : SpvOpSubgroupImageBlockReadINTEL);
}

// C has the image last, and SPIR-V first.
static Value *lower_media_block_access(Call *c) {
  bool writes = c->builtin->operation == SpvOpSubgroupImageMediaBlockWriteINTEL;
  require_signature(c, c->count == 4U + writes && c->arguments[c->count - 1]->type->handle == HANDLE_IMAGE &&
                           (writes ? c->type->kind == TYPE_VOID : is_block_data(c->type)));
  Value *values[5] = {c->arguments[c->count - 1]};
  for (uint32_t i = 1; i < c->count; i++) values[i] = c->arguments[i - 1];
  return build_operation(c, c->builtin->operation, c->type, values, c->count);
}

// The name's suffix is the element and the count, and the instruction takes the product.
static Value *lower_block_prefetch(Call *c) {
  require_signature(c, c->count == 1 && c->type->kind == TYPE_VOID);
  Value *pointer = pointer_argument(c, 0, c->m->i8);
  return build_operation(c, SpvOpSubgroupBlockPrefetchINTEL, c->type,
                         VALUES(pointer, const_i32(c->m, c->builtin->block_size)));
}

bool resolve_block_io(Builtin *builtin) {
  Str name = builtin->stem;
  if (!str_eat(&name, "intel_sub_group_")) return false;
  bool is_media = str_eat(&name, "media_");
  builtin->lower = is_media ? lower_media_block_access : lower_block_access;
  if (str_eat(&name, "block_read")) {
    builtin->operation = is_media ? SpvOpSubgroupImageMediaBlockReadINTEL : SpvOpSubgroupBlockReadINTEL;
  } else if (str_eat(&name, "block_write")) {
    builtin->operation = is_media ? SpvOpSubgroupImageMediaBlockWriteINTEL : SpvOpSubgroupBlockWriteINTEL;
  } else if (!is_media && str_eat(&name, "block_prefetch")) {
    builtin->lower = lower_block_prefetch;
  } else {
    return false;
  }
  uint32_t element_size = sizeof(uint32_t);
  for (uint32_t log = 0; log < COUNT_OF(element_suffixes); log++)
    if (str_eat(&name, element_suffixes[log])) element_size = 1U << log;
  uint64_t lanes = 1;
  str_eat_number(&name, &lanes);
  builtin->block_size = element_size * (uint32_t)lanes;
  return !name.size && lanes <= 16;
}

Value *raise_block_io(Raising *r) {
  uint32_t op = r->operation;
  bool is_media = op == SpvOpSubgroupImageMediaBlockReadINTEL || op == SpvOpSubgroupImageMediaBlockWriteINTEL;
  if (!is_media && (op < SpvOpSubgroupBlockReadINTEL || op > SpvOpSubgroupImageBlockWriteINTEL)) return NULL;
  bool writes = !spirv_op_has_type(op);
  Type *data = writes ? r->operands[r->count - 1]->type : r->type, *element = type_scalar(data);
  if (!is_block_data(data)) return NULL;
  for (uint32_t i = is_media; i < r->count; i++) {
    if (r->operands[i]->type->kind == TYPE_POINTER)
      pass_pointer(r, r->operands[i], element, true, writes ? 0 : QUALIFIER_CONST);
    else
      pass(r, r->operands[i], writes && i == r->count - 1);
  }
  if (is_media) pass(r, r->operands[0], false);
  Buffer name = {.arena = r->m->scratch};
  buffer_format(&name, "intel_sub_group_%sblock_%s", is_media ? "media_" : "", writes ? "write" : "read");
  if (is_media || element->bits != 32) buffer_text(&name, element_suffixes[log2_floor(element->bits / 8)]);
  if (data->kind == TYPE_VECTOR) buffer_unsigned(&name, data->length);
  return call_builtin(r, buffer_finish(&name), r->type);
}
