// The Khronos translator keeps some of LLVM's intrinsics across SPIR-V by a convention: their expansion goes in a
// helper function named like "spirv.llvm_fshl_i32", and its reader turns that name back into the intrinsic. Drivers
// built on it then use their own instruction, and any other consumer runs the expansion.
//
//   call i32 @llvm.fshl.i32(i32 %a, i32 %b, i32 %n)    <->    call i32 @spirv.llvm_fshl_i32(i32 %a, i32 %b, i32 %n)
#ifndef LLSPV_EXTENSION_HELPERS_H
#define LLSPV_EXTENSION_HELPERS_H

#include "ir/module.h"

// Moves calls of those intrinsics into helpers, under the llvm-spirv profile. It comes before they are expanded.
void outline_intrinsics(Module *m);
// The reverse: gives each helper a body that only calls its intrinsic.
void restore_intrinsics(Module *m);

#endif
