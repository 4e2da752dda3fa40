// Linking. Every input is read into the one module, and of bitcode only the bodies that are reached.
#ifndef LLSPV_LINK_LINK_H
#define LLSPV_LINK_LINK_H

#include "link/spirv_library.h"

// It has one of the three forms.
typedef struct LinkInput {
  Position start; // see Input
  bool is_library;
  Str text;
  const BitcodeIndex *bitcode;
  const SpirvLibrary *spirv;
} LinkInput;

// What the linker needs of the layers after it.
typedef struct LinkHelp {
  // Turns SPIR-V into bitcode. It must leave the scratch arena as it is.
  const BitcodeIndex *(*raise_spirv)(void *state, WordVec words);
  bool (*is_builtin)(Module *m, const Function *fn);
  void *state;
} LinkHelp;

// Fills an empty module by LLVM's rules, and verifies it. Libraries come last among the inputs. With the option
// `entries`, only those entry points are roots.
void link_inputs(Module *m, const LinkInput *inputs, uint32_t count, LinkHelp help);
// For a whole shader: if the module has an entry point, its other functions become internal.
void hide_all_but_entry_points(Module *m);

// For a pass: gives a body to each declaration of a function that the bitcode defines, and brings in what those reach.
// All of that is internal and verified, but not lowered. A declaration keeps its identity and its calling convention.
// What an earlier call brought is used again, unless a pass has removed it or changed its type. The bytes must outlive
// the module. It gives back the scratch memory that it takes.
void link_definitions(Module *m, Str bitcode);

#endif
