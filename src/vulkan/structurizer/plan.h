// The structurizer's stages, and what passes between them. docs/internals/structurizer.md gives the method.
#ifndef LLSPV_VULKAN_STRUCTURIZER_PLAN_H
#define LLSPV_VULKAN_STRUCTURIZER_PLAN_H

#include "vulkan/structurizer/convergence.h"
#include "vulkan/structurizer/hub.h"

enum { LIMIT_CONTROL_NESTING = 1023 }; // SPIR-V's

typedef struct Scope Scope;

typedef struct NaturalLoop {
  Block *header;
  struct NaturalLoop *parent;
  uint32_t depth;
  Block *followers; // the blocks that come right after it, the latest first
  Scope *turn;
} NaturalLoop;

// Where a block goes. It is either nested in the branch of its only predecessor, or it follows a loop or the code
// of its dominator, as the merge block of a scope.
typedef struct Placement {
  NaturalLoop *loop; // the innermost, or NULL
  bool is_follower;
  Block *followers, *next_follower; // as in NaturalLoop
  Scope *follows;
} Placement;

typedef enum ScopeKind {
  SCOPE_KIND_FUNCTION,
  SCOPE_KIND_SELECTION, // a jump can leave it only from its own level
  SCOPE_KIND_SWITCH,
  SCOPE_KIND_BREAKABLE, // a selection that is left from deeper down, and so becomes a switch with no cases
  SCOPE_KIND_LOOP,
  SCOPE_KIND_TURN, // one turn of a loop, which ends at its continue target
} ScopeKind;

struct Scope {
  ScopeKind kind;
  Scope *parent;
  uint32_t depth;  // the key of a jump to its end
  Block *follower; // where such a jump goes; NULL if the scope only passes jumps on
  // Its parent is that of the next follower of the same block, and starts no earlier than it must.
  bool opens_parent;
  Scope *tail;                       // the innermost, from this one out, that is more than a selection with no follower
  Scope *turn;                       // likewise, the innermost turn
  Scope *breakable;                  // likewise, the innermost switch within that turn
  uint32_t nesting, nesting_outside; // of SPIR-V's constructs

  // The jumps that leave it.
  bool reaches_tail, reaches_turn; // its parent's
  uint32_t least_depth;            // of any target
  uint32_t least_near_depth;       // of any target within its parent's turn

  // The jumps to its end.
  uint32_t jump_count;
  uint32_t tail_jumps_before, turn_jumps_before; // the others' counts when it opened
  Block *latch;                                  // of a turn: the block that can serve as the continue target, if any
  Hub *hub;                                      // its merge block, unless the follower or the latch is
};

// The function's layout is a list of these.
typedef struct Step {
  Block *block;   // NULL for the end of `scope`
  Scope *scope;   // otherwise, where the block's terminator is
  bool is_header; // of that scope
} Step;

typedef struct Plan {
  Module *m;
  Function *fn;
  const Cfg *cfg;
  const Convergence *functions;
  bool has_tokens;
  Placement *placements; // by block id
  VEC(Step) steps;
  VEC(Scope *) scopes; // outer ones first
} Plan;

static inline Placement *placement_of(const Plan *plan, const Block *block) {
  return &plan->placements[block->value.id];
}

// The scope whose end an edge jumps to, or NULL if its target is nested.
static inline Scope *jump_target(const Plan *plan, const Block *from, const Block *to) {
  const Placement *place = placement_of(plan, to);
  return is_back_edge(plan->cfg, from, to) ? place->loop->turn : place->follows;
}

_Noreturn void fail_control_nesting(Module *m, Function *fn);

// Gives each cycle with several entries one header, and says whether there was any.
bool make_reducible(Module *m, Function *fn, const Cfg *cfg);
// Fills in `placements`. In flat form, every block follows the header of its loop or the entry, so only loops nest.
void place_blocks(Plan *plan, bool is_flat);
// Fills in the rest. False if its constructs nest deeper than that.
bool plan_scopes(Plan *plan, uint32_t most_nesting);
// Rewrites the function.
void build_structure(const Plan *plan);

#endif
