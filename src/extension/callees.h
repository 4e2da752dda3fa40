// Which functions an indirect call may reach, in a module that shows them all.
#ifndef LLSPV_EXTENSION_CALLEES_H
#define LLSPV_EXTENSION_CALLEES_H

#include "ir/module.h"

typedef struct CalleeFlow CalleeFlow;

// Follows the addresses of functions through the module. NULL if that takes too long. It is in the scratch arena.
CalleeFlow *follow_function_addresses(Module *m);
bool flows_to_call(const CalleeFlow *flow, const Function *fn, const Value *call);

// Whether a call of that type may be one of that function.
bool signature_may_fit(const Type *call, const Type *function);
// The pointer without its casts and constant offsets, which are added to `offset`.
Value *strip_offsets(Module *m, Value *pointer, uint64_t *offset);
// For a call through `load (load %object + distance)`, as a virtual call is, gives the object. Else NULL.
Value *dispatching_object(Module *m, const Value *call, uint64_t *distance);

#endif
