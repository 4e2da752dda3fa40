// What IR does with a handle that SPIR-V cannot: casting it to or from a pointer, which typed pointers allowed, and
// making a constant one by pointing at a struct of its operands, as OpenCL C++ does.
#include "builtin/family.h"

#include "builtin/builtin.h"
#include "llvm/handle_names.h"

enum { CONSTANT_HANDLE_OPERANDS = 3 };

// The SPIR-V constant that a pointer to a %spirv.ConstantSampler or a %spirv.ConstantPipeStorage stands for, or NULL.
static Value *described_constant(Module *m, Value *pointer) {
  while (is_constant(pointer) && (pointer->op == OP_BITCAST || pointer->op == OP_ADDRSPACECAST))
    pointer = operand(pointer, 0);
  if (pointer->op != OP_GLOBAL || !pointer->count) return NULL;
  Str name = as_global(pointer)->value_type->name;
  bool is_sampler = str_starts_with(name, "spirv.ConstantSampler");
  if (!is_sampler && !str_starts_with(name, "spirv.ConstantPipeStorage")) return NULL;
  const Value *fields = operand(pointer, 0);
  if (type_part_count(fields->type) != CONSTANT_HANDLE_OPERANDS) return NULL;
  Value *literals[CONSTANT_HANDLE_OPERANDS];
  for (uint32_t i = 0; i < CONSTANT_HANDLE_OPERANDS; i++) {
    const Value *field = const_part(m, fields, i);
    if (!field || field->op != OP_CONST_INT || field->type != m->i32) return NULL;
    literals[i] = const_literal(m, (uint32_t)field->bits);
  }
  return const_spirv(m, is_sampler ? SpvOpConstantSampler : SpvOpConstantPipeStorage,
                     handle_from_spirv_name(m, is_sampler ? STR("Sampler") : STR("PipeStorage")), literals,
                     CONSTANT_HANDLE_OPERANDS);
}

typedef Value *RewritePart(Module *m, Value *part);

// Rewrites an initialiser, or the members of one that is a struct. The global takes the type that results.
static void rewrite_initializer(Module *m, Global *g, RewritePart *rewrite) {
  Value *old = global_initializer(g), *initializer = rewrite(m, old);
  if (!initializer && old->op == OP_CONST_AGGREGATE && old->type->kind == TYPE_STRUCT) {
    Value **parts = ARENA_ARRAY(m->scratch, Value *, old->count);
    Type **types = ARENA_ARRAY(m->scratch, Type *, old->count);
    bool is_changed = false, is_retyped = false;
    for (uint32_t i = 0; i < old->count; i++) {
      parts[i] = rewrite(m, operand(old, i));
      is_changed = is_changed || parts[i];
      if (!parts[i]) parts[i] = operand(old, i);
      types[i] = parts[i]->type;
      is_retyped = is_retyped || types[i] != old->type->members[i];
    }
    if (!is_changed) return;
    Type *type = is_retyped ? type_struct(m, types, old->count, old->type->flags & TYPE_PACKED) : old->type;
    initializer = const_aggregate(m, type, parts, old->count);
  }
  if (!initializer) return;
  g->value_type = initializer->type;
  global_set_initializer(m, g, initializer);
}

void lower_handle_initializers(Module *m) {
  FOR_GLOBALS (g, m) {
    bool may_hold_one = g->value.op == OP_GLOBAL && (g->value_type->traits & (TRAIT_POINTER | TRAIT_HANDLE));
    if (may_hold_one && global_initializer(g)) rewrite_initializer(m, g, described_constant);
  }
}

// A handle is as wide as a pointer, and keeps its bits in memory.
Value *lower_handle_cast(Builder *b, const Value *cast) {
  Module *m = b->m;
  Value *source = operand(cast, 0), *constant = described_constant(m, source);
  if (constant && constant->type == cast->type) return constant;
  if (const_is_zero(source)) return const_zero(m, cast->type);
  if (cast->op == OP_INTTOPTR) source = build_int_resize(b, source, size_type(m), false);
  Value *bits = build_load(b, cast->op == OP_PTRTOINT ? size_type(m) : cast->type, build_private_copy(b, source), 0);
  return cast->op == OP_PTRTOINT ? build_int_resize(b, bits, cast->type, false) : bits;
}

static Value *describe_constant(Module *m, Value *constant) {
  if (is_spirv(constant, SpvOpConstantSampler)) return sampler_initializer(m, constant);
  if (!is_spirv(constant, SpvOpConstantPipeStorage)) return NULL;
  Type *type = type_named_struct(m, STR("spirv.ConstantPipeStorage"));
  type_set_body(m, type, (Type *[]){m->i32, m->i32, m->i32}, CONSTANT_HANDLE_OPERANDS, false);
  Value *fields[CONSTANT_HANDLE_OPERANDS];
  for (uint32_t i = 0; i < CONSTANT_HANDLE_OPERANDS; i++)
    fields[i] = const_i32(m, (uint32_t)operand(constant, i)->bits);
  Global *g = global_new(m, STR(""), type, SPACE_GLOBAL);
  g->linkage = LINKAGE_PRIVATE;
  global_set_initializer(m, g, const_aggregate(m, type, fields, CONSTANT_HANDLE_OPERANDS));
  return &g->value;
}

void raise_handle_initializers(Module *m) {
  FOR_GLOBALS (g, m) {
    if ((g->value_type->traits & TRAIT_HANDLE) && global_initializer(g)) rewrite_initializer(m, g, describe_constant);
  }
}
