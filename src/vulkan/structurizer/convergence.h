// Where it matters that invocations run together, and the joins that SPIR-V needs to promise that they do.
#ifndef LLSPV_VULKAN_STRUCTURIZER_CONVERGENCE_H
#define LLSPV_VULKAN_STRUCTURIZER_CONVERGENCE_H

#include "ir/cfg.h"

// What is known of one function. An array of these is indexed by function id.
typedef struct Convergence {
  // It may run a wave operation, a barrier or a derivative. Only set where it has callers or callees.
  bool is_convergent;
  bool lacks_maximal;  // it may run without MaximallyReconvergesKHR
  bool needs_one_exit; // and then its callers may depend on the invocations returning together
} Convergence;

const Convergence *find_convergence(Module *m);
// By block id: whether the block, or one that it dominates, may run a convergent instruction.
const bool *find_convergent_regions(Module *m, const Convergence *functions, const Function *fn, const Cfg *cfg);

// These say whether they changed an edge. The second needs a reducible graph.
bool join_returns(Module *m, Function *fn);
bool join_back_edges(Module *m, const Convergence *functions, Function *fn, const Cfg *cfg);

#endif
