// Turns SPIR-V instructions into calls. In an OpenCL C dialect each takes the first row that fits it, unless it must
// become plain arithmetic or other instructions. Whatever is left, and everything in the SPIR-V dialect, becomes a
// `__spirv_*` call.
//
//   %r = OpenCL.std hypot %x, %y   ->   %r = call float @_Z5hypotff(float %x, float %y)
#include "builtin/builtin.h"
#include "builtin/family.h"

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
  default: return NULL;
  }
}

typedef VEC(const Row *) RowVec;

// A function that is called by the Khronos translator's name, and that the module is to define.
typedef struct OwedFunction {
  Function *function;
  uint32_t opcode;
  Type *type; // of the instruction
} OwedFunction;

typedef struct Raiser {
  Module *m;
  // In the module's arena:
  Map rows; // a RowVec by operation
  Map call_cache;
  Map lane_readers; // the function that gives a lane of a builtin variable, by its id
  Function *sampler_maker;
  Global **variables; // by constant id: the builtin variables that are to become calls
  uint32_t id_bound;
  VEC(OwedFunction) owed;
  bool has_escaping_pointers; // into builtin variables
  // Of the current function:
  Map constants;  // the call that stands for a SPIR-V constant, by its id
  ValueVec aside; // instructions that their users may look through, and that go if all do
  bool *is_used;  // by value id
  uint32_t value_bound;
  bool has_variable_pointers; // other than in a load of a whole variable
} Raiser;

static const RowVec *rows_of(Raiser *raiser, uint32_t operation) {
  Arena *arena = raiser->m->arena;
  RowVec *rows = map_get(&raiser->rows, operation);
  if (rows) return rows;
  rows = ARENA_NEW(arena, RowVec);
  for (const Row *row = NULL; (row = row_with_operation(operation, row)) != NULL;) VEC_PUSH(arena, rows, row);
  map_put(arena, &raiser->rows, operation, rows);
  return rows;
}

static Value *raise_with_rows(Raiser *raiser, Raising *r) {
  const RowVec *rows = rows_of(raiser, r->operation);
  Value *result = NULL;
  for (uint32_t i = 0; i < rows->count && !result; i++) result = raise_with_row(r, rows->items[i]);
  return result;
}

static Value *call_owed_function(Raiser *raiser, Raising *r) {
  Value *result = raise_with_rows(raiser, r);
  if (!result) result = raise_spirv_call(r);
  if (r->call && (!spirv_op_is_atomic(r->operation) || call_argument_count(r->call) == 2))
    VEC_PUSH(r->m->arena, &raiser->owed, (OwedFunction){called_function(r->call), r->operation, r->type});
  return result;
}

static Value *raise_to_opencl(Raiser *raiser, Raising *r) {
  if (is_plain_arithmetic(r))
    return keeps_translator_name(r) ? call_owed_function(raiser, r) : build_plain_arithmetic(OPERATION_OF(r));
  if (spirv_op_is_atomic(r->operation) && keeps_translator_name(r)) return call_owed_function(raiser, r);
  Value *result = substitute_instruction(r);
  if (!result) result = raise_with_rows(raiser, r);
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
  const Value *previous = inst->previous;
  uint32_t first_new_id = inst->block->function->value_count;
  Raising r = raising_of(m, inst, builder_before(m, inst));
  Value *result = m->options->builtin_dialect == DIALECT_SPIRV ? NULL : raise_to_opencl(raiser, &r);
  if (!result) result = raise_fused_multiply_add(&r);
  if (!result) result = raise_spirv_call(&r);
  if (r.call && type_scalar(r.call->type)->kind == TYPE_FLOAT) r.call->flags |= inst->flags & FLAGS_FAST_MATH;
  bool is_one_call = result == r.call && r.call->previous == previous && r.call->next == inst;
  bool is_nontemporal = r.call && is_nontemporal_access(&r);
  if (is_one_call && !is_nontemporal) cache_call(m, &raiser->call_cache, inst, r.call);
  if (r.call && has_extra(inst)) {
    const Decoration *decorations = extra_of(inst)->decorations;
    value_extra(m, r.call)->attachments = extra_of(inst)->attachments;
    value_set_decorations(m, r.call,
                          inst->op == OP_SPIRV ? without_conversion_decorations(m, decorations) : decorations);
    extra_of(inst)->decorations = NULL;
  }
  if (is_nontemporal) {
    Md *one = md_new_value(m, const_i32(m, 1));
    md_attach(m, r.call, STR("spirv.nontemporal"), md_new_tuple(m, &one, 1));
  }
  replace_instruction(inst, result, first_new_id);
}

static Value *call_sampler_maker(Raiser *raiser, Raising *r) {
  Function *maker = raiser->sampler_maker;
  if (maker && maker->type->element == r->type)
    return build_call(&r->b, maker, VALUES(sampler_initializer(r->m, r->inst)));
  Value *sampler = raise_constant_sampler(r);
  raiser->sampler_maker = called_function(sampler);
  return sampler;
}

static Value *raise_constant(Raiser *raiser, Function *fn, Value *constant) {
  Module *m = raiser->m;
  Value *call = map_get(&raiser->constants, constant->id);
  if (call) return call;
  Raising r = raising_of(m, constant, builder_at_entry(m, fn));
  call = is_spirv(constant, SpvOpConstantSampler) ? call_sampler_maker(raiser, &r) : raise_spirv_call(&r);
  map_put(m->scratch, &raiser->constants, constant->id, call);
  return call;
}

static const Global *builtin_variable(const Raiser *raiser, const Value *v) {
  return v->op == OP_GLOBAL && v->id < raiser->id_bound ? raiser->variables[v->id] : NULL;
}

static inline const Global *loaded_variable(const Raiser *raiser, const Value *v) {
  const Global *variable = v->op == OP_LOAD ? builtin_variable(raiser, operand(v, 0)) : NULL;
  return variable && variable->value_type == v->type ? variable : NULL;
}

static void raise_variable_read(Module *m, Value *inst, const Global *variable, Value *lane) {
  Raising r = {m, builder_before(m, inst), inst, .type = inst->type, .is_pure = true};
  uint32_t first_new_id = inst->block->function->value_count;
  replace_instruction(inst, raise_variable(&r, variable, lane), first_new_id);
}

static bool is_set_aside(const Raiser *raiser, const Value *inst) {
  if (is_spirv(inst, SpvOpSampledImage) || is_spirv(inst, SpvOpVmeImageINTEL))
    return raiser->m->options->builtin_dialect != DIALECT_SPIRV;
  return loaded_variable(raiser, inst) != NULL;
}

// A sampler's variable will hold only its initialiser.
static Value *loaded_sampler(const Value *inst) {
  const Value *source = inst->op == OP_LOAD ? operand(inst, 0) : NULL;
  Value *initializer = source && source->op == OP_GLOBAL ? global_initializer(as_global(source)) : NULL;
  return initializer && initializer->type == inst->type && is_spirv(initializer, SpvOpConstantSampler) ? initializer
                                                                                                       : NULL;
}

static void raise_constant_operands(Raiser *raiser, Value *inst) {
  for (uint32_t i = 0; i < inst->count; i++) {
    Value *v = operand(inst, i);
    if (v->op == OP_SPIRV && is_constant(v)) set_operand(inst, i, raise_constant(raiser, inst->block->function, v));
  }
}

static bool raise_lane_read(Raiser *raiser, Value *extract) {
  const Global *variable = loaded_variable(raiser, operand(extract, 0));
  if (!variable) return false;
  Module *m = raiser->m;
  Value *lane = operand(extract, 1);
  Function *reader = map_get(&raiser->lane_readers, variable->value.id);
  if (reader && lane->type == m->i32) {
    become_call(m, extract, VALUES(lane, &reader->value));
    return true;
  }
  uint32_t built_in = 0;
  if (!variable_built_in(&variable->value, &built_in) || !built_in_is_indexed(built_in)) return false;
  raise_variable_read(m, extract, variable, lane);
  reader = called_function(value_current(extract));
  if (reader) map_put(m->arena, &raiser->lane_readers, variable->value.id, reader);
  return true;
}

// Returns whether the instruction has given way to others.
static bool try_to_raise(Raiser *raiser, Value *inst) {
  if (inst->op == OP_EXTRACT_ELEMENT) return raise_lane_read(raiser, inst);
  if (inst->op != OP_LOAD && inst->op != OP_SPIRV && inst->op != OP_EXT_INST) return false;
  if (is_set_aside(raiser, inst)) {
    VEC_PUSH(raiser->m->scratch, &raiser->aside, inst);
    return false;
  }
  if (inst->op == OP_LOAD) {
    Value *sampler = loaded_sampler(inst);
    if (sampler) value_replace(inst, raise_constant(raiser, inst->block->function, sampler));
    return sampler != NULL;
  }
  if (reuse_cached_call(raiser->m, &raiser->call_cache, inst)) return false;
  raise_constant_operands(raiser, inst);
  raise_instruction(raiser, inst);
  return true;
}

static void note_use(Raiser *raiser, Value *inst, const Value *v) {
  if (!is_constant(v)) {
    if (is_instruction(v) && v->id < raiser->value_bound) raiser->is_used[v->id] = true;
  } else if (v->op == OP_SPIRV) {
    raise_constant_operands(raiser, inst);
  } else if (is_constant_expression(v) || builtin_variable(raiser, v)) {
    raiser->has_variable_pointers |= !loaded_variable(raiser, inst);
  }
}

// Only a few kinds of operand matter: those that may be set aside, SPIR-V's constants, and addresses of variables.
static inline void note_uses(Raiser *raiser, Value *inst) {
  static const bool matters[OP_COUNT] = {[OP_LOAD] = true, [OP_SPIRV] = true, [OP_GLOBAL] = true, [OP_REPLACED] = true};
  for (Value **slot = inst->slots, **end = slot + inst->count; slot < end; slot++)
    if (matters[(*slot)->op] || ((*slot)->flags & FLAG_COMPUTED)) note_use(raiser, inst, value_current(*slot));
}

static void raise_instructions(Raiser *raiser, Function *fn) {
  raiser->aside.count = 0;
  raiser->value_bound = fn->value_count;
  raiser->is_used = ARENA_ARRAY(raiser->m->scratch, bool, fn->value_count);
  FOR_BLOCKS (block, fn) {
    for (Value *inst = block->first, *kept = NULL; inst; inst = kept ? inst_after(kept) : block->first) {
      if (try_to_raise(raiser, inst)) continue;
      note_uses(raiser, inst);
      kept = inst;
    }
  }
}

static void finish_aside(Raiser *raiser, Value *inst) {
  bool is_used = raiser->is_used[inst->id];
  // A scalar is never looked through, so its read stays even if it is unused.
  if (inst->op == OP_LOAD && (is_used || inst->type->kind != TYPE_VECTOR))
    raise_variable_read(raiser->m, inst, loaded_variable(raiser, inst), NULL);
  else if (is_used)
    raise_instruction(raiser, inst);
  else
    value_remove(inst);
}

static void raise_body(Raiser *raiser, Function *fn) {
  Module *m = raiser->m;
  ArenaMark mark = arena_mark(m->scratch);
  raiser->constants = (Map){0};
  raiser->aside = (ValueVec){0};
  raiser->has_variable_pointers = false;
  raise_instructions(raiser, fn);
  if (raiser->has_variable_pointers && !only_loads_variables(m, fn, raiser->variables, raiser->id_bound)) {
    raiser->has_escaping_pointers = true;
  } else if (raiser->has_variable_pointers) {
    load_variables_whole(m, fn, raiser->variables, raiser->id_bound);
    raise_instructions(raiser, fn);
  }
  for (uint32_t i = 0; i < raiser->aside.count; i++) finish_aside(raiser, raiser->aside.items[i]);
  arena_release(m->scratch, mark);
}

void raise_builtins(Module *m) {
  Raiser raiser = {
      .m = m, .variables = ARENA_ARRAY(m->scratch, Global *, m->constant_count), .id_bound = m->constant_count};
  uint32_t built_in = 0;
  FOR_GLOBALS (g, m) {
    if (!variable_built_in(&g->value, &built_in)) continue;
    Str name = str_format(m->arena, "__spirv_BuiltIn%s", spirv_enumerant_name(SpvKindBuiltIn, built_in));
    if (!str_equal(name, value_name(&g->value))) symbol_set_name(m, &g->value, name);
    if (!m->options->builtins_as_globals) raiser.variables[g->value.id] = g;
  }
  FOR_DEFINITIONS (fn, m) raise_body(&raiser, fn);
  for (uint32_t i = 0; i < raiser.owed.count; i++) {
    OwedFunction owed = raiser.owed.items[i];
    if (!function_is_declaration(owed.function)) continue;
    define_as_plain_arithmetic(m, owed.function, owed.opcode, owed.type);
    raise_body(&raiser, owed.function);
  }
  raise_input_pointers(m, raiser.variables, raiser.id_bound, raiser.has_escaping_pointers);
  FOR_GLOBALS (g, m) {
    // An annotation may still name it.
    if (builtin_variable(&raiser, &g->value)) value_replace(&g->value, const_poison(m, g->value.type));
  }
  raise_handle_initializers(m);
}
