// The vocabulary of LLVM's text, for the reader and the printer.
#ifndef LLSPV_LLVM_TEXT_KEYWORD_H
#define LLSPV_LLVM_TEXT_KEYWORD_H

#include "ir/module.h"

typedef enum Keyword {
  KW_NONE, // a word that is not known, or a token that is no word
  KW_FIRST_OP,
  KW_FIRST_ATTRIBUTE = KW_FIRST_OP + OP_CALL + 1,
  KW_LAST_ATTRIBUTE = KW_FIRST_ATTRIBUTE + ATTR_COUNT - 1,
#define KEYWORD(spelling) KW_##spelling,
#define IGNORED KEYWORD
#include "llvm/text/keyword.def"
  KW_COUNT,
  KW_FIRST_IGNORED = KW_alignstack,
} Keyword;

static inline Keyword keyword_of_op(Op op) { return (Keyword)(KW_FIRST_OP + op); }
static inline bool keyword_is_op(Keyword k) { return k >= KW_FIRST_OP && k < KW_FIRST_ATTRIBUTE; }

// Whether the text of such an instruction holds its result's type, rather than leaving it to follow from the operands.
static inline bool op_spells_result_type(Op op) {
  return op_in(op, OPS_CAST) || op == OP_LOAD || op == OP_PHI || op == OP_CALL || op == OP_SPIRV || op == OP_EXT_INST;
}

const char *keyword_spelling(Keyword keyword);
Keyword keyword_of_predicate(Predicate predicate);
Keyword keyword_of_rmw(RmwOp operation);
Keyword keyword_of_linkage(Linkage linkage);
const char *comdat_spelling(ComdatKind kind);
Keyword keyword_of_convention(uint32_t convention); // KW_NONE if it is written as a number

#endif
