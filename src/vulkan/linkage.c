// Exports and imports. Vulkan has no Linkage capability, so a module with either is a library, for spirv-link to
// finish. A plain shader that calls an undefined function is refused instead.
//
//   define void @f()  ->  define void @f() decorated(LinkageAttributes "f" Export)
#include "builtin/builtin.h"
#include "extension/extension.h"
#include "spirv/target.h"
#include "vulkan/passes.h"

static bool is_undefined_variable(const Global *g) {
  return g->value.type->address_space == SPACE_PRIVATE && !global_initializer(g) && !linkage_is_local(g->linkage);
}

static bool lacks_definitions(const Module *m) {
  FOR_GLOBALS (g, m)
    if (is_undefined_variable(g)) return true;
  FOR_FUNCTIONS (fn, m)
    if (is_shader_import(fn)) return true;
  return false;
}

// The first use of each symbol that is not defined, by id.
static Value **find_uses(Module *m) {
  Value **uses = ARENA_ARRAY(m->scratch, Value *, m->constant_count);
  if (!lacks_definitions(m)) return uses;
  FOR_DEFINITIONS (fn, m)
    FOR_BODY (inst, fn)
      for (uint32_t i = 0; i < inst->count; i++)
        if (is_symbol(operand(inst, i)) && !uses[operand(inst, i)->id]) uses[operand(inst, i)->id] = inst;
  return uses;
}

static void link_function(Module *m, Function *fn, SpvLinkageType type) {
  if (find_decoration(&fn->value, SpvDecorationLinkageAttributes)) return;
  decorate(m, &fn->value, SpvDecorationLinkageAttributes,
           VALUES(const_string(m, function_name(fn)), const_literal(m, type)));
}

static uint32_t function_control(const Function *fn) {
  if (fn->entry_point) return 0;
  if (attr_has(&fn->attrs->function, ATTR_NO_INLINE)) return SpvFunctionControlDontInlineMask;
  return attr_has(&fn->attrs->function, ATTR_ALWAYS_INLINE) ? SpvFunctionControlInlineMask : 0;
}

bool is_shader_export(const Function *fn) { return !fn->entry_point && fn->linkage == LINKAGE_EXTERNAL; }
bool is_shader_import(const Function *fn) { return function_is_declaration(fn) && !fn->intrinsic; }

bool is_shader_library(Module *m) {
  bool has_entry_point = false, has_export = false;
  FOR_DEFINITIONS (fn, m) {
    has_entry_point |= fn->entry_point != NULL;
    has_export |= is_shader_export(fn);
  }
  return has_export || !has_entry_point || m->target->is_library;
}

void declare_shader_linkage(Module *m) {
  Value **uses = find_uses(m);
  FOR_GLOBALS (g, m) {
    if (!is_undefined_variable(g)) continue;
    if (uses[g->value.id])
      fail_on(m, uses[g->value.id], "the variable '%.*s' is not defined, and a shader cannot import one",
              STR_ARG(value_name(&g->value)));
    value_remove(&g->value);
  }

  FOR_DEFINITIONS (fn, m) {
    fn->control |= function_control(fn);
    if (is_shader_export(fn)) link_function(m, fn, SpvLinkageTypeExport);
  }

  bool is_library = is_shader_library(m);
  FOR_FUNCTIONS (fn, m) {
    if (!is_library &&
        (declares_capability(m, SpvCapabilityLinkage) || find_decoration(&fn->value, SpvDecorationLinkageAttributes)))
      fail_on(m, &fn->value, "only a library can have the capability Linkage, or LinkageAttributes");
    if (!is_shader_import(fn)) continue;
    if (!uses[fn->value.id])
      value_remove(&fn->value);
    else if (is_library)
      link_function(m, fn, SpvLinkageTypeImport);
    else
      fail_on(m, uses[fn->value.id], "the function '%.*s' is not defined: only a library can import one",
              STR_ARG(demangled_name(m, function_name(fn))));
  }
}
