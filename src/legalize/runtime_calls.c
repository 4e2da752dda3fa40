// Compilers call some functions of C's library on their own, and no driver has them. Where no input defines one, and
// the call has the type that C gives it, this pass does the work itself.
//
//   %n = call i64 @strlen(ptr %text)                  ->   a loop over the bytes
//   %y = call float @cbrtf(float %x)                  ->   %y = OpenCL.std cbrt %x
//   call void @abort()                                ->   call void @llvm.trap()
//   %z = call { float, float } @__divsc3(...)         ->   a call into the built-in library
#include "legalize/float_formula.h"
#include "legalize/legalize.h"
#include "legalize/library.h"
#include "pass/passes.h"

// Each gives NULL for a call of another type, and otherwise what a Rewrite does.
typedef Value *Lowering(Builder *b, Value *call);

// The kinds of the result and then of the arguments.
static bool has_kinds(const Value *call, const TypeKind *kinds, uint32_t count) {
  if (call_argument_count(call) != count - 1 || call->type->kind != kinds[0]) return false;
  for (uint32_t i = 1; i < count; i++)
    if (operand(call, i - 1)->type->kind != kinds[i]) return false;
  return true;
}

#define HAS_KINDS(call, ...) has_kinds(call, (TypeKind[]){__VA_ARGS__}, COUNT_OF(((TypeKind[]){__VA_ARGS__})))

// Bytes.

static Value *byte_at(Builder *b, Value *pointer, Value *index) {
  return build_load(b, b->m->i8, build_byte_offset(b, pointer, index), 1);
}

// Goes round again while that holds, and the next index is below the size if there is one.
static void end_scan(Builder *b, const Loop *loop, Value *index, Value *goes_on, Value *size) {
  Value *next = add_int(b, index, 1);
  if (size) goes_on = bit_and(b, goes_on, build_compare(b, ICMP_ULT, next, size));
  loop_continue_with(b, index, next);
  loop_end(b, loop, goes_on);
}

static Value *compare_bytes(Builder *b, Value *call) {
  if (!HAS_KINDS(call, TYPE_INT, TYPE_POINTER, TYPE_POINTER, TYPE_INT) || call->type->bits <= 8) return NULL;
  Value *size = operand(call, 2);
  Branch branch = branch_begin(b, is_nonzero(b, size));
  Loop loop = loop_begin(b);
  Value *index = loop_variable(b, &loop, zero_like(b, size));
  Value *left = resize(b, byte_at(b, operand(call, 0), index), call->type);
  Value *difference = sub(b, left, resize(b, byte_at(b, operand(call, 1), index), call->type));
  end_scan(b, &loop, index, is_zero(b, difference), size);
  return branch_end(b, &branch, difference, zero_like(b, call));
}

static Value *find_byte(Builder *b, Value *call) {
  if (!HAS_KINDS(call, TYPE_POINTER, TYPE_POINTER, TYPE_INT, TYPE_INT) || call->type != operand(call, 0)->type)
    return NULL;
  Value *start = operand(call, 0), *wanted = resize(b, operand(call, 1), b->m->i8), *size = operand(call, 2);
  Branch branch = branch_begin(b, is_nonzero(b, size));
  Loop loop = loop_begin(b);
  Value *index = loop_variable(b, &loop, zero_like(b, size));
  Value *differs = build_compare(b, ICMP_NE, byte_at(b, start, index), wanted);
  end_scan(b, &loop, index, differs, size);
  Value *found = build_select(b, differs, zero_like(b, call), build_byte_offset(b, start, index));
  return branch_end(b, &branch, found, zero_like(b, call));
}

static Value *measure_string(Builder *b, Value *call) {
  if (!HAS_KINDS(call, TYPE_INT, TYPE_POINTER)) return NULL;
  Loop loop = loop_begin(b);
  Value *index = loop_variable(b, &loop, zero_like(b, call));
  end_scan(b, &loop, index, is_nonzero(b, byte_at(b, operand(call, 0), index)), NULL);
  return index;
}

static Value *write_bytes(Builder *b, Value *call, Intrinsic intrinsic) {
  TypeKind source_kind = intrinsic == INTRINSIC_MEMSET ? TYPE_INT : TYPE_POINTER;
  if (!HAS_KINDS(call, TYPE_POINTER, TYPE_POINTER, source_kind, TYPE_INT) || call->type != operand(call, 0)->type)
    return NULL;
  Value *source = source_kind == TYPE_INT ? resize(b, operand(call, 1), b->m->i8) : operand(call, 1);
  build_intrinsic(b, intrinsic, b->m->void_type,
                  VALUES(operand(call, 0), source, operand(call, 2), const_bool(b->m, false)));
  return operand(call, 0);
}

static Value *copy_bytes(Builder *b, Value *call) { return write_bytes(b, call, INTRINSIC_MEMCPY); }
static Value *move_bytes(Builder *b, Value *call) { return write_bytes(b, call, INTRINSIC_MEMMOVE); }
static Value *set_bytes(Builder *b, Value *call) { return write_bytes(b, call, INTRINSIC_MEMSET); }

static Value *trap(Builder *b, Value *call) {
  if (call->type->kind != TYPE_VOID) return NULL;
  build_intrinsic(b, INTRINSIC_TRAP, call->type, NO_VALUES);
  return call;
}

// The readers have removed the handlers, so a program that throws would go wrong.
static Value *refuse_throw(Builder *b, Value *call) {
  fail_on(b->m, call, "SPIR-V has no exceptions, so nothing can be thrown; compile with -fno-exceptions");
}

// Numbers.

static bool is_pair_of(Type *type, const Type *part) {
  return (type_is_aggregate(type) || type->kind == TYPE_VECTOR) && type_part_count(type) == 2 &&
         type_part(type, 0) == part && type_part(type, 1) == part;
}

// The arguments are the real and the imaginary part of two numbers. ABIs differ on the result: it is a pair of any
// kind, or goes where a first argument points.
static Value *compute_complex(Builder *b, Value *call, const char *for_floats, const char *for_doubles) {
  Module *m = b->m;
  uint32_t first = HAS_KINDS(call, TYPE_VOID, TYPE_POINTER, TYPE_FLOAT, TYPE_FLOAT, TYPE_FLOAT, TYPE_FLOAT);
  if (call_argument_count(call) != first + 4) return NULL;
  Type *real = operand(call, first)->type;
  if (real->kind != TYPE_FLOAT || real->bits > 64 || (!first && !is_pair_of(call->type, real))) return NULL;
  for (uint32_t i = 0; i < 4; i++)
    if (operand(call, first + i)->type != real) return NULL;

  Value *parts[4];
  for (uint32_t i = 0; i < 4; i++) parts[i] = at_least_single(b, operand(call, first + i));
  Value *result =
      build_library_call(b, real == m->f64 ? for_doubles : for_floats, type_vector(m, parts[0]->type, 2), parts, 4);
  for (uint32_t i = 0; i < 2; i++) parts[i] = convert(b, build_extract(b, result, i), real);
  if (!first) return build_composite(b, call->type, parts, 2);
  for (uint32_t i = 0; i < 2; i++) build_store(b, build_offset(b, operand(call, 0), i * real->bits / 8), parts[i], 0);
  return call;
}

static Value *multiply_complex(Builder *b, Value *call) {
  return compute_complex(b, call, "support_multiply_f32", "support_multiply_f64");
}

static Value *divide_complex(Builder *b, Value *call) {
  return compute_complex(b, call, "support_divide_f32", "support_divide_f64");
}

// The functions of C's <math.h> that OpenCL.std has too, where all is of one type.
static const char maths_names[] =
    "acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh erf erfc exp exp2 exp10 expm1 fabs fdim floor "
    "fma fmax fmin fmod hypot lgamma log log2 log10 log1p logb nextafter pow remainder rint round sin sinh sqrt tan "
    "tanh tgamma trunc";

static const GrammarEntry *maths_function(Module *m, const Function *fn) {
  Str name = function_name(fn);
  if (fn->type->element == m->f32 ? !str_eat_suffix(&name, "f") : fn->type->element != m->f64) return NULL;
  return str_is_one_of(name, maths_names) ? spirv_extended_named(SpvSetOpenCL, name) : NULL;
}

static Value *compute_maths(Builder *b, Value *call) {
  const GrammarEntry *entry = maths_function(b->m, called_function(call));
  if (call_argument_count(call) != entry->operand_count || call->type != called_function(call)->type->element)
    return NULL;
  for (uint32_t i = 0; i < entry->operand_count; i++)
    if (operand(call, i)->type != call->type) return NULL;
  return build_ext_inst(b, SpvSetOpenCL, entry->value, call->type, operands(call), entry->operand_count);
}

static Lowering *lowering_of(Module *m, const Function *fn) {
  static const char throwers[] = "__cxa_throw __cxa_rethrow _Unwind_RaiseException";
  Str name = function_name(fn);
  if (!function_is_declaration(fn) || fn->intrinsic || str_starts_with(name, "_Z")) return NULL;
  return str_is_one_of(name, "memcmp bcmp")                  ? compare_bytes
         : str_is(name, "memchr")                            ? find_byte
         : str_is(name, "strlen")                            ? measure_string
         : str_is(name, "memcpy")                            ? copy_bytes
         : str_is(name, "memmove")                           ? move_bytes
         : str_is(name, "memset")                            ? set_bytes
         : is_aborting_function(fn)                          ? trap
         : str_is_one_of(name, throwers)                     ? refuse_throw
         : str_is_one_of(name, "__mulhc3 __mulsc3 __muldc3") ? multiply_complex
         : str_is_one_of(name, "__divhc3 __divsc3 __divdc3") ? divide_complex
         : maths_function(m, fn)                             ? compute_maths
                                                             : NULL;
}

bool is_runtime_function(Module *m, const Function *fn) { return lowering_of(m, fn) != NULL; }

static Value *lower_call(void *state, Value *call) {
  Module *m = state;
  Lowering *lower = called_function(call) ? lowering_of(m, called_function(call)) : NULL;
  if (!lower) return NULL;
  Builder b = builder_before(m, call);
  return lower(&b, call);
}

void lower_runtime_calls(Module *m) {
  rename_library_copies(m);
  bool declares_one = false;
  FOR_FUNCTIONS (fn, m) declares_one |= is_runtime_function(m, fn);
  if (!declares_one) return;
  FOR_DEFINITIONS (fn, m)
    if (fn->traits & TRAIT_EXTERNAL_CALL) rewrite_function(m, fn, OP_BIT(OP_CALL), lower_call, m);
  link_library(m);
}
