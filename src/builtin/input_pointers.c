// On the way back a builtin variable becomes calls, and has no address. Yet SPIR-V may pass a pointer to one, return
// it, store it, or choose between two. Such variables are laid out in one record, and a pointer becomes an offset in
// it. A function that reads through a pointer fills in a private copy of the record first:
//
//   %id = load i64, ptr addrspace(7) %p    ->    store <3 x i64> (get_global_id(0), ...), ptr (%record + 32)
//                                                %offset = ptrtoint ptr addrspace(7) %p to i32
//                                                %id = load i64, ptr (%record + %offset)
#include "builtin/family.h"

#include "base/bits.h"
#include "ir/intrinsic.h"

typedef struct RecordField {
  Global *variable;
  uint64_t offset;
} RecordField;

typedef struct Record {
  Module *m;
  Global *const *variables;
  bool *is_seen; // by constant id, as are the variables
  uint32_t id_bound;
  VEC(RecordField) fields;
  uint64_t size;
  uint32_t alignment;
  Value *copy; // the current function's, once it needs one
} Record;

static bool points_to_input(const Value *v) {
  return v->type->kind == TYPE_POINTER && v->type->address_space == SPACE_INPUT;
}

static void add_fields(Record *record, Value *v) {
  if (!is_constant(v) || v->id >= record->id_bound || record->is_seen[v->id]) return;
  record->is_seen[v->id] = true;
  if (v->op == OP_GLOBAL && record->variables[v->id]) {
    Type *type = as_global(v)->value_type;
    uint32_t alignment = type_alignment(record->m, type);
    RecordField field = {as_global(v), align_up(record->size, alignment)};
    record->size = field.offset + type_size(record->m, type);
    record->alignment = (uint32_t)max_u64(record->alignment, alignment);
    VEC_PUSH(record->m->scratch, &record->fields, field);
  } else if (!is_symbol(v) && (v->flags & FLAG_COMPUTED)) {
    for (uint32_t i = 0; i < v->count; i++) add_fields(record, operand(v, i));
  }
}

static Value *build_copy(const Record *record, Function *fn) {
  Module *m = record->m;
  Raising r = {m, builder_at_entry(m, fn), .is_pure = true};
  Value *copy = build_alloca(&r.b, type_array(m, m->i8, record->size));
  value_set_alignment(copy, record->alignment);
  for (uint32_t i = 0; i < record->fields.count; i++) {
    const RecordField *field = &record->fields.items[i];
    Value *value = raise_variable(&r, field->variable, NULL);
    build_store(&r.b, build_byte_offset(&r.b, copy, const_int(m, m->i32, field->offset)), value, 0);
  }
  return copy;
}

static Value *address_in_copy(Record *record, Builder *b, Value *pointer) {
  if (!record->copy) record->copy = build_copy(record, b->block->function);
  return build_byte_offset(b, record->copy, build_cast(b, OP_PTRTOINT, pointer, b->m->i32));
}

static void redirect_copy(Record *record, Builder *b, Value *call) {
  Value *source = address_in_copy(record, b, operand(call, 1));
  Value *copy = build_intrinsic(b, INTRINSIC_MEMCPY, call->type,
                                VALUES(operand(call, 0), source, operand(call, 2), operand(call, 3)));
  value_extra(record->m, copy)->attrs = call_attrs(call);
  value_remove(call);
}

// Whether the instruction needs real memory behind this operand.
static bool needs_real_address(const Value *inst, uint32_t index) {
  if (inst->op == OP_CALL) return called_function(inst) && function_is_declaration(called_function(inst));
  return inst->op == OP_ADDRSPACECAST || inst->op == OP_ATOMIC_RMW || inst->op == OP_CMPXCHG ||
         (inst->op == OP_STORE && index == 0);
}

static void rewrite_instruction(Record *record, Value *inst) {
  Builder b = builder_before(record->m, inst);
  if (inst->op == OP_GEP && points_to_input(inst)) inst->flags &= (uint16_t)~FLAG_INBOUNDS; // it is in no object
  for (uint32_t i = 0; i < inst->count; i++) {
    if (!points_to_input(operand(inst, i))) continue;
    if (inst->op == OP_LOAD) {
      set_operand(inst, i, address_in_copy(record, &b, operand(inst, i)));
    } else if (intrinsic_of(inst) == INTRINSIC_MEMCPY && i == 1) {
      redirect_copy(record, &b, inst);
      return;
    } else if (needs_real_address(inst, i)) {
      fail_on(record->m, inst, "a builtin variable can only be read, and only by its own module");
    }
  }
}

// Annotations and llvm.used only name a variable.
static void add_fields_of_initializers(Record *record) {
  FOR_GLOBALS (g, record->m)
    if (global_initializer(g) && g->linkage != LINKAGE_APPENDING) add_fields(record, global_initializer(g));
}

void raise_input_pointers(Module *m, Global *const *variables, uint32_t id_bound, bool code_has_some) {
  // Offset 0 stays free, since it is the null pointer.
  Record record = {m, variables, ARENA_ARRAY(m->scratch, bool, id_bound), id_bound, .size = 1, .alignment = 1};
  add_fields_of_initializers(&record);
  if (!record.fields.count && !code_has_some) return;
  FOR_DEFINITIONS (fn, m)
    FOR_BODY (inst, fn)
      for (uint32_t i = 0; i < inst->count; i++) add_fields(&record, operand(inst, i));
  FOR_DEFINITIONS (fn, m) {
    record.copy = NULL;
    fn->traits |= TRAIT_CONSTANT_EXPRESSION; // which the variables are about to become
    FOR_BODY (inst, fn) rewrite_instruction(&record, inst);
  }
  for (uint32_t i = 0; i < record.fields.count; i++) {
    Value *variable = &record.fields.items[i].variable->value;
    Value *offset = const_int(m, size_type(m), record.fields.items[i].offset);
    value_replace(variable, const_cast(m, OP_INTTOPTR, offset, variable->type));
  }
}
