// Reads attributes. A group holds those of one place (the function, its result or a parameter), and a list names
// groups.
#include "base/limits.h"
#include "llvm/bitcode/reader.h"
#include "llvm/reading.h"

typedef struct Group {
  uint32_t place;
  AttrSet set;
} Group;

static Attr attribute_of_code(uint64_t code) {
  uint32_t attr = 0;
  while (attr < ATTR_COUNT && bitcode_attribute_code((Attr)attr) != code) attr++;
  return (Attr)attr;
}

static Str take_terminated_text(BitcodeReader *r) {
  uint32_t size = 0;
  while (size < fields_left(r) && r->field[size]) size++;
  Str text = bitcode_take_characters(r, size);
  take_field(r);
  return text;
}

static void read_number_attribute(BitcodeReader *r, AttrSet *set) {
  // In memory(...), each location has a bit for reading and then one for writing. The top byte is a version.
  const uint64_t reads = 0x0055555555555555, writes = reads << 1;
  uint64_t code = take_field(r), number = take_field(r);
  switch (code) {
  case ATTRIBUTE_CODE_ALIGN:
    if (number & (number - 1)) bitcode_fail(r, "an alignment is not a power of two");
    set->alignment = number;
    break;
  case ATTRIBUTE_CODE_DEREFERENCEABLE: set->dereferenceable = number; break;
  case ATTRIBUTE_CODE_MEMORY: attr_add_memory_effects(set, (number & reads) != 0, (number & writes) != 0); break;
  case ATTRIBUTE_CODE_CAPTURES:
    if (number == 0) attr_add(set, ATTR_NO_CAPTURE);
    break;
  default: break;
  }
}

static void read_attribute(BitcodeReader *r, AttrSet *set) {
  uint64_t shape = take_field(r);
  switch (shape) {
  case SHAPE_WORD:
  case SHAPE_MISSING_TYPE:
  case SHAPE_TYPE: {
    Attr attr = attribute_of_code(take_field(r));
    Type *type = shape == SHAPE_TYPE ? take_type(r) : NULL;
    if (attr == ATTR_COUNT) break;
    if (attr_takes_type(attr) != (type != NULL)) bitcode_fail(r, "an attribute has the wrong shape");
    attr_add(set, attr);
    if (type) set->type = type;
    break;
  }
  case SHAPE_NUMBER: read_number_attribute(r, set); break;
  case SHAPE_KEY:
  case SHAPE_KEY_AND_VALUE: {
    Str key = take_terminated_text(r);
    attr_add_string(r->m, set, key, shape == SHAPE_KEY ? STR("") : take_terminated_text(r));
    break;
  }
  case SHAPE_RANGE:
    take_field(r);
    bitcode_skip_range(r, take_field(r));
    break;
  case SHAPE_RANGE_LIST: {
    take_field(r);
    uint64_t count = take_field(r), bits = take_field(r);
    while (count--) bitcode_skip_range(r, bits);
    break;
  }
  default: bitcode_fail(r, "an attribute has an unknown shape");
  }
}

void bitcode_read_attribute_groups(BitcodeReader *r) {
  FOR_RECORDS (r) {
    if (r->stream.code != ATTRIBUTE_GROUP) continue;
    Group *group = ARENA_NEW(r->m->scratch, Group);
    map_put(r->m->scratch, &r->attribute_groups, take_field(r), group);
    group->place = (uint32_t)take_field(r);
    if (group->place != PLACE_FUNCTION && group->place > LIMIT_INSTRUCTION_WORDS)
      bitcode_refuse(r, "a function with that many parameters");
    while (fields_left(r)) read_attribute(r, &group->set);
  }
}

static const Group *find_group(const BitcodeReader *r, uint64_t id) {
  const Group *group = map_get(&r->attribute_groups, id);
  if (!group) bitcode_fail(r, "a group of attributes is not defined");
  return group;
}

static AttrList *read_list(BitcodeReader *r) {
  AttrList *list = ARENA_NEW(r->m->arena, AttrList);
  for (const uint64_t *id = r->field; id < r->fields_end; id++) {
    uint32_t place = find_group(r, *id)->place;
    if (place != PLACE_FUNCTION && place > list->parameter_count) list->parameter_count = place;
  }
  list->parameters = ARENA_ARRAY(r->m->arena, AttrSet, list->parameter_count);
  while (fields_left(r)) {
    const Group *group = find_group(r, take_field(r));
    if (group->place == PLACE_FUNCTION)
      list->function = group->set;
    else if (group->place == PLACE_RESULT)
      list->result = group->set;
    else
      list->parameters[group->place - 1] = group->set;
  }
  return list;
}

void bitcode_read_attribute_lists(BitcodeReader *r) {
  FOR_RECORDS (r) {
    if (r->stream.code != ATTRIBUTE_LIST) continue;
    const AttrList *list = read_list(r);
    VEC_PUSH(r->m->scratch, &r->attribute_lists, (AttributeEntry){list, attrs_matter_on_call(list)});
  }
}
