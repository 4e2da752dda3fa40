// One compilation's memory and its way out. The context owns every allocation, so `fail` can jump straight to
// the API boundary, and no other code carries errors.
#ifndef LLSPV_BASE_CONTEXT_H
#define LLSPV_BASE_CONTEXT_H

#include "base/arena.h"
#include "base/buffer.h"
#include "base/options.h"
#include "base/vec.h"

#include <setjmp.h>

// A size of 0 frees. Otherwise it behaves as realloc.
typedef void *Reallocate(void *user, void *memory, size_t size);

// A place in the inputs: an input's `start` for that input as a whole, and one more than that for the first byte of its
// text. Zero means unknown, and is the start of an input that is compiled alone.
typedef uint32_t Position;

typedef struct Input {
  const char *name;
  Str bytes;
  Position start;
  bool is_llvm_text;
} Input;

typedef enum FailureKind { FAILURE_INPUT, FAILURE_OPTION, FAILURE_MEMORY } FailureKind;

typedef struct Failure {
  FailureKind kind;
  const char *message; // lower case, no full stop; says what is wrong and, if it can, what to do
  Position position;
  const struct Value *subject;     // the IR at fault, if any
  const struct Function *function; // the function that it is in, if known
} Failure;

struct Context {
  Arena arena;              // lives as long as the compilation
  Arena code;               // likewise. It has only blocks and instructions, so that both they and the rest lie close
  Arena scratch;            // emptied after each pass; a pass releases it after each function
  ArenaBlock *spare_chunks; // that any has released, kept for reuse
  Options options;
  Reallocate *reallocate;
  void *allocator_data;
  VEC(Input) inputs;    // by rising start
  Position input_start; // of the one that is being read, and that a failure with no position is in
  Failure failure;
  const char *suspect; // the pass whose result is being checked: a failure now is a bug in it
  StrVec warnings;
  jmp_buf *escape;
};

_Noreturn void fail(Context *ctx, const char *format, ...) PRINTF_LIKE(2, 3);
_Noreturn void fail_at(Context *ctx, Position position, const char *format, ...) PRINTF_LIKE(3, 4);
// For a fault in the options rather than in the input.
_Noreturn void fail_option(Context *ctx, const char *format, ...) PRINTF_LIKE(2, 3);
_Noreturn void fail_memory(Context *ctx);
_Noreturn void fail_with(Context *ctx, Failure failure);
void warn(Context *ctx, const char *format, ...) PRINTF_LIKE(2, 3);

#endif
