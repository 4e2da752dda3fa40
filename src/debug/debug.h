// Debug information, between LLVM's metadata and SPIR-V's instructions.
#ifndef LLSPV_DEBUG_DEBUG_H
#define LLSPV_DEBUG_DEBUG_H

#include "ir/module.h"

// Turns locations, debug records and debug nodes into OpLine and the extended instructions of
// options->debug_format, and removes every debug record. It runs last: nothing may move an instruction after it.
void lower_debug_info(Module *m);

// The opposite, for a module fresh from the SPIR-V reader, before any pass changes an instruction. It expects:
//   - OpString as const_spirv(SpvOpString, const_string), and module-level debug instructions as const_ext_inst
//     values in m->roots, with their operands as the grammar gives them (literals as const_literal);
//   - OpLine, OpNoLine and the debug sets' instructions in functions as instructions in their blocks. Those that
//     come before or among phis are placed there too.
// It removes all of these, and leaves locations, debug records, attachments and module flags.
void raise_debug_info(Module *m);

#endif
