// The final check, which makes exit code 0 mean a valid module where the input speaks SPIR-V itself: in `__spirv_*`
// calls, `spirv.*` metadata and handle types. It is not a validator. What lowering makes of ordinary IR is trusted, and
// capabilities and versions are the requirements solver's.
#ifndef LLSPV_CHECK_CHECK_H
#define LLSPV_CHECK_CHECK_H

#include "ir/module.h"
#include "spirv/requirements.h"

// For the operands of a `__spirv_*` call, once they fit the grammar. Fails, at `call`, unless they and the result have
// types that the instruction takes. Pointers may be opaque, and nothing that depends on the target is checked yet.
void check_call_types(Module *m, const Value *call, uint32_t operation, Type *result, Value *const *values,
                      uint32_t count);
// For a builtin of OpenCL C whose operands fit its row: the rules of its instruction that no row can state.
bool fits_further_rules(Module *m, uint32_t operation, Type *result, Value *const *values, uint32_t count);

// The last pass. It checks every mode and the decorations that metadata gave to globals, and if m->names_spirv is set,
// every other decoration and instruction too.
void check_spirv(Module *m);
// The shader stages that can run an OP_SPIRV instruction.
uint32_t stages_that_run(const Module *m, const Value *inst);

// These two say what the type needs and lacks, or give NULL. The first is for an image as it is bound, whose channels
// lowering may still widen; the second for the emitter, which alone knows what types are left.
const char *shader_image_fault(const Type *image);
const char *handle_type_fault(Module *m, const Type *type);
// Why no module of ours can declare it, or NULL.
const char *capability_fault(Module *m, uint32_t capability);
// The SPIR-V 1.x that the extension needs, if the module may be older; or 0.
uint32_t missing_minor(const Module *m, SpvExtension extension);
// Sets `unmet` at the first capability that has such a fault.
void check_solution(Module *m, Solution *solution);

#endif
