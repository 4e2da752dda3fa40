// Functions and entry points.
#include "emit/emitter.h"

static bool is_variable(const Value *inst) {
  return inst->op == OP_ALLOCA || is_spirv(inst, SpvOpVariable) || is_spirv(inst, SpvOpUntypedVariableKHR);
}

static void emit_block(Emitter *e, const Block *block) {
  uint32_t id = local_id(e, &block->value);
  emit_words(e, SECTION_DEFINITIONS, SpvOpLabel, WORDS(id));
  if (has_extra(&block->value)) emit_annotations(e, id, &block->value);
  bool is_entry = block == block->function->first;
  bool has_variables = is_entry && (block->function->ops & (OP_BIT(OP_ALLOCA) | OP_BIT(OP_SPIRV)));
  uint32_t variable_count = 0;
  for (const Value *inst = block->first; has_variables && inst; inst = inst_after(inst)) {
    if (is_variable(inst) && ++variable_count > LIMIT_LOCAL_VARIABLES)
      fail_on(e->m, inst, "the function has more than %d variables, which is SPIR-V's limit", LIMIT_LOCAL_VARIABLES);
    if (is_variable(inst)) emit_instruction(e, inst);
  }
  for (const Value *inst = block->first; inst; inst = inst_after(inst)) {
    if (!is_variable(inst))
      emit_instruction(e, inst);
    else if (!is_entry)
      fail_on(e->m, inst, "SPIR-V cannot allocate stack memory outside the entry block");
    if (is_spirv(inst, SpvOpAbortKHR)) break; // it stands for the `unreachable` that follows it
  }
}

void emit_function(Emitter *e, Function *fn) {
  Module *m = e->m;
  SectionName section = function_is_declaration(fn) ? SECTION_DECLARATIONS : SECTION_DEFINITIONS;
  ArenaMark mark = arena_mark(m->scratch);
  e->operand_words[OPERAND_LOCAL] = ARENA_ARRAY(m->scratch, uint32_t, fn->value_count);
  e->operand_words[OPERAND_BLOCK] = ARENA_ARRAY(m->scratch, uint32_t, fn->block_count);
  e->cause = &fn->value;
  e->visitor++;
  uint32_t first_use = e->uses.count, id = constant_id(e, &fn->value);
  uint32_t result = type_id(e, fn->type->element), type = type_id(e, fn->type);
  emit_words(e, section, SpvOpFunction, WORDS(result, id, fn->control, type));
  emit_annotations(e, id, &fn->value);
  for (uint32_t i = 0; i < fn->type->member_count; i++) {
    const Value *argument = fn->arguments[i];
    uint32_t argument_id = argument->op == OP_ARGUMENT ? local_id(e, argument) : new_id(e);
    emit_words(e, section, SpvOpFunctionParameter, WORDS(type_id(e, fn->type->members[i]), argument_id));
    if (has_extra(argument)) emit_annotations(e, argument_id, argument);
  }
  FOR_BLOCKS (block, fn) emit_block(e, block);
  emit_words(e, section, SpvOpFunctionEnd, NULL, 0);
  e->cause = &fn->value;
  if (fn->entry_point) emit_decorations(e, SECTION_MODES, id, fn->entry_point->modes, false);
  ConstantState *state = constant_state(e, &fn->value);
  state->first_use = first_use;
  state->use_count = e->uses.count - first_use;
  arena_release(m->scratch, mark);
}

typedef VEC(const Value *) Worklist;

static void reach(Emitter *e, Worklist *reached, const Value *v) {
  if (!is_symbol(v) && v->count == 0) return;
  ConstantState *state = constant_state(e, v);
  if (state->visitor != e->visitor) VEC_PUSH(e->m->scratch, reached, v);
  state->visitor = e->visitor;
}

// Lists the variables that the entry point reaches. Before SPIR-V 1.4, only inputs and outputs are listed.
static void put_interface(Writer *w, const Function *fn, uint32_t version) {
  Emitter *e = w->e;
  ArenaMark mark = arena_mark(e->m->scratch);
  Worklist reached = {0};
  e->visitor++;
  reach(e, &reached, &fn->value);
  for (uint32_t i = 0; i < fn->entry_point->interface.count; i++)
    reach(e, &reached, value_current(fn->entry_point->interface.items[i]));
  for (uint32_t next = 0; next < reached.count; next++) {
    const Value *v = reached.items[next];
    ConstantState state = *constant_state(e, v);
    for (uint32_t i = 0; i < state.use_count; i++) reach(e, &reached, e->uses.items[state.first_use + i]);
    for (uint32_t i = 0; i < v->count; i++) reach(e, &reached, operand(v, i));
    uint32_t space = v->type->address_space;
    if ((v->op == OP_GLOBAL || is_variable(v)) && state.id &&
        (version >= SPIRV_VERSION(1, 4) || space == SPACE_INPUT || space == SPACE_OUTPUT))
      put_word(w, state.id);
  }
  arena_release(e->m->scratch, mark);
}

void emit_entry_points(Emitter *e, uint32_t version) {
  e->sections[SECTION_ENTRY_POINTS].count = e->origins[SECTION_ENTRY_POINTS].count = 0;
  FOR_DEFINITIONS (fn, e->m) {
    if (!fn->entry_point) continue;
    e->cause = &fn->value;
    Writer w = begin_instruction(e, SECTION_ENTRY_POINTS, SpvOpEntryPoint);
    put_word(&w, fn->entry_point->model);
    put_word(&w, constant_id(e, &fn->value));
    put_string(&w, fn->entry_point->name);
    put_interface(&w, fn, version);
    end_instruction(&w);
  }
}
