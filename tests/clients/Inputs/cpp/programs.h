// What each work-item of the kernel `values` computes.
#pragma once
#include "language.h"
#include "library.h"

enum { ITEMS = 60 };

inline unsigned value(unsigned item) {
  unsigned which = item % 10, x = item / 10 + 1;
  return which < library::COUNT ? library::run(which, x) : language::run(which, x + which);
}
