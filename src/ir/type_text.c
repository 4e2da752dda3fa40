#include "ir/type_text.h"

#include "ir/module.h"

enum { MESSAGE_TYPE_SIZE = 200 };

void write_escaped(Buffer *out, Str text) {
  for (size_t i = 0; i < text.size; i++) {
    unsigned char c = (unsigned char)text.data[i];
    if (c == '\\')
      buffer_text(out, "\\\\");
    else if (c >= ' ' && c < 0x7F && c != '"')
      buffer_char(out, (char)c);
    else
      buffer_str(out, (Str){(char[]){'\\', "0123456789ABCDEF"[c >> 4], "0123456789ABCDEF"[c & 15]}, 3});
  }
}

void write_quoted(Buffer *out, Str text) {
  buffer_char(out, '"');
  write_escaped(out, text);
  buffer_char(out, '"');
}

void write_name(Buffer *out, Str name) {
  bool plain = name.size > 0;
  for (size_t i = 0; plain && i < name.size; i++) {
    char c = name.data[i];
    plain =
        ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || c == '.' || c == '_' || c == '-' || (i > 0 && c >= '0' && c <= '9');
  }
  if (plain)
    buffer_str(out, name);
  else
    write_quoted(out, name);
}

void write_entry_name(Buffer *out, const GrammarEntry *entry, uint32_t number) {
  if (entry)
    buffer_text(out, spirv_entry_name(entry));
  else
    buffer_unsigned(out, number);
}

void write_decorations(Buffer *out, const char *opening, SpvKind kind, const Decoration *list, TypeStyle *style) {
  for (const Decoration *d = list; d; d = d->next) {
    buffer_text(out, d == list ? opening : ", ");
    if (d->member != NO_MEMBER) buffer_format(out, "member %d ", (int)d->member);
    write_entry_name(out, spirv_enumerant(kind, d->kind), d->kind);
    for (uint32_t i = 0; i < d->count; i++) {
      buffer_char(out, ' ');
      style->write_operand(style, d->operands[i]);
    }
  }
  if (list) buffer_char(out, ')');
}

static void write_layout(Buffer *out, const Type *type, TypeStyle *style) {
  if (!style->write_operand) return;
  if (type->length_constant) {
    buffer_text(out, " length(");
    style->write_operand(style, type->length_constant);
    buffer_char(out, ')');
  }
  write_decorations(out, " layout(", SpvKindDecoration, type->decorations, style);
}

static void write_members(Buffer *out, const Type *type, TypeStyle *style) {
  for (uint32_t i = 0; i < type->member_count; i++) {
    if (i > 0) buffer_text(out, ", ");
    if (style->size_limit && out->size >= style->size_limit) {
      buffer_text(out, "...");
      return;
    }
    write_type(out, type->members[i], style);
  }
}

void write_struct_body(Buffer *out, const Type *type, TypeStyle *style) {
  bool packed = (type->flags & TYPE_PACKED) != 0;
  if (type->flags & TYPE_OPAQUE) {
    buffer_text(out, "opaque");
    return;
  }
  buffer_text(out, packed ? "<{" : "{");
  if (type->member_count) buffer_char(out, ' ');
  write_members(out, type, style);
  if (type->member_count) buffer_char(out, ' ');
  buffer_text(out, packed ? "}>" : "}");
  write_layout(out, type, style);
}

static void write_struct(Buffer *out, const Type *type, TypeStyle *style) {
  if (!(type->flags & TYPE_IDENTIFIED)) {
    write_struct_body(out, type, style);
    return;
  }
  buffer_char(out, '%');
  write_name(out, type->name.size ? type->name : STR("unnamed"));
}

static void write_pointer(Buffer *out, const Type *type, TypeStyle *style) {
  if (type->element)
    write_type(out, type->element, style);
  else
    buffer_text(out, style->typed_pointers ? "i8" : "ptr");
  // In "ptr addrspace(1)*" the space would read as the pointee's.
  const Type *pointee = type->element;
  if (type->address_space && pointee && pointee->kind == TYPE_POINTER && !pointee->element && !pointee->address_space &&
      !style->typed_pointers)
    buffer_text(out, " addrspace(0)");
  if (type->address_space) buffer_format(out, " addrspace(%u)", (unsigned)type->address_space);
  if (type->element || style->typed_pointers) buffer_char(out, '*');
}

static void write_sequence(Buffer *out, const Type *type, TypeStyle *style) {
  buffer_text(out, type->kind == TYPE_ARRAY ? "[" : type->flags & TYPE_SCALABLE ? "<vscale x " : "<");
  if (type->flags & TYPE_RUNTIME)
    buffer_text(out, "runtime");
  else
    buffer_unsigned(out, type->length);
  buffer_text(out, " x ");
  write_type(out, type->element, style);
  buffer_char(out, type->kind == TYPE_ARRAY ? ']' : '>');
}

static void write_function(Buffer *out, const Type *type, TypeStyle *style) {
  write_type(out, type->element, style);
  buffer_text(out, " (");
  write_members(out, type, style);
  if (type->flags & TYPE_VARIADIC) buffer_text(out, type->member_count ? ", ..." : "...");
  buffer_char(out, ')');
}

static void write_target(Buffer *out, const Type *type, TypeStyle *style) {
  buffer_text(out, "target(");
  write_quoted(out, type->name);
  if (type->member_count) buffer_text(out, ", ");
  write_members(out, type, style);
  for (uint32_t i = 0; i < type->number_count; i++) buffer_format(out, ", %u", (unsigned)type->numbers[i]);
  buffer_char(out, ')');
}

void write_type(Buffer *out, const Type *type, TypeStyle *style) {
  static const char floats[][10] = {"half", "bfloat", "float", "double", "x86_fp80", "fp128", "ppc_fp128"};
  bool is_named = type->kind == TYPE_TARGET || (type->flags & TYPE_IDENTIFIED);
  if (is_named && style->write_named && style->write_named(style, out, type)) return;
  switch (type->kind) {
  case TYPE_VOID: buffer_text(out, "void"); break;
  case TYPE_INT:
    buffer_text(out, type->flags & TYPE_SIGNED ? "si" : "i");
    buffer_unsigned(out, type->bits);
    break;
  case TYPE_FLOAT: buffer_text(out, floats[type->format]); break;
  case TYPE_POINTER: write_pointer(out, type, style); break;
  case TYPE_VECTOR:
  case TYPE_ARRAY: write_sequence(out, type, style); break;
  case TYPE_STRUCT: write_struct(out, type, style); return;
  case TYPE_FUNCTION: write_function(out, type, style); break;
  case TYPE_TARGET: write_target(out, type, style); break;
  case TYPE_LABEL: buffer_text(out, "label"); break;
  case TYPE_METADATA: buffer_text(out, "metadata"); break;
  case TYPE_TOKEN: buffer_text(out, "token"); break;
  }
  write_layout(out, type, style);
}

const char *type_text(Module *m, Type *t) {
  Buffer out = {.arena = m->arena};
  write_type(&out, t, &(TypeStyle){.size_limit = MESSAGE_TYPE_SIZE});
  return buffer_finish(&out).data;
}
