// Constants, variables and other instructions outside functions, each after what it uses. Chains of them can be
// as long as the input, so the walk keeps its own stack.
#include "emit/emitter.h"
#include "ir/storage.h"

ConstantState *constant_state(Emitter *e, const Value *constant) {
  if (constant->id >= e->constants.count) {
    uint32_t more = e->m->constant_count - e->constants.count;
    VEC_RESERVE(e->arena, &e->constants, more);
    memset(e->constants.items + e->constants.count, 0, more * sizeof *e->constants.items);
    e->constants.count += more;
  }
  return &e->constants.items[constant->id];
}

static SectionName section_of(const Value *v) {
  if (v->op == OP_EXT_INST && (v->spirv.set == SpvSetAuxData || v->spirv.set == SpvSetClspv)) return SECTION_AUXILIARY;
  if (v->op != OP_SPIRV) return SECTION_GLOBALS;
  switch (v->spirv.opcode) {
  case SpvOpCapability:
  case SpvOpExtension: return SECTION_DECLARED;
  case SpvOpString:
  case SpvOpSource:
  case SpvOpSourceContinued:
  case SpvOpSourceExtension: return SECTION_SOURCE;
  case SpvOpName:
  case SpvOpMemberName: return SECTION_NAMES;
  case SpvOpModuleProcessed: return SECTION_PROCESSES;
  case SpvOpAliasDomainDeclINTEL:
  case SpvOpAliasScopeDeclINTEL:
  case SpvOpAliasScopeListDeclINTEL: return SECTION_ALIASING;
  default: return SECTION_GLOBALS;
  }
}

static void emit_number(Emitter *e, const Value *v, uint32_t type, uint32_t id) {
  if (type_is_int(v->type, 1)) {
    emit_words(e, SECTION_GLOBALS, v->bits ? SpvOpConstantTrue : SpvOpConstantFalse, WORDS(type, id));
    return;
  }
  Writer w = begin_instruction(e, v->op == OP_CONST_INT ? SECTION_INTEGERS : SECTION_GLOBALS, SpvOpConstant);
  put_word(&w, type);
  put_word(&w, id);
  put_number(&w, v);
  end_instruction(&w);
}

static bool has_null(const Type *type) {
  if (!(type->traits & TRAIT_HANDLE)) return true;
  if (type->handle == HANDLE_INLINE_TYPE) return type->numbers[0] <= SpvOpTypeMatrix;
  if (type->kind == TYPE_TARGET)
    return (type->handle >= HANDLE_EVENT && type->handle <= HANDLE_RESERVE_ID) ||
           (type->handle >= HANDLE_MATRIX && type->handle <= HANDLE_ENCODED_VECTOR) ||
           (str_contains(type->name, "INTEL") && !str_contains(type->name, "Image"));
  for (uint32_t i = 0; i < type->member_count; i++)
    if (!has_null(type->members[i])) return false;
  return !type->element || has_null(type->element);
}

static void emit_composite(Emitter *e, const Value *v, uint32_t type, uint32_t id) {
  bool is_specialized = false;
  for (uint32_t i = 0; i < v->count; i++)
    is_specialized = is_specialized || constant_state(e, emitted_operand(e, v, i))->is_specialized;
  constant_state(e, v)->is_specialized = is_specialized;
  Writer w =
      begin_instruction(e, SECTION_GLOBALS, is_specialized ? SpvOpSpecConstantComposite : SpvOpConstantComposite);
  put_word(&w, type);
  put_word(&w, id);
  for (uint32_t i = 0; i < v->count; i++) put_operand(&w, emitted_operand(e, v, i));
  end_instruction(&w);
}

// A variable with an undefined initialiser is emitted without one.
static uint32_t emitted_operand_count(const Value *v) {
  return v->op == OP_GLOBAL && v->count && is_undefined(operand(v, 0)) ? 0 : v->count;
}

static void emit_variable(Emitter *e, const Value *v, uint32_t type, uint32_t id) {
  SpvStorageClass storage = storage_class_of(emitted_address_space(e->m->target, v->type->address_space));
  if (storage == SpvStorageClassFunction || storage == SpvStorageClassGeneric)
    fail_on(e->m, v, "a global cannot be in address space %u; use 1 (global), 2 (constant) or 3 (local)",
            (unsigned)v->type->address_space);
  uint32_t data_type = is_untyped_pointer(e, v->type) ? type_id(e, as_global(v)->value_type) : 0;
  Writer w = begin_instruction(e, SECTION_GLOBALS, data_type ? SpvOpUntypedVariableKHR : SpvOpVariable);
  put_word(&w, type);
  put_word(&w, id);
  put_word(&w, storage);
  if (data_type) put_word(&w, data_type);
  if (emitted_operand_count(v)) put_operand(&w, emitted_operand(e, v, 0));
  end_instruction(&w);
}

static void emit_constant(Emitter *e, const Value *v, uint32_t id) {
  const Value *cause = e->cause;
  if (v->op == OP_GLOBAL) e->cause = v;
  e->global_variable_count += v->op == OP_GLOBAL;
  if (op_in(v->op, OPS_EXPRESSION | OPS_SELECTED)) {
    emit_single_operation(e, section_of(v), v, id);
  } else {
    uint32_t type = type_id(e, v->type);
    switch (v->op) {
    case OP_CONST_INT:
    case OP_CONST_FLOAT: emit_number(e, v, type, id); break;
    case OP_CONST_NULL:
      if (!has_null(v->type)) fail_on(e->m, e->cause, "SPIR-V has no null of the type %s", type_text(e->m, v->type));
      emit_words(e, SECTION_GLOBALS, SpvOpConstantNull, WORDS(type, id));
      break;
    case OP_UNDEF:
    case OP_POISON: emit_words(e, SECTION_GLOBALS, SpvOpUndef, WORDS(type, id)); break;
    case OP_CONST_AGGREGATE: emit_composite(e, v, type, id); break;
    case OP_GLOBAL: emit_variable(e, v, type, id); break;
    default: fail_on(e->m, e->cause, "an operand, '%s', cannot be expressed in SPIR-V", op_spelling(v->op));
    }
  }
  if (has_extra(v)) emit_annotations(e, id, v);
  e->cause = cause;
}

static bool is_specialized(const Value *v) {
  if (v->op == OP_SPIRV) return v->spirv.opcode < SpvOpConstantTrue || v->spirv.opcode > SpvOpConstantNull;
  return is_symbol(v) || is_constant_expression(v);
}

static void start_constant(Emitter *e, const Value *v) {
  ConstantState *state = constant_state(e, v);
  state->id = new_id(e);
  state->is_specialized = is_specialized(v);
  state->is_pending = v->op != OP_FUNCTION;
  if (state->is_pending) VEC_PUSH(e->arena, &e->pending, (PendingConstant){v, 0});
}

uint32_t constant_id(Emitter *e, const Value *constant) {
  if (constant_state(e, constant)->id) return constant_state(e, constant)->id;
  uint32_t floor = e->pending.count;
  start_constant(e, constant);
  while (e->pending.count > floor) {
    const Value *v = VEC_LAST(&e->pending).value;
    uint32_t index = VEC_LAST(&e->pending).next_operand++;
    if (index == emitted_operand_count(v)) {
      e->pending.count--;
      constant_state(e, v)->is_pending = false;
      emit_constant(e, v, constant_state(e, v)->id);
      continue;
    }
    const Value *part = emitted_operand(e, v, index);
    if (op_in(part->op, OPS_NO_ID)) continue;
    if (!is_constant(part)) fail_on(e->m, e->cause, "a constant needs constant operands");
    if (!constant_state(e, part)->id)
      start_constant(e, part);
    else if (constant_state(e, part)->is_pending)
      fail_on(e->m, is_symbol(part) ? part : e->cause,
              "an initialiser depends on its own variable's address, which SPIR-V cannot express");
  }
  return constant_state(e, constant)->id;
}

// Emits the module's roots in order. Extended instructions may refer to later ones, so they all get their ids first.
void emit_roots(Emitter *e) {
  const ValueVec *roots = &e->m->roots;
  for (uint32_t i = 0; i < roots->count; i++)
    if (roots->items[i]->op == OP_EXT_INST) constant_state(e, roots->items[i])->id = new_id(e);
  for (uint32_t i = 0; i < roots->count; i++) {
    const Value *root = value_current(roots->items[i]);
    uint32_t id = constant_id(e, root);
    if (root->op != OP_EXT_INST) continue;
    for (uint32_t j = 0; j < root->count; j++)
      if (!op_in(operand(root, j)->op, OPS_NO_ID)) constant_id(e, operand(root, j));
    emit_constant(e, root, id);
  }
}
