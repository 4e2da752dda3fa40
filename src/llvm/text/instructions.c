// Reads function bodies: blocks and instructions.
#include "llvm/text/parser.h"

#include "base/bits.h"
#include "llvm/reading.h"

static inline Value *push(Parser *p, Value *value) {
  VEC_PUSH(p->m->scratch, &p->values, value);
  return value;
}

static Value *push_next(Parser *p) {
  expect(p, ',');
  return push(p, parse_typed_value(p));
}

static void push_label(Parser *p) {
  parser_expect_word(p, KW_label);
  push(p, &parse_block_name(p)->value);
}

// Makes an instruction of all the operands that were pushed.
static Value *finish(Parser *p, Op op, Type *type) {
  Value *inst = inst_allocate(p->m, p->fn, op, type, p->values.count);
  Value **slots = inst->slots, **pushed = p->values.items;
  for (uint32_t i = 0, count = inst->count; i < count; i++) slots[i] = pushed[i];
  p->values.count = 0;
  return inst;
}

static Value *parse_return(Parser *p) {
  Type *type = parse_type(p);
  if (type->kind != TYPE_VOID) push(p, parse_value(p, type));
  return finish(p, OP_RET, p->m->void_type);
}

static Value *parse_branch(Parser *p) {
  bool conditional = !at_word(p, KW_label);
  if (conditional) {
    push(p, parse_typed_value(p));
    expect(p, ',');
    push_label(p);
    expect(p, ',');
  }
  push_label(p);
  return finish(p, conditional ? OP_COND_BR : OP_BR, p->m->void_type);
}

static Value *parse_switch(Parser *p) {
  push(p, parse_typed_value(p));
  expect(p, ',');
  push_label(p);
  expect(p, '[');
  while (!accept(p, ']')) {
    push(p, parse_constant(p, parse_type(p)));
    expect(p, ',');
    push_label(p);
  }
  return finish(p, OP_SWITCH, p->m->void_type);
}

static Value *parse_computed_goto(Parser *p, Block *block) {
  Value *address = parse_typed_value(p);
  expect(p, ',');
  expect(p, '[');
  for (bool more = !at(p, ']'); more; more = accept(p, ',')) {
    parser_expect_word(p, KW_label);
    push(p, parser_block_number(p));
    push(p, &parse_block_name(p)->value);
  }
  expect(p, ']');
  uint32_t count = p->values.count;
  p->values.count = 0;
  return computed_goto_new(p->m, block, address, p->values.items, count);
}

static Value *parse_next_argument(Parser *p) {
  Value *list = parse_typed_value(p);
  expect(p, ',');
  return next_argument_new(p->m, p->fn, list, parse_type(p));
}

static Value *parse_phi(Parser *p) {
  uint16_t flags = parse_flags(p);
  Type *type = parse_type(p);
  for (bool more = at(p, '['); more; more = parser_more_operands(p)) {
    expect(p, '[');
    push(p, parse_value(p, type));
    expect(p, ',');
    push(p, &parse_block_name(p)->value);
    expect(p, ']');
  }
  Value *phi = finish(p, OP_PHI, type);
  phi->flags |= flags & FLAGS_FAST_MATH;
  return phi;
}

static void set_alignment(Parser *p, Value *inst, uint64_t alignment) {
  if (alignment)
    value_set_alignment(inst, alignment);
  else if (!p->m->is_lowered_text)
    VEC_PUSH(p->m->scratch, &p->unaligned, inst);
}

// Gives LLVM's default alignment to the accesses that state none. It waits for the end of the module, because a type's
// layout may depend on a struct that is defined later.
void parser_set_default_alignments(Parser *p) {
  enum { PREFERRED_STRUCT_ALIGNMENT = 8 };
  for (uint32_t i = 0; i < p->unaligned.count; i++) {
    Value *inst = p->unaligned.items[i];
    Type *type = inst->op == OP_ALLOCA ? inst->source_type : inst->op == OP_LOAD ? inst->type : operand(inst, 1)->type;
    if (type->traits & TRAIT_UNSIZED) fail_on(p->m, inst, "%s has no size", type_text(p->m, type));
    uint64_t alignment = type_alignment(p->m, type);
    if (inst->op == OP_ATOMIC_RMW || inst->op == OP_CMPXCHG)
      alignment = power_of_two_at_least(min_u64(type_store_size(p->m, type), UINT32_MAX));
    while (type->kind == TYPE_ARRAY) type = type->element;
    if (inst->op == OP_ALLOCA && type->kind == TYPE_STRUCT) alignment = max_u64(alignment, PREFERRED_STRUCT_ALIGNMENT);
    value_set_alignment(inst, alignment);
  }
}

static Value *parse_alloca(Parser *p) {
  while (accept_word(p, KW_inalloca) || accept_word(p, KW_swifterror)) continue;
  Type *type = parse_type(p);
  uint64_t alignment = 0, count;
  uint32_t space = 0;
  for (uint32_t i = 0; parser_more_operands(p); i++) {
    if (accept_word(p, KW_align)) {
      alignment = parse_alignment(p);
    } else if (at_word(p, KW_addrspace)) {
      space = parse_address_space(p, 0);
    } else {
      if (i > 0) expected(p, "'align' or 'addrspace'");
      Value *size = parse_typed_value(p);
      if (size->type->kind != TYPE_INT || !const_as_int(size, &count) || count != 1) push(p, size);
    }
  }
  Value *inst = finish(p, OP_ALLOCA, type_pointer(p->m, space));
  inst->source_type = type;
  set_alignment(p, inst, alignment);
  return inst;
}

static uint8_t parse_ordering(Parser *p) {
  Keyword k = current(p)->keyword;
  if (k < KW_unordered || k > KW_seq_cst) expected(p, "an ordering such as 'monotonic' or 'seq_cst'");
  advance(p);
  return (uint8_t)(ORDER_UNORDERED + (k - KW_unordered));
}

static void parse_scope_and_ordering(Parser *p, Atomic *atomic) {
  if (accept_word(p, KW_syncscope)) {
    expect(p, '(');
    atomic->scope = (uint8_t)sync_scope_named(parse_string(p));
    expect(p, ')');
  }
  atomic->ordering = parse_ordering(p);
}

static uint8_t parse_rmw_operation(Parser *p) {
  for (uint32_t operation = 0; operation < RMW_COUNT; operation++)
    if (accept_word(p, keyword_of_rmw((RmwOp)operation))) return (uint8_t)operation;
  expected(p, "an atomic operation such as 'add' or 'xchg'");
}

// Gives the type of the result.
static Type *push_access_operands(Parser *p, Op op) {
  Module *m = p->m;
  if (op == OP_LOAD) {
    Type *type = parse_type(p);
    push_next(p);
    return type;
  }
  Value *first = push(p, parse_typed_value(p)), *second = push_next(p);
  if (op == OP_ATOMIC_RMW) return second->type;
  if (op == OP_CMPXCHG) return type_struct(m, (Type *[]){push_next(p)->type, m->i1}, 2, false);
  p->values.items[0] = second;
  p->values.items[1] = first;
  return m->void_type;
}

static Value *parse_memory_access(Parser *p, Op op) {
  Atomic atomic = {0};
  bool is_atomic = accept_word(p, KW_atomic) || op == OP_ATOMIC_RMW || op == OP_CMPXCHG;
  uint16_t flags = parse_flags(p) & (op == OP_CMPXCHG ? FLAG_VOLATILE | FLAG_WEAK : FLAG_VOLATILE);
  if (op == OP_ATOMIC_RMW) atomic.operation = parse_rmw_operation(p);
  Value *inst = finish(p, op, push_access_operands(p, op));
  if (is_atomic) parse_scope_and_ordering(p, &atomic);
  if (op == OP_CMPXCHG) atomic.failure_ordering = parse_ordering(p);
  inst->flags |= flags;
  inst->atomic = atomic;
  uint64_t alignment = 0;
  if (parser_more_operands(p)) {
    parser_expect_word(p, KW_align);
    alignment = parse_alignment(p);
  }
  set_alignment(p, inst, alignment);
  return inst;
}

static Value *parse_fence(Parser *p) {
  Value *fence = finish(p, OP_FENCE, p->m->void_type);
  parse_scope_and_ordering(p, &fence->atomic);
  return fence;
}

// The type of a call that names only its result: the arguments, which are pushed, give the rest.
static Type *implied_function_type(Parser *p, const Value *callee, Type *result) {
  uint32_t count = p->values.count;
  Type *known = callee->op == OP_FUNCTION ? as_function(callee)->type : NULL;
  bool same = known && known->element == result && known->member_count == count && !(known->flags & TYPE_VARIADIC);
  for (uint32_t i = 0; same && i < count; i++) same = known->members[i] == p->values.items[i]->type;
  if (same) return known;
  VEC_RESERVE(p->m->scratch, &p->type_list, count);
  for (uint32_t i = 0; i < count; i++) p->type_list.items[i] = p->values.items[i]->type;
  return type_function(p->m, result, p->type_list.items, count, false);
}

// Only "convergencectrl" is kept. Bundles on llvm.assume are only hints, so they can be dropped.
static void parse_bundles(Parser *p, Value *call, Str callee) {
  for (uint32_t i = 0; list_continues(p, ']', i); i++) {
    Position position = here(p);
    Str tag = parse_string(p);
    if (!str_is(tag, "convergencectrl") && !str_is(callee, "llvm.assume"))
      fail_at(p->m->ctx, position, "SPIR-V cannot express the operand bundle \"%.*s\"", STR_ARG(tag));
    expect(p, '(');
    for (uint32_t j = 0; list_continues(p, ')', j); j++) {
      Value *value = parse_typed_value(p);
      if (str_is(tag, "convergencectrl")) value_extra(p->m, call)->token = value;
    }
  }
}

// The debug record for a call of llvm.dbg.*, whose arguments have been pushed; or NULL if it is not kept.
static Value *record_of_call(Parser *p, DebugRecord kind) {
  Md *nodes[3] = {0};
  bool has_offset = false; // as llvm.dbg.value once had; LLVM drops the call unless it is zero
  for (uint32_t i = 0, count = 0; i < p->values.count && count < COUNT_OF(nodes); i++) {
    const Value *argument = p->values.items[i];
    if (argument->op == OP_METADATA)
      nodes[count++] = argument->metadata;
    else
      has_offset |= !const_is_zero(argument);
  }
  p->values.count = p->attribute_sets.count = 0;
  parse_attributes(p, &(AttrSet){0});
  if (!p->m->keeps_debug_info || has_offset) return NULL;
  if (kind == RECORD_LABEL) return debug_record_new(p->m, p->fn, kind, NULL, nodes[0], NULL);
  return debug_record_new(p->m, p->fn, kind, nodes[0], nodes[1], nodes[2]);
}

static Value *parse_call(Parser *p) {
  Module *m = p->m;
  uint16_t flags = parse_flags(p);
  uint8_t convention = parse_convention(p);
  bool any_attributes = push_attributes(p);
  uint32_t space = parse_address_space(p, p->program_space);
  Type *type = parse_type(p);
  Token name = *current(p);
  bool is_intrinsic = name.kind == TOKEN_GLOBAL && str_starts_with(name.text, "llvm.");
  DebugRecord record;
  bool is_record = is_intrinsic && debug_intrinsic_record(name.text, &record);
  Value *callee = is_record ? NULL : parse_callee(p, space);
  if (is_record) advance(p);
  expect(p, '(');
  for (uint32_t i = 0; list_continues(p, ')', i); i++) {
    if (accept(p, TOKEN_ELLIPSIS)) continue;
    Type *argument = parse_type(p);
    any_attributes |= push_attributes(p);
    push(p, parse_value(p, argument));
  }
  if (is_record) return record_of_call(p, record);

  if (type->kind != TYPE_FUNCTION) type = implied_function_type(p, callee, type);
  if (callee->op == OP_INLINE_ASM) {
    Value typed = *callee;
    typed.source_type = type;
    callee = const_intern(m, &typed);
  }
  push(p, callee);
  Value *call = finish(p, OP_CALL, type->element);
  call->source_type = type;
  call->convention = convention;
  call->flags |= flags & FLAGS_FAST_MATH;
  parse_function_attributes(p, call, any_attributes);
  if (accept(p, '[')) parse_bundles(p, call, is_intrinsic ? name.text : STR(""));
  if (is_intrinsic && callee->op == OP_PLACEHOLDER)
    VEC_PUSH(m->scratch, &p->early_intrinsic_calls, (EarlyIntrinsicCall){call, name});
  return call;
}

// The rest of an invoke, after its call.
static Value *parse_invoke_branch(Parser *p) {
  parser_expect_word(p, KW_to);
  push_label(p);
  parser_expect_word(p, KW_unwind);
  parser_expect_word(p, KW_label);
  parse_block_name(p);
  return finish(p, OP_BR, p->m->void_type);
}

static Value *parse_landing_pad(Parser *p, Block *block) {
  Type *type = parse_type(p);
  accept_word(p, KW_cleanup);
  while (accept_word(p, KW_catch) || accept_word(p, KW_filter)) parse_typed_value(p);
  return landing_pad_new(p->m, block, type);
}

static Value *parse_resume(Parser *p) {
  parse_typed_value(p);
  return finish(p, OP_UNREACHABLE, p->m->void_type);
}

static Value *parse_pure_instruction(Parser *p, Op op) {
  Value shape;
  shape.op = (uint8_t)op;
  shape.flags = 0;
  shape.detail = 0;
  parse_operation(p, &shape);
  Value *inst = finish(p, shape.op, shape.type);
  inst->flags |= shape.flags;
  inst->detail = shape.detail;
  if (op == OP_GEP) inst->source_type = shape.source_type;
  return inst;
}

// For a word that is not the name of an Op.
static Op parse_other_opcode(Parser *p) {
  Keyword k = current(p)->keyword;
  if (k == KW_ptrtoaddr) return OP_PTRTOINT;
  if (k == KW_invoke) return OP_CALL;
  if (k >= KW_tail && k <= KW_notail) {
    advance(p);
    if (!at_word(p, keyword_of_op(OP_CALL))) expected(p, "'call'");
    return OP_CALL;
  }
  if (k >= KW_catchswitch && k <= KW_cleanupret)
    fail_at(p->m->ctx, here(p), "SPIR-V has no exceptions, so '%s' cannot be compiled; build with -fno-exceptions",
            keyword_spelling(k));
  if (k == KW_callbr) fail_at(p->m->ctx, here(p), "SPIR-V cannot express '%s'", keyword_spelling(k));
  if (!at(p, TOKEN_WORD) || k != KW_NONE) expected(p, "an instruction");
  Str word = current(p)->text;
  fail_at(p->m->ctx, here(p), "unknown instruction '%.*s'%s", STR_ARG(word),
          parser_suggestion(p, word, KW_FIRST_OP, keyword_of_op(OP_CALL)));
}

// NULL for a debug intrinsic that is not kept.
static Value *parse_instruction(Parser *p, Block *block) {
  Keyword keyword = current(p)->keyword;
  Value shape;
  if (keyword == KW_NONE && parse_spirv_operation(p, &shape)) {
    Value *inst = inst_clone(p->m, p->fn, &shape);
    if (accept(p, '[')) parse_bundles(p, inst, STR(""));
    return inst;
  }
  if (!keyword_is_op(keyword)) {
    if (accept_word(p, KW_indirectbr)) return parse_computed_goto(p, block);
    if (accept_word(p, KW_va_arg)) return parse_next_argument(p);
    if (accept_word(p, KW_landingpad)) return parse_landing_pad(p, block);
    if (accept_word(p, KW_resume)) return parse_resume(p);
  }
  Op op = keyword_is_op(keyword) ? (Op)(keyword - KW_FIRST_OP) : parse_other_opcode(p);
  advance(p);
  switch (op) {
  case OP_RET: return parse_return(p);
  case OP_BR: return parse_branch(p);
  case OP_SWITCH: return parse_switch(p);
  case OP_UNREACHABLE:
    if (p->m->is_lowered_text && at(p, TOKEN_INTEGER))
      push(p, const_literal(p->m, (uint32_t)parse_unsigned(p, UINT16_MAX)));
    return finish(p, op, p->m->void_type);
  case OP_PHI: return parse_phi(p);
  case OP_ALLOCA: return parse_alloca(p);
  case OP_LOAD:
  case OP_STORE:
  case OP_ATOMIC_RMW:
  case OP_CMPXCHG: return parse_memory_access(p, op);
  case OP_FENCE: return parse_fence(p);
  case OP_CALL: return parse_call(p);
  default: return parse_pure_instruction(p, op);
  }
}

// Gives whether it ended the block.
static bool parse_statement(Parser *p, Block *block) {
  Position position = here(p);
  Token name = *current(p);
  bool is_named = accept(p, TOKEN_LOCAL);
  if (is_named) expect(p, '=');
  bool is_invoke = at_word(p, KW_invoke);
  Value *inst = at(p, TOKEN_RECORD) ? parse_debug_record(p) : parse_instruction(p, block);
  Value *branch = is_invoke && inst ? parse_invoke_branch(p) : NULL;
  if (p->m->is_lowered_text && inst) parse_lowered_suffix(p, inst);
  // A list of operands may have taken the first comma.
  while (accept(p, ',') || at(p, TOKEN_METADATA_NAME)) parse_attachment(p, inst);
  if (is_named && (!inst || inst->type->kind == TYPE_VOID))
    fail_at(p->m->ctx, position, "this instruction has no result, so it cannot be named");
  if (!inst) return false;
  value_set_position(inst, position);
  inst_append_unnoted(block, inst);
  if (branch) inst_append_unnoted(block, branch);
  if (inst->type->kind == TYPE_VOID) return is_terminator(block->last);
  if (!is_named) name = (Token){.start = name.start};
  if (!names_define_fresh(&p->locals, &name, inst)) parser_define_value(p, &p->locals, &name, inst);
  if (name_text(&name).size && (keeps_minor_names(p->m) || !has_minor_name(inst)))
    value_set_name(p->m, inst, name.text);
  return is_invoke;
}

static Block *start_block(Parser *p) {
  Token name = at(p, TOKEN_LABEL) ? *current(p) : (Token){.start = current(p)->start};
  accept(p, TOKEN_LABEL);
  NameBinding *binding = names_define(p, &p->locals, &name);
  if (!binding->item) binding->item = &block_new(p->m, p->fn)->value;
  Value *label = binding->item;
  if (label->op != OP_BLOCK)
    fail_at(p->m->ctx, position_of(p, &name), "this block was used above as a value of type %s",
            type_text(p->m, label->type));
  value_set_position(label, position_of(p, &name));
  if (name_text(&name).size && keeps_minor_names(p->m)) value_set_name(p->m, label, name.text);
  block_place_after(as_block(label), p->fn->last);
  return as_block(label);
}

void parse_body(Parser *p) {
  expect(p, '{');
  uint32_t block_count = 0;
  do {
    Block *block = start_block(p);
    block->value.id = block_count++; // in the order of definition, as in bitcode
    do {
      if (at(p, TOKEN_LABEL) || at(p, '}')) expected(p, "an instruction: a block ends with one such as 'ret' or 'br'");
    } while (!parse_statement(p, block));
    while (accept_word(p, KW_uselistorder))
      while (!accept(p, '}') && !at(p, TOKEN_END)) advance(p);
  } while (!accept(p, '}'));
}
