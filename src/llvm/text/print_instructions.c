// Prints instructions, constant expressions and attributes. An operand that is missing is printed as "<null>".
#include "llvm/text/printer.h"

#include "base/bits.h"

static const Value *slot(const Value *v, uint32_t index) {
  return index < v->count && v->slots[index] ? operand(v, index) : NULL;
}

// With commas between them.
static void print_typed_operands(Printer *p, const Value *v, uint32_t first, uint32_t end) {
  for (uint32_t i = first; i < end; i++) {
    print_typed_value(p, slot(v, i));
    if (i + 1 < end) put(p, ", ");
  }
}

void print_flags(Printer *p, uint32_t flags) {
  if ((flags & FLAGS_FAST_MATH) == FLAGS_FAST_MATH) {
    put_keyword(p, KW_fast);
    flags &= ~(uint32_t)FLAGS_FAST_MATH;
  }
  if (flags & FLAG_WEAK) put_keyword(p, KW_weak);
  for (uint32_t k = KW_reassoc; k <= KW_volatile; k++)
    if (flags >> (k - KW_reassoc) & 1) put_keyword(p, (Keyword)k);
}

void print_attributes(Printer *p, const AttrSet *set) {
  for (uint32_t attr = 0; attr < ATTR_COUNT; attr++) {
    if (!attr_has(set, (Attr)attr)) continue;
    put(p, keyword_spelling((Keyword)(KW_FIRST_ATTRIBUTE + attr)));
    if (attr_takes_type((Attr)attr) && set->type) {
      put(p, "(");
      put_type(p, set->type);
      put(p, ")");
    }
    put(p, " ");
  }
  if (set->alignment) buffer_format(p->out, "align %llu ", (unsigned long long)set->alignment);
  if (set->dereferenceable) buffer_format(p->out, "dereferenceable(%llu) ", (unsigned long long)set->dereferenceable);
  for (uint32_t i = 0; i < set->string_count; i++) {
    write_quoted(p->out, set->strings[i].key);
    if (set->strings[i].value.size) {
      put(p, "=");
      write_quoted(p->out, set->strings[i].value);
    }
    put(p, " ");
  }
}

void print_attribute_group_number(Printer *p, const AttrSet *set) {
  if (p->is_message || (!set->kinds && !set->string_count)) return;
  Buffer text = {.arena = p->arena}, *out = p->out;
  p->out = &text;
  print_attributes(p, &(AttrSet){.kinds = set->kinds, .strings = set->strings, .string_count = set->string_count});
  p->out = out;
  Str group = buffer_finish(&text);
  void **number = strmap_slot(p->arena, &p->group_numbers, group);
  if (!*number) {
    *number = arena_copy(p->arena, &p->groups.count, sizeof p->groups.count);
    VEC_PUSH(p->arena, &p->groups, group);
  }
  buffer_format(out, " #%u", (unsigned)*(uint32_t *)*number);
}

void print_convention(Printer *p, uint32_t convention) {
  if (keyword_of_convention(convention) == KW_NONE)
    buffer_format(p->out, "cc %u ", (unsigned)convention);
  else if (convention != CONVENTION_C)
    put_keyword(p, keyword_of_convention(convention));
}

// A function's address space defaults to the data layout's "P" item. If there is such an item, even 0 must be written.
void print_code_address_space(Printer *p, const Type *pointer) {
  if (pointer->address_space || str_contains(p->m->data_layout_text, "P"))
    buffer_format(p->out, "addrspace(%u) ", (unsigned)pointer->address_space);
}

static void print_call(Printer *p, const Value *call) {
  const AttrList *attrs = call_attrs(call);
  const Value *callee = slot(call, call->count - 1);
  print_convention(p, call->convention);
  if (attrs) print_attributes(p, &attrs->result);
  if (callee && callee->op != OP_INLINE_ASM) print_code_address_space(p, callee->type);
  put_type(p, call->source_type && (call->source_type->flags & TYPE_VARIADIC) ? call->source_type : call->type);
  put(p, " ");
  print_value(p, callee);
  put(p, "(");
  for (uint32_t i = 0; i + 1 < call->count; i++) {
    if (i > 0) put(p, ", ");
    if (slot(call, i)) put_type(p, slot(call, i)->type);
    put(p, " ");
    print_attributes(p, attrs_of_parameter(attrs, i));
    print_value(p, slot(call, i));
  }
  put(p, ")");
  if (attrs) print_attribute_group_number(p, &attrs->function);
}

static void print_phi(Printer *p, const Value *phi) {
  put_type(p, phi->type);
  for (uint32_t i = 0; i < phi->count; i += 2) {
    const Value *from = slot(phi, i + 1);
    const uint32_t *repeats =
        from && phi->block ? map_get(&p->repeated_edges, (uint64_t)from->id << 32 | phi->block->value.id) : NULL;
    for (uint32_t copy = 0; copy <= (repeats ? *repeats : 0); copy++) {
      put(p, i || copy ? ", [ " : " [ ");
      print_value(p, slot(phi, i));
      put(p, ", ");
      print_value(p, from);
      put(p, " ]");
    }
  }
}

static void print_switch(Printer *p, const Value *v) {
  print_typed_operands(p, v, 0, 2);
  put(p, " [");
  for (uint32_t i = 2; i < v->count && !p->is_message; i += 2) {
    put(p, "\n    ");
    print_typed_operands(p, v, i, i + 2);
  }
  put(p, p->is_message ? "...]" : "\n  ]");
}

static void print_ordering(Printer *p, uint32_t ordering) {
  if (ordering == ORDER_NOT_ATOMIC || ordering > ORDER_SEQ_CST) return;
  put(p, " ");
  put(p, keyword_spelling((Keyword)(KW_unordered + ordering - ORDER_UNORDERED)));
}

static void print_atomic(Printer *p, const Value *v) {
  Atomic atomic = v->atomic;
  if (atomic.scope != SCOPE_DEFAULT) buffer_format(p->out, " syncscope(\"%s\")", sync_scope_name(atomic.scope));
  print_ordering(p, atomic.ordering);
  if (v->op == OP_CMPXCHG) print_ordering(p, atomic.failure_ordering);
}

static void print_alignment(Printer *p, const Value *v) {
  if (value_alignment(v) == 0) return;
  put(p, ", align ");
  buffer_unsigned(p->out, value_alignment(v));
}

static void print_memory_access(Printer *p, const Value *v) {
  if (v->op == OP_ATOMIC_RMW && v->atomic.operation < RMW_COUNT) put_keyword(p, keyword_of_rmw(v->atomic.operation));
  if (v->op == OP_LOAD || v->op == OP_STORE) {
    if (v->op == OP_LOAD)
      put_type(p, v->type);
    else
      print_typed_value(p, slot(v, 1));
    put(p, ", ");
  }
  print_typed_operands(p, v, 0, v->op == OP_STORE ? 1 : v->count);
  if (v->atomic.ordering != ORDER_NOT_ATOMIC) print_atomic(p, v);
  print_alignment(p, v);
}

static void print_source_type_and_operands(Printer *p, const Value *v) {
  if (v->source_type) put_type(p, v->source_type);
  if (v->count) put(p, ", ");
  print_typed_operands(p, v, 0, v->count);
}

static void print_operands(Printer *p, const Value *v) {
  bool is_pair = op_in(v->op, OPS_BINARY | OPS_COMPARISON);
  if (v->op == OP_GEP) {
    print_source_type_and_operands(p, v);
  } else if (is_pair && !is_constant(v)) {
    print_typed_value(p, slot(v, 0));
    put(p, ", ");
    print_value(p, slot(v, 1));
  } else {
    print_typed_operands(p, v, 0, v->count);
  }
  if (!op_in(v->op, OPS_CAST)) return;
  put(p, " to ");
  put_type(p, v->type);
}

static bool has_predicate(const Value *v) {
  return v->op == OP_FCMP ? v->predicate <= FCMP_TRUE
                          : v->op == OP_ICMP && v->predicate >= ICMP_EQ && v->predicate <= ICMP_SLE;
}

// LLVM takes fast-math flags on fewer instructions than we may leave them on, and on casts only since version 20.
static uint32_t printable_flags(const Printer *p, const Value *v) {
  enum { FIRST_VERSION_WITH_FAST_CASTS = 20 };
  if (p->is_lowered) return v->flags;
  bool is_float = v->op == OP_FCMP || type_scalar(v->type)->kind == TYPE_FLOAT;
  if (op_in(v->op, OPS_CAST))
    is_float =
        (v->op == OP_FPEXT || v->op == OP_FPTRUNC) && p->m->options->llvm_version >= FIRST_VERSION_WITH_FAST_CASTS;
  return is_float ? v->flags : v->flags & ~(uint32_t)FLAGS_FAST_MATH;
}

void print_operation(Printer *p, const Value *v) {
  put(p, op_spelling(v->op));
  if (v->op == OP_FENCE) {
    print_atomic(p, v);
    return;
  }
  if (v->op != OP_UNREACHABLE || v->count) put(p, " ");
  if ((v->op == OP_LOAD || v->op == OP_STORE) && v->atomic.ordering != ORDER_NOT_ATOMIC) put_keyword(p, KW_atomic);
  print_flags(p, printable_flags(p, v));
  if (has_predicate(v)) put_keyword(p, keyword_of_predicate(v->predicate));
  switch (v->op) {
  case OP_SWITCH: print_switch(p, v); break;
  case OP_PHI: print_phi(p, v); break;
  case OP_CALL: print_call(p, v); break;
  case OP_LOAD:
  case OP_STORE:
  case OP_ATOMIC_RMW:
  case OP_CMPXCHG: print_memory_access(p, v); break;
  case OP_ALLOCA:
    print_source_type_and_operands(p, v);
    print_alignment(p, v);
    if (v->type->address_space) buffer_format(p->out, ", addrspace(%u)", (unsigned)v->type->address_space);
    break;
  default:
    if (v->op == OP_RET && v->count == 0) put(p, "void");
    if (is_constant(v)) put(p, "(");
    print_operands(p, v);
    if (is_constant(v)) put(p, ")");
  }
}

void print_instruction(Printer *p, const Value *inst) {
  if (inst->op == OP_DEBUG_RECORD) {
    print_debug_record(p, inst);
    return;
  }
  if (inst->type->kind != TYPE_VOID) {
    print_value_name(p, inst);
    put(p, " = ");
  }
  if (inst->op == OP_SPIRV || inst->op == OP_EXT_INST)
    print_spirv_instruction(p, inst);
  else
    print_operation(p, inst);
  if (p->is_message) return;
  if (value_token(inst)) {
    put(p, " [ \"convergencectrl\"(");
    print_typed_value(p, value_token(inst));
    put(p, ") ]");
  }
  print_lowered_suffix(p, inst);
  print_attachments(p, inst, ", ");
}
