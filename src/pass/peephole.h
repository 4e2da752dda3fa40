// Rewrites of single instructions. None makes an instruction.
#ifndef LLSPV_PASS_PEEPHOLE_H
#define LLSPV_PASS_PEEPHOLE_H

#include "ir/module.h"

// Whether the input has said more of a value than its operation does, as with a rounding mode. No rewrite may then
// change it or look through it.
bool is_annotated(const Value *v);

// For an instruction that takes the place of its twin: metadata such as !range or !fpmath must hold for both.
void keep_common_metadata(Value *kept, const Value *gone);

// Whether it is a constant variable whose initialiser neither a host nor another module can replace.
bool has_final_value(const Value *v);

// A constant or an earlier value that equals the instruction's result, or NULL.
Value *known_result(Module *m, Value *inst);

// combine.c: the same by slower rules, which may instead change the instruction in place to a plainer form.
Value *combine_instruction(Module *m, Value *inst);

#endif
