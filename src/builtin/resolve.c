// Recognises a builtin by its declaration's name, and finds the family that lowers its calls.
#include "builtin/builtin.h"
#include "builtin/family.h"

static Value *refuse_descriptor(Call *c) {
  fail_on(c->m, c->inst, "%s needs descriptors, which only a shader has", c->builtin->row->name);
}

static LowerCall *family_lowering(Family family) {
  switch (family) {
#define FAMILY(name, lower, raise) \
  case FAMILY_##name: return lower;
    ROW_FAMILIES(FAMILY)
#undef FAMILY
  default: return refuse_descriptor;
  }
}

// A C++ function may share a builtin's name, but then takes a type that no builtin does.
static bool takes_only_opencl_types(const CSignature *signature) {
  for (uint32_t i = 0; i < signature->parameters.count; i++) {
    const CType *type = signature->parameters.items[i], *innermost = c_innermost(type);
    if (type->kind == C_REFERENCE) return false;
    if (innermost->kind == C_NAMED && !str_starts_with(innermost->name, "ocl_") &&
        !str_starts_with(innermost->name, "memory_") && !str_starts_with(innermost->name, "__spirv_"))
      return false;
  }
  return true;
}

static bool resolve_stem(Module *m, Builtin *builtin, bool is_mangled) {
  Str stem = builtin->stem;
  if (str_starts_with(stem, "__spirv_")) return resolve_spirv_call(m, builtin);
  if (!is_mangled && !is_unmangled_builtin(stem)) return false;
  builtin->row = is_mangled ? row_named(stem) : row_of_symbol(stem);
  if (builtin->row) {
    builtin->lower = family_lowering((Family)builtin->row->family);
    return builtin->row->family < FAMILY_RESOURCE || (m->target && m->target->entry_kind == ENTRY_KIND_KERNEL);
  }
  return resolve_conversion(m, builtin) || resolve_vector_memory(builtin) || resolve_block_io(builtin) ||
         resolve_motion_estimation(m, builtin);
}

static bool resolve_name(Module *m, Str name, Builtin *builtin) {
  Str stem = mangled_stem(name);
  *builtin = (Builtin){.stem = stem.size ? stem : name, .rounding = NO_ROUNDING};
  if (!resolve_stem(m, builtin, stem.size != 0)) return false;
  builtin->signature = demangle(m, name);
  return str_starts_with(stem, "__spirv_") || takes_only_opencl_types(&builtin->signature);
}

bool resolve_builtin(Module *m, const Function *fn, Builtin *builtin) {
  return function_is_declaration(fn) && fn->intrinsic <= INTRINSIC_UNKNOWN &&
         resolve_name(m, function_name(fn), builtin);
}

bool is_builtin(Module *m, const Function *fn) { return resolve_builtin(m, fn, &(Builtin){0}); }

void rename_builtin_namesakes(Module *m) {
  FOR_DEFINITIONS (fn, m) {
    Builtin builtin;
    bool is_discardable = linkage_is_local(fn->linkage) || linkage_is_discardable(fn->linkage);
    if (!is_discardable || fn->entry_point || !resolve_name(m, function_name(fn), &builtin)) continue;
    fn->linkage = LINKAGE_INTERNAL;
    symbol_set_name(m, &fn->value, str_format(m->arena, "own.%.*s", STR_ARG(function_name(fn))));
  }
}
