// Metadata. Nodes are not interned, and may form cycles. A NULL Md is LLVM's `null`.
#ifndef LLSPV_IR_METADATA_H
#define LLSPV_IR_METADATA_H

#include "ir/value.h"

typedef enum MdKind {
  MD_STRING,
  MD_VALUE,
  MD_TUPLE,
  MD_SKIPPED,     // a debug node that was not wanted; writers treat it as an empty tuple
  MD_FIRST_DEBUG, // ir/debug_node.h numbers DILocation and its kin from here, and names their fields
} MdKind;

typedef union MdField {
  Md *node;
  uint64_t number;
} MdField;

struct Md {
  uint16_t kind;
  bool distinct;
  uint32_t id; // dense in the module
  uint32_t count;
  union {
    Str string;
    Value *value;    // read through md_value; it may have been removed, or given another type
    MdField *fields; // in a tuple, all are nodes
  };
};

struct Attachment {
  Attachment *next;
  Str kind; // without the "!"
  Md *node;
};

// `count` zeroed fields. A reader may make a node early for a forward reference, and fill it in later.
Md *md_new(Module *m, uint16_t kind, uint32_t count);
Md *md_new_string(Module *m, Str text); // the text must outlive the module
Md *md_new_value(Module *m, Value *value);
Md *md_new_tuple(Module *m, Md *const *nodes, uint32_t count);

// Input may hold any shape, so these accept NULL and the wrong kind, and then give 0, NULL, "" or false.
uint32_t md_count(const Md *tuple);
Md *md_item(const Md *tuple, uint32_t index);
Str md_string(const Md *node);
Value *md_value(const Md *node);
bool md_int(const Md *node, uint64_t *value);

// Attachments other than an instruction's or a function's !dbg. A global may have several of one kind.
Md *md_attached(const Value *v, const char *kind);
void md_attach(Module *m, Value *v, Str kind, Md *node);
// Named metadata, as a tuple, or NULL.
Md *md_named(const Module *m, const char *name);
void md_named_append(Module *m, Str name, Md *node);

#endif
