// The state that the parts of the bitcode reader share. Records name types, values and metadata by their place in
// the tables here, and every such number is checked as it is used.
#ifndef LLSPV_LLVM_BITCODE_READER_H
#define LLSPV_LLVM_BITCODE_READER_H

#include "ir/early_check.h"
#include "llvm/bitcode/bitstream.h"
#include "llvm/lazy.h"

typedef struct TypeEntry {
  Type *type;
  Type *written; // as in the file, where pointers may have pointees
} TypeEntry;

typedef struct AttributeEntry {
  const AttrList *list;
  bool matters_on_call;
} AttributeEntry;

// A global whose initialiser comes later in the file.
typedef struct AwaitedInitializer {
  Global *global;
  uint64_t value_id;
} AwaitedInitializer;

// An operand that was used before its definition.
typedef struct ForwardValue {
  Value *holder; // a placeholder, or the phi that has the operand
  uint32_t slot; // in that phi
  uint32_t id;
} ForwardValue;

// What a symbol's record refers to.
typedef struct ModuleTables {
  Str strings;
  StrVec sections;
  VEC(const Comdat *) comdats;
} ModuleTables;

typedef struct PendingConstant PendingConstant;
typedef struct OnDemand OnDemand;

struct BitcodeReader {
  Bitstream stream;
  const uint64_t *field, *fields_end; // what is left of the record
  Module *m;
  Arena *text_arena; // the module's, or an index's
  ModuleTables tables;
  uint32_t alloca_space;

  // Only a reader of an indexed file has these.
  OnDemand *on_demand;
  TypeMerger *merger;
  NamedMetadataVec named_metadata;

  VEC(TypeEntry) types;
  Map erased_types;
  Map attribute_groups;
  VEC(AttributeEntry) attribute_lists;
  StrVec bundle_tags;
  WordVec sync_scopes;
  VEC(AwaitedInitializer) initializers;
  VEC(Function *) definitions; // in the order of their bodies

  // By id. A function's own values and nodes follow the module's, and are dropped at its end.
  // Where the module's values are made on demand, `values` starts after them, at `first_value`. So they take the path
  // that a forward reference takes, and cost the usual reader no test.
  ValueVec values;
  uint32_t first_value;
  VEC(Md *) metadata;
  uint32_t metadata_defined; // those past it are forward references, or NULL
  Map metadata_kinds;
  Md *skipped;
  VEC(ForwardValue) forward_values;

  VEC(PendingConstant) pending_constants;
  VEC(uint64_t) pending_fields;
  Map constant_depths;
  ValueVec operands; // of what is being built

  Function *function;
  VEC(Block *) blocks;
  Block *block;           // NULL after the last terminator
  ValueVec instructions;  // by number, with NULL for one that was dropped
  uint32_t variables_end; // the id after the last argument or alloca
  Md *location;           // the latest
  Value *token;           // for the next call
  Str unknown_bundle;     // likewise
  EarlyCheck check;
};

// Each of these reads a block whose start the stream has just reported.
void bitcode_read_types(BitcodeReader *r);
void bitcode_read_attribute_groups(BitcodeReader *r);
void bitcode_read_attribute_lists(BitcodeReader *r);
void bitcode_read_constants(BitcodeReader *r);
void bitcode_read_metadata(BitcodeReader *r);
void bitcode_read_metadata_kinds(BitcodeReader *r);
void bitcode_read_attachments(BitcodeReader *r);
void bitcode_read_body(BitcodeReader *r, Function *fn);
void bitcode_read_table_block(BitcodeReader *r); // any of the module's but a body. It skips one that it does not know

// Opens the stream, which then allocates from `arena`, and leaves it at the start of the module's block.
void bitcode_find_module(BitcodeReader *r, Arena *arena, Str input);
// A record of the module's own that is about neither a symbol nor the target.
void bitcode_read_table_record(BitcodeReader *r);
ListedSymbol bitcode_list_symbol(BitcodeReader *r);
// The rest of a symbol's record, after its name.
Value *bitcode_read_symbol(BitcodeReader *r, uint32_t code, Str name);
// A constant's record, whose operands are all made on demand.
Value *bitcode_read_constant(BitcodeReader *r, uint32_t code, Type *type);
// The rest of the record is pairs of a kind and a node.
void bitcode_attach_rest(BitcodeReader *r, Value *owner);

// A value that is not in r->values: one that is made on demand, or else a failure.
Value *bitcode_module_value(BitcodeReader *r, uint64_t id);
// If the id is of a symbol that is made on demand, these return true, and do their work if it ever is: putting it in
// the node, or attaching the rest of the record to it.
bool bitcode_postpone_value(BitcodeReader *r, uint64_t id, Md *node);
bool bitcode_postpone_attachments(BitcodeReader *r, uint64_t id);

// Reads a body's records up to an inner block or the end, and says which of those it was.
BitEntry bitcode_read_instructions(BitcodeReader *r);

// For input that breaks the format's rules, and for valid IR that SPIR-V cannot express.
RARELY_CALLED _Noreturn void bitcode_fail(const BitcodeReader *r, const char *problem);
_Noreturn void bitcode_refuse(const BitcodeReader *r, const char *what);
_Noreturn void bitcode_fail_too_deep(const BitcodeReader *r);

// A stand-in for the value of this id, replaced at the end of the function.
Value *bitcode_forward_value(BitcodeReader *r, uint64_t id, Type *type);
Md *bitcode_metadata(BitcodeReader *r, uint64_t id);
// The next `size` fields as text.
Str bitcode_take_characters(BitcodeReader *r, uint64_t size);
void bitcode_skip_range(BitcodeReader *r, uint64_t bits);
// The operation that a record's number stands for.
Op bitcode_binary_op(const BitcodeReader *r, uint64_t code, Type *type);
Op bitcode_cast_op(const BitcodeReader *r, uint64_t code, Type *from, Type *to);
uint16_t bitcode_binary_flags(Op op, uint64_t flags);
Predicate bitcode_predicate(const BitcodeReader *r, uint64_t code);
uint8_t bitcode_align_code(const BitcodeReader *r, uint64_t code);

static inline void bitcode_start_record(BitcodeReader *r) {
  r->field = r->stream.fields;
  r->fields_end = r->field + r->stream.count;
}

// Enters the block whose start the stream has just reported, visits its records, and leaves it. Inner blocks are
// skipped.
#define FOR_RECORDS(r) for (BitScope outer = bitstream_enter(&(r)->stream); bitcode_next_record(r, &outer);)
bool bitcode_next_record(BitcodeReader *r, const BitScope *outer);

static inline uint32_t fields_left(const BitcodeReader *r) { return (uint32_t)(r->fields_end - r->field); }

static inline uint64_t take_field(BitcodeReader *r) {
  if (r->field == r->fields_end) bitcode_fail(r, "a record is too short");
  return *r->field++;
}

static inline Str bitcode_take_text(BitcodeReader *r) { return bitcode_take_characters(r, fields_left(r)); }

// Newer versions add fields at the end, and writers leave out trailing ones that are zero.
static inline uint64_t take_optional_field(BitcodeReader *r) { return r->field == r->fields_end ? 0 : *r->field++; }

static inline const TypeEntry *take_type_entry(BitcodeReader *r) {
  uint64_t id = take_field(r);
  if (id >= r->types.count) bitcode_fail(r, "a type is not defined");
  return &r->types.items[id];
}

static inline Type *take_type(BitcodeReader *r) { return take_type_entry(r)->type; }

// Numbered from 1; 0 gives NULL.
static inline const AttributeEntry *take_attributes(BitcodeReader *r) {
  uint64_t id = take_optional_field(r);
  if (id > r->attribute_lists.count) bitcode_fail(r, "a list of attributes is not defined");
  return id ? &r->attribute_lists.items[id - 1] : NULL;
}

static inline uint32_t bitcode_next_id(const BitcodeReader *r) { return r->first_value + r->values.count; }

static inline Value *bitcode_value(BitcodeReader *r, uint64_t id) {
  uint64_t place = id - r->first_value;
  return place < r->values.count ? r->values.items[place] : bitcode_module_value(r, id);
}

// The sign is in the lowest bit. "Minus zero" is the most negative number.
static inline uint64_t decode_signed(uint64_t field) {
  return !(field & 1) ? field >> 1 : field == 1 ? (uint64_t)1 << 63 : 0 - (field >> 1);
}

static inline uint8_t decode_convention(uint64_t code) { return code > UINT8_MAX ? CONVENTION_C : (uint8_t)code; }

static inline uint16_t decode_fast_math(uint64_t flags) {
  if (flags & FAST_MATH_ALL) return FLAGS_FAST_MATH;
  return (uint16_t)((flags & FLAGS_FAST_MATH) | (flags & FAST_MATH_REASSOC ? FLAG_REASSOC : 0));
}

#endif
