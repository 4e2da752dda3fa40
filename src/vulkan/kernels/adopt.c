// A kernel becomes an entry point of the compute stage, with its parameters as they are.
//
//   define spir_kernel void @k(ptr byval(%S) %s)   ->   entry_point GLCompute "k"
//                                                       %copy = alloca %S, filled from %s
#include "ir/call_graph.h"
#include "ir/rewrite.h"
#include "link/link.h"
#include "opencl/opencl.h"
#include "spirv/target.h"
#include "vulkan/kernels/kernels.h"

// The host's bytes are read-only. Where the kernel only reads parts of the copy, promotion removes it again.
static void copy_if_written(Module *m, Function *fn, uint32_t index) {
  const AttrSet *attrs = attrs_of_parameter(fn->attrs, index);
  if (!attrs->type || attr_has(attrs, ATTR_READ_ONLY)) return;
  Value *given = fn->arguments[index];
  Builder b = builder_at_entry(m, fn);
  Value *copy = build_alloca(&b, attrs->type);
  FOR_BODY (inst, fn)
    for (uint32_t i = 0; i < inst->count; i++)
      if (operand(inst, i) == given) set_operand(inst, i, copy);
  build_intrinsic(&b, INTRINSIC_MEMCPY, m->void_type,
                  VALUES(copy, given, const_i32(m, (uint32_t)type_size(m, attrs->type)), const_bool(m, false)));
}

static void adopt_kernel(Module *m, Function *fn) {
  KernelInterface *kernel = ARENA_NEW(m->arena, KernelInterface);
  kernel->function = fn;
  fn->entry_point->kernel = kernel;
  VEC_PUSH(m->arena, &m->host_interface->kernels, kernel);
  fn->entry_point->model = SpvExecutionModelGLCompute;
  fn->linkage = LINKAGE_EXTERNAL;
  const Decoration *size = find_mode(fn->entry_point, SpvExecutionModeLocalSize);
  for (uint32_t i = 0; size && i < 3; i++) kernel->required_size[i] = decoration_word(size, i);
  for (uint32_t i = 0; i < fn->type->member_count; i++) {
    const Type *type = fn->type->members[i];
    if (attr_has(attrs_of_parameter(fn->attrs, i), ATTR_BY_VAL))
      copy_if_written(m, fn, i);
    else if (type->kind == TYPE_POINTER && type->address_space == SPACE_FUNCTION) // as in IR that was made for a CPU
      receive_argument_in(m, fn, i, SPACE_GLOBAL);
  }
}

// An OpenCL program may have no kernel, but a module for Vulkan needs an entry point.
static void add_placeholder(Module *m) {
  Function *fn = function_new(m, STR("no_kernel"), type_function(m, m->void_type, NULL, 0, false));
  fn->convention = CONVENTION_SPIR_KERNEL;
  Builder b = builder_at_end(m, block_append_new(m, fn));
  build_ret(&b, NULL);
  m->host_interface = ARENA_NEW(m->arena, HostInterface);
  m->host_interface->has_only_placeholder = true;
}

// As a union may do with an integer.
static bool loads_pointer(const Function *fn) {
  FOR_BODY (inst, fn)
    if (inst->op == OP_LOAD && inst->type->traits & TRAIT_POINTER) return true;
  return false;
}

// An integer may stand for a pointer into any of a kernel's buffers, so each kernel needs its own code to follow it.
static void inline_integer_casts(Module *m) {
  uint32_t *casts = NULL;
  bool makes_integers = false;
  FOR_DEFINITIONS (fn, m) makes_integers |= (fn->ops & OP_BIT(OP_PTRTOINT)) != 0;
  FOR_DEFINITIONS (fn, m) {
    if (fn->entry_point || !(fn->ops & OP_BIT(OP_INTTOPTR) || (makes_integers && loads_pointer(fn)))) continue;
    if (!casts) casts = ARENA_ARRAY(m->scratch, uint32_t, m->constant_count);
    casts[fn->value.id] = true;
  }
  if (!casts) return;
  CallGraph graph = call_graph_build(m);
  spread_to_callers(&graph, casts);
  const uint32_t *owners = find_owning_entry_points(&graph);
  FOR_DEFINITIONS (fn, m) {
    if (!casts[fn->value.id] || owners[fn->value.id] != SEVERAL_OWNERS) continue;
    AttrList *attrs = attrs_copy(m, fn->attrs, fn->type->member_count);
    attr_add(&attrs->function, ATTR_ALWAYS_INLINE);
    fn->attrs = attrs;
  }
}

void adopt_kernels(Module *m) {
  FOR_DEFINITIONS (fn, m)
    if (is_kernel(fn) && !m->host_interface) m->host_interface = ARENA_NEW(m->arena, HostInterface);
  if (!m->host_interface && m->options->has_clspv_reflection && triple_pointer_bits(m->triple) &&
      !m->target->is_library)
    add_placeholder(m);
  if (!m->host_interface) return;
  declare_kernels(m);
  FOR_DEFINITIONS (fn, m) {
    // One workgroup size would serve the shaders too.
    if (attr_string(&fn->attrs->function, "hlsl.shader"))
      fail_on(m, &fn->value, "a module for Vulkan may have kernels or shaders, but not both");
    if (fn->entry_point) adopt_kernel(m, fn);
  }
  if (!m->target->is_library) hide_all_but_entry_points(m);
  if (m->host_interface->kernels.count > 1 && !m->options->has_device_addresses) inline_integer_casts(m);
}
