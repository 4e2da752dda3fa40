// An OpSpecConstantOp that depends on an address cannot be worked out, and stays a constant expression. New LLVMs have
// those only for what a linker can do, so functions get instructions in place of the others:
//
//   ret i64 urem (i64 ptrtoint (ptr @g to i64), i64 16)    ->    %address = ptrtoint ptr @g to i64
//                                                                %rest = urem i64 %address, 16
//                                                                ret i64 %rest
#include "legalize/legalize.h"
#include "reverse/passes.h"
#include "reverse/reverse.h"

typedef struct AddressSearch {
  bool *is_seen; // by constant id
  bool is_in_code;
} AddressSearch;

bool every_llvm_has_expression(Op op) {
  return op == OP_GEP || op == OP_ADD || op == OP_SUB || op == OP_XOR || op == OP_TRUNC || op == OP_CONST_AGGREGATE ||
         op_in(op, OPS_REINTERPRET);
}

// The first part of a constant that cannot stay a constant expression, or NULL. In code that includes any expression
// over a SPIR-V constant or a builtin variable, because later passes look for those only as direct operands.
static const Value *find_unwritable(AddressSearch *search, const Value *v) {
  if (!(v->flags & FLAG_COMPUTED) || is_symbol(v) || v->op == OP_SPIRV || v->op == OP_EXT_INST ||
      search->is_seen[v->id])
    return NULL;
  search->is_seen[v->id] = true;
  if (!every_llvm_has_expression((Op)v->op)) return v;
  for (uint32_t i = 0; i < v->count; i++) {
    const Value *part = operand(v, i), *found = find_unwritable(search, part);
    if (found) return found;
    bool is_input = part->type->kind == TYPE_POINTER && part->type->address_space == SPACE_INPUT;
    if (search->is_in_code && (is_input || part->op == OP_SPIRV)) return v;
  }
  return NULL;
}

static bool needs_instructions(AddressSearch *search, const Function *fn) {
  if (!(fn->traits & TRAIT_CONSTANT_EXPRESSION)) return false;
  FOR_BODY (inst, fn)
    for (uint32_t i = 0; i < inst->count; i++)
      if (find_unwritable(search, operand(inst, i))) return true;
  return false;
}

void expand_address_arithmetic(Module *m) {
  AddressSearch search = {ARENA_ARRAY(m->scratch, bool, m->constant_count)};
  FOR_GLOBALS (g, m) {
    const Value *found = global_initializer(g) ? find_unwritable(&search, global_initializer(g)) : NULL;
    if (found)
      fail_on(m, &g->value, "LLVM has no initialiser that applies '%s' to an address", op_spelling((Op)found->op));
  }
  search = (AddressSearch){ARENA_ARRAY(m->scratch, bool, m->constant_count), .is_in_code = true};
  FOR_DEFINITIONS (fn, m) {
    if (!needs_instructions(&search, fn)) continue;
    expand_constant_expressions(m);
    return;
  }
}
