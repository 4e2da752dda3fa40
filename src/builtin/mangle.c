#include "builtin/mangle.h"

#include "base/limits.h"
#include "builtin/builtin.h"

// Substitutions let a short name build a deep type, so the limit is on all the types that one name makes.
enum { MAX_MANGLED_TYPES = LIMIT_NESTING, MAX_ADDRESS_SPACE = (1 << 24) - 1 };

typedef struct Demangler {
  Module *m;
  Str text;
  CTypeVec substitutions, template_arguments;
  uint32_t types_read;
} Demangler;

static bool eat_char(Str *text, char c) {
  if (!text->size || text->data[0] != c) return false;
  text->data++;
  text->size--;
  return true;
}

static Str eat_source_name(Str *text) {
  uint64_t size = 0;
  if (!str_eat_number(text, &size) || size > text->size) return STR("");
  Str name = str_take(*text, (size_t)size);
  *text = str_drop(*text, (size_t)size);
  return name;
}

Str mangled_stem(Str name) { return eat_char(&name, '_') && eat_char(&name, 'Z') ? eat_source_name(&name) : STR(""); }

static const CType *remember(Demangler *d, const CType *type) {
  VEC_PUSH(d->m->scratch, &d->substitutions, type);
  return type;
}

// After an S or a T: "_" is the first of the list, "0_" the second, and so on in base 36.
static const CType *read_reference(Demangler *d, const CTypeVec *list) {
  static const char digits[] = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ";
  size_t number = 0, index = 0;
  while (!eat_char(&d->text, '_')) {
    const char *digit = d->text.size ? memchr(digits, d->text.data[0], sizeof digits - 1) : NULL;
    if (!digit || number > MAX_MANGLED_TYPES) return NULL;
    number = number * 36 + (size_t)(digit - digits);
    index = number + 1;
    d->text = str_drop(d->text, 1);
  }
  return index < list->count ? list->items[index] : NULL;
}

static const CType *read_type(Demangler *d);

static const CType *read_wrapped(Demangler *d, CKind kind, uint32_t number) {
  const CType *inner = read_type(d);
  return inner ? remember(d, c_wrap(d->m, kind, inner, number)) : NULL;
}

static const CType *read_qualified(Demangler *d) {
  static const char space_names[][12] = {"CLprivate", "CLglobal", "CLconstant", "CLlocal", "CLgeneric"};
  uint64_t address_space = 0;
  if (eat_char(&d->text, 'U')) {
    Str vendor = eat_source_name(&d->text);
    if (str_is(vendor, "_Atomic")) return read_wrapped(d, C_ATOMIC, 0);
    if (str_eat(&vendor, "AS")) {
      if (!str_eat_number(&vendor, &address_space) || address_space > MAX_ADDRESS_SPACE) return NULL;
    } else {
      while (address_space < COUNT_OF(space_names) && !str_is(vendor, space_names[address_space])) address_space++;
      if (address_space == COUNT_OF(space_names)) return NULL;
    }
  }
  eat_char(&d->text, 'r');
  uint32_t qualifiers = eat_char(&d->text, 'V') ? QUALIFIER_VOLATILE : 0;
  if (eat_char(&d->text, 'K')) qualifiers |= QUALIFIER_CONST;
  const CType *inner = read_type(d);
  return inner ? remember(d, c_qualified(d->m, inner, qualifiers, (uint32_t)address_space)) : NULL;
}

static const CType *read_named(Demangler *d) {
  Str name = eat_source_name(&d->text);
  return name.size ? remember(d, c_named(d->m, name)) : NULL;
}

// A name in namespaces, of which only the last part is kept.
static const CType *read_nested(Demangler *d) {
  const CType *type = NULL;
  while (!eat_char(&d->text, 'E')) {
    type = eat_char(&d->text, 'S') ? read_reference(d, &d->substitutions) : read_named(d);
    if (!type) return NULL;
  }
  return type;
}

static const CType *read_scalar(Demangler *d) {
  for (CKind kind = C_VOID; kind < C_SCALAR_COUNT; kind++) {
    const char *mangling = c_scalar_mangling(kind);
    if (mangling[0] == d->text.data[0] && str_eat(&d->text, mangling)) return c_scalar(kind);
  }
  return NULL;
}

static const CType *read_type(Demangler *d) {
  if (!d->text.size || ++d->types_read > MAX_MANGLED_TYPES) return NULL;
  char first = d->text.data[0];
  if (first >= '1' && first <= '9') return read_named(d);
  if (first == 'U' || first == 'r' || first == 'V' || first == 'K') return read_qualified(d);
  if (eat_char(&d->text, 'P')) return read_wrapped(d, C_POINTER, 0);
  if (eat_char(&d->text, 'R') || eat_char(&d->text, 'O')) return read_wrapped(d, C_REFERENCE, 0);
  if (eat_char(&d->text, 'S')) return read_reference(d, &d->substitutions);
  if (eat_char(&d->text, 'N')) return read_nested(d);
  if (eat_char(&d->text, 'T')) {
    const CType *argument = read_reference(d, &d->template_arguments);
    return argument ? remember(d, argument) : NULL;
  }
  if (first == 'D' && str_eat(&d->text, "Dv")) {
    uint64_t lanes = 0;
    if (!str_eat_number(&d->text, &lanes) || !lanes || lanes > LIMIT_VECTOR_LENGTH || !eat_char(&d->text, '_'))
      return NULL;
    return read_wrapped(d, C_VECTOR, (uint32_t)lanes);
  }
  return read_scalar(d);
}

static bool read_template_arguments(Demangler *d) {
  while (!eat_char(&d->text, 'E')) {
    bool is_value = eat_char(&d->text, 'L');
    const CType *argument = read_type(d);
    if (!argument) return false;
    if (is_value) str_split(&d->text, 'E');
    VEC_PUSH(d->m->scratch, &d->template_arguments, argument);
  }
  return true;
}

CSignature demangle(Module *m, Str name) {
  CSignature signature = {0};
  Str stem = mangled_stem(name);
  if (!stem.size) return signature;
  Demangler d = {m, str_drop(name, (size_t)(stem.data - name.data) + stem.size)};
  if (eat_char(&d.text, 'I')) {
    signature.is_template = true;
    remember(&d, c_named(m, stem));
    signature.result = read_template_arguments(&d) ? read_type(&d) : NULL;
    if (!signature.result) return signature;
  }
  // A dot starts the suffix that makes a symbol's name unique.
  while (d.text.size && d.text.data[0] != '.') {
    const CType *type = read_type(&d);
    if (!type || (d.text.size && d.text.data[0] == 'I')) return signature;
    if (type->kind != C_VOID) VEC_PUSH(m->scratch, &signature.parameters, type);
  }
  signature.is_complete = true;
  return signature;
}

Str demangled_name(Module *m, Str name) {
  CSignature signature = demangle(m, name);
  if (!signature.is_complete) return name;
  Buffer out = {.arena = m->arena};
  buffer_str(&out, mangled_stem(name));
  buffer_char(&out, '(');
  for (uint32_t i = 0; i < signature.parameters.count; i++) {
    if (i) buffer_text(&out, ", ");
    write_c_type(&out, signature.parameters.items[i]);
  }
  buffer_char(&out, ')');
  return buffer_finish(&out);
}

typedef struct Mangler {
  Buffer out;
  CTypeVec substitutions;
} Mangler;

static bool c_types_equal(const CType *a, const CType *b) {
  for (; a && b; a = a->inner, b = b->inner)
    if (a->kind != b->kind || a->qualifiers != b->qualifiers || a->number != b->number || !str_equal(a->name, b->name))
      return false;
  return a == b;
}

static void write_source_name(Buffer *out, Str name) {
  buffer_unsigned(out, name.size);
  buffer_str(out, name);
}

static void write_base36(Buffer *out, uint32_t number) {
  if (number >= 36) write_base36(out, number / 36);
  buffer_char(out, (char)(number % 36 < 10 ? '0' + number % 36 : 'A' + number % 36 - 10));
}

static bool write_substitution(Mangler *w, const CType *type) {
  for (uint32_t i = 0; i < w->substitutions.count; i++) {
    if (!c_types_equal(w->substitutions.items[i], type)) continue;
    buffer_char(&w->out, 'S');
    if (i) write_base36(&w->out, i - 1);
    buffer_char(&w->out, '_');
    return true;
  }
  return false;
}

static void write_mangled_qualifiers(Buffer *out, const CType *type) {
  if (type->number) {
    uint32_t size = (uint32_t)strlen("AS");
    for (uint32_t rest = type->number; rest; rest /= 10) size++;
    buffer_char(out, 'U');
    buffer_unsigned(out, size);
    buffer_text(out, "AS");
    buffer_unsigned(out, type->number);
  }
  if (type->qualifiers & QUALIFIER_VOLATILE) buffer_char(out, 'V');
  if (type->qualifiers & QUALIFIER_CONST) buffer_char(out, 'K');
}

static void write_mangled_type(Mangler *w, const CType *type) {
  Buffer *out = &w->out;
  if (type->kind < C_SCALAR_COUNT) {
    buffer_text(out, c_scalar_mangling((CKind)type->kind));
    return;
  }
  if (write_substitution(w, type)) return;
  switch (type->kind) {
  case C_NAMED: write_source_name(out, type->name); break;
  case C_ATOMIC: buffer_text(out, "U7_Atomic"); break;
  case C_QUALIFIED: write_mangled_qualifiers(out, type); break;
  case C_VECTOR:
    buffer_text(out, "Dv");
    buffer_unsigned(out, type->number);
    buffer_char(out, '_');
    break;
  default: buffer_char(out, 'P'); break;
  }
  if (type->inner) write_mangled_type(w, type->inner);
  if (w->substitutions.count < MAX_MANGLED_TYPES) VEC_PUSH(out->arena, &w->substitutions, type);
}

Str mangle(Module *m, Str stem, CTypeVec parameters) {
  Mangler w = {.out = {.arena = m->scratch}};
  buffer_text(&w.out, "_Z");
  write_source_name(&w.out, stem);
  for (uint32_t i = 0; i < parameters.count; i++) write_mangled_type(&w, parameters.items[i]);
  if (!parameters.count) buffer_char(&w.out, 'v');
  return buffer_finish(&w.out);
}
