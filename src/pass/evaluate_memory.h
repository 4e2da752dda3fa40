// The memory of the evaluator. Its values have the same form: a run of bytes, in the layout of their type.
#ifndef LLSPV_PASS_EVALUATE_MEMORY_H
#define LLSPV_PASS_EVALUATE_MEMORY_H

#include "ir/module.h"

// Addresses are not known yet, so the bytes of a pointer hold an offset, and each names the object that it is in.
typedef struct Byte {
  uint32_t object; // an index into EvaluatedMemory.objects, plus one; 0 in a number
  uint8_t value;
  uint8_t place; // in the pointer, so that a mixture of two is not taken for one
} Byte;

typedef struct Object {
  Global *global; // NULL for an alloca
  Byte *bytes;    // of a global, NULL until the first access
  uint64_t size;
  bool is_written;
} Object;

typedef struct ObjectAddress {
  uint32_t object; // as in Byte
  uint64_t offset;
} ObjectAddress;

typedef struct EvaluatedMemory {
  Module *m;
  uint64_t budget;
  VEC(Object) objects;
  Map global_addresses; // by constant id
} EvaluatedMemory;

// Each function here gives false or NULL if the evaluation must give up.

bool memory_spend(EvaluatedMemory *memory, uint64_t cost);
// Zeros, which serve for undefined bytes too.
Byte *memory_allocate(EvaluatedMemory *memory, uint64_t size);
bool memory_add_local(EvaluatedMemory *memory, uint64_t size, ObjectAddress *address);
Byte *memory_at(EvaluatedMemory *memory, ObjectAddress address, uint64_t size, bool writes);
// A variable's address. It may be taken even if the variable cannot be read.
ObjectAddress memory_address_of(EvaluatedMemory *memory, Global *g);
// Gives each variable that was written its new initialiser, or none of them.
bool memory_commit(EvaluatedMemory *memory);

// Integers and floats of at most 64 bits.
bool read_number(Module *m, const Byte *from, Type *type, uint64_t *bits);
void write_number(Module *m, Byte *to, Type *type, uint64_t bits);
bool read_address(Module *m, const Byte *from, Type *type, ObjectAddress *address);
void write_address(Module *m, Byte *to, Type *type, ObjectAddress address);

// Whether its values have a layout in bytes that this memory can hold.
bool can_evaluate_type(Type *type);

// The evaluator's other half supplies this, since a constant may be an expression.
bool evaluate_constant(EvaluatedMemory *memory, Value *constant, Byte *to);

#endif
