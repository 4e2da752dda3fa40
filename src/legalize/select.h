// What select_operations can turn into instructions. expand_operations leaves exactly these.
#ifndef LLSPV_LEGALIZE_SELECT_H
#define LLSPV_LEGALIZE_SELECT_H

#include "ir/rewrite.h"
#include "legalize/legality.h"

// The intrinsic that this instruction of OpenCL.std computes, or INTRINSIC_NONE.
Intrinsic intrinsic_computed_by(uint32_t opencl_number);
// The other way round, as in spirv/operation.h.
uint32_t opencl_code_of(Intrinsic intrinsic);
// For a call to a lanewise intrinsic, once its vectors have legal lengths.
bool has_lanewise_instruction(Module *m, Value *call);
// On OpenCL, turns a call to an intrinsic into its extended instruction, in place, if no other pass has work to do on
// it. A function that is left without intrinsics is spared the walks of expand_operations and select_operations.
bool select_plain_intrinsic(Module *m, Value *call);
bool has_atomic_instruction(Module *m, RmwOp operation, Type *type, const Value *pointer);
// Whether the target can load, store and exchange a float there atomically, and not only the integer of its bits.
bool has_atomic_float_access(Module *m, const Value *pointer);

// For an atomic load or store, an atomicrmw, a cmpxchg or a fence. The result is a Rewrite's.
Value *select_atomic(Module *m, Value *inst);
// The same as an atomic access, for memory that no other invocation sees. The result is a Rewrite's.
Value *build_unshared_access(Builder *b, Value *inst);

#endif
