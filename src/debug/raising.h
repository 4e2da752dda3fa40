// What the parts of raise_debug_info share.
//
// A node is made for every module-level debug instruction before any is filled in, so order and cycles do not matter.
// An operand that is missing, DebugInfoNone or of a kind that LLVM's verifier would reject there reads as absent.
#ifndef LLSPV_DEBUG_RAISING_H
#define LLSPV_DEBUG_RAISING_H

#include "debug/vocabulary.h"
#include "ir/module.h"

typedef VEC(Md *) MdVec;

typedef struct RaisedNode {
  Md *node;
  bool is_used;
} RaisedNode;

// The nodes that a field of `owner` will list.
typedef struct NodeList {
  Md *owner;
  DiField field;
  MdVec nodes;
} NodeList;

typedef struct DebugRaising {
  Module *m;
  RaisedNode *raised; // by constant id
  uint32_t raised_count;
  StrMap files, composites;
  MdVec units;
  Map lists_by_field;
  VEC(NodeList *) lists;
  Map subprograms; // by Md id: the subprogram around a local scope, or the outermost caller of a call site
  Map attached;    // by Md id: the function that each subprogram describes
  Md *unknown_type;
  Str producer;
  uint64_t dwarf_version;
} DebugRaising;

// Operands of a debug instruction, which may lack them.
static inline Value *debug_operand(const Value *v, uint32_t index) {
  return index < v->count ? operand(v, index) : NULL;
}
uint64_t raise_number(const Value *v, uint32_t index);
Str raise_string(const Value *v, uint32_t index);
// NULL unless the node is of that kind.
Md *raise_operand(DebugRaising *r, const Value *v, uint32_t index, uint16_t kind);
// From a DebugSource or an OpString.
Md *raise_file(DebugRaising *r, const Value *source);
// A definition, or a block in one. NULL for any other operand.
Md *raise_local_scope(DebugRaising *r, const Value *v, uint32_t index);
// The subprogram that a local scope is or is in, or that a call site was inlined into. Otherwise NULL.
Md *raised_subprogram(DebugRaising *r, const Md *scope);

// The first unit, which is made if there is none.
Md *raised_unit(DebugRaising *r, Md *file);
void attach_subprogram(DebugRaising *r, Value *function, Md *subprogram);
void raise_nodes(DebugRaising *r);
void finish_raised_nodes(DebugRaising *r);

// Between raise_nodes.c and raise_types.c.
Md *raised_node(DebugRaising *r, const Value *v);
Md *raise_type(DebugRaising *r, const Value *v, uint32_t index);
// The file, the line and the column from `index` on, and then the scope if the node has one.
void raise_place(DebugRaising *r, Md *node, const Value *v, uint32_t index);
NodeList *raised_list(DebugRaising *r, Md *owner, DiField field);
void raised_list_add(DebugRaising *r, Md *owner, DiField field, Md *node);
uint16_t raised_type_kind(const Value *v); // MD_SKIPPED if it is no type, or part of one
// The second runs once the first has run on all.
void fill_type(DebugRaising *r, Md *node, const Value *v);
void finish_type(DebugRaising *r, Md *node, const Value *v);

#endif
