// A pipeline is a list of passes, run in order.
#ifndef LLSPV_PASS_PIPELINE_H
#define LLSPV_PASS_PIPELINE_H

#include "ir/module.h"

typedef struct Pass {
  const char *name;
  void (*run)(Module *m);
} Pass;

// The function's own name is the pass's name, with "-" for "_" on the command line.
#define PASS(function) \
  { #function, function }

typedef struct Pipeline {
  const Pass *passes;
  size_t count;
} Pipeline;

Pipeline opencl_pipeline(void);
Pipeline vulkan_pipeline(void);
Pipeline reverse_pipeline(void);

#endif
