// Recognises each builtin once, at its declaration, and hands its calls to their family.
#include "builtin/builtin.h"
#include "builtin/family.h"

#include "ir/intrinsic.h"
#include "ir/storage.h"
#include "legalize/select.h"

static Value *refuse_descriptor(Call *c) {
  fail_on(c->m, c->inst, "%s needs descriptors, which only a shader has", c->builtin->row->name);
}

static LowerCall *family_lowering(Family family) {
  switch (family) {
#define FAMILY(name, lower, raise) \
  case FAMILY_##name: return lower;
    ROW_FAMILIES(FAMILY)
#undef FAMILY
  default: return refuse_descriptor;
  }
}

// A C++ function may share a builtin's name, but then takes a type that no builtin does.
static bool takes_only_opencl_types(const CSignature *signature) {
  for (uint32_t i = 0; i < signature->parameters.count; i++) {
    const CType *type = signature->parameters.items[i], *innermost = c_innermost(type);
    if (type->kind == C_REFERENCE) return false;
    if (innermost->kind == C_NAMED && !str_starts_with(innermost->name, "ocl_") &&
        !str_starts_with(innermost->name, "memory_") && !str_starts_with(innermost->name, "__spirv_"))
      return false;
  }
  return true;
}

static bool resolve_stem(Module *m, Builtin *builtin, bool is_mangled) {
  Str stem = builtin->stem;
  if (str_starts_with(stem, "__spirv_")) return resolve_spirv_call(m, builtin);
  if (!is_mangled && !is_unmangled_builtin(stem)) return false;
  builtin->row = is_mangled ? row_named(stem) : row_of_symbol(stem);
  if (builtin->row) {
    builtin->lower = family_lowering((Family)builtin->row->family);
    return builtin->row->family < FAMILY_RESOURCE || (m->target && m->target->entry_kind == ENTRY_KIND_KERNEL);
  }
  return resolve_conversion(m, builtin) || resolve_vector_memory(builtin) || resolve_block_io(builtin) ||
         resolve_motion_estimation(m, builtin);
}

static bool resolve_name(Module *m, Str name, Builtin *builtin) {
  Str stem = mangled_stem(name);
  *builtin = (Builtin){.stem = stem.size ? stem : name, .rounding = NO_ROUNDING};
  if (!resolve_stem(m, builtin, stem.size != 0)) return false;
  builtin->signature = demangle(m, name);
  return str_starts_with(stem, "__spirv_") || takes_only_opencl_types(&builtin->signature);
}

bool resolve_builtin(Module *m, const Function *fn, Builtin *builtin) {
  return function_is_declaration(fn) && fn->intrinsic <= INTRINSIC_UNKNOWN &&
         resolve_name(m, function_name(fn), builtin);
}

bool is_builtin(Module *m, const Function *fn) { return resolve_builtin(m, fn, &(Builtin){0}); }

void rename_builtin_namesakes(Module *m) {
  FOR_DEFINITIONS (fn, m) {
    Builtin builtin;
    bool is_discardable = linkage_is_local(fn->linkage) ||
                          (fn->linkage >= LINKAGE_AVAILABLE_EXTERNALLY && fn->linkage <= LINKAGE_LINKONCE_ODR);
    if (!is_discardable || fn->entry_point || !resolve_name(m, function_name(fn), &builtin)) continue;
    fn->linkage = LINKAGE_INTERNAL;
    symbol_set_name(m, &fn->value, str_format(m->arena, "own.%.*s", STR_ARG(function_name(fn))));
  }
}

_Noreturn void fail_signature(const Call *c) {
  Str name = demangled_name(c->m, value_name(call_callee(c->inst)));
  fail_on(c->m, c->inst, "the builtin '%.*s' has no form of type '%s'", STR_ARG(name),
          type_text(c->m, c->inst->source_type));
}

Value *build_operation(Call *c, uint32_t operation, Type *type, Value *const *values, uint32_t count) {
  Value *inst = build_coded(&c->b, operation, type, values, count);
  Extra *from = extra_of(c->inst);
  inst->flags |= c->inst->flags & FLAGS_FAST_MATH;
  if (from && (from->attachments || from->decorations)) {
    Extra *to = value_extra(c->m, inst);
    to->attachments = from->attachments;
    value_set_decorations(c->m, inst, from->decorations);
    from->decorations = NULL;
  }
  return inst;
}

static void turn_into_operation(Value *call, uint32_t operation) {
  call->op = is_in_extended_set(operation) ? OP_EXT_INST : OP_SPIRV;
  call->detail = 0;
  call->count--;
  call->bits = 0;
  call->spirv.opcode = operation_number(operation);
  if (call->op == OP_EXT_INST) call->spirv.set = operation_set(operation);
  if (has_extra(call)) extra_of(call)->attrs = NULL;
  call->block->function->ops |= OP_BIT(call->op);
}

Value *become_operation(Call *c, uint32_t operation) {
  c->builtin->direct_type = c->inst->source_type;
  c->builtin->direct_operation = operation;
  turn_into_operation(c->inst, operation);
  return c->inst;
}

Value *integer_argument(Call *c, uint32_t index, Type *type) {
  require_signature(c, index < c->count && c->arguments[index]->type->kind == TYPE_INT);
  return build_int_resize(&c->b, c->arguments[index], type, false);
}

Value *pointer_argument(Call *c, uint32_t index, Type *pointee) {
  require_signature(c, index < c->count && c->arguments[index]->type->kind == TYPE_POINTER);
  return build_pointer_as(&c->b, c->arguments[index], pointee);
}

Value *output_argument(Call *c, uint32_t index, Type *pointee) {
  Value *pointer = pointer_argument(c, index, pointee);
  require_signature(c, address_space_is_writable(pointer->type->address_space));
  return pointer;
}

Type *struct_result_type(const Call *c) {
  const AttrSet *attrs = attrs_of_parameter(call_attrs(c->inst), 0);
  if (!attr_has(attrs, ATTR_STRUCT_RET)) attrs = attrs_of_parameter(called_function(c->inst)->attrs, 0);
  bool is_there = c->count && c->arguments[0]->type->kind == TYPE_POINTER && attr_has(attrs, ATTR_STRUCT_RET);
  return is_there ? attrs->type : NULL;
}

static const CType *argument_c_type(const Call *c, uint32_t index) {
  return signature_parameter(&c->builtin->signature, index - (struct_result_type(c) != NULL));
}

Type *declared_pointee(const Call *c, uint32_t index) {
  const Function *fn = called_function(c->inst);
  Type *hint = index < fn->type->member_count ? fn->arguments[index]->argument->pointee_hint : NULL;
  if (hint) return hint;
  Type *pointer = c_type_to_ir(c->m, argument_c_type(c, index));
  return pointer && pointer->kind == TYPE_POINTER ? pointer->element : NULL;
}

bool argument_is_unsigned(const Call *c, uint32_t index) { return c_is_unsigned(argument_c_type(c, index)); }

Value *build_truth_value(Builder *b, Value *condition, Type *type) {
  if (type == condition->type) return condition;
  return build_select(b, condition, const_signed(b->m, type, type->kind == TYPE_VECTOR ? -1 : 1),
                      const_zero(b->m, type));
}

Value *strip_pointer_casts(Value *pointer) {
  while ((pointer->op == OP_BITCAST || pointer->op == OP_ADDRSPACECAST) &&
         operand(pointer, 0)->type->kind == TYPE_POINTER)
    pointer = operand(pointer, 0);
  return pointer;
}

void replace_instruction(Value *inst, Value *result, uint32_t first_new_id) {
  if (inst->type->kind == TYPE_VOID)
    value_remove(inst);
  else if (!inst_absorb(inst, result, first_new_id))
    value_replace(inst, result);
}

typedef struct Lowering {
  Module *m;
  Builtin **builtins; // by constant id
  bool *is_searched;  // likewise
  uint32_t id_bound;
  Map spec_constants;
} Lowering;

static Builtin *builtin_of(const Lowering *l, const Value *v) {
  return v->op == OP_FUNCTION && v->id < l->id_bound ? l->builtins[v->id] : NULL;
}

// A builtin whose address is used must stay declared.
static void note_addresses(Lowering *l, const Value *v) {
  Builtin *builtin = builtin_of(l, v);
  if (builtin) builtin->address_is_taken = true;
  if (!(v->flags & FLAG_COMPUTED) || is_symbol(v) || v->id >= l->id_bound || l->is_searched[v->id]) return;
  l->is_searched[v->id] = true;
  for (uint32_t i = 0; i < v->count; i++) note_addresses(l, operand(v, i));
}

static void lower_call(Lowering *l, Value *inst, Builtin *builtin) {
  if (inst->source_type == builtin->direct_type) {
    turn_into_operation(inst, builtin->direct_operation);
    return;
  }
  Call c = {l->m,           builder_before(l->m, inst), inst,       builtin,
            operands(inst), call_argument_count(inst),  inst->type, &l->spec_constants};
  uint32_t first_new_id = inst->block->function->value_count;
  if (builtin->row && row_is_intrinsic(builtin->row)) check_intrinsic_call(l->m, inst, builtin->row);
  Value *result = builtin->lower(&c);
  if (result == inst) return;
  require_signature(&c, inst->type->kind == TYPE_VOID || type_plain(l->m, result->type) == inst->type);
  replace_instruction(inst, result, first_new_id);
}

static void visit_constant_operand(Lowering *l, Value *inst, uint32_t index) {
  const Value *constant = operand(inst, index);
  note_addresses(l, constant);
  if (!is_handle_cast(constant)) return;
  Builder b = builder_before(l->m, inst->op == OP_PHI ? phi_block(inst, index / 2)->last : inst);
  set_operand(inst, index, lower_handle_cast(&b, constant));
}

// Arithmetic can hold an address only inside a constant expression.
static uint64_t ops_that_may_hold_addresses(const Function *fn) {
  uint64_t numeric = ops_in(OPS_BINARY | OPS_INT_RESIZE | OPS_FLOAT_CAST) | OP_BIT(OP_FNEG) | OP_BIT(OP_FCMP) |
                     OP_BIT(OP_BR) | OP_BIT(OP_COND_BR) | OP_BIT(OP_EXTRACT_ELEMENT) | OP_BIT(OP_SHUFFLE) |
                     OP_BIT(OP_EXTRACT_VALUE);
  return fn->traits & TRAIT_CONSTANT_EXPRESSION ? UINT64_MAX : ~numeric;
}

static void lower_function(Lowering *l, Function *fn) {
  uint64_t ops = ops_that_may_hold_addresses(fn);
  // Most calls end here, and those that stay are noted anew.
  fn->ops &= ~OP_BIT(OP_CALL);
  fn->traits &= ~(uint32_t)(TRAIT_INTRINSIC | TRAIT_EXTERNAL_CALL);
  FOR_BLOCKS (block, fn)
    FOR_INSTS (inst, block) {
      if (!(ops & OP_BIT(inst->op))) continue;
      Builtin *builtin = inst->op == OP_CALL ? builtin_of(l, call_callee(inst)) : NULL;
      for (uint32_t i = 0, count = inst->count - (builtin != NULL); i < count; i++) {
        const Value *v = operand(inst, i);
        if (v->op == OP_FUNCTION || (v->flags & FLAG_COMPUTED)) visit_constant_operand(l, inst, i);
      }
      if (builtin) {
        lower_call(l, inst, builtin);
      } else if (is_handle_cast(inst)) {
        Builder b = builder_before(l->m, inst);
        value_replace(inst, lower_handle_cast(&b, inst));
      }
      if (inst->op == OP_CALL && (l->m->target->maths_set == SpvSetGLSL || !select_plain_intrinsic(l->m, inst)))
        inst_note(inst);
    }
}

void lower_builtins(Module *m) {
  for (uint32_t i = 0; i < m->types.count; i++)
    m->has_sampled_images |= m->types.items[i]->handle == HANDLE_SAMPLED_IMAGE;
  lower_builtin_variables(m);
  lower_handle_initializers(m);
  forget_block_invokers(m);

  Lowering l = {.m = m, .id_bound = m->constant_count};
  l.builtins = ARENA_ARRAY(m->scratch, Builtin *, l.id_bound);
  l.is_searched = ARENA_ARRAY(m->scratch, bool, l.id_bound);
  bool has_builtins = false;
  FOR_FUNCTIONS (fn, m) {
    Builtin builtin;
    if (!resolve_builtin(m, fn, &builtin)) continue;
    l.builtins[fn->value.id] = arena_copy(m->scratch, &builtin, sizeof builtin);
    has_builtins = true;
  }
  FOR_GLOBALS (g, m)
    if (has_builtins && global_initializer(g)) note_addresses(&l, global_initializer(g));
  FOR_DEFINITIONS (fn, m)
    if (has_builtins || (fn->traits & TRAIT_HANDLE)) lower_function(&l, fn);
  FOR_FUNCTIONS (fn, m) {
    const Builtin *builtin = builtin_of(&l, &fn->value);
    if (builtin && !builtin->address_is_taken) value_remove(&fn->value);
  }
}
