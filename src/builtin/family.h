// The families of builtins. A family lowers a call in one function and raises the instruction in the next, so that the
// two directions stay in step. lower.c and raise.c hand the work out, and no family calls them.
#ifndef LLSPV_BUILTIN_FAMILY_H
#define LLSPV_BUILTIN_FAMILY_H

#include "builtin/call.h"
#include "builtin/raising.h"

// resolve.c
// False if the function is no builtin. The result lives in the scratch arena.
bool resolve_builtin(Module *m, const Function *fn, Builtin *builtin);

#define FAMILY(name, lower, raise) \
  LowerCall lower;                 \
  RaiseWithRow raise;
ROW_FAMILIES(FAMILY)
#undef FAMILY

// pattern.c, for families that add to a pattern.
// Checks the call's leading arguments against the pattern's operands, and gives the instruction's.
uint32_t lower_pattern_operands(Call *c, const Signature *s, Type *generic, Value **values);
bool pattern_operands_fit(const Raising *r, const Signature *s, Type *generic);
void pass_pattern_operands(Raising *r, const Signature *s, Type *generic, bool is_unsigned);
// Passes the operands as the row's function takes them, if the row fits, and gives that function's result type.
Type *pass_row_operands(Raising *r, const Row *row);

// Names that are made of parts. Each of these fills in the builtin if its stem is of the family.
bool resolve_conversion(Module *m, Builtin *builtin);
bool resolve_vector_memory(Builtin *builtin);
bool resolve_block_io(Builtin *builtin);
bool resolve_motion_estimation(Module *m, Builtin *builtin);
bool resolve_spirv_call(Module *m, Builtin *builtin);
RaiseInstruction raise_conversion, raise_vector_memory, raise_block_io, raise_motion_estimation, raise_spirv_call;
bool is_motion_estimation(uint32_t opcode);
bool is_signed_motion_operand(uint32_t opcode, uint32_t index);

// call_cache.c. The map lives in the module's arena.
// Notes that the call, and nothing else, stands for the instruction.
void cache_call(Module *m, Map *call_cache, const Value *inst, const Value *call);
// Turns the instruction into a call, in place. The last value is the function.
void become_call(Module *m, Value *inst, Value *const *values, uint32_t count);
// Does so if one like it has been.
bool reuse_cached_call(Module *m, const Map *call_cache, Value *inst);

// arithmetic.c
Value *build_integer_dot(Call *c, uint32_t opcode, Value *const *values, uint32_t count);
RaiseInstruction raise_fused_multiply_add;

// plain_arithmetic.c
// Whether the instruction is to become ordinary IR, because few or no OpenCL C libraries have a function for it.
bool is_plain_arithmetic(const Raising *r);
// Whether it stays the call that the Khronos translator makes all the same. The module then defines that function.
bool keeps_translator_name(const Raising *r);
void define_as_plain_arithmetic(Module *m, Function *fn, uint32_t opcode, Type *type);

// substitute.c
RaiseInstruction substitute_instruction;

// conversion.c: "_sat" and "_rte" at the end of a name, and the decorations that they stand for.
void eat_conversion_suffixes(Str *name, Builtin *builtin);
void decorate_conversion(Call *c, Value *inst);
void write_rounding_suffix(Buffer *name, uint32_t mode);
void write_conversion_suffixes(Buffer *name, const Value *inst, bool saturates);

// vector_memory.c: the operand that is a pointer, or 0 if the operation is no vload or vstore; and its pointee.
uint32_t vector_memory_pointer(uint32_t operation);
Type *vector_memory_pointee(Module *m, uint32_t operation, Type *data);

// barrier.c: between OpenCL C's enumerations and SPIR-V's. Constants give constants.
Value *build_spirv_scope(Builder *b, Value *memory_scope);
Value *build_spirv_order(Builder *b, Value *memory_order);
void pass_memory_scope(Raising *r, Value *scope);
void pass_memory_order(Raising *r, Value *semantics);
// Whether the scope is a constant that takes in no more work-items than `widest`.
bool scope_is_within(const Value *scope, SpvScope widest);
// Whether an atomic on this address space may have to order other memory than its object's.
bool orders_other_memory(const Value *semantics, uint32_t address_space);
// OpenCL 2.0's fence over all that the semantics name. A relaxed order needs none.
void build_new_fence(Raising *r, Value *scope, Value *semantics, Ordering ordering);
// A fence over all memory that a driver for OpenCL 1.2 can compile. A relaxed order needs none.
void build_old_fence(Raising *r, const Value *scope, Ordering ordering);

// image.c
// The image operands of a read or a write say that its texels are unsigned.
bool has_unsigned_texels(const Raising *r);
bool is_nontemporal_access(const Raising *r);
Value *raise_constant_sampler(Raising *r);

// handle_casts.c
void lower_handle_initializers(Module *m);
void raise_handle_initializers(Module *m);
// An instruction or a constant expression.
static inline bool is_handle_cast(const Value *v) {
  return op_in(v->op, OPS_REINTERPRET) && (v->type->kind == TYPE_TARGET) != (operand(v, 0)->type->kind == TYPE_TARGET);
}
Value *lower_handle_cast(Builder *b, const Value *cast);

// work_item.c and variable.c
LowerCall lower_spec_composite;
void lower_builtin_variables(Module *m);
// Makes each use of a builtin variable a load of all of it. `to` gives, by constant id, the variable to load from.
void load_variables_whole(Module *m, Function *fn, Global *const *to, uint32_t id_bound);
// Whether every pointer into one of them is only offset, cast and loaded from, so that this needs no copy in memory.
bool only_loads_variables(Module *m, Function *fn, Global *const *variables, uint32_t id_bound);
// input_pointers.c: removes every other use. If `code_has_some` is false, only initialisers may have one.
void raise_input_pointers(Module *m, Global *const *variables, uint32_t id_bound, bool code_has_some);
// The call that reads the variable, or one lane of it.
Value *raise_variable(Raising *r, const Global *variable, Value *lane);
bool built_in_is_indexed(uint32_t built_in);

// enqueue.c
void forget_block_invokers(Module *m);

#endif
