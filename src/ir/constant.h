// Constants, interned unless said otherwise: equal constants are equal pointers, and must not be changed.
#ifndef LLSPV_IR_CONSTANT_H
#define LLSPV_IR_CONSTANT_H

#include "ir/value.h"

// These four splat if the type is a vector, and truncate to its width. The signed one sign-extends past 64 bits.
Value *const_int(Module *m, Type *type, uint64_t value);
Value *const_signed(Module *m, Type *type, int64_t value);
Value *const_float_bits(Module *m, Type *type, uint64_t bits);
Value *const_words(Module *m, Type *type, const uint64_t *words, uint32_t count); // an integer or a float
// Rounds to nearest, to a format of at most 64 bits. Splats too.
Value *const_float(Module *m, Type *type, double value);
Value *const_i32(Module *m, uint32_t value);
Value *const_bool(Module *m, bool value);

Value *const_zero(Module *m, Type *type);
Value *const_undef(Module *m, Type *type);
Value *const_poison(Module *m, Type *type);
// All parts zero gives const_zero, and all undef or all poison likewise. Fails if the parts do not fit the type.
Value *const_aggregate(Module *m, Type *type, Value *const *parts, uint32_t count);
// The scalar itself if the type is no vector.
Value *const_splat(Module *m, Type *type, Value *scalar);
Value *const_bytes(Module *m, Str bytes); // [N x i8]

// Any constant, from the op, detail, flags, type, operands and payload of `shape`. With an instruction's op it
// is a constant expression.
Value *const_intern(Module *m, const Value *shape);
Value *const_cast(Module *m, Op op, Value *value, Type *type);

Value *const_literal(Module *m, uint32_t word);
Value *const_string(Module *m, Str text); // copies the text
Value *const_type(Module *m, Type *type);
Value *const_metadata(Module *m, Md *metadata);

// A SPIR-V instruction outside any function, such as OpConstantSampler or OpString. Its type is void if it has
// no result type. It is emitted when first used, or because it is in m->roots.
Value *const_spirv(Module *m, uint32_t opcode, Type *type, Value *const *values, uint32_t count);
// These are not interned, so they may be decorated and changed, even into a cycle: OpSpecConstant, debug nodes.
Value *const_spirv_distinct(Module *m, uint32_t opcode, Type *type, Value *const *values, uint32_t count);
Value *const_ext_inst(Module *m, uint32_t set, uint32_t number, Type *type, Value *const *values, uint32_t count);

// A part of an aggregate, null, undef or poison constant; NULL for any other value.
Value *const_part(Module *m, const Value *v, uint64_t index);
bool const_is_zero(const Value *v);
// Whether `v` is an integer constant that fits in 64 bits unsigned, or a splat of one.
bool const_as_int(const Value *v, uint64_t *value);
// Whether `v` is a constant array of i8, and its text up to the first NUL, in the module's arena.
bool const_as_text(Module *m, const Value *v, Str *text);
static inline const uint64_t *const_word_array(const Value *v) { return v->type->bits > 64 ? v->words : &v->bits; }

// For readers: a forward reference, to be given to value_replace. `constant` says what it will stand for.
// Constants built on one are not interned.
Value *placeholder_new(Module *m, Type *type, bool constant);

#endif
