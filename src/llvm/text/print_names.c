// Gives unique names or numbers to the structs, symbols and locals that are printed.
#include "llvm/text/printer.h"

#include "llvm/handle_names.h"

static Label claim_label(Printer *p, NameScope *scope, Str wanted) {
  if (wanted.size == 0) return (Label){.number = scope->next_number++};
  Str name = wanted;
  while (!strmap_add_key(p->arena, &scope->taken, name))
    name = str_format(p->arena, "%.*s.%u", STR_ARG(wanted), (unsigned)scope->next_suffix++);
  return (Label){name};
}

void print_label(Printer *p, Label label) {
  if (label.name.size)
    write_name(p->out, label.name);
  else
    buffer_unsigned(p->out, label.number);
}

static NamedType *name_type(Printer *p, Str name, const Type *body) {
  NamedType *named = ARENA_NEW(p->arena, NamedType);
  *named = (NamedType){claim_label(p, &p->type_scope, name), body};
  VEC_PUSH(p->arena, &p->named_types, named);
  return named;
}

// Several handles may share one struct, and the module may have that struct too.
static NamedType *name_opaque_struct(Printer *p, Str name) {
  void **slot = strmap_slot(p->arena, &p->handle_structs, name);
  if (!*slot) *slot = name_type(p, name, NULL);
  return *slot;
}

static bool write_named_type(TypeStyle *style, Buffer *out, const Type *type) {
  Printer *p = (Printer *)style;
  bool is_handle = type->kind == TYPE_TARGET;
  if (is_handle && !style->typed_pointers) return false;
  NamedType *named = map_get(&p->type_labels, type->id);
  if (!named) {
    Str name = is_handle ? handle_struct_name(p->m, type) : type->name;
    bool is_opaque = is_handle || ((type->flags & TYPE_OPAQUE) && name.size);
    named = is_opaque ? name_opaque_struct(p, name) : name_type(p, name, type);
    map_put(p->arena, &p->type_labels, type->id, named);
  }
  buffer_char(out, '%');
  print_label(p, named->label);
  if (is_handle && handle_address_space(type))
    buffer_format(out, " addrspace(%u)", (unsigned)handle_address_space(type));
  if (is_handle) buffer_char(out, '*');
  return true;
}

static void write_operand(TypeStyle *style, const Value *v) { print_spirv_operand((Printer *)style, v); }

uint32_t printer_number(Printer *p, Map *numbers, uint64_t key, uint32_t next) {
  const uint32_t *known = map_get(numbers, key);
  if (known) return *known;
  map_put(p->arena, numbers, key, arena_copy(p->arena, &next, sizeof next));
  return next;
}

static uint32_t symbol_number(Printer *p, const Value *symbol) {
  return printer_number(p, &p->symbol_numbers, symbol->id, p->symbol_numbers.table.count);
}

void printer_start(Printer *p, Module *m, Buffer *out) {
  p->m = m;
  p->out = out;
  p->arena = m->scratch;
  if (p->is_message) return;
  p->style.write_named = write_named_type;
  p->style.write_operand = p->is_lowered ? write_operand : NULL;
  p->style.typed_pointers = !p->is_lowered && m->options->llvm_version < FIRST_OPAQUE_LLVM;
  FOR_GLOBALS (g, m)
    if (value_name(&g->value).size == 0) symbol_number(p, &g->value);
  FOR_FUNCTIONS (fn, m)
    if (function_name(fn).size == 0) symbol_number(p, &fn->value);
}

// LLVM's phis have an entry for each edge, where ours have one for each predecessor.
static void count_repeated_edges(Printer *p, const Block *block, const Block **last_source) {
  const Value *terminator = block->last;
  for (uint32_t i = 0; terminator && i < successor_count(terminator); i++) {
    uint32_t target = successor(terminator, i)->value.id;
    uint64_t key = (uint64_t)block->value.id << 32 | target;
    if (last_source[target] == block) ++*MAP_ENSURE(p->arena, &p->repeated_edges, key, uint32_t);
    last_source[target] = block;
  }
}

void printer_enter_function(Printer *p, const Function *fn) {
  NameScope scope = {0};
  const Block **last_source = ARENA_ARRAY(p->arena, const Block *, fn->block_count);
  p->fn = fn;
  p->repeated_edges = (Map){0};
  p->value_labels = ARENA_ARRAY(p->arena, Label, fn->value_count);
  p->block_labels = ARENA_ARRAY(p->arena, Label, fn->block_count);
  for (uint32_t i = 0; i < fn->type->member_count; i++)
    p->value_labels[fn->arguments[i]->id] = claim_label(p, &scope, value_name(fn->arguments[i]));
  FOR_BLOCKS (block, fn) {
    p->block_labels[block->value.id] = claim_label(p, &scope, value_name(&block->value));
    FOR_INSTS (inst, block)
      if (inst->type->kind != TYPE_VOID) p->value_labels[inst->id] = claim_label(p, &scope, value_name(inst));
    if (!p->is_message) count_repeated_edges(p, block, last_source);
  }
}

bool printer_can_name(const Printer *p, const Value *local) {
  if (!p->fn) return false;
  if (local->op == OP_BLOCK) return as_block(local)->function == p->fn;
  if (local->op == OP_ARGUMENT) return local->argument->function == p->fn;
  return is_instruction(local) && local->block && local->block->function == p->fn;
}

void print_value_name(Printer *p, const Value *v) {
  buffer_char(p->out, is_symbol(v) ? '@' : '%');
  if (!is_symbol(v) && printer_can_name(p, v))
    print_label(p, (v->op == OP_BLOCK ? p->block_labels : p->value_labels)[v->id]);
  else if (value_name(v).size)
    write_name(p->out, value_name(v));
  else if (is_symbol(v) && !p->is_message)
    buffer_unsigned(p->out, symbol_number(p, v));
  else
    put(p, "<unnamed>");
}
