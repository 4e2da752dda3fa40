// Vulkan has two rules for an index that differs between invocations. In an array of descriptors it must be marked
// NonUniform, and in the push constants it is forbidden. The source's own markers do not show all such indices: an
// optimiser merges `if (id & 1) Maps[a] else Maps[b]` into one access, and lower_memory does the like with pointers.
//
// A push constant is read from a local table instead, which the function fills at its start:
//
//   %p = AccessChain @constants, 0, %i   ->   %table[0] = @constants[0][0], %table[1] = @constants[0][1], ...
//                                             %p = AccessChain %table, %i
#include "base/limits.h"
#include "gen/spirv_enums.h"
#include "ir/builder.h"
#include "vulkan/passes.h"
#include "vulkan/uniformity.h"

static bool indexes_descriptors(const Value *chain) {
  const Value *variable = operand(chain, 0);
  uint32_t space = variable->type->address_space;
  return variable->op == OP_GLOBAL && as_global(variable)->value_type->kind == TYPE_ARRAY && chain->count > 1 &&
         (space == SPACE_CONSTANT || space == SPACE_UNIFORM || space == SPACE_STORAGE_BUFFER);
}

// How many of a chain's leading operands, the variable among them, fall under one of the rules.
static uint32_t ruled_operand_count(const Value *inst) {
  if (!is_spirv(inst, SpvOpAccessChain)) return 0;
  return inst->type->address_space == SPACE_PUSH_CONSTANT ? inst->count : indexes_descriptors(inst) ? 2 : 0;
}

static bool is_marked(const Value *v) { return is_instruction(v) && find_decoration(v, SpvDecorationNonUniform); }

// The mark must be on the operand that an access takes: the pointer, the image or the sampled image.
static void spread_marks(Module *m, Function *fn) {
  FOR_BODY (inst, fn) {
    if (inst->type->kind != TYPE_POINTER && inst->type->kind != TYPE_TARGET) continue;
    for (uint32_t i = 0; i < inst->count; i++)
      if (operand(inst, i)->type->traits & (TRAIT_POINTER | TRAIT_HANDLE) && is_marked(operand(inst, i)))
        decorate(m, inst, SpvDecorationNonUniform, NO_VALUES);
  }
}

// All that the chains with one pattern of constant indices can reach, in one function.
typedef struct LocalTable {
  const Value *pattern;
  Value *variable;
} LocalTable;

typedef VEC(LocalTable) LocalTables;

static bool is_fixed_index(const Value *index) { return index->op == OP_CONST_INT; }

static bool has_same_pattern(const Value *a, const Value *b) {
  bool is_same = a->block->function == b->block->function && a->count == b->count && operand(a, 0) == operand(b, 0);
  for (uint32_t i = 1; is_same && i < a->count; i++)
    is_same = operand(a, i) == operand(b, i) || !(is_fixed_index(operand(a, i)) || is_fixed_index(operand(b, i)));
  return is_same;
}

// By operand, how many values each variable index can take, and 1 for the others. Gives their product.
static uint64_t measure_indices(Module *m, const Value *chain, uint32_t *lengths) {
  const Type *type = operand(chain, 0)->type->element;
  uint64_t product = 1;
  for (uint32_t i = 1; i < chain->count; i++) {
    bool is_fixed = is_fixed_index(operand(chain, i));
    uint64_t length = is_fixed ? 1 : type->length;
    if (length == 0 || length > LIMIT_EXPANDED_ELEMENTS || (product *= length) > LIMIT_EXPANDED_ELEMENTS)
      fail_on(m, chain,
              "an index into the push constants differs between invocations, so its array needs a small fixed length");
    lengths[i] = (uint32_t)length;
    type = type_part(type, is_fixed ? operand(chain, i)->bits : 0);
  }
  return product;
}

static Value *build_element(Builder *b, Value *table, Value *index) {
  Type *pointer = type_pointer_to(b->m, table->source_type->element, SPACE_FUNCTION);
  return build_spirv(b, SpvOpAccessChain, pointer, VALUES(table, index));
}

static Value *fill_table(Module *m, Value *chain, const uint32_t *lengths, uint64_t count) {
  Builder b = builder_at_entry(m, chain->block->function);
  Type *element = chain->type->element, *type = type_array(m, element, count);
  Value *table = build(&b, OP_ALLOCA, type_pointer_to(m, type, SPACE_FUNCTION), NO_VALUES);
  table->source_type = type;
  inst_note(table);
  for (uint32_t n = 0; n < count; n++) {
    Value *source = build_spirv(&b, SpvOpAccessChain, chain->type, operands(chain), chain->count);
    for (uint32_t i = chain->count - 1, rest = n; i > 0; rest /= lengths[i--])
      if (!is_fixed_index(operand(chain, i))) set_operand(source, i, const_i32(m, rest % lengths[i]));
    Value *value = build(&b, OP_LOAD, element, VALUES(source));
    build(&b, OP_STORE, m->void_type, VALUES(build_element(&b, table, const_i32(m, n)), value));
  }
  return table;
}

static void read_from_table(Module *m, Value *chain, LocalTables *tables) {
  uint32_t *lengths = ARENA_ARRAY(m->scratch, uint32_t, chain->count), known = 0;
  uint64_t count = measure_indices(m, chain, lengths);
  while (known < tables->count && !has_same_pattern(tables->items[known].pattern, chain)) known++;
  if (known == tables->count) VEC_PUSH(m->scratch, tables, (LocalTable){chain, fill_table(m, chain, lengths, count)});
  Builder b = builder_before(m, chain);
  Value *index = NULL;
  for (uint32_t i = 1; i < chain->count; i++) {
    if (is_fixed_index(operand(chain, i))) continue;
    index = index ? build_binary(&b, OP_ADD, build_binary_int(&b, OP_MUL, index, lengths[i]), operand(chain, i))
                  : operand(chain, i);
  }
  value_replace(chain, build_element(&b, tables->items[known].variable, index));
}

static bool has_variable_index(const Value *inst) {
  for (uint32_t i = 1, end = ruled_operand_count(inst); i < end; i++)
    if (!is_constant(operand(inst, i))) return true;
  return false;
}

static void keep_divergent(Module *m, ValueVec *chains) {
  Uniformity uniformity = uniformity_of(m);
  uint32_t kept = 0;
  for (uint32_t n = 0; n < chains->count; n++) {
    Value *chain = chains->items[n];
    bool differs = false;
    for (uint32_t i = 1; i < ruled_operand_count(chain); i++) differs |= operand_may_differ(&uniformity, chain, i);
    if (differs) chains->items[kept++] = chain;
  }
  chains->count = kept;
}

void settle_divergent_indices(Module *m) {
  ValueVec chains = {0}, markers = {0};
  FOR_DEFINITIONS (fn, m)
    FOR_BODY (inst, fn) {
      if (inst->op != OP_SPIRV) continue;
      if (is_nonuniform_marker(inst)) VEC_PUSH(m->scratch, &markers, inst);
      if (has_variable_index(inst)) VEC_PUSH(m->scratch, &chains, inst);
    }
  if (chains.count) keep_divergent(m, &chains);
  for (uint32_t n = 0; n < markers.count; n++) {
    extra_of(markers.items[n])->decorations = NULL;
    value_replace(markers.items[n], operand(markers.items[n], 0));
  }
  LocalTables tables = {0};
  bool has_marks = false;
  for (uint32_t n = 0; n < chains.count; n++) {
    Value *chain = chains.items[n];
    if (!has_variable_index(chain)) continue;
    if (chain->type->address_space == SPACE_PUSH_CONSTANT) {
      read_from_table(m, chain, &tables);
    } else {
      decorate(m, chain, SpvDecorationNonUniform, NO_VALUES);
      has_marks = true;
    }
  }
  if (!has_marks) return;
  FOR_DEFINITIONS (fn, m) spread_marks(m, fn);
}
