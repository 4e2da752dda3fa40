// Builtin variables. Front ends declare them in ordinary address spaces and read them through any kind of pointer,
// but SPIR-V keeps them in Input, from which no cast leads. So each read becomes a load of the whole variable.
#include "builtin/builtin.h"
#include "builtin/family.h"

bool variable_built_in(const Value *v, uint32_t *built_in) {
  const Decoration *decoration = v->op == OP_GLOBAL ? find_decoration(v, SpvDecorationBuiltIn) : NULL;
  if (!decoration || !decoration->count) return false;
  *built_in = (uint32_t)decoration->operands[0]->bits;
  return true;
}

Global *builtin_input(Module *m, uint32_t built_in, Type *type) {
  Buffer text = {.arena = m->scratch};
  buffer_text(&text, "__spirv_BuiltIn");
  buffer_text(&text, spirv_enumerant_name(SpvKindBuiltIn, built_in));
  Str name = buffer_finish(&text);
  Value *symbol = module_find_symbol(m, name);
  uint32_t found = 0;
  if (symbol && variable_built_in(symbol, &found) && found == built_in) return as_global(symbol);
  // An unmangled function may have the name. It is about to go.
  if (symbol && symbol->op == OP_FUNCTION && function_is_declaration(as_function(symbol)))
    symbol_set_name(m, symbol, str_format(m->arena, "%.*s.function", STR_ARG(name)));
  Global *g = global_new(m, arena_copy_str(m->arena, name), type, SPACE_INPUT);
  g->is_constant = true;
  decorate_word(m, &g->value, SpvDecorationBuiltIn, built_in);
  return g;
}

// A pointer into a builtin variable.
typedef struct InputPlace {
  Global *variable; // the one to load from
  Value *offset;    // in bytes, as an i32
  Value *chosen;    // or the whole value, if the pointer was a choice among variables of that one's type
} InputPlace;

typedef struct Rewriter {
  Module *m;
  Global *const *to;
  uint32_t id_bound;
  InputPlace *places; // by value id, made when the first is needed
  uint32_t place_count;
  ValueVec pointers; // the instructions that have places
} Rewriter;

static bool derives_pointer(const Value *v) {
  return (v->op == OP_GEP || v->op == OP_BITCAST || v->op == OP_ADDRSPACECAST) && v->type->kind == TYPE_POINTER;
}

static Global *variable_under(const Rewriter *w, const Value *v) {
  while (is_constant(v) && derives_pointer(v)) v = operand(v, 0);
  if (v->op == OP_GLOBAL) return v->id < w->id_bound ? w->to[v->id] : NULL;
  return is_instruction(v) && v->id < w->place_count ? w->places[v->id].variable : NULL;
}

static Value *offset_of(const Rewriter *w, Builder *b, const Value *pointer) {
  if (is_instruction(pointer)) return w->places[pointer->id].offset;
  if (pointer->op == OP_GLOBAL) return const_i32(w->m, 0);
  Value *offset = offset_of(w, b, operand(pointer, 0));
  return pointer->op == OP_GEP ? build_gep_offset(b, pointer, offset) : offset;
}

static Value *whole_value(const Rewriter *w, Builder *b, const Value *pointer) {
  if (is_instruction(pointer) && w->places[pointer->id].chosen) return w->places[pointer->id].chosen;
  Global *variable = variable_under(w, pointer);
  return build_load(b, variable->value_type, &variable->value, 0);
}

static Value *read_place(const Rewriter *w, Builder *b, const Value *pointer, Type *type) {
  Module *m = b->m;
  Value *whole = whole_value(w, b, pointer);
  InputPlace place = {.offset = offset_of(w, b, pointer)};
  Type *whole_type = whole->type;
  uint64_t offset = 0;
  bool is_fixed = const_as_int(place.offset, &offset);
  if (type == whole_type && is_fixed && offset == 0) return whole;
  if (whole_type->kind == TYPE_VECTOR && type == whole_type->element && is_fixed && offset % type_size(m, type) == 0 &&
      offset / type_size(m, type) < whole_type->length)
    return build_extract(b, whole, (uint32_t)(offset / type_size(m, type)));
  return build_load(b, type, build_byte_offset(b, build_private_copy(b, whole), place.offset), 1);
}

typedef Value *PartOfPlace(const Rewriter *w, Builder *b, const Value *pointer);

static Value *build_merged(Rewriter *w, Value *inst, PartOfPlace *part, Type *type) {
  Builder b = builder_before(w->m, inst);
  if (inst->op == OP_SELECT) {
    Value *if_true = part(w, &b, operand(inst, 1));
    return build_select(&b, operand(inst, 0), if_true, part(w, &b, operand(inst, 2)));
  }
  Value *phi = build_phi(&b, type);
  for (uint32_t i = 0; i < phi_count(inst); i++) {
    b = builder_before(w->m, phi_block(inst, i)->last);
    phi_add(w->m, phi, part(w, &b, phi_value(inst, i)), phi_block(inst, i));
  }
  return phi;
}

// A phi or a select of pointers becomes one of offsets, and one of values too if the variables differ.
static InputPlace merged_place(Rewriter *w, Value *inst, Global *variable) {
  uint32_t first = inst->op == OP_SELECT, step = inst->op == OP_SELECT ? 1 : 2;
  bool is_choice = false;
  for (uint32_t i = first; i < inst->count; i += step) {
    const Value *pointer = operand(inst, i);
    const Global *other = variable_under(w, pointer);
    if (!other || other->value_type != variable->value_type) return (InputPlace){0};
    is_choice |= other != variable || (is_instruction(pointer) && w->places[pointer->id].chosen);
  }
  Value *offset = build_merged(w, inst, offset_of, w->m->i32);
  return (InputPlace){variable, offset, is_choice ? build_merged(w, inst, whole_value, variable->value_type) : NULL};
}

// The copy reads a private copy of the whole variable instead.
static void copy_from_variable(Rewriter *w, Builder *b, Value *call) {
  Value *room = build_private_copy(b, whole_value(w, b, operand(call, 1)));
  Value *source = build_byte_offset(b, room, offset_of(w, b, operand(call, 1)));
  build_intrinsic(b, INTRINSIC_MEMCPY, call->type,
                  VALUES(operand(call, 0), source, operand(call, 2), operand(call, 3)));
  value_remove(call);
}

static _Noreturn void fail_variable_use(Module *m, const Value *inst, const Global *variable) {
  fail_on(m, inst, "the builtin variable '%.*s' can only be read", STR_ARG(value_name(&variable->value)));
}

static void rewrite_use(Rewriter *w, Value *inst, Global *variable) {
  Module *m = w->m;
  Builder b = builder_before(m, inst);
  if (inst->op == OP_LOAD) {
    if (operand(inst, 0) == &variable->value && inst->type == variable->value_type) return;
    value_replace(inst, read_place(w, &b, operand(inst, 0), inst->type));
    return;
  }
  bool copies = intrinsic_of(inst) == INTRINSIC_MEMCPY || intrinsic_of(inst) == INTRINSIC_MEMMOVE;
  if (copies && !variable_under(w, operand(inst, 0))) {
    copy_from_variable(w, &b, inst);
    return;
  }
  InputPlace place = {0};
  if (derives_pointer(inst)) {
    const Value *base = operand(inst, 0);
    place = (InputPlace){variable, offset_of(w, &b, base), is_instruction(base) ? w->places[base->id].chosen : NULL};
    if (inst->op == OP_GEP) place.offset = build_gep_offset(&b, inst, place.offset);
  } else if (inst->op == OP_SELECT || inst->op == OP_PHI) {
    place = merged_place(w, inst, variable);
  }
  if (!place.offset) fail_variable_use(m, inst, variable);
  if (!w->places) {
    w->place_count = inst->block->function->value_count;
    w->places = ARENA_ARRAY(m->scratch, InputPlace, w->place_count);
  }
  w->places[inst->id] = place;
  VEC_PUSH(m->scratch, &w->pointers, inst);
}

static Global *variable_used_by(const Rewriter *w, const Value *inst) {
  for (uint32_t i = 0; i < inst->count; i++) {
    const Value *v = operand(inst, i);
    Global *variable = v->type->kind == TYPE_POINTER ? variable_under(w, v) : NULL;
    if (variable) return variable;
  }
  return NULL;
}

static void rewrite_uses(Rewriter *w, Function *fn) {
  FOR_BODY (inst, fn) {
    Global *variable = variable_used_by(w, inst);
    if (variable) rewrite_use(w, inst, variable);
  }
  if (!w->pointers.count) return;
  // The walk met each phi before the values that reach it along a back edge.
  FOR_BLOCKS (block, fn)
    FOR_PHIS (phi, block) {
      const Global *variable = variable_used_by(w, phi);
      if (variable && !variable_under(w, phi)) fail_variable_use(w->m, phi, variable);
    }
  for (uint32_t i = 0; i < w->pointers.count; i++) value_remove(w->pointers.items[i]);
}

void load_variables_whole(Module *m, Function *fn, Global *const *to, uint32_t id_bound) {
  ArenaMark mark = arena_mark(m->scratch);
  rewrite_uses(&(Rewriter){m, to, id_bound}, fn);
  arena_release(m->scratch, mark);
}

// A definition comes before its uses, except for a phi's, which is why those are looked at last.
bool only_loads_variables(Module *m, Function *fn, Global *const *variables, uint32_t id_bound) {
  Rewriter w = {m, variables, id_bound, ARENA_ARRAY(m->scratch, InputPlace, fn->value_count), fn->value_count};
  FOR_BODY (inst, fn) {
    Global *variable = variable_used_by(&w, inst);
    if (variable && derives_pointer(inst))
      w.places[inst->id].variable = variable;
    else if (variable && inst->op != OP_LOAD)
      return false;
  }
  FOR_BLOCKS (block, fn)
    FOR_PHIS (phi, block)
      if (variable_used_by(&w, phi)) return false;
  return true;
}

void lower_builtin_variables(Module *m) {
  Global **inputs = NULL;
  uint32_t id_bound = m->constant_count;
  FOR_GLOBALS (g, m) {
    Str name = value_name(&g->value);
    if (g->value.op != OP_GLOBAL || g->value.id >= id_bound || !str_eat(&name, "__spirv_BuiltIn")) continue;
    const GrammarEntry *built_in = spirv_enumerant_named(SpvKindBuiltIn, name);
    if (!built_in || (g->value_type->traits & TRAIT_UNSIZED)) continue;
    uint32_t address_space = g->value.type->address_space;
    if (address_space == SPACE_INPUT || address_space == SPACE_OUTPUT) {
      decorate_word(m, &g->value, SpvDecorationBuiltIn, built_in->value);
      continue;
    }
    if (!inputs) inputs = ARENA_ARRAY(m->scratch, Global *, id_bound);
    symbol_set_name(m, &g->value, STR(""));
    inputs[g->value.id] = builtin_input(m, built_in->value, g->value_type);
  }
  if (!inputs) return;
  FOR_DEFINITIONS (fn, m) load_variables_whole(m, fn, inputs, id_bound);
  // What is left of a variable's uses is in initialisers such as llvm.used.
  FOR_GLOBALS (g, m) {
    if (g->value.id < id_bound && inputs[g->value.id]) value_replace(&g->value, const_poison(m, g->value.type));
  }
}
