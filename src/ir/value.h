// Values: instructions, constants, arguments, blocks and symbols share one struct.
//
// There are no use lists. Replacing a value turns it into a forwarding note, which `operand` follows. A pass
// keeps its own facts in scratch arrays indexed by id.
#ifndef LLSPV_IR_VALUE_H
#define LLSPV_IR_VALUE_H

#include "base/context.h"
#include "ir/type.h"

typedef struct Block Block;
typedef struct Function Function;
typedef struct Md Md;
typedef struct Attachment Attachment;
typedef struct AttrList AttrList;
typedef struct ExtraEntry ExtraEntry;

typedef enum Op {
#define OP(name, spelling, groups) OP_##name,
#include "ir/op.def"
  OP_COUNT
} Op;

enum OpGroup {
  OPS_TERMINATOR = 1 << 0,
  OPS_UNARY = 1 << 1,
  OPS_INT_BINARY = 1 << 2,
  OPS_FLOAT_BINARY = 1 << 3,
  OPS_SHIFT = 1 << 4,
  OPS_BITWISE = 1 << 5,
  OPS_WRAPPING = 1 << 6, // may have nuw and nsw
  OPS_INT_RESIZE = 1 << 7,
  OPS_FLOAT_CAST = 1 << 8,  // converts a value from or to a float
  OPS_REINTERPRET = 1 << 9, // the other casts: of pointers, and bitcast
  OPS_COMPARISON = 1 << 10,
  OPS_LANES = 1 << 11, // only moves the lanes of vectors
  OPS_OTHER_EXPRESSION = 1 << 12,
  OPS_ACCESS = 1 << 13,   // reads or writes through its first operand
  OPS_SELECTED = 1 << 14, // already an instruction of SPIR-V
  OPS_CONSTANT = 1 << 15, // not a symbol or an expression, though an aggregate may hold those
  OPS_DATA = 1 << 16,     // a constant that is a number, zero or an aggregate
  OPS_NO_ID = 1 << 17,    // an operand of a SPIR-V instruction that is no value
  OPS_SYMBOL = 1 << 18,
  OPS_GONE = 1 << 19,
  OPS_BINARY = OPS_INT_BINARY | OPS_FLOAT_BINARY,
  OPS_CAST = OPS_INT_RESIZE | OPS_FLOAT_CAST | OPS_REINTERPRET,
  // Depends on its operands alone and has no effect, so it may be a constant expression.
  OPS_EXPRESSION = OPS_UNARY | OPS_BINARY | OPS_CAST | OPS_COMPARISON | OPS_LANES | OPS_OTHER_EXPRESSION,
};

extern const uint32_t op_groups[OP_COUNT];
// Whether it is in any of these groups.
static inline bool op_in(Op op, uint32_t groups) { return (op_groups[op] & groups) != 0; }
const char *op_spelling(Op op);
#define OP_BIT(op) ((uint64_t)1 << (op))
// The OP_BIT of each instruction in these groups. The compiler folds it to a constant.
static ALWAYS_INLINE uint64_t ops_in(uint32_t wanted) {
  return 0
#define OP(name, spelling, groups) | (uint64_t)(OP_##name < OP_ARGUMENT && ((groups)&wanted)) << OP_##name % 64
#include "ir/op.def"
      ;
}

// LLVM's other flags (disjoint, nneg, samesign, nusw) only add poison, so readers drop them.
enum ValueFlag {
  FLAG_REASSOC = 1 << 0,
  FLAG_NNAN = 1 << 1,
  FLAG_NINF = 1 << 2,
  FLAG_NSZ = 1 << 3,
  FLAG_ARCP = 1 << 4,
  FLAG_CONTRACT = 1 << 5,
  FLAG_AFN = 1 << 6,
  FLAGS_FAST_MATH = (1 << 7) - 1,
  FLAGS_FINITE_MATH = FLAG_NNAN | FLAG_NINF | FLAG_NSZ,
  FLAG_NUW = 1 << 7, // these two on add, sub, mul and shl only
  FLAG_NSW = 1 << 8,
  FLAG_EXACT = 1 << 9,
  FLAG_INBOUNDS = 1 << 10,
  FLAG_VOLATILE = 1 << 11,
  FLAG_WEAK = 1 << 12,
  FLAG_CONSTANT = 1 << 13, // belongs to the module: a constant, a constant expression or a symbol
  FLAG_COMPUTED = 1 << 14, // a constant expression, or an aggregate that holds one or a symbol
};

// LLVM's numbers.
typedef enum Predicate {
  FCMP_FALSE,
  FCMP_OEQ,
  FCMP_OGT,
  FCMP_OGE,
  FCMP_OLT,
  FCMP_OLE,
  FCMP_ONE,
  FCMP_ORD,
  FCMP_UNO,
  FCMP_UEQ,
  FCMP_UGT,
  FCMP_UGE,
  FCMP_ULT,
  FCMP_ULE,
  FCMP_UNE,
  FCMP_TRUE,
  ICMP_EQ = 32,
  ICMP_NE,
  ICMP_UGT,
  ICMP_UGE,
  ICMP_ULT,
  ICMP_ULE,
  ICMP_SGT,
  ICMP_SGE,
  ICMP_SLT,
  ICMP_SLE,
} Predicate;

// The numbers of LLVM's bitcode, here and for RmwOp.
typedef enum Ordering {
  ORDER_NOT_ATOMIC,
  ORDER_UNORDERED,
  ORDER_MONOTONIC,
  ORDER_ACQUIRE,
  ORDER_RELEASE,
  ORDER_ACQ_REL,
  ORDER_SEQ_CST,
} Ordering;

typedef enum RmwOp {
  RMW_XCHG,
  RMW_ADD,
  RMW_SUB,
  RMW_AND,
  RMW_NAND,
  RMW_OR,
  RMW_XOR,
  RMW_MAX,
  RMW_MIN,
  RMW_UMAX,
  RMW_UMIN,
  RMW_FADD,
  RMW_FSUB,
  RMW_FMAX,
  RMW_FMIN,
  RMW_UINC_WRAP,
  RMW_UDEC_WRAP,
  RMW_USUB_COND,
  RMW_USUB_SAT,
  RMW_FMAXIMUM,
  RMW_FMINIMUM,
  RMW_FMAXIMUMNUM,
  RMW_FMINIMUMNUM,
  RMW_COUNT
} RmwOp;

typedef enum SyncScope {
  SCOPE_DEFAULT, // none was written
  SCOPE_SINGLE_THREAD,
  SCOPE_SUBGROUP,
  SCOPE_WORKGROUP,
  SCOPE_DEVICE,
  SCOPE_ALL_DEVICES,
} SyncScope;

// An unknown name gives the widest scope, which is always right.
SyncScope sync_scope_named(Str name);
const char *sync_scope_name(SyncScope scope);

typedef struct Atomic {
  uint8_t ordering, failure_ordering; // Ordering
  uint8_t scope;                      // SyncScope
  uint8_t operation;                  // RmwOp
} Atomic;

enum Convention { CONVENTION_C = 0, CONVENTION_FAST = 8, CONVENTION_SPIR_FUNC = 75, CONVENTION_SPIR_KERNEL = 76 };

// The metadata of a debug record is a tuple: (location, variable, expression), or (label).
// dbg_assign is read as a value record.
typedef enum DebugRecord { RECORD_VALUE, RECORD_DECLARE, RECORD_LABEL } DebugRecord;

// A SPIR-V decoration or execution mode, in a list that is never changed once built, so it may be shared.
struct Decoration {
  const Decoration *next;
  uint32_t kind;
  int32_t member; // of a struct type, or NO_MEMBER
  uint32_t count;
  Value **operands; // literals, strings or constants
};

enum { NO_MEMBER = -1 };

// What most instructions lack.
typedef struct Extra {
  Str name;
  Md *location; // !dbg: a DILocation, or a function's DISubprogram
  Attachment *attachments;
  const Decoration *decorations;
  const AttrList *attrs; // of a call
  Value *token;          // the convergence token of a call, or of what it was lowered to
} Extra;

// A value that has an Extra holds its number in the place of its own position, which moves here. That keeps a value
// to 64 bytes.
struct ExtraEntry {
  Extra extra;
  Position position;
};

enum { HAS_EXTRA_SHIFT = 31 }; // inputs are under 2 GiB, so no position has this bit

struct Value {
  uint8_t op; // Op
  union {
    uint8_t detail;
    uint8_t predicate;  // Predicate
    uint8_t convention; // enum Convention
    uint8_t record;     // DebugRecord
    uint8_t align_code; // see value_alignment
  };
  uint16_t flags;
  // Dense, in one of three ranges: m->constant_count with FLAG_CONSTANT, fn->block_count for a block, and
  // fn->value_count for an instruction or an argument.
  uint32_t id;
  uint32_t count; // of operands
  uint32_t position_or_extra;
  Type *type;
  Value **slots; // read through `operand`
  Value *previous, *next;
  Block *block; // of an instruction
  union {
    uint64_t bits;
    const uint64_t *words; // least significant first
    Type *source_type;
    Atomic atomic;
    struct {
      uint32_t opcode;
      uint32_t set; // SpvSet
    } spirv;
    struct Argument *argument;
    const Str *string;
    Md *metadata;
    Value *replacement;
    uint32_t phi_capacity; // of `slots`, if above `count`
  };
};

typedef VEC(Value *) ValueVec;

// Passes values as an (array, count) pair of arguments: build_spirv(b, SpvOpDot, type, VALUES(x, y)).
#define VALUES(...) (Value *[]){__VA_ARGS__}, (uint32_t)(sizeof((Value *[]){__VA_ARGS__}) / sizeof(Value *))
#define NO_VALUES NULL, 0

RARELY_CALLED Value *value_follow(Value *replaced);
// What now stands for a value that was kept outside an operand slot.
static ALWAYS_INLINE Value *value_current(Value *v) { return v->op == OP_REPLACED ? value_follow(v) : v; }
static inline Value *operand(const Value *v, uint32_t index) { return value_current(v->slots[index]); }
static inline void set_operand(Value *v, uint32_t index, Value *to) { v->slots[index] = to; }
// All the operands, up to date, for passing on as an array.
Value **operands(Value *v);
// Replaces all the operands with a copy of these.
void set_operands(Module *m, Value *v, Value *const *values, uint32_t count);

static inline bool has_flags(const Value *v, uint32_t flags) { return (v->flags & flags) == flags; }
static inline bool is_constant(const Value *v) { return (v->flags & FLAG_CONSTANT) != 0; }
// These are hot, so they compare with the order of op.def's rows. value.c asserts that order.
static inline bool is_instruction(const Value *v) { return v->op < OP_ARGUMENT && !is_constant(v); }
static inline bool is_local(const Value *v) { return v->op <= OP_ARGUMENT && !is_constant(v); }
static inline bool is_constant_expression(const Value *v) { return v->op < OP_SPIRV && is_constant(v); }
static inline bool is_terminator(const Value *v) { return v->op <= OP_UNREACHABLE; }
static inline bool is_undefined(const Value *v) { return v->op == OP_UNDEF || v->op == OP_POISON; }
static inline bool is_symbol(const Value *v) { return v->op >= OP_GLOBAL && v->op <= OP_FUNCTION; }
static inline bool is_gone(const Value *v) { return v->op >= OP_PLACEHOLDER; }
// A constant that holds no symbol and no expression.
static inline bool is_plain_constant(const Value *v) {
  return op_in(v->op, OPS_CONSTANT) && !(v->flags & FLAG_COMPUTED);
}
static inline bool is_spirv(const Value *v, uint32_t opcode) { return v->op == OP_SPIRV && v->spirv.opcode == opcode; }

// In bytes, or 0 if none was given. The code is the logarithm plus one, as in bitcode.
static inline uint64_t value_alignment(const Value *v) {
  return v->align_code ? (uint64_t)1 << (v->align_code - 1) : 0;
}
void value_set_alignment(Value *v, uint64_t bytes);

static inline bool has_extra(const Value *v) { return v->position_or_extra >> HAS_EXTRA_SHIFT; }
ExtraEntry *extra_entry(const Value *v); // of a value that has one
static inline Extra *extra_of(const Value *v) { return has_extra(v) ? &extra_entry(v)->extra : NULL; }
Extra *value_extra(Module *m, Value *v); // creates it if need be

static inline Position value_position(const Value *v) {
  return has_extra(v) ? extra_entry(v)->position : v->position_or_extra;
}
static inline void value_set_position(Value *v, Position position) {
  *(has_extra(v) ? &extra_entry(v)->position : &v->position_or_extra) = position;
}
static inline void value_drop_extra(Value *v) { v->position_or_extra = value_position(v); }

static inline Attachment *value_attachments(const Value *v) {
  return has_extra(v) ? extra_entry(v)->extra.attachments : NULL;
}
static inline const AttrList *call_attrs(const Value *v) { return has_extra(v) ? extra_entry(v)->extra.attrs : NULL; }
static inline Str value_name(const Value *v) { return has_extra(v) ? extra_entry(v)->extra.name : STR(""); }
// Whether it is an instruction's result or a block. SPIR-V gets their names only on request: there are so many that
// they would take a third of the time.
static inline bool has_minor_name(const Value *v) {
  return v->op == OP_BLOCK || (is_instruction(v) && v->op != OP_ALLOCA);
}
// For locals and blocks, whose names need not be unique. The text must outlive the module, as the input does.
void value_set_name(Module *m, Value *v, Str name);
static inline Md *value_location(const Value *v) { return has_extra(v) ? extra_entry(v)->extra.location : NULL; }
static inline Value *value_token(const Value *v) {
  Value *token = has_extra(v) ? extra_entry(v)->extra.token : NULL;
  return token ? value_current(token) : NULL;
}

// `list` with one more in front. The emitter writes a list in the order that it was built.
const Decoration *decoration_new(Module *m, const Decoration *list, uint32_t kind, int32_t member, Value *const *values,
                                 uint32_t count);
const Decoration *decoration_find(const Decoration *list, uint32_t kind, int32_t member);
bool decoration_equal(const Decoration *a, const Decoration *b); // the first of each list
static inline const Decoration *value_decorations(const Value *v) {
  return has_extra(v) ? extra_entry(v)->extra.decorations : NULL;
}
static inline const Decoration *find_decoration(const Value *v, uint32_t kind) {
  return decoration_find(value_decorations(v), kind, NO_MEMBER);
}
void value_set_decorations(Module *m, Value *v, const Decoration *list);
// Adds a decoration, unless the value has the very same one. Not for interned constants.
void decorate(Module *m, Value *v, uint32_t kind, Value *const *values, uint32_t count);
void decorate_word(Module *m, Value *v, uint32_t kind, uint32_t word);
// The word in a decoration's or a mode's operand, or 0.
uint32_t decoration_word(const Decoration *d, uint32_t index);
// Like `decorate`, but takes the place of an earlier one of its kind, unless SPIR-V lets that kind repeat.
void set_decoration(Module *m, Value *v, uint32_t kind, Value *const *values, uint32_t count);
// Removes all of that kind, and gives the last that was added, or NULL.
const Decoration *take_decoration(Module *m, Value *v, uint32_t kind);
// In the order that they were added, in the scratch arena.
const Decoration **decorations_in_order(Module *m, const Decoration *list, uint32_t *count);

// Reports an error at a value. The message need not name the value or its function: the API adds them.
RARELY_CALLED _Noreturn void fail_on(Module *m, const Value *subject, const char *format, ...) PRINTF_LIKE(3, 4);

#endif
