// LLVM's spelling of types, names and strings, for messages and for the printer.
#ifndef LLSPV_IR_TYPE_TEXT_H
#define LLSPV_IR_TYPE_TEXT_H

#include "ir/value.h"
#include "spirv/grammar.h"

typedef struct TypeStyle TypeStyle;

struct TypeStyle {
  bool typed_pointers; // an opaque pointer is written as i8*
  size_t size_limit;   // once the output is this long, types are cut short; or 0
  // Writes an identified struct or a target type in its own way, or returns false. May be NULL.
  bool (*write_named)(TypeStyle *style, Buffer *out, const Type *type);
  // Writes an operand of a decoration, to the printer's buffer. If it is NULL, decorations are left out.
  void (*write_operand)(TypeStyle *style, const Value *v);
};

void write_type(Buffer *out, const Type *type, TypeStyle *style);
void write_struct_body(Buffer *out, const Type *type, TypeStyle *style);
// `opening`, such as " modes(", then "LocalSize 1 1 1, ...)" with the newest first; nothing for an empty list.
void write_decorations(Buffer *out, const char *opening, SpvKind kind, const Decoration *list, TypeStyle *style);
void write_entry_name(Buffer *out, const GrammarEntry *entry, uint32_t number); // the number if `entry` is NULL

void write_escaped(Buffer *out, Str text);
void write_quoted(Buffer *out, Str text);
// In quotes only if it needs them.
void write_name(Buffer *out, Str name);

#endif
