// From a Kernel module's words to IR, for reverse_pipeline to finish.
#ifndef LLSPV_REVERSE_REVERSE_H
#define LLSPV_REVERSE_REVERSE_H

#include "ir/module.h"

// What LLVM has becomes its own instructions, with opaque pointers, and the rest stays as SPIR-V instructions, whose
// pointer operands are casts that state SPIR-V's pointee, as build_pointer_as makes them. Decorations and entry
// points stay as the emitter takes them, and other module-level instructions go to m->roots.
void read_spirv(Module *m, WordVec words);
// Lists the specialisation constants, as llvm-spirv --spec-const-info does.
void write_specialization_info(Context *ctx, WordVec words, Buffer *out);
// From IR to IR: gives a module the forms of the LLVM that must read it, as the pipeline does for SPIR-V.
void fit_llvm_version(Module *m);
// Whether the way back may write a constant expression of this kind.
bool every_llvm_has_expression(Op op);

#endif
