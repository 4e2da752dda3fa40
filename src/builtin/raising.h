// "Raising" is the way back, from a SPIR-V instruction to a call. These are the tools that every family uses for it.
#ifndef LLSPV_BUILTIN_RAISING_H
#define LLSPV_BUILTIN_RAISING_H

#include "builtin/mangle.h"
#include "builtin/rows.h"
#include "legalize/plain.h"

// An instruction that is being raised, and the arguments of the next call that is made for it.
typedef struct Raising {
  Module *m;
  Builder b;
  Value *inst;
  uint32_t operation;
  Value **operands;
  uint32_t count;
  Type *type;
  ValueVec arguments;
  CTypeVec parameters;
  Type *struct_result; // the first argument points to room for it
  bool is_variadic;    // only the first argument is declared
  bool is_pure;
  Value *call; // the last one made
} Raising;

#define OPERATION_OF(r) \
  (&(Operation){&(r)->b, (r)->operation, (r)->type, (r)->operands, (r)->count, value_decorations((r)->inst)})

// Gives the instruction's value, which is any instruction if it has none; or NULL, having built nothing, if the row
// does not fit the instruction.
typedef Value *RaiseWithRow(Raising *r, const Row *row);
// The same, for names that are made of parts.
typedef Value *RaiseInstruction(Raising *r);

void pass_as(Raising *r, Value *value, const CType *type);
void pass(Raising *r, Value *value, bool is_unsigned);
// Passes a pointer with this pointee and these qualifiers.
void pass_pointer(Raising *r, Value *pointer, Type *pointee, bool is_unsigned, uint32_t qualifiers);
// The address of a copy of the value in private memory.
Value *build_private_copy(Builder *b, Value *value);
// Calls the builtin with what has been passed. A struct comes back through a hidden first parameter.
Value *call_builtin(Raising *r, Str stem, Type *result);
// Whether the operand is there, and is this integer constant or literal.
bool operand_is(const Raising *r, uint32_t index, uint32_t number);

#endif
