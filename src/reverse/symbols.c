// Declares functions and module-level variables, with the names, linkage and attributes that their decorations give.
#include "base/bits.h"
#include "reverse/passes.h"
#include "reverse/reader.h"

// Names and linkage.

typedef struct Link {
  Str name; // empty if the symbol is not linked
  uint32_t type;
} Link;

static Link link_of(const SpirvReader *r, uint32_t id) {
  const uint32_t *words = reader_decoration(r, id, SpvDecorationLinkageAttributes);
  if (!words) return (Link){0};
  Str name = spirv_string(r->m->arena, words, (uint32_t)(r->words + r->word_count - words));
  return (Link){name, words[name.size / 4 + 1]};
}

static void claim_name(SpirvReader *r, Str name, uint32_t id) {
  void **owner = strmap_slot(r->m->scratch, &r->name_owners, name);
  if (!*owner) *owner = reader_id(r, id);
}

static void claim_links(SpirvReader *r, bool imports) {
  for (uint32_t i = 0; i < r->symbols.count; i++) {
    uint32_t id = r->symbols.items[i];
    Link link = link_of(r, id);
    if (link.name.size && (link.type == SpvLinkageTypeImport) == imports) claim_name(r, link.name, id);
  }
}

// Where several symbols want one name, an entry point gets it, or else a definition.
void claim_linked_names(SpirvReader *r) {
  for (uint32_t i = 0; i < r->entry_points.count; i++) {
    const uint32_t *inst = r->inst = r->words + r->entry_points.items[i];
    Str *name = ARENA_NEW(r->m->scratch, Str);
    *name = reader_string(r, inst, 3);
    if (strmap_get(&r->name_owners, *name)) reader_fail(r, "repeats the name \"%.*s\"", STR_ARG(*name));
    claim_name(r, *name, inst[2]);
    if (!map_get(&r->entry_names, inst[2])) map_put(r->m->scratch, &r->entry_names, inst[2], name);
  }
  claim_links(r, false);
  claim_links(r, true);
}

// The symbol that an import stands for, if another id has its name.
static Value *imported_twin(SpirvReader *r, uint32_t id, Link link) {
  const Id *owner = link.type == SpvLinkageTypeImport ? strmap_get(&r->name_owners, link.name) : NULL;
  return owner && owner != &r->ids[id] ? reader_value(r, (uint32_t)(owner - r->ids)) : NULL;
}

static Str symbol_name(SpirvReader *r, uint32_t id, Link link) {
  const Str *entry_name = map_get(&r->entry_names, id);
  Str name = entry_name ? *entry_name : link.name.size ? link.name : reader_name(r, id);
  const Id *owner = strmap_get(&r->name_owners, name);
  return !owner || owner == &r->ids[id] ? name : str_format(r->m->arena, "%.*s.%u", STR_ARG(name), id);
}

static Linkage linkage_of(Link link, bool is_defined) {
  if (!is_defined) return LINKAGE_EXTERNAL;
  if (!link.name.size) return LINKAGE_INTERNAL;
  switch (link.type) {
  case SpvLinkageTypeImport: return LINKAGE_AVAILABLE_EXTERNALLY;
  case SpvLinkageTypeExport: return LINKAGE_EXTERNAL;
  case SpvLinkageTypeLinkOnceODR: return LINKAGE_LINKONCE_ODR;
  default: return LINKAGE_WEAK;
  }
}

static uint64_t decorated_number(SpirvReader *r, uint32_t id, SpvDecoration as_literal, SpvDecoration as_id) {
  const uint32_t *words = reader_decoration(r, id, as_literal);
  if (words) return *words;
  words = reader_decoration(r, id, as_id);
  uint64_t number = 0;
  if (words) const_as_int(reader_constant(r, *words), &number);
  return number;
}

uint64_t decorated_alignment(SpirvReader *r, uint32_t id) {
  uint64_t alignment = decorated_number(r, id, SpvDecorationAlignment, SpvDecorationAlignmentId);
  enum { SIGN_EXTENDED = 128 }; // LLVM's SPIR-V back end writes this alignment as -128
  if (alignment == 0U - SIGN_EXTENDED) return SIGN_EXTENDED;
  if (alignment && (!is_power_of_two(alignment) || alignment > UINT32_MAX))
    reader_fail(r, "has an alignment that is not a power of two");
  return alignment;
}

// Variables.

Type *variable_type(SpirvReader *r, const uint32_t *inst) {
  bool is_untyped = spirv_opcode(inst) == SpvOpUntypedVariableKHR;
  Type *type = !is_untyped                  ? reader_pointee(r, inst[1])
               : spirv_word_count(inst) > 4 ? stored_type(r, reader_type(r, inst[4]))
                                            : r->m->i8;
  if (!type || reader_type(r, inst[1])->kind != TYPE_POINTER) reader_fail(r, "needs a pointer type");
  return type;
}

uint32_t variable_initializer(const uint32_t *inst) {
  return spirv_word(inst, spirv_opcode(inst) == SpvOpUntypedVariableKHR ? 5 : 4);
}

Value *declare_variable(SpirvReader *r, const uint32_t *inst) {
  uint32_t id = inst[2];
  Link link = link_of(r, id);
  bool is_builtin = reader_decoration(r, id, SpvDecorationBuiltIn) != NULL;
  Value *twin = is_builtin ? NULL : imported_twin(r, id, link);
  if (twin) return twin;
  Type *type = variable_type(r, inst);
  Global *g = global_new(r->m, symbol_name(r, id, link), type, reader_type(r, inst[1])->address_space);
  bool is_imported = link.type == SpvLinkageTypeImport || is_builtin || inst[3] == SpvStorageClassInput;
  g->linkage = linkage_of(link, variable_initializer(inst) || !is_imported);
  if (str_starts_with(link.name, "llvm.") && !is_imported) {
    g->linkage = LINKAGE_APPENDING;
    g->section = str_ends_with(link.name, "tors") ? STR("") : STR("llvm.metadata");
  }
  g->is_constant = inst[3] == SpvStorageClassUniformConstant || reader_decoration(r, id, SpvDecorationConstant);
  if (!variable_initializer(inst) && !is_imported) {
    if (type->traits & TRAIT_UNSIZED) reader_fail(r, "has a type without a size");
    bool is_undefined_at_start = inst[3] == SpvStorageClassWorkgroup || (type->traits & TRAIT_HANDLE);
    global_set_initializer(r->m, g, is_undefined_at_start ? const_undef(r->m, type) : const_zero(r->m, type));
    if (g->linkage == LINKAGE_EXTERNAL && !g->is_constant && !is_undefined_at_start) g->linkage = LINKAGE_COMMON;
  }
  return &g->value;
}

// Initialisers and decorations may name the variable itself, so they come after its declaration.
void complete_variable(SpirvReader *r, const uint32_t *inst) {
  Value *symbol = reader_value(r, inst[2]);
  if (symbol->op != OP_GLOBAL) reader_fail(r, "has the name of a function");
  if (variable_initializer(inst)) {
    Value *initializer = stored_constant(r, variable_initializer(inst));
    // LLVM makes a sampler with a call, so each load of the variable gets the constant instead.
    if (is_spirv(initializer, SpvOpConstantSampler) && inst[3] == SpvStorageClassUniformConstant)
      initializer = const_undef(r->m, initializer->type);
    global_set_initializer(r->m, as_global(symbol), initializer);
  }
  value_set_alignment(symbol, max_u64(value_alignment(symbol), decorated_alignment(r, inst[2])));
  if (!value_decorations(symbol)) value_extra(r->m, symbol)->decorations = reader_notes(r, inst[2], NOTE_DECORATION);
}

// Functions.

void add_parameter_attribute(SpirvReader *r, AttrSet *set, uint32_t attribute, uint32_t type_id) {
  TypeKind kind = reader_type(r, type_id)->kind;
  if (kind == TYPE_INT && attribute <= SpvFunctionParameterAttributeSext && !set->kinds)
    attr_add(set, attribute == SpvFunctionParameterAttributeZext ? ATTR_ZERO_EXT : ATTR_SIGN_EXT);
  if (kind != TYPE_POINTER) return;
  switch (attribute) {
  case SpvFunctionParameterAttributeByVal:
  case SpvFunctionParameterAttributeSret:
    set->type = reader_pointee(r, type_id);
    if (!set->type || (set->type->traits & TRAIT_UNSIZED)) reader_fail(r, "passes a value whose size is not known");
    attr_add(set, attribute == SpvFunctionParameterAttributeByVal ? ATTR_BY_VAL : ATTR_STRUCT_RET);
    break;
  case SpvFunctionParameterAttributeNoAlias: attr_add(set, ATTR_NO_ALIAS); break;
  case SpvFunctionParameterAttributeNoCapture: attr_add(set, ATTR_NO_CAPTURE); break;
  case SpvFunctionParameterAttributeNoWrite:
  case SpvFunctionParameterAttributeNoReadWrite:
    if (!attr_has(set, ATTR_READ_ONLY) && !attr_has(set, ATTR_READ_NONE))
      attr_add(set, attribute == SpvFunctionParameterAttributeNoWrite ? ATTR_READ_ONLY : ATTR_READ_NONE);
    break;
  default: break;
  }
}

// `inst` is an OpFunctionParameter, or an OpFunction for its result.
static AttrSet parameter_attributes(SpirvReader *r, const uint32_t *inst) {
  AttrSet set = {0};
  const Type *type = reader_type(r, inst[1]);
  bool is_result = spirv_opcode(inst) == SpvOpFunction;
  FOR_NOTES (note, r, inst[2], NOTE_DECORATION) {
    if (r->words[note->at] != SpvDecorationFuncParamAttr) continue;
    uint32_t attribute = r->words[note->at + 1];
    bool suits_result =
        attribute <= SpvFunctionParameterAttributeSext || attribute == SpvFunctionParameterAttributeNoAlias;
    if (!is_result || suits_result) add_parameter_attribute(r, &set, attribute, inst[1]);
  }
  if (type->kind == TYPE_POINTER && !is_result) {
    set.alignment = decorated_alignment(r, inst[2]);
    set.dereferenceable = decorated_number(r, inst[2], SpvDecorationMaxByteOffset, SpvDecorationMaxByteOffsetId);
  }
  return set;
}

static AttrSet control_attributes(uint32_t control) {
  AttrSet set = {0};
  attr_add(&set, ATTR_NO_UNWIND);
  // Any function may reach a barrier, as far as its declaration shows.
  attr_add(&set, ATTR_CONVERGENT);
  if (control & SpvFunctionControlOptNoneEXTMask) attr_add(&set, ATTR_OPT_NONE);
  if (control & (SpvFunctionControlDontInlineMask | SpvFunctionControlOptNoneEXTMask))
    attr_add(&set, ATTR_NO_INLINE);
  else if (control & SpvFunctionControlInlineMask)
    attr_add(&set, ATTR_ALWAYS_INLINE);
  // Const would be readnone, but LLVM's back end gives it to functions that do read memory.
  if (control & (SpvFunctionControlConstMask | SpvFunctionControlPureMask)) attr_add(&set, ATTR_READ_ONLY);
  return set;
}

// The instruction after this one in a function, with line information passed over.
static const uint32_t *next_instruction(const uint32_t *inst) {
  do {
    inst += spirv_word_count(inst);
  } while (spirv_opcode(inst) == SpvOpLine || spirv_opcode(inst) == SpvOpNoLine);
  return inst;
}

bool repeats_other_function(SpirvReader *r, const uint32_t *inst) {
  const uint32_t *after = next_instruction(inst);
  while (spirv_opcode(after) == SpvOpFunctionParameter) after = next_instruction(after);
  return spirv_opcode(after) == SpvOpFunctionEnd && imported_twin(r, inst[2], link_of(r, inst[2]));
}

Value *declare_function(SpirvReader *r, const uint32_t *inst) {
  Module *m = r->m;
  uint32_t id = inst[2];
  Link link = link_of(r, id);
  Type *type = reader_type(r, inst[4]);
  if (type->kind != TYPE_FUNCTION) reader_fail(r, "needs a function type");
  const uint32_t *after = next_instruction(inst);
  uint32_t attributed_count = 0;
  for (uint32_t i = 1; spirv_opcode(after) == SpvOpFunctionParameter; i++, after = next_instruction(after)) {
    if (i > type->member_count) reader_fail(r, "has parameters that differ from its type's");
    if (reader_is_decorated(r, after[2])) attributed_count = i;
  }
  bool is_defined = spirv_opcode(after) != SpvOpFunctionEnd;
  if (repeats_other_function(r, inst)) return imported_twin(r, id, link);

  Function *fn = function_new(m, symbol_name(r, id, link), type);
  if (m->options->function_pointer_space) fn->value.type = type_pointer(m, SPACE_CODE);
  fn->convention = fn->intrinsic ? CONVENTION_C : CONVENTION_SPIR_FUNC;
  fn->linkage = linkage_of(link, is_defined);
  fn->control = inst[3];
  fn->result_pointee_hint = reader_typed_pointee(r, inst[1]);
  AttrList *attrs = attrs_copy(m, NULL, attributed_count);
  attrs->function = control_attributes(inst[3]);
  attrs->result = parameter_attributes(r, inst);
  fn->attrs = attrs;
  for (uint32_t i = 0; i < type->member_count; i++) {
    inst = next_instruction(inst);
    if (spirv_opcode(inst) != SpvOpFunctionParameter || reader_type(r, inst[1]) != type->members[i])
      reader_fail(r, "has parameters that differ from its type's");
    fn->arguments[i]->argument->pointee_hint = reader_typed_pointee(r, inst[1]);
    if (i < attributed_count && r->ids[inst[2]].has_notes) attrs->parameters[i] = parameter_attributes(r, inst);
  }
  return &fn->value;
}

void read_entry_points(SpirvReader *r) {
  Module *m = r->m;
  for (uint32_t i = 0; i < r->entry_points.count; i++) {
    const uint32_t *inst = r->inst = r->words + r->entry_points.items[i];
    Value *symbol = reader_value(r, inst[2]);
    if (symbol->op != OP_FUNCTION || function_is_declaration(as_function(symbol)))
      reader_fail(r, "needs a function with a body");
    Function *fn = as_function(symbol);
    if (fn->type->element != m->void_type) reader_fail(r, "needs a function that returns void");
    EntryPoint *entry = ARENA_NEW(m->arena, EntryPoint);
    *entry =
        (EntryPoint){.model = inst[1], .name = reader_string(r, inst, 3), .modes = reader_notes(r, inst[2], NOTE_MODE)};
    if (function_is_kernel(fn)) fn = forwarding_function_new(m, fn, entry->name);
    fn->entry_point = entry;
  }
}
