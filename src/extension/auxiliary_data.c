// NonSemantic.AuxData: on request, the attributes and metadata of symbols travel as strings, for a consumer that
// turns the module back into LLVM IR.
#include "extension/parts.h"
#include "legalize/legality.h"

static const char attribute_spellings[][16] = {
#define ATTRIBUTE(name, spelling, code) spelling,
#include "ir/attribute.def"
};

enum { AVAILABLE_EXTERNALLY = 0 }; // the only linkage that the set has a number for

static Value *string_id(Module *m, Str text) {
  return const_spirv(m, SpvOpString, m->void_type, VALUES(const_string(m, text)));
}

static void record(Module *m, uint32_t number, Value *const *values, uint32_t count) {
  VEC_PUSH(m->arena, &m->roots, const_ext_inst(m, SpvSetAuxData, number, m->void_type, values, count));
}

static void record_attributes(Module *m, Value *symbol, const AttrSet *set, uint32_t number) {
  for (Attr attr = 0; attr < ATTR_COUNT; attr++)
    if (attr_has(set, attr)) record(m, number, VALUES(symbol, string_id(m, str_of(attribute_spellings[attr]))));
  for (uint32_t i = 0; i < set->string_count; i++) {
    const StringAttr *attr = &set->strings[i];
    Value *values[] = {symbol, string_id(m, attr->key), attr->value.size ? string_id(m, attr->value) : NULL};
    record(m, number, values, attr->value.size ? 3 : 2);
  }
}

// Whether it is made of numbers that the target has, with no address in it.
static bool is_recordable(const Module *m, const Value *v) {
  const uint32_t foreign = TRAIT_POINTER | TRAIT_HANDLE | TRAIT_UNSIZED | TRAIT_INEXPRESSIBLE | suspect_traits(m);
  return v && is_constant(v) && v->op != OP_SPIRV && !(v->flags & FLAG_COMPUTED) && !(v->type->traits & foreign);
}

// Records a flat list of strings and constants, which is all that AuxData can hold. !spirv.* has become decorations
// already.
static void record_metadata(Module *m, Value *symbol, const Attachment *a, uint32_t number) {
  if (!a->node || a->node->kind != MD_TUPLE || str_starts_with(a->kind, "spirv.")) return;
  ValueVec values = {0};
  VEC_PUSH(m->scratch, &values, symbol);
  VEC_PUSH(m->scratch, &values, string_id(m, a->kind));
  for (uint32_t i = 0; i < md_count(a->node); i++) {
    const Md *item = md_item(a->node, i);
    Value *v = md_value(item);
    if (item && item->kind == MD_STRING)
      v = string_id(m, md_string(item));
    else if (!is_recordable(m, v))
      return;
    VEC_PUSH(m->scratch, &values, v);
  }
  record(m, number, values.items, values.count);
}

static Linkage *linkage_of(Value *symbol) {
  return symbol->op == OP_FUNCTION ? &as_function(symbol)->linkage : &as_global(symbol)->linkage;
}

static void record_symbol(Module *m, Value *symbol, const AttrSet *set) {
  bool is_function = symbol->op == OP_FUNCTION;
  if (str_starts_with(value_name(symbol), "llvm.")) return;
  record_attributes(m, symbol, set, is_function ? SpvAuxDataFunctionAttribute : SpvAuxDataGlobalVariableAttribute);
  for (const Attachment *a = value_attachments(symbol); a; a = a->next)
    record_metadata(m, symbol, a, is_function ? SpvAuxDataFunctionMetadata : SpvAuxDataGlobalVariableMetadata);
  if (*linkage_of(symbol) == LINKAGE_AVAILABLE_EXTERNALLY)
    record(m, SpvAuxDataLinkage, VALUES(symbol, const_i32(m, AVAILABLE_EXTERNALLY)));
}

void lower_auxiliary_data(Module *m) {
  FOR_GLOBALS (g, m) record_symbol(m, &g->value, &g->attrs);
  FOR_FUNCTIONS (fn, m) record_symbol(m, &fn->value, &fn->attrs->function);
}

// NULL if the operand is no OpString.
static const Str *string_at(const Value *inst, uint32_t index) {
  const Value *v = index < inst->count ? operand(inst, index) : NULL;
  return v && is_spirv(v, SpvOpString) && operand(v, 0)->op == OP_STRING ? operand(v, 0)->string : NULL;
}

static void restore_attribute(Module *m, Value *symbol, Str key, const Str *value) {
  bool is_function = symbol->op == OP_FUNCTION;
  AttrSet *set = is_function ? &own_attributes(m, as_function(symbol))->function : &as_global(symbol)->attrs;
  for (Attr attr = 0; attr < ATTR_COUNT && is_function && !value; attr++) {
    if (attr_takes_type(attr) || !str_is(key, attribute_spellings[attr])) continue;
    attr_add(set, attr);
    return;
  }
  attr_add_string(m, set, key, value ? *value : STR(""));
}

static void restore_metadata(Module *m, Value *symbol, Str kind, const Value *inst) {
  if (str_is(kind, "dbg") || md_attached(symbol, arena_copy_str(m->scratch, kind).data)) return;
  Md *tuple = md_new(m, MD_TUPLE, inst->count - 2);
  for (uint32_t i = 2; i < inst->count; i++) {
    const Str *text = string_at(inst, i);
    Value *v = operand(inst, i);
    if (!text && !is_symbol(v) &&
        (!is_constant(v) || v->type->kind == TYPE_VOID || v->type->traits & TRAIT_HANDLE || v->flags & FLAG_COMPUTED))
      return;
    tuple->fields[i - 2].node = text ? md_new_string(m, *text) : md_new_value(m, v);
  }
  md_attach(m, symbol, kind, tuple);
}

static void restore_linkage(Value *symbol, const Value *number) {
  bool is_defined = symbol->op == OP_FUNCTION ? !function_is_declaration(as_function(symbol)) : symbol->count != 0;
  if (is_defined && number->op == OP_CONST_INT && const_is_zero(number))
    *linkage_of(symbol) = LINKAGE_AVAILABLE_EXTERNALLY;
}

void raise_auxiliary_data(Module *m) {
  for (uint32_t i = 0; m->options->preserve_auxiliary_data && i < m->roots.count; i++) {
    const Value *inst = m->roots.items[i];
    if (inst->op != OP_EXT_INST || inst->spirv.set != SpvSetAuxData || inst->count < 2) continue;
    Value *symbol = operand(inst, 0);
    uint32_t number = inst->spirv.opcode;
    if (!is_symbol(symbol)) continue;
    if (number == SpvAuxDataLinkage) restore_linkage(symbol, operand(inst, 1));
    if (!string_at(inst, 1)) continue;
    if (number == SpvAuxDataFunctionAttribute || number == SpvAuxDataGlobalVariableAttribute)
      restore_attribute(m, symbol, *string_at(inst, 1), string_at(inst, 2));
    else if (number == SpvAuxDataFunctionMetadata || number == SpvAuxDataGlobalVariableMetadata)
      restore_metadata(m, symbol, *string_at(inst, 1), inst);
  }
}
