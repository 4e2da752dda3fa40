// The state that the parts of the bitcode writer share. Types, attributes and constants get their numbers, and their
// records, on first use. Every constant and metadata node belongs to the module rather than to a function.
#ifndef LLSPV_LLVM_BITCODE_WRITER_H
#define LLSPV_LLVM_BITCODE_WRITER_H

#include "ir/module.h"
#include "llvm/bitcode/bitstream_writer.h"
#include "llvm/bitcode/codes.h"

typedef VEC(Md *) MdVec;

// The arrays of numbers are indexed by id, and hold one more than the number, so that zero means none.
typedef struct BitcodeWriter {
  Module *m;
  bool has_typed_pointers;
  BitWriter types, attribute_groups, attribute_lists, metadata_kinds, constants;
  BitWriter rest;       // the symbols, the metadata and the bodies
  VEC(uint64_t) fields; // a stack, since one record may cause others

  WordVec type_numbers;
  uint32_t type_count;
  StrMap handle_structs;
  Map group_numbers, list_numbers;
  uint32_t group_count, list_count;

  uint32_t *constant_numbers;
  uint32_t constant_count; // symbols included
  uint32_t constant_type;  // of the latest, plus one
  Value *one;              // the count of a plain alloca

  uint32_t *metadata_numbers;
  MdVec strings, nodes;
  Md *empty_tuple; // stands for a value that is gone
  StrMap kind_numbers;
  uint32_t kind_count;
  Function *record_functions[RECORD_LABEL + 1]; // llvm.dbg.*

  // For the current function.
  const Function *function;
  MdVec local_nodes;
  BitWriter names, attachments;
  Map switch_edges; // how many lead from one block to another
  uint32_t switch_edge_count;
} BitcodeWriter;

static inline void put_field(BitcodeWriter *w, uint64_t field) { VEC_PUSH(w->m->scratch, &w->fields, field); }

// Writes the fields from `first` on as a record, and takes them off the stack.
static inline void end_record(BitcodeWriter *w, BitWriter *to, uint32_t code, uint32_t first) {
  bits_put_record(to, code, w->fields.items + first, w->fields.count - first);
  w->fields.count = first;
}

static inline uint64_t encode_signed(uint64_t value) { return value >> 63 ? (0 - value) << 1 | 1 : value << 1; }

// Bitcode's number for a scope. It is ours, except that LLVM has singlethread as 0 and the default as 1.
static inline uint32_t scope_number(SyncScope scope) { return scope <= SCOPE_SINGLE_THREAD ? 1 - scope : scope; }

// Each file below calls only those above it.

// write_tables.c
// Fails if --llvm-version is older than `version`, the first LLVM that can read `what`.
void bitcode_require_llvm(BitcodeWriter *w, uint32_t version, const Value *subject, const char *what);
void put_text(BitcodeWriter *w, Str text);
void write_text_record(BitcodeWriter *w, BitWriter *to, uint32_t code, Str text);
uint32_t bitcode_add_type(BitcodeWriter *w, Type *type);
static inline uint32_t type_number(BitcodeWriter *w, Type *type) {
  bool is_known = type->id < w->type_numbers.count && w->type_numbers.items[type->id];
  return is_known ? w->type_numbers.items[type->id] - 1 : bitcode_add_type(w, type);
}
// One more than the list's number, or zero if it is empty.
uint32_t attribute_list_field(BitcodeWriter *w, const AttrList *list);

// write_constants.c
uint32_t bitcode_add_constant(BitcodeWriter *w, Value *constant);
static inline uint32_t constant_number(BitcodeWriter *w, Value *constant) {
  uint32_t known = w->constant_numbers[constant->id];
  return known ? known - 1 : bitcode_add_constant(w, constant);
}
// The number of a value that has been gathered. Whether it is a constant is hard to predict, so this uses a mask rather
// than a branch.
static inline uint32_t value_number(const BitcodeWriter *w, const Value *v) {
  uint32_t if_constant = 0U - is_constant(v);
  return ((w->constant_numbers[v->id & if_constant] - 1) & if_constant) | ((w->constant_count + v->id) & ~if_constant);
}
// The number of a value's type. With typed pointers, a symbol's follows from what it holds.
uint32_t type_number_of(BitcodeWriter *w, const Value *v);
static inline uint32_t binary_op_code(Op op) {
  static const uint8_t integer_kin[] = {OP_ADD, OP_SUB, OP_MUL, OP_SDIV, OP_SREM};
  return (op_in(op, OPS_FLOAT_BINARY) ? integer_kin[op - OP_FADD] : op) - OP_ADD;
}
uint64_t instruction_flags(const Value *v);

// write_metadata.c. First all that the module uses is gathered, and then numbered and written.
void gather_metadata(BitcodeWriter *w, Md *node);
void gather_attachments(BitcodeWriter *w, const Value *v);
// For an operand of a call, which may stand for a function's own values.
void gather_metadata_operand(BitcodeWriter *w, Md *node);
void write_module_metadata(BitcodeWriter *w);
// Numbers an operand of a call in the current function, and writes those that needed it.
void number_local_metadata(BitcodeWriter *w, Md *node);
void write_local_metadata(BitcodeWriter *w);
uint32_t metadata_operand_number(const BitcodeWriter *w, const Md *node);
// Puts two fields, the kind and the node, for each attachment and for a symbol's !dbg.
void put_attachments(BitcodeWriter *w, const Value *v);

// write_body.c
void gather_body(BitcodeWriter *w, Function *fn);
void write_function_body(BitcodeWriter *w, const Function *fn);

#endif
