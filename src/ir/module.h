// Modules, symbols, functions and blocks, and the edits that keep them linked.
#ifndef LLSPV_IR_MODULE_H
#define LLSPV_IR_MODULE_H

#include "base/limits.h"
#include "base/map.h"
#include "ir/attribute.h"
#include "ir/constant.h"
#include "ir/metadata.h"

typedef enum Linkage {
  LINKAGE_EXTERNAL,
  LINKAGE_INTERNAL,
  LINKAGE_PRIVATE,
  LINKAGE_AVAILABLE_EXTERNALLY,
  LINKAGE_LINKONCE,
  LINKAGE_LINKONCE_ODR,
  LINKAGE_WEAK,
  LINKAGE_WEAK_ODR,
  LINKAGE_COMMON,
  LINKAGE_APPENDING,
  LINKAGE_EXTERN_WEAK,
} Linkage;

typedef enum Visibility { VISIBILITY_DEFAULT, VISIBILITY_HIDDEN, VISIBILITY_PROTECTED } Visibility;

// LLVM's numbers, less one.
typedef enum ComdatKind {
  COMDAT_ANY,
  COMDAT_EXACT_MATCH,
  COMDAT_LARGEST,
  COMDAT_NO_DEDUPLICATE,
  COMDAT_SAME_SIZE
} ComdatKind;

// A group of symbols that a linker takes from one input, whole. Its kind says which input.
typedef struct Comdat {
  Str name;
  ComdatKind kind;
} Comdat;

// What globals and functions share. Both start with these fields, and `value` is the address.
#define SYMBOL_MEMBERS                                                 \
  Value value; /* holds the name, the alignment and the attachments */ \
  Linkage linkage;                                                     \
  Visibility visibility;                                               \
  bool unnamed_address;                                                \
  const Comdat *comdat;                                                \
  Str section

typedef struct Symbol {
  SYMBOL_MEMBERS;
} Symbol;

// The union lets either be used through as_symbol.
#define SYMBOL_FIELDS \
  union {             \
    Symbol symbol;    \
    struct {          \
      SYMBOL_MEMBERS; \
    };                \
  }

typedef struct Global {
  SYMBOL_FIELDS;
  Type *value_type;
  bool is_constant;
  bool externally_initialized;
  bool is_thread_local;
  AttrSet attrs;
} Global;

typedef struct Argument {
  Value value;
  Function *function;
  uint32_t index;
  Type *pointee_hint; // from typed-pointer input, or from SPIR-V; it may itself be a typed pointer
} Argument;

struct Block {
  Value value;
  Value *first, *last;
  Block *previous, *next;
  Function *function;
};

// One OpEntryPoint. Its interface is every variable that it reaches and the version lists, and `interface`.
typedef struct EntryPoint {
  uint32_t model; // SpvExecutionModel
  Str name;
  const Decoration *modes;
  ValueVec interface;
  struct KernelInterface *kernel; // of a kernel on Vulkan
} EntryPoint;

struct Function {
  SYMBOL_FIELDS;
  Module *module;
  Type *type; // TYPE_FUNCTION
  uint8_t convention;
  uint8_t constant_parameters; // of an intrinsic: a bit for each that takes only constants
  const AttrList *attrs;       // never NULL
  Value **arguments;           // a declaration has them too
  Type *result_pointee_hint;
  Block *first, *last;
  uint32_t value_count, block_count; // bounds on the ids
  uint32_t intrinsic;                // Intrinsic; 0 unless the name starts with "llvm."
  const struct Row *row;             // of an llvm.spv.* intrinsic, once builtin/rows.c has looked it up
  const Type *checked_type;          // of the last call that was found to fit that row
  // Supersets of what the body holds. The verifier computes them, and insertion adds to them. A pass that rids a
  // function of something may clear its bit.
  uint64_t ops; // OP_BIT of each instruction
  uint32_t traits;
  bool is_checked_early;   // its reader has done the verifier's work on the body
  bool needs_no_expansion; // lower_builtins has seen all its SPIR-V instructions, and spares the next pass a walk
  bool has_leftovers;      // lowering or linking may have left it work for remove_leftovers
  // Set by lowering, for the emitter.
  EntryPoint *entry_point;
  uint32_t control; // SpvFunctionControlMask
};

typedef struct DataLayout DataLayout;

typedef struct NamedMetadata {
  Str name;
  Md *tuple;
  uint32_t capacity;
  Position position;
} NamedMetadata;

typedef VEC(NamedMetadata) NamedMetadataVec;

struct Module {
  Context *ctx;
  Arena *arena, *scratch;      // the context's
  const Options *options;      // likewise
  const struct Target *target; // NULL while reading

  Str source_name, triple, data_layout_text;
  DataLayout *data_layout;
  VEC(Global *) globals; // with aliases. Removed symbols stay in both lists: the FOR_ macros skip them
  VEC(Function *) functions;
  NamedMetadataVec named_metadata;
  struct HostInterface *host_interface; // if it has kernels, on Vulkan
  ValueVec roots;                       // module-level SPIR-V instructions to emit even if unused, in order
  bool has_debug_info;                  // in the input, whether or not it was kept
  bool keeps_debug_info;                // and the other details that only people read
  bool has_typed_pointers;              // in the input
  bool has_sampled_images;              // likewise, once lower_builtins has looked
  bool uses_function_as_value;          // and not only as a callee, as far as the verifier has seen
  bool is_lowered_text;                 // the input is what write_lowered_text printed
  bool names_spirv; // it has `__spirv_*` calls or stated decorations, which the final check must look at
  bool is_verified; // from then on, functions keep their `ops` and `traits` up to date
  TypeVec types;    // by id
  VEC(ExtraEntry *) extras;
  uint32_t constant_count, metadata_count;
  uint32_t renamed_count; // makes the suffixes of clashing names

  // For the emitter: by operation, the flags that become decorations, and the FPFastMathMode that stands for `fast`.
  uint16_t stated_flags[OP_ARGUMENT];
  uint32_t stated_fast_mask;

  Type *void_type, *label_type, *metadata_type, *token_type;
  Value *small_i32[16], *small_literals[16]; // the commonest constants, once they exist
  Type *i1, *i8, *i16, *i32, *i64, *f16, *f32, *f64;

  Table type_table, constant_table;
  StrMap symbols, named_metadata_index;
  Map intrinsic_declarations;
  struct LinkedFile *linked_files; // what link_definitions has read from
};

Module *module_new(Context *ctx);
// Empty text gives the layout of the SPIR-V triple in m->triple. It may be set again: layouts are recomputed.
void module_set_data_layout(Module *m, Str text);

// Symbols. A name must outlive the module. An empty one leaves the symbol unnamed; a taken one gets a suffix.
Value *module_find_symbol(const Module *m, Str name);
void symbol_set_name(Module *m, Value *symbol, Str name);
Global *global_new(Module *m, Str name, Type *value_type, uint32_t address_space);
static inline Value *global_initializer(const Global *g) { return g->value.count ? operand(&g->value, 0) : NULL; }
// Whether the variable only speaks to LLVM's tools, as llvm.used does, and is not emitted.
bool is_llvm_own(const Global *g);
void global_set_initializer(Module *m, Global *g, Value *initializer); // NULL removes it
// A declaration, until it has a block. A name that starts with "llvm." sets `intrinsic`.
Function *function_new(Module *m, Str name, Type *type);
// Changes the signature. The arguments that remain keep their identity, and take their new types.
void function_set_type(Module *m, Function *fn, Type *type);

static inline Symbol *as_symbol(const Value *v) { return (Symbol *)v; }
static inline Global *as_global(const Value *v) { return (Global *)v; }
static inline Function *as_function(const Value *v) { return (Function *)v; }
static inline Block *as_block(const Value *v) { return (Block *)v; }
static inline Str function_name(const Function *fn) { return value_name(&fn->value); }
static inline bool function_is_declaration(const Function *fn) { return !fn->first; }
static inline bool symbol_is_defined(const Value *v) {
  return v->op == OP_FUNCTION ? as_function(v)->first != NULL : v->count != 0;
}
// A declaration is in none.
static inline const Comdat *symbol_comdat(const Value *v) {
  const Comdat *comdat = as_symbol(v)->comdat;
  return symbol_is_defined(v) && comdat && comdat->name.size ? comdat : NULL;
}
// Whether each module that uses the symbol has a copy of its own.
static inline bool linkage_is_discardable(Linkage linkage) {
  return linkage >= LINKAGE_AVAILABLE_EXTERNALLY && linkage <= LINKAGE_LINKONCE_ODR;
}
static inline bool linkage_is_local(Linkage linkage) {
  return linkage == LINKAGE_INTERNAL || linkage == LINKAGE_PRIVATE;
}

// As set_decoration and take_decoration, for execution modes. A function that is no entry point has none to take.
void set_mode(Module *m, EntryPoint *entry, uint32_t mode, Value *const *values, uint32_t count);
const Decoration *take_mode(Module *m, Function *fn, uint32_t mode);
static inline const Decoration *find_mode(const EntryPoint *entry, uint32_t mode) {
  return decoration_find(entry->modes, mode, NO_MEMBER);
}

// A block starts outside the function's list. Placing one that is in the list moves it.
Block *block_new(Module *m, Function *fn);
void block_place_after(Block *block, Block *previous); // NULL puts it first
Block *block_append_new(Module *m, Function *fn);
void block_remove(Block *block); // branches and phis that name it are the caller's to mend
// Moves `first` and all after it to a new block, placed next, and mends the successors' phis. The old block is
// left without a terminator. It takes time for each moved instruction, so split a block from the end backwards.
Block *block_split(Module *m, Value *first);
Value *block_first_after_phis(const Block *block);

// A walk that only follows links waits for memory at every step. Readers allocate instructions in their order, so what
// lies a little further on in memory is what the walk will soon reach.
enum { WALK_LOOKAHEAD = 3072, CACHE_LINE = 64 };

static ALWAYS_INLINE void prefetch_at(const Value *inst, intptr_t distance) {
  PREFETCH((uintptr_t)inst + (uintptr_t)distance);
  PREFETCH((uintptr_t)inst + (uintptr_t)distance + CACHE_LINE);
}

static ALWAYS_INLINE Value *inst_after(const Value *inst) {
  prefetch_at(inst, WALK_LOOKAHEAD);
  return inst->next;
}

static ALWAYS_INLINE Value *inst_before(const Value *inst) {
  prefetch_at(inst, -WALK_LOOKAHEAD);
  return inst->previous;
}

_Noreturn void fail_too_large(Module *m, Function *fn);

// As inst_new, for a caller that sets every operand at once.
static inline Value *inst_allocate(Module *m, Function *fn, Op op, Type *type, uint32_t count) {
  if (fn->value_count >= LIMIT_FUNCTION_VALUES || count > INT32_MAX / sizeof(Value *)) fail_too_large(m, fn);
  Value *inst = arena_alloc_uninitialized(&m->ctx->code, sizeof *inst + count * sizeof *inst->slots);
  prefetch_at(inst, WALK_LOOKAHEAD);
  *inst =
      (Value){.op = (uint8_t)op, .id = fn->value_count++, .count = count, .type = type, .slots = (Value **)(inst + 1)};
  return inst;
}

// An instruction starts outside any block, with `count` null operands. Fill them in, then insert it.
Value *inst_new(Module *m, Function *fn, Op op, Type *type, uint32_t count);
// A copy for `fn`, with the same operands, outside any block.
Value *inst_clone(Module *m, Function *fn, const Value *inst);
void inst_insert(Block *block, Value *before, Value *inst); // NULL appends
// For readers, which need not note what they insert: the verifier does.
static inline void inst_append_unnoted(Block *block, Value *inst) {
  inst->block = block;
  inst->previous = block->last;
  *(block->last ? &block->last->next : &block->first) = inst;
  block->last = inst;
}
void inst_unlink(Value *inst); // to move it
// Adds to its function's `ops` and `traits`. Insertion does so; call it after changing an instruction in place.
void inst_note(Value *inst);

// The traits that an instruction gives its function. Most have only those of their types, and need no call.
uint32_t inst_particular_traits(const Value *inst, uint32_t operand_traits);
static inline uint32_t inst_traits(const Value *inst, uint32_t operand_traits) {
  const uint64_t particular_ops = OP_BIT(OP_ICMP) | OP_BIT(OP_FCMP) | OP_BIT(OP_SELECT) | OP_BIT(OP_GEP) |
                                  OP_BIT(OP_ALLOCA) | OP_BIT(OP_LOAD) | OP_BIT(OP_STORE) | OP_BIT(OP_ATOMIC_RMW) |
                                  OP_BIT(OP_CMPXCHG) | OP_BIT(OP_FENCE) | OP_BIT(OP_CALL);
  uint32_t traits = operand_traits | inst->type->traits;
  bool is_particular = ((particular_ops & OP_BIT(inst->op)) | (traits & TRAIT_BOOL)) != 0;
  return is_particular || has_extra(inst) ? inst_particular_traits(inst, operand_traits) : traits;
}

// As inst_note, for a caller that has gathered traits_as_operand from each operand.
static inline void inst_note_with(Value *inst, uint32_t operand_traits) {
  Function *fn = inst->block->function;
  fn->traits |= inst_traits(inst, operand_traits);
  fn->ops |= OP_BIT(inst->op);
}

static inline uint32_t traits_as_operand(const Value *v) {
  return v->type->traits | (v->flags & FLAG_COMPUTED ? TRAIT_CONSTANT_EXPRESSION : 0);
}
// Whether it is an xor or a comparison of vectors of bools.
bool compares_masks(const Value *inst);
// Whether it must stay even if its result is unused.
bool inst_has_effects(const Value *inst);

// Makes every use of `old` a use of `replacement`, and unlinks `old`: an instruction, an argument, a symbol or
// a placeholder. That includes uses by `replacement`: to wrap a value, clone it and replace the original.
void value_replace(Value *old, Value *replacement);
// Replaces `inst` without a forwarding note, and gives memory back, if its replacement is the last of the instructions
// from `first_new_id` on that were built for it. Nothing may refer to that one, which ceases to exist. False if it did
// nothing.
bool inst_absorb(Value *inst, Value *newest, uint32_t first_new_id);
// Unlinks an instruction or a symbol that has no uses.
void value_remove(Value *v);

static inline uint32_t call_argument_count(const Value *call) { return call->count - 1; }
static inline Value *call_callee(const Value *call) { return operand(call, call->count - 1); }
// The function that `v` calls directly, or NULL if it is anything else.
static inline Function *called_function(const Value *v) {
  return v->op == OP_CALL && call_callee(v)->op == OP_FUNCTION ? as_function(call_callee(v)) : NULL;
}

static inline bool is_indirect_call(const Value *inst) {
  return inst->op == OP_CALL && !called_function(inst) && call_callee(inst)->op != OP_INLINE_ASM;
}

static inline uint32_t phi_count(const Value *phi) { return phi->count / 2; }
static inline Value *phi_value(const Value *phi, uint32_t index) { return operand(phi, 2 * index); }
static inline Block *phi_block(const Value *phi, uint32_t index) { return as_block(phi->slots[2 * index + 1]); }
void phi_add(Module *m, Value *phi, Value *value, Block *from); // amortised constant time

// A terminator's edges, repeats included. A switch's default comes first.
static inline uint32_t successor_count(const Value *t) {
  return t->op == OP_BR ? 1 : t->op == OP_COND_BR ? 2 : t->op == OP_SWITCH ? t->count / 2 : 0;
}
static inline uint32_t successor_slot(const Value *t, uint32_t index) {
  return t->op == OP_BR ? 0 : t->op == OP_COND_BR ? 1 + index : 1 + 2 * index;
}
static inline Block *successor(const Value *t, uint32_t index) { return as_block(t->slots[successor_slot(t, index)]); }
static inline void set_successor(Value *t, uint32_t index, Block *to) {
  t->slots[successor_slot(t, index)] = &to->value;
}

// Whether an extractelement or an insertelement has a constant index, which is in range.
static inline bool has_fixed_lane(const Value *v) {
  const Value *index = operand(v, v->count - 1);
  return index->op == OP_CONST_INT && index->type->bits <= 64 && index->bits < operand(v, 0)->type->length;
}

// The lane of the two inputs that a shuffle picks, or -1 if it is undefined.
int32_t shuffle_lane(const Value *shuffle, uint32_t index);

static inline Function *module_next_function(const Module *m, uint32_t *index, bool with_body) {
  while (*index < m->functions.count) {
    Function *fn = m->functions.items[(*index)++];
    if (fn->value.op == OP_FUNCTION && (fn->first || !with_body)) return fn;
  }
  return NULL;
}

static inline Global *module_next_global(const Module *m, uint32_t *index) {
  while (*index < m->globals.count) {
    Global *g = m->globals.items[(*index)++];
    if (is_symbol(&g->value)) return g;
  }
  return NULL;
}

// These three also visit symbols that are added meanwhile.
#define FOR_FUNCTIONS(fn, m) FOR_SYMBOLS_(Function, fn, module_next_function(m, &fn##_index, false))
#define FOR_DEFINITIONS(fn, m) FOR_SYMBOLS_(Function, fn, module_next_function(m, &fn##_index, true))
#define FOR_GLOBALS(g, m) FOR_SYMBOLS_(Global, g, module_next_global(m, &g##_index))
#define FOR_SYMBOLS_(T, name, step)                                              \
  for (uint32_t name##_index = 0, name##_once = 1; name##_once; name##_once = 0) \
    for (T *name = (step); name; name = (step))

#define FOR_BLOCKS(block, fn) for (Block *block = (fn)->first; block; block = block->next)
// The body may replace or remove the current instruction. What it inserts next to it is not visited.
#define FOR_INSTS(inst, block)                                                                            \
  for (Value *inst = (block)->first, *inst##_next = NULL; inst && (inst##_next = inst_after(inst), true); \
       inst = inst##_next)
#define FOR_INSTS_BACKWARDS(inst, block)                                                                  \
  for (Value *inst = (block)->last, *inst##_next = NULL; inst && (inst##_next = inst_before(inst), true); \
       inst = inst##_next)
// FOR_INSTS in each block of the function. `break` only leaves the current block.
#define FOR_BODY(inst, fn)      \
  FOR_BLOCKS (inst##_block, fn) \
    FOR_INSTS (inst, inst##_block)
#define FOR_PHIS(phi, block)                                                                                        \
  for (Value *phi = (block)->first, *phi##_next = NULL; phi && phi->op == OP_PHI && (phi##_next = phi->next, true); \
       phi = phi##_next)

#endif
