// Walks each function that holds an illegal type, in dominator order, and rebuilds the instructions that touch one from
// the pieces that split.h describes. It also retypes signatures and globals.
//
//   %r = add i24 %x, %y  ->  %sum = add i32 %x, %y
//                            %r = and i32 %sum, 0xFFFFFF
#include "ir/cfg.h"
#include "legalize/legalize.h"
#include "legalize/plain.h"
#include "legalize/split.h"
#include "spirv/target.h"

static bool has_bool(const Type *type) { return (type->traits & TRAIT_BOOL) != 0; }
static bool is_kernel(const Function *fn) { return fn && fn->entry_point && fn->convention == CONVENTION_SPIR_KERNEL; }

// The host sets a kernel's argument as bytes in LLVM's layout, which only a single number keeps when it is split.
// Drivers take a struct or an array in no other way.
static bool passes_in_memory(Splitter *s, const Function *fn, Type *type) {
  if (!is_kernel(fn) || (type->kind != TYPE_VECTOR && !type_is_aggregate(type) && !is_wide_int(s->m, type)))
    return false;
  if (type_is_aggregate(type) && !(type->traits & (TRAIT_HANDLE | TRAIT_UNSIZED))) return true;
  return needs_split(s, type) || memory_form(&s->forms, type) != type;
}

static Type *legal_signature(Splitter *s, const Function *fn, Type *type) {
  Module *m = s->m;
  Type **parameters = ARENA_ARRAY(m->scratch, Type *, type->member_count);
  Type *result = needs_split(s, type->element) ? shape_of(s, type->element)->packed : type->element;
  bool changes = result != type->element;
  for (uint32_t i = 0; i < type->member_count; i++) {
    Type *parameter = type->members[i];
    parameters[i] = passes_in_memory(s, fn, parameter) ? type_pointer(m, SPACE_FUNCTION)
                    : needs_split(s, parameter)        ? shape_of(s, parameter)->packed
                                                       : parameter;
    changes |= parameters[i] != parameter;
  }
  return changes ? type_function(m, result, parameters, type->member_count, type->flags & TYPE_VARIADIC) : type;
}

static void legalize_attribute_set(Splitter *s, AttrSet *set, const Function *fn, Type *type) {
  Module *m = s->m;
  bool in_memory = type && passes_in_memory(s, fn, type);
  if (type && (in_memory || shape_of(s, type)->count > 1))
    set->kinds &= ~((uint64_t)1 << ATTR_SIGN_EXT | (uint64_t)1 << ATTR_ZERO_EXT);
  if (in_memory) {
    attr_add(set, ATTR_BY_VAL);
    set->type = type;
  }
  Type *form = set->type ? memory_form(&s->forms, set->type) : NULL;
  if (form == set->type && !in_memory) return;
  if (!set->alignment) set->alignment = type_alignment(m, set->type);
  set->type = in_memory && form->kind != TYPE_STRUCT ? type_struct(m, &form, 1, false) : form;
}

static bool has_illegal_attribute(Splitter *s, const AttrList *attrs) {
  for (uint32_t i = 0; attrs && i < attrs->parameter_count; i++)
    if (attrs->parameters[i].type && memory_form(&s->forms, attrs->parameters[i].type) != attrs->parameters[i].type)
      return true;
  return false;
}

// `signature` is the one from before.
static const AttrList *legal_attributes(Splitter *s, const AttrList *attrs, const Function *fn, const Type *signature) {
  AttrList *copy = attrs_copy(s->m, attrs, signature->member_count);
  legalize_attribute_set(s, &copy->result, NULL, signature->element);
  for (uint32_t i = 0; i < copy->parameter_count; i++)
    legalize_attribute_set(s, &copy->parameters[i], fn, i < signature->member_count ? signature->members[i] : NULL);
  return copy;
}

// Splits an argument or a call's result. It clears the bits above an odd width, where the host or another module may
// have left anything.
static Split receive(Splitter *s, Type *type, Value *packed) {
  Split x = split_unpack(s, type, packed);
  if (type->kind != TYPE_INT || shape_of(s, type)->words > 1 || packed->type == type) return x;
  return split_resize(s, (Split){packed->type, x.pieces}, type, false);
}

static Value *copy_on_packed(Splitter *s, Value *inst) {
  Value **values = ARENA_ARRAY(s->m->scratch, Value *, inst->count);
  for (uint32_t i = 0; i < inst->count; i++) values[i] = split_pack(s, split_value(s, operand(inst, i)));
  return build_copy(s, shape_of(s, inst->type)->packed, values, inst->count);
}

// An undefined aggregate is not made zero for the sake of its narrow parts, since SwiftShader crashes on a constant
// that is inserted into a null. So a part is cut to its width as it comes out.
static Split split_extract_value(Splitter *s, Value *inst) {
  Value *part = copy_on_packed(s, inst);
  if (!is_missing_narrow(s, inst->type)) return split_unpack(s, inst->type, part);
  return split_resize(s, split_of_piece(s, part->type, part), inst->type, false);
}

static Split split_call(Splitter *s, Value *call) {
  if (intrinsic_of(call)) fail_on(s->m, call, "the target lacks this intrinsic for these types");
  Value *copy = copy_on_packed(s, call);
  copy->source_type = legal_signature(s, NULL, call->source_type);
  if (call_attrs(call)) extra_of(copy)->attrs = legal_attributes(s, call_attrs(call), NULL, call->source_type);
  return receive(s, call->type, copy);
}

// A wide selector becomes the number of its case.
static void legalize_switch(Splitter *s, Value *inst) {
  Module *m = s->m;
  Split selector = split_value(s, operand(inst, 0));
  bool is_wide = shape_of(s, selector.type)->words > 1;
  Value *number = is_wide ? const_i32(m, 0) : split_to_index(s, selector, false);
  for (uint32_t i = 2; i < inst->count; i += 2) {
    Split label = split_value(s, operand(inst, i));
    Value *new_label = is_wide ? const_i32(m, i / 2) : const_int(m, number->type, label.pieces[0]->bits);
    if (is_wide) number = build_select(&s->b, split_compare(s, ICMP_EQ, selector, label), new_label, number);
    set_operand(inst, i, new_label);
  }
  set_operand(inst, 0, number);
}

static void legalize_alloca(Splitter *s, Value *inst) {
  Type *type = inst->source_type;
  if (inst->count) set_operand(inst, 0, split_to_index(s, split_value(s, operand(inst, 0)), false));
  inst->source_type = (inst->count ? memory_form : variable_form)(&s->forms, type);
  if (inst->source_type != type && !value_alignment(inst)) value_set_alignment(inst, type_alignment(s->m, type));
  inst_note(inst);
}

static bool is_lanewise_spirv(const Value *inst) {
  for (uint32_t i = 0; i < inst->count; i++)
    if (operand(inst, i)->type->traits & (TRAIT_AGGREGATE | TRAIT_ODD_INT | TRAIT_BFLOAT) ||
        (operand(inst, i)->type->kind == TYPE_VECTOR && type_lanes(operand(inst, i)->type) != type_lanes(inst->type)))
      return false;
  if (type_is_aggregate(inst->type) || inst->type->traits & (TRAIT_ODD_INT | TRAIT_BFLOAT)) return false;
  // OpenCL.std's select means something else on a scalar, which 8 and 16 lanes never leave.
  if (operation_code(inst) == IN_OPENCL(Select)) return (inst->type->traits & TRAIT_LONG_VECTOR) != 0;
  return is_lanewise_operation(operation_code(inst));
}

static Type *first_illegal_type(Splitter *s, const Value *inst) {
  if (needs_split(s, inst->type)) return inst->type;
  for (uint32_t i = 0; i < inst->count; i++)
    if (needs_split(s, operand(inst, i)->type)) return operand(inst, i)->type;
  return NULL;
}

static Split split_spirv(Splitter *s, Value *inst) {
  if (!is_spirv(inst, SpvOpFreezeKHR) && (s->missing_widths || !is_lanewise_spirv(inst)))
    fail_on(s->m, inst, "this needs the type %s, which the target lacks without an extension",
            type_text(s->m, first_illegal_type(s, inst)));
  return split_lanewise(s, inst);
}

static bool has_bool_operand(const Value *inst, uint32_t first) {
  for (uint32_t i = first; i < inst->count; i++)
    if (has_bool(operand(inst, i)->type)) return true;
  return false;
}

// For an instruction whose values all have legal types.
static bool misuses_legal_types(Splitter *s, Value *inst) {
  switch (inst->op) {
  case OP_AND:
  case OP_OR:
  case OP_XOR: return false;
  case OP_ICMP: return inst->predicate > ICMP_NE && has_bool_operand(inst, 1);
  case OP_SWITCH: return has_bool(operand(inst, 0)->type);
  case OP_EXTRACT_ELEMENT:
  case OP_INSERT_ELEMENT: return has_bool_operand(inst, inst->count - 1);
  case OP_LOAD: return !is_whole_access(s, inst->type);
  case OP_STORE: return !is_whole_access(s, operand(inst, 1)->type);
  case OP_ALLOCA: return true;
  case OP_GEP:
    if (has_bool_operand(inst, 1)) return true;
    return (s->layouts_differ || inst->source_type->traits & (s->suspect_traits | TRAIT_BOOL | TRAIT_EMPTY_ARRAY)) &&
           !gep_keeps_type(&s->forms, inst->source_type, inst->count > 1 ? operand(inst, 1) : NULL);
  case OP_CALL: return has_extra(inst) && !intrinsic_of(inst) && has_illegal_attribute(s, call_attrs(inst));
  default:
    if (op_in(inst->op, OPS_INT_BINARY) && !op_in(inst->op, OPS_BITWISE)) return has_bool(inst->type);
    return op_in(inst->op, OPS_CAST) && inst->op != OP_ADDRSPACECAST &&
           (has_bool(inst->type) || has_bool_operand(inst, 0));
  }
}

static Split split_phi(Splitter *s, Value *phi, ValueVec *phis) {
  Split x = split_new(s, phi->type);
  for (uint32_t i = 0; i < shape_of(s, phi->type)->count; i++)
    x.pieces[i] = build_copy(s, piece_type(s, phi->type, i), NO_VALUES);
  VEC_PUSH(s->m->scratch, phis, phi);
  return x;
}

static void fill_phi(Splitter *s, Value *phi) {
  for (uint32_t k = 0; k < phi_count(phi); k++) {
    Split incoming = split_value(s, phi_value(phi, k));
    for (uint32_t i = 0; i < shape_of(s, phi->type)->count; i++)
      phi_add(s->m, s->pieces[phi->id][i], incoming.pieces[i], phi_block(phi, k));
  }
}

static void legalize_instruction(Splitter *s, Value *inst, ValueVec *phis) {
  s->b = builder_before(s->m, inst);
  bool keeps_memory = s->missing_widths != s->forms.missing_widths;
  Split x;
  switch (inst->op) {
  case OP_SWITCH: legalize_switch(s, inst); return;
  case OP_ALLOCA: legalize_alloca(s, inst); return;
  case OP_RET: set_operand(inst, 0, split_pack(s, split_value(s, operand(inst, 0)))); return;
  case OP_STORE:
    if (keeps_memory) {
      split_narrow_store(s, inst);
      return;
    }
    split_store(s, split_value(s, operand(inst, 1)), operand(inst, 0), value_alignment(inst));
    value_remove(inst);
    return;
  case OP_PHI: s->pieces[inst->id] = split_phi(s, inst, phis).pieces; return;
  case OP_LOAD:
    x = keeps_memory ? split_narrow_load(s, inst) : split_load(s, inst->type, operand(inst, 0), value_alignment(inst));
    break;
  case OP_BITCAST: x = split_bitcast(s, inst); break;
  case OP_EXTRACT_ELEMENT: x = split_extract_element(s, inst); break;
  case OP_INSERT_ELEMENT: x = split_insert_element(s, inst); break;
  case OP_SHUFFLE: x = split_shuffle(s, inst); break;
  case OP_EXTRACT_VALUE: x = split_extract_value(s, inst); break;
  case OP_INSERT_VALUE: x = split_unpack(s, inst->type, copy_on_packed(s, inst)); break;
  case OP_CALL: x = intrinsic_is_lanewise(intrinsic_of(inst)) ? split_lanewise(s, inst) : split_call(s, inst); break;
  case OP_SPIRV:
  case OP_EXT_INST: x = split_spirv(s, inst); break;
  default: x = split_lanewise(s, inst); break;
  }
  if (needs_split(s, inst->type)) {
    s->pieces[inst->id] = x.pieces;
    value_remove(inst);
    return;
  }
  // The copies have the decorations, which may not suit what joins them.
  if (has_extra(inst)) extra_of(inst)->decorations = NULL;
  value_replace(inst, x.pieces[0]);
}

// Uses of an argument must see its old type until the body is done, so a placeholder stands for the new one.
static Value **split_arguments(Splitter *s, Function *fn, const Type *signature) {
  Value **stand_ins = ARENA_ARRAY(s->m->scratch, Value *, signature->member_count);
  s->b = builder_at_entry(s->m, fn);
  for (uint32_t i = 0; i < signature->member_count; i++) {
    Type *type = fn->type->members[i];
    if (signature->members[i] == type) continue;
    Value *stand_in = stand_ins[i] = placeholder_new(s->m, signature->members[i], false);
    Split x = passes_in_memory(s, fn, type) ? split_load(s, type, stand_in, 0) : receive(s, type, stand_in);
    s->pieces[fn->arguments[i]->id] = x.pieces;
  }
  return stand_ins;
}

static Value **legalize_body(Splitter *s, Function *fn, const Type *signature) {
  bool splits = fn->traits & s->suspect_traits || s->missing_widths || signature != fn->type;
  if (splits) {
    order_blocks(s->m, fn);
    s->pieces = ARENA_ARRAY(s->m->scratch, Value **, fn->value_count);
  }
  uint32_t first_new = fn->value_count;
  Value **stand_ins = signature != fn->type ? split_arguments(s, fn, signature) : NULL;
  ValueVec phis = {0};
  FOR_BODY (inst, fn) {
    if (inst->id >= first_new) continue;
    for (uint32_t i = 0; stand_ins && i < inst->count; i++) {
      Value *input = operand(inst, i);
      if (input->op == OP_ARGUMENT && s->pieces[input->id] && !needs_split(s, input->type))
        set_operand(inst, i, s->pieces[input->id][0]);
    }
    if ((splits && first_illegal_type(s, inst)) || misuses_legal_types(s, inst)) legalize_instruction(s, inst, &phis);
  }
  for (uint32_t i = 0; i < phis.count; i++) {
    s->b.before = phis.items[i];
    fill_phi(s, phis.items[i]);
  }
  for (uint32_t i = 0; i < phis.count; i++) value_remove(phis.items[i]);
  return stand_ins;
}

static void legalize_hint(Splitter *s, Type **hint) {
  if (*hint) *hint = variable_form(&s->forms, *hint);
}

static void legalize_global(Splitter *s, Global *g) {
  Module *m = s->m;
  uint32_t space = g->value.type->address_space;
  if (space == SPACE_INPUT || space == SPACE_OUTPUT || str_starts_with(value_name(&g->value), "llvm.")) return;
  Value *initializer = global_initializer(g);
  Type *type = g->value_type;
  bool is_computed = initializer && initializer->flags & FLAG_COMPUTED;
  g->value_type = (is_computed ? memory_form : variable_form)(&s->forms, type);
  if (g->value_type != type && !value_alignment(&g->value)) value_set_alignment(&g->value, type_alignment(m, type));
  if (initializer && (is_computed || g->value_type != type))
    global_set_initializer(m, g, memory_constant(&s->forms, initializer, &g->value));
}

// Whether a type with nothing illegal in it needs a form, as under a data layout that is not SPIR-V's own.
static bool any_layout_differs(Splitter *s) {
  const uint32_t obvious = s->suspect_traits | TRAIT_BOOL | TRAIT_EMPTY_ARRAY;
  for (uint32_t i = 0; i < s->m->types.count && !s->m->target->has_logical_pointers; i++) {
    Type *type = s->m->types.items[i];
    if (!(type->traits & obvious) && type->kind != TYPE_POINTER && memory_form(&s->forms, type) != type) return true;
  }
  return false;
}

static bool has_empty_struct(const Module *m) {
  for (uint32_t i = 0; i < m->types.count; i++)
    if (m->types.items[i]->kind == TYPE_STRUCT && m->types.items[i]->member_count == 0) return true;
  return false;
}

static void legalize_function(Splitter *s, Function *fn, bool needs_walk) {
  Module *m = s->m;
  ArenaMark mark = arena_mark(m->scratch);
  Type *signature = legal_signature(s, fn, fn->type);
  bool is_retyped = signature != fn->type;
  uint32_t value_count = fn->value_count;
  Value **stand_ins = fn->first && (needs_walk || is_retyped) ? legalize_body(s, fn, signature) : NULL;
  fn->has_leftovers |= fn->value_count > value_count && (fn->traits & s->suspect_traits || s->missing_widths);
  if (is_retyped || has_illegal_attribute(s, fn->attrs)) fn->attrs = legal_attributes(s, fn->attrs, fn, fn->type);
  if (is_retyped) function_set_type(m, fn, signature);
  legalize_hint(s, &fn->result_pointee_hint);
  for (uint32_t i = 0; i < signature->member_count; i++) {
    legalize_hint(s, &fn->arguments[i]->argument->pointee_hint);
    if (stand_ins && stand_ins[i]) value_replace(stand_ins[i], fn->arguments[i]);
  }
  arena_release(m->scratch, mark);
}

void split_types(Module *m, uint32_t missing_widths) {
  Splitter s = {.m = m, .suspect_traits = suspect_traits(m), .missing_widths = missing_widths, .forms = {.m = m}};
  // With logical pointers, lower_memory has declared each variable without the missing integers.
  if (!m->target->has_logical_pointers) s.forms.missing_widths = missing_widths;
  if (m->target->has_logical_pointers && has_empty_struct(m)) s.suspect_traits |= TRAIT_AGGREGATE;
  s.layouts_differ = any_layout_differs(&s);
  // No trait shows a type that only a call's attribute names.
  bool walks_all = s.layouts_differ || missing_widths;
  FOR_FUNCTIONS (fn, m) walks_all |= has_illegal_attribute(&s, fn->attrs);
  const uint32_t traits =
      s.suspect_traits | TRAIT_BOOL_AS_NUMBER | (m->target->has_logical_pointers ? 0 : TRAIT_EMPTY_ARRAY);
  FOR_FUNCTIONS (fn, m)
    if (!fn->intrinsic) legalize_function(&s, fn, walks_all || fn->traits & traits);
  FOR_GLOBALS (g, m) legalize_global(&s, g);
}

void legalize_types(Module *m) { split_types(m, 0); }
