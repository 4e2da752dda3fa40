// Reads what only lowered IR has, in the forms that print_lowered.c describes. The other parts of the parser come here
// only once the word "lowered" has opened the file.
#include "llvm/text/parser.h"

#include "ir/intrinsic.h"
#include "spirv/grammar.h"

// Only --passes may read lowered IR. It could hold anything that lowering would have refused, so it is never emitted.
void parse_lowered_heading(Parser *p) {
  if (!at(p, TOKEN_WORD) || !str_is(current(p)->text, "lowered")) return;
  if (!runs_chosen_passes(p->m->options)) fail_at(p->m->ctx, here(p), "this is lowered IR, which only --passes reads");
  p->m->is_lowered_text = true;
  advance(p);
}

// These words are not keywords, so that they mean nothing in LLVM's own text.
bool accept_lowered(Parser *p, const char *word) {
  return p->m->is_lowered_text && at(p, TOKEN_WORD) && str_is(current(p)->text, word) && accept(p, TOKEN_WORD);
}

// "$3". A use before the definition makes the value, and the definition fills it in, since these may form cycles.
static Value *spirv_constant_of(Parser *p, NameBinding *binding, const Token *name, Type *type) {
  if (!binding->item) binding->item = const_spirv_distinct(p->m, SpvOpNop, type, NO_VALUES);
  Value *constant = binding->item;
  if (constant->type != type && !types_match(p->m, constant->type, type))
    fail_at(p->m->ctx, position_of(p, name), "'%s' has another type above", name_spelling(p, name));
  return constant;
}

Value *parse_spirv_constant(Parser *p, Type *type) {
  Value *constant = spirv_constant_of(p, names_use(p, &p->spirv_constants, current(p)), current(p), type);
  advance(p);
  return constant;
}

static Value *parse_spirv_operand(Parser *p) {
  if (at(p, TOKEN_INTEGER)) return const_literal(p->m, (uint32_t)parse_unsigned(p, UINT32_MAX));
  if (at(p, TOKEN_STRING)) return const_string(p->m, parse_string(p));
  if (at(p, TOKEN_COMDAT)) return parse_spirv_constant(p, p->m->void_type);
  return accept_word(p, KW_type) ? const_type(p->m, parse_type(p)) : parse_typed_value(p);
}

// Checks that the operands which the grammar requires are there, and are of the right kind, as passes assume so.
// Optional operands, and the parameters of enumerants, are not checked.
static void check_operands(Parser *p, Position position, const GrammarEntry *entry, ValueVec operands) {
  uint32_t first = !!(entry->flags & ENTRY_HAS_TYPE) + !!(entry->flags & ENTRY_HAS_RESULT);
  for (uint32_t i = first; i < entry->operand_count; i++) {
    OperandForm form = spirv_entry_operands(entry)[i];
    if (form.quantifier != QUANTIFIER_ONE) return;
    const Value *v = i - first < operands.count ? operands.items[i - first] : NULL;
    bool is_id = spirv_kind_category(form.kind) == KIND_ID;
    if (!v || is_id == (v->op == OP_LITERAL || v->op == OP_STRING) ||
        (form.kind == SpvKindLiteralString) != (v->op == OP_STRING))
      fail_at(p->m->ctx, position, "operand %u of %s must be of the kind %s", (unsigned)(i - first + 1),
              spirv_entry_name(entry), spirv_kind_name(form.kind));
  }
}

// The number of `entry`, which the current word names. What the grammar lacks is written as a number.
static uint32_t parse_number_of(Parser *p, const GrammarEntry *entry, const char *what) {
  if (!entry && at(p, TOKEN_INTEGER)) return (uint32_t)parse_unsigned(p, UINT32_MAX);
  if (!entry) expected(p, what);
  advance(p);
  return entry->value;
}

// After the opening word. The text has the newest first.
static const Decoration *parse_decorations(Parser *p, SpvKind kind) {
  const Decoration *list = NULL, **end = &list;
  Function *fn = p->fn;
  p->fn = NULL; // so that the operands are constants
  parser_enter(p, "decorations are");
  expect(p, '(');
  for (uint32_t i = 0; list_continues(p, ')', i); i++) {
    int32_t member = accept_lowered(p, "member") ? (int32_t)parse_unsigned(p, INT32_MAX) : NO_MEMBER;
    Position position = here(p);
    uint32_t number = parse_number_of(p, spirv_enumerant_named(kind, current(p)->text),
                                      kind == SpvKindDecoration ? "a decoration" : "an execution mode");
    ValueVec operands = {0};
    while (!at(p, ',') && !at(p, ')')) {
      Value *v = parse_spirv_operand(p);
      VEC_PUSH(p->m->scratch, &operands, v);
    }
    if (spirv_enumerant(kind, number)) check_operands(p, position, spirv_enumerant(kind, number), operands);
    *end = decoration_new(p->m, NULL, number, member, operands.items, operands.count);
    end = &((Decoration *)*end)->next;
  }
  parser_leave(p);
  p->fn = fn;
  return list;
}

// After "length": the specialisation constant that is an array's length, as in "(i32 $0)".
static Type *parse_specialized_length(Parser *p, const Type *array) {
  Type shape = *array;
  expect(p, '(');
  Type *type = parse_type(p);
  if (type->kind != TYPE_INT || !at(p, TOKEN_COMDAT)) expected(p, "an integer specialisation constant");
  shape.length_constant = parse_spirv_constant(p, type);
  expect(p, ')');
  return type_intern(p->m, &shape);
}

Type *parse_lowered_type_suffix(Parser *p, Type *type) {
  if (type->kind == TYPE_ARRAY && accept_lowered(p, "length")) type = parse_specialized_length(p, type);
  Position position = here(p);
  if (!accept_lowered(p, "layout")) return type;
  if (type->flags & TYPE_IDENTIFIED) fail_at(p->m->ctx, position, "a named struct has its layout in its definition");
  Type shape = *type;
  shape.decorations = parse_decorations(p, SpvKindDecoration);
  return type_intern(p->m, &shape);
}

void parse_struct_layout(Parser *p, Type *named) {
  if (accept_lowered(p, "layout")) named->decorations = parse_decorations(p, SpvKindDecoration);
}

Type *parse_signed_type(Parser *p) {
  Str word = current(p)->text;
  uint64_t bits;
  if (!p->m->is_lowered_text || !at(p, TOKEN_WORD) || !str_eat(&word, "si") || !str_eat_number(&word, &bits) ||
      word.size || bits > UINT32_MAX)
    expected(p, "a type");
  advance(p);
  return type_intern(p->m, &(Type){.kind = TYPE_INT, .flags = TYPE_SIGNED, .bits = (uint32_t)bits});
}

const Decoration *parse_value_decorations(Parser *p) {
  return accept_lowered(p, "decorated") ? parse_decorations(p, SpvKindDecoration) : NULL;
}

void parse_lowered_suffix(Parser *p, Value *v) {
  Module *m = p->m;
  Position position = here(p);
  if (accept_lowered(p, "as")) {
    Type *type = parse_type(p);
    if (!types_match(m, type, v->type))
      fail_at(m->ctx, position, "this has the type %s, which is no form of %s", type_text(m, v->type),
              type_text(m, type));
    v->type = type;
  } else if (is_instruction(v) && !op_spells_result_type(v->op)) {
    v->type = type_plain(m, v->type);
  }
  const Decoration *decorations = parse_value_decorations(p);
  if (decorations) value_set_decorations(m, v, decorations);
}

bool parse_spirv_operation(Parser *p, Value *shape) {
  bool is_extended = accept_lowered(p, "extinst");
  if (!is_extended && !accept_lowered(p, "spirv")) return false;
  *shape = (Value){.op = is_extended ? OP_EXT_INST : OP_SPIRV, .flags = parse_flags(p)};
  SpvSet set = 0;
  if (is_extended && !spirv_set_named(current(p)->text, &set)) expected(p, "a set such as 'OpenCL.std'");
  if (is_extended) advance(p);
  Position position = here(p);
  Str name = current(p)->text;
  uint32_t opcode = parse_number_of(p, is_extended ? spirv_extended_named(set, name) : spirv_op_entry_named(name),
                                    "the name of a SPIR-V instruction");
  ValueVec operands = {0};
  expect(p, '(');
  while (list_continues(p, ')', operands.count)) {
    Value *v = parse_spirv_operand(p);
    VEC_PUSH(p->m->scratch, &operands, v);
  }
  const GrammarEntry *entry = is_extended ? spirv_extended(set, opcode) : spirv_op_entry(opcode);
  if (entry) check_operands(p, position, entry, operands);
  shape->spirv.opcode = opcode;
  shape->spirv.set = set;
  shape->slots = operands.items;
  shape->count = operands.count;
  shape->type = accept_word(p, KW_to) ? parse_type(p) : p->m->void_type;
  return true;
}

static void parse_spirv_definition(Parser *p) {
  Token name = *current(p);
  advance(p);
  expect(p, '=');
  Value shape;
  if (!parse_spirv_operation(p, &shape)) expected(p, "'spirv' or 'extinst'");
  Value *constant = spirv_constant_of(p, names_define(p, &p->spirv_constants, &name), &name, shape.type);
  constant->op = shape.op;
  constant->type = shape.type;
  constant->spirv = shape.spirv;
  set_operands(p->m, constant, shape.slots, shape.count);
  parse_lowered_suffix(p, constant);
}

// "(@a, @b)" with their types, or "($0, $1)".
static void parse_listed(Parser *p, ValueVec *list, bool are_variables) {
  expect(p, '(');
  for (uint32_t i = 0; list_continues(p, ')', i); i++) {
    Position position = here(p);
    Value *v = parse_spirv_operand(p);
    if (are_variables ? v->op != OP_GLOBAL : v->op != OP_SPIRV && v->op != OP_EXT_INST)
      fail_at(p->m->ctx, position, "expected %s", are_variables ? "a variable from above" : "a name such as '$0'");
    VEC_PUSH(p->m->arena, list, v);
  }
}

bool parse_lowered_entity(Parser *p) {
  if (p->m->is_lowered_text && at(p, TOKEN_COMDAT))
    parse_spirv_definition(p);
  else if (accept_lowered(p, "roots"))
    parse_listed(p, &p->m->roots, false);
  else
    return false;
  return true;
}

Type *parse_pointee_hint(Parser *p) {
  if (!accept_lowered(p, "pointee")) return NULL;
  expect(p, '(');
  Type *hint = parse_type(p);
  expect(p, ')');
  return hint;
}

void parse_lowered_function_suffix(Parser *p, Function *fn) {
  parse_lowered_suffix(p, &fn->value);
  fn->result_pointee_hint = parse_pointee_hint(p);
  if (accept_lowered(p, "control")) fn->control = (uint32_t)parse_unsigned(p, UINT32_MAX);
  if (accept_lowered(p, "imported")) fn->intrinsic = INTRINSIC_NONE;
  if (!accept_lowered(p, "entry_point")) return;
  EntryPoint *entry = fn->entry_point = ARENA_NEW(p->m->arena, EntryPoint);
  const GrammarEntry *model = spirv_enumerant_named(SpvKindExecutionModel, current(p)->text);
  if (!model) expected(p, "an execution model such as 'Kernel'");
  advance(p);
  entry->model = model->value;
  entry->name = parse_string(p);
  if (accept_lowered(p, "modes")) entry->modes = parse_decorations(p, SpvKindExecutionMode);
  if (accept_lowered(p, "interface")) parse_listed(p, &entry->interface, true);
}
