// Reads metadata and its attachments. A node that is used before its record is made early and filled in later, and
// debug nodes that are not wanted cost no more than reading past their records.
#include "base/bits.h"
#include "ir/debug_node.h"
#include "llvm/bitcode/reader.h"
#include "llvm/reading.h"

enum { KIND_DBG = 0 };

typedef struct AttachmentKind {
  Str name;
  bool is_kept; // on instructions
} AttachmentKind;

static void reserve_nodes(BitcodeReader *r, uint64_t count) {
  if (count <= r->metadata.count) return;
  VEC_RESERVE(r->m->scratch, &r->metadata, count - r->metadata.count);
  while (r->metadata.count < count) r->metadata.items[r->metadata.count++] = NULL;
}

Md *bitcode_metadata(BitcodeReader *r, uint64_t id) {
  if (id >= r->metadata_defined) bitcode_fail(r, "a metadata node is not defined");
  return r->metadata.items[id];
}

// Like bitcode_metadata, but allows a forward reference, and makes an empty node for it.
static Md *node_at(BitcodeReader *r, uint64_t id) {
  if (id < r->metadata_defined) return r->metadata.items[id];
  if (id - r->metadata_defined > bitstream_bits_left(&r->stream) / 4) bitcode_fail(r, "a metadata node is not defined");
  reserve_nodes(r, id + 1);
  if (!r->metadata.items[id]) r->metadata.items[id] = md_new(r->m, MD_SKIPPED, 0);
  return r->metadata.items[id];
}

// Most references are one more than the id, so that zero is null.
static Md *optional_node_at(BitcodeReader *r, uint64_t field) { return field ? node_at(r, field - 1) : NULL; }

// The node that the current record defines, to be filled in.
static Md *define_node(BitcodeReader *r, uint16_t kind) {
  Md *node = node_at(r, r->metadata_defined);
  r->metadata_defined++;
  node->kind = kind;
  return node;
}

static void skip_node(BitcodeReader *r) {
  reserve_nodes(r, (uint64_t)r->metadata_defined + 1);
  Md **slot = &r->metadata.items[r->metadata_defined++];
  if (!*slot) *slot = r->skipped;
}

// The blob starts with the strings' lengths, as a bitstream of its own.
static void read_strings(BitcodeReader *r) {
  uint64_t count = take_field(r), offset = take_field(r);
  Str blob = r->stream.blob;
  if (offset > blob.size || count > offset * 8 / 6) bitcode_fail(r, "the metadata strings are malformed");
  Bitstream lengths = bitstream_of_numbers(r->m->ctx, str_take(blob, (size_t)offset));
  Str text = str_drop(blob, (size_t)offset);
  r->stream.blob = STR("");
  for (uint64_t i = 0; i < count; i++) {
    uint64_t size = bitstream_read_vbr(&lengths, 6);
    if (size > text.size) bitcode_fail(r, "the metadata strings are malformed");
    define_node(r, MD_STRING)->string = str_take(text, (size_t)size);
    text = str_drop(text, (size_t)size);
  }
}

static void read_value(BitcodeReader *r) {
  Type *type = take_type(r);
  uint64_t id = take_field(r);
  if (id < bitcode_next_id(r) || !r->function) {
    Md *node = define_node(r, MD_VALUE);
    if (!r->on_demand || !bitcode_postpone_value(r, id, node)) node->value = bitcode_value(r, id);
  } else if (r->m->keeps_debug_info) {
    define_node(r, MD_VALUE)->value = bitcode_forward_value(r, id, type);
  } else {
    skip_node(r);
  }
}

static Md *define_with_fields(BitcodeReader *r, uint16_t kind) {
  Md *node = define_node(r, kind);
  node->count = fields_left(r);
  node->fields = ARENA_ARRAY(r->m->arena, MdField, node->count);
  return node;
}

static void read_tuple(BitcodeReader *r) {
  Md *tuple = define_with_fields(r, MD_TUPLE);
  tuple->distinct = r->stream.code == METADATA_DISTINCT_TUPLE;
  for (uint32_t i = 0; i < tuple->count; i++) tuple->fields[i].node = optional_node_at(r, take_field(r));
}

// Debug nodes.

// Since LLVM 21, a bit of the first field says that sizes and offsets are nodes.
static bool sizes_are_nodes(uint16_t kind, uint64_t flags) { return flags & (kind == MD_COMPOSITE_TYPE ? 4 : 2); }

static void read_debug_fields(BitcodeReader *r, Md *node, uint64_t flags) {
  const DiSlot *slots = di_slots(node->kind);
  for (uint32_t i = 0; i < node->count && fields_left(r); i++) {
    uint64_t field = take_field(r);
    if (di_type_is_node(slots[i].type)) {
      bool is_never_null = node->kind == MD_LOCATION && slots[i].field == DI_SCOPE;
      node->fields[i].node = optional_node_at(r, field + is_never_null);
    } else if (slots[i].type == DI_AS_SIZE && sizes_are_nodes(node->kind, flags)) {
      md_int(optional_node_at(r, field), &node->fields[i].number);
    } else {
      node->fields[i].number = field;
    }
  }
  if (node->kind == MD_NAMESPACE) di_set_number(node, DI_EXPORT_SYMBOLS, flags >> 1 & 1);
  if (node->kind == MD_ENUMERATOR) {
    uint32_t bits = (uint32_t)min_u64(di_number(node, DI_IS_UNSIGNED), 64);
    uint64_t value = decode_signed(di_number(node, DI_VALUE));
    bool is_unsigned = flags >> 1 & 1;
    di_set_number(node, DI_IS_UNSIGNED, is_unsigned);
    di_set_number(node, DI_VALUE, is_unsigned || bits == 0 ? value : (uint64_t)sign_extend(value, bits));
  }
}

static void read_debug_node(BitcodeReader *r) {
  if (r->stream.code == di_kind_code(MD_COMPILE_UNIT)) r->m->has_debug_info = true;
  uint16_t kind = r->m->keeps_debug_info ? di_kind_of_code(r->stream.code) : MD_SKIPPED;
  if (kind == MD_SKIPPED) {
    skip_node(r);
  } else if (kind == MD_ARG_LIST) {
    Md *list = define_with_fields(r, kind);
    for (uint32_t i = 0; i < list->count; i++) list->fields[i].node = node_at(r, take_field(r));
  } else if (kind == MD_EXPRESSION) {
    take_field(r);
    Md *expression = define_with_fields(r, kind);
    for (uint32_t i = 0; i < expression->count; i++) expression->fields[i].number = take_field(r);
  } else {
    uint64_t flags = take_field(r);
    Md *node = define_node(r, kind);
    di_init(r->m, node, kind);
    node->distinct = flags & 1;
    read_debug_fields(r, node, flags);
  }
}

// Attachments.

static void read_kind(BitcodeReader *r) {
  uint64_t id = take_field(r);
  AttachmentKind *kind = ARENA_NEW(r->m->scratch, AttachmentKind);
  kind->name = bitcode_take_text(r);
  kind->is_kept = attachment_is_kept(r->m, kind->name);
  map_put(r->m->scratch, &r->metadata_kinds, id, kind);
}

void bitcode_read_metadata_kinds(BitcodeReader *r) {
  FOR_RECORDS (r)
    if (r->stream.code == METADATA_KIND) read_kind(r);
}

void bitcode_attach_rest(BitcodeReader *r, Value *owner) {
  while (fields_left(r)) {
    uint64_t id = take_field(r);
    const AttachmentKind *kind = map_get(&r->metadata_kinds, id);
    if (!kind) bitcode_fail(r, "a kind of metadata is not defined");
    Md *node = bitcode_metadata(r, take_field(r));
    if (id == KIND_DBG ? !r->m->keeps_debug_info : !kind->is_kept && !is_symbol(owner)) continue;
    if (id == KIND_DBG && owner->op != OP_GLOBAL)
      value_extra(r->m, owner)->location = node;
    else
      md_attach(r->m, owner, kind->name, node);
  }
}

// A record of even length is for the function itself.
void bitcode_read_attachments(BitcodeReader *r) {
  FOR_RECORDS (r) {
    if (r->stream.code != METADATA_ATTACHMENT) continue;
    Value *owner = &r->function->value;
    if (fields_left(r) % 2) {
      uint64_t number = take_field(r);
      if (number >= r->instructions.count) bitcode_fail(r, "metadata is attached to no instruction");
      owner = r->instructions.items[number];
    }
    if (owner) bitcode_attach_rest(r, owner);
  }
}

static void read_symbol_attachments(BitcodeReader *r) {
  uint64_t id = take_field(r);
  if (bitcode_postpone_attachments(r, id)) return;
  Value *symbol = bitcode_value(r, id);
  if (!is_symbol(symbol)) bitcode_fail(r, "metadata is attached to a constant");
  bitcode_attach_rest(r, symbol);
}

static void read_named(BitcodeReader *r, Str name) {
  if (!r->m->keeps_debug_info && str_is(name, "llvm.dbg.cu")) return;
  if (!r->on_demand) {
    while (fields_left(r)) md_named_append(r->m, name, node_at(r, take_field(r)));
    return;
  }
  Md *tuple = md_new(r->m, MD_TUPLE, fields_left(r));
  for (uint32_t i = 0; i < tuple->count; i++) tuple->fields[i].node = node_at(r, take_field(r));
  VEC_PUSH(r->m->scratch, &r->named_metadata, (NamedMetadata){name, tuple});
}

void bitcode_read_metadata(BitcodeReader *r) {
  Str name = STR("");
  FOR_RECORDS (r) {
    switch (r->stream.code) {
    case METADATA_STRINGS: read_strings(r); break;
    case METADATA_VALUE: read_value(r); break;
    case METADATA_TUPLE:
    case METADATA_DISTINCT_TUPLE: read_tuple(r); break;
    case METADATA_KIND: read_kind(r); break;
    case METADATA_NAME: name = bitcode_take_text(r); break;
    case METADATA_NAMED: read_named(r, name); break;
    case METADATA_SYMBOL_ATTACHMENT: read_symbol_attachments(r); break;
    case METADATA_INDEX_OFFSET:
    case METADATA_INDEX: break;
    default: read_debug_node(r);
    }
  }
  if (r->metadata_defined < r->metadata.count) bitcode_fail(r, "a metadata node is not defined");
}
