// Holds an instruction to its row in instruction.def: first its types, then what the target allows in each role.
#include "check/parts.h"

#include "base/bits.h"

#include <assert.h>

enum { OR_MATRICES = 1 << 8, OR_ENCODED = 1 << 9, WORDS_IN_SHADERS = 1 << 10 };

// What an operand is for, where that asks more of it than a type. A rule holds it in its spare bits.
typedef enum Role {
  ROLE_NONE,
  ROLE_EXECUTION_SCOPE,
  ROLE_GROUP_SCOPE,
  ROLE_MEMORY_SCOPE,
  ROLE_CLOCK_SCOPE,
  ROLE_WRITABLE,
  ROLE_ATOMIC,
  ROLE_GENERIC,
  ROLE_PRIVATE,
  ROLE_SEMANTICS,
  ROLE_LOAD_SEMANTICS,
  ROLE_STORE_SEMANTICS,
  ROLE_FIXED,
  ROLE_FUNCTION,
  ROLE_SCAN,
} Role;

#define AS(role, rule) ((rule) | ROLE_##role << RULE_FIRST_FREE_BIT)
#define EXECUTION_SCOPE AS(EXECUTION_SCOPE, I32)
#define GROUP_SCOPE AS(GROUP_SCOPE, I32)
#define MEMORY_SCOPE AS(MEMORY_SCOPE, I32)
#define CLOCK_SCOPE AS(CLOCK_SCOPE, I32)
#define WRITABLE(pointer) AS(WRITABLE, pointer)
#define ATOMIC(pointee) AS(ATOMIC, POINTER_TO(pointee))
#define IN_GENERIC(pointer) AS(GENERIC, pointer)
#define IN_PRIVATE(pointer) AS(PRIVATE, pointer)
#define SEMANTICS AS(SEMANTICS, I32)
#define LOAD_SEMANTICS AS(LOAD_SEMANTICS, I32)
#define STORE_SEMANTICS AS(STORE_SEMANTICS, I32)
#define FIXED(rule) AS(FIXED, rule) // a constant, which may be specialised
#define FUNCTION AS(FUNCTION, POINTER)
#define SCAN AS(SCAN, ANYTHING) // a group operation with no clusters
#define LITERAL ANYTHING

typedef struct InstructionRow {
  uint16_t first, last, where;
  Signature signature;
} InstructionRow;

static const InstructionRow rows[] = {
#define OPS(first, last, where, ...) {SpvOp##first, SpvOp##last, where, {{__VA_ARGS__, AND_MORE}}},
#define OPENCL(name, ...) {IN_OPENCL(name), IN_OPENCL(name), ANYWHERE, {{__VA_ARGS__, AND_MORE}}},
#include "check/instruction.def"
};

// The scopes or the address spaces that a role allows.
enum {
  GROUPS = 1 << SpvScopeWorkgroup | 1 << SpvScopeSubgroup,
  WITHIN_DEVICE = 1 << SpvScopeDevice | GROUPS | 1 << SpvScopeInvocation,
};
static const struct {
  uint16_t in_kernels, in_shaders;
} choices[] = {
    [ROLE_EXECUTION_SCOPE] = {1 << SpvScopeCrossDevice | WITHIN_DEVICE, GROUPS},
    [ROLE_GROUP_SCOPE] = {GROUPS, 1 << SpvScopeSubgroup},
    [ROLE_MEMORY_SCOPE] = {1 << SpvScopeCrossDevice | WITHIN_DEVICE, WITHIN_DEVICE},
    [ROLE_CLOCK_SCOPE] = {1 << SpvScopeDevice | GROUPS, 1 << SpvScopeDevice | 1 << SpvScopeSubgroup},
    [ROLE_ATOMIC] = {1 << SPACE_FUNCTION | 1 << SPACE_GLOBAL | 1 << SPACE_WORKGROUP | 1 << SPACE_GENERIC,
                     1 << SPACE_WORKGROUP | 1 << SPACE_STORAGE_BUFFER | 1 << SPACE_UNIFORM},
    [ROLE_GENERIC] = {1 << SPACE_GENERIC},
    [ROLE_PRIVATE] = {1 << SPACE_FUNCTION},
};

static const InstructionRow *row_of(uint32_t operation) {
  for (size_t low = 0, high = COUNT_OF(rows); low < high;) {
    size_t middle = (low + high) / 2;
    assert(middle == 0 || rows[middle - 1].last < rows[middle].first);
    if (operation < rows[middle].first)
      high = middle;
    else if (operation > rows[middle].last)
      low = middle + 1;
    else
      return &rows[middle];
  }
  return NULL;
}

static Role role_of(const InstructionRow *row, uint32_t index) {
  return index < operand_rule_count(&row->signature)
             ? (Role)(operand_rules(&row->signature)[index] >> RULE_FIRST_FREE_BIT)
             : ROLE_NONE;
}

static bool is_allowed(const Candidate *o, Role role, uint64_t choice) {
  return choice < 16 && (is_shader(o->m) ? choices[role].in_shaders : choices[role].in_kernels) >> choice & 1;
}

// Types

// The type that the rules see: a matrix's or an encoded float's is an ordinary number, and once pointees are chosen an
// opaque pointer points to bytes.
static Type *seen_type(Module *m, const InstructionRow *row, Type *type, bool is_final) {
  if (is_matrix(type) && row->where & OR_MATRICES) return seen_type(m, row, type->members[0], is_final);
  if (type->handle == HANDLE_ENCODED_FLOAT) return type_float(m, FLOAT_BFLOAT);
  if (type->handle == HANDLE_ENCODED_VECTOR && type->members[0]->handle == HANDLE_ENCODED_FLOAT)
    return type_vector(m, type_float(m, FLOAT_BFLOAT), type->numbers[0]);
  if (type->kind != TYPE_POINTER) return type;
  if (!type->element)
    return is_final && !pointers_are_untyped(m->target) ? type_pointer_to(m, m->i8, type->address_space) : type;
  return type->element->handle ? type_pointer_to(m, seen_type(m, row, type->element, is_final), type->address_space)
                               : type;
}

// SPV_INTEL_joint_matrix's own type may stand in many instructions, by rules that were never published in full.
static bool has_joint_matrix(const Candidate *o) {
  for (uint32_t i = 0; i <= o->count; i++) {
    const Type *type = i < o->count ? o->values[i]->type : o->type;
    if (type->kind == TYPE_POINTER && type->element) type = type->element;
    if (type->handle == HANDLE_OTHER && str_starts_with(type->name, "spirv.JointMatrixINTEL")) return true;
  }
  return false;
}

static void check_types(const Candidate *o, const InstructionRow *row, bool is_final) {
  Module *m = o->m;
  if (has_joint_matrix(o)) return;
  Value stand_ins[MAX_RULES], *values[MAX_RULES];
  uint32_t ruled = (uint32_t)min_u64(o->count, operand_rule_count(&row->signature));
  Signature signature = row->signature;
  if (ruled < operand_rule_count(&signature)) // the grammar lets the rest be left out
    signature.rules[operand_rules(&signature) - signature.rules + ruled] = AND_MORE;
  Type *result = seen_type(m, row, o->type, is_final);
  for (uint32_t i = 0; i < ruled; i++) {
    stand_ins[i] = (Value){.op = OP_POISON, .type = seen_type(m, row, o->values[i]->type, is_final)};
    values[i] = &stand_ins[i];
  }
  check_signature(m, o->subject, str_of(o->name), &signature, result, values, ruled);
  for (uint32_t i = 0; i < ruled; i++)
    if (role_of(row, i) == ROLE_WRITABLE || role_of(row, i) == ROLE_ATOMIC) require_writable(m, o->subject, values[i]);
  if (row->where & OR_MATRICES) check_matrix_shapes(o);
  check_related_types(o, is_final);
}

static const char *operation_name(uint32_t operation) {
  if (!(operation & OPERATION_EXTENDED)) return spirv_op_name(operation);
  return spirv_entry_name(spirv_extended(SpvSetOpenCL, operation_number(operation)));
}

void check_call_types(Module *m, const Value *call, uint32_t operation, Type *result, Value *const *values,
                      uint32_t count) {
  Candidate o = {m, call, operation, operation_name(operation), result, values, count};
  const InstructionRow *row = row_of(operation);
  if (!row) fail_on(m, call, "%s is not supported: llspv cannot check its rules", o.name);
  check_types(&o, row, false);
}

// Roles

// False if it is known only at run time, which a shader does not allow.
static bool scope_or_semantics(const Candidate *o, const Value *v, uint64_t *number) {
  bool is_known = const_as_int(v, number);
  require_of(o, is_known || !is_shader(o->m), "a constant for each scope and memory semantics in a shader");
  return is_known;
}

static void check_scope(const Candidate *o, Role role, const Value *v) {
  uint64_t scope = 0;
  if (scope_or_semantics(o, v, &scope) && !is_allowed(o, role, scope))
    fail_on(o->m, o->subject, "%s cannot have the %s scope %s in a %s", o->name,
            role == ROLE_MEMORY_SCOPE ? "memory" : "execution", spirv_enumerant_name(SpvKindScope, (uint32_t)scope),
            is_shader(o->m) ? "shader" : "kernel");
}

void check_execution_scope(const Candidate *o, const Value *scope) { check_scope(o, ROLE_EXECUTION_SCOPE, scope); }

enum {
  ACQUIRE = SpvMemorySemanticsAcquireMask,
  RELEASE = SpvMemorySemanticsReleaseMask,
  BOTH = SpvMemorySemanticsAcquireReleaseMask,
  SEQUENTIAL = SpvMemorySemanticsSequentiallyConsistentMask,
  ORDERS = ACQUIRE | RELEASE | BOTH | SEQUENTIAL,
  SHADER_MEMORY =
      SpvMemorySemanticsUniformMemoryMask | SpvMemorySemanticsWorkgroupMemoryMask | SpvMemorySemanticsImageMemoryMask,
  KERNEL_MEMORY = SpvMemorySemanticsSubgroupMemoryMask | SpvMemorySemanticsWorkgroupMemoryMask |
                  SpvMemorySemanticsCrossWorkgroupMemoryMask | SpvMemorySemanticsAtomicCounterMemoryMask |
                  SpvMemorySemanticsImageMemoryMask,
};

// The operand before is the memory scope, or a compare-exchange's semantics for success.
static void check_semantics(const Candidate *o, Role role, uint32_t index) {
  uint64_t mask = 0, before = 0;
  if (!scope_or_semantics(o, o->values[index], &mask)) return;
  uint64_t order = mask & ORDERS;
  require_of(o, !(mask & ~(uint64_t)(ORDERS | KERNEL_MEMORY | (is_shader(o->m) ? SHADER_MEMORY : 0))),
             "memory semantics that name only this target's orders and kinds of memory");
  require_of(o, !order || is_power_of_two(order), "memory semantics with at most one order");
  require_of(o, role != ROLE_LOAD_SEMANTICS || !(order & (RELEASE | BOTH)),
             "an order for its load that does not release");
  require_of(o, role != ROLE_STORE_SEMANTICS || !(order & (ACQUIRE | BOTH)), "an order that does not acquire");
  bool is_for_failure = o->code == SpvOpAtomicCompareExchange && role == ROLE_LOAD_SEMANTICS;
  if (is_shader(o->m) && !is_for_failure && const_as_int(o->values[index - 1], &before))
    require_of(o, !order || before != SpvScopeInvocation, "a wider scope than Invocation to order memory in a shader");
  if (is_shader(o->m))
    require_of(o, order != SEQUENTIAL && !order == !(mask & SHADER_MEMORY) && (order || o->code != SpvOpMemoryBarrier),
               "Acquire, Release or AcquireRelease together with the memory that it orders, in a shader");
}

static void check_role(const Candidate *o, Role role, uint32_t index) {
  const Value *v = o->values[index];
  uint32_t space = v->type->address_space;
  switch (role) {
  case ROLE_NONE:
  case ROLE_WRITABLE: break;
  case ROLE_EXECUTION_SCOPE:
  case ROLE_GROUP_SCOPE:
  case ROLE_MEMORY_SCOPE:
  case ROLE_CLOCK_SCOPE: check_scope(o, role, v); break;
  case ROLE_ATOMIC:
  case ROLE_GENERIC:
  case ROLE_PRIVATE:
    // A texel's pointer is lowering's own, and so is a device address.
    if (!is_allowed(o, role, whole_space(space)) && !is_spirv(v, SpvOpImageTexelPointer) &&
        space != SPACE_DEVICE_ADDRESS)
      fail_on(o->m, o->subject, "%s cannot take a pointer in address space %u", o->name, (unsigned)space);
    break;
  case ROLE_SEMANTICS:
  case ROLE_LOAD_SEMANTICS:
  case ROLE_STORE_SEMANTICS: check_semantics(o, role, index); break;
  case ROLE_FIXED:
    if (!is_fixed(v)) fail_on(o->m, o->subject, "argument %u of %s must be a constant", (unsigned)index + 1, o->name);
    break;
  case ROLE_FUNCTION: require_of(o, v->op == OP_FUNCTION, "a function, not a pointer that may lead to one"); break;
  case ROLE_SCAN:
    require_of(o, v->bits <= SpvGroupOperationExclusiveScan, "Reduce, InclusiveScan or ExclusiveScan");
    break;
  }
}

static bool is_encoded(const Target *target, const Type *lane) {
  return lane->handle == HANDLE_ENCODED_FLOAT ||
         (lane->kind == TYPE_FLOAT && lane->format == FLOAT_BFLOAT && !target->has_bfloat_arithmetic);
}

static void check_numbers(const Candidate *o, uint32_t where) {
  for (uint32_t i = 0; i <= o->count && !(where & OR_ENCODED); i++) {
    Type *type = i < o->count ? o->values[i]->type : o->type;
    if (is_encoded(o->m->target, lane_type(type)))
      fail_on(o->m, o->subject, "%s cannot compute with %s", o->name, type_text(o->m, type));
  }
  if (where & WORDS_IN_SHADERS && is_shader(o->m))
    require_of(o, type_scalar(o->values[0]->type)->bits == 32, "32-bit numbers in a shader");
}

static void check_opencl_operands(const Candidate *o) {
  require_of(o, o->m->target->maths_set == SpvSetOpenCL, "OpenCL.std, which a shader cannot import");
  for (uint32_t i = 0; i <= o->count && o->code != IN_OPENCL(Printf); i++) {
    Type *type = i < o->count ? o->values[i]->type : o->type;
    if (type->traits & (TRAIT_ODD_VECTOR | TRAIT_ODD_INT) || whole_space(type->address_space) > SPACE_GENERIC)
      fail_on(o->m, o->subject, "OpenCL.std has no %s for %s", o->name, type_text(o->m, type_plain(o->m, type)));
  }
}

void check_instruction(Module *m, Value *inst) {
  bool is_extended = inst->op == OP_EXT_INST;
  if (is_extended && inst->spirv.set != SpvSetOpenCL) return;
  uint32_t operation = inst->spirv.opcode | (is_extended ? OPERATION_EXTENDED : 0);
  Candidate o = {m, inst, operation, operation_name(operation), inst->type, operands(inst), inst->count};
  const InstructionRow *row = row_of(operation);
  if (is_extended) check_opencl_operands(&o);
  if (is_extended || row) check_numbers(&o, row ? row->where : 0);
  if (!row) return; // no call can have named it
  if (!(row->where & (is_shader(m) ? SHADERS : KERNELS)))
    fail_on(m, inst, "a %s cannot run %s", is_shader(m) ? "shader" : "kernel", o.name);
  check_types(&o, row, true);
  for (uint32_t i = 0; i < o.count && i < MAX_RULES; i++) check_role(&o, role_of(row, i), i);
  check_operand_values(&o);
  check_image_instruction(&o);
}

uint32_t stages_that_run(const Module *m, const Value *inst) {
  // Most are access chains, and nothing before the images depends on the stage.
  const InstructionRow *row = inst->spirv.opcode > SpvOpSampledImage ? row_of(inst->spirv.opcode) : NULL;
  if (!row) return SHADERS;
  uint64_t scope = 0;
  if (operand_rules(&row->signature)[0] == EXECUTION_SCOPE && const_as_int(operand(inst, 0), &scope) &&
      (scope == SpvScopeWorkgroup || m->target->version < SPIRV_VERSION(1, 3)))
    return STAGE_COMPUTE;
  const Type *image = is_spirv(inst, SpvOpImageRead) ? operand(inst, 0)->type : NULL;
  return image && image->numbers[IMAGE_DIM] == SpvDimSubpassData ? STAGE_PIXEL : row->where & SHADERS;
}
