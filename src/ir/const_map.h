// The one walk that rewrites a constant and its parts. A constant may share its parts many times over, so each is
// converted only once.
#ifndef LLSPV_IR_CONST_MAP_H
#define LLSPV_IR_CONST_MAP_H

#include "ir/module.h"

typedef struct ConstMap ConstMap;

struct ConstMap {
  Module *m;
  // Gives what stands for one constant. To go on into its operands, it calls const_map_operands.
  Value *(*convert)(ConstMap *map, Value *constant);
  void *state;
  Arena *arena;   // for `done`; the scratch arena if NULL
  Map done;       // by id
  uint32_t depth; // of the constant being converted, from 1
};

Value *const_map(ConstMap *map, Value *constant);
// A copy of the constant with each operand converted, to change further and give to const_intern.
Value const_map_operands(ConstMap *map, const Value *constant);

#endif
