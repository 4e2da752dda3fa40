#include "llvm/text/keyword.h"

#include "ir/attribute.h"
#include "ir/module.h"
#include "ir/value.h"

static const char spellings[KW_COUNT - KW_FIRST_ATTRIBUTE][34] = {
#define ATTRIBUTE(name, spelling, code) spelling,
#include "ir/attribute.def"
#define KEYWORD(spelling) #spelling,
#define IGNORED(spelling) #spelling,
#include "llvm/text/keyword.def"
};

const char *keyword_spelling(Keyword keyword) {
  return keyword_is_op(keyword) ? op_spelling((Op)(keyword - KW_FIRST_OP)) : spellings[keyword - KW_FIRST_ATTRIBUTE];
}

Keyword keyword_of_predicate(Predicate predicate) {
  if (predicate <= FCMP_TRUE) return (Keyword)(KW_false + predicate);
  if (predicate <= ICMP_NE) return (Keyword)(KW_eq + (predicate - ICMP_EQ));
  if (predicate <= ICMP_ULE) return (Keyword)(KW_ugt + (predicate - ICMP_UGT));
  return (Keyword)(KW_sgt + (predicate - ICMP_SGT));
}

Keyword keyword_of_rmw(RmwOp operation) {
  switch (operation) {
  case RMW_XCHG: return KW_xchg;
  case RMW_ADD: return keyword_of_op(OP_ADD);
  case RMW_SUB: return keyword_of_op(OP_SUB);
  case RMW_AND: return keyword_of_op(OP_AND);
  case RMW_NAND: return KW_nand;
  case RMW_OR: return keyword_of_op(OP_OR);
  case RMW_XOR: return keyword_of_op(OP_XOR);
  case RMW_FADD: return keyword_of_op(OP_FADD);
  case RMW_FSUB: return keyword_of_op(OP_FSUB);
  default: return (Keyword)(operation < RMW_FADD ? KW_max + (operation - RMW_MAX) : KW_fmax + (operation - RMW_FMAX));
  }
}

Keyword keyword_of_linkage(Linkage linkage) {
  return linkage == LINKAGE_WEAK ? KW_weak : (Keyword)(KW_external + linkage - (linkage > LINKAGE_WEAK));
}

Keyword keyword_of_convention(uint32_t convention) {
  switch (convention) {
  case CONVENTION_C: return KW_ccc;
  case CONVENTION_FAST: return KW_fastcc;
  case CONVENTION_SPIR_FUNC: return KW_spir_func;
  case CONVENTION_SPIR_KERNEL: return KW_spir_kernel;
  default: return KW_NONE;
  }
}

const char *comdat_spelling(ComdatKind kind) {
  static const char kinds[][16] = {[COMDAT_ANY] = "any",
                                   [COMDAT_EXACT_MATCH] = "exactmatch",
                                   [COMDAT_LARGEST] = "largest",
                                   [COMDAT_NO_DEDUPLICATE] = "nodeduplicate",
                                   [COMDAT_SAME_SIZE] = "samesize"};
  return kinds[kind];
}
