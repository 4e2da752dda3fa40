#include "llvm/reading.h"

#include "ir/intrinsic.h"

bool debug_intrinsic_record(Str name, DebugRecord *kind) {
  if (!str_eat(&name, "llvm.dbg.")) return false;
  if (str_is(name, "value") || str_is(name, "assign"))
    *kind = RECORD_VALUE;
  else if (str_is(name, "declare") || str_is(name, "addr"))
    *kind = RECORD_DECLARE;
  else if (str_is(name, "label"))
    *kind = RECORD_LABEL;
  else
    return false;
  return true;
}

void remove_debug_intrinsics(Module *m) {
  FOR_FUNCTIONS (fn, m) {
    DebugRecord kind;
    if (function_is_declaration(fn) && debug_intrinsic_record(function_name(fn), &kind)) value_remove(&fn->value);
  }
}

Value *debug_record_new(Module *m, Function *fn, DebugRecord kind, Md *location, Md *variable, Md *expression) {
  Value *record = inst_new(m, fn, OP_DEBUG_RECORD, m->void_type, 0);
  record->record = (uint8_t)kind;
  record->metadata = kind == RECORD_LABEL ? md_new_tuple(m, &variable, 1)
                                          : md_new_tuple(m, (Md *[]){location, variable, expression}, 3);
  return record;
}

void attr_add_memory_effects(AttrSet *set, bool reads, bool writes) {
  if (!reads || !writes) attr_add(set, reads ? ATTR_READ_ONLY : writes ? ATTR_WRITE_ONLY : ATTR_READ_NONE);
}

static bool has_type_or_string(const AttrSet *set) { return set->type || set->string_count; }

bool attrs_matter_on_call(const AttrList *list) {
  for (uint32_t i = 0; i < list->parameter_count; i++)
    if (has_type_or_string(&list->parameters[i]) || list->parameters[i].alignment) return true;
  if (attr_has(&list->function, ATTR_NO_INLINE)) return true;
  // A call that returns a pointer to a texel gives the texel's size as `dereferenceable`.
  return has_type_or_string(&list->function) || has_type_or_string(&list->result) || list->result.dereferenceable;
}

bool extends_arguments_of_pointer(const Value *call, const AttrList *list) {
  for (uint32_t i = 0; i < list->parameter_count && !called_function(call); i++)
    if (attr_has(&list->parameters[i], ATTR_SIGN_EXT) || attr_has(&list->parameters[i], ATTR_ZERO_EXT)) return true;
  return false;
}

static bool has_pointer_attribute(const AttrSet *set, const Type *type) {
  return type->kind == TYPE_TARGET && (set->kinds || set->alignment || set->dereferenceable);
}

static void keep_strings_only(AttrSet *set) {
  *set = (AttrSet){.strings = set->strings, .string_count = set->string_count};
}

const AttrList *attrs_after_erasure(Module *m, const AttrList *list, const Type *function_type) {
  AttrList *copy = NULL;
  for (uint32_t i = 0; i < function_type->member_count; i++) {
    if (!has_pointer_attribute(attrs_of_parameter(list, i), function_type->members[i])) continue;
    if (!copy) copy = attrs_copy(m, list, list->parameter_count);
    keep_strings_only(&copy->parameters[i]);
  }
  if (has_pointer_attribute(&list->result, function_type->element)) {
    if (!copy) copy = attrs_copy(m, list, list->parameter_count);
    keep_strings_only(&copy->result);
  }
  return copy ? copy : list;
}

bool attachment_is_kept(const Module *m, Str kind) {
  if (m->is_lowered_text) return true;
  if (str_is(kind, "fpmath")) return m->keeps_debug_info || m->options->extensions.size; // SPIR-V needs an extension
  static const char dropped[][24] = {"tbaa",  "tbaa.struct", "range",   "noundef",   "nonnull",
                                     "align", "srcloc",      "callees", "DIAssignID"};
  for (size_t i = 0; i < COUNT_OF(dropped); i++)
    if (str_is(kind, dropped[i])) return false;
  return true;
}

uint32_t layout_address_space(Str layout, char letter) {
  uint32_t space = 0;
  while (layout.size) {
    Str item = str_split(&layout, '-');
    uint64_t number;
    if (str_eat(&item, (char[]){letter, '\0'}) && str_eat_number(&item, &number) && number < SPACE_OTHER_STORAGE)
      space = (uint32_t)number;
  }
  return space;
}

Op bitcast_op(Type *from, Type *to) {
  if (type_lanes(from) != type_lanes(to)) return OP_BITCAST;
  TypeKind source = type_scalar(from)->kind, result = type_scalar(to)->kind;
  if (source == TYPE_INT && result == TYPE_POINTER) return OP_INTTOPTR;
  return source == TYPE_POINTER && result == TYPE_INT ? OP_PTRTOINT : OP_BITCAST;
}

Value *block_address(Module *m, uint64_t number, Type *type) {
  if (type->kind != TYPE_POINTER) fail(m->ctx, "the address of a block must be a pointer, not %s", type_text(m, type));
  return const_cast(m, OP_INTTOPTR, const_int(m, m->i32, number), type);
}

// The first destination is the default. One that is listed again keeps its edge, under a number that no block has.
Value *computed_goto_new(Module *m, Block *block, Value *address, Value *const *targets, uint32_t count) {
  Function *fn = block->function;
  if (!count) return inst_new(m, fn, OP_UNREACHABLE, m->void_type, 0);
  Value *number = inst_new(m, fn, OP_PTRTOINT, m->i32, 1), *inst = inst_new(m, fn, OP_SWITCH, m->void_type, count);
  number->slots[0] = address;
  inst_append_unnoted(block, number);
  memcpy(inst->slots, targets, count * sizeof(Value *));
  Map seen = {0};
  for (uint32_t i = 0; i < count; i += 2) {
    if (map_get(&seen, targets[i]->id)) inst->slots[i] = const_i32(m, 0 - i);
    map_put(m->scratch, &seen, targets[i]->id, inst);
  }
  inst->slots[0] = number;
  return inst;
}

Value *landing_pad_new(Module *m, Block *block, Type *type) {
  FOR_PHIS (phi, block) phi->count = 0;
  Value *pad = inst_new(m, block->function, OP_FREEZE, type, 1);
  pad->slots[0] = const_undef(m, type);
  return pad;
}

Value *next_argument_new(Module *m, Function *fn, Value *list, Type *type) {
  Type *signature = type_function(m, type, &list->type, 1, false);
  uint64_t key = (uint64_t)signature->id * INTRINSIC_COUNT + INTRINSIC_VA_ARG;
  Function *callee = map_get(&m->intrinsic_declarations, key);
  if (!callee) {
    callee = function_new(m, STR("llvm.va_arg"), signature);
    map_put(m->arena, &m->intrinsic_declarations, key, callee);
  }
  Value *call = inst_new(m, fn, OP_CALL, type, 2);
  call->slots[0] = list;
  call->slots[1] = &callee->value;
  call->source_type = signature;
  return call;
}
