// The metadata that states decorations and execution modes by their numbers: !spirv.Decorations,
// !spirv.ParameterDecorations, !spirv.DecorationCacheControlINTEL and !spirv.ExecutionMode. The grammar says what each
// operand is.
#include "extension/parts.h"

typedef struct Stated {
  uint32_t number;
  ValueVec operands;
  bool is_switched_off;
} Stated;

// An id is a constant, alone or in a tuple. An undefined value stands for its type.
static Value *id_operand(Module *m, const Md *node) {
  Value *v = md_value(md_count(node) == 1 ? md_item(node, 0) : node);
  if (!v || !is_constant(v)) return NULL;
  return is_undefined(v) ? const_type(m, v->type) : v;
}

// NULL if the node is not of that kind.
static Value *stated_operand(Module *m, SpvKind kind, const Md *node) {
  bool is_string = node && node->kind == MD_STRING;
  const Value *v = md_value(node);
  uint64_t number = 0;
  if (spirv_kind_category(kind) == KIND_ID) return id_operand(m, node);
  if (kind == SpvKindLiteralString) return is_string ? const_string(m, md_string(node)) : NULL;
  if (is_string) {
    const GrammarEntry *named = spirv_enumerant_named(kind, md_string(node));
    return named ? const_literal(m, named->value) : NULL;
  }
  if (kind == SpvKindLiteralFloat && v && v->op == OP_CONST_FLOAT && v->type == m->f32)
    return const_literal(m, (uint32_t)v->bits);
  if (!md_int(node, &number) || number > UINT32_MAX) return NULL;
  KindCategory category = spirv_kind_category(kind);
  return category == KIND_ENUM && !spirv_enumerant(kind, (uint32_t)number) ? NULL : const_literal(m, (uint32_t)number);
}

// Reads the items of `node` from `first` up to `end`: a number, then its operands. `subject` may be NULL.
static Stated read_stated(Module *m, const Value *subject, SpvKind kind, const Md *node, uint32_t first, uint32_t end) {
  const char *what = kind == SpvKindDecoration ? "decoration" : "execution mode";
  uint64_t number = 0;
  if (!md_int(md_item(node, first++), &number) || number > UINT32_MAX)
    fail_on(m, subject, "the metadata for a SPIR-V %s lacks its number", what);
  Stated stated = {.number = (uint32_t)number};
  const GrammarEntry *entry = spirv_enumerant(kind, stated.number);
  // SYCL's properties give a truth value to decorations that take nothing.
  if (entry && entry->operand_count == 0 && end == first + 1 && md_int(md_item(node, first), &number)) {
    stated.is_switched_off = number == 0;
    return stated;
  }
  const OperandForm *form = entry ? spirv_entry_operands(entry) : NULL;
  const OperandForm *forms_end = entry ? form + entry->operand_count : NULL;
  const char *name = spirv_enumerant_name(kind, stated.number);
  for (uint32_t i = first; i < end; i++) {
    const Md *item = md_item(node, i);
    if (entry && form == forms_end) fail_on(m, subject, "the %s %s has too many operands", what, name);
    SpvKind guess = item && item->kind == MD_STRING ? SpvKindLiteralString : SpvKindLiteralInteger;
    SpvKind wanted = entry ? (SpvKind)form->kind : guess;
    Value *v = stated_operand(m, wanted, item);
    if (!v) fail_on(m, subject, "operand %u of the %s %s is no %s", i - first + 1, what, name, spirv_kind_name(wanted));
    VEC_PUSH(m->scratch, &stated.operands, v);
    if (entry && form->quantifier != QUANTIFIER_ANY) form++;
  }
  if (form != forms_end && form->quantifier == QUANTIFIER_ONE)
    fail_on(m, subject, "the %s %s has too few operands", what, name);
  return stated;
}

// Whether the decoration can change nothing where it stands in a kernel, and SPIR-V does not allow it there.
static bool is_idle(const Module *m, const Value *v, uint32_t decoration) {
  if (m->target->entry_kind != ENTRY_KIND_KERNEL) return false;
  if (decoration == SpvDecorationNonWritable && v->op == OP_ALLOCA)
    return !m->target->version_is_exact || m->target->version < SPIRV_VERSION(1, 4);
  bool is_promise_about_memory = decoration == SpvDecorationRestrict || decoration == SpvDecorationAliased;
  return decoration == SpvDecorationRelaxedPrecision ||
         (is_promise_about_memory && v->op == OP_ARGUMENT && v->type->kind != TYPE_POINTER);
}

static void apply_list(Module *m, Value *v, const Md *list) {
  for (uint32_t i = 0; i < md_count(list); i++) {
    const Md *node = md_item(list, i);
    Stated stated = read_stated(m, v, SpvKindDecoration, node, 0, md_count(node));
    m->names_spirv |= v->op != OP_GLOBAL;
    if (!stated.is_switched_off && !is_idle(m, v, stated.number))
      set_decoration(m, v, stated.number, stated.operands.items, stated.operands.count);
  }
}

void lower_stated_decorations(Module *m, Value *v) {
  const Md *list = md_attached(v, "spirv.Decorations");
  if (md_count(list) && v->type == m->void_type && v->op != OP_CALL)
    fail_on(m, v, "!spirv.Decorations needs an instruction with a result");
  apply_list(m, v, list);
}

void lower_parameter_decorations(Module *m, Function *fn) {
  const Md *lists = md_attached(&fn->value, "spirv.ParameterDecorations");
  // LLVM leaves the lists behind when it removes parameters. If some remain, which lists are theirs is not known.
  if (!fn->type->member_count) return;
  if (md_count(lists) > fn->type->member_count)
    fail_on(m, &fn->value, "!spirv.ParameterDecorations has more lists than the function has parameters");
  for (uint32_t i = 0; i < md_count(lists); i++) apply_list(m, fn->arguments[i], md_item(lists, i));
}

// Each node is a decoration and then the index of a pointer operand. The decoration holds for this access alone, so it
// goes on a copy of the pointer.
void lower_cache_controls(Module *m, Value *inst) {
  const Md *list = md_attached(inst, "spirv.DecorationCacheControlINTEL");
  uint32_t first_new_id = inst->block->function->value_count;
  for (uint32_t i = 0; i < md_count(list); i++) {
    const Md *node = md_item(list, i);
    uint64_t index = 0;
    bool has_index = md_count(node) > 1 && md_int(md_item(node, md_count(node) - 1), &index);
    if (has_index && inst->op == OP_STORE) index = index == 1 ? 0 : inst->count; // LLVM has the pointer second
    if (!has_index || inst->op == OP_PHI || index >= inst->count ||
        operand(inst, (uint32_t)index)->type->kind != TYPE_POINTER)
      fail_on(m, inst, "a cache control must end in the index of a pointer operand");
    Stated stated = read_stated(m, inst, SpvKindDecoration, node, 0, md_count(node) - 1);
    m->names_spirv = true;
    Value *pointer = operand(inst, (uint32_t)index);
    if (!is_instruction(pointer) || pointer->id < first_new_id) {
      Builder b = builder_before(m, inst);
      Value *copy = build(&b, OP_GEP, pointer->type, VALUES(pointer, const_i32(m, 0)));
      copy->source_type = inst->op == OP_LOAD ? inst->type : inst->op == OP_STORE ? operand(inst, 1)->type : m->i8;
      set_operand(inst, (uint32_t)index, copy);
      pointer = copy;
    }
    set_decoration(m, pointer, stated.number, stated.operands.items, stated.operands.count);
  }
}

// These only tune how an FPGA or a register allocator builds the kernel.
static bool is_tuning_mode(uint32_t mode) {
  return (mode >= SpvExecutionModeMaxWorkgroupSizeINTEL && mode <= SpvExecutionModeSchedulerTargetFmaxMhzINTEL) ||
         (mode >= SpvExecutionModeMaximumRegistersINTEL && mode <= SpvExecutionModeNamedMaximumRegistersINTEL);
}

void lower_stated_modes(Module *m) {
  const Md *list = md_named(m, "spirv.ExecutionMode");
  for (uint32_t i = 0; i < md_count(list); i++) {
    const Md *node = md_item(list, i);
    Value *subject = md_value(md_item(node, 0));
    if (md_item(node, 0) && (md_item(node, 0)->kind != MD_VALUE || (subject && subject->type->kind != TYPE_POINTER)))
      fail(m->ctx, "each item of !spirv.ExecutionMode must start with its function");
    // An optimiser may have removed the function, or its body.
    if (!subject || subject->op != OP_FUNCTION || function_is_declaration(as_function(subject))) continue;
    Stated stated = read_stated(m, subject, SpvKindExecutionMode, node, 1, md_count(node));
    EntryPoint *entry = as_function(subject)->entry_point;
    if (!entry)
      fail_on(m, subject, "the execution mode %s is for a function that is no entry point",
              spirv_enumerant_name(SpvKindExecutionMode, stated.number));
    if (!stated.is_switched_off &&
        (may_use(m->target, ENUMERANT(ExecutionMode, stated.number)) || !is_tuning_mode(stated.number)))
      set_mode(m, entry, stated.number, stated.operands.items, stated.operands.count);
  }
}
