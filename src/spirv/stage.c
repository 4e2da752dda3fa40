#include "spirv/stage.h"

#include <assert.h>

static const Stage table[] = {
    {SpvExecutionModelVertex, "VK_SHADER_STAGE_VERTEX_BIT", "vertex"},
    {SpvExecutionModelFragment, "VK_SHADER_STAGE_FRAGMENT_BIT", "pixel"},
    {SpvExecutionModelGLCompute, "VK_SHADER_STAGE_COMPUTE_BIT", "compute"},
    {SpvExecutionModelTessellationControl, "VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT"},
    {SpvExecutionModelTessellationEvaluation, "VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT"},
    {SpvExecutionModelGeometry, "VK_SHADER_STAGE_GEOMETRY_BIT"},
    {SpvExecutionModelTaskEXT, "VK_SHADER_STAGE_TASK_BIT_EXT"},
    {SpvExecutionModelMeshEXT, "VK_SHADER_STAGE_MESH_BIT_EXT"},
    {SpvExecutionModelRayGenerationKHR, "VK_SHADER_STAGE_RAYGEN_BIT_KHR"},
    {SpvExecutionModelIntersectionKHR, "VK_SHADER_STAGE_INTERSECTION_BIT_KHR"},
    {SpvExecutionModelAnyHitKHR, "VK_SHADER_STAGE_ANY_HIT_BIT_KHR"},
    {SpvExecutionModelClosestHitKHR, "VK_SHADER_STAGE_CLOSEST_HIT_BIT_KHR"},
    {SpvExecutionModelMissKHR, "VK_SHADER_STAGE_MISS_BIT_KHR"},
    {SpvExecutionModelCallableKHR, "VK_SHADER_STAGE_CALLABLE_BIT_KHR"},
};

const Stage *first_stage(uint32_t stages) {
  assert(stages);
  const Stage *stage = table;
  for (; !(stages & 1); stages >>= 1) stage++;
  return stage;
}

uint32_t stage_of_model(uint32_t model) {
  for (uint32_t i = 0; i < COUNT_OF(table); i++)
    if (table[i].model == model) return 1U << i;
  return 0;
}

uint32_t stage_named(Str name) {
  for (uint32_t i = 0; table[i].name[0]; i++)
    if (str_is(name, table[i].name)) return 1U << i;
  return 0;
}
