// A call to a builtin that is being lowered, and the tools that every family uses on it.
#ifndef LLSPV_BUILTIN_CALL_H
#define LLSPV_BUILTIN_CALL_H

#include "builtin/mangle.h"
#include "builtin/rows.h"
#include "legalize/plain.h"
#include "spirv/target.h"

typedef struct Call Call;
// Gives the call's value, which is any instruction if the call has none. It fails on a wrong signature.
typedef Value *LowerCall(Call *c);

enum { NO_ROUNDING = -1 };

// A declaration that has been recognised, with what its name says.
typedef struct Builtin {
  LowerCall *lower;
  const Row *row; // NULL for a name that is made of parts
  Str stem;       // the name without its mangling
  CSignature signature;
  uint32_t operation; // of a name that fixes it
  int32_t rounding;   // SpvFPRoundingMode, or NO_ROUNDING
  bool saturates;
  const CType *named_type; // as in convert_uint4 or _Ruint4
  uint32_t block_size;     // in bytes, as in intel_sub_group_block_prefetch_us4
  // Calls of this function type become `direct_operation` on the very same operands.
  const Type *direct_type;
  uint32_t direct_operation;
  // What an earlier call found: a work-item function's variable, and a sampled read's pair of image and sampler.
  Global *variable;
  const Type *image_type;
  Type *pair_type;
  bool address_is_taken;
} Builtin;

struct Call {
  Module *m;
  Builder b; // before the call
  Value *inst;
  Builtin *builtin;
  Value **arguments;
  uint32_t count;
  Type *type;          // of the result
  Map *spec_constants; // the module's, by id
};

_Noreturn void fail_signature(const Call *c);
static inline void require_signature(const Call *c, bool holds) {
  if (!holds) fail_signature(c);
}
// The instruction that does the call's work. It takes over the call's flags, decorations and metadata.
Value *build_operation(Call *c, uint32_t operation, Type *type, Value *const *values, uint32_t count);
// In place, for a call whose arguments are the operands.
void turn_into_operation(Value *call, uint32_t operation);
// Turns the call itself into the instruction, and lets later calls of its type do so at once.
Value *become_operation(Call *c, uint32_t operation);
// An argument that must be a scalar integer, zero-extended or truncated to `type`.
Value *integer_argument(Call *c, uint32_t index, Type *type);
// An argument that must be a pointer, with the pointee that the instruction needs.
Value *pointer_argument(Call *c, uint32_t index, Type *pointee);
// The same, for memory that the instruction writes.
Value *output_argument(Call *c, uint32_t index, Type *pointee);
// What the declaration says that a pointer argument points to, or NULL.
Type *declared_pointee(const Call *c, uint32_t index);
bool argument_is_unsigned(const Call *c, uint32_t index);
// The type of the result that the function gives through its first parameter, or NULL.
Type *struct_result_type(const Call *c);
// C's truth value, as an integer of `type`: 1, or -1 in a vector.
Value *build_truth_value(Builder *b, Value *condition, Type *type);
// `result` is ignored if the instruction has none.
// `first_new_id` is that of the first instruction that was built for it. `result` must not be used afterwards.
void replace_instruction(Value *inst, Value *result, uint32_t first_new_id);
static inline Type *size_type(Module *m) { return type_address_int(m, SPACE_GLOBAL); }

#endif
