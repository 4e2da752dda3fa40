// Holds decorations and execution modes to their rows in annotation.def.
#include "check/parts.h"

#include "base/bits.h"

// What a decoration's target is. A value may be several of these.
enum Site {
  ON_FUNCTION = 1 << 0,
  ON_PARAMETER = 1 << 1,
  ON_GLOBAL = 1 << 2,
  ON_INSTRUCTION = 1 << 3,
  ON_ANYTHING = ON_FUNCTION | ON_PARAMETER | ON_GLOBAL | ON_INSTRUCTION,
  ON_VALUE = 1 << 4, // neither a function nor a call that gives nothing
  ON_POINTER = 1 << 5,
  ON_MEMORY_OBJECT = 1 << 6,    // a variable, or a parameter that is a pointer
  ON_PRIVATE_VARIABLE = 1 << 7, // from SPIR-V 1.4 on
  ON_INPUT = 1 << 8,
  ON_OUTPUT = 1 << 9,
  ON_DESCRIPTOR = 1 << 10,
  ON_PUSH_CONSTANT = 1 << 11,
  ON_WRAPPING = 1 << 12, // integer arithmetic that can overflow
  ON_ROUNDING = 1 << 13, // a conversion to or from floats, a division or a square root
  ON_CONVERSION_TO_INTEGER = 1 << 14,
};

typedef enum ModeOperands { ANY_OPERANDS, SIZES, FLOAT_WIDTH, FLOAT_TYPE_AND_FLAGS } ModeOperands;

// Those that take a width exclude each other only at one width.
typedef enum ModeGroup {
  ALONE,
  ONE_DEPTH_PROMISE,
  ONE_DENORM_MODE,
  ONE_ROUNDING_MODE,
  ONE_FLOAT_MODE,
  ONE_FRONT_STENCIL_PROMISE,
  ONE_BACK_STENCIL_PROMISE,
  ONE_DERIVATIVE_GROUP,
  ONE_INTERLOCK,
} ModeGroup;

typedef struct DecorationRow {
  uint16_t first, last, in_kernels, in_shaders;
} DecorationRow;

typedef struct ModeRow {
  uint16_t first, last;
  uint8_t stages, operands, group;
} ModeRow;

static const DecorationRow decoration_rows[] = {
#define DECORATIONS(first, last, ...) {SpvDecoration##first, SpvDecoration##last, __VA_ARGS__},
#define MODES(...)
#include "check/annotation.def"
};

static const ModeRow mode_rows[] = {
#define DECORATIONS(...)
#define MODES(first, last, ...) {SpvExecutionMode##first, SpvExecutionMode##last, __VA_ARGS__},
#include "check/annotation.def"
};

static bool is_int_constant(const Value *v) { return is_fixed(v) && v->type->kind == TYPE_INT && v->type->bits > 1; }

static void check_fast_math_flags(const Candidate *o, uint64_t flags) {
  const uint32_t rewriting = SpvFPFastMathModeAllowContractMask | SpvFPFastMathModeAllowReassocMask;
  for (uint64_t bit = 1; bit <= flags; bit <<= 1)
    require_of(o, !(flags & bit) || spirv_enumerant(SpvKindFPFastMathMode, (uint32_t)bit), "flags that SPIR-V has");
  require_of(o, !(flags & SpvFPFastMathModeAllowTransformMask) || (flags & rewriting) == rewriting,
             "AllowContract and AllowReassoc beside AllowTransform");
}

// Decorations

static bool is_conversion(uint32_t opcode) {
  return (opcode >= SpvOpConvertFToU && opcode <= SpvOpFConvert) || opcode == SpvOpSatConvertSToU ||
         opcode == SpvOpSatConvertUToS || opcode == SpvOpClampConvertFToFINTEL ||
         opcode == SpvOpClampConvertFToSINTEL ||
         (opcode >= SpvOpStochasticRoundFToFINTEL && opcode <= SpvOpClampStochasticRoundFToSINTEL);
}

static uint32_t sites_of_operation(const Value *inst) {
  uint32_t opcode = inst->op == OP_SPIRV ? inst->spirv.opcode : SpvOpNop;
  if (inst->op == OP_EXT_INST)
    return ON_WRAPPING | (inst->spirv.set == SpvSetOpenCL && inst->spirv.opcode == OpenCLstd_Sqrt ? ON_ROUNDING : 0);
  if (inst->op == OP_ADD || inst->op == OP_SUB || inst->op == OP_MUL || inst->op == OP_SHL || opcode == SpvOpIAdd ||
      opcode == SpvOpISub || opcode == SpvOpIMul || opcode == SpvOpShiftLeftLogical || opcode == SpvOpSNegate)
    return ON_WRAPPING;
  if (inst->op == OP_FDIV || opcode == SpvOpFDiv) return ON_ROUNDING;
  if (!op_in(inst->op, OPS_CAST) && !is_conversion(opcode)) return 0;
  if (inst->op == OP_BITCAST || (inst->type->traits | operand(inst, 0)->type->traits) & TRAIT_POINTER) return 0;
  const Type *from = lane_type(operand(inst, 0)->type), *to = lane_type(inst->type);
  // Intel lets a conversion between matrices of floats saturate too.
  return (to->kind == TYPE_INT || is_matrix(inst->type) ? ON_CONVERSION_TO_INTEGER : 0) |
         (from->kind != TYPE_INT || to->kind != TYPE_INT ? ON_ROUNDING : 0);
}

static uint32_t sites_of(const Module *m, const Value *v) {
  if (v->op == OP_FUNCTION) return ON_FUNCTION;
  uint32_t space = v->type->address_space;
  uint32_t sites = v->type->kind == TYPE_POINTER ? ON_VALUE | ON_POINTER : v->type->kind != TYPE_VOID ? ON_VALUE : 0;
  if (v->op == OP_ARGUMENT) return sites | ON_PARAMETER | (sites & ON_POINTER ? ON_MEMORY_OBJECT : 0);
  if (v->op != OP_GLOBAL && v->op != OP_ALLOCA) return sites | ON_INSTRUCTION | sites_of_operation(v);
  sites |= ON_MEMORY_OBJECT | (v->op == OP_GLOBAL ? ON_GLOBAL : ON_INSTRUCTION);
  switch (space) {
  case SPACE_FUNCTION:
  case SPACE_PRIVATE:
    return sites | (m->target->version_is_exact && m->target->version >= SPIRV_VERSION(1, 4) ? ON_PRIVATE_VARIABLE : 0);
  case SPACE_INPUT: return sites | ON_INPUT;
  case SPACE_OUTPUT: return sites | ON_OUTPUT;
  case SPACE_CONSTANT:
  case SPACE_STORAGE_BUFFER:
  case SPACE_UNIFORM: return sites | ON_DESCRIPTOR;
  case SPACE_PUSH_CONSTANT: return sites | ON_PUSH_CONSTANT;
  default: return sites;
  }
}

static uint32_t allowed_sites(const Module *m, uint32_t kind) {
  for (const DecorationRow *row = decoration_rows; row < decoration_rows + COUNT_OF(decoration_rows); row++)
    if (kind >= row->first && kind <= row->last) return is_shader(m) ? row->in_shaders : row->in_kernels;
  return NOWHERE;
}

static bool has_float_defaults(Module *m) {
  FOR_DEFINITIONS (fn, m)
    if (fn->entry_point && decoration_find(fn->entry_point->modes, SpvExecutionModeFPFastMathDefault, NO_MEMBER))
      return true;
  return false;
}

static void check_linkage(const Candidate *o) {
  const Value *v = o->subject;
  bool is_defined = v->op == OP_FUNCTION ? !function_is_declaration(as_function(v)) : v->count != 0;
  bool is_import = o->values[1]->bits == SpvLinkageTypeImport;
  require_of(o, v->op == OP_FUNCTION ? is_defined != is_import : !(is_defined && is_import),
             "Import for a declaration, and for nothing else");
  require_of(o, v->op != OP_FUNCTION || !as_function(v)->entry_point, "a function that is no entry point");
}

static void check_decoration_operands(const Candidate *o) {
  for (uint32_t i = 0; i < o->count; i++) {
    const Value *v = value_current(o->values[i]);
    bool lists_scopes = o->code == SpvDecorationAliasScopeINTEL || o->code == SpvDecorationNoAliasINTEL;
    if (v->op != OP_LITERAL && v->op != OP_STRING)
      require_of(o, lists_scopes ? is_spirv(v, SpvOpAliasScopeListDeclINTEL) : is_int_constant(v),
                 "a constant of another kind as its operand");
  }
  switch (o->code) {
  case SpvDecorationAlignment:
  case SpvDecorationAlignmentId: require_of(o, is_power_of_two(o->values[0]->bits), "a power of two"); break;
  case SpvDecorationUniformId:
    require_of(o, o->values[0]->type == o->m->i32, "an i32 as its scope");
    check_execution_scope(o, o->values[0]);
    FOR_DEFINITIONS (fn, o->m)
      if (fn->entry_point && stage_of_model(fn->entry_point->model) & ~STAGE_COMPUTE)
        require_of(o, o->values[0]->bits == SpvScopeSubgroup,
                   "the scope Subgroup in a module with vertex or pixel shaders");
    break;
  case SpvDecorationFPFastMathMode:
    check_fast_math_flags(o, o->values[0]->bits);
    require_of(o, !(o->values[0]->bits & SpvFPFastMathModeFastMask) || !has_float_defaults(o->m),
               "other flags than Fast beside FPFastMathDefault");
    break;
  case SpvDecorationPerVertexKHR:
    require_of(o, as_global(o->subject)->value_type->kind == TYPE_ARRAY, "an array");
    break;
  case SpvDecorationLinkageAttributes: check_linkage(o); break;
  default: break;
  }
}

static bool exclude_each_other(uint32_t a, uint32_t b) {
  if (a > b) return exclude_each_other(b, a);
  if (a == b) return a <= SpvDecorationMaxByteOffsetId && a != SpvDecorationFuncParamAttr;
  return (a == SpvDecorationRestrict && b == SpvDecorationAliased) ||
         (a == SpvDecorationFPFastMathMode && b == SpvDecorationNoContraction);
}

void check_decorations(Module *m, const Value *v) {
  for (const Decoration *d = value_decorations(v); d; d = d->next) {
    if (!spirv_enumerant(SpvKindDecoration, d->kind)) fail_on(m, v, "SPIR-V has no decoration %u", (unsigned)d->kind);
    Candidate o = {m, v, d->kind, spirv_enumerant_name(SpvKindDecoration, d->kind), v->type, d->operands, d->count};
    if (!(allowed_sites(m, d->kind) & sites_of(m, v)))
      fail_on(m, v, "in a %s, this %s cannot have the decoration %s", is_shader(m) ? "shader" : "kernel",
              v->op == OP_FUNCTION   ? "function"
              : v->op == OP_ARGUMENT ? "parameter"
              : v->op == OP_GLOBAL   ? "variable"
                                     : "instruction",
              o.name);
    check_decoration_operands(&o);
    for (const Decoration *other = d->next; other; other = other->next)
      if (exclude_each_other(d->kind, other->kind))
        fail_on(m, v, "the decoration %s cannot stand beside %s", o.name,
                spirv_enumerant_name(SpvKindDecoration, other->kind));
  }
}

static bool holds_matrix(const Type *type) {
  if (!(type->traits & TRAIT_HANDLE) || !type_is_aggregate(type)) return is_matrix(type);
  for (uint32_t i = 0; i < type->member_count; i++)
    if (holds_matrix(type->members[i])) return true;
  return type->element && holds_matrix(type->element);
}

void check_global(Module *m, const Value *global) {
  const Decoration *list = value_decorations(global);
  if (global->type->address_space != SPACE_PRIVATE && holds_matrix(as_global(global)->value_type))
    fail_on(m, global, "a cooperative matrix can only be in private memory");
  // Lowering's own variables, a shader's descriptors among them, have no attachments.
  if (m->names_spirv || value_attachments(global)) check_decorations(m, global);
  if (is_shader(m) && sites_of(m, global) & ON_DESCRIPTOR &&
      !(decoration_find(list, SpvDecorationDescriptorSet, NO_MEMBER) &&
        decoration_find(list, SpvDecorationBinding, NO_MEMBER)))
    fail_on(m, global, "a variable in address space %u needs a DescriptorSet and a Binding",
            (unsigned)global->type->address_space);
}

// Execution modes

static const ModeRow *mode_row(uint32_t mode) {
  static const ModeRow none = {0};
  for (const ModeRow *row = mode_rows; row < mode_rows + COUNT_OF(mode_rows); row++)
    if (mode >= row->first && mode <= row->last) return row;
  return &none;
}

static void check_mode_operands(const Candidate *o, ModeOperands operands) {
  Value *const *v = o->values;
  for (uint32_t i = 0; i < o->count && operands != FLOAT_TYPE_AND_FLAGS; i++) {
    require_of(o, v[i]->op == OP_LITERAL || is_int_constant(v[i]), "integers as its operands");
    require_of(o, operands != SIZES || v[i]->op == OP_SPIRV || v[i]->bits, "sizes above 0");
  }
  if (operands == FLOAT_WIDTH)
    require_of(o, v[0]->bits == 16 || v[0]->bits == 32 || v[0]->bits == 64, "the width 16, 32 or 64");
  if (operands == FLOAT_TYPE_AND_FLAGS) {
    require_of(o,
               v[0]->op == OP_TYPE && v[0]->source_type->kind == TYPE_FLOAT && v[1]->op == OP_CONST_INT &&
                   v[1]->type == o->m->i32 && !(v[1]->bits & SpvFPFastMathModeFastMask),
               "a float type, and an i32 of flags other than Fast");
    check_fast_math_flags(o, v[1]->bits);
  }
  if (o->code == SpvExecutionModeLocalSizeId)
    require_of(o, !is_shader(o->m) || o->m->target->vulkan_minor >= 3, "Vulkan 1.3");
}

void check_modes(Module *m, const Function *fn) {
  uint32_t stage = is_shader(m) ? stage_of_model(fn->entry_point->model) : KERNELS;
  for (const Decoration *d = fn->entry_point->modes; d; d = d->next) {
    if (!spirv_enumerant(SpvKindExecutionMode, d->kind))
      fail_on(m, &fn->value, "SPIR-V has no execution mode %u", (unsigned)d->kind);
    const ModeRow *row = mode_row(d->kind);
    Candidate o = {m,    &fn->value,  d->kind, spirv_enumerant_name(SpvKindExecutionMode, d->kind),
                   NULL, d->operands, d->count};
    if (!(row->stages & stage))
      fail_on(m, &fn->value, "a %s%s cannot have the execution mode %s",
              stage == KERNELS ? "kernel" : stage_name(stage), stage == KERNELS ? "" : " shader", o.name);
    check_mode_operands(&o, (ModeOperands)row->operands);
    for (const Decoration *other = d->next; other && row->group != ALONE; other = other->next)
      if (mode_row(other->kind)->group == row->group && (!d->count || d->operands[0] == other->operands[0]))
        fail_on(m, &fn->value, "the execution mode %s cannot stand beside %s", o.name,
                spirv_enumerant_name(SpvKindExecutionMode, other->kind));
  }
}
