// What the files of the final check share.
#ifndef LLSPV_CHECK_PARTS_H
#define LLSPV_CHECK_PARTS_H

#include "check/check.h"
#include "ir/signature.h"
#include "ir/storage.h"
#include "spirv/operation.h"
#include "spirv/stage.h"

// Where something may be used: a set of stages, or in kernels.
enum { NOWHERE = 0, SHADERS = STAGE_ANY, KERNELS = 1 << 7, ANYWHERE = KERNELS | SHADERS };

static inline bool is_shader(const Module *m) { return m->target->entry_kind == ENTRY_KIND_SHADER; }
// A constant that has a value, which may be specialised.
static inline bool is_fixed(const Value *v) { return is_constant(v) && !is_undefined(v) && !is_symbol(v); }
static inline bool is_matrix(const Type *t) { return t->handle == HANDLE_MATRIX; }
// The type of one number in a scalar, a vector or a matrix.
static inline Type *lane_type(Type *t) {
  return is_matrix(t) || t->handle == HANDLE_ENCODED_VECTOR ? t->members[0] : type_scalar(t);
}

// Unified shared memory is a part of global memory.
static inline uint32_t whole_space(uint32_t space) { return is_usm_space(space) ? SPACE_GLOBAL : space; }

// What is being checked: an instruction, a call that is about to become one, a decoration or a mode.
typedef struct Candidate {
  Module *m;
  const Value *subject; // where a fault is reported
  uint32_t code;        // an operation (see spirv/operation.h), or an enumerant
  const char *name;
  Type *type;
  Value *const *values;
  uint32_t count;
} Candidate;

// Fails with "NAME needs WHAT" unless the condition holds.
static inline void require_of(const Candidate *o, bool holds, const char *what) {
  if (!holds) fail_on(o->m, o->subject, "%s needs %s", o->name, what);
}

// instructions.c
void check_instruction(Module *m, Value *inst);
void check_execution_scope(const Candidate *o, const Value *scope);
// operands.c: the rules that tie operands together, and which no signature can state.
void check_related_types(const Candidate *o, bool is_final);
void check_matrix_shapes(const Candidate *o);
void check_operand_values(const Candidate *o);
// images.c
void check_image_instruction(const Candidate *o);
const char *image_type_fault(Module *m, const Type *handle);
// annotations.c
void check_decorations(Module *m, const Value *v);
void check_global(Module *m, const Value *global);
void check_modes(Module *m, const Function *fn);

#endif
