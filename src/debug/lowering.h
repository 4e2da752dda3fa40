// What the parts of lower_debug_info share.
//
// Each debug node becomes a module-level instruction when it is first needed, and joins m->roots after its operands.
// That order is the module's. The only references forward are those that OpenCL.DebugInfo.100 allows: from a
// composite to its members. Any other cycle passes through a composite, and is broken by a declaration of it.
//
// The result is what SPIRV-Tools accepts, which is less than the specifications allow. Input may hold any shape of
// metadata: what has no valid form is left out, and never fails the compilation.
#ifndef LLSPV_DEBUG_LOWERING_H
#define LLSPV_DEBUG_LOWERING_H

#include "debug/vocabulary.h"
#include "ir/module.h"

typedef struct LoweredNode {
  Value *value;
  Value *auxiliary; // a file's OpString, a composite's declaration, or the symbol that a node describes
  bool is_in_progress, has_no_form, is_finished;
} LoweredNode;

typedef struct DebugLowering {
  Module *m;
  SpvSet set;           // SpvSetCount for lines alone
  bool is_non_semantic; // numbers are constants rather than literals, and nothing may refer forward
  LoweredNode *nodes;   // by Md id
  Table shared;
  VEC(const Md *) pending; // whose members, template parameters or retained nodes are still to be lowered
  const Md *unit;          // the scope of what names no other
  uint64_t dwarf_version;
  uint32_t depth;
} DebugLowering;

// Where something is declared.
typedef struct DeclarationSite {
  Value *source, *line, *column, *parent;
} DeclarationSite;

static inline LoweredNode *lowered(const DebugLowering *l, const Md *node) { return &l->nodes[node->id]; }

// lower_scopes.c
// Operands. A number is a literal or a constant, as the set demands; a size is always a constant.
Value *debug_number(DebugLowering *l, uint64_t number);
Value *debug_size(DebugLowering *l, uint64_t size);
Value *debug_string(DebugLowering *l, Str text);
static inline Value *debug_name(DebugLowering *l, const Md *node) { return debug_string(l, di_string(node, DI_NAME)); }
static inline Value *debug_flags(DebugLowering *l, const Md *node) {
  return debug_number(l, debug_flags_of(node, l->set));
}
// Equal instructions are one, but for those made with debug_distinct. C leaves the order of the calls in one list of
// operands open, so at most one of them may make instructions.
Value *debug_shared(DebugLowering *l, SpvDebug number, Value *const *values, uint32_t count);
Value *debug_distinct(DebugLowering *l, SpvDebug number, Value *const *values, uint32_t count);
static inline Value *debug_none(DebugLowering *l) { return debug_shared(l, SpvDebugInfoNone, NO_VALUES); }

Value *lower_file_name(DebugLowering *l, const Md *file);
Value *lower_source(DebugLowering *l, const Md *file);
DeclarationSite lower_place(DebugLowering *l, const Md *node);
// The nearest scope at or around `node` that SPIR-V has.
Value *lower_scope(DebugLowering *l, const Md *node);
// NULL if the node has no form of its own.
Value *lower_node(DebugLowering *l, const Md *node);
void lower_node_list(DebugLowering *l, const Md *tuple);
void lower_units(DebugLowering *l);

// lower_types.c
// Always a type: what has no form becomes an opaque one.
Value *lower_type(DebugLowering *l, const Md *type);
Value *lower_type_node(DebugLowering *l, const Md *type);
// NULL unless it is a struct, a class or a union.
Value *lower_composite_declaration(DebugLowering *l, const Md *type);
void lower_pending_nodes(DebugLowering *l);

// lower_expressions.c
// Whether expressions may hold more than spirv-val accepts.
bool has_extra_operations(const DebugLowering *l);
// NULL if the set lacks one of its operations. With `dereference`, it goes on to load from the address that it gives.
Value *lower_expression(DebugLowering *l, const Md *expression, bool dereference);
// Only the part that says which bits of the variable are meant.
Value *lower_fragment(DebugLowering *l, const Md *expression);
// A constant that adds no capability to the module and has the same bits, or NULL.
Value *lower_debug_constant(DebugLowering *l, const Value *constant);

#endif
