// The numbers of LLVM's bitcode format, shared by the reader and the writer.
#ifndef LLSPV_LLVM_BITCODE_CODES_H
#define LLSPV_LLVM_BITCODE_CODES_H

#include "ir/module.h"

enum BitcodeBlock {
  BLOCK_INFO = 0,
  BLOCK_MODULE = 8,
  BLOCK_ATTRIBUTE_LISTS = 9,
  BLOCK_ATTRIBUTE_GROUPS = 10,
  BLOCK_CONSTANTS = 11,
  BLOCK_FUNCTION = 12,
  BLOCK_IDENTIFICATION = 13,
  BLOCK_VALUE_NAMES = 14,
  BLOCK_METADATA = 15,
  BLOCK_ATTACHMENTS = 16,
  BLOCK_TYPES = 17,
  BLOCK_BUNDLE_TAGS = 21,
  BLOCK_METADATA_KINDS = 22,
  BLOCK_STRING_TABLE = 23,
  BLOCK_SYNC_SCOPES = 26,
  BLOCK_KNOWN_COUNT = 27,
};

// The number that starts each entry of a block. From ENTRY_FIRST_ABBREVIATED on, it names an abbreviation.
enum BitstreamEntry { ENTRY_END_BLOCK, ENTRY_BLOCK, ENTRY_ABBREVIATION, ENTRY_PLAIN_RECORD, ENTRY_FIRST_ABBREVIATED };
enum BitstreamEncoding { ENCODING_FIXED = 1, ENCODING_VBR, ENCODING_ARRAY, ENCODING_CHAR6, ENCODING_BLOB };

// The records of the blocks that have only a kind or two.
enum BitcodeSmallCode {
  INFO_SET_BLOCK = 1,
  IDENTIFICATION_PRODUCER = 1,
  IDENTIFICATION_EPOCH = 2,
  ATTRIBUTE_LIST = 2,
  ATTRIBUTE_GROUP = 3,
  NAME_OF_VALUE = 1,
  NAME_OF_BLOCK = 2,
  TABLE_ENTRY = 1, // of strings, bundle tags or sync scopes
};

// Version 2 has relative operands and a string table.
enum { BITCODE_MODULE_VERSION = 2 };

enum BitcodeModuleCode {
  MODULE_VERSION = 1,
  MODULE_TRIPLE = 2,
  MODULE_DATA_LAYOUT = 3,
  MODULE_ASSEMBLY = 4,
  MODULE_SECTION = 5,
  MODULE_GLOBAL = 7,
  MODULE_FUNCTION = 8,
  MODULE_COMDAT = 12,
  MODULE_ALIAS = 14,
  MODULE_SOURCE_NAME = 16,
  MODULE_IFUNC = 18,
};

// Places in a symbol's record. FIELD_DEFINITION is a variable's initialiser plus one, an alias's aliasee, or whether a
// function is only declared.
enum BitcodeSymbolField {
  FIELD_AFTER_NAME = 2,
  FIELD_DEFINITION = 4,
  FIELD_LINKAGE = 5,
  FIELD_VARIABLE_COMDAT = 13,
  FIELD_FUNCTION_COMDAT = 14,
};

static inline uint32_t bitcode_linkage_code(Linkage linkage) {
  static const uint8_t codes[] = {
      [LINKAGE_EXTERNAL] = 0,
      [LINKAGE_APPENDING] = 2,
      [LINKAGE_INTERNAL] = 3,
      [LINKAGE_EXTERN_WEAK] = 7,
      [LINKAGE_COMMON] = 8,
      [LINKAGE_PRIVATE] = 9,
      [LINKAGE_AVAILABLE_EXTERNALLY] = 12,
      [LINKAGE_WEAK] = 16,
      [LINKAGE_WEAK_ODR] = 17,
      [LINKAGE_LINKONCE] = 18,
      [LINKAGE_LINKONCE_ODR] = 19,
  };
  return codes[linkage];
}

static inline uint32_t bitcode_attribute_code(Attr attr) {
  static const uint8_t codes[] = {
#define ATTRIBUTE(name, spelling, code) code,
#include "ir/attribute.def"
  };
  return codes[attr];
}

// Where a group of attributes applies. Parameters are numbered from 1.
#define PLACE_RESULT 0
#define PLACE_FUNCTION UINT32_MAX

// How one attribute is laid out in a group.
enum BitcodeAttributeShape {
  SHAPE_WORD = 0,
  SHAPE_NUMBER = 1,
  SHAPE_KEY = 3,
  SHAPE_KEY_AND_VALUE = 4,
  SHAPE_MISSING_TYPE = 5,
  SHAPE_TYPE = 6,
  SHAPE_RANGE = 7,
  SHAPE_RANGE_LIST = 8,
};

// The attributes that hold a number and that we keep. The codes of the others are in ir/attribute.def.
enum BitcodeAttributeCode {
  ATTRIBUTE_CODE_ALIGN = 1,
  ATTRIBUTE_CODE_DEREFERENCEABLE = 41,
  ATTRIBUTE_CODE_MEMORY = 86,
  ATTRIBUTE_CODE_CAPTURES = 102,
};

enum BitcodeTypeCode {
  TYPE_CODE_COUNT = 1,
  TYPE_CODE_VOID = 2,
  TYPE_CODE_FLOAT = 3,
  TYPE_CODE_DOUBLE = 4,
  TYPE_CODE_LABEL = 5,
  TYPE_CODE_OPAQUE_STRUCT = 6,
  TYPE_CODE_INTEGER = 7,
  TYPE_CODE_TYPED_POINTER = 8,
  TYPE_CODE_HALF = 10,
  TYPE_CODE_ARRAY = 11,
  TYPE_CODE_VECTOR = 12,
  TYPE_CODE_X86_FP80 = 13,
  TYPE_CODE_FP128 = 14,
  TYPE_CODE_PPC_FP128 = 15,
  TYPE_CODE_METADATA = 16,
  TYPE_CODE_LITERAL_STRUCT = 18,
  TYPE_CODE_NAME = 19,
  TYPE_CODE_NAMED_STRUCT = 20,
  TYPE_CODE_FUNCTION = 21,
  TYPE_CODE_TOKEN = 22,
  TYPE_CODE_BFLOAT = 23,
  TYPE_CODE_POINTER = 25,
  TYPE_CODE_TARGET = 26,
  TYPE_CODE_BYTE = 27,
};

enum BitcodeConstantCode {
  CONSTANT_SET_TYPE = 1,
  CONSTANT_NULL = 2,
  CONSTANT_UNDEF = 3,
  CONSTANT_INTEGER = 4,
  CONSTANT_WIDE_INTEGER = 5,
  CONSTANT_FLOAT = 6,
  CONSTANT_AGGREGATE = 7,
  CONSTANT_STRING = 8,
  CONSTANT_C_STRING = 9,
  CONSTANT_BINARY = 10,
  CONSTANT_CAST = 11,
  CONSTANT_PLAIN_GEP = 12,
  CONSTANT_SELECT = 13,
  CONSTANT_EXTRACT_ELEMENT = 14,
  CONSTANT_INSERT_ELEMENT = 15,
  CONSTANT_SHUFFLE = 16,
  CONSTANT_COMPARE = 17,
  CONSTANT_RESIZING_SHUFFLE = 19,
  CONSTANT_INBOUNDS_GEP = 20,
  CONSTANT_BLOCK_ADDRESS = 21,
  CONSTANT_DATA = 22,
  CONSTANT_GEP_WITH_RANGE_INDEX = 24,
  CONSTANT_UNARY = 25,
  CONSTANT_POISON = 26,
  CONSTANT_LOCAL_EQUIVALENT = 27,
  CONSTANT_NO_CFI = 29,
  CONSTANT_ASSEMBLY = 30,
  CONSTANT_GEP_WITH_RANGE = 31,
  CONSTANT_GEP = 32,
  CONSTANT_BYTE = 35,
  CONSTANT_WIDE_BYTE = 36,
};

// The debug nodes' codes are in ir/debug_node.def.
enum BitcodeMetadataCode {
  METADATA_VALUE = 2,
  METADATA_TUPLE = 3,
  METADATA_NAME = 4,
  METADATA_DISTINCT_TUPLE = 5,
  METADATA_KIND = 6,
  METADATA_NAMED = 10,
  METADATA_ATTACHMENT = 11,
  METADATA_STRINGS = 35,
  METADATA_SYMBOL_ATTACHMENT = 36,
  METADATA_INDEX_OFFSET = 38,
  METADATA_INDEX = 39,
};

enum BitcodeInstructionCode {
  INST_BLOCK_COUNT = 1,
  INST_BINARY = 2,
  INST_CAST = 3,
  INST_EXTRACT_ELEMENT = 6,
  INST_INSERT_ELEMENT = 7,
  INST_SHUFFLE = 8,
  INST_RET = 10,
  INST_BR = 11,
  INST_SWITCH = 12,
  INST_INVOKE = 13,
  INST_UNREACHABLE = 15,
  INST_PHI = 16,
  INST_ALLOCA = 19,
  INST_LOAD = 20,
  INST_VA_ARG = 23,
  INST_EXTRACT_VALUE = 26,
  INST_INSERT_VALUE = 27,
  INST_COMPARE = 28,
  INST_SELECT = 29,
  INST_INDIRECT_BR = 31,
  INST_SAME_LOCATION = 33,
  INST_CALL = 34,
  INST_LOCATION = 35,
  INST_FENCE = 36,
  INST_RESUME = 39,
  INST_ATOMIC_LOAD = 41,
  INST_GEP = 43,
  INST_STORE = 44,
  INST_ATOMIC_STORE = 45,
  INST_CMPXCHG = 46,
  INST_LANDING_PAD = 47,
  INST_CLEANUP_RET = 48,
  INST_CATCH_RET = 49,
  INST_CATCH_PAD = 50,
  INST_CLEANUP_PAD = 51,
  INST_CATCH_SWITCH = 52,
  INST_BUNDLE = 55,
  INST_UNARY = 56,
  INST_CALL_BR = 57,
  INST_FREEZE = 58,
  INST_ATOMIC_RMW = 59,
  INST_BLOCK_ADDRESS_USERS = 60,
  INST_RECORD_VALUE = 61,
  INST_RECORD_DECLARE = 62,
  INST_RECORD_ASSIGN = 63,
  INST_RECORD_SIMPLE_VALUE = 64,
  INST_RECORD_LABEL = 65,
  INST_RECORD_DECLARE_VALUE = 66,
};

// Binary operations are numbered in the order of ir/op.def, starting at add, and casts likewise starting at trunc. A
// float operation shares the number of the signed integer one: fdiv has that of sdiv.
enum { CAST_CODE_PTRTOADDR = 13 };

enum BitcodeFlag {
  WRAP_NUW = 1 << 0,
  WRAP_NSW = 1 << 1,
  // The flags from nnan to afn have the bits that they have in a value.
  FAST_MATH_ALL = 1 << 0,
  FAST_MATH_REASSOC = 1 << 7,
  CALL_CONVENTION_SHIFT = 1,
  CALL_CONVENTION_MASK = 0x3FF,
  CALL_HAS_TYPE = 1 << 15,
  CALL_HAS_FAST_MATH = 1 << 17,
  // An alloca's alignment code is split around its flags.
  ALLOCA_LOW_ALIGN_BITS = 5,
  ALLOCA_HAS_TYPE = 1 << 6,
  ALLOCA_HIGH_ALIGN_SHIFT = 8,
  GLOBAL_IS_CONSTANT = 1 << 0,
  GLOBAL_HAS_TYPE = 1 << 1,
  GLOBAL_SPACE_SHIFT = 2,
};

#endif
