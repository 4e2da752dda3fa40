// Raises the debug instructions that describe types. Where the sets or their producers differ in an instruction's
// operands, the kinds of the operands tell which form it has.
#include "debug/raising.h"

#include "base/bits.h"
#include "base/limits.h"
#include "ir/storage.h"

enum { COMPOSITE_SIZE = 7, COMPOSITE_FLAGS = 8, COMPOSITE_MEMBERS = 9 };

// For a DebugTypeTemplateParameter that stands for a template template: see DEBUG_TEMPLATE_PREFIX.
static bool names_template(const Value *parameter, Str *name) {
  const Value *type = debug_operand(parameter, 1);
  *name = is_debug(type, SpvDebugTypeBasic) ? raise_string(type, 0) : STR("");
  return str_eat(name, DEBUG_TEMPLATE_PREFIX);
}

uint16_t raised_type_kind(const Value *v) {
  switch (v->spirv.opcode) {
  case SpvDebugTypeBasic:
    return raise_number(v, 3) & SpvDebugInfoFlagsFlagFwdDeclMask ? MD_COMPOSITE_TYPE : MD_BASIC_TYPE;
  case SpvDebugTypePointer:
  case SpvDebugTypeQualifier:
  case SpvDebugTypedef:
  case SpvDebugTypeMember:
  case SpvDebugTypeInheritance:
  case SpvDebugTypePtrToMember: return MD_DERIVED_TYPE;
  case SpvDebugTypeArray:
  case SpvDebugTypeArrayDynamic:
  case SpvDebugTypeVector:
  case SpvDebugTypeMatrix:
  case SpvDebugTypeEnum:
  case SpvDebugTypeComposite: return MD_COMPOSITE_TYPE;
  case SpvDebugTypeFunction: return MD_SUBROUTINE_TYPE;
  case SpvDebugTypeString: return MD_STRING_TYPE;
  case SpvDebugTypeSubrange: return MD_SUBRANGE;
  case SpvDebugTypeTemplateParameter:
    if (names_template(v, &(Str){0})) return MD_TEMPLATE_VALUE;
    return v->count > 2 && !is_debug_instruction(operand(v, 2)) ? MD_TEMPLATE_VALUE : MD_TEMPLATE_TYPE;
  case SpvDebugTypeTemplateTemplateParameter:
  case SpvDebugTypeTemplateParameterPack: return MD_TEMPLATE_VALUE;
  default: return MD_SKIPPED;
  }
}

// NULL for void.
static Md *optional_type(DebugRaising *r, const Value *v, uint32_t index) {
  Md *type = raised_node(r, debug_operand(v, index));
  if (di_is(type, MD_TEMPLATE_TYPE)) type = di_node(type, DI_TYPE);
  bool is_type = di_is(type, MD_BASIC_TYPE) || di_is(type, MD_DERIVED_TYPE) || di_is(type, MD_COMPOSITE_TYPE) ||
                 di_is(type, MD_SUBROUTINE_TYPE) || di_is(type, MD_STRING_TYPE);
  return is_type ? type : NULL;
}

Md *raise_type(DebugRaising *r, const Value *v, uint32_t index) {
  Md *type = optional_type(r, v, index);
  if (type) return type;
  if (!r->unknown_type) {
    r->unknown_type = di_new(r->m, MD_BASIC_TYPE);
    di_set_number(r->unknown_type, DI_TAG, DW_TAG_unspecified_type);
    di_set_string(r->m, r->unknown_type, DI_NAME, STR("SPIRV unknown type"));
  }
  return r->unknown_type;
}

static void fill_basic_type(DebugRaising *r, Md *node, const Value *v) {
  uint64_t encoding = 0, size = raise_number(v, 1);
  debug_word_to_dwarf(TABLE_ENCODING, raise_number(v, 2), &encoding);
  di_set_string(r->m, node, DI_NAME, raise_string(v, 0));
  di_set_number(node, DI_SIZE, size);
  di_set_number(node, DI_ENCODING, encoding);
  debug_flags_apply(node, raise_number(v, 3));
  if (node->kind == MD_COMPOSITE_TYPE)
    di_set_number(node, DI_TAG, DW_TAG_structure_type);
  else if (!encoding)
    di_set_number(node, DI_TAG, DW_TAG_unspecified_type);
}

static void fill_pointer(DebugRaising *r, Md *node, const Value *v) {
  uint64_t storage = raise_number(v, 1), flags = raise_number(v, 2);
  uint32_t space = storage <= SpvStorageClassGeneric ? address_space_of((uint32_t)storage) : UINT32_MAX;
  di_set_number(node, DI_TAG,
                flags & SpvDebugInfoFlagsFlagLValueReferenceMask   ? DW_TAG_reference_type
                : flags & SpvDebugInfoFlagsFlagRValueReferenceMask ? DW_TAG_rvalue_reference_type
                                                                   : DW_TAG_pointer_type);
  di_set_node(node, DI_BASE_TYPE, optional_type(r, v, 0));
  di_set_number(node, DI_SIZE, type_address_int(r->m, 0)->bits);
  if (space <= SPACE_GENERIC) di_set_number(node, DI_DWARF_ADDRESS_SPACE, space + 1);
  debug_flags_apply(node, flags & (SpvDebugInfoFlagsFlagArtificialMask | SpvDebugInfoFlagsFlagObjectPointerMask));
}

static Md *constant_node(DebugRaising *r, const Value *v, uint32_t index) {
  Value *constant = debug_operand(v, index);
  bool is_plain = constant && (constant->op == OP_CONST_INT || constant->op == OP_CONST_FLOAT ||
                               constant->op == OP_CONST_NULL || is_symbol(constant));
  return is_plain ? md_new_value(r->m, constant) : NULL;
}

// The offset, the size and the flags.
static void fill_extent(Md *node, const Value *v, uint32_t index) {
  di_set_number(node, DI_OFFSET, raise_number(v, index));
  di_set_number(node, DI_SIZE, raise_number(v, index + 1));
  debug_flags_apply(node, raise_number(v, index + 2));
}

static void fill_member(DebugRaising *r, Md *node, const Value *v) {
  bool has_parent = is_debug_instruction(debug_operand(v, 5));
  di_set_number(node, DI_TAG, DW_TAG_member);
  di_set_string(r->m, node, DI_NAME, raise_string(v, 0));
  di_set_node(node, DI_BASE_TYPE, raise_type(r, v, 1));
  raise_place(r, node, v, 2);
  fill_extent(node, v, 5 + has_parent);
  if (di_number(node, DI_FLAGS) & DIFlagStaticMember)
    di_set_node(node, DI_EXTRA_DATA, constant_node(r, v, 8 + has_parent));
  else if (di_number(node, DI_FLAGS) & DIFlagBitField) // LLVM keeps the offset of the storage unit here
    di_set_node(node, DI_EXTRA_DATA,
                md_new_value(r->m, const_int(r->m, r->m->i64, di_number(node, DI_OFFSET) / 8 * 8)));
}

static void fill_inheritance(DebugRaising *r, Md *node, const Value *v) {
  bool has_child = is_debug_instruction(debug_operand(v, 1));
  di_set_number(node, DI_TAG, DW_TAG_inheritance);
  di_set_node(node, DI_BASE_TYPE, raise_type(r, v, has_child));
  fill_extent(node, v, 1 + has_child);
}

static Md *signed_node(Module *m, int64_t number) { return md_new_value(m, const_signed(m, m->i64, number)); }

static Md *raise_variable_or_expression(DebugRaising *r, const Value *v, uint32_t index) {
  Md *node = raised_node(r, debug_operand(v, index));
  return di_is(node, MD_LOCAL_VARIABLE) || di_is(node, MD_GLOBAL_VARIABLE) || di_is(node, MD_EXPRESSION) ? node : NULL;
}

static Md *raise_bound(DebugRaising *r, const Value *v, uint32_t index) {
  const Value *bound = debug_operand(v, index);
  if (bound && bound->op == OP_LITERAL) return signed_node(r->m, (int64_t)bound->bits);
  if (bound && bound->op == OP_CONST_INT && bound->type->bits <= 64)
    return signed_node(r->m, sign_extend(bound->bits, bound->type->bits));
  return raise_variable_or_expression(r, v, index);
}

// LLVM wants a count or an upper bound, and not both.
static void set_count(DebugRaising *r, Md *range, Md *count) {
  if (count) di_set_node(range, DI_UPPER_BOUND, NULL);
  if (!di_node(range, DI_UPPER_BOUND)) di_set_node(range, DI_COUNT, count ? count : signed_node(r->m, -1));
}

static void fill_subrange(DebugRaising *r, Md *node, const Value *v) {
  di_set_node(node, DI_LOWER_BOUND, raise_bound(r, v, 0));
  di_set_node(node, DI_UPPER_BOUND, raise_bound(r, v, 1));
  di_set_node(node, DI_STRIDE, raise_bound(r, v, 3));
  set_count(r, node, raise_bound(r, v, 2));
}

// The Khronos translator follows the lengths with as many lower bounds, which in C are zero or absent.
static uint32_t dimension_end(const Value *v) {
  if (v->count < 3 || v->count % 2 == 0) return v->count;
  for (uint32_t i = v->count / 2 + 1; i < v->count; i++)
    if (!is_debug(operand(v, i), SpvDebugInfoNone) && !const_is_zero(operand(v, i))) return v->count;
  return v->count / 2 + 1;
}

static void fill_array(DebugRaising *r, Md *node, const Value *v) {
  uint32_t number = v->spirv.opcode, first = 1, end = number == SpvDebugTypeArray ? dimension_end(v) : 2;
  di_set_number(node, DI_TAG, DW_TAG_array_type);
  di_set_node(node, DI_BASE_TYPE, raise_type(r, v, 0));
  if (number == SpvDebugTypeVector) di_set_number(node, DI_FLAGS, DIFlagVector);
  if (number == SpvDebugTypeArrayDynamic) {
    di_set_node(node, DI_DATA_LOCATION, raise_variable_or_expression(r, v, 1));
    di_set_node(node, DI_ASSOCIATED, raise_variable_or_expression(r, v, 2));
    di_set_node(node, DI_ALLOCATED, raise_variable_or_expression(r, v, 3));
    di_set_node(node, DI_RANK, raise_bound(r, v, 4));
    first = 5;
    end = v->count;
  }
  for (uint32_t i = first; i < end; i++) {
    Md *range = raise_operand(r, v, i, MD_SUBRANGE);
    if (!range) set_count(r, range = di_new(r->m, MD_SUBRANGE), raise_bound(r, v, i));
    raised_list_add(r, node, DI_ELEMENTS, range);
  }
}

static void fill_string_type(DebugRaising *r, Md *node, const Value *v) {
  Md *length = raise_variable_or_expression(r, v, 4);
  di_set_string(r->m, node, DI_NAME, raise_string(v, 0));
  di_set_node(node, DI_STRING_LOCATION_EXPRESSION, raise_operand(r, v, 2, MD_EXPRESSION));
  di_set_number(node, DI_SIZE, raise_number(v, 3));
  di_set_node(node, di_is(length, MD_EXPRESSION) ? DI_STRING_LENGTH_EXPRESSION : DI_STRING_LENGTH, length);
}

static void fill_enumeration(DebugRaising *r, Md *node, const Value *v) {
  di_set_number(node, DI_TAG, DW_TAG_enumeration_type);
  di_set_string(r->m, node, DI_NAME, raise_string(v, 0));
  di_set_node(node, DI_BASE_TYPE, optional_type(r, v, 1));
  raise_place(r, node, v, 2);
  di_set_number(node, DI_SIZE, raise_number(v, 6));
  debug_flags_apply(node, raise_number(v, 7));
}

// Through typedefs and qualifiers, which have no size or encoding of their own.
static uint64_t inherited_number(const Md *type, DiField field) {
  for (uint32_t step = 0; step < LIMIT_NESTING && di_is(type, MD_DERIVED_TYPE) && !di_number(type, DI_SIZE); step++)
    type = di_node(type, DI_BASE_TYPE);
  return di_number(type, field);
}

static void add_enumerators(DebugRaising *r, Md *node, const Value *v) {
  uint64_t encoding = inherited_number(di_node(node, DI_BASE_TYPE), DI_ENCODING);
  bool is_unsigned = encoding == DW_ATE_unsigned || encoding == DW_ATE_unsigned_char || encoding == DW_ATE_boolean;
  for (uint32_t i = 8; i + 1 < v->count; i += 2) {
    Md *enumerator = di_new(r->m, MD_ENUMERATOR);
    uint64_t value = raise_number(v, i);
    if (!is_unsigned && operand(v, i)->op == OP_CONST_INT)
      value = (uint64_t)sign_extend(value, operand(v, i)->type->bits);
    di_set_number(enumerator, DI_VALUE, value);
    di_set_number(enumerator, DI_IS_UNSIGNED, is_unsigned);
    di_set_string(r->m, enumerator, DI_NAME, raise_string(v, i + 1));
    raised_list_add(r, node, DI_ELEMENTS, enumerator);
  }
}

static void fill_composite(DebugRaising *r, Md *node, const Value *v) {
  uint64_t tag = DW_TAG_structure_type;
  debug_word_to_dwarf(TABLE_COMPOSITE, raise_number(v, 1), &tag);
  di_set_number(node, DI_TAG, tag);
  di_set_string(r->m, node, DI_NAME, raise_string(v, 0));
  raise_place(r, node, v, 2);
  di_set_string(r->m, node, DI_IDENTIFIER, raise_string(v, 6));
  di_set_number(node, DI_SIZE, raise_number(v, COMPOSITE_SIZE));
  debug_flags_apply(node, raise_number(v, COMPOSITE_FLAGS));
  node->distinct = !(di_number(node, DI_FLAGS) & DIFlagFwdDecl);
}

// Methods join their class through their own Parent operand.
static void add_members(DebugRaising *r, Md *node, const Value *v) {
  for (uint32_t i = COMPOSITE_MEMBERS; i < v->count; i++) {
    if (!is_debug(operand(v, i), SpvDebugTypeMember) && !is_debug(operand(v, i), SpvDebugTypeInheritance)) continue;
    Md *member = raise_operand(r, v, i, MD_DERIVED_TYPE);
    di_set_node(member, DI_SCOPE, node);
    if (member) raised_list_add(r, node, DI_ELEMENTS, member);
  }
}

static void make_empty_pack(DebugRaising *r, Md *node) {
  di_set_number(node, DI_TAG, DW_TAG_GNU_template_parameter_pack);
  di_set_node(node, DI_VALUE, md_new_tuple(r->m, NULL, 0));
}

// Parameters whose names have DEBUG_PACK_MARK are gathered into their pack again.
static void add_template_parameters(DebugRaising *r, Md *owner, DiField field, const Value *v, uint32_t first) {
  Md *pack = NULL;
  for (uint32_t i = first; owner && i < v->count; i++) {
    Md *parameter = raised_node(r, operand(v, i));
    if (!di_is(parameter, MD_TEMPLATE_TYPE) && !di_is(parameter, MD_TEMPLATE_VALUE)) continue;
    Str whole = raise_string(operand(v, i), 0), index = whole, name = str_split(&index, DEBUG_PACK_MARK);
    if (name.size == whole.size) {
      raised_list_add(r, owner, field, parameter);
      continue;
    }
    if (!pack || !index.size || str_is(index, "0")) {
      make_empty_pack(r, pack = di_new(r->m, MD_TEMPLATE_VALUE));
      di_set_string(r->m, pack, DI_NAME, name);
      raised_list_add(r, owner, field, pack);
    }
    di_set_node(parameter, DI_NAME, NULL);
    if (index.size) raised_list_add(r, pack, DI_VALUE, parameter);
  }
}

// The Khronos translator swaps the numbers of packs and of template templates.
static void fill_template_parameter(DebugRaising *r, Md *node, const Value *v) {
  di_set_string(r->m, node, DI_NAME, raise_string(v, 0));
  bool is_plain = v->spirv.opcode == SpvDebugTypeTemplateParameter;
  Str template_name = raise_string(v, 1);
  if (is_plain && !names_template(v, &template_name)) {
    di_set_node(node, DI_TYPE, optional_type(r, v, 1));
    di_set_node(node, DI_VALUE, constant_node(r, v, 2));
  } else if (!is_plain && is_debug_instruction(debug_operand(v, 1))) {
    make_empty_pack(r, node);
    add_template_parameters(r, node, DI_VALUE, v, 4);
  } else {
    di_set_number(node, DI_TAG, DW_TAG_GNU_template_template_param);
    di_set_node(node, DI_VALUE, md_new_string(r->m, template_name));
  }
}

void fill_type(DebugRaising *r, Md *node, const Value *v) {
  uint64_t tag = DW_TAG_const_type;
  switch (v->spirv.opcode) {
  case SpvDebugTypeBasic: fill_basic_type(r, node, v); break;
  case SpvDebugTypePointer: fill_pointer(r, node, v); break;
  case SpvDebugTypeQualifier:
    debug_word_to_dwarf(TABLE_QUALIFIER, raise_number(v, 1), &tag);
    di_set_number(node, DI_TAG, tag);
    di_set_node(node, DI_BASE_TYPE, optional_type(r, v, 0));
    break;
  case SpvDebugTypedef:
    di_set_number(node, DI_TAG, DW_TAG_typedef);
    di_set_string(r->m, node, DI_NAME, raise_string(v, 0));
    di_set_node(node, DI_BASE_TYPE, optional_type(r, v, 1));
    raise_place(r, node, v, 2);
    break;
  case SpvDebugTypePtrToMember:
    di_set_number(node, DI_TAG, DW_TAG_ptr_to_member_type);
    di_set_node(node, DI_BASE_TYPE, raise_type(r, v, 0));
    di_set_node(node, DI_EXTRA_DATA, raise_type(r, v, 1));
    break;
  case SpvDebugTypeFunction:
    debug_flags_apply(node, raise_number(v, 0));
    for (uint32_t i = 1; i == 1 || i < v->count; i++) raised_list_add(r, node, DI_TYPES, optional_type(r, v, i));
    break;
  case SpvDebugTypeMember: fill_member(r, node, v); break;
  case SpvDebugTypeInheritance: fill_inheritance(r, node, v); break;
  case SpvDebugTypeSubrange: fill_subrange(r, node, v); break;
  case SpvDebugTypeString: fill_string_type(r, node, v); break;
  case SpvDebugTypeEnum: fill_enumeration(r, node, v); break;
  case SpvDebugTypeComposite: fill_composite(r, node, v); break;
  default: (node->kind == MD_COMPOSITE_TYPE ? fill_array : fill_template_parameter)(r, node, v);
  }
}

static void set_array_size(DebugRaising *r, Md *node) {
  const NodeList *ranges = raised_list(r, node, DI_ELEMENTS);
  uint64_t size = inherited_number(di_node(node, DI_BASE_TYPE), DI_SIZE);
  for (uint32_t i = 0; i < ranges->nodes.count; i++) {
    uint64_t count = 0;
    md_int(di_node(ranges->nodes.items[i], DI_COUNT), &count);
    if (count == 3 && (di_number(node, DI_FLAGS) & DIFlagVector)) count = 4;
    size = (int64_t)count > 0 ? size * count : 0;
  }
  di_set_number(node, DI_SIZE, size);
}

void finish_type(DebugRaising *r, Md *node, const Value *v) {
  if (v->spirv.opcode == SpvDebugTypeTemplate)
    add_template_parameters(r, node, DI_TEMPLATE_PARAMS, v, 1);
  else if (v->spirv.opcode == SpvDebugTypeComposite)
    add_members(r, node, v);
  else if (v->spirv.opcode == SpvDebugTypeEnum)
    add_enumerators(r, node, v);
  else if (di_number(node, DI_TAG) == DW_TAG_array_type)
    set_array_size(r, node);
}
