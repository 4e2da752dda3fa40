// Functions and entry points.
#include "emit/emitter.h"

#include "ir/reach.h"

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
    if (is_variable(inst)) emit_local_variable(e, inst);
  }
  emit_instructions(e, block);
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

// Lists the variables that the entry point reaches. Before SPIR-V 1.4, only inputs and outputs are listed.
static void put_interface(Writer *w, const ValueVec *reached, uint32_t version) {
  for (uint32_t i = 0; i < reached->count; i++) {
    const Value *v = reached->items[i];
    uint32_t space = v->type->address_space;
    bool is_listed = version >= SPIRV_VERSION(1, 4) || space == SPACE_INPUT || space == SPACE_OUTPUT;
    if ((v->op == OP_GLOBAL || is_variable(v)) && is_listed && constant_state(w->e, v)->id)
      put_word(w, constant_state(w->e, v)->id);
  }
}

void emit_entry_points(Emitter *e, uint32_t version) {
  ArenaMark mark = arena_mark(e->m->scratch);
  Reach reach = reach_begin(e->m);
  FOR_DEFINITIONS (fn, e->m) {
    const ConstantState *state = constant_state(e, &fn->value);
    if (fn->entry_point)
      reach_note_names(&reach, fn, fn->entry_point->interface.items, fn->entry_point->interface.count);
    if (state->use_count) reach_note_names(&reach, fn, &e->uses.items[state->first_use], state->use_count);
  }
  e->sections[SECTION_ENTRY_POINTS].count = e->origins[SECTION_ENTRY_POINTS].count = 0;
  FOR_DEFINITIONS (fn, e->m) {
    if (!fn->entry_point) continue;
    e->cause = &fn->value;
    Writer w = begin_instruction(e, SECTION_ENTRY_POINTS, SpvOpEntryPoint);
    put_word(&w, fn->entry_point->model);
    put_word(&w, constant_id(e, &fn->value));
    put_string(&w, fn->entry_point->name);
    put_interface(&w, reach_from(&reach, fn), version);
    end_instruction(&w);
  }
  arena_release(e->m->scratch, mark);
}
