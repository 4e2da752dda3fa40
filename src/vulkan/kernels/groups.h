// The parts of lower_group_functions. Each lower_* function gives what a Rewrite gives: NULL for an instruction that
// it leaves, which the final check then refuses if Vulkan lacks it.
#ifndef LLSPV_VULKAN_KERNELS_GROUPS_H
#define LLSPV_VULKAN_KERNELS_GROUPS_H

#include "legalize/plain.h"

// groups.c
// A built-in input in 32 bits: a vector of three for an id or a size, if `lanes` says so.
Value *build_group_input(Builder *b, SpvBuiltIn built_in, uint32_t lanes);
// The work-item's place in its workgroup or sub-group, and how many that has.
Value *build_place_in_group(Builder *b, SpvScope scope);
Value *build_group_count(Builder *b, SpvScope scope);
// Of the first operand. SpvScopeInvocation unless that is a workgroup or a sub-group.
SpvScope group_scope(const Operation *o);
void build_meeting(Builder *b, SpvScope scope, uint32_t memories);

// async_copies.c
Value *lower_async_copy(const Operation *o);
Value *lower_event_wait(const Operation *o);
void remove_events(Module *m, Function *fn);

// work_groups.c
enum { MOST_SHARED_WORDS = 2 };
typedef struct SharedWords {
  Global *arrays[MOST_SHARED_WORDS]; // made when first needed
} SharedWords;

Value *lower_work_group_function(const Operation *o, SharedWords *shared);

// sub_groups.c
Value *lower_sub_group_function(const Operation *o);

#endif
