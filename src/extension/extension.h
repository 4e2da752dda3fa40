// What LLVM IR says through attributes, metadata and annotations, and SPIR-V through decorations, execution modes and
// the instructions of its extensions. docs/extensions.md lists the forms.
//
// A hint is dropped if the target lacks its extension. Whatever bears on meaning is always lowered, so that the
// requirements solver names the extension that is missing.
#ifndef LLSPV_EXTENSION_EXTENSION_H
#define LLSPV_EXTENSION_EXTENSION_H

#include "ir/module.h"

// Where the target has no function pointers, turns indirect calls into choices among direct ones. It needs the entry
// points. It leaves a module alone whose callees may be in another.
void number_functions(Module *m);
// Turns metadata, string attributes and annotations into decorations and execution modes. It needs the entry points,
// and runs before builtins are lowered, while calls still have their metadata.
void lower_extensions(Module *m);
// Gives alias scopes to the accesses that are left, lowers inline assembly and conversions of 4- and 8-bit floats, and
// records auxiliary data. It runs once types and operations are legal.
void select_extension_instructions(Module *m);
// Gives each loop that has hints its OpLoopMerge or OpLoopControlINTEL. For OpenCL, once no block will change.
void lower_loop_controls(Module *m);

// The inverse of the first two, on a module as read from SPIR-V.
void raise_extensions(Module *m);
// Turns maximum errors into attributes and metadata, once builtins are calls.
void raise_accuracy(Module *m);
// Whether the input has that OpCapability, in its words or in its metadata.
bool declares_capability(const Module *m, SpvCapability capability);

#endif
