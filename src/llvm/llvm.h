// Reading and writing LLVM IR, of versions 14 to 23.
//
// Readers give opaque pointers (see llvm/typed_pointer.h), an explicit alignment on every memory access, and debug
// records in place of llvm.dbg.* calls. They set the triple and then the data layout. The input outlives the
// module. Debug metadata, locations and records are kept only if m->keeps_debug_info.
#ifndef LLSPV_LLVM_LLVM_H
#define LLSPV_LLVM_LLVM_H

#include "ir/module.h"

bool is_bitcode(Str input);
void read_bitcode(Module *m, Str input);
void read_text(Module *m, Str input);

// Writers use the vocabulary of m->options->llvm_version. Below 17 pointers are typed, so pointees must have
// been chosen.
void write_bitcode(Module *m, Buffer *out); // it gives blocks and local values new ids
void write_text(Module *m, Buffer *out);
// With all that passes add, for --print-after and --passes. read_text takes it back if the options hold --passes.
void write_lowered_text(Module *m, Buffer *out);
// One instruction, or the name of any other value, for a message. It copes with ill-formed IR.
void write_value_text(Module *m, const Value *v, Buffer *out);

#endif
