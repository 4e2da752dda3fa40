// HIP's spirv64-amd-amdhsa. AMD's run time turns the module back into LLVM IR, and compiles that for the GPU at hand.
// What SPIR-V has no form for reaches it by the conventions of LLVM's back end:
//
//   call i32 @llvm.amdgcn.workitem.id.x()    ->  call i32 @spirv.llvm_amdgcn_workitem_id_x()
//   @g = externally_initialized global ...   ->  @g = global ... decorated(HostAccessINTEL ReadWrite "g")
#include "ir/intrinsic.h"
#include "ir/metadata.h"
#include "opencl/opencl.h"

// Questions about the GPU, such as "is.gfx900". Each becomes a specialisation constant that the run time sets.
typedef struct Predicates {
  StrMap ids; // from a question to the constant that is its id
  uint32_t count;
  Buffer table; // "question id", and a NUL, for each
} Predicates;

// The GPU has these too, and what stands in for them elsewhere would do less.
static bool is_left_to_runtime(const Module *m, const Function *fn) {
  switch (fn->intrinsic) {
  case INTRINSIC_TRAP:
  case INTRINSIC_UBSAN_TRAP: return !may_use(m->target, CAPABILITY(AbortKHR));
  case INTRINSIC_DEBUG_TRAP:
  case INTRINSIC_READ_CYCLE_COUNTER:
  case INTRINSIC_READ_STEADY_COUNTER: return true;
  default: return fn->intrinsic == INTRINSIC_UNKNOWN && str_starts_with(function_name(fn), "llvm.amdgcn.");
  }
}

static void import_intrinsic(Module *m, Function *fn) {
  Buffer name = {.arena = m->arena};
  buffer_str(&name, STR("spirv"));
  char separator = '.';
  for (Str rest = function_name(fn); rest.size; separator = '_') {
    Str part = str_split(&rest, '.');
    buffer_format(&name, "%c%.*s", separator, STR_ARG(part));
  }
  symbol_set_name(m, &fn->value, buffer_finish(&name));
}

// Clang gives a predicate the id -1, and its question as metadata.
static bool is_predicate(const Value *call) {
  uint64_t id = 0;
  return str_is(function_name(called_function(call)), "llvm.spv.named.boolean.spec.constant") &&
         call_argument_count(call) == 3 && const_as_int(operand(call, 0), &id) && id == UINT32_MAX &&
         operand(call, 2)->op == OP_METADATA;
}

static void number_predicate(Module *m, Predicates *predicates, Value *call) {
  Str question = md_string(md_item(operand(call, 2)->metadata, 0));
  void **id = strmap_slot(m->scratch, &predicates->ids, question);
  if (!*id) {
    buffer_format(&predicates->table, "%.*s %u", STR_ARG(question), predicates->count);
    buffer_str(&predicates->table, (Str){"", 1});
    *id = const_i32(m, predicates->count++);
  }
  set_operand(call, 0, *id);
}

static void define_predicate_table(Module *m, Str text) {
  Value *bytes = const_bytes(m, text);
  Global *table = global_new(m, STR("llvm.amdgcn.feature.predicate.ids"), bytes->type, SPACE_GLOBAL);
  table->linkage = LINKAGE_EXTERNAL;
  table->is_constant = true;
  global_set_initializer(m, table, bytes);
}

static void adapt_global(Module *m, Global *g) {
  Str name = value_name(&g->value);
  // The run time takes its compiler's flags from there. Without the section, it is a variable like any other.
  if (str_is(name, "llvm.cmdline")) g->section = STR("");
  // Else the run time would take the initialiser for the value, though the host may write another.
  if (g->externally_initialized && name.size && g->value.type->address_space == SPACE_GLOBAL &&
      !find_decoration(&g->value, SpvDecorationHostAccessINTEL))
    decorate(m, &g->value, SpvDecorationHostAccessINTEL,
             VALUES(const_literal(m, SpvHostAccessQualifierReadWriteINTEL), const_string(m, name)));
}

void adapt_to_amd_runtime(Module *m) {
  if (!m->target->is_for_amd_runtime) return;
  FOR_GLOBALS (g, m) adapt_global(m, g);
  FOR_FUNCTIONS (fn, m)
    if (is_left_to_runtime(m, fn)) import_intrinsic(m, fn);
  Predicates predicates = {.table = {.arena = m->scratch}};
  FOR_DEFINITIONS (fn, m)
    FOR_BODY (inst, fn) {
      if (!called_function(inst)) continue;
      if (is_predicate(inst)) number_predicate(m, &predicates, inst);
      inst_note(inst);
    }
  if (predicates.count) define_predicate_table(m, buffer_finish(&predicates.table));
}
