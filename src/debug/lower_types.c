// Lowers the debug nodes that describe types.
#include "debug/lowering.h"

#include "base/bits.h"
#include "base/limits.h"
#include "ir/storage.h"

// Longer lists are cut short, to fit in one instruction.
enum { MAX_LIST = LIMIT_INSTRUCTION_WORDS - 32, MAX_VECTOR_LENGTH = 4 };

static void add(DebugLowering *l, ValueVec *list, Value *value) {
  if (list->count < MAX_LIST) VEC_PUSH(l->m->scratch, list, value);
}

static ValueVec list_of(DebugLowering *l, Value *const *values, uint32_t count) {
  ValueVec list = {0};
  for (uint32_t i = 0; i < count; i++) add(l, &list, values[i]);
  return list;
}

static Value *basic_type(DebugLowering *l, Str name, uint64_t size, uint32_t encoding, uint32_t flags) {
  Value *values[] = {debug_string(l, name), debug_size(l, size), debug_number(l, encoding), debug_number(l, flags)};
  return debug_shared(l, SpvDebugTypeBasic, values, COUNT_OF(values) - !l->is_non_semantic);
}

// A stand-in for a type that the set cannot describe: a basic type with only its name and its size.
static Value *opaque_type(DebugLowering *l, const Md *type) {
  return basic_type(l, type ? di_string(type, DI_NAME) : STR(DEBUG_VOID_NAME), di_number(type, DI_SIZE),
                    SpvDebugBaseTypeAttributeEncodingUnspecified,
                    debug_flags_of(type, l->set) & SpvDebugInfoFlagsFlagFwdDeclMask);
}

Value *lower_type(DebugLowering *l, const Md *type) {
  Value *v = lower_node(l, type);
  uint32_t number = v ? v->spirv.opcode : SpvDebugInfoNone;
  bool is_type = (number >= SpvDebugTypeBasic && number <= SpvDebugTypeComposite) ||
                 number == SpvDebugTypePtrToMember || number == SpvDebugTypeArrayDynamic ||
                 number == SpvDebugTypeString;
  return is_type ? v : opaque_type(l, type);
}

static Value *lower_basic_type(DebugLowering *l, const Md *type) {
  uint32_t encoding;
  if (!debug_word_to_spirv(TABLE_ENCODING, di_number(type, DI_ENCODING), &encoding) ||
      (encoding > SpvDebugBaseTypeAttributeEncodingUnsignedChar && l->set != SpvSetShaderDebug200))
    return opaque_type(l, type);
  return basic_type(l, di_string(type, DI_NAME), di_number(type, DI_SIZE), encoding, debug_flags_of(type, l->set));
}

static Value *without_typedef(Value *type) { return is_debug(type, SpvDebugTypedef) ? operand(type, 1) : type; }

// spirv-val accepts a typedef only of a basic type. An incomplete type is written as one. Any other typedef is replaced
// by the type that it names.
static Value *lower_typedef(DebugLowering *l, const Md *type) {
  const Md *base_node = di_node(type, DI_BASE_TYPE);
  bool is_incomplete = l->is_non_semantic && (di_number(base_node, DI_FLAGS) & DIFlagFwdDecl);
  Value *base = is_incomplete ? opaque_type(l, base_node) : without_typedef(lower_type(l, base_node));
  if (!is_debug(base, SpvDebugTypeBasic)) return base;
  DeclarationSite at = lower_place(l, type);
  return debug_shared(l, SpvDebugTypedef, VALUES(debug_name(l, type), base, at.source, at.line, at.column, at.parent));
}

static Value *lower_pointer(DebugLowering *l, const Md *type, uint32_t flags) {
  uint64_t space = di_number(type, DI_DWARF_ADDRESS_SPACE);
  bool is_known = space && space - 1 <= SPACE_GENERIC;
  uint32_t storage = storage_class_of(is_known ? (uint32_t)space - 1 : SPACE_FUNCTION);
  return debug_shared(l, SpvDebugTypePointer,
                      VALUES(lower_type(l, di_node(type, DI_BASE_TYPE)), debug_number(l, storage),
                             debug_number(l, debug_flags_of(type, l->set) | flags)));
}

// Only the OpenCL set names the composite that a member belongs to.
static Value *lower_member(DebugLowering *l, const Md *member, Value *owner) {
  Value *type = lower_type(l, di_node(member, DI_BASE_TYPE));
  ValueVec values = list_of(l, VALUES(debug_name(l, member), type, lower_source(l, di_node(member, DI_FILE)),
                                      debug_number(l, di_number(member, DI_LINE)), debug_number(l, 0)));
  if (!l->is_non_semantic) add(l, &values, owner);
  add(l, &values, debug_size(l, di_number(member, DI_OFFSET)));
  add(l, &values, debug_size(l, di_number(member, DI_SIZE)));
  add(l, &values, debug_flags(l, member));
  Value *constant = lower_debug_constant(l, md_value(di_node(member, DI_EXTRA_DATA)));
  if (constant && (di_number(member, DI_FLAGS) & DIFlagStaticMember)) add(l, &values, constant);
  return debug_distinct(l, SpvDebugTypeMember, values.items, values.count);
}

static bool is_class(DebugLowering *l, const Value *v) {
  return is_debug(v, SpvDebugTypeComposite) && operand(v, 1) != debug_number(l, SpvDebugCompositeTypeUnion);
}

// SPIRV-Tools accepts DebugTypeInheritance only in the OpenCL set. Elsewhere a base is a member with no name.
static Value *lower_base_class(DebugLowering *l, const Md *inheritance, Value *owner) {
  Value *base = lower_type(l, di_node(inheritance, DI_BASE_TYPE));
  if (l->is_non_semantic || !is_class(l, base) || !is_class(l, owner)) return lower_member(l, inheritance, owner);
  return debug_distinct(l, SpvDebugTypeInheritance,
                        VALUES(owner, base, debug_size(l, di_number(inheritance, DI_OFFSET)),
                               debug_size(l, di_number(inheritance, DI_SIZE)), debug_flags(l, inheritance)));
}

static Value *lower_derived_type(DebugLowering *l, const Md *type) {
  uint64_t tag = di_number(type, DI_TAG);
  const Md *base = di_node(type, DI_BASE_TYPE);
  uint32_t qualifier;
  if (debug_word_to_spirv(TABLE_QUALIFIER, tag, &qualifier))
    return debug_shared(l, SpvDebugTypeQualifier, VALUES(lower_type(l, base), debug_number(l, qualifier)));
  switch (tag) {
  case DW_TAG_typedef:
  case DW_TAG_template_alias: return lower_typedef(l, type);
  case DW_TAG_pointer_type: return lower_pointer(l, type, 0);
  case DW_TAG_reference_type: return lower_pointer(l, type, SpvDebugInfoFlagsFlagLValueReferenceMask);
  case DW_TAG_rvalue_reference_type: return lower_pointer(l, type, SpvDebugInfoFlagsFlagRValueReferenceMask);
  case DW_TAG_ptr_to_member_type: {
    Value *member = lower_type(l, base);
    return debug_shared(l, SpvDebugTypePtrToMember, VALUES(member, lower_type(l, di_node(type, DI_EXTRA_DATA))));
  }
  case DW_TAG_member:
  case DW_TAG_variable: {
    Value *owner = lower_scope(l, di_node(type, DI_SCOPE));
    if (lowered(l, type)->value) return lowered(l, type)->value;
    return is_debug(owner, SpvDebugTypeComposite) ? lower_member(l, type, owner) : NULL;
  }
  case DW_TAG_inheritance:
  case DW_TAG_friend: return NULL;
  default: return lower_type(l, base);
  }
}

static Value *lower_subroutine_type(DebugLowering *l, const Md *type) {
  const Md *types = di_node(type, DI_TYPES);
  ValueVec values = list_of(l, VALUES(debug_flags(l, type)));
  add(l, &values, md_item(types, 0) ? lower_type(l, md_item(types, 0)) : const_type(l->m, l->m->void_type));
  for (uint32_t i = 1; i < md_count(types); i++) add(l, &values, lower_type(l, md_item(types, i)));
  return debug_shared(l, SpvDebugTypeFunction, values.items, values.count);
}

static bool constant_bound(const Md *node, int64_t *bound) {
  const Value *v = md_value(node);
  if (!v || v->op != OP_CONST_INT || v->type->bits > 64) return false;
  *bound = sign_extend(v->bits, v->type->bits);
  return true;
}

// 0 if it is not known.
static uint64_t constant_length(const Md *range) {
  int64_t count, lower = 0, upper;
  if (constant_bound(di_node(range, DI_COUNT), &count)) return count > 0 ? (uint64_t)count : 0;
  if (!constant_bound(di_node(range, DI_UPPER_BOUND), &upper)) return 0;
  if (di_node(range, DI_LOWER_BOUND) && !constant_bound(di_node(range, DI_LOWER_BOUND), &lower)) return 0;
  return upper >= lower ? (uint64_t)upper - (uint64_t)lower + 1 : 0;
}

static bool is_variable(const Value *v) {
  return is_debug(v, SpvDebugLocalVariable) || is_debug(v, SpvDebugGlobalVariable);
}

static Value *lower_length(DebugLowering *l, const Md *range) {
  const Md *count = di_node(range, DI_COUNT), *type = di_node(count, DI_TYPE);
  bool is_word = di_number(type, DI_SIZE) == 32 || di_number(type, DI_SIZE) == 64;
  Value *variable = is_word && di_number(type, DI_ENCODING) == DW_ATE_unsigned ? lower_node(l, count) : NULL;
  if (is_variable(variable) && is_debug(operand(variable, 1), SpvDebugTypeBasic)) return variable;
  // The OpenCL set has no unknown length. It gets 1, as [0 x T] does.
  return debug_size(l, max_u64(constant_length(range), !l->is_non_semantic));
}

// In version 200: a constant, a variable or an expression.
static Value *lower_bound(DebugLowering *l, const Md *node) {
  int64_t bound;
  if (constant_bound(node, &bound)) return const_signed(l->m, bound == (int32_t)bound ? l->m->i32 : l->m->i64, bound);
  Value *v = lower_node(l, node);
  return is_variable(v) || is_debug(v, SpvDebugExpression) ? v : debug_none(l);
}

static ValueVec lower_bounds(DebugLowering *l, const Md *node, const DiField fields[4], ValueVec values) {
  for (uint32_t i = 0; i < 4; i++) add(l, &values, lower_bound(l, di_node(node, fields[i])));
  return values;
}

static Value *lower_array_200(DebugLowering *l, const Md *type, Value *element) {
  static const DiField dynamic[] = {DI_DATA_LOCATION, DI_ASSOCIATED, DI_ALLOCATED, DI_RANK};
  static const DiField bounds[] = {DI_LOWER_BOUND, DI_UPPER_BOUND, DI_COUNT, DI_STRIDE};
  const Md *ranges = di_node(type, DI_ELEMENTS);
  ValueVec values = list_of(l, VALUES(element));
  bool is_dynamic = false;
  for (size_t i = 0; i < COUNT_OF(dynamic); i++) is_dynamic |= di_node(type, dynamic[i]) != NULL;
  if (is_dynamic) values = lower_bounds(l, type, dynamic, values);
  for (uint32_t i = 0; i == 0 || i < md_count(ranges); i++) {
    ValueVec range = lower_bounds(l, md_item(ranges, i), bounds, (ValueVec){0});
    add(l, &values, debug_shared(l, SpvDebugTypeSubrange, range.items, range.count));
  }
  return debug_shared(l, is_dynamic ? SpvDebugTypeArrayDynamic : SpvDebugTypeArray, values.items, values.count);
}

static Value *lower_array(DebugLowering *l, const Md *type) {
  const Md *ranges = di_node(type, DI_ELEMENTS);
  Value *result = lower_type(l, di_node(type, DI_BASE_TYPE));
  uint64_t length = constant_length(md_item(ranges, 0));
  if ((di_number(type, DI_FLAGS) & DIFlagVector) && length >= 1 && length <= MAX_VECTOR_LENGTH &&
      is_debug(without_typedef(result), SpvDebugTypeBasic))
    return debug_shared(l, SpvDebugTypeVector, VALUES(without_typedef(result), debug_number(l, length)));
  if (l->set == SpvSetShaderDebug200) return lower_array_200(l, type, result);
  // An array for each dimension: the Khronos translator takes the second half of a list of lengths for lower bounds.
  for (uint32_t i = md_count(ranges) ? md_count(ranges) : 1; i-- > 0;)
    result = debug_shared(l, SpvDebugTypeArray, VALUES(result, lower_length(l, md_item(ranges, i))));
  return result;
}

static Value *lower_string_type(DebugLowering *l, const Md *type) {
  if (l->set != SpvSetShaderDebug200) return opaque_type(l, type);
  const Md *length = di_node(type, di_node(type, DI_STRING_LENGTH) ? DI_STRING_LENGTH : DI_STRING_LENGTH_EXPRESSION);
  ValueVec values = list_of(l, VALUES(debug_name(l, type), debug_none(l)));
  add(l, &values, lower_bound(l, di_node(type, DI_STRING_LOCATION_EXPRESSION)));
  add(l, &values, debug_size(l, di_number(type, DI_SIZE)));
  add(l, &values, lower_bound(l, length));
  return debug_shared(l, SpvDebugTypeString, values.items, values.count);
}

static Value *lower_enumeration(DebugLowering *l, const Md *type) {
  const Md *base = di_node(type, DI_BASE_TYPE), *enumerators = di_node(type, DI_ELEMENTS);
  uint64_t size = di_number(type, DI_SIZE);
  if (size == 0 || size > UINT32_MAX) return opaque_type(l, type);
  DeclarationSite at = lower_place(l, type);
  ValueVec values = list_of(l, VALUES(debug_name(l, type), base ? lower_type(l, base) : debug_none(l), at.source,
                                      at.line, at.column, at.parent, debug_size(l, size), debug_flags(l, type)));
  for (uint32_t i = 0; i < md_count(enumerators) && values.count + 2 <= MAX_LIST; i++) {
    const Md *enumerator = md_item(enumerators, i);
    Value *value =
        lower_debug_constant(l, const_int(l->m, size > 32 ? l->m->i64 : l->m->i32, di_number(enumerator, DI_VALUE)));
    if (!value) continue;
    add(l, &values, value);
    add(l, &values, debug_name(l, enumerator));
  }
  return debug_distinct(l, SpvDebugTypeEnum, values.items, values.count);
}

static ValueVec composite_operands(DebugLowering *l, const Md *type, uint32_t tag, Value *parent, bool is_declaration) {
  Value *size = is_declaration ? debug_none(l) : debug_size(l, di_number(type, DI_SIZE));
  uint32_t flags = debug_flags_of(type, l->set) | (is_declaration ? SpvDebugInfoFlagsFlagFwdDeclMask : 0);
  return list_of(l, VALUES(debug_name(l, type), debug_number(l, tag), lower_source(l, di_node(type, DI_FILE)),
                           debug_number(l, di_number(type, DI_LINE)), debug_number(l, 0), parent,
                           debug_string(l, di_string(type, DI_IDENTIFIER)), size, debug_number(l, flags)));
}

Value *lower_composite_declaration(DebugLowering *l, const Md *type) {
  uint32_t tag;
  if (type->kind != MD_COMPOSITE_TYPE || !debug_word_to_spirv(TABLE_COMPOSITE, di_number(type, DI_TAG), &tag))
    return NULL;
  LoweredNode *known = lowered(l, type);
  if (known->auxiliary) return known->auxiliary;
  const Md *scope = di_node(type, DI_SCOPE);
  ValueVec values =
      composite_operands(l, type, tag, lower_scope(l, scope && lowered(l, scope)->value ? scope : NULL), true);
  VEC_PUSH(l->m->scratch, &l->pending, type);
  return known->auxiliary = debug_distinct(l, SpvDebugTypeComposite, values.items, values.count);
}

static void add_members(DebugLowering *l, const Md *type, Value *owner, ValueVec *values) {
  const Md *elements = di_node(type, DI_ELEMENTS);
  for (uint32_t i = 0; i < md_count(elements); i++) {
    const Md *element = md_item(elements, i);
    uint64_t tag = di_is(element, MD_DERIVED_TYPE) ? di_number(element, DI_TAG) : 0;
    Value *member = tag == DW_TAG_inheritance ? lower_base_class(l, element, owner) : NULL;
    if (tag == DW_TAG_member || tag == DW_TAG_variable) {
      if (!lowered(l, element)->value) lowered(l, element)->value = lower_member(l, element, owner);
      member = lowered(l, element)->value;
    }
    if (member) add(l, values, member);
  }
}

static Value *lower_composite(DebugLowering *l, const Md *type) {
  uint32_t tag;
  if (di_number(type, DI_TAG) == DW_TAG_array_type) return lower_array(l, type);
  if (di_number(type, DI_TAG) == DW_TAG_enumeration_type) return lower_enumeration(l, type);
  if (!debug_word_to_spirv(TABLE_COMPOSITE, di_number(type, DI_TAG), &tag)) return opaque_type(l, type);
  ValueVec values = composite_operands(l, type, tag, lower_scope(l, di_node(type, DI_SCOPE)), false);
  if (l->is_non_semantic) add_members(l, type, NULL, &values);
  VEC_PUSH(l->m->scratch, &l->pending, type);
  return debug_distinct(l, SpvDebugTypeComposite, values.items, values.count);
}

Value *lower_type_node(DebugLowering *l, const Md *type) {
  switch (type->kind) {
  case MD_BASIC_TYPE: return lower_basic_type(l, type);
  case MD_STRING_TYPE: return lower_string_type(l, type);
  case MD_DERIVED_TYPE: return lower_derived_type(l, type);
  case MD_SUBRANGE_TYPE: return lower_typedef(l, type);
  case MD_COMPOSITE_TYPE: return lower_composite(l, type);
  case MD_SUBROUTINE_TYPE: return lower_subroutine_type(l, type);
  default: return NULL;
  }
}

// With no node, it is a parameter of the type void.
static Value *lower_template_parameter(DebugLowering *l, const Md *parameter, Str name) {
  const Md *value = di_node(parameter, DI_VALUE);
  Value *type, *constant = NULL;
  if (di_number(parameter, DI_TAG) == DW_TAG_GNU_template_template_param) {
    Str text = str_format(l->m->scratch, DEBUG_TEMPLATE_PREFIX "%.*s", STR_ARG(md_string(value)));
    type = basic_type(l, text, 0, SpvDebugBaseTypeAttributeEncodingUnspecified, 0);
  } else {
    type = lower_type(l, di_node(parameter, DI_TYPE));
    constant = lower_debug_constant(l, md_value(value));
    // With no value, it would be taken for a type.
    if (di_is(parameter, MD_TEMPLATE_VALUE) && !constant) constant = const_i32(l->m, 0);
  }
  Value *source = lower_source(l, NULL), *zero = debug_number(l, 0);
  return debug_shared(l, SpvDebugTypeTemplateParameter,
                      VALUES(debug_string(l, name), type, constant ? constant : debug_none(l), source, zero, zero));
}

static void add_template_parameters(DebugLowering *l, const Md *parameters, ValueVec *values) {
  Arena *scratch = l->m->scratch;
  for (uint32_t i = 0; i < md_count(parameters) && values->count < MAX_LIST; i++) {
    const Md *parameter = md_item(parameters, i), *pack = di_node(parameter, DI_VALUE);
    Str name = di_string(parameter, DI_NAME);
    if (di_number(parameter, DI_TAG) != DW_TAG_GNU_template_parameter_pack) {
      add(l, values, lower_template_parameter(l, parameter, name));
      continue;
    }
    name = str_format(scratch, "%.*s%c", STR_ARG(name), DEBUG_PACK_MARK);
    if (!md_count(pack)) add(l, values, lower_template_parameter(l, NULL, name));
    for (uint32_t j = 0; j < md_count(pack) && values->count < MAX_LIST; j++)
      add(l, values,
          lower_template_parameter(l, md_item(pack, j), str_format(scratch, "%.*s%u", STR_ARG(name), (unsigned)j)));
  }
}

// Adds the members, where the set lets them come later, and lowers the methods. Those only name the class as their
// parent: spirv-val accepts no function declaration in its list of members.
static void finish_composite(DebugLowering *l, const Md *type, Value *composite) {
  if (!l->is_non_semantic) {
    ValueVec values = list_of(l, operands(composite), composite->count);
    add_members(l, type, composite, &values);
    set_operands(l->m, composite, values.items, values.count);
  }
  const Md *elements = di_node(type, DI_ELEMENTS);
  for (uint32_t i = 0; i < md_count(elements); i++)
    if (di_is(md_item(elements, i), MD_SUBPROGRAM)) lower_node(l, md_item(elements, i));
}

// Adds the members, retained nodes and template parameters that were put off. Nothing refers to a DebugTypeTemplate,
// only to the type or function that it wraps, because it cannot be a scope.
void lower_pending_nodes(DebugLowering *l) {
  for (uint32_t i = 0; i < l->pending.count; i++) {
    const Md *node = l->pending.items[i];
    Value *v = lower_node(l, node);
    if (lowered(l, node)->is_finished) continue;
    lowered(l, node)->is_finished = true;
    bool is_composite = node->kind == MD_COMPOSITE_TYPE && is_debug(v, SpvDebugTypeComposite);
    if (is_composite) finish_composite(l, node, v);
    lower_node_list(l, di_node(node, DI_RETAINED_NODES));
    if (!is_composite && !(node->kind == MD_SUBPROGRAM && is_debug(v, SpvDebugFunction))) continue;
    ValueVec values = list_of(l, VALUES(v));
    add_template_parameters(l, di_node(node, DI_TEMPLATE_PARAMS), &values);
    if (values.count > 1) debug_distinct(l, SpvDebugTypeTemplate, values.items, values.count);
  }
  l->pending.count = 0;
}
