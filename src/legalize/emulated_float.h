// Half and double on a target that lacks them. Three passes share the work:
//
//   expand_instructions   makes plain IR of the SPIR-V instructions that take them      emulated_builtins.c
//   expand_operations     makes integer arithmetic, or calls of library/soft, of that    emulated_float.c
//   legalize_types        turns what now only moves them into i16 and i64
#ifndef LLSPV_LEGALIZE_EMULATED_FLOAT_H
#define LLSPV_LEGALIZE_EMULATED_FLOAT_H

#include "legalize/legality.h"
#include "legalize/plain.h"
#include "legalize/soft_float.h"

// emulated_float.c
// For arithmetic, a comparison or a conversion. NULL for halves where the same on floats serves.
Value *emulate_float_instruction(Builder *b, Value *inst);
// NULL if the intrinsic's usual expansion serves.
Value *emulate_float_intrinsic(Builder *b, Value *call);
// Gives the bits of the half or the float that is next to x in that direction.
Value *build_narrowed_bits(Builder *b, Value *x, Type *type, Rounding rounding);
// A float's bits as an integer of at least 32 bits, and back.
Value *float_to_word(Builder *b, Value *x);
Value *float_from_word(Builder *b, Value *word, Type *type);
// Removes the decorations that only a float instruction can have. Fails on a rounding mode that it would lose.
void drop_float_decorations(Module *m, Value *inst);
// For messages: the capability or the feature that a type with these traits lacks.
const char *spell_missing_float(Module *m, uint32_t traits);
_Noreturn void refuse_emulation(Module *m, const Value *subject, uint32_t traits, const char *what);
// Removes the execution modes for the widths that are gone. Fails on one that emulation does not obey.
void drop_emulated_modes(Module *m);

// emulated_builtins.c, for an OP_SPIRV or an OP_EXT_INST
// Whether it takes or gives one of these types, or points to one.
bool involves_emulated_float(const Module *m, const Value *inst);
// NULL if the instruction may stay.
Value *emulate_float_builtin(const Operation *o, Value *inst);

// emulated_printf.c: changes the instruction in place.
void print_as_floats(const Operation *o, Value *inst);

#endif
