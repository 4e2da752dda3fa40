// LLVM's debug nodes (DILocation and its kin), as metadata whose fields follow the schema in debug_node.def.
//
// A field has one name in every kind that has it, so di_string(node, DI_NAME) serves a type, a variable or a
// function. Input may hold any shape: the accessors accept NULL, a node of another kind and a field of another type.
#ifndef LLSPV_IR_DEBUG_NODE_H
#define LLSPV_IR_DEBUG_NODE_H

#include "ir/metadata.h"

// Values of Md.kind.
enum {
  MD_BEFORE_DEBUG = MD_FIRST_DEBUG - 1,
#define NODE(name, spelling, code, count) MD_##name,
#include "ir/debug_node.def"
  MD_KIND_COUNT
};

typedef enum DiField {
#define FIELD_NAME(name, spelling) DI_##name,
#include "ir/debug_field.def"
  DI_FIELD_COUNT
} DiField;

enum {
#define WORD(type, name, number) name = (number),
#define PLAIN_WORD(type, name, number) type##_##name = (number),
#include "ir/debug_word.def"
};

typedef enum DiType {
  // These three are kept in MdField.node, and the rest in MdField.number.
  DI_AS_NODE,
  DI_AS_STRING, // an MD_STRING, or NULL if empty
  DI_AS_BOUND,  // a node; text writes an i64 constant as a bare number
  DI_AS_UNSIGNED,
  DI_AS_SIGNED,
  DI_AS_BOOL,
  DI_AS_SIZE,     // in bits. Since LLVM 21 it may be a node: readers keep a constant's value, and otherwise 0
  DI_AS_PLUS_ONE, // 0 if absent, as in bitcode
  // The rest have names, in debug_word.def.
  DI_AS_TAG,
  DI_AS_ENCODING,
  DI_AS_LANGUAGE,
  DI_AS_CONVENTION,
  DI_AS_VIRTUALITY,
  DI_AS_OPERATION,
  DI_AS_MACINFO,
  DI_AS_CHECKSUM,
  DI_AS_EMISSION,
  DI_AS_NAME_TABLE,
  DI_AS_FLAGS,
  DI_AS_SP_FLAGS,
} DiType;

typedef struct DiSlot {
  uint8_t field; // DiField
  uint8_t type;  // DiType
  bool required;
  uint8_t initial;
} DiSlot;

static inline bool di_is(const Md *node, uint16_t kind) { return node && node->kind == kind; }
static inline bool di_type_is_node(DiType type) { return type <= DI_AS_BOUND; }

// The schema of a kind, which is at least MD_FIRST_DEBUG. Md.fields[i] is described by di_slots(kind)[i].
const char *di_kind_spelling(uint16_t kind);
uint32_t di_kind_code(uint16_t kind);
uint32_t di_slot_count(uint16_t kind); // 0 for MD_EXPRESSION and MD_ARG_LIST, whose length varies
const DiSlot *di_slots(uint16_t kind);
// The index in Md.fields, or -1 if the kind lacks the field.
int32_t di_index(uint16_t kind, DiField field);
// Whether Md.fields[index] is a node rather than a number. For any node that has fields, tuples too.
bool md_field_is_node(const Md *node, uint32_t index);

// These give MD_SKIPPED, or DI_FIELD_COUNT, if there is none.
uint16_t di_kind_named(Str spelling);
uint16_t di_kind_of_code(uint32_t code);
DiField di_field_named(Str spelling);
const char *di_field_spelling(DiField field);

bool di_word_named(DiType type, Str name, uint64_t *number);
const char *di_word_spelling(DiType type, uint64_t number); // NULL if it has no name
uint32_t di_operation_argument_count(uint64_t operation);

// A node whose fields have their defaults. di_init makes one of a node that was created for a forward reference.
Md *di_new(Module *m, uint16_t kind);
void di_init(Module *m, Md *node, uint16_t kind);

// NULL, 0 or "" if the node has no such field.
Md *di_node(const Md *node, DiField field);
uint64_t di_number(const Md *node, DiField field);
Str di_string(const Md *node, DiField field);

// These do nothing if the node has no such field.
void di_set_node(Md *node, DiField field, Md *to);
void di_set_number(Md *node, DiField field, uint64_t to);
void di_set_string(Module *m, Md *node, DiField field, Str to); // the text must outlive the module

// The DIFile of a location, a scope, a variable or a type. NULL if there is none.
Md *di_file_of(const Md *node);

#endif
