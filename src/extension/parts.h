// The families of extensions, a file each with both its directions, and what they share.
#ifndef LLSPV_EXTENSION_PARTS_H
#define LLSPV_EXTENSION_PARTS_H

#include "ir/builder.h"
#include "spirv/target.h"

// extension.c
Md *md_of_words(Module *m, const uint32_t *words, uint32_t count);
// A copy of the function's attributes that may be changed, now the function's own.
AttrList *own_attributes(Module *m, Function *fn);

// decorations.c
void lower_stated_decorations(Module *m, Value *v);
void lower_parameter_decorations(Module *m, Function *fn);
void lower_cache_controls(Module *m, Value *inst);
void lower_stated_modes(Module *m);

// conversions.c
// For an instruction that has just got its stated decorations. It may replace the instruction.
void lower_conversion_decorations(Module *m, Value *inst);

// module_metadata.c
void lower_module_metadata(Module *m);

// symbol_metadata.c
void lower_symbol_metadata(Module *m, Value *symbol);
void raise_symbol_metadata(Module *m, Value *symbol);

// attributes.c
void lower_string_attributes(Module *m, Value *symbol);
void raise_string_attributes(Module *m, Value *symbol);

// annotations.c
void lower_annotation(Module *m, Value *call);
void lower_global_annotations(Module *m);
void raise_annotations(Module *m);

// accuracy.c
void lower_accuracy_hint(Module *m, Value *inst);
void lower_accurate_builtin(Module *m, Value *call);

// aliasing.c
void lower_alias_scopes(Module *m);
// `nodes` remembers the metadata made so far.
void raise_alias_scopes(Module *m, Map *nodes, Value *inst);

// calls.c
void lower_indirect_calls(Module *m);

// small_floats.c
void lower_small_floats(Module *m);
void raise_small_floats(Module *m, Function *fn);

// auxiliary_data.c
void lower_auxiliary_data(Module *m);
void raise_auxiliary_data(Module *m);

#endif
