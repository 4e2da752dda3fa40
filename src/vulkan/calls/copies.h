#ifndef LLSPV_VULKAN_CALLS_COPIES_H
#define LLSPV_VULKAN_CALLS_COPIES_H

#include "pass/inline.h"

// Sends each call that passes references to a copy of its callee that suits their roots. It outdates the plan, and
// leaves the originals for remove_dead_code.
void copy_callees(Inlining *plan);

#endif
