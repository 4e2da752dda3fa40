// llvm.var.annotation, llvm.ptr.annotation, llvm.annotation and llvm.global.annotations. A text made of items in
// braces asks for decorations, by name as in "{numbanks:4}" or by number as in "{5827:4}". Any other text, or one whose
// decorations the target lacks, becomes UserSemantic.
#include "extension/extension.h"
#include "extension/parts.h"

#include "ir/intrinsic.h"

typedef struct AnnotationRow {
  char name[24];
  uint32_t decoration;
  char value[2]; // what follows the name, if the decoration has no operands
} AnnotationRow;

static const AnnotationRow rows[] = {
    {"register", SpvDecorationRegisterINTEL, "1"},
    {"memory", SpvDecorationMemoryINTEL},
    {"numbanks", SpvDecorationNumbanksINTEL},
    {"bankwidth", SpvDecorationBankwidthINTEL},
    {"private_copies", SpvDecorationMaxPrivateCopiesINTEL},
    {"pump", SpvDecorationSinglepumpINTEL, "1"},
    {"pump", SpvDecorationDoublepumpINTEL, "2"},
    {"max_replicates", SpvDecorationMaxReplicatesINTEL},
    {"simple_dual_port", SpvDecorationSimpleDualPortINTEL, "1"},
    {"merge", SpvDecorationMergeINTEL},
    {"bank_bits", SpvDecorationBankBitsINTEL},
    {"force_pow2_depth", SpvDecorationForcePow2DepthINTEL},
    {"stride_size", SpvDecorationStridesizeINTEL},
    {"word_size", SpvDecorationWordsizeINTEL},
    {"true_dual_port", SpvDecorationTrueDualPortINTEL},
    {"sycl-buffer-location", SpvDecorationBufferLocationINTEL},
    {"sycl-latency-anchor-id", SpvDecorationLatencyControlLabelINTEL},
    {"sycl-latency-constraint", SpvDecorationLatencyControlConstraintINTEL},
};

// The decoration of each bit of "{params:N}". "{cache-size:N}" gives the second its operand.
static const uint32_t access_bits[] = {SpvDecorationBurstCoalesceINTEL, SpvDecorationCacheSizeINTEL,
                                       SpvDecorationDontStaticallyCoalesceINTEL, SpvDecorationPrefetchINTEL};

static const char fpga_register[] = "__builtin_intel_fpga_reg";

// From text to decorations

// Takes the next value from `values`: they are separated by commas or colons, and may be quoted, singly or together.
static Str next_value(Str *values, bool is_string) {
  bool is_quoted = str_eat(values, "\"") && is_string;
  size_t size = 0;
  while (size < values->size && values->data[size] != '"' && (is_quoted || !char_is_one_of(values->data[size], ",:")))
    size++;
  Str value = str_take(*values, size);
  *values = str_drop(*values, size);
  str_eat(values, "\"");
  if (!str_eat(values, ",")) str_eat(values, ":");
  return value;
}

static bool parse_word(Str text, uint32_t *word) {
  uint64_t number = 0;
  bool is_negative = str_eat(&text, "-");
  if (!str_eat_number(&text, &number) || text.size || number > UINT32_MAX) return false;
  *word = (uint32_t)(is_negative ? 0 - number : number);
  return true;
}

// Adds to `list` if the target has the decoration and the values fit it.
static bool parse_decoration(Module *m, const Decoration **list, uint32_t kind, Str values) {
  const GrammarEntry *entry = spirv_enumerant(SpvKindDecoration, kind);
  if (!entry || !may_use(m->target, ENUMERANT(Decoration, entry->value))) return false;
  ValueVec operands = {0};
  const OperandForm *form = spirv_entry_operands(entry);
  const OperandForm *end = form + entry->operand_count;
  for (; form < end && values.size; form += form->quantifier != QUANTIFIER_ANY) {
    bool is_string = form->kind == SpvKindLiteralString;
    Str text = next_value(&values, is_string);
    uint32_t word = 0;
    if (spirv_kind_category((SpvKind)form->kind) == KIND_ID || (!is_string && !parse_word(text, &word))) return false;
    VEC_PUSH(m->scratch, &operands, is_string ? const_string(m, text) : const_literal(m, word));
  }
  if (form < end && form->quantifier == QUANTIFIER_ONE) return false;
  *list = decoration_new(m, *list, kind, NO_MEMBER, operands.items, operands.count);
  return true;
}

static bool parse_accesses(Module *m, const Decoration **list, Str values, Str rest) {
  uint32_t bits = 0;
  Str cache_size = str_eat(&rest, "{cache-size:") ? str_split(&rest, '}') : STR("0");
  bool has_any = false;
  if (!parse_word(values, &bits)) return false;
  for (uint32_t i = 0; i < COUNT_OF(access_bits); i++) {
    Str operand_text = access_bits[i] == SpvDecorationCacheSizeINTEL ? cache_size : STR("0");
    if (bits >> i & 1) has_any |= parse_decoration(m, list, access_bits[i], operand_text);
  }
  return has_any;
}

// `rest` is the text after the item.
static bool parse_item(Module *m, const Decoration **list, Str item, Str rest) {
  Str name = str_split(&item, ':');
  uint32_t number = 0;
  // A number may name any extension's decoration, but of the core ones only Alignment, which SYCL's properties use. The
  // others are valid only on certain values.
  if (parse_word(name, &number))
    return (number == SpvDecorationAlignment || number >= SpvDecorationSIMTCallINTEL) &&
           parse_decoration(m, list, number, item);
  if (str_is(name, "params")) return parse_accesses(m, list, item, rest);
  for (const AnnotationRow *row = rows; row < rows + COUNT_OF(rows); row++)
    if (str_is(name, row->name) && (!*row->value || !item.size || str_is(item, row->value)))
      return parse_decoration(m, list, row->decoration, item);
  return str_is(name, "sizeinfo") || str_is(name, "cache-size"); // the first repeats the variable's type
}

static const Decoration *parse_annotation(Module *m, Str text) {
  const Decoration *list = NULL;
  Buffer others = {.arena = m->scratch};
  Str rest = text;
  while (str_starts_with(rest, "{") && memchr(rest.data, '}', rest.size)) {
    Str item = str_drop(str_split(&rest, '}'), 1);
    if (!parse_item(m, &list, item, rest)) buffer_format(&others, "{%.*s}", STR_ARG(item));
  }
  buffer_str(&others, rest);
  Str semantic = list ? buffer_finish(&others) : text;
  if (!semantic.size || !may_use(m->target, ENUMERANT(Decoration, SpvDecorationUserSemantic))) return list;
  return decoration_new(m, list, SpvDecorationUserSemantic, NO_MEMBER, VALUES(const_string(m, semantic)));
}

// The symbol behind the casts and GEPs of a constant, or NULL.
static Value *symbol_behind(Value *v) {
  while (is_constant_expression(v) && (v->op == OP_BITCAST || v->op == OP_ADDRSPACECAST || v->op == OP_GEP))
    v = operand(v, 0);
  return is_symbol(v) ? v : NULL;
}

static Value *data_behind(Value *pointer) {
  Value *symbol = symbol_behind(pointer);
  return symbol && symbol->op == OP_GLOBAL ? global_initializer(as_global(symbol)) : NULL;
}

// The text, and after it any integer arguments: "name: 1, 2".
static Str annotation_text(Module *m, Value *text_pointer, Value *arguments_pointer) {
  Value *data = data_behind(text_pointer);
  Str text = STR("");
  if (!data || !const_as_text(m, data, &text)) return STR("");
  Value *arguments = arguments_pointer ? data_behind(arguments_pointer) : NULL;
  if (!arguments || arguments->type->kind != TYPE_STRUCT) return text;
  Buffer out = {.arena = m->scratch};
  buffer_str(&out, text);
  for (uint32_t i = 0; i < arguments->type->member_count; i++) {
    Value *argument = const_part(m, arguments, i);
    uint64_t number = 0;
    if (!argument || !const_as_int(argument, &number)) continue;
    buffer_text(&out, out.size == text.size ? ": " : ", ");
    buffer_unsigned(&out, number);
  }
  return buffer_finish(&out);
}

static void apply(Module *m, Value *v, const Decoration *list) {
  uint32_t count = 0;
  const Decoration **all = decorations_in_order(m, list, &count);
  for (uint32_t i = 0; i < count; i++) set_decoration(m, v, all[i]->kind, all[i]->operands, all[i]->count);
}

// The value to decorate for an annotation of `pointer`. That is the pointer itself if it is an annotated variable, or
// an instruction with no decorations yet. Otherwise it is a new copy, so that the pointer's other uses are not
// affected.
static Value *annotated_pointer(Module *m, Value *call, Value *pointer) {
  bool is_variable = intrinsic_of(call) == INTRINSIC_VAR_ANNOTATION;
  while (pointer->op == OP_BITCAST) pointer = operand(pointer, 0);
  if (is_variable) return is_local(pointer) ? pointer : symbol_behind(pointer);
  if (is_instruction(pointer) && !value_decorations(pointer)) return pointer;
  Builder b = builder_before(m, call);
  Value *copy = build(&b, OP_GEP, pointer->type, VALUES(pointer, const_i32(m, 0)));
  copy->source_type = m->i8;
  return copy;
}

void lower_annotation(Module *m, Value *call) {
  Value *v = operand(call, 0);
  Str text = annotation_text(m, operand(call, 1), call_argument_count(call) > 4 ? operand(call, 4) : NULL);
  if (str_is(text, fpga_register) && call->type == v->type) {
    Builder b = builder_before(m, call);
    if (may_use(m->target, OPCODE(FPGARegINTEL)))
      v = build_spirv(&b, SpvOpFPGARegINTEL, v->type,
                      VALUES(v->type->kind == TYPE_POINTER ? build_pointer_as(&b, v, m->i8) : v));
  } else if (v->type->kind == TYPE_POINTER) {
    const Decoration *list = parse_annotation(m, text);
    Value *subject = list ? annotated_pointer(m, call, v) : NULL;
    if (subject) apply(m, subject, list);
    if (subject && call->type == subject->type) v = subject;
  }
  if (call->type == m->void_type)
    value_remove(call);
  else
    value_replace(call, v);
}

void lower_global_annotations(Module *m) {
  Value *symbol = module_find_symbol(m, STR("llvm.global.annotations"));
  Value *table = symbol ? data_behind(symbol) : NULL;
  for (uint32_t i = 0; table && table->op == OP_CONST_AGGREGATE && i < table->count; i++) {
    Value *row = operand(table, i);
    Value *subject = row->op == OP_CONST_AGGREGATE && row->count > 1 ? symbol_behind(operand(row, 0)) : NULL;
    if (subject)
      apply(m, subject,
            parse_annotation(m, annotation_text(m, operand(row, 1), row->count > 4 ? operand(row, 4) : NULL)));
  }
  // A shader's variables go if no code uses them, so the table must not go on naming them.
  if (table && symbol->op == OP_GLOBAL && m->target->has_logical_pointers)
    global_set_initializer(m, as_global(symbol), NULL);
}

// From decorations to text

typedef struct AnnotationRaiser {
  Module *m;
  StrMap strings; // the global for each text
  ValueVec global_rows;
} AnnotationRaiser;

static void write_item(Buffer *out, const AnnotationRow *row, const Decoration *d) {
  buffer_format(out, "{%s%s%s", row->name, *row->value ? ":" : "", row->value);
  for (uint32_t i = 0; i < d->count; i++) {
    bool is_string = d->operands[i]->op == OP_STRING;
    buffer_char(out, i == 0 || is_string ? ':' : ',');
    if (is_string)
      buffer_str(out, *d->operands[i]->string);
    else
      buffer_signed(out, (int32_t)decoration_word(d, i));
  }
  buffer_char(out, '}');
}

// One text for all the items, and one for each UserSemantic.
static StrVec texts_of(Module *m, const Decoration *list, int32_t member) {
  StrVec texts = {0};
  Buffer out = {.arena = m->scratch};
  uint32_t bits = 0;
  for (const AnnotationRow *row = rows; row < rows + COUNT_OF(rows); row++)
    if (decoration_find(list, row->decoration, member))
      write_item(&out, row, decoration_find(list, row->decoration, member));
  for (uint32_t i = 0; i < COUNT_OF(access_bits); i++)
    bits |= decoration_find(list, access_bits[i], member) ? 1U << i : 0;
  if (bits) buffer_format(&out, "{params:%u}", bits);
  const Decoration *cache = decoration_find(list, SpvDecorationCacheSizeINTEL, member);
  if (cache) buffer_format(&out, "{cache-size:%u}", decoration_word(cache, 0));
  if (out.size) VEC_PUSH(m->scratch, &texts, buffer_finish(&out));

  uint32_t count = 0;
  const Decoration **all =
      decoration_find(list, SpvDecorationUserSemantic, member) ? decorations_in_order(m, list, &count) : NULL;
  for (uint32_t i = 0; i < count; i++)
    if (all[i]->kind == SpvDecorationUserSemantic && all[i]->member == member && all[i]->operands[0]->op == OP_STRING)
      VEC_PUSH(m->scratch, &texts, *all[i]->operands[0]->string);
  return texts;
}

static StrVec take_texts(Module *m, Value *v) {
  StrVec texts = texts_of(m, value_decorations(v), NO_MEMBER);
  if (!texts.count) return texts;
  for (size_t i = 0; i < COUNT_OF(rows); i++) take_decoration(m, v, rows[i].decoration);
  for (size_t i = 0; i < COUNT_OF(access_bits); i++) take_decoration(m, v, access_bits[i]);
  take_decoration(m, v, SpvDecorationUserSemantic);
  return texts;
}

static Value *text_global(AnnotationRaiser *r, Str text) {
  void **slot = strmap_slot(r->m->scratch, &r->strings, text);
  if (*slot) return *slot;
  Str copy = arena_copy_str(r->m->scratch, text);
  Value *bytes = const_bytes(r->m, (Str){copy.data, copy.size + 1});
  Global *g = global_new(r->m, STR(""), bytes->type, SPACE_FUNCTION);
  g->linkage = LINKAGE_PRIVATE;
  g->is_constant = g->unnamed_address = true;
  g->section = STR("llvm.metadata");
  global_set_initializer(r->m, g, bytes);
  *slot = &g->value;
  return &g->value;
}

static Value *build_annotation(AnnotationRaiser *r, Builder *b, Intrinsic intrinsic, Value *v, Str text) {
  Module *m = r->m;
  Value *none = const_poison(m, type_pointer(m, SPACE_FUNCTION));
  Value *arguments[] = {v, text_global(r, text), none, const_poison(m, m->i32), none};
  Type *result = intrinsic == INTRINSIC_VAR_ANNOTATION ? m->void_type : v->type;
  return build_intrinsic(b, intrinsic, result, arguments, intrinsic == INTRINSIC_ANNOTATION ? 4 : 5);
}

static void raise_symbol(AnnotationRaiser *r, Value *symbol) {
  Module *m = r->m;
  // A built-in variable may become calls, and then there is nothing to annotate.
  if (!value_decorations(symbol) || find_decoration(symbol, SpvDecorationBuiltIn)) return;
  StrVec texts = take_texts(m, symbol);
  for (uint32_t i = 0; i < texts.count; i++) {
    Type *pointer = type_pointer(m, SPACE_FUNCTION);
    Type *row = type_struct(m, (Type *[]){pointer, pointer, pointer, m->i32, pointer}, 5, false);
    Value *address = symbol->type == pointer ? symbol : const_cast(m, OP_ADDRSPACECAST, symbol, pointer);
    Value *none = const_poison(m, pointer);
    Value *fields[] = {address, text_global(r, texts.items[i]), none, const_poison(m, m->i32), none};
    VEC_PUSH(m->scratch, &r->global_rows, const_aggregate(m, row, fields, COUNT_OF(fields)));
  }
}

// Passes the result through an llvm.ptr.annotation for each text, and gives its uses the last one.
static void annotate_result(AnnotationRaiser *r, Value *inst, StrVec texts) {
  Module *m = r->m;
  Builder b = builder_after(m, inst);
  Value *v = inst_clone(m, inst->block->function, inst);
  inst_insert(inst->block, inst, v);
  value_set_name(m, v, value_name(inst));
  for (uint32_t i = 0; i < texts.count; i++) v = build_annotation(r, &b, INTRINSIC_PTR_ANNOTATION, v, texts.items[i]);
  if (has_extra(inst)) extra_of(inst)->decorations = NULL;
  value_replace(inst, v);
}

// The texts of the struct member that a GEP ends at.
static StrVec member_texts(Module *m, const Value *gep) {
  const Type *type = gep->source_type;
  uint64_t index = 0;
  for (uint32_t i = 2; i < gep->count; i++) {
    if (type->kind == TYPE_STRUCT && !const_as_int(operand(gep, i), &index)) break;
    if (i + 1 == gep->count && type->kind == TYPE_STRUCT && type->decorations)
      return texts_of(m, type->decorations, (int32_t)index);
    if (type->kind == TYPE_STRUCT ? index >= type->member_count : !type->element) break;
    type = type_part(type, index);
  }
  return (StrVec){0};
}

static void raise_instruction(AnnotationRaiser *r, Value *inst) {
  Module *m = r->m;
  if (is_spirv(inst, SpvOpFPGARegINTEL) && (inst->type->kind == TYPE_POINTER || inst->type->kind == TYPE_INT)) {
    Builder b = builder_before(m, inst);
    Value *v = build_cast(&b, OP_BITCAST, operand(inst, 0), inst->type);
    Intrinsic intrinsic = v->type->kind == TYPE_POINTER ? INTRINSIC_PTR_ANNOTATION : INTRINSIC_ANNOTATION;
    value_replace(inst, build_annotation(r, &b, intrinsic, v, str_of(fpga_register)));
    return;
  }
  if (inst->type->kind != TYPE_POINTER) return;
  StrVec texts = value_decorations(inst) ? take_texts(m, inst) : (StrVec){0};
  if (!texts.count && inst->op == OP_GEP) texts = member_texts(m, inst);
  if (!texts.count) return;
  // A cast of a variable to the generic space stands for the variable.
  if (inst->op != OP_ALLOCA && !(inst->op == OP_ADDRSPACECAST && operand(inst, 0)->op == OP_ALLOCA)) {
    annotate_result(r, inst, texts);
    return;
  }
  Builder b = builder_after(m, inst);
  for (uint32_t i = 0; i < texts.count; i++) build_annotation(r, &b, INTRINSIC_VAR_ANNOTATION, inst, texts.items[i]);
}

void raise_annotations(Module *m) {
  AnnotationRaiser r = {.m = m};
  bool may_be_anywhere = declares_capability(m, SpvCapabilityFPGARegINTEL);
  for (uint32_t i = 0; i < m->types.count; i++) may_be_anywhere |= m->types.items[i]->decorations != NULL;
  FOR_GLOBALS (g, m) raise_symbol(&r, &g->value);
  FOR_FUNCTIONS (fn, m) {
    raise_symbol(&r, &fn->value);
    if (!may_be_anywhere && !(fn->traits & TRAIT_DECORATION)) continue;
    FOR_BODY (inst, fn) raise_instruction(&r, inst);
  }
  if (!r.global_rows.count) return;
  Type *type = type_array(m, r.global_rows.items[0]->type, r.global_rows.count);
  Global *table = global_new(m, STR("llvm.global.annotations"), type, SPACE_FUNCTION);
  table->linkage = LINKAGE_APPENDING;
  table->section = STR("llvm.metadata");
  global_set_initializer(m, table, const_aggregate(m, type, r.global_rows.items, r.global_rows.count));
}
