// Which arguments of builtins must be constants: a scope, a binding, printf's format. Unoptimised code passes them
// through wrappers, so they may become constants only by inlining.
#include "builtin/builtin.h"
#include "builtin/family.h"
#include "ir/rewrite.h"

static bool is_integer(const Value *v) { return type_scalar(v->type)->kind == TYPE_INT; }

static bool is_memory_enumerator(const CSignature *signature, uint32_t index) {
  const CType *type = index < signature->parameters.count ? signature->parameters.items[index] : NULL;
  return type && type->kind == C_NAMED && str_starts_with(type->name, "memory_");
}

static bool row_wants_constant(const Builtin *builtin, const Value *call, uint32_t index) {
  enum { BINDING_OPERANDS = 3, FIRST_SAMPLE_OPTION = 3 };
  const Row *row = builtin->row;
  const Value *argument = operand(call, index);
  switch ((Family)row->family) {
  case FAMILY_PRINTF: return argument->type->kind == TYPE_POINTER;
  case FAMILY_BARRIER:
  case FAMILY_FENCE:
  case FAMILY_SAMPLER:
  case FAMILY_SPEC_CONSTANT: return true;
  case FAMILY_ATOMIC: return is_memory_enumerator(&builtin->signature, index);
  case FAMILY_RESOURCE: return row->detail <= RESOURCE_IMPLICIT_COUNTER && index < BINDING_OPERANDS;
  case FAMILY_SAMPLE:
  case FAMILY_FETCH: return index >= FIRST_SAMPLE_OPTION && is_integer(argument);
  case FAMILY_PATTERN:
    return index + 1 == call_argument_count(call) && operand_rule_count(&row->signature) &&
           operand_rules(&row->signature)[operand_rule_count(&row->signature) - 1] & RULE_IS_CONSTANT;
  default: return false;
  }
}

// For `__spirv_*`. Any integer of a core instruction may be a literal, and any pointer may have to be a whole variable.
static bool operation_wants_constant(uint32_t operation, const Value *call, uint32_t index) {
  const Value *argument = operand(call, index);
  bool is_pointer = argument->type->kind == TYPE_POINTER;
  if (operation == IN_OPENCL(Printf)) return is_pointer;
  if (operation & OPERATION_VARIABLE) return false;
  if (is_in_extended_set(operation)) {
    uint32_t pointer = vector_memory_pointer(operation);
    return pointer && index > pointer;
  }
  if (spirv_op_is_atomic(operation)) return index >= 1 && index <= (operation == SpvOpAtomicCompareExchange ? 3U : 2U);
  return is_pointer || is_integer(argument);
}

static bool lacks_constant(const Builtin *builtin, const Value *call) {
  for (uint32_t i = 0; i < call_argument_count(call); i++) {
    if (is_constant(pointer_root(operand(call, i)))) continue;
    if (builtin->row
            ? row_wants_constant(builtin, call, i)
            : str_starts_with(builtin->stem, "__spirv_") && operation_wants_constant(builtin->operation, call, i))
      return true;
  }
  return false;
}

bool builtins_lack_constants(Module *m) {
  Builtin **builtins = ARENA_ARRAY(m->scratch, Builtin *, m->constant_count);
  FOR_FUNCTIONS (fn, m) {
    Builtin builtin = {0};
    if (resolve_builtin(m, fn, &builtin) || builtin.row)
      builtins[fn->value.id] = arena_copy(m->scratch, &builtin, sizeof builtin);
  }
  FOR_DEFINITIONS (fn, m)
    FOR_BODY (inst, fn) {
      const Builtin *builtin = called_function(inst) ? builtins[call_callee(inst)->id] : NULL;
      if (builtin && lacks_constant(builtin, inst)) return true;
    }
  return false;
}
