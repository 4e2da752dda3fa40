// Where a module computes doubles by the routines of library/soft, which are known by their names.
#ifndef LLSPV_REPORT_SOFTWARE_DOUBLES_H
#define LLSPV_REPORT_SOFTWARE_DOUBLES_H

#include "report/index.h"

// One of the program's own functions, and its calls into the built-in library that lead to those routines.
typedef struct SoftwareUse {
  const IdFacts *function;
  const uint32_t *first_call;
  uint32_t calls;
  StrVec routines; // such as "add" and "sin", once each
} SoftwareUse;

typedef VEC(SoftwareUse) SoftwareUses;

SoftwareUses find_software_doubles(const SpirvIndex *index);

#endif
