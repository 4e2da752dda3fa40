// Turns SPIR-V instructions into calls. In an OpenCL C dialect each takes the first row that fits it; whatever is
// left, and everything in the SPIR-V dialect, becomes a `__spirv_*` call.
#include "builtin/builtin.h"
#include "builtin/family.h"

void pass_as(Raising *r, Value *value, const CType *type) {
  VEC_PUSH(r->m->scratch, &r->arguments, value);
  VEC_PUSH(r->m->scratch, &r->parameters, type);
}

void pass(Raising *r, Value *value, bool is_unsigned) { pass_as(r, value, c_type_of(r->m, value->type, is_unsigned)); }

void pass_pointer(Raising *r, Value *pointer, Type *pointee, bool is_unsigned, uint32_t qualifiers) {
  Type *element = pointee->kind == TYPE_VOID ? r->m->i8 : pointee;
  pass_as(r, pointer->type->element == element ? pointer : build_pointer_as(&r->b, pointer, element),
          c_pointer(r->m, c_type_of(r->m, pointee, is_unsigned), qualifiers, pointer->type->address_space));
}

Value *build_private_copy(Builder *b, Value *value) {
  Value *copy = build_alloca(b, value->type);
  build_store(b, copy, value, 0);
  return copy;
}

bool operand_is(const Raising *r, uint32_t index, uint32_t number) {
  if (index >= r->count) return false;
  const Value *v = r->operands[index];
  return (v->op == OP_LITERAL || (v->op == OP_CONST_INT && v->type->bits <= 64)) && v->bits == number;
}

static const AttrList *builtin_attributes(const Raising *r) {
  AttrList *attrs = attrs_copy(r->m, NULL, r->struct_result != NULL);
  attr_add(&attrs->function, ATTR_NO_UNWIND);
  if (r->struct_result) {
    attr_add(&attrs->parameters[0], ATTR_STRUCT_RET);
    attrs->parameters[0].type = r->struct_result;
  }
  if (r->is_pure && !r->struct_result) {
    attr_add(&attrs->function, ATTR_READ_NONE);
    attr_add(&attrs->function, ATTR_WILL_RETURN);
  } else {
    attr_add(&attrs->function, ATTR_CONVERGENT);
  }
  return attrs;
}

static Function *declare_new_builtin(Raising *r, Str name, Type *type, const Type *result) {
  Function *fn = function_new(r->m, arena_copy_str(r->m->arena, name), type);
  fn->convention = CONVENTION_SPIR_FUNC;
  fn->attrs = builtin_attributes(r);
  if (result->kind == TYPE_POINTER) fn->result_pointee_hint = result->element;
  for (uint32_t i = 0; i < type->member_count; i++) {
    const Type *argument = r->arguments.items[i]->type;
    if (argument->kind == TYPE_POINTER) fn->arguments[i]->argument->pointee_hint = argument->element;
  }
  return fn;
}

// A mangled name says nothing of the result, and the module may use the name itself. Then the type's id tells the
// declarations apart.
static Function *declare_builtin(Raising *r, Str name, Type *result) {
  Module *m = r->m;
  uint32_t count = r->is_variadic ? 1 : r->arguments.count;
  Type **parameters = ARENA_ARRAY(m->scratch, Type *, count);
  for (uint32_t i = 0; i < count; i++) parameters[i] = type_plain(m, r->arguments.items[i]->type);
  Type *type = type_function(m, type_plain(m, result), parameters, count, r->is_variadic);
  for (Value *symbol; (symbol = module_find_symbol(m, name)) != NULL;) {
    Function *fn = symbol->op == OP_FUNCTION ? as_function(symbol) : NULL;
    if (fn && fn->type == type && function_is_declaration(fn)) return fn;
    if (fn && linkage_is_local(fn->linkage) && !function_is_declaration(fn)) {
      symbol_set_name(m, symbol, str_format(m->arena, "%.*s.local", STR_ARG(name)));
      break;
    }
    name = str_format(m->scratch, "%.*s.%u", STR_ARG(name), (unsigned)type->id);
  }
  return declare_new_builtin(r, name, type, result);
}

Value *call_builtin(Raising *r, Str stem, Type *result) {
  Module *m = r->m;
  Str name = is_unmangled_builtin(stem) ? stem : mangle(m, stem, r->parameters);
  Value *room = NULL;
  r->struct_result = result->kind == TYPE_STRUCT ? result : NULL;
  if (r->struct_result) {
    room = build_alloca(&r->b, result);
    VEC_RESERVE(m->scratch, &r->arguments, 1);
    memmove(r->arguments.items + 1, r->arguments.items, r->arguments.count++ * sizeof(Value *));
    r->arguments.items[0] = room;
  }
  Function *callee = declare_builtin(r, name, room ? m->void_type : result);
  r->call = build_call(&r->b, callee, r->arguments.items, r->arguments.count);
  r->call->convention = callee->convention;
  value_extra(m, r->call)->attrs = callee->attrs;
  r->arguments.count = r->parameters.count = 0;
  r->is_variadic = false;
  return room ? build_load(&r->b, result, room, 0) : r->call;
}

Value *raise_nothing(Raising *r, const Row *row) {
  (void)r;
  (void)row;
  return NULL;
}

static Value *raise_with_row(Raising *r, const Row *row) {
  switch ((Family)row->family) {
#define FAMILY(name, lower, raise) \
  case FAMILY_##name: return raise(r, row);
    ROW_FAMILIES(FAMILY)
#undef FAMILY
  }
  return NULL;
}

typedef VEC(const Row *) RowVec;

typedef struct Raiser {
  Module *m;
  Map rows; // a RowVec by operation, in the module's arena
  // Of the current function:
  Map constants;  // the call that stands for a SPIR-V constant, by its id
  ValueVec aside; // instructions that their users may look through, and that go if all do
} Raiser;

static const RowVec *rows_of(Raiser *raiser, uint32_t operation) {
  Arena *arena = raiser->m->arena;
  RowVec *rows = map_get(&raiser->rows, operation);
  if (rows) return rows;
  rows = ARENA_NEW(arena, RowVec);
  for (const Row *row = NULL; (row = row_with_operation(operation, row)) != NULL;)
    if (!str_starts_with(str_of(row->name), "llvm.")) VEC_PUSH(arena, rows, row);
  map_put(arena, &raiser->rows, operation, rows);
  return rows;
}

static Value *raise_to_opencl(Raiser *raiser, Raising *r) {
  const RowVec *rows = rows_of(raiser, r->operation);
  Value *result = NULL;
  for (uint32_t i = 0; i < rows->count && !result; i++) result = raise_with_row(r, rows->items[i]);
  if (!result) result = raise_vector_memory(r);
  if (!result) result = raise_conversion(r);
  if (!result) result = raise_block_io(r);
  if (!result) result = raise_motion_estimation(r);
  return result;
}

static Raising raising_of(Module *m, Value *inst, Builder b) {
  Raising r = {m, b, inst, inst->spirv.opcode, operands(inst), inst->count, inst->type};
  if (inst->op != OP_EXT_INST) return r;
  if (inst->spirv.set != SpvSetOpenCL)
    fail_on(m, inst, "instructions of the set %s have no form in LLVM IR", spirv_set_name((SpvSet)inst->spirv.set));
  if (!spirv_extended(SpvSetOpenCL, r.operation))
    fail_on(m, inst, "OpenCL.std has no instruction %u", (unsigned)r.operation);
  r.operation |= OPERATION_EXTENDED;
  r.is_pure = true;
  for (uint32_t i = 0; i < r.count; i++) r.is_pure = r.is_pure && r.operands[i]->type->kind != TYPE_POINTER;
  return r;
}

// The call's name now says what these did.
static const Decoration *without_conversion_decorations(Module *m, const Decoration *list) {
  const Decoration *kept = NULL;
  for (; list; list = list->next)
    if (list->kind != SpvDecorationFPRoundingMode && list->kind != SpvDecorationSaturatedConversion)
      kept = decoration_new(m, kept, list->kind, list->member, list->operands, list->count);
  return kept;
}

static void raise_instruction(Raiser *raiser, Value *inst) {
  Module *m = raiser->m;
  Raising r = raising_of(m, inst, builder_before(m, inst));
  Value *result = m->options->builtin_dialect == DIALECT_SPIRV ? NULL : raise_to_opencl(raiser, &r);
  if (!result) result = raise_to_intrinsic(&r);
  if (!result) result = raise_spirv_call(&r);
  if (r.call && type_scalar(r.call->type)->kind == TYPE_FLOAT) r.call->flags |= inst->flags & FLAGS_FAST_MATH;
  if (r.call && inst->extra) {
    const Decoration *decorations = inst->extra->decorations;
    r.call->extra->attachments = inst->extra->attachments;
    r.call->extra->decorations = inst->op == OP_SPIRV ? without_conversion_decorations(m, decorations) : decorations;
    inst->extra->decorations = NULL;
  }
  replace_instruction(inst, result);
}

static Value *raise_constant(Raiser *raiser, Function *fn, Value *constant) {
  Module *m = raiser->m;
  Value *call = map_get(&raiser->constants, constant->id);
  if (call) return call;
  Raising r = raising_of(m, constant, builder_at_entry(m, fn));
  call = is_spirv(constant, SpvOpConstantSampler) ? raise_constant_sampler(&r) : raise_spirv_call(&r);
  map_put(m->scratch, &raiser->constants, constant->id, call);
  return call;
}

static const Global *loaded_variable(const Value *v) {
  uint32_t built_in = 0;
  return v->op == OP_LOAD && variable_built_in(operand(v, 0), &built_in) ? as_global(operand(v, 0)) : NULL;
}

static void raise_variable_read(Module *m, Value *inst, const Global *variable, Value *lane) {
  Raising r = {m, builder_before(m, inst), inst, .type = inst->type, .is_pure = true};
  replace_instruction(inst, raise_variable(&r, variable, lane));
}

static bool is_set_aside(const Module *m, const Value *inst) {
  if (m->options->builtin_dialect != DIALECT_SPIRV &&
      (is_spirv(inst, SpvOpSampledImage) || is_spirv(inst, SpvOpVmeImageINTEL)))
    return true;
  return !m->options->builtins_as_globals && loaded_variable(inst);
}

// A sampler's variable will hold only its initialiser.
static Value *loaded_sampler(const Value *inst) {
  const Value *source = inst->op == OP_LOAD ? operand(inst, 0) : NULL;
  Value *initializer = source && source->op == OP_GLOBAL ? global_initializer(as_global(source)) : NULL;
  return initializer && initializer->type == inst->type && is_spirv(initializer, SpvOpConstantSampler) ? initializer
                                                                                                       : NULL;
}

static void visit(Raiser *raiser, Value *inst) {
  Module *m = raiser->m;
  if (loaded_sampler(inst)) {
    value_replace(inst, raise_constant(raiser, inst->block->function, loaded_sampler(inst)));
    return;
  }

  for (uint32_t i = 0; i < inst->count; i++) {
    Value *v = operand(inst, i);
    if (v->op == OP_SPIRV && is_constant(v)) set_operand(inst, i, raise_constant(raiser, inst->block->function, v));
  }
  const Global *variable = inst->op == OP_EXTRACT_ELEMENT ? loaded_variable(operand(inst, 0)) : NULL;
  uint32_t built_in = 0;
  if (is_set_aside(m, inst))
    VEC_PUSH(m->scratch, &raiser->aside, inst);
  else if (inst->op == OP_SPIRV || inst->op == OP_EXT_INST)
    raise_instruction(raiser, inst);
  else if (variable && !m->options->builtins_as_globals && variable_built_in(&variable->value, &built_in) &&
           built_in_is_indexed(built_in))
    raise_variable_read(m, inst, variable, operand(inst, 1));
}

static void finish_aside(Raiser *raiser, Function *fn) {
  Module *m = raiser->m;
  bool *is_used = ARENA_ARRAY(m->scratch, bool, fn->value_count);
  FOR_BLOCKS (block, fn)
    FOR_INSTS (inst, block) {
      for (uint32_t i = 0; i < inst->count; i++)
        if (is_instruction(operand(inst, i))) is_used[operand(inst, i)->id] = true;
    }
  for (uint32_t i = 0; i < raiser->aside.count; i++) {
    Value *inst = raiser->aside.items[i];
    // A scalar is never looked through, so its read stays even if it is unused.
    if (inst->op == OP_LOAD && (is_used[inst->id] || inst->type->kind != TYPE_VECTOR))
      raise_variable_read(m, inst, loaded_variable(inst), NULL);
    else if (is_used[inst->id])
      raise_instruction(raiser, inst);
    else
      value_remove(inst);
  }
}

static void load_builtin_variables_whole(Module *m) {
  Global **variables = NULL;
  uint32_t built_in = 0, id_bound = m->constant_count;
  FOR_GLOBALS (g, m) {
    if (!variable_built_in(&g->value, &built_in)) continue;
    if (!variables) variables = ARENA_ARRAY(m->scratch, Global *, id_bound);
    variables[g->value.id] = g;
    Str name = str_format(m->arena, "__spirv_BuiltIn%s", spirv_enumerant_name(SpvKindBuiltIn, built_in));
    if (!str_equal(name, value_name(&g->value))) symbol_set_name(m, &g->value, name);
  }
  if (variables && !m->options->builtins_as_globals) load_variables_whole(m, variables, id_bound);
}

void raise_builtins(Module *m) {
  load_builtin_variables_whole(m);
  Raiser raiser = {.m = m};
  FOR_DEFINITIONS (fn, m) {
    ArenaMark mark = arena_mark(m->scratch);
    raiser = (Raiser){.m = m, .rows = raiser.rows};
    FOR_BLOCKS (block, fn)
      FOR_INSTS (inst, block) visit(&raiser, inst);
    if (raiser.aside.count) finish_aside(&raiser, fn);
    arena_release(m->scratch, mark);
  }
  uint32_t built_in = 0;
  FOR_GLOBALS (g, m) {
    if (!m->options->builtins_as_globals && variable_built_in(&g->value, &built_in))
      value_replace(&g->value, const_poison(m, g->value.type)); // an annotation may still name it
  }
  raise_handle_initializers(m);
}
