// Attributes of functions, calls, parameters and globals. Readers share lists, so copy one before changing it.
#ifndef LLSPV_IR_ATTRIBUTE_H
#define LLSPV_IR_ATTRIBUTE_H

#include "ir/value.h"

typedef enum Attr {
#define ATTRIBUTE(name, spelling, code) ATTR_##name,
#include "ir/attribute.def"
  ATTR_COUNT
} Attr;

typedef struct StringAttr {
  Str key, value;
} StringAttr;

typedef struct AttrSet {
  uint64_t kinds; // a bit for each Attr
  uint64_t alignment;
  uint64_t dereferenceable;
  Type *type;
  const StringAttr *strings;
  uint32_t string_count;
} AttrSet;

struct AttrList {
  AttrSet function, result;
  AttrSet *parameters;
  uint32_t parameter_count; // those past it have no attributes
};

static inline bool attr_has(const AttrSet *set, Attr attr) { return (set->kinds >> attr & 1) != 0; }
static inline void attr_add(AttrSet *set, Attr attr) { set->kinds |= (uint64_t)1 << attr; }
static inline bool attr_takes_type(Attr attr) { return attr >= ATTR_BY_VAL; }
// The value of a string attribute, or NULL.
const Str *attr_string(const AttrSet *set, const char *key);
void attr_add_string(Module *m, AttrSet *set, Str key, Str value);

// `list` may be NULL in both. The first never returns NULL.
const AttrSet *attrs_of_parameter(const AttrList *list, uint32_t index);
AttrList *attrs_copy(Module *m, const AttrList *list, uint32_t parameter_count);

#endif
