// What the parts of the text printer share. Structs, attribute groups, metadata and module-level SPIR-V instructions
// get their names when they are first printed, and their definitions are printed afterwards.
#ifndef LLSPV_LLVM_TEXT_PRINTER_H
#define LLSPV_LLVM_TEXT_PRINTER_H

#include "ir/type_text.h"
#include "llvm/text/keyword.h"

// A name that is unique in its scope, or else a number.
typedef struct Label {
  Str name;
  uint32_t number;
} Label;

typedef struct NameScope {
  StrMap taken;
  uint32_t next_number, next_suffix;
} NameScope;

typedef struct NamedType {
  Label label;
  const Type *body; // NULL for the opaque struct that stands for a handle
} NamedType;

typedef struct Printer {
  TypeStyle style; // first, so that its callback can find the printer
  Module *m;
  Buffer *out;
  Arena *arena;
  bool is_message; // one value, without attachments, and of bounded length
  bool is_lowered; // with all that passes have added, and in no LLVM version's vocabulary

  NameScope type_scope;
  Map type_labels; // by id, to a NamedType
  StrMap handle_structs;
  VEC(NamedType *) named_types;
  Map symbol_numbers, node_numbers, spirv_numbers; // by id, to a uint32_t
  VEC(const Md *) nodes;
  VEC(const Value *) spirv_values;
  StrMap group_numbers;
  StrVec groups;
  StrMap comdat_names;
  VEC(const Comdat *) comdats;
  uint32_t debug_intrinsics_used; // a bit for each DebugRecord

  const Function *fn;
  Label *value_labels, *block_labels; // by id
  Map repeated_edges;                 // by the ids of both ends, to a uint32_t that counts the repeats
} Printer;

static inline void put(Printer *p, const char *text) { buffer_text(p->out, text); }
static inline void put_type(Printer *p, const Type *type) { write_type(p->out, type, &p->style); }

// A word, and a space after it.
static inline void put_keyword(Printer *p, Keyword keyword) {
  put(p, keyword_spelling(keyword));
  buffer_char(p->out, ' ');
}

static inline bool printer_is_over_long(const Printer *p) {
  return p->is_message && p->out->size >= p->style.size_limit;
}

// print_names.c
void printer_start(Printer *p, Module *m, Buffer *out);
void printer_enter_function(Printer *p, const Function *fn);
// The number of `key`, which is `next` if it had none.
uint32_t printer_number(Printer *p, Map *numbers, uint64_t key, uint32_t next);
void print_label(Printer *p, Label label);
// A local, a block or a symbol, with its sigil.
void print_value_name(Printer *p, const Value *v);
bool printer_can_name(const Printer *p, const Value *local);

// print_values.c
void print_value(Printer *p, const Value *v);
void print_typed_value(Printer *p, const Value *v);

// print_lowered.c
void print_spirv_operand(Printer *p, const Value *v);
void print_spirv_instruction(Printer *p, const Value *v);
void print_spirv_constant(Printer *p, const Value *v);
void print_spirv_definitions(Printer *p);
// These three print nothing in LLVM's own text.
void print_lowered_suffix(Printer *p, const Value *v);
void print_pointee_hint(Printer *p, const Type *hint);
void print_lowered_function_suffix(Printer *p, const Function *fn);

// print_instructions.c
// What follows the "=" of an instruction, or all of a constant expression.
void print_operation(Printer *p, const Value *v);
void print_instruction(Printer *p, const Value *inst);
// Each of these four puts a space after what it prints.
void print_flags(Printer *p, uint32_t flags);
void print_attributes(Printer *p, const AttrSet *set);
void print_convention(Printer *p, uint32_t convention);
void print_code_address_space(Printer *p, const Type *pointer);
void print_attribute_group_number(Printer *p, const AttrSet *set); // after a space, or nothing

// print_metadata.c
void print_metadata(Printer *p, const Md *node);
void print_attachments(Printer *p, const Value *v, const char *separator);
void print_debug_record(Printer *p, const Value *record);
void print_debug_intrinsic_declarations(Printer *p);
void print_metadata_definitions(Printer *p); // the named metadata, then each node that has been given a number

#endif
