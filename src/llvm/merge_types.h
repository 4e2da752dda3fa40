// Makes the identified structs of several inputs one, where they have the same shape. A reader asks before it uses a
// type, so no instruction need be rewritten.
//
//   %struct.P = type { i32 }    in one input
//   %struct.P.3 = type { i32 }  in the next  ->  %struct.P
#ifndef LLSPV_LLVM_MERGE_TYPES_H
#define LLSPV_LLVM_MERGE_TYPES_H

#include "ir/module.h"

// One with only the first two set is ready.
typedef struct TypeMerger {
  Module *m;
  Arena *arena;
  uint32_t first_new; // the id of the current input's first type
  Map merged;         // by type id
  // The structs of earlier inputs.
  Map by_shape;
  StrMap by_name, by_name_and_shape;
} TypeMerger;

// Call it before each input's types are made. Structs of one input stay apart from each other.
// False if there is no earlier struct.
bool type_merger_start_input(TypeMerger *merger);
// What stands for a type of the current input. Its structs must all have their bodies by now.
Type *type_merged(TypeMerger *merger, Type *type);

#endif
