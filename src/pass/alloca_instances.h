// An alloca gives new memory each time that it runs, and a SPIR-V variable is one place for the whole call. The two
// agree if the alloca runs at most once, or if its address cannot outlive the iteration that made it.
#ifndef LLSPV_PASS_ALLOCA_INSTANCES_H
#define LLSPV_PASS_ALLOCA_INSTANCES_H

#include "ir/cfg.h"

// By instruction id, in the scratch arena: whether it is an alloca that may need several places at once.
bool *find_overlapping_allocas(Module *m, Function *fn, const Cfg *cfg);

#endif
