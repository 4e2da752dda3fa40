// The normalisations that the bitcode reader and the text reader share, so that both give the same IR.
#ifndef LLSPV_LLVM_READING_H
#define LLSPV_LLVM_READING_H

#include "ir/module.h"

// Whether a call to the function of this name stands for a debug record, and of which kind.
bool debug_intrinsic_record(Str name, DebugRecord *kind);
// Removes the declarations of llvm.dbg.*, whose calls have all become records.
void remove_debug_intrinsics(Module *m);
// A record, outside any block. A label has its node as `variable`, and no location or expression.
Value *debug_record_new(Module *m, Function *fn, DebugRecord kind, Md *location, Md *variable, Md *expression);

// Adds readnone, readonly or writeonly, for a memory(...) attribute that reads or writes any location.
void attr_add_memory_effects(AttrSet *set, bool reads, bool writes);
// Whether a call must keep its own attributes. Only types, strings and alignments add to what its callee's say.
bool attrs_matter_on_call(const AttrList *list);
// A call through a pointer has no callee to say which arguments are extended.
bool extends_arguments_of_pointer(const Value *call, const AttrList *list);

// Drops pointer attributes, such as `align`, from the parameters and the result that erase_pointees turned into
// handles.
const AttrList *attrs_after_erasure(Module *m, const AttrList *list, const Type *function_type);

// Whether instructions keep attachments of this kind. Hints that only LLVM's optimiser uses are common, and keeping
// one costs more than the instruction does.
bool attachment_is_kept(const Module *m, Str kind);

static inline bool may_be_exact(Op op) { return op == OP_UDIV || op == OP_SDIV || op == OP_LSHR || op == OP_ASHR; }

static inline bool keeps_minor_names(const Module *m) {
  return m->keeps_debug_info || m->options->emits_all_names || m->options->print_after.size;
}

// The address space that a data layout gives to allocas ('A'), globals ('G') or functions ('P'); by default 0.
uint32_t layout_address_space(Str layout, char letter);

// A computed goto is read as a switch. The address of a block is a number, from 1, that is unique in its function.
Value *block_address(Module *m, uint64_t number, Type *type);
// Appends the address's conversion to `block`, and gives the switch, outside any block. `targets` holds the number and
// then the block of each destination.
Value *computed_goto_new(Module *m, Block *block, Value *address, Value *const *targets, uint32_t count);
// Nothing can throw in SPIR-V. So an `invoke` is read as a call and a branch to its normal destination, and `resume` as
// `unreachable`. This gives what stands for the `landingpad` of `block`, outside any block, and empties the phis before
// it. No edge leads to that block now, so the verifier will remove it.
Value *landing_pad_new(Module *m, Block *block, Type *type);
// The instruction va_arg, as a call outside any block.
Value *next_argument_new(Module *m, Function *fn, Value *list, Type *type);

// The operation to use for a bitcast. LLVM 23 can bitcast between a byte type and a pointer. We read byte types as
// integers, so that becomes inttoptr or ptrtoint.
Op bitcast_op(Type *from, Type *to);

#endif
