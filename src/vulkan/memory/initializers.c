// Restates a global's initialiser in the type that its variable is declared with, by way of its bytes.
#include "vulkan/memory/model.h"

#include "base/limits.h"
#include "ir/rewrite.h"
#include "spirv/target.h"
#include "vulkan/stages.h"

typedef struct Image {
  Memory *memory;
  uint8_t *bytes;
} Image;

static void write_bits(uint8_t *bytes, uint64_t first_bit, const Value *scalar) {
  const uint64_t *words = const_word_array(scalar);
  for (uint32_t i = 0; i < scalar->type->bits; i++)
    bytes[(first_bit + i) / 8] |= (uint8_t)((words[i / 64] >> (i % 64) & 1) << ((first_bit + i) % 8));
}

static void write_constant(const Image *image, Value *constant, uint64_t first_bit) {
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

static Value *read_constant(const Image *image, const Shape *shape, uint64_t offset) {
  Module *m = image->memory->m;
  if (shape->kind == SHAPE_LEAF) {
    if (shape->has_opaque) return const_zero(m, shape->type);
    uint64_t bits = 0;
    for (uint64_t i = 0; i < shape->size; i++) bits |= (uint64_t)image->bytes[offset + i] << (8 * i);
    return const_words(m, shape->type, &bits, 1);
  }
  Value **parts = ARENA_ARRAY(m->scratch, Value *, shape->length);
  for (uint64_t i = 0; i < shape->length; i++)
    parts[i] = shape->kind == SHAPE_STRUCT
                   ? read_constant(image, shape->fields[i].shape, offset + shape->fields[i].offset)
                   : read_constant(image, shape->element, offset + i * shape->stride);
  return const_aggregate(m, shape->type, parts, (uint32_t)shape->length);
}

Value *initializer_in_shape(Memory *memory, const Root *root, const Shape *shape) {
  Module *m = memory->m;
  Value *initializer = global_initializer(as_global(root->value));
  if (!initializer || is_undefined(initializer) || space_is_laid_out(root->space)) return NULL;
  if (const_is_zero(initializer)) return const_zero(m, shape->type);
  if (initializer->type == shape->type && !(initializer->flags & FLAG_COMPUTED)) return initializer;
  uint64_t size = type_size(m, root->type);
  if (size > (uint64_t)8 * LIMIT_EXPANDED_ELEMENTS) fail_on(m, root->value, "this initialiser is too large to convert");
  Image image = {memory, ARENA_ARRAY(m->scratch, uint8_t, size + shape->size)};
  write_constant(&image, initializer, 0);
  return read_constant(&image, shape, 0);
}

static bool has_workgroups(const Function *fn) {
  return fn->entry_point && fn->entry_point->model == SpvExecutionModelGLCompute;
}

// The first invocation stores the values, and none goes on until it has.
static void initialize_on_entry(Module *m, Function *fn, const ValueVec *variables) {
  Builder b = builder_at_entry(m, fn);
  while (b.before->op == OP_ALLOCA) b.before = b.before->next;
  Branch first = branch_begin(&b, is_zero(&b, build_builtin_load(&b, SpvBuiltInLocalInvocationIndex, m->i32)));
  for (uint32_t i = 0; i < variables->count; i++)
    build(&b, OP_STORE, m->void_type, VALUES(variables->items[i], operand(variables->items[i], 0)));
  branch_end(&b, &first, NULL, NULL);
  Value *scope = const_i32(m, SpvScopeWorkgroup);
  Value *semantics = const_i32(m, SpvMemorySemanticsAcquireReleaseMask | SpvMemorySemanticsWorkgroupMemoryMask);
  build_spirv(&b, SpvOpControlBarrier, m->void_type, VALUES(scope, scope, semantics));
}

void store_workgroup_initializers(Module *m) {
  bool has_entry = false;
  FOR_DEFINITIONS (fn, m) has_entry |= has_workgroups(fn);
  bool keeps_zeros = m->target->vulkan_minor >= 3 || !has_entry;
  ValueVec variables = {0};
  FOR_GLOBALS (g, m) {
    const Value *initializer = g->value.type->address_space == SPACE_WORKGROUP ? global_initializer(g) : NULL;
    if (initializer && !(keeps_zeros && const_is_zero(initializer))) VEC_PUSH(m->scratch, &variables, &g->value);
  }
  if (variables.count == 0) return;
  if (!has_entry)
    fail_on(m, variables.items[0],
            "a workgroup variable with an initial value needs a compute entry point to store it");
  FOR_DEFINITIONS (fn, m)
    if (has_workgroups(fn)) initialize_on_entry(m, fn, &variables);
  for (uint32_t i = 0; i < variables.count; i++) global_set_initializer(m, as_global(variables.items[i]), NULL);
}
