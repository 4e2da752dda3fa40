// Records the source language, by which drivers choose their library of builtins.
//
//   !opencl.ocl.version = !{!{i32 2, i32 0}}  ->  OpSource OpenCL_C 200000
#include "builtin/builtin.h"
#include "opencl/opencl.h"

static void add_root(Module *m, SpvOp opcode, Value *const *values, uint32_t count) {
  VEC_PUSH(m->arena, &m->roots, const_spirv(m, opcode, m->void_type, values, count));
}

// Takes the language from !opencl.ocl.version, unless there is a !spirv.Source, which lower_extensions reads. A version
// of 0, as HIP writes, means none.
void declare_source(Module *m) {
  const Md *version = md_item(md_named(m, "opencl.ocl.version"), 0);
  uint64_t major, minor;
  if (!md_named(m, "spirv.Source") && md_int(md_item(version, 0), &major) && major &&
      md_int(md_item(version, 1), &minor))
    add_root(
        m, SpvOpSource,
        VALUES(const_literal(m, SpvSourceLanguageOpenCL_C), const_literal(m, (uint32_t)(major * 100 + minor) * 1000)));
  const Md *lists = md_named(m, "opencl.used.extensions");
  for (uint32_t i = 0; i < md_count(lists); i++)
    for (uint32_t j = 0; j < md_count(md_item(lists, i)); j++)
      add_root(m, SpvOpSourceExtension, VALUES(const_string(m, md_string(md_item(md_item(lists, i), j)))));
}

static bool has_atomic_beyond_opencl_1_2(const Function *fn) {
  FOR_BODY (inst, fn) {
    if (inst->op != OP_SPIRV || !spirv_op_is_atomic(inst->spirv.opcode)) continue;
    uint32_t space = operand(inst, 0)->type->address_space;
    if (space == SPACE_FUNCTION || space == SPACE_GENERIC) return true;
  }
  return false;
}

static bool is_variable_beyond_opencl_1_2(const Global *g) {
  uint32_t built_in = 0;
  return variable_built_in(&g->value, &built_in) &&
         (built_in == SpvBuiltInLocalInvocationIndex || built_in == SpvBuiltInGlobalLinearId ||
          built_in == SpvBuiltInEnqueuedWorkgroupSize);
}

static bool goes_beyond_opencl_1_2(const Module *m) {
  FOR_GLOBALS (g, m)
    if (is_variable_beyond_opencl_1_2(g)) return true;
  FOR_DEFINITIONS (fn, m)
    if (fn->ops & OP_BIT(OP_SPIRV) && has_atomic_beyond_opencl_1_2(fn)) return true;
  return false;
}

void assume_source(Module *m) {
  enum { OPENCL_CPP_VERSION = 100000 };
  for (uint32_t i = 0; i < m->roots.count; i++)
    if (is_spirv(m->roots.items[i], SpvOpSource)) return;
  if (goes_beyond_opencl_1_2(m))
    add_root(m, SpvOpSource,
             VALUES(const_literal(m, SpvSourceLanguageOpenCL_CPP), const_literal(m, OPENCL_CPP_VERSION)));
}
