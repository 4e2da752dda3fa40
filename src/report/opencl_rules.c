// What the OpenCL SPIR-V environment specification makes optional in prose, where no capability stands for it.
#include "report/findings.h"

enum {
  ACQUIRE_OR_RELEASE =
      SpvMemorySemanticsAcquireMask | SpvMemorySemanticsReleaseMask | SpvMemorySemanticsAcquireReleaseMask
};

// The name is a subject of opencl_host.def.
static void need(Report *report, const char *name, const uint32_t *cause, const char *detail) {
  add_finding(report, finding_new(FINDING_FEATURE, name, cause, detail));
}

// False for a value that is only known on the device.
static bool constant_at(const SpirvIndex *index, const uint32_t *inst, uint32_t at, uint64_t *value) {
  const IdFacts *facts = id_at(index, inst, at);
  *value = id_number(facts);
  return id_opcode(facts) == SpvOpConstant || id_opcode(facts) == SpvOpConstantNull;
}

// The scope of a clock is no scope of memory.
static void check_clock(Report *report, const uint32_t *inst, uint64_t scope) {
  need(report,
       scope == SpvScopeDevice      ? "__opencl_c_kernel_clock_scope_device"
       : scope == SpvScopeWorkgroup ? "__opencl_c_kernel_clock_scope_work_group"
                                    : "__opencl_c_kernel_clock_scope_sub_group",
       inst, NULL);
}

// OpenCL 1.2's atomics are relaxed and have Device scope, so a device has those even if it does not list that scope.
static bool is_basic_atomic(const Report *report, const uint32_t *inst, uint32_t scope_at) {
  const Device *device = report->target->device;
  uint64_t semantics = 0;
  return device && !device_has_named(device, STR("__opencl_c_atomic_scope_device")) &&
         spirv_op_is_atomic(spirv_opcode(inst)) && constant_at(&report->index, inst, scope_at + 1, &semantics) &&
         !(semantics & (ACQUIRE_OR_RELEASE | SpvMemorySemanticsSequentiallyConsistentMask));
}

static void check_scope(Report *report, const uint32_t *inst, uint32_t at) {
  uint64_t scope = 0;
  if (!constant_at(&report->index, inst, at, &scope)) return;
  if (spirv_opcode(inst) == SpvOpReadClockKHR)
    check_clock(report, inst, scope);
  else if (scope == SpvScopeCrossDevice)
    need(report, "__opencl_c_atomic_scope_all_devices", inst, "with CrossDevice scope");
  else if (scope == SpvScopeDevice && !is_basic_atomic(report, inst, at))
    need(report, "__opencl_c_atomic_scope_device", inst, "with Device scope");
  else if (scope == SpvScopeSubgroup)
    need(report, "cl_khr_subgroups", inst, "with Subgroup scope");
}

// OpControlBarrier needs no feature, nor does a fence that acquires or releases: every device has those.
static void check_semantics(Report *report, const uint32_t *inst, uint32_t at) {
  uint64_t semantics = 0;
  if (!constant_at(&report->index, inst, at, &semantics) || spirv_opcode(inst) == SpvOpControlBarrier) return;
  if (semantics & SpvMemorySemanticsSequentiallyConsistentMask)
    need(report, "__opencl_c_atomic_order_seq_cst", inst, "that is sequentially consistent");
  else if (spirv_op_is_atomic(spirv_opcode(inst)) && semantics & ACQUIRE_OR_RELEASE)
    need(report, "__opencl_c_atomic_order_acq_rel", inst, "that acquires or releases");
}

static void check_level(Report *report, const uint32_t *inst, uint32_t at) {
  uint64_t level = 0;
  if (constant_at(&report->index, inst, at, &level) && level == 0) return;
  bool writes = spirv_opcode(inst) == SpvOpImageWrite;
  need(report, writes ? "cl_khr_mipmap_image_writes" : "cl_khr_mipmap_image", inst, "with a level of detail");
}

static void check_image_operands(Report *report, const uint32_t *inst, uint32_t at) {
  if (inst[at] & SpvImageOperandsLodMask) check_level(report, inst, at + 1);
  if (inst[at] & SpvImageOperandsGradMask) need(report, "cl_khr_mipmap_image", inst, "with gradients");
}

static const uint32_t *type_of_operand(const SpirvIndex *index, const uint32_t *inst, uint32_t at) {
  return id_at(index, id_at(index, inst, at)->inst, 1)->inst;
}

static void check_subgroup_type(Report *report, const uint32_t *inst) {
  const uint32_t *type = id_at(&report->index, inst, 1)->inst;
  bool is_extended =
      spirv_opcode(type) == SpvOpTypeVector || (spirv_opcode(type) == SpvOpTypeInt && spirv_word(type, 2) < 32);
  if (is_extended && id_number(id_at(&report->index, inst, 3)) == SpvScopeSubgroup)
    need(report, "cl_khr_subgroup_extended_types", inst, "on a vector or a narrow integer");
}

static const HostSetting half_rounding = {0, "", "clGetDeviceInfo", "CL_DEVICE_HALF_FP_CONFIG",
                                          "CL_FP_ROUND_TO_NEAREST"};

static void check_half_rounding(Report *report, const uint32_t *inst) {
  const IdFacts *type = id_at(&report->index, inst, 1);
  if (id_opcode(type) == SpvOpTypeVector) type = id_at(&report->index, type->inst, 2);
  if (id_opcode(type) != SpvOpTypeFloat || spirv_word(type->inst, 2) != 16 || spirv_word_count(type->inst) > 3) return;
  Finding finding =
      finding_new(FINDING_FEATURE, half_rounding.value, inst, "on halves, which a device may round towards zero");
  finding.host = half_rounding;
  add_finding(report, finding);
}

static void check_opcode(Report *report, const uint32_t *inst) {
  const SpirvIndex *index = &report->index;
  SpvOp opcode = spirv_opcode(inst);
  if (opcode == SpvOpTypeImage && image_field(inst, IMAGE_MULTISAMPLED))
    need(report, "cl_khr_gl_msaa_sharing", inst, "that is multisampled");
  if (opcode == SpvOpTypeImage && image_field(inst, IMAGE_DEPTH) == 1)
    need(report, "cl_khr_depth_images", inst, "of depths");
  if (opcode == SpvOpImageWrite && image_field(type_of_operand(index, inst, 1), IMAGE_DIM) == SpvDim3D)
    need(report, "cl_khr_3d_image_writes", inst, "to a 3D image");
  if (opcode == SpvOpImageQuerySizeLod) check_level(report, inst, 4);
  if (opcode == SpvOpImageQueryLevels) need(report, "cl_khr_mipmap_image", inst, NULL);
  if (opcode == SpvOpExtInstImport && str_is(inst_string(index, inst, 2), "OpenCL.DebugInfo.100"))
    need(report, "cl_khr_spirv_extended_debug_info", inst, "of OpenCL.DebugInfo.100");
  if (opcode >= SpvOpGroupBroadcast && opcode <= SpvOpGroupSMax) check_subgroup_type(report, inst);
  if (opcode == SpvOpFAdd || opcode == SpvOpFSub || opcode == SpvOpFMul || opcode == SpvOpFDiv)
    check_half_rounding(report, inst);
}

static void check_variable(Report *report, const IdFacts *variable) {
  if (variable_storage(variable) == SpvStorageClassCrossWorkgroup)
    need(report, "__opencl_c_program_scope_global_variables", variable->inst, "in global memory");
  uint32_t built_in = decoration_number(variable, SpvDecorationBuiltIn);
  if (built_in >= SpvBuiltInSubgroupSize && built_in <= SpvBuiltInSubgroupLocalInvocationId)
    need(report, "cl_khr_subgroups", variable->inst, "that describes subgroups");
}

// A depth-first search of the calls from each kernel.
static void check_recursion(Report *report) {
  typedef struct Visit {
    const IdFacts *function;
    uint32_t next;
    bool is_open;
  } Visit;
  const SpirvIndex *index = &report->index;
  Arena *arena = &report->ctx->arena;
  Map visits = {0};
  VEC(Visit *) path = {0};
  for (uint32_t entry = 0; entry < index->entry_points.count || path.count;) {
    Visit *top = path.count ? VEC_LAST(&path) : NULL;
    if (top && top->next == top->function->references.count) {
      VEC_POP(&path)->is_open = false;
      continue;
    }
    const IdFacts *callee = top ? id_facts(index, top->function->references.items[top->next++])
                                : index->entry_points.items[entry++].function;
    Visit *visit = map_get(&visits, callee->id);
    if (visit && visit->is_open)
      need(report, "recursion", callee->inst, "that calls itself, which OpenCL's specification does not allow");
    if (visit) continue;
    visit = ARENA_NEW(arena, Visit);
    *visit = (Visit){callee, 0, true};
    map_put(arena, &visits, callee->id, visit);
    VEC_PUSH(arena, &path, visit);
  }
}

void find_opencl_features(Report *report) {
  const SpirvIndex *index = &report->index;
  for (uint32_t i = 0; i < index->variables.count; i++) check_variable(report, index->variables.items[i]);
  FOR_SPIRV(inst, index, index->body) {
    check_opcode(report, inst);
    for (OperandWalk walk = spirv_walk(inst); spirv_walk_next(&walk);) {
      if (walk.kind == SpvKindIdScope) check_scope(report, inst, walk.at);
      if (walk.kind == SpvKindIdMemorySemantics) check_semantics(report, inst, walk.at);
      if (walk.kind == SpvKindImageOperands) check_image_operands(report, inst, walk.at);
    }
  }
  check_recursion(report);
}
