// Restates a global's initialiser in the type that its variable is declared with, by way of its bytes.
#include "vulkan/memory/model.h"

#include "base/bits.h"
#include "gen/spirv_enums.h"
#include "pass/workgroup_initializers.h"
#include "spirv/target.h"
#include "vulkan/stages.h"

enum { MOST_CONVERTED_BYTES = 60 << 20 }; // the rows of more would not fit one constant

typedef struct InitialBytes {
  Memory *memory;
  uint8_t *bytes;
} InitialBytes;

static void write_bits(uint8_t *bytes, uint64_t first_bit, const Value *scalar) {
  const uint64_t *words = const_word_array(scalar);
  uint32_t done = 0;
  for (; first_bit % 8 == 0 && done + 8 <= scalar->type->bits; done += 8)
    bytes[(first_bit + done) / 8] = (uint8_t)(words[done / 64] >> (done % 64));
  for (uint32_t i = done; i < scalar->type->bits; i++)
    bytes[(first_bit + i) / 8] |= (uint8_t)((words[i / 64] >> (i % 64) & 1) << ((first_bit + i) % 8));
}

static void write_constant(const InitialBytes *image, Value *constant, uint64_t first_bit) {
  Module *m = image->memory->m;
  if (type_is_reference(constant->type)) constant = encode_constant(image->memory, constant);
  Type *type = constant->type;
  if (constant->op == OP_CONST_INT || constant->op == OP_CONST_FLOAT) {
    write_bits(image->bytes, first_bit, constant);
  } else if (constant->op == OP_BITCAST) {
    write_constant(image, operand(constant, 0), first_bit);
  } else if (constant->op == OP_CONST_AGGREGATE) {
    for (uint32_t i = 0; i < constant->count; i++) {
      uint64_t offset = type->kind == TYPE_VECTOR ? i * type_bits(m, type->element) : 8 * type_part_offset(m, type, i);
      write_constant(image, operand(constant, i), first_bit + offset);
    }
  } else if (constant->op != OP_CONST_NULL && !is_undefined(constant)) {
    write_constant(image, fold_address_arithmetic(image->memory, constant), first_bit);
  }
}

static Value *read_constant(const InitialBytes *image, const Shape *shape, uint64_t offset) {
  Module *m = image->memory->m;
  if (shape->kind == SHAPE_LEAF) {
    if (shape->has_opaque) return const_zero(m, shape->type);
    uint64_t bits = 0;
    for (uint64_t i = 0; i < shape->size; i++) bits |= (uint64_t)image->bytes[offset + i] << (8 * i);
    return const_words(m, shape->type, &bits, 1);
  }
  // Comparing the bytes with those one further on tells whether all are the same.
  const uint8_t *bytes = image->bytes + offset;
  if (!bytes[0] && !memcmp(bytes, bytes + 1, shape->size - 1)) return const_zero(m, shape->type);
  Value **parts = ARENA_ARRAY(m->scratch, Value *, shape->length);
  for (uint64_t i = 0; i < shape->length; i++)
    parts[i] = shape->kind == SHAPE_STRUCT
                   ? read_constant(image, shape->fields[i].shape, offset + shape->fields[i].offset)
                   : read_constant(image, shape->element, offset + i * shape->stride);
  return const_aggregate(m, shape->type, parts, (uint32_t)shape->length);
}

bool has_initial_data(const Root *root) {
  for (uint32_t i = 0; i < root->members.count; i++)
    if (has_initial_data(root->members.items[i])) return true;
  if (root->kind != ROOT_VARIABLE || root->value->op != OP_GLOBAL || space_is_laid_out(root->space)) return false;
  const Value *initializer = global_initializer(as_global(root->value));
  return initializer && !is_undefined(initializer) && !const_is_zero(initializer);
}

Value *initializer_in_shape(Memory *memory, const Root *root, const Shape *shape) {
  Module *m = memory->m;
  Value *initializer = global_initializer(as_global(root->value));
  if (!initializer || is_undefined(initializer) || space_is_laid_out(root->space)) return NULL;
  if (!has_initial_data(root)) return const_zero(m, shape->type);
  if (initializer->type == shape->type && !(initializer->flags & FLAG_COMPUTED) && !root->members.count)
    return initializer;
  uint64_t size = type_size(m, root->type);
  if (size > MOST_CONVERTED_BYTES) fail_on(m, root->value, "this initialiser is too large to convert");
  InitialBytes image = {memory, ARENA_ARRAY(m->scratch, uint8_t, max_u64(size, shape->size) + sizeof(uint64_t))};
  write_constant(&image, initializer, 0);
  for (uint32_t i = 0; i < root->members.count; i++)
    write_constant(&image, operand(root->members.items[i]->value, 0), 8 * root->members.items[i]->pool_offset);
  return read_constant(&image, shape, 0);
}

static bool has_workgroup_entry(const Module *m) {
  FOR_DEFINITIONS (fn, m)
    if (runs_in_workgroups(fn)) return true;
  return false;
}

// From Vulkan 1.3 a driver can store zeros itself, and so can an older one whose device says so.
static bool needs_store(const Global *g) {
  const Module *m = g->value_type->module;
  Feature zeroing = DEVICE_FEATURE("shaderZeroInitializeWorkgroupMemory");
  if (m->target->vulkan_minor >= 3) zeroing = as_last_resort(zeroing);
  return !const_is_zero(global_initializer(g)) || (!may_use(m->target, zeroing) && has_workgroup_entry(m));
}

static Value *build_index(Builder *b) { return build_builtin_load(b, SpvBuiltInLocalInvocationIndex, b->m->i32); }

static void store_initializer(Builder *b, Global *g, void *state) {
  (void)state;
  build(b, OP_STORE, b->m->void_type, VALUES(&g->value, global_initializer(g)));
}

void store_workgroup_initializers(Module *m) {
  WorkgroupStores stores = {needs_store, build_index, store_initializer, SpvMemorySemanticsAcquireReleaseMask};
  ValueVec variables = store_at_entry_points(m, &stores);
  if (variables.count && !has_workgroup_entry(m))
    fail_on(m, variables.items[0],
            "a workgroup variable with an initial value needs a compute entry point to store it");
  for (uint32_t i = 0; i < variables.count; i++) global_set_initializer(m, as_global(variables.items[i]), NULL);
  // The zero that is left to the driver must be an OpConstantNull, even of a scalar.
  FOR_GLOBALS (g, m) {
    const Value *zero = g->value.type->address_space == SPACE_WORKGROUP ? global_initializer(g) : NULL;
    if (zero && (zero->op == OP_CONST_INT || zero->op == OP_CONST_FLOAT))
      global_set_initializer(m, g, const_spirv(m, SpvOpConstantNull, zero->type, NO_VALUES));
  }
}
