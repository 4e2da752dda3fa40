// The passes that decide which calls a shader keeps. Inlining gives the best code for a function that passes pointers
// or handles, but can grow without bound. So where it would grow a module much, such a function stays as a *shared
// callee*, with a copy for each set of roots that it is given. lower_memory passes the offsets as integers.
#ifndef LLSPV_VULKAN_CALLS_CALLS_H
#define LLSPV_VULKAN_CALLS_CALLS_H

#include "ir/module.h"

// Inlines the functions that pass references or ask for it: all of them, or else the small ones and those with one
// call. Fails on recursion and on function pointers. Local functions that nothing uses are removed, so give local
// linkage first to all that is neither exported nor an entry point. A function with `entry_point` set is always kept,
// and is never left called.
void inline_calls(Module *m);
// Copies the functions that inline_calls has left, or inlines them after all if the module needs that.
void share_callees(Module *m);

#endif
