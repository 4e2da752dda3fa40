// The normalisations that the bitcode reader and the text reader share, so that both give the same IR.
#ifndef LLSPV_LLVM_READING_H
#define LLSPV_LLVM_READING_H

#include "ir/module.h"

// Whether a call to the function of this name stands for a debug record, and of which kind.
bool debug_intrinsic_record(Str name, DebugRecord *kind);
// A record, outside any block. A label has its node as `variable`, and no location or expression.
Value *debug_record_new(Module *m, Function *fn, DebugRecord kind, Md *location, Md *variable, Md *expression);

// What a memory(...) attribute says of all locations together.
void attr_add_memory_effects(AttrSet *set, bool reads, bool writes);
// Whether a call keeps these attributes. Types, strings and alignments say more than its callee does.
bool attrs_matter_on_call(const AttrList *list);

// The list without the attributes that only a pointer may have, where erasing pointees has made that pointer a handle.
const AttrList *attrs_after_erasure(Module *m, const AttrList *list, const Type *function_type);

// Whether instructions keep attachments of this kind. Hints that only LLVM's optimiser uses are common, and keeping
// one costs more than the instruction does.
bool attachment_is_kept(const Module *m, Str kind);

static inline bool keeps_minor_names(const Module *m) {
  return m->keeps_debug_info || m->options->emits_all_names || m->options->print_after.size;
}

// The cast that does a bitcast's work. Since LLVM 23 one may turn bytes, which are read as integers, into a pointer.
Op bitcast_op(Type *from, Type *to);

#endif
