// What stands behind the public handle.
#ifndef LLSPV_API_COMPILER_H
#define LLSPV_API_COMPILER_H

#include "link/link.h"
#include "llspv.h"

enum {
#define OPTION(name, ...) ROW_OF_##name,
#include "base/option.def"
  OPTION_COUNT
};

// A route leads from a kind of input to a kind of output. A report on IR counts as IR_TO_SPIRV, since it is made from
// the SPIR-V that the IR compiles to.
typedef enum Route {
  IR_TO_SPIRV = 1 << 0,
  IR_TO_IR = 1 << 1,
  SPIRV_TO_IR = 1 << 2,
  SPIRV_TO_SPIRV = 1 << 3,
  SPIRV_TO_REPORT = 1 << 4,
} Route;

// With neither index, it is text.
typedef struct Library {
  const char *name;
  Str bytes;
  const BitcodeIndex *bitcode;
  const SpirvLibrary *spirv;
} Library;

struct llspv_compiler {
  Context ctx;
  char *settings[OPTION_COUNT]; // as the caller gave them
  Arena library_arena;
  VEC(Library) libraries;

  // The current compilation.
  bool links;           // there are several inputs, or libraries, or named entry points
  Arena parked_scratch; // the linker's, while the way back from SPIR-V has one of its own
  WordVec first_words;  // of the first input, once it has been read as SPIR-V
  bool keeps_debug_info;
  Module *module;
  Str output;
  VEC(llspv_kernel) kernels;
  VEC(llspv_diagnostic) diagnostics;
  bool is_out_of_memory;
};

// options.c: these fail on a value that an option does not take.
void check_setting(llspv_compiler *c, llspv_option option, const char *value);
void apply_settings(llspv_compiler *c);
// Fails on an option that the route would ignore.
void check_route(llspv_compiler *c, Route route);

// translate.c: from the input to the output, or to a failure.
void translate(llspv_compiler *c);
// Fails if the input is neither IR nor SPIR-V, or is not of the wanted kind.
bool is_spirv_input(llspv_compiler *c, const Input *input, InputKind wanted);
// Reads an input that is SPIR-V. The route may depend on the first, so that one's words are kept.
WordVec words_of_input(llspv_compiler *c, const Input *input);
static inline bool is_llvm_output(OutputKind kind) { return kind == OUTPUT_LLVM_TEXT || kind == OUTPUT_BITCODE; }

// linking.c
void index_library(llspv_compiler *c, const Input *input); // and adds it to the compiler's
void read_and_link(llspv_compiler *c, Module *m);

// kernels.c: fills in the kernels, once the module is compiled.
void publish_kernels(llspv_compiler *c);

// foreign.c: what the input is and what to do, if it is plainly neither IR nor SPIR-V; else NULL. The second is
// for text that did not parse.
const char *identify_foreign_file(Str input);
const char *identify_foreign_text(Str input, Str name);

// diagnostics.c
void add_error(llspv_compiler *c, Failure failure); // in front of the others
void add_warning(llspv_compiler *c, Str message);
void add_note(llspv_compiler *c, Str text);

#endif
