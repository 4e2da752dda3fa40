// A snapshot of a function's control flow and dominators, in the scratch arena. Any change to an edge outdates it.
#ifndef LLSPV_IR_CFG_H
#define LLSPV_IR_CFG_H

#include "ir/module.h"

enum { CFG_UNREACHABLE = INT32_MAX };

typedef struct CfgNode {
  Block **predecessors; // distinct, in the function's order; unreachable ones too
  uint32_t predecessor_count;
  uint32_t order;                 // in reverse postorder, or CFG_UNREACHABLE
  Block *dominator;               // immediate; NULL for the entry and for unreachable blocks
  uint32_t tree_first, tree_last; // the span of its dominator subtree, in preorder
} CfgNode;

typedef struct Cfg {
  CfgNode *nodes; // by block id
  Block **order;  // the reachable blocks, in reverse postorder
  uint32_t reachable_count, unreachable_count;
  bool is_in_order; // each reachable block comes after its dominators
} Cfg;

// For a function that may be ill-formed: `check` sees each block before its terminator is relied on.
typedef void BlockCheck(Module *m, const Block *block);
Cfg cfg_build_checked(Module *m, Function *fn, BlockCheck *check);
static inline Cfg cfg_build(Module *m, Function *fn) { return cfg_build_checked(m, fn, NULL); }

static inline CfgNode *cfg_node(const Cfg *cfg, const Block *block) { return &cfg->nodes[block->value.id]; }
static inline bool cfg_is_reachable(const Cfg *cfg, const Block *block) {
  return cfg_node(cfg, block)->order != CFG_UNREACHABLE;
}

// A block dominates itself, and every block dominates an unreachable one.
static inline bool cfg_dominates(const Cfg *cfg, const Block *above, const Block *below) {
  const CfgNode *a = cfg_node(cfg, above), *b = cfg_node(cfg, below);
  return b->order == CFG_UNREACHABLE ||
         (a->order != CFG_UNREACHABLE && a->tree_first <= b->tree_first && b->tree_first <= a->tree_last);
}

// For a reducible graph.
static inline bool is_back_edge(const Cfg *cfg, const Block *from, const Block *to) {
  return cfg_node(cfg, to)->order <= cfg_node(cfg, from)->order;
}

// Union-find over blocks: follows `parents`, by block id, to a block that has none, and shortens the path.
Block *find_root_block(Block **parents, Block *block);

// Removes unreachable blocks, and moves blocks if need be so that each comes after its dominators. A forward
// walk then meets every definition before its uses, phis aside.
void order_blocks(Module *m, Function *fn);
void order_blocks_by(Function *fn, const Cfg *cfg); // with a snapshot at hand, which it outdates

#endif
